use std::{fs, path::Path};

use ac_boxing::Game;
use ac_core::Knowledge;
use ac_samples::boxing::{
    Boxer,
    game::{Action, Side},
};
use egui::{Key, Modifiers};
use egui_kittest::{Harness, kittest::Queryable};
use tempfile::tempdir;

type Window = Harness<'static, Game>;

/// Each step of the window plays six frames.
fn open(folder: &Path, opponent: Boxer) -> Window {
    open_seeded(folder, opponent, 1)
}

fn open_seeded(folder: &Path, opponent: Boxer, seed: u64) -> Window {
    let game = Game::new(folder.to_owned(), opponent, seed).unwrap();
    Harness::builder().with_size([1280.0, 720.0]).with_step_dt(0.1).build_eframe(|_| game)
}

fn click(window: &mut Window, label: &str) {
    window.get_by_label(label).click();
    window.run_steps(2);
}

fn await_bell(window: &mut Window) {
    window.run_steps(15);
    assert!(window.state().fight().bout().clock() > 0);
}

fn jab(window: &mut Window, times: usize) {
    for _ in 0..times {
        window.key_press(Key::J);
        window.run_steps(4);
    }
}

fn spar(window: &mut Window) {
    click(window, "Fight");
    await_bell(window);
    jab(window, 8);
}

fn thrown(window: &Window, side: Side) -> i32 {
    window.state().fight().bout().fighter(side).totals.thrown
}

#[test]
fn the_keys_are_shown_and_do_what_they_say() {
    let folder = tempdir().unwrap();
    let mut window = open(folder.path(), Boxer::Null);
    window.key_press(Key::Enter);
    await_bell(&mut window);
    let keys = [
        ("Jab, or counter", Modifiers::NONE, Key::J, Action::LeftJabHead),
        ("Hook", Modifiers::SHIFT, Key::K, Action::RightHookBody),
        ("Haymaker", Modifiers::NONE, Key::I, Action::LeftHaymakerHead),
        ("Block", Modifiers::NONE, Key::Space, Action::BlockHigh),
        ("Duck", Modifiers::NONE, Key::C, Action::Duck),
    ];
    for (label, modifiers, key, action) in keys {
        window.get_by_label(label);
        window.key_down_modifiers(modifiers, key);
        window.step();
        assert_eq!(window.state().fight().bout().fighter(Side::Blue).action, action);
        window.key_up_modifiers(Modifiers::NONE, key);
        window.run_steps(11);
    }
}

#[test]
fn one_click_fights_the_agent_just_learned() {
    let folder = tempdir().unwrap();
    let mut window = open(folder.path(), Boxer::Null);
    spar(&mut window);
    click(&mut window, "Fight my agent");
    await_bell(&mut window);
    window.run_steps(40);
    assert!(thrown(&window, Side::Red) > 0);
    let knowledge = Knowledge::load(folder.path().join("you.ac")).unwrap();
    assert_eq!(knowledge.actions(), ["idle", "left_jab_head", "right_jab_head"]);
    assert!(fs::read_to_string(folder.path().join("you-001.csv")).unwrap().contains("right_jab_head"));
}

#[test]
fn closing_in_mid_bout_keeps_the_bout_for_next_time() {
    let folder = tempdir().unwrap();
    for bouts in ["from 1 bout", "from 2 bouts"] {
        let mut window = open(folder.path(), Boxer::Weak);
        if bouts.contains('2') {
            click(&mut window, "Fight");
            await_bell(&mut window);
        } else {
            spar(&mut window);
        }
        drop(window);
        open(folder.path(), Boxer::Weak).get_by_label_contains(bouts);
    }
    let mut window = open(folder.path(), Boxer::Weak);
    click(&mut window, "Start afresh");
    assert!(!folder.path().join("you.ac").exists());
    assert_eq!(Knowledge::load(folder.path().join("you-001.ac")).unwrap().takes(), 2);
}

#[test]
fn a_damaged_knowledge_file_is_reported_and_left_alone() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("you.ac"), "damaged").unwrap();
    let mut window = open(folder.path(), Boxer::Null);
    window.run_steps(2);
    window.get_by_label_contains("you.ac: ");
    spar(&mut window);
    click(&mut window, "Fight my agent");
    assert!(window.state().fight().driver(Side::Red).unwrap().knowledge().len() > 8);
    assert_eq!(fs::read(folder.path().join("you.ac")).unwrap(), b"damaged");
}

#[test]
fn a_message_never_covers_the_button_that_starts_the_bout() {
    // The seed decides where the boxers stand, and so which half of the ring holds the button.
    for seed in 0..6 {
        let folder = tempdir().unwrap();
        fs::write(folder.path().join("you.ac"), "damaged").unwrap();
        let mut window = open_seeded(folder.path(), Boxer::Null, seed);
        window.run_steps(2);
        click(&mut window, "Fight");
        await_bell(&mut window);
    }
}

#[test]
fn the_game_goes_on_when_nothing_can_be_written() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("file"), "").unwrap();
    let mut window = open(&folder.path().join("file"), Boxer::Null);
    spar(&mut window);
    window.get_by_label_contains("you-001.csv: cannot write");
    click(&mut window, "Fight my agent");
    assert!(window.state().fight().driver(Side::Red).unwrap().knowledge().len() > 8);
}

#[test]
fn the_mimic_learns_during_the_bout_until_frozen_or_reset() {
    let folder = tempdir().unwrap();
    let mut window = open(folder.path(), Boxer::Null);
    let steps = |window: &Window| window.state().fight().driver(Side::Red).unwrap().live_steps();
    window.get_by_label_contains("learns as you fight").click();
    window.run_steps(2);
    spar(&mut window);
    assert!(steps(&window) > 8 && thrown(&window, Side::Red) > 0);
    click(&mut window, "Freeze learning");
    let frozen = steps(&window);
    jab(&mut window, 4);
    assert_eq!(steps(&window), frozen);
    click(&mut window, "Reset");
    assert_eq!(steps(&window), 0);
}

#[test]
fn escape_pauses_and_a_knockout_offers_a_rematch() {
    let folder = tempdir().unwrap();
    let mut window = open(folder.path(), Boxer::Best);
    let clock = |window: &Window| window.state().fight().bout().clock();
    spar(&mut window);
    window.key_press(Key::Escape);
    window.run();
    let paused = clock(&window);
    window.run_steps(5);
    assert_eq!(clock(&window), paused);
    click(&mut window, "Resume");
    while window.state().fight().bout().result().is_none() {
        window.step();
    }
    window.get_by_label("best wins by knockout");
    click(&mut window, "Rematch");
    assert_eq!(clock(&window), 0);
}
