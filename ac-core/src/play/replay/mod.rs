//! Following a recording: at each step the agent is asked, and then what was really done counts as used.
//! An agent's own recording is replayed as it was played, with its seed, waits and legal actions.

#[cfg(feature = "tools")]
mod answer;
mod brief;
mod marks;
mod overlap;
mod parts;
mod role;
mod score;
mod script;
#[cfg(feature = "fit")]
mod unseen;

use std::{collections::BTreeMap, ops::Range};

use marks::GameRules;
pub use marks::Request;
use parts::LeftOutParts;
pub(crate) use parts::Parts;
pub(crate) use score::ActionShares;
#[cfg(feature = "tools")]
pub(crate) use score::SHARES_MIXED_IN;
pub use score::Score;
pub use script::{Moment, Script, ScriptBuilder};

use crate::base::symbol::Symbol;
use crate::model::knowledge::Knowledge;
use crate::model::knowledge::StepId;
use crate::model::profile::{Confidence, LevelNumber, Role};
use crate::model::selector::Selector;
use crate::play::decide::{Chooser, Fate, Listing, Memory, Outcome, Pick, Question, Rules, Trace, random};
use crate::play::index::{Index, NodeKey, Tables};

/// What the agent makes of one moment.
#[derive(Clone, Debug, PartialEq)]
pub struct Decision {
    /// The moment's row.
    pub row: u32,
    /// The level that answered, if one did.
    pub level: Option<LevelNumber>,
    /// The character that was played, and its phase.
    pub role: Option<Role>,
    /// Whether that was a wait, which only an agent's recording allows.
    pub waits: bool,
    /// Each action's probability, by name. In a blend, that is over every trainer's turn.
    pub odds: Vec<(String, f64)>,
    /// The action drawn: with the recorded seed in an agent's recording, and with seed 0 in a person's.
    pub drawn: Option<String>,
    /// The step that it came from.
    pub drawn_step: Option<StepId>,
    /// The value that it gives each axis.
    pub axes: Vec<f64>,
    /// How many steps were left after ranking.
    pub candidates: usize,
    /// Whether the level that answered goes on with a chain.
    pub by_chain: bool,
    /// Whether a [correction](crate::Correction) answered in that level's place.
    pub is_corrected: bool,
    /// Whether there was a chain to go on with, and the answer does not. False if no level has `chain`.
    pub chain_broken: bool,
    /// The number of each filter that rejected or dropped steps on the way down, and how many.
    pub filtered: Vec<(usize, usize)>,
    /// The step that counts as used, given what was really done.
    pub used: Option<StepId>,
    /// How many actions have a chance. `odds` has fewer in a brief replay, which saves memory: see [`Replay::odds_at`].
    pub actions: usize,
}

impl Decision {
    /// The action with the best odds. Ties go to the name that sorts first.
    pub fn likeliest(&self) -> Option<&str> {
        self.odds.iter().rev().max_by(|a, b| a.1.total_cmp(&b.1)).map(|(action, _)| action.as_str())
    }

    /// One action's probability.
    pub fn odds_of(&self, action: &str) -> f64 {
        self.odds.iter().find(|(name, _)| name == action).map_or(0.0, |(_, odds)| *odds)
    }
}

/// The agent's memory before a moment.
#[derive(Clone, Debug)]
struct Recall {
    chain: Option<NodeKey>,
    waited: bool,
    /// The take's part of [`Replay::used`] so far.
    used: Range<usize>,
}

