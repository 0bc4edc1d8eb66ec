//! What sets the scripted teams apart. They all think alike, by the numbers here.

/// Where a line of two players goes while its team has the ball.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Line {
    /// How far up the pitch from the ball, and the lowest and highest `x` that this may give.
    pub(crate) ahead: f64,
    pub(crate) between: (f64, f64),
    /// How far out on their own flank.
    pub(crate) wide: f64,
    /// The share of the ball's `y` by which they move across with it.
    pub(crate) drift: f64,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Tactics {
    /// The players see the game this many ticks late, and guess how it has gone on.
    pub(crate) reaction: usize,
    /// The chance, in each tick, that a player stops attending for a moment.
    pub(crate) lapse_percent: i32,
    /// By how much they may misjudge the worth of a kick.
    pub(crate) misjudgement: f64,
    /// Whether everybody runs after the ball, and nobody takes up a position.
    pub(crate) swarms: bool,

    pub(crate) defenders: Line,
    pub(crate) forwards: Line,
    /// How far the forwards stay up the pitch from the ball while the opponents have it.
    pub(crate) forwards_stay: f64,
    /// They tackle when the ball is this near.
    pub(crate) tackles_from: f64,

    /// The worth of a ground pass and of a lob, against going on with the ball.
    pub(crate) pass: f64,
    pub(crate) lob: f64,
    /// What each metre gained adds to that.
    pub(crate) urge: f64,
    /// The length of pass that they like, and what each metre more or less takes from its worth.
    pub(crate) length: (f64, f64),
    /// How far ahead of a team-mate they aim.
    pub(crate) through: f64,
    /// Whether they go down the touchline and cross, and not straight for the goal.
    pub(crate) hugs_the_line: bool,
    pub(crate) shoots_from: f64,
}

/// The game's own team. It sees everything at once, and makes no mistakes but those of the ball.
pub(crate) const BUILTIN: Tactics = Tactics {
    reaction: 0,
    lapse_percent: 0,
    misjudgement: 0.0,
    swarms: false,
    defenders: Line { ahead: -7.0, between: (-20.0, 4.0), wide: 6.5, drift: 0.2 },
    forwards: Line { ahead: 13.0, between: (-4.0, 16.5), wide: 5.5, drift: 0.1 },
    forwards_stay: 4.0,
    tackles_from: 1.4,
    pass: -1.5,
    lob: -7.0,
    urge: 1.0,
    length: (13.0, 0.1),
    through: 1.5,
    hugs_the_line: false,
    shoots_from: 9.5,
};

/// As good as `builtin` with the ball, and with no idea of what to do without it.
pub(crate) const CHASING: Tactics = Tactics { swarms: true, ..BUILTIN };

const TRAINER: Tactics = Tactics { reaction: 2, lapse_percent: 1, misjudgement: 2.0, ..BUILTIN };

/// Stays close together, and moves the ball on early with short passes along the ground.
pub(crate) const PASSING: Tactics = Tactics {
    defenders: Line { ahead: -6.0, between: (-20.0, 7.0), wide: 5.5, drift: 0.5 },
    forwards: Line { ahead: 8.0, between: (-8.0, 18.0), wide: 5.0, drift: 0.4 },
    forwards_stay: 3.0,
    pass: -0.5,
    lob: -25.0,
    length: (8.0, 0.5),
    through: 1.5,
    shoots_from: 9.5,
    urge: 0.8,
    ..TRAINER
};

/// Keeps its defenders deep and its forwards high, lobs the ball between them, and shoots on sight.
pub(crate) const DIRECT: Tactics = Tactics {
    defenders: Line { ahead: -12.0, between: (-20.0, -8.0), wide: 5.0, drift: 0.2 },
    forwards: Line { ahead: 24.0, between: (6.0, 17.0), wide: 4.0, drift: 0.0 },
    forwards_stay: 15.0,
    pass: -6.0,
    lob: -1.0,
    length: (26.0, 0.15),
    through: 3.0,
    shoots_from: 14.0,
    urge: 0.7,
    ..TRAINER
};

/// Spreads to the touchlines, dribbles down them, and crosses.
pub(crate) const WINGS: Tactics = Tactics {
    defenders: Line { ahead: -8.0, between: (-20.0, -2.0), wide: 10.0, drift: 0.1 },
    forwards: Line { ahead: 16.0, between: (2.0, 17.0), wide: 13.0, drift: 0.0 },
    forwards_stay: 9.0,
    pass: -3.0,
    lob: -6.0,
    length: (16.0, 0.2),
    hugs_the_line: true,
    urge: 0.8,
    through: 2.0,
    shoots_from: 11.0,
    ..TRAINER
};
