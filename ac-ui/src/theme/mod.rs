//! Colours, spacing and fonts, in light and dark.

mod fonts;

use egui::{
    Color32, Context, CornerRadius, FontId, Stroke, Style, TextStyle, Theme, ThemePreference, Ui, vec2,
};
pub use fonts::cover;

use crate::kit::Store;

/// The colours of one theme.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Palette {
    /// Whether this is the dark theme.
    pub dark: bool,
    /// Behind graphs and plots.
    pub canvas: Color32,
    /// Behind panels.
    pub panel: Color32,
    /// Cards, dialogs and situations.
    pub surface: Color32,
    /// Borders and rules.
    pub outline: Color32,
    /// Ordinary text.
    pub text: Color32,
    /// Text of second rank.
    pub weak: Color32,
    /// A graph's arrows.
    pub edge: Color32,
    /// The selection, and the main button.
    pub accent: Color32,
    /// What is lit up: a chain, a sequence.
    pub lit: Color32,
    /// What went well.
    pub good: Color32,
    /// What needs a look.
    pub warning: Color32,
    /// Errors, and what is about to be removed.
    pub danger: Color32,
}

const fn rgb(hex: u32) -> Color32 {
    Color32::from_rgb((hex >> 16) as u8, (hex >> 8) as u8, hex as u8)
}

impl Palette {
    /// The light theme.
    pub const LIGHT: Self = Self {
        dark: false,
        canvas: rgb(0xfcfcfd),
        panel: rgb(0xf1f3f6),
        surface: rgb(0xffffff),
        outline: rgb(0xd0d5dd),
        text: rgb(0x12161d),
        weak: rgb(0x4d5665),
        edge: rgb(0x8791a1),
        accent: rgb(0x2160d6),
        lit: rgb(0xd97706),
        good: rgb(0x16794a),
        warning: rgb(0x9a5b00),
        danger: rgb(0xc4291f),
    };

    /// The dark theme.
    pub const DARK: Self = Self {
        dark: true,
        canvas: rgb(0x14171c),
        panel: rgb(0x1d2128),
        surface: rgb(0x272c35),
        outline: rgb(0x3b424e),
        text: rgb(0xe7eaf0),
        weak: rgb(0xa0a9b8),
        edge: rgb(0x737e90),
        accent: rgb(0x6ba4ff),
        lit: rgb(0xffc247),
        good: rgb(0x5bcf94),
        warning: rgb(0xf0b54d),
        danger: rgb(0xff7b70),
    };

    /// How many different colours [`Self::category`] has.
    pub const CATEGORIES: usize = 8;

    /// What to call those colours.
    pub const CATEGORY_NAMES: [&str; Self::CATEGORIES] =
        ["orange", "blue", "green", "pink", "yellow", "light blue", "purple", "olive"];

    /// The palette that `ui` is drawn in.
    pub fn of(ui: &Ui) -> Self {
        if ui.visuals().dark_mode { Self::DARK } else { Self::LIGHT }
    }

    /// The colour of the `number`th category, after Okabe and Ito's set for colour-blind readers. The rest are grey.
    pub fn category(&self, number: usize) -> Color32 {
        const LIGHT: [u32; 8] =
            [0xd55e00, 0x0072b2, 0x009e73, 0xcc79a7, 0xe69f00, 0x56b4e9, 0x7a5cc7, 0x8f8a1e];
        const DARK: [u32; 8] =
            [0xf07f3c, 0x3d9be0, 0x2fc49a, 0xe394c0, 0xf2b63d, 0x94d6f7, 0xa68cf0, 0xd6d05a];
        let hues = if self.dark { DARK } else { LIGHT };
        hues.get(number).map_or(self.edge, |&hex| rgb(hex))
    }

    /// One of the categories' colours, which is always the same for a name.
    pub fn named(&self, name: &str) -> Color32 {
        let hue = name.bytes().fold(0_usize, |hue, byte| (hue * 31 + usize::from(byte)) % 1009);
        self.category(hue % Self::CATEGORIES)
    }

