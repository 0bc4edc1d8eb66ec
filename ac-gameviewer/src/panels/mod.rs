//! The pages beside and under the stage. They read the session, and ask for changes through commands.

mod axes;
mod bookmarks;
mod borrowed;
mod compare;
mod corrections;
mod costs;
mod diagnosis;
mod ladder;
mod lower;
mod map;
mod traced;
mod tune;
mod why;

use std::path::Path;

use ac_core::{
    Error, ErrorKind, Knowledge, Profile, Result, Selector,
    stage::{Stage, StageChange},
};
use ac_ui::stage::Audience;
use ac_ui::{document::Document, shell::Shell, widgets};
use egui::{Button, RichText, Ui};

use crate::{
    command::{Command, Tab},
    session::Session,
};

#[derive(Default)]
pub(crate) struct Panels {
    pub(crate) tab: Tab,
    pub(crate) diagnosis: diagnosis::DiagnosisPage,
    why: why::WhyPage,
    tune: tune::TunePage,
    compare: compare::ComparePage,
    lower: lower::Lower,
}

impl Panels {
    pub(crate) fn show_bans(&mut self) {
        self.tab = Tab::Tune;
        self.tune.show_bans();
    }

    pub(crate) fn is_busy(&self) -> bool {
        (self.tab == Tab::Diagnosis && self.diagnosis.is_busy())
            || (self.tab == Tab::Compare && self.compare.is_busy())
            || self.lower.is_busy()
    }

    /// `document` has the newest version, which the session follows a moment later.
    pub(crate) fn side(
        &mut self,
        ui: &mut Ui,
        document: &Document,
        session: &Session,
        commands: &mut Vec<Command>,
    ) {
        let tabs = [
            (Tab::Why, "Why"),
            (Tab::Tune, "Tune"),
            (Tab::Diagnosis, "Diagnosis"),
            (Tab::Bookmarks, "Bookmarks"),
            (Tab::Compare, "Compare"),
        ];
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 2.0;
            let width = ui.available_width() / tabs.len() as f32 - 2.0;
            for (tab, name) in tabs {
                let button = Button::selectable(self.tab == tab, RichText::new(name).size(14.5));
                if ui.add_sized([width, 26.0], button).clicked() {
                    // Afterwards, so that a field on the old page can still hand over what was typed in it.
                    commands.push(Command::Show(tab));
                }
            }
        });
        match self.tab {
            Tab::Why => self.why.show(ui, document, session, commands),
            Tab::Tune => self.tune.show(ui, document, session, commands),
            Tab::Diagnosis => self.diagnosis.show(ui, session, commands),
            Tab::Compare => self.compare.show(ui, document, session, commands),
            Tab::Bookmarks => bookmarks::show(ui, session, commands),
        }
    }

    pub(crate) fn lower(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        shell: &Shell<Command>,
        commands: &mut Vec<Command>,
    ) {
        self.lower.show(ui, session, self.why.focus(session), shell, commands);
    }

    /// Fills `ui` with the stage: to draw on while it is being edited, and otherwise with the decision in view.
    pub(crate) fn stage(
        &mut self,
        ui: &mut Ui,
        session: &Session,
        stage: &Stage,
        commands: &mut Vec<Command>,
    ) {
        let (table, row) = (&session.game.table, session.row());
        if let Some(form) = self.lower.editor() {
            return commands.extend(form.show_stage(ui, stage, table, row).map(Command::Stage));
        }
        let focus = self.why.focus(session).filter(|_| session.decision_row() == row);
        let audience =
            focus.map_or(Audience::Student(&[], &[]), |it| Audience::Student(&it.arrows, &it.aims));
        let clicked = ac_ui::stage::show(ui, stage, table, row, audience);
        commands.extend(clicked.map(|player| Command::FollowPlayer(Some(player))));
    }

    /// Opens the stage's editor, and gives the change that puts a picture on what is being drawn on there.
    pub(crate) fn adding_picture(&mut self, path: &Path, session: &Session) -> Result<StageChange> {
        let Ok(Some(stage)) = &session.game.stage else {
            let cause = "there is no stage to put it on; add a figure under Edit the stage first";
            return Err(Error::new(ErrorKind::Argument, cause).in_file(path));
        };
        self.lower.open_editor(&session.game).adding_picture(path, stage, &session.game.table, session.row())
    }
}

/// Under a selector's field: why it is not valid, or which of its names no step has.
fn selector_remarks(
    ui: &mut Ui,
    text: &str,
    knowledge: &Knowledge,
    parse: fn(&str, &Profile) -> Result<Selector>,
) {
    if text.trim().is_empty() {
        return;
    }
    match parse(text, knowledge.profile()) {
        Err(error) => widgets::fault(ui, &error.cause),
        Ok(selector) => widgets::warnings(ui, knowledge.doubts(&selector)),
    }
}
