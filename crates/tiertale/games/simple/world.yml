format: 1
id: last-ferry
title: The Last Ferry
intro: >
  The last ferry of the year leaves in a few minutes, and you have put your ticket somewhere safe. You remember
  being very pleased with the place.
start: kitchen

goal:
  when: {player: jetty, ticket: ferryman}
  text: >
    The rope comes off the bollard and the island slides astern. Half way across, you begin to wonder whether you
    locked the door.

player:
  description: Packed, buttoned and very nearly ready.

rooms:
  kitchen:
    name: Kitchen
    description: >
      Everything is scrubbed and shut up for the winter. The bedroom is up the stairs, and the cottage door is to the
      south.
    exits: {up: bedroom, south: lane}
  bedroom:
    name: Bedroom
    description: A low room under the thatch, with a stripped bed and a wardrobe that leans with the floor.
    exits: {down: kitchen}
  lane:
    name: Lane
    description: The lane runs east from your cottage, between wet hedges, to the water.
    exits: {north: kitchen, east: jetty}
  jetty:
    name: Jetty
    description: The ferry nudges the planks, its engine muttering.
    exits: {west: lane}

doors:
  cottage_door:
    description: Blue, and swollen with damp. You locked it early, to save time.
    between: [kitchen, lane]
    is: [locked]
    key: iron_key

things:
  table: {in: kitchen, is: [scenery, surface], description: "Bare pine, still damp from the cloth."}
  stairs: {in: kitchen, is: [scenery, plural], properties: {leads: up}}
  note:
    in: table
    text: In your own hand it says, "Key in coat. Ticket where you always look first thing in the morning."
  teapot:
    in: table
    is: [container, openable]
    synonyms: [pot]
    description: Fat and brown. No day of yours has ever started without it.
  ticket: {in: teapot, text: "One passenger, one way. It smells faintly of tea."}
  apple: {in: table, is: [edible], properties: {taste: "Sharp and cold: the last one off the tree."}}
  bed: {in: bedroom, is: [scenery, surface], description: The mattress has kept your shape.}
  wardrobe: {in: bedroom, is: [scenery, container, openable]}
  coat:
    name: winter coat
    in: wardrobe
    is: [container, wearable]
    synonyms: [pocket, pockets]
    description: Heavy wool, with pockets like saddlebags.
  iron_key: {in: coat}
  hedges: {in: lane, is: [scenery, plural], synonyms: [hedge], description: The blackbirds have had the berries.}
  ferry:
    in: jetty
    is: [scenery]
    synonyms: [boat]
    description: Small, green and impatient. Nobody boards without giving the ferryman a ticket.
  ferryman:
    in: jetty
    is: [actor]
    synonyms: [man]
    description: He has known you for thirty years and will still want to see your ticket.
    properties:
      initial: The ferryman waits by the gangplank with his hand out.
      greeting: '"Ticket," he says, warmly.'
      about_ticket: '"Last year it was in the teapot."'
      wants: ticket
      thanks: He clips the ticket, sniffs it, and stands aside.
