//! Changing levels and filters through the window.

use ac_gameviewer::{Command, Tab};
use ac_ui::shell::ShellCommand;
use egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;

use crate::support::Folder;

#[test]
fn a_level_is_changed_compared_undone_saved_and_reopened() {
    let folder = Folder::example().with("# the end\n");
    let text = folder.read("profile.toml");
    let mut window = folder.open("unseen.csv");
    window.click("Tune");
    window.click("Dynamic of level 5");
    assert_eq!(window.app().diagnosis().unwrap().score.no_answer, 2);
    assert_eq!(window.app().title(), "alice.ac* - ac-gameviewer");
    window.shows("was 1");
    window.click("1 decision");
    window.click_containing("Row 5:");
    assert_eq!(window.row(), 5);

    window.chord(Modifiers::COMMAND, Key::Z);
    assert_eq!(
        (window.app().diagnosis().unwrap().score.no_answer, window.app().title()),
        (1, "alice.ac - ac-gameviewer")
    );
    window.chord(Modifiers::COMMAND, Key::Y);
    window.chord(Modifiers::COMMAND, Key::S);
    assert_eq!(folder.read("profile.toml"), text.replace("dynamic = true\n", ""));
    drop(window);

    let mut window = folder.open("unseen.csv");
    window.run(Command::GoTo(5));
    window.shows("No answer: no level found a step.");
}

#[test]
fn a_number_still_being_typed_is_saved() {
    let folder = Folder::example();
    let mut window = folder.open("unseen.csv");
    window.click("Tune");
    window.fill("Minimum of level 2", "12");
    window.chord(Modifiers::COMMAND, Key::S);
    assert!(folder.read("profile.toml").contains("abstraction = 0\nmin_count = 12\n"));
    window.run(ShellCommand::Undo);
    assert_eq!(window.app().knowledge().unwrap().profile().text.matches("min_count").count(), 0);
}

#[test]
fn levels_move_and_abstractions_and_neighbours_change() {
    let folder = Folder::example();
    let mut window = folder.open("unseen.csv");
    window.click("Tune");
    window.click("More for level 3");
    window.click("Move up");
    window.shows("in no decision");
    assert!(window.app().diagnosis().unwrap().levels[2].never_answers);
    window.click("Abstraction");
    window.click("opp_pose in abstraction level 1");
    assert_eq!(window.app().diagnosis().unwrap().score.no_answer, 0);
    window.click("Neighbours");
    window.fill("Neighbours of distance", "2");
    window.press(Key::Enter);
    assert_eq!(window.app().knowledge().unwrap().profile().attributes[0].near, ac_core::Near::Bins(2));
}

#[test]
fn a_level_is_dragged_by_its_number() {
    let folder = Folder::example();
    let mut window = folder.open("unseen.csv");
    window.click("Tune");
    let number = |label| window.0.get_by_label(label).rect().left_center() - egui::vec2(16.0, 0.0);
    let (from, to) = (number("Abstraction of level 5"), number("Abstraction of level 1"));
    window.0.hover_at(from);
    window.0.drag_at(from);
    window.settle();
    window.0.hover_at(to);
    window.settle();
    window.0.drop_at(to);
    window.settle();
    assert_eq!(window.app().diagnosis().unwrap().levels[0].name, "spacing, dynamic");
}

#[test]
fn a_filter_is_written_with_help_and_applied() {
    let folder = Folder::example();
    let mut window = folder.open("unseen.csv");
    for label in ["Tune", "Filters", "Add a filter", "Reject"] {
        window.click(label);
    }
    window.fill("Filter selector", "acton = jab");
    window.shows("did you mean `action`?");
    window.fill("Filter selector", "action = jab");
    window.fill("Filter name", "no jabs");
    window.click("Apply");
    window.run(Command::GoTo(1));
    window.run(Command::Show(Tab::Why));
    window.shows("'no jabs' rejected");
}

#[test]
fn a_misspelt_name_in_the_profile_is_pointed_out() {
    let folder = Folder::example();
    let mut window = folder.open("unseen.csv");
    for label in ["Tune", "Filters", "Add a filter"] {
        window.click(label);
    }
    window.fill("Filter selector", "action = blok");
    window.fill("Filter name", "no blocks");
    window.click("Apply");
    window.click("Confidence");
    window.shows("the profile's filter `no blocks`");
    window.shows("did you mean `block`?");
}

#[test]
fn the_candidate_in_view_is_banned_or_removed() {
    let folder = Folder::example();
    let mut window = folder.open("unseen.csv");
    window.run(Command::GoTo(3));
    window.click("More for block at row 7");
    window.click("Ban “block” in situations like this");
    let ban = window.app().knowledge().unwrap().bans()[0].to_string();
    assert_eq!(ban, "action = block and now.distance = close and now.opp_pose = punch");
    window.run(ShellCommand::Undo);
    window.click("More for block at row 7");
    window.click("Remove this step");
    window.run(ShellCommand::Save);
    assert_eq!(folder.knowledge().len(), 8);
    assert!(!folder.knowledge().actions().contains(&"block"));
}

#[test]
fn the_diagnosis_offers_a_level_that_answers() {
    let folder = Folder::example();
    let mut window = folder.open("unseen.csv");
    window.click("Diagnosis");
    window.shows("1 of 9 decisions (11%) has no answer");
    window.click("Add a last level without opp_pose");
    assert_eq!(window.app().diagnosis().unwrap().score.no_answer, 0);
}

#[test]
fn tuning_that_learns_again_shows_what_that_warns_of() {
    let folder = Folder::example();
    // The action follows from the one before it, which the profile does not look at yet.
    let row = |row: usize| format!("{},{},{}\n", row / 60, row % 2, ["jab", "block", "back"][row % 3]);
    std::fs::write(
        folder.path("alice.csv"),
        format!("round,x,move\n{}", (0..240).map(row).collect::<String>()),
    )
    .unwrap();
    let profile = "recording = { action = 'move', rows = 'decisions', take = ['round'] }\n\
                   attribute = [{ name = 'x' }]\ntags.guard = ['blok']";
    std::fs::write(folder.path("profile.toml"), profile).unwrap();
    folder.learn();
    let mut window = folder.open("alice.csv");
    window.run(Command::Tune);
    window.click("Search attributes and cuts too");
    assert!(!window.has("did you mean `block`?"));
    window.click("Search");
    window.shows("New attributes");
    window.shows("did you mean `block`?");
}
