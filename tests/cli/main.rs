//! End-to-end tests: the binary, run on tiny projects.

mod discover;
mod review;
mod scratch;
mod skeleton;
mod validate;
