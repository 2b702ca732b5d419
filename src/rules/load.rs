//! Finds a project's packs, and stacks them over the built-in rules.

use std::collections::BTreeMap;
use std::path::Path;

use tiers::{Builder, Conflict, Discovery, DiscoveryError, Module, Tier};

use super::{Action, Hook, Origin, Rule, Rules, pack};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::metadata::Named;
use crate::{digest, yaml};

pub const FOLDER: &str = ".whenwith/rules";

impl Rules {
    /// Reads the packs of the project at `root`. All their faults and conflicts are reported at once.
    pub fn load(root: &Path) -> Result<Self, Diagnostics> {
        let found = Discovery::new(root.join(FOLDER), &["yml", "yaml"]).run().map_err(|it| unfound(&it, root))?;
        let (mut rules, mut faults) = (Vec::new(), Vec::new());
        for file in &found {
            let pack = Module::new(format!("{FOLDER}/{}", file.module.name()), file.module.tier());
            let document = yaml::load(&file.path, pack.name()).map_err(Diagnostics::from);
            match document.and_then(|document| pack::read(&document, &pack)) {
                Ok(read) => rules.extend(read),
                Err(errors) => faults.extend(errors.0),
            }
        }
        faults.extend(conflicts(&rules).iter().map(conflicting));
        let deepest = found.last().map_or(Tier::FIRST, |file| file.module.tier().deeper());
        if faults.is_empty() { Ok(Self::stacked(rules, deepest)) } else { Err(Diagnostics(faults)) }
    }

    fn stacked(mut rules: Vec<Rule>, deepest: Tier) -> Self {
        rules.sort_by_cached_key(|rule| (rule.hook, rule.origin.pack.tier(), rule.key.clone()));
        let said = |rule: &Rule| format!("{} {} {} {:?}", rule.origin.pack.tier(), rule.hook, rule.key, rule.action);
        let digest = digest::short(rules.iter().map(said));

        let origin = Origin { pack: Module::new("built-in", deepest), line: None };
        let built_in = |&(_, hook)| Rule { hook, key: "*".into(), origin: origin.clone(), action: Action::BuiltIn };
        let mut tables: BTreeMap<(Hook, Tier), Vec<Rule>> = BTreeMap::new();
        for rule in rules.into_iter().chain(Hook::NAMES.iter().map(built_in)) {
            tables.entry((rule.hook, rule.origin.pack.tier())).or_default().push(rule);
        }
        let mut builder = Builder::new();
        for ((hook, tier), table) in tables {
            builder.register(hook, &Module::new(tier.to_string(), tier), None, table);
        }
        Self { registry: builder.build().expect("a hook has one table in each tier"), digest }
    }
}

impl Default for Rules {
    fn default() -> Self {
        Self::stacked(Vec::new(), Tier::FIRST)
    }
}

fn conflicts(rules: &[Rule]) -> Vec<Conflict> {
    let mut builder = Builder::new();
    for Rule { hook, key, origin, .. } in rules {
        builder.register(format!("{hook}: {key}"), &origin.pack, origin.line.map(|line| line as usize), ());
    }
    builder.build().err().map_or_else(Vec::new, |conflicts| conflicts.0)
}

fn conflicting(conflict: &Conflict) -> Diagnostic {
    let places: Vec<String> = conflict.origins.iter().map(ToString::to_string).collect();
    let first = &conflict.origins[0];
    Diagnostic::error(format!("`{}` has rival rules in {}: {}", conflict.key, conflict.tier, places.join(" and ")))
        .in_file(first.module.name())
        .on_line(first.line.unwrap_or(1) as u32)
        .help("keep one, or move the pack that should yield into a deeper folder")
}

fn unfound(error: &DiscoveryError, root: &Path) -> Diagnostic {
    let (message, path) = match error {
        DiscoveryError::Loop(link) => ("this link makes a loop".into(), link),
        DiscoveryError::Dangling { link, target } => {
            (format!("this link leads to `{}`, which does not exist", target.display()), link)
        }
        DiscoveryError::Unreadable(path, cause) => (format!("cannot read the rule packs: {cause}"), path),
        other => return Diagnostic::error(other.to_string()).in_file(FOLDER),
    };
    Diagnostic::error(message)
        .in_file(path.strip_prefix(root).unwrap_or(path).to_string_lossy())
        .help("make it a readable pack or folder of packs, or remove it")
}
