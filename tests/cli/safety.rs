//! `doctor`, shims, interrupts and the run lock.

use std::fs::{self, File, Permissions};
use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::{Value, json};

use crate::scratch::{Scratch, assert_holds, column, partly_specified};

/// Runs whenwith from a shell, after `setup`, with the project's `bin` first on the PATH and its `temp` as TMPDIR.
fn start(project: &Scratch, setup: &str, arguments: &str) -> Child {
    fs::create_dir_all(project.path("temp")).unwrap();
    let script = format!("export PATH=\"$PWD/bin:$PATH\" TMPDIR=\"$PWD/temp\"\n{setup}\nexec \"$0\" {arguments}");
    let mut shell = Command::new("sh");
    shell.args(["-c", &script, env!("CARGO_BIN_EXE_whenwith")]).current_dir(project.path(""));
    shell.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

fn doctor(project: &Scratch, setup: &str) -> (Option<i32>, Value) {
    let output = start(project, setup, "--format json doctor").wait_with_output().unwrap();
    (output.status.code(), serde_json::from_slice(&output.stdout).unwrap())
}

fn install_ruby(project: &Scratch, script: &str) {
    let real = Command::new("ruby").args(["-e", "print RbConfig.ruby"]).output().unwrap().stdout;
    project.write("bin/ruby", &format!("#!/bin/sh\nset -e\nreal='{}'\n{script}", String::from_utf8(real).unwrap()));
    fs::set_permissions(project.path("bin/ruby"), Permissions::from_mode(0o755)).unwrap();
}

/// A Ruby that first runs `code` whenever the sandbox starts it, and otherwise is as usual.
fn install_ruby_that(project: &Scratch, code: &str) {
    project.write("hook/sitting.rb", code);
    project
        .write("hook/rbconfig_of_shim.rb", "require 'rbconfig'\ndef RbConfig.ruby; File.expand_path('bin/ruby'); end");
    let script = r#"case "$*" in
        *RbConfig*) exec "$real" -r./hook/rbconfig_of_shim "$@" ;;
        *Gem::*) exec "$real" "$@" ;;
        *) exec "$real" -r./hook/sitting "$@" ;;
    esac"#;
    install_ruby(project, script);
}

fn eventually<T>(what: &str, mut look: impl FnMut() -> Option<T>) -> T {
    let mut tries = (0..3000).map(|_| std::thread::sleep(Duration::from_millis(20)));
    tries.find_map(|()| look()).unwrap_or_else(|| panic!("it never happened that {what}"))
}

fn temporary(project: &Scratch) -> Vec<std::path::PathBuf> {
    fs::read_dir(project.path("temp")).unwrap().map(|entry| entry.unwrap().path()).collect()
}

#[test]
fn doctor_finds_the_tools_and_every_part_enforced_under_a_low_memory_limit() {
    let project = Scratch::with(&[]);
    let (code, report) = doctor(&project, "ulimit -v 1048576");
    assert_eq!((code, &report["diagnostics"]), (Some(0), &json!([])));
    assert!(["ruby", "rspec", "git", "sandbox"].iter().all(|tool| report[tool].is_string()), "{report}");
    assert_eq!(column(&report["parts"], "enforced"), ["true"; 14]);
    assert!(temporary(&project).is_empty());
    assert!(project.run("doctor").stdout.contains("  unix sockets       enforced\n"));
}

#[test]
fn doctor_says_when_there_is_no_boundary() {
    let (code, report) = doctor(&Scratch::with(&[]), "export WHENWITH_LANDLOCK_ABI=0");
    assert_eq!((code, &report["sandbox"]), (Some(1), &Value::Null));
    assert_eq!(report["parts"][0], json!({ "name": "files", "enforced": false }));
    assert!(report["diagnostics"][0]["help"].as_str().unwrap().contains("--unsafe-no-sandbox"));
}

#[test]
fn a_shim_may_write_its_cache_and_read_its_own_variables() {
    let project = Scratch::with(&[(".ruby-version", "3.9.9\n")]);
    install_ruby(&project, "cat .ruby-version > \"$MANAGER_DIR/cache\"\necho 'using 3.9.9'\nexec \"$real\" \"$@\"");
    let (code, report) = doctor(&project, "export MANAGER_DIR=\"$PWD\"");
    assert_eq!((code, project.read("cache").as_str()), (Some(0), "3.9.9\n"), "{report}");
    assert_ne!(report["ruby_path"], json!(project.path("bin/ruby")));
}

#[test]
fn a_shim_that_fails_is_quoted() {
    let project = Scratch::with(&[]);
    install_ruby(&project, "echo 'version 3.9.9 is not installed' >&2; exit 1");
    let (code, report) = doctor(&project, "");
    assert_eq!(code, Some(1));
    assert!(report["diagnostics"][0]["message"].as_str().unwrap().ends_with("version 3.9.9 is not installed"));
}

/// Starts `doctor` on a Ruby whose fork spins. Returns it, that fork's id, and the names in its environment.
fn spinning(project: &Scratch, setup: &str) -> (Child, String, Vec<String>) {
    let code = "fork do
        note = Dir['temp/whenwith-*/in'].first + '/note'
        File.write(note + '~', [$$, *ENV.keys].join(' ')); File.rename(note + '~', note); loop {}
    end; sleep";
    install_ruby_that(project, code);
    let run = start(project, setup, "doctor");
    let note = eventually("the fork spins", || fs::read_to_string(temporary(project).first()?.join("in/note")).ok());
    let mut words = note.split(' ').map(str::to_owned);
    (run, words.next().unwrap(), words.collect())
}

