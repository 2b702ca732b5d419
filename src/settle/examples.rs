//! One `it` for each thing that a witness does.

use super::bindings::{Bindings, reference};
use super::matchers::{comparable, matcher, nested, shown, words};
use super::sequels;
use crate::code::{Arg, Block, Expr, Pass};
use crate::english;
use crate::probe::Value;
use crate::ruby::MethodDef;
use crate::search::{Fact, RECEIVER, Witness, is_telling, part_of, weight};
use crate::spec::Example;

const MOST_UNCHANGED: usize = 2;

struct Writer<'a> {
    method: &'a MethodDef,
    witness: &'a Witness,
    bindings: &'a Bindings,
    subject: Expr,
}

/// Each example with the position of its fact. What `happy` changes and this witness does not is said so.
pub fn of(
    method: &MethodDef,
    witness: &Witness,
    happy: Option<&Witness>,
    bindings: &Bindings,
    subject: &str,
) -> Vec<(usize, Example)> {
    let sequel = witness.program.sequel.as_ref();
    let actual = sequel.map_or(Expr::name(subject), |sequel| sequels::spelled(sequel, subject, bindings));
    let writer = Writer { method, witness, bindings, subject: actual };
    let is_raising = witness.facts.iter().any(|fact| matches!(fact, Fact::Raises { .. }));
    let is_changed_if_happy = |on: &str, reader: &str| {
        happy
            .iter()
            .flat_map(|happy| &happy.facts)
            .any(|fact| matches!(fact, Fact::Changes { on: a, reader: b, .. } if a == on && b == reader))
    };
    let (mut unchanged, mut texts) = (0, Vec::new());
    let written = |(at, fact): (usize, &Fact)| {
        match fact {
            Fact::Prints { .. } if is_raising => return None,
            Fact::Keeps { on, reader, .. } if unchanged == MOST_UNCHANGED || !is_changed_if_happy(on, reader) => {
                return None;
            }
            Fact::Keeps { reader, .. } if reader.contains('.') => return None,
            Fact::Keeps { .. } => unchanged += 1,
            _ => {}
        }
        let fact = super::files::with_paths_named(super::rails::named(fact, &bindings.watched), bindings);
        let (text, body) = super::rails::example(&fact, &writer.subject, &bindings.watched)
            .or_else(|| super::files::example(&fact, &writer.subject))
            .or_else(|| super::rows::example(&fact, &writer.subject))
            .or_else(|| writer.example(&fact))
            .map(|example| sequel.into_iter().fold(example, |example, it| sequels::example(it, subject, example)))
            .filter(|(text, _)| !texts.contains(text))?;
        texts.push(text.clone());
        Some((at, Example::It { text, body }))
    };
    witness.facts.iter().enumerate().filter_map(written).collect()
}

fn expect(actual: Expr, matcher: Expr) -> Expr {
    Expr::function("expect", [actual]).command("to", matcher)
}

/// The few keys or items that a collection gained, if nothing else about it changed.
fn added(from: &Value, to: &Value) -> Option<String> {
    let gained: Vec<String> = match (from, to) {
        (Value::Hash(old), Value::Hash(new)) => new.strip_prefix(&old[..])?.iter().map(|(key, _)| words(key)).collect(),
        (Value::Array(old), Value::Array(new)) => new.strip_prefix(&old[..])?.iter().map(words).collect(),
        _ => return None,
    };
    Some(english::list(&gained, "and")).filter(|text| (1..=60).contains(&text.len()))
}

fn printing(stream: &str, text: &Expr) -> Expr {
    Expr::function("output", [text.clone()]).send(&format!("to_{stream}"), [])
}

