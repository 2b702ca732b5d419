//! The metadata schema: its types, and how files are read, validated and written. Knows nothing of Ruby.

mod automation;
pub mod edits;
mod read;
mod save;
mod schema;
mod slug;
#[cfg(test)]
mod tests;
mod write;

pub use automation::{Automation, Stage};
pub use read::{Loaded, from_document, load};
pub use save::save;
pub use schema::*;
pub use slug::{distinct_slug, slug};
