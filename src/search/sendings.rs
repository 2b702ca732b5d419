//! The messages that a witness sent to its doubles and stubs, as facts.

use super::observation::Fact;
use crate::code::Expr;
use crate::probe::{Reply, Value};
use itertools::Itertools;

/// More calls of one method are counted.
const MOST_TURNS: usize = 3;

/// One of a few calls of one method that differ in an argument.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn {
    pub number: usize,
    /// The position of that argument.
    pub key: usize,
}

/// `agreed` gives what two runs have in common of a value.
pub fn sent(first: &Reply, second: &Reply, agreed: &dyn Fn(&Value, &Value) -> Value) -> Vec<Fact> {
    let mut facts = Vec::new();
    for (to, name) in first.messages.iter().filter_map(|(to, name, _)| Some((to.as_ref()?, name))).unique() {
        let [calls, again] = [first, second].map(|reply| {
            let alike = reply.messages.iter().filter(|it| it.0.as_ref() == Some(to) && it.1 == *name);
            alike.map(|(.., args)| args).collect_vec()
        });
        if calls.len() != again.len() {
            continue;
        }
        let agreed = |(a, b): (&Value, &Value)| if names_an_agent(a) { Value::Unknown } else { agreed(a, b) };
        let calls = calls.iter().zip(again).map(|(own, other)| own.iter().zip(other).map(agreed).collect_vec());
        let calls: Vec<Vec<Value>> = calls.collect();
        let (times, key) = (calls.len(), key_of(&calls));
        for (number, args) in calls.into_iter().enumerate().take(if key.is_some() { times } else { 1 }) {
            let turn = key.map(|key| Turn { number, key });
            facts.push(Fact::Sends { to: to.clone(), name: name.clone(), args, times, turn });
        }
    }
    facts
}

/// The first position at which each of a few calls has a literal of its own.
fn key_of(calls: &[Vec<Value>]) -> Option<usize> {
    let tells = |at: &usize| {
        let keys: Option<Vec<Expr>> = calls.iter().map(|args| args.get(*at)?.literal()).collect();
        keys.is_some_and(|keys| keys.iter().map(|key| key.number().map_or(key.clone(), Expr::float)).all_unique())
    };
    (0..calls.first()?.len()).find(tells).filter(|_| (2..=MOST_TURNS).contains(&calls.len()))
}

/// The headers of a request hold the version of the library that made it.
fn names_an_agent(value: &Value) -> bool {
    let is_agent = |key: &Value| matches!(key, Value::Literal(it) if it.text() == Some("User-Agent"));
    matches!(value, Value::Hash(pairs) if pairs.iter().any(|(key, _)| is_agent(key)))
}
