//! End-to-end tests: the binary, run on tiny projects.

mod analyze;
mod discover;
mod init;
mod review;
mod rules;
#[cfg(target_os = "linux")]
mod safety;
mod scratch;
mod skeleton;
mod validate;
