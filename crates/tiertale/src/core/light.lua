-- Lamps. Anything that is `lit` gives light; a `lamp` can be lit and put out.
local M = {}

M.verbs = {
  light = { synonyms = { "turn on", "switch on" }, prepositions = { "with" } },
  extinguish = { synonyms = { "turn off", "switch off", "put out", "blow out", "douse" } },
}

function M.on_light(thing)
  if thing.lit then return fail(is(thing) .. " already lit.") end
  if not thing.lamp then return fail("You can't light " .. the(thing) .. ".") end
  local was_dark = not world.has_light()
  thing.lit = true
  return succeed("You light " .. the(thing) .. "."):append(was_dark and perform("look").message or nil, "\n\n")
end

function M.on_extinguish(thing)
  if not thing.lit then return fail(is(thing) .. " not lit.") end
  if not thing.lamp then return fail("You can't put " .. the(thing) .. " out.") end
  thing.lit = false
  return succeed("You put " .. the(thing) .. " out." .. (world.has_light() and "" or " The dark closes in."))
end

return M
