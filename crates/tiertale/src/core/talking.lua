-- Conversation. An actor's lines are its properties `greeting`, `farewell` and `about_<word>`.
local M = {}

M.verbs = {
  talk = { synonyms = { "talk to", "speak to", "speak", "talk with", "greet", "wake", "wake up" }, help = "talk to" },
  ask = { synonyms = { "tell" }, prepositions = { "about", "for" }, second = "text", help = "ask X about Y" },
}

function M.on_talk(actor)
  if not actor.actor then return fail("You get no reply.") end
  return succeed(actor.satisfied and actor.farewell or actor.greeting or The(actor) .. " has nothing to say.")
end

function M.on_ask(actor, action)
  if not actor.actor then return fail("You get no reply.") end
  for word in action.text:gmatch("%S+") do
    local answer = actor["about_" .. word]
    if answer then return succeed(answer) end
  end
  return succeed(actor.shrug or The(actor) .. " has nothing to say about that.")
end

return M
