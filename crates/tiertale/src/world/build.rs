//! Turns a world file into a world, checking every id in it.

use std::path::{Path, PathBuf};

use super::file::{self, Entry, Word, WorldFile, line_of};
use super::{Direction, Entity, Exit, Fact, Id, Kind, TRAITS, Value, World};
use crate::parser::words;
use crate::problem::{Loaded, Problem, unless_any};

/// What the world file says that never changes in play.
pub struct Manifest {
    pub folder: PathBuf,
    pub path: PathBuf,
    pub id: String,
    pub title: String,
    pub intro: String,
    pub max_score: Option<u32>,
    pub goal: Option<Goal>,
    /// Each mount point under `behaviors/`, and the folder that goes there.
    pub mounts: Vec<(String, PathBuf)>,
    pub core: Option<String>,
    /// Traits that only a module can vouch for, with their lines.
    pub custom_traits: Vec<(String, usize)>,
}

pub struct Goal {
    /// Each entity, and what it must be inside.
    pub placements: Vec<(Id, Id)>,
    pub text: String,
}

pub fn load(folder: &Path) -> Loaded<(World, Manifest)> {
    let path = folder.join("world.yml");
    if !path.exists() {
        let help = "name the folder that holds `world.yml`, or start a game with `tiertale new FOLDER`";
        return Err(Problem::new("there is no game here").at(&path, None).help(help).into());
    }
    let file = file::read(&path)?;
    let mut builder = Builder { path: &path, world: World::default(), problems: Vec::new(), custom_traits: Vec::new() };
    builder.populate(&file);
    let goal = file.goal.as_ref().map(|goal| builder.goal(goal));
    let mounts = file.mounts.0.iter().map(|(at, source)| builder.mount(folder, at, source)).collect();
    let core = file.core.as_ref().map(|at| builder.mount_point(at));
    builder.check_spelling(&file.id);

    let Builder { mut world, problems, custom_traits, .. } = builder;
    world.commit();
    world.news.clear();
    world.touched.clear();
    let manifest = Manifest {
        folder: folder.to_owned(),
        path,
        id: file.id.value,
        title: file.title,
        intro: file.intro.trim_end().to_owned(),
        max_score: file.max_score,
        goal,
        mounts,
        core,
        custom_traits,
    };
    unless_any(problems, (world, manifest))
}

struct Builder<'a> {
    path: &'a Path,
    world: World,
    problems: Vec<Problem>,
    custom_traits: Vec<(String, usize)>,
}

