//! Naming situations by the few attributes that tell them apart.

use foldhash::HashMap;

use super::short::short;
use crate::base::words::{self, in_full};
use crate::model::graph::{Graph, SituationId};

/// Attributes that every label has, so that labels can be compared line by line.
const COMMON_LINES: usize = 3;
/// Lines in the label of a situation that is very like another.
const MOST_LINES: usize = 8;

/// Short labels for a set of situations.
pub(crate) struct Labels<'a> {
    graph: &'a Graph,
    attributes: HashMap<SituationId, Vec<usize>>,
    /// What holds in all the situations, and is therefore in no label.
    pub(super) shared: Vec<String>,
}

impl<'a> Labels<'a> {
    /// Finds the attributes that tell `situations` apart.
    pub(crate) fn new(graph: &'a Graph, situations: &[SituationId]) -> Self {
        let mut splitter = Splitter { graph, tally: vec![0; 1 << 16] };
        let mut groups = vec![situations.to_vec()];
        let (varied, constant): (Vec<usize>, Vec<usize>) = graph
            .grouping
            .attributes
            .iter()
            .partition(|&&attribute| splitter.pairs_split(situations, attribute) > 0);

        let mut common = Vec::new();
        while common.len() < COMMON_LINES
            && let Some(best) = splitter.best(&groups, &varied)
        {
            groups = groups.into_iter().flat_map(|group| splitter.split(group, best)).collect();
            common.push(best);
        }
        // Spare lines go to the attributes that the profile names first.
        let pool = if varied.is_empty() || graph.grouping.attributes.len() <= COMMON_LINES {
            &graph.grouping.attributes
        } else {
            &varied
        };
        let spare: Vec<usize> =
            pool.iter().copied().filter(|attribute| !common.contains(attribute)).collect();
        common.extend(spare.into_iter().take(COMMON_LINES - common.len()));
        common.sort_unstable();

        let unsaid = constant.iter().filter(|attribute| !common.contains(attribute));
        let shared = situations.first().map(|&id| unsaid.map(|&at| line(graph, id, at)).collect());
        let mut attributes = HashMap::default();
        let mut alike: Vec<_> = groups.into_iter().map(|group| (group, common.clone())).collect();
        while let Some((group, mut said)) = alike.pop() {
            let room = group.len() > 1 && said.len() < MOST_LINES;
            match room.then(|| splitter.best(std::slice::from_ref(&group), &varied)).flatten() {
                Some(best) => {
                    said.push(best);
                    alike.extend(splitter.split(group, best).into_iter().map(|group| (group, said.clone())));
                }
                None => attributes.extend(group.into_iter().map(|id| (id, said.clone()))),
            }
        }
        Self { graph, attributes, shared: shared.unwrap_or_default() }
    }

    /// The label of one of the situations, such as `["distance: close", "opp_pose: stand"]`.
    pub(crate) fn lines(&self, id: SituationId) -> Vec<String> {
        match self.attributes.get(&id) {
            Some(said) if !said.is_empty() => said.iter().map(|&at| line(self.graph, id, at)).collect(),
            _ => vec!["any situation".into()],
        }
    }
}

struct Splitter<'a> {
    graph: &'a Graph,
    /// A count for each value's code. All zero between calls.
    tally: Vec<u32>,
}

impl Splitter<'_> {
    fn code(&self, id: SituationId, attribute: usize) -> usize {
        self.graph.code(id, attribute).into()
    }

    /// How many pairs in `group` differ in `attribute`.
    fn pairs_split(&mut self, group: &[SituationId], attribute: usize) -> u64 {
        let mut pairs = 0;
        for (earlier, &id) in (0..).zip(group) {
            let code = self.code(id, attribute);
            pairs += earlier - u64::from(self.tally[code]);
            self.tally[code] += 1;
        }
        for &id in group {
            let code = self.code(id, attribute);
            self.tally[code] = 0;
        }
        pairs
    }

    /// The first of the attributes that tell most pairs apart, if any does.
    fn best(&mut self, groups: &[Vec<SituationId>], attributes: &[usize]) -> Option<usize> {
        let scored = attributes.iter().rev().map(|&attribute| {
            let alike = groups.iter().filter(|group| group.len() > 1);
            (alike.map(|group| self.pairs_split(group, attribute)).sum::<u64>(), attribute)
        });
        scored.filter(|(pairs, _)| *pairs > 0).max_by_key(|(pairs, _)| *pairs).map(|(_, attribute)| attribute)
    }

    fn split(&self, mut group: Vec<SituationId>, attribute: usize) -> Vec<Vec<SituationId>> {
        group.sort_by_cached_key(|&id| self.code(id, attribute));
        group
            .chunk_by(|&a, &b| self.code(a, attribute) == self.code(b, attribute))
            .map(<[_]>::to_vec)
            .collect()
    }
}

fn line(graph: &Graph, id: SituationId, attribute: usize) -> String {
    let name = &graph.knowledge.profile().attributes[attribute].name;
    format!(
        "{}: {}",
        short(name),
        short(&graph.knowledge.profile().shown_value(attribute, graph.value(id, attribute)))
    )
}

/// Every attribute of a situation in full, and its count.
pub(super) fn detail(graph: &Graph, id: SituationId, count: usize) -> String {
    let mut text = String::new();
    for &at in &graph.grouping.attributes {
        let (attribute, value) = (&graph.knowledge.profile().attributes[at], graph.value(id, at));
        text += &match attribute.names.get(value) {
            Some(name) => format!("{}: {} ({})\n", in_full(&attribute.name), in_full(name), in_full(value)),
            None => format!("{}: {}\n", in_full(&attribute.name), in_full(value)),
        };
    }
    text + &format!("{} from here", words::count(count, "step"))
}
