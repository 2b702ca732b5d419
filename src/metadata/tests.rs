use std::collections::BTreeSet;

use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::Value as Json;

use super::automation::Marker;
use super::write::to_yaml;
use super::*;
use crate::code::Style;
use crate::spec::existing::{self, Role};
use crate::yaml::{self, Content, Entries, Node};
use crate::{outline, ruby, spec};

/// Texts that YAML or Ruby would take for something else.
const AWKWARD: [&str; 32] = [
    "card",
    "two words",
    "true",
    "yes",
    "No",
    "nil",
    "~",
    "12",
    "010",
    "1_000",
    "-3",
    "1.50",
    ":card",
    "a: b",
    "a #b",
    "- x",
    "[x]",
    "{x}",
    "x, y",
    "it's",
    "\"",
    "\\n",
    "#{exit}",
    "line\nbreak",
    "\ttab ",
    "é\u{2028}\u{0}",
    "*a",
    "<<",
    "A::B",
    "a:",
    "a -",
    "2024-01-02",
];

fn read(text: &str) -> Metadata {
    from_document(&yaml::parse(text.as_bytes(), "a.yml").unwrap(), "a.yml").unwrap().metadata
}

struct Maker(ChaCha8Rng);

impl Maker {
    fn text(&mut self) -> String {
        AWKWARD.choose(&mut self.0).unwrap().to_string()
    }

    fn texts(&mut self) -> Vec<String> {
        (0..self.0.random_range(0..3)).map(|_| self.text()).collect()
    }

    fn flag(&mut self) -> bool {
        self.0.random_bool(0.3)
    }

    fn maybe<T>(&mut self, make: impl FnOnce(&mut Self) -> T) -> Option<T> {
        self.0.random_bool(0.7).then(|| make(self))
    }

    fn named<T: Named>(&mut self) -> T {
        T::NAMES.choose(&mut self.0).unwrap().1
    }

    fn unknown(&mut self) -> Entries {
        let samples =
            ["{}", "{}", "x-owner: :ops", "x-notes: [1, '2', {a: ~, b: [], c: }, [yes]]", "x-text: |\n  a\n  b\n"];
        let Content::Map(entries) = yaml::parse(samples.choose(&mut self.0).unwrap().as_bytes(), "").unwrap().content
        else {
            unreachable!("each sample is a mapping")
        };
        entries.to_vec()
    }

    fn characteristic(&mut self, earlier: &[Characteristic]) -> Characteristic {
        let kind = self.maybe(Self::named);
        let most = if kind == Some(CharacteristicKind::Binary) { 2 } else { 4 };
        let names: BTreeSet<String> = (0..self.0.random_range(1..=most)).map(|_| self.text()).collect();
        let value = |value| Value {
            value,
            description: self.text(),
            phrase: self.maybe(Self::text),
            terminal: self.flag(),
            goals: self.texts(),
            unknown: self.unknown(),
        };
        let values = names.into_iter().map(value).collect();
        let parent = self.maybe(|it| earlier.choose(&mut it.0)).flatten();
        let some_values =
            |it: &mut Self| Some(parent?.values.iter().filter(|_| !it.flag()).map(|it| it.value.clone()).collect());
        Characteristic {
            name: format!("{}{}", self.text(), earlier.len()),
            description: self.text(),
            kind,
            values,
            threshold_value: self.maybe(|it| *[0.0, -0.25, 1000.0, 1e300, f64::INFINITY].choose(&mut it.0).unwrap()),
            threshold_operator: self.maybe(|it| OPERATORS.choose(&mut it.0).unwrap().to_string()),
            setup: Setup { kind: self.named(), class: self.maybe(Self::text), unknown: self.unknown() },
            level: parent.map_or(1, |parent| parent.level + 1),
            depends_on: parent.map(|parent| parent.name.clone()),
            when_parent: self.maybe(some_values).flatten(),
            external_domain: self.flag(),
            domain_class: self.maybe(Self::text),
            source: self.maybe(Self::text),
            unknown: self.unknown(),
        }
    }

    fn method(&mut self) -> Method {
        let mut characteristics = Vec::new();
        for _ in 0..self.0.random_range(0..6) {
            characteristics.push(self.characteristic(&characteristics));
        }
        Method {
            name: self.text(),
            kind: self.named(),
            class_name: self.maybe(Self::text),
            analyzed: !self.flag(),
            characteristics,
            dependencies: self.texts(),
            unknown: self.unknown(),
        }
    }

    fn metadata(&mut self) -> Metadata {
        Metadata {
            mode: self.maybe(Self::named),
            selected: !self.flag(),
            skip_reason: self.maybe(Self::text),
            complexity: self.maybe(|it| Complexity { zone: it.named(), loc: 180, methods: 8, unknown: it.unknown() }),
            dependencies: self.texts(),
            spec_path: self.maybe(Self::text),
            slug: self.text(),
            source_file: self.text(),
            source_mtime: self.maybe(|it| it.0.random_range(0..1 << 40)),
            source_digest: self.maybe(Self::text),
            class_name: self.text(),
            test_level: self.maybe(Self::named),
            methods: (0..self.0.random_range(0..3)).map(|_| self.method()).collect(),
            automation: Automation {
                markers: Stage::ALL
                    .map(|_| Marker { completed: self.maybe(Self::flag), version: self.maybe(Self::text) }),
                errors: self.texts(),
                warnings: self.texts(),
                unknown: self.unknown(),
            },
            unknown: self.unknown(),
        }
    }
}

