//! The commands in the manual are run, on the example project, and what it promises of them all holds.

use crate::generate::gate;
use crate::scratch::Scratch;

const PAGES: [&str; 4] = ["README.md", "docs/install.md", "docs/workflow.md", "docs/ci.md"];

fn page(name: &str) -> String {
    std::fs::read_to_string(format!("{}/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The arguments of each `whenwith` command in a block of code, with CI's variables filled in.
fn commands(page: &str) -> Vec<String> {
    let lines = page.split("```").skip(1).step_by(2).flat_map(str::lines);
    let arguments =
        lines.filter_map(|line| line.strip_prefix("whenwith ").or_else(|| Some(line.split_once("exec whenwith ")?.1)));
    let plain = |arguments: &str| {
        let command = arguments.split(" #").next().and_then(|it| it.split(" >").next()).unwrap();
        command.replace("origin/$GITHUB_BASE_REF", "main").replace("${{ matrix.shard }}", "1").replace(['\'', '"'], "")
    };
    arguments.map(plain).collect()
}

#[test]
fn every_command_in_a_block_runs() {
    let project = Scratch::copy_of("examples/bike_hire").committed();
    for name in PAGES {
        let commands = commands(&page(name));
        assert!(!commands.is_empty(), "{name}");
        for arguments in commands {
            let outcome = project.run(&arguments);
            let may_find = arguments.starts_with("review") && !outcome.stdout.is_empty();
            assert!(outcome.code == 0 || outcome.code == 1 && may_find, "{name}: {arguments}: {outcome:?}");
        }
    }
}

#[test]
fn the_spec_in_the_readme_passes_for_its_method() {
    let readme = page("README.md");
    let blocks: Vec<&str> = readme.split("```").filter_map(|block| block.strip_prefix("ruby\n")).collect();
    assert!(Scratch::with(&[("lib/locker.rb", blocks[0]), ("spec/locker_spec.rb", blocks[1])]).green() > 0);
}

#[test]
fn every_command_has_examples_and_prints_json() {
    let (project, metadata) = (gate(), "tmp/rspec_metadata/lib_gate.yml");
    let help = project.done("--help");
    let listed = help.split("Commands:\n").nth(1).unwrap().lines().map_while(|line| line.split_whitespace().next());
    let commands: Vec<&str> = listed.filter(|command| *command != "help").collect();
    assert!(commands.len() > 10, "{help}");
    for command in commands {
        let argument = match command {
            "skeleton" | "implement" => metadata,
            "explain" => "Gate#sign",
            "completions" => "bash",
            _ => "",
        };
        let printed = project.json(&format!("{command} {argument}"));
        assert!(printed.as_object().unwrap().keys().any(|key| key != "diagnostics"), "{command}: {printed}");
        assert!(project.done(&format!("{command} --help")).contains("Examples:\n"), "{command}");
        if command != "completions" {
            assert_eq!(project.json(&format!("-C absent {command} {argument}"))["diagnostics"][0]["file"], "absent");
        }
    }
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let root = std::path::Path::new(env!("CARGO_MANIFEST_DIR"));
    let docs = root.join("docs").read_dir().unwrap().map(|entry| entry.unwrap().path());
    for path in docs.chain(["README.md", "ARCHITECTURE.md"].map(|name| root.join(name))) {
        let text = std::fs::read_to_string(&path).unwrap();
        let links = text.split("](").skip(1).filter_map(|rest| rest.split(')').next());
        for link in links.filter(|link| !link.contains("://")) {
            let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
            let target = if file.is_empty() { path.clone() } else { path.with_file_name(file) };
            let slug =
                |line: &str| line.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-").replace('`', "");
            let has_heading = || std::fs::read_to_string(&target).unwrap().lines().any(|line| slug(line) == anchor);
            assert!(target.exists() && (anchor.is_empty() || has_heading()), "{path:?}: {link}");
        }
    }
}
