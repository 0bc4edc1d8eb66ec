//! Agents that change while they fight: by forgetting, and by reward.

use ac_core::{Knowledge, Result, ScriptBuilder, compare::Style};
use rayon::prelude::*;
use serde::Serialize;

use super::{Purpose, Settings, likeness, pooled, samples};
use crate::boxing::{Adaptation, Boxer, Fight, Tally, columns, game::Side, profile};

/// How long the opponent keeps to each style.
const STYLE_MINUTES: usize = 10;
const WINDOW_MINUTES: f64 = 2.0;
/// Fights pooled for each minute's figure, since one minute of one fight holds few pairs of actions.
const FIGHTS: u64 = 4;
/// Minutes of rewarded practice for each minute of training.
const PRACTICE: f64 = 8.0;

/// Two agents that start with nothing and learn from an opponent who boxes as `weak`, and then as `average`.
#[derive(Clone, Debug, Serialize)]
pub struct Forgetting {
    /// How long the opponent keeps to each style.
    pub style_minutes: usize,
    /// How long the forgetting agent remembers.
    pub window_minutes: f64,
    /// The forgetting agent, in each minute after the change.
    pub forgets: Vec<Minute>,
    /// The agent that keeps everything, likewise.
    pub keeps: Vec<Minute>,
}

/// The similarity of an agent's style in one minute to its opponent's two styles.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Minute {
    /// To the style before the change.
    pub old: f64,
    /// To the style after it.
    pub new: f64,
}

/// The `average` agent before and after practice in which it is rewarded for damage dealt, less damage taken.
#[derive(Clone, Debug, Serialize)]
pub struct Reward {
    /// How long it practised against `builtin`.
    pub practice_minutes: f64,
    /// The agent against `builtin` afterwards, with its weights fixed.
    pub agent: Tally,
    /// The similarity of its style to its trainer's afterwards.
    pub similarity: f64,
}

pub(super) fn forgetting(settings: &Settings, old: &Style, new: &Style) -> Result<Forgetting> {
    let curve = |window: Option<f64>| -> Result<Vec<Minute>> {
        let fight = |number| follow(settings.seed_for(Purpose::Forgetting, number), window);
        let fights: Vec<Vec<Style>> = (0..FIGHTS).into_par_iter().map(fight).collect::<Result<_>>()?;
        let minute = |minute: usize| {
            let style = pooled(fights.iter().map(|fight| &fight[minute]));
            Minute { old: style.similarity(old), new: style.similarity(new) }
        };
        Ok((0..STYLE_MINUTES).map(minute).collect())
    };
    let (forgets, keeps) = (curve(Some(WINDOW_MINUTES))?, curve(None)?);
    Ok(Forgetting { style_minutes: STYLE_MINUTES, window_minutes: WINDOW_MINUTES, forgets, keeps })
}

/// The agent's style in each minute after its opponent changes.
fn follow(seed: u64, window_minutes: Option<f64>) -> Result<Vec<Style>> {
    let profile = profile();
    let mimic = Boxer::adaptive(&Knowledge::empty(&profile), Adaptation::mimic(window_minutes));
    let mut fight = Fight::new(&mimic, &Boxer::Weak, seed)?;
    fight.play_for(STYLE_MINUTES as f64, |_| Ok(()))?;
    fight.substitute(Side::Red, &Boxer::Average)?;
    let minute = |_| {
        let mut script = ScriptBuilder::new(&profile, &columns())?;
        fight.play_for(1.0, |fight| script.push(fight.row()))?;
        Ok(Style::of(&script.finish()))
    };
    (0..STYLE_MINUTES).map(minute).collect()
}

pub(super) fn reward(settings: &Settings, knowledge: &Knowledge, trainer: &Style) -> Result<Reward> {
    let practice_minutes = settings.minutes * PRACTICE;
    let pupil = Boxer::adaptive(knowledge, Adaptation::rewarded());
    let mut fight = Fight::new(&pupil, &Boxer::Builtin, settings.seed_for(Purpose::Reward, 0))?;
    fight.play_for(practice_minutes, |_| Ok(()))?;
    let agent = Boxer::agent(&fight.driver(Side::Blue).expect("an agent has a driver").knowledge());
    let similarity = likeness(&samples(settings, &agent)?, trainer);
    Ok(Reward { practice_minutes, agent: settings.test(agent)?, similarity })
}
