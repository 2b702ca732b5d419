//! The guards of a controller as the outer contexts of its actions.

use super::wording::{LACKS_PERMISSION, NO_RECORD, NO_USER};
use crate::settle::contexts::Node;

const SIGNED_IN: &str = "when the user is signed in";

/// Puts what an action does inside contexts for the guards that it has passed, beside those for their refusals.
pub fn nest(mut contexts: Vec<Node>) -> Vec<Node> {
    let mut refusal = |clause: &str| {
        let at = contexts.iter().skip(1).position(|context| context.text == format!("when {clause}"))?;
        Some(contexts.remove(at + 1))
    };
    let (missing, forbidden, anonymous) = (refusal(NO_RECORD), refusal(LACKS_PERMISSION), refusal(NO_USER));
    if missing.is_some() {
        contexts = [around("the record exists", contexts)].into_iter().chain(missing).collect();
    }
    let passed = match (&forbidden, &anonymous) {
        (None, None) => return contexts,
        (None, Some(_)) => "the user is signed in",
        (Some(_), _) => "the user is signed in and has permission",
    };
    [around(passed, contexts)].into_iter().chain(forbidden).chain(anonymous).collect()
}

fn around(clause: &str, mut inner: Vec<Node>) -> Node {
    let text = format!("when {clause}");
    // A lone flat context was named only by how it differs from the refusals.
    if let [only @ Node { value: None, .. }] = &inner[..] {
        return Node { text, ..only.clone() };
    }
    for context in &mut inner {
        if context.value.is_none() && [text.as_str(), SIGNED_IN].contains(&context.text.as_str()) {
            context.text = "when the request is the usual one".into();
        }
        context.text = context.text.strip_prefix("when ").map_or(context.text.clone(), |rest| format!("and {rest}"));
    }
    Node { text, children: inner, ..Node::default() }
}
