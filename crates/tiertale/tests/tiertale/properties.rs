use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;
use serde_json::json;

use crate::stage::Stage;

const WORDS: &str = "take drop put open close lock unlock give ask eat wear light go look pick use enter climb remove \
    search up down e w it them all except and then , . in on to from with about out of the one first 0 me key brass \
    iron apple lamp bag box coin table door cook undo again save restore restart please İ ß";

const MODULES: [&str; 4] = [
    "M.verbs = { zap = { synonyms = { 'grab' } } } function M.on_zap(it) return succeed(it.id) end",
    "M.verbs = { eat = { synonyms = { 'get' } } } M.entities = { 'apple' } function M.on_take() return block('a') end",
    "M.traits = { 'lamp' } function M.on_take() return invoke_deeper_handler():append('b') end string.upper = nil",
    "function M.handle_take(action) if action.noun.wearable then return block(string.upper('c')) end end",
];

fn line() -> impl Strategy<Value = String> {
    let words = prop::collection::vec(select(WORDS.split_whitespace().collect::<Vec<_>>()), 0..6);
    prop_oneof![9 => words.prop_map(|words| words.join(" ")), 1 => ".{0,20}"]
}

fn replies_when_named(names: &[&str]) -> Vec<serde_json::Value> {
    let stage = names.iter().zip(MODULES).fold(Stage::new(), |stage, (name, body)| stage.module(name, body));
    let responses = stage.responses(&["grab apple", "get lamp", "take all", "help"]);
    responses.iter().map(|response| json!([response["text"], response["errors"]])).collect()
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 24, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default()
    })]

    #[test]
    fn no_typed_line_causes_a_panic_or_a_fault(lines in prop::collection::vec(line(), 0..1500)) {
        let long = "take apple and ".repeat(500);
        let commands: Vec<_> = lines.iter().chain([&long]).map(String::as_str).collect();
        for (response, command) in Stage::new().responses(&commands).iter().zip(&commands) {
            prop_assert!(response["errors"] == json!([]) && response["text"] != "", "{command}: {response}");
        }
    }

    /// Modules load in order of name, so renaming them reorders the load.
    #[test]
    fn load_order_changes_no_reply(names in Just(vec!["a", "b", "c", "d"]).prop_shuffle()) {
        prop_assert_eq!(replies_when_named(&names), replies_when_named(&["a", "b", "c", "d"]));
    }
}
