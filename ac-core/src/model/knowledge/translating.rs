//! Putting steps in the codes of other knowledge.

use std::sync::Arc;

use super::{Code, Knowledge, Record, Track, Vocabulary};
use crate::base::error::Result;
use crate::model::profile::Profile;

impl Knowledge {
    /// The tracks as `profile` lays situations out, in codes of `vocabulary` (grown as needed) or else of ours.
    /// The profile's attributes must all be among ours.
    pub(crate) fn translated(
        &self,
        profile: &Profile,
        vocabulary: Option<Arc<Vocabulary>>,
    ) -> Result<(Arc<Vocabulary>, Vec<Track>)> {
        let sources = profile.attributes.iter().map(|attribute| self.profile.attribute(&attribute.name));
        let sources = sources.collect::<Result<Vec<usize>>>()?;
        let ours = &self.vocabulary;
        let width = ours.attributes.len();
        let same_layout = sources.iter().copied().eq(0..width);
        let mut vocabulary = match vocabulary {
            None if same_layout => return Ok((ours.clone(), self.tracks.clone())),
            None => Arc::new(Vocabulary::new(profile)),
            Some(vocabulary) => vocabulary,
        };
        let target = Arc::make_mut(&mut vocabulary);
        let actions = target.actions.absorb(&ours.actions)?;
        let values = target
            .attributes
            .iter_mut()
            .zip(&sources)
            .map(|(names, &from)| names.absorb(&ours.attributes[from]));
        let values = values.collect::<Result<Vec<Vec<Code>>>>()?;
        let translate = |track: &Track| {
            let mut situations = Vec::with_capacity(track.situations.len() / width.max(1) * sources.len());
            for codes in track.situations.chunks_exact(width.max(1)) {
                situations
                    .extend(sources.iter().zip(&values).map(|(&from, to)| to[usize::from(codes[from])]));
            }
            let records =
                track.records.iter().map(|r| Record { action: actions[usize::from(r.action)], ..*r });
            Track { situations: Arc::new(situations), records: Arc::new(records.collect()), ..track.clone() }
        };
        let tracks = self.tracks.iter().map(translate).collect();
        Ok((vocabulary, tracks))
    }

    /// The same knowledge under a profile whose attributes are all among ours, in codes of `vocabulary` or else of ours.
    pub(crate) fn recoded(&self, profile: &Profile, vocabulary: Option<Arc<Vocabulary>>) -> Result<Self> {
        let (vocabulary, tracks) = self.translated(profile, vocabulary)?;
        Ok(Self::arranged(profile.clone(), vocabulary, tracks).in_place_of(self))
    }

    /// The steps and rows of all the parts, and no edits. Of two tracks that are the same evidence, the first is kept.
    pub(crate) fn joined(profile: &Profile, parts: &[Self]) -> Result<Self> {
        let (mut vocabulary, mut tracks, mut kept) = (None, Vec::new(), Vec::new());
        let mut seen = foldhash::HashSet::default();
        for part in parts {
            kept.extend(part.kept.iter().cloned());
            if !part.tracks.is_empty() {
                let (larger, translated) = part.translated(profile, vocabulary)?;
                vocabulary = Some(larger);
                let is_new = part.tracks.iter().map(|track| seen.insert(track.origin.identity()));
                tracks.extend(
                    translated.into_iter().zip(is_new).filter_map(|(track, is_new)| is_new.then_some(track)),
                );
            }
        }
        let vocabulary = vocabulary.unwrap_or_else(|| Arc::new(Vocabulary::new(profile)));
        Ok(Self::assemble(profile.clone(), vocabulary, tracks)?.with_kept(kept))
    }
}
