//! The apostrophe that keeps text as text in CSV. Our writers put it on, and our reader takes it off.

use std::borrow::Cow;

/// Whether a spreadsheet would run the text, or take it for a number as some country writes them, such as `1,2`.
fn is_risky(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    let fits_a_number = |letter: char| letter.is_ascii_digit() || ".,'’ \u{a0}\u{202f}eE+-".contains(letter);
    let is_marked = |letter: char| !letter.is_ascii_digit() && !"eE+-".contains(letter);
    let looks_like_a_number = text.starts_with(|first: char| first.is_ascii_digit())
        && text.chars().all(fits_a_number)
        && text.contains(is_marked);
    text.starts_with(['=', '+', '-', '@', '−']) || looks_like_a_number
}

pub(crate) fn guarded(text: &str) -> Cow<'_, str> {
    if is_risky(text) && text.parse::<f64>().is_err() { format!("'{text}").into() } else { text.into() }
}

#[cfg(feature = "import")]
pub(crate) fn unguarded(text: &str) -> &str {
    text.strip_prefix('\'').filter(|rest| is_risky(rest)).unwrap_or(text)
}
