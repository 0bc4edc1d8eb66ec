//! A recording followed by one version of the knowledge. It never changes, and is made off the window's thread.

use std::{borrow::Cow, sync::Arc};

use ac_core::{
    Decision, Error, ErrorKind, Index, Knowledge, LevelNumber, Moment, Profile, Replay, Result, Script,
    Selector, Verdict,
    analog::Analog,
    diagnosis::Diagnosis,
    import::{Grown, Table},
    picture::ActionLabels,
    stage::{Lineup, Stage, StageSettings},
    why,
};

use crate::command::Mark;

/// The marks that the timeline always shows.
const LANES: [Mark; 4] = [Mark::NoAnswer, Mark::Rejection, Mark::BrokenChain, Mark::Disagreement];

/// What a game is worked out from, beside the recording.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Inputs {
    pub(crate) version: u64,
    pub(crate) include_self: bool,
    /// A selector, perhaps half typed.
    pub(crate) bad_outcome: String,
}

impl Inputs {
    pub(crate) fn diagnose(&self, replay: &Replay) -> Diagnosis {
        let knowledge = replay.index.knowledge();
        let bad_outcome = Selector::parse(&self.bad_outcome, knowledge.profile()).ok();
        Diagnosis::of(knowledge, &[replay], bad_outcome.as_ref())
    }
}

fn require_rows(table: &Table) -> Result<()> {
    if table.rows == 0 {
        return Err(Error::new(ErrorKind::Recording, "it has no rows to follow").in_file(table.log.path()));
    }
    Ok(())
}

pub(crate) struct Game {
    pub(crate) inputs: Inputs,
    pub(crate) table: Arc<Table>,
    pub(crate) replay: Replay,
    pub(crate) diagnosis: Diagnosis,
    /// Names in the profile that are near misses of the steps' own.
    pub(crate) misspellings: Vec<String>,
    pub(crate) stage: Result<Option<Stage>>,
    /// Rows a second.
    pub(crate) rate: f64,
    /// Whether that is a guess, which the user should be asked about.
    pub(crate) is_rate_assumed: bool,
    pub(crate) analog: Analog,
    /// The rows of the largest errors of the axes, the very largest first.
    pub(crate) errors: Vec<usize>,
    /// Whether the knowledge has steps from this recording.
    pub(crate) learned_from: bool,
    /// The recording's players, if it holds several.
    pub(crate) lineup: Option<Lineup>,
    /// The one who is followed. The moments, rows and marks here are then theirs alone.
    pub(crate) player: Option<usize>,
    /// The moments in the order of their rows, which interleaved players' are not in the script.
    pub(crate) moments: Vec<usize>,
    /// Their rows.
    pub(crate) rows: Vec<usize>,
    /// The actions of the knowledge and of the recording, sorted.
    pub(crate) actions: Vec<String>,
    /// What to call them.
    pub(crate) labels: ActionLabels,
    /// The rows at which an action begins. They are all of `rows`, unless each frame of a held action is a step.
    pub(crate) runs: Vec<usize>,
    /// The rows at which a character or a phase begins. Empty if no character plays.
    pub(crate) roles: Vec<usize>,
    lanes: [Vec<usize>; LANES.len()],
}

/// Whether both profiles turn rows into the same moments.
fn read_alike(one: &Profile, other: &Profile) -> bool {
    let alike = |(a, b): (&ac_core::Attribute, &ac_core::Attribute)| {
        (&a.name, &a.cuts, &a.labels, a.from(), a.previous(), a.change)
            == (&b.name, &b.cuts, &b.labels, b.from(), b.previous(), b.change)
    };
    one.recording == other.recording
        && one.attributes.len() == other.attributes.len()
        && one.attributes.iter().zip(&other.attributes).all(alike)
}

/// The rows of those `moments` that do not only go on holding the action before.
fn run_starts(script: &Script, moments: &[usize]) -> Vec<usize> {
    let (every_frame, all) = (script.profile.recording.every_frame, &script.moments);
    let mut rows = Vec::new();
    for &moment in moments {
        let (now, before) = (&all[moment], moment.checked_sub(1).map(|before| &all[before]));
        if !(every_frame
            && before.is_some_and(|before| (before.take, &before.action) == (now.take, &now.action)))
        {
            rows.push(now.row as usize);
        }
    }
    rows
}

impl Game {
    /// Takes from `before`, a game of the same recording, whatever still holds.
    pub(crate) fn new(
        table: Arc<Table>,
        knowledge: &Knowledge,
        inputs: Inputs,
        before: Option<&Self>,
    ) -> Result<Self> {
        require_rows(&table)?;
        let same_question =
            before.filter(|it| Inputs { version: inputs.version, ..it.inputs.clone() } == inputs);
        if let Some((before, replay)) =
            same_question.and_then(|it| Some((it, it.replay.restaged(knowledge)?)))
        {
            return Ok(Self::assemble(table, replay, before.diagnosis.clone(), inputs));
        }
        let profile = knowledge.profile();
        let script = match before.filter(|before| read_alike(&before.replay.script.profile, profile)) {
            Some(before) => before.replay.script.clone(),
            None => table.script(profile)?,
        };
        let index = match before {
            Some(before) if before.inputs.version == inputs.version => before.replay.index.clone(),
            Some(before) => before.replay.index.rebuilt(knowledge),
            None => Index::new(knowledge),
        };
        let replay = Replay::new(&index, &script, inputs.include_self);
        let diagnosis = inputs.diagnose(&replay);
        Ok(Self::assemble(table, replay, diagnosis, inputs))
    }

