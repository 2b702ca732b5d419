//! How the project's own comments, README and specs use it.

use super::{Seed, literals};
use crate::ruby::{self, Index, Kind, MethodId, Node};
use regex::Regex;
use std::collections::BTreeMap;
use std::sync::LazyLock;

static QUOTED: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r#"(?:^|[\s(\[,>])(?:"([^"\\]{1,80})"|'([^'\\]{1,80})')"#).expect("a valid pattern"));

pub enum Text {
    Prose(String),
    Ruby(String),
}

#[derive(Default)]
pub struct Examples {
    pub seeds: BTreeMap<MethodId, Vec<Seed>>,
    /// For each file: the strings that its comments quote, and the blocks that they indent.
    pub snippets: Vec<Vec<String>>,
}

impl Examples {
    pub fn of(index: &Index, texts: &[Text]) -> Self {
        let mut examples = Self::default();
        for (id, file) in index.files.iter().enumerate() {
            let methods = index.methods_in(id);
            let nesting = methods.last().map(|method| index.methods[*method].nesting.to_vec()).unwrap_or_default();
            let comments: Vec<&str> = file.comments.iter().map(|(_, text)| text.as_str()).collect();
            examples.read_lines(index, &comments, &nesting);
            examples.snippets.push(snippets(&comments));
        }
        for text in texts {
            match text {
                Text::Prose(prose) => examples.read_lines(index, &prose.lines().collect::<Vec<_>>(), &[]),
                Text::Ruby(source) => ruby::parse("", source.clone().into_bytes())
                    .into_iter()
                    .for_each(|file| examples.read(index, &file.root, &[])),
            }
        }
        examples
    }

    fn read_lines(&mut self, index: &Index, lines: &[&str], nesting: &[String]) {
        let may_be_call = |line: &&str| (line.contains(['(', '"', '\'']) || line.contains(" :")) && line.len() < 300;
        for line in lines.iter().flat_map(|comment| comment.lines()).filter(may_be_call) {
            let code = line.split("# =>").next().unwrap_or_default().trim().trim_start_matches(">>");
            if let Ok(file) = ruby::parse("", code.as_bytes().to_vec()) {
                self.read(index, &file.root, nesting);
            }
        }
    }

    fn read(&mut self, index: &Index, node: &Node, nesting: &[String]) {
        let mut nesting = nesting.to_vec();
        if let Kind::Call(call) = &node.kind {
            if call.name == "describe" {
                nesting
                    .extend(call.args.first().and_then(Node::constant).and_then(|path| index.resolve(path, &nesting)));
            }
            let receiver = call.receiver.as_ref().and_then(|receiver| literals::closed(index, receiver, &nesting));
            let written: Vec<_> = call.args.iter().map(|arg| literals::closed(index, arg, &nesting)).collect();
            let named = match &receiver {
                Some(crate::code::Expr::Const(class)) if call.name == "new" => {
                    index.lookup(class, false, "initialize").into_iter().collect()
                }
                Some(crate::code::Expr::Const(class)) => index.lookup(class, true, &call.name).into_iter().collect(),
                _ => index.methods_named(&call.name).to_vec(),
            };
            for method in
                named.iter().filter(|_| named.len() <= 4 && (receiver.is_some() || written.iter().any(Option::is_some)))
            {
                let seed = Seed {
                    receiver: receiver.clone(),
                    args: literals::by_parameter(&index.methods[*method], written.clone()),
                };
                let seeds = self.seeds.entry(*method).or_default();
                if seeds.len() < 40 && !seeds.contains(&seed) {
                    seeds.push(seed);
                }
            }
        }
        node.children().into_iter().for_each(|child| self.read(index, child, &nesting));
    }
}

fn snippets(comments: &[&str]) -> Vec<String> {
    let quoted = comments
        .iter()
        .flat_map(|line| QUOTED.captures_iter(line))
        .filter_map(|found| Some(found.get(1).or(found.get(2))?.as_str().to_owned()));
    let is_indented = |line: &str| line.starts_with("  ") && !line.trim().is_empty();
    let blocks = comments.chunk_by(|a, b| is_indented(a) && is_indented(b)).filter(|lines| is_indented(lines[0]));
    let is_prose = |text: &String| {
        text.chars().filter(|c| c.is_ascii_punctuation() && !".,`'-".contains(*c)).count() * 14 < text.len()
            || text.contains("=>")
    };
    let blocks = blocks
        .map(|lines| lines.iter().map(|line| line.trim()).collect::<Vec<_>>().join(" "))
        .filter(|text| text.len() < 220 && !is_prose(text));
    let mut found: Vec<String> = quoted.chain(blocks).collect();
    let mut seen = std::collections::BTreeSet::new();
    found.retain(|text| seen.insert(text.clone()));
    found
}
