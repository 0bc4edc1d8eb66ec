//! Noticing that a recording holds learned play although its hash is new, as when a log has grown or been cut short.

use super::Replay;
use crate::base::symbol::Symbol;
use crate::base::words;
use crate::model::knowledge::{Step, play_mark};

/// So many steps are not alike by chance, however many others were pruned or played by someone else.
const CONVINCING: usize = 20;

impl Replay {
    /// A warning if the recording begins with the same play as another that was learned, whose steps it then matches.
    pub fn overlap_warning(&self) -> Option<String> {
        let (knowledge, moments) = (self.index.knowledge(), &self.script.moments);
        let mut starts: Vec<usize> = (0..moments.len()).filter(|&at| moments[at].begins_step).collect();
        starts.sort_by_key(|&at| moments[at].row);
        let is_played = |step: Step| {
            let found = starts.binary_search_by_key(&step.row, |&at| moments[at].row);
            found.is_ok_and(|place| self.is_step(starts[place], step))
        };
        let shares_play = |&track: &usize| {
            let origin = &knowledge.tracks[track].origin;
            let rows = origin.rows.min(self.script.rows as u32);
            let mut learned = knowledge.steps_of(track).take_while(|step| step.row < rows);
            let played = starts.partition_point(|&at| moments[at].row < rows);
            let alike = learned.try_fold(0, |alike, step| is_played(step).then_some(alike + 1));
            alike.is_some_and(|alike| alike >= played.div_ceil(2).clamp(2, CONVINCING))
        };
        let origin = |track: usize| &knowledge.tracks[track].origin;
        let mark_at = |row: u32| {
            let moment = starts[starts.binary_search_by_key(&row, |&at| moments[at].row).ok()?];
            let values =
                self.attributes.iter().flatten().map(|&place| self.script.situation(moment).symbol(place));
            Some(play_mark(Symbol::of_label(moments[moment].action.as_deref()?), values))
        };
        let candidates = match self.attributes.contains(&None) {
            true => (0..knowledge.tracks.len()).collect(),
            false => knowledge.tracks_opening_like(self.script.rows as u32, mark_at),
        };
        let others = candidates
            .into_iter()
            .filter(|&track| !knowledge.tracks[track].only_corrects())
            .filter(|&track| !origin(track).authored && origin(track).hash != self.script.hash);
        let names: std::collections::BTreeSet<&String> =
            others.filter(shares_play).map(|track| &origin(track).recording).collect();
        (!names.is_empty()).then(|| {
            format!(
                "it begins with the same play as the learned {}, so those steps match themselves and flatter the agent",
                words::quoted_list(names)
            )
        })
    }

    fn is_step(&self, moment: usize, step: Step) -> bool {
        let (played, learned) = (self.script.situation(moment), step.situation());
        let agrees = |(attribute, place): (usize, &Option<usize>)| {
            place.is_none_or(|place| played.symbol(place) == learned.symbol(attribute))
        };
        self.script.moments[moment].action.as_deref().map(Symbol::of_label) == Some(step.action_symbol())
            && self.attributes.iter().enumerate().all(agrees)
    }
}
