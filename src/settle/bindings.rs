//! A witness as a `subject`, named values and hooks. A part gets a name of its own if it varies or is checked.

use super::{names, stubs};
use crate::code::{Arg, Block, Call, Expr};
use crate::probe::Way;
use crate::ruby::MethodDef;
use crate::search::{self, FOLDER, Fact, Host, Lapse, Program, RECEIVER, STOPWATCH_START, Stub, Witness};
use std::collections::{BTreeMap, BTreeSet};

const MAX_LIFT_DEPTH: usize = 2;
/// A double with fewer is as soon said anew.
const FEWEST_ANSWERS: usize = 3;

#[derive(Default)]
pub struct Bindings {
    pub subject: Option<Expr>,
    pub lets: Vec<(String, Expr)>,
    pub before: Vec<Expr>,
    pub restores: BTreeSet<(String, Way)>,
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
    let slot = |name: &str| search::collaborator_behind(name).map(|name| format!("{RECEIVER}/{name}"));
    for witness in witnesses {
        for arg in &witness.spelled.args {
            lifter.name(&search::variable(arg), &arg.name, "other");
            lifter.survey(&search::variable(arg), &arg.value, 0);
        }
        witness.spelled.receiver.iter().for_each(|receiver| lifter.survey(RECEIVER, receiver, 0));
        for naming in witness.spelled.stubs.iter().map(|stub| &stub.target).chain(witness.spelled.roots()) {
            naming.clone().each_name(&mut |name| lifter.checked.extend(slot(name)));
        }
        for mut fact in witness.facts.iter().filter(|fact| !matches!(fact, Fact::Keeps { .. })).cloned() {
            fact.each_name(&mut |name| lifter.checked.extend(slot(name)));
        }
    }
    let mut bindings: Vec<Bindings> = witnesses.iter().map(|witness| lifter.bindings(witness)).collect();
    put_common_stubs_first(&mut bindings);
    super::files::resolve_folder(&mut bindings, witnesses);
    if witnesses.iter().any(|witness| witness.program.request.is_some()) {
        return (bindings, "send_request".into());
    }
    let lets = bindings.iter().flat_map(|own| &own.lets).map(|(name, _)| name.clone());
    let subject = names::subject(method, &lifter.names.into_values().chain(lets).collect::<Vec<_>>());
    (bindings, subject)
}

/// A group can only set up what the hooks of all its examples start with.
fn put_common_stubs_first(bindings: &mut [Bindings]) {
    let mut common = bindings.first().map(|first| first.before.clone()).unwrap_or_default();
    common.retain(|line| bindings.iter().all(|other| other.before.contains(line)));
    for own in bindings {
        let stubs = own.before.iter().take_while(|line| super::common::is_stub(line)).count();
        let is_constant = |line: &Expr| line.call().is_some_and(|call| call.name == "stub_const");
        let place = |line: &Expr| common.iter().position(|it| it == line).unwrap_or(usize::MAX);
        // A stub may read a constant, or be of one. One for all arguments hides a narrow one that comes before it.
        let rank = |line: &Expr| (!is_constant(line), Stub::is_narrowed_by(line), place(line));
        own.before[..stubs].sort_by_key(rank);
    }
}

/// The parts of a value that could have names of their own: a call's arguments, or the answers of a large double.
fn liftable(value: &Expr) -> Vec<(&str, &Expr)> {
    match value.call() {
        Some(_) if search::is_stand_in(value) => {
            let answers = search::answers_of(value).into_iter().filter_map(|(name, it)| Some((name.text()?, it)));
            let answers: Vec<_> = answers.filter(|(name, _)| name.starts_with(char::is_alphabetic)).collect();
            if answers.len() < FEWEST_ANSWERS { Vec::new() } else { answers }
        }
        Some(call) if call.receiver.is_some() => {
            call.args.iter().filter(|arg| !arg.name.is_empty()).map(|arg| (arg.name.as_str(), &arg.value)).collect()
        }
        _ => Vec::new(),
    }
}

fn part_mut<'e>(value: &'e mut Expr, name: &str) -> Option<&'e mut Expr> {
    let is_double = search::is_stand_in(value);
    let Expr::Call(call) = value else { return None };
    if !is_double {
        return call.args.iter_mut().find(|arg| arg.name == name).map(|arg| &mut arg.value);
    }
    let Expr::Hash(answers) = &mut call.args.get_mut(1)?.value else { return None };
    answers.iter_mut().find(|(own, _)| own.text() == Some(name)).map(|(_, answer)| answer)
}

