//! Nearest levels and held controls in the window.

use std::fs;

use ac_gameviewer::Command;
use ac_ui::shell::ShellCommand;
use egui::{Key, accesskit::Role};
use egui_kittest::kittest::Queryable;

use crate::support::{Folder, Window};

const LEVEL: &str = "[[confidence]]\nnearest = 2\ncosts = { distance = 5, opp_pose = 30 }\n";

fn costs(window: &Window, level: usize) -> Vec<u32> {
    match &window.app().knowledge().unwrap().profile().confidence[level].search {
        ac_core::Search::Nearest(nearest) => nearest.costs.iter().map(|it| it.cost).collect(),
        _ => Vec::new(),
    }
}

#[test]
fn why_shows_what_each_attribute_cost_each_candidate() {
    let folder = Folder::example().with(LEVEL);
    let mut window = folder.open("unseen.csv");
    window.run(Command::GoTo(6));
    window.shows("from level 6 (the nearest 2)");
    window.shows("cost 30");
    window.shows("In #1, opp_pose was stand, which costs 30");
}

#[test]
fn one_drag_of_a_cost_is_one_step_of_undo() {
    let folder = Folder::example().with(LEVEL);
    let mut window = folder.open("unseen.csv");
    window.click("Tune");
    let slider = window.0.get_by_role_and_label(Role::Slider, "Cost of distance at level 6").rect();
    window.0.hover_at(slider.center());
    window.0.drag_at(slider.center());
    window.settle();
    for step in 1..=3 {
        window.0.hover_at(slider.center() + egui::vec2(15.0 * step as f32, 0.0));
        window.settle();
        assert_eq!(costs(&window, 5), [5, 30]);
    }
    window.0.drop_at(slider.center() + egui::vec2(45.0, 0.0));
    window.settle();
    assert!(costs(&window, 5)[0] > 30);
    window.shows("Odds changed");
    assert!(!window.has("No change yet"));
    window.run(ShellCommand::Undo);
    assert_eq!((costs(&window, 5), window.app().title()), (vec![5, 30], "alice.ac - ac-gameviewer"));
}

#[test]
fn a_nearest_level_is_added_edited_duplicated_and_saved() {
    let folder = Folder::example();
    let mut window = folder.open("unseen.csv");
    window.click("Tune");
    window.click("Add a nearest level");
    assert_eq!(window.app().diagnosis().unwrap().score.no_answer, 0);
    let all = costs(&window, 5).len();
    window.click("Ignore opp_pose at level 6");
    assert_eq!(costs(&window, 5).len(), all - 1);
    window.click("Add an attribute to level 6");
    window.click("opp_pose");
    window.click("Limit the cost at level 6");
    for (field, text) in [("Steps of level 6", "4"), ("Halving of level 6", "7"), ("Within of level 6", "3")]
    {
        window.fill(field, text);
        window.press(Key::Enter);
    }
    assert_eq!(window.app().diagnosis().unwrap().score.no_answer, 1);
    window.click("More for level 6");
    window.click("Duplicate");
    assert_eq!((costs(&window, 6).len(), costs(&window, 6)), (all, costs(&window, 5)));
    window.run(ShellCommand::Save);
    for line in ["nearest = 4\n", "halving = 7\n", "within = 3\n"] {
        assert_eq!(folder.read("profile.toml").matches(line).count(), 2, "{line}");
    }
}

#[test]
fn the_diagnosis_sets_the_steadiness_of_held_controls() {
    let folder = Folder::example();
    let profile = "recording = { action = 'move', every_frame = true }\nplay.steadiness = 0\n\
                   attribute = [{ name = 'pose' }]\nconfidence = [{ nearest = 4, costs = { pose = 50 } }]\n";
    let swaying = "up,left\n".repeat(8) + &"up,right\n".repeat(8);
    fs::write(folder.path("profile.toml"), profile).unwrap();
    fs::write(folder.path("alice.csv"), format!("pose,move\n{}", swaying.repeat(5))).unwrap();
    fs::write(folder.path("unseen.csv"), format!("pose,move\nup,right\n{}", swaying.repeat(9))).unwrap();
    folder.learn();
    let mut window = folder.open("unseen.csv");
    window.click("Diagnosis");
    window.click_containing("Set the steadiness to");
    window.shows("frames (was ");
    assert!(window.app().knowledge().unwrap().profile().play.steadiness > 0.0);
    assert!(window.0.query_by_role_and_label(Role::Slider, "Set the steadiness").is_some());
}

#[test]
fn the_difficulty_is_set_with_sliders() {
    let folder = Folder::example();
    let mut window = folder.open("unseen.csv");
    window.click("Tune");
    for name in ["Set the reaction time", "Set the rate of mistakes"] {
        let middle = window.0.get_by_role_and_label(Role::Slider, name).rect().center();
        window.0.hover_at(middle);
        window.0.drag_at(middle);
        window.settle();
        window.0.drop_at(middle);
        window.settle();
    }
    window.run(ShellCommand::Save);
    let difficulty = folder.knowledge().profile().play.difficulty;
    assert!(difficulty.reaction() > 0 && (0.01..0.5).contains(&difficulty.mistakes()), "{difficulty:?}");
}
