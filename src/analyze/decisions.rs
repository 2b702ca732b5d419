//! One construct of Ruby as one characteristic: its values, their words, and the arm that each one takes.

use super::conditions::{self, Claim};
use super::terms::{Scope, Term};
use crate::english;
use crate::goals::{Condition, Need, Place};
use crate::metadata::{Characteristic, CharacteristicKind, Value};
use crate::ruby::{Begin, Case, Node};

const FINAL_STATES: [&str; 10] =
    ["completed", "cancelled", "canceled", "failed", "closed", "rejected", "expired", "archived", "guest", "disabled"];

/// A characteristic that is not yet placed in the hierarchy.
pub struct Decision {
    pub characteristic: Characteristic,
    /// For each value, the arm of the construct that it takes.
    pub arms: Vec<usize>,
}

impl Decision {
    pub fn about(subject: &Term, kind: CharacteristicKind) -> Self {
        let characteristic = Characteristic {
            name: english::snake_case(
                subject.words.trim_start_matches("a ").trim_start_matches("an ").trim_start_matches("the "),
            ),
            description: subject.words.clone(),
            kind: Some(kind),
            setup: subject.setup.clone(),
            external_domain: subject.service.is_some(),
            domain_class: subject.service.clone(),
            ..Characteristic::default()
        };
        Self { characteristic, arms: Vec::new() }
    }

    pub fn add(&mut self, arm: usize, name: &str, description: String, phrase: Option<String>, needs: &[Need]) {
        let values = &mut self.characteristic.values;
        if values.iter().any(|value| value.description == description) {
            return;
        }
        let base = Some(english::snake_case(name)).filter(|name| !name.is_empty()).unwrap_or_else(|| "matched".into());
        let value = unique(&base, |name| values.iter().any(|value| value.value == name));
        let is_enum =
            matches!(self.characteristic.kind, Some(CharacteristicKind::Enum | CharacteristicKind::Sequential));
        let terminal = is_enum
            && (FINAL_STATES.contains(&value.as_str())
                || ["not_", "invalid", "no_"].iter().any(|start| value.starts_with(start)));
        values.push(Value {
            value,
            description,
            phrase,
            terminal,
            goals: needs.iter().map(Need::to_string).collect(),
            ..Value::default()
        });
        self.arms.push(arm);
    }

    /// A value for each way in which a test has this result, where that can be put in words.
    fn add_paths(&mut self, scope: &Scope, test: &Node, result: bool, arm: usize) {
        for path in Condition::of(test).paths(result) {
            let claims: Option<Vec<(Claim, bool)>> =
                path.deciding.iter().map(|(atom, truthy)| Some((conditions::claim(scope, atom)?, *truthy))).collect();
            let Some(claims) = claims.filter(|claims| claims.len() <= 4) else { continue };
            let needs: Vec<Need> =
                path.steps.iter().map(|(atom, truthy)| Need::Outcome(Place::test(atom), u32::from(!truthy))).collect();
            let name = match claims.as_slice() {
                [(claim, true)] if claim.picks_value => claim.side(true).rest.clone(),
                [(claim, truthy)] => claim.clause(*truthy),
                _ => "all".into(),
            };
            self.add(arm, &name, conjunction(&claims), None, &needs);
        }
    }

    fn if_any(self) -> Option<Self> {
        (!self.arms.is_empty()).then_some(self)
    }
}

pub fn unique(base: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let numbered = (2..).map(|number| format!("{base}_{number}"));
    std::iter::once(base.to_owned()).chain(numbered).find(|name| !is_taken(name)).unwrap_or_default()
}

