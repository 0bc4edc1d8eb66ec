//! Finding what the player did: one column, or several controls. Where it cannot tell, it lists candidates.

use super::names::{ControlName, Sureness};
use super::pace::Take;
use super::pairs::SELVES;
use super::roles::{Candidate, Role};
use super::survey::{Column, explains, share};
use super::{behaviour, following};
use crate::base::words;

/// With fewer rows than this, values say little, and a name is trusted.
const FEW_ROWS: usize = 10;
/// A column with more values than this is the action only if it is called so.
const MOST_ACTIONS: usize = 200;
const MOST_CANDIDATES: usize = 6;
/// Columns are compared with each other over this many rows.
const SAMPLED_ROWS: usize = 3000;
/// Words in the names of things that a player sees, or that happen to them.
const STATE_WORDS: &str = "state status pose stance phase mode weather team side map level stage track character char \
    weapon item colour color anim animation facing lives life health hp ammo score x y z result outcome winner reward \
    done round set game match episode session player user trainer is has can in on frame tick time step id";

pub(super) type Controls<'a> = Vec<(&'a Column, Role)>;

/// What the search for the action came to.
pub(super) enum Found<'a> {
    Sure(Controls<'a>),
    /// Nothing else could be the action, but no name says that this is.
    ByValues(&'a Column),
    /// No name says so, but just one of these flags is on in each row.
    OneHot(Vec<&'a Column>),
    /// With the reason.
    Unsure(String),
}

/// Whether its numbers are readings of a stick or a pedal, rather than a few choices or codes.
pub(super) fn is_analog(column: &Column) -> bool {
    let values = column.present().count();
    let has_fractions = column.present().any(|value| value.number.fract() != 0.0);
    let is_signed = column.present().any(|value| value.number < 0.0);
    let is_named = column.control_name() == Some(ControlName::Analog);
    column.is_numeric()
        && ((has_fractions && values > 7) || (is_named && values > 12) || (is_signed && values > 32))
}

/// The role that suits a control's values.
pub(super) fn role_of(column: &Column) -> Role {
    if is_analog(column) {
        Role::Axis
    } else if column.is_flag() && !(column.is_numbered() && column.says("action actions")) {
        Role::Button
    } else {
        Role::Action
    }
}

/// The column as all that the player did.
fn alone(column: &Column) -> Controls<'_> {
    vec![(column, if is_analog(column) { Role::Axis } else { Role::Action })]
}

/// Why its values cannot be the action, if they cannot.
fn unfit(column: &Column) -> Option<String> {
    let (rows, filled, values) = (column.codes.len(), column.filled(), column.present().count());
    // No key is held on many rows.
    let enough = if column.names_keys() { 0.15 } else { 0.5 };
    if share(filled, rows) < enough {
        Some(format!("it is empty on {} of {}", words::thousands(rows - filled), words::count(rows, "row")))
    } else if rows < FEW_ROWS || is_analog(column) {
        None
    } else if values < 2 && !(column.names_keys() && filled < rows) {
        Some("it is constant".to_owned())
    } else if 2 * values > filled {
        Some("it has a new value on most rows".to_owned())
    } else if counts_up(column) {
        Some("it counts the rows".to_owned())
    } else {
        None
    }
}

/// Whether it is a number that mostly rises by one, such as the number of a move in each game.
fn counts_up(column: &Column) -> bool {
    let rises = (1..column.codes.len()).filter(|&row| column.number(row) - column.number(row - 1) == 1.0);
    column.values.len() > 4 && share(rises.count(), column.codes.len()) > 0.7
}

fn settles(known: &Column, target: &Column) -> bool {
    target.values.len() < 2
        || known.codes == target.codes
        || explains(&known.codes, &target.codes, 0..known.codes.len()) >= 0.95
}

pub(super) fn find<'a>(free: &[&'a Column]) -> Found<'a> {
    let (named, group) = (named(free), group(free));
    let Some(&(best, sureness)) = named.first() else { return without_name(free, group) };
    let rivals = named
        .iter()
        .filter(|&&(other, as_sure)| as_sure == sureness && !(settles(best, other) && settles(other, best)));
    let rivals: Vec<&str> =
        rivals.filter(|(other, _)| other.place != best.place).map(|(other, _)| other.name.as_str()).collect();
    let beside: Vec<&Column> =
        group.iter().map(|&(column, _)| column).filter(|column| !settles(best, column)).collect();
    let marked =
        beside.iter().filter(|column| column.is_flag() && column.control_name() == Some(ControlName::Marked));
    let has_buttons = marked.count() >= 2 || beside.iter().filter(|column| column.is_flag()).count() > 4;
    let shown = words::excerpt(&best.name);

    if has_buttons && (sureness == Sureness::Possible || (sureness == Sureness::Likely && best.is_numeric()))
    {
        Found::Sure(group)
    } else if !rivals.is_empty() {
        Found::Unsure(format!("{} could be the action as well as `{shown}`", words::quoted_list(rivals)))
    } else if has_buttons
        || (sureness != Sureness::Certain
            && beside.iter().any(|column| {
                sureness == Sureness::Possible || column.control_name() != Some(ControlName::Bare)
            }))
    {
        let beside = words::quoted_list(beside.iter().map(|column| &column.name));
        Found::Unsure(format!("`{shown}` could be the action, but so could {beside}"))
    } else if sureness != Sureness::Possible {
        Found::Sure(alone(best))
    } else if let Some(doubt) = unfit_action(free) {
        Found::Unsure(doubt)
    } else if plausible(free)
        .iter()
        .any(|other| !other.is_numeric() && !settles(other, best) && !settles(best, other))
    {
        Found::Unsure(format!("`{shown}` could be the action, but so could other columns of text"))
    } else {
        Found::ByValues(best)
    }
}

