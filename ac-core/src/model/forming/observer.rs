//! Turning rows into finished steps, for each player and each mirror image.

use std::{collections::BTreeMap, num::NonZeroU32};

use super::mirror::Reflector;
use super::stepper::Skip;
use super::{Advance, Binding, Keeper, Lanes, Stepper};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::row::{Columns, Row};
use crate::base::symbol::Symbol;
use crate::model::knowledge::{Code, Origin, Reading, Record, Recording, Step, Vocabulary, Weight};
use crate::model::profile::Profile;

/// The trainer of steps that name none.
pub(crate) const DEFAULT_TRAINER: &str = "default";

/// Where an [`Observer`] puts the steps that it forms. Tracks are numbered as they appear.
pub(crate) trait Sink {
    fn vocabulary(&mut self) -> &mut Vocabulary;

    fn finished(&mut self, track: usize, step: Finished);
}

/// A step that is over.
pub(crate) struct Finished<'a> {
    pub(crate) record: Record,
    pub(crate) situation: &'a [Code],
    /// `None` at the end of its take.
    pub(crate) outcome: Option<&'a [Code]>,
    pub(crate) parameters: &'a [f64],
}

/// Turns rows into finished steps, for a file or for a player who is being watched.
#[derive(Clone, Debug)]
pub(crate) struct Observer {
    pub(crate) binding: Binding,
    pub(crate) lanes: Lanes,
    reflector: Option<Reflector>,
    pub(crate) reading: Reading,
    /// `None` if the rows are not to be kept.
    pub(crate) keeper: Option<Keeper>,
    /// For each lane the player, and if there is a mirror their image after them.
    players: Vec<Player>,
    /// Each track's trainer and view, with how many takes it has begun.
    tracks: Vec<(String, String, u32)>,
    track_numbers: BTreeMap<(String, String), usize>,
    next: Vec<Code>,
    /// Some row has had an earlier time than the row before it in its take.
    pub(super) has_gone_back: bool,
    /// Whether the row in hand is part of a correction.
    pub(super) is_taught: bool,
}

#[derive(Clone, Debug)]
struct Player {
    stepper: Stepper,
    /// The running step and its track.
    running: Option<(usize, Record)>,
    situation: Vec<Code>,
    /// The time of the take's latest row that was part of a step.
    time: Option<f64>,
    parameters: Vec<f64>,
    /// If the game has just ended the take, the row before which it did so, and the take as it was.
    ended: Option<(u32, Stepper)>,
    /// The [correction](Record::correction) that the last row was part of.
    correction: Option<NonZeroU32>,
}

impl Player {
    fn finish(&mut self, outcome: Option<&[Code]>, sink: &mut impl Sink) -> Option<(usize, u32)> {
        let (track, record) = self.running.take()?;
        let record = Record { ends_take: outcome.is_none(), ..record };
        sink.finished(
            track,
            Finished { record, situation: &self.situation, outcome, parameters: &self.parameters },
        );
        Some((track, record.take))
    }
}

impl Observer {
    pub(crate) fn new(profile: &Profile, columns: &Columns, trainer: Option<&str>) -> Result<Self> {
        let binding = Binding::new(profile, columns)?;
        // Naming the default changes nothing, unless players would name their own trainers.
        let trainer = trainer.filter(|name| *name != DEFAULT_TRAINER || profile.recording.player.is_some());
        let mirror = profile.recording.mirror.as_ref();
        Ok(Self {
            reflector: mirror.map(|mirror| Reflector::new(mirror, &binding)).transpose()?,
            binding,
            lanes: Lanes::default(),
            reading: Reading { trainer: trainer.map(str::to_owned), ..Reading::default() },
            keeper: None,
            players: Vec::new(),
            tracks: Vec::new(),
            track_numbers: BTreeMap::new(),
            next: Vec::new(),
            has_gone_back: false,
            is_taught: false,
        })
    }

