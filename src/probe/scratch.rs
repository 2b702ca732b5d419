//! The database in memory that code gets where it uses Active Record outside a Rails application.

use super::ClassFacts;
use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Scratch {
    /// The text of the support file, if the project lacks that.
    pub support: Option<String>,
    /// The first is the host: a model that each spec defines for itself.
    pub models: Vec<Model>,
    /// The host, a relation and the connection.
    pub classes: Vec<ClassFacts>,
    /// The project's modules that every model is extended with.
    pub extensions: Vec<String>,
    /// The class of the connection.
    pub connection: String,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Model {
    pub name: String,
    pub columns: Vec<Field>,
    pub parents: Vec<Field>,
}

/// The name of a column and its type, or of an association and its model; and whether a row needs it.
#[derive(Clone, Debug, Deserialize)]
pub struct Field(pub String, pub String, pub bool);

impl Scratch {
    pub const SUPPORT: &str = "spec/support/spec_database.rb";
    pub const CONTEXT: &str = "with a database";

    pub fn host(&self) -> &str {
        &self.models[0].name
    }

    pub fn model(&self, name: &str) -> Option<&Model> {
        self.models.iter().find(|model| model.name == name)
    }
}
