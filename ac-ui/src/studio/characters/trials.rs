//! Playing the cast in the user's game, in the background.

use std::{path::PathBuf, sync::Arc};

use ac_core::{
    Character, Profile, Progress, Result,
    trial::{self, Entrant, Game, Goal, Keep, Opponents, Outcome, Settings, Trial, Tuning},
    words,
};
use egui::{DragValue, TextEdit, Ui};

use super::{
    Wish,
    difficulty::{self, Aims},
    results,
};
use crate::{
    document::Document,
    kit::Job,
    play_it::PlayIt,
    theme::Palette,
    widgets::{self, fields},
};

/// With fewer, a rate of wins is known only to within 7 points or worse.
const USUAL_RUNS: u32 = 50;
/// A search begins this far from the seeds of the table, which so judges it on fresh ones.
const SEARCH_SEED: u64 = 1_000_001;

enum Answer {
    /// A trial for each opponent, and the version of the document that played.
    Results(Vec<Trial>, u64),
    Difficulties(Box<Character>, Vec<Tuning>),
}

#[derive(Default)]
pub(super) struct Trials {
    runs: Option<u32>,
    /// For the table, with commas between them. A search plays `opponent`.
    opponents: Option<String>,
    opponent: String,
    aims: Aims,
    job: Option<Job<Answer>>,
    results: Option<(Vec<Trial>, u64)>,
    /// What the last search found.
    found: Vec<(String, Tuning)>,
    pub(super) problem: Option<String>,
}

