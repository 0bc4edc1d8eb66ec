//! Showing the edits that knowledge remembers, and those that have lapsed.

use ac_core::{Correction, Edit, ListedEdit, explore::ListedBan, words};
use egui::{Id, Label, RichText, ScrollArea, Ui};

use crate::{document::Document, shell::ShellCommand, theme::Palette, widgets};

/// What a lapse means, for wherever one is shown.
const LAPSE: &str = "A lapsed edit names something that the agent no longer has, so it may not do what it says. What it has done to steps stays.";

/// Whether it belongs in the list of bans.
pub fn is_ban(listed: &ListedEdit) -> bool {
    match &listed.edit {
        Some(Edit::Scoped(edit, _)) => matches!(**edit, Edit::Ban(_)),
        edit => matches!(edit, Some(Edit::Ban(_))),
    }
}

/// An edit's text, marked with the cause if it has lapsed.
pub fn line(ui: &mut Ui, text: impl Into<RichText>, lapsed: Option<&str>) {
    ui.add(Label::new(text.into()).wrap());
    if let Some(cause) = lapsed {
        let mark = RichText::new(format!("⚠ Lapsed: {cause}")).color(Palette::of(ui).warning);
        ui.add(Label::new(mark).wrap()).on_hover_text(LAPSE);
    }
}

/// A button that opens a ban in the builder, or with `None` a new one.
pub fn ban_button(ui: &mut Ui, ban: Option<&ListedBan>) -> Option<ShellCommand> {
    let (text, help) = match ban {
        Some(_) => ("Change…", "Widen or narrow it, with lists"),
        None => ("Add a ban…", "Say what the agent must never do, with lists"),
    };
    let command = || {
        ShellCommand::Ban(ban.map_or(String::new(), |ban| ban.text.clone()), ban.map(|ban| ban.lift.clone()))
    };
    widgets::button(ui, text, help).then(command)
}

/// Warns of the document's lapsed edits, until the user hides those. Returns whether they want to see them all.
pub(crate) fn lapsed_banner(ui: &mut Ui, document: &Document) -> bool {
    let lapsed: Vec<&ListedEdit> = document.listed().iter().filter(|edit| edit.lapsed.is_some()).collect();
    let summaries: Vec<&str> = lapsed.iter().map(|edit| edit.summary.as_str()).collect();
    let hidden = Id::new(("lapsed", document.path(), summaries));
    let Some(first) = lapsed.first().filter(|_| ui.data(|data| data.get_temp::<()>(hidden)).is_none()) else {
        return false;
    };
    let verb = if lapsed.len() == 1 { "has lapsed:" } else { "have lapsed, such as" };
    let (count, cause) = (words::count(lapsed.len(), "edit"), first.lapsed.as_deref().unwrap_or_default());
    let text = format!("⚠ {count} {verb} “{}”, because {cause}", words::excerpt(&first.summary));
    widgets::banner(ui, Palette::of(ui).warning, |ui| {
        ui.add(Label::new(text).wrap()).on_hover_text(LAPSE);
        let row = ui.horizontal(|ui| {
            let wanted = ui.link("See the lapsed edits").clicked();
            if ui.link("Hide this").clicked() {
                ui.data_mut(|data| data.insert_temp(hidden, ()));
            }
            wanted
        });
        row.inner
    })
}

/// The lapsed ones among `edits`, if there are any.
pub fn lapsed_list<'a>(ui: &mut Ui, edits: impl IntoIterator<Item = &'a ListedEdit>) {
    let lapsed: Vec<&ListedEdit> = edits.into_iter().filter(|edit| edit.lapsed.is_some()).collect();
    if lapsed.is_empty() {
        return;
    }
    widgets::heading(ui, "Lapsed edits");
    widgets::note(ui, LAPSE);
    ScrollArea::vertical().id_salt("lapsed edits").max_height(160.0).show(ui, |ui| {
        for edit in lapsed {
            widgets::card(ui, |ui| line(ui, &edit.summary, edit.lapsed.as_deref()));
        }
    });
}

/// What was clicked on a correction's card.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OfCorrection {
    /// To open its moment.
    Open,
    /// To take it back.
    TakeBack,
}

/// One correction in a list of them.
pub fn correction_card(ui: &mut Ui, correction: &Correction) -> Option<OfCorrection> {
    widgets::card(ui, |ui| {
        line(ui, correction.to_string(), None);
        let row = ui.horizontal(|ui| {
            let open = widgets::button(ui, "Open its moment", "See the recording where it was shown");
            let back = widgets::button(ui, "Take it back", "The other corrections stay");
            open.then_some(OfCorrection::Open).or(back.then_some(OfCorrection::TakeBack))
        });
        row.inner
    })
}

/// Undo and Redo, which name their changes under the pointer. A click gives how many changes are to be in force.
pub fn undo_buttons(ui: &mut Ui, document: &Document) -> Option<usize> {
    let mut button = |name, change: Option<&str>| {
        ui.add_enabled(change.is_some(), egui::Button::new(name))
            .on_hover_text(change.unwrap_or_default())
            .clicked()
    };
    let (undo, redo) = (button("Undo", document.undoable()), button("Redo", document.redoable()));
    undo.then(|| document.done() - 1).or(redo.then(|| document.done() + 1))
}
