-- The part of Lua's standard library that modules may use.
local is_spent = ...

local function refuse(_, name)
  error(("cannot assign to `%s` here; use `local`, or a property of an entity"):format(tostring(name)), 2)
end

-- Nothing that modules share can be changed, so the order in which they load cannot matter.
local function freeze(contents)
  return setmetatable({}, { __index = contents, __newindex = refuse, __metatable = false })
end

local function unless_spent(ok, ...)
  if not ok and is_spent() then error((...), 0) end
  return ok, ...
end

-- These two can loop inside C, where steps are not counted.
local rep, move = string.rep, table.move
function string.rep(text, count, separator)
  return rep(text, text == "" and (separator or "") == "" and 0 or count, separator)
end
function table.move(from, first, last, ...)
  if last + 0.0 - first > 1e6 then error("too many elements to move", 2) end
  return move(from, first, last, ...)
end

string.dump, math.random, math.randomseed = nil, nil, nil

local globals = {
  assert = assert, error = error, ipairs = ipairs, next = next, pairs = pairs, select = select,
  tonumber = tonumber, tostring = tostring, type = type,
  math = freeze(math), string = freeze(string), table = freeze(table), utf8 = freeze(utf8),
}

function globals.pcall(...)
  return unless_spent(pcall(...))
end

-- Steps are not counted in a finalizer either.
function globals.setmetatable(object, metatable)
  if type(metatable) == "table" and rawget(metatable, "__gc") ~= nil then error("`__gc` is not available", 2) end
  return setmetatable(object, metatable)
end

local function unknown(_, name)
  error(("`%s` is not defined"):format(tostring(name)), 2)
end

return setmetatable(globals, { __index = unknown }), freeze
