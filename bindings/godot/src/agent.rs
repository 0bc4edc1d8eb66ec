//! The agent node.

use ac_core::{Agent, Columns, Difficulty, Mode, Phase, Result, Row, Snapshot};
use godot::{
    global::{Error as Status, randi},
    prelude::*,
};

use crate::{
    answer::ActingAnswer,
    knowledge::ActingKnowledge,
    log::{logged, status, wrong},
    recorder::ActingRecorder,
    row,
};

/// A character that plays like the people who trained it.
///
/// Give it `knowledge`. Whenever its last answer has run its frames, call `decide` with the game's state. On every
/// frame, call `report` with what the character really did. A call that fails says why in the log, and returns `FAILED`
/// or an empty value.
#[derive(GodotClass)]
#[class(init, base = Node)]
pub(crate) struct ActingAgent {
    /// What it decides from. Set another at any time: the agent keeps its chain and its history.
    #[export]
    knowledge: Option<Gd<ActingKnowledge>>,
    /// Which of the knowledge's characters it plays, or if empty the file's default. Set it at any time.
    #[export]
    character: GString,
    /// Whether a save of the knowledge's file is picked up during play, by all the agents that share it.
    #[export]
    #[init(val = true)]
    reload_on_save: bool,
    /// Equal seeds give equal play, and -1 takes a random one. It is read once, at the first row.
    #[export]
    #[init(val = -1)]
    random_seed: i64,
    /// Whether it always takes the heaviest action, instead of drawing one by weight.
    #[export]
    heaviest: bool,
    /// If there is one, each reported row goes to it, with what the game viewer needs to replay the decisions.
    #[export]
    #[var(get = get_recorder, set = set_recorder)]
    recorder: PhantomVar<Option<Gd<ActingRecorder>>>,

    /// Whether `reaction` and `mistakes` take the place of its character's or the profile's difficulty.
    #[export_group(name = "Difficulty")]
    #[export]
    override_difficulty: bool,
    /// With `override_difficulty`, it sees the game as it was this many rows ago.
    #[export(range = (0.0, 600.0))]
    reaction: i64,
    /// With `override_difficulty`, the share of its decisions in which it passes over the likeliest action.
    #[export(range = (0.0, 1.0, 0.01))]
    mistakes: f64,

    /// An id and not a pointer, since the recorder's node may be freed first.
    recorder_id: Option<InstanceId>,
    /// The legal actions, if they were set before the first row.
    legal_at_start: Option<Vec<String>>,
    /// `None` until the first row has given the columns.
    started: Option<Started>,
    base: Base<Node>,
}

struct Started {
    agent: Agent,
    row: Row,
    /// The `character` that the agent was given last.
    character: GString,
}

#[godot_api]
impl ActingAgent {
    /// Fixes the columns, and checks that they are all that the knowledge reads. The first `decide` does this too,
    /// so call it only to find a fault early, to `restore` before playing, or to start afresh.
    #[func]
    fn start(&mut self, state: AnyDictionary) -> Status {
        self.started = None;
        let started = self.take_row(&state).map(drop);
        status(self.logged(started))
    }

    /// Answers for this state, whose keys are the columns of the recordings. It never returns `null`.
    ///
    /// The first row must have every column but the action's. After that, a column that is left out keeps its value.
    #[func]
    fn decide(&mut self, state: AnyDictionary) -> Gd<ActingAnswer> {
        let answer = self.try_decide(&state);
        self.logged(answer).unwrap_or_else(ActingAnswer::new_gd)
    }

    /// Says what was really done, in the action's columns. Call it for every row that a recording would have, and
    /// include the state unless `decide` was just given it.
    #[func]
    fn report(&mut self, row: AnyDictionary) -> Status {
        let reported = self.try_report(&row, false);
        status(self.logged(reported))
    }

    /// Like `report`, for a whole row that a person played in its place. Its `recorder` marks the row as a correction.
    #[func]
    fn report_takeover(&mut self, row: AnyDictionary) -> Status {
        self.interrupt();
        let reported = self.try_report(&row, true);
        status(self.logged(reported))
    }

