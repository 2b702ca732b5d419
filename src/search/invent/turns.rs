//! Doubles whose answer changes, for code that asks, acts and asks again.

use super::Inventor;
use super::collaborators::{answering, restubbed};
use super::stand_ins::{answers_of, is_stand_in};
use crate::code::Expr;
use crate::ruby::{Kind, Node};
use crate::search::program::Program;
use crate::search::stubs::in_turn;
use itertools::Itertools;

const MOST_PROGRAMS: usize = 6;

impl Inventor<'_> {
    pub fn with_answers_changing(&self, program: &Program) -> Vec<Program> {
        if self.knowledge.facts.rails.is_some() || !program.parts().into_iter().any(is_stand_in) {
            return Vec::new();
        }
        let bodies = self.focus.iter().unique().filter_map(|method| self.knowledge.index.methods[*method].body());
        let messages = bodies.flat_map(asked_again).unique();
        let changing = |message| {
            answering(program, message).flat_map(move |at| {
                let answer = answers_of(program.parts()[at]).into_iter().find(|(name, _)| name.text() == Some(message));
                let turns = answer
                    .into_iter()
                    .flat_map(|(_, first)| later(first).into_iter().map(|it| in_turn(first.clone(), it)));
                turns.map(move |turns| restubbed(program, at, message, &turns))
            })
        };
        messages.flat_map(changing).take(MOST_PROGRAMS).collect()
    }
}

/// The messages that one object is sent twice, with a `yield` or a command to it between the two.
fn asked_again(body: &Node) -> Vec<&str> {
    let mut sent = Vec::new();
    body.walk(&mut |node| sent.extend(sending(node).map(|it| (it, node))));
    let acts_between = |holder: &str, first: &Node, second: &Node| {
        let is_command = |line: &Node| {
            let is_act = matches!(line.kind, Kind::Yield(_)) || sending(line).is_some_and(|(to, _)| to == holder);
            is_act && first.end <= line.start && line.end <= second.start
        };
        body.any(&|node| matches!(&node.kind, Kind::Seq(lines) if lines.iter().any(is_command)))
    };
    let pairs =
        sent.iter().array_combinations().filter(|[(own, a), (other, b)]| own == other && acts_between(own.0, a, b));
    pairs.map(|[((_, message), _), _]| *message).collect()
}

/// The variable or the reader that a call is sent to, and its message.
fn sending(node: &Node) -> Option<(&str, &str)> {
    let (call, holder) = node.call().zip(node.call()?.receiver.as_ref())?;
    Some((holder.variable().or(holder.call().filter(|it| it.is_on_self()).map(|it| it.name.as_str()))?, &call.name))
}

fn later(answer: &Expr) -> Vec<Expr> {
    match answer {
        Expr::Bool(flag) => vec![Expr::Bool(!flag)],
        Expr::Int(number) => vec![Expr::Int(number.saturating_add(1)), Expr::Int(number.saturating_sub(1))],
        Expr::Str(_) => vec![Expr::str("updated"), Expr::str("earlier")],
        Expr::Sym(_) => vec![Expr::sym("other")],
        _ => Vec::new(),
    }
}
