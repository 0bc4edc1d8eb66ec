//! The `[recording]` keys that settle how a file is read, where the file alone leaves a doubt.

use encoding_rs::Encoding;

use super::section::{Entry, Section};
use crate::base::error::Result;
use crate::base::words;

/// What a profile says about the form of its recordings' files. The default leaves everything to be detected.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Form {
    /// The character between cells.
    pub(crate) delimiter: Option<u8>,
    /// The decimal mark: `.` or `,`.
    pub(crate) decimal: Option<u8>,
    /// The encoding of a file that has no byte order mark.
    pub(crate) encoding: Option<&'static Encoding>,
    /// The line that names the columns, from 1; or 0 if none does.
    pub(crate) header: Option<usize>,
    /// The columns' names, for a file that has no header.
    pub(crate) columns: Vec<String>,
    /// Further spellings of the missing value, such as `NA`.
    pub(crate) missing: Vec<String>,
    /// What becomes of a row that has too few cells. Without this it is an error.
    pub(crate) short_rows: Option<ShortRows>,
    /// The field of a JSON document that holds the list of rows.
    pub(crate) records: Option<String>,
    /// The lists in each JSON object whose elements are the rows.
    pub(crate) unroll: Vec<String>,
    pub(crate) expected: Expected,
    /// No profile says yet where the rows are, so the reader may look further for them.
    pub(crate) drafting: bool,
}

/// The columns that the profile reads. A JSON file has no header to say which it could have.
#[derive(Clone, Debug, Default)]
#[cfg_attr(not(feature = "import"), expect(dead_code))]
pub(crate) struct Expected {
    pub(crate) columns: Vec<String>,
    /// Those that hold what the player did.
    pub(crate) acting: Vec<String>,
    /// Those that may be a list, read as one value: all but the buttons.
    pub(crate) values: Vec<String>,
}

/// They follow from the rest of the profile, and make no two forms differ.
impl PartialEq for Expected {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// What to do with a row that has fewer cells than the header.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum ShortRows {
    /// The absent cells are missing values.
    Fill,
    /// The row is left out.
    Skip,
}

impl Form {
    pub(crate) const KEYS: &[&str] = &[
        "delimiter",
        "decimal",
        "encoding",
        "header",
        "columns",
        "missing",
        "short_rows",
        "records",
        "unroll",
    ];

    /// Has a file that names no columns of its own give those that another profile reads, too.
    #[cfg(feature = "tools")]
    pub(crate) fn expect_also(&mut self, other: &Self) {
        let (ours, theirs) = (&mut self.expected, &other.expected);
        for (own, more) in [(&mut ours.columns, &theirs.columns), (&mut ours.values, &theirs.values)] {
            let new: Vec<String> = more.iter().filter(|name| !own.contains(name)).cloned().collect();
            own.extend(new);
        }
    }

    pub(crate) fn read(section: Section) -> Result<Self> {
        let short_rows = [("fill", ShortRows::Fill), ("skip", ShortRows::Skip)];
        Ok(Self {
            delimiter: section.optional("delimiter", read_delimiter)?,
            decimal: section.optional("decimal", |entry| entry.choice(&[(".", b'.'), (",", b',')]))?,
            encoding: section.optional("encoding", read_encoding)?,
            header: section.optional("header", |entry| entry.whole(0, 1_000_000))?,
            columns: section.each("columns", Entry::string)?,
            missing: section.each("missing", Entry::scalar)?,
            short_rows: section.optional("short_rows", |entry| entry.choice(&short_rows))?,
            records: section.optional("records", Entry::string)?,
            unroll: section.each("unroll", Entry::string)?,
            ..Self::default()
        })
    }
}

fn read_delimiter(entry: Entry) -> Result<u8> {
    match entry.text()?.as_bytes() {
        b"tab" | b"\t" | b"\\t" => Ok(b'\t'),
        &[mark] if mark == b' ' || (mark.is_ascii_punctuation() && mark != b'"') => Ok(mark),
        _ => Err(entry.error("`delimiter` must be \"tab\" or one mark, such as \",\" or \";\"")),
    }
}

fn read_encoding(entry: Entry) -> Result<&'static Encoding> {
    let label = entry.text()?;
    Encoding::for_label_no_replacement(label.as_bytes()).ok_or_else(|| {
        let known = "utf-8, utf-16le, windows-1252, windows-1251, shift_jis, gbk and euc-kr";
        entry
            .error(format!("there is no encoding `{}`; among the choices are {known}", words::excerpt(label)))
    })
}
