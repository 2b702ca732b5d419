//! An expression over as many lines as the width asks for.

use super::expr::{Block, Call, Expr};
use super::print::{Form, Part, Style, bars, needs_parentheses, word_list};

fn width_of(text: &str) -> usize {
    text.chars().count()
}

impl Style {
    /// Whole lines, each indented.
    pub fn lines(&self, expr: &Expr, indent: usize) -> Vec<String> {
        self.wrapped(expr, indent, "", "")
    }

    /// `head { body }` if it fits, else `head do ... end`.
    pub fn block_lines(&self, head: &str, block: &Block, indent: usize) -> Vec<String> {
        let pad = " ".repeat(indent);
        if let [only] = block.body.as_slice() {
            let line = format!("{pad}{head} {{{} {} }}", bars(block), self.flat(only));
            if self.fits(&line, only) {
                return vec![line];
            }
        }
        self.do_block(vec![format!("{pad}{head}")], block, indent, "")
    }

    fn fits(&self, line: &str, expr: &Expr) -> bool {
        let has_statements = |expr: &Expr| match expr {
            Expr::Call(call) => call.block.as_ref().is_some_and(|block| block.body.len() > 1),
            Expr::Lambda(block) => block.body.len() > 1,
            _ => false,
        };
        width_of(line) <= self.width && !expr.any(&has_statements)
    }

    fn wrapped(&self, expr: &Expr, indent: usize, before: &str, after: &str) -> Vec<String> {
        let pad = " ".repeat(indent);
        let line = format!("{pad}{before}{}{after}", self.flat(expr));
        if self.fits(&line, expr) {
            return vec![line];
        }
        match expr {
            Expr::Str(text) if before.is_empty() => self.string_lines(text, indent, after),
            Expr::Bytes(bytes) if before.is_empty() => self.byte_lines(bytes, indent, after),
            Expr::Str(_) | Expr::Bytes(_) if before.ends_with(": ") || before.ends_with("=> ") => {
                [vec![format!("{pad}{}", before.trim_end())], self.wrapped(expr, indent + 2, "", after)].concat()
            }
            Expr::Regex(regex) => self.wrapped(&super::literals::regex_call(regex), indent, before, after),
            // A line that ends in `..` reads as a range with no end.
            Expr::Range { low, high, exclusive } => {
                let args = [(**low).clone(), (**high).clone()].into_iter().chain(exclusive.then_some(Expr::Bool(true)));
                self.wrapped(&Expr::constant("Range").send("new", args), indent, before, after)
            }
            Expr::Array(items) => match word_list(items) {
                Some((sigil, words)) => {
                    let words = self.filled(words, indent + 2);
                    [vec![format!("{pad}{before}%{sigil}[")], words, vec![format!("{pad}]{after}")]].concat()
                }
                None => self.list(self.items(items), indent, &format!("{before}["), &format!("]{after}")),
            },
            // A key stays on one line.
            Expr::Hash(pairs)
                if pairs.iter().any(|(key, _)| !self.fits(&format!("{pad}  {} => {{", self.flat(key)), key)) =>
            {
                let rows =
                    pairs.iter().map(|(key, value)| Expr::Array(vec![key.clone(), value.clone()])).collect::<Vec<_>>();
                self.list(self.items(&rows), indent, &format!("{before}["), &format!("].to_h{after}"))
            }
            Expr::Hash(pairs) => self.list(self.pairs(pairs), indent, &format!("{before}{{"), &format!("}}{after}")),
            Expr::Lambda(block) => {
                let body = block.body.iter().flat_map(|expr| self.lines(expr, indent + 2));
                let head = format!("{pad}{before}lambda {{{}", bars(block));
                [head].into_iter().chain(body).chain([format!("{pad}}}{after}")]).collect()
            }
            Expr::Assign(name, value) => self.wrapped(value, indent, &format!("{before}{name} = "), after),
            Expr::Call(call) => {
                self.call_lines(call.linted().as_ref().unwrap_or(call), indent, before, after).unwrap_or(vec![line])
            }
            _ => vec![line],
        }
    }

