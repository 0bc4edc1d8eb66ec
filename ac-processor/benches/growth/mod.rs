//! Synthetic recordings that grow tenfold in one dimension at a time.

use std::{
    fs,
    io::{BufWriter, Write},
    path::Path,
};

use anyhow::Result;

/// What a folder holds: `logs` that are learned, and `other.csv`, which is not.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    logs: u64,
    rows: u64,
    other_rows: u64,
    trainers: u64,
    attributes: u64,
    actions: u64,
}

const USUAL: Shape =
    Shape { logs: 2, rows: 10_000, other_rows: 1000, trainers: 1, attributes: 6, actions: 8 };

const EVALUATE: (&str, &str) = ("evaluate", "evaluate all.ac train");
const EXPLAIN: (&str, &str) = ("explain", "explain all.ac other.csv");
const ON_LEARNED: &[(&str, &str)] = &[
    EVALUATE,
    ("diff", "diff all.ac edited.ac train"),
    ("check", "check all.ac expect.toml train"),
    ("learn", "learn train --profile game.toml -o out.ac"),
    ("learn --into", "learn train --into edited.ac -o out.ac"),
    ("relearn", "relearn edited.ac --profile recut.toml -o out.ac"),
];
const ON_OTHER: &[(&str, &str)] = &[
    ("evaluate", "evaluate all.ac other.csv"),
    ("diff", "diff all.ac edited.ac other.csv"),
    EXPLAIN,
    ("check", "check all.ac expect.toml other.csv"),
    ("reinforce", "reinforce all.ac other.csv --reward 'x0 > 50' -o out.ac"),
];

/// One dimension: its name, the shape at a scale of 1 or 10, and the commands to time.
pub(crate) type Dimension = (&'static str, fn(u64) -> Shape, &'static [(&'static str, &'static str)]);

pub(crate) const DIMENSIONS: [Dimension; 6] = [
    ("4,000 rows of the only log", |n| Shape { logs: 1, rows: 4000 * n, ..USUAL }, &[EVALUATE]),
    ("5 trainers in the same rows", |n| Shape { logs: 4, trainers: 5 * n, ..USUAL }, &[EVALUATE]),
    ("500 small logs", |n| Shape { logs: 500 * n, rows: 40, ..USUAL }, ON_LEARNED),
    ("200 attributes", |n| Shape { rows: 500, attributes: 200 * n, ..USUAL }, &[EXPLAIN]),
    ("500 actions", |n| Shape { actions: 500 * n, ..USUAL }, ON_OTHER),
    (
        "500 decisions among 5,000 actions",
        |n| Shape { other_rows: 500 * n, actions: 5000, ..USUAL },
        ON_OTHER,
    ),
];

impl Shape {
    /// Writes the logs, two profiles, edits and expectations.
    pub(crate) fn write(self, folder: &Path) -> Result<()> {
        fs::create_dir_all(folder.join("train"))?;
        for log in 0..self.logs {
            self.write_log(&folder.join(format!("train/{log}.csv")), log + 1, self.rows)?;
        }
        self.write_log(&folder.join("other.csv"), 0, self.other_rows)?;
        let mut profile = "recording = { action = 'move', rows = 'decisions', trainer = 'who' }
            abstraction = [{ attributes = ['x0', 'x1', 'x2'] }, { attributes = ['x0'] }]
            confidence = [{ abstraction = 0, min_count = 8 }, { abstraction = 1, min_count = 999 }, { abstraction = 2 }]\n".to_owned();
        for attribute in 0..self.attributes {
            profile += &format!("[[attribute]]\nname = 'x{attribute}'\ncuts = [33, 66]\n");
        }
        fs::write(folder.join("game.toml"), &profile)?;
        fs::write(folder.join("recut.toml"), profile.replace("[33, 66]", "[25, 50]"))?;
        fs::write(folder.join("edits.toml"), "edit = [{ reweight = 'action = m1', by = 2 }]")?;
        let expectations =
            "expect = [{ agreement = 0 }, { choose = 'action = m1', at_most = 0.9, on_average = true }]";
        Ok(fs::write(folder.join("expect.toml"), expectations)?)
    }

    fn write_log(self, path: &Path, seed: u64, rows: u64) -> Result<()> {
        let mut out = BufWriter::new(fs::File::create(path)?);
        let columns: String = (0..self.attributes).map(|attribute| format!(",x{attribute}")).collect();
        writeln!(out, "who,move{columns}")?;
        let mut state = seed.wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let mut below = |bound: u64| {
            state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
            (state >> 33) % bound
        };
        for row in 0..rows {
            write!(out, "t{},m{}", row * self.trainers / rows, below(self.actions))?;
            for _ in 0..self.attributes {
                write!(out, ",{}", below(100))?;
            }
            writeln!(out)?;
        }
        Ok(out.flush()?)
    }
}
