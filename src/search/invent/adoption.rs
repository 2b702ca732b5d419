//! A receiver that another object holds, as a node is held by its parent. It is given to that object beforehand.

use super::Inventor;
use crate::code::{Call, Expr};
use crate::ruby::{Kind, MethodId};
use crate::search::history::MAX_STEPS;
use crate::search::prepared::Prepared;
use crate::search::program::{Program, RECEIVER};

const MOST_WAYS: usize = 3;

impl Inventor<'_> {
    /// Programs whose receiver is held alone, before another of its class, and after one.
    pub fn with_holders(&mut self, program: &Program) -> Vec<Program> {
        let built = program.receiver.as_ref().filter(|it| it.call().is_some() && program.steps.len() + 1 < MAX_STEPS);
        let Some(class) = built.and_then(|it| self.pool.class_of(it)).filter(|_| self.knowledge.facts.rails.is_none())
        else {
            return Vec::new();
        };
        let mut steps = Vec::new();
        for (method, position) in self.adopters_of(&class) {
            let owner = &self.knowledge.index.methods[method].owner;
            let Some(object) = self.instance(owner, 1) else { continue };
            for calls in self.additions(method, position, &class) {
                steps.push(match &calls[..] {
                    [only] => vec![Call { receiver: Some(object.clone()), ..only.clone() }.into()],
                    _ => vec![Prepared { object: object.clone(), calls }.expr("holder")],
                });
            }
        }
        for (reader, method) in self.known_holders(program, &class) {
            let on_holder = |call: Call| Call { receiver: Some(Expr::name(RECEIVER).send(&reader, [])), ..call }.into();
            steps.extend(
                self.additions(method, 0, &class).into_iter().map(|it| it.into_iter().map(on_holder).collect()),
            );
        }
        steps
            .into_iter()
            .map(|steps| Program { steps: [steps, program.steps.clone()].concat(), ..program.clone() })
            .collect()
    }

    /// Each method that would tell it something which the methods in focus read, and the parameter that takes it.
    fn adopters_of(&self, class: &str) -> Vec<(MethodId, usize)> {
        let knowledge = self.knowledge;
        let is_noticed = |message: &str| match knowledge.lookup(class, false, message) {
            Some(method) => knowledge.prepares(method, &self.focus),
            None => message.strip_suffix('=').is_some_and(|name| {
                knowledge
                    .classes
                    .get(class)
                    .is_some_and(|it| it.responds_to(message) || it.hidden.iter().any(|it| it == message))
                    && self.focus.iter().any(|method| knowledge.names_any(*method, &[name]))
            }),
        };
        let noticed = knowledge.adopters.iter().filter(|it| is_noticed(it.message));
        noticed.map(|it| (it.method, it.position)).take(MOST_WAYS).collect()
    }

    /// Where it is built with its holder and looks for itself there: its reader, and each method that adds to that.
    fn known_holders(&self, program: &Program, class: &str) -> Vec<(String, MethodId)> {
        let knowledge = self.knowledge;
        let calls = knowledge.calls_in(&[self.method]);
        let seeks_itself = calls.iter().any(|call| {
            let is_of_list = ["Array", "Hash"].iter().any(|list| knowledge.answers(list, &call.name));
            is_of_list && call.args.iter().any(|arg| matches!(arg.kind, Kind::SelfRef))
        });
        let given = program.receiver.iter().filter_map(Expr::call).flat_map(|built| &built.args);
        let read = given.filter(|arg| seeks_itself && knowledge.answers(class, &arg.name));
        let ways =
            read.filter_map(|arg| Some((&arg.name, self.pool.class_of(&arg.value)?))).flat_map(|(name, holder)| {
                let methods = knowledge.classes.get(holder.as_str()).into_iter().flat_map(|it| &it.methods);
                let methods = methods.filter(|it| !knowledge.index.methods_named(it).is_empty());
                let adds = |id: &MethodId| {
                    !knowledge.index.methods[*id].def.params.is_empty()
                        && !knowledge.only_assigns(*id)
                        && knowledge.prepares(*id, &self.focus)
                };
                let methods = methods.filter_map(move |it| knowledge.lookup(&holder, false, it)).filter(adds);
                methods.map(|method| (name.clone(), method))
            });
        ways.take(MOST_WAYS).collect()
    }

    fn additions(&mut self, method: MethodId, position: usize, class: &str) -> Vec<Vec<Call>> {
        let other = self.instance(class, 1);
        let mut adding = |object: Expr| {
            let known = [vec![None; position], vec![Some(object)]].concat();
            self.call_of(method, &self.knowledge.index.methods[method].name, &known, 1)
        };
        let (own, other) = (adding(Expr::name(RECEIVER)), other.map(adding));
        let with_other =
            other.into_iter().flat_map(|other| [vec![own.clone(), other.clone()], vec![other, own.clone()]]);
        [vec![own.clone()]].into_iter().chain(with_other).collect()
    }
}
