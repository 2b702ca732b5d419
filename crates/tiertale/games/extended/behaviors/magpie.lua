-- The cog cannot be taken while the magpie is at home.
local M = {}

M.entities = { "cog" }

function M.on_take()
  if world.find("magpie").location then
    return block("The magpie raps you on the knuckles, then sings a few horrible bars in triumph.")
  end
end

return M
