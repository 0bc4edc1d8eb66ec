//! The place in the recording, and playing on from it.

use std::{ops::Range, time::Duration};

use egui::Context;

/// The speeds on offer, as multiples of the game's own.
pub(crate) const SPEEDS: [f64; 7] = [0.1, 0.25, 0.5, 1.0, 2.0, 4.0, 8.0];

/// Which row is in view. All that is shown is worked out from the row, never from the way there.
#[derive(Clone, Debug)]
pub(crate) struct Playhead {
    rows: Range<usize>,
    /// Fractional, so that slow play adds up.
    position: f64,
    /// The clock at the last frame; `None` in the first frame of play.
    last_time: Option<f64>,
    playing: bool,
    pub(crate) speed: f64,
    /// Whether it goes on to the last row when rows are added.
    at_now: bool,
}

impl Playhead {
    /// Paused at the first of `rows`.
    pub(crate) fn new(rows: Range<usize>) -> Self {
        Self { position: rows.start as f64, rows, last_time: None, playing: false, speed: 1.0, at_now: false }
    }

    pub(crate) fn row(&self) -> usize {
        self.position as usize
    }

    fn last_row(&self) -> usize {
        self.rows.end.saturating_sub(1).max(self.rows.start)
    }

    pub(crate) fn is_playing(&self) -> bool {
        self.playing
    }

    pub(crate) fn is_at_now(&self) -> bool {
        self.at_now
    }

    /// Makes it jump to the last row if rows are added before it is next moved.
    pub(crate) fn await_now(&mut self) {
        self.at_now = true;
    }

    /// For a recording that now has this many rows.
    pub(crate) fn resize(&mut self, rows: usize) {
        self.rows.end = rows;
        if self.at_now || self.row() > self.last_row() {
            self.go_to(usize::MAX);
        }
    }

    /// Goes to a row, or the nearest that there is, and pauses. Past the end, it stays with any rows that are added.
    pub(crate) fn go_to(&mut self, row: usize) {
        self.at_now = row > self.last_row();
        self.position = row.clamp(self.rows.start, self.last_row()) as f64;
        self.playing = false;
    }

    /// Holds the row in view, even in a live game.
    pub(crate) fn pause(&mut self) {
        self.go_to(self.row());
    }

    /// Plays or pauses. At the end, plays from the start.
    pub(crate) fn toggle(&mut self) {
        if !self.playing && self.row() == self.last_row() {
            self.position = self.rows.start as f64;
        }
        self.at_now = false;
        (self.playing, self.last_time) = (!self.playing, None);
    }

    /// Picks the speed this many places faster.
    pub(crate) fn change_speed(&mut self, places: isize) {
        let now = SPEEDS.iter().position(|&speed| speed >= self.speed).unwrap_or(0);
        self.speed = SPEEDS[now.saturating_add_signed(places).min(SPEEDS.len() - 1)];
    }

    /// While playing, moves on by the time since the last frame, and asks for a frame when the next row is due.
    pub(crate) fn advance(&mut self, ctx: &Context, rows_a_second: f64) {
        if !self.playing {
            return;
        }
        let (now, rate) = (ctx.input(|input| input.time), rows_a_second * self.speed);
        self.position += self.last_time.replace(now).map_or(0.0, |last| now - last) * rate;
        if self.row() >= self.last_row() {
            self.go_to(usize::MAX);
        }
        ctx.request_repaint_after(Duration::from_secs_f64((1.0 - self.position.fract()) / rate));
    }
}

/// "2:05.4".
pub(crate) fn clock(rows: usize, rows_a_second: f64) -> String {
    let tenths = (rows as f64 / rows_a_second * 10.0) as u64;
    format!("{}:{:02}.{}", tenths / 600, tenths / 10 % 60, tenths % 10)
}
