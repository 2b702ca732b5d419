-- Things to strike in order. Each `step` names its `puzzle`, which has a `solution` (the steps' ids, with spaces
-- between) and gets the event `on_solve`.
local M = {}

M.verbs = { strike = { synonyms = { "ring" }, prepositions = { "with" }, many = true } }
M.traits = { "step" }
M.references = { "puzzle" }

function M.on_strike(step)
  local puzzle = world.find(step.puzzle)
  local struck = succeed(step.note or "You strike " .. the(step) .. ".")
  if puzzle.solved then return struck end
  local wanted = " " .. puzzle.solution
  puzzle.heard = ((puzzle.heard or "") .. " " .. step.id):sub(-#wanted)
  if puzzle.heard ~= wanted then return struck end
  return struck:append(fire(puzzle, "on_solve").message, "\n")
end

function M.on_hit(step, action)
  return perform("strike", { noun = step, second = action.second })
end

return M
