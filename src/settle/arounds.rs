//! The `around` hooks that put back what an example changes. `example.run` does not raise, so they always do.

use crate::code::{Block, Expr};
use crate::english;
use crate::probe::Way;
use crate::search::{FOLDER, entering_folder};
use itertools::Itertools;

/// Each setting is the source that names its holder, such as `Shop.config`, and the way to put it back.
pub fn restoring(settings: &[&(String, Way)]) -> Block {
    let (mut saves, mut puts_back, mut names) = (Vec::new(), Vec::new(), Vec::new());
    // A setter may change other state, so collections come last.
    for (source, way) in settings.iter().sorted_by_key(|(_, way)| *way == Way::Contents) {
        let holder = Expr::chain(source);
        let mut save = |read: Expr, key: Option<&str>| {
            let what = key.or(source.trim_end_matches(')').rsplit(['.', ':', '$']).next()).unwrap_or_default();
            let mut name = "original".to_owned();
            if settings.len() > 1 {
                name = format!("original_{}", english::snake_case(what).replace(|c: char| !c.is_alphanumeric(), "_"));
            }
            while names.contains(&name) {
                name.insert_str(0, "other_");
            }
            saves.push(Expr::Assign(name.clone(), Box::new(read)));
            names.push(name.clone());
            Expr::Name(name)
        };
        puts_back.push(match (way, way.messages()) {
            (_, Some((reader, writer, key))) => {
                let what = key.as_ref().and_then(Expr::text).or((*way != Way::Contents).then_some(reader));
                let original = save(holder.clone().send(reader, key.clone()), what);
                holder.send(&writer, key.into_iter().chain([original]))
            }
            (Way::Unset(name), _) => holder.send(&format!("{name}="), [Expr::Nil]),
            (Way::Field(name), _) => holder.send("delete_field", [Expr::sym(name)]),
            _ => Expr::Assign(source.clone(), Box::new(save(Expr::Raw(source.clone()), None))),
        });
    }
    around(saves, puts_back)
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
