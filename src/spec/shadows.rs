//! Gives another name to a block's parameter that hides one of a block around it.

use super::{Example, Group, Setup};
use crate::code::{Block, Expr};

pub fn lift(group: &mut Group) {
    for step in &mut group.setup {
        match step {
            Setup::Subject { value, .. } | Setup::Let { value, .. } => in_expr(value, &[]),
            Setup::Hook { block, .. } => in_block(block, &[]),
            Setup::Line(_) => {}
        }
    }
    for example in &mut group.examples {
        if let Example::It { body, .. } = example {
            body.iter_mut().for_each(|line| in_expr(line, &[]));
        }
    }
    group.groups.iter_mut().for_each(lift);
}

fn in_expr(expr: &mut Expr, outer: &[String]) {
    match expr {
        Expr::Lambda(block) => in_block(block, outer),
        Expr::Call(call) => {
            let operands = call.receiver.iter_mut().chain(call.args.iter_mut().map(|arg| &mut arg.value));
            operands.for_each(|operand| in_expr(operand, outer));
            call.block.iter_mut().for_each(|block| in_block(block, outer));
        }
        _ => expr.children_mut().into_iter().for_each(|child| in_expr(child, outer)),
    }
}

fn in_block(block: &mut Block, outer: &[String]) {
    for param in block.params.iter_mut().filter(|param| param.starts_with(char::is_alphabetic)) {
        let old = param.clone();
        while outer.contains(param) || *param != old && block.body.iter().any(|line| line.mentions(param)) {
            param.insert_str(0, "inner_");
        }
        if *param != old {
            block.body.iter_mut().for_each(|line| rename(line, &old, param));
        }
    }
    let bound = [outer, &block.params].concat();
    block.body.iter_mut().for_each(|line| in_expr(line, &bound));
}

/// The blocks inside that have the old name for their own take the new one too, and are dealt with in their turn.
fn rename(line: &mut Expr, old: &str, new: &str) {
    line.rewrite(&mut |expr| {
        let names = match expr {
            Expr::Name(name) => std::slice::from_mut(name),
            Expr::Lambda(block) => &mut block.params[..],
            Expr::Call(call) => call.block.as_mut().map_or(&mut [][..], |block| &mut block.params[..]),
            _ => return,
        };
        names.iter_mut().filter(|name| *name == old).for_each(|name| *name = new.to_owned());
    });
}

#[cfg(test)]
mod tests {
    use super::*;

    fn map(inside: Expr) -> Expr {
        Expr::name("item").send("map", []).with_block(Block { params: vec!["item".into()], body: vec![inside] })
    }

    #[test]
    fn each_nested_block_has_a_name_of_its_own() {
        let mut expr = map(map(map(Expr::name("item"))));
        in_expr(&mut expr, &[]);
        assert_eq!(
            expr.to_string(),
            "item.map { |item| item.map { |inner_item| inner_item.map { |inner_inner_item| inner_inner_item } } }"
        );
    }

    #[test]
    fn a_parameter_with_no_name_hides_nothing() {
        let lambda = |body: Expr| Expr::Lambda(Block { params: vec!["*".into()], body: vec![body] });
        let mut expr = lambda(lambda(Expr::Nil));
        in_expr(&mut expr, &[]);
        assert_eq!(expr, lambda(lambda(Expr::Nil)));
    }

    #[test]
    fn blocks_side_by_side_keep_their_names() {
        let mut expr = Expr::Array(vec![map(Expr::name("item")), map(Expr::name("item"))]);
        let before = expr.clone();
        in_expr(&mut expr, &[]);
        assert_eq!(expr, before);
    }
}
