//! Nothing that exists is lost or damaged by a write.

use std::{fs, path::Path, process::Stdio};

use crate::support::{Folder, long_recording};

#[test]
fn an_input_is_never_replaced() {
    let folder = Folder::example();
    folder.write("logs/bout.csv", folder.bytes("unseen.csv"));
    folder.write("edits.toml", "[[edit]]\nremove = 'action = jab'\n");
    for (line, file) in [
        ("learn alice.csv --profile profile.toml --force -o ./alice.csv", "alice.csv"),
        ("learn alice.csv --profile profile.toml -o profile.toml", "profile.toml"),
        ("learn logs --profile profile.toml -o logs/bout.csv", "logs/bout.csv"),
        ("apply alice.ac edits.toml -o edits.toml", "edits.toml"),
        ("export alice.ac --format dot -o alice.ac", "alice.ac"),
        ("compare alice.csv unseen.csv --profile profile.toml -o unseen.csv", "unseen.csv"),
    ] {
        let before = folder.bytes(file);
        folder.fails(line, &[file, "also an input"]);
        assert_eq!(folder.bytes(file), before);
    }
}

#[test]
fn a_file_of_another_kind_is_replaced_only_by_force() {
    let folder = Folder::example();
    let before = folder.bytes("unseen.csv");
    for line in [
        "learn -o unseen.csv alice.csv --profile profile.toml",
        "merge alice.ac -o unseen.csv",
        "prune alice.ac --min-count 2 -o unseen.csv",
        "export alice.ac -o unseen.csv",
    ] {
        folder.fails(line, &["unseen.csv", "--force"]);
        assert_eq!(folder.bytes("unseen.csv"), before);
    }
    folder.ok("export alice.ac -o unseen.csv --force");
    assert_ne!(folder.bytes("unseen.csv"), before);
}

#[test]
fn an_earlier_output_is_replaced() {
    let folder = Folder::example();
    for line in
        ["export alice.ac -o graph.csv", "export alice.ac -o graph.json", "merge alice.ac -o alice.kb"]
    {
        assert_eq!(folder.ok(line), folder.ok(line));
    }
    folder.ok("prune alice.ac --where 'action = jab' -o alice.ac");
    assert_eq!(folder.json("info alice.ac")["steps"], 6);
}

#[test]
fn an_output_needs_a_folder() {
    Folder::example().fails("merge alice.ac -o nowhere/new.ac", &["nowhere/new.ac", "no folder"]);
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_disk_is_an_error() {
    let folder = Folder::example();
    for line in ["merge alice.ac -o /dev/full", "export alice.ac --format csv -o /dev/full"] {
        folder.fails(line, &["/dev/full", "No space left"]);
    }
    let output =
        folder.command("info alice.ac").stdout(fs::File::create("/dev/full").unwrap()).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
}

#[test]
#[cfg(unix)]
fn a_write_that_fails_half_way_leaves_the_old_file() {
    let folder = Folder::example();
    folder.write("long.csv", long_recording(5000));
    let (old, files) = (folder.bytes("alice.ac"), fs::read_dir(folder.path("")).unwrap().count());
    let limited = "trap '' XFSZ; ulimit -f 8; exec \"$0\" learn long.csv --profile profile.toml -o alice.ac";
    let mut shell = std::process::Command::new("sh");
    let output =
        shell.args(["-c", limited, env!("CARGO_BIN_EXE_ac-processor")]).current_dir(folder.path("")).output();
    let output = output.unwrap();
    assert_eq!(output.status.code(), Some(1));
    crate::support::assert_mentions(&String::from_utf8_lossy(&output.stderr), &["alice.ac: cannot write"]);
    assert_eq!(folder.bytes("alice.ac"), old);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), files);
}

#[test]
fn killing_the_program_during_a_save_leaves_the_old_or_the_new_file() {
    let folder = Folder::example();
    folder.write("long.csv", long_recording(60_000));
    folder.ok("learn long.csv --profile profile.toml -o long.ac");
    let (old, new) = (folder.bytes("alice.ac"), folder.bytes("long.ac"));
    let mut caught_saving = 0;
    for round in 0..200 {
        let (place, file) = (folder.path(&format!("{round}")), format!("{round}/out.ac"));
        folder.write(&file, &old);
        let mut child =
            folder.command(&format!("merge long.ac -o {file}")).stdout(Stdio::null()).spawn().unwrap();
        // A save shows as a draft, or else as a change in the first.
        let is_old = || fs::metadata(folder.path(&file)).is_ok_and(|now| now.len() == old.len() as u64);
        while !has_draft(&place) && is_old() && child.try_wait().unwrap().is_none() {}
        child.kill().unwrap();
        child.wait().unwrap();
        assert!([&old, &new].contains(&&folder.bytes(&file)), "round {round} damaged the file");
        caught_saving += usize::from(has_draft(&place));
        if caught_saving == 3 {
            break;
        }
    }
    assert!(caught_saving > 0, "the program was never caught in a save");
}

