//! Practice in the background: its settings, its rounds as they come, and what it came to.

use std::{
    path::PathBuf,
    sync::{
        Arc,
        mpsc::{self, Receiver},
    },
};

use ac_core::{
    Error, Knowledge, Reward,
    practice::{self, Practised, Round, Settings},
    trial::{self, Game, Outcome},
};
use egui::{Context, DragValue, TextEdit, Ui};

use super::{plot, results};
use crate::{document::Document, kit::Job, theme::Palette, widgets};

/// What the user asked for.
pub(super) enum Asked {
    Start,
    /// To see this recording, of a run that this knowledge played.
    Watch(Knowledge, PathBuf),
}

pub(super) struct Practising {
    settings: Settings,
    /// The column that holds the running score, if any does.
    pub(super) score: String,
    session: Option<Session>,
    pub(super) fault: Option<Error>,
}

struct Session {
    job: Option<Job<Practised>>,
    /// After each round: all of them so far, and what would be left if it stopped.
    news: Receiver<(Vec<Round>, Practised)>,
    rounds: Vec<Round>,
    standing: Option<Practised>,
    settings: Settings,
    /// What it began with, and that version of the document.
    given: Knowledge,
    version: u64,
    was_stopped: bool,
    /// What it has won, until that is in the document.
    won: Option<Knowledge>,
    /// Whether the user wants that in place of the changes that they made meanwhile.
    overrules: bool,
}

impl Practising {
    pub(super) fn new(score: String) -> Self {
        Self { settings: Settings::default(), score, session: None, fault: None }
    }

    pub(super) fn is_busy(&self) -> bool {
        self.session.as_ref().is_some_and(|session| session.job.is_some())
    }

    pub(super) fn start(&mut self, ctx: &Context, document: &Document, game: Arc<dyn Game>) {
        let score = Some(self.score.trim()).filter(|score| !score.is_empty() && game.score().is_none());
        let rewards = Vec::from_iter(score.map(|score| Reward::Score(score.to_owned())));
        let settings = Settings { rewards, ..self.settings.clone() };
        let (given, (sender, news)) = (document.knowledge().clone(), mpsc::channel());
        let (knowledge, own) = (given.clone(), settings.clone());
        let job = Job::spawn(ctx, move |progress| {
            practice::practise(&*game, &knowledge, &own, progress, |practice| {
                // Nobody listens once it has been stopped.
                let _ = sender.send((practice.rounds().to_vec(), practice.standing().clone()));
                Ok(())
            })
        });
        self.fault = None;
        self.session = Some(Session {
            job: Some(job),
            news,
            rounds: Vec::new(),
            standing: None,
            settings,
            given,
            version: document.version(),
            was_stopped: false,
            won: None,
            overrules: false,
        });
    }

    /// Ends it with the best round that has proved itself.
    pub(super) fn stop(&mut self) {
        if let Some(session) = self.session.as_mut().filter(|session| session.job.is_some()) {
            session.hear();
            session.end(None);
        }
    }

    /// Takes in what the work has done. Returns the better agent, once, when it is to replace the document's.
    pub(super) fn poll(&mut self, document: &Document) -> Option<Knowledge> {
        let session = self.session.as_mut()?;
        if session.job.is_some() {
            let ended = Job::take(&mut session.job);
            session.hear();
            match ended {
                Some(Ok(practised)) => session.end(Some(practised)),
                Some(Err(error)) => {
                    session.end(None);
                    self.fault = Some(error);
                }
                None => {}
            }
        }
        session.won.take_if(|_| session.overrules || session.version == document.version())
    }

    /// `knows_score` says that the game needs no column to be named.
    pub(super) fn show(&mut self, ui: &mut Ui, can_start: bool, knows_score: bool) -> Option<Asked> {
        ui.add_enabled_ui(!self.is_busy(), |ui| self.fields(ui, knows_score));
        let mut asked = None;
        ui.horizontal(|ui| match self.session.as_ref().and_then(|it| Some((it.doing(), it.job.as_ref()?))) {
            Some((doing, job)) => {
                widgets::progress(ui, &doing, job.fraction());
                if widgets::button(ui, "Stop", "The best round so far is kept, if it is clearly better") {
                    self.stop();
                }
            }
            None => asked = widgets::main_button(ui, "Start practice", can_start).then_some(Asked::Start),
        });
        if let Some(fault) = &self.fault {
            widgets::fault(ui, fault);
        }
        match &mut self.session {
            Some(session) => asked.or(session.show(ui)),
            None => {
                widgets::note(
                    ui,
                    "The agent plays, and keeps what went well. It changes only if it then plays better, and Ctrl+Z takes that back.",
                );
                asked
            }
        }
    }

