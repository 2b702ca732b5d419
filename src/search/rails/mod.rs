//! The search in a Rails application: records, requests and what models declare. With plain Ruby it changes nothing.

mod aiming;
mod carriers;
mod cases;
mod changes;
mod fields;
mod inputs;
mod level;
mod links;
mod matchers;
mod mentions;
mod nudges;
mod requests;
mod witnesses;

pub use fields::flags_a_column;
pub use level::finish;
pub use links::doubles_a_record;
pub use requests::simpler_requests;
