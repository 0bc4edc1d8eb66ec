//! The Diagnosis page: the complaints, what to record next, and whether more recordings would help.

use std::sync::{Arc, Weak};

use ac_core::{
    Result, Selector,
    diagnosis::{self, Complaint, ComplaintKind, LearningCurve},
    words,
};
use ac_ui::{
    kit::Job,
    play_it::Question,
    theme::Palette,
    widgets::{self, SelectorBox},
};
use egui::{RichText, ScrollArea, Ui};

use crate::{
    command::{Command, Mark, Tab},
    game::Game,
    session::Session,
};

#[derive(Default)]
pub(crate) struct DiagnosisPage {
    bad_outcome: String,
    selector_box: SelectorBox,
    measuring: Option<Job<LearningCurve>>,
    curve: Option<Result<LearningCurve>>,
    /// The game that the curve is of.
    measured: Weak<Game>,
}

impl DiagnosisPage {
    /// The selector for outcomes that the designer calls bad, as typed so far.
    pub(crate) fn bad_outcome(&self) -> &str {
        &self.bad_outcome
    }

    pub(super) fn is_busy(&self) -> bool {
        self.measuring.is_some()
    }

    pub(super) fn show(&mut self, ui: &mut Ui, session: &Session, commands: &mut Vec<Command>) {
        let game = &session.game;
        ScrollArea::vertical().id_salt("diagnosis").auto_shrink(false).show(ui, |ui| {
            widgets::readiness(ui, &game.diagnosis.readiness());
            let text = game.diagnosis.to_string();
            let (summary, details) = text.split_once('\n').unwrap_or_default();
            ui.label(summary);
            widgets::note(ui, details.trim_end());
            by_play(ui, commands);
            for complaint in &game.diagnosis.complaints {
                self.complaint(ui, complaint, game, commands);
            }
            levels(ui, game, commands);
            record_next(ui, game, commands);
            self.learning_curve(ui, game);
        });
    }

    fn complaint(&mut self, ui: &mut Ui, complaint: &Complaint, game: &Game, commands: &mut Vec<Command>) {
        let palette = Palette::of(ui);
        let contents = |ui: &mut Ui| {
            ui.horizontal(|ui| {
                ui.label(RichText::new(complaint.kind.to_string()).size(14.5));
                widgets::at_right(ui, |ui| match complaint.troubling {
                    true => ui.colored_label(palette.warning, "⚠ worth a look"),
                    false if !complaint.judged => ui.weak("name a bad outcome to judge it"),
                    false => ui.colored_label(palette.good, "✔ fine"),
                });
            });
            ui.label(&complaint.figure);
            if complaint.kind == ComplaintKind::WeakPlay {
                self.weak_play(ui, game, commands);
            }
            let advice = egui::CollapsingHeader::new("What to try")
                .id_salt((complaint.kind.to_string(), complaint.troubling));
            advice.default_open(complaint.troubling).show_unindented(ui, |ui| {
                for advice in &complaint.advice {
                    ui.label(RichText::new(format!("• {advice}")).size(12.5));
                }
                for remedy in &complaint.remedies {
                    if ui.button(&remedy.label).clicked() {
                        commands.extend([Command::Change(remedy.changes.clone()), Command::Show(Tab::Tune)]);
                    }
                }
            });
        };
        // One widget for both looks, so that the selector's field keeps the focus when the verdict changes.
        let colour = if complaint.troubling { palette.warning } else { palette.outline };
        widgets::banner(ui, colour, contents);
    }

    fn weak_play(&mut self, ui: &mut Ui, game: &Game, commands: &mut Vec<Command>) {
        for (number, filter) in game.diagnosis.filters.iter().enumerate() {
            let share = filter.decisions as f64 / game.diagnosis.score.decisions.max(1) as f64;
            let value = format!("acts on {}", widgets::percent(share));
            if widgets::bar(ui, &filter.name, share as f32, &value, Palette::of(ui).accent).clicked() {
                commands.push(Command::Next(Mark::Filter(number)));
            }
        }
        let hint = "A bad outcome: type outcome. and choose";
        self.selector_box.show(ui, hint, &mut self.bad_outcome, game.knowledge(), false);
        super::selector_remarks(ui, &self.bad_outcome, game.knowledge(), Selector::parse);
    }

