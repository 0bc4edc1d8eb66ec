//! Telling from a log's rows which learned recordings it is, or has grown from.

use std::collections::BTreeSet;

use super::{Log, Reader};
use crate::base::error::Result;
use crate::base::hash;
use crate::base::progress::Progress;
use crate::model::knowledge::{Extent, RecordingHash};
use crate::model::profile::Form;

/// Rows read between two looks at whether the work has been cancelled.
pub(crate) const ROWS_BETWEEN_LOOKS: u32 = 4096;

/// Those of the `known` recordings that the log begins with. A log that cannot be read that far has none of them.
pub(crate) fn recordings_in(
    log: &Log,
    form: &Form,
    known: &BTreeSet<Extent>,
    progress: &Progress,
) -> Result<Vec<Extent>> {
    let (mut found, mut sum) = (Vec::new(), 0);
    let (Ok(mut reader), Some(&(most_rows, _))) = (Reader::open(log, form), known.last()) else {
        return Ok(found);
    };
    for rows in 1..=most_rows {
        let Ok(Some(row)) = reader.next_row() else { break };
        sum = hash::chain(sum, row.content_hash());
        found.extend(known.get(&(rows, RecordingHash(sum))));
        if rows % ROWS_BETWEEN_LOOKS == 0 {
            progress.advance(0)?;
        }
    }
    Ok(found)
}
