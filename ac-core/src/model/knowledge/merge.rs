//! Uniting knowledge, so that any order of merging gives what learning everything at once would.

use std::{collections::BTreeMap, sync::Arc};

use unicode_normalization::UnicodeNormalization;

use super::grown::{self, FileCheck};
use super::{Code, Knowledge, Names, Record, RecordingHash, Step, Track, Vocabulary, Weight, edit_list};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::symbol::Symbol;
use crate::base::words;
use crate::model::profile::Profile;

/// The result of a merge.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Merged {
    /// The union of the steps, the bans and the remembered edits.
    pub knowledge: Knowledge,
    /// Recordings that were given twice or overlap, `[recording]` keys that differ, and names that differ only in letter case.
    pub warnings: Vec<String>,
    /// For each recording that has grown, the one that took its place.
    #[cfg_attr(not(feature = "import"), expect(dead_code, reason = "only reading logs asks"))]
    pub(crate) grown: BTreeMap<RecordingHash, RecordingHash>,
}

const PREFER: &str = "say which input to prefer";

impl Knowledge {
    /// Unites steps and bans. Where two hold one recording, or one has grown from the other, it counts once, and a
    /// step removed from either stays removed.
    ///
    /// Different attributes are an error. So are different levels, filters or weights of one step, unless
    /// `prefer` gives the place in `parts` of the one whose should hold.
    pub fn merge(parts: &[Self], prefer: Option<usize>) -> Result<Merged> {
        Self::merge_checked(parts, prefer, &|_, _| None)
    }

    /// Like [`merge`](Self::merge), for a caller who can look in the logs to tell whether one has grown.
    pub(crate) fn merge_checked(parts: &[Self], prefer: Option<usize>, check: FileCheck) -> Result<Merged> {
        let profile = &with_all_names(common_profile(parts, prefer)?, parts);
        let (mut vocabulary, mut bans, mut all) = (None, Vec::new(), Vec::new());
        for (number, part) in parts.iter().enumerate() {
            let (larger, tracks) = part.translated(profile, vocabulary)?;
            vocabulary = Some(larger);
            bans.extend(part.bans_under(profile)?);
            all.extend(tracks.into_iter().map(|track| (number, track)));
        }
        let grown = grown::find(
            &Vec::from_iter(all.iter().map(|(_, track)| track)),
            profile.attributes().len(),
            check,
        );
        let mut copies = BTreeMap::<_, Vec<(usize, Track)>>::new();
        for (number, track) in &all {
            let (trainer, hash, view) = track.origin.identity();
            let longest = grown.get(&hash).copied().unwrap_or(hash);
            copies.entry((trainer, longest, view)).or_default().push((*number, track.clone()));
        }
        let mut warnings = recording_warnings(parts, profile);
        let mut tracks = Vec::new();
        for mut copies in copies.into_values() {
            // The preferred copy leads, so that its weights are the ones kept.
            copies.sort_by_key(|(number, _)| Some(*number) != prefer);
            let settled = Some(copies[0].0) == prefer;
            let copies: Vec<Track> = copies.into_iter().map(|(_, track)| track).collect();
            warnings.extend(repeat_warning(&copies));
            tracks.push(unite(&copies, settled, profile)?);
        }
        let vocabulary = vocabulary.unwrap_or_else(|| Arc::new(Vocabulary::new(profile)));
        let knowledge = Self::assemble(profile.clone(), vocabulary, tracks, bans)?
            .with_edit_list(edit_list::united(parts));
        warnings.extend(knowledge.overlaps());
        warnings.extend(knowledge.case_twins());
        let mut seen = std::collections::BTreeSet::new();
        warnings.retain(|warning| seen.insert(warning.clone()));
        Ok(Merged { knowledge, warnings, grown })
    }

    /// The tracks as `profile` lays situations out, in codes of `vocabulary` (grown as needed) or else of ours.
    /// The profile's attributes must all be among ours.
    pub(crate) fn translated(
        &self,
        profile: &Profile,
        vocabulary: Option<Arc<Vocabulary>>,
    ) -> Result<(Arc<Vocabulary>, Vec<Track>)> {
        let sources = profile.attributes().iter().map(|attribute| self.profile.attribute(&attribute.name));
        let sources = sources.collect::<Result<Vec<usize>>>()?;
        let ours = &self.vocabulary;
        let width = ours.attributes.len();
        let same_layout = sources.iter().copied().eq(0..width);
        let mut vocabulary = match vocabulary {
            None if same_layout => return Ok((ours.clone(), self.tracks.clone())),
            None => Arc::new(Vocabulary::new(profile)),
            Some(vocabulary) => vocabulary,
        };
        let target = Arc::make_mut(&mut vocabulary);
        let actions = target.actions.absorb(&ours.actions)?;
        let values = target
            .attributes
            .iter_mut()
            .zip(&sources)
            .map(|(names, &from)| names.absorb(&ours.attributes[from]));
        let values = values.collect::<Result<Vec<Vec<Code>>>>()?;
        let translate = |track: &Track| {
            let mut situations = Vec::with_capacity(track.situations.len() / width.max(1) * sources.len());
            for codes in track.situations.chunks_exact(width.max(1)) {
                situations
                    .extend(sources.iter().zip(&values).map(|(&from, to)| to[usize::from(codes[from])]));
            }
            let records =
                track.records.iter().map(|r| Record { action: actions[usize::from(r.action)], ..*r });
            Track {
                origin: track.origin.clone(),
                situations: Arc::new(situations),
                parameters: track.parameters.clone(),
                records: Arc::new(records.collect()),
            }
        };
        let tracks = self.tracks.iter().map(translate).collect();
        Ok((vocabulary, tracks))
    }

