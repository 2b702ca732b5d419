//! Dates and times other than the usual ones, as `Date.new` or `Time.local` spells them.

use super::Inventor;
use crate::code::Expr;
use crate::search::program::Program;

const DETAILS: [&str; 9] = ["utc_offset", "gmt_offset", "gmtoff", "utc", "gmt", "zone", "usec", "nsec", "subsec"];

impl Inventor<'_> {
    /// Where the code looks at a zone or at less than a second: the first time in UTC, with a fraction, and with offsets.
    pub(super) fn with_detailed_times(&self, program: &Program) -> Vec<Program> {
        let asks = |method: &usize| self.knowledge.names_any(*method, &DETAILS);
        let is_time = |it: &Expr| it.call().is_some_and(|it| it.name == "local") && moved(it, 0, 0).is_some();
        let at = program.parts().into_iter().position(is_time);
        let Some(at) = at.filter(|_| self.knowledge.facts.rails.is_none() && self.focus.iter().any(asks)) else {
            return Vec::new();
        };
        let offset = |offset| ("new", vec![Expr::Int(0), Expr::Int(0), Expr::str(offset)]);
        let forms =
            [("utc", vec![]), ("utc", vec![Expr::Int(30), Expr::float(15.5)]), offset("-05:00"), offset("+05:30")];
        let noon = || [2024, 5, 15, 12].map(Expr::Int).into_iter();
        forms.map(|(name, rest)| program.with_part(at, Expr::constant("Time").send(name, noon().chain(rest)))).into()
    }
}

/// So many months and days later. A day that not every month has is stepped over.
pub fn moved(moment: &Expr, months: i64, days: i64) -> Option<Expr> {
    let mut call = moment.call().filter(|call| matches!(call.name.as_str(), "new" | "local" | "utc"))?.clone();
    matches!(call.receiver.as_ref()?, Expr::Const(class) if ["Date", "Time", "DateTime"].contains(&class.as_str()))
        .then_some(())?;
    let [year, month, day, ..] = &mut call.args[..] else { return None };
    let [y, m, d] = [&*year, month, day].map(|part| part.value.number().map(|number| number as i64));
    let (months, d) = match d? + days {
        ..1 => (months - 1, 28),
        29.. if days > 0 => (months + 1, 1),
        day => (months, if months == 0 { day } else { day.min(28) }),
    };
    let count = y? * 12 + m? - 1 + months;
    (year.value, month.value, day.value) = (Expr::Int(count / 12), Expr::Int(count % 12 + 1), Expr::Int(d));
    Some(call.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_moved_date_is_one_that_the_calendar_has() {
        let date = |parts: [i64; 3]| Expr::constant("Date").send("new", parts.map(Expr::Int));
        assert_eq!(moved(&date([2024, 1, 1]), 0, -1), Some(date([2023, 12, 28])));
        assert_eq!(moved(&date([2023, 2, 28]), 0, 1), Some(date([2023, 3, 1])));
        assert_eq!(moved(&date([2024, 2, 29]), 12, 0), Some(date([2025, 2, 28])));
        assert_eq!(moved(&date([2024, 5, 15]), 0, 1), Some(date([2024, 5, 16])));
    }
}