/// Whether two values are built in the same way, but for their parts.
fn are_alike(one: &Expr, other: &Expr) -> bool {
    let Some((a, b)) = one.call().zip(other.call()) else { return false };
    let names = |value| liftable(value).into_iter().map(|(name, _)| name).collect::<BTreeSet<_>>();
    (&a.name, &a.receiver, a.args.len()) == (&b.name, &b.receiver, b.args.len())
        && (!search::is_stand_in(one) || a.args[0] == b.args[0] && names(one) == names(other))
}

impl Lifter<'_> {
    fn name(&mut self, slot: &str, parameter: &str, prefix: &str) -> String {
        let used: Vec<String> = self.names.values().cloned().collect();
        self.names.entry(slot.to_owned()).or_insert_with(|| names::variable(parameter, prefix, &used)).clone()
    }

    fn survey(&mut self, slot: &str, value: &Expr, depth: usize) {
        self.values.entry(slot.to_owned()).or_default().insert(value.clone());
        for (name, part) in liftable(value).into_iter().filter(|_| depth < MAX_LIFT_DEPTH) {
            self.survey(&format!("{slot}/{name}"), part, depth + 1);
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
        let kin = self.values.get(slot).into_iter().flatten().filter(|other| are_alike(&value, other));
        let kin: Vec<Expr> = kin.cloned().collect();
        for (label, part) in liftable(&value.clone()) {
            let inner = format!("{slot}/{label}");
            let varies = kin.iter().any(|other| !liftable(other).contains(&(label, part)));
            if varies && self.values.contains_key(&inner) || self.checked.contains(&inner) {
                let lifted = self.lift(&inner, label, part.clone(), bindings);
                part_mut(&mut value, label).into_iter().for_each(|place| *place = lifted.clone());
            }
        }
        bindings.lets.insert(place, (name.clone(), value));
        bindings.parameters.insert(name.clone(), parameter.to_owned());
        bindings.watched.insert(slot.replacen(&format!("{RECEIVER}/"), search::COLLABORATOR, 1), name.clone());
        Expr::Name(name)
    }

    fn bindings(&mut self, witness: &Witness) -> Bindings {
        let program = &witness.spelled;
        let mut bindings = Bindings { restores: witness.restores.clone(), ..Bindings::default() };
        let receiver = program.receiver.clone().map(|receiver| match receiver {
            Expr::Const(class)
                if self.method.on_class
                    || self.method.is_constructor()
                    || class == self.method.owner
                    || program.steps.iter().any(|step| search::defined_by(step) == Some(&class)) =>
            {
                bindings.watched.insert(RECEIVER.into(), class.clone());
                Expr::Const(class)
            }
            Expr::Name(given) => {
                bindings.watched.insert(RECEIVER.into(), given.clone());
                Expr::Name(given)
            }
            copy if program.is_on_copy() => self.lift(RECEIVER, "copy", copy, &mut bindings),
            host if Host::of(&host).is_some_and(|it| it.mixin().is_some()) => {
                self.lift(RECEIVER, "host_class", host, &mut bindings)
            }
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
        for at in 0..bindings.lets.len() {
            let (name, mut value) = bindings.lets[at].clone();
            if let Some((label, double)) = search::as_named(&value.clone()) {
                bindings.watched.insert(format!("stub_{label}"), name);
                value = double.clone();
            }
            stubs::bind_named(&mut value, &mut bindings);
            bindings.lets[at].1 = value;
        }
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
        // What the receiver hands out changes it, so that must not wait for the call.
        let is_handed = |call: &Call| call.receiver == Some(Expr::name(RECEIVER));
        let handed = program.args.iter().filter(|arg| arg.value.call().is_some_and(is_handed));
        bindings.before.extend(handed.map(|arg| Expr::Name(search::variable(arg))));
        let watched = bindings.watched.clone();
        let lets = bindings.lets.iter_mut().map(|(_, value)| value);
        let names_argument = |value: &Expr| value.any(&|part| search::parameter_behind(part).is_some());
        let referring = lets.filter(|value| value.mentions(RECEIVER) || names_argument(value));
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
