//! "Play it", and the diagnosis by play.

use ac_core::{
    Profile,
    change::{Change, List},
};
use ac_samples::boxing::{self, Boxer, Pairing};
use ac_ui::shell::ShellCommand;
use egui::Key;
use egui_kittest::kittest::Queryable;

use crate::support::{Folder, Window};

#[test]
fn a_weak_boxer_is_made_strong_by_the_diagnosis_and_play_alone() {
    let folder = Folder::example();
    let filter = "[[filter]]\nname = 'never punch'\nverdict = 'reject'\nwhen = 'tag = punch'\n";
    let mut profile = Profile::parse(&format!("{}\n{filter}", boxing::PROFILE)).unwrap();
    // Each level is played switched off, and a short ladder keeps that quick.
    while profile.confidence.len() > 1 {
        profile = Change::Remove(List::Confidence, 0).apply(&profile).unwrap();
    }
    let knowledge = Pairing::new(Boxer::Best, 1).learn(5.0, &profile).unwrap();
    knowledge.save(folder.path("alice.ac")).unwrap();
    let file = std::fs::File::create(folder.path("bout.csv")).unwrap();
    Pairing::new(Boxer::Best, 2).record(0.2, file).unwrap();

    let mut window = folder.open("bout.csv");
    // It starts at once. A few runs are enough for so large a difference, so stop it and ask for those.
    window.0.key_press(Key::F5);
    window.0.run_steps(3);
    if let Some(stop) = window.0.query_by_label("Stop") {
        stop.click();
    }
    window.settle();
    window.fill("Runs for each", "6");
    window.press(Key::Enter);
    window.click("Diagnosis");
    window.click("Play it with each switched off");
    window.click("Switch off the filter 'never punch'");
    window.shows("It plays better with the changes");
    assert!(window.app().knowledge().unwrap().profile().filters.iter().all(|it| it.name != "never punch"));

    window.click("Watch the best run: After");
    window.shows("following 2-builtin-After-seed-");
    window.click("Why");
    window.shows("✔ the same");
    window.run(ShellCommand::Undo);
    window.shows("The knowledge has changed since this trial.");
}

fn type_command(window: &mut Window, command: &str) {
    window.fill("The command that plays one run of your game", command);
    window.click("Start the trial");
}

#[cfg(unix)]
#[test]
fn another_game_needs_a_command_which_is_remembered_but_not_run_unasked() {
    let folder = Folder::example();
    let (script, ran) = (folder.path("game.sh"), folder.path("ran"));
    std::fs::write(&script, format!("touch '{}'; echo \"{{\\\"score\\\": $2}}\"", ran.display())).unwrap();
    let mut window = folder.open("unseen.csv");
    window.press(Key::F5);
    type_command(&mut window, "no-such-game {knowledge} {seed}");
    window.shows("cannot start `no-such-game`");
    type_command(&mut window, &format!("sh '{}' {{knowledge}} {{seed}}", script.display()));
    window.shows("10.5 ± 1.3");
    window.shows("There are no unsaved changes.");
    drop(window);

    std::fs::remove_file(&ran).unwrap();
    let mut window = folder.open("unseen.csv");
    window.click("Tune");
    window.click("Dynamic of level 5");
    window.click("Play it");
    assert!(!ran.exists());
    window.click("Start the trial");
    window.shows("The changes make no difference to the score.");
}

#[cfg(unix)]
#[test]
fn practice_is_one_step_of_undo_and_its_runs_can_be_watched() {
    let folder = Folder::example();
    // The game's score is the size of the knowledge file, so practice must gain.
    let (script, played) = (folder.path("game.sh"), folder.path("unseen.csv"));
    let text = format!("cp '{}' \"$3\"; echo \"{{\\\"score\\\": $(wc -c < \"$1\")}}\"", played.display());
    std::fs::write(&script, text).unwrap();
    let mut window = folder.open("unseen.csv");
    let old = window.app().knowledge().unwrap().clone();
    window.press(Key::F6);
    let command = format!("sh '{}' {{knowledge}} {{seed}} {{recording}}", script.display());
    window.fill("The command that plays one run of your game", &command);
    for (field, value) in [("Rounds", "1"), ("Runs a round", "3")] {
        window.fill(field, value);
        window.press(Key::Enter);
    }
    window.click("Start practice");
    window.shows("Round 1 is kept.");
    assert!(window.app().knowledge().unwrap().has_practice());
    window.click("Watch the best run: After");
    window.shows("following 2-round-1-seed-");
    window.run(ShellCommand::Undo);
    assert!(*window.app().knowledge().unwrap() == old);
}