fn without_name<'a>(free: &[&'a Column], group: Controls<'a>) -> Found<'a> {
    let plausible = plausible(free);
    let has_text = plausible
        .iter()
        .any(|column| !column.is_numeric() && group.iter().all(|(own, _)| own.place != column.place));
    let is_weak =
        group.len() == 1 || group.iter().all(|(column, _)| column.control_name() == Some(ControlName::Bare));
    if behaviour::are_two_players(&Vec::from_iter(group.iter().map(|it| it.0))) {
        let names = words::quoted_list(group.iter().map(|(column, _)| &column.name));
        return Found::Unsure(format!("{names} have the same values, so they may be two players' moves"));
    } else if !(group.is_empty() || (is_weak && has_text)) {
        return Found::Sure(group);
    }
    if let Some(doubt) = unfit_action(free) {
        return Found::Unsure(doubt);
    }
    let one_hot = behaviour::one_hot(free);
    if !one_hot.is_empty() && !has_text && one_hot.iter().all(|column| !column.says(STATE_WORDS)) {
        return Found::OneHot(one_hot);
    }
    // A flag that is on only now and then, for a single row, more likely ends a take.
    let is_marker = |column: &Column| {
        let on =
            column.codes.chunk_by(|a, b| a == b).filter(|run| column.values[run[0] as usize].number == 1.0);
        column.is_flag() && on.clone().all(|run| run.len() == 1) && 20 * on.count() <= column.codes.len()
    };
    if matches!(plausible[..], [only] if is_marker(only) && free.iter().any(|it| is_analog(it) && it.range().1 <= 1.0))
    {
        return Found::Unsure("no column is plainly the action".to_owned());
    }
    // Tables made for learning put the answer last, or else first.
    let (first, last) = (free.first().map(|column| column.place), free.last().map(|column| column.place));
    match plausible[..] {
        [only]
            if group.is_empty()
                && Some(only.place) == last
                && (!only.is_numeric() || only.codes.len() >= FEW_ROWS) =>
        {
            Found::ByValues(only)
        }
        [only] if group.is_empty() && Some(only.place) == first && !only.is_numeric() => {
            Found::ByValues(only)
        }
        _ => Found::Unsure("no column is plainly the action".to_owned()),
    }
}

/// What is wrong with a column that is named as the action, if there is one.
fn unfit_action(free: &[&Column]) -> Option<String> {
    let mut named = free
        .iter()
        .filter(|column| column.action_name().is_some_and(|sureness| sureness != Sureness::Possible));
    let (column, fault) = named.find_map(|column| Some((column, unfit(column)?)))?;
    let advice = if column.filled() > 0 && 2 * column.filled() < column.codes.len() {
        " (if an empty cell means doing nothing, name the column and set idle_when_empty = true)"
    } else {
        ""
    };
    Some(format!("`{}` is named like the action, but {fault}{advice}", words::excerpt(&column.name)))
}

/// The player's columns that are named as the action and could be it: the surest first, and text before numbers.
fn named<'a>(free: &[&'a Column]) -> Vec<(&'a Column, Sureness)> {
    let mut named = Vec::new();
    for &column in free.iter().filter(|column| !column.is_rivals()) {
        if let Some(sureness) = column.action_name()
            && (unfit(column).is_none()
                || sureness == Sureness::Certain && behaviour::is_of_one_event(column, free))
            && (sureness != Sureness::Possible || (column.values.len() <= MOST_ACTIONS && !is_analog(column)))
        {
            named.push((column, sureness));
        }
    }
    named.sort_by_key(|&(column, sureness)| (sureness, column.is_numeric()));
    named
}

