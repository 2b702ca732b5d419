//! `tiertale check`: the mistakes that do not stop a game from loading.

use std::collections::BTreeSet;
use std::fmt::Write;
use std::path::Path;

use crate::game::Game;
use crate::problem::{Loaded, Problem, unless_any};
use crate::script::EACH_TURN;
use crate::world::Kind;

/// The modules by tier, if nothing is wrong.
pub fn run(folder: &Path) -> Loaded<String> {
    let mut game = Game::load(folder, folder, false)?;
    let mut problems = [unreachable_rooms(&game), dangling_lookups(&game), unfired_events(&game)].concat();
    problems.extend(game.open().problems);
    unless_any(problems, listing(&game))
}

fn listing(game: &Game) -> String {
    let mut text = format!("{}\n", game.manifest.title);
    for tier in game.runtime.sources.chunk_by(|a, b| a.module.tier() == b.module.tier()) {
        let _ = writeln!(text, "\n{}", tier[0].module.tier());
        text.extend(tier.iter().map(|source| format!("  {}\n", source.module.name())));
    }
    let world = game.runtime.world.borrow();
    let count = |kind| world.entities().filter(|(_, entity)| entity.kind == kind).count();
    let (rooms, doors, things) = (count(Kind::Room), count(Kind::Door), count(Kind::Thing));
    let verbs = game.runtime.program.vocabulary.verbs.len();
    text + &format!("\nNo problems. Rooms: {rooms}, doors: {doors}, things: {things}, verbs: {verbs}.\n")
}

fn unreachable_rooms(game: &Game) -> Vec<Problem> {
    let world = game.runtime.world.borrow();
    let rooms = || world.entities().filter(|(_, entity)| entity.kind == Kind::Room);
    let mut frontier: Vec<_> = rooms().filter(|(_, room)| room.is("remote")).map(|(id, _)| id).collect();
    frontier.push(world.here());
    let mut reached = BTreeSet::new();
    while let Some(room) = frontier.pop() {
        if reached.insert(room) {
            frontier.extend(world[room].exits.iter().map(|exit| exit.to));
        }
    }
    let stranded = rooms().filter(|(id, _)| !reached.contains(id)).map(|(_, room)| {
        Problem::new(format!("no path from the start leads to `{}`", room.key))
            .at(&game.manifest.path, room.line)
            .help("add an exit to it, or mark it `is: [remote]` if a script takes the player there")
    });
    stranded.collect()
}

/// Ids that are written out in a call to `world.find`, which would otherwise fail only when the call is reached.
fn dangling_lookups(game: &Game) -> Vec<Problem> {
    let world = game.runtime.world.borrow();
    let mut problems = Vec::new();
    for source in &game.runtime.sources {
        for (index, line) in source.text.lines().enumerate() {
            let calls = line.split("--").next().unwrap_or(line).split("world.find(").skip(1);
            let literals = calls.filter_map(|call| call.strip_prefix(['"', '\''])?.split_once(['"', '\'']));
            for (id, _) in literals.filter(|(id, rest)| rest.starts_with(')') && world.find(id).is_none()) {
                let problem = Problem::new(format!("no entity has the id `{id}`")).at(&source.path, index + 1);
                problems.push(problem.suggest(id, world.keys(), "add it, or correct the id"));
            }
        }
    }
    problems
}

fn unfired_events(game: &Game) -> Vec<Problem> {
    let (program, sources) = (&game.runtime.program, &game.runtime.sources);
    let is_quoted = |event: &str| {
        ['"', '\'']
            .iter()
            .any(|quote| sources.iter().any(|source| source.text.contains(&format!("{quote}{event}{quote}"))))
    };
    let is_fired = |event: &str| event == EACH_TURN || program.verb_fires(event) || is_quoted(event);
    let unfired = program.handled_events.iter().filter(|(event, _)| !is_fired(event)).map(|(event, source)| {
        let known = program.vocabulary.verbs.iter().map(|verb| verb.event.as_str());
        let problem = sources[*source].problem(event, format!("nothing fires the event `{event}`"));
        problem.suggest(event, known, "declare a verb that fires it, or name it in a call to `fire`")
    });
    unfired.collect()
}
