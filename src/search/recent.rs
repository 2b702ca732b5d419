//! A moment near the present, as an input. It is written from the stopped clock, as no number of seconds since 1970 is that
//! near in every zone, and as `Time.now - 60` says what a date would hide.

use super::lapse::DAY;
use crate::code::Expr;

const MILLISECONDS: &str = "Time.now.to_i * 1000";
/// In milliseconds.
const UNITS: [(i64, &str); 5] =
    [(DAY * 1000, "day"), (3_600_000, "hour"), (60_000, "minute"), (1000, "second"), (1, "millisecond")];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Form {
    Time,
    Seconds,
    /// The seconds as a text.
    Digits,
    Milliseconds,
}

impl Form {
    /// How many of its units make a second.
    pub fn scale(self) -> i64 {
        if self == Self::Milliseconds { 1000 } else { 1 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Recent {
    pub form: Form,
    /// In the form's units. The past is negative.
    pub offset: i64,
}

impl Recent {
    pub fn of(value: &Expr) -> Option<Self> {
        let Expr::Raw(source) = value else { return None };
        source.trim_start_matches('(').starts_with("Time.now").then_some(())?;
        let source = source.trim_start_matches('(').trim_start_matches(MILLISECONDS);
        let number: String = source.chars().filter(|it| it.is_ascii_digit() || *it == '-').collect();
        let offset = number.parse().unwrap_or(0);
        [Form::Time, Form::Seconds, Form::Digits, Form::Milliseconds]
            .map(|form| Self { form, offset })
            .into_iter()
            .find(|it| it.value() == *value)
    }

    /// It has no parts, so that the search leaves it as its words have it.
    pub fn value(self) -> Expr {
        let now = match self.form {
            Form::Time => "Time.now".to_owned(),
            Form::Milliseconds if self.offset == 0 => MILLISECONDS.to_owned(),
            Form::Milliseconds => format!("({MILLISECONDS})"),
            Form::Seconds | Form::Digits => "Time.now.to_i".to_owned(),
        };
        let moved = format!("{now} {} {}", if self.offset < 0 { '-' } else { '+' }, Expr::Int(self.offset.abs()));
        Expr::Raw(match (self.form, self.offset) {
            (Form::Digits, 0) => format!("{now}.to_s"),
            (Form::Digits, _) => format!("({moved}).to_s"),
            (_, 0) => now,
            _ => moved,
        })
    }

    pub fn noun(self) -> String {
        let span = self.offset.abs() * (1000 / self.form.scale());
        let Some((length, unit)) = UNITS.into_iter().find(|(length, _)| span != 0 && span % length == 0) else {
            return "the current time".into();
        };
        let (plural, side) = (if span == length { "" } else { "s" }, if self.offset < 0 { "ago" } else { "from now" });
        format!("{} {unit}{plural} {side}", span / length)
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
            (Form::Milliseconds, -60_000, "(Time.now.to_i * 1000) - 60_000", "1 minute ago"),
            (Form::Milliseconds, 1, "(Time.now.to_i * 1000) + 1", "1 millisecond from now"),
            (Form::Milliseconds, 0, "Time.now.to_i * 1000", "the current time"),
            (Form::Digits, 0, "Time.now.to_i.to_s", "the current time"),
        ];
        for (form, offset, source, words) in cases {
            let moment = Recent { form, offset };
            assert_eq!((Recent::of(&Expr::Raw(source.into())), moment.noun().as_str()), (Some(moment), words));
        }
        assert_eq!(Recent::of(&Expr::Raw("Time.now.utc - 5".into())), None);
    }
}
