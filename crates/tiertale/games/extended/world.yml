format: 1
id: five-to-noon
title: Five to Noon
intro: >
  The town clock stopped at five to noon, and the town, being law-abiding, has not had lunch since. That was on
  Tuesday. You are the clockmaker's apprentice, and the clockmaker is at the seaside.
start: workshop
max_score: 20

player:
  description: Thinner than you were on Tuesday.

rooms:
  workshop:
    name: Workshop
    description: Forty clocks, all politely stopped until the big one goes again. The square is to the north.
    exits: {north: square}
  square:
    name: Market Square
    description: >
      The townspeople stand about with their napkins tucked in. The clock tower is to the north, your workshop to the
      south, and a lime tree drops leaves on the pie stall.
    exits: {north: tower, south: workshop, up: treetop}
  treetop:
    name: Up the Lime Tree
    description: The branch bends under you. There is a nest at the end of it.
    exits: {down: square}
  tower:
    name: Inside the Clock
    description: Wheels as tall as you are stand tooth in tooth, with the pendulum hanging still between them.
    exits: {south: square}

doors:
  tower_door: {between: [square, tower], description: "Small, studded and never locked."}

things:
  clocks: {in: workshop, is: [scenery, plural], synonyms: [clock], description: They all say five to noon.}
  bench: {in: workshop, is: [scenery, surface], synonyms: [workbench]}
  letter:
    in: bench
    text: >
      "If she stops: see that no cog is missing, then WIND the works, then PUSH the pendulum. If a cog is missing it
      will be that magpie, who cannot abide a rival. Having a lovely time."
  crank: {in: bench, description: An iron handle for winding very large clocks.}
  drawer: {in: workshop, is: [fixed, container, openable], properties: {initial: There is a drawer under the bench.}}
  toy_bird:
    name: tin nightingale
    in: drawer
    is: [clockwork]
    synonyms: [bird, toy]
    description: Your own work. Wind it, and it sings for a while.
  townspeople:
    in: square
    is: [scenery, actor, plural]
    synonyms: [people, crowd]
    description: They are watching you the way they usually watch the pies.
    properties:
      greeting: '"Is it noon yet?" they ask.'
      about_magpie: '"Went up the tree on Tuesday with something shiny."'
      shrug: They find it hard to think about anything but lunch.
  stall:
    name: pie stall
    in: square
    is: [scenery]
    synonyms: [pies]
    description: A card says NOT BEFORE NOON.
    properties: {refusal: Not before noon., taste: Not before noon., scent: Gravy. It is almost more than you can bear.}
  tree: {name: lime tree, in: square, is: [scenery], description: Easily climbed., properties: {leads: up}}
  nest: {in: treetop, is: [scenery, container], description: "Twigs, mostly, and some spoons woven in."}
  magpie:
    in: treetop
    is: [actor]
    description: He believes that he is the finest singer in the county.
    properties: {initial: A magpie stands over the nest like a bailiff., greeting: He makes a noise like a rattle.}
  cog: {name: silver cog, in: nest, description: Twelve teeth and a few beak marks., properties: {points: 10}}
  works:
    in: tower
    is: [scenery, container, plural]
    synonyms: [wheels, clock, spindle, gap, mechanism]
    description: In the heart of them is a spindle for one small cog, and a socket for a crank.
  pendulum: {in: tower, is: [scenery], description: It only wants a push.}
