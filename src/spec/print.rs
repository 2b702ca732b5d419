//! A spec tree as text.

use super::tree::{Example, Group, Head, Setup, Spec};
use crate::code::{Block, Expr, Style};

pub fn spec(spec: &Spec, style: &Style) -> String {
    let requires = (spec.requires.iter().map(|path| format!("require {}", style.string(path))))
        .chain(spec.relative_requires.iter().map(|path| format!("require_relative {}", style.string(path))));
    let head = [vec!["# frozen_string_literal: true".to_owned()], requires.collect()];
    let nested = spec.main_class.as_deref().map(|class| [nested(&spec.groups, class)]);
    let tops = nested.as_ref().map_or(&spec.groups[..], |only| only);
    paragraphs(head.into_iter().chain(tops.iter().map(|top| group(top, 0, style)))).join("\n") + "\n"
}

/// The examples stay in their order.
fn nested(tops: &[Group], class: &str) -> Group {
    let is_main = |top: &&Group| matches!(&top.head, Head::Top(Expr::Const(name), _) if name == class);
    let main = tops.iter().find(is_main).cloned().unwrap_or_else(|| Group::new(Head::Top(Expr::constant(class), None)));
    let inside = |top: &Group| match &top.head {
        Head::Top(subject, _) if !is_main(&top) => vec![Group { head: Head::Class(subject.clone()), ..top.clone() }],
        _ => top.groups.clone(),
    };
    Group { groups: tops.iter().flat_map(inside).collect(), ..main }
}

/// Whole lines, each indented.
pub fn group(node: &Group, indent: usize, style: &Style) -> Vec<String> {
    let head = match &node.head {
        Head::Top(subject, None) => opening(&format!("RSpec.describe {}", style.flat(subject)), indent),
        Head::Top(subject, Some(kind)) => {
            opening(&format!("RSpec.describe {}, type: {}", style.flat(subject), style.flat(&Expr::sym(kind))), indent)
        }
        Head::Class(subject) => opening(&format!("describe {}", style.flat(subject)), indent),
        Head::Describe(text) => titled("describe", text, indent, style),
        Head::Context(text) => titled("context", text, indent, style),
        Head::SharedExamples(text) => titled("shared_examples", text, indent, style),
    };
    let inner = indent + 2;
    let (shared, nested): (Vec<_>, Vec<_>) =
        node.groups.iter().partition(|child| matches!(child.head, Head::SharedExamples(_)));
    let body = (setup(&node.setup, inner, style).into_iter())
        .chain(shared.into_iter().map(|child| group(child, inner, style)))
        .chain(node.examples.iter().map(|it| example(it, inner, style)))
        .chain(nested.into_iter().map(|child| group(child, inner, style)));
    [head, paragraphs(body), vec![format!("{}end", " ".repeat(indent))]].concat()
}

pub fn example(example: &Example, indent: usize, style: &Style) -> Vec<String> {
    let pad = " ".repeat(indent);
    match example {
        Example::BehavesLike(name) => vec![format!("{pad}it_behaves_like {}", style.string(name))],
        Example::It { text, body } if body.is_empty() => vec![format!("{pad}it {}", style.string(text))],
        Example::It { text, body } => {
            let body = body.iter().flat_map(|expr| style.lines(expr, indent + 2));
            titled("it", text, indent, style).into_iter().chain(body).chain([format!("{pad}end")]).collect()
        }
    }
}

/// Adjacent `let`s share a paragraph; everything else has its own.
fn setup(steps: &[Setup], indent: usize, style: &Style) -> Vec<Vec<String>> {
    let lines = |step: &Setup| match step {
        Setup::Subject { name, value } => {
            style.block_lines(&format!("subject(:{name})"), &Block::of(value.clone()), indent)
        }
        Setup::Let { name, value } => style.block_lines(&format!("let(:{name})"), &Block::of(value.clone()), indent),
        Setup::Hook { name, block } => style.block_lines(name, block, indent),
        Setup::Line(text) => vec![format!("{}{text}", " ".repeat(indent))],
    };
    let together = |a: &Setup, b: &Setup| matches!((a, b), (Setup::Let { .. }, Setup::Let { .. } | Setup::Line(_)));
    steps.chunk_by(together).map(|run| run.iter().flat_map(lines).collect()).collect()
}

fn opening(head: &str, indent: usize) -> Vec<String> {
    vec![format!("{}{head} do", " ".repeat(indent))]
}

/// A text too long for the line goes on below its own start.
fn titled(word: &str, text: &str, indent: usize, style: &Style) -> Vec<String> {
    let margin = indent + word.len() + 1;
    let mut lines = Style { width: style.width.saturating_sub(3), ..*style }.lines(&Expr::str(text), margin);
    lines[0].replace_range(indent..margin - 1, word);
    lines.last_mut().into_iter().for_each(|last| last.push_str(" do"));
    lines
}

fn paragraphs(parts: impl Iterator<Item = Vec<String>>) -> Vec<String> {
    parts.filter(|lines| !lines.is_empty()).collect::<Vec<_>>().join(&String::new())
}
