//! From the tutorial's logs to a saved agent, and retraining it.

use std::fs;

use ac_core::{Knowledge, Selector};
use egui::{Key, Modifiers, accesskit::Role, vec2};
use egui_kittest::kittest::Queryable;

use crate::{
    safety::close,
    support::{Folder, Window, count},
};

const TUTORIAL: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/tutorial");

/// A window with the tutorial's logs in `logs/`, beside its knowledge.
fn with_logs(folder: &Folder) -> Window {
    fs::create_dir(folder.path("logs")).unwrap();
    for name in ["monday.csv", "tuesday.csv"] {
        fs::copy(format!("{TUTORIAL}/{name}"), folder.path("logs").join(name)).unwrap();
    }
    let mut window = folder.open("alice.ac");
    window.drop_file(&folder.path("logs"));
    assert!(window.says("alice.ac needs columns that are not in logs"));
    window.click("Make a new agent");
    window
}

/// Learns Monday without tuning, holds Tuesday out, and bans `up` while the ball is far.
fn keeper(folder: &Folder) -> Window {
    let mut window = with_logs(folder);
    for label in ["Hold out tuesday.csv", "Next", "Next"] {
        window.click(label);
    }
    window.click_containing("Tune it");
    window.click("Learn");
    window.click("Open without saving");
    window.remove("row < 100");
    window.search("action = up and shot = drive");
    window.click("Ban");
    window
}

fn cuts<'a>(knowledge: &'a Knowledge, name: &str) -> &'a [f64] {
    &knowledge.profile().attributes[knowledge.profile().attribute(name).unwrap()].cuts
}

#[test]
fn dropped_logs_become_a_tuned_named_and_saved_agent() {
    let folder = Folder::new();
    let mut window = with_logs(&folder);
    window.fill("Name of the trainer player", "Kim");
    window.click("Hold out tuesday.csv");
    window.click("Next");
    assert!(window.says("it is constant") && window.says("1 column for what the player did"));
    window.click("Next");
    window.fill("Name of the agent", "keeper");
    window.click("Learn");
    assert!(window.says("after and before tuning") && window.says("in 1 held-out recording"));
    window.click("Save and open…");
    window.press(Modifiers::NONE, Key::Enter);

    let saved = folder.load("logs/keeper.ac");
    assert_eq!((window.viewer().title(), window.knowledge()), ("keeper.ac - ac-viewer", &saved));
    let origins: Vec<_> = saved.recordings().map(|origin| (&*origin.trainer, &*origin.recording)).collect();
    assert_eq!(
        (origins, saved.actions()),
        (vec![("Kim", "monday.csv")], vec!["catch", "dive", "down", "jump", "up", "wait"])
    );
    assert!(!window.nodes().is_empty());
}

/// Stops on the page that shows how the new agent did.
fn learn_unopened(window: &mut Window) {
    window.click("Next");
    window.click("Next");
    window.fill("Name of the agent", "keeper");
    window.click_containing("Tune it");
    window.click("Learn");
}

#[test]
fn quitting_asks_about_a_new_agent_that_was_not_opened() {
    let folder = Folder::new();
    let mut window = with_logs(&folder);
    learn_unopened(&mut window);
    assert!(!close(&mut window) && window.says("Save the new agent?"));
    window.press(Modifiers::NONE, Key::Escape);
    window.ctrl(Key::Q);
    window.click("Save");
    window.press(Modifiers::NONE, Key::Enter);
    assert_eq!(folder.load("logs/keeper.ac").profile().name, "keeper");
    assert!(close(&mut window));
    drop(window);
    assert!(!folder.open("alice.ac").says("Restore your changes?"));
}

#[test]
fn quitting_asks_about_both_a_new_agent_and_the_changes_under_it() {
    let folder = Folder::new();
    let mut window = with_logs(&folder);
    window.click("Cancel");
    window.remove("action = jab");
    window.drop_file(&folder.path("logs"));
    window.click("Make a new agent");
    learn_unopened(&mut window);
    window.ctrl(Key::Q);
    window.click("Don't save");
    assert!(window.says("alice.ac has changes"));
    window.click("Save");
    assert_eq!((folder.load("alice.ac").len(), folder.path("logs/keeper.ac").exists()), (7, false));
    drop(window);
    assert!(!folder.open("alice.ac").says("Restore your changes?"));
}

/// As when macOS's Dock ends the program, which drops the window unasked.
#[test]
fn a_new_agent_that_was_not_opened_comes_back_after_a_quit_without_a_question() {
    let folder = Folder::new();
    let mut window = with_logs(&folder);
    learn_unopened(&mut window);
    drop(window);
    let mut window = folder.open("alice.ac");
    window.click("Restore");
    assert_eq!(window.viewer().title(), "keeper* - ac-viewer");
    assert_eq!(window.knowledge().recordings().count(), 2);
}

#[test]
fn a_new_agent_that_was_given_up_is_not_offered_back() {
    let folder = Folder::new();
    let mut window = with_logs(&folder);
    learn_unopened(&mut window);
    window.click("Cancel");
    assert!(close(&mut window));
    drop(window);
    assert!(!folder.open("alice.ac").says("Restore your changes?"));
}

#[test]
fn columns_take_other_roles_one_by_one_or_many_at_once() {
    let folder = Folder::new();
    let mut window = with_logs(&folder);
    window.click("Next");
    window.fill("Find columns", "ball");
    for label in ["Tick all", "Role of the ticked columns", "Make it left out"] {
        window.click(label);
    }
    window.fill("Find columns", "shot");
    for label in ["Role of shot", "Make it action", "one decision", "Next"] {
        window.click(label);
    }
    window.click_containing("Tune it");
    window.click("Learn");
    window.click("Open without saving");
    let profile = window.knowledge().profile();
    assert_eq!((profile.recording.action.as_deref(), window.knowledge().len()), (Some("shot"), 2297 + 584));
    assert!(profile.columns().iter().all(|column| !column.starts_with("ball")));
    assert!(window.viewer().title().ends_with("* - ac-viewer"));
}

