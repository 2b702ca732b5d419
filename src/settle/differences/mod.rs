//! Words for a context that no characteristic names, from what sets its witness apart.

mod rows;
mod set_up;

use super::nouns::{key_words, label, noun, property};
use super::{excerpts, sequels, stubs};
use crate::analyze::spelled_out;
use crate::code::{Arg, Call, Expr};
use crate::english;
use crate::ruby::MethodDef;
use crate::search::{
    Fact, Host, Prepared, Program, RECEIVER, Stub, Witness, answers_of, data_of, decoded, defined_by, filled_by,
    is_command, is_stand_in, packed, uncopied, untapped,
};

pub const DEFAULTS: &str = "the defaults apply";
const UNPREPARED: &str = "nothing has been set beforehand";

/// How much a clause says of a value.
#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    /// "starts with a dot", where that tells it from its siblings.
    Property,
    Value,
    /// What it lacks, too.
    Everything,
}

/// What is true of the witness's program and not of the first of its siblings, `others`.
pub fn clauses(method: &MethodDef, witness: &Witness, others: &[&Program], detail: Detail) -> Vec<String> {
    let program = &witness.program;
    let bare = Program { args: Vec::new(), steps: Vec::new(), block: None, sequel: None, ..program.clone() };
    let parts = others.iter().flat_map(|other| other.parts());
    let strings: Vec<&str> =
        parts.filter_map(|part| if let Expr::Str(text) = part { Some(text.as_str()) } else { None }).collect();
    let by_property = detail == Detail::Property;
    let mut wording = Wording { clauses: Vec::new(), absences: Vec::new(), by_property, others: &strings };
    let (mut rest, usual) = (program.clone(), others.first().copied().unwrap_or(&bare));
    wording.clauses = super::rails::clauses(&mut rest, usual, super::rails::is_served(witness));
    let class = english::class_noun(&method.owner);
    if [&rest, usual].iter().any(|it| it.steps.iter().any(|step| defined_by(step).or(filled_by(step)).is_some())) {
        wording.program(&class, &rows::without_database(&rest), &rows::without_database(usual));
        wording.database(&rest, usual);
    } else {
        wording.program(&class, &rest, usual);
    }
    let Wording { mut clauses, mut absences, .. } = wording;
    if clauses.is_empty() && absences.len() > 1 && by_property {
        return vec![DEFAULTS.to_owned()];
    }
    // The missing set-up may be the whole cause of an error, whatever else differs.
    if !clauses.is_empty() && witness.facts.iter().any(|fact| matches!(fact, Fact::Raises { .. })) {
        clauses.splice(..0, absences.extract_if(.., |absence| absence == UNPREPARED));
    }
    if clauses.is_empty() || detail == Detail::Everything {
        clauses.extend(absences);
    }
    if detail == Detail::Everything {
        clauses.extend(unsaid(program, others.first().copied(), &clauses));
        clauses.extend(excerpts::parting(program, others));
    }
    clauses.dedup();
    clauses.iter().map(|clause| clause.replace("there is no the ", "there is no ")).collect()
}

/// The plain values that set a program apart, where they lie too deep for any clause to have named them.
fn unsaid(program: &Program, usual: Option<&Program>, said: &[String]) -> Option<String> {
    let usual = usual.map(Program::parts).unwrap_or_default();
    let own = program.parts().into_iter().filter(|part| part.is_scalar() && !usual.contains(part)).map(noun);
    let mut own: Vec<String> = own.filter(|noun| said.iter().all(|clause| !clause.contains(noun))).collect();
    own.dedup();
    own.truncate(3);
    (!own.is_empty()).then(|| format!("the input holds {}", english::list(&own, "and")))
}

/// The text that a stream reads from.
fn streamed(value: &Expr) -> Option<&Expr> {
    let is_stream = |class: &Expr| matches!(class, Expr::Const(name) if name == "StringIO" || name == "StringScanner");
    value.call().filter(|call| call.receiver.as_ref().is_some_and(is_stream))?.args.first().map(|arg| &arg.value)
}

/// "app" and "app" are "inner app", and "request" and "request id" are "request id".
fn compound(owner: &str, part: &str) -> String {
    match owner.trim_end() {
        "" => part.to_owned(),
        owner if owner == part || owner.ends_with(&format!(" {part}")) => format!("inner {part}"),
        owner if part.starts_with(&format!("{owner} ")) => part.to_owned(),
        owner => format!("{owner} {part}"),
    }
}

