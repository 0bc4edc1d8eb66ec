//! Running the program in a folder of its own.

use std::{
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};

use serde_json::Value;

/// A temporary folder. Command lines are split as a shell would split them.
pub(crate) struct Folder {
    inner: tempfile::TempDir,
    /// Recordings are looked for one folder up, where no other test's may be.
    _outer: tempfile::TempDir,
}

impl Folder {
    pub(crate) fn empty() -> Self {
        let outer = tempfile::tempdir().unwrap();
        Self { inner: tempfile::tempdir_in(&outer).unwrap(), _outer: outer }
    }

    /// With the worked example's files, and `alice.ac` learned from them.
    pub(crate) fn example() -> Self {
        let folder = Self::empty();
        for file in
            fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/example")).unwrap().flatten()
        {
            fs::copy(file.path(), folder.inner.path().join(file.file_name())).unwrap();
        }
        folder.ok("learn alice.csv --profile profile.toml --trainer alice -o alice.ac");
        folder
    }

    /// The example, with `bob.ac` learned from `unseen.csv`, and `both.ac`.
    pub(crate) fn two_trainers() -> Self {
        let folder = Self::example();
        folder.ok("learn unseen.csv --profile profile.toml --trainer bob -o bob.ac");
        folder.ok("merge alice.ac bob.ac -o both.ac");
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.inner.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn bytes(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    pub(crate) fn text(&self, name: &str) -> String {
        String::from_utf8(self.bytes(name)).unwrap()
    }

    /// Writes `copy` as the file `name` with `old`, which it must hold, replaced by `new`.
    pub(crate) fn vary(&self, name: &str, old: &str, new: &str, copy: &str) {
        assert!(self.text(name).contains(old), "{name} has no {old}");
        self.write(copy, self.text(name).replacen(old, new, 1));
    }

    pub(crate) fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_ac-processor"));
        command.current_dir(self.inner.path()).args(shlex::split(line).unwrap());
        command
    }

    /// Standard output and standard error, of a command that must end with `status`.
    #[track_caller]
    pub(crate) fn run(&self, line: &str, status: i32) -> (String, String) {
        let Output { status: ended, stdout, stderr } = self.command(line).output().unwrap();
        let (stdout, stderr) = (String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap());
        assert_eq!(ended.code(), Some(status), "{line}\n{stdout}\n{stderr}");
        (stdout, stderr)
    }

    /// Standard output of a command that must succeed.
    #[track_caller]
    pub(crate) fn ok(&self, line: &str) -> String {
        self.run(line, 0).0
    }

    #[track_caller]
    pub(crate) fn json(&self, line: &str) -> Value {
        serde_json::from_str(&self.ok(&format!("{line} --json"))).unwrap()
    }

    /// Checks that a command fails, prints no result, and has all these `parts` in its message.
    #[track_caller]
    pub(crate) fn fails(&self, line: &str, parts: &[&str]) {
        let (stdout, stderr) = self.run(line, 1);
        assert_eq!(stdout, "");
        assert_mentions(&stderr, parts);
    }
}

#[track_caller]
pub(crate) fn assert_mentions(text: &str, parts: &[&str]) {
    for part in parts {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

/// Checks that `found` has every field of `wanted`, at every depth.
#[track_caller]
pub(crate) fn assert_holds(found: &Value, wanted: &Value) {
    assert!(holds(found, wanted), "{found:#}\ndoes not hold\n{wanted:#}");
}

fn holds(found: &Value, wanted: &Value) -> bool {
    match (found, wanted) {
        (Value::Object(found), Value::Object(wanted)) => {
            wanted.iter().all(|(key, wanted)| found.get(key).is_some_and(|found| holds(found, wanted)))
        }
        (Value::Array(found), Value::Array(wanted)) => {
            found.len() == wanted.len()
                && found.iter().zip(wanted).all(|(found, wanted)| holds(found, wanted))
        }
        (Value::Number(a), Value::Number(b)) => (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() < 1e-4,
        _ => found == wanted,
    }
}

pub(crate) fn json_lines(text: &str) -> Vec<Value> {
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// A recording for the example's profile, in which few situations recur.
pub(crate) fn long_recording(rows: u64) -> String {
    let row = |row: u64| {
        let noise = row.wrapping_mul(row).wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 32;
        format!("{},0,{},pose{},false,move{}\n", row / 500, noise % 90, noise / 90 % 900, row % 7)
    };
    (0..rows)
        .map(row)
        .fold("round,self_x,opp_x,opp_pose,on_ropes,move\n".into(), |all: String, row| all + &row)
}

/// Has Graphviz lay out a DOT file, and returns its SVG.
#[track_caller]
pub(crate) fn graphviz(file: &Path) -> String {
    let output = Command::new("dot").arg("-Tsvg").arg(file).output().expect("Graphviz is not installed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

/// A folder or file among the recordings of real people, which are not part of the repository.
pub(crate) fn real_play(path: &str) -> PathBuf {
    let folder =
        std::env::var_os("AC_REAL_PLAY").expect("AC_REAL_PLAY must name a folder: see docs/figures.md");
    Path::new(&folder).join(path)
}
