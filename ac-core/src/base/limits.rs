//! The stated limits on input. Each is far above what real games need, and keeps memory bounded.

use crate::base::error::{Error, ErrorKind};
use crate::base::words::thousands;

/// Bytes in a profile, an edits file or another settings file.
pub(crate) const TEXT_BYTES: usize = 16 << 20;
/// Attributes in a profile.
pub(crate) const ATTRIBUTES: usize = 4096;
/// Cuts of one attribute.
pub const CUTS: usize = 1000;
/// Abstraction levels in a profile, and likewise confidence levels.
pub(crate) const LEVELS: usize = 1000;
/// Characters in a profile.
pub(crate) const CHARACTERS: usize = 1000;
/// Phases of one character, and likewise leanings of one character or phase.
pub(crate) const CHARACTER_PARTS: usize = 32;
/// Weak filters in a profile.
pub(crate) const WEAK_FILTERS: usize = 32;
/// What one attribute may cost at a nearest level, for a category that differs or for each bin apart.
pub const COST: u32 = 10_000;
/// What a step may cost in all and still count at a nearest level.
pub const TOTAL_COST: u32 = 50_000;
/// Parameters and axes in a profile.
pub(crate) const PARAMETERS: usize = 64;
/// Steps that `back`, `repeats` and look-ahead reach over, and rows in `delay` and `change`.
pub const HISTORY: usize = 10_000;
/// Rows in an agent's reaction time.
pub const REACTION: u32 = 600;
/// Distinct values of one category, and likewise distinct actions, trainers and players.
pub(crate) const DISTINCT_VALUES: usize = 65_000;
/// Steps in one knowledge file.
pub(crate) const STEPS: usize = 1 << 28;
/// Brackets inside brackets in arithmetic and selectors, and objects inside objects in JSON.
pub(crate) const NESTING: usize = 64;
/// Actions that a [brief](crate::Replay::brief) replay lists in full at one decision.
pub(crate) const LISTED_ACTIONS: usize = 64;
/// Bytes in one row of a recording.
#[cfg(feature = "import")]
pub(crate) const ROW_BYTES: usize = 4 << 20;
/// Bytes of names and values in one JSON object whose lists are unrolled into rows.
#[cfg(feature = "import")]
pub(crate) const UNROLLED_BYTES: usize = 256 << 20;
/// Columns in a recording.
pub const COLUMNS: usize = 16_384;
/// Bytes of a recording that comes through a pipe, and so has to be held in memory.
#[cfg(feature = "import")]
pub(crate) const PIPED_BYTES: usize = 256 << 20;
/// Cells of a recording that is held in memory whole, as the game viewer, `init` and `tune` hold it.
#[cfg(feature = "import")]
pub(crate) const TABLE_CELLS: usize = 1 << 29;

#[cfg(feature = "import")]
pub(crate) fn row_too_long() -> Error {
    Error::new(ErrorKind::Limit, format!("the row is over {} MiB, the limit for one row", ROW_BYTES >> 20))
}

#[cfg(feature = "import")]
pub(crate) fn too_many_columns() -> Error {
    Error::new(ErrorKind::Limit, format!("there are over {} columns, which is the limit", thousands(COLUMNS)))
}

/// The error for one distinct value too many in `what`.
pub(crate) fn too_many_values(what: &str) -> Error {
    let most = thousands(DISTINCT_VALUES);
    Error::new(ErrorKind::Limit, format!("{what} has over {most} distinct values, which is the limit"))
}
