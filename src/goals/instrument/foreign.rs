//! Tells the agent of each message by which the code changes what another library keeps for the whole process.

use super::{Frame, Rewriter, is_wrappable_argument};
use crate::code::is_identifier;
use crate::english::{is_among, top_name};
use crate::ruby::{Call, Kind, Node};

/// These have guards of their own.
const GUARDED: &str = "ENV ARGV Encoding GC Process File FileUtils Dir";
const KEYED: &str = "[]= thread_variable_set";
const FILLING: &str =
    "<< push unshift prepend append add concat insert delete delete_if clear store update merge! replace";
/// The first words of the commands that have no way back.
const COMMANDS: &str = "register unregister subscribe unsubscribe configure";
const OTHER_COMMANDS: &str = "store_translations inflections";

impl Rewriter<'_> {
    /// What goes before the receiver, and whether the first argument is to be wrapped too.
    /// `message` is the call's own, or the writer where the call is the target of an assignment.
    pub(super) fn foreign_change(&self, call: &Call, message: &str, frame: Frame) -> Option<(String, bool)> {
        let holder = call.receiver.as_ref()?;
        let source = || self.foreign_holder(holder, frame).or_else(|| self.foreign_alias(holder, frame));
        let is_word = is_identifier(message.trim_end_matches(['=', '!']));
        let kind = match message {
            _ if is_among(KEYED, message) => {
                call.args.first().filter(|key| is_wrappable_argument(key))?;
                return Some((format!("$__w.g('{}',:{message},(", source()?), true));
            }
            _ if is_word && message.ends_with('=') => "setting",
            _ if is_among(FILLING, message) => "filling",
            _ if call.args.is_empty() && call.block.is_none() => return None,
            _ if is_among(OTHER_COMMANDS, message) && (message != "inflections" || call.block.is_some()) => "command",
            _ if is_word && is_among(COMMANDS, message.split(['_', '!']).next()?) => "command",
            _ => return None,
        };
        Some((format!("$__w.f('{}',:{message},:{kind},(", source()?), false))
    }

    /// The same for the target of an assignment, all of whose parts it visits.
    pub(super) fn foreign_target(&mut self, target: &Node, frame: Frame) -> Option<()> {
        let call = target.call()?;
        let message = format!("{}=", call.name.trim_end_matches('='));
        let ((opening, is_keyed), receiver) = self.foreign_change(call, &message, frame).zip(call.receiver.as_ref())?;
        self.wrap(receiver, opening, "))", |this| this.visit(receiver, frame));
        for (position, argument) in call.args.iter().enumerate() {
            match is_keyed && position == 0 {
                true => self.foreign_key(argument, frame),
                false => self.visit(argument, frame),
            }
        }
        Some(())
    }

    pub(super) fn foreign_key(&mut self, key: &Node, frame: Frame) {
        self.wrap(key, "$__w.i((".into(), "))", |this| this.visit(key, frame))
    }

    /// The source of a constant that is not the project's, or of a chain of readers from one.
    fn foreign_holder(&self, node: &Node, frame: Frame) -> Option<String> {
        match &node.kind {
            Kind::Const(path) => {
                let nesting = &self.index.methods[frame.method?].nesting;
                let is_foreign = self.index.resolve(path, nesting).is_none() && !is_among(GUARDED, top_name(path));
                let path = path.trim_start_matches("::");
                (is_foreign && crate::code::is_constant_path(path)).then(|| path.to_owned())
            }
            Kind::Call(reader) if reader.args.is_empty() && reader.block.is_none() && reader.name != "new" => {
                let holder = self.foreign_holder(reader.receiver.as_ref()?, frame)?;
                is_identifier(&reader.name).then(|| format!("{holder}.{}", reader.name))
            }
            _ => None,
        }
    }

    /// The same for a local variable that its method sets to one.
    fn foreign_alias(&self, node: &Node, frame: Frame) -> Option<String> {
        let (name, mut found) = (node.variable().filter(|name| is_identifier(name))?, None);
        self.index.methods[frame.method?].body()?.each_write(&mut |write| {
            if found.is_none() && write.target.variable() == Some(name) && write.operator.is_empty() {
                found = self.foreign_holder(write.value, frame);
            }
        });
        found
    }
}
