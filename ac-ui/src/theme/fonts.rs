//! Borrowing the system's fonts for letters that the built-in ones lack.

use std::collections::BTreeSet;

use egui::{
    Context, FontData, FontDefinitions, FontFamily,
    epaint::text::{FontInsert, FontPriority, InsertFontFamily},
};
use skrifa::{FontRef, MetadataProvider};

/// Makes sure that `names` can be drawn, if any installed font has their letters. Returns at once.
pub fn cover<'a>(ctx: &Context, names: impl IntoIterator<Item = &'a str>) {
    let letters: BTreeSet<char> = names
        .into_iter()
        .flat_map(str::chars)
        .filter(|letter| !letter.is_ascii() && !letter.is_control())
        .collect();
    if letters.is_empty() {
        return;
    }
    let ctx = ctx.clone();
    std::thread::spawn(move || {
        for font in fallbacks(letters) {
            ctx.add_font(font);
            ctx.request_repaint();
        }
    });
}

fn fallbacks(mut lacking: BTreeSet<char>) -> Vec<FontInsert> {
    let built_in = FontDefinitions::default();
    for name in &built_in.families[&FontFamily::Proportional] {
        let font = &built_in.font_data[name];
        lacking = &lacking - &found_in(&font.font, font.index, &lacking);
    }
    let mut fonts = Vec::new();
    if lacking.is_empty() {
        return fonts;
    }
    let mut system = fontdb::Database::new();
    system.load_system_fonts();
    while let Some((face, found)) = widest(&system, &lacking) {
        lacking = &lacking - &found;
        let copy = |bytes: &[u8], index| FontData { index, ..FontData::from_owned(bytes.to_vec()) };
        let families = [FontFamily::Proportional, FontFamily::Monospace]
            .map(|family| InsertFontFamily { family, priority: FontPriority::Lowest });
        let insert = |data| FontInsert::new(&face.post_script_name, data, families.to_vec());
        fonts.extend(system.with_face_data(face.id, copy).map(insert));
    }
    fonts
}

/// The upright face that has most of `letters`, if any has one.
fn widest<'a>(
    system: &'a fontdb::Database,
    letters: &BTreeSet<char>,
) -> Option<(&'a fontdb::FaceInfo, BTreeSet<char>)> {
    let upright = system.faces().filter(|face| face.style == fontdb::Style::Normal);
    upright
        .filter_map(|face| {
            Some((face, system.with_face_data(face.id, |bytes, index| found_in(bytes, index, letters))?))
        })
        .filter(|(_, found)| !found.is_empty())
        .max_by_key(|(face, found)| (found.len(), face.weight == fontdb::Weight::NORMAL))
}

fn found_in(font: &[u8], index: u32, letters: &BTreeSet<char>) -> BTreeSet<char> {
    let Ok(font) = FontRef::from_index(font, index) else { return BTreeSet::new() };
    let map = font.charmap();
    letters.iter().copied().filter(|&letter| map.map(letter).is_some()).collect()
}
