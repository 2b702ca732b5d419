//! Contexts for the witnesses that no characteristic names. Those that differ from the happy path in one same way
//! are grouped under it.

use super::contexts::Node;
use super::differences::{self, Detail};
use crate::english;
use crate::ruby::MethodDef;
use crate::search::{Program, Witness};

/// Ways to word a context, briefest first: the detail, and the most clauses.
const ATTEMPTS: [(Detail, usize); 4] =
    [(Detail::Property, 2), (Detail::Value, 2), (Detail::Value, 3), (Detail::Everything, 8)];

const AS_USUAL: &str = "the rest is as usual";

struct Loose {
    witness: usize,
    /// What sets it apart, for each `Detail`.
    clauses: [Vec<String>; 3],
}

impl Loose {
    /// The details word the same things in the same order.
    fn take_out(&mut self, said: &[String]) {
        for clause in said {
            let Some(at) = self.clauses[0].iter().position(|own| own == clause) else { continue };
            self.clauses.iter_mut().filter(|clauses| at < clauses.len()).for_each(|clauses| _ = clauses.remove(at));
        }
        if self.clauses[0].is_empty() {
            self.clauses[0].push(AS_USUAL.into());
        }
    }
}

/// `loose` are positions among the witnesses, and `named` the contexts that stand before these.
pub fn contexts(method: &MethodDef, witnesses: &[Witness], loose: &[usize], named: &[Node]) -> Vec<Node> {
    let all: Vec<usize> = named.iter().flat_map(Node::witnesses).chain(loose.iter().copied()).collect();
    let described = |at: &usize| {
        let others: Vec<&Program> =
            all.iter().filter(|other| *other != at).map(|other| &witnesses[*other].program).collect();
        let clauses = |detail| differences::clauses(method, &witnesses[*at], &others, detail);
        Loose { witness: *at, clauses: [Detail::Property, Detail::Value, Detail::Everything].map(clauses) }
    };
    let mut loose: Vec<Loose> = loose.iter().map(described).collect();
    let mut taken: Vec<String> = named.iter().map(|node| node.text.clone()).collect();
    let mut groups = Vec::new();
    let happy = all.first().copied();
    // The happy path is kept even where the others only add to it.
    if let Some(first) =
        loose.first_mut().filter(|it| Some(it.witness) == happy && it.clauses.iter().all(Vec::is_empty))
    {
        first.clauses[0].push(differences::DEFAULTS.into());
    }
    while let Some(shared) = most_shared(&loose, happy, &taken) {
        let is_member = |one: &mut Loose| Some(one.witness) != happy && one.clauses[0].contains(&shared);
        let mut members: Vec<Loose> = loose.extract_if(.., is_member).collect();
        let is_shared = |clause: &&String| members.iter().all(|member| member.clauses[0].contains(clause));
        let second = members[0].clauses[0].iter().filter(is_shared).find(|clause| **clause != shared).cloned();
        let shared: Vec<String> = [shared]
            .into_iter()
            .chain(second.filter(|_| members.iter().any(|member| member.clauses[0].len() > 2)))
            .collect();
        members.iter_mut().for_each(|member| member.take_out(&shared));
        members.sort_by_key(|member| member.clauses[0] != [AS_USUAL]);
        let (text, children) = (format!("when {}", shared.join(" and ")), leaves(&members, "and", Vec::new()));
        taken.push(text.clone());
        groups.push(match &children[..] {
            [only] => Node { text, ..only.clone() },
            _ => Node { text, children, ..Node::default() },
        });
    }
    leaves(&loose, "when", taken).into_iter().chain(groups).collect()
}

fn most_shared(loose: &[Loose], happy: Option<usize>, taken: &[String]) -> Option<String> {
    let varied = || loose.iter().filter(|one| Some(one.witness) != happy && one.clauses[0].len() > 1);
    let count = |clause: &String| varied().filter(|one| one.clauses[0].contains(clause)).count();
    let free = varied()
        .flat_map(|one| &one.clauses[0])
        .filter(|clause| !taken.iter().any(|text| text.starts_with(&format!("when {clause}"))));
    free.rev().max_by_key(|clause| count(clause)).filter(|clause| count(clause) > 1).cloned()
}

/// A witness is left out if nothing can be said of it that is not said of another.
fn leaves(loose: &[Loose], word: &str, mut taken: Vec<String>) -> Vec<Node> {
    // Those with little to say choose first, as they have no other words.
    let mut order: Vec<usize> = (0..loose.len()).collect();
    order.sort_by_key(|at| loose[*at].clauses[0].len());
    let mut nodes = Vec::new();
    for at in order {
        let text = |(detail, most): (Detail, usize)| {
            let clauses = rarest(loose, at, detail, most);
            Some(format!("{word} {}", english::list(&clauses, "and")))
                .filter(|text| !clauses.is_empty() && !taken.contains(text))
        };
        if let Some(text) = ATTEMPTS.into_iter().find_map(text) {
            taken.push(text.clone());
            nodes.push((at, Node { text, witness: Some(loose[at].witness), ..Node::default() }));
        }
    }
    nodes.sort_by_key(|(at, _)| *at);
    nodes.into_iter().map(|(_, node)| node).collect()
}

/// The clauses of one witness that the fewest of its siblings have, in their order.
fn rarest(loose: &[Loose], at: usize, detail: Detail, most: usize) -> Vec<String> {
    let mut clauses: Vec<(usize, &String)> = loose[at].clauses[detail as usize].iter().enumerate().collect();
    clauses.sort_by_key(|(_, clause)| {
        loose.iter().filter(|other| other.clauses[detail as usize].contains(clause)).count()
    });
    clauses.truncate(most);
    clauses.sort();
    clauses.into_iter().map(|(_, clause)| clause.clone()).collect()
}
