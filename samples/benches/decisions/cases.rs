//! Knowledge of several sizes, each with games that it was not learned from.

use std::path::Path;

use ac_core::{Columns, Knowledge, Profile, Progress, Row, Script, ScriptBuilder, import};
use ac_samples::boxing::{self, Boxer, Pairing};
use anyhow::{Context, Result};
use rayon::prelude::*;

/// One unseen recording, with the row of each of its moments.
pub(crate) struct Game {
    pub(crate) script: Script,
    pub(crate) rows: Vec<Row>,
}

pub(crate) struct Case {
    pub(crate) name: String,
    pub(crate) knowledge: Knowledge,
    pub(crate) games: std::sync::Arc<Vec<Game>>,
}

/// The same steps under a profile whose TOML has been changed.
pub(crate) fn reprofiled(
    knowledge: &Knowledge,
    change: impl FnOnce(&mut toml_edit::DocumentMut),
) -> Result<Knowledge> {
    let mut document = knowledge.profile().text.parse()?;
    change(&mut document);
    Ok(knowledge.with_profile(Profile::parse(&document.to_string())?)?)
}

/// A recording offers no second request, so the wait level goes.
fn without_waits(knowledge: &Knowledge) -> Result<Knowledge> {
    reprofiled(knowledge, |profile| {
        if let Some(levels) = profile["confidence"].as_array_of_tables_mut() {
            levels.retain(|level| !level.contains_key("wait"));
        }
    })
}

/// Keeps only the columns that the profile reads, and only the rows on which a step begins.
fn game(profile: &Profile, all: &[Row]) -> Result<Game> {
    let columns = Columns::new(profile.columns());
    let sources =
        columns.names().map(|name| all[0].columns().require(name)).collect::<Result<Vec<_>, _>>()?;
    let mut builder = ScriptBuilder::new(profile, all[0].columns())?;
    all.iter().try_for_each(|row| builder.push(row))?;
    let script = builder.finish();
    let narrow = |moment: &ac_core::Moment| {
        let mut row = Row::new(&columns);
        (0..).zip(&sources).for_each(|(column, &source)| {
            crate::common::copy(&mut row, column, &all[moment.row as usize], source)
        });
        row
    };
    Ok(Game { rows: script.moments.iter().map(narrow).collect(), script })
}

/// The scripted `best` boxer, trained until there are this many steps.
pub(crate) fn boxing(sizes: &[usize]) -> Result<Vec<Case>> {
    let profile = boxing::profile();
    let unseen = (0..16).map(|seed| {
        let mut rows = Vec::new();
        Pairing::new(Boxer::Best, 900_000 + seed).stream(5.0, |row| {
            rows.push(row.clone());
            Ok(())
        })?;
        game(&profile, &rows)
    });
    let games = std::sync::Arc::new(unseen.collect::<Result<Vec<_>>>()?);
    let (mut parts, mut cases) = (Vec::<Knowledge>::new(), Vec::new());
    for &size in sizes {
        while let steps = parts.iter().map(Knowledge::len).sum::<usize>()
            && steps < size
        {
            let seeds = parts.len()..parts.len() + (size - steps).div_ceil(6000);
            let more = seeds
                .into_par_iter()
                .map(|seed| Pairing::new(Boxer::Best, seed as u64).learn(15.0, &profile));
            parts.extend(more.collect::<Result<Vec<_>, _>>()?);
        }
        let knowledge = Knowledge::merge(&parts, None)?.knowledge.keep(|step| step.id.index() < size);
        let name = format!("boxing {}", ac_core::words::thousands(size));
        cases.push(Case { name, knowledge: without_waits(&knowledge)?, games: games.clone() });
    }
    Ok(cases)
}

/// Every game before `g19` is learned, and the rest are asked about.
pub(crate) fn melee(folder: &Path) -> Result<Case> {
    let profile = Profile::load(folder.join("profile.toml"))?;
    let logs = import::find(&[folder.join("games")])?.logs;
    let (learned, unseen): (Vec<_>, Vec<_>) =
        logs.into_iter().partition(|log| log.name().split('_').nth(1) < Some("g19"));
    let knowledge = import::learn(&learned, &profile, None, &Progress::default())?.knowledge;
    let games = unseen.iter().map(|log| {
        let rows = crate::common::rows_of(log, &profile)?;
        game(&profile, &rows).with_context(|| log.name())
    });
    let name = format!("Melee {}", ac_core::words::thousands(knowledge.len()));
    Ok(Case { name, knowledge: without_waits(&knowledge)?, games: games.collect::<Result<Vec<_>>>()?.into() })
}
