//! Where on the stage something happens: for the trainers, and beside them for the recording in view.

use std::{path::PathBuf, sync::Arc};

use ac_core::{
    Result, Selector,
    stage::{Density, Stage, StepPlaces},
    words,
};
use ac_ui::{
    kit::Cached,
    shell::Shell,
    stage,
    studio::Whereabouts,
    theme::Palette,
    widgets::{self, SelectorBox, fields},
};
use egui::{Label, RichText, Ui};

use crate::{command::Command, game::Game};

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
            let is_theirs = self.trainer.as_deref().is_none_or(|trainer| trainer == step.origin.trainer);
            if is_theirs && selector.as_ref().is_none_or(|selector| selector.selects(step)) {
                trained.push(step);
            }
        }
        let mut rows = Vec::new();
        for (place, moment) in game.replay.script.moments.iter().enumerate() {
            let counts = match &selector {
                _ if self.subject == Subject::Unanswered => game.decision(place).level.is_none(),
                Some(selector) => moment.begins_step && game.replay.script.selects(place, selector),
                None => moment.begins_step,
            };
            if counts {
                rows.push(moment.row as usize);
            }
        }
        Ok(Some(stage.maps(steps, &trained, &game.table, &rows)))
    }
}

#[derive(Default)]
pub(super) struct MapPage {
    question: Question,
    field: SelectorBox,
    /// With the pass in which the page was last drawn. They are looked up again when it comes into view.
    whereabouts: Option<(u64, Whereabouts)>,
    /// For the folders that were searched.
    steps: Cached<Vec<PathBuf>, Arc<StepPlaces>>,
    /// For the question, and for what tells one reading of the recordings from another.
    maps: Cached<(Question, ac_core::RecordingHash, bool, usize), Option<[Density; 2]>>,
}

impl MapPage {
    pub(super) fn is_busy(&self) -> bool {
        self.steps.is_busy() || self.maps.is_busy()
    }

    pub(super) fn show(&mut self, ui: &mut Ui, game: &Arc<Game>, shell: &Shell<Command>) {
        let Ok(Some(stage)) = &game.stage else { return };
        ui.horizontal(|ui| self.choices(ui, game));
        let (ctx, version, knowledge) = (ui.ctx().clone(), game.inputs.version, game.knowledge().clone());
        let known = self.whereabouts.take().filter(|(pass, _)| pass + 1 == ctx.cumulative_pass_nr());
        let whereabouts = known
            .filter(|_| !shell.workspace.is_saving())
            .map_or_else(|| shell.whereabouts(), |(_, known)| known);
        self.whereabouts = Some((ctx.cumulative_pass_nr(), whereabouts.clone()));
        let steps = self.steps.get(&ctx, version, whereabouts.folders.clone(), move |_, _| {
            StepPlaces::read(&knowledge, |origin| whereabouts.rows_of(&knowledge, origin)).map(Arc::new)
        });
        let steps = match steps {
            Some(Ok(steps)) => Arc::clone(steps),
            Some(Err(error)) => return widgets::fault(ui, error),
            None => return drop(widgets::note(ui, "Reading the trainers' recordings…")),
        };
        if !steps.missing.is_empty() {
            let names = words::list(steps.missing.iter().map(String::as_str));
            let text = format!(
                "Not found, so not on the map: {names}. Put the recordings beside the knowledge file."
            );
            ui.add(Label::new(RichText::new(text).color(Palette::of(ui).warning)).truncate());
        }
        let inputs =
            (self.question.clone(), game.replay.script.hash, game.inputs.include_self, steps.missing.len());
        let asked = Arc::clone(game);
        match self.maps.get(&ctx, version, inputs, move |(question, ..), _| question.answer(&asked, &steps)) {
            Some(Ok(Some(maps))) => side_by_side(ui, game, stage, &self.question, maps),
            Some(Err(error)) => widgets::fault(ui, &error.cause),
            _ => {}
        }
    }

    fn choices(&mut self, ui: &mut Ui, game: &Game) {
        let Question { subject, selector, trainer } = &mut self.question;
        let actions = game.actions.iter().cloned().map(Subject::Action);
        let all = [Subject::Everything, Subject::Unanswered, Subject::Selected].into_iter().chain(actions);
        let all = all.map(|choice| (choice.clone(), choice.name(game)));
        *subject = fields::choice(ui, "What to map", 100.0, subject, subject.name(game), all)
            .inner
            .unwrap_or(subject.clone());
        let trainers: std::collections::BTreeSet<&str> =
            game.knowledge().recordings().map(|origin| origin.trainer.as_str()).collect();
        trainer.take_if(|name| !trainers.contains(name.as_str()));
        if trainers.len() > 1 {
            let all = [(None, "All trainers")]
                .into_iter()
                .chain(trainers.iter().map(|&name| (Some(name.to_owned()), name)));
            let shown = trainer.as_deref().unwrap_or("All trainers");
            *trainer = fields::choice(ui, "Whose steps", 100.0, trainer, shown, all)
                .inner
                .unwrap_or(trainer.clone());
        }
        if *subject == Subject::Selected {
            self.field.show(ui, "The steps to map, such as action = …", selector, game.knowledge(), false);
        }
    }
}

fn side_by_side(ui: &mut Ui, game: &Game, stage: &Stage, question: &Question, maps: &[Density; 2]) {
    let [trained, played] = maps;
    let trainer = question.trainer.as_deref().unwrap_or("Training");
    let recording = game.table.log.name();
    let mut titles = [
        format!("{trainer}: {}", words::count(trained.count, "step")),
        format!("{recording}: {}", words::count(played.count, "step")),
    ];
    if question.subject == Subject::Unanswered {
        // Trainers have no unanswered steps. All their steps are shown, since gaps come where they seldom were.
        titles[0] = format!("{trainer}: all {}", words::count(trained.count, "step"));
        titles[1] = format!("{recording}: {} unanswered", words::thousands(played.count));
    } else if trained.count > 0 && played.count > 0 {
        titles[1] += &format!(", {:.0}% in the same places", 100.0 * trained.overlap(played));
    }
    let hottest = maps.iter().flat_map(|map| &map.shares).copied().fold(0.0, f32::max);
    ui.columns(2, |columns| {
        for ((ui, title), density) in columns.iter_mut().zip(titles).zip(maps) {
            ui.add(Label::new(RichText::new(&title).small()).truncate());
            stage::show_map(ui, stage, &game.table, density, hottest, &title);
        }
    });
}
