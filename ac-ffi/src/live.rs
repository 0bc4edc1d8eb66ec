//! Learning while the game runs. Each call holds the knowledge's lock, and agents on other threads wait for it.

use std::mem::MaybeUninit;

use ac_core::{Edit, Live, LiveSettings, Result, Rewarding};

use crate::{
    AcAgent, AcKnowledge, AcRow,
    knowledge::warn_of_edits,
    memory::{AcText, create, give},
    status::{AcStatus, catching, given, wrong},
};

/// How live knowledge learns. Fill it with `ac_live_defaults`, then change what you need.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AcLiveSettings<'a> {
    /// Who is observed, unless the profile names a column for it. May be null.
    pub trainer: AcText<'a>,
    /// What the observed steps give as their recording. Null is "live".
    pub recording: AcText<'a>,
    /// Observed steps older than this are forgotten: in the time column's units, or else rows. Infinity keeps all.
    pub window: f64,
    /// How many of the steps used last a reward reaches, from 1 to 32.
    pub reach: usize,
    /// A reward of 1 makes the last step this much heavier: 0.25 is a quarter.
    pub rate: f64,
    /// Each step before the last gets this share of the change of the one after it, from 0 to 1.
    pub decay: f64,
    /// A weight stays between its first value divided and multiplied by this.
    pub bound: f64,
}

impl Default for AcLiveSettings<'_> {
    fn default() -> Self {
        let Rewarding { reach, rate, decay, bound, .. } = Rewarding::default();
        let null = AcText::default();
        Self { trainer: null, recording: null, window: f64::INFINITY, reach, rate, decay, bound }
    }
}

impl AcLiveSettings<'_> {
    fn read(&self) -> Result<LiveSettings> {
        let mut settings = LiveSettings::default();
        settings.trainer = self.trainer.optional("trainer")?.map(str::to_owned);
        if let Some(recording) = self.recording.optional("recording")? {
            recording.clone_into(&mut settings.recording);
        }
        settings.window = bounded(self.window);
        let rewarding = &mut settings.rewarding;
        (rewarding.reach, rewarding.rate) = (self.reach, self.rate);
        (rewarding.decay, rewarding.bound) = (self.decay, self.bound);
        Ok(settings)
    }
}

fn bounded(window: f64) -> Option<f64> {
    (window != f64::INFINITY).then_some(window)
}

/// Runs the body of an exported function that changes live knowledge.
fn change(live: Option<&AcKnowledge>, body: impl FnOnce(&mut Live) -> Result<()>) -> AcStatus {
    catching(|| given(live, "live")?.change(body))
}

/// The default settings, which forget nothing.
#[unsafe(no_mangle)]
pub extern "C" fn ac_live_defaults(out: Option<&mut MaybeUninit<AcLiveSettings>>) -> AcStatus {
    give(out, || Ok(AcLiveSettings::default()))
}

/// Knowledge that starts as a copy of `knowledge`, whose steps never expire, and observes rows like `row`.
///
/// It goes wherever knowledge does: give it to agents, save it, and free it with `ac_knowledge_free`.
#[unsafe(no_mangle)]
pub extern "C" fn ac_live_new(
    knowledge: Option<&AcKnowledge>,
    row: Option<&AcRow>,
    settings: Option<&AcLiveSettings>,
    out: Option<&mut MaybeUninit<Option<Box<AcKnowledge>>>>,
) -> AcStatus {
    create(out, || {
        let (columns, settings) = (given(row, "row")?.0.columns(), given(settings, "settings")?.read()?);
        Live::new(&given(knowledge, "knowledge")?.contents(), columns, settings).map(AcKnowledge::live)
    })
}

/// Takes in the observed player's next row. A step is learned when it is over.
#[unsafe(no_mangle)]
pub extern "C" fn ac_live_observe(live: Option<&AcKnowledge>, row: Option<&AcRow>) -> AcStatus {
    change(live, |live| live.observe(&given(row, "row")?.0))
}

/// As `ac_live_observe`, for a row in which a person has taken over. It outranks what was learned, in situations like
/// its own, and no window forgets it. Call `ac_live_end_take` when they hand back.
#[unsafe(no_mangle)]
pub extern "C" fn ac_live_correct(live: Option<&AcKnowledge>, row: Option<&AcRow>) -> AcStatus {
    change(live, |live| live.correct(&given(row, "row")?.0))
}

/// Takes back a correction, by its place from 0 in `ac_knowledge_corrections`. It rebuilds the index.
#[unsafe(no_mangle)]
pub extern "C" fn ac_live_take_back(live: Option<&AcKnowledge>, place: usize) -> AcStatus {
    change(live, |live| live.take_back(place))
}

/// Ends the observed take, and so learns its last step. A change in a `take` column does too.
#[unsafe(no_mangle)]
pub extern "C" fn ac_live_end_take(live: Option<&AcKnowledge>) -> AcStatus {
    change(live, |live| {
        live.end_take();
        Ok(())
    })
}

/// Changes the window, and forgets at once what is now outside it. Infinity keeps all.
#[unsafe(no_mangle)]
pub extern "C" fn ac_live_set_window(live: Option<&AcKnowledge>, window: f64) -> AcStatus {
    change(live, |live| live.set_window(bounded(window)))
}

/// While frozen, nothing is observed, forgotten or rewarded. Freezing ends the observed take.
#[unsafe(no_mangle)]
pub extern "C" fn ac_live_freeze(live: Option<&AcKnowledge>, frozen: bool) -> AcStatus {
    change(live, |live| {
        live.freeze(frozen);
        Ok(())
    })
}

/// Forgets everything observed and undoes every reward. Edits stay. It rebuilds the index.
#[unsafe(no_mangle)]
pub extern "C" fn ac_live_reset(live: Option<&AcKnowledge>) -> AcStatus {
    change(live, |live| {
        live.reset();
        Ok(())
    })
}

/// Rewards, or below 0 punishes, the steps that the agent used last. Gives how many changed their weight.
#[unsafe(no_mangle)]
pub extern "C" fn ac_live_reward(
    live: Option<&AcKnowledge>,
    agent: Option<&AcAgent>,
    amount: f64,
    out: Option<&mut MaybeUninit<usize>>,
) -> AcStatus {
    give(out, || {
        if !amount.is_finite() {
            return Err(wrong(format!("`amount` must be a finite number, not {amount}")));
        }
        given(live, "live")?.change(|live| Ok(live.reward(&given(agent, "agent")?.inner, amount)))
    })
}

/// Applies the text of an edits file, all or nothing. It rebuilds the index. See also `ac_last_warnings`.
#[unsafe(no_mangle)]
pub extern "C" fn ac_live_edit(live: Option<&AcKnowledge>, edits: AcText) -> AcStatus {
    change(live, |live| {
        let applied = live.edit_all(&Edit::parse_all(edits.required("edits")?)?)?;
        warn_of_edits(&applied);
        Ok(())
    })
}

/// Puts other knowledge, with the same attributes, under the observed steps. It rebuilds the index.
#[unsafe(no_mangle)]
pub extern "C" fn ac_live_reload(live: Option<&AcKnowledge>, knowledge: Option<&AcKnowledge>) -> AcStatus {
    catching(|| {
        // Read before the lock is taken, since the two may be one.
        let knowledge = given(knowledge, "knowledge")?.contents();
        given(live, "live")?.change(|live| live.reload(&knowledge))
    })
}
