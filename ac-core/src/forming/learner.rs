//! Learning one recording, row by row.

use std::{collections::BTreeMap, sync::Arc};

use serde::Serialize;

use super::{Advance, Binding, Lanes, Stepper, mirror::Reflector, stepper::Skip};
use crate::{
    Columns, Knowledge, Origin, Profile, RecordingHash, Result, Row,
    knowledge::{Code, Record, Track, Vocabulary, Weight},
    limits,
};

/// The trainer of steps that name none.
const DEFAULT_TRAINER: &str = "default";

/// What became of a recording's rows: `used` and the `skipped` add up to `rows`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct RowAccount {
    /// Data rows read.
    pub rows: usize,
    /// Those that are part of a step.
    pub used: usize,
    /// The rest, counted by the reason.
    pub skipped: BTreeMap<String, usize>,
}

/// What was learned from one recording.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Learned {
    /// Its steps.
    pub knowledge: Knowledge,
    /// What became of its rows.
    pub account: RowAccount,
    /// What it is known by.
    pub hash: RecordingHash,
}

/// Where an [`Observer`] puts the steps that it forms. Tracks are numbered as they appear.
pub(crate) trait Sink {
    fn vocabulary(&mut self) -> &mut Vocabulary;

    /// A step is over. Its outcome is `None` at the end of its take.
    fn finished(&mut self, track: usize, record: Record, situation: &[Code], outcome: Option<&[Code]>);
}

/// Turns rows into finished steps, for a file or for a player who is being watched.
#[derive(Clone, Debug)]
pub(crate) struct Observer {
    pub(crate) binding: Binding,
    pub(crate) lanes: Lanes,
    reflector: Option<Reflector>,
    trainer: Option<String>,
    /// For each lane the player, and if there is a mirror their image after them.
    players: Vec<Player>,
    /// Each track's trainer and view, with how many takes it has begun.
    tracks: Vec<(String, String, u32)>,
    track_numbers: BTreeMap<(String, String), usize>,
    next: Vec<Code>,
}

#[derive(Clone, Debug)]
struct Player {
    stepper: Stepper,
    /// The running step and its track.
    running: Option<(usize, Record)>,
    situation: Vec<Code>,
}

impl Player {
    fn finish(&mut self, outcome: Option<&[Code]>, sink: &mut impl Sink) -> Option<(usize, u32)> {
        let (track, record) = self.running.take()?;
        sink.finished(track, Record { ends_take: outcome.is_none(), ..record }, &self.situation, outcome);
        Some((track, record.take))
    }
}

impl Observer {
    pub(crate) fn new(profile: &Profile, columns: &Columns, trainer: Option<&str>) -> Result<Self> {
        let binding = Binding::new(profile, columns)?;
        let mirror = profile.recording().mirror.as_ref();
        Ok(Self {
            reflector: mirror.map(|mirror| Reflector::new(mirror, &binding)).transpose()?,
            binding,
            lanes: Lanes::default(),
            trainer: trainer.map(str::to_owned),
            players: Vec::new(),
            tracks: Vec::new(),
            track_numbers: BTreeMap::new(),
            next: Vec::new(),
        })
    }

    #[inline]
    pub(crate) fn push(&mut self, row: &Row, sink: &mut impl Sink) -> Result<Advance> {
        let (number, lane) = self.lanes.admit(&self.binding, row)?;
        let Some(lane) = lane else { return Ok(Advance::Skipped(Skip::OtherPlayer)) };
        let Some(mut reflector) = self.reflector.take() else {
            return self.advance(lane, row, number, false, sink);
        };
        let advance = self.advance(2 * lane, row, number, false, sink).and_then(|advance| {
            self.advance(2 * lane + 1, reflector.reflect(row), number, true, sink).map(|_| advance)
        });
        self.reflector = Some(reflector);
        advance
    }

