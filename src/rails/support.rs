//! The files that an application's specs lean on, and the head of each spec.

use super::Application;
use super::facts::Queue;
use crate::code::{Expr, Style};
use crate::diagnostic::Diagnostic;
use crate::project::Project;
use crate::spec::{Head, Setup, Spec};
use crate::survey::Record;
use std::collections::BTreeSet;

pub(super) const SUPPORT: &str = "spec/support/isolation.rb";
pub(super) const MAKER: (&str, &str) = ("spec/support/records.rb", include_str!("spec_records.rb"));
const SIGN_IN: &str = "spec/support/sign_in.rb";
const QUEUED: &str = "with jobs kept in the queue";
const QUEUEING: &str = "  around do |example|
    adapter = ActiveJob::Base.queue_adapter
    ActiveJob::Base.queue_adapter = :test
    example.run
    ActiveJob::Base.queue_adapter = adapter
  end
";
const TYPES: [(&str, &str); 5] =
    [("helpers", "helper"), ("models", "model"), ("requests", "request"), ("jobs", "job"), ("mailers", "mailer")];

/// The support files and the factories that these specs need, and that the project lacks: each path and text.
/// With no `specs`, it gives every factory, and all that must be loaded before those.
pub fn files(project: &Project, application: &Application, specs: Option<&[String]>) -> Vec<(String, String)> {
    let is_used = |text: &str| specs.is_none_or(|specs| specs.iter().any(|spec| spec.contains(text)));
    let named = application
        .factories
        .iter()
        .filter(|factory| [")", ","].iter().any(|end| is_used(&format!("(:{}{end}", factory.name))));
    let mut needed: BTreeSet<&str> = named.map(|factory| factory.name.as_str()).collect();
    // A factory is drafted after those that it uses.
    for factory in application.factories.iter().rev() {
        if needed.contains(factory.name.as_str()) {
            needed.extend(factory.needs.iter().map(String::as_str));
        }
    }
    let factories = application.factories.iter().filter(|factory| needed.contains(factory.name.as_str()));
    let mut files = vec![(SUPPORT.to_owned(), isolation(application))];
    files.extend(sign_in(application).filter(|_| is_used("support/sign_in")).map(|text| (SIGN_IN.to_owned(), text)));
    files.extend(application.own_maker.then(|| (MAKER.0.to_owned(), MAKER.1.to_owned())));

    let free = |path: &str, text: &str| {
        let numbered = (2..).map(|number| path.replace(".rb", &format!("_{number}.rb")));
        [path.to_owned()]
            .into_iter()
            .chain(numbered)
            .find(|path| std::fs::read_to_string(project.path(path)).ok().is_none_or(|there| there == text))
            .unwrap_or_default()
    };
    files.extend(factories.map(|factory| (free(&factory.path, &factory.text), factory.text.clone())));
    files.retain(|(path, _)| !project.path(path).exists());
    // A new factory cannot be read before the maker that an earlier run has written.
    let maker =
        std::fs::read_to_string(project.path(MAKER.0)).ok().filter(|_| specs.is_none() && application.own_maker);
    files.splice(..0, maker.map(|text| (MAKER.0.to_owned(), text)));
    files
}

fn isolation(application: &Application) -> String {
    let when = |holds: bool, line: &str| if holds { line.to_owned() } else { String::new() };
    let resets: String = application.resets.iter().map(|line| format!("    {line}\n")).collect();
    [
        "# frozen_string_literal: true\n\n",
        &when(application.factory_bot && !application.finds_factories, "FactoryBot.reload\n\n"),
        "RSpec.configure do |config|\n",
        "  config.include ActiveSupport::Testing::TimeHelpers\n",
        &when(application.factory_bot, "  config.include FactoryBot::Syntax::Methods\n"),
        &when(application.transactions, "  config.use_transactional_fixtures = true\n"),
        &when(application.queue == Some(Queue::Other), "  config.before { ActiveJob::Base.queue_adapter = :test }\n"),
        "\n  # This state is outside the database, so a rollback leaves it as it is.\n  config.after do\n    travel_back\n",
        &resets,
        "  end\nend\n",
        &when(application.queue == Some(Queue::Inline), &format!("\nRSpec.shared_context '{QUEUED}' do\n{QUEUEING}end\n")),
    ]
    .concat()
}

