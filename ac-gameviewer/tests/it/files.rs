//! Opening, reloading, and losing nothing.

use std::fs;

use ac_core::{
    Edit,
    change::{Change, List},
};
use ac_gameviewer::{Command, Start};
use ac_ui::{document::Saving, shell::ShellCommand};
use egui::{Key, Modifiers};

use crate::support::{Folder, Window};

fn remove_a_level(window: &mut Window) {
    window.run(Command::Change(vec![Change::Remove(List::Confidence, 4)]));
}

fn levels(window: &Window) -> usize {
    window.app().knowledge().unwrap().profile().confidence.len()
}

#[test]
fn a_recording_that_does_not_fit_names_the_columns_and_a_typed_path_replaces_it() {
    let folder = Folder::example();
    fs::write(folder.path("other.csv"), "round,self_x,opp_pose,move\n1,0,stand,jab\n").unwrap();
    let mut window = folder.open("other.csv");
    for part in ["other.csv", "`opp_x`", "`on_ropes`"] {
        window.shows(part);
    }
    window.click("Choose a recording…");
    window.fill("Path", folder.path("unseen.csv").to_str().unwrap());
    window.press(Key::Enter);
    assert_eq!(window.app().diagnosis().unwrap().score.decisions, 9);
    window.run(Command::open(folder.path("other.csv")));
    window.shows("`on_ropes`");
    assert_eq!(window.app().diagnosis().unwrap().score.decisions, 9);
}

#[test]
fn bad_files_leave_the_open_recording_as_it_is() {
    let folder = Folder::example().with("[[stage.figure]]\nx = \"self_x\"");
    let mut window = folder.open("unseen.csv");
    let header = folder.read("unseen.csv").lines().next().unwrap().to_owned();
    for (name, text) in
        [("empty.csv", ""), ("header.csv", &header), ("bad.ac", "x"), ("bad.toml", "[recording")]
    {
        fs::write(folder.path(name), text).unwrap();
        window.run(Command::open(folder.path(name)));
        assert_eq!(window.app().diagnosis().unwrap().score.decisions, 9);
        window.shows(name);
        window.click_containing("🗙");
    }
    fs::copy(folder.path("alice.ac"), folder.path("alice.brain")).unwrap();
    window.run(Command::open(folder.path("alice.brain")));
    assert_eq!(window.app().title(), "alice.brain - ac-gameviewer");
}

#[test]
fn it_opens_at_a_row() {
    let folder = Folder::example();
    let mut start = Start::default();
    (start.knowledge, start.recording, start.row) =
        (Some(folder.path("alice.ac")), Some(folder.path("alice.csv")), Some(8));
    let window = folder.window(start);
    assert_eq!(window.row(), 8);
    window.shows("at row 7");
}

#[test]
fn changed_knowledge_is_reloaded_in_place() {
    let folder = Folder::example();
    let mut window = folder.open("unseen.csv");
    window.run(Command::GoTo(6));
    let _folder = folder.with("[[confidence]]\nwait = 2\n");
    window.until(|window| levels(window) == 6);
    assert_eq!(window.row(), 6);
}

#[test]
fn files_changed_by_something_else_are_neither_loaded_over_nor_saved_over_unasked() {
    let folder = Folder::example();
    let mut window = folder.open("unseen.csv");
    remove_a_level(&mut window);
    let folder = folder.with("[[confidence]]\nwait = 2\n");
    window.until(|window| window.has("has changed on disk"));
    assert_eq!(levels(&window), 4);
    window.chord(Modifiers::COMMAND, Key::S);
    window.shows("Something else has changed alice.ac");
    window.click("Overwrite");
    window.shows("Something else has changed profile.toml");
    window.click("Cancel");
    assert_eq!(folder.knowledge().profile().confidence.len(), 4);
    assert!(folder.read("profile.toml").ends_with("wait = 2\n"));
}

#[test]
fn opening_other_knowledge_asks_about_unsaved_changes() {
    let folder = Folder::example();
    fs::copy(folder.path("alice.ac"), folder.path("copy.ac")).unwrap();
    let mut window = folder.open("unseen.csv");
    remove_a_level(&mut window);
    window.run(Command::open(folder.path("copy.ac")));
    window.click("Cancel");
    assert_eq!(levels(&window), 4);
    window.run(Command::open(folder.path("copy.ac")));
    window.click("Save");
    assert_eq!((levels(&window), window.app().title()), (5, "copy.ac - ac-gameviewer"));
    assert_eq!(folder.knowledge().profile().confidence.len(), 4);
}

#[test]
fn changes_survive_a_crash() {
    let folder = Folder::example();
    let mut window = folder.open("unseen.csv");
    remove_a_level(&mut window);
    drop(window);
    let mut window = folder.open("unseen.csv");
    window.click("Restore");
    assert_eq!((levels(&window), window.app().title()), (4, "alice.ac* - ac-gameviewer"));
    assert_eq!(window.app().diagnosis().unwrap().score.no_answer, 2);
}

