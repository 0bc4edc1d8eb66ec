//! One hash table of steps, which serves every search at one abstraction level.
//!
//! A *bucket* holds the steps that agree on the attributes that always match exactly. Within it, *runs* of
//! steps that no filter can tell apart are sorted by the attributes that have neighbours. So one probe serves
//! both the exact and the dynamic search, and neither visits single steps.

use hashbrown::HashTable;

use super::{
    key::{Field, Layout, Mask},
    neighbours::Neighbours,
    nodes::{KindId, NodeId},
    pool::{Pool, Span},
};
use crate::{Code, knowledge::Weight};

/// Orders the steps of an index as the knowledge orders them, with room left for steps learned live.
pub(crate) type Position = u32;

/// A step in a run, with the run's weight up to and including it.
#[derive(Clone, Copy, Debug, Default)]
#[repr(C, packed(4))]
pub(crate) struct Member {
    pub(crate) position: Position,
    pub(crate) sum: u64,
}

/// What the steps of a run share. Runs sort by it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Trait {
    /// The codes of the table's `near` attributes, the first in the highest bits.
    near: u64,
    /// [`NodeId::NONE`] unless the table is `by_node`.
    pub(crate) node: NodeId,
    pub(crate) kind: KindId,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Run {
    pub(crate) shared: Trait,
    pub(crate) members: Span,
}

/// Known by its 64-bit hash alone: among a million buckets, one probe in 10^13 finds a wrong one.
#[derive(Clone, Copy, Debug)]
struct Bucket {
    hash: u64,
    runs: Span,
}

/// Where a step goes in a table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry {
    hash: u64,
    shared: Trait,
    position: Position,
}

#[derive(Clone, Debug)]
pub(crate) struct Table {
    exact: Mask,
    /// Each with its shift in [`Trait::near`].
    near: Vec<(Field, u32)>,
    /// Whether each run is of one level-0 action node, whose situation a search can check further.
    pub(crate) by_node: bool,
    /// Whether a bucket is also told by the node that its steps follow.
    pub(crate) chained: bool,
    buckets: HashTable<Bucket>,
    runs: Pool<Run>,
    pub(crate) members: Pool<Member>,
    /// No bucket has ever had more runs than this.
    pub(crate) widest: usize,
}

impl Table {
    /// An empty table. Attributes of `near` that do not fit a word are left to be checked on the node.
    pub(crate) fn new(layout: &Layout, exact: &[usize], near: &[usize], chained: bool) -> Self {
        let mut shift = u64::BITS;
        let fitting = near.iter().map(|&attribute| layout.fields[attribute]).map_while(|field| {
            shift = shift.checked_sub(field.bits)?;
            Some((field, shift))
        });
        let fitting: Vec<_> = fitting.collect();
        Self {
            exact: layout.mask(exact.iter().copied()),
            by_node: chained || fitting.len() < near.len() || exact.len() + near.len() == layout.fields.len(),
            near: fitting,
            chained,
            buckets: HashTable::new(),
            runs: Pool::new(false, 0),
            members: Pool::new(false, 0),
            widest: 0,
        }
    }

    /// How many attributes a search tests by itself.
    pub(crate) fn near_len(&self) -> usize {
        self.near.len()
    }

    #[inline]
    fn near_codes(&self, situation: &[u64]) -> u64 {
        self.near.iter().map(|(field, shift)| u64::from(field.read(situation)) << shift).sum()
    }

    /// `after` is the key of the node that the step follows, if the table is chained, and otherwise 0.
    #[inline]
    pub(crate) fn entry(
        &self,
        situation: &[u64],
        after: u64,
        node: NodeId,
        kind: KindId,
        position: Position,
    ) -> Entry {
        let shared = Trait {
            near: self.near_codes(situation),
            node: if self.by_node { node } else { NodeId::NONE },
            kind,
        };
        Entry { hash: self.exact.hash(situation, after), shared, position }
    }

    /// Fills an empty table.
    pub(crate) fn fill(&mut self, mut entries: Vec<Entry>, weight: impl Fn(Position) -> Weight, roomy: bool) {
        entries.sort_unstable();
        let same_run = |a: &Entry, b: &Entry| a.hash == b.hash && a.shared == b.shared;
        self.buckets = HashTable::with_capacity(entries.chunk_by(|a, b| a.hash == b.hash).count());
        self.runs = Pool::new(roomy, entries.chunk_by(same_run).count());
        self.members = Pool::new(roomy, entries.len());
        for bucket in entries.chunk_by(|a, b| a.hash == b.hash) {
            let runs = self.runs.add(bucket.chunk_by(same_run).map(|run| {
                let mut sum = 0;
                let members = self.members.add(run.iter().map(|&Entry { position, .. }| {
                    sum += weight(position).0;
                    Member { position, sum }
                }));
                Run { shared: run[0].shared, members }
            }));
            self.widest = self.widest.max(runs.len as usize);
            self.buckets
                .insert_unique(bucket[0].hash, Bucket { hash: bucket[0].hash, runs }, |bucket| bucket.hash);
        }
    }

