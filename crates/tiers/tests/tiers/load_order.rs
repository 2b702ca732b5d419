use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use tiers::{Builder, Conflicts, Outcome, Step, Trace};

use crate::scripted::{Answer, Script, module, run};

/// Key, tier and module name, and what the handler does.
type Registration = ((u8, usize, u8), Script);

fn script() -> impl Strategy<Value = Script> {
    let outcome = || {
        (0..5usize, any::<u8>().prop_map(|n| n.to_string())).prop_map(|(kind, text)| match kind {
            0 => Outcome::Succeeded(text),
            1 => Outcome::Blocked(text),
            2 => Outcome::Failed(Some(text)),
            3 => Outcome::Failed(None),
            _ => Outcome::Passed,
        })
    };
    prop_oneof![
        4 => outcome().prop_map(Script::Answer),
        2 => outcome().prop_map(Script::DeeperThen),
        2 => Just(Script::Wrap),
        1 => Just(Script::Raise),
    ]
}

fn two_orders(names_per_tier: u8) -> impl Strategy<Value = (Vec<Registration>, Vec<Registration>)> {
    prop::collection::btree_map((0..3u8, 1..6usize, 0..names_per_tier), script(), 0..12).prop_flat_map(|claims| {
        let sorted: Vec<_> = claims.into_iter().collect();
        (Just(sorted.clone()), Just(sorted).prop_shuffle())
    })
}

fn results(registrations: Vec<Registration>) -> Result<Vec<(Answer, Vec<Step>)>, Conflicts> {
    let mut builder = Builder::new();
    for ((key, tier, name), script) in registrations {
        builder.register(key, &module(&name.to_string(), tier), None, script);
    }
    let (registry, trace) = (builder.build()?, Trace::new());
    Ok((0..3).map(|key| (registry.dispatch(&key, Some(&trace), run), trace.take())).collect())
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

    #[test]
    fn load_order_changes_no_outcome_or_trace((sorted, shuffled) in two_orders(1)) {
        prop_assert_eq!(results(sorted).unwrap(), results(shuffled).unwrap());
    }

    #[test]
    fn load_order_changes_no_conflict((sorted, shuffled) in two_orders(3)) {
        prop_assert_eq!(results(sorted), results(shuffled));
    }

    #[test]
    fn tiers_run_in_order_and_at_most_once((_, shuffled) in two_orders(1)) {
        for (_, steps) in results(shuffled).unwrap() {
            prop_assert!(steps.is_sorted_by(|a, b| a.origin.module.tier() < b.origin.module.tier()));
        }
    }
}
