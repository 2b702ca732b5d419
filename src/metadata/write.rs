//! Metadata as a file of format 2.

use super::{Automation, Characteristic, Metadata, Method, Named, Stage, Value};
use crate::yaml::Writer;

pub fn to_yaml(metadata: &Metadata) -> String {
    let mut out = Writer::default();
    out.text_if_any("mode", metadata.mode.map(Named::name));
    out.plain("selected", metadata.selected);
    out.text_or_null("skip_reason", metadata.skip_reason.as_deref());
    if let Some(complexity) = &metadata.complexity {
        out.map("complexity", |out| {
            out.text("zone", complexity.zone.name());
            out.plain("loc", complexity.loc);
            out.plain("methods", complexity.methods);
            out.entries(&complexity.unknown);
        });
    }
    out.texts("dependencies", &metadata.dependencies);
    out.text_if_any("spec_path", metadata.spec_path.as_deref());
    out.text("slug", &metadata.slug);
    out.text("source_file", &metadata.source_file);
    if let Some(mtime) = metadata.source_mtime {
        out.plain("source_mtime", mtime);
    }
    out.text_if_any("source_digest", metadata.source_digest.as_deref());
    out.text("class_name", &metadata.class_name);
    out.text_if_any("test_level", metadata.test_level.map(Named::name));
    out.entries(&metadata.unknown);
    out.list("methods", &metadata.methods, method);
    // Last, so that a file that is cut off claims no stage.
    out.map("automation", |out| automation(out, &metadata.automation));
    out.finish()
}

fn method(out: &mut Writer, method: &Method) {
    out.text("name", &method.name);
    out.text("type", method.kind.name());
    out.text_if_any("class_name", method.class_name.as_deref());
    out.plain("analyzed", method.analyzed);
    out.list("characteristics", &method.characteristics, characteristic);
    out.texts("dependencies", &method.dependencies);
    out.entries(&method.unknown);
}

fn characteristic(out: &mut Writer, characteristic: &Characteristic) {
    out.text("name", &characteristic.name);
    out.text("description", &characteristic.description);
    out.text_if_any("type", characteristic.kind.map(Named::name));
    out.text_if_any("source", characteristic.source.as_deref());
    out.list("values", &characteristic.values, value);
    match characteristic.threshold_value {
        Some(threshold) if threshold.is_finite() => out.plain("threshold_value", threshold),
        Some(f64::INFINITY) => out.plain("threshold_value", ".inf"),
        Some(f64::NEG_INFINITY) => out.plain("threshold_value", "-.inf"),
        _ => {}
    }
    out.text_if_any("threshold_operator", characteristic.threshold_operator.as_deref());
    out.map("setup", |out| {
        out.text("type", characteristic.setup.kind.name());
        out.text_or_null("class", characteristic.setup.class.as_deref());
        out.entries(&characteristic.setup.unknown);
    });
    out.plain("level", characteristic.level);
    out.text_or_null("depends_on", characteristic.depends_on.as_deref());
    match &characteristic.when_parent {
        Some(values) => out.canonicals("when_parent", values),
        None => out.plain("when_parent", "null"),
    }
    if characteristic.external_domain {
        out.plain("external_domain", true);
    }
    out.text_if_any("domain_class", characteristic.domain_class.as_deref());
    out.entries(&characteristic.unknown);
}

fn value(out: &mut Writer, value: &Value) {
    out.canonical("value", &value.value);
    out.text("description", &value.description);
    out.text_if_any("phrase", value.phrase.as_deref());
    out.plain("terminal", value.terminal);
    if !value.goals.is_empty() {
        out.texts("goals", &value.goals);
    }
    out.entries(&value.unknown);
}

pub(super) fn automation(out: &mut Writer, automation: &Automation) {
    for ((completed, version), marker) in Stage::ALL.map(Stage::keys).into_iter().zip(&automation.markers) {
        if let Some(done) = marker.completed {
            out.plain(completed, done);
        }
        out.text_if_any(version, marker.version.as_deref());
    }
    out.entries(&automation.unknown);
    out.lines("errors", &automation.errors);
    out.lines("warnings", &automation.warnings);
}
