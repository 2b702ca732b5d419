//! Chooses among a witness's facts by the mutants that they kill.

use super::observation::{Fact, is_telling, matches};
use crate::code::Expr;
use crate::probe::{Reading, Reply, Value};

const USUAL_ATTRIBUTES: usize = 3;
const MOST_ATTRIBUTES: usize = 7;
const USUAL_CHANGES: usize = 2;
const MOST_CHANGES: usize = 4;
const MOST_FOR_OPENING: usize = 12;

/// `mutated` has the replies of the same program under each mutant, and `usual` that of the happy path.
/// `fetches` says whether the code uses the answer to a message.
pub fn chosen(facts: Vec<Fact>, mutated: &[Reply], usual: Option<&Reply>, fetches: &dyn Fn(&str) -> bool) -> Vec<Fact> {
    let (mut changes, mut kept): (Vec<_>, Vec<_>) =
        facts.into_iter().partition(|fact| matches!(fact, Fact::Changes { on, reader, .. } if !crate::rails::is_effect(on) && !reader.starts_with("errors.")));
    for fact in &mut kept {
        if let Fact::Returns(value) = fact {
            let rivals: Vec<&Value> =
                mutated.iter().filter_map(|reply| reply.result.as_ref()).map(|[seen]| seen).collect();
            usual.and_then(|usual| usual.result.as_ref()).into_iter().for_each(|[usual]| contrast(value, usual));
            trim(value, &rivals, 0);
        }
    }
    let mut alive: Vec<&Reply> =
        mutated.iter().filter(|reply| kept.iter().all(|fact| !fact.is_broken_by(reply))).collect();
    for change in &mut changes {
        if let Fact::Changes { on, reader, to, .. } = change {
            let seen = alive
                .iter()
                .flat_map(|reply| &reply.readings)
                .filter(|reading| reading.0 == *on && reading.1 == *reader)
                .map(|reading| &reading.4);
            trim(to, &seen.collect::<Vec<_>>(), 1);
        }
    }
    let order = |fact: &Fact| if let Fact::Changes { rank, to, .. } = fact { (*rank, weight(to) / 8) } else { (0, 0) };
    changes.sort_by_key(order);
    let has_result =
        kept.iter().any(|fact| matches!(fact, Fact::Returns(value) if is_telling(value) && !is_blank(value)));
    let mut taken = Vec::new();
    for change in changes {
        let before = alive.len();
        alive.retain(|reply| change.holds_in(reply));
        let is_news = !has_result || !usual.is_some_and(|usual| change.holds_in(usual));
        let is_plain =
            order(&change) == (1, 0) && taken.len() < USUAL_CHANGES || taken.is_empty() && order(&change).1 < 3;
        if taken.len() < MOST_CHANGES && (alive.len() < before || is_plain && is_news) {
            taken.push(change);
        }
    }
    kept.splice(kept.len().min(1)..kept.len().min(1), taken);
    drop_idle_messages(&mut kept, mutated, usual, fetches);
    drop_idle_nil(&mut kept, mutated, usual);
    kept
}

/// How a connection is opened and used, or an answer fetched, need not be said where the happy path has, or where that
/// takes a page, unless a mutant does it otherwise. Nor need how often a question is asked.
fn drop_idle_messages(facts: &mut Vec<Fact>, mutated: &[Reply], usual: Option<&Reply>, fetches: &dyn Fn(&str) -> bool) {
    for at in (0..facts.len()).rev() {
        let Fact::Sends { to, name, args, times, turn } = &facts[at] else { continue };
        let counts_questions = *times > 1 && (name.ends_with('?') || fetches(name) && turn.is_none());
        let opens = matches!(name.as_str(), "connect" | "open") && to != "File";
        let is_long = opens && args.iter().map(weight).sum::<usize>() > MOST_FOR_OPENING;
        let is_known = (opens || turn.is_some() || to.starts_with("stub_") || fetches(name))
            && usual.is_some_and(|usual| facts[at].holds_in(usual));
        let others = || facts.iter().enumerate().filter(|(other, _)| *other != at).map(|(_, fact)| fact);
        let is_needed = |reply: &Reply| facts[at].is_broken_by(reply) && others().all(|it| !it.is_broken_by(reply));
        let says_more =
            |fact: &Fact| super::witnesses::is_strong(fact) && *fact != Fact::Returns(Value::Literal(Expr::Nil));
        let has_result = others().any(|fact| matches!(fact, Fact::Returns(Value::Literal(_))));
        let is_idle =
            (is_long || is_known || counts_questions) && others().any(says_more) || counts_questions && has_result;
        if is_idle && !mutated.iter().any(is_needed) {
            facts.remove(at);
        }
    }
}

