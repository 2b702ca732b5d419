/// Each direction's name and abbreviation.
const COMPASS: [(&str, &str); 12] = [
    ("north", "n"),
    ("northeast", "ne"),
    ("east", "e"),
    ("southeast", "se"),
    ("south", "s"),
    ("southwest", "sw"),
    ("west", "w"),
    ("northwest", "nw"),
    ("up", "u"),
    ("down", "d"),
    ("in", "inside"),
    ("out", "outside"),
];

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Direction(usize);

impl Direction {
    pub fn parse(word: &str) -> Option<Self> {
        COMPASS.iter().position(|&(name, short)| word == name || word == short).map(Self)
    }

    pub fn name(self) -> &'static str {
        COMPASS[self.0].0
    }

    pub fn names<'a>() -> impl Iterator<Item = &'a str> {
        COMPASS.iter().map(|&(name, _)| name)
    }
}
