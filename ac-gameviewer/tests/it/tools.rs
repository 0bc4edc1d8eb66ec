//! Bookmarks as expectations, tuning by search, and the blind test.

use ac_core::{
    Progress,
    blind::{Judgement, Player},
    check::Expectations,
};
use ac_gameviewer::Command;
use egui::Key;

use crate::support::Folder;

#[test]
fn a_bookmark_is_remembered_and_becomes_an_expectation_that_passes() {
    let folder = Folder::example();
    let mut window = folder.open("unseen.csv");
    window.run(Command::GoTo(7));
    window.press(Key::M);
    drop(window);

    std::fs::rename(folder.path("unseen.csv"), folder.path("renamed.csv")).unwrap();
    let mut window = folder.open("renamed.csv");
    window.press(Key::B);
    assert_eq!(window.row(), 7);
    for label in ["Bookmarks", "Expect…", "Save expectation"] {
        window.click(label);
    }
    let expectations = Expectations::load(folder.path("expectations.toml")).unwrap();
    let passes = |knowledge| expectations.run(&knowledge, &Progress::default()).unwrap()[0].passed;
    assert!(passes(folder.knowledge()));
    assert!(!passes(folder.knowledge().keep(|step| step.action() != "jab")));
}

#[test]
fn the_search_finds_the_recordings_and_its_result_can_be_undone() {
    let folder = Folder::example();
    let mut window = folder.open("unseen.csv");
    window.run(Command::Tune);
    window.shows("Found 1 of the knowledge's 1 recording.");
    window.click("Search");
    window.click("Use these levels");
    assert_eq!(window.app().title(), "alice.ac* - ac-gameviewer");
    assert_eq!(window.app().knowledge().unwrap().profile().filters().len(), 3);
    window.run(Command::Undo);
    assert_eq!(window.app().knowledge().unwrap(), &folder.knowledge());
}

#[test]
fn a_blind_test_hides_every_label_and_saves_the_answers() {
    let folder = Folder::example().with(
        "[[stage.figure]]\nx = \"self_x\"\nname = \"Alice\"\n[[stage.label]]\ntext = \"Round {round}\"",
    );
    let mut window = folder.open("unseen.csv");
    window.run(Command::BlindTest);
    window.click("Add a folder…");
    window.fill("Path", folder.path("").to_str().unwrap());
    window.press(Key::Enter);
    window.fill("Clips", "2");
    window.click("Start");
    window.shows("Stage: ?");
    assert!(["Alice", "Round", ".csv", "Timeline", "level"].iter().all(|label| !window.has(label)));
    window.click("Human");
    window.press(Key::C);
    window.shows("1 of 2 clips judged rightly");
    let answers = Judgement::load_all(&folder.path("blind-test.jsonl")).unwrap();
    assert_eq!(
        answers.iter().map(|judgement| judgement.answer).collect::<Vec<_>>(),
        [Player::Human, Player::Computer]
    );
    assert_ne!(answers[0].recording, answers[1].recording);
}
