//! A text that the code decodes is written as the call that encodes it, so that it reads, and the search can change it.

use super::{Inventor, data_of};
use crate::code::Expr;
use crate::ruby::Call;
use crate::search::program::Program;

/// The class and the methods that decode, and the class and the method that encode.
const CODECS: [(&str, &[&str], &str, &str); 7] = [
    ("Base64", &["decode64", "strict_decode64"], "Base64", "strict_encode64"),
    ("Base64", &["urlsafe_decode64"], "Base64", "urlsafe_encode64"),
    ("Marshal", &["load"], "Marshal", "dump"),
    ("Zlib", &["gunzip"], "Zlib", "gzip"),
    ("Zlib::GzipReader", &["new", "wrap"], "Zlib", "gzip"),
    ("Zlib", &["inflate"], "Zlib", "deflate"),
    ("Zlib::Inflate", &["inflate"], "Zlib", "deflate"),
];

/// What is encoded in the value, or in its last word.
pub fn decoded(value: &Expr) -> Option<&Expr> {
    let call = value.call()?;
    let encodes =
        |(.., class, name): &(_, _, &str, &str)| call.name == *name && call.receiver == Some(Expr::constant(class));
    let last = &call.args.last()?.value;
    if call.name == "format" { decoded(last) } else { CODECS.iter().any(encodes).then_some(last) }
}

impl Inventor<'_> {
    /// The program with each of some texts encoded: whole, as the last of two words, or as a document, which may
    /// stand between two other fields.
    pub(super) fn with_encodings(&mut self, program: &Program, documents: &[Program]) -> Vec<Program> {
        let encoder = |call: &Call| {
            let class = call.receiver.as_ref()?.constant()?.trim_start_matches("::");
            CODECS.iter().find(|(own, names, ..)| *own == class && names.contains(&call.name.as_str()))
        };
        let found = self.knowledge.calls_in(&self.parsers()).into_iter().find_map(encoder);
        let Some((.., class, name)) = found.filter(|_| program.parts().into_iter().all(|it| decoded(it).is_none()))
        else {
            return Vec::new();
        };
        let encoded = |text: &Expr| Expr::constant(class).send(name, [text.clone()]);
        let splitting = self.focus.iter().filter(|method| self.knowledge.splits_text(**method));
        let literals = splitting.flat_map(|method| &self.knowledge.literals[*method]).filter_map(Expr::text);
        let marks: Vec<&str> = literals.filter(|it| it.len() == 1 && !it.contains(char::is_alphanumeric)).collect();
        let fields = marks.iter().find(|mark| **mark != " ").map_or("ada".into(), |mark| format!("ada{mark}secret"));
        let (parts, mut found) = (program.parts(), Vec::new());
        for at in self.places_of_texts(program) {
            found.push(program.with_part(at, encoded(parts[at])));
            let word = parts[at].text().and_then(|text| text.split([' ', '%']).next()).filter(|_| !marks.is_empty());
            let words = word.map(|word| [Expr::Str(format!("{word} %s")), encoded(&Expr::str(&fields))]);
            found.extend(words.map(|words| program.with_part(at, Expr::function("format", words))));
        }
        for other in documents.iter().chain([program]) {
            let parts = other.parts();
            let at = parts.iter().position(|part| data_of(part).is_some());
            found.extend(at.map(|at| other.with_part(at, encoded(parts[at]))));
            let between = |mark: &&str| Expr::Str(format!("head{mark}%s{mark}tail"));
            let fields = at.zip(marks.iter().find(|mark| !matches!(**mark, " " | "%")).map(between));
            found
                .extend(fields.map(|(at, it)| other.with_part(at, Expr::function("format", [it, encoded(parts[at])]))));
        }
        found
    }
}
