//! Tells an input that a caller might really pass from nonsense, so that a crash on it is worth reporting.

use super::invent::answers_of;
use super::program::Program;
use crate::code::{Arg, Expr, Pass};
use crate::probe::Raised;

/// It has the build of a call that works, and differs from it in one value of the same sort.
pub fn is_plausible(program: &Program, ordinary: &Program) -> bool {
    let (own, usual) = (program.roots().collect::<Vec<_>>(), ordinary.roots().collect::<Vec<_>>());
    let gives_nothing = |arg: &Arg| arg.pass == Pass::Splat && arg.value == Expr::Array(Vec::new());
    program.sequel.is_none()
        && !program.args.iter().any(gives_nothing)
        && own.len() == usual.len()
        && own.iter().zip(usual).map(|(own, usual)| differences(own, usual)).sum::<usize>() == 1
}

/// An answer that we made up may lack a method which the real one has. A literal is frozen in a spec, and not in a console.
pub fn is_of_the_set_up(program: &Program, error: &Raised) -> bool {
    let lacking = error.receiver.as_ref().and_then(|[value]| value.literal());
    let is_it = |answer: &Expr| lacking.as_ref().map_or(!answer.children().is_empty(), |value| value == answer);
    let is_our_text = matches!(&lacking, Some(text @ Expr::Str(_)) if program.parts().contains(&text));
    error.missing.is_some() && program.parts().into_iter().flat_map(answers_of).any(|(_, answer)| is_it(answer))
        || error.class == "FrozenError" && is_our_text
}

fn differences(own: &Expr, usual: &Expr) -> usize {
    const NONSENSE: usize = 2;
    match (own, usual) {
        _ if own == usual => 0,
        (Expr::Str(text), Expr::Str(_))
            if text.len() < 20 && text.chars().all(|c| c.is_ascii_graphic() || c == ' ') =>
        {
            1
        }
        (Expr::Int(-1..=100), Expr::Int(_)) | (Expr::Bool(_), Expr::Bool(_)) => 1,
        (Expr::Array(items), Expr::Array(others))
            if items.is_empty()
                && others
                    .windows(2)
                    .all(|pair| std::mem::discriminant(&pair[0]) == std::mem::discriminant(&pair[1])) =>
        {
            1
        }
        (Expr::Call(a), Expr::Call(b))
            if a.name == "new" && b.name == "new" && a.receiver == b.receiver && a.args.len() == b.args.len() =>
        {
            a.args.iter().zip(&b.args).map(|(a, b)| differences(&a.value, &b.value)).sum()
        }
        _ => NONSENSE,
    }
}