/// "size is above 1 and is below 9": a subject is not said twice.
fn conjunction(claims: &[(Claim, bool)]) -> String {
    let clause = |(at, (claim, truthy)): (usize, &(Claim, bool))| match at.checked_sub(1) {
        Some(before) if claims[before].0.subject.words == claim.subject.words => claim.predicate(*truthy),
        _ => claim.clause(*truthy),
    };
    // "x is set" goes without saying before anything else about x.
    let is_implied = |at: usize| {
        claims[at].0.side(claims[at].1).name == "present"
            && claims.get(at + 1).is_some_and(|(next, _)| next.subject.words.starts_with(&claims[at].0.subject.words))
    };
    match (0..claims.len()).find(|at| is_implied(*at)) {
        Some(at) => conjunction(&[&claims[..at], &claims[at + 1..]].concat()),
        None => english::list(&claims.iter().enumerate().map(clause).collect::<Vec<_>>(), "and"),
    }
}

fn first_claim(scope: &Scope, test: &Node) -> Option<Claim> {
    Condition::of(test).atoms().into_iter().find_map(|atom| conditions::claim(scope, atom))
}

fn enum_kind(subject: &Term) -> CharacteristicKind {
    let is_state = ["status", "state", "stage", "phase"].iter().any(|word| subject.words.ends_with(word));
    if is_state || subject.is_state { CharacteristicKind::Sequential } else { CharacteristicKind::Enum }
}

/// Arm 0 is taken when the test is truthy, and arm 1 when it is not. `first` is the happy one.
pub fn of_test(scope: &Scope, test: &Node, first: usize) -> Option<Decision> {
    let claim = first_claim(scope, test)?;
    let Some((atom, negated)) = Condition::of(test).single() else {
        let mut decision = Decision::about(&claim.subject, CharacteristicKind::Enum);
        [first, 1 - first].into_iter().for_each(|arm| decision.add_paths(scope, test, arm == 0, arm));
        return decision.if_any();
    };
    Some(of_claim(&claim, Place::test(atom), negated, first))
}

pub fn of_claim(claim: &Claim, place: Place, negated: bool, first: usize) -> Decision {
    let mut decision = Decision::about(&claim.subject, claim.kind);
    if let Some((value, operator)) = claim.threshold.clone() {
        (decision.characteristic.threshold_value, decision.characteristic.threshold_operator) =
            (Some(value), Some(operator));
    }
    for arm in [first, 1 - first] {
        let truthy = (arm == 0) != negated;
        decision.add(
            arm,
            &claim.side(truthy).name,
            claim.clause(truthy),
            Some(claim.phrase(truthy)),
            &[Need::Outcome(place, u32::from(!truthy))],
        );
    }
    decision
}

/// Tests that are tried in turn, each with the result that takes its arm. The arm after the last is `else`.
pub fn of_chain(scope: &Scope, tests: &[(&Node, bool)], are_guards: bool) -> Option<Decision> {
    let claims: Vec<Option<Claim>> = tests.iter().map(|(test, _)| first_claim(scope, test)).collect();
    let lead = claims.iter().flatten().next()?;
    let is_one_subject =
        claims.iter().all(|claim| claim.as_ref().is_some_and(|claim| claim.subject.words == lead.subject.words));
    let is_range = is_one_subject && claims.iter().flatten().all(|claim| claim.kind == CharacteristicKind::Range);
    let mut decision = match is_one_subject {
        true => {
            Decision::about(&lead.subject, if is_range { CharacteristicKind::Range } else { enum_kind(&lead.subject) })
        }
        false => Decision::about(
            &Term::named(if are_guards { "checks" } else { "situation" }.into()),
            CharacteristicKind::Enum,
        ),
    };
    let (last, taken) = tests[tests.len() - 1];
    let passed = Condition::of(last).paths(!taken).swap_remove(0);
    let needs: Vec<Need> =
        passed.steps.iter().map(|(atom, truthy)| Need::Outcome(Place::test(atom), u32::from(!truthy))).collect();
    let passes = tests.iter().flat_map(|(test, taken)| Condition::of(test).paths(!taken).swap_remove(0).deciding);
    let passes: Option<Vec<(Claim, bool)>> =
        passes.map(|(atom, truthy)| Some((conditions::claim(scope, atom)?, truthy))).collect();
    let otherwise = match passes {
        Some(passes)
            if is_range || is_one_subject && passes[passes.len() - 1].0.kind == CharacteristicKind::Presence =>
        {
            conjunction(&passes[passes.len() - 1..])
        }
        _ if is_one_subject => anything_else(&lead.subject),
        Some(passes) if passes.len() <= 2 => conjunction(&passes),
        _ if are_guards => "no early exit applies".into(),
        _ => "no special case applies".into(),
    };
    let add_otherwise = |decision: &mut Decision| {
        decision.add(tests.len(), if are_guards { "passed" } else { "other" }, otherwise.clone(), None, &needs)
    };
    if are_guards {
        add_otherwise(&mut decision);
    }
    tests.iter().enumerate().for_each(|(arm, (test, taken))| decision.add_paths(scope, test, *taken, arm));
    add_otherwise(&mut decision);
    Some(decision)
}

