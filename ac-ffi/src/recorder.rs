//! Writing recordings.

use std::{fs::File, mem::MaybeUninit};

use ac_core::Recorder;

use crate::{
    AcAgent, AcRow,
    memory::{AcText, create},
    status::{AcStatus, catching, given},
};

/// Writes rows to a CSV file, each at once, so that the file is usable after a crash.
#[derive(Debug)]
pub struct AcRecorder(Recorder<File>);

/// Starts a recording with the columns of `row`. It fails if the file exists, so that none is ever lost.
#[unsafe(no_mangle)]
pub extern "C" fn ac_recorder_new(
    path: AcText,
    row: Option<&AcRow>,
    out: Option<&mut MaybeUninit<Option<Box<AcRecorder>>>>,
) -> AcStatus {
    create(out, || Recorder::create(path.required("path")?, given(row, "row")?.0.columns()).map(AcRecorder))
}

/// Writes what is left and frees the recorder. To learn of a failure to write, flush first.
#[unsafe(no_mangle)]
pub extern "C" fn ac_recorder_free(recorder: Option<Box<AcRecorder>>) {
    drop(recorder);
}

/// Writes a person's row.
#[unsafe(no_mangle)]
pub extern "C" fn ac_recorder_write(recorder: Option<&mut AcRecorder>, row: Option<&AcRow>) -> AcStatus {
    catching(|| given(recorder, "recorder")?.0.write(&given(row, "row")?.0))
}

/// Writes the row that was just reported to an agent, with the `ac_` columns that a replay needs.
///
/// The first row decides whether a recording has those columns.
#[unsafe(no_mangle)]
pub extern "C" fn ac_recorder_write_marked(
    recorder: Option<&mut AcRecorder>,
    row: Option<&AcRow>,
    agent: Option<&AcAgent>,
) -> AcStatus {
    catching(|| {
        given(recorder, "recorder")?.0.write_marked(&given(row, "row")?.0, &given(agent, "agent")?.inner)
    })
}

/// Writes a row in which a person has taken over from an agent, with 1 in the column `ac_taught`.
#[unsafe(no_mangle)]
pub extern "C" fn ac_recorder_write_correction(
    recorder: Option<&mut AcRecorder>,
    row: Option<&AcRow>,
) -> AcStatus {
    catching(|| given(recorder, "recorder")?.0.write_correction(&given(row, "row")?.0))
}

/// Hands the rows written so far to the operating system.
#[unsafe(no_mangle)]
pub extern "C" fn ac_recorder_flush(recorder: Option<&mut AcRecorder>) -> AcStatus {
    catching(|| given(recorder, "recorder")?.0.flush())
}
