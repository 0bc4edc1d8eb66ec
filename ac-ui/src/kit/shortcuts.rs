//! One table of shortcuts drives the keyboard, the menus and the list shown to the user.

use egui::{Context, Grid, Key, KeyboardShortcut, Modifiers, ScrollArea, Ui};

use super::{Reply, buttons, modal};

/// Keys that give a command.
#[derive(Clone, Debug)]
pub struct Shortcut<C> {
    pub(crate) keys: KeyboardShortcut,
    pub(crate) label: &'static str,
    pub(crate) command: C,
}

impl<C> Shortcut<C> {
    /// `label` names the command in menus and in the list.
    pub const fn new(modifiers: Modifiers, key: Key, label: &'static str, command: C) -> Self {
        Self { keys: KeyboardShortcut::new(modifiers, key), label, command }
    }

    fn is_used_in_typing(&self) -> bool {
        let KeyboardShortcut { modifiers, logical_key: key } = self.keys;
        let edits_text =
            matches!(key, Key::A | Key::Y | Key::Z | Key::ArrowLeft | Key::ArrowRight | Key::Backspace);
        key != Key::F1 && (edits_text || !(modifiers.command || modifiers.ctrl))
    }
}

/// The commands whose keys were pressed. A dialog keeps all keys, and a text field or a menu those that it uses.
pub(crate) fn pressed<C: Clone>(ctx: &Context, table: &[Shortcut<C>]) -> Vec<C> {
    if ctx.memory(|memory| memory.top_modal_layer().is_some()) {
        return Vec::new();
    }
    let typing = ctx.text_edit_focused() || egui::Popup::is_any_open(ctx);
    let mut active: Vec<_> =
        table.iter().filter(|shortcut| !(typing && shortcut.is_used_in_typing())).collect();
    // Ctrl+Z would also match Ctrl+Shift+Z.
    active.sort_by_key(|shortcut| {
        let held = shortcut.keys.modifiers;
        (!held.shift, !held.alt)
    });
    active.retain(|shortcut| ctx.input_mut(|input| input.consume_shortcut(&shortcut.keys)));
    active.into_iter().map(|shortcut| shortcut.command.clone()).collect()
}

/// While `open`, lists the shortcuts, and beside them the `gestures` as (how, what).
pub(crate) fn window<C>(ctx: &Context, open: &mut bool, table: &[Shortcut<C>], gestures: &[(&str, &str)]) {
    if !*open {
        return;
    }
    let mut keys: Vec<(String, &str)> = Vec::new();
    for shortcut in table {
        let (how, what) = (ctx.format_shortcut(&shortcut.keys), shortcut.label.trim_end_matches('…'));
        match keys.iter_mut().find(|(_, known)| *known == what) {
            Some((ways, _)) => *ways += &format!(", {how}"),
            None => keys.push((how, what)),
        }
    }
    let gestures: Vec<_> = gestures.iter().map(|&(how, what)| (how.to_owned(), what)).collect();
    let reply = modal(ctx, "Keyboard shortcuts", 780.0, |ui| {
        let height = ctx.content_rect().height() - 170.0;
        ScrollArea::vertical().max_height(height).min_scrolled_height(height).show(ui, |ui| {
            ui.columns_const(|[left, right]| {
                list(left, "keys", &keys);
                list(right, "gestures", &gestures);
            });
        });
        buttons::<()>(ui, &[], "Close")
    });
    *open = reply == Reply::Pending;
}

fn list(ui: &mut Ui, id: &str, rows: &[(String, &str)]) {
    Grid::new(id).striped(true).min_row_height(17.0).spacing([16.0, 3.0]).num_columns(2).show(ui, |ui| {
        for (how, what) in rows {
            ui.weak(how);
            ui.add(egui::Label::new(*what).wrap());
            ui.end_row();
        }
    });
}
