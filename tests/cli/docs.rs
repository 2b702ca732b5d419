//! The commands in the manual are run, on the example project.

use crate::scratch::Scratch;

const PAGES: [&str; 3] = ["README.md", "docs/workflow.md", "docs/ci.md"];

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
