//! What the Active Record model of a program declares, so that it has the method to be called and all that it needs.

use super::{Inventor, missed_name};
use crate::code::{Call, Expr};
use crate::probe::{Raised, Scratch};
use crate::ruby::MethodId;
use crate::search::knowledge::Line;
use crate::search::model;
use crate::search::program::Program;
use itertools::Itertools;

const MOST_MACROS: usize = 3;
const MOST_DECLARATIONS: usize = 4;

impl<'a> Inventor<'a> {
    pub(super) fn scratch(&self) -> Option<&'a Scratch> {
        self.knowledge.facts.scratch.as_ref()
    }

    /// The host, if the program names it other than to declare something in it.
    fn host_in(&self, program: &Program) -> Option<&'a str> {
        let host = self.scratch()?.host();
        program.with_model(&[]).parts().contains(&&Expr::constant(host)).then_some(host)
    }

    /// A program that names the host starts by defining it.
    pub fn with_model_defined(&mut self, program: Program) -> Program {
        match (self.host_in(&program), program.model()) {
            (None, model) if model.is_empty() => program,
            (None, _) => program.with_model(&[]),
            (Some(_), model) if model.is_empty() => program.with_model(&self.models().swap_remove(0)),
            (Some(host), model) if model[0] != model::definition(host) => {
                self.with_model_defined(program.with_model(&[]))
            }
            (Some(_), model) => program.with_model(&model),
        }
    }

    pub fn on_each_model(&mut self, program: &Program) -> Vec<Program> {
        let models = self.host_in(program).map(|_| self.models()).unwrap_or_default();
        models.iter().map(|model| program.with_model(model)).collect()
    }

    /// Those that have served the method's class, then the likely ones, then those that have served others.
    fn models(&mut self) -> Vec<Vec<Expr>> {
        let (owner, pool) = (&self.target().owner, self.pool);
        let bare = Vec::from_iter(self.scratch().map(|scratch| model::definition(scratch.host())));
        let mut found: Vec<Vec<Expr>> = pool.models.get(owner).into_iter().flatten().cloned().collect();
        let ways = self.knowledge.declarations.ways(owner);
        let mut likely: Vec<Vec<Expr>> = ways.iter().map(|way| self.declaring(bare.clone(), way)).collect();
        let first = likely.first().unwrap_or(&bare).clone();
        likely.extend(self.with_each_macro(&first));
        found.extend(likely.into_iter().chain([bare]));
        for other in pool.models.values().flatten() {
            found.push(self.declaring(other.clone(), ways.first().map_or(&[], Vec::as_slice)));
        }
        found.into_iter().unique().collect()
    }

    fn with_each_macro(&mut self, model: &[Expr]) -> Vec<Vec<Expr>> {
        let (macros, own) = (&self.knowledge.model_macros, self.method);
        macros.iter().filter(|it| **it != own).take(MOST_MACROS).map(|it| self.calling(model.to_vec(), *it)).collect()
    }

    /// The model with a call of a macro, after what gives it that.
    fn calling(&mut self, model: Vec<Expr>, method: MethodId) -> Vec<Expr> {
        let way = self.knowledge.declarations.ways(&self.knowledge.index.methods[method].owner).first();
        self.declaring(model, &[way.map_or(&[][..], Vec::as_slice), &[Line::Calls(method)]].concat())
    }

    /// The model with each of the lines that it lacks.
    fn declaring(&mut self, mut model: Vec<Expr>, lines: &[Line]) -> Vec<Expr> {
        let Some(host) = self.scratch().map(|scratch| Expr::constant(scratch.host())) else { return model };
        for line in lines {
            let step = match *line {
                Line::Takes(mixin) => {
                    host.clone().send(if mixin.extends { "extend" } else { "include" }, [Expr::constant(mixin.name)])
                }
                Line::Calls(method) => {
                    let name = &self.knowledge.index.methods[method].name;
                    if model.iter().filter_map(Expr::call).any(|call| call.name == *name) {
                        continue;
                    }
                    let served = self.pool.models.values().flatten().flatten().filter_map(Expr::call);
                    let served: Vec<&Call> = served.filter(|call| call.name == *name).collect();
                    if let Some(call) = served.get(self.choice(served.len() + 1)) {
                        let mut call = (*call).clone();
                        self.name_a_column(method, &mut call.args);
                        model.push(call.into());
                        continue;
                    }
                    let seeds = self.pool.seeds.get(&method).map_or(&[][..], Vec::as_slice);
                    let seed = seeds.get(self.choice(seeds.len() * 2));
                    let mut call = self.call_of(method, name, seed.map_or(&[], |seed| &seed.args), 1);
                    self.name_a_column(method, &mut call.args);
                    Call { receiver: Some(host.clone()), ..call }.into()
                }
            };
            let step = model::without_blank_options(step);
            model.extend((!model.contains(&step)).then_some(step));
        }
        model
    }

    /// The model with another declaration, or another model.
    pub(super) fn with_model_changed(&mut self, program: &Program) -> Option<Program> {
        let (host, mut model) = (self.host_in(program)?, program.model());
        let at = 1 + self.dice.below(model.len().saturating_sub(1));
        let has_room = (1..=MOST_DECLARATIONS).contains(&model.len());
        match (self.dice.below(10), model.get_mut(at)) {
            (0..=1, _) => {
                let models = self.models();
                model = self.dice.pick(&models)?.clone();
            }
            (2..=7, Some(Expr::Call(call))) if self.knowledge.lookup(host, true, &call.name).is_some() => {
                self.change_message(call, host, true, 1)
            }
            _ if has_room => {
                let method = *self.dice.pick_early(&self.knowledge.model_macros)?;
                model = self.calling(model, method);
            }
            _ => return None,
        }
        Some(program.with_model(&model))
    }

    /// Where a model or a record lacked something: a column takes the place of a name that we made up, or else the
    /// model declares what gives it that.
    pub(super) fn with_model_mended(&mut self, program: &Program, error: &Raised) -> Vec<Program> {
        let Some(host) = self.host_in(program).filter(|_| !program.model().is_empty()) else { return Vec::new() };
        let mut found = self.with_real_columns(program, error);
        found.extend((error.class == "ActiveRecord::RecordInvalid").then(|| with_blank_rows(program, host)));
        let Some(name) = missed_name(error).filter(|_| found.is_empty()) else { return found };
        for method in self.knowledge.index.methods_named(&name) {
            if let Some(way) = self.knowledge.declarations.ways(&self.knowledge.index.methods[*method].owner).first() {
                let (own, bare) = (program.model(), vec![model::definition(host)]);
                let before = self.declaring(bare, way).into_iter().chain(own.clone()).unique();
                found.extend([before.collect(), self.declaring(own, way)].map(|model| program.with_model(&model)));
            }
        }
        found.extend(self.with_each_macro(&program.model()).iter().map(|model| program.with_model(model)));
        let attribute = name.trim_end_matches(['=', '?']).trim_end_matches("_changed").trim_end_matches("_was");
        if error.lacking.as_deref() == Some(host) && crate::code::is_identifier(attribute) {
            let line = Expr::constant(host).send("attribute", [Expr::sym(attribute)]);
            found.push(program.with_model(&[program.model(), vec![line]].concat()));
        }
        found
    }
}

/// What the model declares may refuse our usual values.
fn with_blank_rows(program: &Program, host: &str) -> Program {
    let mut changed = program.clone();
    let mut blank = |part: &mut Expr| {
        if model::filled_by(part) == Some(host) {
            *part = Expr::constant(host).send(model::MAKERS[0], []);
        }
    };
    changed.roots_mut().for_each(|root| root.rewrite(&mut blank));
    changed
}