    /// Recordings that hold the same play without being the same track, such as a log learned under two trainers.
    fn overlaps(&self) -> Vec<String> {
        fn content(step: Step<'_>) -> (u32, Code, &[Code]) {
            (step.row(), step.action_code(), step.situation().codes())
        }
        let mut alike = BTreeMap::<_, Vec<usize>>::new();
        for (number, track) in self.tracks.iter().enumerate().filter(|(_, track)| !track.origin.authored) {
            let opening: Vec<_> = self.steps_of(number).take(2).map(content).collect();
            if opening.len() == 2 {
                alike.entry((opening, &track.origin.view)).or_default().push(number);
            }
        }
        let mut warnings = Vec::new();
        for mut group in alike.into_values() {
            // Sorted by their steps, a recording stands right before one that begins with it.
            let rows = |track: usize| self.tracks[track].origin.rows;
            group.sort_by(|&a, &b| {
                self.steps_of(a).map(content).cmp(self.steps_of(b).map(content)).then(rows(a).cmp(&rows(b)))
            });
            for pair in group.windows(2) {
                let [short, long] = [pair[0], pair[1]].map(|track| &self.tracks[track].origin);
                let start = self.steps_of(pair[1]).take_while(|step| step.row() < short.rows);
                if !self.steps_of(pair[0]).map(content).eq(start.map(content)) {
                    continue;
                }
                let (first, second) = (&short.recording, &long.recording);
                if short.hash == long.hash {
                    let trainers = words::quoted_list([&short.trainer, &long.trainer]);
                    warnings.push(format!("`{first}` was learned as both {trainers}, so it counts for each"));
                } else if short.rows < long.rows {
                    warnings
                        .push(format!("`{second}` begins with all of `{first}`, so that play counts twice"));
                }
            }
        }
        warnings
    }

