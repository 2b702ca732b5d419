//! A witness says what each constant from the environment is, where what it pins depends on that.

use super::knowledge::Knowledge;
use super::program::Program;
use super::witnesses::{Examiner, observing};
use crate::probe::Trace;
use crate::ruby::MethodId;

/// What the call enters, and all of each class that the set-up names.
fn methods_run(knowledge: &Knowledge, program: &Program, trace: &Trace) -> Vec<MethodId> {
    let classes = program.parts().into_iter().filter(|part| matches!(part, crate::code::Expr::Const(_)));
    let classes = classes.filter_map(|name| knowledge.classes.get(name.to_string().as_str()).copied());
    let owners = classes.flat_map(|class| &class.ancestors).filter_map(|name| knowledge.index.classes.get(name));
    owners.flat_map(|class| class.methods.clone()).chain(knowledge.goals.entered(trace.goals())).collect()
}

impl Examiner<'_, '_> {
    /// Those that the method itself names are stubbed in any case, so that its contexts are alike.
    pub(super) fn with_constants_named(&mut self, mut program: Program, trace: &Trace) -> Program {
        let knowledge = self.knowledge;
        if knowledge.tuned.is_empty() {
            return program;
        }
        let own: Vec<_> = knowledge.tuned.named_by(&[self.hunt.method]).into_iter().map(|it| it.as_it_is()).collect();
        let mut facts = None;
        for constant in knowledge.tuned.named_by(&methods_run(knowledge, &program, trace)) {
            let usual = constant.as_it_is();
            let is_unwritable = usual.answer.any(&|part| !self.is_writable(part));
            let Some(other) = program.with_stub(constant.otherwise()).filter(|_| !is_unwritable) else { continue };
            let matters = own.contains(&usual) || {
                let facts = facts.get_or_insert_with(|| self.likely_facts(&program));
                let seen = self.observe(&other, [observing(None, false)].into_iter());
                facts.iter().any(|fact| fact.is_broken_by(&seen[0]))
            };
            program.stubs.splice(..0, matters.then_some(usual));
        }
        program
    }
}
