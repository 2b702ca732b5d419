//! Reads Ruby: Prism's syntax tree as a small tree of our own, and an index of a project. Knows nothing of RSpec.

mod convert;
mod declarations;
mod index;
mod platform;
mod reopenings;
mod source;
mod tree;
mod writes;

pub use index::{Class, FileId, Index, MethodDef, MethodId};
pub use source::{SourceFile, SyntaxError, parse};
pub use tree::*;
pub use writes::Write;
