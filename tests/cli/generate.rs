//! `generate` and `implement` on projects that have no specs yet.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::scratch::{Scratch, column};

pub const GATE: &str = "class Gate
  def fare(age)
    return 0 if age < 5

    age >= 65 ? 150 : 300
  end

  def sign(open)
    open ? 'Welcome' : 'Closed'
  end
end
";
pub const SPEC: &str = "spec/gate_spec.rb";
const METADATA: &str = "tmp/rspec_metadata/lib_gate.yml";

pub fn gate() -> Scratch {
    Scratch::with(&[("lib/gate.rb", GATE)])
}

fn shop() -> Scratch {
    Scratch::project("exemplar").without("spec")
}

#[test]
fn writes_a_green_suite_and_counts_what_it_wrote() {
    for (name, project) in
        [("exemplar", shop()), ("forms", Scratch::project("forms")), ("reports", Scratch::project("reports"))]
    {
        let report = project.json("generate");
        let (summary, figure) = (&report["summary"], |key: &str| report["summary"][key].as_u64().unwrap());
        assert!(!column(&report["diagnostics"], "severity").contains(&"error".into()), "{name}: {report}");
        assert_eq!(project.green(), figure("examples"), "{name}");
        assert!(figure("branches_reached") * 10 >= figure("branches") * 8, "{name}: {summary}");
        assert_eq!(project.files("spec").len() - 1, summary["files"].as_array().unwrap().len(), "{name}");
    }
}

#[test]
fn one_seed_gives_the_same_bytes_for_any_jobs_and_shards() {
    let generated = |arguments: &str| {
        let project = shop();
        project.done(&format!("generate --seed 7 {arguments}"));
        project.files("spec")
    };
    let whole = generated("--jobs 1");
    assert_eq!(generated("--jobs 3"), whole);

    let (mut first, second) = (generated("--shard 1/2"), generated("--shard 2/2"));
    assert_eq!(first.len() + second.len(), whole.len() + 1, "only the helper is in both");
    first.extend(second);
    assert_eq!(first, whole);

    let in_turn = shop();
    (1..=3).for_each(|shard| drop(in_turn.done(&format!("generate --seed 7 --shard {shard}/3"))));
    assert_eq!(in_turn.files("spec"), whole);
    assert_eq!(in_turn.run("generate --shard 3/2").code, 2);
}

#[test]
fn one_seed_gives_the_same_bytes_wherever_the_project_lies() {
    let source = "class Shelf
  def self.stock = new(File.join(__dir__, 'stock.txt'))
  def initialize(path) = @path = path
  def kind(path) = path == File.join(__dir__, 'stock.txt') || path.size > 30 ? path.size : :short
end
";
    let generated = |folder: &str| {
        let project = Scratch::with(&[(&format!("{folder}/lib/shelf.rb"), source)]);
        project.done(&format!("-C {folder} generate --seed 7"));
        project.files(&format!("{folder}/spec"))
    };
    assert_eq!(generated("a"), generated("a-much-longer-name"));
}

#[test]
fn a_file_that_does_not_parse_or_load_holds_up_no_other() {
    let project = gate();
    project.write("lib/torn.rb", "class Torn\n  def a = )\nend\n");
    project.write("lib/needy.rb", "class Needy\n  def a = 1\n  include Absent\nend\n");
    let outcome = project.run("generate");
    assert_eq!(outcome.code, 1);
    assert!(
        outcome.stderr.contains("--> lib/torn.rb:2:") && outcome.stderr.contains("--> lib/needy.rb:3"),
        "{outcome:?}"
    );
    assert!(project.green() >= 5);
    let needy = project.read("tmp/rspec_metadata/lib_needy.yml");
    assert!(needy.contains("test_implementer_completed: false") && needy.contains("does not load"), "{needy}");
    assert!(project.read(METADATA).contains("test_implementer_completed: true"));
}

/// Runs whenwith with nothing on the PATH but the project's `bin`.
pub fn with_bare_path(project: &Scratch, arguments: &str) -> (Option<i32>, String) {
    let mut command = project.command(env!("CARGO_BIN_EXE_whenwith"), arguments);
    let output = command.env("PATH", project.path("bin")).output().unwrap();
    (output.status.code(), String::from_utf8_lossy(&output.stderr).into())
}

#[test]
fn says_what_to_install() {
    let project = gate();
    let (code, said) = with_bare_path(&project, "generate");
    assert!(code == Some(2) && said.contains("there is no `ruby` on the PATH"), "{said}");

    project.write("Gemfile", "");
    let outcome = project.run("generate");
    assert!(outcome.code == 2 && outcome.stderr.contains("RSpec is not installed"), "{outcome:?}");
    assert!(!project.path("spec").exists());
}

