//! Learns from operands: where the code compared one of our inputs with something, that something is worth a try.

use super::lookups::{LOOKUPS, MAX_MEMBERS, with_keys_for_object};
use super::{Inventor, bytes, dates, stand_ins};
use crate::code::{Call, Expr, Regex};
use crate::goals::{ASKS_ITSELF, Tap};
use crate::probe::{Operands, Value};
use crate::ruby::ParamKind;
use crate::search::knowledge::{self, Knowledge};
use crate::search::moments::clear_of;
use crate::search::program::{Program, Stub, position_in};
use std::collections::BTreeSet;

const MAX_FIELDS: i64 = 12;
const MAX_FLIPS: usize = 4;
/// In characters.
const LONGEST: f64 = 70_000.0;
const MOST_ITEMS: f64 = 1001.0;

impl Inventor<'_> {
    /// Programs that answer one tap. `members` of a table are each tried in place of the key.
    pub fn answering(&mut self, program: &Program, operands: &Operands) -> Vec<Program> {
        [self.with_class_named(program, operands), self.with_operand(program, operands)].concat()
    }

    pub(super) fn with_operand(&mut self, program: &Program, (tap, left, right): &Operands) -> Vec<Program> {
        let tap = &self.knowledge.goals.taps[*tap];
        let name = tap.name.as_str();
        let Some(b) = right.literal() else {
            return match left {
                Value::Keys(members) if LOOKUPS.contains(&name) => with_keys_for_object(program, members),
                _ => Vec::new(),
            };
        };
        if name == ASKS_ITSELF {
            return Vec::from_iter(b.text().and_then(|message| self.with_hook(program, message)));
        }
        if let Value::Keys(members) | Value::Array(members) = left
            && LOOKUPS.contains(&name)
        {
            let (known, is_hash) = (members.iter().filter_map(Value::literal), matches!(left, Value::Keys(_)));
            let holder = tap.holder.as_deref().filter(|_| !is_hash && !members.contains(right) && b.text().is_some());
            let listed = holder.map(|holder| self.with_listed(program, holder, &b)).unwrap_or_default();
            return [listed, self.looked_up(program, known.collect(), is_hash, &b)].concat();
        }
        let Some(a) = subject(tap, left) else {
            let asked = b.text().filter(|_| name == "respond_to?" && self.knowledge.facts.rails.is_none());
            let Some(message) = asked else { return Vec::new() };
            return [self.with_answer(program, message), self.with_class_answer(program, message)].concat();
        };
        match (name, &a, &b) {
            (_, Expr::Regex(_), text) => self.matching(program, text, &a),
            (_, text, Expr::Regex(_)) => self.matching(program, text, &b),
            ("is_a?" | "kind_of?" | "instance_of?" | "when", value, Expr::Const(class))
            | ("===", Expr::Const(class), value) => {
                let made = self.real(class, &self.knowledge.shape(&[]));
                let others = made.into_iter().chain(self.wrapped(value, class));
                others.flat_map(|other| replaced(program, value, &other)).collect()
            }
            ("const_get" | "const_defined?", Expr::Const(module), name) => self.naming(program, module, name),
            ("respond_to?", value, name) => {
                let message = name.text().unwrap_or_default();
                let to_all = self.responding_to_all(program, value, message);
                [to_all, self.responding(program, value, message), self.with_class_answer(program, message)].concat()
            }
            (_, value, Expr::Range { low, high, .. }) | (_, Expr::Range { low, high, .. }, value) => {
                let bounds = [low, high].into_iter().flat_map(|end| ordered(self.knowledge, program, value, end));
                let recent = [low, high].map(|end| self.with_recent(program, tap, value, end)).concat();
                recent.into_iter().chain(self.with_code(program, value, low)).chain(bounds).collect()
            }
            (_, _, _) if a.number().is_some() && b.number().is_some() => {
                let (fields, characters) = (self.with_fields(program, &a, &b), self.with_code(program, &a, &b));
                let recent = self.with_recent(program, tap, &a, &b);
                let bounds = [(&a, &b), (&b, &a)].map(|(seen, bound)| ordered(self.knowledge, program, seen, bound));
                [recent, characters, self.with_digits(program, &b), bounds.concat(), fields, self.worn(program, &a, &b)]
                    .concat()
            }
            ("<" | "<=" | ">" | ">=" | "between?", ..)
                if dates::moved(&a, 0, 0).and(dates::moved(&b, 0, 0)).is_some() =>
            {
                let near = |(seen, bound): (&Expr, &Expr)| {
                    let days = [0, 1, -1].into_iter().filter_map(|days| dates::moved(bound, 0, days));
                    days.flat_map(|day| replaced(program, seen, &day)).collect::<Vec<_>>()
                };
                [(&a, &b), (&b, &a)].map(near).concat()
            }
            ("==" | "!=" | "eql?", Expr::Const(_), Expr::Const(_)) if a != b => {
                [with_class(program, &a, &b), with_class(program, &b, &a)].into_iter().flatten().collect()
            }
            ("==" | "!=" | "eql?" | "when" | "===" | "casecmp" | "casecmp?", ..) if a == b => {
                replaced(program, &a, &if matches!(a, Expr::Sym(_)) { Expr::sym("other") } else { Expr::str("other") })
            }
            ("==" | "!=" | "eql?" | "when" | "===" | "casecmp" | "casecmp?", ..) => {
                [replaced(program, &a, &b), replaced(program, &b, &a)].concat()
            }
            ("[]", Expr::Str(_), Expr::Str(_)) if is_an_entry(program, &a) => {
                let nested = Expr::Hash(vec![(b.clone(), self.under_key(&self.knowledge.shape(&[]), &b, 1))]);
                replaced(program, &a, &nested)
            }
            (_, Expr::Str(text), Expr::Str(part)) => {
                let spliced = match name {
                    "start_with?" => vec![format!("{part}{text}")],
                    "end_with?" => vec![format!("{text}{part}")],
                    _ => vec![format!("{text}{part}item"), format!("{text}{part}")],
                };
                spliced.into_iter().flat_map(|text| replaced(program, &a, &Expr::Str(text))).collect()
            }
            _ => Vec::new(),
        }
    }

    /// An object of the project that is built from the value. It may get as far as the value has.
    fn wrapped(&self, value: &Expr, class: &str) -> Option<Expr> {
        let constructor = self.knowledge.lookup(class, true, "new").filter(|_| self.knowledge.facts.rails.is_none())?;
        let definition = &self.knowledge.index.methods[constructor];
        let (_, others) = definition.def.params.split_first()?;
        others.iter().all(|it| it.default.is_some() || it.kind != ParamKind::Positional).then_some(())?;
        let values = [Some(value.clone())].into_iter().chain(others.iter().map(|_| None)).collect();
        Some(Call::new(Some(Expr::constant(class)), "new", knowledge::arguments(definition, values)).into())
    }

    /// A program with what a tap asks for in any place that it suits, for when the code has worked its operand out.
    pub fn guessing(&mut self, program: &Program, (tap, left, right): &Operands) -> Option<Program> {
        let left = subject(&self.knowledge.goals.taps[*tap], left);
        let is_unread = left == Some(Expr::Int(0)) && self.focus.iter().any(|it| self.knowledge.reads_lines(*it));
        let has_run_out = left.as_ref().is_some_and(|left| *left == Expr::Nil || left.text() == Some(""));
        let wanted = match (left, right.literal()?) {
            (Some(pattern @ Expr::Regex(_)), _) | (_, pattern @ Expr::Regex(_)) => Expr::Str(self.as_text(&pattern)?),
            (_, Expr::Int(number)) => {
                Expr::Int(clear_of(self.knowledge, number as f64).map_or(number, |it| it[0] as i64))
            }
            (_, wanted) => wanted,
        };
        if is_unread && matches!(wanted, Expr::Int(1..)) && self.dice.percent(50) {
            return continued(program, &format!("\n{wanted}"));
        }
        if let Expr::Str(more) = &wanted
            && has_run_out
            && self.dice.percent(50)
        {
            return continued(program, more);
        }
        let parts = program.parts();
        let kind = |value: &Expr| (value.text().is_some(), value.number().is_some());
        let suits = |at: &usize| kind(parts[*at]) == kind(&wanted) && kind(&wanted) != (false, false);
        let naming = parts.iter().filter_map(|part| stand_ins::as_double(part)).map(|double| &double.args[0].value);
        let naming: Vec<&Expr> =
            naming.chain(parts.iter().flat_map(|it| super::answers_of(it)).map(|it| it.0)).collect();
        let is_input = |at: &usize| naming.iter().all(|name| !std::ptr::eq(*name, parts[*at]));
        let at = *self.dice.pick(&(0..parts.len()).filter(suits).filter(is_input).collect::<Vec<_>>())?;
        let value = match (parts[at], wanted.text()) {
            (Expr::Str(text), Some(part)) if self.dice.percent(60) => Expr::Str(self.spliced(text, part)),
            _ => wanted,
        };
        Some(program.with_part(at, value))
    }

    fn matching(&mut self, program: &Program, subject: &Expr, pattern: &Expr) -> Vec<Program> {
        let mut found = Vec::new();
        for attempt in 0..3 {
            let Some(sample) = self.as_text(pattern) else { break };
            if subject.text() == Some("") && attempt > 0 {
                found.extend(continued(program, &format!("{}{sample}", if attempt == 1 { "" } else { "\n" })));
                continue;
            }
            if let Some(rest) = after_first_token(subject, pattern).filter(|_| attempt == 0) {
                found.extend(replaced(program, subject, &Expr::Str(format!("{sample}{rest}"))));
            }
            let text = if attempt == 2 { format!("{} {sample}", subject.text().unwrap_or_default()) } else { sample };
            found.extend(replaced(program, subject, &Expr::Str(text)));
        }
        found
    }

    /// Programs with a text of `wanted` fields, where a mark in the code or the end of a line splits it into `seen`.
    pub(super) fn with_fields(&self, program: &Program, seen: &Expr, wanted: &Expr) -> Vec<Program> {
        let (&Expr::Int(seen @ 1..), &Expr::Int(wanted @ ..=MAX_FIELDS)) = (seen, wanted) else { return Vec::new() };
        let splitting = self.focus.iter().filter(|method| seen < wanted && self.knowledge.splits_text(**method));
        let reads_lines = seen <= wanted && self.focus.iter().any(|method| self.knowledge.reads_lines(*method));
        let literals = splitting.flat_map(|method| &self.knowledge.literals[*method]).filter_map(Expr::text);
        let marks: BTreeSet<&str> =
            literals.filter(|it| it.len() == 1 && !it.contains(char::is_alphanumeric)).collect();
        let texts = program.parts().into_iter().enumerate().filter(|(_, part)| matches!(part, Expr::Str(_)));
        let mut texts: Vec<(usize, &str)> = texts.filter_map(|(at, part)| Some((at, part.text()?))).collect();
        texts.sort_by_key(|(_, text)| reads_lines && !text.contains(' '));
        let mut found = Vec::new();
        for (at, text) in texts {
            for count in [wanted, wanted + 1].into_iter().filter(|_| reads_lines && text.lines().count() as i64 == seen)
            {
                let longer =
                    (seen + 1..=count).fold(text.trim_end().to_owned(), |text, line| format!("{text}\nline {line}"));
                found.push(program.with_part(at, Expr::Str(longer)));
            }
            // The code may have taken the first field off before it counts.
            for mark in marks.iter().filter(|mark| (seen..=seen + 1).contains(&(text.split(*mark).count() as i64))) {
                let longer = (seen + 1..=wanted).fold(text.to_owned(), |text, field| format!("{text}{mark}{field}"));
                found.push(program.with_part(at, Expr::Str(longer)));
            }
        }
        found.into_iter().take(3).collect()
    }

    /// Programs with so many digits for a text, where the code keeps nothing else of one.
    fn with_digits(&self, program: &Program, count: &Expr) -> Vec<Program> {
        let is_sieve = |it: &Expr| match it {
            Expr::Regex(pattern) => [r"\D", "[^0-9", r"[^\d"].iter().any(|start| pattern.source.starts_with(start)),
            _ => it.text() == Some("^0-9"),
        };
        let Expr::Int(count @ 3..=19) = count else { return Vec::new() };
        let constructor = program.receiver.as_ref().and_then(|it| self.knowledge.construction(it)).map(|(_, id)| id);
        if !self.focus.iter().chain(&constructor).any(|method| self.knowledge.literals[*method].iter().any(is_sieve)) {
            return Vec::new();
        }
        let digits = Expr::Str("4155550123".chars().cycle().take(*count as usize).collect());
        let texts = program.parts().into_iter().enumerate().filter(|(_, part)| matches!(part, Expr::Str(_)));
        texts.take(2).map(|(at, _)| program.with_part(at, digits.clone())).collect()
    }

    /// Programs that name each class of a module, where the code looks one up.
    fn naming(&self, program: &Program, module: &str, name: &Expr) -> Vec<Program> {
        let all = self.knowledge.index.classes.keys();
        if matches!(module, "Object" | "Kernel") && self.knowledge.facts.rails.is_none() {
            let deepest = all.clone().min_by_key(|class| std::cmp::Reverse(class.matches("::").count()));
            let known = all.take(1).chain(deepest).map(String::as_str).chain(["String", "File::Stat"]);
            return known.flat_map(|other| replaced(program, name, &Expr::str(other)).into_iter().take(1)).collect();
        }
        let classes = all.filter_map(|class| class.strip_prefix(module)?.strip_prefix("::"));
        let spellings = classes
            .filter(|class| !class.contains("::"))
            .take(MAX_MEMBERS / 2)
            .flat_map(|class| [crate::english::snake_case(class), class.to_owned()]);
        spellings.flat_map(|other| replaced(program, name, &Expr::Str(other)).into_iter().take(1)).collect()
    }

    /// The program with each of its flags in turn the other way, and with nil for what each stubbed class gives,
    /// or its double, as a test of truth has no operand to learn from.
    pub fn flipped(&self, program: &Program) -> Vec<Program> {
        let isolating = program.stubs.iter().filter(|stub| stub.isolates && stub.name != "new");
        let parts = program.parts();
        let doubles = parts.iter().copied().filter(|part| self.pool.is_isolating && stand_ins::is_verified(part));
        let plain = doubles.flat_map(stand_ins::answers_of).map(|(_, answer)| answer).filter(|it| it.is_scalar());
        let answers_that = |test: fn(&knowledge::Shape) -> bool| {
            let all = parts.iter().copied().flat_map(stand_ins::answers_of);
            let fits = move |name: &Expr| name.text().is_some_and(|it| test(&self.knowledge.answer(None, it)));
            all.filter(move |(name, _)| fits(name)).map(|(_, answer)| answer)
        };
        let answers = isolating.flat_map(Stub::inputs).map(|(_, answer)| answer);
        let answers: Vec<&Expr> = answers.chain(plain).chain(answers_that(|it| it.is_optional)).collect();
        let flags = parts.iter().enumerate().filter_map(|(at, part)| match part {
            Expr::Bool(flag) => Some(program.with_part(at, Expr::Bool(!flag))),
            Expr::Nil => None,
            _ => position_in(&answers, part).map(|_| program.with_part(at, Expr::Nil)),
        });
        // What becomes of these, the flow has not shown.
        let unknown = answers_that(|it| it.is_unused()).filter(|it| matches!(it, Expr::Str(_)));
        let unknown = unknown.filter_map(|it| Some(program.with_part(position_in(&parts, it)?, Expr::Nil)));
        flags.chain(unknown).take(if self.pool.is_isolating { MAX_FLIPS * 3 } else { MAX_FLIPS }).collect()
    }
}

