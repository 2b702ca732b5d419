//! Two inputs that the code compares, as in `post.author == user`. No two stand-ins are equal, so one becomes the other.

use super::Inventor;
use super::stand_ins::answers_of;
use crate::code::Expr;
use crate::ruby::Node;
use crate::search::program::{Program, is_collaborator, own_variable, position_in, variable};

const COMPARING: [&str; 5] = ["==", "!=", "eql?", "equal?", "include?"];

/// An input, or one of its answers.
struct Side<'p> {
    /// Inputs are made in this order.
    turn: usize,
    /// How a later one can name it.
    source: Expr,
    value: &'p Expr,
}

impl Inventor<'_> {
    pub fn with_same_objects(&self, program: &Program) -> Vec<Program> {
        let comparisons = self.nodes_in_focus(|node| node.call().is_some_and(|it| COMPARING.contains(&&*it.name)));
        let same = |(_, node): (_, &Node)| {
            let call = node.call()?;
            let (left, right) = (side(program, call.receiver.as_ref()?)?, side(program, call.args.first()?)?);
            joined(program, [if call.name == "include?" { left.first_item()? } else { left }, right])
        };
        comparisons.into_iter().filter_map(same).collect()
    }
}

impl Side<'_> {
    fn first_item(self) -> Option<Self> {
        let Expr::Array(items) = self.value else { return None };
        Some(Self { turn: self.turn, source: self.source.send("first", []), value: items.first()? })
    }
}

/// The earlier one has the answers, and the later one names it.
fn joined(program: &Program, mut sides: [Side; 2]) -> Option<Program> {
    sides.sort_by_key(|side| side.turn);
    let [first, last] = sides;
    let fuller = [last.value, first.value].into_iter().max_by_key(|it| answers_of(it).len())?;
    let is_named = |side: &Side| side.value.any(&|part| matches!(part, Expr::Name(_)));
    (first.turn < last.turn && !answers_of(fuller).is_empty() && !is_named(&first) && !is_named(&last)).then_some(())?;
    let parts = program.parts();
    let mut changes = [(position_in(&parts, first.value)?, fuller), (position_in(&parts, last.value)?, &first.source)];
    changes.sort_by_key(|(at, _)| std::cmp::Reverse(*at));
    Some(changes.into_iter().fold(program.clone(), |changed, (at, value)| changed.with_part(at, value.clone())))
}

/// What goes by the last name in the node.
fn side<'p>(program: &'p Program, node: &Node) -> Option<Side<'p>> {
    let name = node.variable().map(|it| it.trim_start_matches('@')).or(node.call().map(|it| it.name.as_str()))?;
    let built = program.receiver.iter().filter_map(Expr::call).flat_map(|call| &call.args);
    let inputs = built.filter(|arg| is_collaborator(arg)).map(|arg| (own_variable(arg), arg));
    let inputs: Vec<_> = inputs.chain(program.args.iter().map(|arg| (variable(arg), arg))).collect();
    let is_asked = node.call().is_some_and(|call| !call.is_on_self());
    inputs.into_iter().enumerate().find_map(|(turn, (variable, arg))| {
        let (_, answer) = match is_asked {
            true => answers_of(&arg.value).into_iter().find(|(message, _)| message.text() == Some(name))?,
            false => {
                return (arg.name == name).then_some(Side { turn, source: Expr::Name(variable), value: &arg.value });
            }
        };
        Some(Side { turn, source: Expr::Name(variable).send(name, []), value: answer })
    })
}
