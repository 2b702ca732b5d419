//! Doubles for another library: where it reaches the outside, and where it is optional and not installed.

use super::Callers;
use super::answers::double;
use super::http::REQUESTS;
use crate::code::Expr;
use crate::diagnostic::nearest;
use crate::english::{self, top_name};
use crate::probe::{Raised, Reply};
use crate::ruby::{Call, Kind, MethodDef, Node};
use crate::search::invent::{Inventor, missed_name};
use crate::search::knowledge::Knowledge;
use crate::search::program::{FOLDER, Program, Stub};
use crate::search::stubs::{named, stubbed, yielding};
use itertools::Itertools;

const MAKERS: [&str; 5] = ["new", "open", "connect", "start", "instance"];
/// Libraries for HTTP whose verbs give a `Response` of their own.
const CLIENTS: [&str; 6] = ["HTTParty", "Faraday", "RestClient", "Excon", "HTTP", "Typhoeus"];
/// Those whose `new` gives a `Connection` of their own.
const CONNECTING: [&str; 2] = ["Faraday", "Excon"];

impl<'a> Callers<'a> {
    /// The errors of a library that are rescued.
    pub(super) fn rescued_from(&self, library: &str) -> Vec<&'a str> {
        let mut errors = Vec::new();
        for body in self.methods.iter().filter_map(|id| self.knowledge.index.methods[*id].body()) {
            body.walk(&mut |node| {
                let Kind::Begin(begin) = &node.kind else { return };
                let named = begin.rescues.iter().filter_map(|arm| arm.tests.first()?.constant());
                errors.extend(named.map(|path| path.trim_start_matches("::")).filter(|path| top_name(path) == library));
            });
        }
        errors
    }

    /// An answer that raises each of them.
    pub(super) fn raisings(&self, library: &str) -> impl Iterator<Item = Expr> + use<'a> {
        self.rescued_from(library).into_iter().map(|error| Expr::function("raise", [Expr::constant(error)]))
    }

    /// Where Faraday is given a block, the answer that lets that fill in the request.
    fn after_block(&self, request: &Call, library: &str, response: Expr) -> Option<Expr> {
        let (_, body) = request.literal_block().filter(|(params, _)| params.len() == 1 && library == "Faraday")?;
        let is_sent = |name: &str| body.is_some_and(|it| it.any(&|node| node.call().is_some_and(|it| it.name == name)));
        let table = |name| (name, named(&format!("request_{name}"), Expr::Hash(Vec::new())));
        let options = ("options", Expr::constant("Faraday::RequestOptions").send("new", []));
        let answers = [table("headers"), table("params"), options, ("url", Expr::Nil), ("body=", Expr::Nil)];
        let double = double("Faraday::Request", answers.into_iter().filter(|(name, _)| is_sent(name)));
        Some(yielding(vec![named("request", double)], Some(response)))
    }

    /// What `URI.open` gives or raises.
    fn downloads(&self) -> Vec<Expr> {
        let stream = |body: Expr| Expr::constant("StringIO").send("new", [body]);
        let error = Expr::constant("OpenURI::HTTPError").send("new", [Expr::str("404 Not Found"), Expr::Nil]);
        let served = self.bodies().into_iter().map(|body| self.given("URI", "open", stream(body)));
        served.chain([Expr::function("raise", [error])]).collect()
    }

    /// The methods of a constant that `defined?` asks after.
    fn found_defined(&self, path: &str) -> Vec<&'a str> {
        let (mut names, is_it) =
            (Vec::new(), |it: &Node| it.constant().map(|it| it.trim_start_matches("::")) == Some(path));
        for body in self.methods.iter().filter_map(|id| self.knowledge.index.methods[*id].body()) {
            body.walk(&mut |node| {
                let Kind::Defined(inner) = &node.kind else { return };
                let call = inner.bare().call().filter(|call| call.receiver.as_ref().is_some_and(is_it));
                names.extend(call.map(|call| call.name.as_str()));
            });
        }
        names
    }

    /// What the double of an absent library answers to a message whose result is used.
    pub(super) fn answer_of_class(&self, path: &str, name: &str) -> Expr {
        match (path, name) {
            ("Rails", "root" | "public_path") if is_absent(self.knowledge, "Pathname") => Expr::name(FOLDER),
            ("Rails", "root" | "public_path") => Expr::constant("Pathname").send("new", [Expr::name(FOLDER)]),
            ("Rails", "env") if self.knowledge.answer(None, name).methods.is_empty() => Expr::str("test"),
            _ => self.first_answer(name),
        }
    }

    /// The nodes that start on the line which the error left the project by.
    pub(super) fn at_error(&self, reply: &Reply) -> Vec<&'a Node> {
        reply.error.as_ref().map(|error| self.at(error)).unwrap_or_default()
    }

    fn at(&self, error: &Raised) -> Vec<&'a Node> {
        let (place, mut nodes) = (error.place, Vec::new());
        let body = self.knowledge.method_at(place).and_then(|id| self.knowledge.index.methods[id].body());
        let is_there = |node: &Node| place.is_some_and(|(_, line)| node.line == line);
        body.into_iter().for_each(|body| body.walk(&mut |node| nodes.extend(is_there(node).then_some(node))));
        nodes
    }
}

