//! Instrumenting changes no behaviour. Ruby's own standard library is the sample.

use super::Goals;
use crate::ruby::{self, Index};
use rayon::prelude::*;
use std::fs;
use std::path::Path;
use std::process::Command;

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/instrumented");
const RECORDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src/probe/agent/recorder.rb");

fn ruby(arguments: &[&str]) -> String {
    let output = Command::new("ruby").args(arguments).env("LANG", "C.UTF-8").output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8_lossy(&output.stdout).into()
}

/// Writes an instrumented copy of each file, and says how many there are.
fn instrument(library: &Path, copies: &Path) -> usize {
    let paths = ignore::WalkBuilder::new(library).standard_filters(false).build().flatten().map(|it| it.into_path());
    let paths: Vec<_> = paths.filter(|path| path.is_file() && path.extension().is_some_and(|it| it == "rb")).collect();
    let copy = |path: &std::path::PathBuf| {
        let index = Index::new(vec![ruby::parse("", fs::read(path).unwrap()).ok()?]);
        let source = Goals::of(&index).sources.remove(0);
        let lines = |text: &[u8]| text.split(|byte| *byte == b'\n').count();
        assert_eq!(lines(&source), lines(&index.files[0].bytes), "{path:?}");
        let target = copies.join(path.strip_prefix(library).unwrap());
        fs::create_dir_all(target.parent().unwrap()).and_then(|()| fs::write(target, source)).unwrap();
        Some(())
    };
    paths.par_iter().filter_map(copy).count()
}

#[test]
fn the_standard_library_compiles_and_behaves_the_same() {
    let folder = tempfile::tempdir().unwrap();
    let (library, copies) = (ruby(&["-e", "print RbConfig::CONFIG['rubylibdir']"]), folder.path().to_str().unwrap());
    assert!(instrument(Path::new(&library), folder.path()) > 300);

    assert_eq!(ruby(&["-W0", &format!("{FIXTURES}/compile.rb"), &library, copies]), "");

    let programs = format!("{FIXTURES}/programs.rb");
    let instrumented = ruby(&["-W0", "-r", RECORDER, &format!("{FIXTURES}/load.rb"), &library, copies, &programs]);
    assert_eq!(instrumented, ruby(&["-W0", &programs]));
}

#[test]
fn a_collision_in_a_hash_leaves_no_trace_and_a_match_does() {
    // A small hash compares only the low byte of two hashes, so the rows 1 and 2 collide.
    let source = "class Seat
      attr_reader :row
      def initialize(row) = @row = row
      def hash = row * 256
      def ==(other) = other.is_a?(Seat) ? row == other.row : false
      alias eql? ==
    end";
    let instrumented = String::from_utf8(Goals::of(&Index::of(source)).sources.remove(0)).unwrap();
    let script = format!(
        "$__w = WhenwithAgent::Recorder.new; $__m = -1; {instrumented}
        taken = {{ Seat.new(1) => true }}
        [[2, false], [2, true], [1, true]].each do |row, searching|
          seat = Seat.new(row)
          $__w.start(100, searching: searching)
          print taken.key?(seat), ' ', $__w.hits.size, ', '
        end"
    );
    assert_eq!(ruby(&["-W0", "-r", RECORDER, "-e", &script]), "false 3, false 1, true 3, ");
}