    /// The one hash probe.
    #[inline]
    pub(crate) fn bucket(&self, situation: &[u64], after: u64) -> Span {
        let hash = self.exact.hash(situation, after);
        self.buckets.find(hash, |bucket| bucket.hash == hash).map_or(Span::default(), |bucket| bucket.runs)
    }

    /// The runs of a bucket that have the situation's own values.
    #[inline]
    pub(crate) fn equal(&self, bucket: Span, situation: &[u64]) -> impl Iterator<Item = &Run> {
        let (runs, near) = (self.runs.get(bucket), self.near_codes(situation));
        runs[runs.partition_point(|run| run.shared.near < near)..]
            .iter()
            .take_while(move |run| run.shared.near == near)
    }

    /// Visits the runs of a bucket whose values are the situation's or their neighbours.
    ///
    /// At a run that fails, it leaps to the next value that could pass, so it meets only tuples that are stored.
    #[inline]
    pub(crate) fn visit_near(
        &self,
        bucket: Span,
        situation: &[u64],
        neighbours: &Neighbours,
        mut visit: impl FnMut(&Run),
    ) {
        let mut runs = self.runs.get(bucket);
        while let Some(first) = runs.first() {
            let near = first.shared.near;
            let Some(last_to_skip) = self.refusal(near, situation, neighbours) else {
                while let Some(run) = runs.first().filter(|run| run.shared.near == near) {
                    visit(run);
                    runs = &runs[1..];
                }
                continue;
            };
            let mut reach = 1;
            while reach < runs.len() && runs[reach].shared.near <= last_to_skip {
                reach *= 4;
            }
            runs =
                &runs[runs[..reach.min(runs.len())].partition_point(|run| run.shared.near <= last_to_skip)..];
        }
    }

    /// If these codes do not match, the greatest codes after them that cannot match either.
    #[inline]
    fn refusal(&self, near: u64, situation: &[u64], neighbours: &Neighbours) -> Option<u64> {
        for &(field, shift) in &self.near {
            let stored = (near >> shift & field.ones()) as Code;
            let through = near | field.ones() << shift | ((1 << shift) - 1);
            match neighbours.of(field.attribute, field.read(situation)).iter().find(|&&code| code >= stored) {
                Some(&code) if code == stored => {}
                Some(&code) => return Some(through - ((field.ones() + 1 - u64::from(code)) << shift)),
                None => return Some(through),
            }
        }
        None
    }

    /// Adds, reweights or removes one step of a roomy table. `None` is a step that is not there.
    pub(crate) fn update(&mut self, entry: Entry, was: Option<Weight>, is: Option<Weight>) {
        let Entry { hash, shared, position } = entry;
        let slot = self.buckets.entry(hash, |bucket| bucket.hash == hash, |bucket| bucket.hash);
        let mut slot = slot.or_insert(Bucket { hash, runs: Span::default() });
        let runs = &mut slot.get_mut().runs;
        let run =
            self.runs.get(*runs).binary_search_by_key(&shared, |run| run.shared).unwrap_or_else(|place| {
                self.runs.insert(runs, place, Run { shared, members: Span::default() });
                place
            });
        self.widest = self.widest.max(runs.len as usize);
        let members = &mut self.runs.get_mut(*runs)[run].members;
        let place = self.members.get(*members).partition_point(|member| member.position < position);
        if was.is_none() {
            let sum = self.members.get(*members)[..place].last().map_or(0, |member| member.sum);
            self.members.insert(members, place, Member { position, sum });
        }
        let [was_weight, weight] = [was, is].map(|weight| weight.map_or(0, |weight| weight.0));
        self.members.get_mut(*members)[place..]
            .iter_mut()
            .for_each(|member| member.sum = member.sum - was_weight + weight);
        if is.is_none() {
            self.members.remove(members, place);
        }
        if members.len == 0 {
            self.runs.remove(runs, run);
        }
        if runs.len == 0 {
            slot.remove();
        }
    }
}
