//! The `[recording]` table: how rows become takes and steps.

use super::Axis;
use super::Form;
use super::section::{Entry, Section};
use crate::base::error::Result;
use crate::base::limits;
use crate::base::row::fold;
use crate::base::symbol::Symbol;
use crate::model::selector::Condition;

/// How a recording's rows become steps. Every name here is a column's.
#[derive(Clone, Debug, PartialEq)]
pub struct RecordingSettings {
    /// The column that holds the action, unless `buttons` do.
    pub action: Option<String>,
    /// Instead of `action`: the columns whose values, joined by `+`, are the action.
    pub action_parts: Vec<String>,
    /// Whether a row whose action is empty is `idle`, rather than skipped.
    pub idle_when_empty: bool,
    /// The columns whose held buttons, joined by `+`, are the action.
    pub buttons: Vec<String>,
    /// What one row is.
    pub rows: Rows,
    /// Whether the controls are held, so that every frame is a step and an agent chooses steadily.
    pub every_frame: bool,
    /// With `every_frame`, the actions that cannot be let go of. A run of one of these is still one step.
    pub committed: Vec<String>,
    /// The analog controls, from the profile's `[[axis]]` tables.
    pub axes: Vec<Axis>,
    /// Numbers that go with an action, such as a pass's direction.
    pub parameters: Vec<String>,
    /// A change in one of these starts a new take.
    pub take: Vec<String>,
    /// A row in which one of these is true is the first of a take.
    pub take_start: Vec<String>,
    /// A row in which one of these is true is the last of a take.
    pub take_end: Vec<String>,
    /// Like `player`, for games whose rows are interleaved. It names no trainer.
    pub session: Option<String>,
    /// A decision's duration.
    pub duration: Option<String>,
    /// Who played the row.
    pub trainer: Option<String>,
    /// The row's time.
    pub time: Option<String>,
    /// Tells apart players whose rows are interleaved.
    pub player: Option<String>,
    /// The players to learn from. Empty means all.
    pub players: Vec<String>,
    /// Whether a row's state already shows the effect of its action.
    pub state_after_action: bool,
    /// The player reacts to what they saw this many rows earlier.
    pub delay: usize,
    /// A jump in time of more than this starts a new take.
    pub gap: Option<f64>,
    /// The longest duration of a step.
    pub longest: Option<u32>,
    /// What settles a file whose form is ambiguous.
    pub form: Form,
    /// A row that meets one of these forms no step.
    pub(crate) skip: Vec<Condition>,
    /// Pairs of columns, or of patterns with a `*`, that change places.
    pub(crate) swap: Vec<[String; 2]>,
    pub(crate) mirror: Option<Mirror>,
    committed_symbols: Vec<Symbol>,
}

/// What one row of a recording is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Rows {
    /// A run of equal actions is one step.
    Frames,
    /// Every row is one step.
    Decisions,
}

/// How a row looks with left and right exchanged.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Mirror {
    /// Columns, or patterns, each reflected about a number.
    pub(crate) about: Vec<(String, f64)>,
    pub(crate) swap: Vec<[String; 2]>,
    /// Actions and categories' values that change places.
    pub(crate) values: Vec<[String; 2]>,
}

const KEYS: &[&str] = &[
    "action",
    "buttons",
    "rows",
    "every_frame",
    "committed",
    "parameters",
    "take",
    "take_start",
    "take_end",
    "session",
    "idle_when_empty",
    "duration",
    "trainer",
    "time",
    "player",
    "players",
    "state_after_action",
    "delay",
    "gap",
    "longest",
    "skip",
    "swap",
    "mirror",
];

