//! Directions on the screen, in words. Each is a step to the right and a step up: -1, 0 or 1.

/// "up", "down-left" and so on. Empty for no step at all.
pub(crate) fn name_of([right, up]: [i8; 2]) -> String {
    let word =
        |step: i8, [less, more]: [&'static str; 2]| (step != 0).then_some(if step < 0 { less } else { more });
    Vec::from_iter(word(up, ["down", "up"]).into_iter().chain(word(right, ["left", "right"]))).join("-")
}

/// The way that a game's word means, such as `left`, `NORTH`, `up_right` or `sw`.
#[cfg(feature = "tools")]
pub(crate) fn way_of(word: &str) -> Option<[i8; 2]> {
    let mut letters = word.to_lowercase().replace(['_', '-', ' '], "");
    let long = [("north", "n"), ("up", "n"), ("south", "s"), ("down", "s")];
    for (long, short) in long.into_iter().chain([("east", "e"), ("right", "e"), ("west", "w"), ("left", "w")])
    {
        letters = letters.replace(long, short);
    }
    let step = |less, more| i8::from(letters.contains(more)) - i8::from(letters.contains(less));
    let way = [step('w', 'e'), step('s', 'n')];
    (way != [0, 0] && letters.len() == way.iter().filter(|step| **step != 0).count()).then_some(way)
}