    #[inline]
    fn advance(
        &mut self,
        who: usize,
        row: &Row,
        number: u32,
        mirrored: bool,
        sink: &mut impl Sink,
    ) -> Result<Advance> {
        while self.players.len() <= who {
            self.players.push(Player {
                stepper: Stepper::new(&self.binding),
                running: None,
                situation: Vec::new(),
            });
        }
        let player = &mut self.players[who];
        if player.stepper.enter(&self.binding, row) {
            player.finish(None, sink);
        }
        let waited = self.binding.is_waited(row);
        let advance = player.stepper.push(&mut self.binding, row, waited)?;
        if advance == Advance::Began || self.binding.looks_back() {
            self.lanes.remember(&self.binding, row)?;
        }
        match (advance, &mut player.running) {
            (Advance::Began, _) => self.begin(who, row, number, mirrored, sink)?,
            (Advance::Continued, Some((_, record))) => record.duration = player.stepper.duration(),
            _ => {}
        }
        Ok(advance)
    }

    fn begin(
        &mut self,
        who: usize,
        row: &Row,
        number: u32,
        mirrored: bool,
        sink: &mut impl Sink,
    ) -> Result<()> {
        let action = self.lanes.action_code(&mut self.binding, row, sink.vocabulary())?;
        self.next.clear();
        self.lanes.encode(self.players[who].stepper.situation(), sink.vocabulary(), &mut self.next)?;
        let (track, take) = match self.players[who].finish(Some(&self.next), sink) {
            Some(same) => same,
            None => self.begin_take(row, mirrored)?,
        };
        let player = &mut self.players[who];
        std::mem::swap(&mut player.situation, &mut self.next);
        let (duration, time) = (player.stepper.duration(), self.binding.time(row).unwrap_or(number.into()));
        let record = Record {
            slot: 0,
            row: number,
            take,
            duration,
            weight: Weight::ONE,
            time,
            action,
            ends_take: false,
        };
        player.running = Some((track, record));
        Ok(())
    }

    /// The track and the number of a take that begins on this row.
    fn begin_take(&mut self, row: &Row, mirrored: bool) -> Result<(usize, u32)> {
        let named = |column: Option<usize>| {
            column
                .map(|column| row.cell(column))
                .filter(|cell| !cell.is_missing())
                .map(|cell| cell.name().into_owned())
        };
        let player = named(self.binding.player);
        let trainer = named(self.binding.trainer).or(self.trainer.clone()).or(player.clone());
        let swapped = !self.binding.profile.recording().swap.is_empty();
        let view = [
            player.map(|name| format!("player {name}")),
            swapped.then(|| "swapped".to_owned()),
            mirrored.then(|| "mirrored".to_owned()),
        ];
        let view = view.into_iter().flatten().collect::<Vec<_>>().join(", ");
        let key = (trainer.unwrap_or_else(|| DEFAULT_TRAINER.to_owned()), view);
        if self.tracks.len() >= limits::DISTINCT_VALUES && !self.track_numbers.contains_key(&key) {
            return Err(limits::too_many_values("the `trainer` column"));
        }
        let track = *self.track_numbers.entry(key).or_insert_with_key(|(trainer, view)| {
            self.tracks.push((trainer.clone(), view.clone(), 0));
            self.tracks.len() - 1
        });
        self.tracks[track].2 += 1;
        Ok((track, self.tracks[track].2 - 1))
    }

    /// Ends every player's take.
    pub(crate) fn end_take(&mut self, sink: &mut impl Sink) {
        for player in &mut self.players {
            player.finish(None, sink);
            player.stepper.end_take();
        }
    }

    /// Where a track's steps come from, given the rows so far.
    pub(crate) fn origin(&self, track: usize, recording: &str) -> Origin {
        let (trainer, view, _) = self.tracks[track].clone();
        let (hash, rows) = (self.lanes.hash(), self.lanes.rows());
        Origin { trainer, recording: recording.to_owned(), hash, view, rows, authored: false }
    }
}

