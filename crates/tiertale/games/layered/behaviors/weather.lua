-- Opening the jar wins the game, but only under the sky.
local M = {}

M.entities = { "jar" }

function M.on_open()
  if player.location.id ~= "terrace" then
    return block("You ease the lid, feel a year of rain lean on it, and think again. This wants height, and open sky.")
  end
  local opened = invoke_deeper_handler()
  if not opened.ok then return opened end
  award(story, 10)
  win("It is not a storm. It is the small, steady, all-night kind that goes right down to the roots. You walk home "
    .. "through it with your mouth open.")
  return opened:append("A wisp climbs out, stretches, and goes on stretching to the hills.")
end

return M
