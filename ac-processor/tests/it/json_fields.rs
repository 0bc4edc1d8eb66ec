//! The commands and flags, and the fields of their JSON. `json_fields.txt` lists each command, and under it
//! `path:type` for each field, where `*` stands for every element or value.

use std::{fs, path::Path, process::Command};

use serde_json::Value;

/// A `*` needs at least one element, and `null` passes only as `any`, so that a field cannot vanish unnoticed.
fn has_field(value: &Value, path: &[&str], kind: &str) -> bool {
    let all =
        |items: Vec<&Value>, rest| !items.is_empty() && items.iter().all(|item| has_field(item, rest, kind));
    match (value, path) {
        (Value::Array(list), ["*", rest @ ..]) => all(list.iter().collect(), rest),
        (Value::Object(map), ["*", rest @ ..]) => all(map.values().collect(), rest),
        (Value::Object(map), [key, rest @ ..]) => {
            map.get(*key).is_some_and(|item| has_field(item, rest, kind))
        }
        (_, [_, ..]) => false,
        (_, []) if kind == "any" => true,
        (Value::Null, []) => false,
        (Value::Bool(_), []) => kind == "bool",
        (Value::Number(_), []) => kind == "number",
        (Value::String(_), []) => kind == "text",
        (Value::Array(_), []) => kind == "list",
        (Value::Object(_), []) => kind == "object",
    }
}

#[test]
fn every_command_takes_its_flags_and_gives_its_fields() {
    let (folder, project) = (tempfile::tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")).join(".."));
    for (source, names) in [
        ("ac-core/tests/formats/1", &["log.csv", "profile.toml", "edits.toml", "knowledge.ac"][..]),
        ("docs/tutorial", &["monday.csv", "tuesday.csv"]),
    ] {
        for name in names {
            fs::copy(project.join(source).join(name), folder.path().join(name)).unwrap();
        }
    }
    let failing = "recordings = ['log.csv']\ninclude_self = true\n[[expect]]\nchoose = 'action = taunt'";
    fs::write(folder.path().join("expect.toml"), failing).unwrap();
    let mut lacking = Vec::new();
    for entry in include_str!("json_fields.txt").split("\n\n") {
        let (line, fields) = entry.split_once('\n').unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_ac-processor"));
        let output = command.current_dir(&folder).arg("--json").args(line.split(' ')).output().unwrap();
        let errors = String::from_utf8_lossy(&output.stderr);
        assert_eq!(output.status.code(), Some(line.starts_with("check").into()), "{line}: {errors}");
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        for field in fields.split_whitespace() {
            let (path, kind) = field.split_once(':').unwrap();
            if !has_field(&report, &Vec::from_iter(path.split('.')), kind) {
                lacking.push(format!("{line}: {field}"));
            }
        }
    }
    assert!(lacking.is_empty(), "{lacking:#?}");
}
