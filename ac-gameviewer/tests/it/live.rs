//! Watching a recording while it is being written.

use ac_gameviewer::Start;
use std::{fs, io::Write};

use egui::Key;

use crate::support::{Folder, Window};

/// `unseen.csv` has this many rows.
const ROWS: usize = 9;

fn play_on(folder: &Folder, text: &str) {
    let mut file = fs::File::options().append(true).open(folder.path("unseen.csv")).unwrap();
    file.write_all(text.as_bytes()).unwrap();
}

fn await_row(window: &mut Window, row: usize) {
    window.until(|window| window.app().row() == Some(row));
    window.settle();
}

#[test]
fn it_follows_new_rows_holds_a_moment_and_returns_to_now() {
    let folder = Folder::example();
    let mut window = folder.open("unseen.csv");
    play_on(&folder, "9,0,10,stand,false,taunt\n9,0,90,stand,fal");
    await_row(&mut window, ROWS);
    window.shows("taunt");

    window.press(Key::Space);
    play_on(&folder, "se,forward\n9,0,40,stand,false,jab\n");
    let decisions = |window: &Window| window.app().diagnosis().unwrap().score.decisions;
    let before = ac_core::import::Table::read(
        &ac_core::import::Log::file(folder.path("unseen.csv")),
        &folder.knowledge().profile().recording.form,
    )
    .unwrap()
    .script(folder.knowledge().profile());
    let all = before.unwrap().moments.len();
    window.until(|window| decisions(window) == all);
    assert_eq!(window.row(), ROWS);
    window.click_containing("Back to now");
    assert_eq!(window.row(), ROWS + 2);
    play_on(&folder, "9,0,10,stand,false,hook\n");
    await_row(&mut window, ROWS + 3);
}

#[test]
fn a_row_asked_for_stays_in_view_and_its_bookmark_outlasts_the_growth() {
    let folder = Folder::example();
    let start = Start {
        knowledge: Some(folder.path("alice.ac")),
        recording: Some(folder.path("unseen.csv")),
        row: Some(0),
        ..Start::default()
    };
    let mut window = folder.window(start);
    window.press(Key::M);
    play_on(&folder, "9,0,10,stand,false,taunt\n");
    window.until(|window| window.has("Back to now"));
    assert_eq!(window.row(), 0);
    drop(window);
    play_on(&folder, "9,0,10,stand,false,jab\n");
    folder.open("unseen.csv").shows("Bookmarked");
}

#[test]
fn it_waits_for_a_file_and_keeps_the_rows_before_a_bad_one() {
    let folder = Folder::example();
    let text = folder.read("unseen.csv");
    fs::remove_file(folder.path("unseen.csv")).unwrap();
    let mut window = folder.open("unseen.csv");
    assert_eq!(window.app().row(), None);
    ac_core::files::write_atomically(folder.path("unseen.csv"), &text).unwrap();
    await_row(&mut window, 0);
    play_on(&folder, "9,0,far,stand,false,jab\n");
    window.until(|window| window.has("cannot be read as it is now"));
    window.shows("line 11");
    fs::write(folder.path("unseen.csv"), text + "9,0,10,stand,false,jab\n").unwrap();
    await_row(&mut window, ROWS);
    assert!(!window.has("cannot be read"));
}
