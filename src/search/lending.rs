//! Calls that are known to work, with the objects that other methods' searches have built.

use super::history::History;
use super::knowledge::Knowledge;
use super::pool::Pool;
use super::program::Program;
use crate::code::{Arg, Call, Expr};
use crate::ruby::MethodId;
use itertools::Itertools;
use std::collections::BTreeSet;

const MOST_CLASSES: usize = 6;
const MOST_JOINED: usize = 6;

/// One list for the receiver, and one for each argument that is an object, with the newest recipes first.
/// `sound` starts with the ordinary call. A class method is tried on each class that it has worked on.
pub fn with_other_objects<'p>(pool: &Pool, owner: &str, sound: impl Iterator<Item = &'p Program>) -> Vec<Vec<Program>> {
    let mut classes = BTreeSet::new();
    let class_of = |program: &'p Program| program.receiver.as_ref().filter(|it| matches!(it, Expr::Const(_)));
    let bases: Vec<&Program> = sound.filter(|program| classes.insert(class_of(program))).take(MOST_CLASSES).collect();
    let recipes = |class: &str| pool.recipes.get(class).into_iter().flatten().rev();
    let mut lists: Vec<Vec<Program>> = Vec::new();
    for base in bases {
        if !matches!(base.receiver, None | Some(Expr::Const(_))) {
            lists.push(recipes(owner).map(|it| Program { receiver: Some(it.clone()), ..base.clone() }).collect());
        }
        for (at, class) in base.args.iter().enumerate().filter_map(|(at, arg)| Some((at, pool.class_of(&arg.value)?))) {
            let lent = |recipe: &Expr| {
                let mut program = base.clone();
                program.args[at].value = recipe.clone();
                program
            };
            lists.push(recipes(&class).map(lent).collect());
        }
    }
    lists
}

/// The same for objects that other methods have changed.
pub fn in_other_states<'p>(pool: &'p Pool, base: &'p Program) -> Vec<impl Iterator<Item = Program> + 'p> {
    let arguments = base.args.iter().enumerate().map(|(at, arg)| (Some(at), &arg.value));
    let lend = |(place, object): (Option<usize>, _)| {
        let histories = pool.histories.get(&pool.class_of(object)?)?;
        let lent = move |history: &History| match place {
            None => history.asked_back(base),
            Some(_) => history.lent(base, place),
        };
        Some(histories.iter().rev().map(lent))
    };
    base.receiver.iter().map(|receiver| (None, receiver)).chain(arguments).filter_map(lend).collect()
}

/// Calls about what another method has stored in the receiver: the object that it was given, or what it gave out.
pub fn about_what_was_stored(knowledge: &Knowledge, pool: &Pool, method: MethodId, base: &Program) -> Vec<Program> {
    let class = base.receiver.as_ref().filter(|_| !base.args.is_empty()).and_then(|it| pool.class_of(it));
    let Some((histories, class)) = class.and_then(|class| pool.histories.get(&class).zip(Some(class))) else {
        return Vec::new();
    };
    let is_like = |given: &Arg, asked: &Arg| {
        given.name == asked.name
            || pool.class_of(&given.value).is_some_and(|it| Some(it) == pool.class_of(&asked.value))
    };
    let stores = |history: &&History| {
        let last = history.last_call().and_then(|call| knowledge.lookup(&class, false, &call.name));
        last.is_some_and(|it| it != method && knowledge.prepares(it, &[method]) && !knowledge.only_assigns(it))
    };
    let shortest = histories.iter().filter(stores).sorted_by_key(|it| it.steps.len());
    let each = shortest.unique_by(|it| it.last_call().map(|call| call.name.clone()));
    each.flat_map(|it| it.about_the_same(base, is_like).into_iter().chain(it.handed_back(base))).collect()
}

/// The same for the objects that the receiver is built from.
pub fn with_collaborators_prepared(pool: &Pool, base: &Program) -> Vec<Vec<Program>> {
    let Some(built) = base.receiver.as_ref().and_then(Expr::call) else { return Vec::new() };
    let lend = |(at, arg): (usize, &Arg)| {
        let class = pool.class_of(&arg.value)?;
        let with = |history: &History| {
            let mut built = built.clone();
            built.args[at].value = history.as_prepared()?.expr(&class);
            Some(Program { receiver: Some(built.into()), ..base.clone() })
        };
        Some(pool.histories.get(&class)?.iter().rev().filter_map(with).collect())
    };
    built.args.iter().enumerate().filter_map(lend).collect()
}

/// Each text that was refused, followed by each other. What one has opened, another may close.
pub fn joined<'p>(refused: impl Iterator<Item = &'p Program>) -> Vec<Program> {
    let longest = |program: &'p Program| {
        let texts = program.parts().into_iter().enumerate().filter(|(_, part)| matches!(part, Expr::Str(_)));
        let texts = texts.filter_map(|(at, part)| Some((program, at, part.text()?)));
        texts.filter(|(.., text)| text.contains(|c: char| c.is_ascii_punctuation())).max_by_key(|it| it.2.len())
    };
    let texts: Vec<_> = refused.filter_map(longest).unique_by(|it| it.2).tail(MOST_JOINED).collect();
    let pairs = texts.iter().permutations(2).map(|pair| (pair[0], pair[1].2));
    pairs.map(|((program, at, first), second)| program.with_part(*at, Expr::Str(format!("{first}{second}")))).collect()
}

/// The last of the programs that reads a file or a stream, with each content that other methods have left in one.
pub fn with_other_contents<'p>(pool: &Pool, programs: impl Iterator<Item = &'p Program>) -> Vec<Program> {
    let place = |program: &'p Program| {
        let parts = program.parts();
        let is_on = |part: &Expr, class: &str, name: &str| {
            part.call().is_some_and(|call| call.name == name && call.receiver == Some(Expr::constant(class)))
        };
        let at = parts.iter().position(|part| is_on(part, "File", "write"));
        let at = at.or_else(|| parts.iter().position(|part| is_on(part, "StringIO", "new")))?;
        Some((program, at, parts[at].call()?))
    };
    let Some((program, at, call)) = programs.filter(|_| !pool.stored.is_empty()).filter_map(place).last() else {
        return Vec::new();
    };
    let with = |content: &Expr| {
        let path = call.args.iter().take(usize::from(call.name == "write")).cloned();
        let args = path.chain([Arg::positional(content.clone())]).collect();
        program.with_part(at, Call { args, ..call.clone() }.into())
    };
    pool.stored.iter().rev().map(with).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn texts_with_marks_are_joined_in_either_order() {
        let given = |text: &str| Program::new(None, vec![Arg::positional(Expr::str(text))]);
        let refused = ["<a>", "plain", "</a>", "<a>"].map(given);
        assert_eq!(joined(refused.iter()), ["<a></a>", "</a><a>"].map(given));
    }
}
