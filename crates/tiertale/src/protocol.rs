//! Play for a front end: one JSON object in and one out, a line each.

use std::io::{self, Write};

use serde::Deserialize;
use serde_json::json;

use crate::game::{Game, Reply};
use crate::pipe::Pipe;
use crate::problem::Problem;
use crate::world::Id;

const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Request {
    command: String,
}

pub fn serve(game: &mut Game) -> io::Result<()> {
    let mut pipe = Pipe::new();
    let opening = game.open();
    writeln!(pipe.output, "{}", response(game, &opening))?;
    while let Some(line) = pipe.next_line(game)? {
        let reply = match serde_json::from_str::<Request>(&line) {
            Ok(request) => game.respond(&request.command),
            Err(_) if line.is_empty() => continue,
            Err(error) => {
                let problem =
                    Problem::new(format!("bad request: {error}")).help(r#"send {"command": "look"} on one line"#);
                Reply { problems: vec![problem], ..Reply::default() }
            }
        };
        writeln!(pipe.output, "{}", response(game, &reply))?;
    }
    Ok(())
}

fn response(game: &Game, reply: &Reply) -> serde_json::Value {
    let world = game.runtime.world.borrow();
    let named = |id: Id| json!({ "id": world[id].key, "name": world[id].name() });
    let (steps, printed) = game.runtime.take_trace();
    let trace = steps.iter().map(|step| {
        json!({
            "key": step.key,
            "tier": step.origin.module.tier().number(),
            "module": step.origin.module.name(),
            "line": step.origin.line,
            "depth": step.depth,
            "outcome": step.verdict.to_string(),
        })
    });
    json!({
        "protocol": VERSION,
        "text": reply.text,
        "state": game.state(),
        "room": named(world.here()),
        "inventory": world.unhidden_contents(Id::PLAYER).map(named).collect::<Vec<_>>(),
        "score": game.score(),
        "turns": game.turns,
        "errors": reply.problems.iter().map(Problem::to_string).collect::<Vec<_>>(),
        "trace": trace.collect::<Vec<_>>(),
        "printed": printed,
    })
}
