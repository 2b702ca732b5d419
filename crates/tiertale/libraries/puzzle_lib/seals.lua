-- A `sealed` door has no key. It opens when its puzzle is solved.
local M = {}

M.traits = { "sealed" }

function M.on_solve(door)
  door.solved, door.hidden, door.locked, door.open = true, false, false, true
  award(door, door.points)
  return succeed(door.unsealing or The(door) .. " swings open.")
end

function M.on_open(door)
  if not door.solved then return block(door.refusal or is(door) .. " sealed.") end
end

return M
