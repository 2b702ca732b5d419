-- Going from room to room. The room left, the door and the room entered can each refuse.
local M = {}

M.verbs = {
  go = { synonyms = { "walk", "run", "head" }, event = "on_arrive", noun = "direction" },
  enter = { synonyms = { "go through", "go into", "get in" }, noun = "optional" },
  leave = { synonyms = { "exit", "get out" }, noun = "none" },
  climb = { synonyms = { "climb up", "ascend", "upstairs" }, noun = "optional" },
  descend = { synonyms = { "climb down", "downstairs" }, noun = "optional", help = "" },
  wait = { synonyms = { "z" }, noun = "none", help = "wait (z)" },
}

local function exit_where(field, value)
  for _, exit in ipairs(world.exits(player.location)) do
    if exit[field] == value then return exit end
  end
end

function M.handle_go(action)
  local exit = exit_where("direction", action.direction)
  if not exit then return fail("You can't go that way.") end
  local door, notes = exit.door, {}

  local function permits(outcome)
    if outcome.ok and outcome.message ~= "" then notes[#notes + 1] = outcome.message end
    return not outcome:refused()
  end

  local leaving = fire(player.location, "on_depart")
  if not permits(leaving) then return leaving end
  if door and not door.open then
    local opening = perform("open", { noun = door })
    if not permits(opening) or not door.open then return opening end
  end
  local passing = door and fire(door, "on_pass")
  if passing and not permits(passing) then return passing end
  return fire(exit.to):prepend(table.concat(notes, " "), "\n\n")
end

function M.on_arrive(room)
  world.move(player, room)
  award(room, room.points)
  return succeed(perform("look").message)
end

function M.handle_enter(action)
  if action.noun then return fire(action.noun) end
  return perform("go", { direction = "in" })
end

function M.on_enter(thing)
  local exit = exit_where("door", thing) or exit_where("direction", thing.leads)
  if not exit then return fail("You can't get into " .. the(thing) .. ".") end
  return perform("go", { direction = exit.direction })
end

function M.on_leave(room)
  local exits = world.exits(room)
  if #exits > 1 and not exit_where("direction", "out") then return fail("You will have to say which way.") end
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
