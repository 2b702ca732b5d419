//! The model that a name in the application's code stands for.

use super::{Application, Association, Model};
use crate::english::{self, is_among};

/// The last word of a name for a user.
const PEOPLE: &str =
    "actor viewer performer requester author owner creator editor approver reviewer assignee inviter by";
/// What a policy or a presenter calls the record that it is of.
const SUBJECTS: &str = "record object obj model resource";

impl Application {
    pub fn user_class(&self) -> &str {
        self.devise.as_deref().unwrap_or("User")
    }

    /// The class itself, or the model that it is named for, as a controller, a policy or a presenter is.
    pub fn model_behind(&self, class: &str) -> Option<&Model> {
        let name = english::snake_case(english::base_name(class));
        let about = || self.class_named(class, name.rsplit_once('_')?.0);
        self.model(class).or_else(|| self.model(about()?))
    }

    /// The same as `class_named`, and for a name that says only what its record is there for.
    pub fn class_meant(&self, owner: &str, name: &str) -> Option<&str> {
        let own = self.model_behind(owner);
        let in_role = || match name.rsplit('_').next()? {
            _ if own.is_some_and(|own| own.attribute(name).is_some()) => None,
            role if is_among(PEOPLE, role) => self.model(self.user_class()),
            _ => own.filter(|own| own.name != owner && is_among(SUBJECTS, name)),
        };
        self.class_named(own.map_or(owner, |model| &model.name), name).or_else(|| Some(&in_role()?.name))
    }

    /// The model that a name in one of a class's methods stands for: `author`, `orders`, `new_order`.
    pub fn class_named(&self, owner: &str, name: &str) -> Option<&str> {
        let associations = self.model(owner).map_or(&[][..], |own| &own.associations);
        let mut endings = [name].into_iter().chain(name.match_indices('_').map(|(at, _)| &name[at + 1..]));
        endings.find_map(|ending| {
            let noun = english::singular(ending);
            let is_named = |it: &&Association| it.name == ending || english::singular(&it.name) == noun;
            let named = || self.models.iter().find(|model| model.key == noun).map(|model| model.name.as_str());
            associations.iter().find(is_named).map(|association| association.class.as_str()).or_else(named)
        })
    }
}