    fn learning_curve(&mut self, ui: &mut Ui, game: &Arc<Game>) {
        widgets::heading(ui, "Would more recordings help?");
        if !self.measured.ptr_eq(&Arc::downgrade(game)) {
            (self.curve, self.measuring, self.measured) = (None, None, Arc::downgrade(game));
        }
        let fresh = Job::take(&mut self.measuring).map(|curve| self.curve = Some(curve)).is_some();
        match &self.curve {
            None if self.measuring.is_some() => drop(ui.weak("Measuring…")),
            None => {
                if ui.button("Find out").clicked() {
                    let game = Arc::clone(game);
                    self.measuring = Some(Job::spawn(ui.ctx(), move |progress| {
                        diagnosis::learning_curve(
                            game.knowledge(),
                            &[&game.replay.script],
                            game.inputs.include_self,
                            progress,
                        )
                    }));
                }
            }
            Some(Err(error)) => widgets::fault(ui, error),
            Some(Ok(curve)) => {
                for point in &curve.points {
                    let value = format!(
                        "{:.1}% agree, log loss {:.2}, {} unanswered",
                        point.score.agreement() * 100.0,
                        point.score.log_loss(),
                        words::thousands(point.score.no_answer)
                    );
                    widgets::bar(
                        ui,
                        &words::count(point.steps, "step"),
                        point.score.agreement() as f32,
                        &value,
                        Palette::of(ui).good,
                    );
                }
                let advice = ui.label(&curve.advice);
                if fresh {
                    advice.scroll_to_me(None);
                }
            }
        }
    }
}

fn by_play(ui: &mut Ui, commands: &mut Vec<Command>) {
    widgets::card(ui, |ui| {
        ui.label("A recording cannot tell whether a filter or a level makes the agent lose. Your game can.");
        if widgets::primary(ui, "Play it with each switched off").clicked() {
            commands.push(Command::Trial(Question::SwitchOff));
        }
    });
}

fn levels(ui: &mut Ui, game: &Game, commands: &mut Vec<Command>) {
    widgets::heading(ui, "Answers by level");
    let most = game.diagnosis.levels.iter().map(|level| level.answers).max().unwrap_or(0).max(1);
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for level in &game.diagnosis.levels {
            let value = match level.answers {
                0 if level.never_answers => "⚠ never answers".to_owned(),
                0 => "passed over".to_owned(),
                answers => format!(
                    "{}, of which {} agree",
                    words::thousands(answers),
                    widgets::percent(level.agreed as f64 / answers as f64)
                ),
            };
            let (name, colour) = (
                format!("{}  {}", level.level, level.name),
                crate::colours::level(Some(level.level), game.levels()),
            );
            if widgets::bar(ui, &name, level.answers as f32 / most as f32, &value, colour).clicked() {
                commands.push(Command::Next(Mark::Level(level.level)));
            }
        }
    });
}

fn record_next(ui: &mut Ui, game: &Game, commands: &mut Vec<Command>) {
    widgets::heading(ui, "Record these next");
    let remark = match game.diagnosis.record_next.is_empty() {
        true => "No situation keeps coming up without a good answer.",
        false => "The situations that most often get no good answer. Click one to find them all.",
    };
    widgets::note(ui, remark);
    for gap in &game.diagnosis.record_next {
        ui.horizontal_top(|ui| {
            let count = format!("{} of {}", words::thousands(gap.decisions), words::thousands(gap.of));
            ui.add_sized([72.0, 16.0], egui::Label::new(count))
                .on_hover_text("Decisions there without a good answer");
            ui.vertical(|ui| {
                if ui.link(RichText::new(&gap.selector).size(12.5)).clicked() {
                    commands.extend([Command::Search(gap.selector.clone()), Command::GoTo(gap.row)]);
                }
            });
        });
    }
}