    /// The row is part of a correction if `corrects`, or if it is marked so.
    #[inline]
    pub(crate) fn push(&mut self, row: &Row, corrects: bool, sink: &mut impl Sink) -> Result<Advance> {
        let (number, lane) = self.lanes.admit(&self.binding, row)?;
        self.is_taught = corrects || self.binding.is_taught(row);
        let advance = self.push_in_lane(lane, row, number, sink);
        if let Some(keeper) = &mut self.keeper {
            keeper.push(row, number, self.lanes.hash());
            keeper.refused.extend(advance.is_err().then_some(number));
            if self.is_taught {
                keeper.taught.push(number..number + 1);
            }
        }
        advance
    }

    #[inline]
    fn push_in_lane(
        &mut self,
        lane: Option<usize>,
        row: &Row,
        number: u32,
        sink: &mut impl Sink,
    ) -> Result<Advance> {
        let Some(lane) = lane else { return Ok(Advance::Skipped(Skip::OtherPlayer)) };
        let Some(mut reflector) = self.reflector.take() else {
            return self.advance(lane, row, number, false, sink);
        };
        let mut advance = self.advance(2 * lane, row, number, false, sink);
        if advance.is_ok() {
            advance = self.advance(2 * lane + 1, reflector.reflect(row), number, true, sink).and(advance);
        }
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
                time: None,
                situation: Vec::new(),
                parameters: Vec::new(),
                ended: None,
                correction: None,
            });
        }
        let player = &mut self.players[who];
        // An end that the row shows by itself is not noted, so that a game and its log give the same knowledge.
        if let Some(((before, mut take), keeper)) = player.ended.take().zip(self.keeper.as_mut())
            && !take.enter(&self.binding, row)
        {
            keeper.take_ends.insert(before);
        }
        if player.stepper.enter(&self.binding, row) {
            player.finish(None, sink);
            (player.time, player.correction) = (None, None);
        }
        // No step is part correction and part play.
        if self.is_taught != player.correction.is_some() && !self.binding.is_aside(row) {
            player.correction = NonZeroU32::new(number + 1).filter(|_| self.is_taught);
            player.stepper.open = false;
        }
        let waited = self.binding.is_waited(row);
        let advance = player.stepper.push(&mut self.binding, row, waited)?;
        if let Some(time) = self.binding.time(row).filter(|_| !matches!(advance, Advance::Skipped(_))) {
            self.has_gone_back |= player.time.replace(time).is_some_and(|earlier| time < earlier);
        }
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
        player.parameters.clear();
        player.parameters.extend(self.binding.read_parameters(row));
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
            correction: player.correction,
        };
        player.running = Some((track, record));
        Ok(())
    }

    /// The track and the number of a take that begins on this row.
    fn begin_take(&mut self, row: &Row, mirrored: bool) -> Result<(usize, u32)> {
        let named = |column: Option<usize>| {
            column
                .map(|column| row.cell(column))
                .filter(|cell| cell.label_symbol() != Symbol::MISSING)
                .map(|cell| cell.name().into_owned())
        };
        let key = self.track_key(named(self.binding.trainer), named(self.binding.player), mirrored);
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
            player.ended.get_or_insert_with(|| (self.lanes.rows(), player.stepper.clone()));
            player.stepper.end_take();
        }
    }

    /// A track's trainer and view, given what the trainer's and the player's columns hold.
    fn track_key(&self, trainer: Option<String>, player: Option<String>, mirrored: bool) -> (String, String) {
        let is_session = self.binding.profile.recording.session.is_some();
        let trainer = trainer.or(self.reading.trainer.clone()).or(player.clone().filter(|_| !is_session));
        let swapped = !self.binding.profile.recording.swap.is_empty();
        let view = [
            player.map(|name| format!("{} {name}", if is_session { "session" } else { "player" })),
            swapped.then(|| "swapped".to_owned()),
            mirrored.then(|| "mirrored".to_owned()),
        ];
        let view = view.into_iter().flatten().collect::<Vec<_>>().join(", ");
        (self.reading.name_of(trainer.as_deref().unwrap_or(DEFAULT_TRAINER)).to_owned(), view)
    }

    fn origin_of(&self, (trainer, view): (String, String), recording: &str) -> Origin {
        let (hash, rows) = (self.lanes.hash(), self.lanes.rows());
        Origin { trainer, recording: recording.to_owned(), hash, view, rows, authored: false }
    }

    /// Where a track's steps come from, given the rows so far.
    pub(crate) fn origin(&self, track: usize, recording: &str) -> Origin {
        let (trainer, view, _) = self.tracks[track].clone();
        self.origin_of((trainer, view), recording)
    }

    /// The rows so far, if it keeps them and has had any.
    pub(crate) fn recording(&self, name: &str) -> Result<Option<Recording>> {
        let keeper = self.keeper.as_ref().filter(|_| self.lanes.rows() > 0);
        keeper.map(|keeper| keeper.recording(name, self.lanes.hash(), self.reading.clone())).transpose()
    }

    /// Whether a step has begun and is not over yet.
    pub(crate) fn is_running(&self, step: Step) -> bool {
        self.players.iter().filter_map(|player| player.running).any(|(track, record)| {
            let (trainer, view, _) = &self.tracks[track];
            (record.row, trainer, view) == (step.row, &step.origin.trainer, &step.origin.view)
        })
    }

    /// Whether more steps may be added to this correction.
    pub(crate) fn is_correcting(&self, correction: NonZeroU32) -> bool {
        self.players
            .iter()
            .filter_map(|player| player.running)
            .any(|(_, it)| it.correction == Some(correction))
    }

    /// Gives a trainer another name, in the tracks that have begun too.
    pub(crate) fn rename(&mut self, from: &str, to: &str) {
        self.reading.rename(from, to, &self.binding.profile);
        for (trainer, ..) in self.tracks.iter_mut().filter(|(trainer, ..)| trainer == from) {
            to.clone_into(trainer);
        }
        // If two tracks have become one, its next take comes after those of both.
        let takes = self.tracks.iter().filter(|(trainer, ..)| trainer == to).map(|(.., takes)| takes).sum();
        let is_joined = |place: usize, (trainer, view, _): &(String, String, u32)| {
            self.tracks
                .iter()
                .enumerate()
                .any(|(other, (name, own, _))| other != place && (name, own) == (trainer, view))
        };
        for place in
            Vec::from_iter((0..self.tracks.len()).filter(|&place| is_joined(place, &self.tracks[place])))
        {
            self.tracks[place].2 = takes;
        }
        let keys = self.tracks.iter().map(|(trainer, view, _)| (trainer.clone(), view.clone()));
        self.track_numbers = keys.zip(0..).collect();
    }

    /// The origin of every track that has begun.
    pub(crate) fn origins(&self, recording: &str) -> impl Iterator<Item = Origin> {
        (0..self.tracks.len()).map(move |track| self.origin(track, recording))
    }

    /// The origins that rows will have, unless a column names another trainer or a player.
    pub(crate) fn expected(&self, recording: &str) -> impl Iterator<Item = Origin> {
        let views = [false, true].into_iter().filter(|&mirrored| !mirrored || self.reflector.is_some());
        views.map(move |mirrored| self.origin_of(self.track_key(None, None, mirrored), recording))
    }

    /// Whether a take can go on under another profile. It fails if the rows do not fit that one at all.
    pub(crate) fn suits(&self, profile: &Profile) -> Result<bool> {
        let other = Self::new(profile, &self.binding.columns, None)?.binding;
        let ours = &self.binding;
        Ok(ours.shape() == other.shape() && ours.profile.recording == profile.recording)
    }

    /// Goes on under another profile. Unless that one [suits](Self::suits), the take must have been ended.
    pub(crate) fn rebind(&mut self, profile: &Profile) -> Result<()> {
        if !self.suits(profile)? {
            let Self { binding, reflector, .. } = Self::new(profile, &self.binding.columns, None)?;
            (self.binding, self.reflector) = (binding, reflector);
            self.players.clear();
        }
        Ok(())
    }

    /// Begins a new recording.
    pub(crate) fn restart(&mut self) {
        self.lanes = Lanes::default();
        self.players.clear();
        self.tracks.clear();
        self.track_numbers.clear();
    }
}
