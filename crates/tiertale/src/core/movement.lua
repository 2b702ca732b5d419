-- Going from room to room. The room left, the door and the room entered can each refuse.
local M = {}

M.verbs = {
  go = { synonyms = { "walk", "run", "head" }, event = "on_arrive", noun = "direction" },
  enter = { synonyms = { "go through", "go into", "get in" }, noun = "optional" },
  leave = { synonyms = { "exit", "get out" }, noun = "none" },
  climb = { synonyms = { "climb up", "ascend" }, noun = "optional" },
  descend = { synonyms = { "climb down" }, noun = "optional", help = "" },
  wait = { synonyms = { "z" }, noun = "none", help = "wait (z)" },
}

local function go_through(door)
  local opening = not door.open and perform("open", { noun = door })
  if opening and not (opening.ok and door.open) then return opening.ok and block(opening.message) or opening end
  local passing = fire(door, "on_pass")
  if passing.status == "passed" then passing = succeed() end
  return passing:prepend(opening and opening.message)
end

function M.handle_go(action)
  local room = player.location
  local exit = world.exit(room, action.direction)
  if not exit then return fail("You can't go that way.") end
  local leaving = fire(room, "on_depart")
  if leaving:refused() then return leaving end
  local passing = exit.door and go_through(exit.door)
  if passing and not passing.ok then return passing end
  local arriving = fire(exit.to)
  if passing then arriving = arriving:prepend(passing.message, "\n\n") end
  return leaving.ok and arriving:prepend(leaving.message, "\n\n") or arriving
end

function M.on_arrive(room)
  world.move(player, room)
  if room.points then award(room, room.points) end
  local view = fire(room, "on_look")
  return view.ok and view or succeed(view.message)
end

function M.handle_enter(action)
  if action.noun then return fire(action.noun) end
  return perform("go", { direction = "in" })
end

function M.on_enter(thing)
  for _, exit in ipairs(world.exits(player.location)) do
    if exit.door == thing or exit.direction == thing.leads then return perform("go", { direction = exit.direction }) end
  end
  return fail("You can't get into " .. the(thing) .. ".")
end

function M.on_leave(room)
  local exits = world.exits(room)
  if #exits > 1 and not world.exit(room, "out") then return fail("You will have to say which way.") end
  return perform("go", { direction = #exits == 1 and exits[1].direction or "out" })
end

local function climbing(direction)
  return function(thing)
    if thing.kind ~= "room" and not thing.leads then return fail("You can't climb " .. the(thing) .. ".") end
    return perform("go", { direction = thing.leads or direction })
  end
end

M.on_climb = climbing("up")
M.on_descend = climbing("down")

function M.on_wait()
  return succeed("Time passes.")
end

return M
