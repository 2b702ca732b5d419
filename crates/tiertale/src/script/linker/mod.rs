//! Joins the modules' declarations into one vocabulary and one set of handlers, or finds why it cannot.

mod verbs;

use std::collections::{BTreeSet, HashMap};

use mlua::Function;
use tiers::{Builder, Registry};

use super::declaration::Declaration;
use super::library::Source;
use crate::parser::Vocabulary;
use crate::problem::{Loaded, Problem, unless_any};
use crate::world::{Entity, Id, Manifest, TRAITS, World};

/// Joins the names of the events that one verb fires in different tiers.
const EVENT_SEPARATOR: &str = "/";

pub struct Handler {
    pub function: Function,
    /// A position in the list of sources.
    pub source: usize,
}

pub type Handlers = Registry<String, Handler>;

pub struct Program {
    pub vocabulary: Vocabulary,
    pub protocols: Handlers,
    /// One registry for each distinct set of modules that applies to some entity.
    event_sets: Vec<Handlers>,
    event_set_of: Vec<usize>,
    /// Each event that a module handles, with that module's position.
    pub handled_events: Vec<(String, usize)>,
}

impl Program {
    pub fn events(&self, id: Id) -> &Handlers {
        &self.event_sets[self.event_set_of[id.0]]
    }

    pub fn verb_fires(&self, event: &str) -> bool {
        self.vocabulary.verbs.iter().any(|verb| verb.event.split(EVENT_SEPARATOR).any(|fired| fired == event))
    }
}

pub fn link(
    sources: &[Source],
    modules: &[Declaration],
    world: &World,
    manifest: &Manifest,
    fire_verb: &Function,
) -> Loaded<Program> {
    let mut linker = Linker { sources, modules, problems: Vec::new(), reported: BTreeSet::new() };
    linker.check_ids(world, manifest);
    let vocabulary = linker.vocabulary();
    let protocols = linker.protocols(fire_verb);
    let (event_sets, event_set_of) = linker.event_sets(world, &vocabulary);
    let handled_events = (modules.iter().enumerate())
        .flat_map(|(index, module)| module.events.iter().map(move |(name, _)| (name.clone(), index)))
        .collect();
    unless_any(linker.problems, Program { vocabulary, protocols, event_sets, event_set_of, handled_events })
}

struct Linker<'a> {
    sources: &'a [Source],
    modules: &'a [Declaration],
    problems: Vec<Problem>,
    /// The places of the conflicts so far, since one mistake can clash on many entities.
    reported: BTreeSet<(String, Vec<tiers::Origin>)>,
}