    fn fields(&mut self, ui: &mut Ui, knows_score: bool) {
        let Settings { rounds, until, drift, trial, .. } = &mut self.settings;
        let field = |ui: &mut Ui, name: &str, value: DragValue| {
            let label = ui.label(name);
            ui.add(value).labelled_by(label.id)
        };
        if !knows_score {
            ui.horizontal(|ui| {
                let label = ui.label("The column with the score so far");
                let name = TextEdit::singleline(&mut self.score).hint_text("Without one, it learns slowly");
                ui.add(name.desired_width(f32::INFINITY)).labelled_by(label.id);
            });
        }
        ui.horizontal(|ui| {
            field(ui, "Rounds", DragValue::new(rounds).range(1..=Settings::MOST_ROUNDS));
            field(ui, "Runs a round", DragValue::new(&mut trial.runs).range(2..=trial::Settings::MOST_RUNS));
            field(
                ui,
                "Style may fall by",
                DragValue::new(drift).range(0.0..=1.0).speed(0.005).fixed_decimals(2),
            )
            .on_hover_text("Style is how like its trainers it plays, from 0 to 1");
        });
        ui.horizontal(|ui| {
            let mut stops = until.is_some();
            ui.checkbox(&mut stops, "Stop when it is good enough");
            *until = stops.then(|| until.unwrap_or_default());
            if let Some(until) = until {
                field(ui, "At a score of", DragValue::new(until));
            }
        });
    }
}

impl Session {
    fn hear(&mut self) {
        if let Some((rounds, standing)) = self.news.try_iter().last() {
            (self.rounds, self.standing) = (rounds, Some(standing));
        }
    }

    /// With no `result` it was cut short.
    fn end(&mut self, result: Option<Practised>) {
        (self.job, self.was_stopped) = (None, result.is_none());
        self.standing = result.or(self.standing.take());
        self.won = self.standing.as_ref().filter(|it| it.kept_round.is_some()).map(|it| it.knowledge.clone());
    }

    fn doing(&self) -> String {
        let is_there = |round: &Round| {
            round.taken_back.is_none() && self.settings.until.is_some_and(|it| round.mean >= it)
        };
        match self.rounds.len() as u32 {
            0 => "Playing it as it is".to_owned(),
            next if next > self.settings.rounds || self.rounds.last().is_some_and(is_there) => {
                "Testing on fresh seeds".to_owned()
            }
            next => format!("Round {next} of {}", self.settings.rounds),
        }
    }

    fn show(&mut self, ui: &mut Ui) -> Option<Asked> {
        let (standing, palette) = (self.standing.as_ref()?, Palette::of(ui));
        ui.separator();
        plot::rounds(ui, &self.rounds, self.settings.rounds, standing);
        if self.job.is_some() {
            widgets::note(ui, self.rounds.last()?.to_string());
            return None;
        }
        let colour = if standing.kept_round.is_some() { palette.good } else { palette.weak };
        ui.colored_label(
            colour,
            format!("{}{standing}", if self.was_stopped { "It was cut short. " } else { "" }),
        );
        if self.won.is_some() {
            ui.colored_label(
                palette.warning,
                "The knowledge has changed since practice began, so it was left alone.",
            );
            self.overrules = ui.button("Use the practised agent, without those changes").clicked();
        }
        let named = |name: &str, outcome: &Outcome| Outcome { name: name.to_owned(), ..outcome.clone() };
        let outcomes = match standing.kept_round {
            Some(_) => vec![named("Before", &standing.before), named("After", &standing.after)],
            None => vec![named("As it is", &standing.before)],
        };
        let (entrant, recording) = results::table(ui, &outcomes)?;
        Some(Asked::Watch([&self.given, &standing.knowledge][entrant].clone(), recording))
    }
}
