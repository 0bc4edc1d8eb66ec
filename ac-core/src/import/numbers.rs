//! Numbers as programs write them, quickly, and as spreadsheets write them in any country.

use crate::base::error::{Error, ErrorKind, Result};

/// The value of a plain decimal such as `-12.5`: the same float as a full parser gives.
///
/// Up to 15 digits and a power of ten are both exact, so their quotient is correctly rounded.
#[inline]
pub(super) fn simple_decimal(text: &[u8], mark: u8) -> Option<f64> {
    const POWERS: [f64; 15] =
        [1e0, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7, 1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14];
    let (sign, digits) = match text {
        [b'-', rest @ ..] => (-1.0, rest),
        _ => (1.0, text),
    };
    // `007` is a name, not a number.
    if digits.len() > POWERS.len() || matches!(digits, [] | [b'0', b'0'..=b'9', ..]) {
        return None;
    }
    let (mut whole, mut decimals) = (0_i64, 0);
    for (place, &byte) in digits.iter().enumerate() {
        if byte.is_ascii_digit() {
            whole = whole * 10 + i64::from(byte - b'0');
        } else if byte == mark && decimals == 0 && place > 0 && place + 1 < digits.len() {
            decimals = digits.len() - place - 1;
        } else {
            return None;
        }
    }
    Some(sign * whole as f64 / POWERS[decimals])
}

/// `text` as a program would write it, if it is a number whose decimal mark is `mark`.
fn respelled(text: &str, mark: char) -> Option<String> {
    let (sign, text) =
        text.strip_prefix(['-', '−']).map_or(("", text.trim_start_matches('+')), |rest| ("-", rest));
    let (text, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (whole, fraction) = text.split_once(mark).unwrap_or((text, "0"));
    let is_digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let separates = |letter: char| letter != mark && ".,'’ \u{a0}\u{202f}".contains(letter);
    let mut groups = whole.split(separates);
    let first = groups.next().filter(|first| is_digits(first))?;
    let can_lead = first.len() <= 3 && !first.starts_with('0');
    let is_number = groups.all(|group| can_lead && group.len() == 3 && is_digits(group))
        && is_digits(fraction)
        && is_digits(exponent.trim_start_matches(['+', '-']));
    is_number.then(|| format!("{sign}{}.{fraction}e{exponent}", whole.replace(separates, "")))
}

/// The number in a cell if the decimal mark is a point, and if it is a comma. Plain digits give neither.
fn readings(text: &str) -> [Option<f64>; 2] {
    let starts_well = text.starts_with(|first: char| first.is_ascii_digit() || "-+−".contains(first));
    if !starts_well || text.bytes().all(|byte| byte.is_ascii_digit()) {
        return [None; 2];
    }
    ['.', ','].map(|mark| fast_float2::parse(respelled(text, mark)?).ok())
}

/// What is known of one file's decimal mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Decimal {
    /// No cell has shown it yet.
    Unknown,
    Point,
    Comma,
    /// Some cells have one and some the other.
    Mixed,
}

impl Decimal {
    /// The mark that a sample of cells shows.
    pub(super) fn shown_by(cells: impl Iterator<Item = impl AsRef<str>>, delimiter: u8) -> Self {
        let mut mark = Self::Unknown;
        for cell in cells {
            // Only a comma can change the verdict now.
            if mark != Self::Point || cell.as_ref().contains(',') {
                mark = mark.or_shown(cell.as_ref());
            }
        }
        // Among commas and decimal points, a quoted `1,2` is a list.
        if mark == Self::Mixed && delimiter == b',' { Self::Point } else { mark }
    }

    fn or_shown(self, text: &str) -> Self {
        let shown = match readings(text) {
            [Some(_), None] => Self::Point,
            [None, Some(_)] => Self::Comma,
            _ => return self,
        };
        if self == Self::Unknown || self == shown { shown } else { Self::Mixed }
    }

    /// The mark that [`simple_decimal`] may take without a second thought.
    pub(super) fn certain_mark(self) -> u8 {
        match self {
            Self::Unknown | Self::Point => b'.',
            Self::Comma => b',',
            // A digit is never taken for the mark, so only whole numbers pass.
            Self::Mixed => b'0',
        }
    }

    /// The number in a cell that has a decimal mark or separates thousands.
    pub(super) fn read(&mut self, text: &str, delimiter: u8) -> Result<Option<f64>> {
        if *self == Self::Unknown {
            *self = self.or_shown(text);
        }
        Ok(match (readings(text), *self) {
            ([None, Some(_)], Self::Point) if delimiter == b',' => None,
            ([Some(point), Some(comma)], mark) if point != comma => match mark {
                Self::Point => Some(point),
                Self::Comma => Some(comma),
                Self::Unknown if !text.contains(',') => Some(point),
                // Spreadsheets use semicolons just where the comma is the decimal mark.
                Self::Unknown if delimiter == b';' => Some(comma),
                Self::Unknown | Self::Mixed => return Err(ambiguous(text, point, comma)),
            },
            ([point, comma], _) => point.or(comma),
        })
    }
}

fn ambiguous(text: &str, point: f64, comma: f64) -> Error {
    let cause = format!(
        "`{text}` could be {point} or {comma}; say which with decimal = \".\" or decimal = \",\" under [recording]"
    );
    Error::new(ErrorKind::Recording, cause).settled_by("decimal")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::hash;

    #[test]
    fn a_simple_decimal_is_the_float_that_a_full_parser_gives() {
        for seed in 0..200_000 {
            let random = hash::chain(1, seed);
            let digits = (random >> 16) % 10_u64.pow(1 + (random % 14) as u32);
            let mut text = digits.to_string();
            if let point @ 1.. = (random >> 8) as usize % text.len() {
                text.insert(point, '.');
            }
            let text = if seed % 2 == 0 { format!("-{text}") } else { text };
            let expected = text.parse::<f64>().unwrap().to_bits();
            assert_eq!(simple_decimal(text.as_bytes(), b'.').map(f64::to_bits), Some(expected), "{text}");
        }
    }

    #[test]
    fn anything_else_is_left_to_the_full_parser() {
        for text in ["", "-", ".", "1.", ".5", "007", "1.2.3", "1e3", "1,5", " 1", "1234567890123456", "--1"]
        {
            assert_eq!(simple_decimal(text.as_bytes(), b'.'), None, "{text}");
        }
    }
}
