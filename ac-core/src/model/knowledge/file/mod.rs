//! The knowledge file, as docs/file-format.md describes it. Equal knowledge gives equal bytes.

mod corrections;
mod history;
mod migration;
mod network;
mod parameters;
mod rows;
mod saving;
mod v1;

use std::{io::Read, path::Path, sync::Arc};

pub use saving::Backup;
use v1::{Contents, ENDS_TAKE, FOLLOWS, NEW_TAKE, NEW_WEIGHT, OWN_TIME, StoredStep, StoredTrack};

use super::{
    Code, Knowledge, Names, Origin, Record, RecordingHash, Source, Track, TrackBuilder, Vocabulary, Weight,
};
use crate::base::codec::{Format, KNOWLEDGE_MAGIC, Section};
use crate::base::error::{Error, Result};
use crate::base::symbol::Symbol;
use crate::base::{parallel, words};
use crate::model::network::Network;
use crate::model::profile::Profile;

/// The newest version of the knowledge file that this build reads and writes.
pub(crate) const FORMAT_VERSION: u32 = 3;

const FORMAT: Format = Format {
    magic: *KNOWLEDGE_MAGIC,
    version: FORMAT_VERSION,
    sections: &[
        parameters::NAME,
        migration::EDITS,
        history::NAME,
        network::NAME,
        network::UNPRACTISED,
        rows::SOURCES,
        rows::ROWS,
        corrections::NAME,
    ],
    noun: "knowledge file",
};

/// What a track's first step is stored as a difference from.
const START: Record = Record {
    slot: 0,
    row: 0,
    take: 0,
    duration: 0,
    weight: Weight::ONE,
    time: 0.0,
    action: 0,
    ends_take: false,
    correction: None,
};

/// The time of a step if the clock ticks once a row.
fn expected_time(before: &Record, rows_on: u32) -> f64 {
    before.time + f64::from(rows_on)
}

/// The names in use, sorted, and for each code in memory its code in the file.
struct Listing<'a> {
    names: Vec<&'a str>,
    codes: Vec<Code>,
}

impl<'a> Listing<'a> {
    fn new(names: &'a Names, used: &[bool]) -> Self {
        let sorted = names.sorted(|code| names.is_binned() || used[usize::from(code)]);
        let mut codes = vec![0; names.len()];
        sorted.iter().zip(1..).for_each(|(&code, stored)| codes[usize::from(code)] = stored);
        Self {
            names: sorted.into_iter().filter(|_| !names.is_binned()).map(|code| names.name(code)).collect(),
            codes,
        }
    }
}

impl Knowledge {
    /// Reads and validates a knowledge file.
    pub fn load(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let mut bytes = Vec::new();
        let mut read = || {
            // A log given by mistake may be huge, so the rest is read only after the right start.
            let mut file = std::fs::File::open(path)?;
            file.by_ref().take(FORMAT.magic.len() as u64).read_to_end(&mut bytes)?;
            if bytes == FORMAT.magic { file.read_to_end(&mut bytes) } else { Ok(0) }
        };
        read().map_err(|error| Error::io("read", path, &error))?;
        Self::from_bytes(&bytes).map_err(|error| error.in_file(path))
    }