/// Learns one recording from its rows. [`Knowledge::merge`] joins the results of several.
///
/// ```
/// use ac_core::{Columns, Learner, Profile, Row};
///
/// let profile = Profile::parse("recording.action = 'move'\n[[attribute]]\nname = 'pose'")?;
/// let mut row = Row::new(&Columns::new(["pose", "move"]));
/// let mut learner = Learner::new(&profile, row.columns(), "sparring", Some("coach"))?;
/// for (pose, action) in [("stand", "jab"), ("stand", "jab"), ("punch", "block")] {
///     row.set_text(0, pose);
///     row.set_text(1, action);
///     learner.push(&row)?;
/// }
/// let knowledge = learner.finish()?.knowledge;
/// let steps: Vec<_> = knowledge.steps().map(|step| (step.action(), step.duration())).collect();
/// assert_eq!(steps, [("jab", 2), ("block", 1)]);
/// # Ok::<(), ac_core::Error>(())
/// ```
#[derive(Debug)]
pub struct Learner {
    observer: Observer,
    recording: String,
    store: Store,
    skips: BTreeMap<Skip, usize>,
    account: RowAccount,
}

#[derive(Debug)]
struct Store {
    vocabulary: Vocabulary,
    tracks: Vec<crate::knowledge::TrackBuilder>,
}

impl Sink for Store {
    fn vocabulary(&mut self) -> &mut Vocabulary {
        &mut self.vocabulary
    }

    fn finished(&mut self, track: usize, record: Record, situation: &[Code], outcome: Option<&[Code]>) {
        if self.tracks.len() <= track {
            self.tracks.resize_with(track + 1, Default::default);
        }
        self.tracks[track].push(record, true, situation, outcome);
    }
}

impl Learner {
    /// `recording` is the name that steps will give as their origin, usually a file's.
    /// `trainer` holds unless the profile names a column for it.
    pub fn new(profile: &Profile, columns: &Columns, recording: &str, trainer: Option<&str>) -> Result<Self> {
        Ok(Self {
            observer: Observer::new(profile, columns, trainer)?,
            recording: recording.to_owned(),
            store: Store { vocabulary: Vocabulary::new(profile), tracks: Vec::new() },
            skips: BTreeMap::new(),
            account: RowAccount::default(),
        })
    }

    /// Takes in the next row. An error names the column; the caller knows the file and the line.
    #[inline]
    pub fn push(&mut self, row: &Row) -> Result<()> {
        self.account.rows += 1;
        match self.observer.push(row, &mut self.store)? {
            Advance::Skipped(skip) => *self.skips.entry(skip).or_default() += 1,
            _ => self.account.used += 1,
        }
        Ok(())
    }

    /// Accounts for a row that could not be read. It takes no row number.
    pub fn skip(&mut self, reason: &str) {
        self.account.rows += 1;
        *self.account.skipped.entry(reason.to_owned()).or_default() += 1;
    }

    /// Makes the next row start a take, whatever its columns say.
    pub fn end_take(&mut self) {
        self.observer.end_take(&mut self.store);
    }

    /// Ends the recording.
    pub fn finish(mut self) -> Result<Learned> {
        self.end_take();
        let profile = &self.observer.binding.profile;
        for (skip, rows) in self.skips {
            let reason = match skip {
                Skip::Waited => "the agent was waiting".to_owned(),
                Skip::NoAction => "the action is empty".to_owned(),
                Skip::NoEarlierState => "the state before it was not logged".to_owned(),
                Skip::OtherPlayer => "not one of `players`".to_owned(),
                Skip::Condition(place) => format!("`skip` selects {}", profile.recording().skip[place]),
            };
            *self.account.skipped.entry(reason).or_default() += rows;
        }
        let tracks = self.store.tracks.into_iter().enumerate();
        let tracks: Vec<Track> =
            tracks.map(|(n, track)| track.finish(self.observer.origin(n, &self.recording))).collect();
        let knowledge =
            Knowledge::assemble(profile.clone(), Arc::new(self.store.vocabulary), tracks, Vec::new())?;
        Ok(Learned { knowledge, account: self.account, hash: self.observer.lanes.hash() })
    }
}
