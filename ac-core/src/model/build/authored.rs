//! Authored steps of an older file under a new profile. They are written again, and keep what edits did to them.

use std::{collections::BTreeMap, sync::Arc};

use crate::base::error::Result;
use crate::base::words;
use crate::model::edit::parameters;
use crate::model::edit::{AuthoredStep, Sequence};
use crate::model::knowledge::{Knowledge, Record, Situation, Track};
use crate::model::profile::Profile;

/// Knowledge of each such track of `old`, under `profile`.
pub(super) fn carried(
    old: &Knowledge,
    profile: &Profile,
    warnings: &mut Vec<String>,
) -> Result<Vec<Knowledge>> {
    let mut listed = BTreeMap::new();
    for sequence in old.edit_list.iter().filter_map(|entry| entry.edit()?.added()) {
        listed.insert((sequence.hash(), sequence.trainer.clone()), sequence);
    }
    let (empty, mut parts) = (Knowledge::empty(profile), Vec::new());
    for (number, track) in
        old.tracks.iter().enumerate().filter(|(_, track)| track.origin.authored && !track.is_kept())
    {
        // The listed sequence is the better source, as it may give numbers where the steps hold only bins.
        let sequence = listed.get(&(track.origin.hash, track.origin.trainer.clone()));
        let written = sequence
            .and_then(|sequence| empty.with_sequence(&sequence.carried(&old.profile, profile).0).ok());
        let part = match written {
            Some(applied) => applied.knowledge,
            None if track.records.is_empty() => {
                parts.push(empty.with_tracks(vec![track.emptied()])?);
                continue;
            }
            None => {
                let written = sequence_of(old, number);
                let (mut sequence, doubts) = written.carried(&old.profile, profile);
                let lost = written.lost_under(&old.profile, profile);
                warnings.extend((!lost.is_empty()).then(|| {
                    let (name, lost) = (&written.name, words::quoted_list(lost));
                    format!("the steps of `{name}` give {lost}, for which the profile has no attribute")
                }));
                warnings.extend(doubts);
                carry_numbers(old, number, profile, &mut sequence);
                empty.with_sequence(&sequence)?.knowledge
            }
        };
        let new = &part.tracks[0];
        let kept = new
            .records
            .iter()
            .filter_map(|new| Some(Record { weight: track.record_at(new.row)?.weight, ..*new }));
        parts.push(part.with_tracks(vec![Track {
            origin: track.origin.clone(),
            source: track.source,
            records: Arc::new(kept.collect()),
            ..new.clone()
        }])?);
    }
    Ok(parts)
}

/// Gives `sequence` the numbers of a track's steps that `profile` has too. Its axes may be cut otherwise, so
/// they name the bins afresh.
fn carry_numbers(old: &Knowledge, track: usize, profile: &Profile, sequence: &mut Sequence) {
    for step in old.steps_of(track) {
        let row = step.row as usize;
        for (column, value) in
            step.parameters().filter(|(column, _)| profile.recording.parameter(column).is_some())
        {
            sequence.steps[row].parameters.insert(column.to_owned(), value);
        }
        let mut axes = old.profile.recording.axes.clone();
        axes.retain(|axis| profile.recording.axes.iter().any(|new| new.column == axis.column));
        sequence.steps[row].action = parameters::without_axes(step.action(), &axes);
    }
}

/// A sequence that gives a track's steps. Where one was removed, a copy of its neighbour holds its place.
fn sequence_of(old: &Knowledge, track: usize) -> Sequence {
    let mut steps: Vec<AuthoredStep> = Vec::new();
    let mut before = None;
    for step in old.steps_of(track) {
        let authored = AuthoredStep {
            action: step.action().to_owned(),
            duration: step.duration,
            ..AuthoredStep::default()
        };
        steps.resize(steps.len().max(step.row as usize + 1), authored.clone());
        let situation = changed_values(&old.profile, before, step.situation());
        steps[step.row as usize].action.clone_from(&authored.action);
        steps[step.row as usize].duration = authored.duration;
        steps[step.row as usize].situation.extend(situation);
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
    for (place, attribute) in profile.attributes.iter().enumerate() {
        let implied =
            before.filter(|_| attribute.previous().is_none()).map_or(0, |before| before.codes[place]);
        if now.codes[place] != implied {
            values.insert(attribute.name.clone(), now.value(place).to_owned());
        }
    }
    values
}
