-- Eating and drinking.
local M = {}

M.verbs = {
  eat = { synonyms = { "taste" }, prefer = "held" },
  drink = { synonyms = { "sip", "drink from" } },
}

local function consume(thing, verb)
  local enjoyed = succeed(thing.taste or "You " .. verb .. " " .. the(thing) .. ". Not bad at all.")
  if thing.fixed or thing.scenery then return enjoyed end
  return holding(thing, function()
    world.move(thing, nil)
    return enjoyed
  end)
end

function M.on_eat(thing)
  if not thing.edible then return fail(thing.taste or "You can't eat " .. the(thing) .. ".") end
  return consume(thing, "eat")
end

function M.on_drink(thing)
  if not thing.drinkable then return fail("You can't drink " .. the(thing) .. ".") end
  return consume(thing, "drink")
end

return M
