//! What the search has learned so far, frozen for the length of a round so that the order of work cannot matter.

use super::cost;
use super::history::History;
use super::host::Host;
use super::hunt::{Footing, Stalls};
use super::knowledge::{Knowledge, Seed, Specimen};
use super::needs::{Ledger, Needs};
use crate::code::{Call, Expr};
use crate::goals::GoalId;
use crate::probe::Audience;
use crate::ruby::MethodId;
use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

const MAX_RECIPES: usize = 150;
const MAX_HISTORIES: usize = 80;
const MAX_FOOTINGS: usize = 4;
const MAX_MODELS: usize = 12;
const MAX_SEEDS: usize = 30;

#[derive(Default)]
pub struct Pool {
    /// For each class, the ways to build one. The most ordinary is first.
    pub recipes: BTreeMap<String, Vec<Expr>>,
    /// For each class, ways to bring one into a state that no earlier way did.
    pub histories: BTreeMap<String, Vec<History>>,
    /// The class that each method has been seen to return, by the method's name and its receiver's class.
    returns: BTreeMap<(String, String), String>,
    /// The class of each result that a method has been seen to give.
    results: BTreeMap<MethodId, BTreeSet<String>>,
    pub audiences: BTreeMap<MethodId, Audience>,
    /// The methods that have been entered, and that no call of their own search has returned from.
    pub refusing: Vec<MethodId>,
    /// The arguments of inner calls.
    pub seeds: BTreeMap<MethodId, Vec<Seed>>,
    /// Values that have served, by the name of their parameter.
    pub served: BTreeMap<String, Vec<Expr>>,
    /// What the project's writers gave, for its readers to read back.
    pub written: BTreeMap<MethodId, Vec<Expr>>,
    /// The same for what they left in streams and files.
    pub stored: Vec<Expr>,
    pub needs: Ledger,
    /// The models that calls have worked on, by the class or the module of the method.
    pub models: BTreeMap<String, Vec<Vec<Expr>>>,
    pub stalls: Stalls,
    /// For each method, calls of others that have passed through it.
    pub footings: BTreeMap<MethodId, Vec<Arc<Footing>>>,
    /// For each answer of a predicate, a call that got it.
    pub verdicts: BTreeMap<GoalId, Arc<Footing>>,
    /// The goals that some sound program has met.
    pub covered: Vec<bool>,
    /// The goals that the search of another file answers for. They count as covered.
    pub foreign: Vec<bool>,
    /// Real set-up has got as far as it will, so other classes may be stubbed.
    pub is_isolating: bool,
    traits: BTreeSet<(String, String)>,
}

/// What one method's search adds to the pool.
#[derive(Default)]
pub struct Harvest {
    pub recipes: Vec<Recipe>,
    /// Each with the traits of the state that it leaves.
    pub histories: Vec<(History, Vec<String>)>,
    pub results: Vec<(MethodId, String)>,
    pub audience: Option<(MethodId, Audience)>,
    pub seeds: Vec<(MethodId, Seed)>,
    pub served: Vec<(String, Expr)>,
    pub written: Vec<(MethodId, Expr)>,
    pub stored: Vec<Expr>,
    pub needs: Vec<(Expr, Needs)>,
    pub models: Vec<(String, Vec<Expr>)>,
    pub stalls: Stalls,
    pub footings: Vec<(MethodId, Arc<Footing>)>,
    pub verdicts: Vec<(GoalId, Arc<Footing>)>,
    pub covered: Vec<GoalId>,
    /// How often a search with no sound program yet got further before it failed.
    pub advances: usize,
}

pub struct Recipe {
    pub class: String,
    pub source: Expr,
    /// What the object is made of. A recipe with a trait that is new to its class is always kept.
    pub traits: Vec<String>,
    /// It is the method's ordinary call.
    pub is_ordinary: bool,
}

impl Pool {
    /// `methods` are those that are searched together.
    pub fn new(knowledge: &Knowledge, methods: impl Iterator<Item = MethodId>) -> Self {
        let foreign = foreign_goals(knowledge, methods);
        let mut pool =
            Self { covered: foreign.clone(), foreign, seeds: knowledge.examples.seeds.clone(), ..Self::default() };
        for holder in &knowledge.facts.classes {
            for (name, class) in holder.instances.iter().take(4) {
                let constant = format!("{}::{name}", holder.name);
                pool.returns.insert((String::new(), constant.clone()), class.clone());
                pool.recipes.entry(class.clone()).or_default().push(Expr::Const(constant));
            }
        }
        for model in knowledge.facts.scratch.iter().flat_map(|scratch| &scratch.models) {
            let made = |maker: &str| ((maker.to_owned(), format!("{}.", model.name)), model.name.clone());
            pool.returns.extend(super::model::MAKERS.map(made));
        }
        pool
    }

