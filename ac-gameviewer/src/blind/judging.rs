//! The blind test's clips, the file of answers, and the score.

use std::{collections::BTreeMap, fmt, ops::Range, path::Path};

use serde::{Deserialize, Serialize};

use ac_core::{Error, ErrorKind, Result, files, words};

/// Who played a clip, or who the judge thinks did.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Player {
    /// A person.
    Human,
    /// An agent or a script.
    Computer,
}

impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Self::Human { "human" } else { "computer" })
    }
}

/// A stretch of one recording.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Clip {
    /// Which recording, by its position in the list given to [`draw_clips`].
    pub(super) recording: usize,
    /// Its rows.
    pub(super) rows: Range<usize>,
}

/// Draws `count` clips of `clip_rows` rows from recordings with these numbers of rows, in random order.
///
/// Recordings are used equally often, give or take one. If one is shorter than `clip_rows`, all clips are cut to
/// its length, which would otherwise give it away.
pub(super) fn draw_clips(lengths: &[usize], clip_rows: usize, count: usize, seed: u64) -> Vec<Clip> {
    let mut draws = 0;
    let mut below = |bound: usize| {
        draws += 1;
        (mix(mix(seed).wrapping_add(draws)) % bound as u64) as usize
    };
    let mut usable: Vec<usize> = (0..lengths.len()).filter(|&recording| lengths[recording] > 0).collect();
    let clip_rows = usable.iter().map(|&recording| lengths[recording]).fold(clip_rows, usize::min);
    shuffle(&mut usable, &mut below);
    let mut order: Vec<usize> = usable.into_iter().cycle().take(count).collect();
    shuffle(&mut order, &mut below);
    let clip = |recording: usize| {
        let start = below(lengths[recording] - clip_rows + 1);
        Clip { recording, rows: start..start + clip_rows }
    };
    order.into_iter().map(clip).collect()
}

/// The SplitMix64 finalizer.
fn mix(mut x: u64) -> u64 {
    x = (x ^ (x >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    x = (x ^ (x >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    x ^ (x >> 31)
}

fn shuffle(items: &mut [usize], below: &mut impl FnMut(usize) -> usize) {
    for last in (1..items.len()).rev() {
        items.swap(last, below(last + 1));
    }
}

/// What a judge said of one clip.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Judgement {
    /// The judge's name.
    pub(super) judge: String,
    /// The recording's name.
    pub(super) recording: String,
    /// The clip's rows.
    pub(super) rows: Range<usize>,
    /// Who played.
    pub(super) played_by: Player,
    /// Who the judge thinks played.
    pub(super) answer: Player,
}

impl Judgement {
    /// Reads a file of answers: JSON Lines, one judgement a line.
    pub(super) fn load_all(path: &Path) -> Result<Vec<Self>> {
        Ok(files::load(path, parse)?.0)
    }

    /// Adds to a file of answers, which is created if need be. A file of anything else is left alone.
    pub(super) fn append(path: &Path, judgements: &[Self]) -> Result<()> {
        let _turn = files::lock(path);
        let checked = |text: &str| parse(text).map(|_| text.to_owned());
        let mut text = if path.exists() { files::load(path, checked)?.0 } else { String::new() };
        if !text.is_empty() && !text.ends_with('\n') {
            text.push('\n');
        }
        files::stream_atomically(path, |out| {
            out.write_all(text.as_bytes())?;
            judgements.iter().try_for_each(|judgement| writeln!(out, "{}", serde_json::to_string(judgement)?))
        })
    }
}

fn parse(text: &str) -> Result<Vec<Judgement>> {
    let lines = text.lines().enumerate().filter(|(_, line)| !line.trim().is_empty());
    let read = |(number, line): (usize, &str)| {
        serde_json::from_str(line).map_err(|error| {
            // The parser saw one line, so its own line number would mislead.
            let cause = error.to_string();
            let cause = words::excerpt(cause.split(" at line ").next().unwrap_or_default());
            Error::new(ErrorKind::Argument, format!("this is not an answer of a blind test: {cause}"))
                .at(format_args!("line {}", number + 1))
        })
    };
    lines.map(read).collect()
}

/// How often some clips passed for human.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Tally {
    /// Clips judged.
    pub(super) clips: usize,
    /// Those that were taken for a human's play.
    pub(super) taken_for_human: usize,
}

/// The results of a blind test.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Results {
    /// Clips judged.
    pub(super) clips: usize,
    /// Those judged rightly.
    pub(super) right: usize,
    /// The chance that tossing a coin gets at least as many right.
    pub(super) by_chance: f64,
    /// The clips that people played.
    pub(super) humans: Tally,
    /// The clips that computers played.
    pub(super) computers: Tally,
    /// Each recording's name, player and clips.
    pub(super) recordings: Vec<(String, Player, Tally)>,
}

impl Results {
    /// Scores judgements.
    pub(super) fn of(judgements: &[Judgement]) -> Self {
        let mut results = Self { clips: judgements.len(), ..Self::default() };
        let mut recordings = BTreeMap::<_, Tally>::new();
        for Judgement { recording, played_by, answer, .. } in judgements {
            results.right += usize::from(answer == played_by);
            let kind = if *played_by == Player::Human { &mut results.humans } else { &mut results.computers };
            for tally in [kind, recordings.entry((recording, *played_by)).or_default()] {
                tally.clips += 1;
                tally.taken_for_human += usize::from(*answer == Player::Human);
            }
        }
        results.by_chance = at_least_heads(results.right, results.clips);
        results.recordings =
            recordings.into_iter().map(|((name, player), tally)| (name.clone(), player, tally)).collect();
        results
    }
}

/// The binomial tail, in logarithms because 2^-tosses underflows.
fn at_least_heads(heads: usize, tosses: usize) -> f64 {
    let mut log_chance = -(tosses as f64) * std::f64::consts::LN_2;
    let mut sum = 0.0;
    for tails in 0..=tosses - heads {
        sum += log_chance.exp();
        log_chance += ((tosses - tails) as f64 / (tails + 1) as f64).ln();
    }
    sum.min(1.0)
}
