//! What the user has asked to see.

use ac_core::{
    Profile,
    explore::{ActionSequence, Selection},
    picture::Limits,
};
use serde::{Deserialize, Serialize};

use crate::placement::Arrangement;

/// Which attributes make a situation.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Grouping {
    Level(usize),
    /// By name, since generalizing renumbers them.
    Ticked(Vec<String>),
}

impl Grouping {
    /// The abstraction level with fewest attributes, where nodes have most steps.
    pub(crate) fn coarsest(profile: &Profile) -> Self {
        let levels =
            profile.abstractions().iter().enumerate().filter(|(_, level)| !level.attributes.is_empty());
        Self::Level(levels.min_by_key(|(_, level)| level.attributes.len()).map_or(0, |(number, _)| number))
    }

    pub(crate) fn attributes(&self, profile: &Profile) -> Vec<usize> {
        match self {
            Self::Level(level) => {
                profile.abstractions().get(*level).unwrap_or(&profile.abstractions()[0]).attributes.clone()
            }
            Self::Ticked(names) => (0..profile.attributes().len())
                .filter(|&at| names.contains(&profile.attributes()[at].name))
                .collect(),
        }
    }

    /// The next level that tells apart all that this does, and more.
    pub(crate) fn finer(&self, profile: &Profile) -> Option<Self> {
        let own = self.attributes(profile);
        let levels = profile.abstractions().iter().map(|level| &level.attributes).enumerate();
        let finer =
            levels.filter(|(_, other)| other.len() > own.len() && own.iter().all(|at| other.contains(at)));
        finer.min_by_key(|(_, other)| other.len()).map(|(level, _)| Self::Level(level))
    }

    pub(crate) fn name(&self, profile: &Profile) -> String {
        match self {
            Self::Level(level) if *level > 0 && *level < profile.abstractions().len() => {
                format!("{level}: {}", profile.abstractions()[*level].name)
            }
            Self::Level(_) => "0: all attributes".into(),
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

/// Which part of the graph is shown.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Focus {
    #[default]
    Frequent,
    /// These steps, and what leads to and from them.
    Around(Selection),
    /// Only the finer nodes of these steps.
    Inside(Selection),
    /// One of its paths, counted from the commonest.
    Sequence(ActionSequence, usize),
    Whole,
}

impl Focus {
    /// The same focus in other knowledge. If its steps are gone, the most frequent behaviour.
    pub(crate) fn found_in(&self, knowledge: &ac_core::Knowledge) -> Self {
        let again = |old: &Selection| Some(old.found_in(knowledge)).filter(|found| !found.steps().is_empty());
        match self {
            Self::Around(selection) => again(selection).map_or(Self::Frequent, Self::Around),
            Self::Inside(selection) => again(selection).map_or(Self::Frequent, Self::Inside),
            other => other.clone(),
        }
    }
}

/// All that decides what a view shows. It is remembered for each file, but for the focus.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Settings {
    pub(crate) grouping: Grouping,
    pub(crate) situations: usize,
    pub(crate) actions: usize,
    pub(crate) hidden: Vec<String>,
    pub(crate) hiding: bool,
    pub(crate) arrangement: Arrangement,
    pub(crate) colouring: Colouring,
    #[serde(skip)]
    pub(crate) focus: Focus,
}

impl Settings {
    pub(crate) fn new(knowledge: &ac_core::Knowledge) -> Self {
        const IDLING: [&str; 6] = ["idle", "none", "neutral", "nothing", "noop", "wait"];
        let idling =
            knowledge.actions().into_iter().filter(|name| IDLING.contains(&name.to_lowercase().as_str()));
        let profile = knowledge.profile();
        Self {
            grouping: Grouping::coarsest(profile),
            situations: 6,
            actions: 3,
            hidden: idling.map(str::to_owned).collect(),
            hiding: false,
            arrangement: Arrangement::default(),
            colouring: if profile.tags().is_empty() { Colouring::Action } else { Colouring::Tag },
            focus: Focus::default(),
        }
    }

    /// The actions that are hidden now.
    pub(crate) fn hidden(&self) -> &[String] {
        if self.hiding { &self.hidden } else { &[] }
    }

    pub(crate) fn limits(&self) -> Limits {
        let mut limits = Limits::default();
        (limits.situations, limits.actions, limits.hidden) =
            (self.situations, self.actions, self.hidden().to_vec());
        limits
    }
}
