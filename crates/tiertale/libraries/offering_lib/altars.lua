-- An `altar` takes the one thing that it `desires`, and leaves its `boon` in return.
local M = {}

M.traits = { "altar" }
M.references = { "desires", "boon" }

function M.on_offer(altar, action)
  local gift = action.noun
  if altar.desires ~= gift.id then
    return fail("You hold out " .. the(gift) .. ". After a tactful pause, you take it back.")
  end
  world.move(gift, nil)
  altar.appeased = true
  award(altar, altar.points)
  local accepted = succeed(The(gift) .. " fades from " .. the(altar) .. " like breath from a window.")
  if not altar.boon then return accepted end
  local boon = world.find(altar.boon)
  world.move(boon, altar)
  return accepted:append("In its place lies " .. a(boon) .. ".")
end

-- Laying the right thing on an altar is as good as offering it.
function M.on_receive(altar, action)
  if altar.desires == action.noun.id then return perform("offer", { noun = action.noun, second = altar }) end
end

return M
