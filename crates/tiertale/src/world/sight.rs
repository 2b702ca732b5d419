//! What the player can see. The cost depends on the room, never on the size of the world.

use super::{Id, World};

impl World {
    pub fn has_light(&self) -> bool {
        let here = self.here();
        !self[here].is("dark") || self.on_show(here).into_iter().any(|id| self[id].is("lit"))
    }

    /// Everything that the player can refer to. In the dark that is what they carry, and the doors.
    pub fn in_sight(&self) -> Vec<Id> {
        let here = self.here();
        let mut found = if self.has_light() { self.on_show(here) } else { self.on_show(Id::PLAYER) };
        let doors = self[here].exits.iter().filter_map(|exit| exit.door).filter(|&door| !self[door].is("hidden"));
        found.extend(doors.chain([Id::PLAYER]));
        found.sort_unstable();
        found.dedup();
        found
    }

    pub fn unhidden_contents(&self, holder: Id) -> impl Iterator<Item = Id> {
        self[holder].contents.iter().copied().filter(|&id| !self[id].is("hidden"))
    }

    fn on_show(&self, holder: Id) -> Vec<Id> {
        let mut found = Vec::with_capacity(32);
        found.extend(self.unhidden_contents(holder));
        let mut next = 0;
        while let Some(&id) = found.get(next) {
            if !self[id].contents.is_empty() && self[id].shows_contents() {
                found.extend(self.unhidden_contents(id));
            }
            next += 1;
        }
        found
    }
}
