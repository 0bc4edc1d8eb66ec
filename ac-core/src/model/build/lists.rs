//! Uniting the lists of edits of several parts, in a way that does not depend on the parts' order.

use std::collections::{BTreeSet, VecDeque};

use foldhash::HashMap;

use crate::model::edit::{Change, Edit, Entry};
use crate::model::forming::DEFAULT_TRAINER;
use crate::model::knowledge::{Knowledge, RecordingHash};
use crate::model::selector::Scope;

/// Equal for entries that are one edit, whoever it was for. Lists that share no history are taken in its order.
fn key(entry: &Entry) -> String {
    match &entry.change {
        Change::Note { id, .. } => format!("{id:016x}"),
        _ => {
            let scope = Scope { contents: entry.scope.contents.clone(), ..Scope::default() };
            Entry::new(entry.change.clone(), scope).toml()
        }
    }
}

/// What is left of one part's list.
struct Queue {
    entries: VecDeque<(String, Entry)>,
    /// How often each key is still to come.
    waiting: HashMap<String, usize>,
    trainers: BTreeSet<String>,
    sequences: BTreeSet<RecordingHash>,
}

impl Queue {
    fn of(part: &Knowledge) -> Self {
        let listed = part.edit_list.iter().filter(|entry| !matches!(entry.change, Change::Blend { .. }));
        let entries: VecDeque<_> = listed.map(|entry| (key(entry), entry.clone())).collect();
        let mut waiting = HashMap::default();
        entries.iter().for_each(|(key, _)| *waiting.entry(key.clone()).or_default() += 1);
        let sequences =
            part.recordings().filter(|origin| origin.authored).map(|origin| origin.hash).collect();
        Self { entries, waiting, trainers: part.recorded_trainers(), sequences }
    }

    fn head(&self) -> Option<&String> {
        self.entries.front().map(|(key, _)| key)
    }

    fn has_later(&self, key: &String) -> bool {
        self.head() != Some(key) && self.waiting.get(key).is_some_and(|times| *times > 0)
    }

    fn take(&mut self, key: &String) -> Option<Entry> {
        let times = self.waiting.get_mut(key).filter(|times| **times > 0)?;
        *times -= 1;
        let place = self.entries.iter().position(|(own, _)| own == key)?;
        self.entries.remove(place).map(|(_, entry)| entry)
    }
}

/// Each part's edits in their order, and one that several parts have once. Each holds for the play that it held for.
pub(super) fn unite(parts: &[Knowledge]) -> Vec<Entry> {
    if parts.iter().all(|part| part.edit_list.is_empty()) {
        return Vec::new();
    }
    let mut queues: Vec<Queue> = parts.iter().map(Queue::of).collect();
    let mut list = Vec::new();
    loop {
        // An edit waits until it is next in every list that has it, unless lists disagree on the order.
        let waits = |key: &String| queues.iter().any(|queue| queue.has_later(key));
        let Some(next) = queues.iter().filter_map(Queue::head).min_by_key(|key| (waits(key), *key)).cloned()
        else {
            break;
        };
        let leading = queues.iter().filter(|queue| queue.head() == Some(&next));
        let trainers: BTreeSet<String> = leading.flat_map(|queue| queue.trainers.clone()).collect();
        let mut copies = Vec::new();
        for (place, queue) in queues.iter_mut().enumerate() {
            // For other trainers it can come again in its own place. For the same ones it must count once.
            if queue.head() == Some(&next) || !queue.trainers.is_disjoint(&trainers) {
                copies.extend(queue.take(&next).map(|entry| (place, entry)));
            }
        }
        // A renaming must not take later play from another part's trainer of that name, or from one who has none.
        let is_in_the_way = |from: &String| {
            let mut others =
                queues.iter().enumerate().filter(|(place, _)| copies.iter().all(|(own, _)| own != place));
            others.any(|(_, other)| from == DEFAULT_TRAINER || other.trainers.contains(from))
        };
        if !matches!(copies[0].1.edit(), Some(Edit::RenameTrainer { from, .. }) if is_in_the_way(from)) {
            list.push(united(copies, &queues));
        }
    }
    list.extend(Knowledge::united_blend(parts));
    list
}

/// One entry for its copies, each of which has the place of its part.
fn united(mut copies: Vec<(usize, Entry)>, parts: &[Queue]) -> Entry {
    let revision =
        |entry: &Entry| if let Change::Note { revision, .. } = entry.change { revision } else { 0 };
    copies.sort_by_cached_key(|(_, entry)| {
        (std::cmp::Reverse(revision(entry)), entry.is_shipped, entry.lapsed.clone())
    });
    let mut entry = copies[0].1.clone();
    if entry.edit().is_some() {
        entry.add_marks(copies[1..].iter().flat_map(|(_, copy)| copy.marks.to_vec()));
    }
    if !entry.is_scoped() {
        return entry;
    }
    let (mut trainers, mut sequences, mut is_open) = (BTreeSet::new(), BTreeSet::new(), false);
    for (part, Entry { scope, .. }) in &copies {
        let Queue { trainers: own, sequences: authored, .. } = &parts[*part];
        trainers.extend(scope.trainers.as_ref().unwrap_or(own).iter().cloned());
        sequences.extend(authored.difference(&scope.spared));
        is_open |= scope.trainers.is_none();
    }
    // Edits that were made before there was any play are for whoever comes first.
    let is_for_everyone = trainers.is_empty() || parts.iter().all(|part| part.trainers.is_subset(&trainers));
    entry.scope.trainers = (!(is_open && is_for_everyone)).then_some(trainers);
    entry.scope.spared =
        parts.iter().flat_map(|part| part.sequences.difference(&sequences)).copied().collect();
    entry
}