    /// The contents of its knowledge file.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Vocabulary { attributes, actions, .. } = &*self.vocabulary;
        let mut used: Vec<Vec<bool>> = attributes.iter().map(|names| vec![false; names.len()]).collect();
        for situation in self.situations() {
            used.iter_mut().zip(situation.codes).for_each(|(used, &code)| used[usize::from(code)] = true);
        }
        let values: Vec<Listing> =
            attributes.iter().zip(&used).map(|(names, used)| Listing::new(names, used)).collect();
        let mut used = vec![false; actions.len()];
        self.steps().for_each(|step| used[usize::from(step.action_code)] = true);
        let actions = Listing::new(actions, &used);
        let body = Contents {
            profile: self.profile.text.as_str(),
            bans: Vec::new(),
            tracks: parallel::map((0..self.tracks.len()).collect(), |track| {
                self.stored(track, &actions, &values)
            }),
            actions: actions.names,
            values: values.into_iter().map(|listing| listing.names).collect(),
        };
        let mut sections = Vec::new();
        let mut add = |name, bytes: Vec<u8>| sections.push(Section { name, bytes: bytes.into() });
        if !self.vocabulary.parameters.is_empty() {
            add(parameters::NAME, parameters::write(self));
        }
        if !self.edit_list.is_empty() {
            add(history::NAME, history::write(&self.edit_list));
        }
        if let Some(network) = &self.network {
            add(network::NAME, network::write(network));
            network.unpractised.iter().for_each(|it| add(network::UNPRACTISED, network::write(it)));
        }
        add(rows::SOURCES, rows::write_sources(self));
        if !self.kept.is_empty() {
            add(rows::ROWS, rows::write_rows(&self.kept));
        }
        if let Some(bytes) = corrections::write(self) {
            add(corrections::NAME, bytes);
        }
        FORMAT.encode(&body, &sections)
    }

    fn stored(&self, track: usize, actions: &Listing, values: &[Listing]) -> StoredTrack<'_> {
        let Origin { trainer, recording, hash, view, rows, authored } = &*self.tracks[track].origin;
        let mut stored = StoredTrack {
            trainer,
            recording,
            hash: hash.0,
            view,
            rows: *rows,
            authored: *authored,
            ..Default::default()
        };
        let missing = vec![0; values.len()];
        let (mut before, mut last, mut changed) = (START, &missing[..], Vec::new());
        for step in self.steps_of(track) {
            let record = *step.record;
            let rows_on = record.row - before.row;
            let (new_take, new_weight) = (record.take != before.take, record.weight != before.weight);
            let own_time = record.time != expected_time(&before, rows_on);
            stored.takes.extend(new_take.then(|| record.take - before.take));
            stored.weights.extend(new_weight.then_some(record.weight.0));
            stored.times.extend(own_time.then(|| Symbol::of_number(record.time).number()));
            let facts = [step.follows, record.ends_take, new_take, new_weight, own_time];
            let flags = [FOLLOWS, ENDS_TAKE, NEW_TAKE, NEW_WEIGHT, OWN_TIME].into_iter().zip(facts);
            let flags = flags.map(|(flag, holds)| flag * u8::from(holds)).sum();
            let action = actions.codes[usize::from(record.action)];
            stored.steps.push(StoredStep { flags, action, duration: record.duration, rows_on });
            for situation in (!step.follows).then(|| step.situation()).into_iter().chain(step.outcome()) {
                let mask = changed.len();
                changed.resize(mask + values.len().div_ceil(8), 0);
                for (attribute, (&code, &was)) in situation.codes.iter().zip(last).enumerate() {
                    if code != was {
                        changed[mask + attribute / 8] |= 1 << (attribute % 8);
                        stored.codes.push(values[attribute].codes[usize::from(code)]);
                    }
                }
                last = situation.codes;
            }
            before = record;
        }
        StoredTrack { changed: changed.into(), ..stored }
    }

    /// Reads and validates the contents of a knowledge file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self> {
        let (body, sections) = FORMAT.decode(bytes)?;
        let read = Self::from_body(body, &sections)?;
        Ok(Self { as_read: Some((read.profile.clone(), read.edit_list.clone())), ..read })
    }

    fn from_body(contents: Contents, sections: &[Section]) -> Result<Self> {
        let profile = Profile::parse(contents.profile).map_err(|error| error.at("its profile"))?;
        let section = |name| sections.iter().find(|section| section.name == name).map(|found| &*found.bytes);
        let mut vocabulary = Vocabulary::new(&profile);
        if contents.values.len() != vocabulary.attributes.len() {
            return Err(FORMAT.damaged("its lists of values do not fit its profile"));
        }
        let lists = vocabulary.attributes.iter_mut().zip(&contents.values);
        lists
            .chain([(&mut vocabulary.actions, &contents.actions)])
            .try_for_each(|(names, list)| read_names(names, list))?;
        let tracks = parallel::map(contents.tracks, |stored| {
            let place = format!("recording `{}`", words::excerpt(stored.recording));
            stored.read(&vocabulary).map_err(|why| FORMAT.damaged(why).at(place))
        });
        let mut tracks = tracks.into_iter().collect::<Result<Vec<Track>>>()?;
        let columns = section(parameters::NAME).map_or(Ok(Vec::new()), |bytes| FORMAT.contents(bytes))?;
        parameters::read(&columns, vocabulary.parameters.len(), &mut tracks)
            .map_err(|why| FORMAT.damaged(why))?;
        let mut seen = foldhash::HashSet::default();
        if !tracks.iter().all(|track| seen.insert(track.origin.identity())) {
            return Err(FORMAT.damaged("it holds one recording twice"));
        }
        let unreadable = |name| FORMAT.damaged(format!("its section `{name}` cannot be read"));
        let Some(sources) = section(rows::SOURCES) else {
            for track in &mut tracks {
                track.source = Source::Lost;
                track.guessed = track.origin.authored.then(Arc::default);
            }
            let listed = section(migration::EDITS).map_or(Ok(Vec::new()), |bytes| FORMAT.contents(bytes))?;
            return Self::assemble(profile, Arc::new(vocabulary), tracks)?.migrated(listed, &contents.bans);
        };
        rows::read_sources(sources, &mut tracks).ok_or_else(|| unreadable(rows::SOURCES))?;
        let kept = section(rows::ROWS).map_or(Some(Vec::new()), rows::read_rows);
        let mut kept = kept.ok_or_else(|| unreadable(rows::ROWS))?;
        if let Some(bytes) = section(corrections::NAME) {
            corrections::read(bytes, &mut tracks, &mut kept).ok_or_else(|| unreadable(corrections::NAME))?;
        }
        let list = section(history::NAME).map_or(Some(Vec::new()), history::read);
        let network =
            |name| section(name).map(|it| network::read(it).ok_or_else(|| unreadable(name))).transpose();
        let unpractised = network(network::UNPRACTISED)?.map(Arc::new);
        let knowledge = Self::assemble(profile, Arc::new(vocabulary), tracks)?
            .with_network(network(network::NAME)?.map(|network| Arc::new(Network { unpractised, ..network })))
            .with_kept(kept)
            .with_edit_list(list.ok_or_else(|| unreadable(history::NAME))?);
        let needs_rows = |track: &&Track| track.is_kept() && !track.origin.authored;
        match knowledge
            .tracks
            .iter()
            .filter(needs_rows)
            .find(|it| knowledge.kept_of(it.origin.hash).is_empty())
        {
            Some(track) => Err(FORMAT.damaged(format!("the rows of `{}` are gone", track.origin.recording))),
            None => Ok(knowledge),
        }
    }
}

