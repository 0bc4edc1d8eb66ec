//! Stepping, and the explanation of each decision.

use ac_gameviewer::{Command, Mark, Start};
use ac_ui::shell::ShellCommand;
use egui::{Key, Modifiers};

use crate::support::Folder;

/// The levels and filters of the worked example, row by row.
const SENTENCES: [&str; 9] = [
    "forward, from level 2 (all).",
    "jab, from level 1 (spacing, chain).",
    "hook, from level 1 (spacing, chain).",
    "block, from level 3 (spacing). Level 1 found 1 step, and 'stumble on ropes' rejected it. \
             At level 3, 'stumble on ropes' rejected 1 step.",
    "hook, from level 2 (all). 'defer non-punches' dropped 1 step. 'repeating actions' dropped 2.",
    "hook, from level 5 (spacing, dynamic).",
    "No answer: no level found a step.",
    "jab (67%) or hook (33%), from level 2 (all).",
    "back (50%) or block (50%), from level 2 (all).",
];

#[test]
fn each_row_of_the_example_reads_the_same_forwards_and_back() {
    let folder = Folder::example();
    let mut window = folder.open("unseen.csv");
    for (row, sentence) in SENTENCES.iter().enumerate() {
        assert_eq!(window.row(), row);
        window.shows(sentence);
        window.press(Key::ArrowRight);
    }
    for sentence in SENTENCES.iter().rev() {
        window.shows(sentence);
        window.click("Previous decision");
    }
    window.run(Command::GoTo(4));
    window.shows(SENTENCES[4]);
}

#[test]
fn the_ladder_shows_verdicts_and_the_levels_under_the_answer() {
    let folder = Folder::example();
    let mut window = folder.open("unseen.csv");
    window.run(Command::GoTo(3));
    window.shows("Level 5, spacing, dynamic: would give");
    window.click_containing("Level 1, spacing, chain: 1 step, rejected");
    window.shows("rejected by 'stumble on ropes'");
    window.run(Command::GoTo(6));
    window.shows("opp_pose was stand, not down");
    window.shows("No step has the action taunt.");
}

#[test]
fn keys_jump_to_each_kind_of_mark() {
    let folder = Folder::example();
    let mut window = folder.open("unseen.csv");
    for (key, row) in [(Key::N, 6), (Key::R, 3), (Key::C, 3), (Key::D, 4)] {
        window.press(Key::Home);
        window.press(key);
        assert_eq!(window.row(), row, "{key:?}");
    }
    window.chord(Modifiers::SHIFT, Key::R);
    assert_eq!(window.row(), 3);
    window.fill("A selector, such as action = …", "action = hook and distance = medium");
    window.shows("1 found");
    window.run(Command::Next(Mark::Match));
    assert_eq!(window.row(), 7);
}

#[test]
fn play_runs_to_the_end_and_pauses() {
    let folder = Folder::example();
    let mut window = folder.open("unseen.csv");
    window.press(Key::Space);
    window.until(|window| window.row() == 8);
    window.settle();
    assert!(window.has("Play") && !window.has("Pause"));
}

#[test]
fn a_candidate_leads_to_the_trainers_recording_and_back() {
    let folder = Folder::example();
    let mut window = folder.open("unseen.csv");
    window.run(Command::GoTo(3));
    window.click("trainer alice, row 7");
    assert_eq!(window.row(), 7);
    window.shows("is held out in turn");
    window.click("Include every step");
    assert_eq!(window.app().diagnosis().unwrap().score.no_answer, 0);
    window.click("Back to unseen.csv");
    assert_eq!(window.row(), 3);
}

#[test]
fn a_stage_is_drawn_and_without_one_the_attributes_are() {
    Folder::example().open("unseen.csv").shows("Attributes over time");
    let folder =
        Folder::example().with("[[stage.figure]]\nx = \"opp_x\"\nname = \"Bob\"\nlabel = \"{opp_pose}\"");
    let mut window = folder.open("unseen.csv");
    window.run(Command::GoTo(6));
    window.shows("Stage: Bob and down");
    Folder::example()
        .with("[[stage.figure]]\nx = \"op_x\"")
        .open("unseen.csv")
        .shows("did you mean `opp_x`?");
}

#[test]
fn the_sample_agent_would_do_what_it_did() {
    let folder = Folder::example();
    let mut window = folder.window(Start::default());
    window.shows("What it would do now");
    window.press(Key::D);
    window.shows("This recording has no disagreement");
    let first = ac_core::change::Change::Insert(
        0,
        ac_core::change::ListEntry::Confidence(ac_core::Search::Wait { frames: 3 }.into()),
    );
    window.run(Command::Change(vec![first]));
    window.shows("wait 3 frames, from level 1");
    window.shows("different");
    window.run(ShellCommand::Undo);
    window.click_containing(", row ");
    window.shows("This is the trainer's recording");
}

#[test]
fn a_moment_is_corrected_and_the_correction_opened_and_taken_back() {
    let folder = Folder::example();
    let mut window = folder.open("unseen.csv");
    window.press(Key::ArrowRight);
    window.click("Do this instead");
    window.click("back");
    window.shows("back, from a correction (unseen.csv, row 1)");
    window.press(Key::ArrowLeft);
    window.shows(SENTENCES[0]);
    window.click("Corrections (1)");
    window.click("Open its moment");
    assert_eq!(window.row(), 1);
    window.press(Key::Backspace);
    window.chord(Modifiers::COMMAND, Key::S);
    assert_eq!(folder.knowledge().corrections().len(), 1);
    window.click("Take it back");
    window.press(Key::ArrowRight);
    window.shows(SENTENCES[1]);
}
