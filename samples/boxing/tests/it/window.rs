use std::{
    ffi::OsString,
    fs,
    path::Path,
    sync::mpsc,
    time::{Duration, Instant},
};

use ac_boxing::Game;
use ac_core::{
    Edit, Index, Knowledge, Replay,
    import::{Log, Table},
};
use ac_samples::boxing::{
    self, Boxer, Pairing,
    game::{Action, Side},
};
use egui::{Key, Modifiers};
use egui_kittest::{Harness, kittest::Queryable};
use tempfile::tempdir;

pub(crate) type Window = Harness<'static, Game>;

/// Each step of the window plays six frames.
pub(crate) fn open(folder: &Path, opponent: Boxer) -> Window {
    open_seeded(folder, opponent, 1)
}

fn open_seeded(folder: &Path, opponent: Boxer, seed: u64) -> Window {
    let game = Game::new(folder.to_owned(), opponent, seed).unwrap();
    Harness::builder().with_size([1280.0, 720.0]).with_step_dt(0.1).build_eframe(|_| game)
}

pub(crate) fn click(window: &mut Window, label: &str) {
    window.get_by_label(label).click();
    window.run_steps(2);
}

pub(crate) fn await_bell(window: &mut Window) {
    window.run_steps(15);
    assert!(window.state().fight().bout.clock > 0);
}

pub(crate) fn jab(window: &mut Window, times: usize) {
    for _ in 0..times {
        window.key_press(Key::J);
        window.run_steps(4);
    }
}

pub(crate) fn spar(window: &mut Window) {
    click(window, "Fight");
    await_bell(window);
    jab(window, 8);
}

pub(crate) fn thrown(window: &Window, side: Side) -> i32 {
    window.state().fight().bout.fighter(side).totals.thrown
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
        assert_eq!(window.state().fight().bout.fighter(Side::Blue).action, action);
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
            // Without a move of its own, this bout would be the start of the first, and count once.
            window.key_press(Key::K);
            window.run_steps(8);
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
    let clock = |window: &Window| window.state().fight().bout.clock;
    spar(&mut window);
    window.key_press(Key::Escape);
    window.run();
    let paused = clock(&window);
    window.run_steps(5);
    assert_eq!(clock(&window), paused);
    click(&mut window, "Resume");
    while window.state().fight().bout.result().is_none() {
        window.step();
    }
    window.get_by_label("best wins by knockout");
    click(&mut window, "Rematch");
    assert_eq!(clock(&window), 0);
}

/// Gives the folder an agent, as if the scripted `average` had boxed in the window.
pub(crate) fn train(folder: &Path, profile: &ac_core::Profile) -> Knowledge {
    let knowledge = Pairing::new(Boxer::Average, 1).learn(1.0, profile).unwrap();
    knowledge.save(folder.join("you.ac")).unwrap();
    knowledge
}

fn until(window: &mut Window, done: impl Fn(&Window) -> bool) {
    let began = Instant::now();
    while !done(window) {
        assert!(began.elapsed() < Duration::from_secs(120), "still waiting");
        std::thread::sleep(Duration::from_millis(20));
        window.step();
    }
}

pub(crate) fn says(window: &Window, text: &str) -> bool {
    window.query_all_by_label_contains(text).next().is_some()
}

#[test]
fn the_pause_screen_opens_the_clones_last_decision_which_replays_exactly() {
    let folder = tempdir().unwrap();
    let knowledge = train(folder.path(), &boxing::nearest_profile());
    let (sender, launched) = mpsc::channel::<(String, Vec<OsString>)>();
    let game = Game::new(folder.path().to_owned(), Boxer::Weak, 1).unwrap().launching_with(
        move |program, arguments| {
            sender.send((program.to_owned(), arguments)).unwrap();
            Ok(())
        },
    );
    let mut window = Harness::builder().with_size([1280.0, 720.0]).with_step_dt(0.1).build_eframe(|_| game);
    let [file, recording] = ["you.ac", "clone-001.csv"].map(|name| folder.path().join(name).into_os_string());
    click(&mut window, "Watch it box");
    window.run_steps(80);
    click(&mut window, "Explain them live");
    assert_eq!(launched.try_recv().unwrap(), ("ac-gameviewer".into(), vec![file.clone(), recording.clone()]));

    window.key_press(Key::Escape);
    window.run_steps(2);
    click(&mut window, "Why did it do that?");
    let last_row = (window.state().fight().bout.clock - 1).to_string();
    let arguments = vec![file.clone(), recording.clone(), "--row".into(), last_row.into()];
    assert_eq!(launched.try_recv().unwrap(), ("ac-gameviewer".into(), arguments));
    click(&mut window, "Open its graph");
    assert_eq!(launched.try_recv().unwrap(), ("ac-viewer".into(), vec![file]));

    let script = Table::read(&Log::file(recording), &knowledge.profile().recording.form)
        .unwrap()
        .script(knowledge.profile())
        .unwrap();
    assert_eq!(script.rows, window.state().fight().bout.clock as usize);
    let replay = Replay::new(&Index::new(&knowledge), &script, false);
    let mut asked = 0;
    for (moment, decision) in script.moments.iter().zip(&replay.decisions) {
        if let Some(request) = &moment.request {
            assert_eq!(request.choice, decision.drawn);
            asked += 1;
        }
    }
    assert!(asked > 10);
}

#[test]
fn a_ban_saved_during_a_bout_stops_the_punch_and_a_damaged_file_changes_nothing() {
    let folder = tempdir().unwrap();
    let knowledge = train(folder.path(), &boxing::nearest_profile());
    let mut window = open(folder.path(), Boxer::Null);
    click(&mut window, "Watch it box");
    fs::write(folder.path().join("you.ac"), "damaged").unwrap();
    until(&mut window, |window| says(window, "keeps what it knew"));
    let before = thrown(&window, Side::Blue);
    until(&mut window, |window| thrown(window, Side::Blue) > before + 2);

    let banned = knowledge.apply(&Edit::Ban("tag = punch".into())).unwrap().knowledge;
    fs::remove_file(folder.path().join("you.ac")).unwrap();
    banned.save(folder.path().join("you.ac")).unwrap();
    until(&mut window, |window| says(window, "now plays as saved"));
    window.run_steps(10);
    let (before, clock) = (thrown(&window, Side::Blue), window.state().fight().bout.clock);
    window.run_steps(150);
    assert_eq!(thrown(&window, Side::Blue), before);
    assert!(window.state().fight().bout.clock > clock + 600);
}

#[test]
fn an_agent_learned_with_the_papers_profile_keeps_it_and_its_twin_has_another_name() {
    let folder = tempdir().unwrap();
    let old = train(folder.path(), &boxing::profile());
    let mut window = open(folder.path(), Boxer::Null);
    spar(&mut window);
    click(&mut window, "Fight my agent");
    let new = Knowledge::load(folder.path().join("you.ac")).unwrap();
    assert!(new.len() > old.len() && new.profile().text == boxing::PROFILE);
    click(&mut window, "Watch it box");
    await_bell(&mut window);
    window.get_by_label("Decisions: Your agent");
    window.get_by_label("Decisions: Its twin");
    assert!(folder.path().join("clone-002.csv").is_file());
}
