//! The values that inner calls were given, as source.

use super::knowledge::{self, Knowledge};
use crate::code::{Call, Expr};
use crate::probe::Value;

/// Source that builds a value which an inner call was given.
pub fn rebuilt(knowledge: &Knowledge, value: &Value) -> Option<Expr> {
    let all = |values: &[Value]| values.iter().map(|value| rebuilt(knowledge, value)).collect::<Vec<_>>();
    Some(match value {
        Value::Array(items) => Expr::Array(all(items).into_iter().collect::<Option<_>>()?),
        Value::Hash(pairs) => {
            Expr::Hash(pairs.iter().filter_map(|(key, value)| key.literal().zip(rebuilt(knowledge, value))).collect())
        }
        Value::Made { class, constructor, args } => {
            let (definition, mut values) = (&knowledge.index.methods[*constructor], all(args));
            for at in (0..values.len()).rev() {
                let param = definition.def.params.get(at)?;
                match (&values[at], param.default.is_some() || param.kind != crate::ruby::ParamKind::Positional) {
                    (None, false) => return None,
                    (value, true)
                        if values[at + 1..].iter().all(Option::is_none)
                            && *value == knowledge.default_of(*constructor, at) =>
                    {
                        values[at] = None
                    }
                    _ => {}
                }
            }
            Call::new(Some(Expr::constant(class)), "new", knowledge::arguments(definition, values)).into()
        }
        _ => lasting(value)?,
    })
}

/// The value as source, if another run would have it too.
pub fn lasting(value: &Value) -> Option<Expr> {
    value.literal().filter(|literal| !is_of_one_run(literal))
}

/// An address or a temporary path differs from run to run, so no input may be made of one.
pub fn is_of_one_run(value: &Expr) -> bool {
    const SIGNS: [&str; 5] = ["whenwith", "Whenwith", "WHENWITH", ":0x", "0x0000"];
    value.any(&|part| part.text().is_some_and(|text| SIGNS.iter().any(|sign| text.contains(sign))))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_learnt_from_the_path_of_the_sandbox() {
        let built = |path| Expr::constant("Shelf").send("new", [Expr::str(path)]);
        assert!(is_of_one_run(&built("/tmp/whenwith-480392716455/whenwith-019283746501/tmp/spare")));
        assert!(is_of_one_run(&built("WHENWITH_480392716455")));
        assert!(!is_of_one_run(&built("/var/lib/shelf")));
    }
}
