//! A YAML document in either format to metadata, or to everything that is wrong with it.

mod characteristic;
mod states;
mod structure;

use std::path::Path;

use super::automation::Marker;
use super::{Automation, Complexity, Metadata, Method, MethodKind, Mode, Named, Stage, TestLevel, Zone};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::yaml::{self, Checker, Fields, Node};

/// A file that has no errors.
#[derive(Debug)]
pub struct Loaded {
    pub metadata: Metadata,
    pub warnings: Vec<Diagnostic>,
}

/// Reads the file at `path`, which diagnostics call `name`.
pub fn load(path: &Path, name: &str) -> Result<Loaded, Diagnostics> {
    from_document(&yaml::load(path, name)?, name)
}

pub fn from_document(document: &Node, name: &str) -> Result<Loaded, Diagnostics> {
    if document.is_null() {
        let help = "restore it, or delete it and run `whenwith analyze`";
        return Err(Diagnostic::error("the file is empty").in_file(name).at(1, 1).help(help).into());
    }
    let mut check = Checker::new(name);
    let metadata = check.fields(document, "metadata").map(|fields| file(&mut check, fields));
    let warnings = check.finish()?;
    Ok(Loaded { metadata: metadata.unwrap_or_default(), warnings })
}

fn file(check: &mut Checker, mut fields: Fields) -> Metadata {
    let format_one = fields.get_even_null("characteristics").is_some() && fields.get("methods").is_none();
    let mut identity = |key, example| {
        let text = check.text(&mut fields, key);
        if !format_one && check.require(&mut fields, key, example) && text.as_ref().is_some_and(|it| it.is_empty()) {
            let node = fields.get(key).unwrap_or(fields.node);
            check.error(node, format!("`{key}` is empty"), format!("write `{key}: {example}`"));
        }
        text.unwrap_or_default()
    };
    Metadata {
        slug: identity("slug", "lib_order"),
        source_file: identity("source_file", "lib/order.rb"),
        class_name: identity("class_name", "Order"),
        mode: check.choice(&mut fields, "mode", "mode", Mode::NAMES),
        selected: check.boolean(&mut fields, "selected").unwrap_or(true),
        skip_reason: skip_reason(check, &mut fields),
        complexity: fields.get("complexity").and_then(|node| complexity(check, node)),
        dependencies: check.texts(&mut fields, "dependencies"),
        spec_path: check.text(&mut fields, "spec_path"),
        source_mtime: check.whole(&mut fields, "source_mtime"),
        source_digest: check.text(&mut fields, "source_digest"),
        test_level: check.choice(&mut fields, "test_level", "test level", TestLevel::NAMES),
        methods: if format_one { vec![only_method(check, &mut fields)] } else { methods(check, &mut fields) },
        automation: match fields.get("automation") {
            Some(node) => automation(check, node).unwrap_or_default(),
            None if format_one => analyzed_by_hand(),
            None => {
                let help = "if the file was cut off, restore it; else run `whenwith analyze`";
                check.warn(fields.node, "`automation` is missing, so no stage has completed", help);
                Automation::default()
            }
        },
        unknown: check.rest(fields),
    }
}

fn skip_reason(check: &mut Checker, fields: &mut Fields) -> Option<String> {
    let reason = check.text(fields, "skip_reason")?;
    if reason != super::DESELECTED && !reason.starts_with(super::CUSTOM_REASON) {
        let help = format!("write \"{}\", or \"{}{reason}\"", super::DESELECTED, super::CUSTOM_REASON);
        check.warn(fields.get("skip_reason")?, "`skip_reason` is not in a known form", help);
    }
    Some(reason)
}

fn complexity(check: &mut Checker, node: &Node) -> Option<Complexity> {
    let mut fields = check.fields(node, "`complexity`")?;
    Some(Complexity {
        zone: check.choice(&mut fields, "zone", "zone", Zone::NAMES).unwrap_or_default(),
        loc: check.whole(&mut fields, "loc").unwrap_or_default(),
        methods: check.whole(&mut fields, "methods").unwrap_or_default(),
        unknown: check.rest(fields),
    })
}

fn methods(check: &mut Checker, fields: &mut Fields) -> Vec<Method> {
    if let Some(stray) = fields.get("characteristics") {
        check.error(stray, "`characteristics` stands beside `methods`", "indent it under the method that it is for");
    }
    check.list(fields, "methods").iter().filter_map(|node| method(check, node)).collect()
}

fn method(check: &mut Checker, node: &Node) -> Option<Method> {
    let mut fields = check.fields(node, "a method")?;
    check.require(&mut fields, "name", "call");
    Some(Method {
        name: check.text(&mut fields, "name").unwrap_or_default(),
        kind: check.choice(&mut fields, "type", "method type", MethodKind::NAMES).unwrap_or_default(),
        class_name: check.text(&mut fields, "class_name"),
        analyzed: check.boolean(&mut fields, "analyzed").unwrap_or(true),
        characteristics: characteristic::all(check, &mut fields),
        dependencies: check.texts(&mut fields, "dependencies"),
        unknown: check.rest(fields),
    })
}

/// Format 1 describes one method, and need not name it.
fn only_method(check: &mut Checker, fields: &mut Fields) -> Method {
    Method {
        name: check.text(fields, "method").unwrap_or_default(),
        kind: check.choice(fields, "method_type", "method type", MethodKind::NAMES).unwrap_or_default(),
        analyzed: true,
        characteristics: characteristic::all(check, fields),
        ..Method::default()
    }
}

/// Format 1 has no markers, and its characteristics are the analysis.
fn analyzed_by_hand() -> Automation {
    let mut automation = Automation::default();
    automation.complete(Stage::Discovery);
    automation.complete(Stage::Analyzer);
    automation
}

fn automation(check: &mut Checker, node: &Node) -> Option<Automation> {
    let mut fields = check.fields(node, "`automation`")?;
    let markers = Stage::ALL.map(Stage::keys).map(|(completed, version)| Marker {
        completed: check.boolean(&mut fields, completed),
        version: check.text(&mut fields, version),
    });
    let (errors, warnings) = (check.texts(&mut fields, "errors"), check.texts(&mut fields, "warnings"));
    let unknown = check.rest(fields);
    for (key, value) in &unknown {
        if key.text().is_some_and(|key| key.ends_with("_completed")) && value.boolean().is_none() {
            let message = format!("{} must be a boolean, but this is {}", key.describe(), value.describe());
            check.error(value, message, "write `true` or `false`");
        }
    }
    Some(Automation { markers, errors, warnings, unknown })
}
