//! An expression on one line.

use super::expr::{Arg, Block, Call, Expr, Pass};
use super::literals;
use std::fmt;

/// A project's house style.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Style {
    pub quote: Quote,
    pub width: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Quote {
    Single,
    Double,
}

impl Default for Style {
    fn default() -> Self {
        Self { quote: Quote::Single, width: 120 }
    }
}

impl fmt::Display for Expr {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&Style::default().flat(self))
    }
}

/// How a call is written.
pub(super) enum Form<'a> {
    Binary(&'a Expr, &'a Expr),
    Unary(&'a Expr),
    Index(&'a Expr),
    /// `a.b = c` or `a[b] = c`.
    Setter(&'a Expr),
    Plain,
}

impl Call {
    pub(super) fn form(&self) -> Form<'_> {
        const BINARY: &str = "+ - * / % ** == === != =~ !~ < <= > >= <=> << >> & | ^";
        let Some(receiver) = self.receiver.as_ref().filter(|_| self.block.is_none()) else { return Form::Plain };
        let positional = self.args.iter().all(|arg| arg.pass == Pass::Positional);
        match (self.name.as_str(), self.args.as_slice()) {
            (name, [right]) if positional && BINARY.split(' ').any(|operator| operator == name) => {
                Form::Binary(receiver, &right.value)
            }
            ("-@" | "+@" | "!" | "~", []) => Form::Unary(receiver),
            ("[]", _) => Form::Index(receiver),
            ("[]=", [_, ..]) if positional => Form::Setter(receiver),
            (name, [_])
                if positional
                    && name
                        .strip_suffix('=')
                        .is_some_and(|name| name.ends_with(|c: char| c == '_' || c.is_alphanumeric())) =>
            {
                Form::Setter(receiver)
            }
            _ => Form::Plain,
        }
    }

    /// The same call, where RuboCop would object to the plain way of writing it.
    pub(super) fn linted(&self) -> Option<Call> {
        // It takes these for the methods of Hash or Module, which have better spellings.
        let is_frowned_on =
            matches!((self.name.as_str(), self.args.len()), ("===" | "has_key?" | "has_value?" | "dig", 1));
        if is_frowned_on && self.receiver.is_some() {
            let args = [Arg::positional(Expr::sym(&self.name))].into_iter().chain(self.args.clone()).collect();
            return Some(Call { name: "public_send".into(), args, ..self.clone() });
        }
        if let Some(symbol) = self.block.as_ref().and_then(Block::as_symbol) {
            let args = self.args.iter().cloned().chain([Arg { pass: Pass::Block, ..Arg::positional(symbol) }]);
            return Some(Call { args: args.collect(), block: None, ..self.clone() });
        }
        // It takes this for the method of Hash, whose default needs no block.
        if let Some(block) = self.block.as_ref().filter(|block| self.name == "fetch" && block.params.is_empty()) {
            return Some(Call { block: Some(Block { params: vec!["_key".into()], ..block.clone() }), ..self.clone() });
        }
        // It takes the result of a block of `each` to be unused.
        let block = self.block.as_ref().filter(|_| self.name == "each")?;
        let value = match &block.body[..] {
            [Expr::Nil] => Vec::new(),
            [value] if !matches!(value, Expr::Call(_) | Expr::Raw(_)) => vec![Arg::positional(value.clone())],
            _ => return None,
        };
        let body = vec![Call { command: true, ..Call::new(None, "next", value) }.into()];
        Some(Call { block: Some(Block { body, ..block.clone() }), ..self.clone() })
    }

    /// Whether Ruby gives back the right-hand side, whatever the method returns.
    pub fn is_assignment(&self) -> bool {
        matches!(self.form(), Form::Setter(_))
    }
}

impl Block {
    /// `:name`, for `{ |it| it.name }`.
    fn as_symbol(&self) -> Option<Expr> {
        let ([param], [Expr::Call(call)]) = (&self.params[..], &self.body[..]) else { return None };
        let is_bare = call.receiver == Some(Expr::name(param)) && call.args.is_empty() && call.block.is_none();
        is_bare.then(|| Expr::sym(&call.name))
    }
}

impl Style {
    pub fn string(&self, text: &str) -> String {
        literals::string(text, self.quote)
    }

    pub fn flat(&self, expr: &Expr) -> String {
        match expr {
            Expr::Nil => "nil".into(),
            Expr::Bool(value) => value.to_string(),
            Expr::Int(value) => literals::integer(*value),
            Expr::Float(bits) => literals::float(f64::from_bits(*bits)),
            Expr::Str(text) => self.string(text),
            Expr::Template(parts) => {
                let part = |part: &Expr| match part {
                    Expr::Str(text) => literals::escaped(text),
                    code => format!("#{{{}}}", self.flat(code)),
                };
                format!("\"{}\"", parts.iter().map(part).collect::<String>())
            }
            Expr::Bytes(bytes) => literals::bytes(bytes, self.quote),
            Expr::Sym(text) => literals::symbol(text, self.quote),
            Expr::Regex(regex) => literals::regex(regex).unwrap_or_else(|| self.flat(&literals::regex_call(regex))),
            Expr::Array(items) => match word_list(items) {
                Some((sigil, words)) => format!("%{sigil}[{}]", words.join(" ")),
                None => format!("[{}]", self.joined(self.items(items))),
            },
            Expr::Hash(pairs) if pairs.is_empty() => "{}".into(),
            Expr::Hash(pairs) => format!("{{ {} }}", self.joined(self.pairs(pairs))),
            Expr::Range { low, high, exclusive } => {
                let end = |end: &Expr| if *end == Expr::Nil { String::new() } else { self.operand(end) };
                let dots = if *exclusive { "..." } else { ".." };
                match (end(low), end(high)) {
                    (low, high) if low.is_empty() && high.is_empty() => format!("nil{dots}nil"),
                    (low, high) if low.is_empty() || high.is_empty() => format!("({low}{dots}{high})"),
                    (low, high) => format!("{low}{dots}{high}"),
                }
            }
            Expr::Const(text) | Expr::Name(text) | Expr::Raw(text) => text.clone(),
            Expr::Call(call) => self.flat_call(call.linted().as_ref().unwrap_or(call)),
            Expr::Lambda(block) if block.params.is_empty() => format!("-> {}", self.braces("", block)),
            Expr::Lambda(block) => format!("->({}) {}", params(block).join(", "), self.braces("", block)),
            Expr::Assign(name, value) => format!("{name} = {}", self.flat(value)),
        }
    }

    fn flat_call(&self, call: &Call) -> String {
        let args = self.joined(self.args(call));
        match call.form() {
            Form::Binary(left, right) => format!("{} {} {}", self.operand(left), call.name, self.operand(right)),
            Form::Unary(operand) => format!("{}{}", &call.name[..1], self.operand(operand)),
            Form::Index(receiver) => format!("{}[{args}]", self.operand(receiver)),
            Form::Setter(receiver) => {
                let (target, value) = self.setter(call, receiver);
                format!("{target}{}", self.flat(value))
            }
            Form::Plain => {
                let mut text = self.callee(call);
                if !args.is_empty() {
                    text += &if call.command { format!(" {args}") } else { format!("({args})") };
                }
                call.block.iter().fold(text, |text, block| format!("{text} {}", self.braces(&bars(block), block)))
            }
        }
    }

    /// The text up to the value, and the value.
    pub(super) fn setter<'a>(&self, call: &'a Call, receiver: &Expr) -> (String, &'a Expr) {
        let (keys, value) = call.args.split_at(call.args.len() - 1);
        let target = match call.name.as_str() {
            "[]=" => format!("[{}]", keys.iter().map(|key| self.flat(&key.value)).collect::<Vec<_>>().join(", ")),
            name => format!(".{}", name.trim_end_matches('=')),
        };
        (format!("{}{target} = ", self.operand(receiver)), &value[0].value)
    }

    pub(super) fn callee(&self, call: &Call) -> String {
        call.receiver
            .as_ref()
            .map_or_else(|| call.name.clone(), |receiver| format!("{}.{}", self.operand(receiver), call.name))
    }

    pub(super) fn operand(&self, expr: &Expr) -> String {
        if needs_parentheses(expr) { format!("({})", self.flat(expr)) } else { self.flat(expr) }
    }

    fn braces(&self, params: &str, block: &Block) -> String {
        match block.body.as_slice() {
            [] => "{ nil }".into(),
            body => format!("{{{params} {} }}", body.iter().map(|expr| self.flat(expr)).collect::<Vec<_>>().join("; ")),
        }
    }

    fn joined(&self, parts: Vec<Part>) -> String {
        parts.iter().map(|(label, value)| format!("{label}{}", self.flat(value))).collect::<Vec<_>>().join(", ")
    }

    pub(super) fn items<'a>(&self, items: &'a [Expr]) -> Vec<Part<'a>> {
        items.iter().map(|item| (String::new(), item)).collect()
    }

    pub(super) fn pairs<'a>(&self, pairs: &'a [(Expr, Expr)]) -> Vec<Part<'a>> {
        // An operator, a setter or a variable reads better as a bare symbol.
        let is_quoted = |key: &Expr| self.flat(key).ends_with(['\'', '"']);
        let labels =
            pairs.iter().all(|(key, _)| matches!(key, Expr::Sym(name) if literals::is_label(name) || is_quoted(key)));
        let label = |key: &Expr| match key {
            Expr::Sym(name) if labels => self.label(name),
            _ => format!("{} => ", self.flat(key)),
        };
        // Of two equal keys, Ruby keeps the first's place and the last's value.
        let firsts = pairs.iter().enumerate().filter(|(at, (key, _))| pairs[..*at].iter().all(|other| other.0 != *key));
        firsts.filter_map(|(_, (key, _))| Some((label(key), &pairs.iter().rfind(|other| other.0 == *key)?.1))).collect()
    }

    fn label(&self, name: &str) -> String {
        if literals::is_label(name) { format!("{name}: ") } else { format!("{}: ", self.string(name)) }
    }

    pub(super) fn args<'a>(&self, call: &'a Call) -> Vec<Part<'a>> {
        let parts = |arg: &'a Arg| match (arg.pass, &arg.value) {
            (Pass::Positional, value) => vec![(String::new(), value)],
            (Pass::Splat, Expr::Array(items)) => self.items(items),
            (Pass::Splat, value) => vec![("*".into(), value)],
            (Pass::Keyword, value) => vec![(self.label(&arg.name), value)],
            (Pass::KeywordSplat, Expr::Hash(pairs)) => self.pairs(pairs),
            (Pass::KeywordSplat, value) => vec![("**".into(), value)],
            (Pass::Block, value) => vec![("&".into(), value)],
        };
        call.args.iter().flat_map(parts).collect()
    }
}

