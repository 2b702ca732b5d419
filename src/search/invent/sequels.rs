//! What an example does after its call, to run the code that the call has left for later.

use super::Inventor;
use crate::code::{Arg, Call, Expr, is_identifier};
use crate::probe::{Offer, Reply};
use crate::ruby::{MethodId, Node};
use crate::search::host::Host;
use crate::search::prepared::Prepared;
use crate::search::program::{self, Program, RECEIVER, RESULT};

/// How many are taken from an enumerator, which may have no end.
const FIRST_ITEMS: i64 = 5;

impl Inventor<'_> {
    /// The program with a call of each thing that it offers. A writer is followed by its reader.
    pub fn with_sequels(&mut self, program: &Program, reply: &Reply) -> Vec<Program> {
        let (mut found, offers) = (Vec::new(), &reply.offers);
        for offer in offers {
            let object = match &offer.on {
                Some(name) => self.object_of(program, name, offer),
                None => Some(from_result(reply, offer)),
            };
            let Some((object, call)) = object.zip(self.call_for(offer)) else { continue };
            let Some(attribute) = offer.name.strip_suffix('=') else {
                let sequel = Call { receiver: Some(object), ..call }.into();
                found.push(Program { sequel: Some(sequel), ..program.clone() });
                continue;
            };
            let reader = offers.iter().find(|other| other.name.trim_end_matches('?') == attribute);
            let prepared = Prepared { object, calls: vec![call] }.expr("record");
            let sequel = Some(prepared.send(reader.map_or(attribute, |reader| &reader.name), []));
            let base = if reader.is_some() { Some(program.clone()) } else { with_attribute(program, attribute) };
            found.extend(base.map(|base| Program { sequel, ..base }));
        }
        if reply.class.as_deref() == Some("OptionParser") {
            let sequel = Some(Expr::name(RESULT).send("parse", [Expr::Array(Vec::new())]));
            found.extend(self.with_switches(&Program { sequel, ..program.clone() }));
        }
        let is_lazy = |method: &MethodId| {
            let is_generator =
                |it: &&crate::ruby::Call| it.receiver.as_ref().and_then(Node::constant) == Some("Enumerator");
            self.knowledge.names_any(*method, &["lazy"]) || self.knowledge.calls_in(&[*method]).iter().any(is_generator)
        };
        if reply.class.as_deref().is_some_and(|it| it.starts_with("Enumerator")) && self.focus.iter().any(is_lazy) {
            let sequel = Some(Expr::name(RESULT).send("first", [Expr::Int(FIRST_ITEMS)]));
            found.push(Program { sequel, ..program.clone() });
        }
        found
    }

    /// Gives one of its calls another argument.
    pub(super) fn change_sequel(&mut self, sequel: &mut Expr) {
        if self.change_row(sequel, 1).is_some() {
            return;
        }
        let Expr::Call(call) = sequel else { return };
        if call.name == "first" && call.receiver == Some(Expr::name(RESULT)) {
            return;
        }
        let at = self.dice.below(call.args.len());
        match (call.args.get_mut(at), &mut call.receiver, &mut call.block) {
            (_, _, Some(block)) => block.body.iter_mut().for_each(|line| self.change_sequel(line)),
            (Some(arg), ..) => self.change(&mut arg.value, &self.knowledge.inner_parameter(&self.focus, &arg.name), 1),
            (None, Some(inner), _) => self.change_sequel(inner),
            _ => {}
        }
    }

    fn object_of(&mut self, program: &Program, name: &str, offer: &Offer) -> Option<Expr> {
        let value = if name == RECEIVER {
            program.receiver.as_ref()
        } else {
            program.arg(program::parameter_behind(&Expr::name(name))?)
        };
        if !offer.is_for_instance {
            return value.map(|_| Expr::name(name));
        }
        if let Some(Expr::Const(class)) = value {
            return self.new_record(class, 1);
        }
        let host = Host::of(value?)?;
        let constructor = host.base.as_deref().or(host.mixin()).and_then(|it| self.knowledge.lookup(it, true, "new"));
        let args = constructor.map(|constructor| self.arguments(constructor, &[], 1));
        Some(Call::new(Some(Expr::name(name)), "new", args.unwrap_or_default()).into())
    }

    /// With the arguments that it cannot do without. Those of a proc all count as optional.
    fn call_for(&mut self, offer: &Offer) -> Option<Call> {
        (is_identifier(offer.name.trim_end_matches(['=', '?', '!'])) || offer.name == "[]").then_some(())?;
        let mut args = Vec::new();
        for parameter in &offer.parameters {
            let (kind, name) = (parameter.first()?.as_str(), parameter.get(1).map_or("value", String::as_str));
            if matches!(kind, "req" | "keyreq") || kind == "opt" && offer.on.is_none() && !offer.is_for_instance {
                let value = self.named_value(name, &self.knowledge.inner_parameter(&self.focus, name), 1);
                args.push(match kind {
                    "keyreq" => Arg::keyword(name, value),
                    _ => Arg { name: name.to_owned(), ..Arg::positional(value) },
                });
            }
        }
        (!offer.name.ends_with('=') || args.len() == 1).then(|| Call::new(None, &offer.name, args))
    }
}

/// The result itself, or an object that has its instance methods.
fn from_result(reply: &Reply, offer: &Offer) -> Expr {
    let result = Expr::name(RESULT);
    match reply.class.as_deref() {
        _ if !offer.is_for_instance => result,
        Some("Class") => result.send("new", []),
        _ => Expr::constant("Object").send("new", []).send("extend", [result]),
    }
}

/// A macro that defines a writer and no reader wraps an attribute which its class already has.
fn with_attribute(program: &Program, name: &str) -> Option<Program> {
    let host = Host::of_class(program.receiver.as_ref()?)?;
    Some(Program { receiver: Some(host.with_kept_answer(name, false).definition()), ..program.clone() })
}