fn samples() -> impl Iterator<Item = (u64, Metadata)> {
    (0..200).map(|seed| (seed, Maker(ChaCha8Rng::seed_from_u64(seed)).metadata()))
}

#[test]
fn metadata_survives_a_write_and_a_read() {
    for (seed, metadata) in samples() {
        assert_eq!(read(&to_yaml(&metadata)), metadata, "seed {seed}");
    }
}

#[test]
fn a_skeleton_has_one_example_in_each_leaf_and_none_elsewhere() {
    for (seed, metadata) in samples() {
        let skeleton = spec::print::spec(&spec::skeleton::of(&metadata, "a", &Default::default()), &Style::default());
        let code = skeleton.replace("{SETUP_CODE}", "").replace("{COMMON_SETUP}", "").replace("{EXPECTATION}", "");
        let file = ruby::parse("", code.into_bytes()).unwrap_or_else(|error| panic!("{error:?} in\n{skeleton}"));
        let mut contexts = 0;
        for top in existing::items(&file) {
            top.walk(&mut |item| {
                let is_leaf = item.role == Role::Group && item.with_role(Role::Group).count() == 0;
                assert_eq!(item.with_role(Role::Example).count(), usize::from(is_leaf), "seed {seed}");
                contexts += usize::from(item.is_context());
            });
        }
        fn size(contexts: &[outline::Context]) -> usize {
            contexts.iter().map(|context| 1 + size(&context.children)).sum()
        }
        assert_eq!(
            contexts,
            metadata.methods.iter().map(|it| size(&outline::of(it, &Default::default()))).sum::<usize>(),
            "seed {seed}"
        );
    }
}

#[test]
fn a_file_cut_anywhere_never_panics_or_claims_a_stage_early() {
    let (_, metadata) = samples().find(|(_, metadata)| metadata.methods.len() == 1).unwrap();
    let text = to_yaml(&metadata);
    for cut in 0..text.find("\nautomation:").unwrap() {
        match yaml::parse(&text.as_bytes()[..cut], "a.yml")
            .map_err(Into::into)
            .and_then(|it| from_document(&it, "a.yml"))
        {
            Ok(loaded) => assert!(!loaded.warnings.is_empty() && loaded.metadata.automation == Automation::default()),
            Err(errors) => assert!(errors.0.iter().all(|it| it.line.is_some() && it.help.is_some()), "{errors}"),
        }
    }
}

#[test]
fn slugs_follow_paths_and_can_be_told_apart() {
    assert_eq!(slug("app/services/refund.rb"), "app_services_refund");
    assert_eq!(slug("a/b_c.rb"), slug("a_b/c.rb"));
    assert_ne!(distinct_slug("a/b_c.rb"), distinct_slug("a_b/c.rb"));
    assert!(distinct_slug(&"é/".repeat(300)).len() < 250);
}

/// The path of each key in a schema or a document, such as `/methods/name`, and `path=choice` for each choice.
fn schema_paths(root: &Json, schema: &Json, path: &str, into: &mut BTreeSet<String>) {
    if let Some(pointer) = schema["$ref"].as_str() {
        return schema_paths(root, root.pointer(&pointer[1..]).unwrap(), path, into);
    }
    into.extend(
        schema["enum"].as_array().into_iter().flatten().filter_map(Json::as_str).map(|it| format!("{path}={it}")),
    );
    schema.get("items").into_iter().for_each(|items| schema_paths(root, items, path, into));
    for (key, property) in schema["properties"].as_object().into_iter().flatten() {
        if !property["description"].as_str().is_some_and(|text| text.starts_with("Format 1")) {
            into.insert(format!("{path}/{key}"));
            schema_paths(root, property, &format!("{path}/{key}"), into);
        }
    }
}

fn document_paths(node: &Node, path: &str, into: &mut BTreeSet<String>) {
    const CHOICES: [&str; 5] = ["/mode", "/zone", "/test_level", "/type", "/threshold_operator"];
    match &node.content {
        Content::List(items) => items.iter().for_each(|item| document_paths(item, path, into)),
        Content::Map(entries) => {
            for (key, value) in entries.iter().filter(|(key, _)| !key.text().unwrap().starts_with("x-")) {
                let path = format!("{path}/{}", key.text().unwrap());
                document_paths(value, &path, into);
                into.insert(path);
            }
        }
        _ => into
            .extend(CHOICES.iter().any(|key| path.ends_with(key)).then(|| format!("{path}={}", node.text().unwrap()))),
    }
}

#[test]
fn the_published_schema_has_exactly_the_keys_and_choices_that_are_written() {
    let schema: Json = serde_json::from_str(include_str!("../../schema/metadata.schema.json")).unwrap();
    let (mut published, mut written) = (BTreeSet::new(), BTreeSet::new());
    schema_paths(&schema, &schema, "", &mut published);
    for (_, metadata) in samples() {
        document_paths(&yaml::parse(to_yaml(&metadata).as_bytes(), "").unwrap(), "", &mut written);
    }
    assert_eq!(published, written);
}
