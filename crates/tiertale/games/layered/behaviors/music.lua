-- Playing an `instrument` fires `on_hear` on everything in the room.
local M = {}

M.verbs = { play = { synonyms = { "blow" }, prepositions = { "to", "for" }, prefer = "held" } }
M.traits = { "instrument" }

function M.handle_play(action)
  if action.noun.step then return perform("strike", action) end
  if not action.noun.instrument then return fail("You can't get a tune out of " .. the(action.noun) .. ".") end
  return holding(action.noun, function() return fire(action.noun) end)
end

function M.on_play()
  local tune = succeed("You play the only tune you know.")
  for _, listener in ipairs(world.contents(player.location)) do
    tune = tune:append(fire(listener, "on_hear").message)
  end
  return tune
end

return M
