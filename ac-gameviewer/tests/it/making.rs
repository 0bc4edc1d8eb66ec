//! Making an agent from the tutorial's logs, and the recordings that belong to it.

use std::fs;

use ac_core::Knowledge;
use ac_gameviewer::{Command, Start};
use ac_ui::{shell::ShellCommand, studio::Task};
use egui::Key;

use crate::support::Folder;

const TUTORIAL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/tutorial");

fn with_logs() -> Folder {
    let folder = Folder::example();
    for name in ["monday.csv", "tuesday.csv"] {
        fs::copy(format!("{TUTORIAL}/{name}"), folder.path(name)).unwrap();
    }
    folder
}

#[test]
fn quitting_asks_about_a_new_agent_that_was_not_opened() {
    let folder = Folder::example();
    let mut window = folder.open("unseen.csv");
    window.run(ShellCommand::Studio(Task::NewAgent(vec![folder.path("alice.csv")])));
    window.click("Next");
    window.click("Next");
    window.fill("Name of the agent", "boxer");
    window.click("Learn");
    window.run(ShellCommand::Quit);
    window.shows("Save the new agent?");
    window.click("Save");
    window.press(Key::Enter);
    assert_eq!(Knowledge::load(folder.path("boxer.ac")).unwrap().profile().name, "boxer");
}

#[test]
fn a_new_agent_opens_on_its_held_out_recording_and_lists_the_others() {
    let folder = with_logs();
    let mut window = folder.open("unseen.csv");
    window.click("File");
    window.click_containing("New agent from recordings…");
    for name in ["monday.csv", "tuesday.csv"] {
        window.click("Add files…");
        window.fill("Path", name);
        window.press(Key::Enter);
    }
    for label in ["Hold out tuesday.csv", "Next", "Next"] {
        window.click(label);
    }
    window.fill("Name of the agent", "keeper");
    window.click("Learn");
    window.click("Save and open…");
    window.press(Key::Enter);
    window.shows("following tuesday.csv");
    assert_eq!(window.app().knowledge(), Some(&Knowledge::load(folder.path("keeper.ac")).unwrap()));
    assert!(window.app().diagnosis().unwrap().score.agreement() > 0.85);
    drop(window);

    let start = Start { knowledge: Some(folder.path("keeper.ac")), ..Start::default() };
    let mut window = folder.window(start);
    window.shows("tuesday.csv held out for testing");
    window.click_containing("monday.csv");
    window.shows("so each take of it is held out in turn");
    let diagnosis = window.app().diagnosis().unwrap();
    assert!(diagnosis.score.no_answer == 0 && diagnosis.score.agreement() > 0.85);
    window.click("Recordings");
    window.click_containing("tuesday.csv");
    window.shows("following tuesday.csv");
}

#[test]
fn a_profile_with_other_attributes_is_learned_again_with_the_edits_and_can_be_undone() {
    let folder = Folder::example();
    let other = folder.read("profile.toml").replace("cuts = [20, 60]", "cuts = [35, 60]");
    fs::write(folder.path("other.toml"), &other).unwrap();
    let mut window = folder.open("unseen.csv");
    window.run(Command::Edit(ac_core::Edit::Remove("action = hook".into())));
    let before = window.app().knowledge().unwrap().clone();
    window.run(Command::open(folder.path("other.toml")));
    window.click("Learn again with this profile");
    window.shows("was ");
    window.click("Done");
    let after = window.app().knowledge().unwrap();
    assert_eq!((after.profile().text.as_str(), after.len()), (other.as_str(), before.len()));
    window.shows("following unseen.csv");
    window.run(ShellCommand::Save);
    assert!(folder.read("profile.toml").contains("cuts = [20, 60]"));
    window.run(ShellCommand::Undo);
    assert_eq!(window.app().knowledge(), Some(&before));
}
