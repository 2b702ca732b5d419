//! Code that a call leaves for later: procs that it returns, and methods that it defines.

use crate::scratch::{assert_holds, specified};

#[test]
fn a_proc_that_is_returned_is_called() {
    let source = "class Pricing\n  def rebate = ->(price) { price > 10 ? price - 1 : price }\nend\n";
    let (_, spec) = specified("pricing", source);
    assert_holds(&spec, &["it 'returns a proc that returns 10' do expect(rebate.call(10)).to eq(10)"]);
}

#[test]
fn a_method_that_a_macro_defines_is_called() {
    let source = r##"module Flags
  def flag(name)
    define_method("#{name}=") { |value| @set = value ? :on : :off }
    define_method(name) { @set ? @set : :unset }
  end
end
"##;
    let (_, spec) = specified("flags", source);
    assert_holds(&spec, &["which returns :unset' do flag expect(host.new.widget).to eq(:unset)", "eq(:on)"]);
}
