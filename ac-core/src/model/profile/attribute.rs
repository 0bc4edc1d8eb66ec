//! The `[[attribute]]` tables: where each value comes from, its bins, and its neighbours.

use std::collections::{BTreeMap, BTreeSet};

use super::formula::Formula;
use super::section::{Entry, Section};
use super::{bins, names};
use crate::base::error::Result;
use crate::base::symbol::{self, Symbol};
use crate::base::{limits, words};

/// One discretized fact about the game: ordered bins if it has cuts, otherwise a category.
#[derive(Clone, Debug, PartialEq)]
pub struct Attribute {
    /// What selectors and abstraction levels call it.
    pub name: String,
    /// The rising borders between bins. A value equal to a cut belongs to the bin above it.
    pub cuts: Vec<f64>,
    /// The bins' names, one more than the cuts. Empty for a category.
    pub labels: Vec<String>,
    /// What else matches at a dynamic confidence level.
    pub near: Near,
    /// If set, its value is how much [`from`](Self::from) has changed over this many rows.
    pub change: Option<usize>,
    /// For the change of an angle, a full turn. The change is then taken the shorter way round.
    pub turn: Option<f64>,
    /// Display names for some of a category's values, by value.
    pub names: BTreeMap<String, String>,
    pub(crate) source: Source,
}

/// An attribute's neighbours, for dynamic generalization.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Near {
    /// Only the value itself matches.
    None,
    /// This many bins to either side.
    Bins(usize),
    /// For a current value, the stored values that match as well.
    Table(BTreeMap<String, BTreeSet<String>>),
    /// A value's four commonest different successors in the steps.
    Observed,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Source {
    Row(Formula),
    History { of: Past, back: usize },
}

/// What a history attribute reads from an earlier step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Past {
    Action,
    Duration,
    Attribute(String),
}

impl Attribute {
    /// Whether it has ordered bins, and not a category's values.
    pub fn is_binned(&self) -> bool {
        !self.labels.is_empty()
    }

    /// Its column or arithmetic, unless it is history.
    pub fn from(&self) -> Option<&str> {
        match &self.source {
            Source::Row(formula) => Some(formula.text()),
            Source::History { .. } => None,
        }
    }

    /// If it is history: `action`, `duration` or an attribute's name, and how many steps back.
    pub fn previous(&self) -> Option<(&str, usize)> {
        match &self.source {
            Source::Row(_) => None,
            Source::History { of: Past::Action, back } => Some(("action", *back)),
            Source::History { of: Past::Duration, back } => Some(("duration", *back)),
            Source::History { of: Past::Attribute(name), back } => Some((name, *back)),
        }
    }

    /// A number's bin, counted from 0, or for a category the number itself.
    #[inline]
    pub(crate) fn discretize(&self, number: f64) -> Symbol {
        match self.is_binned() && !number.is_nan() {
            true => Symbol::of_number(self.bin_of(number) as f64),
            false => Symbol::of_number(number),
        }
    }

    /// Bins are mostly of one width, so it first looks where the number would then be.
    #[inline]
    fn bin_of(&self, number: f64) -> usize {
        let (cuts, last) = (&self.cuts[..], self.cuts.len() - 1);
        let guess = ((number - cuts[0]) / (cuts[last] - cuts[0]) * last as f64) as usize;
        match cuts.get(guess..).and_then(<[f64]>::first_chunk) {
            Some(&[below, above]) if below <= number && number < above => guess + 1,
            _ => cuts.partition_point(|&cut| cut <= number),
        }
    }

    /// The value that a person means by `name`. Any name can be a category's.
    pub(crate) fn symbol_of(&self, name: &str) -> Result<Symbol, String> {
        let symbol = Symbol::of_name(name);
        if !self.is_binned() || symbol == Symbol::MISSING {
            return Ok(symbol);
        }
        match self.labels.iter().position(|label| Symbol::of_name(label) == symbol) {
            Some(bin) => Ok(Symbol::of_number(bin as f64)),
            None => {
                let hint = words::hint(name, self.labels.iter().map(String::as_str));
                Err(format!("`{}` has no bin called `{}`{hint}", self.name, words::excerpt(name)))
            }
        }
    }

    /// How its values differ in meaning from `other`'s, if they do. Neighbours are not part of that.
    pub(crate) fn difference(&self, other: &Self) -> Option<String> {
        let origin = |attribute: &Self| match attribute.previous() {
            Some((of, back)) => format!("`{of}` {} back", words::count(back, "step")),
            None => match (attribute.from().unwrap_or_default(), attribute.change) {
                (from, Some(rows)) => format!("the change in `{from}` over {}", words::count(rows, "row")),
                (from, None) => format!("`{from}`"),
            },
        };
        /// Longer lists of cuts are summed up.
        const LISTED: usize = 6;
        let span = |attribute: &Self| match attribute.cuts.first().zip(attribute.cuts.last()) {
            Some((first, last)) => {
                format!("{} from {first} to {last}", words::count(attribute.cuts.len(), "cut"))
            }
            None => "no cuts".to_owned(),
        };
        let (what, ours, theirs) = if self.source != other.source || self.change != other.change {
            ("comes from", origin(self), origin(other))
        } else if self.turn != other.turn {
            let turn = |attribute: &Self| attribute.turn.map_or("none".to_owned(), |turn| turn.to_string());
            ("has the `turn`", turn(self), turn(other))
        } else if self.cuts != other.cuts && self.cuts.len().max(other.cuts.len()) > LISTED {
            ("has", span(self), span(other))
        } else if self.cuts != other.cuts {
            ("has the cuts", format!("{:?}", self.cuts), format!("{:?}", other.cuts))
        } else if let Some((ours, theirs)) = self.labels.iter().zip(&other.labels).find(|(a, b)| a != b) {
            ("has the label", format!("`{ours}`"), format!("`{theirs}`"))
        } else {
            return None;
        };
        Some(format!("attribute `{}` {what} {ours} in one and {theirs} in the other", self.name))
    }
}

