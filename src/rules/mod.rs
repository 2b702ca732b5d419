//! Rule packs: what a project tells whenwith, in tiers. Their Ruby is parsed here, and never run.

mod hooks;
mod load;
mod pack;
mod pattern;
mod rule;
#[cfg(test)]
mod tests;

use std::convert::Infallible;

use tiers::{Call, Outcome, Registry};

pub use hooks::{Stub, build_snippet};
pub use load::FOLDER;
pub use rule::{Hook, Origin, Rule, Word};

use rule::Action;

/// Every pack of a project, over the built-in rules. The default has the built-in rules alone.
#[derive(Debug)]
pub struct Rules {
    /// A hook's handler in one tier is all of that tier's rules, since several keys may match one name.
    registry: Registry<Hook, Vec<Rule>>,
    digest: String,
}

/// An answer, and the rule that gave it. `rule` is `None` where the built-in tier did.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Decided<T> {
    pub value: T,
    pub rule: Option<Origin>,
}

/// Gives what the tiers below a rule answer.
type Deeper<'a, T> = &'a dyn Fn() -> T;

impl Rules {
    /// Changes when what the rules say does, but not with their comments or lines.
    pub fn digest(&self) -> &str {
        &self.digest
    }

    /// Every rule, the built-in ones too, by hook, tier and key.
    pub fn all(&self) -> impl Iterator<Item = &Rule> {
        self.registry.iter().flat_map(|(_, tiers)| tiers).flat_map(|tier| &tier.handler)
    }

    /// Asks each tier about a thing that goes by `names`, the most telling first. `apply` gives `None` to pass.
    fn decide<T: Clone>(
        &self,
        hook: Hook,
        names: &[&str],
        built_in: impl Fn() -> T,
        apply: impl Fn(&Rule, Deeper<T>) -> Option<T>,
    ) -> Decided<T> {
        let question = Question { names, built_in: &built_in, apply: &apply };
        match self.registry.dispatch(&hook, None, |call| question.put_to(call)) {
            Ok(Outcome::Succeeded(decided)) => decided,
            _ => unreachable!("the built-in tier answers every hook"),
        }
    }
}

type Apply<'a, T> = &'a dyn Fn(&Rule, Deeper<T>) -> Option<T>;

struct Question<'a, T> {
    names: &'a [&'a str],
    built_in: Deeper<'a, T>,
    apply: Apply<'a, T>,
}

impl<T: Clone> Question<'_, T> {
    fn put_to(&self, call: &Call<Vec<Rule>, Decided<T>>) -> Result<Outcome<Decided<T>>, Infallible> {
        let deeper = || match call.invoke_deeper_handler(|call| self.put_to(call)) {
            Ok(Some(Outcome::Succeeded(decided))) => decided.value,
            _ => unreachable!("the built-in tier lies below every pack"),
        };
        let mut matching: Vec<_> =
            call.handler().iter().filter_map(|rule| Some((pattern::rank(&rule.key, self.names)?, rule))).collect();
        matching.sort_by_key(|(rank, _)| *rank);
        let answer = matching.into_iter().find_map(|(_, rule)| match rule.action {
            Action::BuiltIn => Some(Decided { value: (self.built_in)(), rule: None }),
            _ => (self.apply)(rule, &deeper).map(|value| Decided { value, rule: Some(rule.origin.clone()) }),
        });
        Ok(answer.map_or(Outcome::Passed, Outcome::Succeeded))
    }
}
