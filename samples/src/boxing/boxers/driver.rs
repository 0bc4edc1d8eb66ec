//! Puts an agent in the ring. This is all that a game has to write: ask, hold the answer, and report.

use std::collections::VecDeque;

use ac_core::{Agent, Answer, Index, Knowledge, LevelNumber, Live, LiveSettings, Profile, Result, Row};

use crate::boxing::{
    BOXING, Decisions, columns,
    game::{Action, Bout, Event, Side},
    pairing::frames_in,
};

/// With no answer the boxer stands for this many frames. No script steps in, so all its skill is the knowledge's.
const UNANSWERED_FRAMES: i32 = 4;
/// The damage that is worth a reward of 1.
const DAMAGE_PER_REWARD: f64 = 60.0;
const THOUGHTS_KEPT: usize = 5;

/// How an agent changes while it fights.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Adaptation {
    observes: bool,
    window_minutes: Option<f64>,
    rewarded: bool,
}

impl Adaptation {
    /// Learns from its opponent, and forgets what is older than the window, if there is one.
    pub fn mimic(window_minutes: Option<f64>) -> Self {
        Self { observes: true, window_minutes, rewarded: false }
    }

    /// Is rewarded for the damage that it deals, and punished for the damage that it takes.
    pub fn rewarded() -> Self {
        Self { observes: false, window_minutes: None, rewarded: true }
    }
}

/// One of an agent's answers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Thought {
    /// The action chosen. `None` is a wait, or no answer.
    pub action: Option<Action>,
    /// The confidence level that answered, if one did.
    pub level: Option<LevelNumber>,
}

#[derive(Clone)]
enum Memory {
    Fixed(Index),
    Live(Box<Live>, Adaptation),
}

impl Memory {
    fn index(&self) -> &Index {
        match self {
            Self::Fixed(index) => index,
            Self::Live(live, _) => live.index(),
        }
    }
}

/// An agent in the ring.
#[derive(Clone)]
pub struct Driver {
    pub(crate) agent: Agent,
    memory: Memory,
    /// The last answer, and the frames of it that are left.
    holding: (Action, i32),
    /// Whether the boxer was in a clinch, and could counter, when the agent was last told what is legal.
    legal_when: Option<(bool, bool)>,
    /// Where its answers have come from.
    pub decisions: Decisions,
    recent: VecDeque<Thought>,
}

impl Driver {
    pub(crate) fn new(index: &Index, adaptation: Option<Adaptation>, seed: u64) -> Result<Self> {
        let profile = index.knowledge().profile();
        let memory = match adaptation {
            None => Memory::Fixed(index.clone()),
            Some(adaptation) => {
                let mut settings = LiveSettings::default();
                settings.trainer = Some("opponent".into());
                settings.window = window(adaptation.window_minutes)?;
                Memory::Live(Box::new(Live::new(index.knowledge(), &columns(), settings)?), adaptation)
            }
        };
        Ok(Self {
            agent: Agent::new(memory.index(), &columns(), seed)?,
            memory,
            holding: (Action::Idle, 0),
            legal_when: None,
            decisions: Decisions::new(profile),
            recent: VecDeque::with_capacity(THOUGHTS_KEPT),
        })
    }

    /// What the boxer tries in this frame. The agent is asked only when its last answer is used up.
    pub(crate) fn choose(&mut self, bout: &Bout, side: Side, row: &Row) -> Result<Action> {
        let (me, (action, left)) = (bout.fighter(side), self.holding);
        if !me.can_act() {
            if left > 0 {
                self.agent.interrupt();
            }
            self.holding = (Action::Idle, 0);
        } else if me.busy_for() == 0 && (left < action.frames().unwrap_or(1) || !bout.is_legal(side, action))
        {
            self.holding = self.ask(bout, side, row)?;
        }
        self.holding.1 -= 1;
        Ok(self.holding.0)
    }

    fn ask(&mut self, bout: &Bout, side: Side, row: &Row) -> Result<(Action, i32)> {
        let now = Some((bout.clinch_left > 0, bout.fighter(side).counter_window > 0));
        if std::mem::replace(&mut self.legal_when, now) != now {
            let legal = Action::ALL.iter().filter(|action| bout.is_legal(side, **action));
            self.agent.set_legal(legal.map(|action| action.name()));
        }
        let (action, frames, level) = match self.agent.decide(self.memory.index(), row)? {
            Answer::Act { action, duration, level } => (Action::named(action), duration as i32, Some(level)),
            Answer::Wait { frames, level } => (None, frames as i32, Some(level)),
            Answer::NoAnswer => (None, UNANSWERED_FRAMES, None),
        };
        self.decisions.count(level);
        self.note(Thought { action, level }, frames);
        Ok((action.unwrap_or(Action::Idle), frames))
    }

