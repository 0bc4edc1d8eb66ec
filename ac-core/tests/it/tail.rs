//! A recording that is read as it grows gives what reading it whole would.

use std::{
    fs::{self, File},
    io::Write,
};

use ac_core::{
    Columns, Index, Profile, Progress, Recorder, Replay, Row,
    import::{self, Log, Table, Tail},
};

const PROFILE: &str = r#"
    recording = { action = "move", take = ["round"] }
    attribute = [{ name = "x", cuts = [3, 6] }, { name = "last", previous = "action" }]
    abstraction = [{ name = "place", attributes = ["x"] }]
    confidence = [{ abstraction = 0, chain = true }, { abstraction = 1 }]
    filter = [{ name = "vary", verdict = "weak", repeats = 3 }]
"#;

fn play(heading: &str, rows: usize, line: fn(usize, usize, &str) -> String) -> String {
    let mut text = heading.to_owned();
    for row in 0..rows {
        text += &line(row / 25, row * row % 11, ["jab", "dück", "hook"][row * row / 7 % 3]);
    }
    text
}

fn csv(round: usize, x: usize, action: &str) -> String {
    format!("{round},{x},{action}\n")
}

#[test]
fn rows_that_arrive_in_any_pieces_give_the_same_decisions() {
    let profile = Profile::parse(PROFILE).unwrap();
    let training = Log::memory("training.csv", play("round,x,move\n", 300, csv).into_bytes());
    let index =
        Index::new(&import::learn(&[training], &profile, None, &Progress::default()).unwrap().knowledge);
    let forms = [
        play("round,x,move\n", 80, csv),
        play("\u{feff}round;x;move\r\n", 80, |round, x, action| format!("{round};{x},5;{action}\r\n")),
        play("", 80, |round, x, action| format!("{{\"round\":{round},\"x\":{x},\"move\":\"{action}\"}}\n")),
    ];
    for text in forms {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        let (start, rest) = text.as_bytes().split_at(text.len() / 3);
        file.write_all(start).unwrap();
        let mut tail = Tail::new(file.path(), &profile);
        let mut grown = tail.read().unwrap();
        let mut replay = Replay::new(&index, &grown.script, false);
        for piece in rest.chunks(7) {
            file.write_all(piece).unwrap();
            grown = tail.read().unwrap();
            assert!(grown.continues, "at row {} of {text}", grown.table.rows);
            replay = replay.extended(&grown.script).unwrap();
        }
        let table = Table::read(&Log::file(file.path()), &profile.recording.form).unwrap();
        let whole = Replay::new(&index, &table.script(&profile).unwrap(), false);
        assert_eq!((grown.table.rows, grown.script.hash), (80, whole.script.hash));
        assert_eq!(grown.table.script(&profile).unwrap().hash, whole.script.hash);
        assert_eq!(replay.decisions, whole.decisions);
        for moment in 0..whole.decisions.len() {
            assert_eq!(format!("{:?}", replay.trace(moment)), format!("{:?}", whole.trace(moment)));
        }
    }
}

#[test]
fn a_row_of_units_and_old_line_ends_give_no_extra_rows() {
    for text in [play("round,x,move\n,(cm),\n", 40, csv), play("round,x,move\n", 40, csv).replace('\n', "\r")]
    {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        let mut tail = Tail::new(file.path(), &Profile::parse(PROFILE).unwrap());
        let mut rows = 0;
        for piece in text.as_bytes().chunks(5) {
            file.write_all(piece).unwrap();
            rows = tail.read().map_or(0, |grown| grown.table.rows);
        }
        assert_eq!(rows, 40);
    }
}

#[test]
fn another_file_in_its_place_is_read_afresh_and_a_bad_row_has_its_line() {
    let file = tempfile::NamedTempFile::new().unwrap();
    fs::write(&file, "round,x,move\n1,2,jab\n").unwrap();
    let mut tail = Tail::new(file.path(), &Profile::parse(PROFILE).unwrap());
    tail.read().unwrap();
    fs::write(&file, "round,x,move\n1,7,hook\n1,8,hook\n").unwrap();
    let grown = tail.read().unwrap();
    assert_eq!((grown.continues, grown.table.rows, &*grown.table.name(0, 2)), (false, 2, "hook"));
    File::options().append(true).open(&file).unwrap().write_all(b"1,far,jab\n").unwrap();
    let error = tail.read().unwrap_err().to_string();
    assert!(error.contains("line 4") && error.contains("far"), "{error}");
}

#[test]
fn a_recorder_hands_each_row_to_its_file_at_once() {
    let folder = tempfile::tempdir().unwrap();
    let (path, mut row) = (folder.path().join("game.csv"), Row::new(&Columns::new(["move"])));
    let mut recorder = Recorder::create(&path, row.columns()).unwrap();
    row.set_text(0, "jab");
    for rows in 1..4 {
        recorder.write(&row).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap().lines().count(), rows + 1);
    }
}
