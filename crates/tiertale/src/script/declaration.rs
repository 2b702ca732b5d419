//! Reads the table that a module returns.

use mlua::{FromLua, Function, Lua, Table, Value};

use super::library::Source;
use crate::parser::{Preference, Slot};
use crate::problem::Problem;

const MODULE_FIELDS: [&str; 4] = ["verbs", "entities", "traits", "references"];
const VERB_FIELDS: [&str; 8] = ["synonyms", "event", "noun", "second", "prepositions", "prefer", "many", "help"];

#[derive(Default)]
pub struct Declaration {
    pub verbs: Vec<VerbDeclaration>,
    /// The ids that its events apply to. With no traits either, they apply to everything.
    pub entities: Vec<String>,
    pub traits: Vec<String>,
    /// The properties that it expects to hold ids.
    pub references: Vec<String>,
    pub protocols: Vec<(String, Function)>,
    pub events: Vec<(String, Function)>,
}

/// What is left out is inherited from a deeper tier's declaration of the verb.
#[derive(Default)]
pub struct VerbDeclaration {
    pub name: String,
    pub synonyms: Vec<String>,
    pub event: Option<String>,
    pub noun: Option<Slot>,
    pub second: Option<Slot>,
    pub prepositions: Option<Vec<String>>,
    pub prefer: Option<Preference>,
    pub many: Option<bool>,
    pub help: Option<String>,
}

pub struct Reader<'a> {
    pub lua: &'a Lua,
    pub source: &'a Source,
}

impl Reader<'_> {
    pub fn module(&self, returned: Value) -> Result<Declaration, Problem> {
        let Value::Table(table) = returned else {
            let problem = Problem::new("this module does not return a table");
            return Err(problem
                .at(&self.source.path, self.source.text.lines().count().max(1))
                .help("end it with `return M`"));
        };
        let mut module = Declaration::default();
        for (name, value) in self.fields("return", &table)? {
            match name.as_str() {
                "verbs" => {
                    for (verb, fields) in self.fields(&name, &self.typed(&name, value, "a table")?)? {
                        module.verbs.push(self.verb(verb, fields)?);
                    }
                }
                "entities" => module.entities = self.words(&name, value)?,
                "traits" => module.traits = self.words(&name, value)?,
                "references" => module.references = self.words(&name, value)?,
                _ if name.starts_with("handle_") => module.protocols.push(self.handler(name, value)?),
                _ if name.starts_with("on_") => module.events.push(self.handler(name, value)?),
                _ => {
                    let help = "handlers start with `handle_` or `on_`; make anything else `local`";
                    let problem = self.source.problem(&name, format!("a module has no field `{name}`"));
                    return Err(problem.suggest(&name, MODULE_FIELDS, help));
                }
            }
        }
        Ok(module)
    }

    fn verb(&self, name: String, fields: Value) -> Result<VerbDeclaration, Problem> {
        use Slot::{Direction, Optional, Required, Text};
        let slots = [
            ("none", Slot::None),
            ("optional", Optional),
            ("required", Required),
            ("text", Text),
            ("direction", Direction),
        ];
        let preferences = [("held", Preference::Held), ("nearby", Preference::Nearby)];
        let fields = self.fields(&name, &self.typed(&name, fields, "a table")?)?;
        let mut verb = VerbDeclaration { name, ..VerbDeclaration::default() };
        for (field, value) in fields {
            match field.as_str() {
                "synonyms" => verb.synonyms = self.words(&field, value)?,
                "event" => verb.event = Some(self.typed(&field, value, "text")?),
                "noun" => verb.noun = Some(self.one_of(&field, value, &slots)?),
                "second" => verb.second = Some(self.one_of(&field, value, &slots[..4])?),
                "prepositions" => verb.prepositions = Some(self.words(&field, value)?),
                "prefer" => verb.prefer = Some(self.one_of(&field, value, &preferences)?),
                "many" => verb.many = Some(value.as_boolean().ok_or_else(|| self.mistyped(&field, "true or false"))?),
                "help" => verb.help = Some(self.typed(&field, value, "text")?),
                _ => {
                    let problem = self.source.problem(&field, format!("a verb has no field `{field}`"));
                    return Err(problem.suggest(&field, VERB_FIELDS, &format!("use {}", VERB_FIELDS.join(", "))));
                }
            }
        }
        match &verb.event {
            Some(event) if !event.starts_with("on_") => Err(self.mistyped("event", "a name that starts with `on_`")),
            _ => Ok(verb),
        }
    }

    fn handler(&self, name: String, value: Value) -> Result<(String, Function), Problem> {
        self.typed(&name, value, "a function").map(|function| (name, function))
    }

    /// Sorted, because the order of a Lua table differs from run to run.
    fn fields(&self, owner: &str, table: &Table) -> Result<Vec<(String, Value)>, Problem> {
        let named = |pair: mlua::Result<(Value, Value)>| match pair {
            Ok((Value::String(name), value)) => Ok((name.to_string_lossy(), value)),
            _ => Err(self.mistyped(owner, "a table of `name = value` entries")),
        };
        let mut fields: Vec<_> = table.pairs().map(named).collect::<Result<_, _>>()?;
        fields.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(fields)
    }

    fn words(&self, field: &str, value: Value) -> Result<Vec<String>, Problem> {
        self.typed(field, value, "a list of words, like { \"one\", \"two\" }")
    }

    fn one_of<T: Copy>(&self, field: &str, value: Value, options: &[(&str, T)]) -> Result<T, Problem> {
        let word: String = self.typed(field, value, "text")?;
        options.iter().find(|(name, _)| *name == word).map(|&(_, option)| option).ok_or_else(|| {
            let names: Vec<_> = options.iter().map(|&(name, _)| name).collect();
            self.source
                .problem(&word, format!("`{field}` cannot be `{word}`"))
                .help(format!("use {}", names.join(", ")))
        })
    }

    fn typed<T: FromLua>(&self, field: &str, value: Value, expected: &str) -> Result<T, Problem> {
        self.lua.unpack(value).map_err(|_| self.mistyped(field, expected))
    }

    fn mistyped(&self, field: &str, expected: &str) -> Problem {
        self.source.problem(field, format!("`{field}` has the wrong kind of value")).help(format!("make it {expected}"))
    }
}
