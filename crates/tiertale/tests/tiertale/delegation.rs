//! Each rule of precedence, once for protocol handlers and once for entity events.

use crate::stage::{Stage, steps};

/// One module for each body, from tier 1 down. Returns the reply and each tier's outcome, which must be the same
/// for both kinds of handler.
#[track_caller]
fn zap(bodies: &[&str]) -> (String, String) {
    let [protocol, event] = ["handle_zap", "on_zap"].map(|key| {
        let mut stage = Stage::new().module("verb", "M.verbs = { zap = {} }");
        for (depth, body) in bodies.iter().enumerate() {
            stage = stage.module(&format!("{}m", "d/".repeat(depth)), &format!("function M.{key}() {body} end"));
        }
        let response = &stage.responses(&["zap apple"])[0];
        let own = steps(response)
            .into_iter()
            .filter_map(|step| step.split_once(&format!(" {key}")).map(|(a, b)| [a, b].concat()));
        (response["text"].as_str().unwrap().to_owned(), own.collect::<Vec<_>>().join(", "))
    });
    assert_eq!(protocol, event);
    protocol
}

#[track_caller]
fn assert_zap(bodies: &[&str], reply: &str, trace: &str) {
    assert_eq!(zap(bodies), (reply.to_owned(), trace.to_owned()));
}

const DEEP: &str = "return succeed('deep')";

#[test]
fn a_single_handler_answers() {
    assert_zap(&[DEEP], "deep", "1 succeeded");
}

#[test]
fn success_in_tier_1_stops() {
    assert_zap(&["return succeed('mine')", DEEP], "mine", "1 succeeded");
}

#[test]
fn failure_in_tier_1_tries_tier_2() {
    assert_zap(&["return fail('no')", DEEP], "deep", "1 failed, 2 succeeded");
}

#[test]
fn returning_nothing_falls_through() {
    assert_zap(&["", DEEP], "deep", "1 passed, 2 succeeded");
}

#[test]
fn depth_is_tier_all_the_way_down() {
    assert_zap(&["return pass()", "return fail()", DEEP], "deep", "1 passed, 2 failed, 3 succeeded");
}

#[test]
fn when_all_fail_the_deepest_message_is_shown() {
    assert_zap(&["return fail('one')", "return fail('two')", "return fail()"], "two", "1 failed, 2 failed, 3 failed");
    assert_zap(&[""], "Nothing happens.", "1 passed");
}

#[test]
fn interception_runs_nothing_deeper() {
    assert_zap(&["return block('no')", DEEP], "no", "1 blocked");
}

#[test]
fn augmentation_combines_results_and_skips_its_own_tier() {
    let wrap = "return invoke_deeper_handler():prepend('<'):append('>')";
    assert_zap(&[wrap, wrap, DEEP], "< < deep > >", "1 succeeded, 2 succeeded, 3 succeeded");
}

#[test]
fn with_no_deeper_tier_the_result_is_nil() {
    assert_zap(&["return succeed(tostring(invoke_deeper_handler()))"], "nil", "1 succeeded");
}

#[test]
fn deeper_tiers_run_only_once() {
    assert_zap(&["invoke_deeper_handler() invoke_deeper_handler()", DEEP], "deep", "1 passed, 2 succeeded");
}

#[test]
fn a_nested_dispatch_keeps_the_callers_tier() {
    let nested = "local waited = perform('wait') return invoke_deeper_handler():prepend(waited.message)";
    assert_zap(&[nested, DEEP], "Time passes. deep", "1 succeeded, 2 succeeded");
}

#[test]
fn a_failed_handler_leaves_nothing_for_the_next_to_see() {
    let show = "return succeed(tostring(story.mark) .. ' ' .. world.find('apple').location.id)";
    assert_eq!(zap(&["story.mark = 1 world.move(world.find('apple'), player) return fail()", show]).0, "nil hall");
}

