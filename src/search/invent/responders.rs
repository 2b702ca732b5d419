//! Where an input did not answer a message as the code wanted, finds others that would.

use super::feedback::replaced;
use super::repairs::{COUNTS, roles};
use super::{Inventor, stand_ins};
use crate::code::Expr;
use crate::probe::{ClassFacts, Raised};
use crate::ruby::{Kind, MethodId, Node};
use crate::search::knowledge::Sort;
use crate::search::program::Program;

impl Inventor<'_> {
    /// Programs in which something that has the method stands for `value`.
    pub(super) fn responding(&mut self, program: &Program, value: &Expr, name: &str) -> Vec<Program> {
        let role = roles(program).into_iter().find(|(_, given)| *given == value).map(|(role, _)| role);
        let others = self.responders(name, role.or(value.text()).unwrap_or_default());
        let others = others.iter().filter(|other| *value != Expr::Nil || !stand_ins::is_stand_in(other));
        others.flat_map(|other| replaced(program, value, other)).collect()
    }

    /// The same with something that has each method of a list in the code, which names this one among others.
    pub(super) fn responding_to_all(&mut self, program: &Program, value: &Expr, name: &str) -> Vec<Program> {
        let is_list = |node: &Node| node.constant().is_some() || matches!(node.kind, Kind::Array(_));
        let (index, lists) = (self.knowledge.index, self.nodes_in_focus(is_list));
        let names = |(method, node): (MethodId, &Node)| {
            let named = node.constant().and_then(|path| index.constant_value(path, &index.methods[method].nesting));
            let Kind::Array(items) = &named.map_or(node, |(value, _)| value).kind else { return None };
            items.iter().map(|it| it.text().map(str::to_owned)).collect::<Option<Vec<_>>>()
        };
        let listed = lists.into_iter().filter_map(names).find(|it| it.len() > 1 && it.iter().any(|own| own == name));
        let other = listed.and_then(|names| self.responder(&names, |it, name| it.answer(None, name)));
        other.map(|other| replaced(program, value, &other)).unwrap_or_default()
    }

    /// What answers all that is asked of the role comes first.
    fn responders(&mut self, name: &str, role: &str) -> Vec<Expr> {
        let shape = Some(self.knowledge.called(role, &Expr::sym(role))).filter(|it| it.methods.contains_key(name));
        let shape = shape.unwrap_or_else(|| self.knowledge.answer(None, role));
        let is_known = shape.methods.contains_key(name) && self.knowledge.facts.rails.is_none();
        let answers = |sort: &&Sort| match sort {
            Sort::Of(class) => self.knowledge.classes.get(class.as_str()).is_some_and(|it| it.responds_to(name)),
            other => **other == Sort::Duck,
        };
        let sorts: Vec<&Sort> = shape.sorts.iter().map(|(sort, _)| sort).filter(|_| is_known).filter(answers).collect();
        let fitting: Vec<Expr> = sorts.into_iter().take(2).filter_map(|sort| self.of_sort(sort, &shape, 1)).collect();
        [fitting, self.any_responders(name, role)].concat()
    }

    /// Real objects where any can be built, else hosts of the modules that have the method, and a double.
    fn any_responders(&mut self, name: &str, role: &str) -> Vec<Expr> {
        let (modules, mut classes): (Vec<&ClassFacts>, Vec<_>) =
            self.knowledge.facts.classes.iter().filter(|class| class.responds_to(name)).partition(|class| class.module);
        if self.knowledge.facts.rails.is_none() && !classes.iter().any(|class| self.can_build(class)) {
            let hosts: Vec<Expr> = modules.iter().take(2).map(|module| self.host(&module.name, 1)).collect();
            return hosts.into_iter().chain(self.double_for(role, name)).collect();
        }
        classes.retain(|class| name != "[]" || !matches!(class.name.as_str(), "Proc" | "Method" | "Integer"));
        let is_plain = classes.iter().any(|class| !class.own);
        // A subclass of `String` is no likelier than a string to be what `to_i` is sent to.
        classes.retain(|class| !is_plain || !class.own || self.knowledge.lookup(&class.name, false, name).is_some());
        let one = |_| {
            let class = self.dice.pick_early(&classes)?;
            self.of_sort(&Sort::named(&class.name), &self.knowledge.shape(&[]), 1)
        };
        let real: Vec<Expr> = (0..classes.len().min(3)).filter_map(one).collect();
        real.into_iter().chain(self.double_for(role, name).filter(|_| self.pool.is_isolating && !is_plain)).collect()
    }

    fn can_build(&self, class: &ClassFacts) -> bool {
        !class.own
            || self.pool.recipes.contains_key(&class.name)
            || class.class_methods.iter().any(|name| name == "new")
    }

    /// Where an object that the program built lacked a method.
    pub(super) fn with_other_object(&mut self, program: &Program, error: &Raised) -> Vec<Program> {
        let (Some(class), Some(name)) = (&error.lacking, &error.missing) else { return Vec::new() };
        let mut found = Vec::new();
        for (at, role) in self.arguments_where(program, |sort| *sort == Sort::named(class)) {
            let like = self.double_like(program.parts()[at], &role, name);
            found
                .extend(self.responders(name, &role).into_iter().chain(like).map(|other| program.with_part(at, other)));
        }
        found
    }

    /// Where no class has the message beside the object's own attributes, a double that has both.
    fn double_like(&mut self, object: &Expr, role: &str, message: &str) -> Option<Expr> {
        let class = self.knowledge.classes.get(self.pool.class_of(object)?.as_str()).filter(|class| class.own)?;
        let given = object.call().filter(|call| call.name == "new")?.args.iter();
        let kept: Vec<_> = given.filter(|arg| class.responds_to(&arg.name)).collect();
        let has_all = |it: &ClassFacts| it.responds_to(message) && kept.iter().all(|arg| it.responds_to(&arg.name));
        (!kept.is_empty() && !self.knowledge.facts.classes.iter().any(has_all)).then_some(())?;
        let answers = kept.iter().map(|arg| (Expr::sym(&arg.name), arg.value.clone()));
        let answers = answers.chain([(Expr::sym(message), self.answer_for(message))]).collect();
        self.for_role(role, answers)
    }

    /// Where an input has a method of that name by chance, which takes other arguments.
    pub(super) fn with_other_responder(&mut self, program: &Program, error: &Raised) -> Vec<Program> {
        let is_miscounted = error.message.literal().is_some_and(|it| it.text().is_some_and(|it| COUNTS.is_match(it)));
        let called = error.trail.iter().rev().find_map(|(.., called)| called.as_deref());
        // Every object has a `method`, and a request's takes no argument.
        let is_special = |name: &str| name == "method" || !self.knowledge.answers("Object", name);
        let Some(name) = called.filter(|name| is_miscounted && is_special(name)) else { return Vec::new() };
        let knowledge = self.knowledge;
        let has_it = |sort: &Sort| matches!(sort, Sort::Of(class) if knowledge.answers(class, name));
        let mut found = if name == "method" { self.with_answer(program, name) } else { Vec::new() };
        for (at, role) in if found.is_empty() { self.arguments_where(program, has_it) } else { Vec::new() } {
            let own = Sort::of(program.parts()[at]);
            let others = self.any_responders(name, &role).into_iter().filter(|other| Sort::of(other) != own);
            found.extend(self.double_for(&role, name).into_iter().chain(others).map(|it| program.with_part(at, it)));
        }
        found
    }

    /// Where the class of an input lacked a method.
    pub(super) fn with_other_class(&mut self, program: &Program, error: &Raised) -> Vec<Program> {
        let culprit = error.receiver.as_ref().and_then(|[culprit]| culprit.literal());
        let (Some(Expr::Const(class)), Some(name)) = (culprit, &error.missing) else { return Vec::new() };
        let places = self.arguments_where(program, |sort| *sort == Sort::named(&class)).into_iter();
        let doubled = |(at, role): (usize, String)| {
            let answer = self.answer_for(name);
            let class = self.double_with("class", name, answer)?;
            Some(program.with_part(at, self.double_with(&role, "class", class)?))
        };
        places.filter_map(doubled).collect()
    }
}
