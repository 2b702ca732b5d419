-- Clothes.
local M = {}

M.verbs = {
  wear = { synonyms = { "put on", "don" }, prefer = "held" },
  take_off = { synonyms = { "doff", "remove" }, prepositions = { "from" } },
}

function M.on_wear(thing)
  if thing.worn then return fail("You are already wearing " .. the(thing) .. ".") end
  if not thing.wearable then return fail("You can't wear " .. the(thing) .. ".") end
  return holding(thing, function()
    thing.worn = true
    return succeed("You put on " .. the(thing) .. ".")
  end)
end

function M.on_take_off(thing, action)
  if thing.location ~= player then return perform("take", action) end
  if not thing.worn then return fail("You aren't wearing " .. the(thing) .. ".") end
  thing.worn = false
  return succeed("You take off " .. the(thing) .. ".")
end

return M
