//! The `rows` and `sources` sections of a knowledge file. Released files depend on their layout: never change these types.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::row::Columns;
use crate::base::{codec, parallel};
use crate::model::knowledge::{KeptRows, Knowledge, Reading, Recording, RecordingHash, Source, Track};

pub(super) const ROWS: &str = "rows";
pub(super) const SOURCES: &str = "sources";

/// The deflated list of [`StoredRecording`]s, and each different list of blocks that they have.
type Section<'a> = (&'a [u8], Vec<Vec<&'a [u8]>>);

#[derive(Serialize, Deserialize)]
struct StoredRecording<'a> {
    name: &'a str,
    hash: u64,
    columns: Vec<&'a str>,
    absent: Vec<&'a str>,
    first: u32,
    end: u32,
    /// A place among the lists of blocks.
    blocks: u32,
    checkpoints: Vec<[u8; 2]>,
    remembered_from: u32,
    take_ends: Vec<u32>,
    refused: Vec<u32>,
    own_keys: Vec<(&'a str, &'a str)>,
    trainer: Option<&'a str>,
    renamed: Vec<(&'a str, &'a str)>,
    left_out: Vec<&'a str>,
}

fn texts<'a>(names: impl IntoIterator<Item = &'a String>) -> Vec<&'a str> {
    names.into_iter().map(String::as_str).collect()
}

fn pairs<'a>(pairs: impl IntoIterator<Item = (&'a String, &'a String)>) -> Vec<(&'a str, &'a str)> {
    pairs.into_iter().map(|(key, value)| (key.as_str(), value.as_str())).collect()
}

fn owned<T: FromIterator<String>>(names: Vec<&str>) -> T {
    names.into_iter().map(str::to_owned).collect()
}

fn owned_pairs<T: FromIterator<(String, String)>>(pairs: Vec<(&str, &str)>) -> T {
    pairs.into_iter().map(|(key, value)| (key.to_owned(), value.to_owned())).collect()
}

pub(super) fn write_rows(recordings: &[Arc<Recording>]) -> Vec<u8> {
    let packed = parallel::map(recordings.iter().collect(), |recording| recording.rows.blocks());
    let (mut lists, mut stored) = (Vec::new(), Vec::new());
    for (recording, blocks) in recordings.iter().zip(packed) {
        // The readings of one log stand together, and usually have the same rows.
        if lists.last() != Some(&blocks) {
            lists.push(blocks);
        }
        let Reading { own_keys, trainer, renamed, left_out } = &recording.reading;
        stored.push(StoredRecording {
            name: &recording.name,
            hash: recording.hash.0,
            columns: recording.rows.columns().names().collect(),
            absent: texts(&recording.absent),
            first: recording.rows.range().start,
            end: recording.rows.range().end,
            blocks: lists.len() as u32 - 1,
            checkpoints: recording.checkpoints.clone(),
            remembered_from: recording.remembered_from,
            take_ends: recording.take_ends.iter().copied().collect(),
            refused: recording.refused.iter().copied().collect(),
            own_keys: pairs(own_keys),
            trainer: trainer.as_deref(),
            renamed: pairs(renamed),
            left_out: texts(left_out),
        });
    }
    let list = codec::deflate(&codec::to_bytes(&stored), codec::Effort::Quick);
    let section: Section = (&list, lists);
    codec::to_bytes(&section)
}

/// It unpacks no row, so a game pays only for copying them.
pub(super) fn read_rows(bytes: &[u8]) -> Option<Vec<Arc<Recording>>> {
    let (list, blocks): Section = codec::from_bytes(bytes)?;
    let list = codec::inflate(list)?;
    let mut columns = Columns::new([""; 0]);
    let read = |stored: StoredRecording| {
        if !columns.names().eq(stored.columns.iter().copied()) {
            columns = Columns::new(&stored.columns);
        }
        let blocks = blocks.get(stored.blocks as usize)?;
        Some(Arc::new(Recording {
            name: stored.name.to_owned(),
            hash: RecordingHash(stored.hash),
            rows: KeptRows::from_blocks(columns.clone(), stored.first..stored.end, blocks)?,
            absent: owned(stored.absent),
            checkpoints: stored.checkpoints,
            remembered_from: stored.remembered_from,
            take_ends: stored.take_ends.into_iter().collect(),
            refused: stored.refused.into_iter().collect(),
            taught: Default::default(),
            earlier: Default::default(),
            reading: Reading {
                own_keys: owned_pairs(stored.own_keys),
                trainer: stored.trainer.map(str::to_owned),
                renamed: owned_pairs(stored.renamed),
                left_out: owned(stored.left_out),
            },
        }))
    };
    codec::from_bytes::<Vec<StoredRecording>>(&list)?.into_iter().map(read).collect()
}

/// For each track, its place in this list, and for an authored one the attributes whose values were guessed.
type Sources<'a> = Vec<(u8, Option<Vec<&'a str>>)>;
const ALL_SOURCES: [Source; 3] = [Source::Kept, Source::Lost, Source::Shipped];

pub(super) fn write_sources(knowledge: &Knowledge) -> Vec<u8> {
    let stored =
        |track: &'_ Track| ALL_SOURCES.iter().position(|source| *source == track.source).unwrap_or(0) as u8;
    let tracks = knowledge.tracks.iter();
    let sources: Sources = tracks.map(|track| (stored(track), track.guessed.as_deref().map(texts))).collect();
    codec::to_bytes(&sources)
}

pub(super) fn read_sources(bytes: &[u8], tracks: &mut [Track]) -> Option<()> {
    let sources = codec::from_bytes::<Sources>(bytes).filter(|sources| sources.len() == tracks.len())?;
    for (track, (source, guessed)) in tracks.iter_mut().zip(sources) {
        track.source = *ALL_SOURCES.get(usize::from(source))?;
        track.guessed = guessed.map(owned);
    }
    Some(())
}
