-- The verb `offer`. With no altar named, it finds the one in the room and fires `on_offer` there.
local M = {}

M.verbs = {
  offer = { synonyms = { "sacrifice" }, prepositions = { "to", "at", "on" }, prefer = "held", help = "offer X" },
}

local function nearest_altar()
  for _, thing in ipairs(world.contents(player.location)) do
    if thing.altar then return thing end
  end
end

function M.handle_offer(action)
  local altar = action.second or nearest_altar()
  if not altar then return fail("There is no altar here.") end
  if altar.actor then return perform("give", action) end
  if not altar.altar then return fail(is(altar) .. " no altar.") end
  return holding(action.noun, function() return fire(altar) end)
end

return M
