//! A project in a temporary folder, and the commands run in it.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub struct Scratch(TempDir);

#[derive(Debug)]
pub struct Outcome {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Scratch {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let scratch = Self(TempDir::new().unwrap());
        files.iter().for_each(|(name, text)| scratch.write(name, text));
        scratch
    }

    /// A copy of a folder of this repository.
    pub fn copy_of(folder: &str) -> Self {
        let scratch = Self::with(&[]);
        let source = format!("{}/{folder}/.", env!("CARGO_MANIFEST_DIR"));
        assert!(scratch.command("cp", "-R").args([&source, "."]).status().unwrap().success());
        scratch
    }

    /// A project from `tests/fixtures/projects`.
    pub fn project(name: &str) -> Self {
        Self::copy_of(&format!("tests/fixtures/projects/{name}"))
    }

    pub fn without(self, folder: &str) -> Self {
        fs::remove_dir_all(self.path(folder)).unwrap();
        self
    }

    /// The text of each file in and below a folder, by its path from there.
    pub fn files(&self, folder: &str) -> BTreeMap<String, String> {
        let walk = ignore::WalkBuilder::new(self.path(folder)).standard_filters(false).build();
        let read = |path: PathBuf| {
            let text = String::from_utf8_lossy(&fs::read(&path).ok()?).into_owned();
            Some((path.strip_prefix(self.path(folder)).ok()?.to_str()?.to_owned(), text))
        };
        walk.flatten().filter_map(|entry| read(entry.into_path())).collect()
    }

    /// As `run`, for a command that must succeed. Gives what it printed.
    pub fn done(&self, arguments: &str) -> String {
        let outcome = self.run(arguments);
        assert_eq!(outcome.code, 0, "{outcome:?}");
        outcome.stdout
    }

    /// Runs the suite with no sandbox, as its owner would. Gives the number of examples, which must all pass.
    pub fn green(&self) -> u64 {
        let output =
            self.command("rspec", "--format json --out tmp/rspec.json").env("LANG", "C.UTF-8").output().unwrap();
        let report: Value = serde_json::from_str(&self.read("tmp/rspec.json")).unwrap();
        assert!(output.status.success(), "{report}");
        report["summary"]["example_count"].as_u64().unwrap()
    }

    /// Generates specs, which must be green and reach every branch.
    #[track_caller]
    pub fn covered(&self) {
        let outcome = self.run("--format json generate");
        assert_eq!(outcome.code, 0, "{outcome:?}");
        let summary = &serde_json::from_str::<Value>(&outcome.stdout).unwrap()["summary"];
        assert_eq!(summary["branches_reached"], summary["branches"], "{summary}");
        assert!(self.green() > 0, "{summary}");
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    /// Replaces the first `old` in a file.
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "no `{old}` in\n{text}");
        self.write(name, &text.replacen(old, new, 1));
    }

    /// Runs whenwith with arguments that hold no spaces.
    pub fn run(&self, arguments: &str) -> Outcome {
        self.answer(arguments, "")
    }

    /// As `run`, with something typed in.
    pub fn answer(&self, arguments: &str, input: &str) -> Outcome {
        let mut command = self.command(env!("CARGO_BIN_EXE_whenwith"), arguments);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Outcome { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    pub fn json(&self, arguments: &str) -> Value {
        let outcome = self.run(&format!("--format json {arguments}"));
        serde_json::from_str(&outcome.stdout).unwrap_or_else(|_| panic!("{outcome:?}"))
    }

    pub fn git(&self, arguments: &str) {
        let arguments = format!("-c user.name=test -c user.email=test@example.invalid {arguments}");
        let output = self.command("git", &arguments).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    }

    /// Makes the project a repository whose `main` holds its files.
    pub fn committed(self) -> Self {
        for step in ["init -b main", "add .", "commit --allow-empty -m start"] {
            self.git(step);
        }
        self
    }

    /// Git sees no configuration and no repository outside the folder.
    pub fn command(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.env("GIT_CONFIG_GLOBAL", "/dev/null").env("GIT_CONFIG_NOSYSTEM", "1");
        command.env("GIT_CEILING_DIRECTORIES", self.0.path().parent().unwrap());
        command.env_remove("GIT_DIR").env_remove("GIT_INDEX_FILE").env_remove("GIT_WORK_TREE");
        command
    }
}

/// The text must have each part, however its lines are broken.
#[track_caller]
pub fn assert_holds(text: &str, parts: &[&str]) {
    let dense = |text: &str| text.split_whitespace().collect::<String>();
    let missing: Vec<_> = parts.iter().filter(|part| !dense(text).contains(&dense(part))).collect();
    assert!(missing.is_empty(), "no {missing:?} in\n{text}");
}

/// One field of each object in a list, with texts unquoted.
pub fn column(list: &Value, field: &str) -> Vec<String> {
    let show = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    list.as_array().unwrap_or_else(|| panic!("not a list: {list}")).iter().map(|item| show(&item[field])).collect()
}

/// A project of one file, with a green spec that reaches every branch.
pub fn specified(name: &str, source: &str) -> (Scratch, String) {
    let project = Scratch::with(&[(&format!("lib/{name}.rb"), source)]);
    project.covered();
    let spec = project.read(&format!("spec/{name}_spec.rb"));
    (project, spec)
}

/// The green spec of a project of one file, some of whose branches are out of reach.
pub fn partly_specified(name: &str, source: &str) -> String {
    let project = Scratch::with(&[(&format!("lib/{name}.rb"), source)]);
    project.done("generate");
    assert!(project.green() > 0);
    project.read(&format!("spec/{name}_spec.rb"))
}
