//! What is special to a Rails application: its boot, its records, what it declares, and its requests.
//! The search and the writer call in here; with plain Ruby every call changes nothing.

mod boot;
mod changes;
mod declared;
mod examples;
mod facts;
mod guards;
mod invent;
mod level;
mod matchers;
mod mentions;
mod records;
mod requests;
mod settings;
mod support;
mod wording;

pub use boot::{HEAP, Setup, application, connect, failure};
pub use declared::{declare, declared};
pub use examples::{example, is_effect, named, prepare, travel};
pub use facts::Application;
pub use guards::nest;
pub use level::{TestLevel, finish, state_rules, stubbed};
pub use records::{Record, burden, simpler};
pub use requests::simpler_requests;
pub use settings::Settings;
pub use support::{dress, files, missing_traits, warnings};
pub use wording::{clauses, noun};
