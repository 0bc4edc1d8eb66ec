//! An agent's own play among its trainers': how it is known, and how much it counts.
//!
//! Each run is a recording by the trainer `practice`. One note on the list of edits holds the weights of all of them.

#[cfg(feature = "fit")]
use crate::base::error::Result;
#[cfg(feature = "fit")]
use crate::model::edit::{Change, Entry};
use crate::model::knowledge::{Knowledge, Origin};

/// The trainer of the steps that an agent has kept from its own practice.
#[cfg_attr(
    not(feature = "tools"),
    expect(unreachable_pub, reason = "it is public with the tools that practise")
)]
pub const PRACTICE: &str = "practice";
/// What the list of edits calls their weights.
#[cfg(feature = "fit")]
pub(crate) const NOTE: &str = "practise";

/// A run's name is this and its seed. The colon tells it from the files of a person who is called `practice`.
const RUN: &str = "practice: seed ";
/// In a blend a run is played in one trainer's style, and then this and their name follow.
const AS: &str = ", as ";

#[cfg(feature = "tools")]
pub(crate) fn run_name(seed: u64, turn: Option<&str>) -> String {
    turn.map_or(format!("{RUN}{seed}"), |trainer| format!("{RUN}{seed}{AS}{trainer}"))
}

/// The seed and the turn in a [`run_name`].
pub(crate) fn read_run_name(name: &str) -> Option<(u64, Option<&str>)> {
    let rest = name.strip_prefix(RUN)?;
    let (seed, turn) = rest.split_once(AS).map_or((rest, None), |(seed, turn)| (seed, Some(turn)));
    Some((seed.parse().ok()?, turn))
}

pub(crate) fn is_run_name(name: &str) -> bool {
    read_run_name(name).is_some()
}

/// What a recording is called once a trainer has been renamed.
pub(crate) fn run_renamed(name: &str, from: &str, to: &str) -> String {
    match read_run_name(name) {
        Some((seed, Some(turn))) if turn == from => format!("{RUN}{seed}{AS}{to}"),
        _ => name.to_owned(),
    }
}

/// What `own` steps of practice weigh together, beside `people` steps of this `weight`.
///
/// The people keep at least a third, and a few runs do not outweigh hours of their play.
#[cfg(feature = "fit")]
pub(crate) fn weight_beside(weight: f64, people: usize, own: usize) -> f64 {
    /// Just under 2, so that rounding takes nothing from the third.
    const MOST_IN_ALL: f64 = 1.99;
    const MOST_EACH: f64 = 8.0;
    weight * MOST_IN_ALL.min(MOST_EACH * own as f64 / people.max(1) as f64)
}

impl Origin {
    /// Whether the agent played these steps itself, in practice.
    pub fn is_practice(&self) -> bool {
        self.trainer == PRACTICE && is_run_name(&self.recording)
    }

    /// The trainer in whose turns of a blend these steps count.
    #[inline]
    pub(crate) fn plays_for(&self) -> &str {
        let run = (self.trainer == PRACTICE).then(|| read_run_name(&self.recording)).flatten();
        run.and_then(|(_, turn)| turn).unwrap_or(&self.trainer)
    }
}

#[cfg(feature = "fit")]
impl Entry {
    pub(crate) fn weighs_practice(&self) -> bool {
        matches!(&self.change, Change::Note { summary, .. } if summary == NOTE)
    }
}

impl Knowledge {
    /// Whether it has steps from practice.
    pub fn has_practice(&self) -> bool {
        self.recordings().any(Origin::is_practice)
    }

    /// The [unedited](Self::unedited) steps, with the weights that practice gave its own.
    #[cfg(feature = "fit")]
    pub(crate) fn as_taught(&self) -> Result<Self> {
        let mut taught = self.unedited()?;
        for note in self.edit_list.iter().filter(|entry| entry.weighs_practice()) {
            taught = taught.weighed(&taught.factors_in(&note.marks))?.0;
        }
        Ok(taught)
    }

    /// The people's part. Unlike `drop_trainer`, it leaves no entry on the list, and keeps the edits made for practice.
    #[cfg(feature = "tools")]
    pub(crate) fn without_practice(&self) -> Self {
        let tracks = self.tracks.iter().filter(|track| !track.origin.is_practice());
        let rest = self.rearranged(tracks.cloned().collect());
        let kept =
            self.kept.iter().filter(|it| !is_run_name(&it.name) || !rest.tracks_of(it.hash).is_empty());
        let kept = kept.cloned().collect();
        let mut list = self.edit_list.to_vec();
        for note in list.iter_mut().filter(|entry| entry.weighs_practice()) {
            note.marks = note.marks.iter().filter(|mark| mark.trainer != PRACTICE).cloned().collect();
        }
        list.retain(|entry| !(entry.weighs_practice() && entry.marks.is_empty()));
        rest.with_kept(kept).with_edit_list(list).with_unpractised_network()
    }

    /// With the network that it would have without practice.
    pub(crate) fn with_unpractised_network(self) -> Self {
        match self.network.as_ref().and_then(|network| network.unpractised.clone()) {
            Some(network) => self.with_network(Some(network)),
            None => self,
        }
    }
}
