//! A file that a form has sent, as a spec makes one.

use crate::code::{Arg, Call, Expr};

const CLASS: &str = "Rack::Test::UploadedFile";

pub struct Upload<'e> {
    pub content: &'e Expr,
    pub name: &'e Expr,
}

impl<'e> Upload<'e> {
    pub fn usual() -> Expr {
        let content = Expr::constant("StringIO").send("new", [Expr::str("Some notes")]);
        let args = [content, Expr::str("text/plain")].map(Arg::positional).into_iter();
        let args = args.chain([Arg::keyword("original_filename", Expr::str("notes.txt"))]);
        Call::new(Some(Expr::constant(CLASS)), "new", args.collect()).into()
    }

    pub fn of(value: &'e Expr) -> Option<Self> {
        let call = value.call().filter(|call| call.receiver == Some(Expr::constant(CLASS)))?;
        let [stream, _, name] = &call.args[..] else { return None };
        Some(Self { content: &stream.value.call()?.args.first()?.value, name: &name.value })
    }
}
