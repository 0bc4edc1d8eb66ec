//! Uniting the recordings of several parts. Whether two are the same, or one has grown, is settled by their rows.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use crate::base::error::Result;
use crate::base::words;
use crate::model::knowledge::{Knowledge, Reading, Recording, RecordingHash};
use crate::model::profile::Profile;

pub(super) struct United {
    pub(super) recordings: Vec<Arc<Recording>>,
    /// What each recording has become: itself, or one that has grown from it.
    pub(super) became: BTreeMap<RecordingHash, BTreeSet<RecordingHash>>,
    pub(super) warnings: Vec<String>,
}

/// A recording in one of the parts.
struct Given<'a> {
    recording: &'a Arc<Recording>,
    /// The trainers and views of its steps.
    tracks: BTreeSet<(&'a str, &'a str)>,
    is_added: bool,
}

impl Given<'_> {
    /// The same rows under another trainer's name count for each. A log that is added with no name keeps the one it had.
    fn is_same_play_as(&self, other: &Self) -> bool {
        let is_open = |given: &Self| {
            given.tracks.is_empty() || given.is_added && given.recording.reading.trainer.is_none()
        };
        is_open(self) || is_open(other) || !self.tracks.is_disjoint(&other.tracks)
    }
}

/// The parts from `added` on are more play for those before them.
pub(super) fn unite(parts: &[Knowledge], added: usize, profile: &Profile) -> Result<United> {
    let mut all = Vec::new();
    for (number, part) in parts.iter().enumerate() {
        for recording in part.kept.iter() {
            let origins = part.tracks_of(recording.hash).iter().map(|&track| &part.tracks[track].origin);
            let tracks = origins.map(|origin| (origin.trainer.as_str(), origin.view.as_str())).collect();
            all.push(Given { recording, tracks, is_added: number >= added });
        }
    }
    // Those that may have grown from a recording then stand right after it. Of equals, the first name is kept.
    all.sort_by_key(|given| {
        (&given.recording.checkpoints, given.recording.extent(), Reverse(&given.recording.name))
    });
    let mut longest: Vec<usize> = (0..all.len()).collect();
    for place in (0..all.len()).rev() {
        if let Some(later) = successor(&all, place, profile)? {
            longest[place] = longest[later];
        }
    }
    let mut groups = BTreeMap::<usize, Vec<&Given>>::new();
    all.iter().zip(longest).for_each(|(given, longest)| groups.entry(longest).or_default().push(given));

    let mut united = United { recordings: Vec::new(), became: BTreeMap::new(), warnings: Vec::new() };
    for (longest, group) in groups {
        for given in &group {
            united.became.entry(given.recording.hash).or_default().insert(all[longest].recording.hash);
        }
        united.warnings.extend(repeat_warning(&group));
        united.recordings.extend(readings(&group, profile)?);
    }
    Ok(united)
}

/// The longest recording that is this one, or has grown from it.
fn successor(all: &[Given], place: usize, profile: &Profile) -> Result<Option<usize>> {
    let ours = &all[place];
    let alike = (place + 1..all.len())
        .take_while(|&later| all[later].recording.checkpoints.starts_with(&ours.recording.checkpoints));
    let mut candidates: Vec<usize> = alike.filter(|&later| ours.is_same_play_as(&all[later])).collect();
    candidates.sort_by_key(|&later| Reverse((all[later].recording.extent(), later)));
    for later in candidates {
        let theirs = all[later].recording;
        let can_stand_in = || {
            let read_our_way =
                Recording { reading: ours.recording.reading.clone(), ..Recording::clone(theirs) };
            Ok(theirs.hash == ours.recording.hash || read_our_way.lacking_for(profile)?.is_empty())
        };
        if ours.recording.leads_to(theirs)? && can_stand_in()? {
            return Ok(Some(later));
        }
    }
    Ok(None)
}

/// One recording for each way in which a group's rows are read. The longest of the group is its last.
fn readings(group: &[&Given], profile: &Profile) -> Result<Vec<Arc<Recording>>> {
    let [.., longest] = group else { return Ok(Vec::new()) };
    if group.len() == 1 {
        return Ok(vec![longest.recording.clone()]);
    }
    let has_old = group.iter().any(|given| !given.is_added);
    let mut readings = BTreeMap::<Reading, (BTreeSet<String>, &Recording)>::new();
    for given in group.iter().filter(|given| !(has_old && given.is_added)) {
        let mut reading = given.recording.reading.clone();
        let left_out = std::mem::take(&mut reading.left_out);
        // A trainer who was taken out of one copy is merged in again by another.
        let (common, own) = readings.entry(reading).or_insert((left_out.clone(), given.recording));
        (*common, *own) = (&*common & &left_out, given.recording);
    }
    let mut recordings = Vec::new();
    for (reading, (left_out, own)) in readings {
        let rows = if own.hash == longest.recording.hash { own } else { longest.recording };
        let (name, reading) = (longest.recording.name.clone(), Reading { left_out, ..reading });
        let mut recording = Recording { name, reading, ..rows.clone() };
        for earlier in group.iter().rev() {
            recording = recording.recalling(earlier.recording)?;
        }
        recordings.push(Arc::new(recording.narrowed_to(profile)?));
    }
    Ok(recordings)
}

fn repeat_warning(group: &[&Given]) -> Option<String> {
    let [short, .., long] = group else { return None };
    let (rows, first, second) = (short.recording.extent().0, &short.recording.name, &long.recording.name);
    if rows < long.recording.extent().0 {
        let rows = words::count(rows as usize, "row");
        return Some(format!("`{second}` has grown from the {rows} of `{first}`, which count once"));
    }
    let is_repeated = |place: usize| {
        group[..place].iter().any(|other| other.recording.reading == group[place].recording.reading)
    };
    let is_repeated = (1..group.len()).any(is_repeated) || group.iter().any(|given| given.is_added);
    is_repeated.then(|| super::warnings::given_twice(group.iter().map(|given| &given.recording.name)))
}