#[test]
fn restored_changes_keep_their_edits_and_ask_before_replacing_newer_files() {
    let folder = Folder::example();
    let mut window = folder.open("unseen.csv");
    remove_a_level(&mut window);
    window.run(Command::Edit(Edit::Ban("action = hook".into())));
    drop(window);
    let folder = folder.with("[[confidence]]\nwait = 2\n");
    let mut window = folder.open("unseen.csv");
    window.click("Restore");
    window.shows("has changed on disk");
    window.run(ShellCommand::SaveAs(Saving::Edits));
    window.press(Key::Enter);
    assert!(folder.read("alice.edits.toml").contains("action = hook"));
    window.run(ShellCommand::Save);
    assert_eq!(folder.knowledge().profile().confidence.len(), 6);
    window.click("Overwrite");
    window.shows("Something else has changed profile.toml");
}

#[test]
fn restored_changes_to_a_file_that_is_gone_are_saved_under_its_name() {
    let folder = Folder::example();
    let mut window = folder.open("unseen.csv");
    remove_a_level(&mut window);
    drop(window);
    fs::remove_file(folder.path("alice.ac")).unwrap();
    let mut window = folder.open("unseen.csv");
    window.click("Restore");
    window.run(ShellCommand::Save);
    assert_eq!(folder.knowledge().profile().confidence.len(), 4);
}

#[test]
fn levels_that_the_profile_file_lacks_are_still_unsaved() {
    let folder = Folder::example();
    let mut window = folder.open("unseen.csv");
    remove_a_level(&mut window);
    fs::write(folder.path("profile.toml"), folder.read("profile.toml") + "# A note\n").unwrap();
    window.run(ShellCommand::Save);
    window.click("Cancel");
    assert_eq!(window.app().title(), "alice.ac* - ac-gameviewer");
    window.run(ShellCommand::Save);
    window.click("Overwrite");
    assert_eq!(window.app().title(), "alice.ac - ac-gameviewer");
}

#[test]
fn a_profile_that_is_not_utf8_says_which_encoding_was_assumed() {
    let folder = Folder::example();
    fs::write(folder.path("other.toml"), [b"# Caf\xe9\n", folder.read("profile.toml").as_bytes()].concat())
        .unwrap();
    let start = Start {
        knowledge: Some(folder.path("alice.ac")),
        recording: Some(folder.path("unseen.csv")),
        profile: Some(folder.path("other.toml")),
        ..Start::default()
    };
    let window = folder.window(start);
    window.shows("windows-1252");
    assert!(window.app().knowledge().unwrap().profile().text.starts_with("# Café"));
}

#[test]
fn a_profile_that_was_tried_and_undone_is_not_overwritten() {
    let folder = Folder::example();
    let other = folder.read("profile.toml") + "[[confidence]]\nwait = 2\n";
    fs::write(folder.path("other.toml"), &other).unwrap();
    let mut window = folder.open("unseen.csv");
    window.run(Command::open(folder.path("other.toml")));
    window.run(ShellCommand::Undo);
    remove_a_level(&mut window);
    window.run(ShellCommand::Save);
    assert_eq!(folder.read("other.toml"), other);
    assert_eq!(folder.read("profile.toml"), folder.knowledge().profile().text);
}

#[test]
fn saved_changes_that_learning_again_replaced_can_be_brought_back() {
    let folder = Folder::example();
    let mut window = folder.open("unseen.csv");
    let bans = |window: &Window| window.app().knowledge().unwrap().bans().len();
    window.run(Command::Edit(Edit::Ban("action = hook".into())));
    window.run(ShellCommand::Save);
    folder.learn();
    window.until(|window| bans(window) == 0);
    window.run(ShellCommand::Undo);
    assert_eq!((bans(&window), window.app().title()), (1, "alice.ac* - ac-gameviewer"));
}

#[test]
fn a_bookmark_that_cannot_be_saved_is_reported() {
    let folder = Folder::example();
    fs::write(folder.path("../.state"), "not a folder").unwrap();
    let mut window = folder.open("unseen.csv");
    window.press(Key::M);
    window.shows("bookmarks-");
}

#[test]
fn what_is_typed_in_a_field_is_kept_on_turning_the_page() {
    let folder = Folder::example();
    let mut window = folder.open("unseen.csv");
    window.press(Key::M);
    window.click("Bookmarks");
    window.fill("Name of the bookmark at row 0", "the opening");
    window.click("Why");
    window.run(Command::Expect(0));
    window.click("Save expectation");
    assert!(folder.read("expectations.toml").contains("the opening"));
}
