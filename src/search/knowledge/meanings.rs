//! A class may have a method of a message's name, and still not be what the code means.

use super::Knowledge;
use super::flow::{Part, SlotId};
use super::shape::{FURTHER, PRIORS};
use crate::english;
use crate::probe::ClassFacts;

pub fn has_from_ruby(knowledge: &Knowledge, class: &ClassFacts, method: &str) -> bool {
    let is_rubys = |class: &str| PRIORS.iter().any(|(name, _)| *name == class) || FURTHER.contains(&class);
    let has_it = |class: &String| (is_rubys(class) || class == "Enumerable") && knowledge.answers("Array", method);
    is_rubys(&class.name)
        || class.own && class.ancestors.iter().any(has_it) && knowledge.lookup(&class.name, false, method).is_none()
}

/// Whether the project's class has the method as a member or an attribute, or with no parameter.
pub fn only_reads(knowledge: &Knowledge, class: &ClassFacts, method: &str) -> bool {
    let is_member =
        || class.ancestors.iter().any(|it| it == "Struct") && !knowledge.facts.struct_methods.contains(method);
    let is_attribute = || knowledge.index.classes.get(&class.name).is_some_and(|it| it.has_attribute(method));
    class.own
        && knowledge
            .lookup(&class.name, false, method)
            .map_or_else(|| is_member() || is_attribute(), |id| knowledge.index.methods[id].def.params.is_empty())
}

/// Ruby's own methods of these names give a number, a text or a list.
const PLAINLY_ANSWERED: &str = "scan split index count size length keys read sum sort select reject";

/// The message, if the code asks of its answer what none of Ruby's own values has.
pub fn misread(knowledge: &Knowledge, (part, answer): &(Part, SlotId)) -> Option<String> {
    let Part::Result(name) = part else { return None };
    let is_foreign = |message: &String| PRIORS.iter().all(|(class, _)| !knowledge.answers(class, message));
    (english::is_among(PLAINLY_ANSWERED, name) && knowledge.flow.slots[*answer].methods.iter().any(is_foreign))
        .then(|| name.clone())
}
