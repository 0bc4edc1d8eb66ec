//! What happens when Godot loads and unloads the add-on.
#![allow(unsafe_code, reason = "declaring an entry point and opening a library need it")]

use godot::prelude::*;

use crate::loader;

struct ActingGraph;

// SAFETY: the add-on hands Godot's objects to no thread of its own.
#[gdextension]
unsafe impl ExtensionLibrary for ActingGraph {
    fn on_stage_init(stage: InitStage) {
        if stage == InitStage::Scene {
            stay_in_memory();
            loader::add();
        }
    }

    fn on_stage_deinit(stage: InitStage) {
        if stage == InitStage::Scene {
            loader::remove();
        }
    }
}

/// The core's worker threads live as long as the program, and would crash it if their code were unloaded on quitting.
/// A library that has been opened once more than it is closed stays.
fn stay_in_memory() {
    if let Some(path) = process_path::get_dylib_path() {
        // SAFETY: it is this library, which is loaded already, so no code runs.
        std::mem::forget(unsafe { libloading::Library::new(path.as_os_str()) });
    }
}
