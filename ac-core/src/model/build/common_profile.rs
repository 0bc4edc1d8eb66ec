//! The profile of a merge, and putting each part in its terms.

use std::{cmp::Reverse, collections::BTreeSet, sync::Arc};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::row::{Columns, fold};
use crate::base::words;
use crate::model::knowledge::{Knowledge, Recording};
use crate::model::profile::Profile;

impl Knowledge {
    /// The place of the part whose profile a merge takes: one that the others' rows can serve, and that loses least.
    /// If they play alike, it does not depend on which steps are in which part.
    pub(crate) fn leader(parts: &[Self], prefer: Option<usize>) -> Result<usize> {
        if parts.len() <= prefer.unwrap_or(0) {
            return Err(Error::new(ErrorKind::Argument, "there is no such knowledge to merge"));
        }
        if let Some(place) =
            prefer.or(parts.iter().all(|part| part.profile.is(&parts[0].profile)).then_some(0))
        {
            return Ok(place);
        }
        let play_alike = parts.iter().all(|part| part.difference_from(&parts[0].profile).is_none());
        let mut ranks = Vec::new();
        for (place, Self { profile, .. }) in parts.iter().enumerate() {
            let misfits = parts.iter().map(|part| part.misfit_for(profile)).collect::<Result<Vec<_>>>()?;
            let refused = misfits.iter().filter(|misfit| misfit.is_some()).count();
            let unserved = unserved(profile, parts)?.len();
            let (numbers, steps) = (profile.recording.parameter_columns().count(), parts[place].len());
            // An agent plays the side that was logged as its own, so a profile that swaps sides comes last.
            let is_swapped = !profile.recording.swap.is_empty();
            let size = Reverse(if play_alike { (0, 0) } else { (profile.columns().len(), steps) });
            ranks.push((refused, Reverse(numbers), unserved, is_swapped, size, profile.text.as_str(), place));
        }
        Ok(ranks.into_iter().min().map_or(0, |rank| rank.6))
    }

    /// What would make its agents choose otherwise under a profile.
    pub(super) fn difference_from(&self, profile: &Profile) -> Option<String> {
        match self.has_attributes_of(profile) {
            true => self.profile.ladder_difference(profile),
            false => Some("their attributes".to_owned()),
        }
    }

    /// The same steps, whose recordings will be read under `profile` as they are under ours.
    pub(crate) fn read_our_way_under(&self, profile: &Profile) -> Result<Self> {
        let mut kept = Vec::new();
        for recording in self.kept.iter() {
            let mut own = Recording::clone(recording);
            own.reading.own_keys =
                self.profile.with_own_keys(&recording.reading.own_keys)?.own_keys_under(profile);
            kept.push(Arc::new(own));
        }
        Ok(self.clone().with_kept(kept))
    }

    /// Why it cannot take on a profile, even if that gives up the attributes that it cannot serve.
    fn misfit_for(&self, profile: &Profile) -> Result<Option<String>> {
        if !self.has_all_rows()
            && let Some(difference) = self.profile.attribute_difference(profile, ["it", "the other"])
        {
            return Ok(Some(format!(
                "it has no rows to learn again from, and the attributes differ: {difference}"
            )));
        }
        let lacking = self.read_our_way_under(profile)?.columns_lacking_for(profile)?;
        let shared = profile.recording.parameter_columns().chain(profile.recording.duration.as_deref());
        let controls: Vec<String> = shared.map(fold).filter(|column| lacking.contains(column)).collect();
        Ok((!controls.is_empty())
            .then(|| format!("it has not kept {}, which the other reads", words::quoted_list(controls))))
    }
}

/// The attributes that read a column which some part has not kept.
fn unserved(profile: &Profile, parts: &[Knowledge]) -> Result<Vec<usize>> {
    let mut places = BTreeSet::new();
    for part in parts.iter().filter(|part| !part.profile.is(profile)) {
        for recording in part.read_our_way_under(profile)?.kept.iter() {
            let (own, given) =
                (profile.with_own_keys(&recording.reading.own_keys)?, recording.rows.columns());
            let lacks = |place: &usize| {
                let columns = own.with_partners(own.columns_behind(&own.attributes[*place], given));
                !recording.lacking(columns).is_empty()
            };
            places.extend((0..profile.attributes.len()).filter(lacks));
        }
    }
    Ok(places.into_iter().collect())
}

