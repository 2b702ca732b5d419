//! YAML as Ruby's Psych reads it, with a line and a column for every node. Knows no schema.

mod fields;
mod node;
mod parse;
mod scalar;
mod write;

pub use fields::{Checker, Fields};
pub use node::{Content, Entries, Node};
pub use parse::{load, parse};
pub use write::Writer;
