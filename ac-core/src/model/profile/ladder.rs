//! Abstraction levels, confidence levels and filters: the part of a profile that tuning changes.

use std::fmt;

use serde::Serialize;

use super::Profile;
use super::nearest::{Cost, Nearest};
use super::section::{Entry, Section};
use crate::base::error::Result;
use crate::base::{limits, words};
use crate::model::selector::Selector;

/// A subset of the attributes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Abstraction {
    /// Level 0 is called `all`, and a level without a name by its number.
    pub name: String,
    /// Places in [`Profile::attributes`](crate::ProfileParts::attributes), rising.
    pub attributes: Vec<usize>,
}

/// A confidence level's number, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct LevelNumber(u32);

impl LevelNumber {
    /// The level at this place in [`Profile::confidence`](crate::ProfileParts::confidence).
    pub fn from_index(index: usize) -> Self {
        Self(index as u32 + 1)
    }

    /// The number that people see.
    pub fn get(self) -> usize {
        self.0 as usize
    }

    /// The place in [`Profile::confidence`](crate::ProfileParts::confidence).
    pub fn index(self) -> usize {
        self.get() - 1
    }
}

impl fmt::Display for LevelNumber {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// One rung of the ladder that an agent goes down.
#[derive(Clone, Debug, PartialEq)]
pub struct Confidence {
    /// The designer's name for it.
    pub name: Option<String>,
    /// What it does.
    pub search: Search,
}

/// A level without a name.
impl From<Search> for Confidence {
    fn from(search: Search) -> Self {
        Self { name: None, search }
    }
}

/// What a confidence level does.
#[derive(Clone, Debug, PartialEq)]
pub enum Search {
    /// Looks for steps like the current situation.
    Match {
        /// The abstraction level whose attributes must match.
        abstraction: usize,
        /// Whether only steps that go on from the last one used count.
        chain: bool,
        /// Whether attributes match their neighbours too.
        dynamic: bool,
        /// The fewest steps, after rejection, that make an answer.
        min_count: u32,
    },
    /// Answers "do nothing", unless the previous answer did.
    Wait {
        /// For how long.
        frames: u32,
    },
    /// Looks for the steps that are most like the current situation, however unlike it they are.
    Nearest(Nearest),
}

impl Search {
    /// The keys of a level that matches.
    pub(crate) const MATCH_KEYS: [&str; 4] = ["abstraction", "chain", "dynamic", "min_count"];

    /// The abstraction level whose attributes must match, if it is a level that matches.
    pub(crate) fn abstraction(&self) -> Option<usize> {
        if let Self::Match { abstraction, .. } = self { Some(*abstraction) } else { None }
    }

    /// What each attribute costs a step. Only a nearest level has any.
    pub(crate) fn costs(&self) -> &[Cost] {
        if let Self::Nearest(nearest) = self { &nearest.costs } else { &[] }
    }

    /// Whether only steps that go on from the last one used count.
    pub(crate) fn follows_chain(&self) -> bool {
        matches!(self, Self::Match { chain: true, .. } | Self::Nearest(Nearest { chain: true, .. }))
    }

    /// Whether it is a wait, and searches nothing.
    pub(crate) fn waits(&self) -> bool {
        matches!(self, Self::Wait { .. })
    }
}

/// A rule that rejects a step or marks it weak.
#[derive(Clone, Debug, PartialEq)]
pub struct Filter {
    /// What explanations call it.
    pub name: String,
    /// What happens to the steps that it selects.
    pub verdict: Verdict,
    /// Which steps it selects.
    pub rule: Rule,
}

/// What a filter does to the steps that it selects.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    /// Drops them.
    Reject,
    /// Drops them, unless that would drop every candidate.
    Weak,
}

/// Which steps a filter selects.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Rule {
    /// Those that the selector picks.
    When(Selector),
    /// Those whose level-0 action node is among this many last used.
    Repeats(usize),
    /// Those that the game's own code picks: see [`Agent::add_filter`](crate::Agent::add_filter).
    Code,
}

