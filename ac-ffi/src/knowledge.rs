//! Loading, saving, merging and editing knowledge.

use std::{mem::MaybeUninit, sync::RwLock};

use ac_core::{Applied, Edit, Index, Knowledge, Live, Profile, Result, Watcher};

use crate::{
    AcRow,
    memory::{AcBuffer, AcText, create, give, list},
    status::{AcStatus, catching, given, warn, wrong},
};

/// Knowledge that is ready for deciding. It never changes, unless `ac_live_new` or `ac_knowledge_watch` made it.
#[derive(Debug)]
pub struct AcKnowledge(Kind);

#[derive(Debug)]
enum Kind {
    Fixed(Index),
    Live(Box<RwLock<Live>>),
    Watched(RwLock<Watcher>),
}

const POISONED: &str = "an earlier fault left this knowledge half changed";

impl AcKnowledge {
    pub(crate) fn fixed(knowledge: &Knowledge) -> Self {
        Self(Kind::Fixed(Index::new(knowledge)))
    }

    pub(crate) fn live(live: Live) -> Self {
        Self(Kind::Live(Box::new(RwLock::new(live))))
    }

    #[inline]
    pub(crate) fn with_index<T>(&self, read: impl FnOnce(&Index) -> T) -> T {
        match &self.0 {
            Kind::Fixed(index) => read(index),
            Kind::Live(live) => read(live.read().expect(POISONED).index()),
            Kind::Watched(watcher) => read(watcher.read().expect(POISONED).index()),
        }
    }

    pub(crate) fn change<T>(&self, change: impl FnOnce(&mut Live) -> Result<T>) -> Result<T> {
        match &self.0 {
            Kind::Live(live) => change(&mut live.write().expect(POISONED)),
            _ => Err(wrong("this knowledge is not live; `ac_live_new` makes some that is")),
        }
    }

    /// Every step that it has now.
    pub(crate) fn contents(&self) -> Knowledge {
        match &self.0 {
            Kind::Live(live) => live.read().expect(POISONED).knowledge(),
            _ => self.with_index(|index| index.knowledge().clone()),
        }
    }
}

/// Reads the contents of a knowledge file.
///
/// # Safety
/// `bytes` must point to `length` bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn ac_knowledge_from_bytes(
    bytes: *const u8,
    length: usize,
    out: Option<&mut MaybeUninit<Option<Box<AcKnowledge>>>>,
) -> AcStatus {
    create(out, || {
        // SAFETY: the caller vouches for the list.
        let bytes = unsafe { list(bytes, length, "bytes") }?;
        Ok(AcKnowledge::fixed(&Knowledge::from_bytes(bytes)?))
    })
}

/// Reads a knowledge file.
#[unsafe(no_mangle)]
pub extern "C" fn ac_knowledge_load(
    path: AcText,
    out: Option<&mut MaybeUninit<Option<Box<AcKnowledge>>>>,
) -> AcStatus {
    create(out, || Ok(AcKnowledge::fixed(&Knowledge::load(path.required("path")?)?)))
}

/// Reads a knowledge file, and from then on loads each save of it on a thread of its own. See `ac_knowledge_poll`.
///
/// The knowledge must read only the columns of `row`.
#[unsafe(no_mangle)]
pub extern "C" fn ac_knowledge_watch(
    path: AcText,
    row: Option<&AcRow>,
    out: Option<&mut MaybeUninit<Option<Box<AcKnowledge>>>>,
) -> AcStatus {
    create(out, || {
        let watcher = Watcher::new(path.required("path")?, given(row, "row")?.0.columns())?;
        Ok(AcKnowledge(Kind::Watched(RwLock::new(watcher))))
    })
}

/// Takes up the latest save of a watched file, and gives whether there was one. Call it every frame.
///
/// A failure, given once, says why that save cannot be used. The knowledge then stays as it was.
#[unsafe(no_mangle)]
pub extern "C" fn ac_knowledge_poll(
    knowledge: Option<&AcKnowledge>,
    out: Option<&mut MaybeUninit<bool>>,
) -> AcStatus {
    give(out, || match &given(knowledge, "knowledge")?.0 {
        Kind::Watched(watcher) => watcher.write().expect(POISONED).poll(),
        _ => Err(wrong("this knowledge is not watched; `ac_knowledge_watch` makes some that is")),
    })
}

