//! A moment near the present, as an input. It is written from the stopped clock, as no number of seconds since 1970 is that
//! near in every zone, and as `Time.now - 60` says what a date would hide.

use super::lapse::DAY;
use crate::code::Expr;

const UNITS: [(i64, &str); 4] = [(DAY, "day"), (3600, "hour"), (60, "minute"), (1, "second")];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Time,
    Seconds,
    /// The seconds as a text.
    Digits,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recent {
    pub form: Form,
    /// In seconds. The past is negative.
    pub offset: i64,
}

impl Recent {
    pub fn of(value: &Expr) -> Option<Self> {
        let Expr::Raw(source) = value else { return None };
        source.trim_start_matches('(').starts_with("Time.now").then_some(())?;
        let number: String = source.chars().filter(|it| it.is_ascii_digit() || *it == '-').collect();
        let offset = number.parse().unwrap_or(0);
        [Form::Time, Form::Seconds, Form::Digits]
            .map(|form| Self { form, offset })
            .into_iter()
            .find(|it| it.value() == *value)
    }

    /// It has no parts, so that the search leaves it as its words have it.
    pub fn value(self) -> Expr {
        let now = if self.form == Form::Time { "Time.now" } else { "Time.now.to_i" };
        let moved = format!("{now} {} {}", if self.offset < 0 { '-' } else { '+' }, Expr::Int(self.offset.abs()));
        Expr::Raw(match (self.form, self.offset) {
            (Form::Digits, 0) => format!("{now}.to_s"),
            (Form::Digits, _) => format!("({moved}).to_s"),
            (_, 0) => now.to_owned(),
            _ => moved,
        })
    }

    pub fn noun(self) -> String {
        let seconds = self.offset.abs();
        let Some((length, unit)) = UNITS.into_iter().find(|(length, _)| seconds != 0 && seconds % length == 0) else {
            return "the current time".into();
        };
        let (plural, side) =
            (if seconds == length { "" } else { "s" }, if self.offset < 0 { "ago" } else { "from now" });
        format!("{} {unit}{plural} {side}", seconds / length)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_moment_is_read_back_from_its_source_and_has_words() {
        let cases = [
            (Form::Time, -7200, "Time.now - 7200", "2 hours ago"),
            (Form::Seconds, DAY, "Time.now.to_i + 86_400", "1 day from now"),
            (Form::Digits, -301, "(Time.now.to_i - 301).to_s", "301 seconds ago"),
            (Form::Digits, 0, "Time.now.to_i.to_s", "the current time"),
        ];
        for (form, offset, source, words) in cases {
            let moment = Recent { form, offset };
            assert_eq!((Recent::of(&Expr::Raw(source.into())), moment.noun().as_str()), (Some(moment), words));
        }
        assert_eq!(Recent::of(&Expr::Raw("Time.now.utc - 5".into())), None);
    }
}
