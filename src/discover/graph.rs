//! Which files use which, and the order and digests that follow.

use std::collections::{BTreeSet, HashMap};

use petgraph::algo::kosaraju_scc;
use petgraph::graph::{DiGraph, NodeIndex};
use rayon::prelude::*;

use super::uses::{self, Uses};
use crate::digest;
use crate::ruby::{FileId, Index};

pub struct Graph<'a> {
    index: &'a Index,
    uses: Vec<Uses>,
    /// The files that define each class and constant.
    homes: HashMap<String, Vec<FileId>>,
}

impl<'a> Graph<'a> {
    pub fn of(index: &'a Index) -> Self {
        let uses: Vec<Uses> = (0..index.files.len()).into_par_iter().map(|file| uses::of(index, file)).collect();
        let mut homes: HashMap<String, Vec<FileId>> = HashMap::new();
        for (file, uses) in uses.iter().enumerate() {
            uses.defined.iter().for_each(|name| homes.entry(name.clone()).or_default().push(file));
        }
        Self { index, uses, homes }
    }

    /// The classes that `file` uses in the other files of `among`, which is sorted. A constant stands for its class.
    pub fn classes_used(&self, file: FileId, among: &[FileId]) -> Vec<String> {
        let elsewhere =
            self.foreign(file).filter(|name| self.homes_of(name).any(|it| among.binary_search(&it).is_ok()));
        let class = |name: &'_ String| {
            if self.index.classes.contains_key(name) {
                Some(name.clone())
            } else {
                Some(name.rsplit_once("::")?.0.into())
            }
        };
        let classes: BTreeSet<String> = elsewhere.filter_map(class).collect();
        classes.into_iter().filter(|class| !self.uses[file].opened.contains(class)).collect()
    }

    /// By file, the wave of each in `among`, which is sorted. Files that use each other share a wave.
    pub fn waves(&self, among: &[FileId]) -> Vec<u32> {
        let is_among = |file: &FileId| among.binary_search(file).is_ok();
        let used = |file| self.foreign(file).flat_map(|name| self.homes_of(name)).filter(is_among).collect();
        let edges: Vec<BTreeSet<FileId>> =
            (0..self.uses.len()).map(|file| if is_among(&file) { used(file) } else { BTreeSet::new() }).collect();
        let mut waves = vec![0; edges.len()];
        for cycle in dependencies_first(&edges) {
            let latest = cycle.iter().flat_map(|&file| &edges[file]).map(|&used| waves[used]).max().unwrap_or(0);
            cycle.into_iter().for_each(|file| waves[file] = latest + 1);
        }
        waves
    }

    /// By file, a digest of it and of all that it reaches, other parts of its own classes included.
    pub fn digests(&self) -> Vec<String> {
        let reached = |uses: &Uses| uses.named.iter().chain(&uses.defined).flat_map(|it| self.homes_of(it)).collect();
        let edges: Vec<BTreeSet<FileId>> = self.uses.iter().map(reached).collect();
        let own: Vec<String> =
            self.index.files.par_iter().map(|it| digest::short([it.path.as_bytes(), &it.bytes])).collect();
        let mut digests = vec![String::new(); edges.len()];
        for cycle in dependencies_first(&edges) {
            let used = cycle.iter().flat_map(|&file| &edges[file]).map(|&used| &digests[used]);
            let parts: BTreeSet<&String> = cycle.iter().map(|&file| &own[file]).chain(used).collect();
            let digest = digest::short(parts);
            cycle.into_iter().for_each(|file| digests[file] = digest.clone());
        }
        digests
    }

    fn foreign(&self, file: FileId) -> impl Iterator<Item = &String> {
        self.uses[file].named.difference(&self.uses[file].defined)
    }

    fn homes_of(&self, name: &str) -> impl Iterator<Item = FileId> {
        self.homes.get(name).into_iter().flatten().copied()
    }
}

/// Sets of files that all reach each other, each set after those that it uses.
fn dependencies_first(edges: &[BTreeSet<FileId>]) -> Vec<Vec<FileId>> {
    let mut graph = DiGraph::<(), ()>::new();
    let nodes: Vec<NodeIndex> = edges.iter().map(|_| graph.add_node(())).collect();
    for (file, used) in edges.iter().enumerate() {
        graph.extend_with_edges(used.iter().map(|&used| (nodes[file], nodes[used])));
    }
    kosaraju_scc(&graph).into_iter().map(|cycle| cycle.into_iter().map(NodeIndex::index).collect()).collect()
}