/// The player's columns that are named as controls. None, unless one of them is ever used.
fn group<'a>(free: &[&'a Column]) -> Controls<'a> {
    let mut group: Vec<&Column> = free
        .iter()
        .copied()
        .filter(|column| !column.is_rivals() && column.control_name().is_some())
        .collect();
    // A button that was never pressed is still a button.
    group.retain(|column| column.filled() > 0 && (column.is_flag() || unfit(column).is_none()));
    let bare = group.iter().filter(|column| column.control_name() == Some(ControlName::Bare)).count();
    let marked = group.iter().filter(|column| column.control_name() == Some(ControlName::Marked)).count();
    if marked >= 2 || (bare == 1 && group.len() == 1) {
        group.retain(|column| column.control_name() != Some(ControlName::Bare));
    }
    // `blue_key_up` after `red_key_up` is another player's.
    let all = group.clone();
    group.retain(|column| {
        let is_twin =
            |other: &&Column| other.words.len() > 2 && other.words.get(1..) == column.words.get(1..);
        !column.is_flag()
            || column.says("left right") && column.says("stick trigger")
            || !all.iter().take_while(|other| other.place < column.place).any(is_twin)
    });
    if group.iter().all(|column| column.values.len() < 2) {
        return Vec::new();
    }
    let mut controls: Controls = group.into_iter().map(|column| (column, role_of(column))).collect();
    // Elements of one list are alike, though one of them may have been only 0 or 1 so far.
    if controls.iter().any(|&(column, role)| role == Role::Axis && column.is_numbered()) {
        for (_, role) in controls.iter_mut().filter(|(column, _)| column.is_numbered() && column.is_numeric())
        {
            *role = Role::Axis;
        }
    }
    controls
}

/// Columns whose values could be actions and whose names do not say otherwise: text first, and later ones first.
fn plausible<'a>(free: &[&'a Column]) -> Vec<&'a Column> {
    let mut plausible = Vec::new();
    for &column in free.iter().rev() {
        let most = if column.is_numeric() { 20 } else { MOST_ACTIONS };
        let is_whole = column.present().all(|value| !value.number.is_finite() || value.number.fract() == 0.0);
        let changes = column.codes.windows(2).filter(|pair| pair[0] != pair[1]).count();
        // Values that never come back name stretches of play.
        let recurs = column.codes.len() < FEW_ROWS || changes >= column.values.len();
        let is_state = column.says(STATE_WORDS) || column.is_past() || column.is_rivals();
        if column.values.len() <= most && is_whole && recurs && !is_state && unfit(column).is_none() {
            plausible.push(column);
        }
    }
    plausible.sort_by_key(|column| column.is_numeric());
    plausible
}

/// What the user might choose from, the likeliest first.
pub(super) fn candidates(free: &[&Column]) -> Vec<Candidate> {
    let (named, group) = (named(free), group(free));
    let mut choices: Vec<Controls> = named.iter().map(|(column, _)| alone(column)).collect();
    if behaviour::are_two_players(&Vec::from_iter(group.iter().map(|it| it.0))) {
        choices.extend(group.iter().map(|(column, _)| alone(column)));
    }
    let one_hot = Vec::from_iter(behaviour::one_hot(free).into_iter().map(|column| (column, Role::Button)));
    choices.extend((!one_hot.is_empty() && group.is_empty()).then_some(one_hot));
    if !group.is_empty() {
        let together = choices.first().map(|first| [&first[..], &group].concat());
        choices.push(group);
        choices.extend(together);
    }
    let has_no_control = choices.is_empty();
    // A pointer's place is a control where a position keeps following it.
    let places =
        Vec::from_iter(free.iter().copied().filter(|column| column.is_numeric() && column.values.len() > 12));
    let whole = [Take {
        rows: (0..places.first().map_or(0, |it| it.codes.len().min(SAMPLED_ROWS))).collect(),
        actions: Vec::new(),
    }];
    let is_followed =
        |axis: &&&Column| axis.mentions("x y z") && following::follower(axis, &places, &whole).is_some();
    let followed = Vec::from_iter(places.iter().filter(is_followed).map(|&column| (column, Role::Axis)));
    choices.extend((1..=3).contains(&followed.len()).then_some(followed));
    // Where no control was logged, the player's own place is all that shows what they did.
    let own = places.iter().filter(|column| column.mentions(SELVES) && column.ends_in("x y"));
    let own = Vec::from_iter(own.map(|&column| (column, Role::Axis)));
    choices.extend((has_no_control && !own.is_empty()).then_some(own));
    let sparse = free.iter().copied().filter(|column| {
        column.action_name().is_some()
            && column.present().count() > 0
            && 2 * column.filled() < column.codes.len()
    });
    for column in sparse.chain(plausible(free)) {
        if !choices.iter().flatten().any(|(chosen, _)| chosen.place == column.place) {
            choices.push(vec![(column, Role::Action)]);
        }
    }
    if choices.len() < 2 {
        // A stick is usually logged between -1 and 1.
        for &column in free.iter().rev().filter(|column| is_analog(column) && !column.says(STATE_WORDS)) {
            let (least, most) = column.range();
            if least >= -1.0
                && most <= 1.0
                && !choices.iter().flatten().any(|(chosen, _)| chosen.place == column.place)
            {
                choices.push(vec![(column, Role::Axis)]);
            }
        }
    }
    let mut candidates = Vec::new();
    for choice in choices.iter().take(MOST_CANDIDATES) {
        let columns = choice.iter().map(|&(column, role)| (column.name.clone(), role)).collect();
        let samples = choice[0].0.commonest().iter().take(5).map(|value| value.name()).collect();
        candidates.push(Candidate { columns, samples });
    }
    candidates
}