#[test]
fn no_run_needs_no_ruby_and_a_later_run_fills_its_examples_in() {
    let project = gate();
    project.write("bin/ruby", "#!/bin/sh\n: > started\n");
    fs::set_permissions(project.path("bin/ruby"), fs::Permissions::from_mode(0o755)).unwrap();
    assert_eq!(with_bare_path(&project, "generate --no-run"), (Some(0), String::new()));
    assert!(!project.path("started").exists() && !project.read(SPEC).contains("expect"));
    assert_eq!(project.green(), 5);

    project.done("generate");
    let spec = project.read(SPEC);
    assert_eq!((project.green(), spec.matches("expect(").count()), (6, 6), "{spec}");
    assert!(spec.contains("when age is 5"), "{spec}");
}

#[test]
fn a_dry_run_prints_the_diff_that_a_real_run_makes() {
    let (dry, real) = (gate().committed(), gate());
    let diff = dry.done("generate --dry-run");
    assert!(["spec", "tmp", ".whenwith.lock", ".rspec"].iter().all(|name| !dry.path(name).exists()));
    dry.write("changes.diff", &diff);
    dry.git("apply changes.diff");
    real.done("generate");
    assert_eq!(dry.files("spec"), real.files("spec"));
}

#[test]
fn only_describes_the_method_that_is_named() {
    let project = gate();
    let unknown = project.run("generate --only Gate#faer");
    assert!(unknown.code == 2 && unknown.stderr.contains("did you mean `Gate#fare`?"), "{unknown:?}");
    project.done("generate --only Gate#sign");
    assert!(project.read(SPEC).contains("#sign") && !project.read(SPEC).contains("#fare"));
    project.done("generate");
    assert_eq!((project.read(SPEC).matches("'#sign'").count(), project.read(SPEC).matches("'#fare'").count()), (1, 1));
    project.green();
}

#[test]
fn a_project_with_no_methods_has_nothing_to_write() {
    let project = Scratch::with(&[("lib/version.rb", "VERSION = '1'\n")]);
    assert_eq!(project.done("generate"), "Nothing to write.\n");
}

#[test]
fn writes_the_helper_that_is_asked_for_and_missing() {
    for options in ["--require spec_helper\n", "--color\n"] {
        let project = gate();
        project.write(".rspec", options);
        project.done("generate");
        assert!(project.green() >= 5);
        assert_eq!(project.read(".rspec"), options);
    }
}

#[test]
fn top_level_methods_are_not_called_methods_of_object() {
    let project = Scratch::with(&[("lib/greet.rb", "def greet(name)\n  \"Hello, #{name}\"\nend\n")]);
    project.done("generate");
    assert!(project.read("spec/greet_spec.rb").contains("describe 'the top-level methods of lib/greet.rb'"));
    assert!(project.green() > 0);
}

#[test]
fn red_files_share_one_warning_and_a_pipe_gets_no_progress() {
    let methods: String = (0..13).map(|number| format!("  def step{number} = {number}\n")).collect();
    let class = |name: &str| format!("class {name}\n{methods}end\n");
    let project = Scratch::with(&[("lib/up.rb", &class("Up")), ("lib/down.rb", &class("Down"))]);
    let said = project.run("generate --effort quick").stderr;
    assert!(said.trim().lines().count() == 1 && said.contains("2 files in the red zone"), "{said}");
}

#[test]
fn implement_follows_edits_to_the_metadata() {
    let project = gate();
    project.done("analyze");
    let early = project.run(&format!("implement {METADATA}"));
    assert!(early.code == 2 && early.stderr.contains("whenwith skeleton"), "{early:?}");

    let metadata = project.read(METADATA);
    let description = metadata.lines().find(|line| line.contains(" description:") && line.contains("below 5")).unwrap();
    let edited = metadata.replacen(
        description,
        &format!("{}: the rider is an infant", description.split(':').next().unwrap()),
        1,
    );
    project.write(METADATA, &edited);
    project.done(&format!("skeleton {METADATA}"));
    project.done(&format!("implement {METADATA}"));
    assert!(project.read(SPEC).contains("'when the rider is an infant'"), "{}", project.read(SPEC));
    assert!(project.read(METADATA).contains("test_implementer_completed: true"));

    let elsewhere = gate();
    elsewhere.write("gate.yml", &edited);
    elsewhere.done("implement gate.yml");
    assert_eq!(elsewhere.read(SPEC), project.read(SPEC));
}
