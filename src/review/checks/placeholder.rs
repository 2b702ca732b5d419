//! A skeleton's placeholder is work that is not done, and most are not valid Ruby.
//!
//! ```ruby
//! it '{BEHAVIOR_DESCRIPTION}' do
//! ```

use super::{Check, Diagnostic, column};
use crate::spec::skeleton::PLACEHOLDERS;

pub const CHECK: Check = Check { id: "placeholder", summary: "A finished spec has no placeholders." };

/// Also gives the spec with each placeholder that stands as code made a name, so that the other checks can parse it.
pub fn run(bytes: &[u8]) -> (Vec<u8>, Vec<Diagnostic>) {
    let (mut parsable, mut found) = (bytes.to_vec(), Vec::new());
    let mut line = 1;
    for (offset, &byte) in bytes.iter().enumerate() {
        line += u32::from(byte == b'\n');
        // `#{EXPECTATION}` interpolates a constant.
        if byte != b'{' || bytes[..offset].ends_with(b"#") {
            continue;
        }
        let Some(name) = PLACEHOLDERS.iter().find(|name| bytes[offset..].starts_with(name.as_bytes())) else {
            continue;
        };
        let help = "fill it in, or let `whenwith implement` write the spec";
        found.push(Diagnostic::error(format!("`{name}` is left over")).at(line, column(bytes, offset)).help(help));
        if !bytes[..offset].ends_with(b"'") && !bytes[..offset].ends_with(b"\"") {
            (parsable[offset], parsable[offset + name.len() - 1]) = (b'_', b'_');
        }
    }
    (parsable, found)
}