    fn case_twins(&self) -> Vec<String> {
        let twins = |names: &Names, what: String| {
            let mut by_case = BTreeMap::<String, Vec<&str>>::new();
            for name in names.sorted(|_| !names.is_binned()).into_iter().map(|code| names.name(code)) {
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
        let attributes = self.profile.attributes().iter().zip(&self.vocabulary.attributes);
        let categories = attributes.filter(|(attribute, _)| attribute.from().is_some());
        let values =
            categories.flat_map(|(attribute, names)| twins(names, format!("`{}` values", attribute.name)));
        twins(&self.vocabulary.actions, "actions".to_owned()).into_iter().chain(values).collect()
    }
}

/// The preferred profile or, of those that mean the same, one that does not depend on their order.
fn common_profile(parts: &[Knowledge], prefer: Option<usize>) -> Result<&Profile> {
    let chosen = match prefer {
        Some(place) => parts.get(place),
        // An agent plays the side that was logged as its own, so a profile that swaps sides comes last.
        None => {
            parts.iter().min_by_key(|part| (!part.profile.recording().swap.is_empty(), part.profile.text()))
        }
    };
    let chosen = &chosen
        .ok_or_else(|| Error::new(ErrorKind::Argument, "there is no such knowledge to merge"))?
        .profile;
    let first = &parts[0].profile;
    for (place, part) in parts.iter().enumerate().filter(|(_, part)| !part.profile.is(first)) {
        let cause = match (
            first.attribute_difference(&part.profile, ["input 1", &format!("input {}", place + 1)]),
            prefer,
        ) {
            (Some(difference), _) => format!("their attributes differ: {difference}"),
            (None, Some(_)) => continue,
            (None, None) => match first.ladder_difference(&part.profile) {
                Some(difference) => format!("they differ in {difference}; {PREFER}"),
                None => continue,
            },
        };
        return Err(Error::new(ErrorKind::Mismatch, cause).at(format_args!("inputs 1 and {}", place + 1)));
    }
    Ok(chosen)
}

/// `kept`, with the display names that only the other parts have.
fn with_all_names(kept: &Profile, parts: &[Knowledge]) -> Profile {
    let mut others: Vec<&Profile> =
        parts.iter().map(|part| &part.profile).filter(|it| !it.is(kept)).collect();
    others.sort_by_key(|other| other.text());
    others.into_iter().fold(kept.clone(), |profile, other| profile.with_names_from(other))
}

/// Steps that were cut from play in different ways still merge, but only one `[recording]` table is kept.
fn recording_warnings(parts: &[Knowledge], kept: &Profile) -> Vec<String> {
    let others = parts.iter().zip(1..).filter(|(part, _)| !part.profile.is(kept));
    let conflicts = |(part, number): (&Knowledge, usize)| {
        part.profile.recording_conflicts(kept, [&format!("input {number}"), "the profile that is kept"])
    };
    others.flat_map(conflicts).collect()
}

fn repeat_warning(copies: &[Track]) -> Option<String> {
    let origins = copies.iter().map(|track| &track.origin);
    let (short, long) =
        (origins.clone().min_by_key(|origin| origin.rows)?, origins.max_by_key(|origin| origin.rows)?);
    if short.rows < long.rows {
        let (first, second, rows) =
            (&short.recording, &long.recording, words::count(short.rows as usize, "row"));
        return Some(format!("`{second}` has grown from the {rows} of `{first}`, which count once"));
    }
    let names: std::collections::BTreeSet<_> = copies.iter().map(|track| &track.origin.recording).collect();
    let verb = if names.len() == 1 {
        "is given more than once, and counts"
    } else {
        "are the same recording, which counts"
    };
    (copies.len() > 1).then(|| format!("{} {verb} once", words::quoted_list(names)))
}

/// All that a step's track holds of it but its weight: then it does not matter which copy is kept.
fn facts<'a>(track: &'a Track, record: &Record, width: usize) -> (Code, u32, u32, u64, bool, &'a [Code]) {
    let Record { action, duration, take, time, ends_take, slot, .. } = *record;
    let with_outcome = &track.situations[slot as usize * width..][..width * if ends_take { 1 } else { 2 }];
    (action, duration, take, Symbol::of_number(time).bits(), ends_take, with_outcome)
}

/// A step's `count` axes and parameters, as symbols so that those which are empty are equal.
fn numbers(track: &Track, record: &Record, count: usize) -> impl Iterator<Item = Symbol> {
    let own = track.parameters.iter().copied().skip(record.slot as usize * count);
    own.chain(std::iter::repeat(f64::NAN)).take(count).map(Symbol::of_number)
}

/// The longest copy of one track, without the steps that any copy has lost. Of equals, the first name is kept.
///
/// If `weights_settled`, the first copy's weights hold.
fn unite(copies: &[Track], weights_settled: bool, profile: &Profile) -> Result<Track> {
    let (width, parameters) = (profile.attributes().len(), profile.recording().parameter_columns().count());
    let longest = copies
        .iter()
        .min_by_key(|copy| (std::cmp::Reverse(copy.origin.rows), &copy.origin))
        .unwrap_or(&copies[0]);
    if copies.len() == 1 {
        return Ok(longest.clone());
    }
    let mut records = Vec::new();
    for record in longest.records.iter() {
        let reaching = copies.iter().filter(|copy| record.row < copy.origin.rows);
        if reaching.clone().any(|copy| copy.record_at(record.row).is_none()) {
            continue;
        }
        let conflict = |cause: String| {
            Error::new(ErrorKind::Mismatch, cause)
                .at(format_args!("recording `{}`, row {}", longest.origin.recording, record.row))
        };
        let is_settled = weights_settled && record.row < copies[0].origin.rows;
        let mut kept: Option<(Weight, u32)> = None;
        for (copy, twin) in reaching.filter_map(|copy| Some((copy, copy.record_at(record.row)?))) {
            if copy.origin.hash == longest.origin.hash
                && (facts(longest, record, width) != facts(copy, twin, width)
                    || !numbers(longest, record, parameters).eq(numbers(copy, twin, parameters)))
            {
                return Err(conflict(
                    "the inputs learned this step differently, since their [recording] tables differ".into(),
                ));
            }
            let (weight, rows) = *kept.get_or_insert((twin.weight, copy.origin.rows));
            if is_settled || weight == twin.weight {
                continue;
            }
            // A log that was learned again after it had grown does not undo the reweighting of its start.
            if rows == copy.origin.rows || ![weight, twin.weight].contains(&Weight::ONE) {
                let (one, other) = (weight.to_f64(), twin.weight.to_f64());
                return Err(conflict(format!(
                    "this step weighs {one} in one input and {other} in another; {PREFER}"
                )));
            } else if weight == Weight::ONE {
                kept = Some((twin.weight, copy.origin.rows));
            }
        }
        records.push(Record { weight: kept.map_or(record.weight, |(weight, _)| weight), ..*record });
    }
    Ok(Track { records: Arc::new(records), ..longest.clone() })
}
