//! Whether the window says what is so: searches, names, bans, shares, colours and warnings.

use ac_core::{Knowledge, picture::Item};
use egui::{Event, Key, Modifiers, PointerButton};
use egui_kittest::kittest::Queryable;

use crate::support::{Folder, PROFILE, Window, alice, bob, learn};

fn open(folder: &Folder, knowledge: &Knowledge) -> Window {
    knowledge.save(folder.path("other.ac")).unwrap();
    folder.open("other.ac")
}

fn shares(window: &Window) -> Vec<f64> {
    window.knowledge().blend().values().map(|share| (share * 100.0).round()).collect()
}

#[test]
fn a_search_narrows_the_graph_the_table_and_the_sequences() {
    let folder = Folder::new();
    let mut window = folder.open("alice.ac");
    let before = window.nodes();
    window.click("Table");
    window.search("distance = far");
    assert_eq!(window.actions(), ["idle", "walk"]);
    assert!(window.says("Only distance = far: 4 of 10 steps"));
    assert!(window.0.query_by_label("taunt").is_none());
    window.click("Sequences");
    assert!(!window.says("jab › hook › walk"));
    window.click_containing("walk › jab › hook");
    assert!(window.actions().contains(&"hook".to_owned()));
    window.press(Modifiers::NONE, Key::Escape);
    assert!(window.nodes().len() == before.len() && window.nodes().iter().all(|node| before.contains(node)));
    assert!(window.says("jab › hook › walk") && window.0.query_by_label("taunt").is_some());
}

#[test]
fn a_value_is_named_where_it_is_met_and_found_by_its_name() {
    let folder = Folder::new();
    let mut window = folder.open("alice.ac");
    let (pos, button, modifiers) =
        (window.on_screen("distance: far"), PointerButton::Secondary, Modifiers::NONE);
    window.0.event(Event::PointerMoved(pos));
    for pressed in [true, false] {
        window.0.event(Event::PointerButton { pos, button, pressed, modifiers });
    }
    window.settle();
    window.click("Name distance: far…");
    window.until(|window| window.says("In alice.csv, see rows"));
    window.write("across the ring");
    window.0.get_by_label("Paste a list").focus();
    window.settle();
    window.0.event(Event::Paste("value\tname\nclose\ttoe to toe\n".into()));
    window.settle();
    window.click("Use these names");
    assert!(window.nodes().iter().any(|(name, _)| name == "distance: toe to toe"));
    window.search("across the ring");
    assert!(window.says("Only distance = \"across the ring\": 4 of"));
    window.ctrl(Key::Z);
    assert_eq!(window.knowledge().to_bytes(), alice().to_bytes());
}

#[test]
fn a_ban_shows_in_the_odds_and_in_the_sequences() {
    let folder = Folder::new();
    let mut window = folder.open("alice.ac");
    window.click_node("jab");
    window.click("Ban");
    let nodes = &window.viewer().canvas().scene().picture.nodes;
    let figures = |action: &str| nodes.iter().find(|node| node.label[0] == action).unwrap().label[1].clone();
    assert_eq!([figures("jab"), figures("hook")], ["banned · 3×", "67% · 2×"]);
    window.click("Sequences");
    assert!(window.says("2×, banned"));
}

#[test]
fn typed_shares_hold() {
    let folder = Folder::new();
    let parts = [alice(), bob(), learn(PROFILE, "cy", "far lean duck")];
    let mut window = open(&folder, &Knowledge::merge(&parts, None).unwrap().knowledge);
    window.click("Trainers");
    window.fill("Percentage of alice", "much");
    assert_eq!(window.viewer().title(), "other.ac - ac-viewer");
    window.fill("Percentage of alice", "50");
    assert_eq!(shares(&window), [50.0, 40.0, 10.0]);
    window.fill("Percentage of bob", "30");
    window.fill("Percentage of cy", "20");
    assert_eq!(shares(&window), [50.0, 30.0, 20.0]);
    window.ctrl(Key::Z);
    assert_eq!(shares(&window), [50.0, 40.0, 10.0]);
}

#[test]
fn an_error_goes_when_another_file_is_opened() {
    let folder = Folder::new();
    std::fs::write(folder.path("broken.ac"), "no knowledge").unwrap();
    let mut window = folder.open("alice.ac");
    window.ctrl(Key::O);
    window.enter("broken.ac");
    assert!(window.says("broken.ac: "));
    window.ctrl(Key::O);
    window.enter("bob.ac");
    assert!(!window.says("broken.ac: "));
}

#[test]
fn a_misspelt_name_in_the_profile_is_pointed_out() {
    let folder = Folder::new();
    let mut window = open(&folder, &learn(&PROFILE.replace("\"hook\"", "\"hokk\""), "al", "far lean hook"));
    assert!(window.says("did you mean `hook`?"));
    window.click("Hide these warnings");
    assert!(!window.says("did you mean"));
}

#[test]
fn many_actions_are_coloured_by_their_first_word() {
    let folder = Folder::new();
    let actions = "a b c d e f g shield shield_left shield_right";
    let steps: Vec<String> = actions.split(' ').map(|action| format!("far stand {action}")).collect();
    let mut window = open(&folder, &learn(PROFILE, "al", &steps.join(",")));
    window.click("Action");
    let scene = window.viewer().canvas().scene();
    let mut looks = scene.picture.nodes.iter().zip(&scene.looks);
    assert_eq!(window.actions().len(), 10);
    assert!(looks.all(|(node, look)| look.category.is_some() == matches!(node.item, Item::Action(_))));
    assert!(window.says("shield…"));
}
