//! The apostrophe that keeps text as text in CSV. Our writers put it on, and our reader takes it off.

use std::borrow::Cow;

use crate::base::symbol::Reading;

/// A spreadsheet that expects another delimiter than ours starts a new cell after these, in spite of quotes.
const BREAKS: [char; 4] = [';', '\t', '\n', '\r'];
/// The words that make a date or a time of the numbers beside them. Three letters are enough.
const DATE_WORDS: &str =
    "january february march april may june july august september october november december";

/// Whether a spreadsheet would run the text, or take it for a number or a date, such as `1,2`, `1-2` or `007`.
fn is_risky(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    // Most text is a plain word, and a recorder writes it on every frame.
    if !text.bytes().any(|byte| byte.is_ascii_digit()) {
        return is_formula(text);
    }
    let letters = text.replace(|letter: char| !letter.is_alphabetic(), "").to_lowercase();
    let is_month = letters.len() >= 3 && DATE_WORDS.split(' ').any(|month| month.starts_with(&letters));
    let fits = |letter: char| letter.is_alphanumeric() || ".,'’ \u{a0}\u{202f}+-/:%$€£()".contains(letter);
    let is_converted = (is_month || ["", "e", "am", "pm"].contains(&&*letters))
        && text.chars().all(fits)
        && (is_month || !text.starts_with(char::is_alphabetic))
        // The parts of an action, such as `0+1`, are no number anywhere.
        && !(letters.is_empty() && text.contains('+') && text.bytes().all(|byte| b"0123456789+".contains(&byte)));
    is_formula(text) || is_converted
}

fn is_formula(text: &str) -> bool {
    text.trim_start_matches(['\'', '"', ' ']).starts_with(['=', '+', '-', '@', '−'])
}

/// The text as a cell. It is also quoted for the other delimiters that a reader might guess at.
pub(crate) fn csv_cell(text: &str) -> Cow<'_, str> {
    let text = guarded(text);
    match text.contains([',', '"']) || text.contains(BREAKS) {
        true => format!("\"{}\"", text.replace('"', "\"\"")).into(),
        false => text,
    }
}

fn guarded(text: &str) -> Cow<'_, str> {
    let is_number = matches!(Reading::of(text), Reading::Number(_)) || text == "-inf";
    if is_number || !is_risky(text) && !text.contains(BREAKS) {
        return text.into();
    }
    let mut cell = String::from(if is_risky(text) { "'" } else { "" });
    for (place, piece) in text.split_inclusive(BREAKS).enumerate() {
        cell.extend([if place > 0 && is_formula(piece) { "'" } else { "" }, piece]);
    }
    cell.into()
}

#[cfg(feature = "import")]
pub(crate) fn unguarded(cell: &str) -> Cow<'_, str> {
    if !cell.as_bytes().contains(&b'\'') {
        return cell.into();
    }
    let mut text = String::new();
    for (place, piece) in cell.split_inclusive(BREAKS).enumerate() {
        text += piece.strip_prefix('\'').filter(|rest| place > 0 && is_formula(rest)).unwrap_or(piece);
    }
    text.strip_prefix('\'').filter(|rest| is_risky(rest)).unwrap_or(&text).to_owned().into()
}

#[cfg(all(test, feature = "import"))]
mod tests {
    use super::*;

    #[test]
    fn text_stays_text_in_a_spreadsheet_and_is_read_back() {
        let guards = [("a;=3+3", "a;'=3+3"), ("a\t'@b", "a\t''@b"), ("=a;=b", "'=a;'=b")];
        let kept = ["jab", "-1.5", "12", "0+1", "e4", "l'eau", "a;b", "market 2", "may"];
        let marked =
            ["1-2", "007", "1/2", "12:30", "5%", "Mar-1", "SEPT2", "1,2", "(3)", "'=1", "12345678901234567"];
        let cases = (guards.iter().map(|(text, cell)| (*text, (*cell).to_owned())))
            .chain(kept.map(|text| (text, text.to_owned())))
            .chain(marked.map(|text| (text, format!("'{text}"))));
        for (text, cell) in cases {
            assert_eq!(guarded(text), cell);
            assert_eq!(unguarded(&cell), text);
        }
    }
}
