//! Authored steps under a new profile. They have no recording, so they are written again from their sequence.

use std::{collections::BTreeMap, sync::Arc};

use crate::base::error::Result;
use crate::model::edit::parameters::{self, Numbers};
use crate::model::edit::{AuthoredStep, Sequence};
use crate::model::knowledge::{Knowledge, Record, Situation, Track};
use crate::model::profile::Profile;

/// Knowledge of each authored track of `old`, under `profile`, with its removals and weights.
pub(super) fn carry_all(
    old: &Knowledge,
    profile: &Profile,
    warnings: &mut Vec<String>,
) -> Result<Vec<Knowledge>> {
    let mut listed = BTreeMap::new();
    for edit in old.edit_list.iter().filter_map(|entry| entry.edit()) {
        if let Some((sequence, numbers)) = edit.added() {
            let key = (sequence.hash_with(numbers), sequence.trainer.clone());
            listed.insert(key, (sequence.clone(), numbers.to_vec()));
        }
    }
    let (empty, mut parts) = (Knowledge::empty(profile), Vec::new());
    for (number, track) in old.tracks.iter().enumerate().filter(|(_, track)| track.origin.authored) {
        // The listed sequence is the better source, as it may give numbers where the steps hold only bins.
        let sequence = listed.get(&(track.origin.hash, track.origin.trainer.clone()));
        let written = sequence.and_then(|(sequence, numbers)| {
            empty.with_sequence(&sequence.carried(&old.profile, profile).0, numbers).ok()
        });
        let (part, origin) = match written {
            Some(applied) => (applied.knowledge, None),
            None if track.records.is_empty() => {
                parts.push(empty.with_tracks(vec![track.emptied()])?);
                continue;
            }
            None => {
                let (mut sequence, doubts) = sequence_of(old, number).carried(&old.profile, profile);
                warnings.extend(doubts);
                let numbers = carry_numbers(old, number, profile, &mut sequence);
                (empty.with_sequence(&sequence, &numbers)?.knowledge, Some(Arc::clone(&track.origin)))
            }
        };
        let new = &part.tracks[0];
        let kept = new
            .records
            .iter()
            .filter_map(|new| Some(Record { weight: track.record_at(new.row)?.weight, ..*new }));
        let origin = origin.unwrap_or_else(|| Arc::clone(&new.origin));
        parts.push(part.with_tracks(vec![Track {
            origin,
            records: Arc::new(kept.collect()),
            ..new.clone()
        }])?);
    }
    Ok(parts)
}

/// The numbers of a track's steps that `profile` has too. Its axes may be cut otherwise, so they name the bins afresh.
fn carry_numbers(old: &Knowledge, track: usize, profile: &Profile, sequence: &mut Sequence) -> Vec<Numbers> {
    let mut all = vec![Numbers::new(); sequence.steps.len()];
    for step in old.steps_of(track) {
        let row = step.row() as usize;
        for (column, value) in
            step.parameters().filter(|(column, _)| profile.recording().parameter(column).is_some())
        {
            all[row].insert(column.to_owned(), value);
        }
        let mut axes = old.profile.recording().axes.clone();
        axes.retain(|axis| profile.recording().axes.iter().any(|new| new.column == axis.column));
        sequence.steps[row].action = parameters::without_axes(step.action(), &axes);
    }
    all
}

/// A sequence that gives a track's steps. Where one was removed, a copy of its neighbour holds its place.
fn sequence_of(old: &Knowledge, track: usize) -> Sequence {
    let mut steps: Vec<AuthoredStep> = Vec::new();
    let mut before = None;
    for step in old.steps_of(track) {
        let authored = AuthoredStep {
            action: step.action().to_owned(),
            duration: step.duration(),
            situation: BTreeMap::new(),
        };
        steps.resize(steps.len().max(step.row() as usize + 1), authored.clone());
        let situation = changed_values(&old.profile, before, step.situation());
        steps[step.row() as usize].action.clone_from(&authored.action);
        steps[step.row() as usize].duration = authored.duration;
        steps[step.row() as usize].situation.extend(situation);
        before = Some(step.situation());
        if let Some(outcome) = step.outcome() {
            steps.push(AuthoredStep { situation: changed_values(&old.profile, before, outcome), ..authored });
            before = Some(outcome);
        }
    }
    let origin = &old.tracks[track].origin;
    Sequence { name: origin.recording.clone(), trainer: origin.trainer.clone(), steps }
}

/// The values that a sequence must give: those that are not what the step before would lead to.
fn changed_values(profile: &Profile, before: Option<Situation>, now: Situation) -> BTreeMap<String, String> {
    let mut values = BTreeMap::new();
    for (place, attribute) in profile.attributes().iter().enumerate() {
        let implied =
            before.filter(|_| attribute.previous().is_none()).map_or(0, |before| before.codes()[place]);
        if now.codes()[place] != implied {
            values.insert(attribute.name.clone(), now.value(place).to_owned());
        }
    }
    values
}
