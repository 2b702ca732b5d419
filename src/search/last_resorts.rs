//! Witnesses for a method whose plainest programs show nothing that can be pinned.

use super::knowledge::{arguments, parameter_name};
use super::witnesses::{Examiner, is_strong};
use super::{Program, Purpose, RECEIVER, cost};
use crate::code::{Call, Expr, is_setter};
use crate::probe::{Reply, Trace};
use crate::ruby::{Node, Param, ParamKind};

const STREAMS: [&str; 4] = ["$stdout", "$stderr", "STDOUT", "STDERR"];
const LAST_TRIES: usize = 8;
/// What a program may cost beyond the ordinary call.
const MOST_UNSHRUNK: usize = 100;

impl Examiner<'_, '_> {
    /// Shrinking keeps a program's goals, and may lose all that it showed.
    pub(super) fn add_as_it_is(&mut self, program: &Program) -> bool {
        let is_modest =
            self.anchor().is_some_and(|anchor| cost::beside(program, &anchor) - cost::of(program) < MOST_UNSHRUNK);
        let shows = is_modest && self.facts(program).0.iter().any(is_strong);
        let found = shows.then(|| self.shrinker().first(std::slice::from_ref(program), &|_, _| true));
        found.flatten().is_some_and(|found| self.add(Purpose::Goal, found))
    }

    /// A setter that is given what its object holds already changes nothing, so the ordinary call is made first.
    pub(super) fn after_ordinary_call(&mut self, program: &Program, trace: &Trace) -> Option<(Program, Reply)> {
        let method = &self.knowledge.index.methods[self.hunt.method];
        let is_setter = is_setter(&method.name) && self.knowledge.facts.rails.is_none();
        let anchor = self.anchor().filter(|anchor| is_setter && anchor.args != program.args)?;
        let args = anchor.args.clone();
        let named = program.receiver.clone().filter(|receiver| matches!(receiver, Expr::Const(_)));
        let step = Call::new(named.or(Some(Expr::name(RECEIVER))), &method.name, args).into();
        (!program.steps.contains(&step)).then_some(())?;
        let prepared = Program { steps: [&program.steps[..], &[step]].concat(), ..program.clone() };
        let (prepared, mut reply) = self.shrinker().first(&[prepared], &|_, reply| reply.hits == *trace)?;
        // The call may undo what the step has set, which must be put back even where the example fails.
        if method.on_class {
            reply.leaks.extend(self.shrinker().first(&[anchor], &|_, _| true)?.1.leaks);
        }
        Some((prepared, reply))
    }

    /// RSpec hears output by replacing `$stdout` for the call, and an object that the set-up has built keeps the old one.
    pub(super) fn with_own_stream(&mut self, program: &Program, trace: &Trace) -> Option<(Program, Reply)> {
        let is_built_early = program.steps.iter().any(|step| step.mentions(RECEIVER));
        let (built, id) = self.knowledge.construction(program.receiver.as_ref()?).filter(|_| is_built_early)?;
        let constructor = &self.knowledge.index.methods[id];
        let is_stream =
            |default: &Node| default.variable().or(default.constant()).is_some_and(|it| STREAMS.contains(&it));
        let value = |(at, param): (usize, &Param)| {
            let given = built.args.iter().find(|arg| arg.name == parameter_name(constructor, at));
            let stream = param.default.as_ref().filter(|it| is_stream(it));
            given.map(|arg| arg.value.clone()).or(stream.map(|_| Expr::constant("StringIO").send("new", [])))
        };
        let mut values: Vec<Option<Expr>> = constructor.def.params.iter().enumerate().map(value).collect();
        // A stream that comes after an argument which was left out needs that one spelled.
        let is_positional = |at: &usize| constructor.def.params[*at].kind == ParamKind::Positional;
        let last = (0..values.len()).filter(is_positional).rfind(|at| values[*at].is_some()).unwrap_or(0);
        for at in (0..last).filter(is_positional) {
            values[at] = Some(values[at].take().or_else(|| self.knowledge.default_of(id, at))?);
        }
        let args = arguments(constructor, values);
        (args.len() > built.args.len()).then_some(())?;
        let changed = Program { receiver: Some(Call { args, ..built.clone() }.into()), ..program.clone() };
        self.shrinker().first(&[changed], &|_, reply| reply.hits == *trace)
    }

    /// For a method whose ordinary call shows nothing: the first call near it that does.
    pub fn any_witness(&mut self) {
        let Some(anchor) = self.anchor().filter(|_| self.case.witnesses.is_empty()) else { return };
        let (knowledge, pool, method) = (self.knowledge, self.pool, self.hunt.method);
        let mut inventor = self.hunt.inventor(knowledge, pool, 30, vec![method]);
        let mut near = Vec::new();
        for _ in 0..LAST_TRIES {
            let guess = inventor.program().filter(|_| inventor.dice.percent(50));
            let guess = guess.unwrap_or_else(|| inventor.mutated(&anchor, &anchor));
            near.extend(inventor.with_privileges(&guess).pop());
            near.push(guess);
        }
        near.sort_by_cached_key(|program| (cost::of(program), program.clone()));
        near.dedup();
        for program in &near {
            if self.likely_facts(program).iter().any(is_strong) && self.add_as_it_is(program) {
                break;
            }
        }
    }
}
