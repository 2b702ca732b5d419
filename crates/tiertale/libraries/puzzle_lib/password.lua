-- The verb `say`. A door with a `password` gets the event `on_solve` when it hears it.
local M = {}

M.verbs = { say = { synonyms = { "answer", "shout", "whisper" }, noun = "text", help = "say WORD" } }

function M.handle_say(action)
  for _, exit in ipairs(world.exits(player.location)) do
    local door = exit.door
    if door and door.password and not door.solved then
      if (" " .. action.text .. " "):find(" " .. door.password .. " ", 1, true) then return fire(door, "on_solve") end
      return succeed(is(door) .. " unmoved.")
    end
  end
  return succeed("Your voice sounds small here.")
end

return M
