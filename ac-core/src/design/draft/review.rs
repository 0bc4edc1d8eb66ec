//! Learning a draft before it is handed over, to say plainly if the result would be of no use.

use rayon::prelude::*;

use super::kinds::Acting;
use super::leaks::{self, CERTAIN, ENOUGH_STEPS};
use super::survey::{Column, explains};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::words::{self, count};
use crate::design::steps::numbered;
use crate::import::Table;
use crate::model::forming::Learned;
use crate::model::profile::{Attribute, Profile};

/// Fewer steps than this are a handful.
const FEW_STEPS: usize = 15;

/// What is wrong with the knowledge that `profile` makes of the `tables`.
pub(super) fn warnings(tables: &[Table], profile: &Profile) -> Result<Vec<String>> {
    let learned: Vec<Result<Learned>> = tables.par_iter().map(|table| table.learn(profile, None)).collect();
    let learned: Vec<Learned> = learned.into_iter().collect::<Result<_>>()?;
    let actions = numbered(learned.iter().flat_map(|part| part.knowledge.steps().map(|step| step.action())));
    if actions.is_empty() {
        return Err(
            Error::new(ErrorKind::Recording, "no row of it has an action").in_file(tables[0].log.path())
        );
    }
    let mut warnings = too_little(&learned, &actions);
    if profile.attributes.iter().all(|attribute| attribute.from().is_none()) {
        warnings.push("no column is left to say what the player saw, so the agent would be blind".to_owned());
    }
    if actions.len() >= ENOUGH_STEPS {
        warnings.extend(too_certain(&learned, profile, &actions));
    }
    Ok(warnings)
}

/// A warning if the rows seem to have been written after their action.
pub(super) fn written_late(quantities: &[&Column], acting: &Acting) -> Option<String> {
    let column = leaks::shows_own_action(quantities, acting)?;
    Some(format!(
        "`{}` has already moved as the row's own action would move it, so the log seems to hold the state after \
         the action; if so, set state_after_action = true under [recording]",
        words::excerpt(&column.name)
    ))
}

fn too_little(learned: &[Learned], actions: &[u32]) -> Vec<String> {
    let rows: usize = learned.iter().map(|part| part.account.rows).sum();
    let used: usize = learned.iter().map(|part| part.account.used).sum();
    let (steps, different) = (actions.len(), 1 + actions.iter().max().map_or(0, |&most| most as usize));
    let mut warnings = Vec::new();
    if steps < FEW_STEPS {
        warnings.push(format!(
            "the draft learns only {} from {}, too few to play from",
            count(steps, "step"),
            count(rows, "row")
        ));
    }
    if 2 * used < rows {
        warnings.push(format!(
            "only {} of {} form a step; if an empty action means doing nothing, set idle_when_empty = true under [recording]",
            words::thousands(used),
            count(rows, "row")
        ));
    }
    if different == 1 && rows > 1 {
        warnings.push(
            "every step has the same action, so there is no choice to learn; check the action's column"
                .to_owned(),
        );
    } else if steps >= 10 && 2 * different > steps {
        warnings.push(format!(
            "there are {} in {}, so hardly any is seen twice; check the action's column, or give an analog control as an axis",
            count(different, "different action"),
            count(steps, "step")
        ));
    }
    warnings
}

/// Near-perfect agreement from one attribute, or from history alone, is seldom skill.
fn too_certain(learned: &[Learned], profile: &Profile, actions: &[u32]) -> Vec<String> {
    let values = |place: usize| {
        numbered(
            learned
                .iter()
                .flat_map(|part| part.knowledge.steps().map(move |step| step.situation().symbol(place))),
        )
    };
    let is_certain = |known: &[u32]| explains(known, actions, 0..actions.len()) >= CERTAIN;
    let (seen, history): (Vec<(usize, &Attribute)>, Vec<_>) =
        profile.attributes.iter().enumerate().partition(|(_, attribute)| attribute.from().is_some());
    let telling: Vec<&str> = seen
        .par_iter()
        .filter(|&&(place, _)| is_certain(&values(place)))
        .map(|(_, attribute)| attribute.name.as_str())
        .collect();
    let mut warnings = Vec::new();
    if !telling.is_empty() {
        warnings.push(format!(
            "{} alone gives the action on nearly every step; unless the player really goes by that, it is written \
             after the action and should be left out",
            words::quoted_list(telling)
        ));
    }
    let mut past = vec![0; actions.len()];
    for (place, _) in history
        .into_iter()
        .filter(|(_, attribute)| attribute.previous().is_some_and(|(of, back)| of == "action" && back <= 2))
    {
        past = numbered(past.iter().copied().zip(values(place)));
        if is_certain(&past) {
            warnings.push(
                "the earlier actions alone give the next on nearly every step, so agreement will be high even if the \
                 agent ignores the game; for controls that are held, draft with every frame as a step"
                    .to_owned(),
            );
            break;
        }
    }
    warnings
}
