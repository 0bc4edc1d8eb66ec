use std::{
    fs,
    io::Read,
    path::Path,
    process::{Command, Stdio},
};

use ac_core::{
    Index, Progress, Replay,
    import::{Log, Table},
    trial::{self, Entrant, Trial},
};
use ac_samples::boxing::{self, Boxer, Pairing};
use serde_json::Value;
use tempfile::tempdir;

fn command(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_ac-boxing"));
    command.args(arguments.split_whitespace()).current_dir(folder);
    command
}

/// The exit status, the standard output and the standard error.
fn run(folder: &Path, arguments: &str) -> (i32, String, String) {
    let output = command(folder, arguments).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn printed(folder: &Path, arguments: &str) -> String {
    let (status, out, errors) = run(folder, arguments);
    assert_eq!(status, 0, "{arguments}: {errors}");
    out
}

#[test]
fn profile_prints_either_profile() {
    assert_eq!(printed(Path::new("."), "profile"), boxing::PROFILE);
    assert_eq!(printed(Path::new("."), "profile --exact-chain"), boxing::PROFILE_EXACT_CHAIN);
}

#[test]
fn record_writes_a_row_a_frame_and_numbers_the_bouts() {
    let folder = tempdir().unwrap();
    printed(folder.path(), "record --boxer null --minutes 1.5 --seed 3 -o null.csv");
    let text = fs::read_to_string(folder.path().join("null.csv")).unwrap();
    assert_eq!(text.lines().count(), 1 + 5400);
    assert!(text.starts_with("bout,frame,clock,action,"));
    assert!(text.lines().last().unwrap().starts_with("2,5399,"));
    assert_eq!(printed(folder.path(), "record --boxer null --minutes 1.5 --seed 3 -o -"), text);
}

#[test]
fn record_replaces_a_recording_only_if_forced_or_if_nothing_is_lost() {
    let folder = tempdir().unwrap();
    let record = |more: &str| run(folder.path(), &format!("record --boxer weak -o bout.csv {more}"));
    let bout = || fs::read(folder.path().join("bout.csv")).unwrap();
    for same_or_longer in ["--minutes 0.1", "--minutes 0.1", "--minutes 0.2"] {
        assert_eq!(record(same_or_longer).0, 0);
    }
    let old = bout();
    for other in ["--minutes 0.1", "--minutes 0.2 --seed 2"] {
        let (status, _, errors) = record(other);
        assert!(status == 1 && errors.contains("bout.csv: ") && errors.contains("--force"), "{errors}");
        assert!(bout() == old);
    }
    assert_eq!(record("--minutes 0.1 --force").0, 0);
    assert!(bout().len() < old.len());
}

#[test]
fn record_refuses_a_name_that_promises_gzip() {
    let folder = tempdir().unwrap();
    let (status, _, errors) = run(folder.path(), "record --boxer weak --minutes 0.1 -o bout.csv.gz");
    assert!(status == 1 && errors.contains("not compressed"), "{errors}");
    assert!(!folder.path().join("bout.csv.gz").exists());
}

#[test]
fn a_knowledge_file_boxes_in_either_corner_and_is_never_overwritten() {
    let folder = tempdir().unwrap();
    let knowledge = Pairing::new(Boxer::Best, 1).learn(3.0, &boxing::profile()).unwrap();
    knowledge.save(folder.path().join("best.ac")).unwrap();
    let tally = |arguments| serde_json::from_str::<Value>(&printed(folder.path(), arguments)).unwrap();
    let won = tally("match --boxer best.ac --opponent weak --matches 3 --seed 1 --json");
    assert_eq!((&won["wins"], &won["losses"]), (&3.into(), &0.into()));
    assert!(won["seconds_to_win"]["median"].as_f64().unwrap() > 10.0 && won["seconds_to_lose"].is_null());
    assert_eq!(tally("match --boxer weak --opponent best.ac --matches 3 --json")["losses"], 3);

    let recording = printed(folder.path(), "record --boxer best.ac --minutes 0.1 -o -");
    assert!(
        ["ac_choice", "ac_level", "ac_seed"].iter().all(|mark| recording
            .lines()
            .next()
            .unwrap()
            .contains(mark))
    );
    assert_eq!(run(folder.path(), "record --boxer best.ac -o best.ac").0, 1);
    assert_eq!(fs::read(folder.path().join("best.ac")).unwrap(), knowledge.to_bytes());
}

#[test]
fn mistakes_are_named() {
    let folder = tempdir().unwrap();
    fs::write(folder.path().join("notes.ac"), "not knowledge").unwrap();
    let mistakes = [
        ("match --boxer bset", 1, "did you mean `best`?"),
        ("match --boxer gone.ac", 1, "gone.ac: cannot read"),
        ("match --boxer weak --opponent notes.ac", 1, "notes.ac: "),
        ("--opponent bset", 1, "did you mean `best`?"),
        ("match --boxer weak --matches 0", 2, "--matches"),
        ("record --boxer weak --minutes 0 -o x.csv", 2, "more than 0"),
        ("record --boxer weak --minutes NaN -o x.csv", 2, "more than 0"),
        ("record --boxer weak -o nowhere/x.csv", 1, "nowhere/x.csv: cannot write"),
    ];
    for (arguments, expected, message) in mistakes {
        let (status, out, errors) = run(folder.path(), arguments);
        assert!(
            status == expected && out.is_empty() && errors.contains(message),
            "{arguments}: {status} {errors}"
        );
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let mut record = command(Path::new("."), "record --boxer weak -o -");
    let mut child = record.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdout.take().unwrap().read_exact(&mut [0; 10]).unwrap();
    let output = child.wait_with_output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_the_window_points_to_the_commands() {
    let folder = tempdir().unwrap();
    let mut window = command(folder.path(), "--folder .");
    let output = window
        .env_remove("DISPLAY")
        .env_remove("WAYLAND_DISPLAY")
        .env_remove("WAYLAND_SOCKET")
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("ac-boxing --help"));
}

#[test]
#[ignore = "needs half a minute"]
fn experiment_prints_its_tables_and_draws_its_plot() {
    let folder = tempdir().unwrap();
    let tables = printed(folder.path(), "experiment --seed 1 --minutes 1 --matches 2");
    for part in [
        "| best agent ",
        "won 7 of 10",
        "| 20 (wait) ",
        "| without filters ",
        "Keeps everything",
        "| rewarded ",
    ] {
        assert!(tables.contains(part), "no {part} in {tables}");
    }
    assert!(
        fs::read_to_string(folder.path().join("boxing-similarity.svg")).unwrap().contains("weak (scripted)")
    );
}

#[test]
fn match_scores_the_margin_of_health_and_records_what_it_played() {
    let folder = tempdir().unwrap();
    let knowledge = Pairing::new(Boxer::Best, 1).learn(2.0, &boxing::profile()).unwrap();
    knowledge.save(folder.path().join("best.ac")).unwrap();
    let report = |arguments: &str| -> Value {
        serde_json::from_str(&printed(folder.path(), &format!("match --json {arguments}"))).unwrap()
    };
    let (null, weak) = (report("--boxer null --matches 2"), report("--boxer weak --matches 2"));
    assert_eq!(null["score"], -100.0);
    assert!(weak["score"].as_f64().unwrap() > -100.0, "{weak}");

    let played = report("--boxer best.ac --matches 2 --record two.csv");
    let script = Table::read(&Log::file(folder.path().join("two.csv")), &knowledge.profile().recording.form)
        .unwrap()
        .script(knowledge.profile())
        .unwrap();
    let seconds: f64 =
        played["matches"].as_array().unwrap().iter().map(|it| it["seconds"].as_f64().unwrap()).sum();
    assert_eq!((script.rows as f64, script.moments.last().unwrap().take), ((seconds * 60.0).round(), 1));
    let replay = Replay::new(&Index::new(&knowledge), &script, false);
    for (moment, decision) in script.moments.iter().zip(&replay.decisions) {
        assert!(moment.request.as_ref().is_none_or(|request| request.choice == decision.drawn), "{moment:?}");
    }

    let settings = trial::Settings { runs: 1, ..trial::Settings::default() };
    let entrants = [Entrant { name: "best".into(), knowledge: knowledge.clone(), file: None }];
    let built_in = Trial::run(&boxing::Ring, &entrants, &settings, &Progress::default()).unwrap();
    let by_command = report("--boxer best.ac --matches 1")["score"].as_f64().unwrap();
    assert!((by_command - built_in.outcomes[0].mean).abs() < 1e-9);
}
