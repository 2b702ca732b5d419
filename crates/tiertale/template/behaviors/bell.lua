-- Files in this folder are tier 1, so they are asked before the core library.
local M = {}

M.verbs = { ring = { synonyms = { "sound" } } }

-- The events below apply to these entities only.
M.entities = { "bell" }

function M.on_ring(bell)
  bell.rings = (bell.rings or 0) + 1
  if bell.rings == 1 then return succeed("Nobody comes.") end
  return succeed('A voice calls, "Look under the mat!"')
end

return M
