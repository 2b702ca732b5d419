//! End-to-end tests: the binary, run on tiny projects.

mod accidents;
mod aims;
mod analyze;
mod check;
mod clients;
mod collaborators;
mod database;
mod discover;
mod docs;
#[cfg(target_os = "linux")]
mod effects;
mod entries;
mod environment;
mod explain;
mod failures;
mod files;
mod flow;
mod foreign_state;
mod formats;
mod generate;
mod holders;
mod hosts;
mod idioms;
mod inherited;
mod init;
mod isolation;
mod layouts;
mod lexers;
mod libraries;
mod living;
mod machine;
mod macros;
mod matches;
#[cfg(target_os = "linux")]
mod obstacles;
mod outside;
mod plugins;
#[cfg(target_os = "linux")]
mod rails;
#[cfg(target_os = "linux")]
mod rails_objects;
mod readings;
mod receivers;
mod reflections;
mod reopenings;
mod report;
mod review;
mod review_run;
mod rules;
mod rules_run;
#[cfg(target_os = "linux")]
mod safety;
mod scratch;
mod search;
mod sequels;
mod services;
mod settings;
mod shared_state;
mod skeleton;
#[cfg(target_os = "linux")]
mod solving;
mod stand_ins;
mod stores;
mod streams;
mod validate;
mod values;
mod verdicts;
mod wear;
mod wrappers;
