//! What every window of the suite needs: starting, background work, files, messages and keeping work safe.

mod cached;
mod dialog;
mod file_dialog;
mod job;
mod notices;
mod recovery;
pub mod shortcuts;
mod store;
mod watch;
mod window;

pub use cached::Cached;
pub use dialog::{
    Conflict, Recover, Reply, Unsaved, ask_overwrite, ask_recover, ask_unsaved, buttons, modal,
};
pub use file_dialog::FileDialog;
pub use job::Job;
pub use notices::Notices;
pub use recovery::{Abandoned, Recovery};
pub use shortcuts::Shortcut;
pub use store::{Recent, Store};
pub use watch::{Stamp, Watch};
pub use window::{CloseGuard, Title, dropped, run};

/// The last part of `path`, for titles and menus.
pub fn file_name(path: &std::path::Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
