//! Knowledge with one nearest level, and games that it was not learned from.

use std::{collections::HashMap, path::Path};

use ac_core::{Columns, Knowledge, Profile, Progress, Row, Script, ScriptBuilder, Situation, import};
use ac_samples::boxing::{Boxer, Pairing};
use anyhow::Result;
use rayon::prelude::*;

/// One unseen recording, with only the columns that the profile reads.
#[derive(Clone)]
pub(crate) struct Game {
    pub(crate) script: Script,
    pub(crate) rows: Vec<Row>,
}

pub(crate) struct Case {
    pub(crate) name: &'static str,
    pub(crate) knowledge: Knowledge,
    pub(crate) games: Vec<Game>,
}

impl Game {
    fn new(profile: &Profile, all: &[Row]) -> Result<Self> {
        let mut narrow = Row::new(&Columns::new(profile.columns()));
        let sources = narrow.columns().names().map(|name| all[0].columns().require(name));
        let sources = sources.collect::<Result<Vec<_>, _>>()?;
        let (mut script, mut rows) = (ScriptBuilder::new(profile, narrow.columns())?, Vec::new());
        for row in all {
            for (column, &source) in sources.iter().enumerate() {
                crate::common::copy(&mut narrow, column, row, source);
            }
            script.push(&narrow)?;
            rows.push(narrow.clone());
        }
        Ok(Self { script: script.finish(), rows })
    }
}

/// The scripted `average` boxer's frames, each 15 minutes from a seed of their own.
pub(crate) fn boxing(name: &'static str, steps: usize) -> Result<Case> {
    let profile = Profile::parse(include_str!("boxing.toml"))?;
    let seeds = (0..steps.div_ceil(54_000) as u64).into_par_iter();
    let parts = seeds.map(|seed| Pairing::new(Boxer::Average, seed).learn(15.0, &profile));
    let all = Knowledge::merge(&parts.collect::<Result<Vec<_>, _>>()?, None)?.knowledge;
    let mut games = Vec::new();
    for seed in 900_000..900_003 {
        let mut rows = Vec::new();
        Pairing::new(Boxer::Average, seed).stream(1.0, |row| {
            rows.push(row.clone());
            Ok(())
        })?;
        games.push(Game::new(&profile, &rows)?);
    }
    Ok(Case { name, knowledge: all.keep(|step| step.id.index() < steps), games })
}

/// Of the files whose names begin with `prefix`, those of games before `g19` are learned, and the rest are asked about.
pub(crate) fn melee(name: &'static str, folder: &Path, prefix: &str) -> Result<Case> {
    let profile = Profile::parse(include_str!("melee.toml"))?;
    let mut logs = import::find(&[folder.join("games")])?.logs;
    logs.retain(|log| log.name().starts_with(prefix));
    let (learned, unseen): (Vec<_>, Vec<_>) =
        logs.into_iter().partition(|log| log.name().split('_').nth(1) < Some("g19"));
    let mut games = Vec::new();
    for log in &unseen {
        let rows = crate::common::rows_of(log, &profile)?;
        games.push(Game::new(&profile, &rows)?);
    }
    Ok(Case {
        name,
        knowledge: import::learn(&learned, &profile, None, &Progress::default())?.knowledge,
        games,
    })
}

impl Case {
    /// The same games and steps under a profile whose TOML has been changed.
    pub(crate) fn reprofiled(&self, change: impl FnOnce(&mut toml_edit::DocumentMut)) -> Result<Self> {
        let mut document = self.knowledge.profile().text.parse()?;
        change(&mut document);
        let knowledge = self.knowledge.with_profile(Profile::parse(&document.to_string())?)?;
        Ok(Self { name: self.name, knowledge, games: self.games.clone() })
    }

    /// What a k-d tree can hold: no category has a cost, and no step has a missing quantity.
    pub(crate) fn quantities_only(&self) -> Result<Self> {
        let attributes = &self.knowledge.profile().attributes;
        let mut case = self.reprofiled(|profile| {
            for category in attributes.iter().filter(|attribute| !attribute.is_binned()) {
                profile["confidence"][0]["costs"][&category.name] = toml_edit::value(0);
            }
        })?;
        case.knowledge = case.knowledge.keep(|step| {
            let mut values = attributes.iter().zip(step.situation().codes);
            values.all(|(attribute, &code)| code != 0 || !attribute.is_binned())
        });
        Ok(case)
    }

    /// The situation of each moment of the games, in the knowledge's codes.
    pub(crate) fn queries(&self) -> Vec<Vec<u16>> {
        let attributes = &self.knowledge.profile().attributes;
        let mut known = vec![HashMap::new(); attributes.len()];
        for situation in self.knowledge.steps().map(|step| step.situation()) {
            for (attribute, known) in known.iter_mut().enumerate() {
                known.insert(situation.value(attribute), situation.codes[attribute]);
            }
        }
        let code = |situation: Situation, attribute: usize| match attributes[attribute].is_binned() {
            true => situation.codes[attribute],
            false => known[attribute].get(situation.value(attribute)).copied().unwrap_or(u16::MAX),
        };
        let mut queries = Vec::new();
        for Game { script, .. } in &self.games {
            for moment in 0..script.moments.len() {
                queries
                    .push((0..attributes.len()).map(|place| code(script.situation(moment), place)).collect());
            }
        }
        queries
    }
}
