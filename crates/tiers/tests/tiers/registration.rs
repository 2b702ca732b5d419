use tiers::Builder;

use crate::scripted::module;

#[test]
fn one_key_in_several_tiers_is_kept_in_tier_order() {
    let mut builder = Builder::new();
    builder.register("take", &module("a/b/core", 3), None, 'c');
    builder.register("take", &module("game", 1), None, 'g');
    let registry = builder.build().unwrap();
    let claims = registry.claims("take").iter().map(|claim| (claim.origin.module.tier().number(), claim.handler));
    assert_eq!(claims.collect::<Vec<_>>(), [(1, 'g'), (3, 'c')]);
    assert_eq!(registry.iter().count(), 1);
}

#[test]
fn the_same_module_twice_is_skipped() {
    let mut builder = Builder::new();
    assert!(builder.register("take", &module("game", 1), None, 1));
    assert!(!builder.register("take", &module("game", 1), None, 2));
    assert_eq!(builder.build().unwrap().claims("take").iter().map(|claim| claim.handler).collect::<Vec<_>>(), [1]);
}

#[test]
fn all_conflicts_are_reported_with_key_tier_and_modules() {
    let mut builder = Builder::new();
    for (key, name, tier) in [("take", "b", 1), ("take", "a", 1), ("take", "c", 2), ("eat", "c", 2), ("eat", "d", 2)] {
        builder.register(key, &module(name, tier), Some(4), ());
    }
    let help = "help: keep one, or move the one that should yield into a deeper folder";
    let expected = format!(
        "`eat` is claimed by 2 modules in tier 2\n  --> c:4\n  --> d:4\n{help}\n\n\
         `take` is claimed by 2 modules in tier 1\n  --> a:4\n  --> b:4\n{help}"
    );
    assert_eq!(builder.build().unwrap_err().to_string(), expected);
}
