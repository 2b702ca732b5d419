//! A witness says what each setting is that the code has filled from the environment, where it reads that.

use super::knowledge::Knowledge;
use super::program::Program;
use super::witnesses::Examiner;
use crate::code::{Arg, Call, Expr};
use crate::probe::Reply;
use crate::ruby::MethodId;

/// Each module and accessor of those that the program sets. It may give one the value that it has here.
pub fn set_by<'a>(knowledge: &'a Knowledge, program: &'a Program) -> impl Iterator<Item = (String, String)> + 'a {
    let presets = knowledge.facts.presets.iter().filter(|(owner, name, _)| is_set(program, owner, name));
    presets.map(|(owner, name, _)| (owner.clone(), name.clone()))
}

fn is_set(program: &Program, owner: &str, name: &str) -> bool {
    let sets = |step: &Call| step.receiver == Some(Expr::constant(owner)) && step.name.strip_suffix('=') == Some(name);
    program.steps.iter().filter_map(Expr::call).any(sets)
}

fn reads(knowledge: &Knowledge, method: MethodId, owner: &str, name: &str) -> bool {
    let definition = &knowledge.index.methods[method];
    let is_owner = |path: &str| knowledge.index.resolve(path, &definition.nesting).is_some_and(|it| it == owner);
    let names_owner = || definition.body().is_some_and(|body| body.any(&|node| node.constant().is_some_and(is_owner)));
    knowledge.names_any(method, &[name]) && (knowledge.are_kin(&definition.owner, owner) || names_owner())
}

impl Examiner<'_, '_> {
    /// The program with a step that gives each the value that it has where no variable is set.
    pub(super) fn with_presets_named(&mut self, (program, reply): (Program, Reply)) -> (Program, Reply) {
        if self.knowledge.facts.presets.is_empty() {
            return (program, reply);
        }
        let (knowledge, mut named) = (self.knowledge, program.clone());
        for (owner, name, value) in knowledge.facts.presets.iter().filter(|it| !is_set(&program, &it.0, &it.1)) {
            let builders = program.parts().into_iter().filter_map(|part| Some(knowledge.construction(part)?.1));
            let mut methods = knowledge.goals.entered(reply.hits.goals()).chain(builders);
            let value = value.literal().filter(|value| !value.any(&|part| !self.is_writable(part)));
            if let Some(value) = value.filter(|_| methods.any(|method| reads(knowledge, method, owner, name))) {
                let args = vec![Arg { name: name.clone(), ..Arg::positional(value) }];
                named.steps.insert(0, Call::new(Some(Expr::constant(owner)), &format!("{name}="), args).into());
            }
        }
        let goes_the_same_way = |_: &Program, other: &Reply| reply.hits.goals().all(|goal| other.hits.has(goal));
        let found = (named != program).then(|| self.shrinker().first(&[named], &goes_the_same_way));
        found.flatten().unwrap_or((program, reply))
    }
}
