use super::properties::Properties;
use super::{Direction, Value};

/// The traits that the runtime and the core library understand. A trait is a property that is `true`.
pub const TRAITS: [&str; 19] = [
    "actor",
    "container",
    "dark",
    "drinkable",
    "edible",
    "fixed",
    "hidden",
    "lamp",
    "lit",
    "locked",
    "open",
    "openable",
    "plural",
    "proper",
    "remote",
    "scenery",
    "surface",
    "wearable",
    "worn",
];

const LONGEST_TEXT: usize = 16 * 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Id(pub usize);

impl Id {
    /// Holds what belongs to the whole game, such as the score.
    pub const STORY: Self = Self(0);
    pub const PLAYER: Self = Self(1);
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Story,
    Player,
    Room,
    Door,
    Thing,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Self::Story => "story",
            Self::Player => "player",
            Self::Room => "room",
            Self::Door => "door",
            Self::Thing => "thing",
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Exit {
    pub direction: Direction,
    pub to: Id,
    pub door: Option<Id>,
}

#[derive(Clone, Debug)]
pub struct Entity {
    /// Its id in the world file.
    pub key: String,
    pub kind: Kind,
    pub line: usize,
    pub properties: Properties,
    pub location: Option<Id>,
    /// In the order of the world file, so that locations alone describe a state.
    pub contents: Vec<Id>,
    pub exits: Vec<Exit>,
    pub name_words: Vec<String>,
    pub synonyms: Vec<String>,
    pub adjectives: Vec<String>,
}

impl Entity {
    pub fn new(key: &str, kind: Kind, line: usize) -> Self {
        Self {
            key: key.to_owned(),
            kind,
            line,
            properties: Properties::default(),
            location: None,
            contents: Vec::new(),
            exits: Vec::new(),
            name_words: Vec::new(),
            synonyms: Vec::new(),
            adjectives: Vec::new(),
        }
    }

    /// True as Lua sees it: anything but `false` and absence.
    #[inline]
    pub fn is(&self, property: &str) -> bool {
        !matches!(self.properties.get(property), None | Some(Value::Flag(false)))
    }

    pub fn text(&self, property: &str) -> Option<&str> {
        match self.properties.get(property) {
            Some(Value::Text(text)) => Some(text),
            _ => None,
        }
    }

    pub fn integer(&self, property: &str) -> i64 {
        match self.properties.get(property) {
            Some(&Value::Integer(integer)) => integer,
            _ => 0,
        }
    }

    pub fn name(&self) -> &str {
        self.text("name").unwrap_or(&self.key)
    }

    pub fn the_name(&self) -> String {
        if self.is("proper") { self.name().to_owned() } else { format!("the {}", self.name()) }
    }

    pub fn shows_contents(&self) -> bool {
        self.kind == Kind::Player
            || self.is("surface")
            || (self.is("container") && (self.is("open") || !self.is("openable")))
    }

    pub fn is_portable(&self) -> bool {
        self.kind == Kind::Thing && !["fixed", "scenery", "actor"].iter().any(|anchor| self.is(anchor))
    }

    /// Why a property may not take this value, whether it comes from the world file, a handler or a save.
    pub fn objection(&self, property: &str, value: Option<&Value>) -> Option<String> {
        let rule = match (property, value) {
            ("id" | "kind", _) => "cannot be set",
            ("location", _) => "cannot be set; use `in` in the world file and `world.move` in Lua",
            (_, Some(Value::Text(text))) if text.len() > LONGEST_TEXT => "is longer than 16 KiB",
            (_, Some(Value::Number(number))) if !number.is_finite() => "must be a finite number",
            ("name", Some(Value::Text(_))) => return None,
            ("name", _) => "must be text",
            ("score", Some(Value::Integer(_))) => return None,
            ("score", _) if self.kind == Kind::Story => "must be a whole number",
            (_, None | Some(Value::Flag(_))) => return None,
            _ if TRAITS.contains(&property) => "must be true or false",
            _ => return None,
        };
        Some(format!("`{property}` of `{}` {rule}", self.key))
    }
}
