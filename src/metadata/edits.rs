//! A person's corrections to metadata, in a form that can be applied to a new analysis.

use std::collections::{BTreeMap, BTreeSet};

use super::{Characteristic, Metadata, Method, Named, Value};

/// What each corrected field should hold: no text for null, several for a list.
pub type Edits = BTreeMap<Target, Vec<String>>;

/// One field of the file, of a characteristic or of a value.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Target {
    /// `Class#name` and the characteristic's name.
    pub characteristic: Option<(String, String)>,
    pub value: Option<String>,
    pub field: String,
}

/// Beside a value's edits, the description that the analysis gave it. A name can pass to another condition when the
/// code changes, and the edits must not go with it.
const ANCHOR: &str = "analyzed_as";

impl Target {
    fn beside(&self, field: &str) -> Self {
        Self { field: field.into(), ..self.clone() }
    }

    fn is_beside(&self, other: &Self) -> bool {
        (&self.characteristic, &self.value) == (&other.characteristic, &other.value)
    }
}

/// A field that can be corrected. `set` ignores what does not fit.
struct Field<T> {
    name: &'static str,
    get: fn(&T) -> Vec<String>,
    set: fn(&mut T, &[String]),
}

const OF_FILE: [Field<Metadata>; 4] = [
    Field { name: "selected", get: |it| one(it.selected), set: |it, to| it.selected = to != ["false"] },
    Field { name: "skip_reason", get: |it| maybe(&it.skip_reason), set: |it, to| it.skip_reason = first(to) },
    Field {
        name: "spec_path",
        get: |it| maybe(&it.spec_path),
        set: |it, to| it.spec_path = first(to).or(it.spec_path.take()),
    },
    Field { name: "test_level", get: |it| name_of(it.test_level), set: |it, to| it.test_level = named(to) },
];

const OF_CHARACTERISTIC: [Field<Characteristic>; 6] = [
    Field { name: "description", get: |it| one(&it.description), set: |it, to| it.description = to.concat() },
    Field { name: "type", get: |it| name_of(it.kind), set: |it, to| it.kind = named(to) },
    Field {
        name: "setup_type",
        get: |it| one(it.setup.kind.name()),
        set: |it, to| it.setup.kind = named(to).unwrap_or(it.setup.kind),
    },
    Field { name: "setup_class", get: |it| maybe(&it.setup.class), set: |it, to| it.setup.class = first(to) },
    Field {
        name: "when_parent",
        get: |it| it.when_parent.clone().unwrap_or_default(),
        set: |it, to| it.when_parent = Some(to.to_vec()).filter(|to| !to.is_empty()),
    },
    Field {
        name: "order",
        get: |it| it.values.iter().map(|value| value.value.clone()).collect(),
        set: |it, to| it.values.sort_by_key(|value| to.iter().position(|at| *at == value.value).unwrap_or(to.len())),
    },
];

const OF_VALUE: [Field<Value>; 3] = [
    Field { name: "description", get: |it| one(&it.description), set: |it, to| it.description = to.concat() },
    Field { name: "phrase", get: |it| maybe(&it.phrase), set: |it, to| it.phrase = first(to) },
    Field { name: "terminal", get: |it| one(it.terminal), set: |it, to| it.terminal = to == ["true"] },
];

/// The fields in which `edited` differs from `written`.
pub fn between(written: &Metadata, edited: &Metadata) -> Edits {
    let before = fields(written);
    let mut edits = fields(edited);
    edits.retain(|target, now| before.get(target).is_some_and(|then| then != now));
    // `with` prefers the phrase, which would hide a new description.
    let reworded = edits.keys().filter(|target| target.value.is_some() && target.field == "description");
    let phrases: Vec<Target> = reworded.map(|target| target.beside("phrase")).collect();
    for phrase in phrases.into_iter().filter(|phrase| before.get(phrase).is_some_and(|then| !then.is_empty())) {
        edits.entry(phrase).or_default();
    }
    edits
}

/// Adds the edits that a person `made` to `written`, in which the earlier `edits` were applied.
pub fn add(edits: &mut Edits, written: &Metadata, made: Edits) {
    let before = fields(written);
    for target in made.keys().filter(|target| target.value.is_some()) {
        let Some(seen) = before.get(&target.beside("description")) else { continue };
        if ![ANCHOR, "description"].into_iter().any(|field| edits.get(&target.beside(field)) == Some(seen)) {
            edits.retain(|earlier, _| !earlier.is_beside(target));
            edits.insert(target.beside(ANCHOR), seen.clone());
        }
    }
    edits.extend(made);
}

/// Drops the edits that ask for what a new analysis says anyway.
/// Gives the method and characteristic of those that no longer match it, which are kept in case the code comes back.
pub fn reconcile(edits: &mut Edits, analyzed: &Metadata) -> BTreeSet<(String, String)> {
    if edits.is_empty() {
        return BTreeSet::new();
    }
    let fields = fields(analyzed);
    edits.retain(|target, texts| target.characteristic.is_none() || fields.get(target) != Some(texts));
    let anchors: BTreeSet<Target> = edits.keys().filter(|it| it.field != ANCHOR).map(|it| it.beside(ANCHOR)).collect();
    edits.retain(|target, _| target.field != ANCHOR || anchors.contains(target));
    let is_stale = |(target, texts): &(&Target, &Vec<String>)| match target.field.as_str() {
        ANCHOR => fields.get(&target.beside("description")) != Some(texts),
        _ => !fields.contains_key(target),
    };
    edits.iter().filter(is_stale).filter_map(|(target, _)| target.characteristic.clone()).collect()
}

