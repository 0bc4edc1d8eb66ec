//! Long stretches in which a player did nothing at all, as when they had left the keys. Learned, they teach standing still.

use std::fmt;

use serde::Serialize;

use super::stage::StageSettings;
use crate::base::error::Result;
use crate::base::words;
use crate::model::edit::Edit;
use crate::model::knowledge::{Knowledge, Step};
use crate::model::profile::{Profile, Rows};

/// A stretch is long from this many seconds on, if it also has this many rows.
const SECONDS: f64 = 5.0;
const LEAST_ROWS: u32 = 30;
/// How many frames a duration's column is taken to count in a second.
const FRAME_RATE: f64 = 60.0;
/// What games call doing nothing.
const NAMES: [&str; 9] = ["idle", "none", "nothing", "noop", "no_op", "no-op", "neutral", "stay", "wait"];

/// One such stretch. `Display` gives a line on it.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Stretch {
    /// The recording's name.
    pub recording: String,
    /// Who played.
    pub trainer: String,
    /// Its first data row.
    pub first_row: u32,
    /// Its last.
    pub last_row: u32,
    /// How long it lasts, at the `rate` of the profile's stage.
    pub seconds: f64,
    /// The edit that leaves it out.
    #[serde(skip)]
    pub edit: Edit,
}

impl fmt::Display for Stretch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [first, last] = [self.first_row, self.last_row].map(|row| words::thousands(row as usize));
        write!(f, "rows {first} to {last} of {} ({:.0} s)", words::excerpt(&self.recording), self.seconds)
    }
}

/// The long idle stretches of `knowledge`, the longest first. With `among`, only those in that one's recordings.
pub fn stretches(knowledge: &Knowledge, among: Option<&Knowledge>) -> Vec<Stretch> {
    let (profile, mut found) = (knowledge.profile(), Vec::new());
    let rate = StageSettings::of(profile).rate;
    for (number, track) in knowledge.tracks.iter().enumerate() {
        let origin = &track.origin;
        // An edit that leaves steps out takes their mirror images with them.
        let is_image = origin.is_mirrored();
        if origin.authored || is_image || among.is_some_and(|it| it.tracks_of(origin.hash).is_empty()) {
            continue;
        }
        let steps: Vec<(Step, bool)> =
            knowledge.steps_of(number).map(|step| (step, is_idle(profile, step))).collect();
        for run in steps.chunk_by(|a, b| a.1 == b.1 && b.0.follows).filter(|run| run[0].1) {
            let (first, last) = (run[0].0, run[run.len() - 1].0);
            let has_frames = profile.recording.rows == Rows::Frames;
            let rows = last.row - first.row + if has_frames { last.duration } else { 1 };
            let seconds = match !has_frames && profile.recording.duration.is_some() {
                true => run.iter().map(|(step, _)| f64::from(step.duration)).sum::<f64>() / FRAME_RATE,
                false if rows < LEAST_ROWS => continue,
                false => f64::from(rows) / rate,
            };
            if seconds >= SECONDS {
                found.push(Stretch {
                    recording: origin.recording.clone(),
                    trainer: origin.trainer.clone(),
                    first_row: first.row,
                    last_row: first.row + rows - 1,
                    seconds,
                    edit: knowledge.removal_of(&Vec::from_iter(run.iter().map(|(step, _)| *step))),
                });
            }
        }
    }
    found.sort_by(|a, b| b.seconds.total_cmp(&a.seconds));
    found
}

/// Whether no button is held and every axis is at rest. In a correction that was meant.
fn is_idle(profile: &Profile, step: Step) -> bool {
    let axes = &profile.recording.axes;
    let is_bin = |part: &str| axes.iter().any(|axis| axis.parts.iter().any(|bin| bin == part));
    let is_nothing = |part: &str| NAMES.iter().any(|name| name.eq_ignore_ascii_case(part)) || is_bin(part);
    !step.is_correction()
        && step.parameter_values().take(axes.len()).all(|value| value == 0.0 || value.is_nan())
        && step.action().split('+').all(is_nothing)
}

/// A sentence on these stretches, which are the longest first. `None` if there are none.
pub fn summary(stretches: &[Stretch]) -> Option<String> {
    let (longest, seconds) = (stretches.first()?, stretches.iter().map(|it| it.seconds).sum::<f64>());
    let which = match stretches.len() {
        1 => format!("in {longest}"),
        many => format!("for {seconds:.0} s, in {many} long stretches such as {longest}"),
    };
    Some(format!("The player did nothing at all {which}. That teaches an agent to stand still."))
}

/// The knowledge without these stretches. Each is an edit on its list, and the rows stay.
pub fn left_out(knowledge: &Knowledge, stretches: &[Stretch]) -> Result<Knowledge> {
    stretches.iter().try_fold(knowledge.clone(), |rest, stretch| Ok(rest.apply(&stretch.edit)?.knowledge))
}
