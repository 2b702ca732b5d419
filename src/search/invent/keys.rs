//! Gives a hash the keys that were wanted of it: by another library, in an error, or with a certain value.

use super::repairs::roles;
use super::{Inventor, missed_key};
use crate::code::Expr;
use crate::english;
use crate::probe::{Operands, Raised, Reply, Value};
use crate::search::knowledge::{Sort, plausible};
use crate::search::program::{Program, position_in};
use regex::Regex;
use std::sync::LazyLock;

const MAX_PLACES: usize = 3;
const MAX_NAMED: usize = 4;
/// For each key.
const MAX_VALUES: usize = 2;
const VERBS: [&str; 4] = ["PUT", "PATCH", "DELETE", "OPTIONS"];

static QUOTED_NAME: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?:^|\s)['"`:+]([a-z][a-z_]+)\b"#).expect("a valid pattern"));
static WANT: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?i)\b(required|missing|mandatory)\b").expect("a valid pattern"));

impl Inventor<'_> {
    /// Programs with one such key each, if its name suggests a value. That which the error names comes first.
    pub fn with_asked_keys(&self, program: &Program, reply: &Reply) -> Vec<Program> {
        let (parts, roles) = (program.parts(), roles(program));
        let message = reply.error.as_ref().and_then(|error| error.message.literal());
        let is_blamed = |key: &Expr| {
            message.as_ref().and_then(Expr::text).zip(key.text()).is_some_and(|(it, key)| it.contains(key))
        };
        let mut asked: Vec<_> = reply.asked.iter().filter_map(|(name, key)| Some((name, key.literal()?))).collect();
        asked.sort_by_key(|(_, key)| !is_blamed(key));
        let mut found = Vec::new();
        for (name, key) in asked {
            let hash = roles.iter().find(|(role, _)| name.split_once('_').is_some_and(|(_, own)| own == *role));
            let at = hash.and_then(|(_, hash)| position_in(&parts, hash));
            let Some((at, Expr::Hash(pairs))) = at.map(|at| (at, parts[at])) else { continue };
            let values = self.values_under(&key.text().unwrap_or_default().to_lowercase(), is_blamed(&key));
            let with = |value| program.with_part(at, extended(pairs, &[(key.clone(), value)]));
            found.extend(values.into_iter().map(with));
        }
        found
    }

    /// Where a key was missed and the nil then compared with a value, programs in which the key has that value.
    pub fn with_compared_entries(&self, program: &Program, operands: &[Operands]) -> Vec<Program> {
        let mut found = Vec::new();
        for (lookup, (_, left, right)) in
            operands.iter().zip(operands.iter().skip(1)).filter(|_| self.knowledge.facts.rails.is_none())
        {
            let wanted = right.literal().filter(|it| left.literal() == Some(Expr::Nil) && it.text().is_some());
            let (Some((key, wanted)), Value::Keys(seen)) = (missed_key(self.knowledge, lookup).zip(wanted), &lookup.1)
            else {
                continue;
            };
            let is_it =
                |pairs: &[(Expr, Expr)]| pairs.iter().map(|it| Some(it.0.clone())).eq(seen.iter().map(Value::literal));
            let hashes = program.parts().into_iter().enumerate().filter_map(|(at, part)| match part {
                Expr::Hash(pairs) if is_it(pairs) => Some((at, extended(pairs, &[(key.clone(), wanted.clone())]))),
                _ => None,
            });
            found.extend(hashes.map(|(at, hash)| program.with_part(at, hash)));
        }
        found.truncate(MAX_NAMED);
        found
    }

    /// The most usual, and each that the code asks after by a predicate, as `delete?` does after "DELETE".
    fn values_under(&self, key: &str, is_needed: bool) -> Vec<Expr> {
        if key.ends_with("input") {
            return vec![Expr::constant("StringIO").send("new", [])];
        }
        let is_asked = |value: &Expr| {
            let predicate = format!("{}?", value.text().unwrap_or_default().to_lowercase());
            self.knowledge.calls_in(&self.focus).iter().any(|call| call.name == predicate)
        };
        let mut values = plausible(key);
        values.extend(english::words(key).ends_with(" method").then_some(VERBS.map(Expr::str)).into_iter().flatten());
        let others = values.split_off(values.len().min(MAX_VALUES));
        values.extend(others.into_iter().filter(is_asked));
        values.extend((is_needed && values.is_empty()).then(|| Expr::str("sample")));
        values
    }

    /// Where the error has names, as in "option 'size' is required", each hash gets those keys: all, and each of the first two.
    /// A library's class may ask for them too, where the project's inherits from that.
    pub(super) fn with_named_keys(&mut self, program: &Program, error: &Raised) -> Vec<Program> {
        let parts = program.parts();
        let mut keys = self.named_in(error);
        keys.retain(|key| parts.iter().all(|part| part.text() != key.text()));
        keys.truncate(MAX_NAMED);
        let (mut found, is_hash) = (Vec::new(), |sort: &Sort| *sort == Sort::named("Hash"));
        let mut places = if keys.is_empty() { Vec::new() } else { self.arguments_where(program, is_hash) };
        if places.is_empty() && !keys.is_empty() {
            places.extend(parts.iter().position(|part| matches!(part, Expr::Hash(_))).map(|at| (at, String::new())));
        }
        for (at, role) in places {
            let (Expr::Hash(pairs), shape) = (parts[at], self.knowledge.named(&role)) else { continue };
            let mut pair = |key: &Expr| match key.text().is_some_and(english::is_plural) && !self.knowledge.is_key(key)
            {
                true => (key.clone(), Expr::Array(vec![Expr::sym("name")])),
                false => (key.clone(), self.under_key(&shape, key, 1)),
            };
            let added: Vec<_> = keys.iter().map(&mut pair).collect();
            let with = |added: &[(Expr, Expr)]| program.with_part(at, extended(pairs, added));
            found.extend((added.len() > 1).then(|| with(&added)));
            found.extend(added.chunks(1).take(2).map(with));
        }
        found
    }

    /// Those that it quotes. One that says what it lacks may also name keys and attributes of the project plainly.
    fn named_in(&self, error: &Raised) -> Vec<Expr> {
        let Some(Expr::Str(message)) = error.message.literal() else { return Vec::new() };
        let is_want = says_what_it_lacks(error);
        if !is_want && !error.deliberate && error.class != "ArgumentError" {
            return Vec::new();
        }
        let quoted: Vec<Expr> = QUOTED_NAME.captures_iter(&message).map(|said| Expr::sym(&said[1])).collect();
        let is_known = |word: &String| {
            let has_writer = |class: &crate::probe::ClassFacts| class.own && class.responds_to(&format!("{word}="));
            self.knowledge.is_key(&Expr::sym(word)) || self.knowledge.facts.classes.iter().any(has_writer)
        };
        let words = message.split(|c: char| !c.is_alphanumeric() && c != '_').map(str::to_lowercase);
        let plain = words.filter(|_| is_want && quoted.is_empty()).filter(is_known).map(|word| Expr::sym(&word));
        plain.chain(quoted.iter().cloned()).collect()
    }

    /// Where each option is handed to the writer of its name and one had none, it becomes one that has.
    pub(super) fn with_writable_key(&mut self, program: &Program, error: &Raised) -> Vec<Program> {
        let (name, parts) = (error.missing.as_deref().and_then(|it| it.strip_suffix('=')), program.parts());
        let class = error.lacking.as_deref().and_then(|class| self.knowledge.classes.get(class)).filter(|it| it.own);
        let holds = |part: &&Expr| matches!(part, Expr::Hash(pairs) if pairs.iter().any(|it| it.0.text() == name));
        let Some((at, class)) = parts.iter().position(holds).filter(|_| name.is_some()).zip(class) else {
            return Vec::new();
        };
        let Expr::Hash(pairs) = parts[at] else { return Vec::new() };
        let mut writers: Vec<&str> = class.methods.iter().filter_map(|it| it.strip_suffix('=')).collect();
        writers.retain(|it| crate::code::is_identifier(it) && pairs.iter().all(|(key, _)| key.text() != Some(it)));
        self.dice.shuffle(&mut writers);
        let with = |writer: &str| {
            let value = self.named_value(writer, &self.knowledge.attribute(&class.name, writer), 1);
            let others = pairs.iter().filter(|(key, _)| key.text() != name).cloned();
            program.with_part(at, Expr::Hash(others.chain([(Expr::sym(writer), value)]).collect()))
        };
        writers.into_iter().take(MAX_NAMED).map(with).collect()
    }

    /// Where `fetch` missed a key, each hash that lacks it gets it.
    pub(super) fn with_fetched_key(&mut self, program: &Program, error: &Raised) -> Vec<Program> {
        let message = error.message.literal().filter(|_| error.class == "KeyError");
        let Some(said) = message.as_ref().and_then(Expr::text).and_then(|it| it.strip_prefix("key not found: ")) else {
            return Vec::new();
        };
        let key = said.strip_prefix(':').map_or_else(|| Expr::str(said.trim_matches('"')), Expr::sym);
        let (mut found, unknown) = (Vec::new(), self.knowledge.shape(&[]));
        for (at, part) in program.parts().into_iter().enumerate() {
            if let Expr::Hash(pairs) = part
                && found.len() < MAX_PLACES
                && pairs.iter().all(|(own, _)| *own != key)
            {
                let pair = (key.clone(), self.under_key(&unknown, &key, 1));
                found.push(program.with_part(at, extended(pairs, &[pair])));
            }
        }
        found
    }
}

pub fn says_what_it_lacks(error: &Raised) -> bool {
    error.message.literal().is_some_and(|message| message.text().is_some_and(|text| WANT.is_match(text)))
}

fn extended(pairs: &[(Expr, Expr)], added: &[(Expr, Expr)]) -> Expr {
    Expr::Hash([pairs, added].concat())
}
