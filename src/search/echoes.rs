//! A host's method hands back what it is given, where a fixed answer would hide what the code passes to it.

use super::host::Host;
use super::program::Program;
use super::shrink::Shrinker;
use crate::code::{Block, Expr};
use crate::probe::{Mode, Reply};
use crate::value::Value;

impl Shrinker<'_, '_> {
    /// All the arguments where the answer becomes the result, and then the first one for the other methods.
    pub(super) fn with_echoes(&mut self, best: (Program, Reply)) -> (Program, Reply) {
        let echo = |name: &str, params: &[&str]| Block {
            params: params.iter().map(|it| it.to_string()).collect(),
            body: vec![Expr::name(name)],
        };
        let (all, first) = (echo("arguments", &["*arguments"]), echo("value", &["value", "*"]));
        let places = fixed_answers(&best.0);
        if places.is_empty() || self.gives_list(&best.0) {
            return best;
        }
        let echoed = places.iter().find_map(|name| {
            let found = self.answering(&best, name, &all)?;
            self.gives_list(&found.0).then_some(found)
        });
        let Some(echoed) = echoed else { return best };
        fixed_answers(&echoed.0).iter().fold(echoed, |best, name| self.answering(&best, name, &first).unwrap_or(best))
    }

    /// The program with another body for a host's method, if it takes the same way through the code.
    fn answering(
        &mut self,
        (program, reply): &(Program, Reply),
        name: &str,
        block: &Block,
    ) -> Option<(Program, Reply)> {
        let mut changed = program.clone();
        changed.receiver.as_mut()?.rewrite(&mut |part| {
            if Host::method_in(part).is_some_and(|(own, _)| own == name) {
                *part = part.clone().with_block(block.clone());
            }
        });
        self.first(&[changed], &|_, other| other.hits == reply.hits && other.error.is_none())
    }

    fn gives_list(&mut self, program: &Program) -> bool {
        let seen = self.run(std::slice::from_ref(program), Mode::Observe { mutant: None, other_world: false });
        let result = seen.first().and_then(|reply| reply.result.as_ref());
        matches!(result, Some([Value::Array(_) | Value::Literal(Expr::Array(_))]))
    }
}

/// The methods of the receiver's host that take arguments, and answer with a text whatever they are.
fn fixed_answers(program: &Program) -> Vec<String> {
    let lines = program.receiver.iter().filter_map(Host::behind).flat_map(|host| host.body);
    let fixed = |line: Expr| {
        let (name, answer) = Host::method_in(&line)?;
        (line.call()?.block.as_ref()?.params == ["*"] && matches!(answer, Expr::Str(_))).then(|| name.to_owned())
    };
    lines.filter_map(fixed).collect()
}
