-- Giving things to actors, who keep only what they want.
local M = {}

M.verbs = {
  give = { synonyms = { "hand", "feed", "show" }, prepositions = { "to" }, second = "required", prefer = "held", help = "give X to Y" },
}

M.references = { "wants", "reward" }

function M.handle_give(action)
  return holding(action.noun, function() return fire(action.noun) end)
end

function M.on_give(_, action)
  return fire(action.second, "on_accept")
end

function M.on_accept(actor, action)
  local gift = action.noun
  if not actor.actor then return fail(is(actor) .. " in no position to accept.") end
  if actor.wants ~= gift.id then return fail(is(actor) .. " not interested in " .. the(gift) .. ".") end
  world.move(gift, actor)
  actor.satisfied = true
  award(actor, actor.points)
  local thanks = succeed(actor.thanks or is(actor) .. " delighted with " .. the(gift) .. ".")
  if not actor.reward then return thanks end
  local reward = world.find(actor.reward)
  world.move(reward, player)
  return thanks:append("You now have " .. a(reward) .. ".", "\n")
end

return M
