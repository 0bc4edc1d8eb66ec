//! Small pieces of English that messages share.

/// The name that `wrong` is most likely a typo of.
pub(crate) fn nearest<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Edit distance is quadratic, and nobody mistypes a name this long.
    let start = |name: &str| name.chars().take(64).collect::<String>().to_lowercase();
    let wrong = start(wrong);
    let scored =
        names.into_iter().map(|name| (strsim::normalized_damerau_levenshtein(&wrong, &start(name)), name));
    let best = scored.reduce(|best, next| if next.0 > best.0 { next } else { best });
    best.filter(|(likeness, _)| *likeness >= 0.5).map(|(_, name)| name)
}

/// The name that `wrong` differs from by one slip of the hand, unless it is one of the `names` itself.
///
/// It is stricter than [`nearest`], for where an unknown name may well be right.
pub(crate) fn near_miss<'a>(wrong: &str, names: &[&'a str]) -> Option<&'a str> {
    if names.contains(&wrong) {
        return None;
    }
    names.iter().copied().find(|name| name.len().abs_diff(wrong.len()) <= 4 && is_slip(wrong, name))
}

fn is_slip(wrong: &str, right: &str) -> bool {
    let [wrong, right] = [wrong, right].map(|name| name.to_lowercase().chars().collect::<Vec<_>>());
    let start = wrong.iter().zip(&right).take_while(|(a, b)| a == b).count();
    let end =
        wrong[start..].iter().rev().zip(right[start..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (typed, meant) = (&wrong[start..wrong.len() - end], &right[start..right.len() - end]);
    // Names of one kind differ in a number or in a word's first letter: `jab1` and `jab2`, `fair` and `bair`.
    let is_inside_word = start > 0 && right[start - 1].is_alphabetic();
    match (typed, meant) {
        ([], []) => true,
        _ if right.len() < 3 || typed.iter().chain(meant).any(|letter| letter.is_numeric()) => false,
        ([_], []) | ([], [_]) => true,
        ([_], [_]) => is_inside_word,
        ([a, b], [c, d]) => (a, b) == (d, c),
        _ => false,
    }
}

/// The end of a message about an unknown name: "; did you mean `x`?", or else the valid names.
pub fn hint<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> String {
    let names: Vec<&str> = names.into_iter().collect();
    match nearest(wrong, names.iter().copied()) {
        Some(name) => format!("; did you mean `{name}`?"),
        None if names.is_empty() => String::new(),
        None => format!("; the choices are {}", quoted_list(names)),
    }
}

/// "`a`, `b` and `c`", cut short after a dozen.
pub fn quoted_list(names: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    list(names.into_iter().map(|name| format!("`{}`", excerpt(name.as_ref()))))
}

/// "a, b and c", cut short after a dozen.
pub fn list(items: impl IntoIterator<Item = impl Into<String>>) -> String {
    const MOST: usize = 12;
    let mut items: Vec<String> = items.into_iter().map(Into::into).collect();
    if items.len() > MOST + 1 {
        let more = items.drain(MOST..).len();
        items.push(format!("{more} more"));
    }
    match items.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} and {last}", rest.join(", ")),
        _ => items.concat(),
    }
}

/// "1 step" or "1,200 steps".
pub fn count(number: usize, noun: &str) -> String {
    format!("{} {noun}{}", thousands(number), if number == 1 { "" } else { "s" })
}

/// "1,200".
pub fn thousands(number: usize) -> String {
    match number {
        0..1000 => number.to_string(),
        _ => format!("{},{:03}", thousands(number / 1000), number % 1000),
    }
}

/// A user's text made safe to quote on one line of a terminal: short, with control characters escaped.
pub fn excerpt(text: &str) -> String {
    const MOST: usize = 80;
    match text.char_indices().nth(MOST) {
        Some((end, _)) => in_full(&text[..end]) + "…",
        None => in_full(text),
    }
}

/// Like [`excerpt`], however long.
pub(crate) fn in_full(text: &str) -> String {
    let mut shown = String::new();
    for letter in text.chars() {
        match letter.is_control() {
            true => shown.extend(letter.escape_default()),
            false => shown.push(letter),
        }
    }
    shown
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_near_miss_is_a_slip_and_not_another_name_of_the_kind() {
        let names = ["back", "hook", "fair", "jab1", "attack_air_f", "up", "left_jab_head"];
        for wrong in ["bakc", "bck", "backk", "bacl", "Back"] {
            assert_eq!(super::near_miss(wrong, &names), Some("back"), "{wrong}");
        }
        for other in ["back", "block", "bair", "jab2", "jab", "attack_air_b", "u", "left_jab_body", ""] {
            assert_eq!(super::near_miss(other, &names), None, "{other}");
        }
    }
}
