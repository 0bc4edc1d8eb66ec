//! A nearest level's keys: a confidence level that loosens by degrees, where the others drop attributes.

use super::section::{Entry, Section};
use super::{Attribute, Profile, Search};
use crate::base::error::Result;
use crate::base::limits;

/// How a nearest level searches.
#[derive(Clone, Debug, PartialEq)]
pub struct Nearest {
    /// What each attribute costs a step, in the order written.
    pub costs: Vec<Cost>,
    /// How many of the cheapest steps count. So do those that tie with the last.
    pub steps: u32,
    /// Dearer steps do not count, so that the ladder can go on.
    pub within: Option<u32>,
    /// A step's vote halves for each time that it costs this much more than the cheapest.
    pub halving: u32,
    /// From 0 to 1: how far the borrowed steps are adapted to the current situation.
    pub adapt: f64,
    /// Whether only steps that go on from the last one used count.
    pub chain: bool,
    /// The fewest steps, after rejection, that make an answer.
    pub min_count: u32,
}

/// What one attribute costs a step at a nearest level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cost {
    /// Its place in [`Profile::attributes`](crate::ProfileParts::attributes).
    pub attribute: usize,
    /// For a category, if it differs. For bins, for each bin apart.
    pub cost: u32,
}

impl Attribute {
    /// How many times a nearest level charges its cost between two values, given by their codes.
    #[cfg(feature = "tools")]
    pub(crate) fn apart(&self, one: u16, other: u16) -> u32 {
        if !self.is_binned() || one == other {
            u32::from(one != other)
        } else if one == 0 || other == 0 {
            self.labels.len() as u32
        } else {
            u32::from(one.abs_diff(other))
        }
    }
}

impl Nearest {
    /// The keys that only a nearest level has.
    pub(crate) const KEYS: [&str; 5] = ["nearest", "costs", "within", "halving", "adapt"];
    /// The `halving` of a level that gives none.
    pub(crate) const DEFAULT_HALVING: u32 = 10;

    /// A search for this many steps, with every other key at its default.
    #[cfg(feature = "tools")]
    pub(crate) fn new(steps: u32, costs: Vec<Cost>) -> Self {
        Self {
            costs,
            steps,
            within: None,
            halving: Self::DEFAULT_HALVING,
            adapt: 0.0,
            chain: false,
            min_count: 1,
        }
    }

    pub(super) fn read(section: Section, profile: &Profile) -> Result<Self> {
        section.refuse(
            &["abstraction", "dynamic"],
            "cannot be given at a nearest level, which goes by its `costs`",
        )?;
        let within = section.optional("within", |entry| entry.whole(0, limits::TOTAL_COST as usize))?;
        let halving = section.optional("halving", |entry| entry.whole(1, limits::COST as usize))?;
        let nearest = Self {
            steps: section.require("nearest")?.whole(1, limits::STEPS)? as u32,
            within: within.map(|within| within as u32),
            halving: halving.map_or(Self::DEFAULT_HALVING, |halving| halving as u32),
            adapt: section.optional("adapt", Entry::number)?.unwrap_or(0.0),
            chain: section.flag("chain")?,
            min_count: section.optional("min_count", Entry::positive)?.unwrap_or(1),
            costs: read_costs(section, profile)?,
        };
        if nearest.min_count > nearest.steps {
            section.refuse(&["min_count"], "cannot be more than `nearest`")?;
        }
        if !(0.0..=1.0).contains(&nearest.adapt) {
            section.refuse(&["adapt"], "must be from 0 to 1")?;
        }
        Ok(nearest)
    }
}

impl Profile {
    fn adapting_levels(&self) -> impl Iterator<Item = &Nearest> {
        self.confidence.iter().filter_map(|level| match &level.search {
            Search::Nearest(nearest) if nearest.adapt > 0.0 => Some(nearest),
            _ => None,
        })
    }

    /// Whether a level needs a network.
    pub(crate) fn adapts(&self) -> bool {
        self.adapting_levels().next().is_some()
    }

    /// The attributes that the network sees, by name: all but those that [mislead](Self::misleads), and those to which
    /// an adapting level gives a cost of 0 in so many words.
    #[cfg(feature = "fit")]
    pub(crate) fn adapting_attributes(&self) -> Vec<usize> {
        let is_shut_out = |attribute: usize| {
            self.adapting_levels().any(|level| level.costs.contains(&Cost { attribute, cost: 0 }))
        };
        let mut seen =
            Vec::from_iter((0..self.attributes.len()).filter(|&it| !self.misleads(it) && !is_shut_out(it)));
        seen.sort_by_key(|&attribute| &self.attributes[attribute].name);
        seen
    }

    /// Whether an attribute is the player's own past actions, where controls are held. Those predict the next frame so
    /// well that an agent which looks at them keeps holding whatever it holds, and stops looking at the game.
    #[cfg(feature = "fit")]
    pub(crate) fn misleads(&self, attribute: usize) -> bool {
        let mut attribute = &self.attributes[attribute];
        while let Some((of, _)) = attribute.previous() {
            match self.inputs().find(|input| input.name == of && !["action", "duration"].contains(&of)) {
                Some(input) => attribute = input,
                None => return self.recording.every_frame,
            }
        }
        false
    }
}

fn read_costs(section: Section, profile: &Profile) -> Result<Vec<Cost>> {
    let mut costs = Vec::new();
    for entry in section.require("costs")?.section()?.entries() {
        let attribute = profile.attribute(entry.key).map_err(|error| entry.error(&error.cause))?;
        costs.push(Cost { attribute, cost: entry.whole(0, limits::COST as usize)? as u32 });
    }
    Ok(costs)
}