/// An item of a list, with the key or sigil that stands before it.
pub(super) type Part<'a> = (String, &'a Expr);

pub(super) fn needs_parentheses(expr: &Expr) -> bool {
    match expr {
        Expr::Range { low, high, .. } => (**low == Expr::Nil) == (**high == Expr::Nil),
        Expr::Assign(..) => true,
        Expr::Raw(text) => {
            let is_one_call = text.ends_with(')') && !text.split('(').next().unwrap_or_default().contains(' ');
            text.contains(' ') && !is_one_call
        }
        Expr::Call(call) => call.command || matches!(call.form(), Form::Binary(..) | Form::Unary(_) | Form::Setter(_)),
        _ => false,
    }
}

/// The sigil and words of an array that is written as `%w[]`, `%W[]` or `%i[]`.
/// To RuboCop, a newline or a tab is a letter.
pub(super) fn word_list(items: &[Expr]) -> Option<(char, Vec<String>)> {
    let is_word = |text: &&str| {
        text.split('-').all(|part| !part.is_empty() && part.chars().all(|c| "_\n\t".contains(c) || c.is_alphanumeric()))
    };
    let is_bare =
        |text: &&str| !text.is_empty() && text.chars().all(|c| c.is_ascii_graphic() && !"[]()\\#".contains(c));
    let words: Vec<&str> = items.iter().map(Expr::text).collect::<Option<_>>().filter(|_| items.len() > 1)?;
    let sigil = if items.iter().all(|item| matches!(item, Expr::Str(_))) && words.iter().all(is_word) {
        if words.iter().any(|word| word.contains(['\n', '\t'])) { 'W' } else { 'w' }
    } else {
        (items.iter().all(|item| matches!(item, Expr::Sym(_))) && words.iter().all(is_bare)).then_some('i')?
    };
    Some((sigil, words.into_iter().map(|word| word.replace('\n', "\\n").replace('\t', "\\t")).collect()))
}

/// A parameter that the body does not use is marked so, and such a block is left out.
pub(super) fn params(block: &Block) -> Vec<String> {
    let is_raw = block.body.iter().any(|expr| expr.any(&|expr| matches!(expr, Expr::Raw(_))));
    let used = |name: &str| is_raw || name.starts_with(['_', '*']) || block.body.iter().any(|expr| expr.mentions(name));
    let spelled = |name: &String| match name.strip_prefix('&') {
        Some(handed) => used(handed).then(|| name.clone()),
        None => Some(if used(name) { name.clone() } else { format!("_{name}") }),
    };
    block.params.iter().filter_map(spelled).collect()
}

pub(super) fn bars(block: &Block) -> String {
    let params = params(block);
    if params.is_empty() { String::new() } else { format!(" |{}|", params.join(", ")) }
}
