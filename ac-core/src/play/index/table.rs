//! One hash table of steps, which serves every search at one abstraction level.
//!
//! A *bucket* holds the steps that agree on the attributes that all its levels match exactly. Within it, *runs*
//! of steps that no filter can tell apart are sorted by the other attributes. So one probe serves every level
//! of the table, and none visits single steps.

use std::hint::black_box;

use hashbrown::HashTable;

use super::key::{Field, Layout, Mask};
use super::kinds::KindId;
use super::nodes::{NodeId, NodeKey};
use super::pool::{Pool, Span, spare};
use crate::base::parallel;
use crate::model::knowledge::{Step, Weight};

/// Orders the steps of an index as the knowledge orders them, with room left for steps learned live.
pub(crate) type Position = u32;

/// A step in a run.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Member {
    pub(crate) position: Position,
    pub(crate) duration: u32,
}

impl Member {
    #[inline]
    pub(super) fn of(step: Step, position: Position) -> Self {
        Self { position, duration: step.duration }
    }
}

/// What the steps of a run have in common. Runs sort by it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct RunKey {
    /// The codes of the attributes that the bucket is sorted by, the first in the highest bits.
    pub(super) word: u64,
    /// [`NodeId::NONE`] unless the table is `by_node`.
    pub(crate) node: NodeId,
    pub(crate) kind: KindId,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Run {
    pub(crate) shared: RunKey,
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
pub(crate) struct Address {
    hash: u64,
    shared: RunKey,
}

impl Address {
    /// The same in a chained table, for a step that follows this node.
    #[inline]
    pub(super) fn after(self, node: NodeKey) -> Self {
        Self { hash: hash_after(self.hash, node), ..self }
    }
}

/// A situation's [hash](Table::hash) in a chained table, for the steps that follow this node.
#[inline]
pub(crate) fn hash_after(hash: u64, node: NodeKey) -> u64 {
    hash ^ node.0
}

/// Some steps that go in one run: their number among such groups, and how many they are.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Group {
    pub(crate) address: Address,
    pub(crate) number: u32,
    pub(crate) steps: u32,
}

