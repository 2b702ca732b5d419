-- Opening and closing doors and containers.
local M = {}

M.verbs = {
  open = { prepositions = { "with" } },
  close = { synonyms = { "shut" } },
}

function M.handle_open(action)
  if not (action.second and action.noun.locked) then return fire(action.noun) end
  local unlocking = perform("unlock", action)
  if not unlocking.ok then return unlocking end
  return fire(action.noun):prepend(unlocking.message)
end

function M.on_open(thing)
  if not thing.openable then return fail("You can't open " .. the(thing) .. ".") end
  if thing.open then return fail(is(thing) .. " already open.") end
  if thing.locked then return fail(is(thing) .. " locked.") end
  thing.open = true
  local contents = world.has_light() and world.contents(thing) or {}
  return succeed("You open " .. the(thing) .. (#contents > 0 and ", revealing " .. list(contents) or "") .. ".")
end

function M.on_close(thing)
  if not thing.openable then return fail("You can't close " .. the(thing) .. ".") end
  if not thing.open then return fail(is(thing) .. " already closed.") end
  thing.open = false
  return succeed("You close " .. the(thing) .. ".")
end

return M