    fn call_lines(&self, call: &Call, indent: usize, before: &str, after: &str) -> Option<Vec<String>> {
        let pad = " ".repeat(indent);
        Some(match (call.form(), &call.block, call.args.as_slice()) {
            (Form::Setter(receiver), ..) => {
                let (target, value) = self.setter(call, receiver);
                self.wrapped(value, indent, &format!("{before}{target}"), after)
            }
            (Form::Binary(left, right), ..) if !needs_parentheses(right) => {
                self.wrapped(right, indent, &format!("{before}{} {} ", self.operand(left), call.name), after)
            }
            (Form::Index(receiver), ..) => {
                let opening = format!("{before}{}[", self.operand(receiver));
                if self.fits(&format!("{pad}{opening}"), receiver) || needs_parentheses(receiver) {
                    return Some(self.list(self.args(call), indent, &opening, &format!("]{after}")));
                }
                let (mut lines, last) = self.leading_to("[", receiver, indent, before)?;
                let rest = Call { receiver: Some(Expr::Raw(last)), ..call.clone() }.into();
                let is_broken = !lines.is_empty();
                lines.extend(is_broken.then(|| self.wrapped(&rest, indent, "", after))?);
                lines
            }
            (Form::Plain, Some(block), _)
                if !before.ends_with(['o', ' '])
                    || before.ends_with(": ")
                    || before.ends_with("= ")
                    || before.ends_with("=> ") =>
            {
                let head = Call { block: None, ..call.clone() }.into();
                let narrower = Style { width: self.width.saturating_sub(" do".len() + bars(block).len()), ..*self };
                self.do_block(narrower.wrapped(&head, indent, before, ""), block, indent, after)
            }
            (Form::Plain, None, [only]) if call.command => {
                let receiver = call.receiver.as_ref()?;
                let below = format!("{pad}  .{} {}{after}", call.name, self.flat(&only.value));
                if before.is_empty() && self.fits(&below, &only.value) {
                    return Some([self.lines(receiver, indent), vec![below]].concat());
                }
                let beside = self.wrapped(&only.value, indent, &format!("{before}{} ", self.callee(call)), after);
                let is_solid = receiver.call().is_none_or(|it| it.args.is_empty() && it.block.is_none());
                if width_of(&beside[0]) <= self.width || is_solid {
                    return Some(beside);
                }
                let whole = indent + width_of(before) + width_of(&self.flat(receiver));
                let mut lines =
                    Style { width: self.width.min(whole - 1), ..*self }.wrapped(receiver, indent, before, "");
                let last = lines.pop()?;
                lines.extend(self.wrapped(
                    &only.value,
                    indent,
                    &format!("{}.{} ", last.trim_start(), call.name),
                    after,
                ));
                lines
            }
            (Form::Plain, None, []) if matches!(call.receiver, Some(Expr::Bytes(_))) => {
                self.wrapped(call.receiver.as_ref()?, indent, before, &format!(".{}{after}", call.name))
            }
            (Form::Plain, None, args) => {
                let opening = format!("{before}{}(", self.callee(call));
                let is_one_line = call.receiver.iter().all(|receiver| self.fits("", receiver));
                if !args.is_empty() && indent + width_of(&opening) <= self.width && is_one_line
                    || call.receiver.is_none() && !args.is_empty()
                {
                    return Some(self.list(self.args(call), indent, &opening, &format!("){after}")));
                }
                let receiver = call.receiver.as_ref().filter(|receiver| !needs_parentheses(receiver))?;
                let (mut lines, last) = self.leading_to(&format!(".{}(", call.name), receiver, indent, before)?;
                let rest = Call { receiver: None, ..call.clone() }.into();
                lines.extend(self.wrapped(&rest, indent, &format!("{last}."), after));
                lines
            }
            _ => return None,
        })
    }

    /// The lines of a receiver, with room for `next` after the last. That one is apart, and not indented.
    fn leading_to(&self, next: &str, receiver: &Expr, indent: usize, before: &str) -> Option<(Vec<String>, String)> {
        let narrower = Style { width: self.width.saturating_sub(next.len()), ..*self };
        let mut lines = narrower.wrapped(receiver, indent, before, "");
        let last = lines.pop()?.trim_start().to_owned();
        Some((lines, last))
    }

    fn do_block(&self, mut lines: Vec<String>, block: &Block, indent: usize, after: &str) -> Vec<String> {
        if let Some(head) = lines.last_mut() {
            *head += &format!(" do{}", bars(block));
        }
        lines.extend(block.body.iter().flat_map(|expr| self.lines(expr, indent + 2)));
        lines.push(format!("{}end{after}", " ".repeat(indent)));
        lines
    }