/// That a command returns nil is not worth an example of its own, unless a mutant returns something else,
/// or nothing else sets it apart from the happy path.
fn drop_idle_nil(facts: &mut Vec<Fact>, mutated: &[Reply], usual: Option<&Reply>) {
    let [first, rest @ ..] = &facts[..] else { return };
    let effects = || rest.iter().filter(|fact| !matches!(fact, Fact::Keeps { .. }));
    let is_needed = |reply: &Reply| !first.holds_in(reply) && effects().all(|fact| fact.holds_in(reply));
    if *first == Fact::Returns(Value::Literal(Expr::Nil))
        && effects().next().is_some()
        && !mutated.iter().chain(usual).any(is_needed)
    {
        facts.remove(0);
    }
}

/// Gives the first rank to the attributes that set an object apart from the happy path's.
fn contrast(value: &mut Value, usual: &Value) {
    let (Value::Object { class, readings }, Value::Object { class: other, readings: others }) = (value, usual) else {
        return;
    };
    for reading in readings.iter_mut().filter(|_| class == other) {
        if !others.iter().any(|other| other.name == reading.name && matches(&reading.value, &other.value)) {
            reading.rank = 0;
        }
    }
}

fn is_blank(value: &Value) -> bool {
    matches!(value.literal().map(|literal| literal.to_string()).as_deref(), Some("nil" | "false" | "[]" | "{}" | "''"))
}

/// Roughly the number of literals in its matcher.
pub fn weight(value: &Value) -> usize {
    match value {
        Value::Literal(literal) => 1 + literal.text().map_or(0, |text| text.len() / 30),
        Value::Array(items) | Value::Sequence(items, _) => 1 + items.iter().map(weight).sum::<usize>(),
        Value::Hash(pairs) => 1 + pairs.iter().map(|(_, value)| 1 + weight(value)).sum::<usize>(),
        Value::Object { readings, .. } => 2 + readings.iter().map(|reading| 1 + weight(&reading.value)).sum::<usize>(),
        _ => 1,
    }
}

/// Keeps of each object the few attributes that say most, and any other that tells it from a mutant's.
fn trim(value: &mut Value, rivals: &[&Value], depth: usize) {
    match value {
        Value::Array(items) | Value::Sequence(items, _) => items.iter_mut().enumerate().for_each(|(at, item)| {
            let inner =
                rivals.iter().filter_map(|rival| if let Value::Array(others) = rival { others.get(at) } else { None });
            trim(item, &inner.collect::<Vec<_>>(), depth + 1);
        }),
        Value::Hash(pairs) => pairs.iter_mut().for_each(|(_, item)| trim(item, &[], depth + 1)),
        Value::Object { readings, .. } => {
            let of = |rival: &'_ Value, name: &str| {
                if let Value::Object { readings, .. } = rival {
                    readings.iter().find(|other| other.name == name).map(|other| other.value.clone())
                } else {
                    None
                }
            };
            for reading in readings.iter_mut() {
                let inner: Vec<Value> = rivals.iter().filter_map(|rival| of(rival, &reading.name)).collect();
                trim(&mut reading.value, &inner.iter().collect::<Vec<_>>(), depth + 1);
            }
            let mut ranked: Vec<(usize, Reading)> = std::mem::take(readings)
                .into_iter()
                .enumerate()
                .filter(|(_, reading)| is_telling(&reading.value))
                .collect();
            ranked.sort_by_key(|(_, reading)| {
                (
                    reading.rank > 0 || weight(&reading.value) > 12,
                    is_blank(&reading.value) || weight(&reading.value) > 12,
                    reading.value.literal().is_none(),
                    reading.name != "to_s",
                    weight(&reading.value) / 3,
                )
            });
            let mut alive: Vec<&Value> =
                rivals.iter().copied().filter(|rival| matches!(rival, Value::Object { .. })).collect();
            let (usual, mut count) = (USUAL_ATTRIBUTES.saturating_sub(depth).max(1), 0);
            let has_contrast = ranked.first().is_some_and(|(_, reading)| reading.rank == 0);
            ranked.retain(|(_, reading)| {
                let before = alive.len();
                alive.retain(|rival| of(rival, &reading.name).is_some_and(|seen| matches(&reading.value, &seen)));
                let is_plain = count < usual
                    && weight(&reading.value) <= 6
                    && if has_contrast { reading.rank == 0 } else { !is_blank(&reading.value) };
                let is_kept = count < MOST_ATTRIBUTES && (alive.len() < before || is_plain || count == 0);
                count += usize::from(is_kept);
                is_kept
            });
            ranked.sort_by_key(|(at, _)| *at);
            *readings = ranked.into_iter().map(|(_, reading)| reading).collect();
        }
        _ => {}
    }
}
