//! The types of a metadata file.

/// One analyzed method.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Method {
    pub name: String,
    pub kind: MethodKind,
    /// Set where the method belongs to another class than the file's `class_name`.
    pub class_name: Option<String>,
    pub analyzed: bool,
    pub characteristics: Vec<Characteristic>,
    pub dependencies: Vec<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum MethodKind {
    #[default]
    Instance,
    Class,
}

/// Something that a method branches on.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Characteristic {
    pub name: String,
    pub description: String,
    pub kind: Option<CharacteristicKind>,
    pub values: Vec<Value>,
    pub threshold_value: Option<f64>,
    pub threshold_operator: Option<String>,
    pub setup: Setup,
    pub level: u32,
    pub depends_on: Option<String>,
    pub when_parent: Option<Vec<String>>,
    pub external_domain: bool,
    pub domain_class: Option<String>,
    /// Where the condition stands, as `path:line`.
    pub source: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CharacteristicKind {
    /// Format 1 only.
    Binary,
    Boolean,
    Presence,
    Enum,
    Range,
    Sequential,
}

/// One state of a characteristic.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Value {
    /// The canonical spelling: `true`, `nil`, `card`.
    pub value: String,
    /// A clause, to follow `when`, `and` or `but`.
    pub description: String,
    /// The same as a noun phrase, to follow `with` or `without`.
    pub phrase: Option<String>,
    pub terminal: bool,
    /// The outcomes of conditions that make this value true. They tie it to the source.
    pub goals: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Setup {
    pub kind: SetupKind,
    pub class: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SetupKind {
    Model,
    #[default]
    Data,
    Action,
}
