-- Describing rooms and things.
local M = {}

M.verbs = {
  look = { synonyms = { "l", "look around" }, noun = "optional", help = "look (l)" },
  examine = { synonyms = { "x", "look at", "l at", "inspect", "study" }, many = true, help = "examine (x)" },
  read = {},
  exits = { noun = "none" },
}

local function describe_contents(holder, sentences)
  if not (holder.surface or holder.container and not world.is_closed(holder)) then return end
  local contents, shown = world.contents(holder), {}
  for _, thing in ipairs(contents) do
    if not thing.scenery then shown[#shown + 1] = thing end
  end
  if #shown > 0 then
    local verb = (#shown > 1 or shown[1].plural) and " are " or " is "
    sentences[#sentences + 1] = (holder.surface and "On " or "In ") .. the(holder) .. verb .. list(shown) .. "."
  end
  for _, thing in ipairs(contents) do describe_contents(thing, sentences) end
end

local function describe_exits(room)
  local ways = world.exits(room)
  for index = 1, #ways do
    local exit = ways[index]
    local door = exit.door
    ways[index] = door and exit.direction .. " (" .. door.name .. (door.open and ", open)" or ", closed)")
      or exit.direction
  end
  return #ways > 0 and "Exits: " .. table.concat(ways, ", ") .. "." or "There is no obvious way out."
end

function M.handle_look(action)
  if action.noun then return perform("examine", { noun = action.noun }) end
  return fire(player.location)
end

function M.on_look(room)
  if room.dark and not world.has_light() then
    return succeed("Darkness\nYou can't see a thing.\n" .. describe_exits(room))
  end
  local contents, loose, holders, sentences = world.contents(room), {}, {}, {}
  for index = 1, #contents do
    local thing = contents[index]
    if thing.surface or thing.container then holders[#holders + 1] = thing end
    if thing.initial and not thing.handled then
      sentences[#sentences + 1] = thing.initial
    elseif not thing.scenery then
      loose[#loose + 1] = thing
    end
  end
  if #loose > 0 then sentences[#sentences + 1] = "You can see " .. list(loose) .. " here." end
  for index = 1, #holders do describe_contents(holders[index], sentences) end
  local description = room.description and room.description .. "\n" or ""
  local things = #sentences > 0 and table.concat(sentences, " ") .. "\n" or ""
  return succeed(room.name .. "\n" .. description .. things .. describe_exits(room))
end

local function needing_light(action)
  if player.location.dark and not world.has_light() then return fail("It is too dark to see.") end
  return fire(action.noun)
end

M.handle_examine = needing_light
M.handle_read = needing_light

function M.on_examine(thing)
  local sentences = {}
  sentences[1] = thing.description or thing.text
  if thing.description and thing.text then sentences[2] = "There is something to read on it." end
  if thing.openable then sentences[#sentences + 1] = is(thing) .. (thing.open and " open." or " closed.") end
  if thing.lamp then sentences[#sentences + 1] = is(thing) .. (thing.lit and " lit." or " unlit.") end
  describe_contents(thing, sentences)
  if #sentences == 0 then return succeed("You see nothing special about " .. the(thing) .. ".") end
  return succeed(table.concat(sentences, " "))
end

function M.on_read(thing)
  if not thing.text then return fail("There is nothing written on " .. the(thing) .. ".") end
  return succeed(thing.text)
end

function M.on_exits(room)
  return succeed(describe_exits(room))
end

return M
