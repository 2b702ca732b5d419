//! Finds the one server that the workers of a Rails application may reach.

use super::{Boot, Database, Launcher, Pool};
use crate::diagnostic::Diagnostic;
use crate::rails::Setup;
use std::net::ToSocketAddrs;

/// Boots as far as the configuration, and gives the server that the test environment names. SQLite needs none.
pub fn test_database(
    launcher: &Launcher,
    requires: Vec<String>,
    setup: &Setup,
) -> Result<Option<Database>, Diagnostic> {
    let mut setup = setup.clone();
    setup.locate = true;
    let locating = Boot { requires, rails: Some(setup), ..Boot::default() };
    let address = Pool::start(launcher, &locating, 1)?.facts.database.unwrap_or_default();
    if address.is_empty() || address.starts_with('/') {
        return Ok((!address.is_empty()).then(|| Database::Unix(address.into())));
    }
    let unknown = || {
        Diagnostic::error(format!("cannot find the test database's host, {address}"))
            .in_file("config/database.yml")
            .help("correct `host` and `port` under `test`")
    };
    let found = address.to_socket_addrs().ok().and_then(|mut found| found.next());
    found.map(|found| Some(Database::Tcp(found))).ok_or_else(unknown)
}
