//! What the user has asked to see.

use ac_core::{
    Grouping, Knowledge, Profile, Selector,
    explore::Selection,
    picture::{Focus, Limits, first_grouping, joined_grouping},
};
use serde::{Deserialize, Serialize};

use crate::placement::Arrangement;

/// Which attributes make a situation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum GroupBy {
    /// Those that best explain the player's choices.
    Best,
    Level(usize),
    /// By name, since generalizing renumbers them.
    Ticked(Vec<String>),
}

impl GroupBy {
    /// The next level that tells apart all that the attributes in `own` do, and more.
    pub(crate) fn finer(own: &[usize], profile: &Profile) -> Option<Self> {
        let levels = profile.abstractions.iter().map(|level| &level.attributes).enumerate();
        let finer =
            levels.filter(|(_, other)| other.len() > own.len() && own.iter().all(|at| other.contains(at)));
        finer.min_by_key(|(_, other)| other.len()).map(|(level, _)| Self::Level(level))
    }

    pub(crate) fn name(&self, profile: &Profile) -> String {
        match self {
            Self::Level(level) if *level > 0 && *level < profile.abstractions.len() => {
                format!("{level}: {}", profile.abstractions[*level].name)
            }
            Self::Level(_) => "0: all attributes".into(),
            Self::Best => "What explains most".into(),
            Self::Ticked(_) => "Your own grouping".into(),
        }
    }
}

/// What the colour of an action node stands for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Colouring {
    #[default]
    Tag,
    Action,
    Trainer,
}

/// The same focus in other knowledge. If its steps are gone, the most frequent behaviour.
pub(crate) fn refocused(focus: &Focus, knowledge: &Knowledge) -> Focus {
    let again = |old: &Selection| Some(old.found_in(knowledge)).filter(|found| !found.steps.is_empty());
    match focus {
        Focus::Around(selection) => again(selection).map_or(Focus::Frequent, Focus::Around),
        Focus::Inside(selection) => again(selection).map_or(Focus::Frequent, Focus::Inside),
        other => other.clone(),
    }
}

/// All that decides what a view shows. It is remembered for each file, but for the focus and the search.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub(crate) grouping: GroupBy,
    /// Whether ticked attributes keep all their bins, however many.
    #[serde(default)]
    pub(crate) every_bin: bool,
    /// Whether the next two follow from the graph, as they do until the user sets one.
    #[serde(default)]
    pub(crate) fitted: bool,
    pub(crate) situations: usize,
    pub(crate) actions: usize,
    pub(crate) hidden: Vec<String>,
    pub(crate) hiding: bool,
    pub(crate) arrangement: Arrangement,
    pub(crate) colouring: Colouring,
    #[serde(skip)]
    pub(crate) focus: Focus,
    /// The selector that the picture, the table and the sequences are narrowed to.
    #[serde(skip)]
    pub(crate) search: Option<String>,
}

impl Settings {
    pub(crate) fn new(knowledge: &Knowledge) -> Self {
        const IDLING: [&str; 6] = ["idle", "none", "neutral", "nothing", "noop", "wait"];
        let idling =
            knowledge.actions().into_iter().filter(|name| IDLING.contains(&name.to_lowercase().as_str()));
        let profile = knowledge.profile();
        Self {
            grouping: GroupBy::Best,
            every_bin: false,
            fitted: true,
            situations: 6,
            actions: 3,
            hidden: idling.map(str::to_owned).collect(),
            hiding: false,
            arrangement: Arrangement::default(),
            colouring: if profile.tags.is_empty() { Colouring::Action } else { Colouring::Tag },
            focus: Focus::default(),
            search: None,
        }
    }

    /// The search, if it can be read with this profile.
    pub(crate) fn selector(&self, profile: &Profile) -> Option<Selector> {
        Selector::parse(self.search.as_ref()?, profile).ok()
    }

    /// Works out the attributes and their ranges, which can take a tenth of a second.
    pub(super) fn grouping_of(&self, knowledge: &Knowledge) -> Grouping {
        let (profile, search) = (knowledge.profile(), self.selector(knowledge.profile()));
        match &self.grouping {
            GroupBy::Best => first_grouping(knowledge, search.as_ref()),
            GroupBy::Level(level) => Grouping::new(
                &profile.abstractions.get(*level).unwrap_or(&profile.abstractions[0]).attributes,
            ),
            GroupBy::Ticked(names) => {
                let mut attributes: Vec<usize> =
                    names.iter().filter_map(|name| profile.attribute(name).ok()).collect();
                attributes.sort_unstable();
                if self.every_bin {
                    return Grouping::new(&attributes);
                }
                joined_grouping(knowledge, &attributes, search.as_ref())
            }
        }
    }

    /// Whether both ask for the same grouping.
    pub(crate) fn groups_like(&self, other: &Self) -> bool {
        (&self.grouping, self.every_bin, &self.search) == (&other.grouping, other.every_bin, &other.search)
    }

    /// The actions that are hidden now.
    pub(crate) fn hidden(&self) -> &[String] {
        if self.hiding { &self.hidden } else { &[] }
    }

    pub(crate) fn limits(&self) -> Limits {
        let (hidden, most_steps) = (self.hidden().to_vec(), self.grouping == GroupBy::Best);
        Limits { situations: self.situations, actions: self.actions, hidden, most_steps, ..Limits::default() }
    }
}
