//! A witness says what each setting is that the code has filled from the environment, where it reads that.

use super::knowledge::Knowledge;
use super::program::Program;
use super::witnesses::Examiner;
use crate::code::{Arg, Call, Expr};
use crate::probe::{Preset, Reply, Way};
use crate::ruby::MethodId;

/// Each holder and way back of those that the program sets. It may give one the value that it has here.
pub fn set_by<'a>(knowledge: &'a Knowledge, program: &'a Program) -> impl Iterator<Item = (String, Way)> + 'a {
    let way = |preset: &Preset| preset.key.literal().map_or(Way::Attribute(preset.name.clone()), |_| Way::Contents);
    let presets = knowledge.facts.presets.iter().filter(|preset| is_set(program, preset));
    presets.map(move |preset| (preset.holder.clone(), way(preset)))
}

fn setting(preset: &Preset, value: Expr) -> Call {
    let key = preset.key.literal();
    let writer = if key.is_some() { "[]=".to_owned() } else { format!("{}=", preset.name) };
    let value = Arg { name: preset.name.clone(), ..Arg::positional(value) };
    Call::new(Some(Expr::chain(&preset.holder)), &writer, key.map(Arg::positional).into_iter().chain([value]).collect())
}

fn is_set(program: &Program, preset: &Preset) -> bool {
    let own = setting(preset, Expr::Nil);
    let key = |call: &Call| call.args.iter().rev().nth(1).map(|arg| arg.value.clone());
    let sets = |step: &Call| step.receiver == own.receiver && step.name == own.name && key(step) == key(&own);
    program.steps.iter().filter_map(Expr::call).any(sets)
}

/// One of the methods names the setting and its module. An object that the module holds may be passed between them.
fn is_read(knowledge: &Knowledge, methods: &[MethodId], preset: &Preset) -> bool {
    let names_setting = |method: &MethodId| {
        let is_key = |node: &crate::ruby::Node| node.text() == Some(&preset.name);
        let body = knowledge.index.methods[*method].body();
        knowledge.names_any(*method, &[&preset.name]) || body.is_some_and(|body| body.any(&is_key))
    };
    match preset.holder.rsplit_once('.') {
        Some((_, reader)) => {
            methods.iter().any(names_setting) && methods.iter().any(|method| knowledge.names_any(*method, &[reader]))
        }
        None => methods.iter().any(|method| names_setting(method) && names_holder(knowledge, *method, &preset.holder)),
    }
}

fn names_holder(knowledge: &Knowledge, method: MethodId, holder: &str) -> bool {
    let definition = &knowledge.index.methods[method];
    let is_holder = |path: &str| knowledge.index.resolve(path, &definition.nesting).is_some_and(|it| it == holder);
    knowledge.are_kin(&definition.owner, holder)
        || definition.body().is_some_and(|body| body.any(&|node| node.constant().is_some_and(is_holder)))
}

impl Examiner<'_, '_> {
    /// The program with a step that gives each the value that it has where no variable is set.
    pub(super) fn with_presets_named(&mut self, (program, reply): (Program, Reply)) -> (Program, Reply) {
        if self.knowledge.facts.presets.is_empty() {
            return (program, reply);
        }
        let (knowledge, mut named) = (self.knowledge, program.clone());
        let builders = program.parts().into_iter().filter_map(|part| Some(knowledge.construction(part)?.1));
        let methods: Vec<MethodId> = knowledge.goals.entered(reply.hits.goals()).chain(builders).collect();
        for preset in knowledge.facts.presets.iter().filter(|it| !is_set(&program, it)) {
            let value = preset.value.literal().filter(|value| !value.any(&|part| !self.is_writable(part)));
            if let Some(value) = value.filter(|_| is_read(knowledge, &methods, preset)) {
                named.steps.insert(0, setting(preset, value).into());
            }
        }
        let goes_the_same_way = |_: &Program, other: &Reply| reply.hits.goals().all(|goal| other.hits.has(goal));
        let found = (named != program).then(|| self.shrinker().first(&[named], &goes_the_same_way));
        found.flatten().unwrap_or((program, reply))
    }
}
