//! Words for records, and for what sets one program's records apart from another's.

use crate::code::Expr;
use crate::english;
use crate::rails::{BUILD, ID, PARAMS, Record, USER, Upload, fixture};
use crate::search::{Program, RECEIVER, collaborator_behind, parameter_behind};

pub(super) const NO_USER: &str = "no one is signed in";
pub(super) const LACKS_PERMISSION: &str = "the user lacks permission";
pub(super) const NO_RECORD: &str = "the record does not exist";

/// A record, a name for one, or a long text, in a few words.
pub fn noun(value: &Expr) -> Option<String> {
    if let Some((_, label)) = fixture(value) {
        return Some(format!("the {} fixture", english::words(label)));
    }
    if let Some(record) = Record::of(value) {
        let kind = english::words(&[&record.traits[..], std::slice::from_ref(&record.factory)].concat().join("_"));
        let own = record.attributes.iter().filter(|(name, value)| {
            name_of(value).is_none_or(|path| !path.ends_with(&format!("'s {}", english::words(name))))
        });
        let details: Vec<String> = own
            .map(|(name, value)| match quality(name, value) {
                Some(quality) => format!("that is {quality}"),
                None => match value {
                    Expr::Array(items) if items.len() == 1 && name_of(&items[0]).is_some() => {
                        format!("whose {} include {}", english::words(name), crate::settle::nouns::noun(&items[0]))
                    }
                    _ => format!("{} {}", is_of(name, "whose"), crate::settle::nouns::noun(value)),
                },
            })
            .take(2)
            .collect();
        return Some(
            format!("{} {}", english::with_article(&kind), english::list(&details, "and")).trim_end().to_owned(),
        );
    }
    match value.call() {
        Some(call) if call.name == "*" && matches!(call.receiver, Some(Expr::Str(_))) => {
            let each = call.receiver.as_ref()?.text()?.chars().count() as f64;
            Some(format!("{} characters long", each * call.args.first()?.value.number()?))
        }
        Some(call)
            if name_of(value).is_none()
                && (call.name == "id"
                    || call.args.is_empty() && call.receiver.as_ref().and_then(Record::of).is_some()) =>
        {
            Some(format!("the {} of {}", english::words(&call.name), noun(call.receiver.as_ref()?)?))
        }
        _ => name_of(value),
    }
}

fn name_of(value: &Expr) -> Option<String> {
    match value {
        Expr::Name(name) if name == RECEIVER => Some("this one".into()),
        Expr::Name(name) => {
            Some(format!("the {}", english::words(parameter_behind(value).or(collaborator_behind(name))?)))
        }
        Expr::Call(call) if call.args.is_empty() => {
            Some(format!("{}'s {}", name_of(call.receiver.as_ref()?)?, english::words(&call.name)))
        }
        _ => None,
    }
}

/// "private" or "not private", for a flag whose name can follow "is".
fn quality(attribute: &str, value: &Expr) -> Option<String> {
    const ENDINGS: [&str; 6] = ["ed", "ive", "ble", "public", "private", "admin"];
    let is_adjective = !attribute.contains('_') && ENDINGS.iter().any(|end| attribute.ends_with(end));
    let words = english::words(attribute.strip_prefix("is_").or(is_adjective.then_some(attribute))?);
    let words = if words.ends_with("admin") { english::with_article(&words) } else { words };
    if let Expr::Bool(holds) = value { Some(if *holds { words } else { format!("not {words}") }) } else { None }
}

fn is_of(attribute: &str, owner: &str) -> String {
    format!("{owner} {} is", english::words(attribute.strip_prefix("is_").unwrap_or(attribute))).trim_start().to_owned()
}

/// What is so of a program's records and request, and not of the usual one's. It takes those parts out of the program,
/// by making them the usual ones, so that plain words serve for the rest.
pub fn clauses(program: &mut Program, usual: &Program, is_served: bool) -> Vec<String> {
    let mut found = Vec::new();
    if let (Some(own), Some(theirs)) = (&mut program.receiver, &usual.receiver) {
        found.extend(difference("", own, theirs));
    }
    found.extend(upload(program, usual).unwrap_or_default());
    if program.request.is_some() {
        found.extend(request(program, usual, is_served));
    }
    for arg in &mut program.args {
        found.extend(
            usual
                .arg(&arg.name)
                .map(|theirs| difference(&english::words(&arg.name), &mut arg.value, theirs))
                .unwrap_or_default(),
        );
    }
    let has_row = program.steps.iter().any(|step| Record::of(step).is_some());
    program
        .steps
        .retain(|step| !has_row || usual.steps.contains(step) || step.call().is_none_or(|it| it.name != "reload"));
    program.steps.retain(|step| {
        let added = step
            .call()
            .filter(|call| call.name == "<<" && call.args.iter().all(|arg| arg.value != Expr::name(RECEIVER)))
            .and_then(|call| Some((call.receiver.as_ref()?.call()?, noun(&call.args.first()?.value)?)));
        let text = Record::of(step).and(noun(step)).map(|noun| format!("there is {noun}"));
        let text = text.or(added.map(|(list, noun)| format!("{} include {noun}", english::words(&list.name))));
        let text = text.or_else(|| assigned(step));
        let text = text.filter(|_| !usual.steps.contains(step));
        found.extend(text.clone());
        text.is_none()
    });
    found
}

