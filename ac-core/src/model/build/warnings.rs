//! What to say about knowledge that was put together from parts.

use std::collections::{BTreeMap, BTreeSet};

use unicode_normalization::UnicodeNormalization;

use crate::base::words;
use crate::model::edit::Entry;
use crate::model::knowledge::{Knowledge, Names, RecordingHash};

pub(super) fn given_twice<'a>(names: impl Iterator<Item = &'a String>) -> String {
    let names: BTreeSet<&String> = names.collect();
    let verb = if names.len() == 1 {
        "is given more than once, and counts"
    } else {
        "are the same recording, which counts"
    };
    format!("{} {verb} once", words::quoted_list(names))
}

/// The trainers of whom several parts have play, unless one part has it all.
pub(super) fn namesakes(
    parts: &[Knowledge],
    became: &BTreeMap<RecordingHash, BTreeSet<RecordingHash>>,
) -> Vec<String> {
    let mut play = BTreeMap::<&String, BTreeMap<usize, BTreeSet<RecordingHash>>>::new();
    for (number, part) in parts.iter().enumerate() {
        for origin in part.recordings().filter(|origin| !origin.authored) {
            let now = became.get(&origin.hash).and_then(BTreeSet::last).unwrap_or(&origin.hash);
            play.entry(&origin.trainer).or_default().entry(number).or_default().insert(*now);
        }
    }
    play.retain(|_, by_part| {
        let all: BTreeSet<&RecordingHash> = by_part.values().flatten().collect();
        by_part.values().all(|own| own.len() < all.len())
    });
    play.into_keys().cloned().collect()
}

pub(super) fn of_namesakes(parts: &[Knowledge], names: &[String]) -> Option<String> {
    let is_edited = parts.iter().any(|part| part.edit_list.iter().any(Entry::is_scoped));
    let rest = if is_edited { ", and the edits of each input hold for all of that play" } else { "" };
    (!names.is_empty()).then(|| {
        format!(
            "several inputs have a trainer called {}; the same name is taken to be one person{rest}",
            words::quoted_list(names)
        )
    })
}

/// A ban that held for every step of its part no longer keeps the agent from the action.
pub(super) fn narrowed_bans(parts: &[Knowledge], merged: &Knowledge) -> Vec<String> {
    let was_for_all = |ban: &Entry| {
        let mut earlier = parts.iter().flat_map(|part| part.edit_list.iter());
        earlier.any(|old| old.change == ban.change && old.scope.trainers.is_none())
    };
    let narrowed =
        merged.edit_list.iter().filter(|it| it.is_ban() && it.scope.trainers.is_some() && was_for_all(it));
    narrowed
        .map(|ban| {
            format!("`{ban}` spares the other trainers' play; ban it again to have it hold for everyone")
        })
        .collect()
}

impl Knowledge {
    /// Play that may count twice, and names that may be one.
    pub(super) fn doubts_about_play(&self) -> Vec<String> {
        let (mut by_rows, mut by_name) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::<_, Vec<_>>::new());
        for track in self.tracks.iter().filter(|track| !track.origin.authored) {
            let origin = &track.origin;
            by_rows.entry((origin.hash, &origin.view)).or_default().push(track);
            by_name.entry((&origin.trainer, &origin.recording, &origin.view)).or_default().push(track);
        }
        let mut warnings = Vec::new();
        for pair in by_rows.values().flat_map(|tracks| tracks.windows(2)) {
            // Trainers whom a column names share a recording, and no row of it.
            if pair[0].records.first().is_some_and(|first| pair[1].record_at(first.row).is_some()) {
                let (name, trainers) =
                    (&pair[0].origin.recording, pair.iter().map(|track| &track.origin.trainer));
                warnings.push(format!(
                    "`{name}` was learned as both {}, so it counts for each",
                    words::quoted_list(trainers)
                ));
            }
        }
        for ((_, name, _), tracks) in by_name {
            if tracks.len() > 1 && tracks.iter().any(|track| !track.is_kept()) {
                warnings.push(format!(
                    "there is more than one `{name}`, and an older file has no rows to tell whether one has grown from \
                     the other, so all are kept; `learn --into` with its log settles that"
                ));
            }
        }
        let mut by_kept = BTreeMap::new();
        for recording in self.kept.iter() {
            let key = (recording.rows.fingerprint(), &recording.reading);
            if let Some(other) = by_kept.insert(key, recording).filter(|other| other.hash != recording.hash) {
                let names = words::quoted_list([&other.name, &recording.name]);
                warnings.push(format!(
                    "{names} differ only in columns that the profile does not read, and both count"
                ));
            }
        }
        warnings.extend(self.case_twins());
        warnings
    }

    fn case_twins(&self) -> Vec<String> {
        let twins = |names: Vec<&str>, what: String| {
            let mut by_case = BTreeMap::<String, Vec<&str>>::new();
            for name in names {
                by_case
                    .entry(name.trim_end_matches('.').to_lowercase().nfkc().collect())
                    .or_default()
                    .push(name);
            }
            let warn = |twins| {
                format!(
                    "the {what} {} differ only in letter case, a full stop or how letters are encoded, and stay apart",
                    words::quoted_list(twins)
                )
            };
            by_case.into_values().filter(|twins| twins.len() > 1).map(warn).collect::<Vec<_>>()
        };
        fn listed(names: &Names) -> Vec<&str> {
            names.sorted(|_| !names.is_binned()).into_iter().map(|code| names.name(code)).collect()
        }
        let trainers = twins(self.trainers().into_keys().collect(), "trainers".to_owned());
        let attributes = self.profile.attributes.iter().zip(&self.vocabulary.attributes);
        let categories = attributes.filter(|(attribute, _)| attribute.from().is_some());
        let values = categories
            .flat_map(|(attribute, names)| twins(listed(names), format!("`{}` values", attribute.name)));
        twins(listed(&self.vocabulary.actions), "actions".to_owned())
            .into_iter()
            .chain(trainers)
            .chain(values)
            .collect()
    }
}
