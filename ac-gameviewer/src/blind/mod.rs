//! The blind test: choosing recordings, judging unlabelled clips, and the score.

mod judging;
#[cfg(test)]
mod tests;

use std::{
    hash::{BuildHasher, RandomState},
    path::{Path, PathBuf},
};

use ac_core::{
    Error, ErrorKind, Profile, Progress, Result,
    import::{self, Log, Table},
    stage::{Stage, StageSettings},
    words,
};
use ac_ui::{
    kit::{FileDialog, Job, Notices},
    stage::{self, Audience},
    theme::Palette,
    widgets,
};
use egui::{
    Button, CentralPanel, DragValue, Grid, Key, Panel, ProgressBar, RichText, ScrollArea, TextEdit, Ui,
};

use self::judging::{Clip, Judgement, Player, Results, Tally};
use crate::playhead::{Playhead, clock};

const CLIP_SECONDS: f64 = 60.0;
const PAGE_WIDTH: f32 = 620.0;

struct Entrant {
    name: String,
    table: Table,
    stage: Stage,
    played_by: Player,
}

enum Phase {
    Setup,
    /// The clips still to judge, the last of which is playing.
    Judging(Vec<Clip>, Playhead),
    Score {
        everyone: Vec<Judgement>,
    },
}

/// It takes over the whole window, so that nothing else can give a clip away.
pub(crate) struct BlindTest {
    profile: Profile,
    rate: f64,
    entrants: Vec<Entrant>,
    judge: String,
    clips: usize,
    answers_path: String,
    answers: Vec<Judgement>,
    phase: Phase,
    dialog: Option<FileDialog>,
    reading: Vec<Option<Job<Vec<Entrant>>>>,
}

impl BlindTest {
    /// Answers are offered a file in `folder`.
    pub(crate) fn new(profile: &Profile, folder: &Path) -> Self {
        Self {
            profile: profile.clone(),
            rate: StageSettings::of(profile).rate,
            entrants: Vec::new(),
            judge: String::new(),
            clips: 9,
            answers_path: folder.join("blind-test.jsonl").display().to_string(),
            answers: Vec::new(),
            phase: Phase::Setup,
            dialog: None,
            reading: Vec::new(),
        }
    }

    pub(crate) fn is_busy(&self) -> bool {
        !self.reading.is_empty()
    }

    /// Adds recordings, or folders of them.
    pub(crate) fn add(&mut self, ctx: &egui::Context, paths: Vec<PathBuf>) {
        if !paths.is_empty() {
            self.read(ctx, move || Ok(import::find(&paths)?.logs));
        }
    }

    pub(crate) fn read(
        &mut self,
        ctx: &egui::Context,
        logs: impl FnOnce() -> Result<Vec<Log>> + Send + 'static,
    ) {
        let profile = self.profile.clone();
        self.reading.push(Some(Job::spawn(ctx, move |progress| read(&logs()?, &profile, progress))));
    }

    /// Returns whether the test goes on.
    pub(crate) fn show(&mut self, ui: &mut Ui, notices: &mut Notices) -> bool {
        self.collect(ui.ctx(), notices);
        let mut open = true;
        Panel::top("blind title").show(ui, |ui| {
            ui.horizontal(|ui| {
                ui.set_height(30.0);
                ui.heading("Blind test");
                widgets::at_right(ui, |ui| {
                    open = !ui.button("Leave the blind test").clicked();
                });
            });
        });
        let outcome = match self.phase {
            Phase::Setup => page(ui, |ui| self.setup(ui)),
            Phase::Judging(..) => self.judging(ui),
            Phase::Score { .. } => page(ui, |ui| self.score(ui)),
        };
        if let Err(error) = outcome {
            notices.error(error);
        }
        open
    }

    fn collect(&mut self, ctx: &egui::Context, notices: &mut Notices) {
        for read in self.reading.iter_mut().filter_map(Job::take) {
            for entrant in read.map_err(|error| notices.error(error)).unwrap_or_default() {
                if self.entrants.iter().all(|known| known.table.log.path() != entrant.table.log.path()) {
                    self.entrants.push(entrant);
                }
            }
        }
        self.reading.retain(Option::is_some);
        let picked = FileDialog::take(&mut self.dialog, ctx);
        self.add(ctx, picked);
    }

