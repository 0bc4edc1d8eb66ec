//! How a column's role is named, coloured and chosen.

use ac_core::draft::Role;
use egui::{Button, Color32, ComboBox, RichText, Ui, WidgetType};

use crate::{theme::Palette, widgets::fields};

/// Every role in the order of the menu, with what the page calls it and what it means.
const ROLES: [(Role, &str, &str); 15] = [
    (Role::Action, "action", "the name of what the player did"),
    (Role::Button, "button", "held or not; the held ones make the action"),
    (Role::Axis, "axis", "an analog control, such as a stick"),
    (Role::Parameter, "parameter", "a number that goes with an action, such as an aim"),
    (Role::Category, "attribute: category", "the agent sees it; each value is its own kind"),
    (Role::Quantity, "attribute: quantity", "the agent sees it; near numbers are alike"),
    (Role::Take, "take", "a change in it starts a new round"),
    (Role::TakeStart, "start of a take", "true on a round's first row"),
    (Role::TakeEnd, "end of a take", "true on a round's last row"),
    (Role::Time, "time", "when the row was written"),
    (Role::Duration, "duration", "how long a decision lasted"),
    (Role::Trainer, "trainer", "who played the row"),
    (Role::Player, "player", "tells apart players whose rows are mixed"),
    (Role::Session, "session", "tells apart games whose rows are mixed"),
    (Role::LeftOut, "left out", "the agent does not see it"),
];

/// A list of the roles, called `name`. Gives the one that was chosen.
pub(super) fn role_box(ui: &mut Ui, name: &str, text: RichText, current: Option<Role>) -> Option<Role> {
    let mut chosen = None;
    let list =
        ComboBox::from_id_salt(name).width(170.0).height(420.0).selected_text(text).show_ui(ui, |ui| {
            ui.set_width(470.0);
            ui.spacing_mut().item_spacing.y = 1.0;
            for (role, label, meaning) in ROLES {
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

/// What the page calls a role.
pub(super) fn label(role: Role) -> &'static str {
    ROLES.iter().find(|(known, ..)| *known == role).map_or("", |(_, label, _)| label)
}

pub(super) fn colour(role: Role, palette: &Palette) -> Color32 {
    match role {
        Role::Action | Role::Button | Role::Axis | Role::Parameter => palette.lit,
        Role::Category | Role::Quantity => palette.text,
        Role::LeftOut => palette.edge,
        _ => palette.accent,
    }
}
