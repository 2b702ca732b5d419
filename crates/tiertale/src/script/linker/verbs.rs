//! Merges the verbs and words of every tier.

use std::collections::HashMap;

use tiers::{Builder, Claim};

use super::{EVENT_SEPARATOR, Linker};
use crate::parser::{Meta, Slot, Verb, Vocabulary, words};
use crate::script::declaration::VerbDeclaration;
use crate::script::library::Source;

impl Linker<'_> {
    pub(super) fn vocabulary(&mut self) -> Vocabulary {
        let (mut verbs, mut phrases) = (Builder::new(), Builder::new());
        let mut meanings = HashMap::new();
        for (source, verb) in self.each().flat_map(|(source, module)| module.verbs.iter().map(move |v| (source, v))) {
            verbs.register(verb.name.clone(), &source.module, None, (source, verb));
            for written in verb.synonyms.iter().chain([&verb.name]) {
                let Some(phrase) = self.phrase(source, written) else { continue };
                let rival = meanings.insert((source.module.tier(), phrase.clone()), verb);
                // A verb declared twice is reported as that, not again for each of its words.
                if rival.is_some_and(|rival| rival.name == verb.name) {
                    continue;
                }
                let is_new_to_module = phrases.register(phrase, &source.module, None, &verb.name);
                if let Some(meaning) = rival.filter(|_| !is_new_to_module) {
                    let what = format!("`{written}` means both `{}` and `{}`", meaning.name, verb.name);
                    self.problems.push(source.problem(written, what).help("keep it for one of them"));
                }
            }
        }
        let verbs = self.build(verbs, "the verb", "");
        let verbs = verbs.iter().map(|(name, claims)| self.merge(name, claims)).collect();
        let mut vocabulary = Vocabulary { verbs, phrases: HashMap::new() };
        for (phrase, claims) in self.build(phrases, "the word", "").iter() {
            let meaning = vocabulary.position(claims[0].handler);
            vocabulary.phrases.extend(meaning.map(|verb| (phrase.clone(), verb)));
        }
        vocabulary
    }

    fn phrase(&mut self, source: &Source, written: &str) -> Option<String> {
        let words = words::of_name(written);
        let (what, help) = match &words[..] {
            [first, ..] if Meta::parse(first).is_some() => ("is a command of tiertale itself", "choose another word"),
            [_] | [_, _] => return Some(words.join(" ")),
            _ => ("cannot be typed as a verb", "use one word or two"),
        };
        self.problems.push(source.problem(written, format!("`{written}` {what}")).help(help));
        None
    }

    fn merge(&mut self, name: &str, claims: &[Claim<(&Source, &VerbDeclaration)>]) -> Verb {
        let layers = || claims.iter().map(|claim| claim.handler.1);
        let mut events: Vec<String> = layers().filter_map(|layer| layer.event.clone()).collect();
        events.extend(layers().next_back().filter(|deepest| deepest.event.is_none()).map(|_| format!("on_{name}")));
        events.dedup();
        let prepositions = layers().find_map(|layer| layer.prepositions.clone()).unwrap_or_default();
        let implied = if prepositions.is_empty() { Slot::None } else { Slot::Optional };
        let second = layers().find_map(|layer| layer.second).unwrap_or(implied);
        if second != Slot::None && prepositions.is_empty() {
            let problem = claims[0].handler.0.problem(name, format!("`{name}` has a `second` but no `prepositions`"));
            self.problems.push(problem.help("add some, like `prepositions = { \"with\" }`"));
        }
        Verb {
            name: name.to_owned(),
            noun: layers().find_map(|layer| layer.noun).unwrap_or(Slot::Required),
            prepositions: if second == Slot::None { Vec::new() } else { prepositions },
            second,
            prefer: layers().find_map(|layer| layer.prefer),
            many: layers().find_map(|layer| layer.many).unwrap_or(false),
            help: layers().find_map(|layer| layer.help.clone()),
            protocol: format!("handle_{name}"),
            event: events.join(EVENT_SEPARATOR),
        }
    }
}