    /// How many goals this search answers for.
    pub fn own_goals(&self) -> usize {
        self.foreign.iter().filter(|is_foreign| !**is_foreign).count()
    }

    /// How many of them no sound program has met.
    pub fn left(&self) -> usize {
        self.covered.iter().filter(|is_covered| !**is_covered).count()
    }

    /// Returns how many goals are new.
    pub fn merge(&mut self, harvest: Harvest) -> usize {
        for Recipe { class, source: recipe, traits, is_ordinary } in harvest.recipes {
            if let Some((call, on)) =
                recipe.call().and_then(|call| Some((call, self.kind_of(call.receiver.as_ref()?)?)))
            {
                self.returns.entry((call.name.clone(), on)).or_insert(class.clone());
            }
            let is_novel = traits.into_iter().filter(|it| self.traits.insert((class.clone(), it.clone()))).count() > 0;
            let recipes = self.recipes.entry(class).or_default();
            let rank = |recipe: &Expr| {
                recipe.call().map_or((1, 0), |call| {
                    (
                        u8::from(call.name != "new") + u8::from(!matches!(call.receiver, Some(Expr::Const(_)))),
                        cost::size(recipe),
                    )
                })
            };
            if is_ordinary && recipes.first().is_some_and(|first| rank(&recipe).0 < rank(first).0) {
                recipes.retain(|known| *known != recipe);
                recipes.insert(0, recipe);
            } else if !recipes.contains(&recipe) {
                let is_derived = rank(&recipe).0 == 2;
                if !is_derived || is_novel || recipes.len() < 12 && !is_part(&recipe) {
                    recipes.push(recipe);
                }
                if recipes.len() > MAX_RECIPES {
                    recipes.remove(MAX_RECIPES / 5);
                }
            }
        }
        self.stalls.add(harvest.stalls);
        harvest.needs.into_iter().for_each(|(call, needs)| self.needs.note(&call, needs));
        for (owner, model) in harvest.models {
            keep(self.models.entry(owner).or_default(), model, MAX_MODELS);
        }
        for (method, footing) in harvest.footings {
            let known = self.footings.entry(method).or_default();
            if known.len() < MAX_FOOTINGS && !known.iter().any(|other| other.has_set_up_of(&footing)) {
                known.push(footing);
            }
        }
        harvest
            .results
            .into_iter()
            .for_each(|(method, class)| _ = self.results.entry(method).or_default().insert(class));
        self.audiences.extend(harvest.audience);
        self.verdicts.extend(harvest.verdicts);
        harvest.histories.into_iter().for_each(|(history, traits)| self.remember(history, traits));
        harvest
            .seeds
            .into_iter()
            .for_each(|(method, seed)| keep(self.seeds.entry(method).or_default(), seed, MAX_SEEDS));
        harvest
            .served
            .into_iter()
            .for_each(|(name, value)| keep(self.served.entry(name).or_default(), value, MAX_SEEDS));
        harvest
            .written
            .into_iter()
            .for_each(|(method, text)| keep(self.written.entry(method).or_default(), text, MAX_SEEDS));
        harvest.stored.into_iter().for_each(|text| keep(&mut self.stored, text, MAX_SEEDS));
        harvest.covered.into_iter().filter(|goal| !std::mem::replace(&mut self.covered[*goal as usize], true)).count()
    }

    fn remember(&mut self, history: History, traits: Vec<String>) {
        let Some(class) = self.class_of(&history.receiver) else { return };
        let last = history.last_call().map(|call| call.name.clone());
        let traits = traits.into_iter().chain(last).map(|it| (format!("changed {class}"), it));
        if traits.filter(|it| self.traits.insert(it.clone())).count() > 0 {
            keep(self.histories.entry(class).or_default(), history, MAX_HISTORIES);
        }
    }

    /// A call of `new` with the arguments that have built another class, which has the same constructor.
    pub fn built_like_kin(&self, knowledge: &Knowledge, class: &str) -> Option<Expr> {
        (knowledge.facts.rails.is_none() && !knowledge.hides_new(class)).then_some(())?;
        let constructor = knowledge.lookup(class, true, "new")?;
        let kin = knowledge.kinds_of(&knowledge.index.methods[constructor].owner).into_iter();
        let mut built = kin.filter_map(|kind| knowledge.construction(self.recipes.get(&kind.name)?.first()?));
        let (call, _) = built.find(|(_, theirs)| *theirs == constructor)?;
        Some(Call { receiver: Some(Expr::constant(class)), ..call.clone() }.into())
    }

