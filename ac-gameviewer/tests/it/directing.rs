//! Making a cast and a rule, by clicks alone.

use ac_core::Knowledge;
use ac_samples::boxing::{self, Boxer, Pairing};
use ac_ui::shell::ShellCommand;
use egui::Key;
use egui_kittest::kittest::Queryable;

use crate::support::{Folder, Window};

/// Opens a list, and clicks one of its items.
fn choose(window: &mut Window, list: &str, item: &str) {
    window.click(list);
    window.0.get_all_by_label(item).last().unwrap().click_accesskit();
    window.settle();
    if egui::Popup::is_any_open(&window.0.ctx) {
        window.press(Key::Escape);
    }
}

#[test]
fn a_boss_is_made_at_three_difficulties_and_is_seen_to_change_style() {
    let (folder, profile) = (Folder::example(), boxing::nearest_profile());
    let parts =
        [Boxer::Best, Boxer::Weak].map(|trainer| Pairing::new(trainer, 1).learn(0.5, &profile).unwrap());
    Knowledge::merge(&parts, None).unwrap().knowledge.save(folder.path("alice.ac")).unwrap();
    Pairing::new(Boxer::Best, 2)
        .record(0.1, std::fs::File::create(folder.path("bout.csv")).unwrap())
        .unwrap();

    let mut window = folder.open("bout.csv");
    window.click("Characters");
    window.click("➕ New");
    window.fill("Character's name", "boss");
    window.press(Key::Enter);
    window.click("Plays as best");
    choose(&mut window, "Add a leaning", "punch");
    window.click("➕ Add a phase…");
    choose(&mut window, "Subject of line 1", "self_health");
    choose(&mut window, "Comparison of line 1", "is below");
    choose(&mut window, "Values of line 1", "high (>=750)");
    window.click("Use this rule");
    window.click("Plays as weak in phase 1");
    let cast = |window: &Window| window.app().knowledge().unwrap().profile().characters.clone();
    let summary = "blend of best 1, 1.5 × `tag = punch`; while `now.self_health < high`: blend of weak 1";
    assert_eq!(cast(&window)[0].summary(), summary);

    window.fill("Runs in a trial", "2");
    window.press(Key::Enter);
    window.click("Make Easy, Normal and Hard");
    window.shows("on fresh seeds");
    let names = Vec::from_iter(cast(&window).into_iter().map(|character| character.name));
    assert_eq!(names, ["boss", "boss, easy", "boss, normal", "boss, hard"]);

    window.click_containing("Everyone's results");
    window.click("weak");
    window.click("Play it");
    window.shows("The mean of 2 runs against weak");
    window.shows("win rate");
    window.0.get_all_by_label("Watch the worst run: boss, easy").next().unwrap().click();
    window.settle();
    window.click("Next change of phase");
    window.shows("It plays “boss, easy”, in the phase “now.self_health < high”");
    window.shows("✔ the same");
    window.run(ShellCommand::Undo);
    assert_eq!(cast(&window).len(), 1);
}

#[test]
fn a_ban_is_widened_with_lists_and_confirmed_under_compare() {
    let folder = Folder::example();
    let mut window = folder.open("unseen.csv");
    window.run(ac_gameviewer::Command::Edit(ac_core::Edit::Ban(
        "action = jab and now.distance = close".into(),
    )));
    window.run(ac_gameviewer::Command::ShowBans);
    window.click("Change…");
    window.shows("It affects 1 of");
    window.click("Remove line 2");
    window.click("Add a group in group 1");
    choose(&mut window, "Values of line 2", "close (<20)");
    window.click("Add a line in group 2");
    choose(&mut window, "Subject of line 3", "opp_pose");
    choose(&mut window, "Values of line 3", "stand");
    window.shows("It affects 3 of");
    window.click("Use this rule");
    let bans = Vec::from_iter(window.app().knowledge().unwrap().bans().iter().map(ToString::to_string));
    assert_eq!(bans, ["action = jab and (now.distance = close or now.opp_pose = stand)"]);

    window.click("Compare");
    window.click_containing("Build from lists: A selector, such as action = jab");
    window.fill("The same as text", &bans[0]);
    assert!(window.0.query_by_label("Values of line 3").is_some());
    window.click("Use this rule");
    window.shows("In 0% of 7 decisions; before, in 24%.");
}
