//! A recording of several players at once: following one of them, and the map.

use std::fs;

use ac_core::{
    Profile, Progress,
    import::{self, Log},
};
use ac_gameviewer::{Command, Mark};
use egui::{Event, Key, PointerButton};
use egui_kittest::kittest::Queryable;

use crate::support::{Folder, Window};

const PROFILE: &str = r#"
recording = { action = "move", rows = "decisions", player = "who", time = "t" }
attribute = [{ name = "zone" }]
confidence = [{ abstraction = 0 }]
[stage]
x = [-10, 10]
y = [-10, 10]
figure = [{ x = "x", y = "y", name = "{who}", size = 2 }]
"#;

/// Bob stands in the middle of the stage. In the match, he is once in a zone that training never saw.
fn open() -> (Folder, Window) {
    let folder = Folder::example();
    let rows = |zones: [&str; 3]| {
        let mut text = "t,who,x,y,zone,move\n".to_owned();
        for (time, zone) in zones.into_iter().enumerate() {
            text += &format!("{time},ann,-8,{time},back,run\n{time},bob,0,0,{zone},kick\n");
        }
        text
    };
    fs::write(folder.path("training.csv"), rows(["front"; 3])).unwrap();
    fs::write(folder.path("match.csv"), rows(["front", "corner", "front"])).unwrap();
    let (profile, logs) = (Profile::parse(PROFILE).unwrap(), [Log::file(folder.path("training.csv"))]);
    let learning = import::learn(&logs, &profile, Some("coach"), &Progress::default()).unwrap();
    learning.knowledge.save(folder.path("alice.ac")).unwrap();
    let window = folder.open("match.csv");
    (folder, window)
}

#[test]
fn a_click_on_a_player_follows_their_decisions() {
    let (_folder, mut window) = open();
    window.shows("Stage: ann");
    window.press(Key::ArrowRight);
    assert_eq!(window.row(), 2);

    let pos = window.0.get_by_label_contains("Stage: ann").rect().center();
    window.0.event(Event::PointerMoved(pos));
    for pressed in [true, false] {
        let modifiers = egui::Modifiers::NONE;
        window.0.event(Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers });
    }
    window.settle();
    window.shows("Stage: bob");
    assert_eq!(window.row(), 3);
    for (command, row) in [
        (Command::Step(1), 5),
        (Command::Next(Mark::NoAnswer), 3),
        (Command::Scrub(4), 5),
        (Command::IncludeSelf, 5),
        (Command::GoTo(0), 1),
        // A row that is asked for by its number is shown, whoever's it is.
        (Command::GoTo(2), 2),
        (Command::Next(Mark::Decision), 4),
        (Command::FollowPlayer(None), 4),
        (Command::Next(Mark::Decision), 5),
    ] {
        window.run(command.clone());
        assert_eq!(window.row(), row, "{command:?}");
    }
}

#[test]
fn the_map_sets_the_training_beside_the_recording() {
    let (_folder, mut window) = open();
    window.click("Map");
    window.until(|window| window.has("Map: Training: 6 steps"));
    window.shows("Map: match.csv: 6 steps, 100% in the same places");
    window.click("What to map");
    window.click("Unanswered decisions");
    window.until(|window| window.has("Map: match.csv: 1 unanswered"));
    window.click("What to map");
    window.click("A selector's steps");
    window.fill("The steps to map, such as action = …", "zone = front");
    window.until(|window| window.has("Map: Training: 3 steps"));
    window.shows("Map: match.csv: 2 steps");
}

#[test]
fn the_map_needs_no_log() {
    let (folder, mut window) = open();
    fs::remove_file(folder.path("training.csv")).unwrap();
    window.click("Map");
    window.until(|window| window.has("Map: Training: 6 steps"));
    assert!(!window.has("Not found"));
}

#[test]
fn the_map_of_a_shipped_file_names_the_recording_that_it_lacks() {
    let (folder, _) = open();
    folder.knowledge().shipped().unwrap().save(folder.path("alice.ac")).unwrap();
    let mut window = folder.open("match.csv");
    window.click("Map");
    window.until(|window| window.has("Not found, so not on the map"));
}