fn anything_else(subject: &Term) -> String {
    format!("{} {} anything else", subject.words, if subject.is_plural() { "are" } else { "is" })
}

pub fn of_case(scope: &Scope, node: &Node, case: &Case) -> Option<Decision> {
    let subject = scope.term(case.subject.as_ref()?)?;
    let mut decision = Decision::about(&subject, enum_kind(&subject));
    let need = |arm: usize| [Need::Outcome(Place::case(node), arm as u32)];
    for (arm, clause) in case.arms.iter().enumerate() {
        if let Some(claim) = conditions::matched_by(scope, &subject, &clause.tests) {
            decision.add(arm, &claim.side(true).rest, claim.clause(true), None, &need(arm));
        }
    }
    let mut decision = decision.if_any()?;
    decision.add(case.arms.len(), "other", anything_else(&subject), None, &need(case.arms.len()));
    Some(decision)
}

/// Arm 0 is the body that raises nothing, and the clauses follow.
pub fn of_rescue(node: &Node, begin: &Begin) -> Decision {
    let mut decision = Decision::about(&Term::named("error".into()), CharacteristicKind::Enum);
    decision.add(0, "none", "nothing goes wrong".into(), None, &[Need::Never(Place::rescue(node))]);
    for (at, clause) in begin.rescues.iter().enumerate() {
        let classes: Vec<String> = clause
            .tests
            .iter()
            .filter_map(Node::constant)
            .map(|path| english::base_name(path).to_owned())
            .take(3)
            .collect();
        let error = if classes.is_empty() { "an error".into() } else { english::list(&classes, "or") };
        decision.add(
            at + 1,
            &error,
            format!("{error} is rescued"),
            None,
            &[Need::Outcome(Place::rescue(node), at as u32)],
        );
    }
    decision
}

/// Arm 0 has one element, and takes the conditions inside the loop.
pub fn of_loop(list: &Term, parameter: &str) -> Decision {
    let mut decision = Decision::about(list, CharacteristicKind::Enum);
    let (has, is) = if list.is_plural() { ("have", "are") } else { ("has", "is") };
    let sizes = [
        (1, "one", format!("{has} one element")),
        (2, "two", format!("{has} two elements")),
        (0, "empty", format!("{is} empty")),
    ];
    for (arm, (size, name, predicate)) in sizes.into_iter().enumerate() {
        decision.add(arm, name, format!("{} {predicate}", list.words), None, &[Need::Size(parameter.to_owned(), size)]);
    }
    decision
}

/// The default comes first, as the happy path gives only what it must.
pub fn of_optional(subject: &Term, parameter: &str) -> Decision {
    let mut decision = Decision::about(subject, CharacteristicKind::Enum);
    let (name, is) = (&subject.words, if subject.is_plural() { "are" } else { "is" });
    decision.add(1, "default", format!("{name} {is} left out"), None, &[Need::Given(parameter.to_owned(), false)]);
    decision.add(0, "given", format!("{name} {is} given"), None, &[Need::Given(parameter.to_owned(), true)]);
    decision
}
