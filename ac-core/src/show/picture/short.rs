//! Cutting names to fit a label, so that different actions still read differently.

use foldhash::HashMap;

use crate::base::words;
use crate::model::knowledge::Knowledge;

/// Letters in a name or a value.
const MOST_LETTERS: usize = 26;

/// A short label for each action of one game. No two actions have the same one.
#[derive(Clone, Debug, Default)]
pub struct ActionLabels(HashMap<String, String>);

impl ActionLabels {
    /// For every action that the knowledge has had, so that no edit changes a label, and for `others`, such as those
    /// of a recording.
    pub fn new<'a>(knowledge: &'a Knowledge, others: impl IntoIterator<Item = &'a str>) -> Self {
        let names = &knowledge.vocabulary.actions;
        let mut actions: Vec<&str> =
            names.sorted(|_| true).into_iter().map(|code| names.name(code)).collect();
        actions.extend(others);
        actions.sort_unstable();
        actions.dedup();
        let profile = knowledge.profile();
        let mut alike = HashMap::<String, Vec<&str>>::default();
        for action in actions {
            alike.entry(short(&profile.action_label(action))).or_default().push(action);
        }
        let mut labels = HashMap::default();
        for (label, group) in alike {
            if let [only] = group[..] {
                labels.insert(only.to_owned(), label);
                continue;
            }
            let names: Vec<String> = group.iter().map(|action| profile.action_label(action).into()).collect();
            labels.extend(group.into_iter().map(str::to_owned).zip(telling_parts(&names)));
        }
        // What even that cannot tell apart is given in full.
        let mut uses = HashMap::<String, usize>::default();
        for label in labels.values() {
            *uses.entry(label.clone()).or_default() += 1;
        }
        for (action, label) in &mut labels {
            if uses[label] > 1 {
                *label = words::in_full(action);
            }
        }
        Self(labels)
    }

    /// An action's label, with control characters escaped.
    pub fn get(&self, action: &str) -> String {
        self.0.get(action).cloned().unwrap_or_else(|| short(action))
    }
}

/// For names with the same ends: how each begins, and then the words in which they differ.
fn telling_parts(names: &[String]) -> Vec<String> {
    const START: usize = 6;
    let letters: Vec<Vec<char>> = names.iter().map(|name| name.chars().collect()).collect();
    let first = &letters[0];
    let shared =
        letters.iter().map(|other| other.iter().zip(first).take_while(|(a, b)| a == b).count()).min();
    let shared = &first[..shared.unwrap_or(0)];
    let word = shared.iter().rposition(|letter| !letter.is_alphanumeric()).map_or(0, |at| at + 1);
    let from = word.max(shared.len().saturating_sub(START));
    let mut parts = Vec::new();
    for name in &letters {
        let mut part: String = name.iter().take(START.min(from)).collect();
        if from > START {
            part.push('…');
        }
        part.extend(name[from..].iter().take(MOST_LETTERS - START - 2));
        if name.len() - from > MOST_LETTERS - START - 2 {
            part.push('…');
        }
        parts.push(words::in_full(&part));
    }
    parts
}

/// `name` on one short line. A long one loses its middle, since names of a kind often differ only at the end.
pub(super) fn short(name: &str) -> String {
    let letters = name.chars().count();
    if letters <= MOST_LETTERS {
        return words::excerpt(name);
    }
    let half = MOST_LETTERS / 2;
    let kept = name.chars().take(half - 1).chain(['…']).chain(name.chars().skip(letters - half));
    words::excerpt(&kept.collect::<String>())
}