pub fn apply(metadata: &mut Metadata, edits: &Edits) {
    if edits.is_empty() {
        return;
    }
    set(&OF_FILE, metadata, None, None, edits);
    for (label, method) in labels(metadata).into_iter().zip(&mut metadata.methods) {
        for characteristic in &mut method.characteristics {
            let place = Some((label.clone(), characteristic.name.clone()));
            set(&OF_CHARACTERISTIC, characteristic, place.clone(), None, edits);
            for value in &mut characteristic.values {
                let anchor =
                    Target { characteristic: place.clone(), value: Some(value.value.clone()), field: ANCHOR.into() };
                if edits.get(&anchor).is_none_or(|texts| *texts == [value.description.as_str()]) {
                    set(&OF_VALUE, value, anchor.characteristic, anchor.value, edits);
                }
            }
        }
        drop_stale_parent_values(method);
    }
}

/// Every field that can be corrected, with what it holds.
pub fn fields(metadata: &Metadata) -> Edits {
    let mut fields = Edits::new();
    get(&OF_FILE, metadata, None, None, &mut fields);
    for (label, method) in labels(metadata).into_iter().zip(&metadata.methods) {
        for characteristic in &method.characteristics {
            let place = Some((label.clone(), characteristic.name.clone()));
            get(&OF_CHARACTERISTIC, characteristic, place.clone(), None, &mut fields);
            for value in &characteristic.values {
                get(&OF_VALUE, value, place.clone(), Some(value.value.clone()), &mut fields);
            }
        }
    }
    fields
}

/// Gives the parts of `fresh` the unknown keys that their namesakes have in `previous`.
pub fn carry_unknown_keys(previous: &Metadata, fresh: &mut Metadata) {
    let methods: BTreeMap<_, _> = labels(previous).into_iter().zip(&previous.methods).collect();
    for (label, method) in labels(fresh).into_iter().zip(&mut fresh.methods) {
        let Some(old) = methods.get(&label) else { continue };
        method.unknown = old.unknown.clone();
        for characteristic in &mut method.characteristics {
            let Some(old) = old.characteristics.iter().find(|old| old.name == characteristic.name) else { continue };
            (characteristic.unknown, characteristic.setup.unknown) = (old.unknown.clone(), old.setup.unknown.clone());
            for value in &mut characteristic.values {
                let old = old.values.iter().find(|old| old.value == value.value);
                value.unknown = old.map(|old| old.unknown.clone()).unwrap_or_default();
            }
        }
    }
}

/// A corrected `when_parent` may name values that the code no longer has.
fn drop_stale_parent_values(method: &mut Method) {
    for index in 0..method.characteristics.len() {
        let Some(mut listed) = method.characteristics[index].when_parent.take() else { continue };
        let all = &method.characteristics;
        let parent = all.iter().find(|parent| all[index].depends_on.as_ref() == Some(&parent.name));
        let was_empty = listed.is_empty();
        listed.retain(|name| parent.is_some_and(|parent| parent.values.iter().any(|value| value.value == *name)));
        method.characteristics[index].when_parent = (was_empty || !listed.is_empty()).then_some(listed);
    }
}

fn labels(metadata: &Metadata) -> Vec<String> {
    let label = |method: &Method| method.class_name.as_ref().unwrap_or(&metadata.class_name).clone() + &method.label();
    metadata.methods.iter().map(label).collect()
}

type Place = Option<(String, String)>;

fn get<T>(fields: &[Field<T>], part: &T, characteristic: Place, value: Option<String>, into: &mut Edits) {
    for field in fields {
        let target = Target { characteristic: characteristic.clone(), value: value.clone(), field: field.name.into() };
        into.insert(target, (field.get)(part));
    }
}

fn set<T>(fields: &[Field<T>], part: &mut T, characteristic: Place, value: Option<String>, edits: &Edits) {
    let mut target = Target { characteristic, value, field: String::new() };
    for field in fields {
        target.field = field.name.into();
        if let Some(texts) = edits.get(&target) {
            (field.set)(part, texts);
        }
    }
}

fn one(text: impl ToString) -> Vec<String> {
    vec![text.to_string()]
}

fn maybe(text: &Option<String>) -> Vec<String> {
    text.as_slice().to_vec()
}

fn first(texts: &[String]) -> Option<String> {
    texts.first().cloned()
}

fn name_of(variant: Option<impl Named>) -> Vec<String> {
    variant.map(|variant| one(variant.name())).unwrap_or_default()
}

fn named<T: Named>(texts: &[String]) -> Option<T> {
    T::NAMES.iter().find(|(name, _)| texts == [*name]).map(|(_, variant)| *variant)
}
