//! The `around` hooks that put back what an example changes. `example.run` does not raise, so they always do.

use crate::code::{Block, Expr};
use crate::english;
use crate::search::{FOLDER, entering_folder};

/// In place of an accessor, for a collection whose contents change.
const CONTENTS: &str = "replace";

/// Each setting is the source that names its holder, such as `Shop.config`, and its accessor or `[key]`.
/// A setter's name stands for a setting that is unset, and whose getter answers something else.
/// `-name` is an attribute that an `OpenStruct` lacks.
pub fn restoring(settings: &[&(String, String)]) -> Block {
    let (mut saves, mut puts_back, mut names) = (Vec::new(), Vec::new(), Vec::new());
    for (source, accessor) in settings {
        let holder = Expr::chain(source);
        if accessor.ends_with('=') {
            puts_back.push(holder.send(accessor, [Expr::Nil]));
            continue;
        }
        if let Some(name) = accessor.strip_prefix('-') {
            puts_back.push(holder.send("delete_field", [Expr::sym(name)]));
            continue;
        }
        let key = key_of(accessor);
        let (what, reader, writer) = match accessor.as_str() {
            name if key.is_some() => (name.trim_matches(['[', ':', ']']), "[]", "[]=".to_owned()),
            CONTENTS => (source.rsplit(['.', ':']).next().unwrap_or_default(), "dup", CONTENTS.to_owned()),
            name => (name, name, format!("{name}=")),
        };
        let mut name = "original".to_owned();
        if settings.len() > 1 {
            name = format!("original_{}", english::snake_case(what));
        }
        while names.contains(&name) {
            name.insert_str(0, "other_");
        }
        saves.push(Expr::Assign(name.clone(), Box::new(holder.clone().send(reader, key.clone()))));
        puts_back.push(holder.send(&writer, key.into_iter().chain([Expr::name(&name)])));
        names.push(name);
    }
    // A setter may change other state, so collections come last.
    puts_back.sort_by_key(|line| line.call().is_some_and(|call| call.name == CONTENTS));
    around(saves, puts_back)
}

fn key_of(accessor: &str) -> Option<Expr> {
    let key = accessor.strip_prefix('[')?.strip_suffix(']')?;
    Some(key.strip_prefix(':').map_or(Expr::str(key), Expr::sym))
}

/// Under `-W0`, which many teams set, `warn` prints nothing.
pub fn with_warnings() -> Block {
    let set = |name: &str, value: Expr| Expr::Assign(name.into(), Box::new(value));
    around(
        vec![set("verbosity", Expr::Raw("$VERBOSE".into())), set("$VERBOSE", Expr::Bool(false))],
        vec![set("$VERBOSE", Expr::name("verbosity"))],
    )
}

/// For code that reads and writes by relative paths.
pub fn in_folder() -> Block {
    hook(vec![entering_folder().with_block(Block::of(run()))])
}

/// For code that expands `~`, which Ruby does by the real environment.
pub fn at_home() -> Block {
    let set = |value: &str| Expr::constant("ENV").send("[]=", [Expr::str("HOME"), Expr::name(value)]);
    around(vec![Expr::Assign("home".into(), Box::new(Expr::chain("Dir.home"))), set(FOLDER)], vec![set("home")])
}

fn around(before: Vec<Expr>, after: Vec<Expr>) -> Block {
    hook([before, vec![run()], after].concat())
}

fn run() -> Expr {
    Expr::name("example").send("run", [])
}

fn hook(body: Vec<Expr>) -> Block {
    Block { params: vec!["example".into()], body }
}
