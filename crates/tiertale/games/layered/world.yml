format: 1
id: small-rain
title: The Small Rain
intro: >
  It has not rained for a year and a day. The village has tried dancing, and it has tried complaining, and now it has
  sent you up to the old garden where the weather used to be kept.
start: gatehouse
max_score: 50

mounts:
  offering_lib: ../../libraries/offering_lib
  puzzle_lib: ../../libraries/puzzle_lib

player:
  description: Dusty, like everything else.

rooms:
  gatehouse:
    name: Gatehouse
    description: Nobody has kept this gate for a long time. There is a stone bench, and an arch to the north.
    exits: {north: courtyard}
  courtyard:
    name: Courtyard
    description: >
      Cracked paving surrounds a well and a single rosebush. The shrine is to the east and the cloister to the west,
      and steps climb to a terrace.
    exits: {south: gatehouse, east: shrine, west: cloister, up: terrace}
  shrine:
    name: Shrine
    description: A cool, bare cell, with an altar no bigger than a milking stool. It seems a good place to pray.
    exits: {west: courtyard}
  cloister:
    name: Cloister
    description: Three chimes hang from the vaulting, one tin, one copper and one glass. A frieze runs along the wall.
    exits: {east: courtyard, down: vault}
  vault:
    name: Weather Vault
    description: The racks are labelled Hail, Sleet, Mizzle and Fair. Nearly all of them are empty.
    is: [dark]
    exits: {up: cloister}
  terrace:
    name: Terrace
    description: The whole brown valley lies below you, under an enormous, empty sky.
    exits: {down: courtyard}

doors:
  slab:
    name: stone slab
    between: [cloister, vault]
    is: [sealed, hidden]
    properties:
      solution: glass_chime tin_chime copper_chime
      unsealing: The three notes hang together in the air. A slab tilts in the floor, and there are steps going down.
      points: 10
  gate:
    name: bronze gate
    synonyms: [inscription]
    between: [courtyard, terrace]
    is: [sealed]
    text: 'Cast into the bronze: "I follow you all day and weigh nothing. Clouds are the death of me. SAY my name."'
    properties:
      password: shadow
      refusal: The bronze gate has no handle, only an inscription.
      unsealing: The gate thinks it over, and swings open.
      points: 10

things:
  bench: {name: stone bench, in: gatehouse, is: [scenery, surface]}
  flute:
    name: reed flute
    in: bench
    is: [instrument]
    description: It was your grandmother's. She said it could make a stone get up and dance.
  can:
    name: watering can
    in: gatehouse
    is: [vessel]
    description: Dented, but sound.
  notice:
    in: gatehouse
    is: [fixed]
    text: '"Visitors are asked to WATER the rose, OFFER something at the shrine, and not to open weather indoors."'
    properties: {initial: A notice is nailed to the wall.}
  well:
    in: courtyard
    is: [scenery, spring, drinkable]
    synonyms: [water]
    description: There is a little water left, just within reach.
    properties: {taste: You wet your lips and leave the rest.}
  rosebush:
    in: courtyard
    is: [scenery, plant]
    synonyms: [bush]
    adjectives: [rose]
    description: A bundle of thorns with one green bud.
    properties: {bloom: rose}
  rose: {name: white rose, synonyms: [flower], description: The only flower in the valley., properties: {scent: Like the hour after rain.}}
  steps: {in: courtyard, is: [scenery, plural], description: They lead up to the bronze gate., properties: {leads: up}}
  tortoise:
    in: courtyard
    is: [actor]
    description: He is the size of a haycart, and might be taken for a stone.
    properties:
      initial: A vast tortoise is asleep in the western archway.
      greeting: He is not a talker. You have heard that tortoises are musical.
  altar:
    in: shrine
    is: [scenery, surface, altar]
    description: It is carved all over with petals.
    properties:
      desires: rose
      boon: moonstone
      omen: For a moment you are sure that you can smell roses.
      points: 10
  moonstone: {is: [lit], synonyms: [stone], description: It gives about as much light as a night in June.}
  frieze:
    in: cloister
    is: [scenery]
    synonyms: [wall]
    text: >
      It shows a storm in three scenes: first drops on a window pane, then a drumming on a tin roof, and last a copper
      pan set under the leak. In the corner a small monk is about to STRIKE something.
  tin_chime: {in: cloister, is: [scenery, step], synonyms: [chimes], properties: {puzzle: slab, note: The tin chime clatters.}}
  copper_chime: {in: cloister, is: [scenery, step], synonyms: [chimes], properties: {puzzle: slab, note: The copper chime hums.}}
  glass_chime: {in: cloister, is: [scenery, step], synonyms: [chimes], properties: {puzzle: slab, note: The glass chime tinkles.}}
  racks: {in: vault, is: [scenery, surface, plural], synonyms: [rack]}
  jar:
    name: grey jar
    in: racks
    is: [openable]
    synonyms: [rain]
    description: Something is turning over inside, and the label says Small Rain.
    properties: {points: 10, sound: A very distant pattering.}
  valley: {in: terrace, is: [scenery], synonyms: [sky, village], description: "Everyone you know is down there, looking up."}
