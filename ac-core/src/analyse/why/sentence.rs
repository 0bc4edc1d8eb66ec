//! The sentence that an explanation begins with.

use std::collections::BTreeMap;

use super::{Explanation, level_name, odds_text, percent};
use crate::base::words;
use crate::model::profile::Search;
use crate::play::decide::{Fate, LevelStatus, LevelTrace};

const MISTAKE: &str = "a deliberate mistake";
const LOOP: &str = "an attempt to leave a loop";

impl Explanation {
    pub(super) fn write_sentence(&self) -> String {
        let above = &self.trace.levels[..self.winner.map_or(self.trace.levels.len(), |level| level.index())];
        let stopped: Vec<_> = above.iter().filter(|level| level.found() > 0).collect();
        let mut parts = vec![match self.trace.winning() {
            Some(level) => self.answer(level),
            None if stopped.is_empty() => "No answer: no level found a step.".to_owned(),
            None => "No answer.".to_owned(),
        }];
        parts.extend(self.trace.tipped.clone());
        if let Some(first) = stopped.first() {
            parts.push(self.what_stopped(first));
        }
        match &stopped[..] {
            [] | [_] => {}
            [_, second] => parts.push(self.what_stopped(second)),
            [_, rest @ ..] => {
                parts.push(format!("Another {} were stopped too.", words::count(rest.len(), "level")))
            }
        }
        parts.extend(
            self.trace
                .winning()
                .map_or(Vec::new(), |level| self.what_was_dropped(level, !stopped.is_empty())),
        );
        parts.extend(self.trace.role.map(|role| self.knowledge.profile().describe_role(role)));
        parts.extend(self.trace.trainer.as_ref().map(|trainer| {
            format!(
                "It was the turn of {} in the blend, so only their steps counted.",
                words::excerpt(trainer)
            )
        }));
        parts.join(" ")
    }

    fn answer(&self, level: &LevelTrace) -> String {
        let number = level.level;
        if let Search::Wait { frames } = *self.search(number) {
            return format!("wait {}, from level {number}.", words::count(frames as usize, "frame"));
        }
        let action = match level.odds.iter().find(|(action, _)| Some(action) == self.drawn_action.as_ref()) {
            Some((action, odds)) if level.odds.len() > 1 => {
                format!("{} (odds of {})", self.label(action), percent(*odds))
            }
            _ => odds_text(&level.odds, |action| self.label(action)),
        };
        if let Some(step) =
            self.drawn.filter(|_| self.trace.is_corrected).map(|id| self.knowledge.step_at(id))
        {
            let recording = words::excerpt(&step.origin.recording);
            return format!("{action}, from a correction ({recording}), which outranks every level.");
        }
        format!("{action}, from level {number} ({}).", level_name(self.knowledge.profile(), number))
    }

    /// Who took out how many of a level's steps, and with which verb, in the order that they act.
    fn losses(&self, level: &LevelTrace) -> Vec<(String, &'static str, usize)> {
        let mut counts = BTreeMap::<(bool, Option<usize>), usize>::new();
        for (&fate, count) in &level.fates {
            let cause = match fate {
                Fate::Illegal => (false, None),
                Fate::Rejected(filter) => (false, Some(filter)),
                Fate::Dropped(filter) => (true, Some(filter)),
                _ => continue,
            };
            *counts.entry(cause).or_default() += count;
        }
        let loss = |((weak, filter), count): ((bool, Option<usize>), usize)| match filter {
            Some(filter) => (self.filter_name(filter), if weak { "dropped" } else { "rejected" }, count),
            None => ("the game".to_owned(), "ruled out", count),
        };
        let detour = if self.trace.leaves_loop { LOOP } else { MISTAKE };
        let avoided = level.fates.get(&Fate::Avoided).map(|&count| (detour.to_owned(), "passed over", count));
        counts.into_iter().map(loss).chain(avoided).collect()
    }

    fn what_stopped(&self, level: &LevelTrace) -> String {
        let (found, losses) = (level.found(), self.losses(level));
        let start = format!("Level {} found {}", level.level, words::count(found, "step"));
        let needed = self.min_count(level.level);
        let each = || words::list(losses.iter().map(|(who, verb, count)| format!("{who} {verb} {count}")));
        match (level.status, &losses[..]) {
            (LevelStatus::TooFew, []) => format!("{start}, and needs {needed}."),
            (LevelStatus::TooFew, _) => format!("{start} and needs {needed}, but {}.", each()),
            (_, [(who, verb, _)]) => {
                format!("{start}, and {who} {verb} {}.", ["it", "both", "them all"][found.clamp(1, 3) - 1])
            }
            _ => format!("{start}: {}.", each()),
        }
    }

    /// After words on other levels, it must say which level it means.
    fn what_was_dropped(&self, level: &LevelTrace, name_level: bool) -> Vec<String> {
        let sentence = |(place, (who, verb, count)): (usize, (String, &str, usize))| {
            let count = if place == 0 { words::count(count, "step") } else { words::thousands(count) };
            match place == 0 && name_level {
                true => format!("At level {}, {who} {verb} {count}.", level.level),
                false if who == MISTAKE => format!("A deliberate mistake {verb} {count}."),
                false if who == LOOP => format!("An attempt to leave a loop {verb} {count}."),
                false => format!("{} {verb} {count}.", if who == "the game" { "The game" } else { &who }),
            }
        };
        self.losses(level).into_iter().enumerate().map(sentence).collect()
    }
}
