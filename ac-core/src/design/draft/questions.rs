//! What the values leave unsettled. The user is asked before a draft is made, or told what it goes without.

use super::guess::Guess;
use super::kinds::Acting;
use super::leaks::{CONTROL, FUTURE, GIVES_AWAY, SIZE_OF_ACTION};
use super::roles::Role;
use super::survey::{Column, Survey, explains};
use super::takes::TIMES;
use super::{Settings, Study};
use crate::base::{limits, words};
use crate::design::steps::numbered;
use crate::import::list_of;

/// A column that explains less of the action than this does not predict it.
const PREDICTS: f64 = 0.1;
/// A quantity is cut into this many parts to see what it explains.
const PARTS: f64 = 6.0;

const UNREAD_CLOCK: &str =
    "not all of its values are numbers or dates as 2031-12-24 18:30:00, so no pause starts a take";

impl Study {
    /// What must be settled before there can be a draft, with the flags that settle it.
    pub(super) fn question(&self, guess: &Guess, acting: &Acting, settings: &Settings) -> Option<String> {
        too_many_axes(guess)
            .or_else(|| self.renamed_control(settings))
            .or_else(|| that_or_nothing(guess, acting))
    }

    /// Controls that only some of the recordings have, where the others have a column in their place.
    fn renamed_control(&self, settings: &Settings) -> Option<String> {
        let unsettled =
            self.left_out.iter().filter(|left| settings.roles.iter().all(|(name, _)| *name != left.column));
        let partial =
            Survey::of(&self.tables, &Vec::from_iter(unsettled.map(|left| left.column.as_str()))).columns;
        let is_apart = |one: &Column, other: &Column| {
            self.tables
                .iter()
                .all(|it| it.columns.find(&one.name).is_some() != it.columns.find(&other.name).is_some())
        };
        let mut controls =
            partial.iter().filter(|it| it.control_name().is_some() || it.action_name().is_some());
        let pair =
            controls.find_map(|one| Some([one, partial.iter().find(|other| is_apart(one, other))?]))?;
        let file = |column: &Column| {
            self.tables.iter().find(|it| it.columns.find(&column.name).is_some()).map(|it| it.log.name())
        };
        let [one, other] = pair.map(|column| {
            format!("`{}` in {}", words::excerpt(&column.name), file(column).unwrap_or_default())
        });
        Some(format!(
            "{one} and {other} may be one control, which the agent would then lack; give it one name in every file, \
             or go without it with --leave-out {},{}",
            pair[0].name, pair[1].name
        ))
    }
}

fn too_many_axes(guess: &Guess) -> Option<String> {
    let axes = guess.roles.names(Role::Axis);
    let first = axes.first().filter(|_| axes.len() > limits::PARAMETERS)?;
    let (step, count, most) = (list_of(first).unwrap_or(first), axes.len(), limits::PARAMETERS);
    Some(match list_of(step) {
        Some(list) => format!(
            "`{list}` holds {count} numbers, and a profile has at most {most} axes. If it is several actions ahead, \
             learn the first with --axes {step}"
        ),
        None => format!(
            "{count} columns look like axes, and a profile has at most {most}; name some, as in --axes {first}"
        ),
    })
}

/// A column that settles the action is a leak, unless the player is a script that goes by it alone.
fn that_or_nothing(guess: &Guess, acting: &Acting) -> Option<String> {
    let suspects =
        Vec::from_iter(guess.roles.in_order().into_iter().filter(|(_, it)| it.reason == GIVES_AWAY));
    let [(_, only)] = suspects[..] else { return None };
    let predicts = |column: &&Column| {
        let (least, most) = column.range();
        let part = |row: usize| ((column.number(row) - least) / (most - least) * (PARTS - 1e-6)) as u32;
        let is_cut = column.is_numeric() && column.values.len() > PARTS as usize;
        let codes =
            numbered((0..column.codes.len()).map(|row| if is_cut { part(row) } else { column.codes[row] }));
        explains(&codes, &acting.codes, acting.steps.iter().copied()) >= PREDICTS
    };
    let seen = [Role::Category, Role::Quantity].map(|role| guess.roles.columns(&guess.survey, role)).concat();
    let name = &only.column;
    (!seen.iter().any(predicts) && seen.len() < 4).then(|| {
        format!(
            "`{name}` alone gives the action, and nothing else predicts it. If the player really goes by that, give \
             --attributes {name}; if it is written after the action, give --leave-out {name}"
        )
    })
}

/// Warnings of the controls, positions and suspected leaks that are left out, since each may be a loss to the agent.
pub(super) fn losses(study: &Study, guess: &Guess) -> Vec<String> {
    let is_place = |column: &Column| column.ends_in("x y z pos position") && column.values.len() > 1;
    let mut lost = Vec::new();
    for (place, it) in guess.roles.in_order().into_iter().filter(|(_, it)| it.role == Role::LeftOut) {
        let (column, reason) = (&guess.survey.columns[*place], it.reason.as_str());
        let is_doubtful =
            [CONTROL, FUTURE, GIVES_AWAY, SIZE_OF_ACTION].contains(&reason) && !column.is_rivals();
        let is_meant = reason.starts_with("you ")
            || reason.starts_with("it mixes")
            || reason.starts_with("it repeats")
            || reason.starts_with("it is a result");
        lost.extend((is_doubtful || is_place(column) && !is_meant).then_some((reason, &it.column)));
    }
    let is_unread_clock = |it: &&Column| it.is_called(TIMES) && !it.is_numeric() && it.values.len() > 20;
    let clock = guess.survey.columns.iter().find(is_unread_clock).filter(|_| !guess.roles.has(Role::Time));
    lost.extend(clock.map(|clock| (UNREAD_CLOCK, &clock.name)));
    let partial =
        Survey::of(&study.tables, &Vec::from_iter(study.left_out.iter().map(|it| it.column.as_str())));
    for (column, it) in partial.columns.iter().zip(&study.left_out) {
        lost.extend(
            (is_place(column) || column.control_name().is_some()).then_some((it.reason.as_str(), &it.column)),
        );
    }
    lost.sort_by_key(|(reason, _)| *reason);
    let warning = |alike: &[(&str, &String)]| {
        let advice = match alike[0].0 {
            CONTROL => ". For the agent to use it too, name it with the other controls",
            FUTURE | GIVES_AWAY | SIZE_OF_ACTION => {
                ". If the player saw it before acting, name it with --attributes"
            }
            _ => "",
        };
        format!("left out {}: {}{advice}", words::quoted_list(alike.iter().map(|it| it.1)), alike[0].0)
    };
    lost.chunk_by(|a, b| a.0 == b.0).map(warning).collect()
}
