//! The native half of the Python package `acting_graph`. `docs/python.md` is the guide.
//!
//! The comments on classes and methods become their docstrings. Their types are in `python/acting_graph/_native.pyi`.

mod agent;
mod edits;
mod errors;
mod explain;
mod knowledge;
mod learning;
mod live;
mod practice;
mod profile;
mod recorder;
mod recordings;
mod rows;
mod values;
mod watched;
mod work;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        agent::{Agent, Answer},
        errors::ActingGraphWarning,
        explain::Explanation,
        knowledge::Knowledge,
        learning::{Tuned, draft, learn, tune},
        live::Live,
        practice::{Practised, Round, practise},
        profile::Profile,
        recorder::Recorder,
        watched::Watched,
    };

    #[pymodule_export]
    #[expect(non_upper_case_globals, reason = "Python's name for it")]
    const __version__: &str = env!("CARGO_PKG_VERSION");
}
