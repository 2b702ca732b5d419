//! The parts of a stub's answer that the search may change as it does an argument.

use super::data_of;
use super::program::Stub;
use super::stubs::{Answer, as_named, untapped};
use crate::code::{Call, Expr};
use crate::english;

/// The text that a stand-in for a socket or a pipe gives to read.
pub const REPLY: &str = "reply";
/// How the words for a part of a response begin, and those for what a command printed.
const SERVED: &str = "response ";
const OUTPUT: &str = "output";
/// Doubles whose answers belong together.
const FIXED: [&str; 6] = ["status", "request", "response", "http", "smtp", "file"];
const READERS: [&str; 8] = ["`", "gets", "read", "readline", "getc", "getch", "getpass", "noecho"];

/// The way to an input, as positions among children, and what it is called.
type Place = (Vec<usize>, String);

impl Stub {
    /// Whether it gives a text, as input or a command does.
    pub fn is_reader(&self) -> bool {
        !self.isolates
            && !self.is_on_files()
            && !self.passes()
            && READERS.contains(&self.name.as_str())
            && !self.answer.any(&|part| matches!(part, Expr::Raw(_)))
    }

    /// Each with the words for it, which are empty where it is the whole answer.
    pub fn inputs(&self) -> Vec<(String, &Expr)> {
        let at = |path: Vec<usize>| path.into_iter().fold(&self.answer, |part, at| part.children()[at]);
        self.places().into_iter().map(|(path, words)| (words, at(path))).collect()
    }

    /// Whether the input at this position is what a server or a command gave.
    pub fn serves(&self, at: usize) -> bool {
        !self.isolates && self.places().get(at).is_some_and(|(_, words)| words.starts_with(SERVED) || words == OUTPUT)
    }

    pub fn inputs_mut(&mut self) -> Vec<&mut Expr> {
        fn gather<'a>(part: &'a mut Expr, paths: Vec<&[usize]>) -> Vec<&'a mut Expr> {
            if paths.iter().any(|path| path.is_empty()) {
                return vec![part];
            }
            let below = |at: usize| paths.iter().filter(|path| path[0] == at).map(|path| &path[1..]).collect();
            part.children_mut().into_iter().enumerate().flat_map(|(at, child)| gather(child, below(at))).collect()
        }
        let places = self.places();
        gather(&mut self.answer, places.iter().map(|(path, _)| &path[..]).collect())
    }

    fn places(&self) -> Vec<Place> {
        match self.answer {
            _ if self.is_tuning() => vec![(Vec::new(), english::class_noun(&self.target.to_string()))],
            _ if self.variable().is_some() => vec![(Vec::new(), self.target.to_string()[1..].to_lowercase())],
            _ if self.is_narrow() && self.answer.any(&|part| as_named(part).is_some()) => Vec::new(),
            _ if self.is_on_files() && ["open", "new", "foreach"].contains(&self.name.as_str()) => {
                Vec::from_iter(contents_in(&self.answer))
            }
            _ if self.is_narrow() && matches!(self.does(), Answer::Returns(_)) => vec![Place::default()],
            _ if self.is_exiting() => vec![(Vec::new(), "exit status".into())],
            _ if self.name == crate::rails::USER && as_named(&self.answer).is_some() => {
                vec![(vec![1], "current user".into())]
            }
            Expr::Str(_) if self.is_reader() => vec![Place::default()],
            Expr::Array(ref captured) if !self.isolates && self.name.starts_with("capture") => {
                let has_output = captured.first().and_then(Expr::text).is_some_and(|text| !text.is_empty());
                Vec::from_iter(has_output.then(|| (vec![0], OUTPUT.into())))
            }
            _ if self.isolates && as_named(&self.answer).is_some() => {
                let is_made = self.name == "new";
                vec![(vec![1], if is_made { english::class_noun(&self.target.to_string()) } else { self.name.clone() })]
            }
            _ => places_in(&self.answer),
        }
    }
}

pub fn is_fixed(double: &str) -> bool {
    FIXED.contains(&double)
}

/// What a file holds, in a stream or as a line for a block.
fn contents_in(part: &Expr) -> Option<Place> {
    let Expr::Call(call) = part else { return Some(Place::default()) };
    let is_wrapper = call.name == "yield" || call.receiver == Some(Expr::constant("StringIO"));
    let inner = call.args.first().filter(|_| is_wrapper).map(|arg| &arg.value);
    match inner {
        Some(inner) => contents_in(inner).map(|place| under(usize::from(call.receiver.is_some()), place)),
        None => data_of(part).map(|_| Place::default()),
    }
}

