//! Every confidence level's search for the decision in view, with its candidates or what kept steps out.

use ac_core::{
    Edit, LevelNumber, LevelStatus, Search, Step, StepId,
    why::{Explanation, Judged, Nearby, Rung, Standing},
    words,
};
use ac_ui::{
    theme::Palette,
    widgets::{self, fields},
};
use egui::{
    Align, Align2, FontId, Label, Layout, RichText, Sense, Ui, UiBuilder, WidgetInfo, WidgetType, vec2,
};

use super::{costs, traced::Traced};
use crate::{colours, command::Command, game::Game};

/// Candidates listed at first, and how many more each click shows.
const PAGE: usize = 6;
const NEAREST: usize = 3;

#[derive(Default)]
pub(super) struct Ladder {
    /// The user's choice of the level to show in full. Until they choose, it is the one that answered.
    chosen: Option<Option<LevelNumber>>,
    /// Whether the levels above the answer that found nothing are listed one by one.
    unfolded: bool,
    details: Option<(LevelNumber, Details)>,
    more_pages: usize,
}

enum Details {
    Candidates(Vec<Judged>),
    Nearest(Vec<Nearby>),
}

impl Ladder {
    /// Forgets what was worked out. After a move to another decision, forgets which level was open too.
    pub(super) fn reset(&mut self, moved: bool) {
        (self.details, self.more_pages) = (None, 0);
        self.chosen.take_if(|_| moved);
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        game: &Game,
        focus: &Traced,
        playing: bool,
        commands: &mut Vec<Command>,
    ) {
        let rungs = &focus.explanation.rungs;
        let answered = rungs.iter().find(|rung| rung.standing == Standing::Answered);
        let telling = answered.or_else(|| rungs.iter().rfind(|rung| rung.standing != Standing::Wait));
        let open = self.chosen.unwrap_or(telling.map(|rung| rung.level)).filter(|_| !playing);
        ui.horizontal(|ui| {
            widgets::heading(ui, "The ladder");
            widgets::at_right(ui, |ui| ui.checkbox(&mut self.unfolded, "List every level"));
        });
        ui.spacing_mut().item_spacing.y = 2.0;
        let idle = |rung: &Rung| {
            matches!(rung.standing, Standing::Empty | Standing::Wait) && Some(rung.level) != open
        };
        let folds = !self.unfolded && !playing;
        for run in rungs.chunk_by(|a, b| folds && idle(a) && idle(b)) {
            if let [first, _, .., last] = run
                && run.len() > 2
            {
                self.unfolded |= folded_row(ui, first.level, last.level);
                continue;
            }
            for rung in run {
                if row(ui, rung, game.levels(), Some(rung.level) == open) {
                    self.chosen = Some(Some(rung.level).filter(|_| Some(rung.level) != open));
                }
                let search = &game.knowledge().profile().confidence[rung.level.index()].search;
                if Some(rung.level) == open && !matches!(search, Search::Wait { .. }) {
                    widgets::card(ui, |ui| self.details(ui, game, focus, rung, commands));
                }
            }
        }
    }

    fn details(
        &mut self,
        ui: &mut Ui,
        game: &Game,
        focus: &Traced,
        rung: &Rung,
        commands: &mut Vec<Command>,
    ) {
        let why = &focus.explanation;
        if self.details.take_if(|(level, _)| *level != rung.level).is_some() {
            self.more_pages = 0;
        }
        let work_out = || match rung.standing {
            Standing::Empty => Details::Nearest(why.nearest(&game.replay, rung.level, NEAREST)),
            _ => Details::Candidates(why.candidates(rung.level)),
        };
        match &self.details.get_or_insert_with(|| (rung.level, work_out())).1 {
            Details::Nearest(nearest) => nearest_situations(ui, game, rung, nearest, commands),
            Details::Candidates(candidates) => {
                let shown = PAGE << self.more_pages;
                for (page, first) in
                    candidates[..shown.min(candidates.len())].chunks(PAGE).zip((1..).step_by(PAGE))
                {
                    candidate_page(ui, game, focus, rung.level, page, first, commands);
                }
                let hidden = candidates.len().saturating_sub(shown);
                if hidden > 0 && ui.link(format!("and {} more", words::thousands(hidden))).clicked() {
                    self.more_pages += 1;
                }
            }
        }
    }
}

