//! `init` and `tune`, the tutorial that uses them, and real recordings.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde_json::json;

use crate::support::{Folder, assert_holds, assert_mentions, real_play};

fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).parent().unwrap()
}

fn tutorial_folder() -> Folder {
    let folder = Folder::empty();
    for name in ["monday.csv", "tuesday.csv"] {
        folder.write(name, fs::read(repository().join("docs/tutorial").join(name)).unwrap());
    }
    folder
}

fn agreement(folder: &Folder, knowledge: &str, logs: &str) -> f64 {
    folder.json(&format!("evaluate {knowledge} {logs}"))["agreement"].as_f64().unwrap()
}

#[test]
fn the_tutorial_runs_and_prints_what_it_shows() {
    let folder = tutorial_folder();
    let page = fs::read_to_string(repository().join("docs/tutorial.md")).unwrap().replace("\r\n", "\n");
    let mut commands = 0;
    for (language, block) in page.split("```").skip(1).step_by(2).filter_map(|block| block.split_once('\n')) {
        match language {
            "toml" => folder.write("expectations.toml", block),
            "csv" => assert!(folder.text("monday.csv").replace("\r\n", "\n").starts_with(block)),
            _ => {
                for (command, shown) in
                    block.split("$ ac-processor ").skip(1).filter_map(|run| run.split_once('\n'))
                {
                    let shown: Vec<&str> = shown.lines().map(|line| line.trim_end_matches('…')).collect();
                    assert_mentions(&folder.ok(command), &shown);
                    commands += 1;
                }
            }
        }
    }
    assert_eq!(commands, page.matches("\n$ ").count());
    let report = folder.json("tune monday.csv --profile keeper.toml -o again.toml");
    assert!(report["after"]["log_loss"].as_f64() < report["before"]["log_loss"].as_f64());
}

#[test]
fn init_takes_what_it_is_told() {
    let folder = Folder::empty();
    folder.write(
        "log.csv",
        "lap\tx\ta\tb\twho\n1\t1,500\t1\t0\tann\n1\t2,250\t0\t1\tann\n2\t3,125\t1\t1\tbob\n",
    );
    let line = "init log.csv --buttons A,b --rows frames --take lap -o p.toml";
    folder.fails(line, &["log.csv: line 2", "1500 or 1.5", "--set"]);
    let report = folder.json(&format!("{line} --set decimal=, --set trainer=who"));
    assert_holds(
        &report,
        &json!({"buttons": ["A", "b"], "rows": "frames", "take": ["lap"], "quantities": ["x"]}),
    );
    assert_holds(
        &folder.json("learn log.csv --profile p.toml -o k.ac"),
        &json!({"trainers": {"ann": 2, "bob": 1}}),
    );
    folder.fails("init log.csv --set decimal=, --action whoo -o q.toml", &["log.csv", "`whoo`", "`who`"]);
    folder.fails(
        "init log.csv --set decimal=, --action a --take lop -o q.toml",
        &["log.csv", "`lop`", "`lap`"],
    );
    folder.fails("init log.csv --set decimal=, --set dely=2 -o q.toml", &["`dely`", "`delay`"]);
    folder.run("init log.csv --action a --buttons b -o q.toml", 2);
    assert!(!folder.path("q.toml").exists());
}

#[test]
fn no_log_or_profile_is_lost_to_an_output() {
    let folder = tutorial_folder();
    folder.fails("init monday.csv -o monday.csv", &["also an input"]);
    folder.fails("init monday.csv -o tuesday.csv", &["not a profile"]);
    folder.ok("init tuesday.csv -o p.toml");
    let edited = folder.text("p.toml") + "# Mine.\n";
    folder.write("p.toml", &edited);
    assert_holds(&folder.json("init tuesday.csv -o p.toml"), &json!({"backup": "p.toml.bak"}));
    let report = folder.json("tune monday.csv --profile p.toml --effort 0.01 -o p.toml");
    assert_holds(&report, &json!({"backup": "p.toml.2.bak", "held_out": "takes"}));
    assert_eq!(folder.text("p.toml.bak"), edited);
}

