//! A witness as a `subject`, named values and hooks. A part gets a name of its own if it varies or is checked.

use super::{names, stubs};
use crate::code::{Arg, Block, Call, Expr};
use crate::ruby::MethodDef;
use crate::search::{self, FOLDER, Fact, Lapse, Program, RECEIVER, STOPWATCH_START, Stub, Witness};
use std::collections::{BTreeMap, BTreeSet};

const MAX_LIFT_DEPTH: usize = 2;

#[derive(Default)]
pub struct Bindings {
    pub subject: Option<Expr>,
    pub lets: Vec<(String, Expr)>,
    pub before: Vec<Expr>,
    pub restores: BTreeSet<(String, String)>,
    /// The spec's name for each object that the program watches.
    pub watched: BTreeMap<String, String>,
    /// For each `let`, the parameter that it fills.
    pub parameters: BTreeMap<String, String>,
}

/// Where a value stands in a program: `receiver`, `arg_amount`, `receiver/new/wallet`.
type Slot = String;

struct Lifter<'a> {
    method: &'a MethodDef,
    values: BTreeMap<Slot, BTreeSet<Expr>>,
    checked: BTreeSet<Slot>,
    names: BTreeMap<Slot, String>,
}

/// The bindings of each witness, and the name of the subject.
pub fn of(method: &MethodDef, witnesses: &[&Witness]) -> (Vec<Bindings>, String) {
    let mut lifter = Lifter { method, values: BTreeMap::new(), checked: BTreeSet::new(), names: BTreeMap::new() };
    if !method.on_class && !method.is_constructor() {
        lifter.names.insert(
            RECEIVER.into(),
            names::receiver(method, witnesses.first().and_then(|first| first.program.receiver.as_ref())),
        );
    }
    for witness in witnesses {
        for arg in &witness.spelled.args {
            lifter.name(&search::variable(arg), &arg.name, "other");
            lifter.survey(&search::variable(arg), &arg.value, 0);
        }
        witness.spelled.receiver.iter().for_each(|receiver| lifter.survey(RECEIVER, receiver, 0));
        for mut fact in witness.facts.iter().filter(|fact| !matches!(fact, Fact::Keeps { .. })).cloned() {
            let slot = |name: &str| name.strip_prefix("own_").map(|name| format!("{RECEIVER}/{name}"));
            fact.each_name(&mut |name| lifter.checked.extend(slot(name)));
        }
    }
    let mut bindings: Vec<Bindings> = witnesses.iter().map(|witness| lifter.bindings(witness)).collect();
    put_common_stubs_first(&mut bindings);
    if witnesses.iter().any(|witness| witness.program.request.is_some()) {
        return (bindings, "send_request".into());
    }
    (bindings, names::subject(method, &lifter.names.into_values().collect::<Vec<_>>()))
}

/// A group can only set up what the hooks of all its examples start with.
fn put_common_stubs_first(bindings: &mut [Bindings]) {
    let mut common = bindings.first().map(|first| first.before.clone()).unwrap_or_default();
    common.retain(|line| bindings.iter().all(|other| other.before.contains(line)));
    for own in bindings {
        let stubs = own.before.iter().take_while(|line| super::common::is_stub(line)).count();
        let is_constant = |line: &Expr| line.call().is_some_and(|call| call.name == "stub_const");
        // A stub may read a constant, or be of one.
        let rank = |line: &Expr| (!is_constant(line), common.iter().position(|it| it == line).unwrap_or(usize::MAX));
        own.before[..stubs].sort_by_key(rank);
    }
}

fn liftable(call: &Call) -> impl Iterator<Item = (usize, &Arg)> {
    call.args.iter().enumerate().filter(|(_, arg)| !arg.name.is_empty() && call.receiver.is_some())
}

