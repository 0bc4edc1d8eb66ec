//! Counting where an agent's answers come from.

use ac_core::{LevelNumber, Profile};

/// How often each confidence level answered.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize)]
pub struct Decisions {
    /// From level 1.
    pub by_level: Vec<u64>,
    /// Requests that no level answered.
    pub no_answer: u64,
}

impl Decisions {
    /// None yet, at each of the profile's levels.
    pub(crate) fn new(profile: &Profile) -> Self {
        Self { by_level: vec![0; profile.confidence.len()], no_answer: 0 }
    }

    /// All requests.
    pub fn total(&self) -> u64 {
        self.by_level.iter().sum::<u64>() + self.no_answer
    }

    /// Counts one request, given the level that answered it.
    pub(crate) fn count(&mut self, level: Option<LevelNumber>) {
        match level {
            Some(level) => {
                self.make_room_for(level.get());
                self.by_level[level.index()] += 1;
            }
            None => self.no_answer += 1,
        }
    }

    /// All of those that there are, unless there is none.
    pub(crate) fn sum(each: Vec<Option<Self>>) -> Option<Self> {
        each.into_iter().flatten().reduce(|mut all, other| {
            all.make_room_for(other.by_level.len());
            all.by_level.iter_mut().zip(other.by_level).for_each(|(sum, count)| *sum += count);
            all.no_answer += other.no_answer;
            all
        })
    }

    fn make_room_for(&mut self, levels: usize) {
        if self.by_level.len() < levels {
            self.by_level.resize(levels, 0);
        }
    }
}
