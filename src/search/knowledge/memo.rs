//! Answers that take long to work out, and that the search asks for again and again.

use std::borrow::Borrow;
use std::collections::HashMap;
use std::hash::Hash;
use std::sync::RwLock;

pub struct Memo<K, V>(RwLock<HashMap<K, V>>);

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(RwLock::default())
    }
}

impl<K: Hash + Eq, V: Clone> Memo<K, V> {
    /// No lock is held during `work`, which may ask for other answers.
    pub fn get<Q>(&self, question: &Q, work: impl FnOnce() -> V) -> V
    where
        Q: Hash + Eq + ToOwned<Owned = K> + ?Sized,
        K: Borrow<Q>,
    {
        if let Some(known) = self.0.read().expect("no holder panics").get(question) {
            return known.clone();
        }
        let answer = work();
        self.0.write().expect("no holder panics").insert(question.to_owned(), answer.clone());
        answer
    }
}
