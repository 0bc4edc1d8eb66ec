//! How a column's role is named, coloured and chosen.

use ac_core::draft::Role;
use egui::{Button, Color32, ComboBox, RichText, Ui, WidgetType};

use crate::{theme::Palette, widgets::fields};

/// A list of the roles, called `name`. Gives the one that was chosen.
pub(super) fn role_box(ui: &mut Ui, name: &str, text: RichText, current: Option<Role>) -> Option<Role> {
    let mut chosen = None;
    let list =
        ComboBox::from_id_salt(name).width(170.0).height(420.0).selected_text(text).show_ui(ui, |ui| {
            ui.set_width(470.0);
            ui.spacing_mut().item_spacing.y = 1.0;
            for &role in Role::ALL {
                let (label, meaning) = describe(role);
                let item = ui.add(
                    Button::selectable(current == Some(role), label)
                        .right_text(RichText::new(meaning).weak()),
                );
                if fields::named(item, WidgetType::Button, &format!("Make it {label}")).clicked() {
                    chosen = Some(role);
                }
            }
        });
    fields::named(list.response, WidgetType::ComboBox, name);
    chosen
}

/// What the page calls a role, and what it means.
pub(super) fn describe(role: Role) -> (&'static str, &'static str) {
    match role {
        Role::Action => ("action", "the name of what the player did"),
        Role::Button => ("button", "held or not; the held ones make the action"),
        Role::Axis => ("axis", "an analog control, such as a stick"),
        Role::Parameter => ("parameter", "a number that goes with an action, such as an aim"),
        Role::Take => ("take", "a change in it starts a new round"),
        Role::TakeStart => ("start of a take", "true on a round's first row"),
        Role::TakeEnd => ("end of a take", "true on a round's last row"),
        Role::Time => ("time", "when the row was written"),
        Role::Duration => ("duration", "how long a decision lasted"),
        Role::Trainer => ("trainer", "who played the row"),
        Role::Player => ("player", "tells apart players whose rows are mixed"),
        Role::Session => ("session", "tells apart games whose rows are mixed"),
        Role::Category => ("attribute: category", "the agent sees it; each value is its own kind"),
        Role::Quantity => ("attribute: quantity", "the agent sees it; near numbers are alike"),
        Role::LeftOut => ("left out", "the agent does not see it"),
    }
}

pub(super) fn colour(role: Role, palette: &Palette) -> Color32 {
    match role {
        Role::Action | Role::Button | Role::Axis | Role::Parameter => palette.lit,
        Role::Category | Role::Quantity => palette.text,
        Role::LeftOut => palette.edge,
        _ => palette.accent,
    }
}