impl Lifter<'_> {
    fn name(&mut self, slot: &str, parameter: &str, prefix: &str) -> String {
        let used: Vec<String> = self.names.values().cloned().collect();
        self.names.entry(slot.to_owned()).or_insert_with(|| names::variable(parameter, prefix, &used)).clone()
    }

    fn survey(&mut self, slot: &str, value: &Expr, depth: usize) {
        self.values.entry(slot.to_owned()).or_default().insert(value.clone());
        for (_, arg) in value.call().filter(|_| depth < MAX_LIFT_DEPTH).into_iter().flat_map(liftable) {
            self.survey(&format!("{slot}/{}", arg.name), &arg.value, depth + 1);
        }
    }

    /// Binds the value, and any of its parts that need a name, and gives the name.
    fn lift(&mut self, slot: &str, parameter: &str, mut value: Expr, bindings: &mut Bindings) -> Expr {
        let prefix = match slot.rsplit_once('/') {
            Some((RECEIVER, _)) => "initial".to_owned(),
            Some((parent, _)) => self.names.get(parent).cloned().unwrap_or_default(),
            None => "other".to_owned(),
        };
        let name = self.name(slot, parameter, &prefix);
        let place = bindings.lets.len();
        let alike = |other: &&Expr| {
            other
                .call()
                .zip(value.call())
                .is_some_and(|(a, b)| a.name == b.name && a.receiver == b.receiver && a.args.len() == b.args.len())
        };
        let kin: Vec<Expr> = self.values.get(slot).into_iter().flatten().filter(alike).cloned().collect();
        if let Expr::Call(call) = &mut value {
            for (at, arg) in liftable(&call.clone()) {
                let inner = format!("{slot}/{}", arg.name);
                let varies = kin.iter().filter_map(Expr::call).any(|other| other.args[at].value != arg.value)
                    && self.values.contains_key(&inner);
                if varies || self.checked.contains(&inner) {
                    call.args[at].value = self.lift(&inner, &arg.name, arg.value.clone(), bindings);
                }
            }
        }
        bindings.lets.insert(place, (name.clone(), value));
        bindings.parameters.insert(name.clone(), parameter.to_owned());
        bindings.watched.insert(slot.replacen(&format!("{RECEIVER}/"), "own_", 1), name.clone());
        Expr::Name(name)
    }

    fn bindings(&mut self, witness: &Witness) -> Bindings {
        let program = &witness.spelled;
        let mut bindings = Bindings { restores: witness.restores.clone(), ..Bindings::default() };
        let receiver = program.receiver.clone().map(|receiver| match receiver {
            Expr::Const(class)
                if self.method.on_class || self.method.is_constructor() || class == self.method.owner =>
            {
                bindings.watched.insert(RECEIVER.into(), class.clone());
                Expr::Const(class)
            }
            copy if program.is_on_copy() => self.lift(RECEIVER, "copy", copy, &mut bindings),
            built => self.lift(RECEIVER, "subclass", built, &mut bindings),
        });
        let args = program
            .args
            .iter()
            .map(|arg| Arg {
                value: self.lift(&search::variable(arg), &arg.name, arg.value.clone(), &mut bindings),
                ..arg.clone()
            })
            .collect();
        bindings.subject = Some(
            Call { block: program.literal_block(), ..Call::new(receiver, search::message(self.method), args) }.into(),
        );
        if program.uses_folder() {
            bindings.lets.push((FOLDER.into(), Expr::constant("Dir").send("mktmpdir", [])));
        }
        let ((early, late), (settings, steps)) = (program.stubs_in_order(), program.preparation());
        bindings.before = world(witness).collect();
        for (stubs, steps) in [(early, settings), (late, steps)] {
            let statements = stubs::statements(&stubs, &mut bindings);
            bindings.before.extend(statements);
            for step in steps {
                let lines = Lapse::of(step).map(|lapse| lapsing(program, lapse, &bindings.before));
                bindings.before.extend(lines.unwrap_or_else(|| vec![step.clone()]));
            }
        }
        let watched = bindings.watched.clone();
        let lets = bindings.lets.iter_mut().map(|(_, value)| value);
        let names_argument = |value: &Expr| value.any(&|part| search::parameter_behind(part).is_some());
        let referring = lets.filter(|value| **value == Expr::name(RECEIVER) || names_argument(value));
        for expr in bindings.before.iter_mut().chain(referring) {
            expr.rewrite(&mut |part| {
                if let Expr::Name(name) = part {
                    *part = watched.get(name).map_or_else(|| part.clone(), |name| reference(name));
                }
            });
        }
        let eager =
            super::rails::prepare(witness, &watched, &mut bindings.subject, &mut bindings.lets, &mut bindings.before);
        bindings.before.extend(eager);
        bindings
    }
}

