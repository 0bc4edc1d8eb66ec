//! A value in one machine word, which means the same in every knowledge file and process.

use std::fmt;

use crate::base::hash;

/// The name of the value that an empty cell has.
pub const MISSING: &str = "missing";

/// How other programs spell the missing value in a column of numbers.
#[cfg(feature = "import")]
pub(crate) const MISSING_WORDS: [&str; 14] =
    ["NA", "N/A", "n/a", "#N/A", "null", "NULL", "None", "none", "nil", "undefined", "-", "?", "<NA>", "Nan"];

/// Someone's name. Programs write the missing number as `NaN`, `nan` or `NAN`.
pub(crate) const NAN_THE_NAME: &str = "Nan";

/// A number as its own bits, or text as a hash in the payload of a NaN.
///
/// An agent's history is made of these, so it needs no translation when knowledge is swapped.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Symbol(u64);

const QUIET_NAN: u64 = 0x7ff8_0000_0000_0000;

impl Symbol {
    pub(crate) const MISSING: Self = Self(QUIET_NAN | 1 << 63);

    #[inline]
    pub(crate) fn of_number(number: f64) -> Self {
        // Adding zero turns -0 into 0.
        if number.is_nan() { Self::MISSING } else { Self((number + 0.0).to_bits()) }
    }

    /// `text` must be in the form that [`Reading::of`] gives.
    #[inline]
    pub(crate) fn of_text(text: &str) -> Self {
        Self(QUIET_NAN | hash::of_text(text) >> 13)
    }

    /// The value that a cell holding `name` has.
    pub(crate) fn of_name(name: &str) -> Self {
        match Reading::of(name) {
            Reading::Number(number) => Self::of_number(number),
            Reading::Text(text, _) => Self::of_text(text),
        }
    }

    /// Like [`of_name`](Self::of_name), for an action: there `missing` is a name like any other.
    pub(crate) fn of_label(name: &str) -> Self {
        if name.trim() == MISSING { Self::of_text(MISSING) } else { Self::of_name(name) }
    }

    /// NaN for text and for the missing value, so that they fail every comparison.
    #[inline]
    pub(crate) fn number(self) -> f64 {
        f64::from_bits(self.0)
    }

    pub(crate) fn from_bits(bits: u64) -> Self {
        Self(bits)
    }

    #[inline]
    pub(crate) fn bits(self) -> u64 {
        self.0
    }
}

/// What a piece of text means as a value.
pub(crate) enum Reading<'a> {
    /// NaN is the missing value.
    Number(f64),
    /// Text, with what it counts as in arithmetic (NaN if nothing).
    Text(&'a str, f64),
}

/// Whole numbers with more digits than this may not survive a float, so they stay text: they are ids.
const EXACT_DIGITS: usize = 15;

impl<'a> Reading<'a> {
    #[inline]
    pub(crate) fn of(text: &'a str) -> Self {
        let text = text.trim();
        match fast_float2::parse::<f64, _>(text) {
            Ok(number) if number.is_infinite() || is_identifier(text) => Self::Text(text, number),
            Ok(number) if number.is_nan() && text == NAN_THE_NAME => Self::Text(text, number),
            Ok(number) => Self::Number(number),
            Err(_) if text.is_empty() || text == MISSING => Self::Number(f64::NAN),
            Err(_) if text.eq_ignore_ascii_case("true") => Self::Text("true", 1.0),
            Err(_) if text.eq_ignore_ascii_case("false") => Self::Text("false", 0.0),
            Err(_) => Self::Text(text, f64::NAN),
        }
    }
}

/// `007` and very long runs of digits would not come back from a float as they were written.
#[inline]
fn is_identifier(text: &str) -> bool {
    let suspect = text.len() > EXACT_DIGITS || (text.len() > 1 && text.starts_with('0'));
    suspect && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// The one spelling of a number as a name: `3.0` is `3`.
pub(crate) fn number_name(number: f64) -> String {
    if number.is_nan() { MISSING.to_owned() } else { Spelled(number).to_string() }
}

/// Writes a number so that it reads back as that number: a long run of digits would be taken for an id.
pub(crate) struct Spelled(pub(crate) f64);

impl fmt::Display for Spelled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 >= 10_u64.pow(EXACT_DIGITS as u32) as f64 {
            true => write!(f, "{:e}", self.0),
            false => write!(f, "{}", self.0 + 0.0),
        }
    }
}

/// The one spelling of the value that a cell holding `text` has.
pub(crate) fn canonical(text: &str) -> String {
    match Reading::of(text) {
        Reading::Number(number) => number_name(number),
        Reading::Text(text, _) => text.to_owned(),
    }
}