/// Where a library met the effect, the project's call into it is stubbed, and not the library's insides.
pub(super) fn at_boundary(callers: &Callers, program: &Program, reply: &Reply) -> Vec<Program> {
    let (knowledge, nodes) = (callers.knowledge, callers.at_error(reply));
    let calls = || nodes.iter().filter_map(|node| node.call());
    let is_direct = |(owner, name): &(String, String)| {
        let is_on_owner =
            |call: &Call| call.receiver.as_ref().and_then(|it| it.constant()).is_none_or(|it| it.ends_with(owner));
        calls().any(|call| call.name == name.trim_start_matches('#') && (call.name != "new" || is_on_owner(call)))
    };
    if reply.effects.first().is_none_or(is_direct) {
        return Vec::new();
    }
    let stubs = calls().find_map(|call| {
        let class = call.receiver.as_ref()?.constant()?.trim_start_matches("::");
        let is_foreign = knowledge.facts.constants.contains(top_name(class)) && !is_own(knowledge, class);
        let made = match call.name.as_str() {
            _ if !is_foreign || reply.effects.iter().any(|(owner, _)| owner == class) => return None,
            "open" if class == "URI" => callers.downloads(),
            name if MAKERS.contains(&name) => {
                vec![callers.given(
                    class,
                    name,
                    named(&english::snake_case(english::base_name(class)), double(class, [])),
                )]
            }
            name if REQUESTS.contains(&name) && CLIENTS.contains(&top_name(class)) => {
                let responses = callers.responses_of(top_name(class)).into_iter();
                let answers = responses.map(|it| callers.after_block(call, top_name(class), it.clone()).unwrap_or(it));
                answers.chain(callers.raisings(top_name(class))).collect()
            }
            _ => return None,
        };
        Some(made.into_iter().map(|answer| Stub::new(Expr::constant(class), &call.name, answer)))
    });
    let stubs = stubs.map(Vec::from_iter).or_else(|| through_httparty(callers, reply));
    let stubs = stubs.or_else(|| calls().find_map(|call| on_connection(callers, call, reply)));
    stubs.into_iter().flatten().filter_map(|stub| program.with_stub(stub)).collect()
}

/// A class that includes HTTParty has the verbs itself, and is not to be stubbed. Each verb performs a request.
fn through_httparty(callers: &Callers, reply: &Reply) -> Option<Vec<Stub>> {
    let class = callers.knowledge.classes.get(callers.stopped(reply)?.owner.as_str())?;
    class.ancestors.iter().find(|it| *it == "HTTParty" && reply.effects.iter().any(|it| it.0 == "Net::HTTP"))?;
    let stub = |response: Expr| {
        let request = named("request", double("HTTParty::Request", [("perform", response)]));
        Stub::new(Expr::constant("HTTParty::Request"), "new", request)
    };
    Some(callers.responses_of("HTTParty").into_iter().map(stub).collect())
}

