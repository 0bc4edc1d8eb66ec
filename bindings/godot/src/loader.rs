//! What makes `load("res://boxer.ac")` work, and has the editor list and export such files.

use std::sync::atomic::{AtomicI64, Ordering};

use godot::{
    classes::{IResourceFormatLoader, ResourceLoader},
    global::Error as Status,
    prelude::*,
};

use crate::{knowledge::ActingKnowledge, log::logged};

const EXTENSION: &str = "ac";
const CLASS: &str = "ActingKnowledge";

/// Godot's list of loaders keeps ours alive, so its id is enough to find it again.
static ADDED: AtomicI64 = AtomicI64::new(0);

pub(crate) fn add() {
    let loader = ActingKnowledgeLoader::new_gd();
    ADDED.store(loader.instance_id().to_i64(), Ordering::Relaxed);
    ResourceLoader::singleton().add_resource_format_loader(&loader);
}

pub(crate) fn remove() {
    let Some(id) = InstanceId::try_from_i64(ADDED.swap(0, Ordering::Relaxed)) else { return };
    if let Ok(loader) = Gd::<ActingKnowledgeLoader>::try_from_instance_id(id) {
        ResourceLoader::singleton().remove_resource_format_loader(&loader);
    }
}

/// Loads `.ac` files for Godot. Scripts need not use it.
#[derive(GodotClass)]
#[class(init, tool, base = ResourceFormatLoader)]
struct ActingKnowledgeLoader;

#[godot_api]
impl IResourceFormatLoader for ActingKnowledgeLoader {
    fn get_recognized_extensions(&self) -> PackedStringArray {
        [GString::from(EXTENSION)].into()
    }

    fn handles_type(&self, class: StringName) -> bool {
        class == CLASS || class == "Resource"
    }

    fn get_resource_type(&self, path: GString) -> GString {
        if path.get_extension().to_lower() == EXTENSION { CLASS.into() } else { GString::new() }
    }

    fn load(&self, path: GString, _original: GString, _threads: bool, _cache_mode: i32) -> Variant {
        match logged(CLASS, ActingKnowledge::from_file(&path)) {
            Some(knowledge) => knowledge.to_variant(),
            None => Status::ERR_FILE_CORRUPT.to_variant(),
        }
    }
}
