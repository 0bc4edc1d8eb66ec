//! How steps are stored: one track for each trainer's part in each recording.

use std::{fmt, num::NonZeroU32, sync::Arc};

use serde::Serialize;

use super::Code;

/// What a recording is known by: a hash of its rows' values. A renamed or re-saved copy has the same one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct RecordingHash(pub(crate) u64);

impl fmt::Display for RecordingHash {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl Serialize for RecordingHash {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// A recording as far as some row: how many rows that makes, and the hash of the whole.
pub(crate) type Extent = (u32, RecordingHash);

/// Who played some steps, and in which recording. Origins sort in the order of the steps.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct Origin {
    /// Who played.
    pub trainer: String,
    /// The recording's file name, or an authored sequence's name.
    pub recording: String,
    /// What the recording is known by.
    pub hash: RecordingHash,
    /// How the rows were read if not plainly, such as `player 2, mirrored`.
    pub view: String,
    /// How many data rows the recording has.
    pub rows: u32,
    /// Whether a designer wrote the steps by hand.
    pub authored: bool,
}

impl Origin {
    /// Whether its steps are the mirror images of what was played.
    pub fn is_mirrored(&self) -> bool {
        self.view.ends_with("mirrored")
    }

    /// What makes two tracks the same evidence. The file's name is no part of it.
    pub(crate) fn identity(&self) -> (&str, RecordingHash, &str) {
        (&self.trainer, self.hash, &self.view)
    }
}

/// A positive fixed-point number, so that every platform draws alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Weight(pub(crate) u64);

impl Weight {
    pub(crate) const ONE: Self = Self(1 << 20);
    pub(crate) const LEAST: Self = Self(1);
    pub(crate) const MOST: Self = Self(1_000_000 << 20);

    pub(crate) fn to_f64(self) -> f64 {
        self.0 as f64 / Self::ONE.0 as f64
    }

    /// The nearest weight to this one times `factor`, and whether that is one of the bounds instead.
    pub(crate) fn times(self, factor: f64) -> (Self, bool) {
        let exact = Self((self.0 as f64 * factor).round() as u64);
        let bounded = exact.clamp(Self::LEAST, Self::MOST);
        (bounded, bounded != exact)
    }
}

/// A step as it is stored.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Record {
    /// Its situation's place in the track. Its outcome is in the next place, unless it ends its take.
    pub(crate) slot: u32,
    pub(crate) row: u32,
    pub(crate) take: u32,
    pub(crate) duration: u32,
    pub(crate) weight: Weight,
    pub(crate) time: f64,
    pub(crate) action: Code,
    pub(crate) ends_take: bool,
    /// If it is part of a correction: one more than the row on which that began.
    pub(crate) correction: Option<NonZeroU32>,
}

impl Record {
    /// Removing a step leaves its slot empty, which is what cuts the chain.
    #[inline]
    pub(crate) fn follows(&self, earlier: &Self) -> bool {
        !earlier.ends_take && earlier.slot + 1 == self.slot
    }
}

/// Whether a track's steps can be made again.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Source {
    /// The knowledge has their rows, or the edit that authored them.
    Kept,
    /// They are all there is, with what edits did to them, as in a file of version 1 or 2.
    Lost,
    /// Likewise, but the knowledge that they were shipped from has the rest.
    Shipped,
}

/// One origin's steps, by row. A track whose steps are all removed stays, as its trainer is still known.
#[derive(Clone, Debug)]
pub(crate) struct Track {
    pub(crate) origin: Arc<Origin>,
    /// Situations end to end. Edits share them.
    pub(crate) situations: Arc<Vec<Code>>,
    /// For each slot, the parameters of the step that starts there. Those past its end are NaN.
    pub(crate) parameters: Arc<Vec<f64>>,
    pub(crate) records: Arc<Vec<Record>>,
    pub(crate) source: Source,
    /// If only the values that an author gave count, the attributes whose values were guessed from those.
    pub(crate) guessed: Option<Arc<[String]>>,
}

impl Track {
    pub(crate) fn is_kept(&self) -> bool {
        self.source == Source::Kept
    }

    /// Whether it has a step that is no part of a correction.
    pub(crate) fn has_play(&self) -> bool {
        self.records.iter().any(|record| record.correction.is_none())
    }

    /// Whether it has steps, and all of them are corrections.
    pub(crate) fn only_corrects(&self) -> bool {
        !self.records.is_empty() && !self.has_play()
    }

    /// The same steps with a changed origin.
    pub(crate) fn with_origin(&self, change: impl FnOnce(&mut Origin)) -> Self {
        let mut track = self.clone();
        change(Arc::make_mut(&mut track.origin));
        track
    }

    /// The step that begins on a row.
    pub(crate) fn record_at(&self, row: u32) -> Option<&Record> {
        self.records.binary_search_by_key(&row, |record| record.row).ok().map(|place| &self.records[place])
    }

    /// A track of the same origin with no steps, which fits any profile.
    pub(crate) fn emptied(&self) -> Self {
        Self { source: self.source, ..TrackBuilder::default().finish((*self.origin).clone()) }
    }
}

#[derive(Clone, Debug, Default)]
pub(crate) struct TrackBuilder {
    situations: Vec<Code>,
    parameters: Vec<f64>,
    slots: u32,
    records: Vec<Record>,
}

impl TrackBuilder {
    pub(crate) fn with_capacity(steps: usize, width: usize) -> Self {
        Self {
            situations: Vec::with_capacity(steps * width),
            records: Vec::with_capacity(steps),
            ..Self::default()
        }
    }

    /// Whether the last step has an outcome, so that another can follow it.
    pub(crate) fn is_open(&self) -> bool {
        self.records.last().is_some_and(|last| !last.ends_take)
    }

    /// `unbroken` says that no step is missing between the last one and this.
    #[inline]
    pub(crate) fn push(
        &mut self,
        record: Record,
        unbroken: bool,
        situation: &[Code],
        outcome: Option<&[Code]>,
    ) {
        if !(unbroken && self.is_open()) {
            self.situations.extend_from_slice(situation);
            self.slots += 1;
        }
        self.records.push(Record { slot: self.slots - 1, ends_take: outcome.is_none(), ..record });
        if let Some(outcome) = outcome {
            self.situations.extend_from_slice(outcome);
            self.slots += 1;
        }
    }

    /// Gives the step that was pushed last a value for each of the profile's parameters.
    #[inline]
    pub(crate) fn set_parameters(&mut self, values: &[f64]) {
        if let Some(last) = self.records.last() {
            self.parameters.resize(last.slot as usize * values.len(), f64::NAN);
            self.parameters.extend_from_slice(values);
        }
    }

    pub(crate) fn finish(mut self, origin: Origin) -> Track {
        self.situations.shrink_to_fit();
        self.records.shrink_to_fit();
        Track {
            origin: Arc::new(origin),
            situations: Arc::new(self.situations),
            parameters: Arc::new(self.parameters),
            records: Arc::new(self.records),
            source: Source::Kept,
            guessed: None,
        }
    }
}
