//! Recording.

pub(crate) const WAIT_COLUMN: &str = "ac_wait";
