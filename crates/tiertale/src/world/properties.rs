use super::Value;

/// An entity has a handful of these, so a scan that compares lengths first beats a map.
#[derive(Clone, Debug, Default)]
pub struct Properties(Vec<(String, Value)>);

impl Properties {
    #[inline]
    pub fn get(&self, name: &str) -> Option<&Value> {
        self.0.iter().find(|(known, _)| known == name).map(|(_, value)| value)
    }

    /// Sets or removes a property, and returns its old value.
    pub fn replace(&mut self, name: &str, value: Option<Value>) -> Option<Value> {
        let old = self.0.iter().position(|(known, _)| known == name).map(|at| self.0.swap_remove(at));
        let (kept_name, old) = old.unzip();
        self.0.extend(value.map(|value| (kept_name.unwrap_or_else(|| name.to_owned()), value)));
        old
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.0.iter().map(|(name, value)| (name.as_str(), value))
    }
}
