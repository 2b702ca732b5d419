//! The texts that fit a template: a name that the code builds, such as `"handle_#{kind}"`, or the format of a date.

use crate::code::Expr;
use crate::english;
use crate::ruby::{Index, Kind, MethodDef, Node};
use std::collections::BTreeSet;

const MAX_SPELLINGS: usize = 16;
const ASKING: &str = "respond_to? method";
const LOOKING_UP: &str = "const_get const_defined? constantize safe_constantize";
const RECASING: &str = "to_s to_sym capitalize camelize classify downcase underscore upcase";
/// A symbol has none of these.
const EDITING: &str = "tr gsub sub strip squeeze";

/// The one part of a name that varies, and what would make it that of a method, a class or a constant of the project.
pub fn of<'n>(index: &Index, method: &MethodDef, parts: &'n [Node]) -> Option<(&'n Node, Vec<Expr>)> {
    let at = parts.iter().position(|part| !matches!(part.kind, Kind::Str(_)))?;
    let text = |parts: &[Node]| parts.iter().map(Node::text).collect::<Option<String>>();
    let (before, after) = (text(&parts[..at])?, text(&parts[at + 1..])?);
    let calls = |names: &str| {
        let is_one = |node: &Node| node.call().is_some_and(|call| super::is_among(names, &call.name));
        before.len() + after.len() > 1 && method.body().is_some_and(|body| body.any(&is_one))
    };
    let middle = |name: &str| {
        let middle = name.strip_prefix(before.trim_start_matches("::"))?.strip_suffix(&after)?;
        Some(middle.to_owned()).filter(|it| !it.is_empty() && !it.contains("::"))
    };
    let mut found = BTreeSet::new();
    if calls(super::SENDING) || calls(ASKING) {
        let names = index.methods.iter().filter_map(|other| middle(&other.name));
        found.extend(names.map(|name| unedited(&parts[at], &name).map_or(Expr::Sym(name), Expr::Str)));
    }
    if calls(LOOKING_UP) {
        let names = index.classes.keys().filter_map(|path| middle(english::base_name(path)).or_else(|| middle(path)));
        let is_recased = unrecased(&parts[at]).end != parts[at].bare().end;
        found.extend(names.map(|name| Expr::Str(if is_recased { english::snake_case(&name) } else { name })));
        let takes_symbol = parts[at].any(&|node| node.call().is_some_and(|call| call.name == "to_s"));
        for name in index.constants.keys().filter_map(|path| middle(english::base_name(path))) {
            let name = if is_recased { name.to_lowercase() } else { name };
            found.insert(if takes_symbol { Expr::Sym(name) } else { Expr::Str(name) });
        }
    }
    (!found.is_empty()).then(|| (unrecased(&parts[at]), found.into_iter().take(MAX_SPELLINGS).collect()))
}

fn unrecased(part: &Node) -> &Node {
    let recasing = part.bare().call().filter(|it| [RECASING, EDITING].iter().any(|all| super::is_among(all, &it.name)));
    recasing.and_then(|call| call.receiver.as_ref()).map_or(part.bare(), unrecased)
}

/// Where the code edits a text to get the name, that text: "invoice.paid" before `tr('.', '_')`.
fn unedited(part: &Node, name: &str) -> Option<String> {
    let call = part.bare().call()?;
    if !super::is_among(EDITING, &call.name) {
        return unedited(call.receiver.as_ref().filter(|_| super::is_among(RECASING, &call.name))?, name);
    }
    Some(match call.args.iter().map(Node::text).collect::<Vec<_>>()[..] {
        [Some(mark), Some("_")] if mark.len() == 1 => name.replacen('_', mark, 1),
        _ => name.to_owned(),
    })
}

/// A Wednesday and a Saturday, as `strftime` would write them.
pub fn moments(format: &str) -> [Expr; 2] {
    [("15", "Wed"), ("18", "Sat")].map(|(day, weekday)| {
        let fields = [("Y", "2024"), ("y", "24"), ("m", "05"), ("b", "May"), ("B", "May"), ("H", "12"), ("I", "12")];
        let more = [
            ("M", "30"),
            ("S", "45"),
            ("p", "PM"),
            ("z", "+0000"),
            ("Z", "UTC"),
            ("d", day),
            ("e", day),
            ("a", weekday),
        ];
        let format = format.replace("%F", "%Y-%m-%d").replace("%T", "%H:%M:%S").replace("%-", "%");
        Expr::Str(
            fields.iter().chain(&more).fold(format, |text, (field, value)| text.replace(&format!("%{field}"), value)),
        )
    })
}
