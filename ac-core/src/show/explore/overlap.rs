//! What trainers have in common, and what is one trainer's alone.

use crate::model::graph::{ActionNodeId, Graph};

/// One trainer's part in a graph.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TrainerOverlap {
    /// The trainer.
    pub name: String,
    /// All the trainer's steps.
    pub steps: usize,
    /// Action nodes with no other trainer's steps.
    pub own_nodes: usize,
    /// The steps in those.
    pub own_steps: usize,
}

/// How a graph's action nodes are divided among the trainers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Overlap {
    /// By name.
    pub trainers: Vec<TrainerOverlap>,
    /// Action nodes with steps of two or more trainers.
    pub shared_nodes: usize,
    /// Those of them with steps of every trainer.
    pub common_nodes: usize,
    owners: Vec<Option<u32>>,
}

impl Overlap {
    /// Goes through all the action nodes of `graph`.
    pub fn of(graph: &Graph) -> Self {
        let totals = graph.knowledge().trainers();
        let trainer = |(&name, total): (&&str, &crate::model::knowledge::TrainerTotal)| TrainerOverlap {
            name: name.to_owned(),
            steps: total.steps,
            ..TrainerOverlap::default()
        };
        let mut overlap = Self { trainers: totals.iter().map(trainer).collect(), ..Self::default() };
        // Steps are in order of trainer, so each trainer's are one range.
        let ends: Vec<usize> = (overlap.trainers.iter())
            .scan(0, |end, trainer| {
                *end += trainer.steps;
                Some(*end)
            })
            .collect();
        let mut present = Vec::new();
        for node in graph.action_node_ids() {
            let steps = graph.steps_of(node);
            present.clear();
            present.extend(steps.iter().map(|step| ends.partition_point(|&end| end <= step.index())));
            present.sort_unstable();
            present.dedup();
            overlap.owners.push((present.len() == 1).then(|| present[0] as u32));
            if let [only] = present[..] {
                overlap.trainers[only].own_nodes += 1;
                overlap.trainers[only].own_steps += steps.len();
            } else {
                overlap.shared_nodes += 1;
                overlap.common_nodes += usize::from(present.len() == ends.len());
            }
        }
        overlap
    }

    /// The place in [`trainers`](Self::trainers) of the one trainer whose steps `node` holds, if there is only one.
    pub fn owner(&self, node: ActionNodeId) -> Option<usize> {
        self.owners[node.index()].map(|owner| owner as usize)
    }
}
