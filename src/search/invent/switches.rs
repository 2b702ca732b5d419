//! Command lines with the switches that the code declares to an `OptionParser`.

use super::Inventor;
use crate::code::Expr;
use crate::ruby::{Kind, Node};
use crate::search::knowledge::plausible;
use crate::search::program::Program;
use itertools::Itertools;

const DECLARING: [&str; 3] = ["on", "on_head", "on_tail"];
const MAX_SWITCHES: usize = 32;
const MAX_VALUES: usize = 4;

impl Inventor<'_> {
    /// The program with each switch in turn at the start of a list of texts, unless that has one.
    pub fn with_switches(&mut self, program: &Program) -> Vec<Program> {
        let declarations =
            self.nodes_in_focus(|node| node.call().is_some_and(|call| DECLARING.contains(&call.name.as_str())));
        let is_line = |part: &&Expr| matches!(part, Expr::Array(words) if words.iter().all(|it| matches!(it, Expr::Str(word) if !word.starts_with("--"))));
        let parts = program.parts();
        let Some(at) = parts.iter().position(is_line) else { return Vec::new() };
        let declared = declarations.into_iter().filter_map(|(_, node)| node.call());
        let switches = declared.flat_map(|call| switches(&call.args)).take(MAX_SWITCHES);
        let before = |switch: Vec<Expr>| {
            Expr::Array(switch.into_iter().chain(parts[at].children().into_iter().cloned()).collect())
        };
        switches.map(|switch| program.with_part(at, before(switch))).collect()
    }
}

/// The long form, or else the short one: as it is and negated, or with each value that is listed or a usual one.
fn switches(declaration: &[Node]) -> Vec<Vec<Expr>> {
    let form = |start: &str| declaration.iter().filter_map(Node::text).find(|text| text.starts_with(start));
    let Some(form) = form("--").or(form("-")) else { return Vec::new() };
    let plain = form.replace("[no-]", "");
    let Some((name, _)) = plain.split_once([' ', '=', '[']) else {
        return [plain, form.replace("[no-]", "no-")].into_iter().dedup().map(|it| vec![Expr::Str(it)]).collect();
    };
    let is_number =
        declaration.iter().filter_map(Node::constant).any(|it| ["Integer", "Float", "Numeric"].contains(&it));
    let mut usual = plausible(&name.trim_start_matches('-').replace('-', "_")).into_iter();
    let usual = usual.find(|it| matches!(it, Expr::Str(_)) && !is_number);
    let listed = declaration.iter().filter(|it| matches!(it.kind, Kind::Array(_))).flat_map(Node::children);
    let mut values: Vec<Expr> = listed.filter_map(Node::text).map(Expr::str).take(MAX_VALUES).collect();
    if values.is_empty() {
        values.push(usual.unwrap_or_else(|| Expr::str(if is_number { "5" } else { "sample" })));
    }
    values.into_iter().map(|value| vec![Expr::str(name), value]).collect()
}
