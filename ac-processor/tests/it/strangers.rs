//! Logs as strangers write them: `init` is right or it asks, and nothing is misread in silence.

use std::{fs, path::Path};

use serde_json::{Value, json};

use crate::support::{Folder, assert_holds, assert_mentions};

/// A folder with the files of one of `tests/cases`.
pub(crate) fn case(name: &str) -> Folder {
    fn copy(from: &Path, to: &Path) {
        fs::create_dir_all(to).unwrap();
        for entry in fs::read_dir(from).unwrap().flatten() {
            match entry.path().is_dir() {
                true => copy(&entry.path(), &to.join(entry.file_name())),
                false => drop(fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
            }
        }
    }
    let folder = Folder::empty();
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/cases").join(name), &folder.path(""));
    folder
}

/// The reports of `init` with these arguments, and of `learn` with its draft.
#[track_caller]
pub(crate) fn draft(folder: &Folder, arguments: &str) -> (Value, Value) {
    let drafted = folder.json(&format!("init {arguments} -o draft.toml"));
    let log = arguments.split(' ').next().unwrap();
    (drafted, folder.json(&format!("learn {log} --profile draft.toml -o k.ac")))
}

/// Checks the roles of a draft's columns, given as `name:role name:role`.
#[track_caller]
fn assert_roles(drafted: &Value, roles: &str) {
    let found = drafted["columns"].as_array().unwrap().iter();
    let found: Vec<String> =
        found.map(|c| format!("{}:{}", c["column"].as_str().unwrap(), c["role"].as_str().unwrap())).collect();
    assert_eq!(found.join(" "), roles);
}

#[track_caller]
pub(crate) fn assert_warns(report: &Value, parts: &[&str]) {
    assert_mentions(&report["warnings"].to_string(), parts);
}

/// The actions of a log's steps, in order.
pub(crate) fn actions(folder: &Folder, log: &str) -> Vec<String> {
    let lines = crate::support::json_lines(&folder.ok(&format!("explain k.ac {log} --json")));
    lines.iter().map(|line| line["action"].as_str().unwrap().to_owned()).collect()
}

/// A number below `sides` that looks random, and is always the same for a row and a column.
fn roll(row: usize, column: usize, sides: usize) -> usize {
    let mixed = ((row * 31 + column + 1) as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    ((mixed ^ mixed >> 29).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 33) as usize % sides
}

/// A folder with a file `log` of 60 rows under `header`.
fn invented(header: &str, row: impl Fn(usize) -> String) -> Folder {
    let folder = Folder::empty();
    folder.write(
        "log",
        header.lines().map(str::to_owned).chain((0..60).map(row)).collect::<Vec<_>>().join("\n") + "\n",
    );
    folder
}

#[test]
fn a_nearly_empty_column_is_not_the_action() {
    let folder = case("wrong-action-guess");
    // Its scripted driver goes by one column alone, which could as well be written after the action.
    folder.fails("init sparse.csv -o draft.toml", &["--attributes bend", "--leave-out bend"]);
    for (log, action) in [("sparse.csv --attributes bend", "steer"), ("events.json", "type.name")] {
        let (drafted, learned) = draft(&folder, log);
        assert_eq!((&drafted["action"], &learned["used"]), (&json!(action), &json!(60)));
    }
}

#[test]
fn in_doubt_init_prints_a_command_for_each_candidate() {
    let folder = invented("x,left_action,right_action", |n| {
        format!("{n}.5,{},{}", roll(n, 0, 3), ["up", "down"][roll(n, 1, 2)])
    });
    let commands =
        ["init log --action right_action --rows decisions -o p.toml", "init log --action left_action"];
    folder.fails("init log --rows decisions -o p.toml", &[commands[0], commands[1], "`up`"]);
    assert!(!folder.path("p.toml").exists());
    folder.ok(commands[0]);
    for (action, fault) in
        [("wait", "it is constant"), ("", "it is empty"), ("m#", "a new value on most rows")]
    {
        let folder = invented("x,action,hand", |n| {
            format!("{n}.5,{},{}", action.replace('#', &n.to_string()), ["l", "r"][roll(n, 0, 2)])
        });
        folder.fails("init log -o p.toml", &[fault, "--action hand"]);
    }
}

#[test]
fn analog_controls_are_axes_and_never_attributes() {
    let folder = case("analog-controls");
    for flags in ["", " --buttons steer,throttle", " --axes steer,throttle"] {
        let (drafted, learned) = draft(&folder, &format!("fractions.csv{flags}"));
        assert_roles(&drafted, "offset:quantity speed:quantity steer:axis throttle:axis");
        assert_eq!(learned["steps"], 150);
    }
    assert_roles(
        &draft(&folder, "fractions.csv --axes steer").0,
        "offset:quantity speed:quantity steer:axis throttle:left_out",
    );
    let (drafted, learned) = draft(&folder, "integers.csv");
    assert_eq!((&drafted["axes"], &learned["steps"]), (&json!(["wheel"]), &json!(150)));
}

#[test]
fn leaks_results_ids_and_clocks_are_left_out() {
    let folder = case("leak");
    assert_roles(&draft(&folder, "subtype.csv").0, "x:quantity kind:left_out action:action");
    let (forced, _) = draft(&folder, "subtype.csv --attributes kind --leave-out x");
    assert_roles(&forced, "x:left_out kind:category action:action");
    assert_warns(&forced, &["`kind` alone gives the action"]);
    let (drafted, _) = draft(&case("id-and-clock-attributes"), "log.csv");
    assert_roles(&drafted, "id:left_out eventSec:left_out x:quantity action:action");
    let folder = invented("x,action,pass_length,reward,next_x,opp_action", |n| {
        let length = if roll(n, 0, 2) == 0 { roll(n, 1, 40).to_string() } else { String::new() };
        let action = if length.is_empty() { "shot" } else { "pass" };
        format!(
            "{},{action},{length},{},{},{}",
            roll(n, 2, 99),
            roll(n, 3, 9),
            roll(n + 1, 2, 99),
            roll(n, 4, 3)
        )
    });
    let roles =
        "x:quantity action:action pass_length:parameter reward:left_out next_x:left_out opp_action:left_out";
    assert_roles(&draft(&folder, "log").0, roles);
}

#[test]
fn a_field_that_the_state_fills_in_is_kept() {
    let folder = invented("has_ball,room,action", |n| match n % 2 {
        0 => format!("1,{}.5,{}", roll(n, 0, 99), ["run", "pass"][n / 2 % 2]),
        _ => format!("0,,{}", ["run", "tackle"][n / 2 % 2]),
    });
    assert_roles(&draft(&folder, "log").0, "has_ball:category room:quantity action:action");
}

#[test]
fn a_column_of_numbers_is_not_dropped_in_silence() {
    let folder = invented("x,action", |n| {
        if n == 7 { "#DIV/0!,1".into() } else { format!("{}.5,{}", roll(n, 0, 99), n % 3) }
    });
    assert_warns(&draft(&folder, "log").0, &["`x` is left out", "`#DIV/0!`", "would be blind"]);
}

#[test]
fn a_state_that_already_shows_its_action_gets_a_warning_until_the_designer_answers() {
    let step = |n: usize| roll(n / 2, 0, 3) as i64 - 1;
    for (moved, is_late) in [(1, true), (0, false)] {
        let folder =
            invented("x,action", |n| format!("{},{}", (0..n + moved).map(step).sum::<i64>(), step(n)));
        assert_eq!(draft(&folder, "log").0["warnings"].to_string().contains("state_after_action"), is_late);
        for answer in [true, false] {
            let drafted = draft(&folder, &format!("log --set state_after_action={answer}")).0;
            assert!(!drafted["warnings"].to_string().contains("state_after_action"), "{drafted}");
        }
    }
}

#[test]
fn takes_end_on_a_flag_restart_with_the_clock_and_may_be_interleaved() {
    let folder = case("done-flag");
    for arguments in ["log.csv", "log.csv --take done"] {
        assert_holds(&draft(&folder, arguments).1, &json!({"takes": 5, "steps": 100}));
    }
    let folder = case("interleaved-sessions");
    for arguments in ["log.csv", "log.csv --take session"] {
        assert_holds(&draft(&folder, arguments).1, &json!({"takes": 2, "trainers": {"default": 60}}));
    }
    let folder = invented("frame,x,action", |n| format!("{},{},{}", n % 20, roll(n, 0, 50), roll(n, 1, 3)));
    assert_holds(&draft(&folder, "log").1, &json!({"takes": 3, "warnings": []}));
    let folder =
        invented("is_first,x,action", |n| format!("{},{},{}", n % 15 == 0, roll(n, 0, 50), roll(n, 1, 3)));
    assert_eq!(draft(&folder, "log").1["takes"], 4);
}

#[test]
fn lines_of_events_start_no_take() {
    let folder = case("event-lines");
    folder.write("p.toml", Folder::example().bytes("profile.toml"));
    assert_holds(&folder.json("learn ev.jsonl --profile p.toml -o k.ac"), &json!({"takes": 1, "used": 60}));
}

#[test]
fn doubtful_rows_get_a_warning_with_their_line() {
    for (name, parts) in
        [("time-backwards", ["line 7", "backwards"]), ("cut-last-action", ["line 4", "`ho`"])]
    {
        assert_warns(&case(name).json("learn log.csv --profile p.toml -o k.ac"), &parts);
    }
    assert_warns(&draft(&case("stray-quotes"), "q.csv").1, &["line 302", "line 403"]);
}

#[test]
fn headers_that_are_absent_short_or_arff() {
    let folder = case("no-header");
    let (drafted, learned) = draft(&folder, "log.csv");
    assert_roles(&drafted, "column_1:quantity column_2:quantity column_3:action");
    assert_eq!(learned["used"], 20);
    assert_roles(
        &draft(&folder, "log.csv --set columns=a,b,action").0,
        "a:quantity b:quantity action:action",
    );
    let (drafted, _) = draft(&case("header-one-short"), "log.csv");
    assert_roles(&drafted, "action:action speed:quantity ray_0:quantity column_4:quantity");
    assert_warns(&drafted, &["`column_4`"]);
    let (drafted, learned) = draft(&case("arff"), "log.arff");
    assert_roles(&drafted, "x:quantity wall:category move:action");
    assert_eq!(learned["used"], 20);
}

#[test]
fn lists_are_parts_rows_or_held_buttons() {
    let folder = case("array-action");
    for arguments in ["rows.jsonl", "rows.jsonl --action action"] {
        assert_roles(
            &draft(&folder, arguments).0,
            "obs.0:quantity obs.1:quantity action.0:action action.1:action",
        );
        assert_eq!(actions(&folder, "rows.jsonl")[..2], ["0+0", "1+1"]);
    }
    assert_holds(&draft(&folder, "parallel.json").1, &json!({"used": 30, "takes": 1}));

    let folder = case("key-list");
    assert_eq!(draft(&folder, "list.jsonl --rows decisions").1["used"], 600);
    let played = actions(&folder, "list.jsonl");
    assert_eq!(
        ["jump+left", "right", "idle"].map(|name| played.iter().filter(|&action| action == name).count()),
        [179, 260, 161]
    );

    let folder = invented("state,action", |n| {
        format!("[{}.5 {}.5],{}", roll(n, 0, 50), roll(n, 1, 50), roll(n, 2, 3))
    });
    assert_roles(&draft(&folder, "log").0, "state:left_out action:action state.0:quantity state.1:quantity");
    let steps: Vec<Value> = (0..6).map(|n| json!({"x": n, "action": roll(n, 0, 2)})).collect();
    let folder = Folder::empty();
    folder.write("log", json!({"episodes": [{"steps": steps}, {"steps": steps}]}).to_string());
    assert_holds(&draft(&folder, "log").1, &json!({"used": 12, "takes": 2}));
}

#[test]
fn an_empty_key_is_idle() {
    let folder = invented("x,key", |n| format!("{},{}", roll(n, 0, 50), ["", "", "up"][n % 3]));
    draft(&folder, "log --rows decisions");
    assert_eq!(actions(&folder, "log")[..3], ["idle", "idle", "up"]);
}

#[test]
fn the_longest_list_holds_the_rows_and_an_absent_field_is_missing() {
    let (drafted, learned) = draft(&case("json-list-hint"), "match.json");
    assert_warns(&drafted, &["longest list, `events`"]);
    assert_eq!(learned["used"], 30);
    let folder = case("sparse-json-field");
    draft(&folder, "a.jsonl --attributes card --rows decisions");
    assert_eq!(folder.json("evaluate k.ac b.jsonl")["decisions"], 20);
    assert_holds(
        &folder.json("learn a.jsonl b.jsonl --profile draft.toml -o k.ac"),
        &json!({"steps": 80, "warnings": []}),
    );
}

#[test]
fn no_guess_damages_a_valid_file() {
    let folder = case("misread");
    for (log, played) in
        [("first-row.csv", "- hook jab"), ("words.tsv", "VERO WAAR FAUX"), ("unnamed.csv", "jab hook")]
    {
        folder.ok(&format!("learn {log} --profile p.toml -o k.ac"));
        assert_eq!(actions(&folder, log).join(" "), played);
    }
    assert_warns(
        &folder.json("learn shift-jis.jsonl --profile p.toml -o k.ac"),
        &["not UTF-8", "`encoding`"],
    );
}

#[test]
fn people_and_actions_may_have_any_name() {
    let folder = invented("trainer,x,move", |n| {
        format!("{},{},{}", ["Nan", "1.0", "missing"][n / 20], roll(n, 0, 50), ["missing", "hit"][n % 2])
    });
    let (_, learned) = draft(&folder, "log");
    assert_holds(&learned, &json!({"used": 60, "trainers": {"Nan": 20, "1": 20, "missing": 20}}));
    for (selector, steps) in
        [("trainer = Nan", 20), ("trainer = 1.0", 20), ("trainer != 1.0", 40), ("action = missing", 30)]
    {
        assert_eq!(
            folder.json(&format!("prune k.ac --where '{selector}' --dry-run"))["removed"],
            steps,
            "{selector}"
        );
    }
}

#[test]
fn a_folder_or_a_prefix_names_each_trainer() {
    let folder = Folder::example();
    for (name, source) in [("logs/ann/day 1/ann_1.csv", "alice.csv"), ("logs/bob/bob2.csv", "unseen.csv")] {
        folder.write(name, folder.bytes(source));
    }
    for arguments in [
        "logs --trainer-from folder",
        "logs/ann logs/bob --trainer-from folder",
        "logs --trainer-from prefix",
    ] {
        let learned = folder.json(&format!("learn {arguments} --profile profile.toml -o k.ac"));
        assert_eq!(learned["trainers"].as_object().unwrap().keys().collect::<Vec<_>>(), ["ann", "bob"]);
        assert_eq!(learned["trainers"]["ann"], 9);
    }
}

#[test]
fn parquet_gives_the_knowledge_that_json_does() {
    let folder = case("parquet");
    assert_eq!(draft(&folder, "log.jsonl").0["action"], "keys");
    for file in ["pyarrow.parquet", "polars.parquet"] {
        folder.write("copy/log.jsonl", folder.bytes(file));
        folder.ok("learn copy/log.jsonl --profile draft.toml -o copy.ac");
        assert!(folder.bytes("copy.ac") == folder.bytes("k.ac"), "{file}");
        folder.write("cut.parquet", &folder.bytes(file)[..300]);
        folder.fails("init cut.parquet -o p.toml", &["cut.parquet", "Parquet"]);
    }
}
