//! The names under which the agent, the search and the writer speak of requests and effects.

pub const USER: &str = "current_user";
pub const PARAMS: &str = "params";
/// The view of a helper spec.
pub const HELPER: &str = "helper";
/// The id in the path, where it is not simply the record's.
pub const ID: &str = "id";

pub const TRAVEL: &str = "travel";
/// A text with its numbers masked.
pub const TEXT: &str = "rails:text";
/// Whether a relation holds the newest row.
pub const FINDS: &str = "rails:finds";
/// A validation that a matcher states.
pub const RULE: &str = "rails:rule";

/// Whether what a fact watches is no object of the program, but the rows, the jobs, the mail or the response.
pub fn is_effect(on: &str) -> bool {
    on.starts_with("rails:")
}

/// Whether it stands in for a result that cannot be pinned whole.
pub fn is_fallback(on: &str) -> bool {
    on == TEXT || on == FINDS
}
