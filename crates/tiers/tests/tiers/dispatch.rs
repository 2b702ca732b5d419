use tiers::Outcome::{Blocked, Failed, Passed};
use tiers::Trace;

use crate::scripted::Script::{Answer, DeeperThen, Raise, Wrap};
use crate::scripted::{ask, fails, run, stack, succeeds};

#[test]
fn success_stops() {
    assert_eq!(ask(&[Answer(succeeds("one")), Answer(succeeds("two"))]), (Ok(succeeds("one")), vec![1]));
}

#[test]
fn failing_and_passing_fall_through_every_tier() {
    let scripts = [Answer(fails("no")), Answer(Passed), Answer(succeeds("three"))];
    assert_eq!(ask(&scripts), (Ok(succeeds("three")), vec![1, 2, 3]));
}

#[test]
fn blocking_stops() {
    assert_eq!(ask(&[Answer(Blocked("no".into())), Answer(succeeds("two"))]), (Ok(Blocked("no".into())), vec![1]));
}

#[test]
fn when_all_fail_the_deepest_message_is_given() {
    let scripts = [Answer(fails("one")), Answer(fails("two")), Answer(Failed(None)), Answer(Passed)];
    assert_eq!(ask(&scripts), (Ok(fails("two")), vec![1, 2, 3, 4]));
}

#[test]
fn an_unclaimed_key_passes() {
    assert_eq!(ask(&[]), (Ok(Passed), vec![]));
}

#[test]
fn an_error_ends_the_dispatch() {
    assert_eq!(ask(&[Wrap, Raise, Answer(succeeds("three"))]), (Err("raised"), vec![1, 2]));
}

#[test]
fn a_handler_can_augment_deeper_tiers_without_reentering_its_own() {
    let scripts = [Wrap, Answer(Passed), Answer(succeeds("three"))];
    assert_eq!(ask(&scripts), (Ok(succeeds(r#"[Some(Succeeded("three"))]"#)), vec![1, 2, 3]));
}

#[test]
fn the_deepest_tier_has_nothing_to_invoke() {
    assert_eq!(ask(&[Answer(Passed), Wrap]), (Ok(succeeds("[None]")), vec![1, 2]));
}

#[test]
fn deeper_tiers_run_once_whatever_the_caller_answers() {
    for (caller, deeper, expected) in [
        (Passed, Answer(succeeds("two")), succeeds("two")),
        (fails("one"), Answer(succeeds("two")), fails("one")),
        (fails("one"), Answer(fails("two")), fails("two")),
        (fails("one"), Answer(Blocked("two".into())), Blocked("two".into())),
        (Blocked("one".into()), Answer(succeeds("two")), Blocked("one".into())),
        (Passed, Raise, Failed(None)),
    ] {
        assert_eq!(ask(&[DeeperThen(caller), deeper]), (Ok(expected), vec![1, 2]));
    }
}

#[test]
fn a_nested_dispatch_leaves_the_outer_tier_alone() {
    let outer = stack(&[Wrap, Answer(succeeds("outer"))]);
    let inner = stack(&[Answer(fails("no")), Answer(Passed), Answer(Blocked("no".into())), Raise]);
    let trace = Trace::new();
    let answer = outer.dispatch("key", Some(&trace), |call| {
        inner.dispatch("key", Some(&trace), run)?;
        assert!(trace.take().is_empty() && !call.ran_deeper());
        run(call)
    });
    assert_eq!(answer, Ok(succeeds(r#"[Some(Succeeded("outer"))]"#)));
    let steps: Vec<_> = trace.take().iter().map(ToString::to_string).collect();
    let expected = [
        "key: tier 1 m succeeded",
        "  key: tier 1 m failed",
        "  key: tier 2 m passed",
        "  key: tier 3 m blocked",
        "  key: tier 2 m succeeded",
    ];
    assert_eq!(steps, expected);
}

#[test]
fn threads_share_a_registry() {
    let registry = stack(&[Answer(Passed), Answer(succeeds("two"))]);
    let answer = std::thread::scope(|scope| scope.spawn(|| registry.dispatch("key", None, run)).join().unwrap());
    assert_eq!(answer, Ok(succeeds("two")));
}
