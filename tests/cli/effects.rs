//! Neither `generate` nor the specs that it writes touch anything outside. All of it here is the test's own.

use std::io::ErrorKind;
use std::net::{TcpListener, UdpSocket};
use std::os::unix::fs::MetadataExt;
use std::process::Stdio;

use crate::scratch::{Scratch, assert_holds};

const TOKEN: &str = "tok_9f27c1d04be85a63";

#[test]
fn files_listeners_and_secrets_are_left_alone() {
    let outside = Scratch::with(&[("draft.txt", "a"), ("lock.txt", "b"), ("ledger.txt", "c"), ("cache/entry", "d")]);
    let (tcp, udp) = (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    tcp.set_nonblocking(true).and_then(|()| udp.set_nonblocking(true)).unwrap();
    let state =
        || (outside.files(""), outside.path("ledger.txt").metadata().map(|it| (it.mode(), it.mtime())).unwrap());
    let before = state();

    let project = Scratch::project("effects");
    let (tcp_port, udp_port) = (tcp.local_addr().unwrap().port(), udp.local_addr().unwrap().port());
    let places =
        format!("module Depot\n  FOLDER = {:?}\n  TCP = {tcp_port}\n  UDP = {udp_port}\nend\n", outside.path(""));
    project.write("lib/depot/places.rb", &places);
    let mut generate = project.command(env!("CARGO_BIN_EXE_whenwith"), "generate");
    let output = generate.env("DEPOT_API_TOKEN", TOKEN).stdin(Stdio::null()).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert!(project.green() >= 4);

    assert_eq!(state(), before);
    assert_eq!(tcp.accept().unwrap_err().kind(), ErrorKind::WouldBlock);
    assert_eq!(udp.recv(&mut [0; 64]).unwrap_err().kind(), ErrorKind::WouldBlock);
    assert!(project.files("").values().all(|text| !text.contains(TOKEN)));
    assert!(project.read("spec/depot/store_spec.rb").contains("#label"));
    assert!(project.read("spec/depot/courier_spec.rb").contains("#heading"));
}

#[test]
fn effects_become_set_up_and_expectations() {
    let project = Scratch::project("office");
    let summary = &project.json("generate")["summary"];
    assert!(project.green() > 0);
    assert!(!project.path("office.log").exists());
    assert_eq!(summary["branches_reached"], summary["branches"], "{summary}");

    let spec = |name: &str| project.read(&format!("spec/office/{name}_spec.rb"));
    let files = spec("files");
    assert_holds(
        &files,
        &["Dir.mktmpdir", "expect(File.read(File.join(tmpdir,", "it 'removes ", "have_received(:puts)"],
    );
    assert_holds(&files, &["Dir.chdir(tmpdir)", "expect(File.read(File.join(tmpdir, 'office.log')))"]);
    assert!(!files.contains("receive(:delete)") && !files.contains("receive(:write)"), "{files}");
    let mail = "expect(smtp).to have_received(:send_message).with('Subject: Rent'";
    assert_holds(
        &spec("web"),
        &["JSON.generate({ 'rate' => 2 })", "Net::HTTPNotFound.new", "and_yield(http)", "ECONNREFUSED", mail],
    );
    assert_holds(&spec("shell"), &["have_received(:system).with('true')", "success?: false", "have_received(:sleep)"]);
    assert_holds(&spec("shell"), &["system('exit 0')", "eq(:good)", "system('exit 1')", "eq(:bad)"]);
    let world = ["to_stdout", "SystemExit", "receive(:now)", "receive(:today)", "srand(1)", "'OFFICE_REGION' =>"];
    assert_holds(&spec("world"), &world);
}

#[test]
fn each_of_two_commands_has_an_outcome_and_words_of_its_own() {
    let source = "require 'open3'

class Deployer
  def ship
    return :red unless system('bundle exec rake test')

    system('git push origin') ? :shipped : :rejected
  end

  def state
    return :dirty unless `git status --porcelain`.empty?

    `git branch --show-current`.strip == 'main' ? :ready : :elsewhere
  end

  def migrate
    return :unknown unless Open3.capture2('rake db:version').last.success?

    Open3.capture2('rake db:migrate').last.success? ? :migrated : :broken
  end
end
";
    let spec = crate::scratch::specified("deployer", source).1;
    assert_holds(&spec, &["when rake test command succeeds", "when git status output is empty", "eq(:ready)"]);
    assert_holds(&spec, &["have_received(:system).with('git push origin')", "let(:other_status)", "eq(:broken)"]);
}
