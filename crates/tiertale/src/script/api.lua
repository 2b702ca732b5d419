-- What modules are given beyond plain Lua. `host` is the Rust side, which knows entities by number.
local api, host = ...
local setmetatable, getmetatable, concat = setmetatable, getmetatable, table.concat

local numbers, entities, by_id = {}, {}, {}

local function number_of(entity)
  return numbers[entity] or error("expected an entity, got " .. tostring(entity))
end

local function write(entity, name, value)
  host.set(numbers[entity], name, value)
end

local function id_of(entity)
  return entity.id
end

-- Reads go straight to `mirror`, which the host keeps up to date. Writes go through its journal.
local function add_entity(number, mirror)
  local entity = setmetatable({}, { __index = mirror, __newindex = write, __tostring = id_of, __metatable = false })
  numbers[entity], entities[number], by_id[mirror.id] = number, entity, entity
  if mirror.kind == "story" or mirror.kind == "player" then api[mirror.kind] = entity end
  return entity
end

-- Outcomes

local SUCCEEDED, PASSED, FAILED, BLOCKED = 1, 2, 3, 4

-- An outcome holds only its message. The rest is in the metatable for its code.
local kinds, codes = {}, {}

local function outcome(code, message)
  return setmetatable({ message = message }, kinds[code])
end

local function constructor(code)
  local kind = kinds[code]
  return function(message)
    return setmetatable({ message = message }, kind)
  end
end

local function join(first, second, separator)
  if not first or first == "" then return second end
  if not second or second == "" then return first end
  return first .. separator .. second
end

local function append(self, text, separator)
  return outcome(SUCCEEDED, join(self.message, text, separator or " "))
end

local function prepend(self, text, separator)
  return outcome(SUCCEEDED, join(text, self.message, separator or " "))
end

local function unchanged(self)
  return self
end

for code, status in ipairs { "succeeded", "passed", "failed", "blocked" } do
  local ok, refused = code == SUCCEEDED, code == FAILED or code == BLOCKED
  local fields = {
    status = status, ok = ok, refused = function() return refused end,
    append = ok and append or unchanged, prepend = ok and prepend or unchanged,
  }
  kinds[code] = { __index = fields }
  codes[kinds[code]] = code
end

api.succeed, api.pass = constructor(SUCCEEDED), constructor(PASSED)
api.fail, api.block = constructor(FAILED), constructor(BLOCKED)

-- Dispatch

local fire = host.fire

function api.invoke_deeper_handler()
  local code, message = host.deeper()
  return code and outcome(code, message)
end

function api.fire(entity, event)
  local code, message = fire(numbers[entity] or number_of(entity), event)
  return setmetatable({ message = message }, kinds[code])
end

function api.perform(verb, fields)
  local action = {}
  if fields then
    for name, value in pairs(fields) do action[name] = value end
  end
  action.verb = verb
  return outcome(host.perform(verb, action))
end

local function fire_verb(action)
  return api.fire(action.noun or api.player.location)
end

local function new_action(verb, noun, preposition, second, direction, text)
  return {
    verb = verb, noun = entities[noun], preposition = preposition, second = entities[second],
    direction = direction, text = text,
  }
end

local function run(handler, action, target)
  local result
  if target then result = handler(entities[target], action) else result = handler(action) end
  if result == nil then return PASSED end
  local code = codes[getmetatable(result)]
  if code then return code, result.message end
  error("a handler must return succeed(...), pass(), fail(...), block(...) or nothing")
end

-- The world

local world = { has_light = host.has_light }

function world.find(id)
  return by_id[id] or error(("no entity has the id `%s`"):format(tostring(id)))
end

function world.move(entity, to)
  host.move(number_of(entity), to ~= nil and number_of(to) or nil)
end

function world.contents(entity)
  return { host.contents(numbers[entity] or number_of(entity)) }
end

function world.encloses(outer, inner)
  local holder = inner.location
  while holder and holder ~= outer do holder = holder.location end
  return holder ~= nil
end

function world.is_closed(entity)
  return (entity.openable and not entity.open) == true
end

local function refuse()
  error("exits cannot be changed; hide or lock a door instead")
end

local exits = setmetatable({}, {
  __index = function(known, room)
    local all = host.exits(number_of(room))
    for index = 1, #all do
      all[index] = setmetatable({}, { __index = all[index], __newindex = refuse, __metatable = false })
      all[all[index].direction] = all[index]
    end
    known[room] = all
    return all
  end,
})

function world.exits(room)
  local all, usable = exits[room], {}
  for index = 1, #all do
    local exit = all[index]
    local door = exit.door
    if not (door and door.hidden) then usable[#usable + 1] = exit end
  end
  return usable
end

function world.exit(room, direction)
  local exit = exits[room][direction]
  if exit and not (exit.door and exit.door.hidden) then return exit end
end

api.world = world

-- Wording

function api.the(entity)
  return entity.proper and entity.name or "the " .. entity.name
end

function api.The(entity)
  local name = api.the(entity)
  return name:sub(1, 1):upper() .. name:sub(2)
end

function api.a(entity)
  local name = entity.name
  if entity.proper then return name end
  return (entity.article or entity.plural and "some" or name:find("^[aeiouAEIOU]") and "an" or "a") .. " " .. name
end

function api.is(entity)
  return api.The(entity) .. (entity.plural and " are" or " is")
end

function api.list(items)
  local names = {}
  for index, item in ipairs(items) do names[index] = numbers[item] and api.a(item) or item end
  if #names < 2 then return names[1] or "nothing" end
  return concat(names, ", ", 1, #names - 1) .. " and " .. names[#names]
end

-- The story

-- Going through `take` means that whatever forbids taking a thing also forbids eating it or giving it away.
function api.holding(thing, continue)
  if thing.worn then return api.fail("You would have to take " .. api.the(thing) .. " off first.") end
  if thing.location == api.player then return continue() end
  local taken = api.perform("take", { noun = thing })
  if not taken.ok or thing.location ~= api.player then return taken end
  local note = "(first taking " .. api.the(thing) .. ")"
  if taken.message and taken.message ~= "Taken." then note = note .. "\n" .. taken.message end
  local result = continue() or api.pass()
  if result.status == "blocked" then return api.block(join(note, result.message, "\n")) end
  if result.status == "passed" then return api.fail() end
  return result:prepend(note, "\n")
end

function api.award(entity, points)
  if not points or entity.awarded then return end
  entity.awarded = true
  api.story.score = api.story.score + points
end

function api.win(text) api.story.ended, api.story.epilogue = "won", text end
function api.lose(text) api.story.ended, api.story.epilogue = "lost", text end

-- The seed is part of the story, so undo, saves and transcripts see the same numbers.
function api.random(sides)
  local seed = (api.story.seed or 1) * 6364136223846793005 + 1442695040888963407
  api.story.seed = seed
  return (seed >> 33) % sides + 1
end

function api.print(...)
  local parts = table.pack(...)
  for index = 1, parts.n do parts[index] = tostring(parts[index]) end
  host.note(concat(parts, " "))
end

return add_entity, new_action, run, fire_verb
