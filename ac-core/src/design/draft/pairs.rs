//! Columns that measure the same thing for different figures, such as `self_x` and `opp_x`.

use super::names::among;
use super::survey::Column;

const AXES: [&str; 3] = ["x", "y", "z"];
/// Words that add nothing to an axis: `x_coord`, `pos_x`.
const PLACE_WORDS: &str = "pos position coord coordinate loc location";
pub(super) const SELVES: &str = "self player player1 p1 me my own hero agent paddle car";
pub(super) const RIVALS: &str = "opp opponent enemy player2 p2 foe rival other";
/// Things with an x and a y that are not places.
const NOT_PLACES: &str = "prev previous last old next vel velocity speed acc accel acceleration dir direction stick axis \
    rot rotation scale";
/// The player and this many others are drawn and compared.
const OTHERS: usize = 3;

/// Something that has a place.
pub(super) struct Figure<'a> {
    /// The words of its columns' names without the axis. None for plain `x` and `y`.
    pub(super) words: Vec<&'a str>,
    /// Its x, y and z.
    pub(super) axes: [Option<&'a Column>; 3],
}

impl Figure<'_> {
    pub(super) fn name(&self) -> String {
        if self.words.is_empty() { "player".to_owned() } else { self.words.join("_") }
    }
}

/// The player's figure, then the likeliest others.
pub(super) fn figures<'a>(quantities: &[&'a Column]) -> Vec<Figure<'a>> {
    let mut figures: Vec<Figure> = Vec::new();
    for &column in quantities.iter().filter(|column| !column.mentions(NOT_PLACES)) {
        let Some(axis) = AXES.iter().position(|axis| column.mentions(axis)) else { continue };
        let words: Vec<&str> = column
            .words
            .iter()
            .map(String::as_str)
            .filter(|word| !AXES.contains(word) && !among(word, PLACE_WORDS))
            .collect();
        let known = figures.iter().position(|figure| figure.words == words).unwrap_or(figures.len());
        if known == figures.len() {
            figures.push(Figure { words, axes: [None; 3] });
        }
        figures[known].axes[axis].get_or_insert(column);
    }
    // A short name is a whole figure, and a longer one a part of it.
    figures.sort_by_key(|figure| figure.words.len());
    let is_self =
        |figure: &Figure| figure.words.is_empty() || figure.words.iter().any(|word| among(word, SELVES));
    if let Some(player) = figures.iter().position(is_self) {
        figures[..=player].rotate_right(1);
    }
    let wholes: Vec<Vec<&str>> =
        figures.iter().map(|figure| figure.words.clone()).filter(|words| !words.is_empty()).collect();
    figures.retain(|figure| {
        !wholes.iter().any(|whole| whole.len() < figure.words.len() && figure.words.starts_with(whole))
    });
    figures.truncate(1 + OTHERS);
    figures
}

/// A quantity of another figure's, less the player's.
pub(super) struct Subtraction<'a> {
    pub(super) name: String,
    pub(super) theirs: &'a Column,
    pub(super) ours: &'a Column,
}

/// For each other figure, how far it is from the player along each axis that they share.
pub(super) fn offsets<'a>(figures: &[Figure<'a>]) -> Vec<(String, Vec<Subtraction<'a>>)> {
    let Some((player, others)) = figures.split_first() else { return Vec::new() };
    let offset = |other: &Figure<'a>| {
        let prefix = if others.len() == 1 { String::new() } else { format!("{}_", other.name()) };
        let along = |axis: usize| {
            Some(Subtraction {
                name: format!("{prefix}offset_{}", AXES[axis]),
                theirs: other.axes[axis]?,
                ours: player.axes[axis]?,
            })
        };
        (format!("{prefix}distance"), (0..AXES.len()).filter_map(along).collect())
    };
    others.iter().map(offset).collect()
}

/// The rival's quantities that the player has too, other than places.
pub(super) fn gaps<'a>(quantities: &[&'a Column]) -> Vec<Subtraction<'a>> {
    let owned_by = |column: &'a Column, owners: &str| {
        let (owner, measure) = column.words.split_first()?;
        (among(owner, owners) && measure.len() == 1 && !column.mentions("x y z")).then(|| &measure[0])
    };
    let gap = |&ours: &&'a Column| {
        let measure = owned_by(ours, SELVES)?;
        let theirs = quantities.iter().find(|theirs| owned_by(theirs, RIVALS) == Some(measure))?;
        Some(Subtraction { name: format!("{measure}_gap"), theirs, ours })
    };
    quantities.iter().filter_map(gap).collect()
}
