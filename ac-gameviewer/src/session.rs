//! One recording in view: the place in it, its bookmarks, the search, and what the last change did.

use std::{borrow::Cow, collections::BTreeSet, sync::Arc};

use ac_core::{
    Result, Selector,
    diagnosis::{self, Changes},
    words,
};
use ac_ui::{kit::Store, widgets::SelectorBox};

use crate::{
    bookmarks::Bookmarks,
    command::{Command, Mark},
    game::Game,
    playhead::Playhead,
    viewport::Viewport,
};

/// How the decisions differ from those before the last change.
pub(crate) struct Comparison {
    pub(crate) before: Arc<Game>,
    pub(crate) changes: Changes,
    /// The rows of those that the followed player made.
    rows: Vec<usize>,
}

/// The recording followed afresh.
pub(crate) struct Followed {
    game: Game,
    /// `None` if nothing that decisions depend on was changed, or if the recording now has other decisions.
    comparison: Option<Comparison>,
}

impl Followed {
    pub(crate) fn new(before: &Arc<Game>, mut game: Game) -> Self {
        game.follow(before.player);
        let changed = (before.inputs.version, before.inputs.include_self)
            != (game.inputs.version, game.inputs.include_self);
        let comparison = (changed && before.rows == game.rows).then(|| {
            let changes = diagnosis::changes(&before.replay, &game.replay);
            Comparison { before: Arc::clone(before), changes, rows: Vec::new() }
        });
        Self { game, comparison }
    }

    /// A warning if the change leaves more decisions without an answer.
    pub(crate) fn warning(&self) -> Option<String> {
        let before = self.comparison.as_ref()?.before.diagnosis.score.no_answer;
        let more = self.game.diagnosis.score.no_answer.checked_sub(before).filter(|&more| more > 0)?;
        Some(format!(
            "That leaves {} without an answer in this recording.",
            words::count(more, "more decision")
        ))
    }
}

pub(crate) struct Finder {
    pub(crate) text: String,
    pub(crate) field: SelectorBox,
    pub(crate) wants_focus: bool,
    /// The rows of the decisions that match.
    pub(crate) found: Result<Vec<usize>>,
}

impl Finder {
    pub(crate) fn is_active(&self) -> bool {
        !self.text.trim().is_empty()
    }

    fn run(&mut self, game: &Game) {
        self.found = match self.is_active() {
            true => Selector::parse(&self.text, game.knowledge().profile())
                .map(|selector| game.rows_where(|moment| game.replay.selects(moment, &selector))),
            false => Ok(Vec::new()),
        };
    }
}

pub(crate) struct Session {
    pub(crate) game: Arc<Game>,
    pub(crate) playhead: Playhead,
    pub(crate) viewport: Viewport,
    pub(crate) bookmarks: Bookmarks,
    pub(crate) search: Finder,
    pub(crate) comparison: Option<Comparison>,
    /// Whether the game has added to the recording since it was opened.
    pub(crate) has_grown: bool,
}

impl Session {
    /// Paused at `row`, or else at the first decision.
    pub(crate) fn new(mut game: Game, row: Option<usize>, store: &Store) -> Self {
        if let Some(player) = row.and_then(|row| game.player_of(row)).filter(|_| game.player.is_some()) {
            game.follow(Some(player));
        }
        let mut playhead = Playhead::new(0..game.table.rows);
        playhead.go_to(row.or(game.rows.first().copied()).unwrap_or(0));
        if row.is_none() {
            playhead.await_now();
        }
        Self {
            has_grown: false,
            playhead,
            viewport: Viewport::new(game.table.rows),
            bookmarks: Bookmarks::load(store, &game),
            search: Finder {
                text: String::new(),
                field: SelectorBox::default(),
                wants_focus: false,
                found: Ok(Vec::new()),
            },
            comparison: None,
            game: Arc::new(game),
        }
    }

    pub(crate) fn take_in(&mut self, followed: Followed) {
        let still_holds = followed.game.inputs.version == self.game.inputs.version;
        self.comparison = followed.comparison.or(self.comparison.take().filter(|_| still_holds));
        self.install(followed.game, self.game.player);
    }

    /// Shows the decisions of one player, or everyone's.
    pub(crate) fn follow(&mut self, player: Option<usize>) {
        if player != self.game.player {
            self.install(self.game.copy(), player);
        }
    }

    /// Puts `game` in view with `player` followed, and finds the marks that depend on it.
    fn install(&mut self, mut game: Game, player: Option<usize>) {
        if game.player != player {
            game.follow(player);
        }
        if let Some(Comparison { changes, rows, .. }) = &mut self.comparison {
            *rows = game.rows_where(|moment| changes.moments.binary_search(&moment).is_ok());
        }
        self.search.run(&game);
        self.game = Arc::new(game);
    }