/// A recording followed from start to end. Any moment can then be traced, with the same result in any order.
///
/// ```
/// use ac_core::{Index, Profile, Progress, Replay, import::{self, Log, Table}};
///
/// let profile = Profile::parse(
///     "recording = { action = 'move' }
///      attribute = [{ name = 'pose' }]
///      confidence = [{ abstraction = 0 }]",
/// )?;
/// let monday = Log::memory("monday.csv", *b"pose,move\nopen,jab\nswinging,block\n");
/// let tuesday = Log::memory("tuesday.csv", *b"pose,move\nswinging,block\nopen,hook\n");
/// let knowledge = import::learn(&[monday], &profile, None, &Progress::default())?.knowledge;
///
/// let replay = Replay::new(&Index::new(&knowledge), &Table::read(&tuesday, &profile.recording.form)?.script(&profile)?, false);
/// assert_eq!(replay.score().agreement(), 0.5);
/// assert_eq!(replay.decisions[1].likeliest(), Some("jab"));
/// # Ok::<(), ac_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Replay {
    /// The knowledge that follows.
    pub index: Index,
    /// The recording that it follows.
    pub script: Script,
    /// `take` or `stretch`, if one of those was left out at a time.
    pub held_out_part: Option<&'static str>,
    /// For each of the knowledge's attributes, its place in the script.
    pub(crate) attributes: Vec<Option<usize>>,
    left_out: Vec<Range<u32>>,
    is_brief: bool,
    /// How many of the recording's moments come before the script's first.
    skipped: usize,
    /// If only the part in hand is left out of all those.
    parts: Option<LeftOutParts>,
    /// If a learned recording is followed with networks that have not seen it, the index for each group of parts.
    unseen: Vec<Index>,
    /// One for each of the script's moments.
    pub decisions: Vec<Decision>,
    recalls: Vec<Recall>,
    used: Vec<NodeKey>,
    /// The agent's memory after the last decision.
    memory: Memory,
}

impl Replay {
    /// Follows the script. If the knowledge was learned from that recording, its own steps would match
    /// perfectly, so they are left out unless `include_self` is set. If the knowledge has no other recording, nothing
    /// would be left, so then only the take or stretch in hand is left out.
    pub fn new(index: &Index, script: &Script, include_self: bool) -> Self {
        Self::follow(index, script, include_self, false, None)
    }

    /// Like [`new`](Self::new), in less memory. Where over 64 actions have a chance, a decision's `odds` hold only the
    /// likeliest, the recorded one, and those with 1 in 64 or more. [`odds_at`](Self::odds_at) gives them all.
    pub(crate) fn brief(index: &Index, script: &Script, include_self: bool) -> Self {
        Self::follow(index, script, include_self, true, None)
    }

    /// Leaves out only the part in hand, however many recordings were learned.
    #[cfg(feature = "tools")]
    pub(crate) fn by_parts(index: &Index, script: &Script, parts: &Parts) -> Self {
        Self::follow(index, script, false, false, (!parts.borders.is_empty()).then(|| parts.clone()))
    }

    fn follow(
        index: &Index,
        script: &Script,
        include_self: bool,
        is_brief: bool,
        parts: Option<Parts>,
    ) -> Self {
        let mut replay = Self::unfollowed(index, script, include_self, is_brief, parts);
        replay.start();
        replay
    }

    /// A brief replay that ends at one of the script's moments, and has only what that decision depends on.
    #[cfg(feature = "tools")]
    pub(crate) fn up_to(index: &Index, script: &Script, include_self: bool, moment: usize) -> Self {
        let (last, profile) = (&script.moments[moment], index.knowledge().profile());
        let has_chains = profile.confidence.iter().any(|level| level.search.follows_chain());
        let remembers = has_chains || index.0.repeats > 0 || last.request.is_some();
        let first = script.moments[..moment].iter().rposition(|it| !remembers || it.take != last.take);
        let mut replay = Self::unfollowed(index, script, include_self, true, None);
        replay.skipped = first.map_or(0, |before| before + 1);
        replay.script.moments = script.moments[replay.skipped..=moment].into();
        replay.start();
        replay
    }

    fn unfollowed(
        index: &Index,
        script: &Script,
        include_self: bool,
        is_brief: bool,
        parts: Option<Parts>,
    ) -> Self {
        let knowledge = index.knowledge();
        let parts = parts.or_else(|| Parts::of_only_recording(knowledge, script)).filter(|_| !include_self);
        let own = if include_self { &[] } else { knowledge.tracks_of(script.hash) };
        let own = own.iter().map(|&track| knowledge.ids_of(track)).filter(|ids| !ids.is_empty());
        let position = |id: u32| index.0.places.position(StepId(id));
        let attributes = knowledge.profile().attributes.iter();
        Self {
            index: index.clone(),
            script: script.clone(),
            attributes: attributes.map(|attribute| script.profile.attribute(&attribute.name).ok()).collect(),
            left_out: own.map(|ids| position(ids.start)..position(ids.end - 1) + 1).collect(),
            is_brief,
            skipped: 0,
            held_out_part: parts.as_ref().map(|parts| if parts.are_takes { "take" } else { "stretch" }),
            parts: parts.map(|parts| LeftOutParts::new(parts, index, script)),
            unseen: Vec::new(),
            decisions: Vec::with_capacity(script.moments.len()),
            recalls: Vec::with_capacity(script.moments.len()),
            used: Vec::new(),
            memory: Memory::default(),
        }
    }