fn read_names(names: &mut Names, list: &[&str]) -> Result<()> {
    for (name, place) in list.iter().zip(1..=Code::MAX) {
        if names.is_binned() || names.intern(Symbol::of_label(name), || (*name).to_owned())? != place {
            return Err(FORMAT.damaged(format!("the name `{}` is out of place", words::excerpt(name))));
        }
    }
    Ok(())
}

impl StoredTrack<'_> {
    fn read(self, vocabulary: &Vocabulary) -> Result<Track, &'static str> {
        const SHORT: &str = "its steps need more data than it holds";
        let sizes: Vec<usize> = vocabulary.attributes.iter().map(Names::len).collect();
        let mask_bytes = sizes.len().div_ceil(8);
        if self.changed.len() < self.steps.len() * mask_bytes {
            return Err(SHORT);
        }
        let (mut masks, mut codes) = (&self.changed[..], self.codes.into_iter());
        let mut advance = |situation: &mut [Code]| {
            let mask = masks.split_off(..mask_bytes).ok_or(SHORT)?;
            for (byte, mut bits) in mask.iter().copied().enumerate() {
                while bits != 0 {
                    let (attribute, code) =
                        (byte * 8 + bits.trailing_zeros() as usize, codes.next().ok_or(SHORT)?);
                    sizes
                        .get(attribute)
                        .filter(|&&size| usize::from(code) < size)
                        .ok_or("a step has an unknown value")?;
                    situation[attribute] = code;
                    bits &= bits - 1;
                }
            }
            Ok::<(), &'static str>(())
        };
        let (mut takes, mut weights, mut times) =
            (self.takes.into_iter(), self.weights.into_iter(), self.times.into_iter());
        let mut track = TrackBuilder::with_capacity(self.steps.len(), sizes.len());
        let (mut before, mut latest, mut situation) = (START, vec![0; sizes.len()], vec![0; sizes.len()]);
        for (place, &StoredStep { flags, action, duration, rows_on }) in self.steps.iter().enumerate() {
            let has = |flag: u8| flags & flag != 0;
            let takes_on = if has(NEW_TAKE) { takes.next().ok_or(SHORT)? } else { 0 };
            let record = Record {
                slot: 0,
                row: before
                    .row
                    .checked_add(rows_on)
                    .filter(|&row| row < self.rows)
                    .ok_or("a step is past its last row")?,
                take: before.take.checked_add(takes_on).ok_or("it has too many takes")?,
                duration,
                weight: if has(NEW_WEIGHT) { Weight(weights.next().ok_or(SHORT)?) } else { before.weight },
                time: if has(OWN_TIME) {
                    times.next().ok_or(SHORT)?
                } else {
                    expected_time(&before, rows_on)
                },
                action,
                ends_take: has(ENDS_TAKE),
                correction: None,
            };
            let linked = if has(FOLLOWS) {
                track.is_open() && takes_on == 0
            } else {
                !before.ends_take || takes_on > 0
            };
            if !linked || (place > 0 && rows_on == 0) || flags >= 2 * OWN_TIME {
                return Err("its steps are linked in a way that play cannot give");
            }
            if !(1..vocabulary.actions.len()).contains(&action.into())
                || !(Weight::LEAST..=Weight::MOST).contains(&record.weight)
            {
                return Err("a step has an unknown action, or a weight out of range");
            }
            if !has(FOLLOWS) {
                advance(&mut latest)?;
                situation.copy_from_slice(&latest);
            }
            if !record.ends_take {
                advance(&mut latest)?;
            }
            track.push(record, has(FOLLOWS), &situation, (!record.ends_take).then_some(&latest));
            before = record;
        }
        if masks.len() + codes.len() + takes.len() + weights.len() + times.len() > 0 {
            return Err("it holds data that no step uses");
        }
        let [trainer, recording, view] = [self.trainer, self.recording, self.view].map(str::to_owned);
        Ok(track.finish(Origin {
            trainer,
            recording,
            hash: RecordingHash(self.hash),
            view,
            rows: self.rows,
            authored: self.authored,
        }))
    }
}
