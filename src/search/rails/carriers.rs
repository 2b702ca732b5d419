//! What Rails hands to code in the place of a plain value: a form's params, and an upload.

use super::requests::Keys;
use crate::code::Expr;
use crate::english::is_among;
use crate::rails::Upload;
use crate::search::Inventor;

fn parameters(hash: Expr) -> Expr {
    Expr::constant("ActionController::Parameters").send("new", [hash])
}

/// The one that answers a message which the value does not.
pub(super) fn answering(value: &Expr, message: &str) -> Option<Expr> {
    match value {
        Expr::Hash(_) if is_among("to_unsafe_h to_unsafe_hash permit permitted?", message) => {
            Some(parameters(value.clone()))
        }
        _ => is_among("original_filename content_type tempfile", message).then(Upload::usual),
    }
}

impl Inventor<'_> {
    /// Params with the fields that the class permits, if it permits any.
    pub(super) fn permitted_params(&mut self) -> Option<Expr> {
        let (application, index) = (self.application()?, self.knowledge.index);
        let Keys { permitted, required, .. } =
            self.keys(&index.classes.get(&index.methods[self.method].owner)?.methods);
        permitted.first()?;
        let model = required.first().and_then(|key| application.models.iter().find(|model| model.key == *key));
        let is_needed = |name: &String| model.is_some_and(|it| it.invalid.iter().any(|(own, ..)| own == name));
        let mut fields = Vec::new();
        for name in permitted.iter().filter(|name| is_needed(name) || **name == permitted[0]) {
            let usual = model.and_then(|model| model.attribute(name)?.usual());
            fields.push((
                Expr::sym(name),
                usual.unwrap_or_else(|| self.named_value(name, &self.knowledge.named(name), 1)),
            ));
        }
        let form = Expr::Hash(fields);
        Some(parameters(required.first().map_or(form.clone(), |key| Expr::Hash(vec![(Expr::sym(key), form)]))))
    }
}
