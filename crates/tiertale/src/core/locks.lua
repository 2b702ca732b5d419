-- Locks and their keys. With no key named, the right one is used if the player has it to hand.
local M = {}

M.verbs = {
  lock = { prepositions = { "with" } },
  unlock = { prepositions = { "with" }, help = "unlock X with Y" },
}

local function is_to_hand(thing)
  local holder = thing.location
  while holder and holder ~= player and not world.is_closed(holder) do holder = holder.location end
  return holder == player and not thing.hidden
end

local function turn_key(thing, action, verb)
  if not thing.key then return fail(The(thing) .. " has no keyhole.") end
  local key = action.second or world.find(thing.key)
  if not action.second and not is_to_hand(key) then return fail("You have no key that fits " .. the(thing) .. ".") end
  if key.id ~= thing.key then return fail(The(key) .. " won't " .. verb .. " " .. the(thing) .. ".") end
  return holding(key, function()
    thing.locked = verb == "lock"
    return succeed("You " .. verb .. " " .. the(thing) .. " with " .. the(key) .. ".")
  end)
end

function M.on_unlock(thing, action)
  if not thing.locked then return fail(is(thing) .. " not locked.") end
  return turn_key(thing, action, "unlock")
end

function M.on_lock(thing, action)
  if thing.locked then return fail(is(thing) .. " already locked.") end
  if thing.open then return fail("You would have to close " .. the(thing) .. " first.") end
  return turn_key(thing, action, "lock")
end

return M