#[test]
fn deeper_tiers_see_a_changed_action() {
    Stage::new()
        .module(
            "swap",
            "function M.handle_take(action) action.noun = world.find('lamp') return invoke_deeper_handler() end",
        )
        .expect(&[("take apple", "Taken."), ("i", "You are carrying a lamp.")]);
}

#[test]
fn a_verb_that_only_fires_an_event_can_be_augmented() {
    Stage::new()
        .module("slam", "function M.handle_close() return invoke_deeper_handler():append('Bang.') end")
        .expect(&[("close east door", "You close the door. Bang.")]);
}

#[test]
fn an_unanswered_event_fires_once() {
    let body =
        "M.verbs = { zap = {} } function M.handle_zap(action) return fire(action.noun) end function M.on_zap() end";
    let responses = Stage::new().module("zap", body).responses(&["zap apple"]);
    assert_eq!(steps(&responses[0]), ["1 handle_zap passed", "1 on_zap passed"]);
}

#[test]
fn a_block_keeps_its_own_changes() {
    Stage::new()
        .module("count", "function M.on_take(it) it.tries = (it.tries or 0) + 1 return block('try ' .. it.tries) end")
        .expect(&[("take apple", "try 1"), ("g", "try 2")]);
}

#[test]
fn two_modules_in_one_tier_conflict_and_all_conflicts_are_named() {
    let body = "function M.handle_take() end\nfunction M.on_drop() end\nM.verbs = { zap = {} }";
    Stage::new().module("a", body).module("b", body).refuses(
        &["check"],
        &[
            "`handle_take` is claimed by 2 modules in tier 1\n  --> ./behaviors/a.lua:2\n  --> ./behaviors/b.lua:2",
            "`on_drop` on `story` is claimed by 2 modules in tier 1\n  --> ./behaviors/a.lua:3\n  --> ./behaviors/b.lua:3",
            "verb `zap` is claimed by 2 modules in tier 1\n  --> ./behaviors/a.lua:4\n  --> ./behaviors/b.lua:4",
        ],
    );
}

#[test]
fn events_conflict_only_where_their_entities_overlap() {
    let stage = Stage::new()
        .module("a", "M.entities = { 'apple' } function M.on_take() return block('a') end")
        .module("b", "M.traits = { 'lamp' } function M.on_take() return block('b') end");
    stage.expect(&[("take apple, lamp and bag", "apple: a\nlamp: b\nbag: Taken.")]);
    stage
        .module("c", "M.traits = { 'edible' } function M.on_take() end")
        .refuses(&["check"], &["`on_take` on `apple`"]);
}

#[test]
fn a_verb_can_fire_a_different_event_in_each_tier() {
    let steal = "M.verbs = { take = { event = 'on_steal', synonyms = { 'pinch' } } }
        function M.on_steal(it) if it.edible then return invoke_deeper_handler():append('Thief!') end end";
    Stage::new().module("steal", steal).expect(&[("get apple", "Taken. Thief!"), ("pinch lamp", "Taken.")]);
}

#[test]
fn a_word_means_what_the_shallowest_tier_says() {
    Stage::new()
        .module("z", "M.verbs = { eat = { synonyms = { 'grab' } } }")
        .expect(&[("grab lamp", "You can't eat the lamp."), ("get lamp", "Taken.")]);
}

#[test]
fn a_word_with_two_meanings_in_one_tier_is_a_conflict() {
    let (eat, drop) = ("eat = { synonyms = { 'bolt' } }", "lock = { synonyms = { 'bolt' } }");
    Stage::new()
        .module("a", &format!("M.verbs = {{ {eat} }}"))
        .module("b", &format!("M.verbs = {{ {drop} }}"))
        .refuses(&["play"], &["word `bolt` is claimed by 2 modules in tier 1", "a.lua:2", "b.lua:2"]);
    Stage::new()
        .module("a", &format!("M.verbs = {{ {eat}, {drop} }}"))
        .refuses(&["play"], &["`bolt` means both `eat` and `lock`", "a.lua:2"]);
}
