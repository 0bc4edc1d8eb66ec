//! The panel that shows the keys, and lights them as they are pressed.

use ac_samples::boxing::game::Target;
use ac_ui::{theme::Palette, widgets};
use egui::{Align2, FontId, Key, RichText, Sense, StrokeKind, Ui, vec2};

use crate::colours;

type Line = (&'static [Key], &'static str);

const SECTIONS: [(&str, &[Line]); 4] = [
    ("Move", &[(&[Key::W, Key::A, Key::S, Key::D], "Twice to dash")]),
    (
        "Punch",
        &[
            (&[Key::J], "Jab, or counter"),
            (&[Key::K], "Hook"),
            (&[Key::L], "Uppercut"),
            (&[Key::I], "Haymaker"),
        ],
    ),
    (
        "Defend",
        &[
            (&[Key::Space], "Block"),
            (&[Key::U], "Parry, just in time"),
            (&[Key::Q, Key::E, Key::X], "Lean"),
            (&[Key::C], "Duck"),
        ],
    ),
    (
        "Tricks",
        &[(&[Key::O], "Feint"), (&[Key::F], "Clinch, or push off"), (&[Key::R, Key::T], "Rest, taunt")],
    ),
];

pub(crate) fn show(ui: &mut Ui) {
    ui.spacing_mut().item_spacing = vec2(4.0, 4.0);
    for (title, lines) in SECTIONS {
        widgets::heading(ui, title);
        for (keys, meaning) in lines {
            let caps: Vec<_> =
                keys.iter().map(|key| (key.name(), ui.input(|input| input.key_down(*key)))).collect();
            line(ui, &caps, meaning);
        }
    }
    widgets::heading(ui, "High and low");
    line(ui, &[("Shift", ui.input(|input| input.modifiers.shift))], "Punch or guard low");
    let signs = [
        (colours::of_target(Target::Head), "A punch to the head: block"),
        (colours::of_target(Target::Body), "To the body: block with Shift"),
        (colours::GREEN, "Your chance: counter with J"),
    ];
    for (colour, meaning) in signs {
        ui.horizontal(|ui| {
            let (_, rect) = ui.allocate_space(vec2(22.0, 18.0));
            ui.painter().circle_stroke(rect.center(), 6.5, (2.5, colour));
            ui.label(RichText::new(meaning).size(12.5));
        });
    }
    ui.add_space(8.0);
    line(ui, &[("Esc", false)], "Pause");
    line(ui, &[("B", false), ("H", false)], "Go back, take over");
}

fn line(ui: &mut Ui, caps: &[(&str, bool)], meaning: &str) {
    let palette = Palette::of(ui);
    ui.horizontal(|ui| {
        for &(name, down) in caps {
            let (rect, _) =
                ui.allocate_exact_size(vec2(16.0 + 7.0 * name.len() as f32, 23.0), Sense::hover());
            let (fill, ink) =
                if down { (palette.accent, palette.canvas) } else { (palette.surface, palette.text) };
            ui.painter().rect(rect, 4.0, fill, (1.0, palette.edge), StrokeKind::Inside);
            ui.painter().text(rect.center(), Align2::CENTER_CENTER, name, FontId::monospace(12.0), ink);
        }
        ui.add_space(3.0);
        ui.label(meaning);
    });
}
