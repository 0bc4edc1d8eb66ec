//! Learning the same recordings under another profile. Logs are read only for what the knowledge has not kept.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use rayon::prelude::*;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::progress::Progress;
use crate::base::{hash, words};
use crate::import::recognize::{ROWS_BETWEEN_LOOKS, recordings_in};
use crate::import::{Log, Reader};
use crate::model::build::{Merged, Relearned};
use crate::model::forming::Keeper;
use crate::model::knowledge::{Extent, Knowledge, Packing, Reading, Recording, RecordingHash};
use crate::model::practice;
use crate::model::profile::Profile;

/// Why [`relearn`] must have logs, where it must.
pub(crate) fn why_logs_are_needed(old: &Knowledge, profile: &Profile) -> String {
    match old.columns_lacking_for(profile).unwrap_or_default() {
        lacking if lacking.is_empty() => {
            "it was shipped or saved in an older format, so it has no rows".to_owned()
        }
        lacking => format!("it has not kept {}, which the profile reads", words::quoted_list(lacking)),
    }
}

/// The recordings whose logs would be read for a profile, each with whether it cannot do without.
pub(crate) fn logs_wanted(old: &Knowledge, profile: &Profile) -> BTreeMap<Extent, bool> {
    let mut wanted = BTreeMap::new();
    if old.is_formed_otherwise_by(profile) {
        let without_rows =
            old.tracks.iter().filter(|it| !it.is_kept() && !it.origin.authored && !it.records.is_empty());
        wanted.extend(without_rows.map(|track| ((track.origin.rows, track.origin.hash), true)));
    }
    let has_other_form = old.profile.recording.form != profile.recording.form;
    for recording in old.kept.iter().filter(|recording| !practice::is_run_name(&recording.name)) {
        let lacks_input = recording.lacking_for(profile).is_ok_and(|columns| !columns.is_empty());
        let is_needed = lacks_input && !recording.taught.alone;
        let lacks_stage = !recording.lacking(profile.kept_columns(recording.rows.columns())).is_empty();
        if lacks_input || has_other_form || lacks_stage && recording.reading.own_keys.is_empty() {
            *wanted.entry(recording.extent()).or_default() |= is_needed;
        }
    }
    wanted
}

/// What the recordings and edits of `old` give with `profile`. Edits are put in its terms, or else marked as lapsed.
/// Its characters stay, unless `profile` has a cast of its own.
///
/// `logs` give what the knowledge has not kept. Those that it was not learned from are passed over.
pub fn relearn(old: &Knowledge, logs: &[Log], profile: &Profile, progress: &Progress) -> Result<Relearned> {
    let mut warnings = Vec::new();
    let profile = &profile.succeeding(old.profile(), &mut warnings)?;
    let old = &with_practice_that_suits(old, profile, &mut warnings)?;
    let supplied = with_logs(old, logs, profile, progress, &mut warnings)?;
    let unfound = logs_wanted(&supplied, profile);
    let unfound =
        supplied.recordings().filter(|origin| unfound.get(&(origin.rows, origin.hash)) == Some(&true));
    let unfound: BTreeSet<&String> = unfound.map(|origin| &origin.recording).collect();
    if !unfound.is_empty() {
        let (reason, names) = (why_logs_are_needed(&supplied, profile), words::quoted_list(unfound));
        let cause = format!("{reason}, and no log was found that gives the steps of {names}");
        return Err(Error::new(ErrorKind::Mismatch, cause));
    }
    progress.advance(0)?;
    let mut relearned = supplied.relearned(profile)?;
    relearned.knowledge = relearned.knowledge.with_network(old.network.clone()).fitted(progress)?;
    let gone = old.columns_not_kept_by(&relearned.knowledge);
    if !gone.is_empty() {
        warnings.push(format!(
            "the profile does not read {}, so that is no longer kept",
            words::quoted_list(gone)
        ));
    }
    relearned.warnings.extend(warnings.into_iter().chain(relearned.knowledge.misspellings()));
    Ok(relearned)
}

/// Practice has no logs, so it goes if its rows lack what a profile reads.
fn with_practice_that_suits(
    old: &Knowledge,
    profile: &Profile,
    warnings: &mut Vec<String>,
) -> Result<Knowledge> {
    let mut lacking = BTreeSet::new();
    for run in old.kept.iter().filter(|recording| practice::is_run_name(&recording.name)) {
        lacking.extend(run.lacking_for(profile)?);
    }
    if lacking.is_empty() {
        return Ok(old.clone());
    }
    let lacking = words::quoted_list(lacking);
    warnings.push(format!("its practice has not kept {lacking}, and is left out; let it practise again"));
    Ok(old.without_practice())
}