#[derive(Clone, Debug)]
pub(crate) struct Table {
    exact: Mask,
    /// Each with its shift in [`RunKey::word`].
    pub(super) sorted: Vec<(Field, u32)>,
    /// Whether each run is of one level-0 action node, whose situation a search can check further.
    pub(crate) by_node: bool,
    /// Whether a bucket's hash also takes in the node that its steps follow.
    pub(crate) chained: bool,
    /// Whether it holds the corrections, which no other table does.
    pub(super) corrects: bool,
    buckets: HashTable<Bucket>,
    runs: Pool<Run>,
    pub(crate) members: Pool<Member>,
    /// Beside each member, the running total of its run's weights. `None` if all weights are equal and cannot change.
    sums: Option<Pool<u64>>,
    /// The runs of [authored](KindId::is_authored) steps. They are stored ones, so their members never move.
    pub(crate) authored: Vec<Run>,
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
            corrects: false,
            buckets: HashTable::new(),
            runs: Pool::new(false, 0),
            members: Pool::new(false, 0),
            sums: None,
            authored: Vec::new(),
            widest: 0,
        }
    }

    /// Whether both would file the same steps in the same way.
    pub(crate) fn is_arranged_like(&self, other: &Self) -> bool {
        (&self.exact, &self.sorted, self.by_node, self.chained, self.corrects)
            == (&other.exact, &other.sorted, other.by_node, other.chained, other.corrects)
    }

    #[inline]
    pub(crate) fn word(&self, situation: &[u64]) -> u64 {
        self.sorted.iter().map(|(field, shift)| u64::from(field.read(situation)) << shift).sum()
    }

    /// A chained table needs [`Address::after`] as well.
    #[inline]
    pub(crate) fn address(&self, situation: &[u64], node: NodeId, kind: KindId) -> Address {
        let node = if self.by_node { node } else { NodeId::NONE };
        Address { hash: self.hash(situation), shared: RunKey { word: self.word(situation), node, kind } }
    }

    /// Fills an empty table. Each group has its own small number, and `steps` gives each step's, in the steps' order.
    /// They are `uniform` if all weigh the same.
    pub(crate) fn fill(
        &mut self,
        mut groups: Vec<Group>,
        steps: impl Iterator<Item = (u32, Member, Weight)>,
        growable: bool,
        uniform: bool,
    ) {
        parallel::sort_by_key(&mut groups, |group| group.address);
        let same_bucket = |a: &Group, b: &Group| a.address.hash == b.address.hash;
        let same_run = |a: &Group, b: &Group| a.address == b.address;
        let runs = groups.chunk_by(same_run).count();
        self.buckets = HashTable::with_capacity(groups.chunk_by(same_bucket).count());
        self.runs = Pool::new(growable, runs);
        self.members = Pool::new(false, groups.iter().map(|group| group.steps as usize).sum());
        // For each group its run, and for each run the part of it that is filled so far.
        let numbers = groups.iter().map(|group| group.number as usize + 1).max().unwrap_or(0);
        let (mut run_of, mut filled) = (vec![0; numbers], Vec::with_capacity(runs));
        for bucket in groups.chunk_by(same_bucket) {
            let runs = self.runs.add(bucket.chunk_by(same_run).map(|run| {
                for group in run {
                    run_of[group.number as usize] = filled.len() as u32;
                }
                let steps = run.iter().map(|group| group.steps as usize).sum();
                let members = self.members.add(std::iter::repeat_n(Member::default(), steps));
                filled.push(Span { len: 0, ..members });
                let run = Run { shared: run[0].address.shared, members };
                self.authored.extend(run.shared.kind.is_authored().then_some(run));
                run
            }));
            let hash = bucket[0].address.hash;
            self.widest = self.widest.max(runs.len as usize);
            self.buckets.insert_unique(hash, Bucket { hash, runs }, |bucket| bucket.hash);
        }
        drop(groups);
        self.sums = (growable || !uniform).then(|| self.members.same_shape());
        steps.for_each(|(group, member, weight)| {
            let span = &mut filled[run_of[group as usize] as usize];
            let place = span.len as usize;
            span.len += 1;
            self.members.get_mut(*span)[place] = member;
            if let Some(sums) = self.sums.as_mut().map(|sums| sums.get_mut(*span)) {
                sums[place] = sums[place.saturating_sub(1)] + weight.0;
            }
        });
    }

    /// Readies a table that was filled as growable for its first live steps.
    pub(super) fn make_room_to_grow(&mut self) {
        self.buckets.reserve(spare(self.buckets.len()), |bucket| bucket.hash);
        self.runs.make_room_to_grow();
        self.members.make_room_to_grow();
        self.sums.iter_mut().for_each(Pool::make_room_to_grow);
    }

    /// The hash of a situation's bucket. A chained table needs [`hash_after`] as well.
    #[inline]
    pub(crate) fn hash(&self, situation: &[u64]) -> u64 {
        self.exact.hash(situation)
    }

    /// Prefetches the slot where a bucket is likely to be. A wrong guess only costs time.
    #[inline]
    pub(crate) fn fetch_bucket(&self, hash: u64) {
        let place = hash as usize & (self.buckets.num_buckets() - 1);
        black_box(self.buckets.get_bucket(place).map(|bucket| bucket.hash));
    }

    /// Prefetches a bucket's first, middle and last runs.
    #[inline]
    pub(crate) fn fetch_runs(&self, bucket: Span) {
        let runs = self.runs.get(bucket);
        if let Some(last) = runs.last() {
            black_box(runs[0].shared.word ^ runs[runs.len() / 2].shared.word ^ u64::from(last.members.len));
        }
    }

    /// The one hash probe.
    #[inline]
    pub(crate) fn bucket(&self, hash: u64) -> Span {
        self.buckets.find(hash, |bucket| bucket.hash == hash).map_or(Span::default(), |bucket| bucket.runs)
    }

    /// Every bucket's runs, in no particular order.
    pub(super) fn buckets(&self) -> impl Iterator<Item = Span> {
        self.buckets.iter().map(|bucket| bucket.runs)
    }

    #[inline]
    pub(crate) fn runs(&self, runs: Span) -> &[Run] {
        self.runs.get(runs)
    }

    /// The runs of a bucket whose word is at least `word`.
    #[inline]
    pub(super) fn runs_from(&self, bucket: Span, word: u64) -> &[Run] {
        let runs = self.runs.get(bucket);
        if word == 0 { runs } else { &runs[count_while(runs, |stored| stored < word)..] }
    }

    /// The runs of one node, in a table that is `by_node` and not chained.
    pub(crate) fn runs_of(&self, situation: &[u64], node: NodeId) -> impl Iterator<Item = &Run> {
        let word = self.word(situation);
        let runs = self.runs_from(self.bucket(self.hash(situation)), word).iter();
        runs.take_while(move |run| run.shared.word == word).filter(move |run| run.shared.node == node)
    }

    /// The running totals of the weights of these members.
    ///
    /// # Panics
    /// If the table was filled as `uniform`, and is not growable.
    #[inline]
    pub(crate) fn sums(&self, members: Span) -> &[u64] {
        self.sums.as_ref().expect("weights that differ are summed").get(members)
    }

    /// The weight of one of a run's members. `None` if the table keeps none, because all weigh the same.
    #[inline]
    pub(super) fn weight_in(&self, run: Span, place: usize) -> Option<Weight> {
        let sums = self.sums.as_ref()?.get(run);
        Some(Weight(sums[place] - sums[..place].last().unwrap_or(&0)))
    }

    /// The members of the run at an address, which may be none.
    pub(super) fn members_at(&self, address: Address) -> Span {
        let runs = self.runs(self.bucket(address.hash));
        let run = runs.binary_search_by_key(&address.shared, |run| run.shared);
        run.map_or(Span::default(), |run| runs[run].members)
    }

    /// Keeps only some steps. Every run stays in its place, so the table can no longer grow.
    pub(super) fn retain(&mut self, keep: impl Fn(Position) -> bool) {
        self.authored.clear();
        for bucket in &self.buckets {
            for run in self.runs.get_mut(bucket.runs) {
                let (members, mut sums) = (
                    self.members.get_mut(run.members),
                    self.sums.as_mut().map(|sums| sums.get_mut(run.members)),
                );
                let (mut kept, mut old_sum, mut new_sum) = (0, 0, 0);
                for place in 0..members.len() {
                    let weight = sums.as_ref().map_or(0, |sums| sums[place] - old_sum);
                    old_sum += weight;
                    if keep(members[place].position) {
                        new_sum += weight;
                        members[kept] = members[place];
                        if let Some(sums) = &mut sums {
                            sums[kept] = new_sum;
                        }
                        kept += 1;
                    }
                }
                run.members.len = kept as u32;
                self.authored.extend((run.shared.kind.is_authored() && kept > 0).then_some(*run));
            }
        }
    }

    /// Adds, reweights or removes one step of a growable table. `None` is a step that is not there.
    /// Returns the members that its run then has.
    pub(crate) fn update(
        &mut self,
        address: Address,
        member: Member,
        was: Option<Weight>,
        is: Option<Weight>,
    ) -> Span {
        let Address { hash, shared } = address;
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
        let place = self.members.get(*members).partition_point(|other| other.position < member.position);
        // The two pools are changed alike, so a run keeps the same span in both.
        let (sums, mut sum_span) = (self.sums.as_mut().expect("a growable table is summed"), *members);
        if was.is_none() {
            let sum = sums.get(sum_span)[..place].last().copied().unwrap_or(0);
            sums.insert(&mut sum_span, place, sum);
            self.members.insert(members, place, member);
        }
        let [was_weight, weight] = [was, is].map(|weight| weight.map_or(0, |weight| weight.0));
        for sum in &mut sums.get_mut(sum_span)[place..] {
            *sum = *sum - was_weight + weight;
        }
        if is.is_none() {
            sums.remove(&mut sum_span, place);
            self.members.remove(members, place);
        }
        let members = *members;
        if members.len == 0 {
            self.runs.remove(runs, run);
        }
        if runs.len == 0 {
            slot.remove();
        }
        members
    }
}

