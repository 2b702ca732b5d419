//! Siblings with the same examples share them through `shared_examples`.

use super::{Example, Group, Head, Spec, print};
use crate::code::Style;

const FEWEST_SIBLINGS: usize = 3;

pub fn share(spec: &mut Spec, style: &Style) {
    spec.groups.iter_mut().for_each(|top| within(top, 0, style));
}

/// Shares examples in and below a group that stands at `indent`.
pub(super) fn within(parent: &mut Group, indent: usize, style: &Style) {
    parent.groups.iter_mut().for_each(|child| within(child, indent + 2, style));
    let mut definitions: Vec<Group> = Vec::new();
    for first in 0..parent.groups.len() {
        if !can_share(&parent.groups[first]) {
            continue;
        }
        let examples = parent.groups[first].examples.clone();
        let alike: Vec<_> = parent.groups.iter_mut().filter(|it| can_share(it) && it.examples == examples).collect();
        let is_free = |name: &String| definitions.iter().all(|it| it.head != Head::SharedExamples(name.clone()));
        let fits = |name: &String| {
            print::example(&Example::BehavesLike(name.clone()), indent + 4, style)[0].len() <= style.width
        };
        let Some(name) = names(&examples).find(|name| is_free(name) && fits(name)) else { continue };
        let definition = Group { examples, ..Group::new(Head::SharedExamples(name.clone())) };
        let length = print::group(&definition, indent + 2, style).len();
        // Each sibling loses the lines between `do` and `end`, and gains one. The definition needs a blank line.
        if alike.len() >= FEWEST_SIBLINGS && alike.len() * (length - 3) > length + 1 {
            alike.into_iter().for_each(|sibling| sibling.examples = vec![Example::BehavesLike(name.clone())]);
            definitions.push(definition);
        }
    }
    parent.groups.splice(0..0, definitions);
}

/// Undoes sharing. `inherited` holds the definitions around the group.
pub(super) fn inline(group: &mut Group, inherited: &[Group]) {
    let (own, children) = std::mem::take(&mut group.groups).into_iter().partition(is_definition);
    let definitions: Vec<Group> = [own, inherited.to_vec()].concat();
    let expand = |example: Example| {
        let Example::BehavesLike(name) = &example else { return vec![example] };
        let definition = definitions.iter().find(|it| it.head == Head::SharedExamples(name.clone()));
        definition.map_or(vec![example], |definition| definition.examples.clone())
    };
    group.examples = std::mem::take(&mut group.examples).into_iter().flat_map(expand).collect();
    group.groups = children;
    group.groups.iter_mut().for_each(|child| inline(child, &definitions));
}

fn is_definition(group: &Group) -> bool {
    matches!(group.head, Head::SharedExamples(_))
}

fn can_share(group: &Group) -> bool {
    let is_finished = |example: &Example| matches!(example, Example::It { body, .. } if !body.is_empty());
    matches!(group.head, Head::Context(_)) && !group.examples.is_empty() && group.examples.iter().all(is_finished)
}

/// Names to follow "behaves like", the fullest first.
fn names(examples: &[Example]) -> impl Iterator<Item = String> {
    let texts: Vec<&str> = examples.iter().map(Example::text).collect();
    (1..=texts.len()).rev().map(move |count| format!("a call that {}", texts[..count].join(" and ")))
}

impl Example {
    pub(super) fn text(&self) -> &str {
        match self {
            Example::It { text, .. } | Example::BehavesLike(text) => text,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::code::Expr;

    fn siblings(count: usize, texts: &[&str]) -> Group {
        let it = |text: &&str| Example::It { text: text.to_string(), body: vec![Expr::name("check")] };
        let leaf = |number| Group {
            examples: texts.iter().map(it).collect(),
            ..Group::new(Head::Context(format!("when size is {number}")))
        };
        Group { groups: (0..count).map(leaf).collect(), ..Group::new(Head::Describe("#fit".into())) }
    }

    fn shared(mut group: Group) -> Group {
        within(&mut group, 0, &Style::default());
        group
    }

    #[test]
    fn shares_only_among_three_and_only_if_shorter() {
        for (count, texts, shares) in [(2, 5, false), (3, 1, false), (4, 1, true), (3, 2, true)] {
            let plain = siblings(count, &["a", "b", "c", "d", "e"][..texts]);
            let length = |group: &Group| print::group(group, 0, &Style::default()).len();
            let after = shared(plain.clone());
            assert_eq!((after != plain, length(&after) < length(&plain)), (shares, shares), "{count} by {texts}");
        }
    }

    #[test]
    fn names_the_behaviour_and_can_be_undone() {
        let plain = siblings(3, &["returns nil", "keeps the size"]);
        let mut group = shared(plain.clone());
        assert_eq!(
            group.groups[1].examples,
            [Example::BehavesLike("a call that returns nil and keeps the size".into())]
        );
        inline(&mut group, &[]);
        assert_eq!(group, plain);
    }
}
