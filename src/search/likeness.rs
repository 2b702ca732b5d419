//! A stub or a double answers only with a sort of value that the real method has been seen to give.

use super::invent::{answers_of, is_verified};
use super::knowledge::{Knowledge, Sort};
use super::pool::Pool;
use super::program::Program;
use super::stubs::{Answer, untapped};
use crate::code::Expr;

/// Anything is allowed for a method that has not been seen to give more than nil or a flag.
pub fn is_lifelike(knowledge: &Knowledge, pool: &Pool, program: &Program) -> bool {
    let fits = |class: &Expr, on_class: bool, name: &str, answer: &Expr| {
        let class = class.to_string();
        let is_made = on_class && name == "new" && knowledge.classes.get(class.as_str()).is_some_and(|it| it.own);
        let seen = pool.answers(knowledge, &class, on_class, name).into_iter();
        let seen: Vec<&str> = seen.chain(is_made.then_some(class.as_str())).collect();
        let given = match sort_of(pool, untapped(answer)) {
            Some(Sort::Nil) => return true,
            given => given,
        };
        let is_alike = |class: &&str| match (&given, Sort::named(class)) {
            (Some(Sort::Of(own)), Sort::Of(class)) => knowledge.are_kin(own, &class),
            (given, sort) => *given == Some(sort),
        };
        seen.iter().all(|class| !matches!(Sort::named(class), Sort::Of(_))) || seen.iter().any(is_alike)
    };
    let doubles = program.parts().into_iter().filter(|part| is_verified(part));
    let mut stubs = program.stubs.iter().filter(|stub| stub.isolates && !matches!(stub.does(), Answer::Yields(..)));
    stubs.all(|stub| {
        stub.inputs().iter().all(|(_, answer)| {
            match program.object_named(&stub.target).and_then(|it| pool.class_of(it)) {
                Some(class) => fits(&Expr::Const(class), false, &stub.name, answer),
                None => fits(&stub.target, true, &stub.name, answer),
            }
        })
    }) && doubles.filter_map(|double| Some((class_named_by(double)?, answers_of(double)))).all(|(class, answers)| {
        answers.into_iter().all(|(name, answer)| fits(class, false, name.text().unwrap_or_default(), answer))
    })
}

fn class_named_by(double: &Expr) -> Option<&Expr> {
    Some(&double.call()?.args.first()?.value)
}

fn sort_of(pool: &Pool, value: &Expr) -> Option<Sort> {
    let doubled = class_named_by(value).filter(|_| is_verified(value)).map(Expr::to_string);
    doubled.or_else(|| pool.class_of(value)).map(Sort::Of).or_else(|| Sort::of(value))
}
