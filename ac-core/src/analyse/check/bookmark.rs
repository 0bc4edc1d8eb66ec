//! Adding an expectation about one moment to a file of them.

use std::{
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use toml_edit::{Table, value};

use super::Expectations;
use crate::base::error::Result;
use crate::base::{files, toml_list};

/// What the agent should do at one row of a recording.
#[derive(Clone, Debug, PartialEq)]
pub struct Bookmark {
    /// The expectation's name.
    pub name: String,
    /// The recording's file.
    pub recording: PathBuf,
    /// The data row, counted from 0.
    pub row: u64,
    /// A selector of actions, such as `tag = punch`.
    pub actions: String,
    /// The least and the most odds that they may have, from 0 to 1.
    pub odds: RangeInclusive<f64>,
    /// Whether the recording may match its own steps, if it was learned.
    pub include_self: bool,
}

impl Bookmark {
    fn table(&self, folder: &Path) -> Table {
        let (mut table, (at_least, at_most)) = (Table::new(), self.odds.clone().into_inner());
        table["name"] = value(&self.name);
        table["recordings"] = value(relative(&self.recording, folder));
        table["row"] = value(self.row as i64);
        if at_most == 0.0 {
            table["never"] = value(&self.actions);
        } else {
            table["choose"] = value(&self.actions);
            if at_least > 0.0 || at_most == 1.0 {
                table["at_least"] = value(at_least);
            }
            if at_most != 1.0 {
                table["at_most"] = value(at_most);
            }
        }
        if self.include_self {
            table["include_self"] = value(true);
        }
        table
    }
}

/// Adds `bookmark` at the end of the expectations `file`, which need not exist. All else in the file stays.
pub fn append_bookmark(file: &Path, bookmark: &Bookmark) -> Result<()> {
    let _turn = files::lock(file);
    let old = if file.exists() { files::read_text(file)? } else { String::new() };
    Expectations::parse(&old, file)?;
    let mut document = toml_list::parse(&old)?;
    let mut table = bookmark.table(super::folder_of(file));
    // Comments at the end of the file would otherwise move under the new table.
    if let Some(comments) = document.trailing().as_str().filter(|text| !text.trim().is_empty())
        && document.get("expect").is_none_or(|list| !list.is_value())
    {
        table.decor_mut().set_prefix(format!("{}\n\n", comments.trim_end()));
        document.set_trailing("");
    }
    toml_list::push(&mut document, "expect", table);
    let new = document.to_string();
    Expectations::parse(&new, file)?;
    files::write_atomically(file, new)
}

/// The way from `folder` to `path`, with slashes, so that a project can move to another folder or system.
fn relative(path: &Path, folder: &Path) -> String {
    let [path, folder] = [path, &folder.join(".")]
        .map(|path| path.canonicalize().or_else(|_| std::path::absolute(path)).unwrap_or(path.into()));
    let way = pathdiff::diff_paths(&path, folder).unwrap_or(path);
    way.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}
