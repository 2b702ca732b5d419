//! A record in a program: a call of a factory.

use crate::code::{Arg, Call, Expr, Pass};

pub const CREATE: &str = "create";
pub const BUILD: &str = "build";
pub const FORM: &str = "attributes_for";
pub const STUB: &str = "build_stubbed";

#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub strategy: String,
    pub factory: String,
    pub traits: Vec<String>,
    pub attributes: Vec<(String, Expr)>,
}

impl Record {
    pub fn new(strategy: &str, factory: &str) -> Self {
        Self { strategy: strategy.into(), factory: factory.into(), traits: Vec::new(), attributes: Vec::new() }
    }

    pub fn of(value: &Expr) -> Option<Self> {
        let is_factory =
            |call: &&Call| call.receiver.is_none() && [CREATE, BUILD, STUB, FORM].contains(&call.name.as_str());
        let call = value.call().filter(is_factory)?;
        let (attributes, names): (Vec<&Arg>, Vec<&Arg>) = call.args.iter().partition(|arg| arg.pass == Pass::Keyword);
        let mut names = names.into_iter().filter_map(|arg| arg.value.text().map(str::to_owned));
        Some(Self {
            strategy: call.name.clone(),
            factory: names.next()?,
            traits: names.collect(),
            attributes: attributes.into_iter().map(|arg| (arg.name.clone(), arg.value.clone())).collect(),
        })
    }

    pub fn get(&self, name: &str) -> Option<&Expr> {
        self.attributes.iter().find(|(own, _)| own == name).map(|(_, value)| value)
    }

    pub fn with(mut self, name: &str, value: Expr) -> Self {
        self.attributes.retain(|(own, _)| own != name);
        self.attributes.push((name.to_owned(), value));
        self.attributes.sort();
        self
    }
}

impl From<Record> for Expr {
    fn from(record: Record) -> Self {
        let names = [&record.factory].into_iter().chain(&record.traits).map(|name| Arg::positional(Expr::sym(name)));
        let attributes = record.attributes.iter().map(|(name, value)| Arg::keyword(name, value.clone()));
        Call::new(None, &record.strategy, names.chain(attributes).collect()).into()
    }
}

/// The reader and the label in `orders(:first)`.
pub fn fixture(value: &Expr) -> Option<(&str, &str)> {
    let call = value.call().filter(|call| call.receiver.is_none() && crate::english::is_plural(&call.name))?;
    if let [Arg { value: Expr::Sym(label), .. }] = &call.args[..] { Some((&call.name, label)) } else { None }
}

/// What a value adds to the cost of a program for being a saved record, which every example must pay in time.
pub fn burden(value: &Expr) -> usize {
    usize::from(value.call().is_some_and(|call| call.receiver.is_none() && call.name == CREATE)) * 40
}

/// The forms of a record that have one trait or attribute less, at any depth.
pub fn simpler(value: &Expr) -> Vec<Expr> {
    if let Expr::Hash(pairs) = value {
        let with =
            |at: usize, inner| Expr::Hash([&pairs[..at], &[(pairs[at].0.clone(), inner)], &pairs[at + 1..]].concat());
        return (0..pairs.len()).flat_map(|at| simpler(&pairs[at].1).into_iter().map(move |it| with(at, it))).collect();
    }
    let Some(record) = Record::of(value) else { return Vec::new() };
    let mut found = Vec::new();
    for at in 0..record.traits.len() {
        found.push(Record { traits: [&record.traits[..at], &record.traits[at + 1..]].concat(), ..record.clone() });
    }
    for (at, (name, inner)) in record.attributes.iter().enumerate() {
        let attributes = [&record.attributes[..at], &record.attributes[at + 1..]].concat();
        found.push(Record { attributes, ..record.clone() });
        found.extend(simpler(inner).into_iter().map(|inner| record.clone().with(name, inner)));
    }
    found.into_iter().map(Expr::from).collect()
}