    /// The game of the same file as it is now. Rows that only go on from this game's keep its diagnosis, or take the
    /// `newer` one, since making that would hold them up.
    pub(crate) fn grown(&self, grown: Grown, newer: Option<Diagnosis>) -> Result<Self> {
        let Grown { table, script, continues, .. } = grown;
        require_rows(&table)?;
        let extended = if continues { self.replay.extended(&script) } else { None };
        let replay =
            extended.unwrap_or_else(|| Replay::new(&self.replay.index, &script, self.inputs.include_self));
        let diagnosis = if self.is_start_of(&table) {
            newer.unwrap_or_else(|| self.diagnosis.clone())
        } else {
            self.inputs.diagnose(&replay)
        };
        Ok(Self::assemble(table, replay, diagnosis, self.inputs.clone()))
    }

    /// Whether `table` looks like this recording with rows added, and not like another one in its file.
    pub(crate) fn is_start_of(&self, table: &Table) -> bool {
        let (ours, width) = (&self.table, self.table.columns.len());
        if ours.log.path() != table.log.path() || table.rows < ours.rows || table.columns.len() != width {
            return false;
        }
        let rows = [0, ours.rows / 2, ours.rows - 1];
        rows.iter().all(|&row| (0..width).all(|column| ours.name(row, column) == table.name(row, column)))
    }

    fn assemble(table: Arc<Table>, replay: Replay, diagnosis: Diagnosis, inputs: Inputs) -> Self {
        let (index, script) = (replay.index.clone(), replay.script.clone());
        let knowledge = index.knowledge();
        let profile = knowledge.profile();
        let recorded = script.moments.iter().filter_map(|moment| moment.action.as_deref());
        let actions: std::collections::BTreeSet<&str> =
            knowledge.actions().into_iter().chain(recorded).collect();
        let StageSettings { rate, is_rate_assumed, .. } = StageSettings::of(profile);
        let mut game = Self {
            diagnosis,
            misspellings: knowledge.misspellings(),
            stage: Stage::new(profile, &table),
            rate,
            is_rate_assumed,
            analog: Analog::of(&replay),
            errors: Vec::new(),
            learned_from: knowledge.recordings().any(|origin| origin.hash == script.hash),
            lineup: Lineup::of(profile, &table),
            player: None,
            moments: Vec::new(),
            rows: Vec::new(),
            labels: ActionLabels::new(knowledge, actions.iter().copied()),
            runs: Vec::new(),
            roles: Vec::new(),
            actions: actions.into_iter().map(str::to_owned).collect(),
            lanes: Default::default(),
            inputs,
            table,
            replay,
        };
        game.follow(game.lineup.as_ref().is_some_and(|lineup| lineup.is_simultaneous).then_some(0));
        game
    }

    /// Keeps to one player's moments, or takes everyone's.
    pub(crate) fn follow(&mut self, player: Option<usize>) {
        self.player =
            player.filter(|&player| self.lineup.as_ref().is_some_and(|all| player < all.names.len()));
        let mut moments: Vec<usize> = (0..self.replay.script.moments.len()).collect();
        moments.retain(|&moment| self.player.is_none() || self.player_of(self.row_of(moment)) == self.player);
        moments.sort_by_key(|&moment| self.row_of(moment));
        let spells = moments.chunk_by(|&a, &b| self.decision(a).role == self.decision(b).role);
        let has_roles = moments.iter().any(|&moment| self.decision(moment).role.is_some());
        self.roles = spells.filter(|_| has_roles).map(|spell| self.row_of(spell[0])).collect();
        self.rows = moments.iter().map(|&moment| self.row_of(moment)).collect();
        self.runs = run_starts(&self.replay.script, &moments);
        self.errors =
            self.analog.largest_errors(&self.replay, &moments).iter().map(|&it| self.row_of(it)).collect();
        self.moments = moments;
        self.lanes = LANES.map(|mark| self.rows_where(|moment| self.has(moment, mark)));
    }

    /// The same game again, to follow another player in.
    pub(crate) fn copy(&self) -> Self {
        Self::assemble(
            Arc::clone(&self.table),
            self.replay.clone(),
            self.diagnosis.clone(),
            self.inputs.clone(),
        )
    }

    pub(crate) fn knowledge(&self) -> &Knowledge {
        self.replay.index.knowledge()
    }

    /// How many confidence levels there are.
    pub(crate) fn levels(&self) -> usize {
        self.knowledge().profile().confidence.len()
    }

    /// The last moment at or before a row.
    pub(crate) fn moment_at(&self, row: usize) -> Option<usize> {
        self.moments[..self.rows.partition_point(|&start| start <= row)].last().copied()
    }