fn sections<'a>(root: Section<'a>, key: &str, keys: &[&str]) -> Result<Vec<Section<'a>>> {
    let sections = root.each(key, |entry| entry.section()?.only(keys))?;
    match sections.get(limits::LEVELS) {
        Some(section) => Err(section.error(format!("a profile has at most {} of [[{key}]]", limits::LEVELS))),
        None => Ok(sections),
    }
}

pub(super) fn read_abstractions(root: Section, profile: &Profile) -> Result<Vec<Abstraction>> {
    let all = Abstraction { name: "all".to_owned(), attributes: (0..profile.attributes.len()).collect() };
    let mut levels = vec![all];
    for section in sections(root, "abstraction", &["name", "attributes"])? {
        let name = section.optional("name", Entry::string)?.unwrap_or_else(|| levels.len().to_string());
        if levels[1..].iter().any(|level| level.name == name) {
            return Err(section.error(format!("two abstraction levels are called `{name}`")));
        }
        section.require("attributes")?;
        let mut attributes = section.each("attributes", |entry| {
            profile.attribute(entry.text()?).map_err(|e| entry.error(&e.cause))
        })?;
        attributes.sort_unstable();
        attributes.dedup();
        levels.push(Abstraction { name, attributes });
    }
    Ok(levels)
}

pub(super) fn read_confidence(root: Section, profile: &Profile) -> Result<Vec<Confidence>> {
    let search_keys = [&Search::MATCH_KEYS[..], &Nearest::KEYS].concat();
    let mut levels = Vec::new();
    for section in sections(root, "confidence", &[&search_keys[..], &["name", "wait"]].concat())? {
        let search = if let Some(wait) = section.get("wait") {
            if let Some(other) = search_keys.iter().find_map(|key| section.get(key)) {
                return Err(other.error(format!("a level that waits has no `{}`", other.key)));
            }
            Search::Wait { frames: wait.positive()? }
        } else if Nearest::KEYS.iter().any(|key| section.get(key).is_some()) {
            Search::Nearest(Nearest::read(section, profile)?)
        } else {
            let level = section.require("abstraction")?;
            Search::Match {
                abstraction: profile.abstraction(&level.scalar()?).map_err(|e| level.error(&e.cause))?,
                chain: section.flag("chain")?,
                dynamic: section.flag("dynamic")?,
                min_count: section.optional("min_count", Entry::positive)?.unwrap_or(1),
            }
        };
        levels.push(Confidence { name: section.optional("name", Entry::string)?, search });
    }
    Ok(levels)
}

pub(super) fn read_filters(root: Section, profile: &Profile) -> Result<Vec<Filter>> {
    let (mut filters, mut weak) = (Vec::new(), 0);
    for (place, section) in
        sections(root, "filter", &["name", "verdict", "when", "repeats"])?.into_iter().enumerate()
    {
        let name =
            section.optional("name", Entry::string)?.unwrap_or_else(|| format!("filter {}", place + 1));
        let verdict =
            section.require("verdict")?.choice(&[("reject", Verdict::Reject), ("weak", Verdict::Weak)])?;
        let rule = match (section.get("when"), section.get("repeats")) {
            (Some(when), None) => {
                Rule::When(Selector::parse_filter(when.text()?, profile).map_err(|e| when.locate(e))?)
            }
            (None, Some(repeats)) => Rule::Repeats(repeats.whole(1, limits::HISTORY)?),
            _ => {
                return Err(section
                    .error(format!("filter `{}` needs either `when` or `repeats`", words::excerpt(&name))));
            }
        };
        weak += usize::from(verdict == Verdict::Weak);
        if weak > limits::WEAK_FILTERS {
            return Err(section.error(format!("a profile has at most {} weak filters", limits::WEAK_FILTERS)));
        }
        filters.push(Filter { name, verdict, rule });
    }
    Ok(filters)
}
