//! Other platforms, engines and users, for code that asks which one it runs on or as.

use super::Callers;
use crate::code::Expr;
use crate::ruby::{MethodId, Node};
use crate::search::invent::Inventor;
use crate::search::program::{Program, Stub};

const CONFIG: &str = "RbConfig::CONFIG";
const SYSTEMS: [&str; 7] = ["linux-gnu", "darwin23", "mingw32", "mswin32", "cygwin", "freebsd14.0", "solaris2.11"];
const PROCESSORS: [&str; 4] = ["x86_64", "aarch64", "i686", "powerpc64"];
const PLATFORMS: [&str; 7] =
    ["x86_64-linux", "arm64-darwin23", "x64-mingw32", "i386-mswin32", "java", "x86_64-cygwin", "amd64-freebsd14"];
const ENGINES: [&str; 4] = ["ruby", "jruby", "truffleruby", "rbx"];
/// The id of a user who is not root.
const USER: i64 = 1000;

/// A stub for each answer that the node may get.
fn stubs_for(node: &Node) -> Vec<Stub> {
    let named = |node: &Node| node.constant().map(|path| path.trim_start_matches("::").to_owned());
    let defining = |path: &str, values: &[&str]| values.iter().map(|it| Stub::defining(path, Expr::str(it))).collect();
    let configured = |key: &str, values: &[&str]| {
        let merged =
            |it: &str| Expr::constant(CONFIG).send("merge", [Expr::Hash(vec![(Expr::str(key), Expr::str(it))])]);
        values.iter().map(|it| Stub::defining(CONFIG, merged(it))).collect()
    };
    let Some(call) = node.call() else {
        return match named(node).as_deref() {
            Some(path @ "RUBY_PLATFORM") => defining(path, &PLATFORMS),
            Some(path @ "RUBY_ENGINE") => defining(path, &ENGINES),
            _ => Vec::new(),
        };
    };
    let (receiver, key) = (call.receiver.as_ref().and_then(named), call.args.first().and_then(Node::text));
    match (receiver.as_deref(), call.name.as_str(), key) {
        (Some(CONFIG), "[]", Some(key @ ("host_os" | "target_os"))) => configured(key, &SYSTEMS),
        (Some(CONFIG), "[]", Some(key @ ("host_cpu" | "target_cpu"))) => configured(key, &PROCESSORS),
        (Some("Gem"), name @ "win_platform?", _) => vec![Stub::new(Expr::constant("Gem"), name, Expr::Bool(true))],
        (Some("Process"), name @ ("uid" | "euid"), _) => {
            [USER, 0].map(|id| Stub::new(Expr::constant("Process"), name, Expr::Int(id))).into()
        }
        _ => Vec::new(),
    }
}

impl Callers<'_> {
    /// What a module keeps would outlive the stub, and mislead the examples that follow.
    pub(super) fn keep_answer(&self) -> bool {
        self.methods.iter().any(|method| self.keeps_answer(*method))
    }

    fn keeps_answer(&self, method: MethodId) -> bool {
        let method = &self.knowledge.index.methods[method];
        let is_on_module = self.knowledge.index.is_on_module(method);
        let lasts =
            |name: &str| name.starts_with("@@") || name.starts_with('$') || name.starts_with('@') && is_on_module;
        let is_kept = |node: &Node| node.writes().iter().filter_map(|write| write.target.variable()).any(lasts);
        method.body().is_some_and(|body| body.any(&is_kept))
    }
}

impl Inventor<'_> {
    /// The program on each platform that the methods which it entered may tell apart.
    pub fn on_platforms(&self, program: &Program) -> Vec<Program> {
        let (callers, mut stubs) = (Callers { knowledge: self.knowledge, methods: self.focus.clone() }, Vec::new());
        if callers.keep_answer() {
            return Vec::new();
        }
        for body in callers.methods.iter().filter_map(|id| self.knowledge.index.methods[*id].body()) {
            body.walk(&mut |node| stubs.extend(stubs_for(node)));
        }
        stubs.into_iter().filter_map(|stub| program.with_stub(stub)).collect()
    }
}

/// The name that it gives to the platform, the system, the engine or the user, if the stub is one of these.
pub fn platform_of(stub: &Stub) -> Option<(&'static str, &str)> {
    if stub.target == Expr::constant("Process") && matches!(stub.name.as_str(), "uid" | "euid") {
        return Some(("user", if stub.answer == Expr::Int(0) { "root" } else { "unprivileged" }));
    }
    match (stub.constant()?, &stub.answer) {
        ("RUBY_PLATFORM", name) => Some(("platform", name.text()?)),
        ("RUBY_ENGINE", name) => Some(("engine", name.text()?)),
        (CONFIG, merged) => {
            let pair = merged.call()?.args.first()?.value.children();
            let what = if pair.first()?.text()?.ends_with("cpu") { "processor" } else { "system" };
            Some((what, pair.get(1)?.text()?))
        }
        _ => None,
    }
}