#[test]
fn a_save_outlasts_a_program_that_is_reading_the_file() {
    let folder = Folder::example();
    let reader = fs::File::open(folder.path("alice.ac")).unwrap();
    let mut command = folder.command("prune alice.ac --where 'action = jab' -o alice.ac");
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    // Where a file that is open cannot be replaced, the draft waits beside it.
    while child.try_wait().unwrap().is_none() && !has_draft(&folder.path("")) {}
    std::thread::sleep(std::time::Duration::from_millis(300));
    drop(reader);
    assert!(child.wait().unwrap().success());
    assert_eq!(folder.json("info alice.ac")["steps"], 6);
}

#[test]
#[cfg(windows)]
fn a_file_that_another_program_never_lets_go_is_left_whole() {
    use std::os::windows::fs::OpenOptionsExt;
    let folder = Folder::example();
    let (old, files) = (folder.bytes("alice.ac"), fs::read_dir(folder.path("")).unwrap().count());
    // Others may read it, or read and write it, but not delete it.
    for sharing in [1, 3] {
        let _reader =
            fs::File::options().read(true).share_mode(sharing).open(folder.path("alice.ac")).unwrap();
        folder.fails(
            "prune alice.ac --where 'action = jab' -o alice.ac",
            &["alice.ac", "another program has it open"],
        );
        assert_eq!(folder.bytes("alice.ac"), old);
        assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), files);
    }
}

fn has_draft(folder: &Path) -> bool {
    fs::read_dir(folder)
        .unwrap()
        .flatten()
        .any(|entry| entry.file_name().to_string_lossy().starts_with(".ac-draft-"))
}

#[test]
fn programs_that_change_one_file_at_once_all_have_their_way() {
    let folder = Folder::example();
    folder.write("long.csv", long_recording(21_000));
    folder.ok("learn long.csv --profile profile.toml -o long.ac");
    let mut children = Vec::new();
    for action in 0..6 {
        let line = format!("prune long.ac --where 'action = move{action}' -o long.ac");
        children.push(folder.command(&line).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
    }
    for mut child in children {
        assert!(child.wait().unwrap().success());
    }
    assert_eq!(folder.json("info long.ac")["actions"], serde_json::json!({ "move6": 3000 }));
}

#[test]
#[cfg(unix)]
fn saving_keeps_the_owner_and_respects_the_files_permissions() {
    use std::os::unix::{
        fs::{MetadataExt, PermissionsExt, chown},
        process::CommandExt,
    };
    let folder = Folder::example();
    let (file, line) = (folder.path("alice.ac"), "prune alice.ac --where 'action = jab' -o alice.ac");
    let set_mode =
        |name, mode| fs::set_permissions(folder.path(name), fs::Permissions::from_mode(mode)).unwrap();
    let owner = || fs::metadata(&file).map(|file| (file.uid(), file.gid(), file.mode() & 0o777)).unwrap();
    // Only an administrator can give the file away, or run the program as someone else.
    let is_root = chown(&file, Some(1234), Some(5678)).is_ok();
    set_mode("alice.ac", 0o664);
    let before = owner();
    folder.ok(line);
    assert_eq!(owner(), before);

    // The folder may be written, and so may the file, but not by this user.
    let mut command = folder.command("prune alice.ac --where 'action = hook' -o alice.ac");
    if is_root {
        set_mode("", 0o777);
        // Copied by another process, since a file that this one had open for writing might not start.
        let copy =
            std::process::Command::new("cp").arg(command.get_program()).arg(folder.path("program")).status();
        assert!(copy.unwrap().success());
        let arguments: Vec<_> = command.get_args().map(ToOwned::to_owned).collect();
        command = std::process::Command::new(folder.path("program"));
        command.args(arguments).current_dir(folder.path("")).uid(4321).gid(4321);
    } else {
        set_mode("alice.ac", 0o464);
    }
    let (old, output) = (folder.bytes("alice.ac"), command.output().unwrap());
    crate::support::assert_mentions(&String::from_utf8_lossy(&output.stderr), &["alice.ac: cannot write"]);
    assert_eq!((output.status.code(), folder.bytes("alice.ac")), (Some(1), old));
}
