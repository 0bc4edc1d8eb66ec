//! How play is shown: held actions, long names, the stage's form, and display names.

use ac_gameviewer::Command;
use ac_ui::shell::ShellCommand;
use egui::Key;
use egui_kittest::kittest::Queryable;

use crate::support::{Folder, Window};

/// Learned from `learned`, and following `followed`. Both are rows of `x,pose,act`.
fn game(recording: &str, more: &str, learned: &str, followed: &str) -> (Folder, Window) {
    let folder = Folder::example();
    let profile = format!(
        "[recording]\naction = 'act'\n{recording}\n[[attribute]]\nname = 'pose'\n[[confidence]]\nabstraction = 0\n{more}"
    );
    std::fs::write(folder.path("profile.toml"), profile).unwrap();
    for (name, rows) in [("alice.csv", learned), ("unseen.csv", followed)] {
        std::fs::write(folder.path(name), format!("x,pose,act\n{}\n", rows.replace(' ', "\n"))).unwrap();
    }
    folder.learn();
    let window = folder.open("unseen.csv");
    (folder, window)
}

fn rows_visited(window: &mut Window, key: Key, presses: usize) -> Vec<usize> {
    window.press(Key::Home);
    let mut rows = Vec::new();
    for _ in 0..presses {
        window.press(key);
        rows.push(window.row());
    }
    rows
}

#[test]
fn stepping_joins_the_frames_of_a_held_action() {
    let followed = "0,1,run 1,1,run 2,1,run 3,1,stop 3,1,stop 3,1,stop 3,1,run 4,1,stop";
    let (_folder, mut window) = game("every_frame = true", "", "0,1,run 1,1,run", followed);
    assert_eq!(rows_visited(&mut window, Key::ArrowRight, 3), [3, 6, 7]);
    assert_eq!(rows_visited(&mut window, Key::D, 2), [3, 7]);
    assert_eq!(rows_visited(&mut window, Key::Period, 2), [1, 2]);
}

#[test]
fn no_answer_is_a_disagreement() {
    let (_folder, mut window) = game("rows = 'decisions'", "", "0,1,jab", "0,1,jab 0,1,jab 0,2,jab");
    assert_eq!(rows_visited(&mut window, Key::D, 1), [2]);
}

#[test]
fn long_actions_leave_the_side_panel_as_wide_as_it_was() {
    let long = |middle: &str| format!("0,2,{}_{middle}_{}", "very_long".repeat(12), "and_longer".repeat(12));
    let rows = format!("0,1,jab {} {}", long("one"), long("two"));
    let (_folder, mut window) = game("rows = 'decisions'", "", &rows, &format!("{rows} 0,1,jab"));
    let left = window.0.get_by_label("Why").rect().left();
    window.run(Command::GoTo(2));
    window.shows("…two_");
    assert_eq!(window.0.get_by_label("Why").rect().left(), left);
}

#[test]
fn the_graphs_colours_have_a_key() {
    let folder = Folder::example();
    let window = folder.open("unseen.csv");
    window.shows("chosen now");
    window.shows("the step before");
}

#[test]
fn an_error_goes_when_another_file_is_opened() {
    let folder = Folder::example();
    std::fs::write(folder.path("broken.ac"), "no knowledge").unwrap();
    let mut window = folder.open("unseen.csv");
    window.run(Command::open(folder.path("broken.ac")));
    window.shows("broken.ac: ");
    window.run(Command::open(folder.path("alice.csv")));
    assert!(!window.has("broken.ac: "));
}

#[test]
fn a_stage_is_made_with_the_form() {
    let (_folder, mut window) = game("rows = 'decisions'", "", "0,1,jab", "0,1,jab 5,2,jab");
    window.click("Edit the stage");
    window.click("Add a figure");
    window.click("Figure 1: y");
    window.click("pose");
    window.fill("Figure 1: name", "Bob");
    window.press(Key::Enter);
    window.click("Add a bar");
    window.shows("Stage: Bob");
    let text = window.app().knowledge().unwrap().profile().text.as_str();
    assert!(text.contains("y = \"pose\"") && text.contains("max = 5"), "{text}");
    window.click("Figure 1: remove");
    assert!(!window.has("Stage: Bob"));
    window.run(ShellCommand::Undo);
    window.shows("Stage: Bob");
}

#[test]
fn a_value_is_named_while_its_moments_play() {
    let stage = "[[stage.figure]]\nx = 'x'\nlabel = '{pose}'";
    let (_folder, mut window) = game("rows = 'decisions'", stage, "0,14,jab 1,253,hook", "5,253,hook");
    window.click("Situation");
    window.0.get_by_label("pose: 253").click_secondary();
    window.settle();
    window.click("Name pose: 253…");
    window.until(|window| window.has("253. Moment 1 of 1"));
    window.fill("Name of 253", "on the ledge");
    window.press(Key::Enter);
    window.shows("pose: on the ledge");
    window.shows("Stage: on the ledge");
}

#[test]
fn tiles_are_painted_with_the_mouse_and_each_stroke_can_be_undone() {
    let stage = "[stage]\nx = [-0.5, 4.5]\ny = [-0.5, 4.5]\n[[stage.figure]]\nname = 'Bob'\nx = 'x'";
    let (_folder, mut window) = game("rows = 'decisions'", stage, "0,1,jab", "0,1,jab 3,2,jab");
    window.shows("A borrowed moment");
    window.click("Edit the stage");
    window.click("Tiles");
    window.click("Stage: Bob");
    let text = |window: &crate::support::Window| window.app().knowledge().unwrap().profile().text.clone();
    assert!(text(&window).contains("tiles = [2, 2]"), "{}", text(&window));
    window.fill("Shape: label", "pot {pose}");
    window.press(Key::Enter);
    window.click("Erase");
    window.click("Stage: Bob");
    assert!(!text(&window).contains("tiles"));
    window.run(ShellCommand::Undo);
    assert!(text(&window).contains("pot {pose}"));
}