/// Like [`Knowledge::merge`], with logs for what a part has not kept of the profile that it is to take.
///
/// `names` has what messages call each part. `find` is given such a part's place and that profile, and returns the
/// logs that it can find.
pub fn merge(
    parts: &[Knowledge],
    names: &[String],
    prefer: Option<usize>,
    mut find: impl FnMut(usize, &Profile) -> Result<Vec<Log>>,
    progress: &Progress,
) -> Result<Merged> {
    let leader = Knowledge::leader(parts, prefer)?;
    let (profile, mut supplied, mut warnings) = (parts[leader].profile(), Vec::new(), Vec::new());
    for (place, part) in parts.iter().enumerate() {
        let lacks_columns = !part.read_our_way_under(profile)?.columns_lacking_for(profile)?.is_empty();
        supplied.push(match lacks_columns || !part.has_all_rows() && !part.has_attributes_of(profile) {
            true => with_logs(part, &find(place, profile)?, profile, progress, &mut warnings)?,
            false => part.clone(),
        });
    }
    let mut merged = Knowledge::merge_named(&supplied, names, prefer)?;
    merged.knowledge = merged.knowledge.fitted(progress)?;
    merged.warnings.extend(warnings);
    Ok(merged)
}

/// The same knowledge, with rows from the logs that hold all that both its own profile and the `new` one read.
fn with_logs(
    old: &Knowledge,
    logs: &[Log],
    new: &Profile,
    progress: &Progress,
    warnings: &mut Vec<String>,
) -> Result<Knowledge> {
    let mut wanted: BTreeSet<Extent> =
        logs_wanted(old, new).into_keys().chain(old.extents_without_rows()).collect();
    let (logs, form) =
        (Vec::from_iter(logs.iter().filter(|log| !log.is_kept())), &old.profile.recording.form);
    let held =
        logs.par_iter().map(|log| recordings_in(log, form, &wanted, progress)).collect::<Result<Vec<_>>>()?;
    let mut sources = BTreeMap::new();
    for (log, extents) in logs.into_iter().zip(held) {
        sources.extend(extents.into_iter().map(|extent| (extent, log)));
    }
    wanted.retain(|extent| !sources.contains_key(extent));
    if *form != new.recording.form && old.kept.iter().any(|recording| wanted.contains(&recording.extent())) {
        warnings.push(
            "the profile reads files in another way, which changes no row whose log was not found".to_owned(),
        );
    }

    progress.start(sources.keys().map(|&(rows, _)| u64::from(rows)).sum());
    let read = sources.par_iter().map(|(&extent, log)| read_again(old, log, extent, new, progress));
    let (mut read_anew, mut offered) = (BTreeMap::new(), Vec::new());
    for ((extent, log), (recording, has_grown)) in sources.iter().zip(read.collect::<Result<Vec<_>>>()?) {
        warnings.extend(has_grown.then(|| {
            let (log, rows) = (log.path().display(), words::count(extent.0 as usize, "row"));
            format!(
                "{log}: it has grown, and only its first {rows} were learned again; add it to learn the rest"
            )
        }));
        offered.push(Recording { hash: extent.1, ..recording.clone() });
        read_anew.insert(extent.1, recording);
    }
    let adopted = old.adopting(&offered)?;
    let mut kept = Vec::new();
    for own in adopted.kept.iter() {
        let Some(anew) = read_anew.get(&own.hash) else {
            kept.push(own.clone());
            continue;
        };
        let Recording { hash, rows, absent, checkpoints, .. } = anew.clone();
        kept.push(Arc::new(Recording { hash, rows, absent, checkpoints, ..Recording::clone(own) }));
    }
    // A file that is read in another way may have other values, and so another hash.
    read_anew.retain(|hash, recording| *hash != recording.hash);
    let became = read_anew.iter().map(|(&hash, recording)| (hash, [recording.hash].into())).collect();
    let supplied = match read_anew.is_empty() {
        true => adopted.with_kept(kept),
        false => adopted.following(&became).with_kept(kept).formed_again()?,
    };
    let roomy = supplied.with_room_in_corrections(new)?;
    let unknown = &supplied.columns_lacking_for(new)? - &roomy.columns_lacking_for(new)?;
    warnings.extend((!unknown.is_empty()).then(|| {
        format!(
            "some corrections have not kept {}, so they hold whatever that is",
            words::quoted_list(unknown)
        )
    }));
    Ok(roomy)
}

/// A log's first rows, and whether it has more.
fn read_again(
    old: &Knowledge,
    log: &Log,
    (rows, hash): Extent,
    new: &Profile,
    progress: &Progress,
) -> Result<(Recording, bool)> {
    let mut form = new.recording.form.clone();
    form.expect_also(&old.profile.recording.form);
    let mut reader = Reader::open(log, &form)?;
    let mut wanted = &old.profile.kept_columns(reader.columns()) | &new.kept_columns(reader.columns());
    for own in old.kept_of(hash) {
        wanted.extend(new.with_own_keys(&own.reading.own_keys)?.kept_columns(reader.columns()));
        wanted.extend(own.rows.columns().names().map(str::to_owned));
    }
    let (mut keeper, mut sum) = (Keeper::new(&wanted, reader.columns(), Packing::AtOnce), 0);
    for number in 0..rows {
        let Some(row) = reader.next_row()? else { break };
        sum = hash::chain(sum, row.content_hash());
        keeper.push(row, number, RecordingHash(sum));
        if (number + 1) % ROWS_BETWEEN_LOOKS == 0 {
            progress.advance(ROWS_BETWEEN_LOOKS.into())?;
        }
    }
    let recording = keeper.recording(&log.name(), RecordingHash(sum), Reading::default())?;
    Ok((recording, matches!(reader.next_row(), Ok(Some(_)))))
}
