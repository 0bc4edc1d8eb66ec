//! Learning a whole recording from its rows.

use std::mem::MaybeUninit;

use ac_core::{Error, Learner, Result};

use crate::{
    AcKnowledge, AcRow,
    memory::{AcText, create},
    status::{AcStatus, catching, given, wrong},
};

/// Learns one recording, row by row, as `ac-processor learn` does from a file.
#[derive(Debug)]
pub struct AcLearner(Option<Learner>);

fn finished() -> Error {
    wrong("this learner has finished")
}

fn unfinished(learner: Option<&mut AcLearner>) -> Result<&mut Learner> {
    given(learner, "learner")?.0.as_mut().ok_or_else(finished)
}

/// A learner with the profile of `knowledge`, but none of its steps, for rows with the columns of `row`.
///
/// Steps will name `recording` and `trainer` as their origin. `trainer` may be null.
#[unsafe(no_mangle)]
pub extern "C" fn ac_learner_new(
    knowledge: Option<&AcKnowledge>,
    row: Option<&AcRow>,
    recording: AcText,
    trainer: AcText,
    out: Option<&mut MaybeUninit<Option<Box<AcLearner>>>>,
) -> AcStatus {
    create(out, || {
        let profile = given(knowledge, "knowledge")?.with_index(|index| index.knowledge().profile().clone());
        let (recording, trainer) = (recording.required("recording")?, trainer.optional("trainer")?);
        Ok(AcLearner(Some(Learner::new(&profile, given(row, "row")?.0.columns(), recording, trainer)?)))
    })
}

/// Frees a learner, finished or not.
#[unsafe(no_mangle)]
pub extern "C" fn ac_learner_free(learner: Option<Box<AcLearner>>) {
    drop(learner);
}

/// Takes in the next row.
#[unsafe(no_mangle)]
pub extern "C" fn ac_learner_push(learner: Option<&mut AcLearner>, row: Option<&AcRow>) -> AcStatus {
    catching(|| unfinished(learner)?.push(&given(row, "row")?.0))
}

/// Makes the next row start a take, whatever its columns say.
#[unsafe(no_mangle)]
pub extern "C" fn ac_learner_end_take(learner: Option<&mut AcLearner>) -> AcStatus {
    catching(|| unfinished(learner).map(Learner::end_take))
}

/// Ends the recording and gives its knowledge. The learner can then only be freed.
#[unsafe(no_mangle)]
pub extern "C" fn ac_learner_finish(
    learner: Option<&mut AcLearner>,
    out: Option<&mut MaybeUninit<Option<Box<AcKnowledge>>>>,
) -> AcStatus {
    create(out, || {
        let learner = given(learner, "learner")?.0.take().ok_or_else(finished)?;
        Ok(AcKnowledge::fixed(&learner.finish()?.knowledge))
    })
}
