-- The tortoise blocks the way west until he hears music.
local M = {}

M.entities = { "tortoise", "courtyard" }

local tortoise = world.find("tortoise")

function M.on_depart(_, action)
  if action.direction == "west" and not tortoise.awake then return block("The archway is full of tortoise.") end
end

function M.on_hear()
  if tortoise.awake then return succeed("The tortoise nods along, some way behind the beat.") end
  tortoise.awake = true
  tortoise.initial = "A vast tortoise is dancing, very slowly, beside the well."
  return succeed("The tortoise opens one eye, rises like a tide, and waltzes out of the archway.")
end

return M
