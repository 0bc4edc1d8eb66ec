//! The `history` section of a knowledge file. Released files depend on its layout: never change these types.

use serde::{Deserialize, Serialize};

use crate::base::codec;
use crate::model::edit::{Change, Edit, Entry};
use crate::model::knowledge::{Mark, RecordingHash, marks};
use crate::model::selector::Scope;

pub(super) const NAME: &str = "history";

#[derive(Serialize, Deserialize)]
struct StoredEntry<'a> {
    #[serde(borrow)]
    change: StoredChange<'a>,
    lapsed: Option<&'a str>,
    is_shipped: bool,
    marks: Vec<StoredMark<'a>>,
}

#[derive(Serialize, Deserialize)]
enum StoredChange<'a> {
    /// An edits file that holds the edit with its scope, and for a blend the trainers who stay out of it.
    Edit {
        toml: &'a str,
        bystanders: Vec<&'a str>,
    },
    Note {
        summary: &'a str,
        id: u64,
        revision: u64,
    },
}

#[derive(Serialize, Deserialize)]
struct StoredMark<'a> {
    hash: u64,
    rows: u32,
    trainer: &'a str,
    view: &'a str,
    /// For each stretch, the rows since the one before, its own rows, and its factor.
    stretches: Vec<(u32, u32, f64)>,
}

fn stored_mark(mark: &Mark) -> StoredMark<'_> {
    let mut last = 0;
    let stretches = mark
        .stretches
        .iter()
        .map(|&(from, to, factor)| (from - std::mem::replace(&mut last, to), to - from, factor));
    let (rows, hash) = mark.recording;
    StoredMark {
        hash: hash.0,
        rows,
        trainer: &mark.trainer,
        view: &mark.view,
        stretches: stretches.collect(),
    }
}

fn read_mark(StoredMark { hash, rows, trainer, view, stretches }: StoredMark) -> Option<Mark> {
    let mut last = 0_u32;
    let stretches = stretches.into_iter().map(|(gap, length, factor)| {
        let from = last.checked_add(gap)?;
        last = from.checked_add(length)?;
        (factor >= 0.0 && factor.is_finite()).then_some((from, last, factor))
    });
    let (recording, stretches) = ((rows, RecordingHash(hash)), stretches.collect::<Option<_>>()?);
    Some(Mark { recording, trainer: trainer.to_owned(), view: view.to_owned(), stretches })
}

pub(super) fn write(list: &[Entry]) -> Vec<u8> {
    let texts: Vec<String> = list.iter().map(Entry::toml).collect();
    let mut stored = Vec::new();
    for (entry, toml) in list.iter().zip(&texts) {
        let change = match &entry.change {
            Change::Edit(_) => StoredChange::Edit { toml, bystanders: Vec::new() },
            Change::Blend { bystanders, .. } => {
                StoredChange::Edit { toml, bystanders: bystanders.iter().map(String::as_str).collect() }
            }
            Change::Note { summary, id, revision } => {
                StoredChange::Note { summary, id: *id, revision: *revision }
            }
        };
        let marks = entry.marks.iter().map(stored_mark).collect();
        stored.push(StoredEntry {
            change,
            lapsed: entry.lapsed.as_deref(),
            is_shipped: entry.is_shipped,
            marks,
        });
    }
    codec::deflate(&codec::to_bytes(&stored), codec::Effort::Quick)
}

pub(super) fn read(bytes: &[u8]) -> Option<Vec<Entry>> {
    let bytes = codec::inflate(bytes)?;
    let read = |stored: StoredEntry| {
        let (change, scope) = match stored.change {
            StoredChange::Edit { toml, bystanders } => match Edit::parse_all(toml).ok()?.pop()?.unwrapped() {
                (Edit::Blend(shares), scope) => {
                    let bystanders = bystanders.into_iter().map(str::to_owned).collect();
                    (Change::Blend { shares, bystanders }, scope)
                }
                (edit, scope) => (Change::Edit(edit), scope),
            },
            StoredChange::Note { summary, id, revision } => {
                (Change::Note { summary: summary.to_owned(), id, revision }, Scope::default())
            }
        };
        let mut marks = stored.marks.into_iter().map(read_mark).collect::<Option<_>>()?;
        marks::sort(&mut marks);
        let lapsed = stored.lapsed.map(str::to_owned);
        Some(Entry { change, scope, marks: marks.into(), lapsed, is_shipped: stored.is_shipped })
    };
    codec::from_bytes::<Vec<StoredEntry>>(&bytes)?.into_iter().map(read).collect()
}