struct Wording<'a> {
    clauses: Vec<String>,
    /// What it lacks that the usual program has.
    absences: Vec<String>,
    by_property: bool,
    others: &'a [&'a str],
}

pub(super) fn is(subject: &str) -> String {
    format!("{subject} {}", if english::is_plural(subject) && !subject.contains(" of ") { "are" } else { "is" })
}

impl Wording<'_> {
    fn program(&mut self, class: &str, program: &Program, usual: &Program) {
        self.arguments("", &program.args, &usual.args);
        match (program.receiver.as_ref().map(uncopied), usual.receiver.as_ref().map(uncopied)) {
            (Some(own @ Expr::Const(_)), Some(theirs)) if own != theirs => {
                self.clauses.push(format!("it is called on {}", noun(own)))
            }
            (Some(own), theirs) => self.value(class, own, theirs, true),
            _ => {}
        }
        let writes = |step: &Expr| step.call().is_some_and(|call| call.name == "write");
        let is_implied =
            |step: &Expr| step.call().is_some_and(|call| call.name == "mkdir_p") && program.steps.iter().any(writes);
        let steps = program.steps.iter().filter(|step| !usual.steps.contains(step) && !is_implied(step));
        steps.for_each(|step| self.step(step, usual));
        self.clauses
            .extend(program.sequel.iter().filter(|_| program.sequel != usual.sequel).filter_map(sequels::clause));
        if program.steps.is_empty() && !usual.steps.is_empty() {
            let lacking = match usual.steps.last().and_then(Expr::call).map(|step| step.name.as_str()) {
                Some("srand") => "the random seed is 1",
                Some("write") if usual.uses_folder() => "the file does not exist",
                _ if program.receiver.as_ref().and_then(crate::rails::Record::of).is_some() => {
                    "it has the usual attributes"
                }
                _ => UNPREPARED,
            };
            self.absences.push(lacking.into());
        }
        match (&program.block, &usual.block) {
            (Some(Expr::Call(line)), _) if line.name == "raise" && program.block != usual.block => {
                let theirs = usual.block.as_ref().and_then(Expr::call).filter(|it| it.name == "raise");
                for error in line.args.iter().take(1).map(|arg| &arg.value) {
                    let twin = theirs.and_then(|it| it.args.first()).map(|arg| &arg.value);
                    self.raised(format!("the block raises {}", noun(untapped(error))), error, twin)
                }
            }
            (Some(Expr::Call(line)), _) if line.name == "throw" && program.block != usual.block => {
                self.clauses.extend(line.args.first().map(|tag| format!("the block throws {}", noun(&tag.value))))
            }
            (Some(Expr::Call(line)), _)
                if (line.receiver == Some(Expr::name(RECEIVER)) || line.receiver == program.receiver)
                    && program.block != usual.block =>
            {
                self.clauses.push(format!("the block calls {}{}", label(line), self.given(line)))
            }
            (Some(Expr::Call(line)), _) if is_command(line) && program.block != usual.block => {
                self.clauses.push(format!("the block calls {}{}", label(line), self.given(line)))
            }
            (Some(_), None) => self.clauses.push("a block is given".into()),
            (Some(own), Some(theirs)) if own != theirs => self.clauses.push(format!("the block returns {}", noun(own))),
            (None, Some(_)) => self.absences.push("no block is given".into()),
            _ => {}
        }
        program
            .env
            .iter()
            .for_each(|env| self.value("ENV", env, usual.env.as_ref().or(Some(&Expr::Hash(Vec::new()))), false));
        program
            .stubs
            .iter()
            .filter(|stub| !usual.stubs.contains(stub) && !stub.passes())
            .for_each(|it| self.stub(it, it.twin_in(usual)));
        self.absences
            .extend(usual.stubs.iter().filter(|stub| !program.stubs.contains(stub)).filter_map(stubs::absence));
    }

    fn arguments(&mut self, owner: &str, own: &[Arg], usual: &[Arg]) {
        let subject = |arg: &Arg| compound(owner, &spelled_out(&arg.name));
        for (at, arg) in own.iter().enumerate() {
            let twin =
                if arg.name.is_empty() { usual.get(at) } else { usual.iter().find(|other| other.name == arg.name) };
            self.value(&subject(arg), &arg.value, twin.map(|twin| &twin.value), false);
        }
        let left_out = usual.iter().filter(|arg| own.iter().all(|other| other.name != arg.name));
        self.absences.extend(left_out.map(|arg| format!("{} left out", is(&subject(arg)))));
    }

    fn host(&mut self, class: &Expr, usual: Option<&Expr>) {
        let (host, other) = (Host::of(class).unwrap_or_default(), usual.and_then(Host::of).unwrap_or_default());
        if let Some(base) = host.base.as_ref().filter(|_| host.mixin().is_some() && host.base != other.base) {
            self.clauses.push(format!("it is mixed into {}", english::with_article(english::base_name(base))));
        }
        if let Some(whole) = host.mixin().filter(|own| other.mixin().is_some_and(|usual| usual != *own)) {
            self.clauses.push(format!("the class takes in {}", english::base_name(whole)));
        }
        let declared =
            host.body.iter().skip(usize::from(host.mixin().is_some())).filter(|line| !other.body.contains(line));
        let (methods, declared): (Vec<&Expr>, Vec<_>) = declared.partition(|line| Host::method_in(line).is_some());
        for call in declared.into_iter().filter_map(Expr::call).filter(|line| !Host::is_for_set_up(line)) {
            if let Some(constant) = Host::constant_in(call) {
                self.clauses.push(format!("the class has the constant {constant}"));
                continue;
            }
            let values: Vec<String> =
                call.args.iter().map(|arg| noun(&arg.value)).take(if self.by_property { 1 } else { 3 }).collect();
            self.clauses.push(
                format!("the class declares {} {}", english::words(&call.name), english::list(&values, "with"))
                    .trim_end()
                    .to_owned(),
            );
        }
        let answers = methods.into_iter().filter_map(Host::method_in).filter(|(_, it)| !matches!(it, Expr::Raw(_)));
        self.clauses.extend(answers.map(|(name, it)| {
            match it.call().filter(|it| it.name == "raise").and_then(|it| it.args.first()) {
                Some(error) => format!("its {} raises {}", english::words(name), noun(&error.value)),
                None if Host::yielded_by(it).is_some() => {
                    let given = Host::yielded_by(it).into_iter().flatten();
                    let values: Vec<String> = given.map(|arg| noun(&arg.value)).collect();
                    format!("its {} yields {}", english::words(name), english::list(&values, "and")).trim_end().into()
                }
                None if name == "`" => format!("a command prints {}", noun(it)),
                None => format!("its {} {}", is(&english::words(name)), noun(it)),
            }
        }));
        if host.body.len() < other.body.len() {
            self.absences.push("the class declares nothing more".into());
        }
    }

    /// " with status 200", for an object that is named by its class.
    fn traits(&self, call: &Call) -> String {
        let plain = call.args.iter().filter(|arg| !self.by_property || arg.value.is_scalar());
        let named = plain.map(|arg| format!("{} {}", spelled_out(&arg.name), noun(&arg.value)));
        let named: Vec<String> = named.take(if self.by_property { 1 } else { 4 }).collect();
        if named.is_empty() { String::new() } else { format!(" with {}", english::list(&named, "and")) }
    }

    fn value(&mut self, subject: &str, own: &Expr, usual: Option<&Expr>, is_receiver: bool) {
        let inner = if is_receiver { String::new() } else { format!("{subject} ") };
        match (own, usual) {
            _ if Some(own) == usual => {}
            _ if !Stub::all_on(own).is_empty() => {
                let theirs = usual.map(Stub::all_on).unwrap_or_default();
                for stub in Stub::all_on(own).iter().filter(|stub| !theirs.contains(stub)) {
                    self.stub_on_object(stub, theirs.iter().find(|other| other.name == stub.name));
                }
                let is_bare = is_stand_in(untapped(own)) && answers_of(untapped(own)).is_empty();
                if !is_bare {
                    self.value(subject, untapped(own), usual.map(untapped), is_receiver)
                }
            }
            _ if Prepared::of(own).or_else(|| Prepared::of(usual?)).is_some() => {
                let (own, twin) = (Prepared::around(own), usual.map(Prepared::around));
                let theirs = twin.as_ref().map_or(&[][..], |twin| &twin.calls);
                own.calls.iter().filter(|call| !theirs.contains(call)).for_each(|call| self.preparation(&inner, call));
                if own.calls.len() < theirs.len() {
                    self.absences.push(format!("less has been done to the {subject}"));
                }
                self.value(subject, &own.object, twin.as_ref().map(|twin| &twin.object), is_receiver)
            }
            _ if rows::records(own, usual).is_some() => {
                rows::records(own, usual).into_iter().for_each(|records| self.record(subject, records, is_receiver))
            }
            _ if Host::of(own).is_some() => self.host(own, usual),
            _ if Host::parent_of(own).is_some() => {
                let twin = usual.and_then(Host::parent_of);
                self.clauses.extend(twin.is_none().then(|| "the class is a subclass".to_owned()));
                Host::parent_of(own).into_iter().for_each(|parent| self.host(parent, twin.or(usual)))
            }
            (_, Some(twin))
                if !answers_of(own).is_empty() && (!answers_of(twin).is_empty() || is_stand_in(untapped(twin))) =>
            {
                let others = answers_of(untapped(twin));
                for (name, answer) in answers_of(own) {
                    let twin = others.iter().find(|(other, _)| *other == name).map(|(_, twin)| *twin);
                    self.value(&compound(subject, &key_words(name)), answer, twin, false);
                }
            }
            _ if data_of(own).is_some() => {
                data_of(own).into_iter().for_each(|data| self.value(subject, data, usual.and_then(data_of), false))
            }
            _ if decoded(own).is_some() => {
                let (subject, twin) = (format!("decoded {subject}"), usual.and_then(decoded));
                decoded(own).into_iter().for_each(|text| self.value(&subject, text, twin, false))
            }
            _ if packed(own)
                .zip(usual.and_then(packed))
                .is_some_and(|(own, twin)| own.len() == twin.len() && own != twin) =>
            {
                let pairs = packed(own).unwrap_or_default().iter().zip(usual.and_then(packed).unwrap_or_default());
                for (at, (field, twin)) in pairs.enumerate() {
                    self.value(&format!("field {} of {subject}", at + 1), field, Some(twin), false);
                }
            }
            _ if streamed(own).is_some() => {
                streamed(own).into_iter().for_each(|text| self.value(subject, text, usual.and_then(streamed), false))
            }
            (Expr::Call(call), Some(Expr::Call(twin))) if call.name == "replace" && twin.name == "replace" => {
                call.receiver.iter().for_each(|made| self.value(subject, made, twin.receiver.as_ref(), is_receiver));
                call.args
                    .iter()
                    .zip(&twin.args)
                    .for_each(|(own, twin)| self.value("entries", &own.value, Some(&twin.value), false));
            }
            (Expr::Call(call), _) if Host::behind(own).is_some() => {
                let twin = usual.and_then(Expr::call).filter(|twin| twin.name == call.name);
                call.receiver.iter().for_each(|class| self.host(class, twin.and_then(|twin| twin.receiver.as_ref())));
                self.arguments(&inner, &call.args, twin.map_or(&[], |twin| &twin.args));
            }
            (Expr::Hash(pairs), _) if matches!(usual, None | Some(Expr::Hash(_))) || (1..=2).contains(&pairs.len()) => {
                let others = if let Some(Expr::Hash(others)) = usual { &others[..] } else { &[] };
                let name = |key: &Expr| {
                    if let Some(noun) =
                        ["option", "rule", "setting"].iter().find(|noun| english::singular(subject).ends_with(*noun))
                    {
                        format!("{} {noun}", key_words(key))
                    } else {
                        format!("{} {}", english::singular(subject), key_words(key))
                    }
                };
                pairs.iter().for_each(|(key, value)| {
                    self.value(
                        &name(key),
                        value,
                        others.iter().find(|(other, _)| other == key).map(|(_, twin)| twin),
                        false,
                    )
                });
                if pairs.is_empty() {
                    self.absences.push(format!("{} empty", is(subject)));
                } else {
                    self.absences.extend(
                        others
                            .iter()
                            .filter(|(key, _)| pairs.iter().all(|(own, _)| own != key))
                            .map(|(key, _)| format!("there is no {}", name(key))),
                    );
                }
            }
            (Expr::Array(items), Some(Expr::Array(others))) if items.len() == others.len() && items.len() <= 3 => {
                let element =
                    if english::is_plural(subject) { english::singular(subject) } else { format!("item of {subject}") };
                let ordinal =
                    |at: usize| if items.len() == 1 { "the" } else { ["the first", "the second", "the third"][at] };
                items.iter().zip(others).enumerate().for_each(|(at, (item, twin))| {
                    self.value(&format!("{} {element}", ordinal(at)), item, Some(twin), false)
                });
            }
            (Expr::Array(items), None) if matches!(items[..], [Expr::Hash(_)]) => {
                self.value(subject, &items[0], None, false)
            }
            (Expr::Array(items), _) if items.is_empty() => self.clauses.push(format!("{} empty", is(subject))),
            (Expr::Array(items), _) if items.len() < 3 || !self.by_property && items.len() < 6 => {
                let (verb, items) =
                    (if english::is_plural(subject) { "hold" } else { "holds" }, items.iter().map(noun));
                self.clauses.push(format!("{subject} {verb} {}", english::list(&items.collect::<Vec<_>>(), "and")))
            }
            (_, Some(twin)) if error_message(own).zip(error_message(twin)).is_some_and(|(a, b)| a.0 == b.0) => {
                let messages = error_message(own).zip(error_message(twin)).into_iter();
                messages
                    .for_each(|((_, own), (_, twin))| self.value(&format!("{inner}message"), own, Some(twin), false))
            }
            (Expr::Lambda(own), _) if raised_by(own).is_some() => {
                let twin = if let Some(Expr::Lambda(theirs)) = usual { raised_by(theirs) } else { None };
                let clause = |error: &Expr| format!("{subject} raises {}", noun(untapped(error)));
                raised_by(own).into_iter().for_each(|error| self.raised(clause(error), error, twin))
            }
            (Expr::Lambda(own), Some(Expr::Lambda(theirs))) => own
                .body
                .iter()
                .for_each(|result| self.value(&format!("{subject} result"), result, theirs.body.first(), false)),
            (Expr::Call(call), _)
                if matches!(&call.receiver, Some(Expr::Const(_) | Expr::Call(_)))
                    && call.args.iter().all(|arg| !arg.name.is_empty()) =>
            {
                let twin = usual.and_then(Expr::call).filter(|twin| {
                    twin.name == call.name
                        && (twin.receiver == call.receiver || matches!(call.receiver, Some(Expr::Call(_))))
                });
                let is_own_class =
                    is_receiver && noun(own).to_lowercase().replace(' ', "").ends_with(&subject.replace(' ', ""));
                let lines = |call: &Call| call.block.iter().flat_map(|it| it.body.clone()).collect::<Vec<_>>();
                let theirs = twin.map(lines).unwrap_or_default();
                for line in lines(call).iter().filter(|line| !theirs.contains(line)) {
                    self.clauses.push(match line.call().filter(|line| is_command(line)) {
                        Some(line) => format!("the {subject} block calls {}{}", label(line), self.given(line)),
                        None => format!("the {subject} block returns {}", noun(line)),
                    });
                }
                let other_class = usual.and_then(Expr::call).filter(|it| it.name == "new" && call.name == "new");
                let other_class = other_class.filter(|it| matches!(it.receiver, Some(Expr::Const(_))));
                if let Some(other) = other_class.filter(|_| twin.is_none() && is_own_class) {
                    self.clauses.push(format!("it is a plain {subject}"));
                    return self.arguments(&inner, &call.args, &other.args);
                }
                if twin.is_none() && call.args.is_empty() && is_own_class {
                    return self.absences.push("it is new".into());
                }
                if twin.is_none() && (call.args.is_empty() || call.name == "new" && !is_own_class) {
                    let built = format!("{} {}", is(if is_receiver { "it" } else { subject }), noun(own));
                    if call.name == "new" {
                        return self.clauses.push(built + &self.traits(call));
                    }
                    self.clauses.push(built);
                }
                if let Some(base @ Expr::Call(_)) = &call.receiver {
                    self.value(subject, base, twin.and_then(|twin| twin.receiver.as_ref()).or(usual), is_receiver);
                }
                self.arguments(&inner, &call.args, twin.map_or(&[], |twin| &twin.args));
            }
            (Expr::Str(_), _) if self.by_property && subject.rsplit(' ').next() == Some(&noun(own)) => {
                self.clauses.push(format!("{} a plain word", is(subject)))
            }
            (Expr::Str(text), _) if self.by_property => {
                let property = property(text, usual.and_then(Expr::text), self.others, english::is_plural(subject));
                self.clauses.push(property.map_or_else(
                    || format!("{} {}", is(subject), noun(own)),
                    |property| format!("{subject} {property}"),
                ));
            }
            _ => self.clauses.push(format!("{} {}", is(subject), noun(own))),
        }
    }
}

/// The class and the message of one of Ruby's errors.
fn error_message(value: &Expr) -> Option<(&Expr, &Expr)> {
    let made = value.call().filter(|call| call.name == "new")?;
    let class = made.receiver.as_ref().filter(|it| matches!(it, Expr::Const(name) if name.ends_with("Error")))?;
    matches!(&made.args[..], [message] if message.name.is_empty()).then(|| (class, &made.args[0].value))
}

fn raised_by(lambda: &crate::code::Block) -> Option<&Expr> {
    lambda.body.first()?.call().filter(|line| line.name == "raise")?.args.first().map(|arg| &arg.value)
}
