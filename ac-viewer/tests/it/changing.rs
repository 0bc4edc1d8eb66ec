use ac_core::{Edit, Knowledge};
use ac_ui::canvas::Mark;
use egui::{Key, Modifiers, vec2};
use egui_kittest::kittest::Queryable;

use crate::support::{Folder, PROFILE, alice, bob, count, learn};

fn steps(knowledge: &Knowledge) -> Vec<String> {
    knowledge
        .steps()
        .map(|step| format!("{step:?} by {}, weighing {}", step.origin.trainer, step.weight))
        .collect()
}

#[test]
fn open_search_prune_undo_merge_save_and_reopen() {
    let folder = Folder::new();
    let mut window = folder.open("bob.ac");
    window.ctrl(Key::O);
    window.enter("alice.ac");
    assert_eq!(window.viewer().title(), "alice.ac - ac-viewer");

    window.search("tag = punch");
    assert_eq!(window.viewer().selected().len(), 5);
    assert_eq!(window.actions(), ["hook", "jab"]);
    window.click("Show everything");

    window.click("Prune");
    window.click("Rarely seen");
    assert_eq!(window.marked(Mark::Doomed), ["idle", "taunt"]);
    assert!(
        window.says("every step of 2 actions: `idle` and `taunt`") && window.says("taunt: ⚠ wiped out · 1")
    );
    assert_eq!(window.knowledge().len(), 10);
    window.click("Prune 2 steps");
    assert_eq!(window.knowledge().actions(), ["hook", "jab", "walk"]);
    assert_eq!(window.viewer().title(), "alice.ac* - ac-viewer");

    window.ctrl(Key::Z);
    assert_eq!(window.knowledge().to_bytes(), alice().to_bytes());
    assert_eq!(window.viewer().title(), "alice.ac - ac-viewer");
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z);

    window.ctrl(Key::M);
    window.give_path(&folder.path("bob.ac"));
    assert!(window.says("Common to all trainers: 50% · 2"));
    window.ctrl(Key::S);
    assert_eq!(window.viewer().title(), "alice.ac - ac-viewer");
    drop(window);

    let pruned = alice().apply(&Edit::Remove("action = idle,taunt".into())).unwrap().knowledge;
    let expected = Knowledge::merge(&[pruned, bob()], None).unwrap().knowledge;
    let window = folder.open("alice.ac");
    assert_eq!(window.knowledge().len(), 12);
    assert_eq!(steps(window.knowledge()), steps(&expected));
    assert_eq!(window.knowledge().edits().len(), 1);
    assert!(!window.says("Restore your changes?"));
}

#[test]
fn prunes_by_selector_and_by_look_ahead() {
    let folder = Folder::new();
    let mut window = folder.open("alice.ac");
    window.click("Prune");
    window.click("Matching a selector");
    window.fill("Which steps", "action = walk and row > 0");
    assert_eq!(window.marked(Mark::Thinned), ["walk"]);
    assert!(window.says("walk: loses 67% · 2 of 3") && !window.says("wiped out"));
    window.click("Leading to trouble (look-ahead)");
    window.click("Matching a selector");
    window.fill("What counts as trouble", "pose = lean");
    assert!(window.marked(Mark::Doomed).contains(&"jab".to_owned()));
    window.click_containing("Prune ");
    assert_eq!(count(window.knowledge(), "action = jab"), 0);
    assert_eq!(count(window.knowledge(), "action = taunt"), 1);
}

#[test]
fn the_history_is_an_edits_file_that_applies_after_more_training() {
    let folder = Folder::new();
    let mut window = folder.open("alice.ac");
    window.click_node("distance: close");
    window.drag(Modifiers::COMMAND, &[window.on_screen("walk")]);
    window.click("Reweight");
    window.click_node("jab");
    window.click("Ban");
    assert!(window.says("Banned."));
    window.remove("action = hook");
    window.click("History");
    window.click("Save as an edits file…");
    window.give_path(&folder.path("edits.toml"));

    let apply = |start: Knowledge| {
        let edits = ac_core::files::load(folder.path("edits.toml"), Edit::parse_all).unwrap().0;
        edits.iter().fold(start, |knowledge, edit| knowledge.apply(edit).unwrap().knowledge)
    };
    assert_eq!(apply(alice()).to_bytes(), window.knowledge().to_bytes());
    let more = apply(Knowledge::merge(&[alice(), bob()], None).unwrap().knowledge);
    assert!(more.steps().all(|step| step.weight == if step.action() == "idle" { 1.0 } else { 2.0 }));
    assert!(more.bans()[0].to_string().contains("now.distance = close"));

    window.click("As opened");
    assert_eq!(window.knowledge().to_bytes(), alice().to_bytes());
}

