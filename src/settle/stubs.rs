//! Stubs as `let`s, hooks and words.

use super::bindings::Bindings;
use super::nouns::{key_words, noun};
use crate::code::Expr;
use crate::english;
use crate::search::{
    Answer, FOLDER, OTHER, Stub, answers_of, as_named, parameter_behind, platform_of, untapped, version_of,
};

/// The statements that set the stubs up. Each named part of an answer becomes a `let`.
pub fn statements(stubs: &[&Stub], bindings: &mut Bindings) -> Vec<Expr> {
    let mut statements = Vec::new();
    for stub in stubs.iter().filter(|stub| !stub.is_home()) {
        let mut statement = stub.statement();
        statements.extend(bind_named(&mut statement, bindings));
        statements.push(statement);
    }
    statements
}

/// Makes a `let` of each named part of an expression. Returns the statements that stub those.
pub fn bind_named(whole: &mut Expr, bindings: &mut Bindings) -> Vec<Expr> {
    let mut statements = Vec::new();
    whole.rewrite(&mut |part| {
        let Some((label, object)) = as_named(part) else { return };
        let watched = format!("stub_{label}");
        if !bindings.watched.contains_key(&watched) {
            let is_taken = bindings.lets.iter().any(|(name, _)| name == label);
            let name = if is_taken { format!("stubbed_{label}") } else { label.to_owned() };
            let on_it = Stub::all_on(object).into_iter().map(|inner| Stub { target: Expr::name(&name), ..inner });
            statements.extend(on_it.map(|inner| inner.statement()));
            bindings.lets.push((name.clone(), untapped(object).clone()));
            bindings.watched.insert(watched.clone(), name);
        }
        *part = Expr::name(&bindings.watched[&watched]);
    });
    statements
}

/// "the response is 404", "transfer raises Declined".
pub fn clause(stub: &Stub) -> String {
    if let Some(stream) = terminal(stub) {
        return format!("{stream} is a terminal");
    }
    if let Some((what, name)) = platform_of(stub) {
        return format!("the {what} is {}", unnumbered(name));
    }
    if let Some(version) = version_of(stub) {
        return format!("the {version} is {}", stub.answer.text().map_or(stub.answer.to_string(), str::to_owned));
    }
    if stub.is_exiting() {
        return match stub.answer {
            Expr::Int(0) => "the command succeeds".into(),
            _ => format!("the command exits with {}", stub.answer),
        };
    }
    if stub.is_home() || stub.name == "home" && stub.answer.mentions(FOLDER) {
        return "the home folder is a new one".into();
    }
    if let Some(path) = stub.constant().filter(|_| stub.is_setting()) {
        let value = if stub.is_tuning() { noun(&stub.answer) } else { "in a new folder".into() };
        let name = english::class_noun(path);
        let flag = if matches!(stub.answer, Expr::Bool(_)) && english::is_plural(&name) { " flag" } else { "" };
        return format!("{} {value}", super::differences::is(&format!("{name}{flag}")));
    }
    if let Some(name) = variable(stub) {
        return format!("{} {}", super::differences::is(&name), by_answers(&stub.answer));
    }
    if let Some(path) = stub.constant() {
        return format!("{path} is {}defined", if stub.hides() { "not " } else { "" });
    }
    let name = Some(english::words(&stub.name)).filter(|words| !words.is_empty()).unwrap_or("the command".into());
    if stub.is_narrow() {
        return narrow_clause(stub, &name);
    }
    if let [(words, answer)] = &stub.inputs()[..]
        && stub.isolates
        && !matches!(stub.does(), Answer::Yields(..))
    {
        return match stub.name.as_str() {
            "new" => format!("the {words} is {}", by_answers(answer)),
            _ => format!("{name} returns {}", by_answers(answer)),
        };
    }
    let lasting = Some(&stub.answer).filter(|_| !matches!(stub.does(), Answer::Recovers(..)));
    let inner = lasting.and_then(|answer| about_first_named(answer, ""));
    inner.unwrap_or_else(|| match (stub.does(), stub.name.as_str()) {
        (Answer::Returns(_), _) if stub.target == Expr::constant("Thread") => "the thread has yet to run".into(),
        (Answer::Returns(Expr::Nil), "trap") => "no signal arrives".into(),
        (Answer::Returns(_), "next_tick" | "add_timer" | "add_periodic_timer") => "the timer waits".into(),
        (Answer::Returns(Expr::Nil), "at_exit") => "the process goes on".into(),
        (Answer::Returns(moment), "now" | "today") => format!("it is {}", noun(&moment)),
        (Answer::Raises(error), _) => format!("{} raises {}", action(stub, &name), ruled(untapped(&error))),
        (Answer::Recovers(..), _) => format!("{} fails once and then succeeds", action(stub, &name)),
        (Answer::Returns(value), _) if as_named(&value).is_some() => {
            format!("{} succeeds", action(stub, &name))
        }
        (Answer::Returns(value), _) => format!("{name} returns {}", ruled(&value)),
        (Answer::InTurn(first, rest), _) => format!("{name} returns {}", in_turn(&first, &rest)),
        (Answer::Yields(..), _) if stub.target == Expr::constant("Thread") => "the thread runs".into(),
        (Answer::Yields(..), "trap") => "the signal arrives".into(),
        (Answer::Yields(..), "next_tick" | "add_timer" | "add_periodic_timer") => "the timer fires".into(),
        (Answer::Yields(..), "at_exit") => "the process ends".into(),
        (Answer::Runs(Expr::Call(called)), _) if called.name == "call" => {
            let values: Vec<String> = called.args.iter().map(|arg| by_answers(&arg.value)).collect();
            let given =
                if values.is_empty() { String::new() } else { format!(" with {}", english::list(&values, "and")) };
            format!("the {name} handler is called{given}")
        }
        (Answer::Runs(_), _) => "the thread runs".into(),
        _ if stub.is_one_turn() => "the loop takes one turn".into(),
        (Answer::Yields(values, _), _) if matches!(stub.target, Expr::Name(_)) => {
            let values: Vec<String> = values.iter().map(by_answers).collect();
            format!("{name} yields {}", english::list(&values, "and")).trim_end().to_owned()
        }
        (Answer::Yields(..) | Answer::Measures | Answer::Passes, _) => format!("{} succeeds", action(stub, &name)),
    })
}

