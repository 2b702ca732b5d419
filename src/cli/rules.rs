//! `whenwith rules`

use anyhow::Result;
use serde_json::{Value, json};

use super::Status;
use super::terminal::{self, Format};
use crate::diagnostic::printable;
use crate::project::Project;
use crate::rules::Rule;

pub fn run(project: &Project, format: Format) -> Result<Status> {
    let mut rules: Vec<&Rule> = project.rules.all().collect();
    rules.sort_by_key(|rule| (&rule.origin.pack, rule.origin.line));
    if format == Format::Json {
        let rules: Vec<Value> = rules.into_iter().map(as_json).collect();
        terminal::print_json(&json!({ "rules": rules, "digest": project.rules.digest(), "diagnostics": [] }))?;
    } else {
        let packs: String = rules.chunk_by(|one, next| one.origin.pack == next.origin.pack).map(as_text).collect();
        terminal::print(&printable(&packs))?;
    }
    Ok(Status::Done)
}

fn as_json(rule: &Rule) -> Value {
    json!({
        "tier": rule.origin.pack.tier().number(),
        "pack": rule.origin.pack.name(),
        "line": rule.origin.line,
        "hook": rule.hook.to_string(),
        "key": rule.key,
        "summary": rule.summary(),
    })
}

fn as_text(rules: &[&Rule]) -> String {
    let pack = &rules[0].origin.pack;
    let row = |rule: &&Rule| format!("  {:<12}  {}: {}\n", rule.hook.to_string(), rule.key, rule.summary());
    format!("{}: {}\n{}", pack.tier(), pack.name(), rules.iter().map(row).collect::<String>())
}
