//! What all the commands have in common.

use std::process::Stdio;

use crate::support::{Folder, assert_mentions, json_lines, long_recording};

#[test]
fn every_command_has_help_with_an_example_and_is_in_the_manual() {
    let folder = Folder::empty();
    let help = folder.ok("--help");
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let commands: Vec<&str> = listed.map_while(|line| line.split_whitespace().next()).collect();
    assert!(commands.len() > 14, "{help}");
    let manual =
        std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/../docs/command-line.md")).unwrap();
    let completions = folder.ok("completions bash");
    for command in commands.into_iter().filter(|command| *command != "help") {
        let help = folder.ok(&format!("{command} --help"));
        assert_mentions(help.split_once("Example").unwrap().1, &[&format!("ac-processor {command} ")]);
        assert_mentions(&manual, &[&format!("`{command} ")]);
        assert_mentions(&completions, &[command]);
    }
}

#[test]
fn wrong_usage_ends_with_status_2() {
    let folder = Folder::example();
    for line in [
        "",
        "lern",
        "learn alice.csv",
        "prune alice.ac -o new.ac",
        "prune alice.ac --min-count 2",
        "prune alice.ac --where 'action = jab' --within 3 --dry-run",
        "generalize alice.ac --level 1 --drop on_ropes -o new.ac",
        "export alice.ac --all --top 3 -o -",
        "export alice.ac --top 0 -o -",
    ] {
        assert_eq!(folder.run(line, 2).0, "");
    }
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let folder = Folder::example();
    folder.write("long.csv", long_recording(3000));
    folder.write("failing.toml", "[[expect]]\nagreement = 1");
    let ends = |line: &str| {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let output = folder.command(line).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        (output.status.code(), String::from_utf8(output.stderr).unwrap())
    };
    for line in [
        "learn long.csv --profile profile.toml -o long.ac",
        "export long.ac -o -",
        "export long.ac --format csv -o -",
        "export long.ac --json -o -",
        "explain alice.ac long.csv",
        "info long.ac --json",
        "completions zsh",
        "--help",
    ] {
        assert_eq!(ends(line), (Some(0), String::new()), "{line}");
    }
    assert_eq!(ends("check alice.ac failing.toml unseen.csv").0, Some(1));
}

#[test]
fn names_cannot_put_control_characters_on_a_terminal() {
    let folder = Folder::example();
    let name = "x\u{1b}[2J\u{7}\u{9b}\u{7f}y";
    folder.write(
        "odd.csv",
        folder.text("alice.csv").replacen("stand,false,jab", &format!("{name},false,{name}"), 1),
    );
    folder.write("expect.toml", "[[expect]]\nname = \"\\u001b[2J\"\nnever = 'action != hook'");
    for line in [
        &format!("learn odd.csv --profile profile.toml --trainer '{name}' -o odd.ac"),
        "info odd.ac",
        "explain odd.ac odd.csv --include-self",
        "explain odd.ac odd.csv --include-self --row 2",
        "evaluate alice.ac odd.csv",
        "diff alice.ac odd.ac odd.csv --include-self",
        "check odd.ac expect.toml unseen.csv",
        "export odd.ac --format dot -o -",
        "export odd.ac --format svg -o -",
        &format!("info '{name}'"),
        &format!("'{name}'"),
    ] {
        for flag in ["", " --json"] {
            let output = folder.command(&format!("{line}{flag}")).output().unwrap();
            let printed = String::from_utf8([output.stdout, output.stderr].concat()).unwrap();
            assert!(
                !printed.is_empty() && !printed.contains(|c: char| c.is_control() && c != '\n'),
                "{printed:?}"
            );
        }
    }
    assert_eq!(json_lines(&folder.ok("explain odd.ac odd.csv --row 2 --json"))[0]["action"], name);
}
