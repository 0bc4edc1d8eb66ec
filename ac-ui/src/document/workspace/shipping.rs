//! Writing the small file for a game. The document goes on as it was, with its own file.

use std::{
    fs,
    path::{Path, PathBuf},
};

use ac_core::{Backup, Error, ErrorKind, Result, words};

use super::Workspace;
use crate::kit::{Job, file_name};

pub(super) struct Shipped {
    path: PathBuf,
    steps: usize,
    bytes: u64,
    backup: Option<Backup>,
    lapsed: Vec<String>,
}

impl<N> Workspace<N> {
    pub(super) fn ship(&mut self, path: PathBuf) {
        let Some(document) = self.document() else { return };
        let (knowledge, own) = (document.knowledge().clone(), document.path().map(Path::to_owned));
        self.shipping = Some(Job::spawn(&self.ctx, move |_| {
            refuse_source(&path, own.as_deref())?;
            let backup = knowledge.shipped()?.save(&path)?;
            let bytes = fs::metadata(&path).map_err(|error| Error::io("read", &path, &error))?.len();
            let lapsed = knowledge.edits().into_iter().filter(|edit| edit.lapsed.is_some());
            let lapsed = lapsed.map(|edit| edit.to_string()).collect();
            Ok(Shipped { path, steps: knowledge.len(), bytes, backup, lapsed })
        }));
    }

    pub(super) fn finish_shipping(&mut self, Shipped { path, steps, bytes, backup, lapsed }: Shipped) {
        self.notices.report(format!(
            "Shipped {}: {} in {} kB, without the recorded rows or the history of edits. Give it to the game, and \
             go on working in {}.",
            file_name(&path),
            words::count(steps, "step"),
            words::thousands(bytes.div_ceil(1000) as usize),
            self.name()
        ));
        if let Some(backup) = backup {
            self.notices.warn(backup);
        }
        if !lapsed.is_empty() {
            self.notices
                .warn(format!("It was shipped with edits that have lapsed: {}.", words::list(lapsed)));
        }
        self.go_on();
    }
}

fn refuse_source(path: &Path, source: Option<&Path>) -> Result<()> {
    let real = |path: &Path| fs::canonicalize(path).or_else(|_| std::path::absolute(path)).ok();
    if source.is_some_and(|source| real(source) == real(path)) {
        let cause =
            "this is the open file, which would lose its rows and its history; ship under another name";
        return Err(Error::new(ErrorKind::Argument, cause).in_file(path));
    }
    Ok(())
}
