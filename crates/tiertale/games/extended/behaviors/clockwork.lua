-- A new verb, and what it does to anything with the trait `clockwork`.
local M = {}

M.verbs = { wind = { synonyms = { "wind up" }, prepositions = { "with" } } }
M.traits = { "clockwork" }

function M.on_wind(toy)
  toy.spring = 4
  return succeed("You wind " .. the(toy) .. " until it clicks.")
end

function M.on_listen(toy)
  if (toy.spring or 0) == 0 then return succeed("It has run down.") end
end

return M
