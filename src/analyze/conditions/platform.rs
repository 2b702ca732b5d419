//! A constant that tells the platform: `if WINDOWS`.

use super::{Claim, Verb};
use crate::analyze::terms::{Scope, Term};
use crate::english;
use crate::metadata::CharacteristicKind;
use crate::ruby::Node;

pub fn claim(scope: &Scope, atom: &Node) -> Option<Claim> {
    let path = atom.constant().filter(|path| scope.index.tells_platform(path, &scope.method.nesting))?;
    let subject = Term::named(format!("{} flag", english::class_noun(path)));
    Some(Claim::new(subject, CharacteristicKind::Boolean, ["true", "false"].map(|it| (it, Verb::Is, it.to_owned()))))
}