    fn start(&mut self) {
        #[cfg(feature = "fit")]
        if self.left_out_self() {
            self.unseen =
                unseen::indexes(&self.index, &self.script, self.parts.as_ref().map(|cut| &cut.parts));
        }
        self.decide_the_rest();
    }

    /// The same decisions for knowledge that differs only in its stage. `None` if it differs in more.
    pub fn restaged(&self, knowledge: &Knowledge) -> Option<Self> {
        let (old, profile) = (self.index.knowledge(), knowledge.profile());
        let is_alike = old.profile().has_only_another_stage(profile)
            && old.with_levels_of(profile.clone()).is_ok_and(|restaged| restaged == *knowledge);
        is_alike.then(|| Self { index: self.index.rebuilt(knowledge), ..self.clone() })
    }

    /// The replay of a recording that has grown, which asks only at the new moments. `longer` must begin with the
    /// rows of this one's script. `None` if the earlier decisions do not carry over: when the new rows fall among
    /// them, as interleaved players' do, or the recording's own steps were left out.
    pub fn extended(&self, longer: &Script) -> Option<Self> {
        let (old, new) = (&*self.script.moments, &*longer.moments);
        let keeps_order = old.len() <= new.len() && old.iter().zip(new).all(|(old, new)| old.row == new.row);
        if !keeps_order || self.left_out_self() {
            return None;
        }
        let mut replay = Self { script: longer.clone(), ..self.clone() };
        replay.decide_the_rest();
        Some(replay)
    }

    fn decide_the_rest(&mut self) {
        let (script, done) = (self.script.clone(), self.decisions.len());
        let thinned = if self.parts.is_none() { self.index_at(0).0.thinned(&self.left_out) } else { None };
        let mut chooser = self.chooser();
        chooser.memory = std::mem::take(&mut self.memory);
        let mut take = script.moments[..done].last().map(|moment| moment.take);
        let mut take_start = self.recalls.last().map_or(0, |recall| recall.used.start);
        for (number, moment) in script.moments.iter().enumerate().skip(done) {
            if take.replace(moment.take) != Some(moment.take) {
                chooser.memory.clear();
                take_start = self.used.len();
            }
            let Memory { chain, waited, .. } = chooser.memory;
            self.recalls.push(Recall { chain, waited, used: take_start..self.used.len() });
            let index = self.index_at(moment.row).clone();
            let decision = self.decide(thinned.as_ref().unwrap_or(&index.0), &mut chooser, number, moment);
            self.decisions.push(decision);
        }
        self.memory = chooser.memory;
    }

    /// What was played on one of the knowledge's axes at a moment, and what the agent answers. NaN where there is none.
    pub fn axis_at(&self, moment: usize, axis: usize) -> [f64; 2] {
        let column = &self.index.knowledge().profile().recording.axes[axis].column;
        let recorded = self.script.profile.recording.parameter(column);
        let played = recorded.and_then(|place| self.script.moments[moment].axes.get(place));
        [played, self.decisions[moment].axes.get(axis)].map(|value| value.copied().unwrap_or(f64::NAN))
    }

    /// The index that answers at a row.
    fn index_at(&self, row: u32) -> &Index {
        let part = self.parts.as_ref().map_or(0, |cut| cut.parts.part_at(row));
        part.checked_rem(self.unseen.len()).map_or(&self.index, |group| &self.unseen[group])
    }

    fn chooser(&self) -> Chooser {
        let mut chooser = Chooser::default();
        chooser.search.left_out.clone_from(&self.left_out);
        chooser.search.explains = true;
        chooser
    }

