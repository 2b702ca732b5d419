format: 1
id: gannet-rock
title: A Light on Gannet Rock
intro: >
  You rowed out with the post and found the lighthouse dark. The herring boats are due at dusk, and it is dusk.
start: landing
max_score: 30

goal:
  when: {player: lantern_room, prism: cradle}
  text: >
    The prism drops home, and the little flame becomes a white road across the sea. One after another, far out, the
    boats turn on to it. From below comes a cheer, and then a yelp, as the keeper forgets about her ankle.

player:
  description: Wet to the knees, in the service of the post.

rooms:
  landing:
    name: Landing
    description: Black rock, green weed and your boat. The lighthouse goes up into the murk to the north.
    exits: {north: hall}
  hall:
    name: Round Hall
    description: A stair winds up the wall, and another goes down into the rock. Oilskins drip from their pegs.
    exits: {south: landing, east: parlour, west: pantry, up: lantern_room, down: cellar}
  parlour:
    name: Parlour
    description: All the furniture is curved to fit the wall, even the mantelpiece. A rag rug lies before the hearth.
    exits: {west: hall}
  pantry:
    name: Pantry
    description: One long shelf, at the thin end of the month.
    exits: {east: hall}
  cellar:
    name: Cellar
    description: You can feel each wave arrive through the soles of your feet.
    is: [dark]
    exits: {up: hall}
    properties: {points: 5, sound: "The sea, trying the walls."}
  lantern_room:
    name: Lantern Room
    description: >
      Glass all round, and the night pressing on it. The burner is alight, but it throws no beam: the brass cradle in
      front of it was made to hold a prism.
    exits: {down: hall}
    properties: {points: 5}

doors:
  red_door: {between: [hall, parlour], description: Someone is grumbling behind it.}
  green_door: {between: [hall, pantry], description: It has been kicked shut by a person carrying plates.}
  hatch:
    name: iron hatch
    between: [hall, lantern_room]
    is: [locked]
    key: iron_key
    description: Riveted iron, with a keyhole to match.

things:
  boat: {in: landing, is: [scenery, container], description: "She leaks, but only at the bottom."}
  lighthouse: {in: landing, is: [scenery], synonyms: [tower], description: "Tall, white and out.", properties: {leads: north}}
  postcard:
    in: boat
    synonyms: [card, post]
    text: '"Dear Sis, weather here glorious. Do you still keep your keys under the rug? Burglars know about that."'
  oilskins: {in: hall, is: [scenery, plural], synonyms: [pegs], description: They have never once been dry.}
  stair: {in: hall, is: [scenery], synonyms: [stairs], description: Worn to a shine., properties: {leads: up}}
  keeper:
    in: parlour
    is: [actor]
    synonyms: [woman]
    description: A broad, weathered woman, furious with her own ankle.
    properties:
      initial: The keeper lies in an armchair with one foot up on the coal scuttle.
      greeting: >
        "Fell downstairs with the prism," she says. "There's a spare in the sea chest, in the cellar. I'd know where
        I'd put the chest key if I'd had my supper. I can't think without ginger cake."
      farewell: '"Cellar, chest, prism, cradle. Take the lantern. Go!"'
      about_prism: '"The spare is in the chest. It goes in the cradle, up top."'
      about_key: '"Brass for the chest, iron for the hatch. The iron one is somewhere no burglar would think of."'
      about_hatch: '"Iron key. My brother is always on at me about where I keep it."'
      about_cake: '"Pantry. In the tin marked NAILS."'
      about_ankle: '"We are not discussing it."'
      shrug: '"Is that going to light the lamp? No."'
      wants: cake
      reward: brass_key
      thanks: She eats it in three bites, stares at the ceiling, and pulls a key out of her sock.
      points: 10
  armchair: {in: parlour, is: [scenery], synonyms: [chair], description: Fully occupied.}
  mantelpiece: {in: parlour, is: [scenery, surface], synonyms: [mantel, hearth]}
  lantern:
    name: storm lantern
    in: mantelpiece
    is: [lamp]
    synonyms: [lamp]
    description: It has its own flint, and plenty of oil.
  ship:
    name: ship in a bottle
    in: mantelpiece
    description: The only vessel for miles that is in no danger.
  rug:
    name: rag rug
    in: parlour
    is: [scenery]
    description: It has a small, hard lump in it.
    properties: {conceals: iron_key}
  iron_key: {in: parlour, is: [hidden]}
  brass_key: {in: keeper, description: Still warm.}
  shelf: {in: pantry, is: [scenery, surface]}
  square_tin: {in: shelf, is: [container, openable], text: The label says CAKE.}
  nails: {in: square_tin, is: [plural], description: Assorted.}
  round_tin: {in: shelf, is: [container, openable], text: The label says NAILS.}
  cake:
    name: slab of ginger cake
    in: round_tin
    properties: {scent: Treacle and fire., taste: "You lift it to your mouth, think of the keeper, and lower it again."}
  kipper: {in: shelf, is: [edible], properties: {taste: It will be with you for some time.}}
  chest:
    name: sea chest
    in: cellar
    is: [fixed, container, locked]
    key: brass_key
    description: Tarred oak with a brass lock.
  prism:
    name: glass prism
    in: chest
    description: As big as a loaf, and full of small rainbows.
    properties: {points: 10}
  burner: {in: lantern_room, is: [scenery, lit], synonyms: [flame], description: "A steady flame, no taller than your thumb."}
  cradle:
    name: brass cradle
    in: lantern_room
    is: [scenery, container]
    description: Four padded claws, about a loaf apart.
    properties: {capacity: 1}
