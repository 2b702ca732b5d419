//! What a Rails application is: its boot, its models and routes, its records, and the files that its specs lean on.

mod boot;
mod declared;
mod facts;
mod level;
mod names;
mod records;
mod settings;
mod support;

pub use boot::{HEAP, Setup, application, connect, failure};
pub use declared::{VALID, declare, declared, is_declared};
pub use facts::{Application, Association, Attribute, Model, Route, Rule};
pub use level::TestLevel;
pub use names::*;
pub use records::{BUILD, CREATE, FORM, Record, STUB, burden, fixture, simpler};
pub use settings::Settings;
pub use support::{dress, files, missing_traits, warnings};
