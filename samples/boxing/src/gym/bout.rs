//! Recording the person's bout, and keeping or discarding it.

use std::{fs, fs::File, path::PathBuf};

use ac_core::{Error, Learner, Recorder, Result, Row, idle};

use super::{Gym, Lesson};

/// A bout that has been neither kept nor discarded.
pub(super) struct Bout {
    path: PathBuf,
    /// `None` after a failure, which is reported once.
    recorder: Option<Recorder<File>>,
    learner: Learner,
    frames: u32,
    /// The seconds of its long idle stretches, as of the last break.
    idle_seconds: f64,
}

impl Gym {
    /// Frames recorded in the bout that has been neither kept nor discarded.
    pub(crate) fn frames(&self) -> u32 {
        self.bout.as_ref().map_or(0, |bout| bout.frames)
    }

    /// For how long the person left the keys alone in it, in long stretches.
    pub(crate) fn idle_seconds(&self) -> f64 {
        self.bout.as_ref().map_or(0.0, |bout| bout.idle_seconds)
    }

    /// Records one frame. The first of a bout begins a new file.
    pub(crate) fn record(&mut self, row: &Row) -> Result<()> {
        let bout = match self.bout.take() {
            Some(bout) => bout,
            None => {
                let (path, recorder, learner) = self.begin(&self.trainer.clone())?;
                Bout { path, recorder, learner, frames: 0, idle_seconds: 0.0 }
            }
        };
        let bout = self.bout.insert(bout);
        if let Some(Err(error)) = bout.recorder.as_mut().map(|recorder| recorder.write(row)) {
            self.troubles.push(error.in_file(&bout.path));
            bout.recorder = None;
        }
        bout.frames += 1;
        bout.learner.push(row)
    }

    /// Says that the next frame recorded does not follow the last.
    pub(crate) fn skip_frames(&mut self) {
        self.bout.iter_mut().for_each(|bout| bout.learner.end_take());
    }

    /// Looks the bout over, for a break in which the person can keep or discard it.
    pub(crate) fn review_bout(&mut self) -> Result<()> {
        let Some(bout) = &mut self.bout else { return Ok(()) };
        bout.recorder.as_mut().map_or(Ok(()), Recorder::flush).map_err(|error| error.in_file(&bout.path))?;
        let so_far = bout.learner.clone().finish()?.knowledge;
        bout.idle_seconds = idle::stretches(&so_far, None).iter().map(|stretch| stretch.seconds).sum();
        Ok(())
    }

    /// Adds the bout, if there is one, to the knowledge file. Returns what to tell the person.
    pub(crate) fn keep_bout(&mut self) -> Option<String> {
        let Some(Bout { path, recorder, learner, .. }) = self.bout.take() else {
            self.catch_up();
            return None;
        };
        let flushed = recorder.map_or(Ok(()), |mut recorder| recorder.flush());
        self.troubles.extend(flushed.err().map(|error| error.in_file(path)));
        let play = learner.finish().map_err(|error| self.troubles.push(error)).ok()?.knowledge;
        let without_idle = std::mem::replace(&mut self.leaves_out_idle, true);
        if without_idle && play.actions().iter().all(|action| *action == "idle") {
            return Some("You did nothing in that bout, so nothing was learned from it.".to_owned());
        }
        let left_out: f64 = idle::stretches(&play, None).iter().map(|stretch| stretch.seconds).sum();
        self.teach(Lesson::Bout { play, without_idle });
        Some(match without_idle && left_out > 0.0 {
            true => format!("Kept the bout, without the {left_out:.0} s in which you did nothing."),
            false => "Kept the bout.".to_owned(),
        })
    }

    /// Learns nothing from the bout, and deletes its recording.
    pub(crate) fn discard_bout(&mut self) -> Result<()> {
        let Some(Bout { path, recorder, .. }) = self.bout.take() else { return Ok(()) };
        drop(recorder);
        self.leaves_out_idle = true;
        if path.is_file() {
            fs::remove_file(&path).map_err(|error| Error::io("remove", &path, &error))
        } else {
            Ok(())
        }
    }
}
