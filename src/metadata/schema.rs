//! The types of a metadata file. Each `unknown` holds the keys that we do not know, so that they survive a rewrite.

use serde::Serialize;

use super::Automation;
use crate::yaml::Entries;

/// The `skip_reason` of a file that a person left out.
pub const DESELECTED: &str = "User deselected";
/// How any other `skip_reason` starts.
pub const CUSTOM_REASON: &str = "Custom: ";
/// What a `threshold_operator` may be.
pub const OPERATORS: [&str; 4] = [">=", ">", "<=", "<"];

/// All that is known of one source file.
#[derive(Clone, Debug, PartialEq)]
pub struct Metadata {
    pub mode: Option<Mode>,
    pub selected: bool,
    pub skip_reason: Option<String>,
    pub complexity: Option<Complexity>,
    /// The classes, among the selected files, that this file uses.
    pub dependencies: Vec<String>,
    pub spec_path: Option<String>,
    pub slug: String,
    pub source_file: String,
    pub source_mtime: Option<i64>,
    /// Covers everything that the analysis read.
    pub source_digest: Option<String>,
    pub class_name: String,
    pub test_level: Option<TestLevel>,
    pub methods: Vec<Method>,
    pub automation: Automation,
    pub unknown: Entries,
}

impl Default for Metadata {
    fn default() -> Self {
        Self {
            mode: None,
            selected: true,
            skip_reason: None,
            complexity: None,
            dependencies: Vec::new(),
            spec_path: None,
            slug: String::new(),
            source_file: String::new(),
            source_mtime: None,
            source_digest: None,
            class_name: String::new(),
            test_level: None,
            methods: Vec::new(),
            automation: Automation::default(),
            unknown: Entries::new(),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Mode {
    NewCode,
    LegacyCode,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct Complexity {
    pub zone: Zone,
    pub loc: u32,
    pub methods: u32,
    #[serde(skip)]
    pub unknown: Entries,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Zone {
    #[default]
    Green,
    Yellow,
    Red,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TestLevel {
    Unit,
    Integration,
    Request,
}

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
    pub unknown: Entries,
}

impl Method {
    /// `#call` or `.build`, as a `describe` has it.
    pub fn label(&self) -> String {
        let mark = if self.kind == MethodKind::Class { '.' } else { '#' };
        format!("{mark}{}", self.name)
    }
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
    pub unknown: Entries,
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
    pub unknown: Entries,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Setup {
    pub kind: SetupKind,
    pub class: Option<String>,
    pub unknown: Entries,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SetupKind {
    Model,
    #[default]
    Data,
    Action,
}

/// An enum that a file spells by name.
pub trait Named: Copy + PartialEq + 'static {
    const NAMES: &'static [(&'static str, Self)];

    fn name(self) -> &'static str {
        Self::NAMES.iter().find(|(_, variant)| *variant == self).map_or("", |(name, _)| name)
    }
}

impl Named for Mode {
    const NAMES: &'static [(&'static str, Self)] = &[("new_code", Self::NewCode), ("legacy_code", Self::LegacyCode)];
}

impl Named for Zone {
    const NAMES: &'static [(&'static str, Self)] =
        &[("green", Self::Green), ("yellow", Self::Yellow), ("red", Self::Red)];
}

impl Named for TestLevel {
    const NAMES: &'static [(&'static str, Self)] =
        &[("unit", Self::Unit), ("integration", Self::Integration), ("request", Self::Request)];
}

impl Named for MethodKind {
    const NAMES: &'static [(&'static str, Self)] = &[("instance", Self::Instance), ("class", Self::Class)];
}

impl Named for CharacteristicKind {
    const NAMES: &'static [(&'static str, Self)] = &[
        ("boolean", Self::Boolean),
        ("presence", Self::Presence),
        ("enum", Self::Enum),
        ("range", Self::Range),
        ("sequential", Self::Sequential),
        ("binary", Self::Binary),
    ];
}

impl Named for SetupKind {
    const NAMES: &'static [(&'static str, Self)] =
        &[("model", Self::Model), ("data", Self::Data), ("action", Self::Action)];
}
