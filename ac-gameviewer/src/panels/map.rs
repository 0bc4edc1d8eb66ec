//! Where on the stage something happens: for the trainers, and beside them for the recording in view.

use std::{path::PathBuf, sync::Arc};

use ac_core::{
    Knowledge, Origin, Result, Selector,
    import::Log,
    locate,
    stage::{Density, StepPlaces},
    words,
};
use ac_ui::{
    kit::Cached,
    stage::StageView,
    theme::Palette,
    widgets::{self, SelectorBox, fields},
};
use egui::{ComboBox, Label, RichText, Ui, WidgetType, vec2};

use crate::game::Game;

/// What is counted.
#[derive(Clone, Debug, Default, PartialEq)]
enum Subject {
    #[default]
    Everything,
    Unanswered,
    Action(String),
    Selected,
}

impl Subject {
    fn name(&self, game: &Game) -> String {
        match self {
            Self::Everything => "Every step".to_owned(),
            Self::Unanswered => "Unanswered decisions".to_owned(),
            Self::Action(action) => game.labels.get(action),
            Self::Selected => "A selector's steps".to_owned(),
        }
    }
}

#[derive(Clone, Default, PartialEq)]
struct Question {
    subject: Subject,
    selector: String,
    /// `None` is all of them.
    trainer: Option<String>,
}

impl Question {
    fn selector(&self, game: &Game) -> Result<Option<Selector>> {
        let text = match &self.subject {
            Subject::Action(action) => format!("action = {}", Selector::quote(action)),
            Subject::Selected if !self.selector.trim().is_empty() => self.selector.clone(),
            _ => return Ok(None),
        };
        Selector::parse(&text, game.knowledge().profile()).map(Some)
    }

    /// The trainers' map, and the recording's.
    fn answer(&self, game: &Game, steps: &StepPlaces) -> Result<Option<[Density; 2]>> {
        let Ok(Some(stage)) = &game.stage else { return Ok(None) };
        let selector = self.selector(game)?;
        let mut trained = Vec::new();
        for step in game.knowledge().steps() {
            let is_theirs = self.trainer.as_deref().is_none_or(|trainer| trainer == step.trainer());
            if is_theirs && selector.as_ref().is_none_or(|selector| selector.selects(step)) {
                trained.extend(steps.of(step));
            }
        }
        let mut rows = Vec::new();
        for (place, moment) in game.script.moments().iter().enumerate() {
            let counts = match &selector {
                _ if self.subject == Subject::Unanswered => game.decision(place).level.is_none(),
                Some(selector) => moment.begins_step && game.script.selects(place, selector),
                None => moment.begins_step,
            };
            if counts {
                rows.push(moment.row as usize);
            }
        }
        let played = stage.bound().player_places(&game.table, rows).into_iter().flatten();
        Ok(Some([Density::new(stage.edges(), trained), Density::new(stage.edges(), played)]))
    }
}

#[derive(Default)]
pub(super) struct MapPage {
    question: Question,
    field: SelectorBox,
    /// For the folders that were searched.
    steps: Cached<Vec<PathBuf>, Arc<StepPlaces>>,
    /// For the question, and for what tells one reading of the recordings from another.
    maps: Cached<(Question, ac_core::RecordingHash, bool, usize), Option<[Density; 2]>>,
}

impl MapPage {
    pub(super) fn is_busy(&self) -> bool {
        self.steps.is_busy() || self.maps.is_busy()
    }

