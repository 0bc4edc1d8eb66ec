//! For each value of each attribute, the stored values that match it in a dynamic search.

use std::cmp::Reverse;

use foldhash::HashMap;

use crate::base::symbol::Symbol;
use crate::model::knowledge::{Code, Names, Step, Vocabulary};
use crate::model::profile::{Attribute, Near, Profile};

/// How many successors `near = "observed"` takes.
const OBSERVED: usize = 4;

#[derive(Clone, Debug)]
pub(crate) struct Neighbours {
    /// By attribute, then code. Each list is sorted and has the value itself.
    lists: Vec<Vec<Vec<Code>>>,
    /// The same lists' codes under 64, as bits.
    bits: Vec<Vec<u64>>,
    observed: Vec<Observed>,
}

#[derive(Clone, Debug)]
struct Observed {
    attribute: usize,
    /// For each value, how often each other value was its outcome.
    successors: Vec<HashMap<Code, i64>>,
}

/// For each of an attribute's codes, those that its `near` matches. An attribute without `near` has no lists.
fn listed(attribute: &Attribute, names: &mut Names) -> Vec<Vec<Code>> {
    let mut pairs = Vec::new();
    match &attribute.near {
        Near::None => return Vec::new(),
        Near::Table(table) => {
            for (from, neighbours) in table {
                for to in neighbours {
                    pairs.extend(code_of(attribute, names, from).zip(code_of(attribute, names, to)));
                }
            }
        }
        Near::Bins(_) | Near::Observed => {}
    }
    let reach = if let Near::Bins(reach) = attribute.near { reach } else { 0 };
    // The missing value, code 0, matches only itself.
    let mut lists = vec![vec![0]];
    for code in 1..names.len() {
        let (first, last) = (code.saturating_sub(reach).max(1), (code + reach).min(names.len() - 1));
        lists.push((first as Code..=last as Code).collect());
    }
    for (from, to) in pairs {
        lists[usize::from(from)].push(to);
    }
    for list in &mut lists {
        list.sort_unstable();
    }
    lists
}

fn code_of(attribute: &Attribute, names: &mut Names, name: &str) -> Option<Code> {
    names.intern(attribute.symbol_of(name).unwrap_or(Symbol::MISSING), || name.to_owned()).ok()
}

impl Neighbours {
    /// Gives a code to each name in a `near` table, which applies even to a value that no step has.
    pub(crate) fn new(profile: &Profile, vocabulary: &mut Vocabulary) -> Self {
        let mut neighbours = Self { lists: Vec::new(), bits: Vec::new(), observed: Vec::new() };
        for (place, attribute) in profile.attributes.iter().enumerate() {
            let lists = listed(attribute, &mut vocabulary.attributes[place]);
            if attribute.near == Near::Observed {
                let successors = vec![HashMap::default(); lists.len()];
                neighbours.observed.push(Observed { attribute: place, successors });
            }
            neighbours.bits.push(lists.iter().map(|list| as_bits(list)).collect());
            neighbours.lists.push(lists);
        }
        neighbours
    }

    pub(crate) fn has_any(&self, attribute: usize) -> bool {
        !self.lists[attribute].is_empty()
    }

    /// Empty for an unseen value.
    #[inline]
    pub(crate) fn of(&self, attribute: usize, current: Code) -> &[Code] {
        self.lists[attribute].get(usize::from(current)).map_or(&[], Vec::as_slice)
    }

    /// Those of [`of`](Self::of) that are under 64.
    #[inline]
    pub(crate) fn bits_of(&self, attribute: usize, current: Code) -> u64 {
        self.bits[attribute].get(usize::from(current)).copied().unwrap_or(0)
    }

    /// Makes room for values that the vocabulary has gained.
    pub(crate) fn grow(&mut self, vocabulary: &Vocabulary) {
        for ((lists, bits), names) in self.lists.iter_mut().zip(&mut self.bits).zip(&vocabulary.attributes) {
            for code in lists.len()..if lists.is_empty() { 0 } else { names.len() } {
                lists.push(vec![code as Code]);
                bits.push(as_bits(&[code as Code]));
            }
        }
        for Observed { attribute, successors } in &mut self.observed {
            successors.resize_with(vocabulary.attributes[*attribute].len(), HashMap::default);
        }
    }

    /// Counts a step's outcome once more, or with -1 once less. Follow it with a refresh.
    #[inline]
    pub(crate) fn count(&mut self, step: Step, times: i64) {
        if step.is_correction() {
            return;
        }
        for Observed { attribute, successors } in &mut self.observed {
            let from = step.situation().codes[*attribute];
            let to = step.outcome().map_or(0, |outcome| outcome.codes[*attribute]);
            if from != to && from != 0 && to != 0 {
                *successors[usize::from(from)].entry(to).or_default() += times;
            }
        }
    }

    /// Brings observed neighbours up to date: those of one step's values, or else all.
    pub(crate) fn refresh(&mut self, vocabulary: &Vocabulary, step: Option<Step>) {
        for Observed { attribute, successors } in &self.observed {
            let only = step.map(|step| usize::from(step.situation().codes[*attribute]));
            for code in only.map_or(0..successors.len(), |code| code..code + 1) {
                let names = &vocabulary.attributes[*attribute];
                self.lists[*attribute][code] = commonest(code as Code, &successors[code], names);
                self.bits[*attribute][code] = as_bits(&self.lists[*attribute][code]);
            }
        }
    }
}

fn as_bits(codes: &[Code]) -> u64 {
    codes.iter().fold(0, |bits, &code| bits | 1_u64.unbounded_shl(code.into()))
}

fn commonest(code: Code, successors: &HashMap<Code, i64>, names: &Names) -> Vec<Code> {
    let mut list: Vec<Code> =
        successors.iter().filter(|(_, count)| **count > 0).map(|(&code, _)| code).collect();
    list.sort_unstable_by_key(|&code| (Reverse(successors[&code]), names.name(code)));
    list.truncate(OBSERVED);
    list.push(code);
    list.sort_unstable();
    list
}