#[test]
fn what_a_reject_filter_forbids_is_struck_out_and_the_filter_is_named() {
    let folder = Folder::new();
    let profile = format!("{PROFILE}[[filter]]\nname = 'no jabs'\nverdict = 'reject'\nwhen = 'action = jab'");
    learn(&profile, "carol", "close stand jab, close stand hook").save(folder.path("carol.ac")).unwrap();
    let mut window = folder.open("carol.ac");
    assert_eq!(window.viewer().canvas().scene().looks.iter().filter(|look| look.banned).count(), 1);
    window.click_node("jab");
    assert!(window.says("The profile's filter “no jabs” forbids 1 step.") && !window.says("See the bans"));
}

#[test]
fn a_lifted_ban_leaves_nothing_unsaved() {
    let folder = Folder::new();
    let mut window = folder.open("alice.ac");
    window.click_node("jab");
    window.ctrl(Key::B);
    assert_eq!(window.viewer().canvas().scene().looks.iter().filter(|look| look.banned).count(), 1);
    window.click("History");
    window.click("Lift this ban");
    assert_eq!(window.viewer().title(), "alice.ac - ac-viewer");
}

#[test]
fn a_drag_of_a_share_is_one_step_and_a_trainer_can_be_taken_out() {
    let folder = Folder::new();
    let mut window = folder.open("alice.ac");
    window.ctrl(Key::M);
    window.enter("bob.ac");
    let merged = window.knowledge().clone();
    let slider = window.0.get_all_by_label("Share of bob").next().unwrap().rect().left_center();
    window.drag(Modifiers::NONE, &[60.0, 100.0, 140.0, 180.0].map(|x| slider + vec2(x, 0.0)));
    let blend = window.knowledge().blend();
    assert!(blend["bob"] > 2.0 * blend["alice"], "{blend:?}");
    assert_eq!(window.0.get_all_by_label_contains("of the answers").count(), 2);
    window.ctrl(Key::Z);
    assert_eq!(window.knowledge().to_bytes(), merged.to_bytes());
    window.click("Take out");
    assert_eq!(steps(window.knowledge()), steps(&alice()));
}

#[test]
fn authors_a_sequence_and_generalizes() {
    let folder = Folder::new();
    let mut window = folder.open("alice.ac");
    window.click_node("hook");
    window.click("Edit");
    window.click("Author a sequence…");
    window.click("Add a step");
    window.click("Action of step 2");
    window.click("taunt");
    window.click("Add to the knowledge");
    assert_eq!(count(window.knowledge(), "trainer = authored and pose = lean and action = hook,taunt"), 2);
    assert_eq!(window.viewer().selected().len(), 2);

    window.click("Edit");
    window.click("Generalize…");
    window.click("pose");
    window.until(|window| window.says("3 situations become 2"));
    window.settle();
    window.click("Drop 1 attribute");
    assert_eq!(window.knowledge().profile().attributes.len(), 1);
    window.click("Undo");
    assert_eq!(window.knowledge().profile().attributes.len(), 2);
}

#[cfg(unix)]
#[test]
fn play_it_compares_the_saved_knowledge_with_the_changed() {
    let folder = Folder::new();
    // The game's score is the size of the knowledge file, so the two must differ.
    let script = folder.path("game.sh");
    std::fs::write(&script, "echo \"{\\\"score\\\": $(wc -c < \"$1\")}\"").unwrap();
    let mut window = folder.open("alice.ac");
    window.remove("action = jab");
    window.press(Modifiers::NONE, Key::F5);
    let command = format!("sh '{}' {{knowledge}} {{seed}}", script.display());
    window.fill("The command that plays one run of your game", &command);
    window.click("Start the trial");
    let gain = window.knowledge().to_bytes().len() as i64 - alice().to_bytes().len() as i64;
    assert!(window.says(&format!("with the changes: {gain:+}")));
}

#[test]
fn a_character_is_made_copied_and_saved() {
    let folder = Folder::new();
    let mut window = folder.open("alice.ac");
    window.click("Characters");
    window.click("➕ New");
    window.click("Easy");
    window.click("Duplicate");
    window.click("The default");
    window.click("Done");
    window.ctrl(Key::S);
    let saved = folder.load("alice.ac");
    let cast = &saved.profile().characters;
    assert_eq!((cast[1].name.as_str(), saved.profile().default_character), ("character 2", Some(1)));
    assert!(cast[1].style == cast[0].style && cast[0].style.mistakes > Some(0.0));
}
