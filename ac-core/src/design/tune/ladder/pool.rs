//! The attributes that tuning may use: the profile's own, and others made from the columns that it already reads.
//!
//! No other column is touched. The designer may have left it out because the game cannot supply it in time.

use std::collections::BTreeSet;

use super::sample::{Feature, Lineage, Sample};
use crate::base::error::Result;
use crate::base::limits;
use crate::design::change::Change;
use crate::design::change::attribute::{Bins, Input, column_term, unused};
use crate::design::tune::cuts::{even_cuts, telling_borders};
use crate::design::tune::exam::Exam;
use crate::import::Table;
use crate::model::profile::formula::Formula;
use crate::model::profile::{Attribute, Near, Profile};

/// A quantity is first learned with this many bins. Every coarser cutting is a choice among their cuts.
const FINE_BINS: usize = 100;
/// Rows that cuts are chosen from.
const SAMPLED_ROWS: usize = 20_000;
/// Quantities made by arithmetic from the profile's own.
const MOST_DERIVED: usize = 24;
/// Steps that the search looks at.
const MOST_STEPS: usize = 60_000;

/// An attribute that is not in the profile yet.
#[derive(Clone)]
pub(super) struct NewAttribute {
    name: String,
    input: Input,
    cuts: Vec<f64>,
}

impl NewAttribute {
    pub(super) fn change(&self) -> Change {
        let bins = if self.cuts.is_empty() { Bins::None } else { Bins::Cuts(self.cuts.clone()) };
        Change::Attribute(self.name.clone(), self.input.clone(), bins)
    }
}

/// The features of a search, and how each would be written.
pub(super) struct Pool {
    pub(super) sample: Sample,
    pub(super) lineages: Vec<Lineage>,
    /// The features after the profile's own attributes.
    pub(super) new: Vec<NewAttribute>,
}

impl Pool {
    pub(super) fn new(exam: &Exam, profile: &Profile, keep_attributes: bool) -> Result<Self> {
        let own = &profile.attributes;
        let mut sources = if keep_attributes {
            Vec::new()
        } else {
            [histories(profile), quantities(&exam.tables(), own)].concat()
        };
        sources.truncate(limits::ATTRIBUTES - profile.inputs().count());
        let mut names: BTreeSet<String> = profile.inputs().map(|attribute| attribute.name.clone()).collect();
        let mut taken = names.clone();
        let renamed = |source: &NewAttribute| {
            NewAttribute { name: unused(&source.name, &mut taken), ..source.clone() }.change()
        };
        let wide = Change::apply_all(&sources.iter().map(renamed).collect::<Vec<_>>(), profile)?;
        let exam = exam.read_with(&wide)?;
        let steps = exam.steps().thinned(MOST_STEPS);
        let mut pool = Self {
            sample: Sample::new(&steps, &wide.filters, own.len()),
            lineages: Vec::new(),
            new: Vec::new(),
        };
        let origins: Vec<Input> =
            own.iter().map(Input::of).chain(sources.iter().map(|s| s.input.clone())).collect();
        let family =
            |place: usize| origins.iter().position(|input| *input == origins[place]).unwrap_or(place);
        for (place, attribute) in own.iter().enumerate() {
            // One value for all steps tells the search nothing, so it never takes such a feature.
            let codes = if profile.misleads(place) { vec![0; steps.rows.len()] } else { steps.column(place) };
            pool.sample.features.push(Feature::new(codes, &attribute.near));
            pool.lineages.push(Lineage { family: family(place), is_new: false });
        }
        for (source, place) in sources.iter().zip(own.len()..) {
            for (mut attribute, codes) in cuttings(source, steps.column(place), &pool.sample) {
                let feature = Feature::new(codes, &Near::None);
                let repeats = |other: &Feature| other.reach == feature.reach && other.codes == feature.codes;
                if feature.codes.iter().any(|&code| code != feature.codes[0])
                    && !pool.sample.features.iter().any(repeats)
                {
                    attribute.name = unused(&attribute.name, &mut names);
                    pool.sample.features.push(feature);
                    pool.lineages.push(Lineage { family: family(place), is_new: true });
                    pool.new.push(attribute);
                }
            }
        }
        Ok(pool)
    }
}

/// What earlier steps did and saw, as far as the profile does not have it.
fn histories(profile: &Profile) -> Vec<NewAttribute> {
    if profile.recording.every_frame {
        return Vec::new();
    }
    let history = |of: &str, back: usize| {
        let name = if back == 1 { format!("last_{of}") } else { format!("{of}_{back}_back") };
        let durations = (2..30).chain((30..=300).step_by(10)).map(f64::from);
        let cuts = if of == "duration" { durations.collect() } else { Vec::new() };
        NewAttribute { name, input: Input::Previous(of.to_owned(), back), cuts }
    };
    let fixed = [("action", 1), ("action", 2), ("action", 3), ("duration", 1), ("duration", 2)];
    let present = profile.attributes.iter().filter(|attribute| attribute.from().is_some());
    let names = present
        .map(|attribute| attribute.name.as_str())
        .filter(|name| !["action", "duration"].contains(name));
    let is_known = |new: &NewAttribute| {
        new.cuts.is_empty() && profile.attributes.iter().any(|a| Input::of(a) == new.input)
    };
    fixed
        .into_iter()
        .chain(names.map(|name| (name, 1)))
        .map(|(of, back)| history(of, back))
        .filter(|new| !is_known(new))
        .collect()
}

