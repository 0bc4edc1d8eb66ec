//! Merging agents that were made separately, and naming their trainers.

use egui::{Key, Modifiers};

use crate::support::{Folder, PROFILE, Window, alice, learn};

fn merge_into_alice(folder: &Folder, name: &str) -> Window {
    let mut window = folder.open("alice.ac");
    window.ctrl(Key::M);
    window.enter(name);
    window
}

fn trainers(window: &Window) -> Vec<&str> {
    window.knowledge().trainers().into_keys().collect()
}

#[test]
fn other_attributes_merge_at_once_and_the_other_profile_is_one_click_away() {
    let folder = Folder::new();
    learn(&format!("{PROFILE}[[attribute]]\nname = 'last'\nprevious = 'action'"), "dan", "far lean duck")
        .save(folder.path("dan.ac"))
        .unwrap();
    let mut window = merge_into_alice(&folder, "dan.ac");
    let shape = |window: &Window| (window.knowledge().len(), window.knowledge().profile().attributes.len());
    assert!(window.says("The result has the profile of alice.ac") && !window.says("Keep them apart"));
    assert_eq!(shape(&window), (11, 2));
    window.click("Use the profile of dan.ac");
    assert!(window.says("The result has the profile of dan.ac"));
    assert_eq!(shape(&window), (11, 3));
    window.ctrl(Key::Z);
    assert_eq!(window.knowledge(), &alice());
    assert!(!window.says("The result has"));
}

#[test]
fn trainers_of_one_name_are_one_person_or_are_kept_apart() {
    let folder = Folder::new();
    learn(PROFILE, "alice", "far lean duck").save(folder.path("guest.ac")).unwrap();
    let mut window = merge_into_alice(&folder, "guest.ac");
    assert!(window.says("Both files have a trainer called “alice”"));
    window.click("Treat them as one person");
    assert!(!window.says("Both files have"));
    assert_eq!((trainers(&window), window.knowledge().len()), (vec!["alice"], 11));
    drop(window);

    let folder = Folder::new();
    learn(PROFILE, "alice", "far lean duck").save(folder.path("guest.ac")).unwrap();
    let mut window = merge_into_alice(&folder, "guest.ac");
    window.click("Keep them apart");
    assert_eq!(trainers(&window), ["alice (alice)", "alice (guest)"]);
    window.ctrl(Key::Z);
    assert_eq!(window.knowledge(), &alice());
}

#[test]
fn renaming_a_trainer_is_one_step_of_undo() {
    let folder = Folder::new();
    let mut window = merge_into_alice(&folder, "bob.ac");
    let merged = window.knowledge().clone();
    window.click("Rename bob");
    window.write("nobody");
    window.press(Modifiers::NONE, Key::Escape);
    assert_eq!(window.knowledge(), &merged);
    window.click("Rename bob");
    window.enter("Robert");
    assert_eq!(trainers(&window), ["Robert", "alice"]);
    window.ctrl(Key::Z);
    assert_eq!(window.knowledge(), &merged);
}

#[test]
fn saving_a_merge_that_gave_up_a_column_keeps_the_old_file() {
    let folder = Folder::new();
    learn(&PROFILE.replace("[[attribute]]\nname = \"pose\"\n", ""), "dan", "far lean duck")
        .save(folder.path("dan.ac"))
        .unwrap();
    let mut window = merge_into_alice(&folder, "dan.ac");
    assert!(window.says("does not read `pose`"));
    window.ctrl(Key::S);
    assert_eq!((folder.load("alice.ac").len(), folder.load("alice.ac.bak")), (11, alice()));
}
