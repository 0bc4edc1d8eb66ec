//! A trace as text, for an engine's log or overlay.

use std::{collections::BTreeMap, fmt};

use ac_core::{Answer, Fate, LevelStatus, LevelTrace, Profile, Search, Trace, words};

pub(crate) struct Explained<'a> {
    pub(crate) answer: Answer<'a>,
    pub(crate) trace: Trace,
    pub(crate) profile: &'a Profile,
}

impl fmt::Display for Explained<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let frames = |frames: u32| words::count(frames as usize, "frame");
        match self.answer {
            Answer::Act { action, duration, level } => {
                writeln!(f, "{action} for {}, from level {level}", frames(duration))?;
            }
            Answer::Wait { frames: wait, level } => {
                writeln!(f, "wait for {}, from level {level}", frames(wait))?;
            }
            Answer::NoAnswer => writeln!(f, "no answer")?,
        }
        self.trace.levels.iter().try_for_each(|level| self.write_level(f, level))
    }
}

impl Explained<'_> {
    fn write_level(&self, f: &mut fmt::Formatter<'_>, level: &LevelTrace) -> fmt::Result {
        let won = self.trace.winner == Some(level.level);
        let status = match level.status {
            LevelStatus::Answers if won => "answers",
            LevelStatus::Answers => "would answer",
            LevelStatus::Waits if won => "waits",
            LevelStatus::Waits => "would wait",
            LevelStatus::NoChain => "no chain",
            LevelStatus::NoMatch => "no step matches",
            LevelStatus::AllRejected => "every step is rejected",
            LevelStatus::TooFew => "too few steps",
            _ => "passed over",
        };
        writeln!(f, "level {}: {status}", level.level)?;
        let mut fates = BTreeMap::<String, Vec<u32>>::new();
        for candidate in &level.candidates {
            fates.entry(self.fate(candidate.fate)).or_default().push(candidate.cost);
        }
        let has_costs = matches!(self.profile.confidence()[level.level.index()].search, Search::Nearest(_));
        for (fate, costs) in fates {
            write!(f, "  {} {fate}", words::count(costs.len(), "step"))?;
            match costs.iter().min().zip(costs.iter().max()).filter(|_| has_costs) {
                Some((least, most)) if least == most => writeln!(f, ", costing {least}")?,
                Some((least, most)) => writeln!(f, ", costing {least} to {most}")?,
                None => writeln!(f)?,
            }
        }
        level.odds.iter().try_for_each(|(action, odds)| writeln!(f, "  {:5.1}% {action}", odds * 100.0))
    }

    fn fate(&self, fate: Fate) -> String {
        match fate {
            Fate::Kept => "kept".to_owned(),
            Fate::Illegal => "not legal now".to_owned(),
            Fate::Avoided => "passed over, to make a mistake".to_owned(),
            Fate::Rejected(filter) => format!("rejected by `{}`", self.trace.filters[filter].name),
            Fate::Dropped(filter) => format!("dropped by `{}`", self.trace.filters[filter].name),
            _ => "left".to_owned(),
        }
    }
}
