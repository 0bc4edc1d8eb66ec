//! Writing the view as DOT, SVG or PNG, with its positions and colours.

use std::{
    io,
    path::{Path, PathBuf},
};

use ac_core::{
    Error, ErrorKind, Result, export, files,
    picture::{Item, Layout, Picture},
    words,
};
use ac_ui::{kit, theme::Palette};
use resvg::{tiny_skia, usvg};

use super::{SAVING, Viewer};

/// The longest side of a PNG, in pixels.
const LARGEST: f32 = 8000.0;

impl Viewer {
    pub(super) fn export(&mut self, path: PathBuf) {
        let Some(view) = self.viewing.view() else { return };
        let scene = self.viewing.canvas.scene();
        let (mut picture, layout) = (scene.picture.clone(), scene.layout.clone());
        if let Some(document) = self.shell.document() {
            let (name, profile) = (document.name(), words::excerpt(&document.knowledge().profile().name));
            picture.title =
                picture.title.replacen(&profile, &words::excerpt(name.trim_end_matches(".ac")), 1);
        }
        for (node, look) in picture.nodes.iter_mut().zip(&scene.looks) {
            let colour = look.category.map(|category| Palette::LIGHT.category(category.into()));
            let colour = colour.or(matches!(node.item, Item::Action(_)).then_some(Palette::LIGHT.edge));
            node.fill = colour.map(|colour| [colour.r(), colour.g(), colour.b()]);
            node.focus = false;
        }
        let meaning = |number: usize| {
            format!("{}: {}", Palette::CATEGORY_NAMES[number], words::excerpt(&view.legend.names[number]))
        };
        let key: Vec<String> =
            view.legend.used.iter().flatten().map(|&number| meaning(number.into())).collect();
        picture.notes.extend((!key.is_empty()).then(|| format!("Colours are {}.", key.join("; "))));
        let done = format!("Exported {}.", kit::file_name(&path));
        self.start(
            SAVING,
            move |_| write(&path, &picture, &layout),
            |viewer, ()| viewer.shell.workspace.notices.info(done),
        );
    }
}

fn write(path: &Path, picture: &Picture, layout: &Layout) -> Result<()> {
    match path.extension().unwrap_or_default().to_string_lossy().to_lowercase().as_str() {
        "dot" | "gv" => files::stream_atomically(path, |out| export::draw(picture, None, out)),
        "svg" => files::stream_atomically(path, |out| export::draw(picture, Some(layout), out)),
        "png" => files::stream_atomically(path, |out| out.write_all(&png(picture, layout)?)),
        _ => {
            Err(Error::new(ErrorKind::Argument, "a view's name must end in .png, .svg or .dot").in_file(path))
        }
    }
}

/// The SVG, drawn at twice its size.
fn png(picture: &Picture, layout: &Layout) -> io::Result<Vec<u8>> {
    let mut svg = Vec::new();
    export::draw(picture, Some(layout), &mut svg)?;
    let fonts = usvg::FontdbResolver::new(fonts);
    let resolvers = usvg::Resolvers { font: &fonts, ..usvg::Resolvers::default() };
    let tree =
        usvg::Tree::from_data(&svg, &usvg::Options::default(), &resolvers).map_err(io::Error::other)?;
    let (width, height) = (tree.size().width(), tree.size().height());
    let scale = (LARGEST / width.max(height)).min(2.0);
    let pixels = tiny_skia::Pixmap::new((width * scale).ceil() as u32, (height * scale).ceil() as u32);
    let mut pixels = pixels.ok_or_else(|| io::Error::other("the picture is empty"))?;
    pixels.fill(tiny_skia::Color::WHITE);
    resvg::render(&tree, tiny_skia::Transform::from_scale(scale, scale), &mut pixels.as_mut());
    pixels.encode_png().map_err(io::Error::other)
}

/// The window's own font stands in where the system lacks those that the SVG names.
fn fonts() -> fontdb::Database {
    let mut fonts = fontdb::Database::new();
    fonts.load_system_fonts();
    if let Some(own) = egui::FontDefinitions::default().font_data.get("Ubuntu-Light") {
        fonts.load_font_data(own.font.to_vec());
        fonts.set_sans_serif_family("Ubuntu");
    }
    fonts
}
