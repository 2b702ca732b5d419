//! Time that passes between the set-up and the call, for code that lets things expire.

use super::program::Stub;
use crate::code::Expr;
use std::sync::LazyLock;

pub const DAY: i64 = 86_400;
/// Each in seconds and in words, with what `Time.local` is then given.
const SPANS: [(i64, &str, &[i64]); 5] = [
    (120, "2 minutes", &[2024, 5, 15, 12, 2]),
    (7200, "2 hours", &[2024, 5, 15, 14]),
    (2 * DAY, "2 days", &[2024, 5, 17, 12]),
    (61 * DAY, "2 months", &[2024, 7, 15, 12]),
    (730 * DAY, "2 years", &[2026, 5, 15, 12]),
];
/// The notes by which a reply says that a clock was read.
const CLOCKS: [&str; 3] = ["now", "today", "stopwatch"];
pub const STOPWATCH_START: f64 = 100.0;

/// In seconds.
pub fn spans() -> impl Iterator<Item = i64> {
    SPANS.into_iter().map(|(seconds, ..)| seconds)
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lapse {
    pub clock: &'static str,
    span: usize,
}

impl Lapse {
    /// The shortest first.
    pub fn all() -> impl Iterator<Item = Self> {
        let all = (0..SPANS.len()).flat_map(|span| CLOCKS.map(|clock| Self { clock, span }));
        all.filter(|it| it.clock != "today" || SPANS[it.span].0 >= DAY)
    }

    pub fn of(step: &Expr) -> Option<Self> {
        static STEPS: LazyLock<Vec<(Lapse, Expr)>> = LazyLock::new(|| Lapse::all().map(|it| (it, it.step())).collect());
        matches!(step, Expr::Raw(_)).then_some(())?;
        STEPS.iter().find(|(_, known)| known == step).map(|(lapse, _)| *lapse)
    }

    /// It has no parts, so that the search leaves it as its words have it.
    pub fn step(self) -> Expr {
        Expr::Raw(self.statement().to_string())
    }

    pub fn statement(self) -> Expr {
        let (seconds, _, moment) = SPANS[self.span];
        let moment = moment.iter().copied().map(Expr::Int);
        let (class, reader, answer) = match self.clock {
            "now" => ("Time", "now", Expr::constant("Time").send("local", moment)),
            "today" => ("Date", "today", Expr::constant("Date").send("new", moment.take(3))),
            _ => ("Process", "clock_gettime", Expr::float(STOPWATCH_START + seconds as f64)),
        };
        Stub::new(Expr::constant(class), reader, answer).statement()
    }

    pub fn clause(self) -> String {
        format!("{} have passed", SPANS[self.span].1)
    }

    /// The same with less time.
    pub fn shorter(self) -> impl Iterator<Item = Self> {
        Self::all().filter(move |it| it.clock == self.clock && it.span < self.span)
    }
}
