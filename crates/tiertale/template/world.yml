format: 1
id: new-game
title: A New Game
intro: It has begun to rain, and you would like to be indoors.
start: porch

# The game is won when each of these is in its place.
goal:
  when: {player: hall}
  text: You shut the weather out behind you.

rooms:
  porch:
    name: Porch
    description: A narrow porch, with a doormat underfoot and a bell beside the door.
    exits: {north: hall}
  hall:
    name: Hall
    description: It is warm here, and smells of toast.
    exits: {south: porch}

doors:
  front_door:
    between: [porch, hall]
    is: [locked]
    key: spare_key

things:
  doormat:
    in: porch
    is: [scenery]
    synonyms: [mat]
    description: One corner does not lie flat.
    properties: {conceals: spare_key}
  spare_key:
    in: porch
    is: [hidden]
  bell:
    in: porch
    is: [scenery]
