//! The clauses for what is done before the call: stubs, settings and preparing calls.

use super::{Wording, is};
use crate::analyze::spelled_out;
use crate::code::{Call, Expr};
use crate::english;
use crate::search::{
    Answer, FOLDER, Host, Lapse, Prepared, Program, RECEIVER, Stub, answers_of, data_of, entering_folder, file_state,
    is_command, repetition, untapped,
};
use crate::settle::nouns::{label, noun};
use crate::settle::stubs;

impl Wording<'_> {
    /// Beside a stub of the same method, it is told by the inputs that differ.
    pub(super) fn stub(&mut self, stub: &Stub, twin: Option<&Stub>) {
        let twin = twin.filter(|_| !stub.is_exiting() && !matches!(stub.does(), Answer::Recovers(..)));
        let (before, theirs) = (self.clauses.len(), twin.map(Stub::inputs).unwrap_or_default());
        for (words, input) in stub.inputs().into_iter().filter(|(words, _)| !words.is_empty() && twin.is_some()) {
            let usual = theirs.iter().find(|(other, _)| *other == words).map(|(_, usual)| *usual);
            let line = stubs::as_line(input).filter(|line| Some(line) != usual.and_then(stubs::as_line).as_ref());
            self.value(&english::words(&words.replace(' ', "_")), line.as_ref().unwrap_or(input), usual, false);
        }
        // An answer of nil is no input.
        let is_lacking = |words: &&String| stub.inputs().iter().all(|(own, _)| own != *words);
        let answers_nil = |words: &&String| {
            let pair = (Expr::sym(words.rsplit(' ').next().unwrap_or_default()), Expr::Nil);
            stub.answer.any(&|part| matches!(part, Expr::Hash(pairs) if pairs.contains(&pair)))
        };
        let silent = theirs.iter().map(|(words, _)| words).filter(is_lacking).filter(answers_nil);
        self.clauses.extend(silent.map(|words| format!("{} nil", is(&english::words(&words.replace(' ', "_"))))));
        if self.clauses.len() == before {
            self.clauses.push(stubs::clause(stub));
        }
    }

    /// Beside one that yields too, it is told by what it yields.
    pub(super) fn stub_on_object(&mut self, stub: &Stub, twin: Option<&Stub>) {
        match (stub.does(), twin.map(Stub::does)) {
            (Answer::Yields(own, _), Some(Answer::Yields(theirs, _))) if own.len() == 1 => {
                self.value("the yielded value", &own[0], theirs.first(), false)
            }
            (Answer::Raises(own), Some(Answer::Raises(theirs))) => {
                self.raised(stubs::clause(stub), &own, Some(&theirs))
            }
            (Answer::Raises(own), _) => self.raised(stubs::clause(stub), &own, None),
            _ => self.clauses.push(stubs::clause(stub)),
        }
    }

    /// `clause` says that it is raised. What it answers, or is built with after its message, tells it from its like.
    pub(super) fn raised(&mut self, clause: String, error: &Expr, twin: Option<&Expr>) {
        self.clauses.push(clause);
        let theirs = twin.map(details).unwrap_or_default();
        for (name, value) in details(error).into_iter().filter(|_| !self.by_property).collect::<Vec<_>>() {
            let twin = theirs.iter().find(|(other, _)| *other == name).map(|(_, twin)| twin);
            self.value(&format!("error {}", english::words(&name)), &value, twin, false);
        }
    }

    /// A stand-in that takes the place of another is told by its answers.
    pub(super) fn step(&mut self, step: &Expr, usual: &Program) {
        self.clauses.extend(Lapse::of(step).map(Lapse::clause));
        if let (once, count @ 2..) = repetition(step) {
            self.step(once, usual);
            return self.clauses.last_mut().into_iter().for_each(|clause| *clause = format!("{clause} {count} times"));
        }
        let Some(call) = step.call() else { return };
        if let Some(clause) = file_state(step).map(str::to_owned).or_else(|| adoption(step)) {
            return self.clauses.push(clause);
        }
        if *step == entering_folder() {
            return self.absences.push("the working folder is empty".into());
        }
        let document = |call: &'_ Call| call.args.last().and_then(|arg| data_of(&arg.value)).cloned();
        if let Some(data) = document(call).filter(|_| call.name == "write") {
            let twin = usual.steps.iter().filter_map(Expr::call).find_map(document);
            return self.value("stored", &data, twin.as_ref(), false);
        }
        let stand_in =
            |call: &Call| call.args.last().map(|arg| arg.value.clone()).filter(|it| !answers_of(it).is_empty());
        let is_twin =
            |other: &&Call| call.is_assignment() && (&other.receiver, &other.name) == (&call.receiver, &call.name);
        let twin = usual.steps.iter().filter_map(Expr::call).find(is_twin);
        if let Some((own, twin)) = stand_in(call).zip(twin.and_then(stand_in)) {
            return self.value(&english::words(&call.name), &own, Some(&twin), false);
        }
        let on = call.receiver.as_ref().and_then(holder).map(|words| format!("{words} ")).unwrap_or_default();
        match usual
            .steps
            .iter()
            .filter_map(Expr::call)
            .filter_map(|twin| other_arguments(call, twin))
            .min_by_key(Vec::len)
        {
            Some(given) => {
                self.clauses.push(format!("{on}{} has been called with {}", label(call), english::list(&given, "and")))
            }
            None => self.preparation(&on, call),
        }
    }

    /// " with 1 and 2", where a clause goes into that much.
    pub(super) fn given(&self, call: &Call) -> String {
        let lines = call.block.iter().flat_map(|block| &block.body).map(|line| match line.call() {
            Some(line) if is_command(line) => format!("a block that calls {}{}", label(line), self.given(line)),
            _ => format!("a block that returns {}", noun(line)),
        });
        let values: Vec<String> = call.args.iter().map(|arg| noun(&arg.value)).chain(lines).collect();
        if values.is_empty() || self.by_property {
            String::new()
        } else {
            format!(" with {}", english::list(&values, "and"))
        }
    }

    /// `on` names the object, unless it is the receiver.
    pub(super) fn preparation(&mut self, on: &str, call: &Call) {
        let values: Vec<String> = call.args.iter().map(|arg| noun(&arg.value)).collect();
        let is_in_folder = call.args.iter().any(|arg| arg.value.mentions(FOLDER));
        self.clauses.push(match (call.name.as_str(), english::words(&call.name)) {
            ("write", _) if is_in_folder && call.args[call.args.len() - 1].value == Expr::str("") => {
                "the file is empty".into()
            }
            ("write", _) if is_in_folder && self.by_property => "the file exists".into(),
            ("write", _) if is_in_folder => format!("the file holds {}", values[values.len() - 1]),
            ("freeze", _) => format!("{} is frozen", if on.is_empty() { "it" } else { on.trim_end() }),
            ("mkdir_p", _) => "the folder exists".into(),
            ("srand", _) => format!("the random seed is {}", values.concat()),
            ("[]=", _) if values.len() == 2 => format!("{on}{} is set to {}", values[0], values[1]),
            (name, words) if name.ends_with('=') && !words.is_empty() => {
                format!("{on}{} set to {}", is(&words), values.concat())
            }
            (_, words) if words.is_empty() && !values.is_empty() => {
                format!("{on}{} has been added", english::list(&values, "and"))
            }
            _ => format!("{on}{} has been called{}", label(call), self.given(call)),
        });
    }
}