/// The attributes that situations hold, and those that only feed a history attribute.
pub(super) fn read_all(root: Section) -> Result<(Vec<Attribute>, Vec<Attribute>)> {
    let keys =
        [&["name", "from", "change", "turn", "near", "previous", "back", "hidden", "names"][..], &bins::KEYS]
            .concat();
    let sections = root.each("attribute", |entry| entry.section()?.only(&keys))?;
    if let Some(section) = sections.get(limits::ATTRIBUTES) {
        return Err(section.error(format!("a profile has at most {} attributes", limits::ATTRIBUTES)));
    }
    let mut all: Vec<Attribute> = Vec::new();
    for &section in &sections {
        let attribute = read(section)?;
        if all.iter().any(|earlier| earlier.name == attribute.name) {
            return Err(section.error(format!("two attributes are called `{}`", attribute.name)));
        }
        all.push(attribute);
    }
    let (mut shown, mut hidden) = (Vec::new(), Vec::new());
    for (attribute, &section) in all.iter().zip(&sections) {
        let root = first_source(attribute, &all, section)?;
        let mut attribute = Attribute {
            cuts: root.cuts.clone(),
            labels: root.labels.clone(),
            names: root.names.clone(),
            ..attribute.clone()
        };
        attribute.near = section.optional("near", |near| read_near(near, &attribute))?.unwrap_or(Near::None);
        if section.flag("hidden")? {
            hidden.push(attribute);
        } else {
            shown.push(attribute);
        }
    }
    Ok((shown, hidden))
}

/// Follows `previous` from attribute to attribute until one is read from the row. A history has that one's bins.
fn first_source<'a>(
    attribute: &'a Attribute,
    all: &'a [Attribute],
    section: Section,
) -> Result<&'a Attribute> {
    let mut at = attribute;
    for _ in 0..=all.len() {
        let Source::History { of: Past::Attribute(name), .. } = &at.source else { return Ok(at) };
        let Some(earlier) = all.iter().find(|other| other.name == *name) else {
            let names = ["action", "duration"].into_iter().chain(all.iter().map(|other| other.name.as_str()));
            let cause = format!("there is no attribute `{name}`{}", words::hint(name, names));
            return Err(section.require("previous")?.error(cause));
        };
        at = earlier;
    }
    Err(section.error(format!("`{}` is a history of itself", attribute.name)))
}

fn read(section: Section) -> Result<Attribute> {
    let name = section.require("name")?.text()?.trim().to_owned();
    if name.is_empty() {
        return Err(section.error("an attribute's `name` cannot be empty"));
    }
    let source = if let Some(previous) = section.get("previous") {
        section.refuse(&["from", "change"], "and `previous` cannot both be given")?;
        let of = match previous.text()? {
            "action" => Past::Action,
            "duration" => Past::Duration,
            name => Past::Attribute(name.to_owned()),
        };
        if of != Past::Duration {
            section.refuse(&bins::KEYS, "cannot be given: a history has the values of what it follows")?;
        }
        Source::History { of, back: section.optional("back", |e| e.whole(1, limits::HISTORY))?.unwrap_or(1) }
    } else {
        section.refuse(&["back"], "needs `previous`")?;
        let from =
            section.optional("from", |from| Formula::parse(from.text()?).map_err(|e| from.locate(e)))?;
        Source::Row(from.unwrap_or_else(|| Formula::column(&name)))
    };
    let change = section.optional("change", |rows| rows.whole(1, limits::HISTORY))?;
    let turn = section.optional("turn", Entry::number)?;
    if change.is_none() || turn.is_some_and(|turn| !(turn > 0.0 && turn.is_finite())) {
        section.refuse(&["turn"], "needs `change`, and must be above 0")?;
    }
    let (cuts, labels) = bins::read(section)?;
    let names = names::read(section)?;
    Ok(Attribute { name, cuts, labels, near: Near::None, change, turn, names, source })
}

fn read_near(entry: Entry, attribute: &Attribute) -> Result<Near> {
    if entry.text().is_ok() {
        return entry.choice(&[("observed", ())]).map(|()| Near::Observed);
    }
    let Ok(section) = entry.section() else {
        return match entry.whole(0, limits::CUTS)? {
            0 => Ok(Near::None),
            bins if attribute.is_binned() => Ok(Near::Bins(bins)),
            _ => {
                Err(entry.error("a number for `near` needs `cuts`; a category takes a table or \"observed\""))
            }
        };
    };
    let mut table = BTreeMap::<String, BTreeSet<String>>::new();
    for row in section.entries() {
        let checked = |name: String| match attribute.symbol_of(&name).map_err(|cause| row.error(cause))? {
            Symbol::MISSING => Err(row.error("the missing value has no neighbours, and is nobody's")),
            _ => Ok(name),
        };
        let neighbours = table.entry(checked(symbol::canonical(row.key))?).or_default();
        neighbours.extend(section.each(row.key, |value| checked(value.value_name()?))?);
    }
    Ok(Near::Table(table))
}
