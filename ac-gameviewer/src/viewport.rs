//! Which rows of a recording the timeline shows.

const FEWEST_ROWS: f64 = 12.0;

/// The rows in view.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Viewport {
    pub(crate) start: f64,
    pub(crate) span: f64,
    pub(crate) rows: f64,
    /// The playhead in the last frame. The view follows it only when it moves.
    followed: usize,
}

impl Viewport {
    pub(crate) fn new(rows: usize) -> Self {
        let rows = rows.max(1) as f64;
        Self { start: 0.0, span: rows, rows, followed: 0 }
    }

    /// For a recording that now has this many rows. A view of the whole stays one.
    pub(crate) fn resize(&mut self, rows: usize) {
        let rows = rows.max(1) as f64;
        self.span = if self.span >= self.rows { rows } else { self.span.min(rows) };
        self.rows = rows;
        self.move_to(self.start);
    }

    /// Magnifies by `factor`, keeping `row` in its place.
    pub(crate) fn zoom(&mut self, factor: f64, row: f64) {
        let span = (self.span / factor).clamp(FEWEST_ROWS.min(self.rows), self.rows);
        let start = row - (row - self.start) * span / self.span;
        self.span = span;
        self.move_to(start);
    }

    pub(crate) fn move_to(&mut self, start: f64) {
        self.start = start.clamp(0.0, self.rows - self.span);
    }

    pub(crate) fn follow(&mut self, row: usize) {
        if self.followed != row && !(self.start..self.start + self.span).contains(&(row as f64)) {
            self.move_to(row as f64 - self.span * 0.2);
        }
        self.followed = row;
    }
}