/// Knowledge with no steps, from the text of a profile. Learning starts from this.
#[unsafe(no_mangle)]
pub extern "C" fn ac_knowledge_empty(
    profile: AcText,
    out: Option<&mut MaybeUninit<Option<Box<AcKnowledge>>>>,
) -> AcStatus {
    create(out, || Ok(AcKnowledge::fixed(&Knowledge::empty(&Profile::parse(profile.required("profile")?)?))))
}

/// Frees knowledge. Agents do not hold on to it, so they may outlive it.
#[unsafe(no_mangle)]
pub extern "C" fn ac_knowledge_free(knowledge: Option<Box<AcKnowledge>>) {
    drop(knowledge);
}

/// Writes a knowledge file, observed steps and rewards included. A crash leaves the old file or the new one.
/// It refuses to replace a file of another kind, such as a recording. One that holds edits or play which this
/// knowledge lacks is first copied to `PATH.bak`, and `ac_last_warnings` says so.
#[unsafe(no_mangle)]
pub extern "C" fn ac_knowledge_save(knowledge: Option<&AcKnowledge>, path: AcText) -> AcStatus {
    catching(|| {
        let backup = given(knowledge, "knowledge")?.contents().save(path.required("path")?)?;
        warn(&Vec::from_iter(backup.map(|backup| backup.to_string())));
        Ok(())
    })
}

/// The bytes that `ac_knowledge_save` would write.
#[unsafe(no_mangle)]
pub extern "C" fn ac_knowledge_to_bytes(
    knowledge: Option<&AcKnowledge>,
    out: Option<&mut MaybeUninit<AcBuffer>>,
) -> AcStatus {
    give(out, || Ok(given(knowledge, "knowledge")?.contents().to_bytes().into()))
}

/// How many steps it has now, observed ones included.
#[unsafe(no_mangle)]
pub extern "C" fn ac_knowledge_steps(
    knowledge: Option<&AcKnowledge>,
    out: Option<&mut MaybeUninit<usize>>,
) -> AcStatus {
    give(out, || {
        let knowledge = given(knowledge, "knowledge")?;
        Ok(match &knowledge.0 {
            Kind::Fixed(_) | Kind::Watched(_) => knowledge.with_index(|index| index.knowledge().len()),
            Kind::Live(live) => {
                let live = live.read().expect(POISONED);
                live.index().knowledge().len() + live.live_steps()
            }
        })
    })
}

/// Its corrections as UTF-8 text, one a line. Free it with `ac_buffer_free`.
#[unsafe(no_mangle)]
pub extern "C" fn ac_knowledge_corrections(
    knowledge: Option<&AcKnowledge>,
    out: Option<&mut MaybeUninit<AcBuffer>>,
) -> AcStatus {
    give(out, || {
        let corrections = given(knowledge, "knowledge")?.contents().corrections();
        let lines = corrections.iter().map(|correction| correction.to_string().replace('\n', " ") + "\n");
        Ok(lines.collect::<String>().into_bytes().into())
    })
}

/// New knowledge with the play and the edits of both. See also `ac_last_warnings`.
#[unsafe(no_mangle)]
pub extern "C" fn ac_knowledge_merge(
    first: Option<&AcKnowledge>,
    second: Option<&AcKnowledge>,
    out: Option<&mut MaybeUninit<Option<Box<AcKnowledge>>>>,
) -> AcStatus {
    create(out, || {
        let parts = [given(first, "first")?, given(second, "second")?].map(AcKnowledge::contents);
        let merged = Knowledge::merge(&parts, None)?;
        warn(&merged.warnings);
        Ok(AcKnowledge::fixed(&merged.knowledge))
    })
}

/// New knowledge with what is new in the text of an edits file applied. See also `ac_last_warnings`.
#[unsafe(no_mangle)]
pub extern "C" fn ac_knowledge_edit(
    knowledge: Option<&AcKnowledge>,
    edits: AcText,
    out: Option<&mut MaybeUninit<Option<Box<AcKnowledge>>>>,
) -> AcStatus {
    create(out, || {
        let before = given(knowledge, "knowledge")?.contents();
        let all = before.apply_all(&Edit::parse_all(edits.required("edits")?)?)?;
        warn_of_edits(&all);
        Ok(AcKnowledge::fixed(all.last().map_or(&before, |last| &last.knowledge)))
    })
}

pub(crate) fn warn_of_edits(edits: &[Applied]) {
    let numbered = (1..).zip(edits).flat_map(|(number, applied)| {
        applied.warnings.iter().map(move |warning| format!("edit {number}: {warning}"))
    });
    warn(&numbered.collect::<Vec<_>>());
}
