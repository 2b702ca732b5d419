-- Putting things in containers and on surfaces, and finding them there.
local M = {}

M.verbs = {
  put = {
    synonyms = { "place", "insert", "set", "lay", "hang" },
    prepositions = { "in", "on" },
    second = "required",
    prefer = "held",
    many = true,
    help = "put X in or on Y",
  },
  search = { synonyms = { "look in", "look inside", "look into", "look under", "look behind", "look on" } },
}

function M.handle_put(action)
  return holding(action.noun, function() return fire(action.noun) end)
end

function M.on_put(_, action)
  return fire(action.second, "on_receive")
end

function M.on_receive(holder, action)
  local thing, preposition = action.noun, action.preposition
  if thing == holder or world.encloses(thing, holder) then return fail("That would take some folding.") end
  if not holder[preposition == "on" and "surface" or "container"] then
    return fail("You can't put things " .. preposition .. " " .. the(holder) .. ".")
  end
  if preposition == "in" and world.is_closed(holder) then return fail(is(holder) .. " closed.") end
  if holder.capacity and #world.contents(holder) >= holder.capacity then
    return fail("There is no more room " .. preposition .. " " .. the(holder) .. ".")
  end
  world.move(thing, holder)
  thing.handled = true
  return succeed("You put " .. the(thing) .. " " .. preposition .. " " .. the(holder) .. ".")
end

M.references = { "conceals" }

function M.on_search(holder)
  if not world.has_light() then return fail("It is too dark to search.") end
  if holder.container and world.is_closed(holder) then return fail(is(holder) .. " closed.") end
  local secret = holder.conceals and world.find(holder.conceals)
  if secret and secret.hidden then
    secret.hidden = false
    return succeed("You search " .. the(holder) .. " and find " .. a(secret) .. ".")
  end
  if not (holder.container or holder.surface) then return succeed("You find nothing of interest.") end
  return succeed((holder.surface and "On " or "In ") .. the(holder) .. " you find " .. list(world.contents(holder)) .. ".")
end

return M
