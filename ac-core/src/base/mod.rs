//! What every layer stands on: errors, limits, values, rows and files.

pub(crate) mod apostrophe;
pub(crate) mod codec;
pub(crate) mod compass;
pub(crate) mod dates;
pub(crate) mod error;
pub mod files;
pub(crate) mod hash;
pub mod limits;
pub(crate) mod marks;
#[cfg(feature = "fit")]
pub(crate) mod memo;
pub(crate) mod parallel;
pub(crate) mod powers;
pub(crate) mod progress;
pub(crate) mod row;
pub(crate) mod symbol;
#[cfg_attr(not(feature = "tools"), expect(dead_code, reason = "a game only ever removes entries"))]
pub(crate) mod toml_list;
pub(crate) mod warning;
#[doc(hidden)]
pub mod words;