    /// An action that is held frame by frame is noted once.
    fn note(&mut self, thought: Thought, frames: i32) {
        if self.profile().recording.every_frame && frames == 1 && self.recent.back() == Some(&thought) {
            return;
        }
        if self.recent.len() == THOUGHTS_KEPT {
            self.recent.pop_front();
        }
        self.recent.push_back(thought);
    }

    /// Tells the agent what the boxer really did in this frame, and what the opponent did.
    pub(crate) fn report(&mut self, own: &Row, opponent: &Row) -> Result<()> {
        self.agent.report(self.memory.index(), own)?;
        match &mut self.memory {
            Memory::Live(live, Adaptation { observes: true, .. }) => live.observe(opponent),
            _ => Ok(()),
        }
    }

    /// Rewards or punishes the agent for the frame just played.
    pub(crate) fn judge(&mut self, bout: &Bout, side: Side) {
        let Memory::Live(live, Adaptation { rewarded: true, .. }) = &mut self.memory else { return };
        for event in &bout.events {
            if let Event::Punch { by, damage: damage @ 1.., .. } = *event {
                let gain = if by == side { damage } else { -damage };
                live.reward(&self.agent, f64::from(gain) / DAMAGE_PER_REWARD);
            }
        }
    }

    /// Drops its last answer, since a person has taken over.
    pub(crate) fn let_go(&mut self) {
        self.agent.interrupt();
        self.holding = (Action::Idle, 0);
    }

    /// Takes the file's knowledge from a `later` self. What was learned in the fight itself is not carried back.
    pub(crate) fn keep_knowledge_of(&mut self, later: &Self) {
        if let Memory::Fixed(_) = later.memory {
            self.memory = later.memory.clone();
        }
    }

    /// Between bouts.
    pub(crate) fn reset(&mut self) {
        self.agent.reset();
        (self.holding, self.legal_when) = ((Action::Idle, 0), None);
    }

    pub(crate) fn observes(&self) -> bool {
        matches!(self.memory, Memory::Live(_, Adaptation { observes: true, .. }))
    }

    /// Goes on from other knowledge, in the middle of a bout if need be. On an error it keeps what it had.
    pub fn reload(&mut self, index: &Index) -> Result<()> {
        BOXING.check(index.knowledge())?;
        match &mut self.memory {
            Memory::Fixed(old) => *old = index.clone(),
            Memory::Live(live, _) => live.reload(index.knowledge())?,
        }
        Ok(())
    }

    /// The profile that it decides by.
    pub fn profile(&self) -> &Profile {
        self.memory.index().knowledge().profile()
    }

    /// What it knows now.
    pub fn knowledge(&self) -> Knowledge {
        match &self.memory {
            Memory::Fixed(index) => index.knowledge().clone(),
            Memory::Live(live, _) => live.knowledge(),
        }
    }

    /// How many of its steps it has learned in this fight, and not forgotten.
    pub fn live_steps(&self) -> usize {
        match &self.memory {
            Memory::Fixed(_) => 0,
            Memory::Live(live, _) => live.live_steps(),
        }
    }

    /// Its last few answers, oldest first.
    pub fn recent(&self) -> impl DoubleEndedIterator<Item = Thought> {
        self.recent.iter().copied()
    }

    /// Stops or resumes an adaptive agent's learning.
    pub fn freeze(&mut self, frozen: bool) {
        if let Memory::Live(live, _) = &mut self.memory {
            live.freeze(frozen);
        }
    }

    /// Changes how long an adaptive agent remembers. `None` is for ever.
    pub fn set_window(&mut self, minutes: Option<f64>) -> Result<()> {
        match &mut self.memory {
            Memory::Live(live, _) => live.set_window(window(minutes)?),
            Memory::Fixed(_) => Ok(()),
        }
    }

    /// Stops or starts rewarding an adaptive agent.
    pub fn set_rewarded(&mut self, rewarded: bool) {
        if let Memory::Live(_, adaptation) = &mut self.memory {
            adaptation.rewarded = rewarded;
        }
    }
}

/// In frames, the unit of the profile's time column.
fn window(minutes: Option<f64>) -> Result<Option<f64>> {
    minutes.map(|minutes| frames_in(minutes).map(f64::from)).transpose()
}