    /// Takes in the same recording as it is now. It fails only if the bookmarks cannot be kept.
    pub(crate) fn grow(&mut self, game: Game, store: &Store) -> Result<()> {
        let before = Arc::clone(&self.game);
        // Keep the chosen player. If the recording had only one until now, none was chosen.
        let player = if before.lineup.is_some() { before.player } else { game.player };
        self.install(game, player);
        if self.game.replay.script.hash == before.replay.script.hash {
            return Ok(());
        }
        self.has_grown = true;
        self.playhead.resize(self.game.table.rows);
        self.viewport.resize(self.game.table.rows);
        if before.is_start_of(&self.game.table) {
            return self.bookmarks.keep_by_file(&self.game);
        }
        self.comparison = None;
        self.bookmarks = Bookmarks::load(store, &self.game);
        Ok(())
    }

    /// The decision in force at the playhead.
    pub(crate) fn moment(&self) -> Option<usize> {
        self.game.moment_at(self.row())
    }

    /// The row on which that decision was made.
    pub(crate) fn decision_row(&self) -> usize {
        self.moment().map_or(self.playhead.row(), |moment| self.game.row_of(moment))
    }

    /// The rows that have `mark`, rising.
    pub(crate) fn rows(&self, mark: Mark) -> Cow<'_, [usize]> {
        match mark {
            Mark::Changed => self.comparison.as_ref().map_or(&[][..], |comparison| &comparison.rows).into(),
            Mark::Match => self.search.found.as_deref().unwrap_or_default().into(),
            Mark::AxisError => BTreeSet::from_iter(&self.game.errors).into_iter().copied().collect(),
            Mark::Phase => self.game.roles[..].into(),
            Mark::Bookmark => self.bookmarks.names().keys().copied().collect(),
            _ => self.game.rows_with(mark),
        }
    }

    /// Carries out a command that concerns only this recording. It may have a remark for the user.
    pub(crate) fn run(&mut self, command: Command) -> Result<Option<String>> {
        let row = self.playhead.row();
        match command {
            Command::Play if self.has_grown && self.playhead.is_at_now() => self.playhead.go_to(row),
            Command::Play => self.playhead.toggle(),
            Command::Faster(places) => self.playhead.change_speed(places),
            Command::Step(rows) => self.playhead.go_to(self.game.step(row, rows)),
            Command::GoTo(row) => self.visit(row),
            Command::Scrub(row) => self.playhead.go_to(row),
            Command::FollowPlayer(player) => self.follow(player),
            Command::Next(Mark::AxisError) => return Ok(self.go_to_error(1)),
            Command::Previous(Mark::AxisError) => return Ok(self.go_to_error(-1)),
            Command::Next(mark) => return Ok(self.jump(mark, true)),
            Command::Previous(mark) => return Ok(self.jump(mark, false)),
            Command::Zoom(doublings) => self.viewport.zoom(2_f64.powi(doublings), row as f64),
            Command::Find => self.search.wants_focus = true,
            Command::Search(text) => {
                self.search.text = text;
                self.search.run(&self.game);
            }
            Command::Bookmark => {
                let row = self.decision_row();
                let name = self.moment().map_or(format!("Row {row}"), |moment| {
                    format!("{} at row {row}", self.game.done(moment))
                });
                self.bookmarks.set(row, (!self.bookmarks.names().contains_key(&row)).then_some(name))?;
            }
            Command::NameBookmark(row, name) => self.bookmarks.set(row, name)?,
            _ => {}
        }
        Ok(None)
    }

    /// Errors are gone through by their size, from the largest.
    fn go_to_error(&mut self, step: isize) -> Option<String> {
        let errors = &self.game.errors;
        let rank = errors
            .iter()
            .position(|&row| row == self.row())
            .map_or(0, |rank| rank.saturating_add_signed(step));
        let Some(&row) = errors.get(rank).or(errors.first()) else {
            return Some("This recording has no error of an axis".to_owned());
        };
        self.visit(row);
        None
    }

    fn jump(&mut self, mark: Mark, forwards: bool) -> Option<String> {
        let rows = if mark == Mark::Bookmark { self.rows(mark) } else { self.game.stops(self.rows(mark)) };
        let here = self.row();
        let (onward, around) = match forwards {
            true => (rows.get(rows.partition_point(|&row| row <= here)), rows.first()),
            false => (rows[..rows.partition_point(|&row| row < here)].last(), rows.last()),
        };
        let (row, remark) = match (onward, around) {
            (Some(&row), _) => (row, None),
            // Holding an arrow key should stop at the end.
            _ if mark == Mark::Decision => (here, None),
            (None, Some(&row)) if row == here => (row, Some(format!("This is the only {}", mark.noun()))),
            (None, Some(&row)) => {
                (row, Some(format!("Went on from the {}", if forwards { "start" } else { "end" })))
            }
            (None, None) => (here, Some(format!("This recording has no {}", mark.noun()))),
        };
        self.visit(row);
        remark
    }
}
