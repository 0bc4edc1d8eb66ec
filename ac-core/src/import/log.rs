//! Where recordings are: files, folders of them, and bytes in memory.

use std::{
    fmt, fs,
    io::{Cursor, Read},
    path::Path,
    sync::Arc,
};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits;
use crate::base::row::{Columns, fold};
use crate::model::knowledge::{Knowledge, Recording, RecordingHash};

/// A recording that has not been read yet. Cloning is cheap.
#[derive(Clone)]
pub struct Log {
    path: Arc<Path>,
    /// The file's bytes, if it is held in memory.
    pub bytes: Option<Arc<[u8]>>,
    /// Nobody named it: it was in a folder, so it may turn out to be something else.
    pub(crate) from_folder: bool,
    /// Who played it, if that is known. A trainer column in the profile still comes first.
    pub trainer: Option<Arc<str>>,
    pub(super) kept: Option<Arc<Kept>>,
}

/// Rows that knowledge has kept, in place of a file.
pub(super) struct Kept {
    pub(super) recording: Arc<Recording>,
    /// The columns to read them with.
    pub(super) columns: Columns,
}

impl fmt::Debug for Log {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Log").field(&self.path).finish()
    }
}

impl Log {
    /// The recording in a file.
    pub fn file(path: impl AsRef<Path>) -> Self {
        Self { path: path.as_ref().into(), bytes: None, from_folder: false, trainer: None, kept: None }
    }

    /// A recording held in memory, as a file called `name` would hold it.
    pub fn memory(name: impl AsRef<Path>, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self { bytes: Some(bytes.into()), ..Self::file(name) }
    }

    /// The rows that knowledge has kept of one of its recordings, if it has. A column that its profile reads, and that
    /// they lack, is empty.
    #[cfg(feature = "tools")]
    pub(crate) fn kept(knowledge: &Knowledge, recording: RecordingHash) -> Option<Self> {
        let readings = knowledge.kept_of(recording).iter();
        let recording = readings.min_by_key(|recording| recording.reading.own_keys.len())?.clone();
        let (profile, own) = (knowledge.profile(), recording.rows.columns());
        let read = profile.kept_columns(own).into_iter().filter(|name| !recording.absent.contains(name));
        let all = profile.columns_to_read(&Columns::new(read.chain(own.names().map(str::to_owned))));
        let spellings = profile.columns();
        let spelled = |name| spellings.iter().find(|known| fold(known) == name).map_or(name, String::as_str);
        let columns = Columns::new(all.names().map(spelled));
        Some(Self {
            kept: Some(Arc::new(Kept { recording: recording.clone(), columns })),
            ..Self::file(&recording.name)
        })
    }

    /// Whether it is rows that knowledge has kept.
    pub fn is_kept(&self) -> bool {
        self.kept.is_some()
    }

    /// Whether it is read from its [`path`](Self::path), and is not in memory.
    pub fn is_file(&self) -> bool {
        self.bytes.is_none() && self.kept.is_none()
    }

    /// What messages call it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file's name without its folder, which is what knowledge calls the recording.
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or(self.path.as_os_str()).to_string_lossy().into_owned()
    }

    /// Bytes as stored, for showing progress.
    pub(crate) fn size(&self) -> u64 {
        match &self.bytes {
            Some(bytes) => bytes.len() as u64,
            None if self.is_kept() => 0,
            None => fs::metadata(&self.path).map_or(0, |file| file.len()),
        }
    }

    /// A log that can be read more than once. A pipe cannot, so its bytes are kept.
    pub(super) fn rereadable(&self) -> Result<Self> {
        let fail = |error| Error::io("read", &self.path, &error);
        if !self.is_file() || fs::metadata(&self.path).map_err(fail)?.is_file() {
            return Ok(self.clone());
        }
        let mut bytes = Vec::new();
        self.open()?.take(limits::PIPED_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(fail)?;
        if bytes.len() > limits::PIPED_BYTES {
            let most = limits::PIPED_BYTES >> 20;
            let cause = format!("it is over {most} MiB, the limit for a pipe; save it as a file first");
            return Err(Error::new(ErrorKind::Limit, cause).in_file(&self.path));
        }
        Ok(Self { bytes: Some(bytes.into()), ..self.clone() })
    }

    pub(super) fn open(&self) -> Result<Box<dyn Read + Send>> {
        Ok(match &self.bytes {
            Some(bytes) => Box::new(Cursor::new(Arc::clone(bytes))),
            None => {
                Box::new(fs::File::open(&self.path).map_err(|error| Error::io("read", &self.path, &error))?)
            }
        })
    }
}
