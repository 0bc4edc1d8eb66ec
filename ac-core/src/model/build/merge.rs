//! Uniting knowledge, so that any order of merging gives what learning everything at once would.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use super::{common_profile, lists, recordings, warnings};
use crate::base::error::{Error, ErrorKind, Result};
use crate::model::edit::Entry;
use crate::model::knowledge::{Knowledge, Record, Recording, RecordingHash, Source, Track, Weight};
use crate::model::profile::Profile;

/// The result of a merge.
#[derive(Clone, Debug)]
pub struct Merged {
    /// The union of the recordings and of the edits.
    pub knowledge: Knowledge,
    /// What the user should know, such as whose profile it has, and which recordings were given twice.
    pub warnings: Vec<String>,
    /// The names that trainers with different play have in several parts. Each is taken to be one person, unless the
    /// parts are first [kept apart](Knowledge::kept_apart).
    pub namesakes: Vec<String>,
    /// For each recording, those that hold its play now.
    pub(crate) became: BTreeMap<RecordingHash, BTreeSet<RecordingHash>>,
}

impl Knowledge {
    /// Unites recordings and edits. Where two parts hold one recording, or one has grown from the other, it counts once.
    /// Each edit holds for the trainers of the part that it was made in.
    ///
    /// Parts with another profile are learned again from their rows. `prefer` gives the place in `parts` of the one
    /// whose profile is to be kept; without it, that is one which the others can take on and which loses least.
    ///
    /// It fits no network, and keeps the first that suits. Outside a game, call `fitted` on the result.
    pub fn merge(parts: &[Self], prefer: Option<usize>) -> Result<Merged> {
        let names: Vec<String> = (1..=parts.len()).map(|number| format!("input {number}")).collect();
        Self::merge_named(parts, &names, prefer)
    }

    /// Likewise, with what messages are to call each part.
    pub(crate) fn merge_named(parts: &[Self], names: &[String], prefer: Option<usize>) -> Result<Merged> {
        let mut warnings = Vec::new();
        let (profile, conformed) =
            common_profile::conform(parts, names, Self::leader(parts, prefer)?, &mut warnings)?;
        let mut merged = Self::unite(&profile, conformed, prefer)?;
        let mut suiting = parts.iter().filter(|part| part.has_attributes_of(&profile));
        merged.knowledge.network = suiting.find_map(|part| part.network.clone());
        merged.namesakes = warnings::namesakes(parts, &merged.became);
        warnings.append(&mut merged.warnings);
        warnings.extend(warnings::of_namesakes(parts, &merged.namesakes));
        warnings.extend(warnings::narrowed_bans(parts, &merged.knowledge));
        warnings.extend(merged.knowledge.newcomers_to_blend(parts));
        Ok(Merged { warnings: without_repeats(warnings), ..merged })
    }

    /// Like [`merge`](Self::merge) for parts that have this profile, and says only what is in the result.
    pub(crate) fn unite(profile: &Profile, parts: Vec<Self>, prefer: Option<usize>) -> Result<Merged> {
        let parts = sharing_rows(parts)?;
        let (steps, mut merged) = Self::unite_steps(profile, &parts, parts.len(), prefer)?;
        let followed: Vec<Self> = parts.iter().map(|part| part.following(&merged.became)).collect();
        merged.knowledge = steps.with_edits(lists::unite(&followed), |_, _, _| Ok(()))?;
        Ok(merged)
    }

    /// The knowledge with more play, such as a [`Learner`](crate::Learner) has just learned. Unlike in a merge, it
    /// keeps its profile, and its edits hold for a new trainer too. Any edits of `more` are left behind.
    pub fn extended(&self, more: &Self) -> Result<Merged> {
        let mut more = more.unedited()?;
        if !more.profile.is(&self.profile) {
            let lacking = more.columns_lacking_for(&self.profile)?;
            if !lacking.is_empty() || !more.has_all_rows() {
                let cause =
                    "the new play was learned with another profile, and has not kept all that this one reads";
                return Err(Error::new(ErrorKind::Mismatch, cause));
            }
            more = more.relearned(&self.profile)?.knowledge;
        }
        self.extended_watching(&more, |_, _, _, _| Ok(()))
    }

