//! How the values of an attribute are spread, and what the player did at each.

use std::collections::BTreeMap;

use foldhash::HashMap;
use rayon::prelude::*;

use crate::base::{error::Result, symbol::MISSING, toml_list};
use crate::design::change::attribute_change::only_uncut;
use crate::design::tune::cuts::even_cuts;
use crate::import::Table;
use crate::model::{knowledge::Knowledge, profile::Profile};
use crate::play::replay::ScriptBuilder;

/// This many actions are told apart, and the rest counted together.
const ACTIONS: usize = 8;
const BARS: usize = 80;
/// About this many rows are looked at, shared between the recordings.
const SAMPLED_ROWS: usize = 120_000;
/// A number is read as a category in order to get it uncut, and a category holds only so many values.
const ROWS_AT_ONCE: usize = 30_000;
/// Numbers with no more values than this need no bins.
const FEW_VALUES: usize = 8;

/// A histogram of numbers, or a list of values with the commonest first.
#[derive(Clone, Debug, Default)]
pub struct Spread {
    /// The commonest actions, most common first.
    pub actions: Vec<String>,
    /// The bars, in order.
    pub bars: Vec<Bar>,
    /// For a histogram, the numbers at its two ends. The few that lie beyond are counted in the outer bars.
    pub range: Option<[f64; 2]>,
    /// Whether every number is whole.
    pub whole_numbers: bool,
    /// Where all but the rarest of the numbers lie.
    pub usual_range: [f64; 2],
    /// The numbers, rising.
    numbers: Vec<f64>,
}

/// One value, or one stretch of numbers.
#[derive(Clone, Debug, Default)]
pub struct Bar {
    /// The value. Empty in a histogram.
    pub name: String,
    /// How often it came with each of the spread's actions, then with any other.
    pub counts: Vec<usize>,
    /// How often it occurs in all.
    pub total: usize,
}

impl Spread {
    /// The values that the steps have for an attribute: its bins in order, or a category's values.
    pub fn of_values(knowledge: &Knowledge, attribute: usize) -> Self {
        let actions = commonest_actions(knowledge);
        let mut counts = HashMap::<&str, Vec<usize>>::default();
        for step in knowledge.steps() {
            let value = counts.entry(step.situation().value(attribute));
            value.or_insert_with(|| vec![0; actions.len() + 1])[place_of(step.action(), &actions)] += 1;
        }
        let mut bars = commonest_first(counts.into_iter().map(|(name, counts)| (name.to_owned(), counts)));
        let labels = &knowledge.profile().attributes[attribute].labels;
        bars.sort_by_key(|bar| labels.iter().position(|label| *label == bar.name).unwrap_or(usize::MAX));
        Self { actions, bars, ..Self::default() }
    }

    /// The numbers that an attribute has in `tables` as steps begin, before they are cut into bins.
    ///
    /// `None` if it has hardly any, as when it holds text.
    pub fn of_numbers(knowledge: &Knowledge, attribute: usize, tables: &[Table]) -> Result<Option<Self>> {
        let attribute = &knowledge.profile().attributes[attribute];
        let uncut = only_uncut(&toml_list::parse(&knowledge.profile().text)?, &attribute.name)?;
        Self::of_uncut(&uncut, tables, commonest_actions(knowledge), &attribute.cuts)
    }

    /// The numbers of the one attribute that `uncut` has.
    pub(super) fn of_uncut(
        uncut: &Profile,
        tables: &[Table],
        actions: Vec<String>,
        cuts: &[f64],
    ) -> Result<Option<Self>> {
        let rows = (SAMPLED_ROWS / tables.len().max(1)).max(500);
        let read: Result<Vec<_>> =
            tables.par_iter().map(|table| numbers_in(table, rows, uncut, &actions)).collect();
        let mut samples = read?.concat();
        let all = samples.len();
        samples.retain(|(number, _)| number.is_finite());
        Ok((samples.len() * 2 > all).then(|| Self::histogram(samples, actions, cuts)))
    }

