//! What sets the three scripted trainers apart: habits, reactions and mistakes.

use crate::boxing::game::{Action, Action::*};

/// Things to choose from, each after its weight.
pub(super) type Choices<T> = &'static [(i32, T)];
type Combinations = Choices<&'static [Action]>;

/// Pairs are the least and the most; single numbers are chances in 100, unless they say otherwise.
#[derive(Debug)]
pub(crate) struct Manner {
    /// Frames for which a move or a guard is held.
    pub(super) beat: (i32, i32),
    /// Frames from the start of a punch to the answer.
    pub(super) reaction: (i32, i32),
    /// Frames for which a defence is held after the punch.
    pub(super) lingers: (i32, i32),
    /// Millimetres from the opponent at which the trainer likes to stand.
    pub(super) distance: (i32, i32),
    /// The energy at which the trainer backs off, and comes back.
    pub(super) reserve: (i32, i32),
    /// Millimetres by which the trainer overrates a punch's reach.
    pub(super) overreach: i32,
    pub(super) notices: i32,
    /// Guards the wrong height.
    pub(super) misreads: i32,
    pub(super) aggression: i32,
    pub(super) counters: i32,
    /// Goes for an opponent who cannot act.
    pub(super) pounces: i32,
    pub(super) reads_guard: i32,
    pub(super) minds_ropes: i32,
    pub(super) combinations: Combinations,
    pub(super) under_guard: Combinations,
    pub(super) countering: Combinations,
    pub(super) pouncing: Combinations,
    pub(super) against_head: Choices<Action>,
    pub(super) against_body: Choices<Action>,
    pub(super) closing: Choices<Action>,
    pub(super) circling: Choices<Action>,
    pub(super) retreating: Choices<Action>,
    pub(super) resting: Choices<Action>,
    pub(super) in_clinch: Choices<Action>,
}

/// A brawler: walks straight in, swings at the head, reacts late, backs into the ropes, and taunts.
pub(crate) const WEAK: Manner = Manner {
    beat: (5, 12),
    reaction: (11, 20),
    lingers: (4, 14),
    distance: (650, 1100),
    reserve: (120, 350),
    overreach: 200,
    notices: 60,
    misreads: 30,
    aggression: 22,
    counters: 5,
    pounces: 20,
    reads_guard: 5,
    minds_ropes: 10,
    combinations: &[
        (4, &[RightHookHead, LeftHookHead]),
        (3, &[RightJabHead, Idle, RightJabHead]),
        (2, &[RightUppercutHead, Back]),
        (1, &[LeftHaymakerHead]),
    ],
    under_guard: &[(1, &[RightHookBody])],
    countering: &[(1, &[RightCounterHead])],
    pouncing: &[(2, &[RightHookHead, LeftHookHead]), (1, &[Taunt])],
    against_head: &[(3, BlockHigh), (2, LeanBack), (1, Back)],
    against_body: &[(2, BlockLow), (1, Back)],
    closing: &[(6, Forward), (3, Idle), (1, StepIn)],
    circling: &[(4, Idle), (3, Back), (2, Forward), (2, BlockHigh), (1, LeanBack)],
    retreating: &[(4, Back), (2, BlockHigh), (1, Idle), (1, Clinch)],
    resting: &[(5, Idle), (3, Rest), (1, Taunt)],
    in_clinch: &[(3, Idle), (2, Rest), (1, RightHookBody)],
};

/// An out-boxer: circles to the left behind the jab, works the body, and slips punches.
pub(crate) const AVERAGE: Manner = Manner {
    beat: (6, 13),
    reaction: (7, 12),
    lingers: (2, 7),
    distance: (880, 1150),
    reserve: (380, 560),
    overreach: 50,
    notices: 88,
    misreads: 10,
    aggression: 24,
    counters: 65,
    pounces: 60,
    reads_guard: 40,
    minds_ropes: 60,
    combinations: &[
        (4, &[LeftJabHead, RightJabBody, BackLeft]),
        (3, &[LeftJabHead, RightJabHead, LeftHookBody]),
        (2, &[LeftJabBody, LeanLeft]),
        (2, &[RightHookBody, LeftUppercutHead]),
    ],
    under_guard: &[(2, &[LeftJabBody, RightJabBody]), (1, &[LeftHookBody])],
    countering: &[(3, &[LeftCounterBody]), (2, &[LeftCounterHead, RightJabHead])],
    pouncing: &[(2, &[RightHookHead, LeftHookBody]), (1, &[RightUppercutHead])],
    against_head: &[(3, Duck), (2, BlockHigh), (1, LeanLeft)],
    against_body: &[(4, BlockLow), (1, StepBack)],
    closing: &[(8, ForwardLeft), (4, Forward), (3, Left), (1, LeftLungeHead)],
    circling: &[(5, Left), (2, BackLeft), (2, ForwardLeft), (2, LeanLeft), (1, Duck)],
    retreating: &[(4, BackLeft), (3, Left), (1, StepBack)],
    resting: &[(3, Left), (2, Idle), (1, Rest)],
    in_clinch: &[(3, Push), (1, BlockLow)],
};

/// A counter-puncher: waits behind the guard, blocks nearly everything, and finishes with haymakers.
pub(crate) const BEST: Manner = Manner {
    beat: (4, 9),
    reaction: (4, 8),
    lingers: (2, 4),
    distance: (780, 1120),
    reserve: (380, 560),
    overreach: 0,
    notices: 97,
    misreads: 3,
    aggression: 18,
    counters: 95,
    pounces: 95,
    reads_guard: 85,
    minds_ropes: 90,
    combinations: &[
        (8, &[RightJabHead, BlockHigh]),
        (6, &[LeftJabHead, RightJabHead]),
        (3, &[FeintLeft, RightJabBody]),
        (2, &[RightHaymakerHead]),
    ],
    under_guard: &[(3, &[RightJabBody, BlockHigh]), (1, &[RightHaymakerBody])],
    countering: &[(4, &[RightCounterHead, LeftJabHead]), (1, &[RightCounterHead, RightHaymakerHead])],
    pouncing: &[(1, &[RightHaymakerHead])],
    against_head: &[(3, BlockHigh), (1, ParryHigh)],
    against_body: &[(3, BlockLow), (1, ParryLow)],
    closing: &[(4, ForwardRight), (3, Forward), (2, BlockHigh), (1, Idle)],
    circling: &[(5, BlockHigh), (4, Right), (1, BlockLow), (1, ForwardRight), (1, Idle)],
    retreating: &[(4, BackRight), (2, Right), (2, BlockHigh)],
    resting: &[(3, Rest), (2, Right), (1, Idle)],
    in_clinch: &[(2, RightUppercutBody), (2, Push), (1, BlockLow)],
};
