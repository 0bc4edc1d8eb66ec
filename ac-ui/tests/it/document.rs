use std::{fs, path::Path};

use ac_core::{Edit, Knowledge, Progress, explore::Change};
use ac_ui::{
    document::{Document, Event, Workspace},
    kit::Store,
};
use egui_kittest::{Harness, kittest::Queryable};

const RELEASED: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/released");

/// Restores a recovery file that `program` left when version 0.1 was killed, with its game's files now in `folder`.
fn restore_released(program: &str, folder: &Path) -> Document {
    for name in ["alice.ac", "profile.toml"] {
        fs::copy(Path::new(RELEASED).join(name), folder.join(name)).unwrap();
    }
    let written = fs::read(format!("{RELEASED}/{program}.work")).unwrap();
    let parts: Vec<&[u8]> = written.splitn(3, |&byte| byte == b'\n').collect();
    let new_place = serde_json::to_string(&folder.join("")).unwrap();
    let headers = String::from_utf8(parts[..2].join(&b'\n')).unwrap();
    let headers = headers.replace("/tmp/duel/", new_place.trim_matches('"'));
    fs::create_dir(folder.join("recovery")).unwrap();
    fs::write(folder.join("recovery/1-1.work"), [headers.as_bytes(), b"\n", parts[2]].concat()).unwrap();

    let (store, mut workspace) = (Store::at(folder), None);
    let show = move |ui: &mut egui::Ui, restored: &mut Option<Document>| {
        for event in workspace.get_or_insert_with(|| Workspace::<()>::new(ui.ctx(), &store)).show() {
            if let Event::Restore(work) = event {
                *restored = Some(Document::restore(&work).unwrap());
            }
        }
    };
    let mut harness = Harness::new_ui_state(show, None);
    harness.get_by_label("Restore").click();
    harness.run();
    harness.state_mut().take().unwrap()
}

#[test]
fn the_released_viewers_recovery_file_is_restored() {
    let folder = tempfile::tempdir().unwrap();
    let mut document = restore_released("ac-viewer", folder.path());
    assert_eq!((document.name().as_str(), document.knowledge().len()), ("alice.ac", 7));
    assert_eq!(document.unsaved_edits(), Some(vec![Edit::Remove("action = hook".into())]));
    assert!(document.is_unsaved() && !document.changed_elsewhere());
    document.go_to(0);
    assert_eq!((document.knowledge().len(), document.is_unsaved()), (9, false));
}

#[test]
fn the_released_game_viewers_recovery_file_is_restored() {
    let folder = tempfile::tempdir().unwrap();
    let mut document = restore_released("ac-gameviewer", folder.path());
    assert_eq!((document.name().as_str(), document.knowledge().bans().len()), ("alice.ac", 1));
    assert_eq!(document.edits(), [Edit::Ban("action = forward".into())]);
    assert!(document.is_unsaved() && !document.changed_elsewhere());
    document.go_to(0);
    assert_eq!((document.knowledge().bans().len(), document.is_unsaved()), (0, false));
}

#[test]
fn undo_has_no_limit_and_brings_each_version_back() {
    let opened = Knowledge::load(format!("{RELEASED}/alice.ac")).unwrap();
    let mut document = Document::sample("duel", opened.clone());
    let first = document.version();
    for row in 0..300 {
        let ban = vec![Edit::Ban(format!("row = {row}"))];
        assert!(
            document.push(Change::of_edits(document.knowledge(), "Ban", ban, &Progress::default()).unwrap())
        );
    }
    assert_ne!(document.version(), first);
    assert_eq!(document.done(), 300);
    document.go_to(0);
    assert_eq!((document.knowledge(), document.version(), document.is_unsaved()), (&opened, first, false));
}

#[test]
fn history_reaches_every_state_from_every_other() {
    let edits = [
        Edit::Remove("action = hook".into()),
        Edit::Generalize { drop: vec!["on_ropes".into()] },
        Edit::Ban("action = forward".into()),
        Edit::DropTrainer("alice".into()),
    ];
    let alice = Knowledge::load(format!("{RELEASED}/alice.ac")).unwrap();
    let bo = alice.apply(&Edit::RenameTrainer { from: "alice".into(), to: "bo".into() }).unwrap().knowledge;
    let mut document = Document::sample("duel", Knowledge::merge(&[alice, bo], None).unwrap().knowledge);
    let mut states = vec![document.knowledge().to_bytes()];
    let change = |document: &Document, edit: &Edit| {
        Change::of_edits(document.knowledge(), "edit", vec![edit.clone()], &Progress::default()).unwrap()
    };
    for edit in &edits {
        assert!(document.push(change(&document, edit)), "{edit}");
        states.push(document.knowledge().to_bytes());
    }
    for done in (0..5).flat_map(|from| (0..5).flat_map(move |to| [from, to])) {
        document.go_to(done);
        assert_eq!(
            (&document.knowledge().to_bytes(), &document.edits()[..]),
            (&states[done], &edits[..done])
        );
    }
    document.go_to(1);
    assert!(!document.push(change(&document, &edits[0])), "an edit that changes nothing keeps the redos");
    assert_eq!(document.labels().count(), 4);
    assert!(document.push(change(&document, &edits[2])));
    assert_eq!(document.labels().count(), 2);
}
