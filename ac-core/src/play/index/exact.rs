//! The index of the exact levels: which tables they share, and how each level searches its own.

use std::collections::BTreeMap;

use super::key::{Field, Layout, Mask};
use super::neighbours::Neighbours;
use super::pool::Span;
use super::table::{Run, Table, leap};
use crate::model::knowledge::Code;
use crate::model::profile::{Profile, Search};

/// An exact level, ready to run.
#[derive(Clone, Debug)]
pub(crate) struct ExactPlan {
    pub(crate) table: usize,
    pub(crate) min_count: u32,
    /// A mask of the leading attributes of the table's sort word that this level matches exactly. Only the stretch of
    /// a bucket that agrees on them is searched.
    prefix: u64,
    /// The level's other attributes in that word, which each run is tested on.
    tests: Vec<Test>,
    /// A mask of the word's low bits, which this level does not look at.
    untested: u64,
    /// Whether some of its attributes do not fit the word, so that each node found needs [`matches`](Self::matches).
    pub(crate) loose: bool,
    exact: Mask,
    near: Vec<Field>,
}

#[derive(Clone, Copy, Debug)]
struct Test {
    field: Field,
    shift: u32,
    near: bool,
}

impl Test {
    /// By how much this attribute's code in the `stored` word must rise to match `current`: 0 if it matches already.
    /// If no higher code matches, it is the distance to just past the highest code that the field can hold.
    #[inline]
    fn distance(self, stored: u64, current: u64, neighbours: &Neighbours) -> u64 {
        let [stored, current] = [stored, current].map(|word| word >> self.shift & self.field.ones());
        let (attribute, past) = (self.field.attribute, self.field.ones() + 1 - stored);
        if !self.near {
            current.wrapping_sub(stored).min(past)
        } else if self.field.ones() < 64 {
            u64::from((neighbours.bits_of(attribute, current as Code) >> stored).trailing_zeros()).min(past)
        } else {
            neighbours
                .of(attribute, current as Code)
                .iter()
                .find_map(|&code| u64::from(code).checked_sub(stored))
                .unwrap_or(past)
        }
    }
}

impl ExactPlan {
    fn new(layout: &Layout, level: &MatchLevel, number: usize, table: &Table, sorted: &[usize]) -> Self {
        let MatchLevel { exact, near, min_count, .. } = level;
        let is_tested = |attribute: &usize| exact.contains(attribute) || near.contains(attribute);
        let leading = table.sorted.iter().take_while(|(field, _)| exact.contains(&field.attribute)).count();
        let (leading, rest) = table.sorted.split_at(leading);
        let test =
            |&(field, shift): &(Field, u32)| Test { field, shift, near: near.contains(&field.attribute) };
        Self {
            table: number,
            min_count: *min_count,
            prefix: leading.last().map_or(0, |(_, shift)| u64::MAX << shift),
            tests: rest.iter().filter(|(field, _)| is_tested(&field.attribute)).map(test).collect(),
            untested: table
                .sorted
                .iter()
                .rfind(|(field, _)| is_tested(&field.attribute))
                .map_or(u64::MAX, |(_, shift)| (1 << shift) - 1),
            loose: sorted[table.sorted.len()..].iter().any(is_tested),
            exact: layout.mask(exact.iter().copied()),
            near: near.iter().map(|&attribute| layout.fields[attribute]).collect(),
        }
    }

    #[inline]
    pub(crate) fn matches(&self, stored: &[u64], current: &[u64], neighbours: &Neighbours) -> bool {
        let is_near =
            |field: &Field| neighbours.of(field.attribute, field.read(current)).contains(&field.read(stored));
        self.exact.agree(stored, current) && self.near.iter().all(is_near)
    }