/// A `let` is built when it is first named, which must be before the time passes.
fn lapsing(program: &Program, lapse: Lapse, earlier: &[Expr]) -> Vec<Expr> {
    let args = program.args.iter().map(|arg| (search::variable(arg), &arg.value));
    let is_moment =
        |call: &Call| matches!(&call.receiver, Some(Expr::Const(class)) if class == "Time" || class == "Date");
    let is_built = |value: &Expr| value.any(&|part| part.call().is_some_and(|call| !is_moment(call)));
    let built = program.receiver.iter().map(|it| (RECEIVER.to_owned(), it)).chain(args).filter(|(_, it)| is_built(it));
    let unnamed = built.map(|(name, _)| name).filter(|name| !earlier.iter().any(|line| line.mentions(name)));
    unnamed.map(Expr::Name).chain([lapse.statement()]).collect()
}

/// A `let`, or a class that stands as the receiver.
pub fn reference(name: &str) -> Expr {
    if name.starts_with(char::is_uppercase) { Expr::constant(name) } else { Expr::name(name) }
}

/// The clock, the seed, the environment and silence, as the witness had them.
fn world(witness: &Witness) -> impl Iterator<Item = Expr> {
    let fixed = |class: &str, reader: &str| {
        let moment = Expr::usual_moment(class, reader);
        Vec::from_iter(moment.map(|it| Stub::new(Expr::constant(class), reader, it).statement()))
    };
    let has_seed = witness.program.steps.iter().filter_map(Expr::call).any(|step| step.name == "srand");
    let clocks = witness.clocks.iter().flat_map(move |clock| match *clock {
        "seed" => Vec::from_iter((!has_seed).then(|| Expr::constant("Random").send("srand", [Expr::Int(1)]))),
        "now" => fixed("Time", "now"),
        "new time" => new_time_as_now(),
        "date time" => fixed("DateTime", "now"),
        "today" => fixed("Date", "today"),
        "stopwatch" => {
            vec![Stub::new(Expr::constant("Process"), "clock_gettime", Expr::float(STOPWATCH_START)).statement()]
        }
        _ => Vec::from_iter(super::rails::travel(clock)),
    });
    let env = witness.program.env.iter().map(|env| Expr::function("stub_const", [Expr::str("ENV"), env.clone()]));
    let is_checked_at_once = witness.facts.iter().any(|fact| matches!(fact, Fact::Raises { .. }))
        && witness.facts.iter().any(|fact| matches!(fact, Fact::Prints { .. }));
    let noisy = ["$stdout", "$stderr"]
        .into_iter()
        .zip(witness.is_noisy)
        .filter(move |(_, is_noisy)| *is_noisy && !is_checked_at_once);
    let argv = witness.reads_argv.then(|| Expr::function("stub_const", [Expr::str("ARGV"), Expr::Array(Vec::new())]));
    clocks
        .chain(witness.pipes.iter().map(Stub::statement))
        .chain(env)
        .chain(argv)
        .chain(noisy.map(|(stream, _)| Stub::new(Expr::Raw(stream.into()), "write", Expr::Nil).statement()))
}

fn new_time_as_now() -> Vec<Expr> {
    let message = || Expr::function("receive", [Expr::sym("new")]);
    let now = Block::of(Expr::constant("Time").send("now", []));
    let answers =
        [message().send("and_call_original", []), message().send("with", [Expr::name("no_args")]).with_block(now)];
    answers.map(|answer| Expr::function("allow", [Expr::constant("Time")]).command("to", answer)).into()
}
