//! Why a method gets the contexts that it does.

use super::suite::{self, SpecFile};
use super::{Harness, Options, scope};
use crate::code::{Arg, Call, Expr, Style};
use crate::diagnostic::{Diagnostic, Diagnostics};
use crate::goals::Goals;
use crate::outline::{self, Row};
use crate::project::Project;
use crate::ruby::MethodDef;
use crate::rules::Rules;
use crate::search::{self, Finding, Program, Progress, Purpose, RECEIVER, Stub, Witness};
use crate::survey::{Record, Survey};
use serde::Serialize;

#[derive(Serialize)]
pub struct Explanation {
    pub method: String,
    pub file: String,
    pub line: u32,
    /// Parents first.
    pub contexts: Vec<Explained>,
    /// The witnesses that no context of the outline names.
    pub others: Vec<Shown>,
    /// Why there is no witness at all.
    pub reason: Option<String>,
}

#[derive(Serialize)]
pub struct Explained {
    #[serde(flatten)]
    pub row: Row,
    pub witness: Option<Shown>,
    /// Why a leaf has no witness.
    pub reason: Option<String>,
}

#[derive(Serialize)]
pub struct Shown {
    /// Ruby, a statement to a line.
    pub code: Vec<String>,
    /// The rules whose Ruby is in it, each as `hook at file:line`.
    pub rules: Vec<String>,
}

/// Searches the one method of `options.only` among the others of its file, and writes nothing.
pub fn explain(
    project: &Project,
    survey: &mut Survey,
    options: &Options,
    progress: &dyn Progress,
) -> Result<Explanation, Diagnostics> {
    survey.inherit(crate::rails::application(project)?.is_some());
    let (index, label) = (&survey.index, options.only.concat());
    let records: Vec<&Record> = survey.records.iter().filter(|record| record.is_active()).collect();
    if let Some(rule) = project.rules.skips(&label) {
        let skipped = Diagnostic::error(format!("`{label}` is skipped by the rule at {rule}"));
        return Err(skipped.help("remove the rule to have it described").into());
    }
    let mut draft = scope::drafts(project, index, &records, &survey.lock, options)?.pop().ok_or_else(|| {
        Diagnostic::error(format!("the metadata has no entry for `{label}`")).help("run `whenwith analyze`")
    })?;
    let (id, metadata) = draft.methods[0];
    draft.methods = scope::described(index, draft.record, &draft.record.metadata, project);

    let goals = Goals::of(index);
    progress.step("loading the project", 0, 1);
    let specs = SpecFile::all(project, &survey.lock);
    let harness = Harness::new(project, index, &goals, &records, options.sandboxing)?.assuming(index, &specs);
    let searcher = harness.searcher()?;
    super::unloadable::failure(&draft, &searcher.facts).map_or(Ok(()), Err)?;
    let texts = suite::texts(project, &specs);
    let plain = crate::rails::Plain::of(index, &searcher.facts);
    let finder = super::Finder::new(index, &goals, &project.rules, &texts, &searcher.facts, plain.as_ref());
    let secrets = &crate::secrets::of(&project.root);
    let settings = crate::search::Settings { seed: options.seed, effort: options.effort, secrets, progress };
    finder.search(std::slice::from_mut(&mut draft), &searcher, &settings);

    let finding = draft.findings.iter().find(|finding| finding.method == id).expect("each method has a finding");
    let (method, style) = (&index.methods[id], crate::house::style(project));
    let show = |witness: &Witness| Shown {
        code: statements(&witness.program, method, &style),
        rules: rules_in(&witness.program, &project.rules),
    };
    let is_flat = |witness: &&Witness| !matches!(witness.purpose, Purpose::Context(_));
    Ok(Explanation {
        method: label,
        file: draft.record.file.source_file.clone(),
        line: method.line,
        contexts: outline::rows(metadata, &project.rules)
            .into_iter()
            .map(|row| explained(row, finding, show))
            .collect(),
        others: finding.witnesses.iter().filter(is_flat).map(show).collect(),
        reason: finding.witnesses.is_empty().then(|| finding.obstacle.to_string()),
    })
}

