-- The part of Lua's standard library that modules may use.
local is_spent = ...

local function refuse(_, name)
  error(("cannot assign to the global `%s`; use `local`, or a property of an entity"):format(tostring(name)), 2)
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
  math = math, string = string, table = table, utf8 = utf8,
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

local function copy(original)
  local new = {}
  for name, value in pairs(original) do new[name] = value end
  return new
end

-- Each module has its own copy of every library, so the order in which they load cannot matter.
local function new_environment()
  local environment = copy(globals)
  for _, library in ipairs { "math", "string", "table", "utf8", "world" } do
    environment[library] = copy(globals[library])
  end
  return setmetatable(environment, { __index = unknown, __newindex = refuse, __metatable = false })
end

return globals, new_environment
