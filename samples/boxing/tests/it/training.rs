//! Choosing what is recorded, and correcting the agent by taking over.

use std::path::Path;

use ac_core::Knowledge;
use ac_samples::boxing::{
    self, Boxer,
    game::{Action, Side},
};
use egui::{Event, Key};
use egui_kittest::kittest::Queryable;
use tempfile::tempdir;

use crate::window::{Window, await_bell, click, jab, open, says, spar, train};

fn press(window: &mut Window, key: Key) {
    window.key_press(key);
    window.run_steps(2);
}

fn saved(folder: &Path, trainer: &str) -> Knowledge {
    Knowledge::load(folder.join(format!("{trainer}.ac"))).unwrap()
}

/// In how many of the next steps of the window the blue boxer does this.
fn count(window: &mut Window, action: Action, steps: usize) -> usize {
    let does = |_: &usize| {
        window.step();
        window.state().fight().bout.fighter(Side::Blue).action == action
    };
    (0..steps).filter(does).count()
}

#[test]
fn a_takeover_corrects_the_agent_at_once_and_can_be_taken_back() {
    let folder = tempdir().unwrap();
    let old = train(folder.path(), &boxing::nearest_profile());
    assert!(!old.actions().contains(&"lean_right"));
    let mut window = open(folder.path(), Boxer::Null);
    click(&mut window, "Watch it box");
    window.run_steps(60);
    let clock = |window: &Window| window.state().fight().bout.clock;
    let before = clock(&window);
    press(&mut window, Key::B);
    assert!((105..=135).contains(&(before - clock(&window))));
    let start = window.state().fight().bout.clone();

    for key in [Key::B, Key::H] {
        click(&mut window, "Take over");
        window.run_steps(18);
        window.key_down(Key::E);
        assert!(count(&mut window, Action::LeanRight, 10) > 5);
        window.key_up(Key::E);
        window.run_steps(5);
        press(&mut window, key);
        if key == Key::B {
            assert_eq!((&window.state().fight().bout, &saved(folder.path(), "you")), (&start, &old));
        }
    }
    let corrections = saved(folder.path(), "you").corrections();
    assert_eq!(
        Vec::from_iter(corrections.iter().map(|it| it.shown())),
        ["lean_right"],
        "waiting is no part of it"
    );

    press(&mut window, Key::B);
    click(&mut window, "Resume");
    assert!(count(&mut window, Action::LeanRight, 50) > 10);
    click(&mut window, "Take back");
    window.run_steps(2);
    assert_eq!(
        (count(&mut window, Action::LeanRight, 30), saved(folder.path(), "you").len()),
        (0, old.len())
    );
}

#[test]
fn only_what_is_recorded_and_kept_is_learned_and_an_older_agent_comes_back() {
    let folder = tempdir().unwrap();
    let mut window = open(folder.path(), Boxer::Null);
    click(&mut window, "New…");
    window.event(Event::Text("brawler".into()));
    window.run_steps(2);
    click(&mut window, "Add trainer");
    spar(&mut window);
    click(&mut window, "Record my boxing");
    press(&mut window, Key::K);
    window.run_steps(10);
    press(&mut window, Key::Escape);
    click(&mut window, "Keep");
    let first = saved(folder.path(), "brawler");
    assert_eq!(first.actions(), ["idle", "left_jab_head", "right_jab_head"]);
    assert_eq!(Vec::from_iter(first.trainers().into_keys()), ["brawler"]);

    click(&mut window, "Record my boxing");
    for (choice, is_kept) in [("Discard", false), ("Keep", true)] {
        click(&mut window, "Resume");
        await_bell(&mut window);
        press(&mut window, Key::L);
        window.run_steps(10);
        press(&mut window, Key::Escape);
        click(&mut window, choice);
        assert_eq!(saved(folder.path(), "brawler") != first, is_kept);
        assert_eq!(folder.path().join("brawler-002.csv").exists(), is_kept);
    }
    click(&mut window, "Older agents…");
    window.run_steps(3);
    click(&mut window, "Go back to it");
    assert_eq!(saved(folder.path(), "brawler"), first);
    assert!(folder.path().join("older/brawler-002.ac").exists() && !folder.path().join("you.ac").exists());

    let error = window.state_mut().switch_trainer("../up").unwrap_err();
    assert!(error.to_string().contains("cannot be called `../up`"), "{error}");
}

#[test]
fn eleven_seconds_with_hands_off_the_keys_are_left_out_unless_they_were_meant() {
    let steps = [false, true].map(|is_meant| {
        let folder = tempdir().unwrap();
        let mut window = open(folder.path(), Boxer::Null);
        spar(&mut window);
        window.run_steps(110);
        jab(&mut window, 2);
        press(&mut window, Key::Escape);
        assert!(says(&window, "Leave out the 11 s"));
        if is_meant {
            window.get_by_label_contains("Leave out the").click();
            window.run_steps(2);
        }
        click(&mut window, "Keep");
        saved(folder.path(), "you").len()
    });
    assert!((660..690).contains(&(steps[1] - steps[0])), "{steps:?}");
}