fn sign_in(application: &Application) -> Option<String> {
    let methods = application.settings.methods();
    let own = (!methods.is_empty())
        .then(|| format!("# How a request spec signs a user in.\nmodule SigningIn\n{}end\n\n", methods.join("\n")));
    let modules = application
        .devise
        .as_ref()
        .map(|_| "Devise::Test::IntegrationHelpers")
        .into_iter()
        .chain(own.as_ref().map(|_| "SigningIn"));
    let includes: String = modules.map(|name| format!("  config.include {name}, type: :request\n")).collect();
    (!includes.is_empty()).then(|| {
        format!(
            "# frozen_string_literal: true\n\n{}RSpec.configure do |config|\n{includes}end\n",
            own.unwrap_or_default()
        )
    })
}

/// Gives a spec its type and its support files, and names each action by its route.
pub fn dress(application: &Application, spec: &mut Spec, path: &str, style: &Style) {
    let kind = TYPES.iter().find(|(folder, _)| path.starts_with(&format!("spec/{folder}/"))).map(|(_, kind)| *kind);
    let mut has_requests = false;
    for top in &mut spec.groups {
        if application.queue == Some(Queue::Inline) {
            top.setup.insert(0, Setup::Line(format!("include_context {}", style.string(QUEUED))));
        }
        if application.fixtures {
            top.setup.insert(0, Setup::Line("fixtures :all".into()));
        }
        if application.own_maker {
            top.setup.insert(0, Setup::Line("include SpecRecords".into()));
        }
        let Head::Top(class, own) = &mut top.head else { continue };
        *own = kind.map(str::to_owned);
        for describe in &mut top.groups {
            if let Head::Describe(label) = &mut describe.head
                && let Some(route) =
                    label.strip_prefix('#').and_then(|action| application.route(&style.flat(class), action))
            {
                *label = format!("{} {}", route.verb.to_uppercase(), route.path);
                (*own, has_requests) = (Some("request".into()), true);
            }
        }
    }
    spec.requires.retain(|feature| feature == "rails_helper" || feature.contains('/') || feature == "tmpdir");
    spec.requires.push("support/isolation".into());
    spec.requires.extend(application.own_maker.then(|| "support/records".to_owned()));
    spec.requires.extend(sign_in(application).filter(|_| has_requests).map(|_| "support/sign_in".to_owned()));
}

/// A warning for each of these files that holds a model which could not be built.
pub fn warnings(application: &Application, records: &[&Record]) -> Vec<Diagnostic> {
    let warning = |record: &&Record| {
        let (class, file) = (&record.metadata.class_name, &record.file.source_file);
        let model = application
            .model(class)
            .filter(|model| model.factory.is_none() && model.nearest.is_none() && model.fixtures.is_none())?;
        let (why, help) = match &model.failure {
            Some(failure) => (failure.as_str(), "write a factory for it that saves"),
            None => ("it has no fixtures, as other models do", "write a fixture for it"),
        };
        Some(Diagnostic::warning(format!("no {class} could be saved: {why}")).in_file(file).help(help))
    };
    records.iter().filter_map(warning).collect()
}

/// A warning for each state of an enum that these records set, where the project's own factory has no trait for it.
pub fn missing_traits<'e>(application: &Application, values: impl Iterator<Item = &'e Expr>) -> Vec<Diagnostic> {
    let mut lacking = BTreeSet::new();
    for record in values.filter_map(super::Record::of) {
        let is_drafted = application.factories.iter().any(|factory| factory.name == record.factory);
        let Some(model) = application.built_by(&record.factory).filter(|_| !is_drafted) else { continue };
        let states = model
            .attributes
            .iter()
            .filter(|it| it.closed)
            .filter_map(|it| Some((&it.name, record.get(&it.name)?.text()?)));
        for (name, state) in states.filter(|(_, state)| model.traits.iter().all(|known| known != state)) {
            lacking.insert(format!("the factory :{} has no trait :{state}, so the spec sets {name}", record.factory));
        }
    }
    lacking.into_iter().map(Diagnostic::warning).collect()
}
