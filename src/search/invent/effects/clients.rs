//! Where another library speaks to a server, its client is doubled, and no one has to speak its protocol.

use super::Callers;
use super::answers::double;
use crate::code::Expr;
use crate::english::{self, top_name};
use crate::probe::{KERNEL, Reply};
use crate::ruby::{Call, Kind, MethodDef, Node};
use crate::search::invent::stand_ins;
use crate::search::program::{Program, Stub};
use crate::search::stubs::{named, stubbed, yielding};
use std::collections::BTreeSet;

const MAX_CLIENTS: usize = 2;

pub fn is_on_socket((owner, name): &(String, String)) -> bool {
    owner.contains("Socket") || owner == "Addrinfo" || owner == KERNEL && name == "socket"
}

impl<'a> Callers<'a> {
    /// The call by which the error left the project, or the first of the chain that ends in it.
    fn leaving(&self, reply: &Reply) -> Option<(&'a MethodDef, &'a Call)> {
        let (.., called) = reply.error.as_ref()?.trail.last()?;
        let calls = self.at_error(reply).into_iter().filter_map(Node::call).filter(|call| !call.is_on_self());
        let is_caught = called.as_deref() == Some("method_missing");
        let call = calls.rev().find(|call| is_caught || Some(&call.name) == called.as_ref())?;
        let before = |call: &&'a Call| {
            let inner = call.receiver.as_ref()?.bare().call();
            inner.filter(|inner| !inner.is_on_self() && inner.name != "new" && inner.name != "[]")
        };
        Some((self.stopped(reply)?, std::iter::successors(Some(call), before).last()?))
    }

    /// The class of a gem's, or Ruby's client of name servers, that the node makes an object of.
    fn made_by(&self, node: &'a Node) -> Option<&'a str> {
        let class = node.bare().call().filter(|call| call.name == "new")?.receiver.as_ref()?.constant()?;
        let class = class.trim_start_matches("::");
        let is_foreign = self.knowledge.index.lookup(class, true, "new").is_none();
        (is_foreign && (self.knowledge.facts.gems.contains(top_name(class)) || class == "Resolv::DNS")).then_some(class)
    }

    /// The full name of a constant that the call is sent to, where a library answers it.
    fn foreign_target(&self, from: &MethodDef, call: &'a Call) -> Option<String> {
        let (index, path) = (self.knowledge.index, call.receiver.as_ref()?.constant()?);
        let name = index.resolve(path, &from.nesting).unwrap_or(path.trim_start_matches("::").to_owned());
        let is_foreign = match index.constant_value(path, &from.nesting) {
            Some((value, _)) => self.made_by(value).is_some() && !index.private_constants.contains(&name),
            None => {
                let is_library = !index.classes.contains_key(&name) || self.knowledge.facts.gems.contains(&name);
                is_library && index.lookup(&name, true, &call.name).is_none()
            }
        };
        is_foreign.then_some(name)
    }

    /// The double as it raises each error of the library that is rescued.
    pub(super) fn failing(&self, label: &str, made: &Expr, message: &str, library: &str) -> Vec<Expr> {
        let failing = |error| {
            let raising = Expr::function("raise", [Expr::constant(error).send("new", [Expr::str("boom")])]);
            stubbed(made.clone(), label, message, raising)
        };
        self.rescued_from(library).into_iter().map(failing).collect()
    }

    /// The double as it answers, and as it fails.
    fn clients(&self, label: &str, made: &Expr, message: &str, library: &str) -> Vec<Expr> {
        let failing = self.failing(label, made, message, library);
        [made.clone()].into_iter().chain(failing).map(|client| named(label, client)).collect()
    }

    fn clients_of(&self, class: &str, message: &str) -> Vec<Expr> {
        self.clients(&english::snake_case(english::base_name(class)), &double(class, []), message, top_name(class))
    }

    /// For a connection that a pool lends to a block.
    fn lending(&self, reply: &Reply) -> Option<Vec<Stub>> {
        let (knowledge, trail) = (self.knowledge, &reply.error.as_ref()?.trail);
        let (target, call) = trail.iter().rev().find_map(|(file, line, called)| {
            let from = knowledge.method_at(Some((*file, *line)))?;
            let calls = knowledge.calls_in(&[from]).into_iter().filter(|call| call.block.is_some());
            let is_on_trail = |call: &&Call| {
                let is_there = call.receiver.as_ref().is_some_and(|it| it.line == *line);
                is_there && (Some(&call.name) == called.as_ref() || trail.last().is_some_and(|it| it.1 == *line))
            };
            calls.filter(is_on_trail).find_map(|call| {
                let target = self.foreign_target(&knowledge.index.methods[from], call)?;
                let is_gems =
                    knowledge.facts.gems.contains(top_name(&target)) || knowledge.index.constants.contains_key(&target);
                let takes_one = call.literal_block().is_none_or(|(params, _)| params.len() == 1);
                (is_gems && takes_one).then_some((target, call))
            })
        })?;
        let message = self.leaving(reply).map_or("", |(_, call)| &call.name);
        let connections =
            self.clients("connection", &stand_ins::playing("Connection"), message, top_name(&target)).into_iter();
        Some(connections.map(|it| Stub::new(Expr::constant(&target), &call.name, yielding(vec![it], None))).collect())
    }

    /// For a client that connects when it is first asked. Those come first that the class itself makes.
    fn making(&self, reply: &Reply) -> Option<Vec<Stub>> {
        let (from, call) = self.leaving(reply)?;
        let holder = call.receiver.as_ref()?.bare();
        let holder =
            holder.variable().or(holder.call().map(|reader| reader.name.as_str()))?.trim_start_matches(['@', '$']);
        let mut classes = Vec::new();
        let makes = |id: &usize| self.knowledge.calls_in(&[*id]).iter().any(|call| call.name == "new");
        let methods = &self.knowledge.index.methods;
        for method in (0..methods.len()).filter(makes).map(|id| &methods[id]) {
            method.body().into_iter().for_each(|body| {
                body.walk(&mut |node| {
                    let is_held = |target: &Node| target.variable().is_some_and(|it| it.ends_with(holder));
                    let made = match &node.kind {
                        Kind::Assign { target, value, .. } if is_held(target) => self.made_by(value),
                        _ => self.made_by(node).filter(|_| method.name == holder || std::ptr::eq(method, from)),
                    };
                    classes.extend(made.map(|class| (method.owner != from.owner, class)));
                })
            });
        }
        classes.sort();
        let mut seen = BTreeSet::new();
        classes.retain(|(_, class)| seen.insert(*class));
        let stubs = classes.into_iter().take(MAX_CLIENTS).flat_map(|(_, class)| {
            self.clients_of(class, &call.name).into_iter().map(|client| Stub::new(Expr::constant(class), "new", client))
        });
        Some(stubs.collect()).filter(|stubs: &Vec<Stub>| !stubs.is_empty())
    }

    /// For a client that another class of the project keeps and hands out.
    fn providing(&self, reply: &Reply) -> Option<Vec<Stub>> {
        let (index, (from, call)) = (self.knowledge.index, self.leaving(reply)?);
        let holder = index.resolve(call.receiver.as_ref()?.constant()?, &from.nesting)?;
        let (described, mut class) = (&index.methods[*self.methods.first()?].owner, None);
        let reader = index.lookup(&holder, true, &call.name).filter(|_| !self.knowledge.are_kin(described, &holder))?;
        // What it makes before that, such as a logger, is for the client.
        for statement in index.methods[reader].body()?.statements().iter().rev() {
            statement.walk(&mut |node| class = class.or(self.made_by(node)));
        }
        let is_next = |next: &&Call| {
            next.receiver.as_ref().and_then(|it| it.bare().call()).is_some_and(|it| std::ptr::eq(it, call))
        };
        let message = self.at_error(reply).into_iter().filter_map(Node::call).find(is_next)?;
        let clients = self.clients_of(class?, &message.name).into_iter();
        Some(clients.map(|client| Stub::new(Expr::constant(&holder), &call.name, client)).collect())
    }

    /// For a function of the library, or a client that a constant holds.
    fn asking(&self, reply: &Reply) -> Option<Vec<Stub>> {
        let (from, call) = self.leaving(reply).filter(|(_, call)| call.block.is_none() && call.name != "new")?;
        let target = self.foreign_target(from, call).filter(|it| reply.effects.iter().all(|(owner, _)| owner != it))?;
        let failing = self.raisings(top_name(&target)).map(|it| Stub::new(Expr::constant(&target), &call.name, it));
        Some([Stub::isolating(&target, &call.name, self.first_answer(&call.name))].into_iter().chain(failing).collect())
    }
}

pub(super) fn at_client(callers: &Callers, program: &Program, reply: &Reply) -> Vec<Program> {
    let ways = [Callers::lending, Callers::asking, Callers::providing, Callers::making];
    let stubs = ways.into_iter().find_map(|way| way(callers, reply));
    stubs.into_iter().flatten().filter_map(|stub| program.with_stub(stub)).collect()
}

/// A library that speaks HTTP may want more of a response than can be guessed.
pub(super) fn at_function(callers: &Callers, program: &Program, reply: &Reply) -> Vec<Program> {
    let is_on_http = reply.effects.first().is_some_and(|(owner, _)| owner == "Net::HTTP");
    let stubs = is_on_http.then(|| callers.asking(reply)).flatten();
    stubs.into_iter().flatten().filter_map(|stub| program.with_stub(stub)).collect()
}
