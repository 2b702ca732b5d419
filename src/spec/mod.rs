//! A spec as a tree of `describe`, `context`, `let` and `it`, and its text. Knows nothing of how values were found.

pub mod print;
mod tree;

pub use tree::*;
