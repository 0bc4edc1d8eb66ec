//! The Why page: one sentence, the odds beside what was done, "why not", and the ladder.

use std::sync::Arc;

use ac_core::{
    why::{self, WhyNot},
    words,
};
use ac_ui::{
    document::Document,
    theme::Palette,
    widgets::{self, fields},
};
use egui::{Grid, Label, RichText, ScrollArea, Ui};

use super::{corrections, ladder::Ladder, traced::Traced};
use crate::{colours, command::Command, game::Game, session::Session};

/// Actions that get a bar of their own.
const MOST_BARS: usize = 5;

#[derive(Default)]
pub(super) struct WhyPage {
    focus: Option<Traced>,
    /// The action that the user asked about here. Otherwise it is the one really done.
    asked: Option<String>,
    why_not: Option<WhyNot>,
    ladder: Ladder,
}

impl WhyPage {
    pub(super) fn focus(&mut self, session: &Session) -> Option<&Traced> {
        let (game, moment) = (Arc::downgrade(&session.game), session.moment()?);
        if !self.focus.as_ref().is_some_and(|focus| focus.game.ptr_eq(&game) && focus.moment == moment) {
            let moved = self.focus.as_ref().is_none_or(|focus| focus.moment != moment);
            self.asked.take_if(|_| moved);
            self.ladder.reset(moved);
            self.why_not = None;
            self.focus = Some(Traced::new(&session.game, moment));
        }
        self.focus.as_ref()
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        document: &Document,
        session: &Session,
        commands: &mut Vec<Command>,
    ) {
        let Some(focus) = self.focus(session).is_some().then(|| self.focus.take()).flatten() else {
            widgets::note(ui, "No decision has been made yet. Press the right arrow key for the first.");
            return;
        };
        let (game, playing) = (&session.game, session.playhead.is_playing());
        sentence(ui, game, &focus);
        ScrollArea::vertical().id_salt("why").auto_shrink(false).show(ui, |ui| {
            what_was_done(ui, game, focus.moment);
            // These change height with every decision, which would make the ladder under them jump about.
            if !playing {
                if let Some(action) = odds(ui, game, focus.moment) {
                    self.asked = Some(action);
                }
                focus.aims.iter().for_each(|aim| _ = ui.label(aim.to_string()));
                if let Some(parameters) = &focus.parameters {
                    widgets::note(ui, parameters.to_string());
                }
                let asked = self.why_not(ui, game, &focus);
                corrections::do_instead(ui, game, focus.moment, asked.as_deref(), commands);
                corrections::list(ui, document.corrections(), commands);
            }
            self.ladder.show(ui, game, &focus, playing, commands);
        });
        self.focus = Some(focus);
    }

    /// Returns the action that it is about.
    fn why_not(&mut self, ui: &mut Ui, game: &Game, focus: &Traced) -> Option<String> {
        let decision = game.decision(focus.moment);
        let answer =
            if game.was_asked(focus.moment) { decision.drawn.as_deref() } else { decision.likeliest() };
        let done = game.action(focus.moment).filter(|&done| Some(done) != answer);
        let mut action = self.asked.clone().or(done.map(str::to_owned));
        ui.horizontal(|ui| {
            ui.label("Why not");
            let shown = game.labels.get(action.as_deref().unwrap_or("another action"));
            let all = game.actions.iter().map(|name| (Some(name.clone()), game.labels.get(name)));
            if let Some(asked) = fields::choice(ui, "Why not this action?", 150.0, &action, shown, all).inner
            {
                (self.asked, action) = (asked.clone(), asked);
            }
            ui.label("?");
        });
        let action = action?;
        self.why_not.take_if(|answer| answer.action != action);
        ui.label(&self.why_not.get_or_insert_with(|| focus.explanation.why_not(&game.replay, &action)).text);
        Some(action)
    }
}

fn sentence(ui: &mut Ui, game: &Game, focus: &Traced) {
    let level = game.decision(focus.moment).level;
    widgets::banner(ui, colours::level(level, game.levels()), |ui| {
        ui.set_min_height(96.0);
        ui.add(Label::new(RichText::new(&focus.explanation.sentence).size(15.5)).wrap());
        if let Some(reason) = &focus.reason {
            ui.add(Label::new(RichText::new(reason).size(14.5)).wrap());
        }
    });
    let place = game.rows.partition_point(|&row| row <= game.row_of(focus.moment));
    let [place, total, row] = [place, game.rows.len(), game.row_of(focus.moment)].map(words::thousands);
    widgets::note(ui, format!("Decision {place} of {total}, at row {row}"));
}

fn what_was_done(ui: &mut Ui, game: &Game, moment: usize) {
    let palette = Palette::of(ui);
    let verdict = |ui: &mut Ui, [same, different]: [&str; 2]| match game.disagrees(moment) {
        false => ui.colored_label(palette.good, format!("✔ {same}")),
        true => ui.colored_label(palette.warning, different),
    };
    Grid::new("done").num_columns(2).min_row_height(18.0).show(ui, |ui| {
        let Some([did, would]) = game.answers(moment) else {
            ui.weak("The player did");
            ui.horizontal(|ui| {
                ui.label(game.done(moment));
                if game.decision(moment).level.is_some() {
                    verdict(ui, ["the likeliest action", "not the likeliest action"]);
                }
            });
            return;
        };
        ui.weak("What it did");
        ui.label(&did);
        ui.end_row();
        ui.weak("What it would do now");
        ui.horizontal(|ui| {
            ui.label(would);
            verdict(ui, ["the same", "different"]);
        });
    });
}

/// Returns the action whose bar was clicked.
fn odds(ui: &mut Ui, game: &Game, moment: usize) -> Option<String> {
    let (palette, mut clicked) = (Palette::of(ui), None);
    let odds = why::ranked(&game.decision(moment).odds);
    let done = |action: &str| game.action(moment) == Some(action);
    let (shown, rest): (Vec<_>, Vec<_>) = odds
        .iter()
        .enumerate()
        .partition(|(rank, (action, _))| *rank < MOST_BARS || odds.len() == MOST_BARS + 1 || done(action));
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing.y = 2.0;
        for (_, &(action, share)) in shown {
            let (label, colour) = match done(action) {
                true => (format!("{}  (done)", game.labels.get(action)), palette.good),
                false => (game.labels.get(action), palette.accent),
            };
            if widgets::share_bar(ui, &label, share, "", colour).clicked() {
                clicked = Some(action.to_owned());
            }
        }
        if !rest.is_empty() {
            let share: f64 = rest.iter().map(|(_, (_, share))| share).sum();
            let all = rest.iter().map(|(_, (action, share))| {
                format!("{} {}", game.labels.get(action), widgets::percent(*share))
            });
            widgets::share_bar(ui, &words::count(rest.len(), "other"), share, "", palette.edge)
                .on_hover_text(all.collect::<Vec<_>>().join("\n"));
        }
    });
    clicked
}
