//! A value to suit a shape.

use super::Inventor;
use crate::code::{Arg, Block, Call, Expr, Pass, Regex};
use crate::search::knowledge::{Shape, Sort, Specimen, plausible};
use crate::search::model::{BASE, RELATION};
use crate::search::program::{self, FOLDER};

const MAX_DEPTH: usize = 4;
/// A number above this is a limit, and no usual value.
const HUGE: f64 = 1e6;
const NUMBERS: [i64; 14] = [1, 0, 2, -1, 3, 5, 10, 100, 7, 12, -5, 25, 1000, 60];
/// Each with its flags.
const PATTERNS: [(&str, &str); 12] = [
    ("o", ""),
    ("o", "i"),
    (r"\A\w+\z", ""),
    (r"(\w+)", ""),
    (r"(?<word>\w+)", ""),
    (r"\d+", ""),
    ("^[a-z]{2,}$", ""),
    ("(?:a|o)+?", ""),
    (r"[^\s]*", ""),
    ("e(?=l)", ""),
    (r"(l)\1", ""),
    ("e.", "m"),
];

impl Inventor<'_> {
    pub fn named_value(&mut self, name: &str, shape: &Shape, depth: usize) -> Expr {
        if let Some(ruled) = self.ruled(&format!("${name}")).or_else(|| self.record_named(name, depth)) {
            return ruled;
        }
        if self.knowledge.facts.rails.is_some() && shape.methods.contains_key("original_filename") {
            return crate::rails::Upload::usual();
        }
        if self.dice.percent(self.heat / 4)
            && let Some(served) = self.pool.served.get(name).and_then(|values| self.dice.pick_early(values))
        {
            return served.clone();
        }
        if self.dice.percent(self.heat / 2) {
            match name.rsplit('_').next() {
                Some("dir" | "directory" | "root" | "folder") => return Expr::name(FOLDER),
                Some("path" | "file" | "filename") => return program::temporary_file(),
                _ => {}
            }
        }
        self.value(shape, depth)
    }

    pub(super) fn value(&mut self, shape: &Shape, depth: usize) -> Expr {
        if self.dice.percent(self.heat / 3) {
            let known =
                if self.dice.percent(60) && !shape.compared.is_empty() { &shape.compared } else { &shape.given };
            if let Some(value) = self.dice.pick(known) {
                return value.clone();
            }
        }
        if let Some(object) = self.of_database(shape, depth) {
            return object;
        }
        let first = if self.is_wild() {
            self.dice.weighted(shape.sorts.iter().map(|(_, weight)| *weight)).unwrap_or(0)
        } else {
            0
        };
        let mut sorts = shape.sorts.iter().skip(first).chain(&shape.sorts).take(4);
        sorts.find_map(|(sort, _)| self.of_sort(sort, shape, depth)).unwrap_or_else(|| Expr::str("value"))
    }

    pub(super) fn of_sort(&mut self, sort: &Sort, shape: &Shape, depth: usize) -> Option<Expr> {
        match sort {
            Sort::Of(class)
                if self.scratch().is_some() && [BASE, RELATION].contains(&class.trim_start_matches("::")) =>
            {
                self.holder_of(class.trim_start_matches("::"), false)
            }
            Sort::Nil => Some(Expr::Nil),
            Sort::Bool => Some(Expr::Bool(!self.dice.percent(self.heat / 2))),
            Sort::Duck => self.stand_in(shape, depth),
            Sort::Of(class) if self.knowledge.classes.get(class.as_str()).is_some_and(|facts| facts.own) => {
                let kinds = self.knowledge.kinds_of(class);
                let is_mixin = self.knowledge.classes[class.as_str()].module && self.knowledge.facts.rails.is_none();
                if is_mixin && depth < 3 && (kinds.is_empty() || self.dice.percent(self.heat / 2)) {
                    let made = self.pool.recipes.get(class).and_then(|recipes| self.dice.pick_early(recipes));
                    let made = made.filter(|_| !self.dice.percent(self.heat / 2)).cloned();
                    return Some(made.unwrap_or_else(|| self.host(class, depth)));
                }
                let kind = if self.dice.percent(self.heat / 2) { self.dice.pick(&kinds) } else { kinds.first() };
                self.instance(&kind?.name, depth)
            }
            Sort::Of(class) => {
                self.ruled(class).or_else(|| self.specimen(class)).or_else(|| self.standard(class, shape, depth))
            }
        }
    }

    /// An object of a library's class, which the project may have reopened.
    pub(super) fn specimen(&mut self, class: &str) -> Option<Expr> {
        let specimen = Specimen::for_class(class)?;
        let form = &specimen.forms[self.choice(specimen.forms.len())];
        Some(if specimen.has_markup() { Specimen::with_markup(form, &self.element()) } else { form.clone() })
    }

    /// What the shape itself offers of one sort: the best guess, or any.
    fn offered(&mut self, shape: &Shape, fits: impl Fn(&Expr) -> bool) -> Option<Expr> {
        let is_telling = |value: &&Expr| {
            value.text().is_none_or(|text| text.len() > 1)
                && value.number().is_none_or(|number| number > 1.0 && number < HUGE)
        };
        let offers: Vec<&Expr> = shape
            .suggested
            .iter()
            .chain(shape.compared.iter().chain(&shape.given).filter(is_telling))
            .filter(|value| fits(value))
            .collect();
        if self.is_wild() { self.dice.pick(&offers).filter(|_| self.dice.percent(55)) } else { offers.first() }
            .map(|value| (*value).clone())
    }

    pub(super) fn standard(&mut self, class: &str, shape: &Shape, depth: usize) -> Option<Expr> {
        let make = |name: &str, args: Vec<Expr>| Expr::constant(class).send(name, args);
        Some(match class {
            "String" => self
                .written()
                .or_else(|| self.binary(""))
                .or_else(|| self.offered(shape, |value| matches!(value, Expr::Str(_))))
                .unwrap_or_else(|| Expr::Str(self.string(shape))),
            "Symbol" => self
                .offered(shape, |value| matches!(value, Expr::Sym(_)))
                .or_else(|| self.literal(|value| matches!(value, Expr::Sym(_))))
                .unwrap_or(Expr::sym("other")),
            "Integer" => self
                .offered(shape, |value| matches!(value, Expr::Int(_)))
                .unwrap_or_else(|| Expr::Int(self.integer(shape))),
            "Float" => Expr::float([2.5, 0.5, -1.5, 0.0, 10.25][self.choice(5)]),
            "Rational" => Expr::function("Rational", [Expr::Int(3), Expr::Int(2)]),
            "BigDecimal" => Expr::function("BigDecimal", [Expr::str("12.5")]),
            "Array" => self.array(shape, depth),
            "Hash" => self.hash(shape, depth),
            "Set" => make("[]", vec![Expr::Int(1), Expr::Int(2)]),
            "Range" => Expr::Range { low: Box::new(Expr::Int(1)), high: Box::new(Expr::Int(3)), exclusive: false },
            "Regexp" => {
                let (source, flags) = PATTERNS[self.choice(PATTERNS.len())];
                Expr::Regex(Regex { source: source.into(), flags: flags.into() })
            }
            "Time" | "DateTime" => {
                let moments = [
                    [2024, 5, 15, 12],
                    [2024, 1, 1, 0],
                    [2023, 12, 31, 23],
                    [2024, 2, 29, 6],
                    [2024, 8, 17, 18],
                    [2024, 11, 3, 9],
                    [2024, 5, 18, 3],
                    [2024, 3, 31, 20],
                ];
                make(if class == "Time" { "local" } else { "new" }, moments[self.choice(8)].map(Expr::Int).into())
            }
            "Date" => make("new", [[2024, 5, 15], [2024, 1, 1], [2024, 12, 28]][self.choice(3)].map(Expr::Int).into()),
            "StringIO" => make(
                "new",
                Vec::from_iter(
                    self.written()
                        .or_else(|| self.binary(""))
                        .or_else(|| self.is_wild().then(|| Expr::Str(self.string(shape)))),
                ),
            ),
            "File" => make("open", vec![program::temporary_file(), Expr::str("r+")]),
            "StringScanner" => make("new", vec![Expr::Str(self.string(shape))]),
            "Pathname" => make("new", vec![Expr::str("docs/notes.txt")]),
            "URI" | "URI::Generic" | "URI::HTTP" | "URI::HTTPS" => {
                Expr::function("URI", plausible("url").into_iter().take(1))
            }
            "MatchData" => Expr::str("size=12").send("match", [Expr::Regex(pair_pattern())]),
            "Exception" | "StandardError" | "RuntimeError" | "ArgumentError" => make("new", vec![Expr::str("boom")]),
            "Method" => Expr::str("hello").send("method", [Expr::sym(["center", "size", "include?"][self.choice(3)])]),
            "Object" => make("new", Vec::new()),
            "Binding" => Expr::constant("TOPLEVEL_BINDING"),
            "Struct" if self.knowledge.facts.rails.is_none() => {
                super::stand_ins::structure(vec![(Expr::sym("name"), Expr::str("widget"))])
            }
            "Class" => self
                .offered(shape, |value| matches!(value, Expr::Const(_)))
                .or_else(|| self.maker(shape, depth))
                .or_else(|| Some(Expr::constant(&self.dice.pick(&self.knowledge.facts.classes)?.name)))?,
            "Logger"
                if self.knowledge.facts.logger
                    && self.knowledge.facts.rails.is_none()
                    && self.dice.percent(self.heat / 3) =>
            {
                self.real(class, shape)?
            }
            "Logger" if self.knowledge.facts.logger => {
                let levels = shape
                    .methods
                    .keys()
                    .filter(|name| name.trim_end_matches('?').chars().all(char::is_alphabetic))
                    .map(|name| Arg::keyword(name, Expr::Bool(true)));
                Call::new(
                    None,
                    "instance_double",
                    [Arg::positional(Expr::constant("Logger"))].into_iter().chain(levels).collect(),
                )
                .into()
            }
            "Proc" if depth < MAX_DEPTH => {
                let result = self.knowledge.shape(shape.results.get("call").map_or(&[], Vec::as_slice));
                // After `value = value.call if value.respond_to?(:call)`, a proc seems to give procs without end.
                match self.value(&result, depth + 1) {
                    inner @ Expr::Lambda(_) if depth > 1 || !self.is_wild() => inner,
                    answer => Expr::Lambda(Block { params: vec!["*".into()], body: vec![answer] }),
                }
            }
            _ if self.heat > 0
                && crate::code::is_constant_path(class)
                && !self.knowledge.classes.contains_key(class) =>
            {
                self.foreign(class, depth)
            }
            _ => return None,
        })
    }

    /// An object of another library's class, from what the names of its constructor's parameters suggest.
    fn foreign(&mut self, class: &str, depth: usize) -> Expr {
        let required = self.knowledge.facts.signatures.get(class).filter(|_| depth < MAX_DEPTH).into_iter().flatten();
        let argument = |(kind, name): &(String, String)| {
            let value = self.named_value(name, &self.knowledge.attribute(class, name), depth + 1);
            Arg { pass: if kind == "keyreq" { Pass::Keyword } else { Pass::Positional }, ..Arg::keyword(name, value) }
        };
        let required = required.filter(|(kind, _)| kind.ends_with("req"));
        let made = || Call::new(Some(Expr::constant(class)), "new", required.map(argument).collect()).into();
        super::effects::response_named(class).unwrap_or_else(made)
    }

    /// An object that passes a test for the class, which a `StringIO` or a double would not.
    pub(super) fn real(&mut self, class: &str, shape: &Shape) -> Option<Expr> {
        match class.trim_start_matches("::") {
            _ if self.knowledge.facts.rails.is_some() => self.of_sort(&Sort::named(class), shape, 1),
            "IO" => self.standard("File", shape, 1),
            "Logger" => Some(Expr::constant("Logger").send("new", [Expr::Nil])),
            _ => self.of_sort(&Sort::named(class), shape, 1),
        }
    }

    pub(super) fn choice(&mut self, count: usize) -> usize {
        if self.is_wild() { self.dice.below(count) } else { 0 }
    }

    /// A literal from the code that is being explored.
    pub fn literal(&mut self, fits: impl Fn(&Expr) -> bool) -> Option<Expr> {
        (0..if self.heat == 0 { 0 } else { 4 }).find_map(|_| {
            let method = *self.dice.pick(&self.focus)?;
            let fitting: Vec<&Expr> = self.knowledge.literals[method].iter().filter(|value| fits(value)).collect();
            self.dice.pick(&fitting).map(|value| (*value).clone())
        })
    }

    pub(super) fn integer(&mut self, shape: &Shape) -> i64 {
        if !self.is_wild() {
            // Arguments that differ show more than arguments that are equal.
            return [5, 3, 7, 4][shape.name.bytes().map(usize::from).sum::<usize>() % 4];
        }
        match self.literal(|value| matches!(value, Expr::Int(-100_000..100_000))) {
            Some(Expr::Int(value)) if self.dice.percent(35) => value + self.dice.below(3) as i64 - 1,
            // Code that takes a number apart by a base needs one with several digits in it.
            Some(Expr::Int(base @ 10..=1024)) if self.divides() && self.dice.percent(40) => {
                base.pow(1 + self.dice.below(3) as u32) * [1, 2, 21][self.dice.below(3)]
                    + [0, 0, 1, 5][self.dice.below(4)]
            }
            _ => NUMBERS[self.dice.below(NUMBERS.len())],
        }
    }

    fn divides(&self) -> bool {
        self.focus.iter().any(|method| self.knowledge.names_any(*method, &["divmod", "div", "modulo", "digits"]))
    }

    pub(super) fn array(&mut self, shape: &Shape, depth: usize) -> Expr {
        let fixed = shape.items.keys().last().map_or(0, |last| last + 1);
        let is_passed_on = shape.element.is_empty() && shape.methods.is_empty();
        let length = match depth {
            MAX_DEPTH.. => 0,
            _ if (fixed > 1 || fixed == 1 && is_passed_on) && !self.dice.percent(self.heat / 8) => fixed,
            _ if self.is_wild() => [0, 1, 1, 2, 2, 3][self.dice.below(6)],
            _ => 2 - usize::from(depth > 0),
        };
        let mut items: Vec<Expr> = Vec::new();
        for at in 0..length {
            let element = self.knowledge.shape(shape.items.get(&at).unwrap_or(&shape.element));
            let item = self.value(&element, depth + 1);
            let another = || {
                element
                    .suggested
                    .iter()
                    .chain(&element.compared)
                    .find(|other| !items.contains(other) && Sort::of(other) == Sort::of(&item))
                    .cloned()
            };
            let another = || another().or_else(|| matches!(item, Expr::Str(_)).then(|| Expr::str("other")));
            items.push(if items.contains(&item) && self.heat == 0 { another().unwrap_or(item) } else { item });
        }
        Expr::Array(items)
    }

    pub(super) fn hash(&mut self, shape: &Shape, depth: usize) -> Expr {
        let Expr::Hash(mut pairs) = shape
            .suggested
            .first()
            .filter(|usual| matches!(usual, Expr::Hash(_)))
            .cloned()
            .unwrap_or(Expr::Hash(Vec::new()))
        else {
            unreachable!("filtered")
        };
        let is_options = shape.suggested.first() == Some(&Expr::Hash(Vec::new()));
        if depth < MAX_DEPTH {
            let usual = if is_options { 0 } else { 3 };
            let wanted = if self.is_wild() {
                self.dice.below(4)
            } else {
                shape.keys.len().clamp(usize::from(pairs.is_empty()), 3).min(usual)
            };
            for at in 0..wanted {
                let key = shape
                    .keys
                    .get(at)
                    .filter(|_| !self.is_wild())
                    .map(|(key, _)| key.clone())
                    .unwrap_or_else(|| self.key(shape));
                let value = self.under_key(shape, &key, depth);
                set(&mut pairs, key, value);
            }
        }
        Expr::Hash(pairs)
    }

    pub(super) fn key(&mut self, shape: &Shape) -> Expr {
        let known = self.dice.pick(&shape.keys).filter(|_| self.dice.percent(85)).map(|(key, _)| key.clone());
        let is_key = |value: &Expr| value.text().is_some_and(|text| text.len() > 1 && !text.contains(' '));
        known
            .or_else(|| self.literal(is_key).filter(|_| self.dice.percent(50)))
            .unwrap_or_else(|| Expr::str(["color", "name", "item", "list"][self.choice(4)]))
    }

    pub fn under_key(&mut self, hash: &Shape, key: &Expr, depth: usize) -> Expr {
        if let Some(field) = key.text().and_then(|name| self.record_named(name, depth + 1)) {
            return field;
        }
        let shape = self.knowledge.under_key(hash, key);
        // After `name = name[:name]`, a value seems to hold itself without end.
        let is_nested = shape.name == hash.name && key.text() == Some(&hash.name) && !shape.keys.is_empty();
        let suggested = plausible(key.text().unwrap_or_default());
        match self.dice.pick_early(&suggested) {
            Some(value) if (shape.name.is_empty() || is_nested) && !self.is_wild() => value.clone(),
            _ if is_nested && depth > 0 && !self.is_wild() => Expr::str("sample"),
            _ => self.value(&shape, depth + 1),
        }
    }
}

fn pair_pattern() -> Regex {
    Regex { source: r"(\w+)=(\w+)".into(), flags: String::new() }
}

pub fn set(pairs: &mut Vec<(Expr, Expr)>, key: Expr, value: Expr) {
    match pairs.iter_mut().find(|(known, _)| *known == key) {
        Some(pair) => pair.1 = value,
        None => pairs.push((key, value)),
    }
}
