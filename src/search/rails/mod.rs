//! The search in a Rails application: records, requests and what models declare. With plain Ruby it changes nothing.

mod aiming;
mod cases;
mod changes;
mod inputs;
mod level;
mod matchers;
mod mentions;
mod requests;
mod witnesses;

pub use requests::simpler_requests;
