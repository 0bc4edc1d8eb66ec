//! Making a correction of one moment in a recording, with no game at hand.

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::marks::TAUGHT_COLUMN;
use crate::base::symbol::Symbol;
use crate::base::words;
use crate::import::Table;
use crate::model::corrections::Correction;
use crate::model::forming::{Binding, Learner};
use crate::model::knowledge::{Knowledge, Step};
use crate::model::profile::{Filter, Rows, Rule, Verdict};

/// The knowledge with a correction: on this `row` of a recording, do `action`. It lasts as long as that action usually
/// does, and has the parameters of the step most like it. Corrections that say otherwise of the very same situation go.
pub fn instead(old: &Knowledge, table: &Table, row: usize, action: &str) -> Result<Knowledge> {
    let refuse = |cause: String| Error::new(ErrorKind::Argument, cause);
    let alike: Vec<Step> = old.steps().filter(|step| step.action() == action).collect();
    let Some(&first) = alike.first() else {
        return Err(refuse(format!(
            "no step has the action `{action}`{}",
            words::hint(action, old.actions())
        )));
    };
    if row >= table.rows {
        return Err(refuse(format!("there is no row {row}")).in_file(table.log.path()));
    }
    let mut durations: Vec<u32> = alike.iter().map(|step| step.duration).collect();
    durations.sort_unstable();
    let duration = durations[durations.len() / 2];

    // Only a first try gives the situation, by which the step to copy is chosen.
    let tried = shown(old, table, row, first, duration)?;
    let Some(now) = tried.steps().next().filter(|step| step.is_correction()).map(Step::situation) else {
        return Err(refuse(format!("row {row} forms no step, so there is nothing to correct")));
    };
    let unlikeness =
        |step: &&Step| step.situation().symbols().zip(now.symbols()).filter(|(a, b)| a != b).count();
    let nearest = alike.iter().min_by_key(unlikeness).copied().unwrap_or(first);

    let mut corrected = old.clone();
    for step in old.steps().filter(|it| it.is_correction() && it.action() != action && unlikeness(&it) == 0) {
        corrected = corrected.apply(&old.removal_of(&[step]))?.knowledge;
    }
    let shown = shown(old, table, row, nearest, duration)?;
    let corrected = corrected.corrected(&shown)?;
    match obstacle(&corrected, &shown) {
        Some(obstacle) => Err(refuse(format!("the agent would not do `{action}` here, because {obstacle}"))),
        None => Ok(corrected),
    }
}

/// What keeps the step that was `shown` from being chosen in its own situation, if anything does.
fn obstacle(corrected: &Knowledge, shown: &Knowledge) -> Option<String> {
    let Some(step) = corrected.steps().find(|step| !shown.tracks_of(step.origin.hash).is_empty()) else {
        return Some("an edit removes such steps".to_owned());
    };
    let now: Vec<Symbol> = step.situation().symbols().collect();
    let rejects = |filter: &Filter| {
        let selects = matches!(&filter.rule, Rule::When(when) if when.met_by(step).meet(when.met_now(&now)));
        selects && filter.verdict == Verdict::Reject
    };
    corrected.filters().into_iter().find(rejects).map(|filter| format!("`{}` rejects it", filter.name))
}

/// A recording of the rows that led up to the row `at`, and then of a `step` done there.
fn shown(old: &Knowledge, table: &Table, at: usize, step: Step, duration: u32) -> Result<Knowledge> {
    let (profile, columns) = (old.profile(), &table.columns);
    let binding = Binding::new(profile, columns).map_err(|error| error.in_file(table.log.path()))?;
    let name = format!("{}, row {at}", table.log.name());
    let mut learner = Learner::new(profile, columns, &name, Some(Correction::TRAINER))?.excerpting();
    let read = |number: usize| {
        let mut row = table.row(number);
        binding.trainer.into_iter().for_each(|column| row.set_text(column, Correction::TRAINER));
        columns.find(TAUGHT_COLUMN).into_iter().for_each(|column| row.set_number(column, 0.0));
        row
    };
    // With another name in the trainer's column, a take would end only where the names changed.
    let is_theirs = |&number: &usize| {
        let same = |column: usize| table.symbol(number, column) == table.symbol(at, column);
        binding.trainer.is_none_or(same) && binding.player.is_none_or(same)
    };
    for number in (at.saturating_sub(binding.rows_looked_back() as usize)..at).filter(is_theirs) {
        learner.push(&read(number))?;
    }
    let mut row = read(at);
    binding.write_action(&mut row, step, duration);
    let is_long =
        profile.recording.rows == Rows::Frames && !profile.recording.is_held(Symbol::of_label(step.action()));
    for _ in 0..if is_long { duration.max(1) } else { 1 } {
        learner.correct(&row)?;
        binding.clear_take_start(&mut row);
    }
    Ok(learner.finish()?.knowledge)
}
