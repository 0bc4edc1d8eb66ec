//! Behaviour-capture agents as a Godot 4 add-on. `docs/godot.md` is the guide.
//!
//! The doc comments of the classes and their members are also what Godot's own help shows.
#![allow(unreachable_pub, reason = "the godot crate makes each property's accessors `pub`")]

mod agent;
mod answer;
mod knowledge;
mod loader;
mod log;
mod paths;
mod recorder;
mod row;

#[allow(unsafe_code, reason = "Godot's entry point is unsafe to declare")]
mod entry {
    use godot::prelude::*;

    struct ActingGraph;

    // SAFETY: the add-on hands Godot's objects to no thread of its own.
    #[gdextension]
    unsafe impl ExtensionLibrary for ActingGraph {
        fn on_stage_init(stage: InitStage) {
            if stage == InitStage::Scene {
                crate::loader::add();
            }
        }

        fn on_stage_deinit(stage: InitStage) {
            if stage == InitStage::Scene {
                crate::loader::remove();
            }
        }
    }
}
