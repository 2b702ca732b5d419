//! Objects whose constructor is another library's and takes their attributes, as that of a model or a record does.

use super::Inventor;
use super::keys::says_what_it_lacks;
use crate::code::{Arg, Call, Expr, Pass, is_identifier};
use crate::english;
use crate::probe::{ClassFacts, Raised};
use crate::ruby::{Kind, MethodId};
use crate::search::program::Program;
use itertools::Itertools;

const MOST_ATTRIBUTES: usize = 10;
/// The last words of what such a constructor calls its parameter.
const NAMES: &str = "attributes attrs params properties fields values hash data options opts";

impl<'a> Inventor<'a> {
    /// Programs whose receiver is given what the methods read and the project does not define. Its collaborators are
    /// real in one, and doubles in the other.
    pub fn with_attributes(&mut self, program: &Program, error: Option<&Raised>) -> Vec<Program> {
        let Some((built, class)) = program.receiver.as_ref().and_then(|it| self.built_from_attributes(it)) else {
            return Vec::new();
        };
        let mut names = self.attributes_read(class, error);
        names.retain(|name| !is_given(built, name));
        let mut with = |is_doubled: bool| {
            let mut built = built.clone();
            for name in names.iter().take(MOST_ATTRIBUTES) {
                let shape = self.knowledge.attribute(&class.name, name);
                let is_own = |value: &Expr| self.pool.class_of(value).is_some() || value.call().is_none();
                let usual = match shape.name.is_empty() {
                    true => self.named_value(name, &self.knowledge.named(name), 1),
                    false => self.named_value(name, &shape, 1),
                };
                let is_collaborator = shape.methods.keys().any(|it| !self.is_plain_message(it));
                let double = (is_doubled && is_collaborator && is_own(&usual)).then(|| self.stand_in(&shape, 1));
                give(&mut built, name, double.flatten().unwrap_or(usual));
            }
            Program { receiver: Some(built.into()), ..program.clone() }
        };
        [with(true), with(false)].into_iter().dedup().filter(|it| it != program).collect()
    }

    fn is_plain_message(&self, name: &str) -> bool {
        ["String", "Array", "Hash", "Integer", "Time"].iter().any(|class| self.knowledge.answers(class, name))
    }

    fn built_from_attributes<'e>(&self, value: &'e Expr) -> Option<(&'e Call, &'a ClassFacts)> {
        let built = value.call().filter(|call| call.name == "new" && self.knowledge.facts.rails.is_none())?;
        let Some(Expr::Const(class)) = &built.receiver else { return None };
        let class =
            *self.knowledge.classes.get(class.as_str()).filter(|it| it.own && self.model_of(value).is_none())?;
        let is_foreign = |name: &String| {
            let is_common = self.knowledge.classes.get("Object").is_some_and(|it| it.ancestors.contains(name));
            !is_common && !self.knowledge.classes.contains_key(name.as_str())
        };
        let passes_on = |id: MethodId| {
            let body = self.knowledge.index.methods[id].body();
            body.is_some_and(|body| body.any(&|node| matches!(node.kind, Kind::Super { .. })))
        };
        let [parameter, ..] = &class.parameters[..] else { return None };
        let is_named_so = english::is_among(NAMES, parameter.get(1)?.rsplit('_').next()?);
        (is_named_so
            && class.ancestors.iter().any(is_foreign)
            && self.knowledge.lookup(&class.name, true, "new").is_none_or(passes_on))
        .then_some((built, class))
    }

    /// What the methods in focus ask of their own object or name by a symbol, and what the error says is lacking.
    fn attributes_read(&self, class: &ClassFacts, error: Option<&Raised>) -> Vec<String> {
        let knowledge = self.knowledge;
        let raising = error.and_then(|error| knowledge.method_at(error.place));
        let methods = [self.method].into_iter().chain(raising).chain(self.focus.iter().copied()).unique();
        let methods: Vec<_> =
            methods.filter(|id| class.ancestors.contains(&knowledge.index.methods[*id].owner)).collect();
        let asked = knowledge.calls_in(&methods).into_iter().filter(|it| it.is_on_self() && it.args.is_empty());
        let named = methods.iter().flat_map(|id| &knowledge.literals[*id]);
        let named = named.filter_map(|it| if let Expr::Sym(name) = it { Some(name.as_str()) } else { None });
        let is_attribute = |name: &&str| {
            let mut macros =
                class.ancestors.iter().filter_map(|it| knowledge.index.classes.get(it)).flat_map(|it| &it.macros);
            class.responds_to(&format!("{name}="))
                || macros.any(|(_, line)| line.any(&|node| node.text() == Some(name)))
                || knowledge.attribute(&class.name, name).methods.keys().any(|it| !self.is_plain_message(it))
        };
        let message = error.filter(|it| says_what_it_lacks(it)).and_then(|it| it.message.literal());
        let lacking =
            message.iter().filter_map(Expr::text).flat_map(|it| it.split(|c: char| !c.is_alphanumeric() && c != '_'));
        let read = asked.map(|call| call.name.as_str()).chain(named).filter(is_attribute);
        let is_inherited = |name: &&str| {
            is_identifier(name)
                && class.responds_to(name)
                && !knowledge.answers("Object", name)
                && knowledge.lookup(&class.name, false, name).is_none()
        };
        lacking.chain(read).filter(is_inherited).unique().map(str::to_owned).collect()
    }
}

fn is_given(built: &Call, name: &str) -> bool {
    built.args.iter().any(|arg| match &arg.value {
        Expr::Hash(pairs) if arg.pass == Pass::Positional => pairs.iter().any(|(key, _)| key.text() == Some(name)),
        _ => arg.name == name,
    })
}

/// As a keyword, which can have a `let` of its own. The pairs of a hash become keywords too.
fn give(built: &mut Call, name: &str, value: Expr) {
    let as_keywords = |arg: Arg| match arg.value {
        _ if arg.pass == Pass::Keyword => vec![arg],
        Expr::Hash(pairs) => {
            let named =
                |(key, value): (Expr, Expr)| Some(Arg::keyword(key.text().filter(|it| is_identifier(it))?, value));
            pairs.into_iter().filter_map(named).collect()
        }
        _ => Vec::new(),
    };
    built.args = std::mem::take(&mut built.args).into_iter().flat_map(as_keywords).collect();
    built.args.push(Arg::keyword(name, value));
}
