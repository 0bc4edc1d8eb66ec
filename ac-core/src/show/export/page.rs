//! What the files made of XML share: safe text, and an SVG page with a heading.

use std::{
    fmt::{self, Write as _},
    io::{self, Write},
};

use unicode_width::UnicodeWidthStr;

use crate::show::picture::Point;
use crate::show::picture::geometry::{Area, LINE, text_width};

const MARGIN: f32 = 20.0;
/// The colour of lines, and of text that is less important.
pub(crate) const GREY: &str = "#5f6b7a";

/// Displays as text that is safe in an element or an attribute.
pub(crate) struct Xml<'a>(pub(crate) &'a str);

impl fmt::Display for Xml<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.chars().try_for_each(|letter| match letter {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            '\t' | '\n' | '\r' => write!(f, "&#{};", u32::from(letter)),
            _ if is_unwritable(letter) => write!(f, "{}", letter.escape_default()),
            _ => f.write_char(letter),
        })
    }
}

/// Whether XML has no way to hold `letter`, or a terminal would act on it.
pub(super) fn is_unwritable(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{fffe}' | '\u{ffff}')
}

/// Breaks `text` at spaces into lines of at most `width` letters.
pub(crate) fn wrap(text: &str, width: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match lines.last_mut() {
            Some(line) if line.width() + word.width() < width => *line += &format!(" {word}"),
            _ => lines.push(word.into()),
        }
    }
    lines
}

/// Writes a page with a heading, under which `draw` fills `area`, in coordinates of its own.
pub(crate) fn write(
    out: &mut dyn Write,
    title: &str,
    notes: &[String],
    area: Area,
    draw: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> io::Result<()> {
    let widest = notes.iter().map(|note| text_width(note)).fold(text_width(title) * 1.5, f32::max);
    let heading = MARGIN + 20.0 + notes.len() as f32 * (LINE + 2.0);
    let (width, height) = (widest.max(area.size().x) + 2.0 * MARGIN, heading + area.size().y + 2.0 * MARGIN);
    writeln!(
        out,
        r##"<?xml version="1.0" encoding="UTF-8"?>
<svg xmlns="http://www.w3.org/2000/svg" width="{width:.0}" height="{height:.0}" viewBox="0 0 {width:.0} {height:.0}"
 font-family="Helvetica, Arial, 'Liberation Sans', sans-serif" font-size="12" fill="#1c2530">
<title>{title}</title>
<rect width="100%" height="100%" fill="white"/>
<text x="{MARGIN}" y="{baseline}" font-size="16" font-weight="bold">{title}</text>"##,
        title = Xml(title),
        baseline = MARGIN + 12.0,
    )?;
    for (number, note) in notes.iter().enumerate() {
        let y = MARGIN + 32.0 + number as f32 * (LINE + 2.0);
        writeln!(out, r#"<text x="{MARGIN}" y="{y}" fill="{GREY}">{}</text>"#, Xml(note))?;
    }
    let shift = Point::new((width - area.size().x) / 2.0, heading + MARGIN) - area.least;
    writeln!(out, r#"<g transform="translate({:.1} {:.1})" text-anchor="middle">"#, shift.x, shift.y)?;
    draw(out)?;
    writeln!(out, "</g>\n</svg>")
}

/// Writes one line of text centred on `at`. `style` is attributes of the element.
pub(crate) fn text(out: &mut dyn Write, at: Point, style: &str, text: &str) -> io::Result<()> {
    writeln!(out, r#"<text x="{:.1}" y="{:.1}"{style}>{}</text>"#, at.x, at.y + 4.0, Xml(text))
}

/// Writes small text that stays readable on top of a line.
pub(crate) fn tag(out: &mut dyn Write, at: Point, label: &str) -> io::Result<()> {
    let area = Area::around(at, Point::new(text_width(label) * 0.85, LINE - 2.0));
    let (Point { x, y }, Point { x: width, y: height }) = (area.least, area.size());
    writeln!(
        out,
        r#"<rect x="{x:.1}" y="{y:.1}" width="{width:.1}" height="{height:.1}" rx="4" fill="white"/>"#
    )?;
    text(out, at, &format!(r#" font-size="11" fill="{GREY}""#), label)
}
