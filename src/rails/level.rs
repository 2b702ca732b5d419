//! How records are made.

use super::Application;
use super::records::{CREATE, STUB};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
pub enum TestLevel {
    /// Records come from `build_stubbed`
    Unit,
    /// Records come from `create`
    #[value(alias = "request")]
    Integration,
}

impl Application {
    pub fn strategy(&self) -> &'static str {
        if self.level == Some(TestLevel::Unit) && self.factory_bot { STUB } else { CREATE }
    }
}
