//! Command lines with the switches that the code declares to an `OptionParser`.

use super::Inventor;
use crate::code::Expr;
use crate::ruby::{Kind, Node};
use crate::search::knowledge::plausible;
use crate::search::program::Program;

const MAX_SWITCHES: usize = 16;

impl Inventor<'_> {
    /// The program with each switch in turn at the start of a list of texts, unless that has one.
    pub fn with_switches(&mut self, program: &Program) -> Vec<Program> {
        let declarations = self.nodes_in_focus(|node| node.call().is_some_and(|call| call.name == "on"));
        let is_line = |part: &&Expr| matches!(part, Expr::Array(words) if words.iter().all(|it| matches!(it, Expr::Str(word) if !word.starts_with("--"))));
        let parts = program.parts();
        let Some(at) = parts.iter().position(is_line) else { return Vec::new() };
        let switches = declarations.into_iter().filter_map(|(_, node)| switch(&node.call()?.args)).take(MAX_SWITCHES);
        let before = |switch: Vec<Expr>| {
            Expr::Array(switch.into_iter().chain(parts[at].children().into_iter().cloned()).collect())
        };
        switches.map(|switch| program.with_part(at, before(switch))).collect()
    }
}

/// The long form, with a value if it takes one.
fn switch(declaration: &[Node]) -> Option<Vec<Expr>> {
    let long = declaration.iter().filter_map(Node::text).find(|text| text.starts_with("--"))?.replace("[no-]", "");
    let Some((name, _)) = long.split_once([' ', '=', '[']) else { return Some(vec![Expr::Str(long)]) };
    let is_number =
        declaration.iter().filter_map(Node::constant).any(|it| ["Integer", "Float", "Numeric"].contains(&it));
    let usual = plausible(&name[2..].replace('-', "_")).into_iter().find(|it| matches!(it, Expr::Str(_)) && !is_number);
    let listed =
        declaration.iter().find(|it| matches!(it.kind, Kind::Array(_))).and_then(|it| it.children().pop()?.text());
    let usual = listed.map(Expr::str).or(usual);
    Some(vec![Expr::str(name), usual.unwrap_or_else(|| Expr::str(if is_number { "5" } else { "sample" }))])
}
