use std::borrow::Borrow;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::sync::Arc;

use crate::dispatch::{self, Chain};
use crate::{Call, Conflict, Conflicts, Module, Origin, Outcome, Trace};

/// One module's handler for one key.
#[derive(Debug)]
#[non_exhaustive]
pub struct Claim<H> {
    /// Where it was written.
    pub origin: Origin,
    /// The value that was registered.
    pub handler: H,
}

/// Collects handlers, in any order, for a [`Registry`].
///
/// ```
/// use tiers::{Builder, Module, Tier};
///
/// let mut builder = Builder::new();
/// builder.register("take", &Module::new("b.lua", Tier::FIRST), Some(7), ());
/// builder.register("take", &Module::new("a.lua", Tier::FIRST), Some(3), ());
/// let report = builder.build().unwrap_err().to_string();
/// assert!(report.starts_with("`take` is claimed by 2 modules in tier 1\n  --> a.lua:3\n  --> b.lua:7"));
/// ```
#[derive(Debug)]
pub struct Builder<K, H> {
    claims: BTreeMap<K, Vec<Claim<H>>>,
}

impl<K, H> Default for Builder<K, H> {
    fn default() -> Self {
        Self { claims: BTreeMap::new() }
    }
}

impl<K: Ord + Display, H> Builder<K, H> {
    /// A builder with no handlers.
    pub fn new() -> Self {
        Self::default()
    }

    /// Records that `module` handles `key`. Returns `false`, and skips the handler, if that module already does.
    pub fn register(&mut self, key: K, module: &Module, line: Option<usize>, handler: H) -> bool {
        let claims = self.claims.entry(key).or_default();
        let Err(place) = claims.binary_search_by(|claim| claim.origin.module.cmp(module)) else { return false };
        claims.insert(place, Claim { origin: Origin { module: module.clone(), line }, handler });
        true
    }

    /// The registry, or every conflict at once.
    pub fn build(self) -> Result<Registry<K, H>, Conflicts> {
        let conflicts: Vec<_> = self.claims.iter().flat_map(|(key, claims)| conflicts_over(key, claims)).collect();
        if !conflicts.is_empty() {
            return Err(Conflicts(conflicts));
        }
        let chains = self.claims.into_iter().map(|(key, claims)| {
            let chain = Arc::new(Chain { key: key.to_string(), claims });
            (key, chain)
        });
        Ok(Registry { chains: chains.collect() })
    }
}

fn conflicts_over<H>(key: &impl Display, claims: &[Claim<H>]) -> impl Iterator<Item = Conflict> {
    let by_tier = claims.chunk_by(|a, b| a.origin.module.tier() == b.origin.module.tier());
    by_tier.filter(|rivals| rivals.len() > 1).map(|rivals| Conflict {
        key: key.to_string(),
        tier: rivals[0].origin.module.tier(),
        origins: rivals.iter().map(|claim| claim.origin.clone()).collect(),
    })
}

/// Handlers by key, at most one in each tier. It never changes, and is `Send + Sync` when `K` and `H` are.
#[derive(Debug)]
pub struct Registry<K, H> {
    chains: BTreeMap<K, Arc<Chain<H>>>,
}

impl<K: Ord, H> Registry<K, H> {
    /// The handlers for `key`, shallowest first.
    pub fn claims<Q: Ord + ?Sized>(&self, key: &Q) -> &[Claim<H>]
    where
        K: Borrow<Q>,
    {
        self.chains.get(key).map_or(&[], |chain| &chain.claims)
    }

    /// Every key in order, with its handlers, shallowest first.
    pub fn iter(&self) -> impl Iterator<Item = (&K, &[Claim<H>])> {
        self.chains.iter().map(|(key, chain)| (key, chain.claims.as_slice()))
    }

    /// Calls `run` on each handler for `key`, shallowest first, until one succeeds or blocks.
    ///
    /// If none does, the result is [`Outcome::Failed`] with the message of the deepest tier that gave one, or
    /// [`Outcome::Passed`] when no handler failed (or there is none). An error from `run` ends the dispatch.
    pub fn dispatch<Q: Ord + ?Sized, T: Clone, E>(
        &self,
        key: &Q,
        trace: Option<&Trace>,
        run: impl FnMut(&Call<H, T>) -> Result<Outcome<T>, E>,
    ) -> Result<Outcome<T>, E>
    where
        K: Borrow<Q>,
    {
        self.chains.get(key).map_or(Ok(Outcome::Passed), |chain| dispatch::descend(chain, 0, trace, run))
    }
}
