use std::fs;

use ac_core::Knowledge;
use egui::{Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId};

use crate::support::{Folder, Window, alice, bob, count};

/// Asks to close as a window manager does, and returns whether the window would.
pub(crate) fn close(window: &mut Window) -> bool {
    window.0.input_mut().viewports.entry(ViewportId::ROOT).or_default().events.push(ViewportEvent::Close);
    window.0.step();
    let held =
        window.0.output().viewport_output[&ViewportId::ROOT].commands.contains(&ViewportCommand::CancelClose);
    window.settle();
    !held
}

#[test]
fn closing_asks_only_when_there_are_changes() {
    let folder = Folder::new();
    let mut window = folder.open("alice.ac");
    assert!(close(&mut window));
    window.remove("action = jab");
    assert!(!close(&mut window));
    window.click("Cancel");
    assert_eq!((window.knowledge().len(), folder.load("alice.ac").len()), (7, 10));
    assert!(!close(&mut window));
    window.click("Save");
    assert_eq!(folder.load("alice.ac").len(), 7);
}

#[test]
fn discarded_changes_are_not_offered_back() {
    let folder = Folder::new();
    let mut window = folder.open("alice.ac");
    window.remove("action = jab");
    window.ctrl(Key::Q);
    window.click("Don't save");
    drop(window);
    let window = folder.open("alice.ac");
    assert!(!window.says("Restore your changes?") && window.knowledge().len() == 10);
}

#[test]
fn changes_come_back_after_a_crash_but_not_while_their_window_is_open() {
    let folder = Folder::new();
    let mut crashing = folder.open("alice.ac");
    crashing.remove("action = jab");
    crashing.ctrl(Key::M);
    crashing.enter("bob.ac");
    let lost = crashing.knowledge().to_bytes();
    assert!(!folder.open("bob.ac").says("Restore your changes?"));
    drop(crashing);

    folder.open("bob.ac").click("Later");
    let mut window = folder.open("bob.ac");
    assert!(window.says("2 changes. The last was: Merge bob.ac"));
    window.click("Restore");
    assert_eq!(
        (window.viewer().title(), window.knowledge().to_bytes()),
        ("alice.ac* - ac-viewer", lost.clone())
    );
    drop(window);

    fs::remove_file(folder.path("alice.ac")).unwrap();
    let mut window = folder.open("bob.ac");
    window.click("Restore");
    window.ctrl(Key::S);
    assert_eq!(folder.load("alice.ac").to_bytes(), lost);
    drop(window);
    assert!(!folder.open("bob.ac").says("Restore your changes?"));
}

#[test]
fn a_file_changed_elsewhere_is_not_overwritten_unasked() {
    let folder = Folder::new();
    let mut window = folder.open("alice.ac");
    window.remove("action = jab");
    bob().save(folder.path("alice.ac")).unwrap();
    window.ctrl(Key::S);
    assert!(window.says("The file has changed"));
    assert_eq!(folder.load("alice.ac").len(), 4);
    window.click("Overwrite");
    assert_eq!(folder.load("alice.ac").len(), 7);
}

#[test]
fn unsaved_edits_can_be_applied_to_a_retrained_file() {
    let folder = Folder::new();
    let mut window = folder.open("alice.ac");
    window.remove("action = jab");
    Knowledge::merge(&[alice(), bob()], None).unwrap().knowledge.save(folder.path("alice.ac")).unwrap();
    window.until(|window| window.says("alice.ac has changed on disk"));
    window.settle();
    window.click("Reload and keep my edits");
    assert_eq!((window.knowledge().len(), count(window.knowledge(), "action = jab")), (10, 0));
}

#[test]
fn a_bad_file_leaves_the_open_one_and_its_changes_alone() {
    let folder = Folder::new();
    let bytes = bob().to_bytes();
    let mut window = folder.open("alice.ac");
    window.remove("action = jab");
    for (name, contents) in
        [("cut.ac", &bytes[..bytes.len() / 2]), ("empty.ac", b""), ("log.csv", b"a,b\n1,2\n")]
    {
        fs::write(folder.path(name), contents).unwrap();
        window.ctrl(Key::O);
        window.enter(name);
        window.click("Don't save");
        assert!(window.says(&format!("{name}: ")));
        assert_eq!((window.viewer().title(), window.knowledge().len()), ("alice.ac* - ac-viewer", 7));
    }
}

#[test]
fn save_as_asks_before_replacing_and_adds_the_extension() {
    let folder = Folder::new();
    let mut window = folder.open("alice.ac");
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::S);
    window.enter("bob");
    assert!(window.says("bob.ac exists already") && folder.load("bob.ac").len() == 4);
    window.click("Replace");
    assert_eq!((window.viewer().title(), folder.load("bob.ac").len()), ("bob.ac - ac-viewer", 10));
}

#[test]
fn opens_dropped_and_recent_files() {
    let folder = Folder::new();
    let mut window = folder.open("alice.ac");
    window.drop_file(&folder.path("bob.ac"));
    assert_eq!(window.viewer().title(), "bob.ac - ac-viewer");
    drop(window);

    let mut window = folder.open("nowhere.ac");
    assert!(window.says("nowhere.ac: ") && window.says("No knowledge is open"));
    window.click("File");
    window.click_containing("Open recent");
    window.click_containing("alice.ac");
    assert_eq!(window.viewer().title(), "alice.ac - ac-viewer");
}