/// "get returns "on" for "campaign"", or what is at a path.
fn narrow_clause(stub: &Stub, name: &str) -> String {
    let word = |key: &Expr| match key.call() {
        Some(call) => call.args.first().and_then(|url| url.value.text()?.rsplit('/').next()).map(english::words),
        None => Some(parameter_behind(key).map_or_else(|| noun(key), english::words)),
    };
    let keys = english::list(&stub.given.iter().filter_map(word).collect::<Vec<_>>(), "and");
    if let Some(inner) = about_first_named(&stub.answer, OTHER) {
        return format!("{inner} for {keys}");
    }
    match (stub.does(), name) {
        (Answer::Returns(Expr::Bool(false)), _) if stub.name == "respond_to?" => {
            format!("{} does not respond to {keys}", english::class_name(&stub.target.to_string()))
        }
        (Answer::Returns(value), _) if !stub.is_on_files() => {
            format!("{name} returns {} for {keys}", by_answers(&value))
        }
        (Answer::Returns(Expr::Bool(true)), "exist" | "file" | "directory") => format!("{keys} exists"),
        (Answer::Returns(Expr::Bool(flag)), "readable" | "executable") => {
            format!("{keys} is {}{name}", if flag { "" } else { "not " })
        }
        (Answer::Returns(Expr::Bool(false)), "exist" | "file" | "directory") | (Answer::Raises(_), _) => {
            format!("{keys} does not exist")
        }
        (Answer::Returns(flag @ Expr::Bool(_)), _) => format!("{name} returns {flag} for {keys}"),
        _ => {
            let contents = stub.inputs().pop().map_or(&stub.answer, |(_, contents)| contents);
            format!("{keys} holds {}", noun(&as_line(contents).unwrap_or(contents.clone())))
        }
    }
}

/// Of the parts of an answer whose names have the prefix, the first of which there is something to say.
fn about_first_named(answer: &Expr, prefix: &str) -> Option<String> {
    let (mut found, said) = (None, |(label, object): (&str, &Expr)| about((label.strip_prefix(prefix)?, object)));
    answer.walk(&mut |part| found = found.take().or_else(|| as_named(part).and_then(said)));
    found
}

/// Two pages go by the field in which they differ.
fn in_turn(first: &Expr, rest: &Expr) -> String {
    fn fields(page: &Expr) -> Vec<(&Expr, &Expr)> {
        if let Expr::Hash(pairs) = page { pairs.iter().map(|(key, it)| (key, it)).collect() } else { answers_of(page) }
    }
    match fields(first).into_iter().zip(fields(rest)).find(|(own, other)| own != other) {
        Some(((key, own), (_, other))) => format!("{} as {} and then as {}", key_words(key), noun(own), noun(other)),
        None => format!("{} and then {}", noun(first), noun(rest)),
    }
}

