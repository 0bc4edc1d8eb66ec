use std::path::PathBuf;

use ac_core::{Edit, ErrorKind, FORMAT_VERSION, Knowledge, Profile, files};

use super::{BOUT, DUEL, learn, story, try_learn};

fn fixture(version: u32, name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "formats", &version.to_string(), name].iter().collect()
}

/// What the fixtures' profile, log and edits give with this build.
fn rebuilt(version: u32) -> Knowledge {
    let [profile, log] =
        ["profile.toml", "log.csv"].map(|name| files::read_text(fixture(version, name)).unwrap());
    let learned = try_learn(&profile, &log, None).unwrap().knowledge;
    let edits = Edit::load_all(fixture(version, "edits.toml")).unwrap();
    edits.iter().fold(learned, |knowledge, edit| knowledge.apply(edit).unwrap().knowledge)
}

#[test]
fn the_files_of_every_format_version_open_whole() {
    for version in 1..=FORMAT_VERSION {
        let saved = Knowledge::load(fixture(version, "knowledge.ac")).unwrap();
        assert_eq!(story(&saved), files::read_text(fixture(version, "steps.txt")).unwrap().trim());
        assert_eq!(saved, rebuilt(version));
        assert_eq!(Profile::load(fixture(version, "profile.toml")).unwrap().name(), saved.profile().name());
    }
}

#[test]
fn this_build_writes_the_bytes_of_the_newest_fixture() {
    assert!(
        rebuilt(FORMAT_VERSION).to_bytes() == std::fs::read(fixture(FORMAT_VERSION, "knowledge.ac")).unwrap()
    );
}

#[test]
fn every_flipped_bit_and_every_truncation_is_refused() {
    let bytes = learn(DUEL, BOUT).to_bytes();
    for bit in 0..bytes.len() * 8 {
        let mut damaged = bytes.clone();
        damaged[bit / 8] ^= 1 << (bit % 8);
        assert!(Knowledge::from_bytes(&damaged).is_err(), "bit {bit}");
    }
    for length in 0..bytes.len() {
        assert!(
            Knowledge::from_bytes(&bytes[..length]).unwrap_err().cause().contains("truncated"),
            "{length} bytes"
        );
    }
}

#[test]
fn a_newer_version_is_refused_by_name() {
    let mut bytes = learn(DUEL, BOUT).to_bytes();
    bytes[8] = 99;
    let error = Knowledge::from_bytes(&bytes).unwrap_err();
    assert!(error.kind() == ErrorKind::NewerVersion && error.cause().contains("format version 99"));
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("kept.ac");
    files::write_atomically(&path, "old").unwrap();
    let fail = |out: &mut dyn std::io::Write| {
        out.write_all(&[0; 100_000]).and(Err(std::io::ErrorKind::StorageFull.into()))
    };
    assert!(
        files::stream_atomically(&path, fail).unwrap_err().to_string().contains("kept.ac: cannot write it")
    );
    assert_eq!(
        (std::fs::read(&path).unwrap(), folder.path().read_dir().unwrap().count()),
        (b"old".to_vec(), 1)
    );
}