impl Writer<'_> {
    fn calling(&self, verb: &str, matcher: Expr) -> Vec<Expr> {
        vec![Expr::function("expect", []).with_block(Block::of(self.subject.clone())).command(verb, matcher)]
    }

    /// The spec's name for a watched object, and its words.
    fn object(&self, watched: &str) -> Option<(Expr, String)> {
        let name = self.bindings.watched.get(watched)?;
        Some((reference(name), english::class_noun(name)))
    }

    fn example(&self, fact: &Fact) -> Option<(String, Vec<Expr>)> {
        let subject = self.subject.clone();
        Some(match fact {
            Fact::Returns(value @ Value::Sequence(items, ends)) => {
                let taken = if *ends {
                    subject.send("to_a", [])
                } else {
                    subject.send("first", [Expr::Int(items.len() as i64)])
                };
                (format!("returns {}", words(value)), vec![expect(taken, matcher(&Value::Array(items.clone())))])
            }
            Fact::Returns(value) => (
                format!(
                    "{} {}",
                    if self.method.is_constructor() && self.witness.program.sequel.is_none() {
                        "builds"
                    } else {
                        "returns"
                    },
                    words(value)
                ),
                vec![expect(subject, matcher(value))],
            ),
            Fact::ReturnsSame(watched) => {
                let (object, name) = self.object(watched)?;
                (
                    format!("returns {}", if watched == RECEIVER { "itself" } else { &name }),
                    vec![expect(subject, Expr::function("be", [object]))],
                )
            }
            Fact::Raises { class, message, status } => self.raising(class, message.as_ref(), *status),
            Fact::Changes { on, reader, from, to, .. } => self.changing(on, reader, from, to)?,
            Fact::Keeps { on, reader, value } => {
                let (change, name) = self.change(on, reader)?;
                (format!("does not change {name}"), self.calling("not_to", change.send("from", [value.clone()])))
            }
            Fact::Prints { stream, text } => {
                let said =
                    text.text().or(part_of(text)).and_then(|text| shown(&Value::Literal(Expr::str(text.trim_end()))));
                (
                    format!("prints {}to {stream}", said.map(|said| said + " ").unwrap_or_default()),
                    self.calling("to", printing(stream, text)),
                )
            }
            Fact::Yields(calls) => self.yielding(calls)?,
            Fact::Sends { to, name, args, times, turn } => {
                let (target, noun) = self.object(to).unwrap_or_else(|| {
                    (if to.starts_with('$') { Expr::Raw(to.clone()) } else { Expr::constant(to) }, to.clone())
                });
                let mut received = Expr::function("have_received", [Expr::sym(name)]);
                let tells = |arg: &Value| arg.literal().is_some() || name == "request" && is_telling(arg);
                let mut text = match name.as_str() {
                    "`" => "runs the command".into(),
                    _ if to == RECEIVER => format!("calls {name}"),
                    _ => format!("calls {name} on {noun}"),
                };
                if let Some(turn) = turn {
                    let place = || format!("for the {} time", ["first", "second", "third"][turn.number]);
                    text = match shown(&args[turn.key]) {
                        Some(command) if name == "`" => format!("runs {command}"),
                        key => format!("{text} {}", key.map_or_else(place, |key| format!("with {key}"))),
                    };
                }
                match if turn.is_some() { 1 } else { *times } {
                    0 => {
                        let unsent = Expr::function("expect", [target]).command("not_to", received);
                        return Some((text.replacen("calls", "does not call", 1), vec![subject, unsent]));
                    }
                    1 if args.iter().any(tells) => received = received.send("with", args.iter().map(nested)),
                    1 => {}
                    // How often an object is asked for something that takes nothing is no part of what it is for.
                    _ if args.is_empty() => received = received.send("at_least", [Expr::sym("twice")]),
                    2 => (text, received) = (format!("{text} twice"), received.send("twice", [])),
                    times => {
                        let counted = received.send("exactly", [Expr::Int(times as i64)]).send("times", []);
                        (text, received) = (format!("{text} {times} times"), counted)
                    }
                }
                (text, vec![subject, expect(target, received)])
            }
        })
    }

    fn raising(&self, class: &str, message: Option<&Expr>, status: Option<i64>) -> (String, Vec<Expr>) {
        let (mut text, mut matcher) = match (status, message) {
            (_, Some(Expr::Array(thrown))) => {
                (format!("throws {}", thrown[0]), Expr::function("throw_symbol", thrown.iter().cloned()))
            }
            (Some(status), _) => {
                let error = Value::Object {
                    class: None,
                    readings: vec![crate::probe::Reading {
                        name: "status".into(),
                        rank: 1,
                        value: Value::Literal(Expr::Int(status)),
                    }],
                };
                let exit = Expr::function("an_instance_of", [Expr::constant(class)]).send("and", [nested(&error)]);
                (format!("exits with status {status}"), Expr::function("raise_error", [exit]))
            }
            (None, _) => {
                // An error that was given no message has its class's name for one.
                let message = message.filter(|text| text.text() != Some(class)).cloned().map(|text| match class {
                    // Ruby 3.1 adds lines of source and of suggestions to theirs.
                    "NameError" | "NoMethodError" => Expr::function("a_string_starting_with", [text]),
                    _ => text,
                });
                let matcher = Expr::function("raise_error", [Expr::constant(class)].into_iter().chain(message));
                (format!("raises {}", english::class_name(class)), matcher)
            }
        };
        for fact in &self.witness.facts {
            if let Fact::Prints { stream, text: printed } = fact {
                text += &format!(" and prints to {stream}");
                matcher = matcher.send("and", [printing(stream, printed)]);
            }
        }
        (text, self.calling("to", matcher))
    }

    /// The call that a reader such as `[](arg_key)` stands for, and the words for its argument.
    fn lookup(&self, object: &Expr, reader: &str) -> Option<(Expr, String)> {
        let (name, key) = reader.strip_suffix(')')?.split_once("(arg_")?;
        let (key, words) = self.object(&format!("arg_{key}"))?;
        Some((object.clone().send(name, [key]), words))
    }

    fn change(&self, on: &str, reader: &str) -> Option<(Expr, String)> {
        let (object, noun) = self.object(on)?;
        if let Some((lookup, key)) = self.lookup(&object, reader) {
            return Some((
                Expr::function("change", []).with_block(Block::of(lookup)),
                format!("what it has for {key}"),
            ));
        }
        Some(match (reader, on == RECEIVER) {
            ("", _) => (Expr::function("change", []).with_block(Block::of(object)), noun),
            (_, true) => (Expr::function("change", [object, Expr::sym(reader)]), reader.to_owned()),
            (_, false) => (Expr::function("change", [object, Expr::sym(reader)]), format!("{noun} {reader}")),
        })
    }

    fn changing(&self, on: &str, reader: &str, from: &Value, to: &Value) -> Option<(String, Vec<Expr>)> {
        let (mut change, name) = self.change(on, reader)?;
        let text = match shown(from).zip(shown(to)) {
            Some((from, to)) => format!("changes {name} from {from} to {to}"),
            None => added(from, to)
                .map_or_else(|| format!("changes {name} to {}", words(to)), |added| format!("adds {added} to {name}")),
        };
        let (object, _) = self.object(on)?;
        let lookup = self.lookup(&object, reader).map(|(lookup, _)| lookup);
        // `change` cannot see inside an object that stays the same one, nor ask for a key that is refused at first.
        if comparable(to).is_none() || lookup.is_some() && *from == Value::Unknown {
            let read = lookup.unwrap_or_else(|| if reader.is_empty() { object } else { object.send(reader, []) });
            return Some((text, vec![self.subject.clone(), expect(read, matcher(to))]));
        }
        if comparable(from).is_some() && weight(from) <= 4 {
            change = change.send("from", [nested(from)]);
        }
        Some((text, self.calling("to", change.send("to", [nested(to)]))))
    }

    fn yielding(&self, calls: &[Value]) -> Option<(String, Vec<Expr>)> {
        let Some(Expr::Call(mut call)) = self.bindings.subject.clone() else { return None };
        call.block = None;
        call.args.push(Arg { pass: Pass::Block, ..Arg::positional(Expr::name("block")) });
        let unwrapped = |given: &Value| match given {
            Value::Array(items) if items.len() == 1 => items[0].clone(),
            other => other.clone(),
        };
        let (text, matcher) = match calls {
            [Value::Array(items)] if items.is_empty() => {
                ("yields".to_owned(), Expr::function("yield_with_no_args", []))
            }
            [Value::Array(items)] => (
                format!("yields {}", english::list(&items.iter().map(words).collect::<Vec<_>>(), "and")),
                Expr::function("yield_with_args", items.iter().map(nested)),
            ),
            _ => (
                format!("yields {} times", calls.len()),
                Expr::function("yield_successive_args", calls.iter().map(|given| nested(&unwrapped(given)))),
            ),
        };
        let probe = Block { params: vec!["block".into()], body: vec![Expr::Call(call)] };
        Some((text, vec![Expr::function("expect", []).with_block(probe).command("to", matcher)]))
    }
}