fn explained(row: Row, finding: &Finding, show: impl Fn(&Witness) -> Shown) -> Explained {
    let wanted = finding.wanted.iter().position(|wanted| wanted.path == row.path);
    let witness = finding.witnesses.iter().find(|witness| Some(witness.purpose) == wanted.map(Purpose::Context));
    let reason = (witness.is_none() && row.is_leaf).then(|| match wanted {
        Some(at) if finding.wanted[at].is_tied_to_source() => finding.obstacle.to_string(),
        _ => "its metadata has no `goals` that tie it to the source".into(),
    });
    Explained { row, witness: witness.map(show), reason }
}

fn rules_in(program: &Program, rules: &Rules) -> Vec<String> {
    let mut parts = program.parts();
    program.stubs.iter().for_each(|stub| stub.answer.walk(&mut |part| parts.push(part)));
    let inner = parts.iter().flat_map(|part| Stub::all_on(part));
    let stubbed: Vec<String> = inner.chain(program.stubs.iter().cloned()).map(|stub| stub.name).collect();
    let sources = parts.iter().filter_map(|part| if let Expr::Raw(source) = part { Some(source) } else { None });
    let (sources, built): (Vec<&String>, _) =
        (sources.collect(), rules.build_keys().into_iter().filter_map(|key| rules.build(key)));
    let built = built.filter(|rule| rule.expressions.iter().any(|source| sources.contains(&source)));
    let stubs = rules.stubs().into_iter().filter(|rule| stubbed.contains(&rule.method));
    (built.map(|rule| format!("build at {}", rule.origin)))
        .chain(stubs.map(|rule| format!("stub at {}", rule.origin)))
        .collect()
}

fn statements(program: &Program, method: &MethodDef, style: &Style) -> Vec<String> {
    if let Some(whole) = program.as_recipe(method) {
        return vec![style.flat(&whole)];
    }
    let mut lines: Vec<String> =
        program.env.iter().map(|env| format!("stub_const('ENV', {})", style.flat(env))).collect();
    let bind = |name: String, arg: &mut Arg| {
        let mut others = program.roots().chain(program.stubs.iter().map(|stub| &stub.target));
        others.any(|other| other.mentions(&name)).then_some(())?;
        let value = std::mem::replace(&mut arg.value, Expr::name(&name));
        Some(format!("{name} = {}", style.flat(&value)))
    };
    if let Some(mut receiver) = program.receiver.clone() {
        lines.extend(search::collaborators(&mut receiver).filter_map(|arg| bind(search::own_variable(arg), arg)));
        lines.push(format!("{RECEIVER} = {}", style.flat(&receiver)));
    }
    let mut args = program.args.clone();
    lines.extend(args.iter_mut().filter_map(|arg| bind(search::variable(arg), arg)));
    lines.extend(program.stubs.iter().map(|stub| {
        let mut statement = stub.statement();
        statement.rewrite(&mut |part| *part = search::as_named(part).map_or(&*part, |(_, object)| object).clone());
        style.flat(&statement)
    }));
    lines.extend(program.steps.iter().map(|step| style.flat(step)));
    let receiver = program.receiver.as_ref().map(|_| Expr::name(RECEIVER));
    let call = Call { block: program.literal_block(), ..Call::new(receiver, search::message(method), args) };
    let is_used = program.sequel.as_ref().is_some_and(|sequel| sequel.mentions(search::RESULT));
    lines.push(style.flat(&if is_used {
        Expr::Assign(search::RESULT.into(), Box::new(call.into()))
    } else {
        call.into()
    }));
    lines.extend(program.sequel.iter().map(|sequel| style.flat(sequel)));
    lines
}