    /// Whether some search has found a way to build one, or one of its kin.
    pub fn can_build(&self, knowledge: &Knowledge, class: &str) -> bool {
        self.recipes.contains_key(class)
            || knowledge.facts.scratch.as_ref().is_some_and(|scratch| scratch.model(class).is_some())
            || self.histories.contains_key(class)
            || self.built_like_kin(knowledge, class).is_some()
    }

    /// The classes that a message to a class, or to its instances, has been answered with.
    pub fn answers(&self, knowledge: &Knowledge, class: &str, on_class: bool, name: &str) -> Vec<&str> {
        let seen = knowledge.lookup(class, on_class, name).and_then(|method| self.results.get(&method));
        seen.into_iter().flatten().map(String::as_str).collect()
    }

    /// The class of a value, or else the calls that lead to it.
    fn kind_of(&self, expr: &Expr) -> Option<String> {
        if expr.call().is_some_and(|call| call.name == "tap") {
            return self.kind_of_receiver(expr);
        }
        let on = LazyCell::new(|| self.kind_of_receiver(expr));
        self.class_on(expr, || on.clone()).or_else(|| match expr {
            Expr::Const(name) => Some(format!("{name}.")),
            Expr::Call(call) => Some(format!("{} {}", on.as_ref()?, call.name)),
            _ => None,
        })
    }

    fn kind_of_receiver(&self, expr: &Expr) -> Option<String> {
        self.kind_of(expr.call()?.receiver.as_ref()?)
    }

    /// The class of the object that an expression builds.
    pub fn class_of(&self, expr: &Expr) -> Option<String> {
        self.class_on(expr, || self.kind_of_receiver(expr))
    }

    /// `on` gives the kind of its receiver. To work that out twice at each link of a chain would take exponential time.
    fn class_on(&self, expr: &Expr, on: impl FnOnce() -> Option<String>) -> Option<String> {
        match expr {
            Expr::Const(name) => self.returns.get(&(String::new(), name.clone())).cloned(),
            Expr::Call(call) => match (call.receiver.as_ref()?, call.name.as_str(), call.args.first()) {
                _ if Host::of(expr).is_some() => None,
                _ if Specimen::of(expr).is_some() => Some(Specimen::of(expr)?.class().to_owned()),
                (Expr::Const(class), "new" | "new!", _) => Some(class.clone()),
                (_, "extend", Some(crate::code::Arg { value: Expr::Const(module), .. })) => Some(module.clone()),
                (class, name, _) if Host::is_maker(name) && (name == "new" || Host::of(class).is_some()) => {
                    Host::of(class).and_then(|host| {
                        host.base
                            .clone()
                            .filter(|base| self.recipes.contains_key(base) || host.mixin().is_none())
                            .or(host.mixin().map(str::to_owned))
                    })
                }
                (receiver, "tap" | "replace", _) if call.name == "tap" || Host::behind(receiver).is_some() => {
                    self.class_of(receiver)
                }
                (_, name, _) => self.returns.get(&(name.to_owned(), on()?)).cloned(),
            },
            _ => None,
        }
    }
}

/// When the list is full, the first third stays and the rest turns over.
fn keep<T: PartialEq>(list: &mut Vec<T>, item: T, most: usize) {
    if !list.contains(&item) {
        if list.len() >= most {
            list.remove(most / 3);
        }
        list.push(item);
    }
}

fn is_part(recipe: &Expr) -> bool {
    recipe.call().is_some_and(|call| call.args.is_empty())
}

/// A file with no public method has no search of its own, so its goals are everyone's.
fn foreign_goals(knowledge: &Knowledge, methods: impl Iterator<Item = MethodId>) -> Vec<bool> {
    let (index, goals) = (knowledge.index, knowledge.goals);
    let mut is_foreign = vec![false; index.files.len()];
    index.methods.iter().filter(|method| method.is_described()).for_each(|method| is_foreign[method.file] = true);
    methods.for_each(|method| is_foreign[index.methods[method].file] = false);
    (0..goals.count()).map(|goal| is_foreign[goals.site(goal as GoalId).file]).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_class_at_the_end_of_a_long_chain_is_found() {
        let (mut pool, page) = (Pool::default(), Expr::constant("Book").send("new", []));
        let source = (0..80).fold(page, |page, _| page.send("turn", []));
        let recipe = Recipe { class: "Page".into(), source: source.clone(), traits: Vec::new(), is_ordinary: false };
        pool.merge(Harvest { recipes: vec![recipe], ..Harvest::default() });
        assert_eq!(pool.class_of(&source).as_deref(), Some("Page"));
    }
}
