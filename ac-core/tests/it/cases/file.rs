use std::path::PathBuf;

use ac_core::{Agent, Answer, Columns, Edit, ErrorKind, Index, Knowledge, Row, Snapshot, files};

use super::{BOUT, DUEL, learn, story, try_learn};
use crate::model::knowledge::FORMAT_VERSION;
use crate::tests::facts;

fn fixture(version: u32, name: &str) -> PathBuf {
    [env!("CARGO_MANIFEST_DIR"), "tests", "formats", &version.to_string(), name].iter().collect()
}

/// What the fixtures' profile, log and edits give with this build.
fn rebuilt(version: u32) -> Knowledge {
    let [profile, log] =
        ["profile.toml", "log.csv"].map(|name| files::read_text(fixture(version, name)).unwrap());
    let learned = try_learn(&profile, &log, None).unwrap().knowledge;
    let edits = ac_core::files::load(fixture(version, "edits.toml"), Edit::parse_all).unwrap().0;
    edits.iter().fold(learned, |knowledge, edit| knowledge.apply(edit).unwrap().knowledge)
}

#[test]
fn the_files_of_every_format_version_open_whole() {
    for version in 1..=FORMAT_VERSION {
        let (saved, rebuilt) = (Knowledge::load(fixture(version, "knowledge.ac")).unwrap(), rebuilt(version));
        assert_eq!(story(&saved), files::read_text(fixture(version, "steps.txt")).unwrap().trim());
        assert_eq!((facts(&saved), saved.bans()), (facts(&rebuilt), rebuilt.bans()));
        assert_eq!(saved.profile().text, rebuilt.profile().text);
        assert!(version == 1 || saved.edits().len() == rebuilt.edits().len(), "version {version}");
        assert_eq!(Knowledge::from_bytes(&saved.to_bytes()).unwrap(), saved);
    }
}

#[test]
fn this_build_writes_the_bytes_of_the_newest_fixture() {
    assert!(
        rebuilt(FORMAT_VERSION).to_bytes() == std::fs::read(fixture(FORMAT_VERSION, "knowledge.ac")).unwrap()
    );
}

#[test]
fn the_files_of_every_format_version_keep_their_steps_when_their_log_is_added() {
    for version in 1..=FORMAT_VERSION {
        let saved = Knowledge::load(fixture(version, "knowledge.ac")).unwrap();
        let log = [ac_core::import::Log::file(fixture(version, "log.csv"))];
        let added = ac_core::retrain::add(&saved, &log, None, &Default::default()).unwrap().knowledge;
        assert_eq!((saved.has_all_rows(), added.has_all_rows()), (version > 2, true));
        assert_eq!(facts(&added), facts(&saved), "version {version}");
    }
}

#[test]
fn a_game_does_not_save_over_a_recording() {
    let (folder, knowledge) = (tempfile::tempdir().unwrap(), learn(DUEL, BOUT));
    for (name, contents, is_replaced) in
        [("log.txt", BOUT, false), ("new.csv", "", false), ("new.ac", "", true), ("cut.ac", "ACTGRAPH", true)]
    {
        let path = folder.path().join(name);
        std::fs::write(&path, contents).unwrap();
        assert_eq!(knowledge.save(&path).is_ok(), is_replaced, "{name}");
        assert_eq!(std::fs::read(&path).unwrap() != contents.as_bytes(), is_replaced, "{name}");
    }
}

/// The agent's answers to the first fixture's log, whose actions it is told that it did.
fn answers(agent: &mut Agent, index: &Index, row: &mut Row, rows: std::ops::Range<usize>) -> String {
    let log = files::read_text(fixture(1, "log.csv")).unwrap();
    let answer = |line: &str| {
        line.split(',').enumerate().for_each(|(column, text)| row.set_text(column, text));
        let answer = match agent.decide(index, row).unwrap() {
            Answer::Act { action, duration, level } => format!("{action}×{duration}@{level}"),
            Answer::Wait { .. } => "wait".to_owned(),
            Answer::NoAnswer => "none".to_owned(),
        };
        agent.interrupt();
        agent.report(index, row).unwrap();
        answer
    };
    log.lines().skip(1).cycle().take(rows.end).skip(rows.start).map(answer).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_saved_agent_goes_on_as_it_always_has() {
    let index = Index::new(&Knowledge::load(fixture(1, "knowledge.ac")).unwrap());
    let mut row = Row::new(&Columns::new("round,trainer,clock,menu,self_x,opp_x,pose,move".split(',')));
    let [mut played, mut restored] = [7, 0].map(|seed| Agent::new(&index, row.columns(), seed).unwrap());
    answers(&mut played, &index, &mut row, 0..5);
    let saved = std::fs::read(fixture(1, "snapshot.bin")).unwrap();
    restored.restore(&Snapshot::from_bytes(&saved).unwrap()).unwrap();
    let expected = "hook×12@3 wait wait hook×12@3 wait wait wait jab×6@3 wait jab×1@3 wait jab×6@3 wait wait \
                    hook×1@3 wait wait wait hook×12@3 wait jab×1@3 wait hook×1@3 wait wait";
    for agent in [&mut played, &mut restored] {
        assert_eq!(answers(agent, &index, &mut row, 5..30), expected);
    }
}

#[test]
fn a_snapshot_with_every_section_goes_on_as_the_agent_does() {
    let profile = "recording = { action = 'move', every_frame = true, parameters = 'opp_x' }
        attribute = [{ name = 'pose' }, { name = 'speed', from = 'self_x', change = 2, cuts = [1] }]
        confidence = [{ nearest = 6, costs = { pose = 5, speed = 8 } }]";
    let log = files::read_text(fixture(1, "log.csv")).unwrap();
    let (index, mut row) = (Index::new(&learn(profile, &log)), super::rows(&log).remove(0));
    let [mut played, mut restored] = [7, 0].map(|seed| Agent::new(&index, row.columns(), seed).unwrap());
    played.set_difficulty(Some(ac_core::Difficulty::new(2, 0.5).unwrap()));
    answers(&mut played, &index, &mut row, 0..5);
    let saved = std::fs::read(fixture(2, "snapshot.bin")).unwrap();
    assert_eq!(played.snapshot().to_bytes(), saved);
    restored.restore(&Snapshot::from_bytes(&saved).unwrap()).unwrap();
    assert_eq!(restored.parameter("opp_x"), played.parameter("opp_x"));
    assert_eq!(
        answers(&mut restored, &index, &mut row, 5..60),
        answers(&mut played, &index, &mut row, 5..60)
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
            Knowledge::from_bytes(&bytes[..length]).unwrap_err().cause.contains("truncated"),
            "{length} bytes"
        );
    }
}

#[test]
fn a_newer_version_is_refused_by_name() {
    let mut bytes = learn(DUEL, BOUT).to_bytes();
    bytes[8] = 99;
    let error = Knowledge::from_bytes(&bytes).unwrap_err();
    assert!(error.kind == ErrorKind::NewerVersion && error.cause.contains("format version 99"));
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

#[cfg(unix)]
#[test]
fn saving_through_a_link_to_no_file_keeps_the_link() {
    let folder = tempfile::tempdir().unwrap();
    let link = folder.path().join("link.ac");
    std::os::unix::fs::symlink("real.ac", &link).unwrap();
    learn(DUEL, BOUT).save(&link).unwrap();
    assert!(link.is_symlink() && folder.path().join("real.ac").is_file());
}
