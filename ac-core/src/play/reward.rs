//! Reward and punishment: the weights of recently used steps rise or fall, within bounds so that style survives.

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::row::Row;
use crate::base::words;
use crate::model::forming::Binding;
use crate::model::knowledge::Weight;
use crate::model::profile::Rows;
use crate::model::profile::formula::{BoundFormula, Formula};
use crate::model::selector::{BoundCondition, Condition};
use crate::play::decide::MOST_CREDITED;

/// How a reward changes weights.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rewarding {
    /// How many of the steps used last a reward reaches, from 1 to 32.
    pub reach: usize,
    /// A reward of 1 makes the last step this much heavier: 0.25 is a quarter. A reward of -1 undoes that.
    pub rate: f64,
    /// Each step before the last gets this share of the change of the one after it, from 0 to 1.
    pub decay: f64,
    /// A weight stays between its first value divided and multiplied by this.
    pub bound: f64,
}

impl Default for Rewarding {
    fn default() -> Self {
        Self { reach: 4, rate: 0.25, decay: 0.5, bound: 8.0 }
    }
}

impl Rewarding {
    pub(crate) fn check(&self) -> Result<()> {
        let faults = [
            ((1..=MOST_CREDITED).contains(&self.reach), "`reach` must be from 1 to 32"),
            (self.rate.is_finite() && self.rate > 0.0, "`rate` must be above 0"),
            ((0.0..=1.0).contains(&self.decay), "`decay` must be from 0 to 1"),
            (self.bound.is_finite() && self.bound >= 1.0, "`bound` must be at least 1"),
        ];
        faults
            .iter()
            .find(|(holds, _)| !holds)
            .map_or(Ok(()), |(_, cause)| Err(Error::new(ErrorKind::Argument, *cause)))
    }

    /// The factor for each step that a reward reaches, newest first. Plain arithmetic, so every platform agrees.
    pub(crate) fn factors(&self, reward: f64) -> impl Iterator<Item = f64> + use<> {
        let decay = self.decay;
        let changes =
            std::iter::successors(Some(self.rate * reward.abs()), move |change| Some(change * decay));
        changes
            .take(self.reach)
            .map(move |change| if reward < 0.0 { 1.0 / (1.0 + change) } else { 1.0 + change })
    }

    pub(crate) fn applied(&self, weight: Weight, first: Weight, factor: f64) -> Weight {
        weight.times(factor).0.clamp(first.times(1.0 / self.bound).0, first.times(self.bound).0)
    }
}

/// Where a recording's rewards are.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Reward {
    /// This column holds each row's reward. Empty is 0.
    Column(String),
    /// This column, or this arithmetic on columns, is a running total within a take. A row earns what it adds.
    Score(String),
    /// A row earns `amount` when it meets a condition. In frames, a run of such rows earns it once.
    When {
        /// A selector whose fields are the recording's columns.
        condition: String,
        /// The reward, or below 0 the punishment.
        amount: f64,
    },
}

#[derive(Clone, Debug)]
pub(crate) enum BoundReward {
    Column(usize),
    Score { formula: BoundFormula, total: f64 },
    When { condition: BoundCondition, amount: f64, once_a_run: bool, held: bool },
}

impl Reward {
    pub(crate) fn bind(&self, binding: &Binding) -> Result<BoundReward> {
        Ok(match self {
            Self::Column(name) => BoundReward::Column(binding.named.require(name)?),
            Self::Score(text) => {
                BoundReward::Score { formula: Formula::parse(text)?.bind(&binding.named)?, total: 0.0 }
            }
            Self::When { condition, amount } => BoundReward::When {
                condition: Condition::parse(condition)?.bind(&binding.named)?,
                amount: *amount,
                once_a_run: binding.profile.recording.rows == Rows::Frames,
                held: false,
            },
        })
    }
}

impl BoundReward {
    pub(crate) fn begin_take(&mut self) {
        if let Self::Score { total, .. } = self {
            *total = 0.0;
        }
    }

    pub(crate) fn amount(&mut self, row: &Row) -> Result<f64> {
        match self {
            Self::Column(column) => Ok(number_in(row, *column)?.unwrap_or(0.0)),
            Self::Score { formula, total } => {
                let now = match formula.column() {
                    Some(column) => number_in(row, column)?,
                    None => Some(formula.evaluate(row)).filter(|now| now.is_finite()),
                };
                Ok(now.map_or(0.0, |now| now - std::mem::replace(total, now)))
            }
            Self::When { condition, amount, once_a_run, held } => {
                let was_held = std::mem::replace(held, condition.holds(row));
                Ok(if *held && !(was_held && *once_a_run) { *amount } else { 0.0 })
            }
        }
    }
}

/// `None` if the cell is empty.
fn number_in(row: &Row, column: usize) -> Result<Option<f64>> {
    let cell = row.cell(column);
    let number = cell.number().filter(|amount| amount.is_finite());
    if number.is_some() || cell.is_missing() {
        return Ok(number);
    }
    let cause = format!("`{}` is not a number, which a reward needs", words::excerpt(&cell.name()));
    Err(Error::new(ErrorKind::Recording, cause).at(format_args!("column `{}`", row.columns().name(column))))
}
