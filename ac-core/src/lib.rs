//! Behaviour capture.

mod error;
pub mod files;
mod hash;
pub mod limits;
mod progress;
mod row;
mod symbol;
pub mod words;

pub use error::{Error, ErrorKind, Result};
pub use progress::Progress;
pub use row::{Cell, Columns, Row};
pub use symbol::MISSING;