    /// Visits the runs of a bucket that match the current situation's word.
    ///
    /// Runs are sorted by their word. At one that fails a test, the search skips to the lowest word that could pass
    /// it. So the work depends on what is stored, and not on how many combinations of neighbours there are.
    #[inline]
    pub(crate) fn visit(
        &self,
        table: &Table,
        bucket: Span,
        current: u64,
        neighbours: &Neighbours,
        mut visit: impl FnMut(&[Run]),
    ) {
        let end = current | !self.prefix;
        let mut runs = table.runs_from(bucket, current & self.prefix);
        while let Some(stored) = runs.first().map(|run| run.shared.word).filter(|&stored| stored <= end) {
            let mut distances =
                self.tests.iter().map(|test| (test.shift, test.distance(stored, current, neighbours)));
            let passed = match distances.find(|(_, distance)| *distance > 0) {
                Some((shift, distance)) => {
                    let last_failing = (stored | ((1 << shift) - 1)) + ((distance - 1) << shift);
                    leap(runs, last_failing)
                }
                None => {
                    let last = stored | self.untested;
                    let alike = runs.iter().take_while(|run| run.shared.word <= last).count();
                    visit(&runs[..alike]);
                    alike
                }
            };
            runs = &runs[passed..];
        }
    }
}

/// What one search matches.
struct MatchLevel {
    exact: Vec<usize>,
    near: Vec<usize>,
    abstraction: usize,
    chain: bool,
    min_count: u32,
}

impl MatchLevel {
    /// The levels of one abstraction level share a table. Few steps follow one node, so all chain levels share one.
    fn table(&self) -> Option<usize> {
        (!self.chain).then_some(self.abstraction)
    }
}

/// The attributes that all these levels match exactly, and the others in the order to sort by.
fn arrange(levels: &[&MatchLevel], width: usize) -> (Vec<usize>, Vec<usize>) {
    let (mut exactly, mut nearly) = (vec![0; width], vec![0; width]);
    for level in levels {
        level.exact.iter().for_each(|&attribute| exactly[attribute] += 1);
        level.near.iter().for_each(|&attribute| nearly[attribute] += 1);
    }
    let used = (0..width).filter(|&attribute| exactly[attribute] + nearly[attribute] > 0);
    let (exact, mut sorted): (Vec<_>, Vec<_>) =
        used.partition(|&attribute| exactly[attribute] == levels.len());
    // Exact attributes lead, the most used first. Where levels nest, each then searches one stretch of the bucket.
    sorted.sort_by_key(|&attribute| {
        (nearly[attribute] > 0, std::cmp::Reverse(exactly[attribute] + nearly[attribute]))
    });
    (exact, sorted)
}

/// Adds the tables that the profile's exact levels need. Returns those levels' plans in order and, if filters look back
/// on `repeats`, the table in which a node's steps can be found.
pub(super) fn plan_all(
    profile: &Profile,
    layout: &Layout,
    neighbours: &Neighbours,
    repeats: bool,
    tables: &mut Vec<Table>,
) -> (Vec<ExactPlan>, Option<usize>) {
    let mut levels = Vec::new();
    for confidence in &profile.confidence {
        if let Search::Match { abstraction, chain, dynamic, min_count } = confidence.search {
            let attributes = profile.abstractions[abstraction].attributes.iter();
            let (near, exact) = attributes.partition(|&&attribute| dynamic && neighbours.has_any(attribute));
            levels.push(MatchLevel { exact, near, abstraction, chain, min_count });
        }
    }
    // A `repeats` filter finds a node's steps by an exact search on every attribute.
    let exact = (0..layout.fields.len()).collect();
    let by_node = MatchLevel { exact, near: Vec::new(), abstraction: 0, chain: false, min_count: 1 };
    let mut sharing = BTreeMap::<Option<usize>, Vec<&MatchLevel>>::new();
    for level in levels.iter().chain(repeats.then_some(&by_node)) {
        sharing.entry(level.table()).or_default().push(level);
    }
    let mut arranged = BTreeMap::new();
    for (&abstraction, levels) in &sharing {
        let (exact, sorted) = arrange(levels, layout.fields.len());
        tables.push(Table::new(layout, &exact, &sorted, abstraction.is_none()));
        arranged.insert(abstraction, (tables.len() - 1, sorted));
    }
    let plan = |level: &MatchLevel| {
        let (number, sorted) = &arranged[&level.table()];
        ExactPlan::new(layout, level, *number, &tables[*number], sorted)
    };
    (levels.iter().map(plan).collect(), repeats.then(|| arranged[&by_node.table()].0))
}
