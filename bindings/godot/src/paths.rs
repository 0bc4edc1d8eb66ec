//! Godot's paths. In an exported game, `res://` is inside a pack that only Godot can read, and nothing can write.

use std::{
    fs,
    path::{Path, PathBuf},
};

use ac_core::{Error, ErrorKind, Result, files};
use godot::{
    classes::{ClassDb, Engine, FileAccess},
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
        let mut cause = format!("cannot read it: {}", error_string(status.ord().into()));
        if path.begins_with("res://") && on_disk(path).is_none() {
            cause += "; an exported game has it only if the export's filter for non-resource files names it, \
                      or if it is a CSV file that the Import tab has as Keep File";
        }
        return Err(Error::new(ErrorKind::Io, cause).in_file(path.to_string()));
    }
    Ok(bytes)
}

/// The files in a folder of a pack, or the path itself if it is no folder.
pub(crate) fn packed_files(path: &GString) -> Vec<GString> {
    // By name, as above.
    let call =
        |method: &str| ClassDb::singleton().class_call_static("DirAccess", method, &[path.to_variant()]);
    if !call("dir_exists_absolute").booleanize() {
        return vec![path.clone()];
    }
    let inside = |method| {
        call(method).to::<PackedStringArray>().to_vec().into_iter().map(|name| path.path_join(&name))
    };
    let files = inside("get_files_at");
    files.chain(inside("get_directories_at").flat_map(|folder| packed_files(&folder))).collect()
}

/// Godot takes a project's CSV file for translations, and exports those in its place. This has it keep the file.
pub(crate) fn keep_in_exports(recording: &Path) -> Result<()> {
    let settings = recording.with_added_extension("import");
    let is_table = recording.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("csv"));
    let is_misread = fs::read_to_string(&settings).map_or(true, |text| text.contains("csv_translation"));
    if is_table && is_misread {
        files::write_atomically(settings, "[remap]\n\nimporter=\"keep\"\n")?;
    }
    Ok(())
}