    /// Shows the chooser a moment, and gives the question to ask there.
    fn show(&self, chooser: &mut Chooser, number: usize, rules: &Rules) -> Question {
        if let Some(parts) = &self.parts {
            chooser.search.left_out.clone_from(parts.left_out_at(self.script.moments[number].row));
        }
        chooser.prepare(&self.index_at(self.script.moments[number].row).0, rules);
        let situation = self.script.situation(number);
        for (value, place) in chooser.search.now.iter_mut().zip(&self.attributes) {
            *value = place.map_or(Symbol::MISSING, |place| situation.symbol(place));
        }
        let (cast, asked) = (&self.index.0.cast, (self.skipped + number) as u64);
        let role = self.role_at(number, &chooser.search.now);
        match self.script.moments[number].request {
            Some(Request { pick, detour, seed_and_number: (seed, asked), .. }) => {
                Question { pick, may_wait: true, detour, role, turn: cast.turn(role, seed, asked) }
            }
            None => Question {
                pick: Pick::Plain(random(0, asked)),
                may_wait: false,
                detour: None,
                role,
                turn: cast.turn(role, 0, asked),
            },
        }
    }

    fn decide(&mut self, index: &Tables, chooser: &mut Chooser, number: usize, moment: &Moment) -> Decision {
        let GameRules { legal, mut filters } = moment.rules.as_deref().cloned().unwrap_or_default();
        let mut rules = Rules { legal: &legal, filters: &mut filters, row: None };
        let question = self.show(chooser, number, &rules);
        let Memory { chain, waited, .. } = chooser.memory;
        let blended = question.turn.map(|_| chooser.blended_odds(index, question, &mut rules));
        let (mut filtered, mut kept) = (BTreeMap::<usize, i64>::new(), 0);
        let outcome = chooser.ask(index, question, &mut rules, |search| {
            kept = 0;
            for piece in &search.pieces {
                match search.fate(index, piece) {
                    Fate::Rejected(filter) | Fate::Dropped(filter) => {
                        *filtered.entry(filter).or_default() += piece.count()
                    }
                    Fate::Kept => kept += piece.count(),
                    Fate::Illegal | Fate::TooFew | Fate::Avoided => {}
                }
            }
        });
        let (level, drawn) = match outcome {
            Outcome::Act { action, level, .. } => {
                (Some(level), Some(index.knowledge.action_name(action).to_owned()))
            }
            Outcome::Wait { level, .. } => (Some(level), None),
            Outcome::Nothing => (None, None),
        };
        let is_corrected = chooser.search.is_corrected;
        let (mut axes, axis_count) = (Vec::new(), index.knowledge.profile().recording.axes.len());
        if let Some(level) = level.filter(|_| drawn.is_some() && axis_count > 0) {
            chooser.read_parameters(index, level, &mut axes);
            axes.truncate(axis_count);
        }
        let (actions, odds) = match blended {
            _ if drawn.is_none() => (0, Vec::new()),
            Some(odds) => (odds.len(), odds),
            None => {
                let (odds, actions) = self.odds_to_keep(index, chooser, moment);
                (actions, odds)
            }
        };
        let drawn_step = chooser.intent.map(|drawn| index.step(drawn.position).id);
        let used = match (moment.action.as_deref().map(Symbol::of_label), &moment.request) {
            (Some(action), Some(_)) => chooser.settle(index, action, &mut rules),
            (Some(action), None) if question.turn.is_some() || is_corrected => {
                chooser.follow_afresh(index, action, &mut rules)
            }
            (Some(action), None) => chooser.follow(index, action, drawn.is_some()),
            (None, _) => None,
        };
        // What the agent really answered decides whether it may wait next, whatever it would answer now.
        chooser.memory.waited =
            moment.request.as_ref().map_or(waited, |did| did.choice.is_none() && did.level.is_some());
        self.used.extend(used.map(|used| used.key));
        let ladder = &index.knowledge.profile().confidence;
        let chains = |level: &Confidence| level.search.follows_chain();
        let (by_chain, waits) = (
            level.is_some_and(|level| !is_corrected && chains(&ladder[level.index()])),
            level.is_some() && drawn.is_none(),
        );
        Decision {
            row: moment.row,
            level,
            role: question.role,
            waits,
            odds,
            actions,
            drawn,
            drawn_step,
            axes,
            candidates: kept as usize,
            by_chain,
            is_corrected,
            chain_broken: chain.is_some() && !by_chain && !waits && ladder.iter().any(chains),
            filtered: filtered
                .into_iter()
                .filter(|(_, steps)| *steps > 0)
                .map(|(filter, steps)| (filter, steps as usize))
                .collect(),
            used: used.map(|used| index.step(used.position).id),
        }
    }