    fn setup(&mut self, ui: &mut Ui) -> Result<()> {
        ui.label("A judge watches random one-minute clips, with every label hidden, and says who played the first figure. Set the test up before the judge can see the screen.");
        widgets::heading(ui, "Recordings, and who really played them");
        let mut removed = None;
        Grid::new("entrants").striped(true).show(ui, |ui| {
            for (place, entrant) in self.entrants.iter_mut().enumerate() {
                ui.label(words::excerpt(&entrant.name));
                ui.weak(clock(entrant.table.rows, self.rate));
                ui.radio_value(&mut entrant.played_by, Player::Human, "a human");
                ui.radio_value(&mut entrant.played_by, Player::Computer, "a computer");
                removed = ui.button("Remove").clicked().then_some(place).or(removed);
                ui.end_row();
            }
        });
        if let Some(place) = removed {
            self.entrants.remove(place);
        }
        let near = self.entrants.last().map(|entrant| entrant.table.log.path());
        ui.horizontal(|ui| {
            if ui.button("Add a recording…").clicked() {
                self.dialog =
                    Some(FileDialog::open("Add a recording", ac_ui::kit::RECORDING_EXTENSIONS, near));
            }
            if ui.button("Add a folder…").clicked() {
                self.dialog = Some(FileDialog::folder("Add a folder of recordings", near));
            }
            ui.weak(if self.reading.is_empty() { "or drop them here" } else { "Reading…" });
        });
        widgets::heading(ui, "The test");
        self.settings(ui);
        let has = |player| self.entrants.iter().any(|entrant| entrant.played_by == player);
        if !(has(Player::Human) && has(Player::Computer)) {
            widgets::note(ui, "A fair test has recordings of both humans and computers.");
        }
        ui.add_space(8.0);
        if widgets::main_button(ui, "Start", !self.entrants.is_empty()) { self.start() } else { Ok(()) }
    }

    fn settings(&mut self, ui: &mut Ui) {
        Grid::new("settings").num_columns(2).show(ui, |ui| {
            let label = ui.label("Judge's name");
            ui.text_edit_singleline(&mut self.judge).labelled_by(label.id);
            ui.end_row();
            let label = ui.label("Clips");
            ui.add(DragValue::new(&mut self.clips).range(1..=200).speed(0.1)).labelled_by(label.id);
            ui.end_row();
            let label = ui.label("Add the answers to");
            ui.add(TextEdit::singleline(&mut self.answers_path).desired_width(f32::INFINITY))
                .labelled_by(label.id);
            ui.end_row();
        });
    }

    fn start(&mut self) -> Result<()> {
        // Fail now if the answers cannot be written, before anyone has spent time on the test.
        Judgement::append(Path::new(&self.answers_path), &[])?;
        let lengths: Vec<usize> = self.entrants.iter().map(|entrant| entrant.table.rows).collect();
        let rows = (CLIP_SECONDS * self.rate).ceil() as usize;
        self.answers.clear();
        self.play(judging::draw_clips(&lengths, rows, self.clips, RandomState::new().hash_one(0)))
    }

    fn play(&mut self, clips: Vec<Clip>) -> Result<()> {
        let Some(clip) = clips.last() else {
            // The score is shown even if the file cannot be read.
            self.phase = Phase::Score { everyone: Vec::new() };
            self.phase = Phase::Score { everyone: Judgement::load_all(Path::new(&self.answers_path))? };
            return Ok(());
        };
        let mut playhead = Playhead::new(clip.rows.clone());
        playhead.toggle();
        self.phase = Phase::Judging(clips, playhead);
        Ok(())
    }

    fn judging(&mut self, ui: &mut Ui) -> Result<()> {
        let Phase::Judging(clips, playhead) = &mut self.phase else { return Ok(()) };
        let Some(clip) = clips.last() else { return Ok(()) };
        playhead.advance(ui.ctx(), self.rate);
        let question =
            format!("Clip {} of {}. Who is playing the marked figure?", self.answers.len() + 1, self.clips);
        let answer = Panel::bottom("answer").show(ui, |ui| ask(ui, &question, clip, playhead)).inner;
        let entrant = &self.entrants[clip.recording];
        CentralPanel::default()
            .show(ui, |ui| stage::show(ui, &entrant.stage, &entrant.table, playhead.row(), Audience::Judge));
        let Some(answer) = answer else { return Ok(()) };
        let judgement = Judgement {
            judge: self.judge.trim().to_owned(),
            recording: entrant.name.clone(),
            rows: clip.rows.clone(),
            played_by: entrant.played_by,
            answer,
        };
        Judgement::append(Path::new(&self.answers_path), std::slice::from_ref(&judgement))?;
        self.answers.push(judgement);
        let rest = clips[..clips.len() - 1].to_vec();
        self.play(rest)
    }