    /// What `decide` would do with this state, and why, as text for people. It changes no decision.
    #[func]
    fn explain(&mut self, state: AnyDictionary) -> GString {
        let text = self
            .take_row(&state)
            .and_then(|(started, knowledge)| started.agent.explain(knowledge.bind().index()?, &started.row));
        self.logged(text).unwrap_or_default().as_str().into()
    }

    /// Allows only these actions, until told otherwise.
    #[func]
    fn set_legal(&mut self, actions: PackedStringArray) {
        let actions: Vec<String> = actions.as_slice().iter().map(GString::to_string).collect();
        match &mut self.started {
            Some(started) => started.agent.set_legal(actions),
            None => self.legal_at_start = Some(actions),
        }
    }

    /// Allows every action again.
    #[func]
    fn allow_all(&mut self) {
        self.legal_at_start = None;
        if let Some(started) = &mut self.started {
            started.agent.allow_all();
        }
    }

    /// Sets `reaction` and `mistakes`, and turns on `override_difficulty`.
    #[func]
    fn set_difficulty(&mut self, reaction: i64, mistakes: f64) -> Status {
        let own = self.logged(difficulty(reaction, mistakes));
        status(own.map(|own| self.show_difficulty(own)))
    }

    /// The name, or else the condition, of the phase that held at its last decision. It is empty if none did.
    #[func]
    fn get_phase(&self) -> GString {
        self.started.as_ref().and_then(|started| started.agent.phase()).map_or("", Phase::label).into()
    }

    /// Says that the last answer was cut short.
    #[func]
    fn interrupt(&mut self) {
        if let Some(started) = &mut self.started {
            started.agent.interrupt();
        }
    }

    /// The same, for a game that reports one row for each decision: the last step really lasted this many frames.
    #[func]
    fn interrupt_after(&mut self, frames: i64) -> Status {
        let frames = u32::try_from(frames).map_err(|_| wrong(format!("a step cannot last {frames} frames")));
        let done =
            frames.and_then(|frames| self.running().map(|started| started.agent.interrupt_after(frames)));
        status(self.logged(done))
    }

    /// Starts a new round, with no chain and no history. A change in one of the profile's `take` columns does too.
    #[func]
    fn reset(&mut self) {
        if let Some(started) = &mut self.started {
            started.agent.reset();
        }
    }

    /// Rewards, or below 0 punishes, the steps that it used last. Its knowledge must be live. Returns how many changed.
    #[func]
    fn reward(&mut self, amount: f64) -> i64 {
        let changed = self.try_reward(amount);
        self.logged(changed).unwrap_or(0) as i64
    }

    /// Everything that its later answers depend on but the knowledge, for rollback and saved games.
    #[func]
    fn snapshot(&mut self) -> PackedByteArray {
        let bytes = self.running().map(|started| started.agent.snapshot().to_bytes());
        self.logged(bytes).unwrap_or_default().into()
    }

    /// Goes back to a snapshot, which also sets `character`, `heaviest` and the difficulty.
    #[func]
    fn restore(&mut self, snapshot: PackedByteArray) -> Status {
        let restored = self.try_restore(snapshot.as_slice());
        status(self.logged(restored))
    }

    #[func]
    fn get_recorder(&self) -> Option<Gd<ActingRecorder>> {
        Gd::try_from_instance_id(self.recorder_id?).ok()
    }

    #[func]
    fn set_recorder(&mut self, recorder: Option<Gd<ActingRecorder>>) {
        self.recorder_id = recorder.map(|recorder| recorder.instance_id());
    }
}

impl ActingAgent {
    fn logged<T>(&self, result: Result<T>) -> Option<T> {
        // The node's name is fetched only for an error.
        match result {
            Ok(value) => Some(value),
            failure => logged(self.base().get_name(), failure),
        }
    }

    fn given_knowledge(&self) -> Result<Gd<ActingKnowledge>> {
        self.knowledge.clone().ok_or_else(|| wrong("it has no knowledge; set `knowledge` to an .ac file"))
    }

