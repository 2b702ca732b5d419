-- The three ways to delegate, in one handler. The deeper tier is offering_lib.
local M = {}

M.entities = { "altar" }

function M.on_offer(_, action)
  -- Interception: nothing deeper runs.
  if action.noun.id == "flute" then return block("Your grandmother would never forgive you.") end

  -- Augmentation: the library does the work, and this adds to what it says.
  if action.noun.id == "rose" then
    return invoke_deeper_handler():append("Somewhere under the garden, thunder clears its throat.")
  end

  -- Fall-through: the library answers for everything else.
  return pass()
end

return M
