//! A question about the elements of a list: `lines.any? { |line| line.total > 50 }` is "lines include one whose total
//! is above 50".

use super::{Claim, Verb, predicate};
use crate::analyze::terms::{Scope, Term};
use crate::english;
use crate::goals::Condition;
use crate::metadata::CharacteristicKind;
use crate::ruby::{Call, Kind, Node};

/// Stands for the element in the words of the block's condition.
const ELEMENT: &str = "§";

pub fn claim(scope: &Scope, atom: &Node) -> Option<Claim> {
    let call = atom.call().filter(|call| call.args.is_empty())?;
    let list = scope.term(call.receiver.as_ref()?)?;
    let (one, none, some) = if list.is_plural() { ("one", "none", "ones") } else { ("an item", "no item", "items") };
    let [holds, fails] = match call.name.as_str() {
        "any?" | "find" | "detect" | "none?" => {
            let which = which(scope, call, true, false)?;
            [format!("{one} {which}"), format!("{none} {which}")]
        }
        "all?" => {
            let (every, exception) = (which(scope, call, true, true)?, which(scope, call, false, false)?);
            [format!("only {some} {every}"), format!("{one} {exception}")]
        }
        _ => return None,
    };
    let side = |name, rest| (name, Verb::Does("include".into(), true), rest);
    let claim = Claim::new(list, CharacteristicKind::Boolean, [side("true", holds), side("false", fails)]);
    Some(if call.name == "none?" { claim.negated() } else { claim })
}

/// The words for the elements on which the block has this result, if there is just one way to it.
fn which(scope: &Scope, call: &Call, result: bool, is_plural: bool) -> Option<String> {
    let element = Term::named(ELEMENT.into());
    let claims = match &call.block.as_ref()?.kind {
        Kind::BlockPass(Some(passed)) => {
            let name = english::words(passed.text().filter(|name| name.ends_with('?'))?);
            vec![(predicate::worded(element, &name, ""), result)]
        }
        _ => {
            let ([param], Some(body)) = call.literal_block()? else { return None };
            let [test] = body.statements() else { return None };
            let [path] = &Condition::of(test).paths(result)[..] else { return None };
            let mut inner = scope.clone();
            inner.variables.insert(param.name.clone(), Some(element));
            let claims = path.deciding.iter().map(|(atom, truthy)| Some((super::claim(&inner, atom)?, *truthy)));
            claims.collect::<Option<Vec<_>>>().filter(|claims| claims.len() <= 2)?
        }
    };
    let clauses: Vec<String> = claims.into_iter().map(|(claim, truthy)| clause(claim, truthy, is_plural)).collect();
    Some(english::list(&clauses, "and"))
}

fn clause(claim: Claim, truthy: bool, is_plural: bool) -> String {
    let (it, its) = if is_plural { ("them", "their ") } else { ("it", "its ") };
    let clause = match claim.subject.words.strip_prefix(ELEMENT) {
        Some("") => {
            let subject = Term::named(if is_plural { "items" } else { "item" }.into());
            format!("that {}", Claim { subject, ..claim }.predicate(truthy))
        }
        Some(part) => format!("whose{part} {}", claim.predicate(truthy)),
        None => format!("for which {}", claim.clause(truthy)),
    };
    clause.replace(&format!("{ELEMENT} "), its).replace(ELEMENT, it)
}