    /// The agent, with the node's properties applied, since a script or the inspector may change them at any time.
    fn running(&mut self) -> Result<&mut Started> {
        let started =
            self.started.as_mut().ok_or_else(|| wrong("it has had no row yet; call `start` first"))?;
        let own = self.override_difficulty.then(|| difficulty(self.reaction, self.mistakes)).transpose()?;
        if started.character != self.character {
            if let Some(knowledge) = &self.knowledge {
                started.agent.use_knowledge(knowledge.bind().index()?)?;
            }
            let name = self.character.to_string();
            started.agent.set_character(Some(name.as_str()).filter(|name| !name.is_empty()))?;
            started.character = self.character.clone();
        }
        started.agent.set_difficulty(own);
        started.agent.set_mode(if self.heaviest { Mode::Heaviest } else { Mode::Draw });
        Ok(started)
    }

    /// Puts the values in the agent's row, and makes the agent if they are the first.
    fn take_row(&mut self, values: &AnyDictionary) -> Result<(&mut Started, Gd<ActingKnowledge>)> {
        let knowledge = self.given_knowledge()?;
        if self.started.is_none() {
            self.started = Some(self.new_agent(&knowledge.bind(), values)?);
        }
        let started = self.running()?;
        row::fill(&mut started.row, values)?;
        Ok((started, knowledge))
    }

    fn new_agent(&mut self, knowledge: &ActingKnowledge, values: &AnyDictionary) -> Result<Started> {
        let index = knowledge.index()?;
        let mut names = row::column_names(values);
        for name in index.knowledge().profile().recording.answer_columns() {
            if Columns::new(&names).find(name).is_none() {
                names.push(name.to_owned());
            }
        }
        let row = row::empty(&names)?;
        let seed = if self.random_seed == -1 { randi() } else { self.random_seed };
        let mut agent = Agent::new(index, row.columns(), seed.cast_unsigned())?;
        if let Some(actions) = self.legal_at_start.take() {
            agent.set_legal(actions);
        }
        Ok(Started { agent, row, character: GString::new() })
    }

    fn try_decide(&mut self, state: &AnyDictionary) -> Result<Gd<ActingAnswer>> {
        let reloads = self.reload_on_save;
        let (Started { agent, row, .. }, mut knowledge) = self.take_row(state)?;
        if reloads {
            knowledge.bind_mut().poll(row.columns());
        }
        let knowledge = knowledge.bind();
        let index = knowledge.index()?;
        let answer = agent.decide(index, row)?;
        Ok(ActingAnswer::of(answer, agent, index.knowledge().profile()))
    }

    fn try_report(&mut self, values: &AnyDictionary, is_taken_over: bool) -> Result<()> {
        let recorder = self.get_recorder();
        let (Started { agent, row, .. }, knowledge) = self.take_row(values)?;
        agent.report(knowledge.bind().index()?, row)?;
        match recorder {
            Some(mut recorder) => recorder.bind_mut().write_marked(row, (!is_taken_over).then_some(agent)),
            None => Ok(()),
        }
    }

    fn try_reward(&mut self, amount: f64) -> Result<usize> {
        if !amount.is_finite() {
            return Err(wrong(format!("a reward must be a finite number, not {amount}")));
        }
        let mut knowledge = self.given_knowledge()?;
        let mut knowledge = knowledge.bind_mut();
        let (live, _) = knowledge.live()?;
        Ok(self.started.as_ref().map_or(0, |started| live.reward(&started.agent, amount)))
    }

    fn try_restore(&mut self, bytes: &[u8]) -> Result<()> {
        let Started { agent, character, .. } = self.running()?;
        agent.restore(&Snapshot::from_bytes(bytes)?)?;
        *character = agent.own_character().unwrap_or_default().into();
        let (mode, own) = (agent.mode(), agent.own_difficulty());
        self.character = character.clone();
        self.heaviest = mode == Mode::Heaviest;
        match own {
            Some(own) => self.show_difficulty(own),
            None => self.override_difficulty = false,
        }
        Ok(())
    }

    fn show_difficulty(&mut self, own: Difficulty) {
        self.override_difficulty = true;
        self.reaction = own.reaction().into();
        self.mistakes = own.mistakes();
    }
}

fn difficulty(reaction: i64, mistakes: f64) -> Result<Difficulty> {
    let rows = u32::try_from(reaction).map_err(|_| wrong(format!("`reaction` cannot be {reaction}")))?;
    Difficulty::new(rows, mistakes)
}
