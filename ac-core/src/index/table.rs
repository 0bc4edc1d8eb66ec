//! One hash table of steps, which serves every search at one abstraction level.
//!
//! A *bucket* holds the steps that agree on the attributes that all its levels match exactly. Within it, *runs*
//! of steps that no filter can tell apart are sorted by the other attributes. So one probe serves every level
//! of the table, and none visits single steps.

use hashbrown::HashTable;

use super::{
    key::{Field, Layout, Mask},
    kinds::KindId,
    nodes::NodeId,
    pool::{Pool, Span},
};
use crate::knowledge::Weight;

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
    /// The codes of the attributes that the bucket is sorted by, the first in the highest bits.
    pub(super) word: u64,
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

/// The bucket and the run that a step goes in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Entry {
    hash: u64,
    shared: Trait,
}

/// Some steps that go in one run: their number among such groups, and how many they are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Group {
    pub(crate) entry: Entry,
    pub(crate) number: u32,
    pub(crate) steps: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Table {
    exact: Mask,
    /// Each with its shift in [`Trait::word`].
    pub(super) sorted: Vec<(Field, u32)>,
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
    /// An empty table. Attributes of `sorted` that do not fit a word are left to be checked on the node.
    pub(crate) fn new(layout: &Layout, exact: &[usize], sorted: &[usize], chained: bool) -> Self {
        let mut shift = u64::BITS;
        let fitting = sorted.iter().map(|&attribute| layout.fields[attribute]).map_while(|field| {
            shift = shift.checked_sub(field.bits)?;
            Some((field, shift))
        });
        let fitting: Vec<_> = fitting.collect();
        Self {
            exact: layout.mask(exact.iter().copied()),
            by_node: chained
                || fitting.len() < sorted.len()
                || exact.len() + sorted.len() == layout.fields.len(),
            sorted: fitting,
            chained,
            buckets: HashTable::new(),
            runs: Pool::new(false, 0),
            members: Pool::new(false, 0),
            widest: 0,
        }
    }

    /// Whether both would file the same steps in the same way.
    pub(crate) fn is_arranged_like(&self, other: &Self) -> bool {
        (&self.exact, &self.sorted, self.by_node, self.chained)
            == (&other.exact, &other.sorted, other.by_node, other.chained)
    }

    #[inline]
    pub(crate) fn word(&self, situation: &[u64]) -> u64 {
        self.sorted.iter().map(|(field, shift)| u64::from(field.read(situation)) << shift).sum()
    }

    /// `after` is the key of the node that the step follows, if the table is chained, and otherwise 0.
    #[inline]
    pub(crate) fn entry(&self, situation: &[u64], after: u64, node: NodeId, kind: KindId) -> Entry {
        let node = if self.by_node { node } else { NodeId::NONE };
        Entry {
            hash: self.exact.hash(situation, after),
            shared: Trait { word: self.word(situation), node, kind },
        }
    }

    /// Fills an empty table. Groups are numbered from 0, and `steps` gives each step's, in the steps' order.
    pub(crate) fn fill(
        &mut self,
        mut groups: Vec<Group>,
        steps: impl Iterator<Item = (u32, Position, Weight)>,
        roomy: bool,
    ) {
        groups.sort_unstable_by_key(|group| group.entry);
        let same_bucket = |a: &Group, b: &Group| a.entry.hash == b.entry.hash;
        let same_run = |a: &Group, b: &Group| a.entry == b.entry;
        let runs = groups.chunk_by(same_run).count();
        self.buckets = HashTable::with_capacity(groups.chunk_by(same_bucket).count());
        self.runs = Pool::new(roomy, runs);
        self.members = Pool::new(roomy, groups.iter().map(|group| group.steps as usize).sum());
        // For each group its run, and for each run the part of it that is filled so far.
        let (mut run_of, mut filled) = (vec![0; groups.len()], Vec::with_capacity(runs));
        for bucket in groups.chunk_by(same_bucket) {
            let runs = self.runs.add(bucket.chunk_by(same_run).map(|run| {
                run.iter().for_each(|group| run_of[group.number as usize] = filled.len() as u32);
                let steps = run.iter().map(|group| group.steps as usize).sum();
                let members = self.members.add(std::iter::repeat_n(Member::default(), steps));
                filled.push(Span { len: 0, ..members });
                Run { shared: run[0].entry.shared, members }
            }));
            let hash = bucket[0].entry.hash;
            self.widest = self.widest.max(runs.len as usize);
            self.buckets.insert_unique(hash, Bucket { hash, runs }, |bucket| bucket.hash);
        }
        drop(groups);
        steps.for_each(|(group, position, weight)| {
            let span = &mut filled[run_of[group as usize] as usize];
            span.len += 1;
            self.members.get_mut(*span)[span.len as usize - 1] = Member { position, sum: weight.0 };
        });
        for span in filled {
            self.members.get_mut(span).iter_mut().fold(0, |before, member| {
                member.sum += before;
                member.sum
            });
        }
    }

    /// The one hash probe.
    #[inline]
    pub(crate) fn bucket(&self, situation: &[u64], after: u64) -> Span {
        let hash = self.exact.hash(situation, after);
        self.buckets.find(hash, |bucket| bucket.hash == hash).map_or(Span::default(), |bucket| bucket.runs)
    }

    /// The runs of a bucket that agree with `word` on the highest bits, which `prefix` has set.
    #[inline]
    pub(crate) fn runs(&self, bucket: Span, word: u64, prefix: u64) -> &[Run] {
        let runs = self.runs.get(bucket);
        if prefix == 0 {
            return runs;
        }
        let runs = &runs[runs.partition_point(|run| run.shared.word < word & prefix)..];
        &runs[..leap(runs, word | !prefix)]
    }

    /// Adds, reweights or removes one step of a roomy table. `None` is a step that is not there.
    pub(crate) fn update(
        &mut self,
        entry: Entry,
        position: Position,
        was: Option<Weight>,
        is: Option<Weight>,
    ) {
        let Entry { hash, shared } = entry;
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

/// How many of the first runs have a word up to `last`. It is quick when they are few.
#[inline]
pub(super) fn leap(runs: &[Run], last: u64) -> usize {
    let mut reach = 4;
    while reach < runs.len() && runs[reach].shared.word <= last {
        reach *= 4;
    }
    runs[..reach.min(runs.len())].partition_point(|run| run.shared.word <= last)
}
