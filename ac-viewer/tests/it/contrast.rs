//! The Contrast page.

use ac_core::Knowledge;
use ac_ui::canvas::Mark;

use crate::support::{Folder, PROFILE, learn};

#[test]
fn a_difference_is_told_lights_up_and_offers_moments_to_watch() {
    let folder = Folder::new();
    let play =
        |answer: &str| vec![format!("far stand walk, close stand jab, close lean {answer}"); 60].join(",");
    let parts = [learn(PROFILE, "alice", &play("hook")), learn(PROFILE, "bob", &play("block"))];
    // Without rows, watching a moment asks a question in place of starting another program.
    let both = Knowledge::merge(&parts, None).unwrap().knowledge.shipped().unwrap();
    both.save(folder.path("both.ac")).unwrap();
    let mut window = folder.open("both.ac");
    window.click("Trainers");
    window.click("Contrast");
    window.click_containing("When pose is lean, alice chooses hook 100% of the time and bob 0%.");
    assert_eq!(window.viewer().selected().len(), 60);
    assert!(window.marked(Mark::Selected).contains(&"hook".to_owned()));
    assert!(window.says("alice: 100% of 60 steps") && window.says("▶\u{a0}block"));
    window.click_containing("▶\u{a0}hook");
    assert!(window.says("Which folder holds"));
}

#[test]
fn it_says_when_there_is_nobody_or_nothing_to_tell_of() {
    let folder = Folder::new();
    let both = Knowledge::merge(&[folder.load("alice.ac"), folder.load("bob.ac")], None).unwrap();
    both.knowledge.save(folder.path("both.ac")).unwrap();
    for (file, text) in [("alice.ac", "needs two trainers"), ("both.ac", "no more than chance")] {
        let mut window = folder.open(file);
        window.click("Trainers");
        window.click("Contrast");
        assert!(window.says(text));
    }
}