/// Returns whether it was clicked.
fn folded_row(ui: &mut Ui, first: LevelNumber, last: LevelNumber) -> bool {
    let text = RichText::new(format!("Levels {first} to {last}: nothing")).weak();
    ui.add(egui::Button::new(text).frame_when_inactive(false).small()).on_hover_text("List them").clicked()
}

/// Returns whether it was clicked.
fn row(ui: &mut Ui, rung: &Rung, levels: usize, open: bool) -> bool {
    let palette = Palette::of(ui);
    let (rect, response) = ui.allocate_exact_size(vec2(ui.available_width(), 21.0), Sense::click());
    let label = || format!("Level {}, {}: {}", rung.level, rung.name, rung.summary);
    response.widget_info(|| WidgetInfo::selected(WidgetType::Button, true, open, label()));
    if !ui.is_rect_visible(rect) {
        return response.clicked();
    }
    if rung.standing == Standing::Answered {
        ui.painter().rect_filled(rect, 4.0, palette.tint(colours::level(Some(rung.level), levels)));
    } else if response.hovered() || response.has_focus() || open {
        ui.painter().rect_filled(rect, 4.0, ui.visuals().faint_bg_color);
    }
    let (name_colour, summary_colour) = match rung.standing {
        Standing::Answered => (palette.text, palette.text),
        Standing::Stopped => (palette.text, palette.warning),
        Standing::Outranked => (palette.text, palette.weak),
        _ => (palette.weak, palette.edge),
    };
    let (at, font) = (rect.right_center() - vec2(5.0, 0.0), FontId::proportional(12.5));
    let summary = ui.painter().text(at, Align2::RIGHT_CENTER, &rung.summary, font, summary_colour);
    let room = rect.shrink(1.5).with_max_x((summary.left() - 6.0).max(rect.left() + 30.0));
    let mut ui = ui.new_child(UiBuilder::new().max_rect(room).layout(Layout::left_to_right(Align::Center)));
    colours::chip(&mut ui, Some(rung.level), levels);
    ui.add(Label::new(RichText::new(&rung.name).color(name_colour)).truncate());
    response.clicked()
}

/// Some candidates, numbered from `first`. At a nearest level, what each attribute cost them follows.
fn candidate_page(
    ui: &mut Ui,
    game: &Game,
    focus: &Traced,
    level: LevelNumber,
    page: &[Judged],
    first: usize,
    commands: &mut Vec<Command>,
) {
    for (candidate, number) in page.iter().zip(first..) {
        candidate_row(ui, game, focus, level, candidate, number, commands);
    }
    if let Search::Nearest(nearest) = &game.knowledge().profile().confidence[level.index()].search {
        let steps: Vec<StepId> = page.iter().map(|candidate| candidate.step).collect();
        costs::table(ui, &focus.explanation.cost_table(level, &steps), first, nearest.halving);
    }
}

