-- Filling a `vessel` at a `spring`, and watering a `plant` with it.
local M = {}

M.verbs = {
  fill = { prepositions = { "from", "at", "with", "in" }, prefer = "held" },
  water = { prepositions = { "with" } },
  pour = { synonyms = { "empty" }, prepositions = { "on", "over" }, second = "required", help = "" },
}
M.traits = { "vessel", "spring", "plant" }
M.references = { "bloom" }

local function first_with(trait, holder)
  for _, thing in ipairs(world.contents(holder)) do
    if thing[trait] then return thing end
  end
end

function M.handle_fill(action)
  local vessel, spring = action.noun, action.second or first_with("spring", player.location)
  if not vessel.vessel then return fail(The(vessel) .. " would not hold water.") end
  if vessel.full then return fail(is(vessel) .. " already full.") end
  if not (spring and spring.spring) then return fail("You need somewhere to draw water from.") end
  return holding(vessel, function()
    vessel.full = true
    return succeed("You fill " .. the(vessel) .. " from " .. the(spring) .. ".")
  end)
end

function M.handle_water(action)
  local plant, vessel = action.noun, action.second or first_with("vessel", player)
  if not (vessel and vessel.vessel) then return fail("You need something to carry water in.") end
  if not vessel.full then return fail(is(vessel) .. " empty. You could fill it.") end
  if not plant.plant then return fail("Water is too scarce for that.") end
  vessel.full = false
  return fire(plant)
end

function M.handle_pour(action)
  if not (action.noun.vessel or action.noun.spring) then return fail("You can't pour " .. the(action.noun) .. ".") end
  return perform("water", { noun = action.second })
end

function M.on_water(plant)
  if not plant.bloom then return succeed(The(plant) .. " drinks it all.") end
  local flower = world.find(plant.bloom)
  world.move(flower, player)
  plant.bloom, plant.description = nil, "It is green to the tips."
  return succeed("Green runs up the stems. The bud opens as you watch, and " .. a(flower) .. " drops into your hand.")
end

return M
