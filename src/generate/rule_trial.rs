//! Tries the Ruby of each rule once, in the sandbox, so that a mistake in it is reported where it stands.

use super::layout::Layout;
use crate::code::Expr;
use crate::diagnostic::Diagnostic;
use crate::probe::{Mode, Pool, Request};
use crate::rules::{Origin, Rules};

struct Trial {
    source: String,
    /// What the message calls it.
    shown: String,
    origin: Origin,
}

/// A class of the project that this run did not load is left alone.
pub(super) fn faults(rules: &Rules, layout: &Layout, searcher: &Pool) -> Vec<Diagnostic> {
    let is_loaded = |key: &str| !layout.defines(key) || searcher.facts.classes.iter().any(|class| class.name == key);
    let expression = |source: String| {
        Some(Trial { origin: rules.origin_of(&source)?, shown: format!("`{source}`"), source: tried(&source) })
    };
    let built = rules.build_keys().into_iter().filter(|key| is_loaded(key)).filter_map(|key| rules.build(key));
    let mut trials: Vec<Trial> = built.flat_map(|rule| rule.expressions).filter_map(expression).collect();
    for stub in rules.stubs().into_iter().filter(|stub| is_loaded(&stub.class)) {
        let (class, method) = (&stub.class, Expr::sym(&stub.method));
        let source = if stub.on_class {
            format!("{class}.method({method})")
        } else {
            format!("{class}.instance_method({method})")
        };
        trials.push(Trial { source, shown: format!("stub of `{}`", stub.method), origin: stub.origin });
        trials.extend(stub.answers.into_iter().filter_map(expression));
    }
    let faults = searcher.each(&trials, |Trial { source, shown, origin }, session| {
        let source = format!("proc {{ [{{}}, proc {{ {source} }}] }}");
        let reply = session.run(&[Request { mode: Mode::Trace, source }]).pop()?;
        let said = super::summary::first_line(&reply.error?);
        let raised = Diagnostic::error(format!("the rule's {shown} raises {said}"))
            .in_file(origin.pack.name())
            .help("correct it; each expression must work by itself once the project is loaded");
        Some(Diagnostic { line: origin.line, ..raised })
    });
    faults.into_iter().flatten().collect()
}

/// An answer that raises on purpose must only be able to name its error.
fn tried(source: &str) -> String {
    if source.starts_with("raise") {
        format!("begin; {source}; rescue NameError, TypeError; raise; rescue Exception; end")
    } else {
        source.to_owned()
    }
}