/// Whether a hash holds the value. Code that indexes such a one means a hash inside that, and no part of a text.
fn is_an_entry(program: &Program, value: &Expr) -> bool {
    program.parts().into_iter().any(|part| matches!(part, Expr::Hash(pairs) if pairs.iter().any(|it| it.1 == *value)))
}

/// A lexer matches the start of what it has yet to read, and the parser wants the rest as well.
fn after_first_token<'a>(subject: &'a Expr, pattern: &Expr) -> Option<&'a str> {
    let Expr::Regex(Regex { source, .. }) = pattern else { return None };
    let is_for_start = source.starts_with("\\A") && !source.ends_with("\\z") && !source.ends_with("\\Z");
    let text = subject.text().filter(|_| is_for_start)?;
    text.strip_prefix(super::tokens(text).first()?).filter(|rest| !rest.is_empty())
}

/// The left operand, or the pattern that the source has in its place.
fn subject(tap: &Tap, left: &Value) -> Option<Expr> {
    tap.pattern.clone().map(Expr::Regex).or_else(|| left.literal())
}

/// The program with another class for an argument that is a class.
pub(super) fn with_class(program: &Program, old: &Expr, new: &Expr) -> Option<Program> {
    let mut changed = program.clone();
    changed.args.iter_mut().find(|arg| arg.value == *old)?.value = new.clone();
    Some(changed)
}