/// How many of the first runs have a word up to `last`. It is quick when they are few.
#[inline]
pub(super) fn leap(runs: &[Run], last: u64) -> usize {
    /// Up to here, reading on is quicker than searching.
    const FEW: usize = 32;
    match runs.get(FEW).is_some_and(|run| run.shared.word <= last) {
        true => FEW + count_while(&runs[FEW..], |stored| stored <= last),
        false => runs.iter().take_while(|run| run.shared.word <= last).count(),
    }
}

/// A search looks at this many runs at once. Unlike halving, that waits for their cache misses together.
const WAYS: usize = 8;

/// How many of the first runs have a word that `is_early`: a binary search, but with [`WAYS`] branches at each step.
#[inline]
fn count_while(mut runs: &[Run], is_early: impl Fn(u64) -> bool) -> usize {
    let mut passed = 0;
    while runs.len() > WAYS {
        let stride = runs.len() / WAYS;
        let early: usize = (1..WAYS).map(|way| usize::from(is_early(runs[way * stride].shared.word))).sum();
        let end = if early == WAYS - 1 { runs.len() } else { (early + 1) * stride };
        passed += early * stride;
        runs = &runs[early * stride..end];
    }
    let Some(last) = runs.len().checked_sub(1) else { return passed };
    let early: usize = (0..WAYS).map(|way| usize::from(is_early(runs[way.min(last)].shared.word))).sum();
    passed + early.min(runs.len())
}
