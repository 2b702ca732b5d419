//! A module's own commands, sent first to a copy of it, so that no other example sees what they change.

use super::Inventor;
use crate::code::{Call, Expr};
use crate::ruby::MethodId;
use crate::search::history::MAX_STEPS;
use crate::search::program::{COPY, Program, RECEIVER, uncopied};

impl<'a> Inventor<'a> {
    /// The commands of the program's module that set a variable which the code being explored reads.
    pub(super) fn module_commands(&self, program: &Program) -> Vec<&'a str> {
        let is_open = self.knowledge.facts.rails.is_none() && self.target().on_class && program.steps.len() < MAX_STEPS;
        let module = match program.receiver.as_ref().map(uncopied) {
            Some(Expr::Const(name)) if is_open => self.knowledge.classes.get(name.as_str()),
            _ => None,
        };
        let Some(module) = module.filter(|it| it.own && it.module) else { return Vec::new() };
        let is_command = |name: &&'a String| {
            // A setting that has a getter is put back by a hook, which reads better.
            let is_setting = name.strip_suffix('=').is_some_and(|it| module.class_methods.iter().any(|own| own == it));
            // A copy shares its collections with the module, until it is reset.
            let is_safe =
                |it: MethodId| self.knowledge.only_assigns(it) || self.knowledge.resetter(&module.name, it).is_some();
            let method = self.knowledge.lookup(&module.name, true, name);
            !is_setting && method.is_some_and(|method| self.knowledge.prepares(method, &self.focus) && is_safe(method))
        };
        module.class_methods.iter().filter(is_command).map(String::as_str).collect()
    }

    pub(super) fn with_module_command(&mut self, program: &Program) -> Option<Program> {
        let command = *self.dice.pick(&self.module_commands(program))?;
        let module = uncopied(program.receiver.as_ref()?).clone();
        let mut call = self.message(&module.to_string(), true, command, 1)?;
        let filling = self.knowledge.lookup(&module.to_string(), true, command);
        let reset = filling.and_then(|it| self.knowledge.resetter(&module.to_string(), it));
        let reset = reset.map(|it| Expr::name(RECEIVER).send(it, []));
        if reset.is_some() {
            self.share_an_argument(&mut call, program);
        }
        let mut changed = Program { receiver: Some(module.send(COPY, [])), ..program.clone() };
        changed.steps.splice(..0, reset.filter(|reset| !program.steps.contains(reset)));
        changed.steps.push(Call { receiver: Some(Expr::name(RECEIVER)), ..call }.into());
        Some(changed)
    }
}
