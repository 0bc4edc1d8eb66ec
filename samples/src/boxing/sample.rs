//! The bundled sample: made in memory, the same every time.

use ac_core::{Knowledge, Origin, Result, import::Log, locate};
use rayon::prelude::*;

use super::{Boxer, Pairing, profile};

const TRAINING_MINUTES: f64 = 15.0;
const SEED: u64 = 1;

/// The pairings from which [`sample_knowledge`] is learned, and the minutes for which each is recorded.
pub fn sample_training() -> ([Pairing; 3], f64) {
    (Boxer::TRAINERS.map(|trainer| Pairing::new(trainer, SEED)), TRAINING_MINUTES)
}

/// The three scripted trainers' knowledge, merged.
pub fn sample_knowledge() -> Result<Knowledge> {
    let (profile, (pairings, minutes)) = (profile(), sample_training());
    let parts: Result<Vec<_>> = pairings.par_iter().map(|pairing| pairing.learn(minutes, &profile)).collect();
    Ok(Knowledge::merge(&parts?, None)?.knowledge)
}

/// The recording that `origin` names, if it is one of the sample's. It is in no file, but is played again.
pub fn sample_recording(knowledge: &Knowledge, origin: &Origin) -> Option<Log> {
    let (pairings, minutes) = sample_training();
    let pairing = pairings.iter().find(|pairing| pairing.recording_name() == origin.recording)?;
    let mut bytes = Vec::new();
    pairing.record(minutes, &mut bytes).ok()?;
    let log = Log::memory(pairing.recording_name(), bytes);
    locate::is_recording(&log, knowledge, origin).then_some(log)
}

/// The sample knowledge, and a match that its agent fought.
pub fn sample() -> Result<(Knowledge, Log)> {
    let (knowledge, mut recording) = (sample_knowledge()?, Vec::new());
    Pairing::new(Boxer::agent(&knowledge), SEED + 1).record_bout(&mut recording)?;
    Ok((knowledge, Log::memory("agent-match.csv", recording)))
}
