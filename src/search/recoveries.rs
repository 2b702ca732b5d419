//! For a method that retries: a witness in which what failed succeeds the second time.

use super::Purpose;
use super::invent::answers_of;
use super::program::{Program, Stub};
use super::stubs::{Answer, in_turn, stubbed, untapped};
use super::witnesses::Examiner;
use crate::code::Expr;
use crate::ruby::{Kind, MethodId, Node};

impl Examiner<'_, '_> {
    pub fn recovery(&mut self) {
        let Some((happy, others)) = self.case.witnesses.split_first() else { return };
        let failing =
            others.iter().filter(|it| self.knowledge.goals.entered(it.trace.goals()).any(|id| self.retries(id)));
        let programs: Vec<Program> = failing.filter_map(|it| recovering(&it.program, &happy.program)).collect();
        if let Some(found) = self.shrinker().first(&programs, &|_, reply| reply.error.is_none()) {
            self.add(Purpose::Goal, found);
        }
    }

    fn retries(&self, id: MethodId) -> bool {
        let method = &self.knowledge.index.methods[id];
        let source = &self.knowledge.index.files[method.file].bytes;
        let is_retry =
            |node: &Node| matches!(node.kind, Kind::Jump(_)) && source[node.start as usize..].starts_with(b"retry");
        self.case.scope.contains(&id) && method.body().is_some_and(|body| body.any(&is_retry))
    }
}

/// The failing program, with the stub that raises doing so once and then answering as in the happy one.
fn recovering(failing: &Program, happy: &Program) -> Option<Program> {
    let once = |stub: &Stub, value: Expr| {
        matches!(stub.does(), Answer::Raises(_)).then(|| in_turn(stub.answer.clone(), value))
    };
    for (at, stub) in failing.stubs.iter().enumerate() {
        if let Some(Answer::Returns(value)) = stub.twin_in(happy).map(Stub::does)
            && let Some(answer) = once(stub, value)
        {
            return Some(failing.with_stub_giving(at, answer));
        }
    }
    failing.parts().into_iter().enumerate().find_map(|(at, part)| {
        let [stub] = &Stub::all_on(part)[..] else { return None };
        let mut answers = happy.parts().into_iter().flat_map(answers_of);
        let (_, value) = answers.find(|(name, _)| name.text() == Some(&stub.name))?;
        let double = stubbed(untapped(part).clone(), &stub.target.to_string(), &stub.name, once(stub, value.clone())?);
        Some(failing.with_part(at, double))
    })
}
