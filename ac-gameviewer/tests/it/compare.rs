//! The Compare page, and what a change says of itself.

use std::fs;

use ac_core::Edit;
use ac_gameviewer::Command;
use egui::{Key, Modifiers};

use crate::support::{Folder, Window};

const SELECTOR: &str = "A selector, such as action = jab and distance = close";

fn choose(window: &mut Window, button: &str, folder: &Folder, name: &str) {
    window.click(button);
    window.chord(Modifiers::COMMAND, Key::A);
    window.0.event(egui::Event::Text(folder.path(name).display().to_string()));
    window.settle();
    window.press(Key::Enter);
}

#[test]
fn a_ban_is_confirmed_and_says_what_it_leaves_unanswered() {
    let folder = Folder::example();
    let mut window = folder.open("unseen.csv");
    window.run(Command::Edit(Edit::Ban("action = forward".into())));
    assert!(!window.has("That leaves"));
    window.click("Compare");
    window.fill(SELECTOR, "action = forward and distance = far and opp_pose = stand");
    window.shows("In 0% of 1 decision; before, in 100%.");
    window.fill(SELECTOR, "trainer = alice");
    window.shows("of 9 decisions; before, in 89%.");
    window.run(Command::Edit(Edit::Ban("now.distance = far".into())));
    window.shows("That leaves 2 more decisions without an answer in this recording.");
}

#[test]
fn before_and_after_survive_opening_another_recording() {
    let folder = Folder::example();
    fs::write(folder.path("other.csv"), folder.read("unseen.csv").replace("down", "asleep")).unwrap();
    let mut window = folder.open("unseen.csv");
    window.click("Tune");
    window.click("Dynamic of level 5");
    window.run(Command::open(folder.path("other.csv")));
    window.shows("following other.csv");
    window.shows("was 1");
    assert_eq!(window.app().diagnosis().unwrap().score.no_answer, 2);
}

#[test]
fn held_out_recordings_are_scored_together_and_apart_against_any_baseline() {
    let folder = Folder::example();
    fs::create_dir(folder.path("held")).unwrap();
    fs::write(folder.path("held/one.csv"), folder.read("unseen.csv")).unwrap();
    fs::write(folder.path("held/two.csv"), folder.read("unseen.csv").replace("down", "asleep")).unwrap();
    let silent = folder.knowledge().apply(&Edit::Ban("trainer = alice".into())).unwrap().knowledge;
    silent.save(folder.path("silent.ac")).unwrap();
    let mut window = folder.open("unseen.csv");
    window.click("Compare");
    choose(&mut window, "Add a folder…", &folder, "held");
    choose(&mut window, "Choose a baseline…", &folder, "silent.ac");
    for part in ["All 2", "18 ➡ 2", "9 ➡ 1", "0.0% ➡ 55.6%"] {
        window.shows(part);
    }
    window.click("two.csv");
    window.shows("following two.csv");
    window.shows("18 ➡ 2");
}

#[test]
fn expectations_are_judged_again_after_each_change() {
    let folder = Folder::example();
    fs::write(folder.path("expect.toml"), "[[expect]]\nname = 'brave'\nnever = 'action = back'\n").unwrap();
    let mut window = folder.open("unseen.csv");
    window.click("Compare");
    choose(&mut window, "Run expectations…", &folder, "expect.toml");
    window.shows("Fails: brave");
    window.shows("unseen.csv, row 8: back (50%)");
    window.run(Command::Edit(Edit::Ban("action = back".into())));
    window.shows("Holds: brave");
}
