//! Corrections in a running game.

use std::{num::NonZeroU32, ops::Range};

use super::Live;
use crate::base::error::Result;
use crate::base::row::Row;
use crate::model::forming::Learner;
use crate::model::knowledge::{Knowledge, Recording};
use crate::model::profile::Rows;

impl Live {
    /// Like [`observe`](Self::observe), for a row in which a person has taken over: a [correction](crate::Correction).
    /// When they hand back, call [`end_take`](Self::end_take), unless the rows that follow are observed.
    ///
    /// Each step works as soon as it is over, and no window forgets it.
    pub fn correct(&mut self, row: &Row) -> Result<()> {
        self.take_in(row, true)
    }

    /// Takes back the correction at this place among those of its [`knowledge`](Self::knowledge). It rebuilds the index.
    pub fn take_back(&mut self, place: usize) -> Result<()> {
        self.edit(&self.knowledge().correction(place)?.take_back).map(drop)
    }

    /// Makes stored recordings of the corrections that began before `time`, since the observed rows are forgotten from
    /// the oldest on. Returns false if forgetting must wait, as for one that is still going on.
    pub(super) fn set_corrections_aside(&mut self, time: f64) -> bool {
        loop {
            let tracks = self.index().0.places.live.iter();
            let mut expiring =
                tracks.flat_map(|track| track.steps.iter().take_while(|step| step.born < time));
            let Some(correction) = expiring.find_map(|step| step.record.correction) else { return true };
            if self.observer.is_correcting(correction) || self.set_aside(correction).is_err() {
                return false;
            }
        }
    }

    fn set_aside(&mut self, correction: NonZeroU32) -> Result<()> {
        let (stored, mut observed) = self.split(&self.played(), self.is_stored());
        let (mut end, mut trainer) = (0, None);
        let has_frames = stored.profile().recording.rows == Rows::Frames;
        for (origin, steps) in &mut observed {
            for (step, _) in steps.extract_if(.., |(step, _)| step.record.correction == Some(correction)) {
                end = end.max(step.record.row + if has_frames { step.record.duration } else { 1 });
                trainer = Some(origin.trainer.clone());
            }
        }
        let stored = match self.recording() {
            Some(all) if trainer.is_some() => {
                let shown = self.excerpt(&all, correction.get() - 1..end, trainer.as_deref())?;
                // Built again, the stored steps would lose their rewards.
                let parts = [stored.clone(), shown];
                let kept = parts.iter().flat_map(|part| part.kept.iter().cloned()).collect();
                Knowledge::joined(stored.profile(), &parts)?.in_place_of(&stored).with_kept(kept)
            }
            _ => stored,
        };
        self.build(stored, observed);
        Ok(())
    }

    /// A recording of the correction in some of the observed rows, and of what led up to it.
    fn excerpt(
        &self,
        all: &Recording,
        Range { start: first, end }: Range<u32>,
        trainer: Option<&str>,
    ) -> Result<Knowledge> {
        let profile = self.index().knowledge().profile();
        let columns = profile.columns_to_read(all.rows.columns());
        let name = format!("{}, row {first}", all.name);
        let mut learner = Learner::new(profile, &columns, &name, trainer)?.excerpting();
        let from = first.saturating_sub(self.observer.binding.rows_looked_back()).max(all.rows.range().start);
        let mut cursor = all.rows.cursor(&columns, from);
        while let Some(number) = cursor.advance()?.filter(|&number| number < end) {
            if all.take_ends.contains(&number) {
                learner.end_take();
            }
            match number >= first && all.taught.has(number) {
                _ if all.refused.contains(&number) => {}
                true => learner.correct(cursor.row())?,
                false => learner.push(cursor.row())?,
            }
        }
        Ok(learner.finish()?.knowledge)
    }
}
