//! The last touches to a witness, and its records as stubs.

use crate::probe::Value;
use crate::rails::{Application, CREATE, Record, STUB, TRAVEL, USER, VALID, is_declared};
use crate::ruby::MethodDef;
use crate::search::{Fact, Program, Witness, is_telling};

/// The program with its records stubbed, unless it needs rows by its very form.
pub fn stubbed(program: &Program) -> Option<Program> {
    let has_rows = program.request.is_some() || program.steps.iter().any(|step| Record::of(step).is_some());
    let mut stubbed = Some(program.clone()).filter(|_| !has_rows)?;
    stubbed.roots_mut().for_each(|root| {
        root.rewrite(&mut |part| {
            if let Some(record) = Record::of(part).filter(|record| record.strategy == CREATE) {
                *part = Record { strategy: STUB.into(), ..record }.into();
            }
        });
    });
    Some(stubbed)
}

/// Gives the valid record of a model the examples that state its validations.
pub fn state_rules(application: &Application, method: &MethodDef, witnesses: &mut [Witness]) {
    let model = application.model(&method.owner).filter(|_| method.name == VALID && is_declared(method));
    if let Some((model, valid)) = model.zip(witnesses.first_mut().filter(|first| first.program.steps.is_empty())) {
        valid.facts.extend(super::matchers::facts(model));
    }
}

/// Has the witness travel in time, pins a result one way only, and drops any length that a server's id may change.
/// That a helper asks who is signed in is not worth an example.
pub fn finish(application: &Application, witness: &mut Witness) {
    if !witness.clocks.is_empty() {
        witness.clocks = vec![TRAVEL];
    }
    witness.facts.retain(|fact| !matches!(fact, Fact::Sends { name, .. } if name == USER));
    let is_whole = witness.facts.iter().any(|fact| matches!(fact, Fact::Returns(Value::Literal(_) | Value::Array(_))));
    if is_whole {
        witness.facts.retain(|fact| !is_fallback(fact));
    } else if witness.facts.iter().any(is_fallback) {
        witness.facts.retain(|fact| !matches!(fact, Fact::Returns(_)));
    }
    witness.facts.retain_mut(|fact| match fact {
        Fact::Returns(value) | Fact::Changes { to: value, .. } if application.server => {
            forget_lengths(value);
            is_telling(value)
        }
        _ => true,
    });
}

fn is_fallback(fact: &Fact) -> bool {
    matches!(fact, Fact::Changes { on, .. } if crate::rails::is_fallback(on))
}

fn forget_lengths(value: &mut Value) {
    match value {
        Value::Long(_, start) if **start == Value::Unknown => *value = Value::Unknown,
        Value::Array(items) => items.iter_mut().for_each(forget_lengths),
        Value::Hash(pairs) => pairs.iter_mut().for_each(|(_, item)| forget_lengths(item)),
        Value::Object { readings, .. } => readings.iter_mut().for_each(|reading| forget_lengths(&mut reading.value)),
        _ => {}
    }
}