impl Builder<'_> {
    fn populate(&mut self, file: &WorldFile) {
        let blank = Entry::default();
        self.add("story", Kind::Story, 1);
        self.set(Id::STORY, "name", Value::Text(file.title.clone()), 1);
        self.set(Id::STORY, "score", Value::Integer(0), 1);
        let player = self.add("player", Kind::Player, line_of(&file.start));
        let mut entries = vec![(player, file.player.as_ref().unwrap_or(&blank))];
        for (kind, section) in [(Kind::Room, &file.rooms), (Kind::Door, &file.doors), (Kind::Thing, &file.things)] {
            for (key, entry) in &section.0 {
                self.check_spelling(key);
                entries.push((self.add(&key.value, kind, line_of(key)), entry.as_ref().unwrap_or(&blank)));
            }
        }
        for &(id, entry) in &entries {
            self.describe(id, entry);
        }
        // Rooms come before doors, so a door finds the exits that it stands in.
        for &(id, entry) in &entries {
            self.connect(id, entry);
        }
        let start = self.resolve(&file.start, Some(Kind::Room));
        self.change(Fact::Location(player, start), line_of(&file.start));
    }

    fn add(&mut self, key: &str, kind: Kind, line: usize) -> Id {
        let id = Id(self.world.entities.len());
        if let Some(first) = self.world.by_key.insert(key.to_owned(), id) {
            let what = format!("`{key}` is already the id of a {}", self.world[first].kind.name());
            self.complain(what, line, "give one of them another id");
        }
        self.world.entities.push(Entity::new(key, kind, line));
        id
    }

    fn describe(&mut self, id: Id, entry: &Entry) {
        let entity = &mut self.world.entities[id.0];
        let (kind, line) = (entity.kind, entity.line);
        entity.synonyms = entry.synonyms.iter().flat_map(|word| words::of_name(word)).collect();
        entity.adjectives = entry.adjectives.iter().flat_map(|word| words::of_name(word)).collect();
        let (default_name, implied): (_, &[_]) = match kind {
            Kind::Player => ("yourself".to_owned(), &["proper"]),
            Kind::Door => (entity.key.replace('_', " "), &["openable", "fixed"]),
            _ if entry.is.iter().any(|name| name.value == "locked") => (entity.key.replace('_', " "), &["openable"]),
            _ => (entity.key.replace('_', " "), &[]),
        };
        if kind == Kind::Player {
            entity.synonyms.extend(["me", "myself", "self"].map(String::from));
        }
        let name = entry.name.clone().or(Some(default_name));
        for (property, text) in [("name", &name), ("description", &entry.description), ("text", &entry.text)] {
            if let Some(text) = text {
                self.set(id, property, Value::Text(text.trim_end().to_owned()), line);
            }
        }
        for name in implied {
            self.set(id, name, Value::Flag(true), line);
        }
        for name in &entry.is {
            self.set(id, &name.value, Value::Flag(true), line_of(name));
            if !TRAITS.contains(&name.value.as_str()) {
                self.custom_traits.push((name.value.clone(), line_of(name)));
            }
        }
        for (name, value) in &entry.properties.0 {
            let value = if let Value::Text(text) = value { Value::Text(text.trim_end().into()) } else { value.clone() };
            self.set(id, &name.value, value, line_of(name));
        }
        if self.world[id].is("open") && self.world[id].is("locked") {
            self.complain(format!("`{}` is both open and locked", self.world[id].key), line, "remove one of the two");
        }
    }

    fn connect(&mut self, id: Id, entry: &Entry) {
        let (kind, line) = (self.world[id].kind, self.world[id].line);
        for (field, word, owner) in [
            ("in", entry.location.as_ref(), Kind::Thing),
            ("exits", entry.exits.0.first().map(|exit| &exit.0), Kind::Room),
            ("between", entry.between.as_ref().map(|rooms| &rooms.0), Kind::Door),
        ] {
            if let Some(word) = word.filter(|_| kind != owner) {
                return self.complain(format!("only a {} has `{field}`", owner.name()), line_of(word), "remove it");
            }
        }
        if let Some(key) = entry.key.as_ref().filter(|key| self.resolve(key, Some(Kind::Thing)).is_some()) {
            self.set(id, "key", Value::Text(key.value.clone()), line_of(key));
        }
        if let Some(location) = &entry.location {
            self.place(id, location);
        }
        for (direction, room) in &entry.exits.0 {
            self.add_exit(id, direction, room);
        }
        match &entry.between {
            Some((one, other)) => self.hang_door(id, one, other),
            None if kind == Kind::Door => self.complain("this door is nowhere", line, "add `between: [room, room]`"),
            None => {}
        }
    }

    fn place(&mut self, id: Id, location: &Word) {
        let Some(holder) = self.resolve(location, None) else { return };
        let entity = &self.world[holder];
        if entity.kind == Kind::Thing && !["container", "surface", "actor"].iter().any(|name| entity.is(name)) {
            let help = "give it `is: [container]` or `is: [surface]`";
            return self.complain(format!("`{}` cannot hold things", location.value), line_of(location), help);
        }
        self.change(Fact::Location(id, Some(holder)), line_of(location));
    }

    fn add_exit(&mut self, from: Id, word: &Word, room: &Word) {
        let Some(direction) = Direction::parse(&word.value) else {
            let help = format!("use one of {}", Direction::names().collect::<Vec<_>>().join(", "));
            let problem = Problem::new(format!("`{}` is not a direction", word.value)).at(self.path, line_of(word));
            return self.problems.push(problem.suggest(&word.value, Direction::names(), &help));
        };
        let Some(to) = self.resolve(room, Some(Kind::Room)) else { return };
        let exits = &mut self.world.entities[from.0].exits;
        match exits.binary_search_by_key(&direction, |exit| exit.direction) {
            Err(place) => exits.insert(place, Exit { direction, to, door: None }),
            Ok(_) => self.complain(format!("two exits lead {}", direction.name()), line_of(word), "remove one"),
        }
    }

    fn hang_door(&mut self, door: Id, one: &Word, other: &Word) {
        let (Some(a), Some(b)) = (self.resolve(one, Some(Kind::Room)), self.resolve(other, Some(Kind::Room))) else {
            return;
        };
        let mut hung = false;
        for (from, to) in [(a, b), (b, a)] {
            for exit in self.world.entities[from.0].exits.iter_mut().filter(|exit| exit.to == to) {
                hung |= *exit.door.get_or_insert(door) == door;
            }
        }
        if !hung {
            let what = format!("no exit between `{}` and `{}` is free for this door", one.value, other.value);
            self.complain(what, line_of(one), "join the rooms with an exit; two rooms can share only one door");
        }
    }

    fn goal(&mut self, goal: &file::Goal) -> Goal {
        let when = &goal.when.value.0;
        if when.is_empty() {
            self.complain("the goal asks for nothing", line_of(&goal.when), "say what must be where: `{player: room}`");
        }
        let placements =
            when.iter().filter_map(|(what, place)| self.resolve(what, None).zip(self.resolve(place, None)));
        Goal { placements: placements.collect(), text: goal.text.trim_end().to_owned() }
    }

    fn mount(&mut self, folder: &Path, at: &Word, source: &Word) -> (String, PathBuf) {
        let library = folder.join(&source.value);
        if !library.is_dir() {
            let what = format!("there is no folder `{}` to mount", source.value);
            self.complain(what, line_of(source), "give its path from the game's folder");
        }
        (self.mount_point(at), library)
    }

    fn mount_point(&mut self, at: &Word) -> String {
        let point = at.value.trim_end_matches('/');
        if point.split('/').any(|part| ["", ".", ".."].contains(&part)) {
            let what = format!("`{}` is not a path under `behaviors/`", at.value);
            self.complain(what, line_of(at), "write it like `lib` or `lib/deeper`");
        }
        point.to_owned()
    }

    fn resolve(&mut self, word: &Word, kind: Option<Kind>) -> Option<Id> {
        let fits = |entity: &Entity| kind.is_none_or(|kind| entity.kind == kind);
        let found = self.world.find(&word.value).filter(|&id| fits(&self.world[id]));
        if found.is_none() {
            let known = self.world.entities.iter().filter(|entity| fits(entity)).map(|entity| entity.key.as_str());
            let what = format!("no {} has the id `{}`", kind.map_or("room or thing", Kind::name), word.value);
            let problem = Problem::new(what).at(self.path, line_of(word));
            self.problems.push(problem.suggest(&word.value, known, "add it, or correct the id"));
        }
        found
    }

    fn check_spelling(&mut self, id: &Word) {
        if id.value.is_empty() || !id.value.chars().all(|c| c.is_alphanumeric() || "_-".contains(c)) {
            self.complain(format!("`{}` cannot be an id", id.value), line_of(id), "use letters, digits, `_` and `-`");
        }
    }

    fn set(&mut self, id: Id, property: &str, value: Value, line: usize) {
        self.change(Fact::Property(id, property.to_owned(), Some(value)), line);
    }

    fn change(&mut self, fact: Fact, line: usize) {
        if let Err(objection) = self.world.change(fact) {
            self.complain(objection, line, "change or remove this");
        }
    }

    fn complain(&mut self, what: impl std::fmt::Display, line: usize, help: &str) {
        self.problems.push(Problem::new(what).at(self.path, line).help(help));
    }
}