fn names_in(list: &str) -> Vec<String> {
    list.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

impl Trials {
    pub(super) fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    pub(super) fn stop(&mut self) {
        self.job = None;
    }

    /// Takes up the work that has ended. A search gives a change to the cast.
    pub(super) fn collect(&mut self, profile: &Profile) -> Option<Wish> {
        match Job::take(&mut self.job)? {
            Ok(Answer::Results(trials, version)) => self.results = Some((trials, version)),
            Ok(Answer::Difficulties(character, found)) => {
                self.found = difficulty::named(&character, found);
                return Some(difficulty::wish(profile, &character, &self.found));
            }
            Err(error) => self.problem = Some(error.to_string()),
        }
        None
    }

    pub(super) fn show_progress(&mut self, ui: &mut Ui) {
        if let Some(job) = &self.job {
            widgets::progress(ui, "Playing", job.fraction());
            self.job.take_if(|_| ui.button("Stop").clicked());
        }
    }

    /// Returns the recording that the user wants to watch.
    pub(super) fn show_results(&self, ui: &mut Ui, document: &Document) -> Option<PathBuf> {
        let Some((trials, version)) = &self.results else {
            widgets::note(ui, "Press Play it, and every character plays the same seeds.");
            return None;
        };
        widgets::warnings(
            ui,
            (*version != document.version()).then_some("The knowledge has changed since this trial."),
        );
        results::show(ui, trials)
    }

    /// The controls for the character at this place, or with `None` those for everyone's results.
    pub(super) fn show_controls(
        &mut self,
        ui: &mut Ui,
        document: &Document,
        place: Option<usize>,
        play_it: &mut PlayIt,
    ) {
        widgets::heading(ui, if place.is_some() { "How hard is it to beat?" } else { "Play everyone" });
        let game =
            ui.add_enabled_ui(self.job.is_none(), |ui| play_it.offer_game(ui, document.knowledge())).inner;
        let (offered, can_start) = (
            game.as_ref().map_or(Opponents::Fixed, |game| game.opponents()),
            game.is_some() && self.job.is_none(),
        );
        let opponents =
            if place.is_some() { self.choose_one(ui, &offered) } else { self.choose_several(ui, &offered) };
        let runs = self.runs.get_or_insert(USUAL_RUNS);
        ui.horizontal(|ui| {
            let label = ui.label("Runs in a trial");
            ui.add(DragValue::new(runs).range(2..=Settings::MOST_RUNS)).labelled_by(label.id);
        });
        let settings = Settings { runs: *runs, keep: Keep::ForNow, ..Settings::default() };
        ui.add_space(8.0);
        let job = match place {
            None => {
                let starts = widgets::main_button(ui, "Play it", can_start);
                game.filter(|_| starts).map(|game| play_everyone(ui, game, document, opponents, settings))
            }
            Some(place) => {
                let aim = self.aims.show(ui, &self.figures(game.as_deref()), can_start);
                self.show_found(ui);
                let settings =
                    Settings { opponent: opponents.first().cloned(), first_seed: SEARCH_SEED, ..settings };
                game.zip(aim).map(|(game, aim)| search(ui, game, document, place, aim, settings))
            }
        };
        if job.is_some() {
            play_it.approve_game();
            (self.job, self.problem) = (job, None);
            self.found.clear();
        }
    }

    fn figures(&self, game: Option<&dyn Game>) -> Vec<String> {
        let outcomes = self.results.iter().flat_map(|(trials, _)| trials).flat_map(|trial| &trial.outcomes);
        let seen =
            Vec::from_iter(Outcome::all_figures(outcomes).into_iter().map(|figure| figure.name.clone()));
        game.map(Game::figures).filter(|known| !known.is_empty()).unwrap_or(seen)
    }

    fn choose_one(&mut self, ui: &mut Ui, offered: &Opponents) -> Vec<String> {
        ui.horizontal(|ui| match offered {
            Opponents::Fixed => {}
            Opponents::Named => _ = typed(ui, "Against", &mut self.opponent),
            Opponents::Listed(all) => {
                ui.label("Against");
                let current = all
                    .iter()
                    .find(|name| **name == self.opponent)
                    .or(all.first())
                    .cloned()
                    .unwrap_or_default();
                let choices = all.iter().map(|name| (name.clone(), name));
                self.opponent = fields::choice(ui, "Opponent", 140.0, &current, &current, choices)
                    .inner
                    .unwrap_or(current);
            }
        });
        Vec::from_iter(
            Some(self.opponent.trim().to_owned())
                .filter(|name| *offered != Opponents::Fixed && !name.is_empty()),
        )
    }

    fn choose_several(&mut self, ui: &mut Ui, offered: &Opponents) -> Vec<String> {
        let list = self.opponents.get_or_insert_with(|| self.opponent.clone());
        let shown = ui.horizontal_wrapped(|ui| match offered {
            Opponents::Fixed => Vec::new(),
            Opponents::Named => {
                typed(ui, "Against each of", list).on_hover_text("Put commas between them");
                names_in(list)
            }
            Opponents::Listed(all) => {
                ui.label("Against");
                let mut ticked = names_in(list);
                if !all.iter().any(|name| ticked.contains(name)) {
                    ticked.extend(all.first().cloned());
                }
                let is_ticked = |name: &&String| {
                    let mut is_ticked = ticked.contains(name);
                    ui.checkbox(&mut is_ticked, *name);
                    is_ticked
                };
                let chosen: Vec<String> = all.iter().filter(is_ticked).cloned().collect();
                *list = chosen.join(",");
                chosen
            }
        });
        shown.inner
    }

    fn show_found(&self, ui: &mut Ui) {
        for (name, tuning) in &self.found {
            let colour = if tuning.is_in_reach { Palette::of(ui).good } else { Palette::of(ui).warning };
            widgets::banner(ui, colour, |ui| ui.label(format!("{}: {tuning}.", words::excerpt(name))));
        }
    }
}

fn typed(ui: &mut Ui, label: &str, text: &mut String) -> egui::Response {
    let label = ui.label(label);
    ui.add(TextEdit::singleline(text).hint_text("what {opponent} becomes").desired_width(170.0))
        .labelled_by(label.id)
}

fn play_everyone(
    ui: &Ui,
    game: Arc<dyn Game>,
    document: &Document,
    opponents: Vec<String>,
    settings: Settings,
) -> Job<Answer> {
    let (knowledge, version) = (document.knowledge().clone(), document.version());
    Job::spawn(ui.ctx(), move |progress: &Progress| {
        let cast = knowledge
            .profile()
            .characters
            .iter()
            .map(|character| Entrant::character(&knowledge, &character.name));
        let entrants = cast.collect::<Result<Vec<_>>>()?;
        Ok(Answer::Results(Trial::run_against(&*game, &entrants, &opponents, &settings, progress)?, version))
    })
}

fn search(
    ui: &Ui,
    game: Arc<dyn Game>,
    document: &Document,
    place: usize,
    (figure, goals): (String, Vec<Goal>),
    settings: Settings,
) -> Job<Answer> {
    let knowledge = document.knowledge().clone();
    Job::spawn(ui.ctx(), move |progress: &Progress| {
        let character = knowledge.profile().characters[place].clone();
        let found = trial::find_difficulties(
            &*game,
            &knowledge,
            Some(&character.name),
            (&figure, &goals),
            &settings,
            progress,
        )?;
        Ok(Answer::Difficulties(Box::new(character), found))
    })
}
