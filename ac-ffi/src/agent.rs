//! Deciding.

use std::{ffi::c_char, mem::MaybeUninit};

use ac_core::{Agent, Answer, Difficulty, Mode, Phase, Result, Snapshot};

use crate::{
    AcKnowledge, AcRow,
    memory::{AcBuffer, AcText, create, give, list, texts},
    status::{AcStatus, catching, given, wrong},
};

/// For `ac_agent_set_mode`: at random, by weight. Agents begin in this mode.
pub const AC_MODE_DRAW: u32 = 0;
/// For `ac_agent_set_mode`: the heaviest step of the heaviest action.
pub const AC_MODE_HEAVIEST: u32 = 1;

/// Room for an action's name. A longer one makes the buffer grow, once.
const NAME_BYTES: usize = 256;

/// One character's memory and random numbers. Calls take the knowledge to use: pass another to swap it.
#[derive(Debug)]
pub struct AcAgent {
    pub(crate) inner: Agent,
    /// The last answer's action and a zero byte. A copy, since the knowledge may change or be freed.
    action: String,
}

/// What kind of answer an agent gave.
#[repr(i32)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AcAnswerKind {
    /// No level answered. The game can fall back on its own AI.
    None = 0,
    /// Perform the action.
    Act = 1,
    /// Do nothing, then ask again.
    Wait = 2,
}

/// What an agent says to do.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct AcAnswer {
    /// The action's name, or "". It is valid until the agent decides again or is freed.
    pub action: *const c_char,
    /// Whether to act or to wait.
    pub kind: AcAnswerKind,
    /// For how many frames.
    pub duration: u32,
    /// The confidence level that answered, from 1, or 0 if none did.
    pub level: u32,
}

impl Default for AcAnswer {
    fn default() -> Self {
        Self { action: c"".as_ptr(), kind: AcAnswerKind::None, duration: 0, level: 0 }
    }
}

#[inline]
fn inner(agent: Option<&mut AcAgent>) -> Result<&mut Agent> {
    Ok(&mut given(agent, "agent")?.inner)
}

/// An agent for rows with the columns of `row`, which must have all that the profile reads.
#[unsafe(no_mangle)]
pub extern "C" fn ac_agent_new(
    knowledge: Option<&AcKnowledge>,
    row: Option<&AcRow>,
    seed: u64,
    out: Option<&mut MaybeUninit<Option<Box<AcAgent>>>>,
) -> AcStatus {
    create(out, || {
        let columns = given(row, "row")?.0.columns();
        let inner = given(knowledge, "knowledge")?.with_index(|index| Agent::new(index, columns, seed))?;
        Ok(AcAgent { inner, action: String::with_capacity(NAME_BYTES) })
    })
}

/// Frees an agent.
#[unsafe(no_mangle)]
pub extern "C" fn ac_agent_free(agent: Option<Box<AcAgent>>) {
    drop(agent);
}

/// Answers for the state in `row`, whose action is not read. Then report what was done.
#[unsafe(no_mangle)]
pub extern "C" fn ac_agent_decide(
    agent: Option<&mut AcAgent>,
    knowledge: Option<&AcKnowledge>,
    row: Option<&AcRow>,
    out: Option<&mut MaybeUninit<AcAnswer>>,
) -> AcStatus {
    give(out, || {
        let (agent, row) = (given(agent, "agent")?, &given(row, "row")?.0);
        given(knowledge, "knowledge")?.with_index(|index| {
            let (kind, action, duration, level) = match agent.inner.decide(index, row)? {
                Answer::Act { action, duration, level } => (AcAnswerKind::Act, action, duration, level),
                Answer::Wait { frames, level } => (AcAnswerKind::Wait, "", frames, level),
                Answer::NoAnswer => return Ok(AcAnswer::default()),
            };
            agent.action.clear();
            agent.action.extend([action, "\0"]);
            Ok(AcAnswer { action: agent.action.as_ptr().cast(), kind, duration, level: level.get() as u32 })
        })
    })
}

/// The last answer's parameter or axis, given its column. NaN if it has none, as for an unknown column.
#[unsafe(no_mangle)]
pub extern "C" fn ac_agent_parameter(
    agent: Option<&AcAgent>,
    column: AcText,
    value: Option<&mut MaybeUninit<f64>>,
) -> AcStatus {
    catching(|| {
        let value = given(value, "value")?.write(f64::NAN);
        *value = given(agent, "agent")?.inner.parameter(column.required("column")?).unwrap_or(f64::NAN);
        Ok(())
    })
}

/// Says what was really done on this row, in its action column. Call it for every row that a recording would have.
#[unsafe(no_mangle)]
pub extern "C" fn ac_agent_report(
    agent: Option<&mut AcAgent>,
    knowledge: Option<&AcKnowledge>,
    row: Option<&AcRow>,
) -> AcStatus {
    catching(|| {
        let (agent, row) = (inner(agent)?, &given(row, "row")?.0);
        given(knowledge, "knowledge")?.with_index(|index| agent.report(index, row))
    })
}

