//! What booting the application showed.

use super::TestLevel;
use super::records::{Record, fixture};
use crate::code::Expr;
use crate::value::Value;
use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Application {
    pub models: Vec<Model>,
    /// The factories that the project lacked.
    pub factories: Vec<Factory>,
    pub routes: Vec<Route>,
    /// Lines of Ruby that reset the state outside the database.
    pub resets: Vec<String>,
    /// The queue that specs must replace with the test queue.
    pub queue: Option<Queue>,
    /// Whether specs must turn transactions on.
    pub transactions: bool,
    pub factory_bot: bool,
    /// Whether records come from Rails' fixtures.
    pub fixtures: bool,
    /// Whether records come from our own `SpecRecords`, for want of FactoryBot and of fixtures.
    pub own_maker: bool,
    /// The classes that are defined in the file of another, so that Rails cannot load them by their names.
    pub lodgers: Vec<String>,
    /// Whether FactoryBot loads `spec/factories` unasked.
    pub finds_factories: bool,
    /// Whether the database is a server, whose ids cannot be made to differ in length.
    pub server: bool,
    /// The model that Devise signs in.
    pub devise: Option<String>,
    #[serde(skip)]
    pub level: Option<TestLevel>,
    #[serde(skip)]
    pub settings: crate::config::SignIn,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Queue {
    /// The project's own specs may count on it, so it is replaced only in ours.
    Inline,
    /// One that runs jobs in a thread, or sends them away.
    Other,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Model {
    pub name: String,
    /// How a form names it.
    pub key: String,
    pub factory: Option<String>,
    /// Its factory, or that of a subclass.
    pub nearest: Option<String>,
    /// Why it has no factory.
    pub failure: Option<String>,
    pub traits: Vec<String>,
    /// The method that reads its fixtures, and their labels.
    pub fixtures: Option<(String, Vec<String>)>,
    /// The validations that shoulda-matchers can state.
    pub rules: Vec<Rule>,
    pub attributes: Vec<Attribute>,
    pub associations: Vec<Association>,
    pub invalid: Vec<Breach>,
    /// Each set of attributes that must be unique together.
    pub unique: Vec<Vec<String>>,
    /// The foreign keys that its factory fills.
    pub keys: Vec<String>,
    /// The parents that its factory fills, and that take it along when they are destroyed.
    pub owners: Vec<String>,
    /// The statements that saving one takes, once its parents are there.
    pub work: usize,
    /// Its class-level accessors, each with its value.
    pub settings: Vec<(String, Value)>,
}

/// An attribute, a value that breaks one of its validations, and the kind of that.
pub type Breach = (String, Value, String);

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Rule {
    pub attribute: String,
    /// As Rails names the validator: `presence`.
    pub kind: String,
    /// The chain of calls that makes its matcher: each name and arguments.
    pub calls: Vec<(String, Vec<Value>)>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Attribute {
    pub name: String,
    pub values: Vec<Value>,
    /// Whether the last of `values` is the one that the factory gives.
    pub ends_with_usual: bool,
    /// Whether it can be nil, and is not as the factory makes it.
    pub null: bool,
    /// Whether `values` are all that it can hold.
    pub closed: bool,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Association {
    pub name: String,
    pub class: String,
    /// A `belongs_to`.
    pub parent: bool,
    pub many: bool,
    /// The `belongs_to` at the other end.
    pub inverse: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Factory {
    pub name: String,
    pub path: String,
    pub text: String,
    /// The factories that it uses.
    pub needs: Vec<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Route {
    /// The class.
    pub controller: String,
    /// As `url_for` takes it.
    pub controller_path: String,
    pub action: String,
    /// In lower case.
    pub verb: String,
    pub path: String,
    /// The start of its helper's name.
    pub name: Option<String>,
    /// The segments that it requires.
    pub parts: Vec<String>,
    /// The model that its controller is about.
    pub model: Option<String>,
}

impl Attribute {
    /// One that goes with the usual values of the others.
    pub fn usual(&self) -> Option<Expr> {
        if self.ends_with_usual { self.values.last() } else { self.values.first() }?.literal()
    }
}

impl Model {
    pub fn attribute(&self, name: &str) -> Option<&Attribute> {
        self.attributes.iter().find(|attribute| attribute.name == name)
    }

    /// The record with an attribute set, by a trait where its factory has one for that state.
    pub fn given(&self, record: Record, name: &str, value: Expr) -> Record {
        let is_state = self.attributes.iter().any(|attribute| attribute.name == name && attribute.closed);
        match self.traits.iter().find(|it| is_state && Some(it.as_str()) == value.text() && record.get(name).is_none())
        {
            Some(state) => Record { traits: vec![state.clone()], ..record },
            None => record.with(name, value),
        }
    }

    /// Whether its factory gives it this parent.
    pub fn requires(&self, parent: &Association) -> bool {
        self.keys.iter().any(|key| key.strip_suffix("_id") == Some(&parent.name))
    }

    pub fn required_parents(&self) -> impl Iterator<Item = &Association> {
        self.associations.iter().filter(|it| it.parent && self.requires(it))
    }

    /// The breaches of the validations that no matcher states.
    pub fn unstated_breaches(&self) -> impl Iterator<Item = (&String, &Value)> {
        let is_stated =
            |name: &str, kind: &str| self.rules.iter().any(|rule| rule.attribute == name && rule.kind == kind);
        self.invalid.iter().filter(move |(name, _, kind)| !is_stated(name, kind)).map(|(name, value, _)| (name, value))
    }

    /// Its first fixture, or what its factory creates.
    pub fn usual(&self) -> Option<Expr> {
        match &self.fixtures {
            Some((reader, labels)) => Some(Expr::function(reader, [Expr::sym(labels.first()?)])),
            None => Some(Record::new(super::records::CREATE, self.factory.as_ref()?).into()),
        }
    }

    /// Whether saving one takes so long that changing it in memory is much the cheaper way to vary it.
    pub fn is_slow(&self) -> bool {
        self.work > 24
    }
}

impl Application {
    pub fn model(&self, class: &str) -> Option<&Model> {
        self.models.iter().find(|model| model.name == class)
    }

    /// The model of a record, from a factory or a fixture.
    pub fn model_of(&self, value: &Expr) -> Option<&Model> {
        let reads = |model: &&Model| {
            model.fixtures.as_ref().zip(fixture(value)).is_some_and(|((own, _), (reader, _))| own == reader)
        };
        Record::of(value).and_then(|record| self.built_by(&record.factory)).or_else(|| self.models.iter().find(reads))
    }

    pub fn built_by(&self, factory: &str) -> Option<&Model> {
        self.models.iter().find(|model| model.factory.as_deref() == Some(factory))
    }

    pub fn route(&self, controller: &str, action: &str) -> Option<&Route> {
        self.routes.iter().find(|route| route.controller == controller && route.action == action)
    }
}