impl RecordingSettings {
    pub(crate) fn keys() -> Vec<&'static str> {
        [KEYS, Form::KEYS].concat()
    }

    pub(super) fn read(entry: Entry, axes: Vec<Axis>) -> Result<Self> {
        let section = entry.section()?.only(&Self::keys())?;
        let column = |key| section.optional(key, Entry::string);
        let rows = [("frames", Rows::Frames), ("decisions", Rows::Decisions)];
        let committed = section.each("committed", Entry::value_name)?;
        let has_parts = section.get("action").is_some_and(|action| action.text().is_err());
        let settings = Self {
            action: if has_parts { None } else { column("action")? },
            action_parts: if has_parts { section.each("action", Entry::string)? } else { Vec::new() },
            idle_when_empty: section.flag("idle_when_empty")?,
            take_start: section.each("take_start", Entry::string)?,
            take_end: section.each("take_end", Entry::string)?,
            session: column("session")?,
            buttons: section.each("buttons", Entry::string)?,
            rows: section.optional("rows", |entry| entry.choice(&rows))?.unwrap_or(Rows::Frames),
            every_frame: section.flag("every_frame")?,
            committed_symbols: committed.iter().map(|action| Symbol::of_label(action)).collect(),
            committed,
            axes,
            parameters: section.each("parameters", Entry::string)?,
            take: section.each("take", Entry::string)?,
            duration: column("duration")?,
            trainer: column("trainer")?,
            time: column("time")?,
            player: column("player")?,
            players: section.each("players", Entry::value_name)?,
            state_after_action: section.flag("state_after_action")?,
            delay: section.optional("delay", |entry| entry.whole(0, limits::HISTORY))?.unwrap_or(0),
            gap: section.optional("gap", Entry::number)?,
            longest: section.optional("longest", Entry::positive)?,
            form: Form::read(section)?,
            skip: section.each("skip", |skip| Condition::parse(skip.text()?).map_err(|e| skip.locate(e)))?,
            swap: section.each("swap", column_pair)?,
            mirror: section.optional("mirror", Mirror::read)?,
        };
        settings.check(section).map(|()| settings)
    }

    fn check(&self, section: Section) -> Result<()> {
        let has_both = self.action.is_some() && !self.buttons.is_empty();
        let has_none = self.acting_columns().next().is_none();
        let parameters: Vec<String> = self.parameter_columns().map(fold).collect();
        let has_twins = (1..parameters.len()).any(|place| parameters[..place].contains(&parameters[place]));
        let too_many = format!("a profile has at most {} parameters and axes", limits::PARAMETERS);
        let origins = || self.axes.iter().filter_map(|axis| axis.relative_to.as_deref());
        let follows_answer = origins().any(|origin| self.answer_columns().any(|it| fold(it) == fold(origin)));
        let faults = [
            (
                "axis",
                follows_answer,
                "an axis must be `relative_to` the game's state, not to what the player does",
            ),
            (
                "state_after_action",
                self.state_after_action && origins().next().is_some(),
                "an axis that is `relative_to` a column needs that column as it was before the action",
            ),
            ("action", has_both || has_none, "give either `action` or `buttons`"),
            (
                "every_frame",
                self.every_frame && self.rows != Rows::Frames,
                "`every_frame` needs rows = \"frames\"",
            ),
            (
                "committed",
                !self.committed.is_empty() && !self.every_frame,
                "`committed` needs every_frame = true",
            ),
            ("parameters", parameters.len() > limits::PARAMETERS, &too_many),
            ("parameters", has_twins, "a column is given twice among the parameters and axes"),
            (
                "duration",
                self.duration.is_some() && self.rows == Rows::Frames,
                "`duration` needs rows = \"decisions\"",
            ),
            (
                "players",
                !self.players.is_empty() && self.player.is_none(),
                "`players` needs a `player` column",
            ),
            ("session", self.session.is_some() && self.player.is_some(), "give either `session` or `player`"),
            ("gap", self.gap.is_some() && self.time.is_none(), "`gap` needs a `time` column"),
            ("gap", self.gap.is_some_and(|gap| gap <= 0.0), "`gap` must be above 0"),
        ];
        match faults.into_iter().find(|(_, at_fault, _)| *at_fault) {
            Some((key, _, cause)) => {
                Err(section.get(key).map_or(section.error(cause), |entry| entry.error(cause)))
            }
            None => Ok(()),
        }
    }

    /// The columns whose numbers a step stores: the axes', then the other parameters.
    pub fn parameter_columns(&self) -> impl Iterator<Item = &str> + Clone {
        self.axes.iter().map(|axis| &axis.column).chain(&self.parameters).map(String::as_str)
    }

    /// The place among those of a column, or of an axis by its name. It allocates nothing.
    pub(crate) fn parameter(&self, name: &str) -> Option<usize> {
        fn letters(name: &str) -> impl Iterator<Item = char> {
            name.trim().chars().flat_map(char::to_lowercase)
        }
        let by_column = self.parameter_columns().position(|column| letters(column).eq(letters(name)));
        by_column.or_else(|| self.axes.iter().position(|axis| letters(&axis.name).eq(letters(name))))
    }

    /// Whether each frame of this action is a step of its own.
    #[inline]
    pub(crate) fn is_held(&self, action: Symbol) -> bool {
        self.every_frame && !self.committed_symbols.contains(&action)
    }

    /// The columns that hold what the player did.
    pub(crate) fn acting_columns(&self) -> impl Iterator<Item = &String> {
        let axes = self.axes.iter().map(|axis| &axis.column);
        self.action.iter().chain(&self.action_parts).chain(&self.buttons).chain(axes)
    }

    /// The columns that say what was done, which a game may learn only after the agent's answer.
    pub fn answer_columns(&self) -> impl Iterator<Item = &str> {
        self.acting_columns().chain(&self.parameters).chain(&self.duration).map(String::as_str)
    }

    /// The columns that the table itself names.
    pub(crate) fn columns(&self) -> impl Iterator<Item = &str> {
        let single = [&self.action, &self.duration, &self.trainer, &self.time, &self.player, &self.session];
        let named = single.into_iter().flatten().chain(&self.buttons).chain(&self.take);
        let named = named.chain(&self.action_parts).chain(&self.take_start).chain(&self.take_end);
        let named = named.chain(self.axes.iter().flat_map(|axis| &axis.relative_to));
        named
            .map(String::as_str)
            .chain(self.parameter_columns())
            .chain(self.skip.iter().flat_map(Condition::columns))
    }
}

impl Mirror {
    fn read(entry: Entry) -> Result<Self> {
        let section = entry.section()?.only(&["negate", "about", "swap", "values"])?;
        let mut about = section.each("negate", |column| Ok((column.string()?, 0.0)))?;
        for centre in section.optional("about", Entry::section)?.into_iter().flat_map(Section::entries) {
            about.push((centre.key.to_owned(), centre.number()?));
        }
        let values = section.each("values", |entry| pair(entry, Entry::value_name))?;
        Ok(Self { about, swap: section.each("swap", column_pair)?, values })
    }
}

fn pair<'a>(entry: Entry<'a>, read: fn(Entry<'a>) -> Result<String>) -> Result<[String; 2]> {
    match entry.elements()[..] {
        [first, second] => Ok([read(first)?, read(second)?]),
        _ => {
            Err(entry
                .error(format!("`{}` must be a list of pairs, such as [[\"left\", \"right\"]]", entry.key)))
        }
    }
}

fn column_pair(entry: Entry) -> Result<[String; 2]> {
    let pair = pair(entry, Entry::string)?;
    match pair.each_ref().map(|name| name.matches('*').count()) {
        [0, 0] | [1, 1] => Ok(pair),
        _ => Err(entry.error("the two names of a pair must each have one `*`, or none")),
    }
}
