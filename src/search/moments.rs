//! Numbers that are seconds or milliseconds since 1970. A spec stops the clock in the local zone, so whether one comes
//! before that moment depends on the machine, unless they keep well clear of it.

use super::knowledge::Knowledge;
use super::lapse;
use crate::code::Expr;

const DAY: f64 = lapse::DAY as f64;
const USUAL_NOON_IN_UTC: f64 = 1_715_774_400.0;
/// Those at which a spec may stop the clock.
const STOPPED: std::ops::Range<f64> = 1.7e9..1.78e9;
const SCALES: [f64; 2] = [1.0, 1000.0];
const YEARS: std::ops::Range<i64> = 1500..2500;

pub fn is_about_now(number: f64) -> bool {
    let is_near =
        |seconds: f64| lapse::spans().chain([0]).any(|span| (seconds - USUAL_NOON_IN_UTC - span as f64).abs() < DAY);
    SCALES.iter().any(|scale| is_near(number / scale))
}

/// What is left, with either sign, when a small number is taken from the stopped clock.
pub fn is_age_of_epoch(seconds: f64) -> bool {
    STOPPED.contains(&seconds.abs())
}

/// Safely after the number and before it, if it may have come from the clock.
pub fn clear_of(knowledge: &Knowledge, number: f64) -> Option<[f64; 2]> {
    let reads_clock = ["now", "current", "today"].iter().any(|reader| knowledge.messages.contains(reader));
    let scale = SCALES.iter().find(|scale| reads_clock && STOPPED.contains(&(number / *scale)))?;
    Some([number + 2.0 * DAY * scale, number - 2.0 * DAY * scale])
}

/// A number that was meant for seconds may have landed in a year.
pub fn is_far_off(part: &Expr) -> bool {
    let call = part.call().filter(|it| it.args.len() > 2 && it.is_to_calendar());
    call.is_some_and(|it| matches!(it.args[0].value, Expr::Int(year) if !YEARS.contains(&year)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_moment_that_a_lapse_leads_to_is_one_to_keep_clear_of() {
        for seconds in lapse::spans().map(|span| USUAL_NOON_IN_UTC + span as f64) {
            assert!(STOPPED.contains(&seconds) && is_about_now(seconds + 3600.0), "{seconds}");
        }
        assert!(!is_about_now(USUAL_NOON_IN_UTC - 2.0 * DAY));
    }
}