fn places_in(part: &Expr) -> Vec<Place> {
    match as_named(part) {
        Some((REPLY, _)) => vec![(vec![1], REPLY.into())],
        Some(("response", Expr::Call(double))) if double.is_double() => {
            let is_data = |(path, words): &Place| {
                let answer = double.args[1].value.children()[path[0]];
                let is_body = words.ends_with("body") || words.ends_with("parsed_response");
                !answer.children().is_empty() || is_body && double.args[1].value.any(&|it| *it == Expr::Int(200))
            };
            let plainly = |(path, words): Place| under(1, under(1, (path, words.replace("parsed_response", "body"))));
            answers("response", double).into_iter().filter(is_data).map(plainly).collect()
        }
        // A failure is told by its status.
        Some(("response", real)) if !real.any(&|it| *it == Expr::constant("Net::HTTPOK")) => Vec::new(),
        _ if data_of(part).is_some() => vec![(Vec::new(), format!("{SERVED}body"))],
        _ if part.call().is_some_and(|call| matches!(call.name.as_str(), "raise" | "and_raise")) => told_by_error(part),
        _ if gives_text(part, "[]") => vec![(vec![1], format!("{SERVED}header"))],
        _ if gives_text(part, "body") => vec![(vec![1], format!("{SERVED}body"))],
        Some((label, client)) if untapped(client).call().is_some_and(Call::is_double) && !is_fixed(label) => {
            of_client(label, client).into_iter().map(|place| under(1, place)).collect()
        }
        _ => part.call().and_then(yielded).unwrap_or_else(|| among_children(part, places_in)),
    }
}

/// What a double answers, and what the stubs on it give.
fn of_client(label: &str, client: &Expr) -> Vec<Place> {
    let Some(call) = client.call() else { return Vec::new() };
    let Some(inner) = call.receiver.as_ref() else {
        return answers(label, call).into_iter().map(|place| under(1, place)).collect();
    };
    let given = |(at, line): (usize, &Expr)| {
        let returned = after_block(label, line).into_iter().map(|place| under(1, place));
        places_in(line).into_iter().chain(returned).map(move |place| under(at + 1, place)).collect::<Vec<_>>()
    };
    let lines = call.block.iter().flat_map(|block| &block.body).enumerate();
    of_client(label, inner).into_iter().map(|place| under(0, place)).chain(lines.flat_map(given)).collect()
}

/// What a stub returns once it has yielded.
fn after_block(label: &str, statement: &Expr) -> Option<Place> {
    let returning = statement.call()?.args.first()?.value.call().filter(|call| call.name == "and_return")?;
    let yielding = returning.receiver.as_ref()?.call().filter(|call| call.name == "and_yield")?;
    let message = yielding.receiver.as_ref()?.call()?.args.first()?.value.text()?;
    as_named(&returning.args.first()?.value).is_none().then(|| (vec![1], format!("{label} {message}")))
}

/// The values for a block that go by the names of its parameters, if there are any.
fn yielded(call: &Call) -> Option<Vec<Place>> {
    matches!(call.name.as_str(), "yield" | "and_yield").then_some(())?;
    let args = call.args.iter().zip(usize::from(call.receiver.is_some())..).filter(|(arg, _)| !arg.name.is_empty());
    Some(Vec::from_iter(args.map(|(arg, at)| (vec![at], format!("yielded {}", arg.name))))).filter(|it| !it.is_empty())
}

/// What a raised error answers to the messages that are stubbed on it.
fn told_by_error(part: &Expr) -> Vec<Place> {
    let receiving = part.call().filter(|call| call.name == "and_return").and_then(|it| it.receiver.as_ref()?.call());
    match receiving.and_then(|receiving| receiving.args.first()?.value.text()) {
        Some(message) => vec![(vec![1], format!("error {message}"))],
        None => among_children(part, told_by_error),
    }
}

fn among_children(part: &Expr, places: fn(&Expr) -> Vec<Place>) -> Vec<Place> {
    let children = part.children().into_iter().enumerate();
    children.flat_map(|(at, child)| places(child).into_iter().map(move |it| under(at, it))).collect()
}

/// `receive(message).and_return(text)`, on a real response.
fn gives_text(part: &Expr, message: &str) -> bool {
    let receiving = Expr::function("receive", [Expr::sym(message)]);
    part.call().is_some_and(|call| {
        call.receiver.as_ref() == Some(&receiving) && matches!(&call.args[..], [arg] if arg.value.text().is_some())
    })
}

/// A message that answers nil is a command.
fn answers(label: &str, double: &Call) -> Vec<Place> {
    let Some(Expr::Hash(pairs)) = double.args.get(1).map(|arg| &arg.value) else { return Vec::new() };
    let places = |(at, (name, answer)): (usize, &(Expr, Expr))| {
        let found = match answer {
            Expr::Nil => Vec::new(),
            _ if as_named(answer).is_some() => places_in(answer),
            _ => vec![(Vec::new(), format!("{label} {}", name.text().unwrap_or_default()))],
        };
        found.into_iter().map(move |place| under(at * 2 + 1, place))
    };
    pairs.iter().enumerate().flat_map(places).collect()
}

fn under(at: usize, (path, words): Place) -> Place {
    ([vec![at], path].concat(), words)
}