fn spelled(value: &Expr) -> Option<String> {
    value
        .text()
        .map(str::to_owned)
        .or_else(|| if let Expr::Int(number) = value { Some(number.to_string()) } else { None })
}

/// The program with `new` wherever `old` seems to have come from: a whole input, or a stretch of a string.
pub(super) fn replaced(program: &Program, old: &Expr, new: &Expr) -> Vec<Program> {
    let parts = program.parts();
    let whole = parts
        .iter()
        .enumerate()
        .filter(|(_, part)| **part == old && !matches!(part, Expr::Const(_)))
        .map(|(at, _)| program.with_part(at, new.clone()));
    let mut found: Vec<Program> = whole.take(3).collect();
    // A name that is given twice is often one thing, which is added and then asked for.
    found.extend((found.len() > 1 && old.text().is_some()).then(|| renamed(program, old, new)).flatten());
    found.extend(bytes::retuned(program, old, new));
    let (Some(old_text), Some(new_text), true) = (spelled(old), spelled(new), found.is_empty()) else { return found };
    for (at, part) in parts.iter().enumerate().filter(|_| !old_text.is_empty()) {
        let Some(text) = part.text() else { continue };
        // So is a word that opens a passage and closes it.
        if old_text.len() > 1 && old_text.chars().all(char::is_alphabetic) && text.matches(&old_text).count() == 2 {
            found.push(program.with_part(at, Expr::Str(text.replace(&old_text, &new_text))));
        }
        let (haystack, needle) = (text.to_ascii_lowercase(), old_text.to_ascii_lowercase());
        let is_inside_word =
            |start: usize| needle.starts_with(char::is_alphanumeric) && text[..start].ends_with(char::is_alphanumeric);
        let mut starts: Vec<usize> = haystack.match_indices(&needle).map(|(start, _)| start).collect();
        // A number that the code saw is not the middle of a longer one.
        starts.retain(|start| !matches!(old, Expr::Int(_)) || !is_among_digits(text, *start, needle.len()));
        starts.sort_by_key(|start| (is_inside_word(*start), text[..*start].trim_end_matches('/').ends_with('<')));
        for start in starts.into_iter().take(2) {
            let edited = format!("{}{new_text}{}", &text[..start], &text[start + needle.len()..]);
            let edited = if matches!(part, Expr::Sym(_)) { Expr::Sym(edited) } else { Expr::Str(edited) };
            // The name of a file stands where it is written and where it is read.
            let is_repeated = parts[at + 1..].contains(part);
            found.extend(is_repeated.then(|| renamed(program, part, &edited)).flatten());
            found.push(program.with_part(at, edited));
        }
    }
    found.truncate(3);
    found
}

