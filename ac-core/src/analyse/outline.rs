//! How an agent with a profile plays, in brief: its nearest levels' costs, held controls, axes and parameters.

use std::{cmp::Reverse, fmt};

use serde::Serialize;

use crate::analyse::why;
use crate::base::words;
use crate::model::profile::{LevelNumber, Profile, Search};

/// A nearest level, in brief.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub(crate) struct NearestOutline {
    /// Which level.
    pub level: LevelNumber,
    /// What it does, or the designer's name for it.
    pub name: String,
    /// How many steps it takes.
    pub nearest: u32,
    /// Each attribute's name and cost, the highest first.
    pub costs: Vec<(String, u32)>,
}

/// `Display` writes a line for each of these that the profile has.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Outline {
    /// The ladder's nearest levels.
    pub(crate) nearest_levels: Vec<NearestOutline>,
    /// Whether every frame is a step.
    pub every_frame: bool,
    /// If so, how steadily the agent chooses.
    pub steadiness: Option<f64>,
    /// The actions that keep their durations all the same.
    pub committed: Vec<String>,
    /// The names of the axes.
    pub axes: Vec<String>,
    /// The columns of the other parameters.
    pub parameters: Vec<String>,
}

impl Outline {
    /// Reads it off the profile.
    pub fn of(profile: &Profile) -> Self {
        let mut nearest_levels = Vec::new();
        for (place, confidence) in profile.confidence.iter().enumerate() {
            let Search::Nearest(nearest) = &confidence.search else { continue };
            let level = LevelNumber::from_index(place);
            let mut costs = Vec::from_iter(profile.costs_by_name(confidence));
            costs.sort_by_key(|(_, cost)| Reverse(*cost));
            let name = why::level_name(profile, level);
            nearest_levels.push(NearestOutline { level, name, nearest: nearest.steps, costs });
        }
        let recording = &profile.recording;
        Self {
            nearest_levels,
            every_frame: recording.every_frame,
            steadiness: recording.every_frame.then_some(profile.play.steadiness),
            committed: recording.committed.clone(),
            axes: recording.axes.iter().map(|axis| axis.name.clone()).collect(),
            parameters: recording.parameters.clone(),
        }
    }
}

impl fmt::Display for Outline {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for NearestOutline { level, name, costs, .. } in &self.nearest_levels {
            let costs =
                words::list(costs.iter().map(|(name, cost)| format!("{} {cost}", words::excerpt(name))));
            writeln!(
                f,
                "Costs at level {level} ({name}): {}.",
                if costs.is_empty() { "none" } else { &costs }
            )?;
        }
        if let Some(steadiness) = self.steadiness {
            writeln!(f, "Held controls: every frame is a step, and the steadiness is {steadiness}.")?;
        }
        let lists =
            [("Committed moves", &self.committed), ("Axes", &self.axes), ("Parameters", &self.parameters)];
        for (kind, names) in lists {
            if !names.is_empty() {
                writeln!(f, "{kind}: {}.", words::quoted_list(names))?;
            }
        }
        Ok(())
    }
}
