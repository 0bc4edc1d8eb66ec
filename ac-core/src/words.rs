//! Small pieces of English that messages share.

/// The name that `wrong` is most likely a typo of.
pub fn nearest<'a>(wrong: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Edit distance is quadratic, and nobody mistypes a name this long.
    let start = |name: &str| name.chars().take(64).collect::<String>().to_lowercase();
    let wrong = start(wrong);
    let scored =
        names.into_iter().map(|name| (strsim::normalized_damerau_levenshtein(&wrong, &start(name)), name));
    let best = scored.reduce(|best, next| if next.0 > best.0 { next } else { best });
    best.filter(|(likeness, _)| *likeness >= 0.5).map(|(_, name)| name)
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
    let mut shown = String::new();
    for (position, letter) in text.chars().enumerate() {
        match letter {
            _ if position == MOST => return shown + "…",
            _ if letter.is_control() => shown.extend(letter.escape_default()),
            _ => shown.push(letter),
        }
    }
    shown
}