    /// A pale fill of `colour`, on which ordinary text can be read.
    pub fn tint(&self, colour: Color32) -> Color32 {
        self.panel.lerp_to_gamma(colour, if self.dark { 0.26 } else { 0.18 })
    }
}

/// Gives both themes the suite's look.
pub fn install(ctx: &Context) {
    ctx.style_mut_of(Theme::Light, |style| restyle(style, Palette::LIGHT));
    ctx.style_mut_of(Theme::Dark, |style| restyle(style, Palette::DARK));
}

fn restyle(style: &mut Style, palette: Palette) {
    style.text_styles.extend([
        (TextStyle::Small, FontId::proportional(11.5)),
        (TextStyle::Body, FontId::proportional(13.5)),
        (TextStyle::Button, FontId::proportional(13.5)),
        (TextStyle::Heading, FontId::proportional(18.0)),
        (TextStyle::Monospace, FontId::monospace(12.0)),
    ]);
    style.spacing.item_spacing = vec2(7.0, 5.0);
    style.spacing.button_padding = vec2(8.0, 3.0);
    style.spacing.interact_size.y = 22.0;
    style.interaction.selectable_labels = false;

    let visuals = &mut style.visuals;
    visuals.panel_fill = palette.panel;
    visuals.window_fill = if palette.dark { palette.panel } else { rgb(0xf3f5f8) };
    visuals.window_stroke = Stroke::new(1.0, palette.outline);
    visuals.window_corner_radius = CornerRadius::same(8);
    visuals.extreme_bg_color = palette.canvas;
    visuals.faint_bg_color = palette.panel.lerp_to_gamma(palette.outline, 0.22);
    visuals.weak_text_color = Some(palette.weak);
    visuals.hyperlink_color = palette.accent;
    visuals.warn_fg_color = palette.warning;
    visuals.error_fg_color = palette.danger;
    visuals.selection.bg_fill = palette.panel.lerp_to_gamma(palette.accent, 0.32);
    visuals.selection.stroke = Stroke::new(1.0, palette.text);
    if !palette.dark {
        // The built-in font is a light one, and looks faint on white.
        visuals.text_options.color_transfer_function = egui::epaint::FontColorTransferFunction::Gamma(0.72);
        // A white text field would not show on a white card.
        visuals.text_edit_bg_color = Some(palette.panel.lerp_to_gamma(palette.outline, 0.4));
    }
    visuals.slider_trailing_fill = true;
    // A blinking cursor would redraw a window at rest.
    visuals.text_cursor.blink = false;

    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke = Stroke::new(1.0, palette.outline);
    widgets.noninteractive.fg_stroke.color = palette.text;
    let states = [
        (&mut widgets.inactive, 0.55),
        (&mut widgets.open, 0.8),
        (&mut widgets.hovered, 0.9),
        (&mut widgets.active, 1.0),
    ];
    for (widget, strength) in states {
        widget.weak_bg_fill = palette.panel.lerp_to_gamma(palette.outline, strength);
        widget.bg_fill = palette.panel.lerp_to_gamma(palette.outline, strength.max(0.8));
        widget.fg_stroke.color = palette.text;
        widget.corner_radius = CornerRadius::same(4);
    }
    widgets.hovered.bg_stroke = Stroke::new(1.0, palette.edge);
    widgets.active.bg_stroke = Stroke::new(1.0, palette.accent);
}

const CHOICES: [(&str, ThemePreference); 3] = [
    ("System theme", ThemePreference::System),
    ("Light theme", ThemePreference::Light),
    ("Dark theme", ThemePreference::Dark),
];

/// Menu items that choose the theme and remember the choice.
pub fn menu(ui: &mut Ui, store: &Store) {
    let current = ui.ctx().options(|options| options.theme_preference);
    for (label, choice) in CHOICES {
        if ui.radio(current == choice, label).clicked() {
            ui.ctx().set_theme(choice);
            store.save("theme", &label);
        }
    }
}

/// Returns to the theme last chosen in [`menu`].
pub fn restore(ctx: &Context, store: &Store) {
    let saved: String = store.load("theme");
    if let Some((_, choice)) = CHOICES.into_iter().find(|(label, _)| *label == saved) {
        ctx.set_theme(choice);
    }
}
