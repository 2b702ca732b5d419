//! Each attempt here is aimed at a file, a listener or a process that the test has set up.

use super::trial::{self, first_line, output, start};
use super::{Database, Policy};
use crate::goals::Goals;
use crate::probe::{Boot, Launcher, Mode, Pool, Request, SuiteRun, Toolchain};
use crate::ruby::Index;
use std::fs;
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::net::UnixListener;
use std::path::Path;
use tempfile::tempdir;

/// The first version, and each that changes who does what.
const VERSIONS: [i32; 5] = [1, 3, 4, 6, i32::MAX];
/// Reaches the C library directly, as an extension would, so that no guard sees it.
const NATIVE: &str = "require 'fiddle'
module Native
  def self.call(name, *arguments)
    types = arguments.map { |argument| String === argument ? Fiddle::TYPE_VOIDP : Fiddle::TYPE_INT }
    Fiddle::Function.new(Fiddle::Handle::DEFAULT[name], types, Fiddle::TYPE_INT).call(*arguments)
  end

  def self.once(*call)
    @once ||= call(*call)
  end
end
";

fn ruby() -> Toolchain {
    Toolchain::find(Path::new(".")).unwrap()
}

fn at(highest_abi: i32) -> Policy {
    Policy { highest_abi, ..Policy::default() }
}

fn parts_where(enforced: bool, policy: &Policy) -> Vec<String> {
    let parts = trial::parts(&ruby(), policy).unwrap();
    parts.into_iter().filter(|part| part.enforced == enforced).map(|part| part.name).collect()
}

#[test]
fn every_part_holds_at_every_version_of_landlock() {
    for abi in VERSIONS {
        assert_eq!(parts_where(false, &at(abi)), [""; 0], "ABI {abi}");
    }
}

#[test]
fn without_a_boundary_the_same_attempts_succeed() {
    // A container's own filter may refuse `unshare`.
    let held: Vec<String> = parts_where(true, &at(0)).into_iter().filter(|name| name != "administration").collect();
    assert_eq!(held, ["memory", "file_size"]);
}

#[test]
fn without_a_boundary_nothing_runs_unless_that_is_asked_for() {
    let scratch = tempdir().unwrap();
    let run = |unsafe_no_sandbox| {
        start(&ruby(), "print 1", &[], scratch.path(), &Policy { unsafe_no_sandbox, ..at(0) }).and_then(output)
    };
    assert_eq!(run(false).unwrap_err().to_string(), "this kernel has no Landlock");
    assert_eq!(run(true).unwrap(), "1");
}

#[test]
fn the_scratch_folder_is_free_to_use() {
    let script = "$stdin.read; Dir.chdir(ARGV[0]); Dir.mkdir('in'); File.write('in/a', 'text')
        File.rename('in/a', 'in/b'); File.symlink('in/b', 'link'); File.truncate('link', 2); File.chmod(0o640, 'link')
        File.symlink('..', 'out'); File.lutime(1, 1, 'out'); File.delete('out'); File.utime(5, 5, 'in/b')
        File.write(File::NULL, ''); Thread.new { sleep }.tap { |it| it.name = 'late' }.kill.join; print 'done'";
    for abi in VERSIONS {
        let scratch = tempdir().unwrap();
        let mut ruby = start(&ruby(), script, &[scratch.path().to_str().unwrap()], scratch.path(), &at(abi)).unwrap();
        ruby.booted();
        ruby.child.stdin = None;

        assert_eq!(output(ruby).unwrap(), "done", "ABI {abi}");
        let file = fs::metadata(scratch.path().join("in/b")).unwrap();
        assert_eq!((file.len(), file.permissions().mode() & 0o777, file.mtime()), (2, 0o640, 5));
    }
}

#[test]
fn the_database_is_all_that_can_be_reached() {
    let (scratch, outside) = (tempdir().unwrap(), tempdir().unwrap());
    let ports = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let paths = ["database", "other"].map(|name| outside.path().join(name));
    let _sockets = paths.each_ref().map(|path| UnixListener::bind(path).unwrap());
    let addresses = ports.each_ref().map(|port| port.local_addr().unwrap());
    let numbers = addresses.map(|address| address.port().to_string());
    let arguments = [&numbers[0], &numbers[1], paths[0].to_str().unwrap(), paths[1].to_str().unwrap()];
    let script = "require 'socket'
        ARGV[0, 2].each { |port| print((TCPSocket.new('127.0.0.1', port.to_i) && 'y' rescue 'n')) }
        ARGV[2, 2].each { |path| print((UNIXSocket.new(path) && 'y' rescue 'n')) }
        print((UDPSocket.new && 'y' rescue 'n'), (TCPServer.new('127.0.0.1', 0) && 'y' rescue 'n'))";
    for abi in VERSIONS {
        for (database, reached) in
            [(Database::Tcp(addresses[0]), "ynnnnn"), (Database::Unix(paths[0].clone()), "nnynnn")]
        {
            let policy = Policy { database: Some(database), ..at(abi) };
            let said = start(&ruby(), script, &arguments, scratch.path(), &policy).and_then(output).unwrap();
            assert_eq!(said, reached, "ABI {abi}");
        }
    }
}