    fn list(&self, parts: Vec<Part>, indent: usize, opening: &str, closing: &str) -> Vec<String> {
        let pad = " ".repeat(indent);
        let comma = |at: usize| if at + 1 < parts.len() { "," } else { "" };
        let flat: Vec<_> = parts
            .iter()
            .enumerate()
            .map(|(at, (label, value))| format!("{label}{}{}", self.flat(value), comma(at)))
            .collect();
        let all_short = flat.iter().zip(&parts).all(|(text, (_, value))| width_of(text) <= 40 && self.fits("", value));
        let values = Expr::Array(parts.iter().map(|part| part.1.clone()).collect());
        let inner = if self.fits(&format!("{pad}  {}", flat.join(" ")), &values) {
            self.filled(flat, indent + 2)
        } else if all_short {
            // Keys on later lines must stand below the first, so that one starts a line.
            let (plain, keyed) = flat.split_at(parts.iter().take_while(|(label, _)| label.is_empty()).count());
            [plain, keyed].iter().flat_map(|words| self.filled(words.to_vec(), indent + 2)).collect()
        } else {
            parts
                .iter()
                .enumerate()
                .flat_map(|(at, (label, value))| self.wrapped(value, indent + 2, label, comma(at)))
                .collect()
        };
        [vec![format!("{pad}{opening}")], inner, vec![format!("{pad}{closing}")]].concat()
    }