fn candidate_row(
    ui: &mut Ui,
    game: &Game,
    focus: &Traced,
    level: LevelNumber,
    candidate: &Judged,
    number: usize,
    commands: &mut Vec<Command>,
) {
    let (palette, Some(step)) = (Palette::of(ui), game.knowledge().step(candidate.step)) else { return };
    ui.horizontal(|ui| {
        if candidate.cost.is_some() {
            ui.weak(format!("#{number}"));
        }
        // From the right, so that a long action's name gets what room is left.
        widgets::at_right(ui, |ui| {
            let name = format!("More for {} at row {}", step.action(), step.row);
            fields::more(ui, &name, |ui| candidate_menu(ui, game, &focus.explanation, level, step, commands));
            origin_link(ui, step, commands);
            if let Some(cost) = candidate.cost {
                ui.weak(format!("cost {cost}"));
            }
            if candidate.odds > 0.0 {
                ui.weak(widgets::percent(candidate.odds));
            }
            if focus.chosen == Some(candidate.step)
                && game.was_asked(focus.moment)
                && game.decision(focus.moment).level == Some(level)
            {
                ui.colored_label(palette.lit, "drawn");
            }
            widgets::at_left(ui, |ui| {
                let action = RichText::new(game.labels.get(step.action()));
                ui.add(
                    Label::new(if candidate.odds > 0.0 { action } else { action.weak().strikethrough() })
                        .truncate(),
                );
            });
        });
    });
    for (verdict, dropped) in &candidate.verdicts {
        let colour = if *dropped { palette.warning } else { palette.weak };
        ui.label(RichText::new(format!("     {verdict}")).size(12.0).color(colour));
    }
}

fn origin_link(ui: &mut Ui, step: Step, commands: &mut Vec<Command>) {
    let text = RichText::new(format!(
        "trainer {}, row {}",
        words::excerpt(&step.origin.trainer),
        words::thousands(step.row as usize)
    ))
    .size(12.5);
    let hint = format!(
        "Open {} at this moment.\nDuration {}, weight {}.",
        step.origin.recording, step.duration, step.weight
    );
    if ui.link(text).on_hover_text(hint).clicked() {
        commands.push(Command::Visit(step.id));
    }
}

fn candidate_menu(
    ui: &mut Ui,
    game: &Game,
    why: &Explanation,
    level: LevelNumber,
    step: Step,
    commands: &mut Vec<Command>,
) {
    let action = game.labels.get(step.action());
    let selectors = why.selectors(level, step);
    let edits = [
        (format!("Ban “{action}” in situations like this"), Edit::Ban(selectors.action_now.clone())),
        (format!("Ban “{action}” everywhere"), Edit::Ban(selectors.action)),
        ("Remove this step".to_owned(), Edit::Remove(selectors.step)),
        (format!("Remove every “{action}” from this situation"), Edit::Remove(selectors.node)),
    ];
    for (label, edit) in edits {
        if ui.button(label).on_hover_text(edit.to_string()).clicked() {
            commands.push(Command::Edit(edit));
            ui.close();
        }
    }
    if ui.button(format!("Ban “{action}” where I choose…")).clicked() {
        commands.push(Command::Shell(ac_ui::shell::ShellCommand::Ban(selectors.action_now, None)));
        ui.close();
    }
}

fn nearest_situations(
    ui: &mut Ui,
    game: &Game,
    rung: &Rung,
    nearest: &[Nearby],
    commands: &mut Vec<Command>,
) {
    let palette = Palette::of(ui);
    if nearest.is_empty() {
        widgets::note(
            ui,
            match rung.status {
                LevelStatus::NoChain => {
                    "The last action was not one that the agent offered, or the take has just begun, so there is no chain to go on with."
                }
                _ => "There is no step to compare with: the chain ends here, or the knowledge is empty.",
            },
        );
        return;
    }
    widgets::note(ui, "The nearest stored situations, and what kept them out:");
    for nearby in nearest {
        ui.add_space(3.0);
        ui.horizontal(|ui| {
            widgets::at_right(ui, |ui| {
                if let Some(step) = game.knowledge().step(nearby.step) {
                    origin_link(ui, step, commands);
                }
                let actions = words::list(nearby.actions.iter().map(|action| game.labels.get(action)));
                let steps = match nearby.cost {
                    Some(cost) => format!("{actions}, at a cost of {cost}"),
                    None => format!("{}: {actions}", words::count(nearby.steps, "step")),
                };
                widgets::at_left(ui, |ui| ui.add(Label::new(steps).truncate()));
            });
        });
        for difference in &nearby.differences {
            ui.label(RichText::new(format!("     {difference}")).size(12.5).color(palette.warning));
        }
    }
}
