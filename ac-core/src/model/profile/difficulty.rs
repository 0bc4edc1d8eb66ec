//! How much worse than its trainer an agent plays.

use super::Style;
use super::section::Section;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits;

pub(super) const KEYS: [&str; 2] = ["reaction", "mistakes"];

/// A reaction time and a rate of mistakes. The default has neither.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Difficulty {
    reaction: u32,
    mistakes: f64,
}

impl Difficulty {
    /// It fails unless `reaction` is at most [`limits::REACTION`], and `mistakes` is from 0 to 1.
    pub fn new(reaction: u32, mistakes: f64) -> Result<Self> {
        let cause = if reaction > limits::REACTION {
            format!("`reaction` must be from 0 to {}", limits::REACTION)
        } else if !(0.0..=1.0).contains(&mistakes) {
            "`mistakes` must be from 0 to 1".to_owned()
        } else {
            return Ok(Self { reaction, mistakes });
        };
        Err(Error::new(ErrorKind::Argument, cause))
    }

    /// The agent sees the game as it was this many rows ago. What it has done itself, it knows at once.
    pub fn reaction(self) -> u32 {
        self.reaction
    }

    /// The share of its decisions in which it passes over the likeliest action, for another that its trainer chose.
    pub fn mistakes(self) -> f64 {
        self.mistakes
    }

    #[inline]
    pub(super) fn overridden_by(self, style: &Style) -> Self {
        Self {
            reaction: style.reaction.unwrap_or(self.reaction),
            mistakes: style.mistakes.unwrap_or(self.mistakes),
        }
    }

    pub(super) fn read(section: Section) -> Result<Self> {
        let reaction = section.optional("reaction", |entry| entry.whole(0, limits::REACTION as usize))?;
        let reaction = reaction.unwrap_or(0) as u32;
        match section.get("mistakes") {
            Some(entry) => Self::new(reaction, entry.number()?).map_err(|error| entry.error(&error.cause)),
            None => Ok(Self { reaction, mistakes: 0.0 }),
        }
    }
}