    fn score(&mut self, ui: &mut Ui) -> Result<()> {
        results(ui, "This judge", &Results::of(&self.answers));
        if let Phase::Score { everyone } = &self.phase
            && everyone.len() > self.answers.len()
        {
            results(ui, "Everyone in the file", &Results::of(everyone));
        }
        widgets::note(ui, format!("The answers are saved in {}.", self.answers_path));
        if widgets::primary(ui, "Next judge").clicked() {
            (self.phase, self.judge) = (Phase::Setup, String::new());
        }
        Ok(())
    }
}

fn read(logs: &[Log], profile: &Profile, progress: &Progress) -> Result<Vec<Entrant>> {
    let entrant = |table: Table| {
        let no_stage = || Error::new(ErrorKind::Profile, "a blind test needs a [stage] table in the profile");
        let stage = Stage::new(profile, &table).map_err(|error| error.in_file(table.log.path()))?;
        let played_by =
            if table.columns.find("ac_choice").is_some() { Player::Computer } else { Player::Human };
        Ok(Entrant { name: table.log.name(), stage: stage.ok_or_else(no_stage)?, table, played_by })
    };
    import::tables(logs, &profile.recording.form, progress)?.into_iter().map(entrant).collect()
}

/// A column of readable width in the middle of the window.
fn page<T>(ui: &mut Ui, contents: impl FnOnce(&mut Ui) -> T) -> T {
    let margin = egui::Margin { top: 16, ..egui::Margin::same(8) };
    let panel = CentralPanel::default().frame(egui::Frame::central_panel(ui.style()).inner_margin(margin));
    let shown = panel.show(ui, |ui| {
        let rect = ui.max_rect().shrink2([((ui.available_width() - PAGE_WIDTH) / 2.0).max(0.0), 0.0].into());
        ui.scope_builder(egui::UiBuilder::new().max_rect(rect), |ui| {
            ScrollArea::vertical().show(ui, contents).inner
        })
        .inner
    });
    shown.inner
}

fn ask(ui: &mut Ui, question: &str, clip: &Clip, playhead: &mut Playhead) -> Option<Player> {
    let mut answer = None;
    ui.add_space(6.0);
    let played = (playhead.row() + 1 - clip.rows.start) as f32 / clip.rows.len() as f32;
    ui.add(ProgressBar::new(played).desired_height(5.0));
    ui.horizontal(|ui| {
        ui.set_height(46.0);
        let play = ui.add(Button::new(if playhead.is_playing() { "Pause" } else { "Play" }).min_size([64.0, 30.0].into()));
        if play.clicked() || ui.input(|input| input.key_pressed(Key::Space)) {
            playhead.toggle();
            ui.ctx().request_repaint();
        }
        ui.label(RichText::new(question).size(16.0));
        for (text, key, player) in [("Human", Key::H, Player::Human), ("Computer", Key::C, Player::Computer)] {
            let button = ui.add(Button::new(RichText::new(text).size(16.0)).min_size([120.0, 34.0].into()));
            let event = |event: &egui::Event| matches!(event, egui::Event::Key { key: down, pressed: true, repeat: false, .. } if *down == key);
            if button.on_hover_text(format!("Or press {}", key.name())).clicked() || ui.input(|input| input.events.iter().any(event)) {
                answer = Some(player);
            }
        }
    });
    answer
}

fn results(ui: &mut Ui, title: &str, results: &Results) {
    let palette = Palette::of(ui);
    widgets::heading(ui, title);
    widgets::card(ui, |ui| {
        ui.label(
            RichText::new(format!(
                "{} of {} judged rightly",
                results.right,
                words::count(results.clips, "clip")
            ))
            .size(19.0),
        );
        widgets::note(
            ui,
            format!(
                "Tossing a coin does as well or better {} of the time.",
                widgets::percent(results.by_chance)
            ),
        );
        let bar = |ui: &mut Ui, name: &str, player: Player, tally: Tally| {
            let share = tally.taken_for_human as f32 / tally.clips.max(1) as f32;
            let value = format!("{} of {} taken for human", tally.taken_for_human, tally.clips);
            widgets::bar(
                ui,
                name,
                share,
                &value,
                if player == Player::Human { palette.good } else { palette.accent },
            );
        };
        bar(ui, "All humans", Player::Human, results.humans);
        bar(ui, "All computers", Player::Computer, results.computers);
        ui.separator();
        for (name, player, tally) in &results.recordings {
            bar(ui, &format!("{name} ({player})"), *player, *tally);
        }
    });
}
