//! Words, set-up and examples for a Rails application. With plain Ruby they change nothing.

mod examples;
mod guards;
mod wording;

pub use examples::{example, is_served, named, prepare, travel};
pub use guards::nest;
pub use wording::{clauses, noun};
