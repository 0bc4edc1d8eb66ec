//! Filling a new index with the stored steps.

use std::sync::Arc;

use super::key::Layout;
use super::kinds::Criteria;
use super::nodes::Nodes;
use super::table::{Group, Table};
use super::{KindId, Member, NodeId, NodeKey, Placed, Rung, Tables};
use crate::base::{hash, parallel};
use crate::model::knowledge::{Knowledge, Step, Track, Weight};

/// The distinct pairs of a node and a kind. Steps of one pair go in the same run of any table that is not chained,
/// so such a table sorts the pairs, which are far fewer than the steps.
struct Pairs {
    /// Each pair, with how many steps have it.
    all: Vec<(NodeId, KindId, u32)>,
    /// For each step, its pair's place in `all`.
    of_step: Vec<u32>,
}

impl Pairs {
    fn of(placed: &[Placed], kinds: Vec<KindId>) -> Self {
        let mut pairs = Self { all: Vec::new(), of_step: Vec::with_capacity(kinds.len()) };
        let mut numbers = foldhash::HashMap::default();
        for (&Placed { node, .. }, kind) in placed.iter().zip(kinds) {
            let number = *numbers.entry((node, kind)).or_insert(pairs.all.len());
            if number == pairs.all.len() {
                pairs.all.push((node, kind, 0));
            }
            pairs.all[number].2 += 1;
            pairs.of_step.push(number as u32);
        }
        pairs
    }
}

impl Tables {
    /// Whether both give the very same steps the same positions and packed situations.
    fn packs_like(&self, other: &Self) -> bool {
        let (ours, theirs) = (&self.knowledge.tracks, &other.knowledge.tracks);
        let is_shared = |(a, b): (&Track, &Track)| {
            Arc::ptr_eq(&a.records, &b.records) && Arc::ptr_eq(&a.situations, &b.situations)
        };
        (&self.layout, ours.len()) == (&other.layout, theirs.len())
            && other.places.live.is_empty()
            && ours.iter().zip(theirs).all(is_shared)
    }

    pub(super) fn fill(&mut self, growable: bool, earlier: Option<&Self>) {
        let earlier = earlier.filter(|earlier| self.packs_like(earlier));
        let kinds = self.find_nodes_and_kinds(earlier);
        self.grouping = kinds.iter().fold(0, |sum, kind| hash::chain(sum, kind.0.into()));
        let weights = || {
            self.knowledge.tracks.iter().flat_map(|track| track.records.iter()).map(|record| record.weight)
        };
        self.heaviest = weights().max().unwrap_or(Weight::ONE);
        self.uniform = weights().all(|weight| weight == self.heaviest);

        self.fill_expectations(growable, earlier);

        let pairs = Pairs::of(&self.places.stored, kinds);
        let earlier = earlier.filter(|earlier| earlier.grouping == self.grouping);
        let filled = earlier.map_or(&[][..], |earlier| &earlier.tables);
        let mut tables = std::mem::take(&mut self.tables);
        parallel::map(tables.iter_mut().collect(), |table| {
            match filled.iter().find(|filled| filled.is_arranged_like(table)) {
                Some(same) => table.clone_from(same),
                None => self.fill_table(table, &pairs, growable),
            }
        });
        self.tables = tables;
        self.fill_trees(earlier);
        self.summarize(growable);
    }

    fn fill_expectations(&mut self, growable: bool, earlier: Option<&Self>) {
        let Some(expectations) = &mut self.expectations else { return };
        let earlier = earlier.filter(|earlier| earlier.knowledge.network == self.knowledge.network);
        match earlier.and_then(|earlier| earlier.expectations.as_ref()) {
            Some(same) => expectations.copy(same),
            None => expectations.fill(&self.knowledge, &self.places.stored, growable),
        }
    }

    fn fill_trees(&mut self, earlier: Option<&Self>) {
        let mut trees = std::mem::take(&mut self.trees);
        parallel::map(trees.iter_mut().collect(), |tree| {
            let table = &self.tables[tree.table];
            let same = earlier.and_then(|earlier| {
                let same = earlier.trees.iter().find(|other| other.metric() == tree.metric())?;
                earlier.tables[same.table].is_arranged_like(table).then_some(same)
            });
            match same {
                Some(same) => tree.copy(same),
                None => tree.fill(table, &self.layout, |position| {
                    self.nodes.situation(self.places.placed(position).node)
                }),
            }
        });
        self.trees = trees;
    }