    /// Whether the recording's own steps were left out of the knowledge.
    pub(crate) fn left_out_self(&self) -> bool {
        !self.left_out.is_empty()
    }

    /// Whether this is one of the steps that were left out at a moment.
    #[cfg(feature = "tools")]
    pub(crate) fn leaves_out(&self, step: StepId, moment: usize) -> bool {
        let part = self.parts.as_ref().map(|parts| parts.left_out_at(self.script.moments[moment].row));
        part.unwrap_or(&self.left_out).iter().any(|range| range.contains(&self.index.0.places.position(step)))
    }

    /// Like [`Script::selects`], but where no column names the trainer, it is whoever the recording was learned as.
    pub fn selects(&self, moment: usize, selector: &Selector) -> bool {
        let knowledge = self.index.knowledge();
        let learned = knowledge.tracks_of(self.script.hash);
        if learned.is_empty() || self.script.moments[moment].trainer.is_some() {
            return self.script.selects(moment, selector);
        }
        learned
            .iter()
            .any(|&track| self.script.selects_as(moment, selector, &knowledge.tracks[track].origin.trainer))
    }

    /// How many of the answers came from each trainer's steps.
    #[cfg(feature = "tools")]
    pub(crate) fn answers_by_trainer(&self) -> BTreeMap<&str, usize> {
        let mut counts = BTreeMap::new();
        for step in
            self.decisions.iter().filter_map(|decision| self.index.knowledge().step(decision.drawn_step?))
        {
            *counts.entry(step.origin.trainer.as_str()).or_default() += 1;
        }
        counts
    }

    /// Why the decision at a moment came out as it did.
    ///
    /// # Panics
    /// If the script has no such moment.
    pub fn trace(&self, moment: usize) -> Trace {
        self.inquiry(moment).trace(Listing::All)
    }

    pub(crate) fn inquiry(&self, moment: usize) -> Inquiry {
        let Recall { chain, waited, ref used } = self.recalls[moment];
        let recent = self.used[used.clone()].iter().rev().take(self.index.0.repeats).copied().collect();
        let mut chooser = self.chooser();
        chooser.memory = Memory::new(chain, recent, waited);
        let mut game = self.script.moments[moment].rules.as_deref().cloned().unwrap_or_default();
        let rules = Rules { legal: &game.legal, filters: &mut game.filters, row: None };
        let mut question = self.show(&mut chooser, moment, &rules);
        // A steady choice depends on every frame before it, so the replay's own is taken over.
        let knowledge = self.index.knowledge();
        if knowledge.profile().recording.every_frame
            && let (Pick::Drawn(random), Some(action)) = (question.pick, &self.decisions[moment].drawn)
        {
            question.pick = Pick::Within(knowledge.vocabulary.actions.code(Symbol::of_label(action)), random);
        }
        Inquiry { index: self.index_at(self.script.moments[moment].row).clone(), chooser, question, game }
    }
}

/// One moment of a replay, ready to be traced.
#[derive(Clone, Debug)]
pub(crate) struct Inquiry {
    index: Index,
    chooser: Chooser,
    question: Question,
    game: GameRules,
}

impl Inquiry {
    #[cfg(feature = "tools")]
    pub(crate) fn chain(&self) -> Vec<StepId> {
        self.chooser.chain_steps(&self.index.0)
    }

    pub(crate) fn trace(&self, listing: Listing) -> Trace {
        let mut rules = Rules { legal: &self.game.legal, filters: &mut self.game.filters.clone(), row: None };
        self.chooser.clone().trace(
            &self.index.0,
            self.question,
            &mut rules,
            &self.game.filters.named,
            listing,
        )
    }
}
