//! A recording as the moments at which an agent is asked.

use std::sync::Arc;

use super::marks::{GameRules, MarkColumns, Request};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::row::{Columns, Row};
use crate::base::symbol::Symbol;
use crate::model::forming::{Advance, Binding, DEFAULT_TRAINER, Lanes, Stepper};
use crate::model::knowledge::{Code, RecordingHash, Situation, Vocabulary};
use crate::model::profile::Profile;
use crate::model::selector::{Facts, Selector};
use crate::play::decide::Sight;
use crate::play::reward::{BoundReward, Reward};

/// The first row of a step or, in an agent's recording, a row on which it was asked.
#[derive(Clone, Debug)]
pub struct Moment {
    /// The data row, counted from 0.
    pub row: u32,
    /// Its take's number in the recording, counted from 0.
    pub take: u32,
    /// The time column's value, or else the row.
    pub time: f64,
    /// What was really done. `None` if the row forms no step, as when the agent waited.
    pub action: Option<String>,
    /// Whether a step begins here. An agent that chooses an action again only makes its step longer.
    pub begins_step: bool,
    /// That step's duration, or 0.
    pub duration: u32,
    /// What the agent answered, if this is an agent's recording and it was asked here.
    pub request: Option<Request>,
    /// The rewards from this row until the next moment: see [`ScriptBuilder::reward`].
    pub reward: f64,
    /// The row's value for each axis, NaN where there is none.
    pub(super) axes: Box<[f64]>,
    /// The situation as it really was, if the agent saw an earlier one.
    pub(super) undelayed: Option<Box<[Symbol]>>,
    slot: usize,
    /// Who played, if a column says so.
    pub(super) trainer: Option<Arc<str>>,
    player: Option<Arc<str>>,
    pub(super) rules: Option<Box<GameRules>>,
}

/// A recording made ready to follow. It depends only on the profile's attributes, and cloning is cheap.
#[derive(Clone, Debug)]
pub struct Script {
    /// The profile that it was read with.
    pub profile: Profile,
    vocabulary: Arc<Vocabulary>,
    situations: Arc<[Code]>,
    /// The moments, take by take.
    pub moments: Arc<[Moment]>,
    /// What the recording is known by.
    pub hash: RecordingHash,
    /// How many data rows the recording has.
    pub rows: usize,
    recording: String,
    trainer: Option<String>,
}

/// Its methods panic on a moment or an attribute that it does not have.
impl Script {
    /// The same recording with only some of its moments.
    #[cfg(feature = "tools")]
    pub(crate) fn only(&self, keep: impl Fn(&Moment) -> bool) -> Self {
        if self.moments.iter().all(&keep) {
            return self.clone();
        }
        Self { moments: self.moments.iter().filter(|moment| keep(moment)).cloned().collect(), ..self.clone() }
    }

    /// The moment that a data row belongs to: the latest at or before it, or else the first.
    pub fn moment_at(&self, row: usize) -> Result<usize> {
        let rows = self.moments.iter().map(|moment| moment.row as usize).zip(0..);
        let cause = match rows.clone().filter(|&(start, _)| start <= row).max().or(rows.min()) {
            Some((_, moment)) if row < self.rows => return Ok(moment),
            Some(_) => format!("there is no row {row}; data rows run from 0 to {}", self.rows - 1),
            None => "no row forms a step".to_owned(),
        };
        Err(Error::new(ErrorKind::Argument, cause))
    }

    /// A moment's situation. Its codes are the script's own, and no knowledge's.
    pub fn situation(&self, moment: usize) -> Situation<'_> {
        let width = self.vocabulary.attributes.len();
        Situation {
            vocabulary: &self.vocabulary,
            codes: &self.situations[self.moments[moment].slot * width..][..width],
        }
    }

    /// Whether a selector picks the moment. `now.` means its situation. Its trainer is the one that learning would give.
    pub fn selects(&self, moment: usize, selector: &Selector) -> bool {
        let Moment { trainer, player, .. } = &self.moments[moment];
        let trainer = trainer.as_deref().or(self.trainer.as_deref()).or(player.as_deref());
        self.selects_as(moment, selector, trainer.unwrap_or(DEFAULT_TRAINER))
    }

    pub(super) fn selects_as(&self, moment: usize, selector: &Selector, trainer: &str) -> bool {
        let Moment { row, take, time, ref action, duration, .. } = self.moments[moment];
        let symbols = |moment: usize| self.situation(moment).symbols().collect::<Vec<_>>();
        let later =
            self.moments.iter().enumerate().skip(moment + 1).take_while(|(_, next)| next.take == take);
        let outcome = later.filter(|(_, next)| next.begins_step).map(|(next, _)| symbols(next)).next();
        let action = action.as_deref();
        selector.holds_of(&Facts {
            situation: &symbols(moment),
            outcome: outcome.as_deref(),
            action,
            row,
            time,
            duration,
            trainer,
            recording: &self.recording,
        })
    }
}

/// Makes a [`Script`] from a recording's rows.
#[derive(Clone, Debug)]
pub struct ScriptBuilder {
    binding: Binding,
    marks: Option<MarkColumns>,
    lanes: Lanes,
    players: Vec<Player>,
    rewards: Vec<BoundReward>,
    takes: u32,
    vocabulary: Vocabulary,
    situations: Vec<Code>,
    moments: Vec<Moment>,
    recording: String,
    trainer: Option<String>,
}

#[derive(Clone, Debug)]
struct Player {
    stepper: Stepper,
    sight: Sight,
    rewards: Vec<BoundReward>,
    /// The places of the take's latest moment, and of its latest step's.
    moment: Option<usize>,
    step: Option<usize>,
}

