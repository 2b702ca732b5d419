//! The metadata schema: its types, and how files are read, validated and written. Knows nothing of Ruby.

mod automation;
mod schema;

pub use automation::{Automation, Stage};
pub use schema::*;
