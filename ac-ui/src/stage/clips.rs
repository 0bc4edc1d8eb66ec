//! A few moments at which something comes up, played on the stage one after another.

use std::path::PathBuf;

use ac_core::{
    Knowledge, Origin, Result,
    import::Table,
    stage::{Stage, StageSettings},
    words,
};
use egui::Ui;

use crate::{
    kit::Cached,
    stage::{self, Audience},
    studio::Whereabouts,
    widgets,
};

pub(crate) const MOST_MOMENTS: usize = 5;
/// A clip plays up to its moment, stands still there, and plays on, for these many seconds.
const BEFORE: f64 = 0.4;
const STILL: f64 = 0.7;
const AFTER: f64 = 0.7;

/// A recording, and its stage if the profile has one.
type Footage = (Table, Option<Stage>);

/// What is being played.
struct Playing {
    subject: String,
    /// `None` if only authored steps have it.
    moments: Option<(Origin, Vec<usize>)>,
    since: f64,
}

pub(crate) struct Clips {
    knowledge: Knowledge,
    whereabouts: Whereabouts,
    /// Rows a second.
    rate: f64,
    playing: Option<Playing>,
    /// `None` if the recording was not found.
    footage: Cached<(), Option<Footage>>,
    /// Counts the recordings asked for, so that one's rows are never looked up in another.
    asked: u64,
}

impl Clips {
    pub(crate) fn new(knowledge: &Knowledge, whereabouts: Whereabouts) -> Self {
        let (rate, footage) = (StageSettings::of(knowledge.profile()).rate, Cached::default());
        Self { knowledge: knowledge.clone(), whereabouts, rate, playing: None, footage, asked: 0 }
    }

    pub(crate) fn look_in(&mut self, folder: PathBuf) {
        self.whereabouts.add(folder);
        self.asked += 1;
    }

    /// Fills `ui`. `moments` is asked whenever the `subject` changes. Returns whether the user wants to say where the
    /// recordings are.
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        subject: &str,
        title: Option<&str>,
        moments: impl FnOnce() -> Option<(Origin, Vec<usize>)>,
    ) -> bool {
        let now = ui.input(|input| input.time);
        if self.playing.as_ref().is_none_or(|playing| playing.subject != subject) {
            let moments = moments();
            let before = self.playing.take().and_then(|playing| playing.moments);
            self.asked += u64::from(before.map(|it| it.0).as_ref() != moments.as_ref().map(|it| &it.0));
            self.playing = Some(Playing { subject: subject.to_owned(), moments, since: now });
        }
        let Some(Playing { moments: Some((origin, rows)), since, .. }) = &mut self.playing else {
            widgets::note(ui, "No recording has such a moment.");
            return false;
        };
        let (knowledge, wanted, whereabouts) =
            (self.knowledge.clone(), origin.clone(), self.whereabouts.clone());
        let name = words::excerpt(&origin.recording);
        match self.footage.get(ui.ctx(), self.asked, (), move |(), _| read(&knowledge, &wanted, &whereabouts))
        {
            None => {
                *since = now;
                ui.weak(format!("Reading {name}…"));
            }
            Some(Err(error)) => widgets::fault(ui, error),
            Some(Ok(None)) => {
                widgets::note(ui, format!("Its moments are in {name}, which was not found."));
                return ui.button("Choose its folder…").clicked();
            }
            Some(Ok(Some((_, None)))) => {
                let rows = words::list(rows.iter().map(|&row| words::thousands(row)));
                widgets::note(
                    ui,
                    format!("The profile has no stage to play it on. In {name}, see rows {rows}."),
                );
            }
            Some(Ok(Some((table, Some(stage))))) => {
                let (clip, seconds) = place_in_clips(now - *since, rows.len());
                let row = (rows[clip] as f64 + seconds * self.rate).round().max(0.0) as usize;
                let phase = if seconds < 0.0 { "just before" } else { "from here on" };
                let place = format!("{name}, row {}", words::thousands(rows[clip]));
                let caption = format!("Moment {} of {}: {phase} ({place})", clip + 1, rows.len());
                let caption =
                    title.map_or(caption.clone(), |title| format!("{}. {caption}", words::excerpt(title)));
                ui.add(egui::Label::new(caption).truncate());
                stage::show(ui, stage, table, row.min(table.rows - 1), Audience::Onlooker);
                ui.ctx().request_repaint_after_secs(1.0 / 30.0);
            }
        }
        false
    }
}

/// Which clip is playing after this many seconds, and how many seconds past its moment it is.
fn place_in_clips(elapsed: f64, clips: usize) -> (usize, f64) {
    let length = BEFORE + STILL + AFTER;
    let into = elapsed % length - BEFORE;
    ((elapsed / length) as usize % clips, if into < 0.0 { into } else { (into - STILL).max(0.0) })
}

fn read(knowledge: &Knowledge, origin: &Origin, whereabouts: &Whereabouts) -> Result<Option<Footage>> {
    let Some(log) = whereabouts.rows_of(knowledge, origin) else { return Ok(None) };
    let table = Table::read(&log, &knowledge.profile().recording.form)?;
    let stage = Stage::new(knowledge.profile(), &table)?;
    Ok(Some((table, stage)))
}