    /// Likewise, for play that has its profile and no edits.
    ///
    /// `watch` is as for [`with_edits`](Self::with_edits), and is also told what each recording has become.
    pub(crate) fn extended_watching(
        &self,
        more: &Self,
        mut watch: impl FnMut(&Merged, &Entry, &Self, &[f64]) -> Result<()>,
    ) -> Result<Merged> {
        let mut warnings = Vec::new();
        let parts = [self.clone(), more.as_play_for(self, &mut warnings)?];
        let (steps, mut merged) = Self::unite_steps(&self.profile, &parts, 1, Some(0))?;
        merged.warnings.extend(warnings);
        if !self.has_all_rows() && self.edit_list.iter().any(Entry::counts) {
            let cause =
                "it has not the rows of its older play, so its prunes and shares cannot count that afresh";
            merged.warnings.push(format!("{cause}; adding those logs again gives it them"));
        }
        let list = self.following(&merged.became).edit_list;
        let knowledge = steps.with_edits(list.to_vec(), |place, steps, factors| {
            watch(&merged, &list[place], steps, factors)
        })?;
        merged.warnings.extend(knowledge.newcomers_to_blend(std::slice::from_ref(self)));
        Ok(Merged { knowledge: knowledge.read_like(self), ..merged })
    }

    /// The same steps, with edits that speak of what its recordings have become.
    pub(crate) fn following(&self, became: &BTreeMap<RecordingHash, BTreeSet<RecordingHash>>) -> Self {
        if self.edit_list.is_empty() {
            return self.clone();
        }
        let mut list = self.edit_list.to_vec();
        list.iter_mut().for_each(|entry| entry.follow(became));
        self.clone().with_edit_list(list)
    }

    /// The unedited steps of all the parts, and the rest of the result. The parts from `added` on are more play.
    fn unite_steps(
        profile: &Profile,
        parts: &[Self],
        added: usize,
        prefer: Option<usize>,
    ) -> Result<(Self, Merged)> {
        let recordings::United { recordings, became, mut warnings } =
            recordings::unite(parts, added, profile)?;
        let mut wanted = BTreeMap::<RecordingHash, Vec<Arc<Recording>>>::new();
        recordings
            .into_iter()
            .for_each(|recording| wanted.entry(recording.hash).or_default().push(recording));
        let mut pieces = vec![unite_without_rows(profile, parts, prefer, &mut warnings)?];
        // Steps that are there already, and that no edit has touched, need not be formed again.
        for part in parts.iter().filter(|part| part.is_as_formed()) {
            let mut kept = Vec::new();
            for own in part.kept.chunk_by(|a, b| a.hash == b.hash) {
                if wanted.get(&own[0].hash).is_some_and(|readings| readings == own) {
                    kept.extend(wanted.remove(&own[0].hash).into_iter().flatten());
                }
            }
            let piece = part.clone().with_kept(kept);
            let tracks =
                part.tracks.iter().filter(|it| it.is_kept() && !piece.kept_of(it.origin.hash).is_empty());
            pieces.push(piece.rearranged(tracks.cloned().collect()));
        }
        let rest: Vec<_> = wanted.into_values().flatten().collect();
        let steps = Self::formed(profile, Self::joined(profile, &pieces)?, &rest)?;
        warnings.extend(steps.doubts_about_play());
        let (warnings, knowledge) = (without_repeats(warnings), Self::empty(profile));
        Ok((steps, Merged { knowledge, warnings, namesakes: Vec::new(), became }))
    }
}

pub(super) fn without_repeats(mut warnings: Vec<String>) -> Vec<String> {
    let mut seen = BTreeSet::new();
    warnings.retain(|warning| seen.insert(warning.clone()));
    warnings
}

