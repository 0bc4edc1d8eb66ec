//! The edits that a file remembers, and the small file that it ships as.

use std::fs;

use ac_core::{Edit, Knowledge, Profile, Progress, retrain};
use egui::Key;

use crate::support::{Folder, PROFILE, Window, alice, bob};

fn edited(edits: &[Edit]) -> Knowledge {
    alice().apply_all(edits).unwrap().pop().unwrap().knowledge
}

fn choose(window: &mut Window, item: &str, name: &std::path::Path) {
    window.click("File");
    window.click(item);
    window.give_path(name);
}

#[test]
fn a_reopened_file_lists_and_saves_its_edits_with_their_scope() {
    let folder = Folder::new();
    let own = edited(&[Edit::Remove("action = hook".into()), Edit::Ban("action = jab".into())]);
    Knowledge::merge(&[own, bob()], None).unwrap().knowledge.save(folder.path("both.ac")).unwrap();
    let mut window = folder.open("both.ac");
    window.click("History");
    assert!(
        window.says("remove action = hook, for alice") && window.says("action = jab and trainer = alice")
    );
    choose(&mut window, "Save edits as…", &folder.path("edits.toml"));
    let listed: Vec<Edit> = window.knowledge().edits().into_iter().filter_map(|it| it.edit).collect();
    assert_eq!(
        (ac_core::files::load(folder.path("edits.toml"), Edit::parse_all).unwrap().0, 2),
        (listed.clone(), listed.len())
    );
    window.click("Lift this ban");
    assert!(window.knowledge().bans().is_empty());
}

#[test]
fn a_lapsed_ban_is_marked_on_opening_and_can_be_lifted() {
    let folder = Folder::new();
    let banned = edited(&[Edit::Ban("action = jab and pose = stand".into())]);
    let profile = Profile::parse(&PROFILE.replace("[[attribute]]\nname = \"pose\"\n", "")).unwrap();
    let lapsed = retrain::relearn(&banned, &[], &profile, &Progress::default()).unwrap().knowledge;
    lapsed.save(folder.path("lapsed.ac")).unwrap();
    let mut window = folder.open("lapsed.ac");
    assert!(window.says("1 edit has lapsed"));
    window.click("See the lapsed edits");
    assert!(window.says(&format!("Lapsed: {}", lapsed.edits()[0].lapsed.as_ref().unwrap())));
    window.click("Lift this ban");
    assert!(window.knowledge().edits().is_empty() && !window.says("has lapsed"));
}

#[test]
fn saved_edits_give_the_same_steps_though_generalizing_made_some_lapse() {
    let folder = Folder::new();
    let generalize = Edit::Generalize { drop: vec!["pose".into()] };
    let narrow = edited(&[Edit::Remove("pose = lean".into()), Edit::Ban("pose = stand".into()), generalize]);
    narrow.save(folder.path("narrow.ac")).unwrap();
    let mut window = folder.open("narrow.ac");
    choose(&mut window, "Save edits as…", &folder.path("edits.toml"));
    assert!(window.says("left out: ban pose = stand (lapsed"));
    assert_eq!(
        edited(&ac_core::files::load(folder.path("edits.toml"), Edit::parse_all).unwrap().0).len(),
        narrow.len()
    );
}

#[test]
fn an_edits_file_applies_only_what_is_new() {
    let folder = Folder::new();
    let edits =
        [Edit::Reweight { selector: "action = jab".into(), by: 2.0 }, Edit::Ban("action = idle".into())];
    edited(&edits[..1]).save(folder.path("heavy.ac")).unwrap();
    fs::write(folder.path("edits.toml"), Edit::to_toml(&edits)).unwrap();
    let mut window = folder.open("heavy.ac");
    choose(&mut window, "Apply an edits file…", &folder.path("edits.toml"));
    assert!(window.says("was applied before"));
    assert_eq!(window.knowledge(), &edited(&edits));
}

#[test]
fn shipping_writes_a_copy_and_never_the_open_file() {
    let folder = Folder::new();
    let mut window = folder.open("alice.ac");
    window.remove("action = hook");
    choose(&mut window, "Ship…", &folder.path("game.ac"));
    assert!(window.says("Shipped game.ac: 8 steps"));
    assert_eq!(folder.load("game.ac"), window.knowledge().shipped().unwrap());
    assert_eq!(window.viewer().title(), "alice.ac* - ac-viewer");

    choose(&mut window, "Ship…", &folder.path("alice"));
    window.click("Replace");
    assert!(window.says("this is the open file"));
    window.ctrl(Key::Z);
    assert_eq!((&folder.load("alice.ac"), window.knowledge()), (&alice(), &alice()));
}