/// The leader's profile and each part under it, with what that has changed added to `warnings`.
pub(super) fn conform(
    parts: &[Knowledge],
    names: &[String],
    leader: usize,
    warnings: &mut Vec<String>,
) -> Result<(Profile, Vec<Knowledge>)> {
    let chosen = &parts[leader].profile;
    if parts.iter().all(|part| part.profile.is(chosen)) {
        return Ok((chosen.clone(), parts.to_vec()));
    }
    let input = |place: usize| &names[place];
    for (place, part) in parts.iter().enumerate() {
        if let Some(cause) = part.misfit_for(chosen)? {
            let cause = format!("it cannot take the profile of {}: {cause}", input(leader));
            return Err(Error::new(ErrorKind::Mismatch, cause).at(input(place)));
        }
    }
    let mut profile = with_all_names(chosen, parts);
    let dropped = unserved(&profile, parts)?;
    if !dropped.is_empty() {
        let known = parts[leader].actions();
        let has_other_actions =
            |part: &Knowledge| !part.is_empty() && part.actions().iter().all(|it| !known.contains(it));
        if dropped.len() == profile.attributes.len()
            || !known.is_empty() && parts.iter().any(has_other_actions)
        {
            let cause =
                "they do not seem to be of one game, as they have too few columns or no action in common";
            return Err(Error::new(ErrorKind::Argument, cause).at(words::list(names)));
        }
        let names = words::quoted_list(dropped.iter().map(|&place| &profile.attributes[place].name));
        warnings.push(format!(
            "the merged profile does without {names}, as not every input has kept the columns for that"
        ));
        let (narrower, lost) = profile.without(&dropped)?;
        profile = narrower;
        warnings.extend(lost);
    }
    for other in other_profiles(chosen, parts) {
        profile = profile.with_cast_of(other, warnings)?;
    }
    let mut conformed = Vec::new();
    for (place, part) in parts.iter().enumerate() {
        if let Some(difference) = part.difference_from(chosen) {
            let (ours, theirs) = (input(place), input(leader));
            let rest =
                if part.has_attributes_of(chosen) { "" } else { ", so it was learned again from its rows" };
            warnings.push(format!("{ours} takes the profile of {theirs}; they differ in {difference}{rest}"));
        }
        warnings
            .extend(part.profile.recording_conflicts(&profile, [input(place), "the profile that is kept"]));
        let relearned = part.under_common(&profile).map_err(|error| error.at(input(place)))?;
        let gone = part.columns_not_kept_by(&relearned.knowledge);
        let gone = (!gone.is_empty())
            .then(|| format!("the merged profile does not read {}", words::quoted_list(gone)));
        warnings.extend(
            relearned.warnings.iter().chain(&gone).map(|warning| format!("{}: {warning}", input(place))),
        );
        conformed.push(relearned.knowledge);
    }
    Ok((profile, conformed))
}

impl Knowledge {
    fn under_common(&self, profile: &Profile) -> Result<super::Relearned> {
        let own_way = self.read_our_way_under(profile)?;
        let reads_alike = self.has_attributes_of(profile) && !self.profile.has_other_steps_than(profile);
        if reads_alike && self.profile.tags == profile.tags {
            return Ok(super::Relearned { knowledge: own_way.narrowed_to(profile)?, warnings: Vec::new() });
        }
        // The old steps are formed in the old way, so only the new recordings take the keys.
        self.converted(|steps| match reads_alike {
            true => steps.clone().with_kept(own_way.kept.to_vec()).narrowed_to(profile),
            false => own_way.formed_under(profile, &mut Vec::new()),
        })
    }

    /// The columns of its rows that `other` has not kept.
    pub(crate) fn columns_not_kept_by(&self, other: &Self) -> BTreeSet<String> {
        let mut gone = BTreeSet::new();
        for recording in self.kept.iter() {
            let theirs: Vec<&Columns> =
                other.kept_of(recording.hash).iter().map(|it| it.rows.columns()).collect();
            let is_gone =
                |name: &&str| !theirs.is_empty() && theirs.iter().all(|columns| columns.find(name).is_none());
            gone.extend(recording.rows.columns().names().filter(is_gone).map(str::to_owned));
        }
        gone
    }
}

/// `kept`, with the display names that only the other parts have.
fn with_all_names(kept: &Profile, parts: &[Knowledge]) -> Profile {
    other_profiles(kept, parts)
        .into_iter()
        .fold(kept.clone(), |profile, other| profile.with_names_from(other))
}

/// In an order that does not depend on that of the parts.
fn other_profiles<'a>(kept: &Profile, parts: &'a [Knowledge]) -> Vec<&'a Profile> {
    let mut others: Vec<&Profile> =
        parts.iter().map(|part| &part.profile).filter(|it| it.text != kept.text).collect();
    others.sort_by_key(|other| other.text.as_str());
    others
}