    /// Returns each step's kind.
    fn find_nodes_and_kinds(&mut self, earlier: Option<&Self>) -> Vec<KindId> {
        let criteria = Criteria {
            knowledge: &self.knowledge,
            filters: &self.filters[..self.general_filters],
            cast: &self.cast,
            borrowed: self.rungs.iter().any(Rung::is_nearest).then_some(&self.borrowed),
        };
        let knowledge = &self.knowledge;
        let (layout, nodes, places) = (&self.layout, &mut self.nodes, &mut self.places);
        let (lineage, neighbours, kinds) = (&mut self.lineage, &mut self.neighbours, &mut self.kinds);
        let find_nodes = || match earlier {
            Some(earlier) => {
                nodes.clone_from(&earlier.nodes);
                *lineage = earlier.lineage;
                places.stored.clone_from(&earlier.places.stored);
            }
            None => *lineage = place(knowledge, layout, nodes, &mut places.stored),
        };
        let find_kinds = || {
            let mut found = Vec::with_capacity(knowledge.len());
            knowledge.steps().for_each(|step| {
                neighbours.count(step, 1);
                found.push(kinds.of(step, criteria));
            });
            neighbours.refresh(&knowledge.vocabulary, None);
            found
        };
        parallel::join(find_nodes, find_kinds).1
    }

    fn fill_table(&self, table: &mut Table, pairs: &Pairs, growable: bool) {
        let mut groups = Vec::with_capacity(pairs.all.len());
        for (number, &(node, kind, steps)) in (0..).zip(&pairs.all) {
            groups.push(Group {
                address: table.address(self.nodes.situation(node), node, kind),
                number,
                steps,
            });
        }
        let member = |number: u32, step: Step| {
            (number, Member::of(step, self.places.position(step.id)), step.record.weight)
        };
        let corrects = table.corrects;
        let own = self.knowledge.steps().filter(move |step| step.is_correction() == corrects);
        if !table.chained {
            groups.retain(|group| pairs.all[group.number as usize].1.is_correction() == corrects);
            let steps = own.map(|step| member(pairs.of_step[step.id.index()], step));
            return table.fill(groups, steps, growable, self.uniform);
        }
        // Steps of one pair follow different nodes, so here each step is a group of its own.
        let linked = own.filter(|step| step.follows);
        let mut singles = Vec::with_capacity(self.knowledge.len());
        linked.clone().for_each(|step| {
            let (number, place) = (step.id.0, step.id.index());
            let address = groups[pairs.of_step[place] as usize].address;
            singles.push(Group {
                address: address.after(self.places.stored[place - 1].key),
                number,
                steps: 1,
            });
        });
        table.fill(singles, linked.map(|step| member(step.id.0, step)), growable, self.uniform);
    }
}

/// Adds each step to its node and to `stored`. Returns a hash of the steps' nodes, in order.
fn place(knowledge: &Knowledge, layout: &Layout, nodes: &mut Nodes, stored: &mut Vec<Placed>) -> u64 {
    // Each step's node key, then its packed situation.
    let stride = layout.words + 1;
    let keys = parallel::map((0..knowledge.tracks.len()).collect(), |track| {
        let mut keys = vec![0; knowledge.tracks[track].records.len() * stride];
        for (step, key) in knowledge.steps_of(track).zip(keys.chunks_exact_mut(stride)) {
            key[0] = nodes.key_of(step).0;
            layout.pack(step.situation().codes.iter().copied(), &mut key[1..]);
        }
        keys
    });
    // Adding the nodes in a loop of its own lets the processor overlap the hash table's cache misses.
    for (keys, track) in keys.into_iter().zip(&knowledge.tracks) {
        for (words, record) in keys.chunks_exact(stride).zip(track.records.iter()) {
            let key = NodeKey(words[0]);
            stored.push(Placed { key, node: nodes.add(key, &words[1..]), duration: record.duration });
        }
    }
    stored.iter().fold(0, |sum, placed| hash::chain(sum, placed.key.0))
}
