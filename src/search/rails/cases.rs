//! The programs that show what a model declares, and what a controller's guards do.

use super::mentions::NEAR;
use crate::code::{Expr, Pass};
use crate::probe::Value;
use crate::rails::{BUILD, CREATE, FINDS, Record, VALID, is_declared, is_effect};
use crate::search::{Fact, Inventor, Program, RECEIVER, variable};

const CALLBACK_TRIES: usize = 4;
const SCOPE_TRIES: usize = 5;

/// Programs that differ in what they do, and in no branch of the project's methods.
pub struct Cases {
    pub programs: Vec<Program>,
    /// Two programs with one outcome make one example.
    pub outcome: fn(&[Fact]) -> String,
    /// How many outcomes there can be.
    pub most: usize,
}

impl Inventor<'_> {
    /// `anchor` is the method's most ordinary sound program, if it has one.
    pub fn cases(&mut self, anchor: Option<&Program>) -> Option<Cases> {
        let method = &self.knowledge.index.methods[self.method];
        if let Some(programs) = self.request_cases(anchor) {
            return Some(Cases { most: programs.len(), programs, outcome: effects });
        }
        let anchor = anchor.filter(|_| is_declared(method))?;
        if method.on_class {
            return Some(Cases { programs: self.scope_cases(anchor)?, outcome: finds_any, most: 2 });
        }
        let receiver = anchor.receiver.as_ref().filter(|receiver| self.is_record(receiver))?;
        let made = Record::of(receiver).map(|record| Record::new(&record.strategy, &record.factory));
        let record = made.clone().map_or(receiver.clone(), Expr::from);
        let on = |record: Expr, steps: Vec<Expr>| Program { steps, ..Program::new(Some(record), Vec::new()) };
        let unsaved = made.iter().filter(|_| method.name == "save").map(|made| Record::new(BUILD, &made.factory));
        let mut programs = vec![on(record.clone(), Vec::new())];
        programs.extend(unsaved.map(|unsaved| on(unsaved.into(), Vec::new())));
        let model = self.application()?.model(&method.owner).filter(|_| method.name == VALID);
        let assign = |name: &str, value: Expr| Expr::name(RECEIVER).send(&format!("{name}="), [value]);
        for (name, value) in model.iter().flat_map(|model| model.unstated_breaches()) {
            programs.extend(value.literal().map(|value| on(record.clone(), vec![assign(name, value)])));
        }
        let mentions = self.mentions();
        let saved = self.application()?.model(&method.owner).filter(|_| method.name == "save");
        let read = saved.iter().flat_map(|model| &model.attributes).filter(|it| mentions.weight(&it.name) >= NEAR);
        let given = read.filter_map(|it| Some(assign(&it.name, it.values.first()?.literal()?))).take(CALLBACK_TRIES);
        programs.extend(given.map(|step| on(record.clone(), vec![step])));
        let states =
            model.iter().chain(&saved).flat_map(|model| &model.attributes).filter(|attribute| attribute.closed);
        for (attribute, value) in
            states.flat_map(|it| it.values.iter().filter_map(move |value| Some((it, value.literal()?))))
        {
            if mentions.weight(value.text().unwrap_or(&attribute.name)) >= NEAR {
                programs.push(on(record.clone(), vec![assign(&attribute.name, value)]));
            }
        }
        let is_stated = |name: &str| {
            model.iter().flat_map(|it| &it.rules).any(|rule| rule.attribute == name && rule.kind == "uniqueness")
        };
        for (names, made) in
            model.iter().flat_map(|model| &model.unique).filter(|names| !is_stated(&names[0])).zip(made.iter().cycle())
        {
            let other = self
                .application()?
                .model(&method.owner)?
                .attributes
                .iter()
                .find(|attribute| attribute.name == names[0]);
            let value = other.and_then(|attribute| attribute.values.first()?.literal());
            let copy = |twin: Record, name: &String| twin.with(name, Expr::name(RECEIVER).send(name, []));
            let twin = names[1..].iter().fold(Record::new(CREATE, &made.factory), copy);
            programs.extend(value.map(|value| {
                on(record.clone(), vec![twin.with(&names[0], value.clone()).into(), assign(&names[0], value)])
            }));
        }
        Some(Cases { most: programs.len(), programs, outcome: effects })
    }

    /// Programs with one row each, in the hope that the scope finds some and not others.
    fn scope_cases(&mut self, anchor: &Program) -> Option<Vec<Program>> {
        let model = self.application()?.model(&self.knowledge.index.methods[self.method].owner)?;
        let row = Record::new(CREATE, model.factory.as_ref().or(model.nearest.as_ref())?);
        let (mentions, known) = (self.mentions(), self.known(anchor));
        let mut rows = vec![row.clone()];
        for arg in anchor.args.iter().filter(|arg| arg.pass == Pass::Positional) {
            let given = |name: &str| row.clone().with(name, Expr::Name(variable(arg)));
            let class =
                Record::of(&arg.value).and_then(|it| self.application()?.built_by(&it.factory)).map(|it| &it.name);
            let parents =
                model.associations.iter().filter(|it| it.parent && Some(&it.class) == class).map(|it| &it.name);
            let attributes = model.attributes.iter().filter(|_| arg.value.is_scalar()).map(|it| &it.name);
            rows.extend(parents.chain(attributes).filter(|name| mentions.weight(name) >= NEAR).map(|name| given(name)));
        }
        for _ in 0..SCOPE_TRIES {
            let varied = self.varied(row.clone(), &mentions, &known, 0);
            rows.extend((!rows.contains(&varied)).then_some(varied));
        }
        Some(rows.into_iter().map(|row| Program { steps: vec![row.into()], ..anchor.clone() }).collect())
    }
}

fn effects(facts: &[Fact]) -> String {
    let telling = facts.iter().filter_map(|fact| match fact {
        Fact::Changes { on, reader, to, .. } if is_effect(on) || reader.starts_with("errors") => {
            Some(format!("{reader} {to:?}"))
        }
        Fact::Changes { reader, .. } => Some(reader.clone()),
        Fact::Raises { class, .. } => Some(class.clone()),
        _ => None,
    });
    telling.collect()
}

fn finds_any(facts: &[Fact]) -> String {
    let finds = |fact: &Fact| match fact {
        Fact::Returns(Value::Array(rows)) => !rows.is_empty(),
        Fact::Changes { on, to, .. } => on == FINDS && to.literal() == Some(Expr::Bool(true)),
        _ => false,
    };
    facts.iter().any(finds).to_string()
}
