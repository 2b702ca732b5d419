-- Picking things up and putting them down.
local M = {}

M.verbs = {
  take = {
    synonyms = { "get", "grab", "pick up", "pick", "carry" },
    prepositions = { "from", "off", "of" },
    prefer = "nearby",
    many = true,
  },
  drop = { synonyms = { "put down", "discard", "throw" }, prepositions = { "in", "on" }, prefer = "held", many = true },
  inventory = { synonyms = { "i", "inv", "take inventory" }, noun = "none", help = "inventory (i)" },
}

function M.handle_take(action)
  local thing, source = action.noun, action.second
  if thing.location == player then return fail("You already have " .. the(thing) .. ".") end
  if source and not world.encloses(source, thing) then return fail(is(thing) .. " not there.") end
  return fire(thing)
end

function M.on_take(thing)
  if thing == player then return fail("You have a firm enough grip on yourself already.") end
  if thing.actor then return fail(The(thing) .. " would not care for that.") end
  if thing.fixed or thing.scenery then return fail(thing.refusal or is(thing) .. " not going anywhere.") end
  world.move(thing, player)
  thing.handled = true
  award(thing, thing.points)
  return succeed("Taken.")
end

function M.handle_drop(action)
  if action.second then return perform("put", action) end
  if not world.encloses(player, action.noun) then return fail("You aren't carrying " .. the(action.noun) .. ".") end
  return holding(action.noun, function() return fire(action.noun) end)
end

function M.on_drop(thing)
  world.move(thing, player.location)
  thing.handled = true
  return succeed("Dropped.")
end

local function describe(thing)
  local name = a(thing) .. (thing.worn and " (worn)" or "") .. (thing.lit and " (lit)" or "")
  if not (thing.container or thing.surface) or world.is_closed(thing) then return name end
  local inside = world.contents(thing)
  for index, inner in ipairs(inside) do inside[index] = describe(inner) end
  return #inside > 0 and name .. " (holding " .. list(inside) .. ")" or name
end

function M.handle_inventory()
  local held = world.contents(player)
  for index, thing in ipairs(held) do held[index] = describe(thing) end
  return succeed("You are carrying " .. list(held) .. ".")
end

return M
