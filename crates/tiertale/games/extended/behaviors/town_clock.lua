-- Mending the clock: the cog, then the crank, then the pendulum.
local M = {}

M.entities = { "works", "pendulum" }

local works, cog, crank = world.find("works"), world.find("cog"), world.find("crank")

function M.on_receive(part, action)
  if part ~= works then return end
  if action.noun == crank then return perform("wind", { noun = works }) end
  if action.noun ~= cog then return block("The clock has enough wrong with it already.") end
  world.move(cog, works)
  cog.fixed = true
  return succeed("The cog slides on to its spindle and takes hold of its neighbours.")
end

function M.on_wind(part, action)
  if part ~= works then return fail("It is the works that need winding.") end
  if works.wound then return fail("The weights are already at the top.") end
  if (action.second or crank) ~= crank or not world.encloses(player.location, crank) then
    return fail("You need the crank for that.")
  end
  if cog.location ~= works then return fail("The crank spins uselessly. There is a cog missing.") end
  works.wound = true
  return succeed("Two hundred turns of the crank bring the weights groaning up the tower.")
end

function M.on_push(part)
  if part == works then return end
  if not works.wound then return succeed("It swings a few times and loses heart. The works are not wound.") end
  award(part, 10)
  win("Five minutes later the bell strikes twelve. By the time you get down to the square there is one pie left, and "
    .. "the whole town is standing guard over it for you.")
  return succeed("Tock, says the clock. And, after some thought, tick.")
end

return M
