//! Reading recordings from files, in the forms that games, scripts and spreadsheets save them.
//!
//! ```
//! use ac_core::{Form, import::{Log, Table}};
//!
//! let log = Log::memory("duel.csv", *b"Duel, round 1\r\nX;Move\r\n1,5;jab\r\n");
//! let table = Table::read(&log, &Form::default())?;
//! assert_eq!(table.number(0, table.columns.require("x")?), Some(1.5));
//! # Ok::<(), ac_core::Error>(())
//! ```

#[cfg(feature = "parquet")]
mod archives;
mod arff;
mod cell_lists;
mod cells;
mod delimited;
mod fields;
mod find;
mod gzip;
mod heading;
mod input;
mod json;
mod json_rows;
mod learn;
mod log;
mod numbers;
#[cfg(feature = "parquet")]
mod parquet;
mod reader;
#[cfg(feature = "tools")]
pub(crate) mod recognize;
mod record;
mod remarks;
mod script;
mod stray;
mod table;
mod tail;
mod trainers;
mod unroll;

#[cfg(feature = "tools")]
pub use fields::list_of;
pub use find::{Found, find};
pub use learn::{FileAccount, Learning, learn, tables};
pub use log::Log;
#[cfg(feature = "tools")]
pub(crate) use reader::Reader;
pub use script::scripts;
pub use stray::looks_like_a_recording;
pub use table::Table;
pub use tail::{Grown, Tail};
pub use trainers::{TrainerFrom, name_trainers};
pub(crate) use {learn::learn_keeping, learn::recordings};
