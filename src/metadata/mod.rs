//! The metadata schema: its types, and how files are read, validated and written. Knows nothing of Ruby.

mod schema;

pub use schema::*;