/// Where one part has only the steps of a recording and another has its rows, both get the rows.
fn sharing_rows(parts: Vec<Knowledge>) -> Result<Vec<Knowledge>> {
    if parts.iter().flat_map(|part| &part.tracks).all(Track::is_kept) {
        return Ok(parts);
    }
    let sources = parts.iter().flat_map(|part| &part.tracks).filter(|track| track.is_kept());
    let whole: BTreeSet<_> = sources.map(|track| track.origin.identity()).collect();
    let mut shared = Vec::new();
    for part in &parts {
        // Steps that were shipped say nothing that their source does not, and in doubt no step is taken as removed.
        let gives_way = |track: &&Track| {
            let is_doubtful = track.source == Source::Shipped || part.may_have_forgotten(track);
            is_doubtful && whole.contains(&track.origin.identity())
        };
        let mut rest =
            part.rearranged(part.tracks.iter().filter(|track| !gives_way(track)).cloned().collect());
        if rest.tracks.iter().all(|track| track.source != Source::Shipped) {
            // These have other words for the recordings than their source, and would count twice.
            let mut list = rest.edit_list.to_vec();
            list.retain(|entry| !entry.is_shipped || entry.scope.contents.is_empty());
            rest = rest.with_edit_list(list);
        }
        let hashes = rest.extents_without_rows().into_iter().map(|(_, hash)| hash);
        let offered = hashes.flat_map(|hash| parts.iter().flat_map(move |other| other.kept_of(hash)));
        shared.push(rest.adopting(&Vec::from_iter(offered.map(|recording| Recording::clone(recording))))?);
    }
    Ok(shared)
}

/// The steps that have no rows. Only their hash can show that two are one recording, so a log that has grown is two.
fn unite_without_rows(
    profile: &Profile,
    parts: &[Knowledge],
    prefer: Option<usize>,
    warnings: &mut Vec<String>,
) -> Result<Knowledge> {
    let mut copies = BTreeMap::<_, Vec<(usize, &Track)>>::new();
    for (number, part) in parts.iter().enumerate() {
        for track in part.tracks.iter().filter(|track| !track.is_kept()) {
            copies.entry(track.origin.identity()).or_default().push((number, track));
        }
    }
    let mut tracks = BTreeMap::<usize, Vec<Track>>::new();
    for mut copies in copies.into_values() {
        copies.sort_by_key(|(_, track)| (std::cmp::Reverse(track.records.len()), &track.origin));
        let (number, fullest) = copies[0];
        let mut records = Vec::new();
        for record in fullest.records.iter() {
            records.extend(
                weight_in_all(record, &copies, parts, prefer)?.map(|weight| Record { weight, ..*record }),
            );
        }
        if copies.len() > 1 && !fullest.origin.authored {
            warnings.push(warnings::given_twice(copies.iter().map(|(_, track)| &track.origin.recording)));
        }
        tracks.entry(number).or_default().push(Track { records: Arc::new(records), ..fullest.clone() });
    }
    let pieces =
        tracks.into_iter().map(|(number, tracks)| parts[number].rearranged(tracks).with_kept(Vec::new()));
    Knowledge::joined(profile, &Vec::from_iter(pieces))
}

/// A step's weight, given the copies of its track. `None` if it was removed from one of them.
fn weight_in_all(
    record: &Record,
    copies: &[(usize, &Track)],
    parts: &[Knowledge],
    prefer: Option<usize>,
) -> Result<Option<Weight>> {
    let (mut changed, mut preferred) = (BTreeSet::new(), None);
    for &(number, track) in copies {
        let Some(twin) = track.record_at(record.row) else {
            let is_before_start = track.records.first().is_some_and(|first| record.row < first.row);
            if is_before_start && parts[number].may_have_forgotten(track) {
                continue;
            }
            return Ok(None);
        };
        changed.extend((twin.weight != Weight::ONE).then_some(twin.weight));
        preferred = preferred.or((Some(number) == prefer).then_some(twin.weight));
    }
    match (preferred, Vec::from_iter(changed).as_slice()) {
        (_, []) => Ok(Some(Weight::ONE)),
        (_, &[weight]) | (Some(weight), _) => Ok(Some(weight)),
        (None, [one, other, ..]) => {
            let (one, other) = (one.to_f64(), other.to_f64());
            let cause = format!(
                "this step weighs {one} in one input and {other} in another; say which input to prefer"
            );
            let place = format!("recording `{}`, row {}", copies[0].1.origin.recording, record.row);
            Err(Error::new(ErrorKind::Mismatch, cause).at(place))
        }
    }
}