/// The program with more at the end of its longest text, for code that has read all there is and asks for more.
fn continued(program: &Program, more: &str) -> Option<Program> {
    let texts = program.parts().into_iter().enumerate().filter(|(_, part)| matches!(part, Expr::Str(_)));
    let (at, text) = texts.filter_map(|(at, part)| Some((at, part.text()?))).max_by_key(|(_, text)| text.len())?;
    Some(program.with_part(at, Expr::Str(format!("{text}{more}"))))
}

/// The program with `new` in every place of the scalar `old`.
fn renamed(program: &Program, old: &Expr, new: &Expr) -> Option<Program> {
    let places = program.parts().into_iter().enumerate().filter(|(_, part)| *part == old).map(|(at, _)| at);
    new.is_scalar().then(|| places.fold(program.clone(), |program, at| program.with_part(at, new.clone())))
}

fn is_among_digits(text: &str, start: usize, length: usize) -> bool {
    text[..start].ends_with(|c: char| ('1'..='9').contains(&c)) && text[start + length..].starts_with(char::is_numeric)
}

/// Programs that bring the number `seen` to `bound` and to either side of it. It may be an input, a size or a sum.
fn ordered(knowledge: &Knowledge, program: &Program, seen: &Expr, bound: &Expr) -> Vec<Program> {
    let (Some(from), Some(to)) = (seen.number(), bound.number()) else { return replaced(program, seen, bound) };
    let targets = clear_of(knowledge, to).map_or(vec![to, to + 1.0, to - 1.0], Vec::from);
    let targets = targets.into_iter().filter(|target| *target != from && target.abs() < 1e15);
    let number = |value: f64| if value.fract() == 0.0 { Expr::Int(value as i64) } else { Expr::float(value) };
    let direct: Vec<Program> = targets.clone().flat_map(|target| replaced(program, seen, &number(target))).collect();
    let mut found = Vec::new();
    for (at, part) in program.parts().into_iter().enumerate() {
        for target in targets.clone() {
            let length = Some(target as usize).filter(|_| (0.0..=80.0).contains(&target));
            let changed = match (part, length) {
                (Expr::Str(text), Some(length)) if text.chars().count() == from as usize => {
                    Expr::Str(text.chars().chain("abcdefghij".chars().cycle()).take(length).collect())
                }
                (Expr::Str(text), None)
                    if text.chars().count() == from as usize && (0.0..=LONGEST).contains(&target) =>
                {
                    Expr::str("a").send("*", [Expr::Int(target as i64)])
                }
                (Expr::Array(items), Some(length @ ..=8)) if items.len() == from as usize => Expr::Array(
                    items
                        .iter()
                        .cloned()
                        .chain(items.last().into_iter().cloned().cycle().take(8))
                        .chain((1..).map(Expr::Int))
                        .take(length)
                        .collect(),
                ),
                (Expr::Array(items), _) if items.len() == from as usize && (9.0..=MOST_ITEMS).contains(&target) => {
                    let item = items.first().cloned().unwrap_or(Expr::str("sample"));
                    Expr::Array(vec![item]).send("*", [Expr::Int(target as i64)])
                }
                (Expr::Int(value), _) if direct.is_empty() && found.len() < 6 => {
                    number(*value as f64 + (target - from).round())
                }
                _ => continue,
            };
            found.push(program.with_part(at, changed));
        }
    }
    [direct, found].concat()
}
