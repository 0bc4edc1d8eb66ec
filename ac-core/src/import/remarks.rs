//! What a reader notes on its way through a log.

use std::{collections::BTreeMap, path::PathBuf};

use crate::base::files;
use crate::base::warning::{Warning, WarningKind};

/// Where reading has come to, and what it passed over on the way.
#[derive(Default)]
pub(crate) struct Remarks {
    pub(super) file: PathBuf,
    /// Counted from 1; 0 before the first row.
    pub(super) line: u64,
    pub(super) skipped: BTreeMap<&'static str, usize>,
    pub(crate) warnings: Vec<Warning>,
    pub(super) settled: Settled,
}

/// Where the rows of a JSON file turned out to be, if the profile does not say and there was a choice.
#[derive(Clone, Debug, Default)]
pub(crate) struct Settled {
    pub(crate) records: Option<String>,
    pub(crate) unroll: Vec<String>,
}

impl Remarks {
    pub(super) fn skip(&mut self, reason: &'static str) {
        *self.skipped.entry(reason).or_default() += 1;
    }

    /// Warns about the current line, unless `most` warnings of this kind have been given already.
    pub(super) fn warn(&mut self, kind: WarningKind, most: usize, cause: &str) {
        if self.warnings.iter().filter(|warning| warning.kind == kind).count() < most {
            self.warn_of_file(kind, &format!("line {}: {cause}", self.line.max(1)));
        }
    }

    pub(super) fn warn_of_file(&mut self, kind: WarningKind, cause: &str) {
        self.warnings.push(Warning::new(kind, cause).in_file(&self.file));
    }

    /// Leaves out the current row, which a crash cut off.
    pub(super) fn cut_off(&mut self) {
        self.skip("cut off");
        self.warn(
            WarningKind::CutOff,
            5,
            "this row is cut off, so it is left out; the rows before it are kept",
        );
    }

    /// Warns, once, that an encoding was guessed.
    pub(super) fn encoding(&mut self, encoding: &'static encoding_rs::Encoding) {
        if self.warnings.iter().all(|warning| warning.kind != WarningKind::Encoding) {
            let warning = files::guessed(encoding, "for another, set `encoding` under [recording]");
            self.warnings.push(warning.in_file(&self.file));
        }
    }
}
