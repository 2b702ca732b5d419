//! Findings as SARIF 2.1.0, which code hosts show beside the lines of a pull request.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::{Check, Finding};

pub fn log(findings: &[Finding]) -> Value {
    let checks: BTreeSet<Check> = findings.iter().map(|finding| finding.check).collect();
    let rule = |check: Check| json!({ "id": check.id, "shortDescription": { "text": check.summary } });
    let driver = json!({
        "name": env!("CARGO_PKG_NAME"),
        "version": env!("CARGO_PKG_VERSION"),
        "rules": Vec::from_iter(checks.into_iter().map(rule)),
    });
    json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": { "driver": driver },
            "columnKind": "unicodeCodePoints",
            "results": Vec::from_iter(findings.iter().map(result)),
        }],
    })
}

fn result(Finding { check, diagnostic }: &Finding) -> Value {
    let location = |file: &String| {
        let region =
            json!({ "startLine": diagnostic.line.unwrap_or(1), "startColumn": diagnostic.column.unwrap_or(1) });
        json!({ "physicalLocation": { "artifactLocation": { "uri": uri(file) }, "region": region } })
    };
    let help = diagnostic.help.as_ref().map(|help| format!(": {help}")).unwrap_or_default();
    json!({
        "ruleId": check.id,
        "level": diagnostic.severity,
        "message": { "text": format!("{}{help}", diagnostic.message) },
        "locations": Vec::from_iter(diagnostic.file.iter().map(location)),
    })
}

fn uri(path: &str) -> String {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || b"/-._~".contains(&byte);
    path.bytes()
        .map(|byte| if is_plain(byte) { char::from(byte).to_string() } else { format!("%{byte:02X}") })
        .collect()
}
