//! `whenwith doctor`

use std::process::Command;

use anyhow::Result;
use serde::Serialize;

use super::Status;
use super::terminal::{self, Format};
use crate::diagnostic::{Diagnostic, printable};
use crate::probe::{Policy, Toolchain, trial};
use crate::project::Project;

#[derive(Default, Serialize)]
struct Report {
    ruby: Option<String>,
    ruby_path: Option<String>,
    bundler: Option<String>,
    rspec: Option<String>,
    git: Option<String>,
    sandbox: Option<String>,
    parts: Vec<trial::Part>,
    diagnostics: Vec<Diagnostic>,
}

pub fn run(project: &Project, format: Format) -> Result<Status> {
    let (mut report, policy) = (Report { git: git_version(), ..Report::default() }, Policy::default());
    match policy.boundary() {
        Ok(name) => report.sandbox = Some(name),
        Err(reason) => report.diagnostics.push(crate::probe::no_sandbox(&reason)),
    }
    match Toolchain::find(&project.root) {
        Ok(ruby) => {
            report.add_ruby(&ruby, project);
            report.add_trial(&ruby, &policy);
        }
        Err(error) => report.diagnostics.push(error),
    }
    if report.git.is_none() {
        let warning = Diagnostic::warning("there is no `git` on the PATH");
        report.diagnostics.push(warning.help("install it to use `--branch` and `--staged`"));
    }
    if format == Format::Json {
        terminal::print_json(&serde_json::to_value(&report)?)?;
    } else {
        terminal::print(&printable(&report.as_text()))?;
        terminal::report(&report.diagnostics);
    }
    Ok(Status::of(&report.diagnostics))
}

impl Report {
    fn add_ruby(&mut self, ruby: &Toolchain, project: &Project) {
        (self.ruby, self.ruby_path) = (Some(ruby.version.clone()), Some(ruby.program.display().to_string()));
        (self.bundler, self.rspec) = (ruby.gem_version("bundler"), ruby.gem_version("rspec-core"));
        if ruby.version.split('.').filter_map(|part| part.parse::<u32>().ok()).lt([2, 7]) {
            let error = Diagnostic::error(format!("Ruby {} is too old", ruby.version));
            self.diagnostics.push(error.help("install Ruby 2.7 or later"));
        }
        let is_bundled = ["Gemfile", "gems.rb"].iter().any(|name| project.path(name).exists());
        if is_bundled {
            self.rspec = locked_rspec(project).or(self.rspec.take());
        }
        if is_bundled && self.bundler.is_none() {
            self.diagnostics.push(Diagnostic::error("Bundler is not installed").help("run `gem install bundler`"));
        }
        if self.rspec.is_none() {
            let remedy = if is_bundled { "run `bundle add rspec --group test`" } else { "run `gem install rspec`" };
            self.diagnostics.push(Diagnostic::error("RSpec is not installed").help(remedy));
        }
    }

    fn add_trial(&mut self, ruby: &Toolchain, policy: &Policy) {
        match trial::parts(ruby, policy) {
            Ok(parts) => self.parts = parts,
            Err(error) => self.diagnostics.push(
                Diagnostic::error(format!("cannot try the sandbox: {error}"))
                    .help("check that the temporary folder has room and a short path, or set TMPDIR to another"),
            ),
        }
        if self.sandbox.is_some() && self.parts.iter().any(|part| !part.enforced) {
            let warning = Diagnostic::warning("this machine does not enforce every part of the sandbox");
            self.diagnostics.push(warning.help("run whenwith on Linux, in a container or a virtual machine"));
        }
    }

    fn as_text(&self) -> String {
        let ruby = self.ruby.as_ref().zip(self.ruby_path.as_ref()).map(|(version, path)| format!("{version} ({path})"));
        let tools = [
            ("Ruby", &ruby),
            ("Bundler", &self.bundler),
            ("RSpec", &self.rspec),
            ("git", &self.git),
            ("sandbox", &self.sandbox),
        ];
        let tools = tools.iter().map(|(name, found)| format!("{name:8} {}\n", found.as_deref().unwrap_or("not found")));
        let parts = self.parts.iter().map(|part| {
            format!(
                "  {:18} {}\n",
                part.name.replace('_', " "),
                if part.enforced { "enforced" } else { "NOT enforced" }
            )
        });
        tools.chain(parts).collect()
    }
}

/// Read, since asking Bundler would run the Gemfile.
fn locked_rspec(project: &Project) -> Option<String> {
    let lock = ["Gemfile.lock", "gems.locked"].iter().find_map(|name| std::fs::read(project.path(name)).ok())?;
    let lock = String::from_utf8_lossy(&lock);
    lock.lines().find_map(|line| Some(line.strip_prefix("    rspec-core (")?.trim_end().strip_suffix(')')?.to_owned()))
}

fn git_version() -> Option<String> {
    let said = Command::new("git").arg("--version").output().ok()?.stdout;
    Some(String::from_utf8_lossy(&said).trim().strip_prefix("git version ")?.to_owned())
}
