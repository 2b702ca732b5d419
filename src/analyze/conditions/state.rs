//! A question that a model's declared states answer: `order.paid?` is "order status is paid".

use super::{Claim, Verb};
use crate::analyze::states;
use crate::analyze::terms::{Scope, Term};
use crate::english::words;
use crate::metadata::CharacteristicKind;
use crate::ruby::Node;

pub fn claim(scope: &Scope, atom: &Node) -> Option<Claim> {
    let call = atom.call().filter(|call| call.args.is_empty())?;
    let state = call.name.strip_suffix('?')?;
    let record = if call.is_on_self() { scope.itself() } else { scope.term(call.receiver.as_ref()?)? };
    // A model's reader has the model's set-up, whatever it gives.
    let is_record = |class: &&str| call.is_on_self() || record.parameter.is_some() || *class != scope.method.owner;
    let class = record.setup.class.as_deref().filter(is_record).filter(|_| record.steps == 0)?;
    let declared = states::declared(scope.index, class);
    let (attribute, _) = declared.iter().find(|(_, states)| states.contains(&state))?;
    let holder = if call.is_on_self() { String::new() } else { format!("{} ", record.words) };
    let subject = Term { words: holder + &words(attribute), parameter: None, is_state: true, ..record.clone() };
    let (not_state, what) = (format!("not_{state}"), words(state));
    let sides = [(state, Verb::Is, what.clone()), (not_state.as_str(), Verb::Is, format!("not {what}"))];
    Some(Claim { picks_value: true, ..Claim::new(subject, CharacteristicKind::Sequential, sides) })
}