impl<'a> Linker<'a> {
    fn each(&self) -> impl Iterator<Item = (&'a Source, &'a Declaration)> + use<'a> {
        self.sources.iter().zip(self.modules)
    }

    fn check_ids(&mut self, world: &World, manifest: &Manifest) {
        let traits = || self.modules.iter().flat_map(|module| &module.traits).map(String::as_str).chain(TRAITS);
        for (name, line) in manifest.custom_traits.iter().filter(|(name, _)| traits().all(|known| known != name)) {
            let problem = Problem::new(format!("no module knows the trait `{name}`")).at(&manifest.path, *line);
            self.problems.push(problem.suggest(name, traits(), "list it in a module's `traits`, or use `properties`"));
        }
        let dangling = |problem: Problem, id: &str| problem.suggest(id, world.keys(), "add it, or correct the id");
        for (source, module) in self.each() {
            for id in module.entities.iter().filter(|id| world.find(id).is_none()) {
                self.problems.push(dangling(source.problem(id, format!("no entity has the id `{id}`")), id));
            }
        }
        let references: BTreeSet<_> = self.modules.iter().flat_map(|module| &module.references).collect();
        for ((_, entity), name) in world.entities().flat_map(|entity| references.iter().map(move |name| (entity, name)))
        {
            let id = entity.text(name).unwrap_or_default();
            if entity.is(name) && world.find(id).is_none() {
                let what = format!("`{name}` of `{}` must be an id, and no entity has the id `{id}`", entity.key);
                self.problems.push(dangling(Problem::new(what).at(&manifest.path, entity.line), id));
            }
        }
    }

    fn protocols(&mut self, fire_verb: &Function) -> Handlers {
        let verbs = || self.modules.iter().flat_map(|module| &module.verbs).map(|verb| verb.name.as_str());
        let mut builder = Builder::new();
        for (index, (source, module)) in self.each().enumerate() {
            for (name, function) in &module.protocols {
                let verb = name.strip_prefix("handle_").unwrap_or(name);
                if verbs().all(|known| known != verb) {
                    let problem = source.problem(name, format!("no module declares the verb `{verb}`"));
                    self.problems.push(problem.suggest(verb, verbs(), "add it to `verbs`"));
                }
                self.register(&mut builder, name, index, function);
            }
        }
        // A verb with no handler where it is first declared gets one that fires its event, so that shallower tiers
        // always have something to delegate to.
        let mut handled = BTreeSet::new();
        let indexed: Vec<_> = self.each().enumerate().collect();
        for tier in indexed.chunk_by(|(_, (a, _)), (_, (b, _))| a.module.tier() == b.module.tier()).rev() {
            handled.extend(tier.iter().flat_map(|(_, (_, module))| &module.protocols).map(|(name, _)| name.clone()));
            for &(index, (source, module)) in tier {
                for key in module.verbs.iter().map(|verb| format!("handle_{}", verb.name)) {
                    if handled.insert(key.clone()) {
                        builder.register(
                            key,
                            &source.module,
                            None,
                            Handler { function: fire_verb.clone(), source: index },
                        );
                    }
                }
            }
        }
        self.build(builder, "the handler", "")
    }

    fn event_sets(&mut self, world: &World, vocabulary: &Vocabulary) -> (Vec<Handlers>, Vec<usize>) {
        let (mut sets, mut set_of, mut known) = (Vec::new(), Vec::new(), HashMap::new());
        for (_, entity) in world.entities() {
            let applying: Vec<_> = (0..self.modules.len()).filter(|&i| applies(&self.modules[i], entity)).collect();
            set_of.push(*known.entry(applying).or_insert_with_key(|applying| {
                sets.push(self.events(applying, vocabulary, entity));
                sets.len() - 1
            }));
        }
        (sets, set_of)
    }

    fn events(&mut self, applying: &[usize], vocabulary: &Vocabulary, example: &Entity) -> Handlers {
        let mut builder = Builder::new();
        for &index in applying {
            let events = &self.modules[index].events;
            for (name, function) in events {
                self.register(&mut builder, name, index, function);
            }
            for verb in vocabulary.verbs.iter().filter(|verb| verb.event.contains(EVENT_SEPARATOR)) {
                let handled = |fired| events.iter().find(|(name, _)| name == fired);
                if let Some((_, function)) = verb.event.split(EVENT_SEPARATOR).find_map(handled) {
                    self.register(&mut builder, &verb.event, index, function);
                }
            }
        }
        self.build(builder, "the event", &format!(" on `{}`", example.key))
    }

    fn register(&self, builder: &mut Builder<String, Handler>, key: &str, source: usize, function: &Function) {
        let handler = Handler { function: function.clone(), source };
        builder.register(key.to_owned(), &self.sources[source].module, function.info().line_defined, handler);
    }

    /// After a conflict the registry is empty, and linking goes on only to find more problems.
    fn build<H>(&mut self, builder: Builder<String, H>, kind: &str, subject: &str) -> Registry<String, H> {
        builder.build().unwrap_or_else(|conflicts| {
            for tiers::Conflict { key, tier, origins, .. } in conflicts.0 {
                let what = format!("{kind} `{key}`{subject} is claimed by {} modules in {tier}", origins.len());
                let mut problem =
                    Problem::new(what).help("keep one, or move the one that should yield into a deeper folder");
                for source in self.sources {
                    if let Some(origin) = origins.iter().find(|origin| origin.module == source.module) {
                        problem = problem.at(&source.path, origin.line.or_else(|| source.line_of(&key)));
                    }
                }
                if self.reported.insert((key, origins)) {
                    self.problems.push(problem);
                }
            }
            Builder::new().build().expect("nothing conflicts with nothing")
        })
    }
}

fn applies(module: &Declaration, entity: &Entity) -> bool {
    (module.entities.is_empty() && module.traits.is_empty())
        || module.entities.contains(&entity.key)
        || module.traits.iter().any(|name| entity.is(name))
}