/// For a step that gives the receiver to a new object, or to one that it holds.
fn adoption(step: &Expr) -> Option<String> {
    let call = step.call()?;
    let (object, calls) = match Prepared::of(step) {
        Some(prepared) => (prepared.object, prepared.calls),
        None => (call.receiver.clone()?, vec![call.clone()]),
    };
    let at = calls.iter().position(|it| it.args.iter().any(|arg| arg.value == Expr::name(RECEIVER)))?;
    let to = match object.call().filter(|_| !calls[at].is_assignment())? {
        reader if reader.receiver == Some(Expr::name(RECEIVER)) => format!("its {}", spelled_out(&reader.name)),
        _ => noun(&object),
    };
    let among = match (at, calls.len()) {
        (_, 1) => "",
        (0, _) => " before another",
        _ => " after another",
    };
    Some(format!("it has been added to {to}{among}"))
}

/// The words for what a step is sent to, where that is an argument, or is held by one or by the receiver.
fn holder(object: &Expr) -> Option<String> {
    match object {
        Expr::Name(name) => (name != RECEIVER).then(|| spelled_out(name.trim_start_matches("arg_"))),
        Expr::Call(reader) if !object.any(&|part| matches!(part, Expr::Const(_))) => Some(spelled_out(&reader.name)),
        _ => None,
    }
}

/// "quantity 51", where that is all that sets a call with several arguments apart from its twin.
fn other_arguments(call: &Call, twin: &Call) -> Option<Vec<String>> {
    let is_alike = (&call.receiver, &call.name, &call.block) == (&twin.receiver, &twin.name, &twin.block);
    (is_alike && !call.is_assignment() && call.args.iter().all(|arg| !arg.name.is_empty())).then_some(())?;
    let others = call.args.iter().filter(|arg| !twin.args.contains(arg));
    let others: Vec<String> = others.map(|arg| format!("{} {}", spelled_out(&arg.name), noun(&arg.value))).collect();
    (1..call.args.len().min(3)).contains(&others.len()).then_some(others)
}

/// What an error has beside its message, each by its name.
fn details(error: &Expr) -> Vec<(String, Expr)> {
    let stubbed = Stub::all_on(error).into_iter().map(|stub| (stub.name, stub.answer));
    let given = untapped(error).call().into_iter().flat_map(|made| made.args.iter().skip(1));
    let host = Host::behind(error).unwrap_or_default();
    let defined = host.instance_methods().map(|(name, _, answer)| (name.to_owned(), answer.clone()));
    given.map(|arg| (arg.name.clone(), arg.value.clone())).chain(stubbed).chain(defined).collect()
}
