use crate::generate::gate;
use crate::scratch::{Scratch, column};

#[test]
fn shows_each_context_with_its_line_and_witness_and_writes_nothing() {
    let project = gate();
    let contexts = &project.json("explain Gate#sign")["contexts"];
    assert_eq!(column(contexts, "source"), ["lib/gate.rb:9"; 2]);
    assert!(column(contexts, "witness").iter().all(|witness| witness.contains("Gate.new.sign(")), "{contexts}");
    assert_eq!(project.files("").len(), 1);
    assert_eq!(project.run("explain Gate#absent").code, 2);
}

#[test]
fn says_why_a_context_has_no_witness() {
    let source = "class Dial\n  def turn(text)\n    text.to_s.size < 0 ? :never : :always\n  end\nend\n";
    let shown = Scratch::with(&[("lib/dial.rb", source)]).done("explain Dial#turn");
    let counts = ["no witness: ", "> Dial.new.turn(", "a further witness"].map(|text| shown.matches(text).count());
    assert_eq!(counts, [1, 2, 1], "{shown}");
}
