//! Layered handlers with one rule: **directory depth = tier = precedence**.
//!
//! 1. [`Discovery`] finds the files under a base folder and gives each its [`Tier`].
//! 2. You read each file and tell a [`Builder`] which keys it claims. Two modules that claim one key in one tier are
//!    a [`Conflict`]. Built-in handlers are a [`Module`] like any other, one tier below the deepest.
//! 3. [`Registry::dispatch`] runs a key's handlers from tier 1 down, until an [`Outcome`] stops it.
//!
//! A handler is any value: a closure, a script's function, a parsed rule. You pass the function that runs one.
//!
//! ```
//! use std::convert::Infallible;
//! use tiers::{Builder, Call, Module, Outcome, Tier, Trace};
//!
//! fn expand(call: &Call<&str, String>) -> Result<Outcome<String>, Infallible> {
//!     let template = *call.handler();
//!     if !template.contains("{deeper}") {
//!         return Ok(Outcome::Succeeded(template.to_owned()));
//!     }
//!     Ok(match call.invoke_deeper_handler(expand)? {
//!         Some(Outcome::Succeeded(text)) => Outcome::Succeeded(template.replace("{deeper}", &text)),
//!         _ => Outcome::Passed,
//!     })
//! }
//!
//! let ours = Module::new("ours.txt", Tier::FIRST);
//! let built_in = Module::new("built-in", ours.tier().deeper());
//! let mut builder = Builder::new();
//! builder.register("greeting", &built_in, None, "Hello");
//! builder.register("greeting", &ours, Some(1), "{deeper}, and welcome");
//! let registry = builder.build()?;
//!
//! let trace = Trace::new();
//! let Ok(outcome) = registry.dispatch("greeting", Some(&trace), expand);
//! assert_eq!(outcome, Outcome::Succeeded("Hello, and welcome".to_owned()));
//! assert_eq!(trace.take()[0].to_string(), "greeting: tier 1 ours.txt:1 succeeded");
//! # Ok::<(), tiers::Conflicts>(())
//! ```
#![forbid(unsafe_code)]
#![warn(missing_docs)]

mod conflict;
mod discovery;
mod dispatch;
mod module;
mod registry;
mod trace;

pub use conflict::{Conflict, Conflicts};
pub use discovery::{Discovery, DiscoveryError, Found};
pub use dispatch::{Call, Outcome};
pub use module::{Module, Origin, Tier};
pub use registry::{Builder, Claim, Registry};
pub use trace::{Step, Trace, Verdict};
