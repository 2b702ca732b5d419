//! What a Rails application is: its boot, its models and routes, its records, and the files that its specs lean on.

mod boot;
mod declared;
mod facts;
mod level;
mod meanings;
mod names;
mod plain;
mod records;
mod support;
mod upload;

pub use boot::{HEAP, Setup, application, failure, may_use_server};
pub use declared::{VALID, declare, declared, is_declared, with_hooks};
pub use facts::{Application, Association, Attribute, Model, Route, Rule};
pub use level::TestLevel;
pub use names::*;
pub use plain::Plain;
pub use records::{BUILD, CREATE, FORM, Record, STUB, burden, fixture, simpler};
pub use support::{dress, files, missing_traits, warnings};
pub use upload::Upload;