/// For a request through an object that the project gets from an HTTP library: stubs of what gives that object.
fn on_connection(callers: &Callers, request: &Call, reply: &Reply) -> Option<Vec<Stub>> {
    let is_sent = matches!(request.name.as_str(), "send" | "public_send");
    let verb = if is_sent { reply.error.as_ref()?.trail.last()?.2.as_deref()? } else { &request.name };
    (REQUESTS.contains(&verb) || verb == "run_request").then_some(())?;
    request.receiver.as_ref().filter(|receiver| receiver.constant().is_none())?;
    callers.calls_on("Net::HTTP").is_empty().then_some(())?;
    let made = callers.knowledge.calls_on_constants().filter(|(_, call)| call.name == "new");
    let makers: Vec<&str> = made.map(|(path, _)| path).collect();
    let is_used = |library: &&str| makers.iter().any(|it| it == library || *it == format!("{library}::Connection"));
    let library = CONNECTING.into_iter().find(is_used)?;
    let class = format!("{library}::Connection");
    let maker = Expr::constant(if makers.contains(&library) { library } else { &class });
    let stub = |connection: Expr| Stub::new(maker.clone(), "new", named("connection", connection));
    let answered = callers.responses_of(library).into_iter().map(|response| {
        let yielding = callers.after_block(request, library, response.clone());
        yielding.map_or(double(&class, [(verb, response)]), |it| stubbed(double(&class, []), "connection", verb, it))
    });
    let failing = callers.failing("connection", &double(&class, []), verb, library);
    Some(answered.chain(failing).map(stub).collect())
}

/// No stream stands in for a socket of the project's own class, so what opens that is stubbed, the outermost first.
pub(super) fn at_opener(callers: &Callers, program: &Program, reply: &Reply) -> Vec<Program> {
    let knowledge = callers.knowledge;
    let is_socket = |class: &str| {
        knowledge.classes.get(class).is_some_and(|it| it.own && it.ancestors.iter().any(|it| it == "BasicSocket"))
    };
    let entered = || callers.methods.iter().map(|id| &knowledge.index.methods[*id]);
    let is_opening = reply.effects.first().is_some_and(|(owner, _)| owner.contains("Socket"));
    if !is_opening || !entered().any(|method| is_socket(&method.owner)) {
        return Vec::new();
    }
    let is_described = |class: &str| program.receiver.iter().any(|it| it.any(&|part| *part == Expr::constant(class)));
    let mut openers: Vec<_> = entered()
        .filter(|it| it.on_class && it.name != "new" && MAKERS.contains(&it.name.as_str()) && !is_described(&it.owner))
        .filter(|it| knowledge.classes.get(it.owner.as_str()).is_some_and(|class| !class.module))
        .collect();
    openers.sort_by_key(|method| is_socket(&method.owner));
    let stub = |method: &MethodDef| {
        let made = named(if is_socket(&method.owner) { "socket" } else { "connection" }, double(&method.owner, []));
        Stub::new(Expr::constant(&method.owner), &method.name, made)
    };
    openers.into_iter().filter_map(|method| program.with_stub(stub(method))).collect()
}

/// A constant that nothing shows to be optional may be a slip of the pen, which a stub would hide.
pub(super) fn with_missed_constant(callers: &Callers, program: &Program, reply: &Reply, name: &str) -> Vec<Program> {
    let knowledge = callers.knowledge;
    let is_stubbed =
        |path: &str| program.stubs.iter().any(|stub| stub.constant().map(top_name) == Some(top_name(path)));
    let is_missed = |path: &&str| match top_name(path) == name {
        true => is_absent(knowledge, path) && knowledge.optional.contains(&name.replace('_', "").to_lowercase()),
        false => {
            is_stubbed(path)
                && !knowledge.index.classes.contains_key(top_name(path))
                && path.split("::").any(|part| part == name)
        }
    };
    let nodes = callers.at_error(reply);
    let path = nodes.iter().filter_map(|node| Some(node.constant()?.trim_start_matches("::"))).find(is_missed);
    let path = path.or_else(|| left_to_others(callers, name));
    path.map(|path| with_constant(callers, program, path)).unwrap_or_default()
}

/// A path in the project's own namespace that it names more than once, and that a plugin or an application defines.
fn left_to_others<'a>(callers: &Callers<'a>, name: &str) -> Option<&'a str> {
    let index = callers.knowledge.index;
    let is_missed = |path: &&str| {
        let is_inside =
            path.rsplit_once("::").is_some_and(|(outer, own)| own == name && index.classes.contains_key(outer));
        is_inside && !index.classes.contains_key(*path) && !index.constants.contains_key(*path)
    };
    callers.knowledge.calls_on_constants().map(|(path, _)| path).filter(is_missed).nth(1)
}

