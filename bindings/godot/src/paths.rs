//! Godot's paths. In an exported game, `res://` is inside a pack that only Godot can read, and nothing can write.

use std::path::PathBuf;

use ac_core::{Error, ErrorKind, Result};
use godot::{
    classes::{Engine, FileAccess},
    global::{Error as Status, error_string},
    prelude::*,
};

/// Where the operating system has this path, unless it is in a pack.
pub(crate) fn on_disk(path: &GString) -> Option<PathBuf> {
    // Called by name, since the godot crate's small set of classes lacks this one.
    let mut settings = Engine::singleton().get_singleton("ProjectSettings")?;
    let path = PathBuf::from(settings.call("globalize_path", &[path.to_variant()]).to_string());
    path.is_absolute().then_some(path)
}

pub(crate) fn for_writing(path: &GString) -> Result<PathBuf> {
    let cause = "cannot write there; give a path that starts with user://";
    on_disk(path).ok_or_else(|| Error::new(ErrorKind::Io, cause).in_file(path.to_string()))
}

/// A file's contents, from the disk or from a pack.
pub(crate) fn read(path: &GString) -> Result<PackedByteArray> {
    let bytes = FileAccess::get_file_as_bytes(path);
    let status = FileAccess::get_open_error();
    if bytes.is_empty() && status != Status::OK {
        let cause = format!("cannot read it: {}", error_string(status.ord().into()));
        return Err(Error::new(ErrorKind::Io, cause).in_file(path.to_string()));
    }
    Ok(bytes)
}