impl ScriptBuilder {
    /// For rows with these columns.
    pub fn new(profile: &Profile, columns: &Columns) -> Result<Self> {
        Ok(Self {
            binding: Binding::new(profile, columns)?,
            marks: MarkColumns::find(columns),
            lanes: Lanes::default(),
            players: Vec::new(),
            rewards: Vec::new(),
            takes: 0,
            vocabulary: Vocabulary::new(profile),
            situations: Vec::new(),
            moments: Vec::new(),
            recording: String::new(),
            trainer: None,
        })
    }

    /// Gives the names that `recording` and `trainer` in a selector are held against, as for a [`Learner`](crate::Learner).
    #[cfg(feature = "import")]
    pub(crate) fn origin(&mut self, recording: &str, trainer: Option<&str>) {
        recording.clone_into(&mut self.recording);
        self.trainer = trainer.map(str::to_owned);
    }

    /// Has the moments hold these rewards, for [`reinforce`](crate::reinforce). Call it before the first row.
    pub fn reward(&mut self, rewards: &[Reward]) -> Result<()> {
        self.rewards = rewards.iter().map(|reward| reward.bind(&self.binding)).collect::<Result<_>>()?;
        Ok(())
    }

    /// Takes in the next row. An error names the column; the caller knows the file and the line.
    #[inline]
    pub fn push(&mut self, row: &Row) -> Result<()> {
        let (number, Some(lane)) = self.lanes.admit(&self.binding, row)? else { return Ok(()) };
        if lane == self.players.len() {
            let (stepper, rewards) = (Stepper::new(&self.binding), self.rewards.clone());
            self.players.push(Player { stepper, sight: Sight::default(), rewards, moment: None, step: None });
        }
        let player = &mut self.players[lane];
        if player.stepper.enter(&self.binding, row) {
            (player.moment, player.step) = (None, None);
            player.sight.clear();
            player.rewards.iter_mut().for_each(BoundReward::begin_take);
        }
        let request = self.marks.map(|marks| marks.request(row)).transpose()?.flatten();
        let reaction = self.marks.map_or(Ok(0), |marks| marks.reaction(row))?;
        let mut asked = request.is_some().then(|| player.stepper.peek(&self.binding, row).to_vec());
        let undelayed = asked.as_deref().filter(|_| reaction > 0).map(Box::from);
        if let Some(seen) = &mut asked {
            player.sight.delay(&self.binding.profile, reaction, seen);
        } else if reaction > 0 {
            player.stepper.peek(&self.binding, row);
        }
        let waited = self.binding.is_waited(row);
        let advance = player.stepper.push(&mut self.binding, row, waited)?;
        player.sight.push(&self.binding.profile, reaction, player.stepper.peeked());
        let is_moment = advance == Advance::Began || asked.is_some();
        if is_moment || reaction > 0 || self.binding.looks_back() {
            self.lanes.remember(&self.binding, row)?;
        }
        if is_moment {
            let situation = asked.as_deref().unwrap_or(player.stepper.situation());
            self.lanes.encode(situation, &mut self.vocabulary, &mut self.situations)?;
            self.add_moment(lane, row, number, advance, request)?;
            self.moments.last_mut().into_iter().for_each(|moment| moment.undelayed.clone_from(&undelayed));
        }
        let player = &mut self.players[lane];
        if let Some(step) = player.step {
            self.moments[step].duration = player.stepper.duration();
        }
        for reward in &mut player.rewards {
            let amount = reward.amount(row)?;
            player.moment.into_iter().for_each(|moment| self.moments[moment].reward += amount);
        }
        Ok(())
    }

    fn add_moment(
        &mut self,
        lane: usize,
        row: &Row,
        number: u32,
        advance: Advance,
        request: Option<Request>,
    ) -> Result<()> {
        let action = match advance {
            Advance::Skipped(_) => None,
            _ => Some(self.lanes.action_code(&mut self.binding, row, &mut self.vocabulary)?),
        };
        let (player, slot, begins_step) =
            (&mut self.players[lane], self.moments.len(), advance == Advance::Began);
        self.takes += u32::from(player.moment.is_none());
        // Neither changes within a take.
        let (trainer, who) = match player.moment.map(|earlier| &self.moments[earlier]) {
            Some(earlier) => (earlier.trainer.clone(), earlier.player.clone()),
            None => (name_in(row, self.binding.trainer), name_in(row, self.binding.player)),
        };
        self.moments.push(Moment {
            row: number,
            take: player.moment.map_or(self.takes - 1, |earlier| self.moments[earlier].take),
            time: self.binding.time(row).unwrap_or(number.into()),
            action: action.map(|action| self.vocabulary.actions.name(action).to_owned()),
            begins_step,
            duration: 0,
            request,
            reward: 0.0,
            axes: self.binding.read_parameters(row).take(self.binding.profile.recording.axes.len()).collect(),
            undelayed: None,
            slot,
            trainer,
            player: who,
            rules: self.marks.map(|marks| marks.rules(row)).transpose()?.flatten(),
        });
        player.moment = Some(slot);
        player.step = begins_step.then_some(slot).or(player.step);
        Ok(())
    }

    /// Ends the recording.
    pub fn finish(mut self) -> Script {
        // Interleaved players' takes are told one after another.
        self.moments.sort_by_key(|moment| moment.take);
        Script {
            profile: self.binding.profile,
            vocabulary: Arc::new(self.vocabulary),
            situations: self.situations.into(),
            moments: self.moments.into(),
            hash: self.lanes.hash(),
            rows: self.lanes.rows() as usize,
            recording: self.recording,
            trainer: self.trainer,
        }
    }
}

fn name_in(row: &Row, column: Option<usize>) -> Option<Arc<str>> {
    let cell = row.cell(column?);
    (!cell.is_missing()).then(|| cell.name().into())
}