    /// Each sample is a number and the place of its action. The range takes in all of `cuts`.
    fn histogram(mut samples: Vec<(f64, usize)>, actions: Vec<String>, cuts: &[f64]) -> Self {
        samples.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
        let numbers: Vec<f64> = samples.iter().map(|&(number, _)| number).collect();
        let whole_numbers = numbers.iter().all(|number| number.fract() == 0.0);
        let usual_range = usual_range(&numbers);
        let [mut low, mut high] = usual_range;
        let margin = (high - low) / 25.0;
        if let (Some(first), Some(last)) = (cuts.first(), cuts.last()) {
            (low, high) = (low.min(first - margin), high.max(last + margin));
        }
        let mut count = BARS;
        if whole_numbers {
            // Each bar gets the same share of the whole numbers, or the chart would have stripes.
            low = low.floor();
            let span = high.ceil() + 1.0 - low;
            let width = (span / BARS as f64).ceil();
            count = ((span / width).ceil() as usize).clamp(1, BARS);
            high = low + width * count as f64;
        }
        let mut bars = vec![Bar { counts: vec![0; actions.len() + 1], ..Bar::default() }; count];
        for (number, action) in samples {
            let place = ((number - low) / (high - low) * count as f64 + 1e-9) as usize;
            let bar = &mut bars[place.min(count - 1)];
            bar.counts[action] += 1;
            bar.total += 1;
        }
        Self { actions, bars, range: Some([low, high]), whole_numbers, usual_range, numbers }
    }

    /// Round cuts that share a histogram's numbers about equally between at most `bins` bins. There is at least one.
    pub fn equal_cuts(&self, bins: usize) -> Vec<f64> {
        let cuts = even_cuts(&self.numbers, bins.max(2));
        if cuts.is_empty() { vec![self.usual_range[1]] } else { cuts }
    }

    pub(super) fn has_many_values(&self) -> bool {
        self.numbers.chunk_by(|a, b| a == b).nth(FEW_VALUES).is_some()
    }
}

/// From the 0.5% point to the 99.5% point of `sorted`, and never empty.
fn usual_range(sorted: &[f64]) -> [f64; 2] {
    let (Some(&least), Some(&most)) = (sorted.first(), sorted.last()) else { return [0.0, 1.0] };
    let tail = sorted.len() / 200;
    let (low, high) = (sorted[tail], sorted[sorted.len() - 1 - tail]);
    if low < high {
        [low, high]
    } else if least < most {
        [least, most]
    } else {
        [least, least + least.abs().max(1.0)]
    }
}

/// The value of `uncut`'s one attribute at each step in the first `rows` rows, with the place of the action.
fn numbers_in(table: &Table, rows: usize, uncut: &Profile, actions: &[String]) -> Result<Vec<(f64, usize)>> {
    let rows = rows.min(table.rows);
    let mut samples = Vec::new();
    for start in (0..rows).step_by(ROWS_AT_ONCE) {
        let mut builder =
            ScriptBuilder::new(uncut, &table.columns).map_err(|error| error.in_file(table.log.path()))?;
        table.each_row(start..rows.min(start + ROWS_AT_ONCE), |row| builder.push(row))?;
        let script = builder.finish();
        for (place, moment) in script.moments.iter().enumerate() {
            let value = script.situation(place).value(0);
            if let Some(action) = moment.action.as_ref().filter(|_| value != MISSING) {
                samples.push((value.parse().unwrap_or(f64::NAN), place_of(action, actions)));
            }
        }
    }
    Ok(samples)
}

fn commonest_actions(knowledge: &Knowledge) -> Vec<String> {
    let mut counts = BTreeMap::<_, usize>::new();
    for step in knowledge.steps() {
        *counts.entry(step.action_code).or_default() += 1;
    }
    let counts =
        counts.into_iter().map(|(code, count)| (knowledge.action_name(code).to_owned(), vec![count]));
    commonest_first(counts).into_iter().take(ACTIONS).map(|bar| bar.name).collect()
}

fn commonest_first(values: impl Iterator<Item = (String, Vec<usize>)>) -> Vec<Bar> {
    let mut bars: Vec<Bar> =
        values.map(|(name, counts)| Bar { name, total: counts.iter().sum(), counts }).collect();
    bars.sort_by(|a, b| b.total.cmp(&a.total).then_with(|| a.name.cmp(&b.name)));
    bars
}

fn place_of(action: &str, actions: &[String]) -> usize {
    actions.iter().position(|known| known == action).unwrap_or(actions.len())
}
