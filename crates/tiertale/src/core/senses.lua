-- Verbs that players try on everything. They change nothing unless a game says so.
local M = {}

M.verbs = {
  listen = { synonyms = { "listen to" }, noun = "optional" },
  smell = { synonyms = { "sniff" }, noun = "optional" },
  touch = { synonyms = { "feel", "pet", "stroke", "rub" } },
  push = { synonyms = { "press", "move" } },
  pull = { synonyms = { "tug" } },
  hit = { synonyms = { "kick", "break", "attack", "knock on", "knock" }, prepositions = { "with" }, many = true, help = "" },
  sit = { synonyms = { "sit on", "sit in", "sit down", "lie on", "lie down", "sleep" }, noun = "optional", help = "" },
  jump = { noun = "none", help = "" },
  use = { prepositions = { "on", "with", "in" }, help = "" },
}

function M.on_listen(thing)
  return succeed(thing.sound or "You hear nothing unexpected.")
end

function M.on_smell(thing)
  return succeed(thing.scent or "You smell nothing unexpected.")
end

function M.on_touch(thing)
  return succeed(thing.feel or "You feel nothing unexpected.")
end

function M.on_push(thing)
  if thing.conceals then return perform("search", { noun = thing }) end
  return fail(thing.actor and The(thing) .. " would not care for that." or "That gets you nowhere.")
end

M.on_pull = M.on_push

function M.on_hit()
  return fail("That gets you nowhere.")
end

function M.on_sit()
  return fail("There will be time to rest later.")
end

function M.on_jump()
  return succeed("You land where you started.")
end

function M.on_use(thing, action)
  local other = action.second
  if other and other.key then return perform("unlock", { noun = other, second = thing }) end
  if thing.lamp and not thing.lit then return perform("light", { noun = thing }) end
  return fail("You will have to say how. HELP lists the verbs.")
end

return M
