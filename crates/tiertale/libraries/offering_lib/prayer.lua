-- Praying near an altar gives its `omen`, which is a hint at what it desires.
local M = {}

M.verbs = { pray = { synonyms = { "kneel", "pray at", "pray to" }, noun = "optional" } }

function M.handle_pray()
  for _, altar in ipairs(world.contents(player.location)) do
    if altar.altar then return succeed(not altar.appeased and altar.omen or "You feel that you have been heard.") end
  end
  return succeed("Nobody seems to be listening here.")
end

return M