fn end(mut run: Child, signal: i32, fork: &str) {
    // SAFETY: the child is not yet reaped, so the id is its own.
    unsafe { libc::kill(run.id() as i32, signal) };
    assert_eq!(run.wait().unwrap().signal(), Some(signal));
    let is_alive = || fs::read_to_string(format!("/proc/{fork}/stat")).is_ok_and(|stat| !stat.contains(") Z "));
    eventually("the fork ends", || (!is_alive()).then_some(()));
}

#[test]
fn an_interrupt_leaves_no_process_and_no_folder() {
    // A shell's background job ignores SIGINT, and whenwith would inherit that.
    // SAFETY: the default action needs no handler.
    unsafe { libc::signal(libc::SIGINT, libc::SIG_DFL) };
    for signal in [libc::SIGINT, libc::SIGTERM] {
        let project = Scratch::with(&[]);
        let (run, fork, _) = spinning(&project, "");
        end(run, signal, &fork);
        assert!(temporary(&project).is_empty());
    }
}

#[test]
fn kill_9_leaves_no_process_and_the_next_run_sweeps_up() {
    let project = Scratch::with(&[]);
    let (run, fork, _) = spinning(&project, "");
    end(run, libc::SIGKILL, &fork);
    assert_eq!(temporary(&project).len(), 1);

    fs::remove_file(project.path("bin/ruby")).unwrap();
    doctor(&project, "");
    assert!(temporary(&project).is_empty());
}

#[test]
fn credentials_do_not_reach_the_sandbox() {
    let hidden = ["BUNDLE_GEMS__EXAMPLE__COM", "BUNDLE_LOCALHOST", "GEM_HOST_API_KEY", "MISE_GITHUB_TOKEN", "PATH_KEY"];
    let project = Scratch::with(&[]);
    let (run, fork, names) = spinning(&project, &format!("export {}=x BUNDLE_WITHOUT=x", hidden.join("=x ")));
    end(run, libc::SIGTERM, &fork);
    assert!(names.contains(&"BUNDLE_WITHOUT".into()));
    assert_eq!(names.iter().find(|name| hidden.contains(&name.as_str())), None);
}

const CART: (&str, &str) = ("lib/cart.rb", "class Cart\n  def total(rush)\n    rush ? 2 : 1\n  end\nend\n");

#[test]
fn a_second_run_waits_for_the_first() {
    let project = Scratch::with(&[CART]);
    let first = File::open(project.path("")).unwrap();
    first.lock().unwrap();
    let mut second = start(&project, "", "analyze");
    let mut said = BufReader::new(second.stderr.take().unwrap()).lines();
    assert!(said.next().unwrap().unwrap().contains("waiting for another run"));
    assert!(!project.path("tmp/rspec_metadata").exists());

    first.unlock().unwrap();
    assert!(second.wait().unwrap().success());
    assert!(project.path("tmp/rspec_metadata/lib_cart.yml").exists());
}

#[test]
fn a_write_that_fails_or_is_killed_leaves_the_old_file_and_in_the_end_no_draft() {
    let project = Scratch::with(&[CART]);
    project.run("analyze");
    let files = || {
        let all = ignore::WalkBuilder::new(project.path("tmp")).standard_filters(false).build().flatten();
        all.filter(|entry| entry.path().is_file()).count()
    };
    let (before, count) = (project.read("tmp/rspec_metadata/lib_cart.yml"), files());
    project.edit(CART.0, "total", "price");
    // A limit on file size fails a write as a full disk does; with its signal not ignored, it kills in mid-write.
    for (setup, drafts) in [("trap '' XFSZ; ulimit -f 0", 0), ("ulimit -c 0; ulimit -f 0", 1)] {
        assert!(!start(&project, setup, "analyze").wait_with_output().unwrap().status.success());
        assert_eq!((project.read("tmp/rspec_metadata/lib_cart.yml"), files()), (before.clone(), count + drafts));
    }
    assert_eq!((project.run("analyze").code, files()), (0, count));
}

#[test]
#[cfg(target_os = "linux")]
fn what_the_kernel_says_of_a_disk_is_not_pinned() {
    let source = "require 'fiddle'
class Disk
  STATFS = Fiddle::Function.new(Fiddle::Handle::DEFAULT['statfs'], [Fiddle::TYPE_VOIDP] * 2, Fiddle::TYPE_INT)
  def block_size = (+' ' * 256).tap { |buffer| STATFS.call('/', buffer) }.unpack('q2').last
  def unit = :bytes
end
";
    let spec = partly_specified("disk", source);
    assert!(spec.contains("#unit") && !spec.contains("#block_size"), "{spec}");
}

#[test]
fn code_that_breaks_rspec_itself_gets_no_spec_and_the_reason() {
    let source = "class RSpec::Core::Reporter\n  def initialize(*) = raise('no reports')\nend
module Quiet\n  def self.level = 3\nend\n";
    let project = Scratch::with(&[("lib/quiet.rb", source)]);
    let outcome = project.run("generate");
    assert!(outcome.stderr.contains("RSpec itself fails, with no reports"), "{outcome:?}");
    assert!(!project.path("spec/quiet_spec.rb").exists());
}

#[test]
fn no_example_waits_for_standard_input() {
    let source = "module Prompt
  def self.sure? = STDIN.gets&.start_with?('y') ? :yes : :no
  def self.key = $stdin.getc == 'q' ? :quit : :go

  def self.line
    require 'readline'
    Readline.readline('> ').nil? ? :closed : :open
  end
end
";
    let spec = partly_specified("prompt", source);
    assert_holds(&spec, &["allow($stdin).to receive(:gets)", "eq(:yes)", "eq(:quit)"]);
    assert!(!spec.contains(":closed"), "{spec}");
}
