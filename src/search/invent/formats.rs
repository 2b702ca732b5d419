//! Texts in the formats that the code being explored reads.

use super::Inventor;
use crate::code::Expr;
use crate::ruby::{Call, Kind, MethodId};
use crate::search::knowledge::Specimen;
use crate::search::program::Program;
use std::collections::BTreeSet;

const MAX_PLACES: usize = 4;
const PEM_CLASSES: [&str; 3] = ["OpenSSL::PKey::RSA", "OpenSSL::PKey::EC", "OpenSSL::X509::Certificate"];

impl Inventor<'_> {
    pub fn with_formats(&mut self, program: &Program) -> Vec<Program> {
        let documents = self.with_documents(program);
        let signed = documents.iter().chain([program]).flat_map(|it| self.with_signatures(it)).collect();
        let encoded = self.with_encodings(program, &documents);
        [
            signed,
            documents,
            self.with_tables(program),
            self.with_selections(program),
            encoded,
            self.with_packings(program),
            self.with_pems(program),
            self.with_properties(program),
        ]
        .concat()
    }

    /// Programs with a key or a certificate as text, where the code builds one from something that it is given.
    fn with_pems(&mut self, program: &Program) -> Vec<Program> {
        let is_from_text = |call: &&Call| {
            matches!(call.name.as_str(), "new" | "read")
                && call.args.first().is_some_and(|it| !matches!(it.kind, Kind::Int(_)))
        };
        let calls = self.knowledge.calls_in(&self.parsers()).into_iter().filter(is_from_text);
        let classes = calls.filter_map(|call| match call.receiver.as_ref()?.constant()?.trim_start_matches("::") {
            "OpenSSL::PKey" => Some("OpenSSL::PKey::RSA"),
            class => PEM_CLASSES.contains(&class).then_some(class),
        });
        let forms = BTreeSet::from_iter(classes).into_iter().filter_map(Specimen::for_class).flat_map(|it| &it.forms);
        let texts: Vec<Expr> = forms.take(MAX_PLACES).map(|form| form.clone().send("to_pem", [])).collect();
        let has_room =
            program.parts().iter().filter(|part| part.call().is_some_and(|it| it.name == "to_pem")).count() < 2;
        self.with_texts(program, if has_room { &texts } else { &[] })
    }

    /// The methods in focus that may parse an input, each once. Much of a Rails application parses its own settings.
    pub(super) fn parsers(&self) -> Vec<MethodId> {
        let (is_rails, mut found) = (self.knowledge.facts.rails.is_some(), Vec::new());
        for method in &self.focus {
            let is_near = !is_rails || self.knowledge.index.methods[*method].file == self.target().file;
            found.extend((is_near && !found.contains(method)).then_some(*method));
        }
        found
    }

    /// The program with each of `texts` in the place of each of some of its own.
    pub(super) fn with_texts(&mut self, program: &Program, texts: &[Expr]) -> Vec<Program> {
        let places = if texts.is_empty() { Vec::new() } else { self.places_of_texts(program) };
        texts.iter().flat_map(|text| places.iter().map(|at| program.with_part(*at, text.clone()))).collect()
    }

    /// A name or a key is none.
    pub(super) fn places_of_texts(&mut self, program: &Program) -> Vec<usize> {
        let parts = program.parts();
        let is_name = |part: &Expr| {
            let calls = parts.iter().filter_map(|whole| whole.call());
            let naming = calls.filter(|call| call.is_double() || matches!(call.name.as_str(), "join" | "pack"));
            let keys = parts.iter().flat_map(|whole| if let Expr::Hash(pairs) = whole { &pairs[..] } else { &[] });
            let mut names = naming.flat_map(|call| &call.args).map(|arg| &arg.value).chain(keys.map(|(key, _)| key));
            let specimens = parts.iter().filter(|whole| Specimen::of(whole).is_some_and(|it| !it.has_markup()));
            names.any(|name| std::ptr::eq(name, part))
                || specimens.into_iter().any(|whole| whole.any(&|inner| std::ptr::eq(inner, part)))
        };
        let texts = parts.iter().enumerate().filter(|(_, part)| matches!(part, Expr::Str(_)) && !is_name(part));
        let mut places: Vec<usize> = texts.map(|(at, _)| at).collect();
        self.dice.shuffle(&mut places);
        places.truncate(MAX_PLACES);
        places
    }
}
