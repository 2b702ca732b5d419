//! A date or a time near another, as `Date.new` or `Time.local` spells it.

use crate::code::Expr;

/// So many months and days later. A day that not every month has is stepped over.
pub fn moved(moment: &Expr, months: i64, days: i64) -> Option<Expr> {
    let mut call = moment.call().filter(|call| matches!(call.name.as_str(), "new" | "local" | "utc"))?.clone();
    call.is_to_calendar().then_some(())?;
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