#[test]
fn a_bad_row_is_named_and_its_file_can_be_left_out() {
    let folder = Folder::new();
    let mut window = with_logs(&folder);
    let tuesday = fs::read_to_string(folder.path("logs/tuesday.csv")).unwrap();
    let mut lines: Vec<&str> = tuesday.lines().collect();
    lines[40] = "39,1,park,1,2,3,drive,up,surplus,cells";
    fs::write(folder.path("logs/tuesday.csv"), lines.join("\n")).unwrap();
    window.click("Next");
    assert!(window.says("tuesday.csv: line 41"));
    for label in ["Back", "Leave out tuesday.csv", "Next"] {
        window.click(label);
    }
    assert!(window.says("1 column for what the player did"));
    window.click("Cancel");
    assert_eq!(window.viewer().title(), "alice.ac - ac-viewer");
}

#[test]
fn added_recordings_keep_the_edits_and_can_be_undone() {
    let folder = Folder::new();
    let mut window = keeper(&folder);
    let before = window.knowledge().clone();
    window.drop_file(&folder.path("logs/tuesday.csv"));
    window.click("Add to this agent");
    window.click("Add them");
    let after = window.knowledge();
    assert_eq!((after.recordings().count(), after.bans(), after.trainers().len()), (2, before.bans(), 1));
    assert_eq!(count(after, "recording = monday.csv"), before.len());
    window.ctrl(Key::Z);
    assert_eq!(window.knowledge(), &before);
}

#[test]
fn attributes_are_added_cut_labelled_renamed_and_removed_and_the_edits_stay() {
    let folder = Folder::new();
    let mut window = keeper(&folder);
    let (before, changes) = (window.knowledge().clone(), 7);
    window.click("Attributes");
    window.click_containing("Add an attribute");
    window.0.get_by_label_contains("Formula, such as").focus();
    window.write("abs(ball_y - pla");
    window.press(Modifiers::NONE, Key::Tab);
    window.0.event(egui::Event::Text(")".into()));
    window.fill("Name", "reach");
    window.click("Add it");
    let profile = window.knowledge().profile();
    assert_eq!(profile.attributes.last().unwrap().from(), Some("abs(ball_y - player_y)"));
    assert!(window.says("was ") && window.says("in 1 held-out recording"));

    let drafted = cuts(window.knowledge(), "reach").to_vec();
    let handle = window
        .0
        .get_by_role_and_label(Role::Slider, &format!("Handle of cut {}", drafted.len()))
        .rect()
        .center();
    window.drag(Modifiers::NONE, &[handle, handle + vec2(30.0, 0.0), handle + vec2(60.0, 0.0)]);
    let dragged = cuts(window.knowledge(), "reach");
    assert!(dragged.last() > drafted.last() && dragged[0] == drafted[0]);

    window.fill("Label of bin 1 of reach", "at hand");
    window.fill("Name of reach", "gap");
    assert!(count(window.knowledge(), "gap = \"at hand\"") > 0);
    window.click_containing("Tags (0)");
    window.fill("New tag", "moving");
    window.click("up in moving");
    assert_eq!(count(window.knowledge(), "tag = moving"), count(&before, "action = up"));
    window.click_containing("gap");
    window.click("Remove");
    assert!(Selector::parse("gap = missing", window.knowledge().profile()).is_err());
    assert_eq!((window.knowledge().len(), window.knowledge().bans()), (before.len(), before.bans()));

    // Keys for the graph do nothing while it is hidden.
    window.press(Modifiers::NONE, Key::Delete);
    for _ in 0..changes {
        window.click("Undo");
    }
    window.click("Done");
    assert_eq!(window.knowledge(), &before);
}

#[test]
fn without_its_logs_the_page_learns_from_the_kept_rows_and_asks_only_for_other_columns() {
    let folder = Folder::new();
    let mut window = keeper(&folder);
    let before = window.knowledge().clone();
    fs::rename(folder.path("logs"), folder.path("moved")).unwrap();
    window.click("Attributes");
    assert!(!window.says("Choose their folder…") && window.says("held out in turn"));
    window.click_containing("Add an attribute");
    assert!(window.says("No log was found for 1 recording"));
    window.click("Choose their folder…");
    window.give_path(&folder.path("moved"));
    assert!(!window.says("No log was found"));
    assert_eq!(window.knowledge(), &before);
}

#[test]
fn a_new_agent_can_do_without_an_idle_stretch() {
    let folder = Folder::new();
    let line =
        |n: usize| format!("{},{}\n", n % 7, if n >= 400 { "idle" } else { ["left", "right"][n % 7 / 4] });
    fs::write(folder.path("away.csv"), "gap,action\n".to_owned() + &String::from_iter((0..1060).map(line)))
        .unwrap();
    let mut window = folder.open("alice.ac");
    window.drop_file(&folder.path("away.csv"));
    for label in ["Make a new agent", "Next", "Next"] {
        window.click(label);
    }
    window.click_containing("Tune it");
    window.click("Learn");
    assert!(window.says("did nothing at all in rows 400 to 1,059 of away.csv"));
    window.click("Leave out the idle stretches");
    window.click("Open without saving");
    assert_eq!(window.knowledge().actions(), ["left", "right"]);
}
