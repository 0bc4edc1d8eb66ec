//! Which tables a ladder needs, and how each of its levels searches them.

use std::collections::{BTreeMap, BTreeSet};

use super::key::{Field, Layout, Mask};
use super::neighbours::Neighbours;
use super::pool::Span;
use super::table::{Run, Table, leap};
use crate::model::knowledge::Code;
use crate::model::profile::{Profile, Search};

/// How many tables a decision probes before it knows that it needs them.
pub(crate) const FIRST_TABLES: usize = 3;

/// A confidence level, ready to run.
#[derive(Clone, Debug)]
pub(crate) enum Rung {
    Match(Plan),
    Wait(u32),
}

#[derive(Clone, Debug)]
pub(crate) struct Plan {
    pub(crate) table: usize,
    pub(crate) min_count: u32,
    /// The highest bits of the table's word, as far as the level matches them exactly.
    prefix: u64,
    /// The level's other attributes in that word.
    tests: Vec<Test>,
    /// The word's bits below all of those.
    untested: u64,
    /// Whether some do not fit the word, so that each node found needs [`matches`](Self::matches).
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
    /// How far above its code in `stored` the next one that matches `current` is; if none, how far past all codes.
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

impl Plan {
    fn new(layout: &Layout, level: &Level, number: usize, table: &Table, sorted: &[usize]) -> Self {
        let Level { exact, near, min_count, .. } = level;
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
    /// At a run that fails, it leaps to the next word that could pass, so it meets only tuples that are stored.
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
                    leap(runs, (stored | ((1 << shift) - 1)) + ((distance - 1) << shift))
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

/// A ladder with its empty tables.
pub(crate) struct Ladder {
    pub(crate) rungs: Vec<Rung>,
    pub(crate) tables: Vec<Table>,
    /// The table of every attribute, in which a node's steps can be found, if `repeats` asked for one.
    pub(crate) node_table: Option<usize>,
    /// The tables that it asks first.
    pub(crate) first_tables: Vec<usize>,
}

/// What one search matches.
struct Level {
    exact: Vec<usize>,
    near: Vec<usize>,
    abstraction: usize,
    chain: bool,
    min_count: u32,
}

impl Level {
    /// The levels of one abstraction level share a table. Few steps follow one node, so all chain levels share one.
    fn table(&self) -> Option<usize> {
        (!self.chain).then_some(self.abstraction)
    }
}

/// The attributes that all these levels match exactly, and the others in the order to sort by.
fn arrange(levels: &[&Level], width: usize) -> (Vec<usize>, Vec<usize>) {
    let (mut exactly, mut nearly) = (vec![0; width], vec![0; width]);
    for level in levels {
        level.exact.iter().for_each(|&attribute| exactly[attribute] += 1);
        level.near.iter().for_each(|&attribute| nearly[attribute] += 1);
    }
    let used = (0..width).filter(|&attribute| exactly[attribute] + nearly[attribute] > 0);
    let (exact, mut sorted): (Vec<_>, Vec<_>) =
        used.partition(|&attribute| exactly[attribute] == levels.len());
    // Where levels nest, this makes what each matches exactly one stretch of the bucket.
    sorted.sort_by_key(|&attribute| {
        (nearly[attribute] > 0, std::cmp::Reverse(exactly[attribute] + nearly[attribute]))
    });
    (exact, sorted)
}

impl Ladder {
    pub(crate) fn new(profile: &Profile, layout: &Layout, neighbours: &Neighbours, repeats: bool) -> Self {
        let level = |abstraction: usize, chain, dynamic, min_count| {
            let attributes = profile.abstractions()[abstraction].attributes.iter();
            let (near, exact) = attributes.partition(|&&attribute| dynamic && neighbours.has_any(attribute));
            Level { exact, near, abstraction, chain, min_count }
        };
        let read = |confidence: &crate::model::profile::Confidence| match confidence.search {
            Search::Match { abstraction, chain, dynamic, min_count } => {
                Ok(level(abstraction, chain, dynamic, min_count))
            }
            Search::Wait { frames } => Err(frames),
        };
        let ladder: Vec<Result<Level, u32>> = profile.confidence().iter().map(read).collect();
        let whole = repeats.then(|| level(0, false, false, 1));
        let mut sharing = BTreeMap::<Option<usize>, Vec<&Level>>::new();
        ladder
            .iter()
            .flatten()
            .chain(&whole)
            .for_each(|level| sharing.entry(level.table()).or_default().push(level));
        let table = |(key, levels): (&Option<usize>, &Vec<&Level>)| {
            let (exact, sorted) = arrange(levels, layout.fields.len());
            (Table::new(layout, &exact, &sorted, key.is_none()), sorted)
        };
        let (tables, sorted): (Vec<_>, Vec<_>) = sharing.iter().map(table).unzip();
        let number = |level: &Level| sharing.range(..level.table()).count();
        let rung = |level: &Result<Level, u32>| match level {
            Ok(level) => Rung::Match(Plan::new(
                layout,
                level,
                number(level),
                &tables[number(level)],
                &sorted[number(level)],
            )),
            Err(frames) => Rung::Wait(*frames),
        };
        let mut seen = BTreeSet::new();
        let first_tables =
            ladder.iter().flatten().map(number).filter(|&table| seen.insert(table)).take(FIRST_TABLES);
        Self {
            rungs: ladder.iter().map(rung).collect(),
            node_table: whole.as_ref().map(number),
            first_tables: first_tables.collect(),
            tables,
        }
    }
}