    /// `folders` are where the trainers' recordings may be.
    pub(super) fn show(&mut self, ui: &mut Ui, game: &Arc<Game>, folders: &[PathBuf]) {
        let Ok(Some(stage)) = &game.stage else { return };
        ui.horizontal(|ui| self.choices(ui, game));
        let (ctx, version, danger) = (ui.ctx().clone(), game.inputs.version, Palette::of(ui).danger);
        let (knowledge, drawn) = (game.knowledge().clone(), stage.bound().stage().clone());
        let steps = self.steps.get(&ctx, version, folders.to_vec(), move |folders| {
            StepPlaces::read(&knowledge, &drawn, |origin| find(&knowledge, origin, &folders)).map(Arc::new)
        });
        let steps = match steps {
            Some(Ok(steps)) => Arc::clone(steps),
            Some(Err(error)) => return drop(ui.colored_label(danger, error.to_string())),
            None => return drop(widgets::note(ui, "Reading the trainers' recordings…")),
        };
        if !steps.missing().is_empty() {
            let names = words::list(steps.missing().iter().map(String::as_str));
            let text = format!(
                "Not found, so not on the map: {names}. Put the recordings beside the knowledge file."
            );
            ui.add(Label::new(RichText::new(text).color(Palette::of(ui).warning)).truncate());
        }
        let inputs =
            (self.question.clone(), game.script.hash(), game.inputs.include_self, steps.missing().len());
        let asked = Arc::clone(game);
        match self.maps.get(&ctx, version, inputs, move |(question, ..)| question.answer(&asked, &steps)) {
            Some(Ok(Some(maps))) => side_by_side(ui, game, stage, &self.question, maps),
            Some(Err(error)) => drop(ui.colored_label(danger, error.cause())),
            _ => {}
        }
    }

    fn choices(&mut self, ui: &mut Ui, game: &Game) {
        let Question { subject, selector, trainer } = &mut self.question;
        let combo =
            ComboBox::from_id_salt("map subject").selected_text(subject.name(game)).show_ui(ui, |ui| {
                let actions = game.actions.iter().cloned().map(Subject::Action);
                for choice in
                    [Subject::Everything, Subject::Unanswered, Subject::Selected].into_iter().chain(actions)
                {
                    let name = choice.name(game);
                    ui.selectable_value(subject, choice, name);
                }
            });
        fields::named(combo.response, WidgetType::ComboBox, "What to map");
        let trainers: std::collections::BTreeSet<&str> =
            game.knowledge().recordings().map(|origin| origin.trainer.as_str()).collect();
        trainer.take_if(|name| !trainers.contains(name.as_str()));
        if trainers.len() > 1 {
            let shown = trainer.as_deref().unwrap_or("All trainers").to_owned();
            let combo = ComboBox::from_id_salt("map trainer").selected_text(shown).show_ui(ui, |ui| {
                ui.selectable_value(trainer, None, "All trainers");
                for name in trainers {
                    ui.selectable_value(trainer, Some(name.to_owned()), name);
                }
            });
            fields::named(combo.response, WidgetType::ComboBox, "Whose steps");
        }
        if *subject == Subject::Selected {
            self.field.show(ui, "The steps to map, such as action = …", selector, game.knowledge(), false);
        }
    }
}

/// The recording that `origin` names: one of the sample's, which is played again, kept rows, or a file.
fn find(knowledge: &Knowledge, origin: &Origin, folders: &[PathBuf]) -> Option<Log> {
    let sample = ac_samples::boxing::sample_recording(knowledge, origin);
    sample.or_else(|| locate::rows_of(knowledge, origin, folders))
}

fn side_by_side(ui: &mut Ui, game: &Game, stage: &StageView, question: &Question, maps: &[Density; 2]) {
    let [trained, played] = maps;
    let trainer = question.trainer.as_deref().unwrap_or("Training");
    let recording = game.table.log().name();
    let mut titles = [
        format!("{trainer}: {}", words::count(trained.count(), "step")),
        format!("{recording}: {}", words::count(played.count(), "step")),
    ];
    if question.subject == Subject::Unanswered {
        // Trainers have no unanswered steps. All their steps are shown, since gaps come where they seldom were.
        titles[0] = format!("{trainer}: all {}", words::count(trained.count(), "step"));
        titles[1] = format!("{recording}: {} unanswered", words::thousands(played.count()));
    } else if trained.count() > 0 && played.count() > 0 {
        titles[1] += &format!(", {:.0}% in the same places", 100.0 * trained.overlap(played));
    }
    let hottest = maps.iter().flat_map(Density::shares).copied().fold(0.0, f32::max);
    ui.columns(2, |columns| {
        for ((ui, title), density) in columns.iter_mut().zip(titles).zip(maps) {
            ui.add(Label::new(RichText::new(&title).small()).truncate());
            let size = ui.available_size().max(vec2(0.0, 0.0));
            stage.show_map(ui, size, &game.table, density, hottest, &title);
        }
    });
}