#[test]
fn tune_reports_what_evaluate_finds() {
    let folder = Folder::empty();
    let text = tutorial_folder().text("monday.csv");
    let lines: Vec<&str> = text.lines().collect();
    for (number, rows) in lines[1..].chunks(500).enumerate() {
        folder.write(&format!("logs/{number}.csv"), format!("{}\n{}\n", lines[0], rows.join("\n")));
    }
    folder.ok("init logs -o before.toml");
    let report = folder.json("tune logs --profile before.toml --effort 0.02 -o after.toml");
    for when in ["before", "after"] {
        folder.ok(&format!("learn logs --profile {when}.toml -o {when}.ac"));
        assert_holds(&report[when], &json!({"agreement": agreement(&folder, &format!("{when}.ac"), "logs")}));
    }
    assert!(report["baseline"]["agreement"].as_f64() < report["before"]["agreement"].as_f64());
}

/// The files of one set of real recordings whose names begin with `start` and hold `part`, by name.
fn real_logs(set: &str, start: &str, part: &str) -> Vec<String> {
    let files = fs::read_dir(real_play(set)).unwrap().map(|file| file.unwrap().path());
    let is_wanted = |path: &PathBuf| {
        path.file_name().unwrap().to_str().is_some_and(|n| n.starts_with(start) && n.contains(part))
    };
    let mut names: Vec<String> =
        files.filter(is_wanted).map(|path| format!("'{}'", path.display())).collect();
    names.sort();
    names
}

#[test]
#[ignore = "needs AC_REAL_PLAY"]
fn every_real_recording_goes_through_init_and_learn() {
    let (folder, sets) = (Folder::empty(), ["melee/games", "badminton/games", "as-saved"]);
    let logs: Vec<String> = sets.iter().flat_map(|set| real_logs(set, "", ".csv")).collect();
    assert_eq!(logs.len(), 136);
    for log in logs {
        let draft = folder.json(&format!("init {log} -o p.toml"));
        let learned = folder.json(&format!("learn {log} --profile p.toml -o k.ac"));
        assert_eq!(learned["rows"], learned["used"], "{log}");
        let expected = match () {
            () if log.contains("melee") => json!({"action": "action", "rows": "frames"}),
            () if log.contains("badminton") => json!({"action": "action", "rows": "decisions"}),
            () if log.contains("pong") => json!({"action": "label"}),
            () => json!({"action": null, "rows": "frames"}),
        };
        assert_holds(&draft, &expected);
        assert!(
            !draft["quantities"].to_string().contains("_state\"")
                && !folder.text("p.toml").contains("\"player2"),
            "{log}"
        );
        fs::remove_file(folder.path("p.toml")).unwrap();
    }
}

#[test]
#[ignore = "needs AC_REAL_PLAY"]
fn init_and_tune_reach_their_marks_on_real_recordings_that_they_never_saw() {
    let splits = [
        ("melee", "p01", "falco.csv", 5, "frames", 0.60, 1.31),
        ("badminton", "b01", "", 3, "decisions", 0.34, 1.62),
        ("badminton", "b02", "", 3, "decisions", 0.496, 1.36),
    ];
    for (game, player, part, held_out, rows, agreement, log_loss) in splits {
        let (folder, logs) = (Folder::empty(), real_logs(&format!("{game}/games"), player, part));
        let (training, test) = logs.split_at(logs.len() - held_out);
        let training = training.join(" ");
        folder.ok(&format!("init {training} --rows {rows} -o draft.toml"));
        folder.ok(&format!("tune {training} --profile draft.toml -o tuned.toml"));
        folder.ok(&format!("learn {training} --profile tuned.toml -o k.ac"));
        let report = folder.json(&format!("evaluate k.ac {} --no-curve", test.join(" ")));
        let reached = ["agreement", "log_loss"].map(|figure| report[figure].as_f64().unwrap());
        assert!(reached[0] > agreement && reached[1] <= log_loss, "{player}: {reached:?}");
    }
}