/// What `ac_agent_decide` would do with this row, and why, as text for people. The agent does not change.
#[unsafe(no_mangle)]
pub extern "C" fn ac_agent_trace(
    agent: Option<&AcAgent>,
    knowledge: Option<&AcKnowledge>,
    row: Option<&AcRow>,
    out: Option<&mut MaybeUninit<AcBuffer>>,
) -> AcStatus {
    give(out, || {
        let (agent, row) = (&given(agent, "agent")?.inner, &given(row, "row")?.0);
        let text = given(knowledge, "knowledge")?.with_index(|index| agent.explain(index, row))?;
        Ok(text.into_bytes().into())
    })
}

/// Says that the last answer was cut short. The next rows reported are real play, even if it was a wait.
#[unsafe(no_mangle)]
pub extern "C" fn ac_agent_interrupt(agent: Option<&mut AcAgent>) -> AcStatus {
    catching(|| inner(agent).map(Agent::interrupt))
}

/// The same, for a game that reports one row for each decision: the last step really lasted this many frames.
#[unsafe(no_mangle)]
pub extern "C" fn ac_agent_interrupt_after(agent: Option<&mut AcAgent>, frames: u32) -> AcStatus {
    catching(|| inner(agent).map(|agent| agent.interrupt_after(frames)))
}

/// Starts a new take, with no chain and no history. A change in one of the profile's `take` columns does too.
#[unsafe(no_mangle)]
pub extern "C" fn ac_agent_reset(agent: Option<&mut AcAgent>) -> AcStatus {
    catching(|| inner(agent).map(Agent::reset))
}

/// Allows only these actions, until told otherwise. An empty list, which may be null, allows none.
///
/// # Safety
/// `actions` must point to `count` texts.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ac_agent_set_legal(
    agent: Option<&mut AcAgent>,
    actions: *const AcText,
    count: usize,
) -> AcStatus {
    catching(|| {
        // SAFETY: the caller vouches for the list.
        let actions = unsafe { list(actions, count, "actions") }?;
        inner(agent)?.set_legal(texts(actions, "actions")?);
        Ok(())
    })
}

/// Allows every action again.
#[unsafe(no_mangle)]
pub extern "C" fn ac_agent_allow_all(agent: Option<&mut AcAgent>) -> AcStatus {
    catching(|| inner(agent).map(Agent::allow_all))
}

/// Sets how it chooses: `AC_MODE_DRAW` or `AC_MODE_HEAVIEST`.
#[unsafe(no_mangle)]
pub extern "C" fn ac_agent_set_mode(agent: Option<&mut AcAgent>, mode: u32) -> AcStatus {
    catching(|| {
        inner(agent)?.set_mode(match mode {
            AC_MODE_DRAW => Mode::Draw,
            AC_MODE_HEAVIEST => Mode::Heaviest,
            _ => return Err(wrong(format!("there is no mode {mode}"))),
        });
        Ok(())
    })
}

/// Makes it see the game `reaction` rows late, and make mistakes in a share of its decisions, from 0 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn ac_agent_set_difficulty(
    agent: Option<&mut AcAgent>,
    reaction: u32,
    mistakes: f64,
) -> AcStatus {
    catching(|| {
        inner(agent)?.set_difficulty(Some(Difficulty::new(reaction, mistakes)?));
        Ok(())
    })
}

/// Gives it its character's or the profile's difficulty again, which agents begin with.
#[unsafe(no_mangle)]
pub extern "C" fn ac_agent_clear_difficulty(agent: Option<&mut AcAgent>) -> AcStatus {
    catching(|| inner(agent).map(|agent| agent.set_difficulty(None)))
}

/// Has it play a character from its next decision on, or with null the file's default. Call it at any time.
///
/// It fails, and changes nothing, unless the knowledge that the agent was made with or used last has that character.
#[unsafe(no_mangle)]
pub extern "C" fn ac_agent_set_character(agent: Option<&mut AcAgent>, name: AcText) -> AcStatus {
    catching(|| inner(agent)?.set_character(name.optional("name")?))
}

/// The name, or else the condition, of the phase that held at its last decision. It is empty if none did.
#[unsafe(no_mangle)]
pub extern "C" fn ac_agent_phase(
    agent: Option<&AcAgent>,
    out: Option<&mut MaybeUninit<AcBuffer>>,
) -> AcStatus {
    give(out, || Ok(Vec::from(given(agent, "agent")?.inner.phase().map_or("", Phase::label)).into()))
}

/// Everything that its later answers depend on but the knowledge, for rollback and saved games.
#[unsafe(no_mangle)]
pub extern "C" fn ac_agent_snapshot(
    agent: Option<&AcAgent>,
    out: Option<&mut MaybeUninit<AcBuffer>>,
) -> AcStatus {
    give(out, || Ok(given(agent, "agent")?.inner.snapshot().to_bytes().into()))
}

/// Goes back to a snapshot, which may be that of another agent with the same attributes.
///
/// # Safety
/// `bytes` must point to `length` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ac_agent_restore(
    agent: Option<&mut AcAgent>,
    bytes: *const u8,
    length: usize,
) -> AcStatus {
    catching(|| {
        // SAFETY: the caller vouches for the list.
        let bytes = unsafe { list(bytes, length, "bytes") }?;
        inner(agent)?.restore(&Snapshot::from_bytes(bytes)?)
    })
}
