//! An attribute as its designer wrote it.

use toml_edit::{Item, TableLike};

use crate::base::toml_list;
use crate::model::profile::{Attribute, Profile};

/// What an attribute is read from.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Input {
    /// A column, or arithmetic on columns.
    Formula(String),
    /// The change of a formula over this many rows.
    Change(String, usize),
    /// `action`, `duration` or an attribute, this many steps back.
    Previous(String, usize),
}

/// How an attribute's values are grouped.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Bins {
    /// Not at all: it is a category.
    None,
    /// By these rising borders.
    Cuts(Vec<f64>),
    /// In this many bins, evenly spaced between two numbers.
    Even(usize, [f64; 2]),
}

/// What the profile says of one attribute.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Definition {
    /// Where its values come from.
    pub input: Input,
    /// Its own bins. A history of an attribute has none: it takes that attribute's.
    pub bins: Bins,
    /// Whether its bins were given names.
    pub has_labels: bool,
    /// The numbers of the confidence levels that look at it.
    pub levels: Vec<usize>,
}

impl Definition {
    /// One for each of the profile's attributes.
    pub fn all(profile: &Profile) -> Vec<Self> {
        let mut document = toml_list::parse(profile.text()).unwrap_or_default();
        let looked_at = looked_at(profile, &toml_list::entries(&mut document, "confidence"));
        let mut all = Vec::new();
        for table in toml_list::entries(&mut document, "attribute") {
            // A hidden attribute has a table but no place.
            let Ok(place) = profile.attribute(name_of(table)) else { continue };
            let levels = (1..).zip(&looked_at).filter(|(_, attributes)| attributes.contains(&place));
            all.push(Self {
                input: input_of(&profile.attributes()[place], table),
                bins: bins_of(&profile.attributes()[place], table),
                has_labels: table.contains_key("labels"),
                levels: levels.map(|(number, _)| number).collect(),
            });
        }
        all
    }
}

impl Input {
    /// A name for a new attribute with this input, which `profile` does not have yet.
    pub fn suggested_name(&self, profile: &Profile) -> String {
        let text = match self {
            Self::Formula(from) => from.clone(),
            Self::Change(from, _) => format!("{from} change"),
            Self::Previous(of, 1) => format!("last {of}"),
            Self::Previous(of, back) => format!("{of} {back} back"),
        };
        let words: Vec<&str> =
            text.split(|letter: char| !letter.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
        let (plain, mut copy) = (words.join("_"), 1);
        let mut name = plain.clone();
        while profile.attributes().iter().any(|attribute| attribute.name == name) {
            copy += 1;
            name = format!("{plain}_{copy}");
        }
        name
    }

    /// Whether an attribute with this input can have bins of its own.
    pub fn may_have_bins(&self) -> bool {
        !matches!(self, Self::Previous(of, _) if of != "duration")
    }
}

pub(super) fn name_of(table: &dyn TableLike) -> &str {
    table.get("name").and_then(Item::as_str).unwrap_or_default().trim()
}

/// The attributes that each confidence level looks at.
fn looked_at(profile: &Profile, levels: &[&mut dyn TableLike]) -> Vec<Vec<usize>> {
    let mut all = Vec::new();
    for level in levels {
        let mut attributes = Vec::new();
        if let Some(costs) = level.get("costs").and_then(Item::as_table_like) {
            attributes.extend(costs.iter().filter_map(|(name, _)| profile.attribute(name).ok()));
        }
        if let Some(item) = level.get("abstraction") {
            let name =
                item.as_integer().map_or(item.as_str().unwrap_or_default().to_owned(), |n| n.to_string());
            if let Ok(number) = profile.abstraction(&name) {
                attributes.extend(&profile.abstractions()[number].attributes);
            }
        }
        all.push(attributes);
    }
    all
}

fn input_of(attribute: &Attribute, table: &dyn TableLike) -> Input {
    let from = attribute.from().unwrap_or_default().to_owned();
    match (attribute.previous(), table.get("change").and_then(Item::as_integer)) {
        (Some((of, back)), _) => Input::Previous(of.to_owned(), back),
        (None, Some(rows)) => Input::Change(from, rows as usize),
        (None, None) => Input::Formula(from),
    }
}

fn bins_of(attribute: &Attribute, table: &dyn TableLike) -> Bins {
    let range = table.get("range").and_then(Item::as_array).into_iter().flatten();
    let ends: Vec<f64> =
        range.filter_map(|end| end.as_float().or(end.as_integer().map(|end| end as f64))).collect();
    match ends[..] {
        [low, high] => Bins::Even(attribute.labels.len(), [low, high]),
        _ if table.contains_key("cuts") => Bins::Cuts(attribute.cuts.clone()),
        _ => Bins::None,
    }
}
