//! A spec as a tree of `describe`, `context`, `let` and `it`, and its text. Knows nothing of how values were found.

pub mod existing;
pub mod inline;
pub mod merge;
pub mod print;
pub mod shadows;
pub mod share;
pub mod skeleton;
pub mod tidy;
mod tree;

pub use tree::*;
