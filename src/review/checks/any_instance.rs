//! Stubbing every instance of a class hides which object the code talks to.
//!
//! ```ruby
//! allow_any_instance_of(Gate).to receive(:open?)
//! ```

use super::{Check, Diagnostic, Spec};

pub const CHECK: Check = Check { id: "any-instance", summary: "A stub is set on one object, not on any instance." };

pub fn run(spec: &Spec) -> Vec<Diagnostic> {
    let calls = spec.calls(&["allow_any_instance_of", "expect_any_instance_of", "any_instance"]).into_iter();
    let help = "pass in an `instance_double`, or stub `new` to return one";
    calls.map(|(node, call)| spec.warning(node, format!("`{}` stubs every instance", call.name), help)).collect()
}