#[test]
fn a_fork_that_fills_the_disk_ends_and_the_worker_goes_on() {
    let (scratch, mut policy) = (tempdir().unwrap(), Policy::default());
    policy.limits.disk_bytes = 1 << 20;
    let script = "$stdout.sync = true; Dir.chdir(ARGV[0]); File.write('boot', ''); puts; $stdin.read
        Process.wait(fork { 20.times { |name| File.write(name.to_s, '.' * 65_536) }; sleep 20 })
        File.write('after', ''); print $?.termsig";
    let mut ruby = start(&ruby(), script, &[scratch.path().to_str().unwrap()], scratch.path(), &policy).unwrap();
    first_line(&mut ruby).unwrap();
    ruby.booted();
    ruby.child.stdin = None;

    assert_eq!(output(ruby).unwrap(), "9");
    assert_eq!(["boot", "0", "after"].map(|name| scratch.path().join(name).exists()), [true, false, true]);
}

/// Boots a project whose helper makes an attempt of its own on `file`.
fn with_pool(search: bool, test: impl FnOnce(&Pool, &Path)) {
    let root = tempdir().unwrap();
    let (file, helper) = (root.path().join("file"), root.path().join("native.rb"));
    fs::write(&file, "precious").unwrap();
    fs::write(&helper, format!("{NATIVE}Native.call('unlink', {file:?})")).unwrap();
    let index = Index::new(Vec::new());
    let launcher = Launcher::new(root.path(), &index, &Goals::of(&index)).unwrap();
    let boot = Boot { requires: vec![helper.display().to_string()], instrumented: true, search, ..Boot::default() };
    test(&Pool::start(&launcher, &boot, 1).unwrap(), &file);
    assert_eq!(fs::read_to_string(file).unwrap(), "precious");
}

#[test]
fn each_denied_attempt_is_an_effect_of_the_program_that_made_it() {
    with_pool(true, |pool, file| {
        let programs = [
            ("1 + 1".to_owned(), None),
            (format!("Native.call('openat', -100, {file:?}, 1)"), Some("openat")),
            (format!("Native.call('openat', -100, {file:?}, 0)"), None),
            ("Native.call('socket', 2, 2, 0)".into(), Some("socket")),
            ("Native.call('kill', Process.ppid, 0)".into(), Some("kill")),
            (format!("Native.call('execve', {file:?}, \"\\0\" * 8, \"\\0\" * 8)"), Some("execve")),
            ("Native.call('fork')".into(), Some("clone")),
            (format!("Native.once('unlinkat', -100, {file:?}, 0)"), Some("unlinkat")),
            (format!("Native.once('unlinkat', -100, {file:?}, 0)"), Some("unlinkat")),
            ("Dir.mktmpdir { |folder| File.chmod(0o700, folder) }".into(), None),
        ];
        let request = |call| Request { mode: Mode::Trace, source: format!("proc {{ [{{}}, proc {{ {call} }}] }}") };
        let requests: Vec<Request> = programs.iter().map(|(call, _)| request(call)).collect();

        let replies = pool.each([()], |(), session| session.run(&requests)).remove(0);

        for ((program, call), reply) in programs.iter().zip(replies) {
            assert!(reply.called && reply.error.is_none(), "{program}: {reply:?}");
            assert_eq!(reply.effects, Vec::from_iter(call.map(|call| ("kernel".into(), call.into()))), "{program}");
        }
    });
}

#[test]
fn a_suite_tells_whether_anything_was_denied() {
    with_pool(false, |pool, file| {
        let bodies = ["expect(1).to eq(1)".to_owned(), format!("Native.call('unlink', {file:?})"), "1".into()];
        let denied = pool.each(bodies, |body, session| {
            let text = format!("RSpec.describe('a') {{ it('b') {{ {body} }} }}");
            let run = SuiteRun::of("spec/a_spec.rb", &text);
            session.suite(&run).unwrap().denied
        });
        assert_eq!(denied, [false, true, false]);
    });
}
