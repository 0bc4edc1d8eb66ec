//! Marking the nodes and edges that some steps go through.

use ac_core::{Graph, StepId, picture::Item};

use super::{Mark, Scene};

/// Marks what `steps` go through. Other marks stay.
///
/// Steps that are [`Mark::Lit`] mark their whole paths, outcomes included. Otherwise a situation is marked only if it
/// has no other steps, and an action node that would keep some is [`Mark::Thinned`] in place of [`Mark::Doomed`].
pub fn mark_steps(scene: &mut Scene, graph: &Graph, steps: &[StepId], emphasis: Mark) {
    if steps.is_empty() {
        return;
    }
    let mut chosen = vec![false; graph.knowledge.len()];
    steps.iter().for_each(|step| chosen[step.index()] = true);
    let hits_in = |node| graph.steps_of(node).iter().copied().filter(|step: &StepId| chosen[step.index()]);
    let mark = |hits: usize, count: usize| match emphasis {
        _ if hits == 0 => None,
        Mark::Doomed if hits < count => Some(Mark::Thinned),
        _ => Some(emphasis),
    };
    let Scene { picture, looks, edge_marks, .. } = scene;
    for (node, look) in picture.nodes.iter().zip(looks.iter_mut()) {
        let hits = match node.item {
            Item::Action(id) => hits_in(id).count(),
            Item::Situation(id) => graph.actions_of(id).map(|action| hits_in(action).count()).sum(),
            Item::End => 0,
        };
        let in_part = matches!(node.item, Item::Situation(_)) && hits < node.count && emphasis != Mark::Lit;
        look.mark = mark(hits, node.count).filter(|_| !in_part).unwrap_or(look.mark);
    }
    for (edge, edge_mark) in picture.edges.iter().zip(edge_marks) {
        let hits = match (picture.nodes[edge.from].item, picture.nodes[edge.to].item) {
            (_, Item::Action(node)) => hits_in(node).filter(|&step| graph.ends_run(step)).count(),
            (Item::Action(node), outcome) => {
                let leads_there = |&step: &StepId| {
                    graph.ends_run(step)
                        && graph.outcome_of(step).map_or(Item::End, Item::Situation) == outcome
                };
                hits_in(node).filter(leads_there).count()
            }
            _ => 0,
        };
        *edge_mark = mark(hits, edge.count).filter(|&mark| mark != Mark::Thinned).unwrap_or(*edge_mark);
        if hits > 0 && emphasis == Mark::Lit {
            looks[edge.to].mark = Mark::Lit;
        }
    }
}