pub(super) fn with_constant(callers: &Callers, program: &Program, path: &str) -> Vec<Program> {
    let (base, class) = (english::base_name(path), Expr::constant("Class"));
    let mut calls = callers.calls_on(path);
    if calls.is_empty() {
        calls.extend(callers.knowledge.calls_on_constants().filter(|(on, _)| *on == path).map(|(_, call)| call));
    }
    // What a method gives out is called elsewhere, by another name.
    let gives_it = |method: &MethodDef| {
        let last = method.body().and_then(|body| body.statements().last()?.constant());
        last.is_some_and(|it| it.trim_start_matches("::") == path)
    };
    let is_given_out = !base.ends_with("Error") && callers.knowledge.index.methods.iter().any(gives_it);
    let is_called = is_given_out || calls.iter().any(|call| call.name != "===");
    let is_table = !calls.is_empty() && base == base.to_uppercase() && calls.iter().all(|call| call.name == "[]");
    let value = if is_called && is_table {
        Expr::Hash(Vec::new())
    } else if is_called {
        let made = named(&english::snake_case(base), Expr::function("instance_double", [Expr::str(path)]));
        let makers = MAKERS.into_iter().filter(|name| calls.iter().any(|call| call.name == *name));
        let asked = calls.iter().filter(|call| call.name == "respond_to?").filter_map(|call| call.args.first()?.text());
        let asked = asked.chain(callers.found_defined(path)).filter(|name| !MAKERS.contains(name));
        let asked = asked.sorted().dedup().map(|name| (name, callers.answer_of_class(path, name)));
        let mut class = double(path, makers.map(|name| (name, made.clone())).chain(asked));
        // RSpec would check the double against a module that has the name.
        let name =
            if callers.knowledge.facts.constants.contains(path) { format!("Fake{path}") } else { path.to_owned() };
        if let Expr::Call(call) = &mut class {
            (call.name, call.args[0].value) = ("class_double".into(), Expr::Str(name));
        }
        named(&format!("{}_class", english::snake_case(base)), class)
    } else if base.ends_with("Error") {
        class.send("new", [Expr::constant("StandardError")])
    } else if base.ends_with("VERSION") {
        Expr::str("1.0.0")
    } else {
        class.send("new", [])
    };
    program.with_stub(Stub::defining(path, value)).into_iter().collect()
}

pub(super) fn is_absent(knowledge: &Knowledge, path: &str) -> bool {
    !knowledge.facts.constants.contains(top_name(path))
}

/// By the end of its name, as the code may name it from inside a module.
pub(super) fn is_own(knowledge: &Knowledge, class: &str) -> bool {
    let is_it = |name: &str| name == class || name.strip_suffix(class).is_some_and(|outer| outer.ends_with("::"));
    knowledge.facts.classes.iter().any(|it| it.own && is_it(&it.name))
}

/// Whether it is there, and of Ruby or of another library.
pub(super) fn is_foreign(knowledge: &Knowledge, path: &str) -> bool {
    !is_absent(knowledge, path) && !is_own(knowledge, top_name(path))
}

impl Inventor<'_> {
    /// The last resort for a path that is named once. It is no slip of the pen if no constant has nearly that name.
    pub(in crate::search::invent) fn with_foreign_constant(&self, program: &Program, error: &Raised) -> Vec<Program> {
        let (knowledge, methods) = (self.knowledge, Vec::from_iter(self.knowledge.method_at(error.place)));
        let own = knowledge.index.classes.keys().chain(knowledge.index.constants.keys());
        let known = own.map(|path| english::base_name(path)).chain(knowledge.facts.constants.iter().map(|it| &**it));
        let is_foreign = |name: &String| name.starts_with(char::is_uppercase) && nearest(name, known).is_none();
        let Some(name) = missed_name(error).filter(is_foreign) else { return Vec::new() };
        let callers = Callers { knowledge, methods };
        let mut paths =
            callers.at(error).into_iter().filter_map(|node| Some(node.constant()?.trim_start_matches("::")));
        let path = paths.find(|path| path.contains("::") && path.split("::").any(|part| part == name));
        path.map(|path| with_constant(&callers, program, path)).unwrap_or_default()
    }
}
