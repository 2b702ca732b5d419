//! What a reviewer would take out of a spec tree: a second `around`, and a context that repeats its sibling.

use super::{Example, Group, Head, Setup};
use crate::code::Expr;

/// Gives each group one `around`, in which the later ones run where the first runs the example.
pub fn join_arounds(group: &mut Group) {
    let is_around = |step: &Setup| matches!(step, Setup::Hook { name: "around", .. });
    while let Some(later) = group.setup.iter().enumerate().filter(|(_, step)| is_around(step)).nth(1).map(|it| it.0) {
        let inner = group.setup.remove(later);
        if let (Some(Setup::Hook { block, .. }), Setup::Hook { block: inner, .. }) =
            (group.setup.iter_mut().find(|step| is_around(step)), inner)
        {
            let run = Expr::name("example").send("run", []);
            let spliced = |line: &Expr| if *line == run { inner.body.clone() } else { vec![line.clone()] };
            block.body = block.body.iter().flat_map(spliced).collect();
        }
    }
    group.groups.iter_mut().for_each(join_arounds);
}

/// For each example that has a body, in the order of the text: whether an earlier context has the very same content.
pub fn repeats(groups: &[Group]) -> Vec<bool> {
    let of_group = |(at, group): (usize, &Group)| {
        let is_same = |other: &Group| {
            (&other.setup, &other.examples, &other.groups) == (&group.setup, &group.examples, &group.groups)
        };
        let is_repeat = matches!(group.head, Head::Context(_)) && groups[..at].iter().any(is_same);
        let own = group.examples.iter().filter(|it| matches!(it, Example::It { body, .. } if !body.is_empty()));
        own.map(|_| false).chain(repeats(&group.groups)).map(|inner| inner || is_repeat).collect::<Vec<_>>()
    };
    groups.iter().enumerate().flat_map(of_group).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::code::Block;

    #[test]
    fn the_second_around_runs_inside_the_first() {
        let run = Expr::name("example").send("run", []);
        let around = |body: &[&Expr]| Setup::Hook {
            name: "around",
            block: Block { params: vec!["example".into()], body: body.iter().copied().cloned().collect() },
        };
        let (a, b) = (Expr::name("a"), Expr::name("b"));
        let setup = vec![around(&[&a, &run, &a]), around(&[&b, &run, &b])];
        let mut group = Group { setup, ..Group::new(Head::Describe("#c".into())) };
        join_arounds(&mut group);
        assert_eq!(group.setup, [around(&[&a, &b, &run, &b, &a])]);
    }

    #[test]
    fn only_the_later_of_two_like_contexts_is_a_repeat() {
        let context = |text: &str, check: &str| Group {
            examples: vec![Example::It { text: "holds".into(), body: vec![Expr::name(check)] }],
            ..Group::new(Head::Context(text.into()))
        };
        assert_eq!(repeats(&[context("a", "x"), context("b", "y"), context("c", "x")]), [false, false, true]);
    }
}