fn upload(program: &mut Program, usual: &Program) -> Option<Vec<String>> {
    let (parts, usuals) = (program.parts(), usual.parts());
    let (at, own) = parts.iter().enumerate().find_map(|(at, part)| Some((at, Upload::of(part)?)))?;
    let (whole, theirs) = usuals.iter().find_map(|part| Some((*part, Upload::of(part)?)))?;
    let clause = |verb: &str, own: &Expr, theirs: &Expr| {
        (own != theirs).then(|| format!("the upload {verb} {}", crate::settle::nouns::noun(own)))
    };
    let found = [clause("is named", own.name, theirs.name), clause("holds", own.content, theirs.content)];
    *program = program.with_part(at, whole.clone());
    Some(found.into_iter().flatten().collect())
}

/// An assignment that plain words would get wrong: to a model's class, or of a long text.
fn assigned(step: &Expr) -> Option<String> {
    let call = step.call()?;
    let (name, value) = (call.name.strip_suffix('=')?, &call.args.first()?.value);
    match (call.receiver.as_ref()?, Record::of(value)) {
        (Expr::Const(class), Some(record)) if name == "current" && record.attributes.is_empty() => {
            Some(format!("there is a current {}", english::class_noun(class)))
        }
        (Expr::Const(class), Some(_)) if name == "current" => {
            Some(format!("the current {} is {}", english::class_noun(class), noun(value)?))
        }
        (Expr::Name(_), _) if value.call()?.name == "*" => Some(format!("{} {}", is_of(name, ""), noun(value)?)),
        _ => None,
    }
}

fn difference(subject: &str, own: &mut Expr, usual: &Expr) -> Vec<String> {
    let same_kind = |(own, usual): &(Record, Record)| own.factory == usual.factory && own != usual;
    let Some((record, other)) = Record::of(own).zip(Record::of(usual)).filter(same_kind) else { return Vec::new() };
    let it = if subject.is_empty() { "it" } else { subject };
    let mut found: Vec<String> = record
        .traits
        .iter()
        .filter(|name| !other.traits.contains(name))
        .map(|name| format!("{it} is {}", english::words(name)))
        .collect();
    if (record.strategy == BUILD) != (other.strategy == BUILD) {
        found.push(format!("{it} is {}", if record.strategy == BUILD { "new" } else { "saved" }));
    }
    let changed = record.attributes.iter().filter(|(name, value)| other.get(name) != Some(value));
    found.extend(changed.map(|(name, value)| match quality(name, value) {
        Some(quality) => format!("{it} is {quality}"),
        None => format!("{} {}", is_of(name, subject), crate::settle::nouns::noun(value)),
    }));
    if found.is_empty() {
        found.push(format!("{it} has the usual attributes"));
    }
    *own = usual.clone();
    found
}

fn request(program: &mut Program, usual: &Program, is_served: bool) -> Vec<String> {
    let has = |program: &Program, name: &str| {
        program.steps.iter().any(|step| step.call().is_some_and(|call| call.name == name))
    };
    let mut found = Vec::new();
    for (step, with, without) in
        [("sign_in", "the user is signed in", NO_USER), ("permit", "the user has permission", LACKS_PERMISSION)]
    {
        match (has(program, step), has(usual, step)) {
            (false, true) => found.push(without.into()),
            (true, false) => found.push(with.into()),
            _ => {}
        }
    }
    let is_plain = |user: &Expr| Record::of(user).is_some_and(|it| it.traits.is_empty() && it.attributes.is_empty());
    if let Some((own, theirs)) = program.args.iter_mut().find(|arg| arg.name == USER).zip(usual.arg(USER))
        && !is_served
        && is_plain(&own.value)
        && !is_plain(theirs)
    {
        found.push(LACKS_PERMISSION.into());
        own.value = theirs.clone();
    }
    program.steps.retain(|step| step.call().is_none_or(|call| call.name != "sign_in" && call.name != "permit"));
    for arg in program.args.iter_mut().filter(|arg| arg.name == ID || arg.name == PARAMS) {
        let Some(theirs) = usual.arg(&arg.name).filter(|theirs| **theirs != arg.value) else { continue };
        match (&mut arg.value, theirs) {
            (Expr::Hash(own), Expr::Hash(others)) => {
                own.iter_mut().zip(others).for_each(|(own, other)| found.extend(form(&mut own.1, &other.1)));
            }
            (own, _) => {
                found.push(if *own == Expr::Int(0) { NO_RECORD } else { "the record exists" }.into());
                *own = theirs.clone();
            }
        }
    }
    found
}

/// What one form gives that the usual one does not.
fn form(own: &mut Expr, usual: &Expr) -> Vec<String> {
    let fields = |form: &Expr| match form {
        Expr::Hash(pairs) => pairs.iter().map(|(key, value)| Some((key.text()?.to_owned(), value.clone()))).collect(),
        _ => Record::of(form).map(|record| record.attributes),
    };
    let Some((given, others)): Option<(Vec<_>, Vec<_>)> = fields(own).zip(fields(usual)).filter(|_| own != usual)
    else {
        return Vec::new();
    };
    *own = usual.clone();
    let changed = given.iter().filter(|field| !others.contains(field));
    let found: Vec<String> = changed
        .map(|(name, value)| format!("{} {}", is_of(name, "the given"), crate::settle::nouns::noun(value)))
        .collect();
    if found.is_empty() { vec!["the usual attributes are given".into()] } else { found }
}
