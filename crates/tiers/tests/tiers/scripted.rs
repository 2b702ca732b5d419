//! Handlers that do as they are told, and a runner for them.

use tiers::{Builder, Call, Module, Outcome, Registry, Tier, Trace};

pub type Answer = Result<Outcome<String>, &'static str>;

#[derive(Clone, Debug)]
pub enum Script {
    Answer(Outcome<String>),
    Raise,
    /// Invokes the deeper tiers twice, ignores what they say, and gives this answer.
    DeeperThen(Outcome<String>),
    /// Succeeds with the deeper tiers' outcome in brackets.
    Wrap,
}

pub fn succeeds(text: &str) -> Outcome<String> {
    Outcome::Succeeded(text.to_owned())
}

pub fn fails(text: &str) -> Outcome<String> {
    Outcome::Failed(Some(text.to_owned()))
}

pub fn module(name: &str, tier: usize) -> Module {
    Module::new(name, (1..tier).fold(Tier::FIRST, |tier, _| tier.deeper()))
}

pub fn run(call: &Call<Script, String>) -> Answer {
    match call.handler() {
        Script::Answer(outcome) => Ok(outcome.clone()),
        Script::Raise => Err("raised"),
        Script::DeeperThen(outcome) => {
            let _ = (call.invoke_deeper_handler(run), call.invoke_deeper_handler(run));
            Ok(outcome.clone())
        }
        Script::Wrap => Ok(Outcome::Succeeded(format!("[{:?}]", call.invoke_deeper_handler(run)?))),
    }
}

/// One handler for `key` in each tier, from tier 1 down.
pub fn stack(scripts: &[Script]) -> Registry<&'static str, Script> {
    let mut builder = Builder::new();
    for (index, script) in scripts.iter().enumerate() {
        builder.register("key", &module("m", index + 1), None, script.clone());
    }
    builder.build().unwrap()
}

/// The answer, and the tiers that ran.
pub fn ask(scripts: &[Script]) -> (Answer, Vec<usize>) {
    let trace = Trace::new();
    let answer = stack(scripts).dispatch("key", Some(&trace), run);
    (answer, trace.take().iter().map(|step| step.origin.module.tier().number()).collect())
}
