//! What every window of the suite needs: starting, background work, files and messages.

mod cached;
mod dialog;
mod file_dialog;
mod job;
mod notices;
pub(crate) mod shortcuts;
mod store;
pub mod terminal;
mod window;

pub use cached::Cached;
pub use dialog::{Reply, ask, buttons, modal};
pub use file_dialog::FileDialog;
pub use job::Job;
pub use notices::Notices;
pub use shortcuts::Shortcut;
pub use store::{Recent, Store};
pub use window::{dropped, launch, run};

/// How the names of recordings end.
pub const RECORDING_EXTENSIONS: &[&str] = &[
    "csv", "tsv", "tab", "txt", "log", "json", "jsonl", "ndjson", "arff", "parquet", "xlsx", "xls", "ods",
    "npz", "gz",
];

/// The last part of `path`, for titles and menus.
pub fn file_name(path: &std::path::Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// Whether the name ends in one of these extensions, in either case.
pub fn has_extension(path: &std::path::Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|found| extensions.iter().any(|wanted| found.eq_ignore_ascii_case(wanted)))
}
