//! Joins the modules' declarations into one vocabulary and one set of handlers, or finds why it cannot.

use std::collections::{BTreeSet, HashMap};

use mlua::Function;
use tiers::{Builder, Claim, Registry};

use super::declaration::{Declaration, VerbDeclaration};
use super::library::Source;
use crate::parser::{Meta, Slot, Verb, Vocabulary, words};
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

pub fn link(sources: &[Source], modules: &[Declaration], world: &World, manifest: &Manifest) -> Loaded<Program> {
    let mut linker = Linker { sources, modules, problems: Vec::new(), reported: BTreeSet::new() };
    linker.check_ids(world, manifest);
    let vocabulary = linker.vocabulary();
    let protocols = linker.protocols();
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

    fn vocabulary(&mut self) -> Vocabulary {
        let (mut verbs, mut phrases) = (Builder::new(), Builder::new());
        let mut meanings = HashMap::new();
        for (source, verb) in self.each().flat_map(|(source, module)| module.verbs.iter().map(move |v| (source, v))) {
            verbs.register(verb.name.clone(), &source.module, None, (source, verb));
            for written in verb.synonyms.iter().chain([&verb.name]) {
                let Some(phrase) = self.phrase(source, written) else { continue };
                // A verb declared twice is reported as that, not again for each of its words.
                let meaning = *meanings.entry((source.module.tier(), phrase.clone())).or_insert(verb);
                let is_first = std::ptr::eq(meaning, verb);
                if (is_first || meaning.name != verb.name)
                    && !phrases.register(phrase, &source.module, None, &verb.name)
                    && !is_first
                {
                    let what = format!("`{written}` means both `{}` and `{}`", meaning.name, verb.name);
                    self.problems.push(source.problem(written, what).help("keep it for one of them"));
                }
            }
        }
        let verbs = self.build(verbs, "the verb", "");
        let verbs = verbs.iter().map(|(name, claims)| self.merge(name, claims)).collect();
        let mut vocabulary = Vocabulary { verbs, phrases: HashMap::new() };
        for (phrase, claims) in self.build(phrases, "the word", "").iter() {
            let meaning = vocabulary.position(claims[0].handler);
            vocabulary.phrases.extend(meaning.map(|verb| (phrase.clone(), verb)));
        }
        vocabulary
    }

    fn phrase(&mut self, source: &Source, written: &str) -> Option<String> {
        let words = words::of_name(written);
        let (what, help) = match &words[..] {
            [first, ..] if Meta::parse(first).is_some() => ("is a command of tiertale itself", "choose another word"),
            [_] | [_, _] => return Some(words.join(" ")),
            _ => ("cannot be typed as a verb", "use one word or two"),
        };
        self.problems.push(source.problem(written, format!("`{written}` {what}")).help(help));
        None
    }

    fn merge(&mut self, name: &str, claims: &[Claim<(&Source, &VerbDeclaration)>]) -> Verb {
        let layers = || claims.iter().map(|claim| claim.handler.1);
        let mut events: Vec<String> = layers().filter_map(|layer| layer.event.clone()).collect();
        events.extend(layers().next_back().filter(|deepest| deepest.event.is_none()).map(|_| format!("on_{name}")));
        events.dedup();
        let prepositions = layers().find_map(|layer| layer.prepositions.clone()).unwrap_or_default();
        let implied = if prepositions.is_empty() { Slot::None } else { Slot::Optional };
        let second = layers().find_map(|layer| layer.second).unwrap_or(implied);
        if second != Slot::None && prepositions.is_empty() {
            let problem = claims[0].handler.0.problem(name, format!("`{name}` has a `second` but no `prepositions`"));
            self.problems.push(problem.help("add some, like `prepositions = { \"with\" }`"));
        }
        Verb {
            name: name.to_owned(),
            noun: layers().find_map(|layer| layer.noun).unwrap_or(Slot::Required),
            prepositions: if second == Slot::None { Vec::new() } else { prepositions },
            second,
            prefer: layers().find_map(|layer| layer.prefer),
            many: layers().find_map(|layer| layer.many).unwrap_or(false),
            help: layers().find_map(|layer| layer.help.clone()),
            protocol: format!("handle_{name}"),
            event: events.join(EVENT_SEPARATOR),
        }
    }

    fn protocols(&mut self) -> Handlers {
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