    fn moment(&self, moment: usize) -> &Moment {
        &self.replay.script.moments[moment]
    }

    pub(crate) fn row_of(&self, moment: usize) -> usize {
        self.moment(moment).row as usize
    }

    /// The row after the last of the decision at this place in `rows`.
    pub(crate) fn end_of(&self, position: usize) -> usize {
        self.rows.get(position + 1).copied().unwrap_or(self.table.rows)
    }

    pub(crate) fn decision(&self, moment: usize) -> &Decision {
        &self.replay.decisions[moment]
    }

    /// The action really done. An agent that waited did none.
    pub(crate) fn action(&self, moment: usize) -> Option<&str> {
        self.moment(moment).action.as_deref()
    }

    /// Its label.
    pub(crate) fn done(&self, moment: usize) -> String {
        self.action(moment).map_or("(wait)".to_owned(), |action| self.labels.get(action))
    }

    /// Of `marked` rows, those that a jump stops at: not the later frames of a held action.
    pub(crate) fn stops<'a>(&self, marked: Cow<'a, [usize]>) -> Cow<'a, [usize]> {
        if self.runs.len() == self.rows.len() {
            return marked;
        }
        let mut stops = marked.into_owned();
        stops.dedup_by_key(|row| self.runs.partition_point(|start| start <= row));
        stops.into()
    }

    /// Whether an agent was asked here, so that the draw is a real one.
    pub(crate) fn was_asked(&self, moment: usize) -> bool {
        self.moment(moment).request.is_some()
    }

    /// Where an agent was asked: what it did, and what it would do now.
    pub(crate) fn answers(&self, moment: usize) -> Option<[String; 2]> {
        let text = |action: Option<&str>, level: Option<LevelNumber>| match level {
            Some(level) => format!("{}, from level {level}", self.labels.get(action.unwrap_or("wait"))),
            None => "no answer".to_owned(),
        };
        let (request, decision) = (self.moment(moment).request.as_ref()?, self.decision(moment));
        let overridden = self.action(moment).filter(|&action| request.choice.as_deref() != Some(action));
        let overridden = overridden
            .map_or(String::new(), |action| format!(" (the game played {})", self.labels.get(action)));
        Some([
            text(request.choice.as_deref(), request.level) + &overridden,
            match &decision.drawn {
                Some(action) if decision.is_corrected => {
                    format!("{}, from a correction", self.labels.get(action))
                }
                drawn => text(drawn.as_deref(), decision.level),
            },
        ])
    }

    /// Whether an agent would now answer otherwise, or a person's action is not the likeliest. No answer is a
    /// disagreement too, or answering more decisions would raise their number.
    pub(crate) fn disagrees(&self, moment: usize) -> bool {
        let decision = self.decision(moment);
        match &self.moment(moment).request {
            Some(request) => {
                request.choice != decision.drawn || request.level.is_some() != decision.level.is_some()
            }
            None => decision.likeliest() != self.action(moment),
        }
    }

    pub(crate) fn odds_text(&self, moment: usize) -> String {
        match self.decision(moment) {
            Decision { level: None, .. } => "no answer".to_owned(),
            Decision { waits: true, .. } => "wait".to_owned(),
            decision => why::odds_text(&decision.odds, |action| self.labels.get(action)),
        }
    }

    fn has(&self, moment: usize, mark: Mark) -> bool {
        let decision = self.decision(moment);
        let mut filters = decision.filtered.iter().map(|&(filter, _)| filter);
        // A number past the knowledge's filters is one of the game's own.
        let rejects = |filter| {
            self.replay
                .index
                .filters()
                .get(filter)
                .is_none_or(|it: &ac_core::Filter| it.verdict == Verdict::Reject)
        };
        match mark {
            Mark::NoAnswer => decision.level.is_none(),
            Mark::Rejection => filters.any(rejects),
            Mark::BrokenChain => decision.chain_broken,
            Mark::Disagreement => self.disagrees(moment),
            Mark::Level(level) => decision.level == Some(level),
            Mark::Filter(wanted) => filters.any(|filter| filter == wanted),
            Mark::Decision | Mark::Changed | Mark::Match | Mark::AxisError | Mark::Phase | Mark::Bookmark => {
                false
            }
        }
    }

    /// The rows of the moments that pass a test, rising.
    pub(crate) fn rows_where(&self, test: impl Fn(usize) -> bool) -> Vec<usize> {
        self.moments
            .iter()
            .zip(&self.rows)
            .filter(|(moment, _)| test(**moment))
            .map(|(_, &row)| row)
            .collect()
    }

    pub(crate) fn rows_with(&self, mark: Mark) -> Cow<'_, [usize]> {
        match LANES.iter().position(|&lane| lane == mark) {
            _ if mark == Mark::Decision => Cow::Borrowed(&self.runs),
            Some(lane) => Cow::Borrowed(&self.lanes[lane]),
            None => Cow::Owned(self.rows_where(|moment| self.has(moment, mark))),
        }
    }
}
