//! Bad input ends with status 1, and a message with the file, the place and the cause.

use crate::support::Folder;

#[test]
fn a_recording_that_does_not_fit_the_profile() {
    let folder = Folder::example();
    folder.vary("alice.csv", "opp_pose", "opp_poze", "column.csv");
    folder.vary("alice.csv", "1,40,80", "1,forty,80", "text.csv");
    for command in
        ["learn {} --profile profile.toml -o new.ac", "explain alice.ac {}", "evaluate alice.ac {}"]
    {
        folder.fails(&command.replace("{}", "column.csv"), &["column.csv", "opp_pose"]);
        folder.fails(&command.replace("{}", "text.csv"), &["text.csv", "line 4", "self_x", "forty"]);
        folder.fails(&command.replace("{}", "absent.csv"), &["absent.csv"]);
    }
    assert!(!folder.path("new.ac").exists());
}

#[test]
fn a_recording_without_steps() {
    let folder = Folder::example();
    folder.write("header.csv", "round,self_x,opp_x,opp_pose,on_ropes,move\n");
    for line in ["learn header.csv --profile profile.toml -o alice.ac", "evaluate alice.ac header.csv"] {
        folder.fails(line, &["header.csv"]);
    }
    assert_eq!(folder.json("info alice.ac")["steps"], 9);
}

#[test]
fn typos_get_a_suggestion() {
    let folder = Folder::example();
    folder.vary("profile.toml", "cuts =", "cutz =", "typo.toml");
    folder.fails("learn alice.csv --profile typo.toml -o new.ac", &["typo.toml", "line 11", "`cuts`"]);
    folder.fails("prune alice.ac --where 'distnce = far' --dry-run", &["--where", "`distance`"]);
    folder.fails("export alice.ac --level spacng -o -", &["--level", "`spacing`"]);
    folder.fails("generalize alice.ac --drop on_rope -o new.ac", &["--drop", "`on_ropes`"]);
    folder.fails("export alice.ac -o graph.png", &["graph.png", ".svg"]);
    folder.write("edits.toml", "[[edit]]\nremove = 'actoin = jab'\n");
    folder.fails("apply alice.ac edits.toml -o new.ac", &["edits.toml", "edit 1", "`action`"]);
}

#[test]
fn a_damaged_truncated_or_foreign_knowledge_file() {
    let folder = Folder::example();
    let mut bytes = folder.bytes("alice.ac");
    folder.write("short.ac", &bytes[..bytes.len() / 2]);
    *bytes.last_mut().unwrap() ^= 1;
    folder.write("flipped.ac", bytes);
    for (file, cause) in
        [("short.ac", "truncated"), ("flipped.ac", "damaged"), ("alice.csv", "not a knowledge file")]
    {
        for command in
            ["info {}", "merge alice.ac {} -o new.ac", "export {} -o -", "explain {} unseen.csv --json"]
        {
            folder.fails(&command.replace("{}", file), &[file, cause]);
        }
    }
}

#[test]
fn a_newer_knowledge_file() {
    let folder = Folder::example();
    let mut bytes = folder.bytes("alice.ac");
    // The format's version follows the eight bytes of the signature.
    bytes[8] = 99;
    folder.write("future.ac", bytes);
    folder.fails("info future.ac", &["future.ac", "99", "newer"]);
}

#[test]
fn a_profile_or_edits_in_an_unknown_encoding() {
    let folder = Folder::example();
    folder.write("old.toml", [b"# \x83h\x83\x93\n", &folder.bytes("profile.toml")[..]].concat());
    folder.write("edits.toml", b"[[edit]]\nremove = 'action = \x83h'\n");
    let (_, warnings) = folder.run("learn alice.csv --profile old.toml --edits edits.toml -o new.ac", 0);
    crate::support::assert_mentions(
        &warnings,
        &["old.toml: the text is not UTF-8", "edits.toml: the text is not"],
    );
}