    fn filled(&self, words: Vec<String>, indent: usize) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for word in words {
            match lines.last_mut() {
                Some(line) if width_of(line) + 1 + width_of(&word) <= self.width => *line += &format!(" {word}"),
                _ => lines.push(format!("{}{word}", " ".repeat(indent))),
            }
        }
        lines
    }

    fn byte_lines(&self, bytes: &[u8], indent: usize, after: &str) -> Vec<String> {
        const WIDEST_BYTE: usize = "\\x00".len();
        let room = self.width.saturating_sub(indent + width_of(after).max(2) + 2).max(20);
        let literal = |piece: &[u8]| self.flat(&Expr::Bytes(piece.to_vec()));
        let pieces: Vec<String> = bytes.chunks(room / WIDEST_BYTE).map(literal).collect();
        let end = |at: usize| if at + 1 == pieces.len() { after } else { " \\" };
        pieces.iter().enumerate().map(|(at, piece)| format!("{}{piece}{}", " ".repeat(indent), end(at))).collect()
    }

    /// Adjacent literals, cut after a newline or a space where one is near.
    fn string_lines(&self, text: &str, indent: usize, after: &str) -> Vec<String> {
        let room = self.width.saturating_sub(indent + width_of(after).max(2)).max(20);
        let mut pieces = Vec::new();
        let mut rest = text;
        while !rest.is_empty() {
            let ends = rest.char_indices().map(|(at, c)| at + c.len_utf8());
            let most =
                ends.take_while(|end| width_of(&self.string(&rest[..*end])) <= room).last().unwrap_or(rest.len());
            let seam =
                rest[..most].rfind('\n').or(rest[..most].rfind(' ')).filter(|at| most < rest.len() && at * 2 > most);
            let (piece, tail) = rest.split_at(seam.map_or(most, |at| at + 1));
            rest = tail;
            pieces.push(format!(
                "{}{}{}",
                " ".repeat(indent),
                self.string(piece),
                if rest.is_empty() { after } else { " \\" }
            ));
        }
        pieces
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn narrow(expr: &Expr) -> String {
        Style { width: 40, ..Style::default() }.lines(expr, 0).join("\n")
    }

    #[test]
    fn words_with_a_newline_or_a_tab_are_escaped_in_a_list_of_words() {
        let list = |words: [&str; 2]| narrow(&Expr::Array(words.map(Expr::str).into()));
        assert_eq!(list(["a\nb", "c\t"]), r"%W[a\nb c\t]");
        assert_eq!(list(["a\n", "#{b}"]), r##"["a\n", "\#{b}"]"##);
    }

    #[test]
    fn a_range_that_is_too_long_for_a_line_is_built_from_its_ends() {
        let end = |text: &str| Box::new(Expr::str(text));
        let range = Expr::Range { low: end("the first of the two ends"), high: end("the other end"), exclusive: true };
        assert_eq!(narrow(&range), "Range.new(\n  'the first of the two ends',\n  'the other end', true\n)");
    }

    fn expect(value: Expr) -> Expr {
        Expr::function("expect", [Expr::name("result")]).command("to", Expr::function("eq", [value]))
    }

    #[test]
    fn a_matcher_that_fits_on_the_next_line_goes_there() {
        assert_eq!(
            narrow(&expect(Expr::str("twenty-five letters or so"))),
            "expect(result)\n  .to eq('twenty-five letters or so')"
        );
    }

    #[test]
    fn a_block_that_leaves_no_room_for_its_matcher_is_opened() {
        let block = Block::of(Expr::name("described_class").send("each_line", []));
        let matcher = Expr::function("yield_with_args", [Expr::str("twenty-five letters or so")]);
        assert_eq!(
            narrow(&Expr::function("expect", []).with_block(block).command("to", matcher)),
            "expect do\n  described_class.each_line\nend.to yield_with_args(\n  'twenty-five letters or so'\n)"
        );
    }

    #[test]
    fn a_first_matcher_that_leaves_no_room_for_the_second_is_opened() {
        let class = Expr::function("be_a", [Expr::constant("Shop::Order::Line")]);
        let both = class.command("and", Expr::function("include", [Expr::Int(1)]));
        let printed = narrow(&Expr::function("expect", [Expr::name("result")]).command("to", both));
        assert_eq!(printed, "expect(result).to be_a(\n  Shop::Order::Line\n).and include(1)");
    }

    #[test]
    fn the_statements_in_a_receiver_each_get_a_line() {
        let body = vec![Expr::name("a"), Expr::name("b")];
        let class = Expr::constant("Class").send("new", []).with_block(Block { params: Vec::new(), body });
        assert_eq!(narrow(&class.send("new", [Expr::Int(5)])), "Class.new do\n  a\n  b\nend.new(5)");
    }

    #[test]
    fn a_long_receiver_is_broken_before_an_index() {
        let body = vec![Expr::name("shelf").send("store", [Expr::str("marmalade")])];
        let filled = Expr::constant("Shelf").send("new", []).send("tap", []);
        let filled = filled.with_block(Block { params: vec!["shelf".into()], body });
        let expected = "Shelf.new.tap do |shelf|\n  shelf.store('marmalade')\nend[0]";
        assert_eq!(narrow(&filled.send("[]", [Expr::Int(0)])), expected);
    }

    #[test]
    fn a_block_that_only_sends_its_parameter_a_name_is_a_symbol() {
        let tapped = |line: Expr| {
            narrow(
                &Expr::name("door").send("tap", []).with_block(Block { params: vec!["it".into()], body: vec![line] }),
            )
        };
        assert_eq!(tapped(Expr::name("it").send("lock!", [])), "door.tap(&:lock!)");
        assert_eq!(tapped(Expr::name("it").send("lock", [Expr::Int(1)])), "door.tap { |it| it.lock(1) }");
        assert_eq!(tapped(Expr::name("key").send("turn", [])), "door.tap { |_it| key.turn }");
    }

    #[test]
    fn a_long_string_is_cut_at_a_space() {
        let printed = narrow(&expect(Expr::str("one two three four five six seven eight nine")));
        assert_eq!(printed, "expect(result).to eq(\n  'one two three four five six seven ' \\\n  'eight nine'\n)");
    }

    #[test]
    fn long_binary_text_is_cut_too() {
        let bytes = Expr::Bytes([&b"abcdefgh"[..], &[0xFF; 9]].concat()).send("b", []);
        let expected =
            format!("expect(result).to eq(\n  'abcdefgh' \\\n  \"{}\" \\\n  \"\\xFF\".b\n)", "\\xFF".repeat(8));
        assert_eq!(narrow(&expect(bytes)), expected);
    }

    #[test]
    fn a_long_pattern_is_built_from_a_string() {
        let regex = Expr::Regex(crate::code::Regex {
            source: "[a-z]+ or [0-9]+ or else [A-Z]+ or nothing".into(),
            flags: "i".into(),
        });
        assert_eq!(
            narrow(&regex),
            "Regexp.new(\n  '[a-z]+ or [0-9]+ or else [A-Z]+ ' \\\n  'or nothing',\n  Regexp::IGNORECASE\n)"
        );
    }

    #[test]
    fn keys_that_take_several_lines_start_their_own() {
        let keys = ["height", "width", "weight", "length"].map(|name| crate::code::Arg::keyword(name, Expr::Int(10)));
        let call = Call::new(
            None,
            "double",
            [crate::code::Arg::positional(Expr::str("Box"))].into_iter().chain(keys).collect(),
        );
        assert_eq!(narrow(&call.into()), "double(\n  'Box',\n  height: 10, width: 10, weight: 10,\n  length: 10\n)");
    }

    #[test]
    fn operators_and_setters_are_written_as_people_write_them() {
        let sum = Expr::name("a").send("+", [Expr::Int(1)]);
        assert_eq!(sum.clone().send("abs", []).to_string(), "(a + 1).abs");
        assert_eq!(Expr::name("a").send("[]=", [Expr::sym("k"), sum]).to_string(), "a[:k] = a + 1");
    }

    #[test]
    fn a_hash_with_a_key_that_fills_a_line_is_built_from_pairs() {
        let key = Expr::Array(vec![Expr::str("a long first part"), Expr::str("a long second part")]);
        let lines = Style { width: 30, ..Style::default() }.lines(&Expr::Hash(vec![(key, Expr::Int(1))]), 0);
        assert!(lines.iter().all(|line| line.len() <= 30), "{lines:?}");
        assert_eq!(lines.concat().replace("  ", ""), "[[['a long first part','a long second part'],1]].to_h");
    }
}