/// A stand-in goes by its first answers.
fn by_answers(value: &Expr) -> String {
    let answers = answers_of(value).into_iter().take(2);
    let answers: Vec<String> = answers.map(|(name, it)| format!("{} is {}", key_words(name), noun(it))).collect();
    if answers.is_empty() { noun(value) } else { format!("an object whose {}", english::list(&answers, "and")) }
}

/// A text without the end of its line, which a description does not need.
pub fn as_line(input: &Expr) -> Option<Expr> {
    let Expr::Str(text) = input else { return None };
    Some(text.trim_end_matches(['\r', '\n'])).filter(|line| !line.is_empty()).map(Expr::str)
}

/// The version in "darwin23" is of no account.
fn unnumbered(name: &str) -> &str {
    if name.contains("64") { name } else { name.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.') }
}

/// `new` says too little on its own.
fn action(stub: &Stub, name: &str) -> String {
    match &stub.target {
        Expr::Const(class) if name == "new" => format!("creating the {}", english::class_noun(class)),
        _ => name.to_owned(),
    }
}

/// What is so without the stub, where a spec then says otherwise.
pub fn absence(stub: &Stub) -> Option<String> {
    if let Some((what, name)) = platform_of(stub) {
        return Some(format!("the {what} is not {}", unnumbered(name)));
    }
    if let Some(version) = version_of(stub) {
        return Some(format!("the {version} is the installed one"));
    }
    if let Some(usual) = Expr::usual_moment(&stub.target.to_string(), &stub.name) {
        return Some(format!("it is {}", noun(&usual)));
    }
    if let Some(path) = stub.constant().filter(|_| stub.is_setting()) {
        return Some(format!("{} as usual", super::differences::is(&english::class_noun(path))));
    }
    if let Some(name) = variable(stub) {
        return Some(format!("{} as usual", super::differences::is(&name)));
    }
    if let (Expr::Const(class), true) = (&stub.target, stub.isolates && stub.constant().is_none()) {
        return Some(format!("the real {} is used", english::class_name(class)));
    }
    let undefined = stub.constant().map(|path| format!("{path} is {}defined", if stub.hides() { "" } else { "not " }));
    undefined.or_else(|| Some(format!("{} is not a terminal", terminal(stub)?)))
}

/// The words for the global variable that it sets.
fn variable(stub: &Stub) -> Option<String> {
    Some(english::words(&stub.variable()?[1..].to_lowercase()))
}

/// The stream that it makes a terminal.
fn terminal(stub: &Stub) -> Option<String> {
    stub.is_on_terminal().then(|| english::words(&stub.target.to_string()))
}

fn about((label, object): (&str, &Expr)) -> Option<String> {
    let (stubs, built) = (Stub::all_on(object), untapped(object).call()?);
    match label {
        "response" if built.name == "instance_double" => {
            let answers = built.args.get(1)?.value.children();
            let body = answers.last().filter(|body| answers.len() > 2 && !matches!(body, Expr::Bool(_)));
            Some(format!(
                "the response is {}{}",
                answers.get(1)?,
                body.map(|it| format!(" with {}", noun(it))).unwrap_or_default()
            ))
        }
        "response" => {
            let body = stubs.first().map(|body| format!(" with {}", noun(&body.answer))).unwrap_or_default();
            Some(format!("the response is {}{body}", built.args.get(1)?.value.text()?))
        }
        "status" if object.any(&|part| *part == Expr::Bool(true)) => Some("the command succeeds".into()),
        "status" => Some("the command fails".into()),
        "http" if stubs.iter().all(|stub| stub.name == "start") => None,
        "thread" => None,
        _ => stubs.last().filter(|stub| !matches!(stub.does(), Answer::Measures)).map(clause),
    }
}

/// A rule's Ruby goes by the class or the plain value that it starts with.
fn ruled(value: &Expr) -> String {
    let (Expr::Raw(source), None) = (value, crate::search::own_noun(value)) else { return noun(value) };
    let start = source.split(|c: char| !c.is_alphanumeric() && !"_:".contains(c)).next().unwrap_or_default();
    match english::base_name(start) {
        _ if start == source && !start.starts_with(char::is_uppercase) => source.clone(),
        class if !class.starts_with(char::is_uppercase) => english::quoted(source.trim_matches(['\'', '"'])),
        class if source[start.len()..].starts_with('.') => english::with_article(class),
        class => class.to_owned(),
    }
}
