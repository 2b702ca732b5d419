-- The nightingale sings at the end of each turn, until it runs down.
local M = {}

local toy, magpie = world.find("toy_bird"), world.find("magpie")

function M.on_turn(room)
  if (toy.spring or 0) == 0 then return end
  toy.spring = toy.spring - 1
  if not world.encloses(room, toy) then return end
  if magpie.location == room then
    world.move(magpie, nil)
    return succeed("The nightingale pours out a long, perfect trill. The magpie hears it to the end, gives you a look "
      .. "of deep injury, and leaves the district.")
  end
  return succeed(toy.spring > 0 and "The nightingale sings." or "The nightingale slows, and stops with its beak open.")
end

return M
