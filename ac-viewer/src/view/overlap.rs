//! What trainers have in common, and what is one trainer's alone.

use ac_core::Graph;

/// One trainer's part in a graph.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct TrainerOverlap {
    /// The trainer.
    pub(crate) name: String,
    /// All the trainer's steps.
    pub(crate) steps: usize,
    /// Action nodes with no other trainer's steps.
    pub(crate) own_nodes: usize,
    /// The steps in those.
    pub(crate) own_steps: usize,
}

/// How a graph's action nodes are divided among the trainers.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Overlap {
    /// By name.
    pub(crate) trainers: Vec<TrainerOverlap>,
    /// Action nodes with steps of two or more trainers.
    pub(crate) shared_nodes: usize,
    /// Those of them with steps of every trainer.
    pub(crate) common_nodes: usize,
    /// For each action node, the place in `trainers` of the one trainer whose steps it holds, if there is only one.
    pub(crate) owners: Vec<Option<usize>>,
}

impl Overlap {
    /// Goes through all the action nodes of `graph`.
    pub(crate) fn of(graph: &Graph) -> Self {
        // Steps are in order of trainer, so each trainer's are one range, which ends here.
        let (mut overlap, mut ends) = (Self::default(), Vec::new());
        for (name, total) in graph.knowledge.trainers() {
            let trainer =
                TrainerOverlap { name: name.to_owned(), steps: total.steps, own_nodes: 0, own_steps: 0 };
            overlap.trainers.push(trainer);
            ends.push(ends.last().unwrap_or(&0) + total.steps);
        }
        let mut present = Vec::new();
        for node in graph.action_node_ids() {
            let steps = graph.steps_of(node);
            present.clear();
            present.extend(steps.iter().map(|step| ends.partition_point(|&end| end <= step.index())));
            present.sort_unstable();
            present.dedup();
            overlap.owners.push((present.len() == 1).then(|| present[0]));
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
}
