//! With nothing but the knowledge file: its own rows, its edits, and shipping it.

use std::fs;

use ac_core::{Edit, Knowledge, Profile, Progress, retrain};
use ac_gameviewer::{Command, Start};
use egui::Key;

use crate::support::{Folder, Window};

fn without_log(folder: &Folder, learned: Option<&str>) -> Window {
    _ = fs::remove_file(folder.path("alice.csv"));
    let mut start = Start::default();
    (start.knowledge, start.learned) = (Some(folder.path("alice.ac")), learned.map(str::to_owned));
    start.row = learned.and(Some(7));
    folder.window(start)
}

#[test]
fn kept_rows_are_followed_as_their_log_is() {
    let folder = Folder::example();
    let figures = |window: &Window| {
        window.app().diagnosis().map(|it| (it.score.agreement(), it.score.no_answer)).unwrap()
    };
    let of_log = figures(&folder.open("alice.csv"));
    let hash = folder.knowledge().recordings().next().unwrap().hash.to_string();
    for wanted in ["alice.csv", &hash] {
        let window = without_log(&folder, Some(wanted));
        assert_eq!((window.row(), figures(&window)), (7, of_log));
        window.shows("is held out in turn");
        assert!(!window.has("cannot be read"));
    }
    without_log(&folder, Some("alise.csv")).shows("no recording `alise.csv`; did you mean");
}

#[test]
fn a_learned_recording_is_one_click_away_and_keeps_its_bookmarks() {
    let folder = Folder::example();
    let mut window = folder.open("alice.csv");
    window.run(Command::GoTo(7));
    window.press(Key::M);
    let marked = window.row();
    drop(window);

    let mut window = without_log(&folder, None);
    window.click_containing("played by alice");
    window.press(Key::B);
    assert!(window.row() > 0 && window.row() <= marked);
    window.run(Command::Expect(window.row()));
    window.shows("an expectation is tested on a log");
}

#[test]
fn a_profile_with_other_attributes_is_taken_without_logs() {
    let folder = Folder::example();
    let more = folder.read("profile.toml") + "\n[[attribute]]\nname = 'side'\nfrom = 'self_x'\ncuts = [5]\n";
    fs::write(folder.path("more.toml"), more).unwrap();
    let mut window = without_log(&folder, Some("alice.csv"));
    window.run(Command::open(folder.path("more.toml")));
    window.click("Learn again with this profile");
    window.click("Done");
    let knowledge = window.app().knowledge().unwrap();
    assert!(knowledge.profile().attribute("side").is_ok() && knowledge.len() == folder.knowledge().len());
    assert_eq!(window.row(), 7);
}

#[test]
fn a_lapsed_ban_is_marked_and_can_be_lifted() {
    let folder = Folder::example().with("\n[[attribute]]\nname = 'lap'\nfrom = 'round'\n");
    let banned = folder.knowledge().apply(&Edit::Ban("lap = 1 and action = jab".into())).unwrap().knowledge;
    let profile = Profile::load(Folder::example().path("profile.toml")).unwrap();
    let lapsed = retrain::relearn(&banned, &[], &profile, &Progress::default()).unwrap().knowledge;
    lapsed.save(folder.path("alice.ac")).unwrap();
    let mark = format!("Lapsed: {}", lapsed.edits()[0].lapsed.as_ref().unwrap());
    without_log(&folder, None).shows(&mark);

    let mut window = folder.open("unseen.csv");
    window.shows("1 edit has lapsed");
    window.click("See the lapsed edits");
    window.shows(&mark);
    window.click("Lift the ban");
    assert!(window.app().knowledge().unwrap().edits().is_empty() && !window.has("has lapsed"));
}

#[test]
fn shipping_leaves_the_document_with_its_own_file() {
    let folder = Folder::example();
    let mut window = folder.open("unseen.csv");
    window.click("File");
    window.click("Ship…");
    window.press(Key::Enter);
    window.shows("Shipped alice.shipped.ac");
    let shipped = Knowledge::load(folder.path("alice.shipped.ac")).unwrap();
    assert_eq!(shipped, folder.knowledge().shipped().unwrap());
    assert_eq!(window.app().title(), "alice.ac - ac-gameviewer");
}
