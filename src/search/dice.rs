//! Seeded chance.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

#[derive(Clone)]
pub struct Dice(ChaCha8Rng);

impl Dice {
    /// The same seed and name give the same throws on any machine.
    pub fn new(seed: u64, name: &str) -> Self {
        Self(ChaCha8Rng::from_seed(*blake3::hash(format!("{seed} {name}").as_bytes()).as_bytes()))
    }

    pub fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound.max(1)
    }

    pub fn percent(&mut self, chance: usize) -> bool {
        self.below(100) < chance
    }

    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }

    /// Favours the start of the list.
    pub fn pick_early<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        let bound = self.below(items.len()) + 1;
        items.get(self.below(bound))
    }

    pub fn weighted(&mut self, weights: impl Iterator<Item = f32> + Clone) -> Option<usize> {
        let mut left = weights.clone().sum::<f32>() * self.below(1 << 20) as f32 / (1 << 20) as f32;
        weights.into_iter().position(|weight| {
            left -= weight;
            left < 0.0
        })
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        (1..items.len()).rev().for_each(|at| items.swap(at, self.below(at + 1)));
    }
}
