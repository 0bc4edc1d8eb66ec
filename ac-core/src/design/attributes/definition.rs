//! An attribute as its designer wrote it.

use toml_edit::{Item, TableLike};

use crate::base::toml_list;
use crate::design::change::attribute::{Bins, Input};
use crate::model::profile::{Attribute, Profile};

/// What the profile says of one attribute.
#[derive(Clone, Debug, PartialEq)]
pub struct Definition {
    /// Where its values come from.
    pub input: Input,
    /// Its own bins. A history of an attribute has none: it takes that attribute's.
    pub bins: Bins,
    /// Whether it can have any.
    pub may_have_bins: bool,
    /// Whether its bins were given names.
    pub has_labels: bool,
    /// The numbers of the confidence levels that look at it.
    pub levels: Vec<usize>,
}

impl Definition {
    /// One for each of the profile's attributes.
    pub fn all(profile: &Profile) -> Vec<Self> {
        let mut document = toml_list::parse(&profile.text).unwrap_or_default();
        let looked_at = Vec::from_iter(profile.confidence.iter().map(|level| profile.attributes_of(level)));
        let mut all = Vec::new();
        for table in toml_list::entries(&mut document, "attribute") {
            // A hidden attribute has a table but no place.
            let Ok(place) = profile.attribute(toml_list::name_of(table)) else { continue };
            let levels = (1..).zip(&looked_at).filter(|(_, attributes)| attributes.contains(&place));
            let input = Input::of(&profile.attributes[place]);
            all.push(Self {
                may_have_bins: input.may_have_bins(),
                input,
                bins: bins_of(&profile.attributes[place], table),
                has_labels: table.contains_key("labels"),
                levels: levels.map(|(number, _)| number).collect(),
            });
        }
        all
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
