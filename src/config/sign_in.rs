//! The `rails` section of the configuration: Ruby that says how a request spec signs in.

use crate::yaml::{Checker, Fields};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct SignIn {
    /// Builds the user.
    pub user: Option<String>,
    /// Signs `user` in.
    pub sign_in: Option<String>,
    /// Gives `user` the right to act.
    pub permit: Option<String>,
}

impl SignIn {
    pub fn read(check: &mut Checker, outer: &mut Fields) -> Option<Self> {
        let mut fields = check.fields(outer.get("rails")?, "`rails`")?;
        let mut ruby = |key| check.text(&mut fields, key).map(|text| text.trim().to_owned());
        let settings = Self { user: ruby("user"), sign_in: ruby("sign_in"), permit: ruby("permit") };
        check.deny_rest(fields);
        Some(settings)
    }

    /// The methods that request specs call, as Ruby.
    pub fn methods(&self) -> Vec<String> {
        let method = |(name, body): (&str, &Option<String>)| {
            let lines: String =
                body.as_ref()?.lines().map(|line| format!("    {line}").trim_end().to_owned() + "\n").collect();
            Some(format!("  def {name}(user)\n{lines}  end\n"))
        };
        [("sign_in", &self.sign_in), ("permit", &self.permit)].into_iter().filter_map(method).collect()
    }
}