/// The profile's quantities, finely cut. One that has a sign also comes without it, and multiplied by each
/// column that holds a direction (-1, 0 or 1), which makes it relative to the way the player faces.
fn quantities(tables: &[&Table], attributes: &[Attribute]) -> Vec<NewAttribute> {
    let (mut plain, mut signed, mut directions) = (Vec::new(), Vec::new(), Vec::new());
    let mut seen = BTreeSet::new();
    let finely_cut = |name: String, from: String, values: &[f64]| NewAttribute {
        name,
        input: Input::Formula(from),
        cuts: even_cuts(values, FINE_BINS),
    };
    for attribute in attributes {
        let Some(from) = attribute.from().filter(|from| attribute.change.is_none() && seen.insert(*from))
        else {
            continue;
        };
        let (name, values) = (&attribute.name, values_of(tables, from));
        let term =
            if tables[0].columns.find(from).is_some() { column_term(from) } else { format!("({from})") };
        // A rare -1 among counts stands for none, and is no direction.
        let rare = values.len() / 10;
        if values.get(rare).is_some_and(|&low| low < 0.0) && values[values.len() - 1 - rare] > 0.0 {
            let is_direction = values.iter().all(|value| [-1.0, 0.0, 1.0].contains(value));
            if is_direction {
                directions.push((name, term));
            } else if attribute.is_binned() {
                signed.push((name, term));
            }
        }
        if attribute.is_binned() {
            plain.push(finely_cut(name.clone(), from.to_owned(), &values));
        }
    }
    let turned = directions.iter().flat_map(|(direction, by)| {
        signed.iter().map(move |(name, term)| (format!("{name}_by_{direction}"), format!("{term} * {by}")))
    });
    let bare = |term: &str| {
        term.strip_prefix('(').and_then(|term| term.strip_suffix(')')).unwrap_or(term).to_owned()
    };
    let unsigned = signed.iter().map(|(name, term)| (format!("abs_{name}"), format!("abs({})", bare(term))));
    for (name, from) in unsigned.take(MOST_DERIVED / 2).chain(turned).take(MOST_DERIVED) {
        let values = values_of(tables, &from);
        plain.push(finely_cut(name, from, &values));
    }
    plain.retain(|quantity| !quantity.cuts.is_empty());
    plain
}

/// A formula's finite values on a sample of the rows, sorted.
fn values_of(tables: &[&Table], from: &str) -> Vec<f64> {
    let stride = tables.iter().map(|table| table.rows).sum::<usize>() / SAMPLED_ROWS + 1;
    let mut values = Vec::new();
    for table in tables {
        let Ok(formula) = Formula::parse(from).and_then(|formula| formula.bind(&table.columns)) else {
            return Vec::new();
        };
        let value = |row| formula.evaluate_with(&|column| table.number(row, column).unwrap_or(f64::NAN));
        values.extend((0..table.rows).step_by(stride).map(value).filter(|value| value.is_finite()));
    }
    values.sort_unstable_by(f64::total_cmp);
    values
}

/// The ways to cut a finely cut source, each with its codes. A category has one way.
fn cuttings(source: &NewAttribute, fine: Vec<u16>, sample: &Sample) -> Vec<(NewAttribute, Vec<u16>)> {
    if source.cuts.is_empty() {
        return vec![(source.clone(), fine)];
    }
    let mut counts = vec![vec![0; sample.actions]; source.cuts.len() + 1];
    for (step, &code) in fine.iter().enumerate().filter(|(_, code)| **code > 0) {
        counts[usize::from(code) - 1][usize::from(sample.action(step))] += 1;
    }
    let telling = telling_borders(&counts, 3);
    let mut cuttings = Vec::new();
    for most in [1, 3] {
        let mut borders = telling[..most.min(telling.len())].to_vec();
        borders.sort_unstable();
        let code = |&fine: &u16| {
            if fine == 0 {
                0
            } else {
                1 + borders.partition_point(|&border| border < usize::from(fine)) as u16
            }
        };
        let name = format!("{}_in_{}", source.name, borders.len() + 1);
        let cuts: Vec<f64> = borders.iter().map(|&border| source.cuts[border - 1]).collect();
        if !cuts.is_empty() {
            let attribute = NewAttribute { name, input: source.input.clone(), cuts };
            cuttings.push((attribute, fine.iter().map(code).collect()));
        }
    }
    cuttings
}
