//! Where recordings are: files, folders of them, and bytes in memory.

use std::{
    fmt, fs,
    io::{Cursor, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use super::Reader;
use crate::{Error, ErrorKind, Form, Result, limits, words};

/// A recording that has not been read yet. Cloning is cheap.
#[derive(Clone)]
pub struct Log {
    path: Arc<Path>,
    bytes: Option<Arc<[u8]>>,
    /// Nobody named it: it was in a folder, so it may turn out to be something else.
    pub(crate) from_folder: bool,
}

impl fmt::Debug for Log {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Log").field(&self.path).finish()
    }
}

impl Log {
    /// The recording in a file.
    pub fn file(path: impl AsRef<Path>) -> Self {
        Self { path: path.as_ref().into(), bytes: None, from_folder: false }
    }

    /// A recording held in memory, as a file called `name` would hold it.
    pub fn memory(name: impl AsRef<Path>, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self { bytes: Some(bytes.into()), ..Self::file(name) }
    }

    /// What messages call it.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The file's name without its folder, which is what knowledge calls the recording.
    pub fn name(&self) -> String {
        self.path.file_name().unwrap_or(self.path.as_os_str()).to_string_lossy().into_owned()
    }

    /// The file's bytes, if it is held in memory.
    pub fn bytes(&self) -> Option<&[u8]> {
        self.bytes.as_deref()
    }

    /// Bytes as stored, for showing progress.
    pub(crate) fn size(&self) -> u64 {
        match &self.bytes {
            Some(bytes) => bytes.len() as u64,
            None => fs::metadata(&self.path).map_or(0, |file| file.len()),
        }
    }

    /// A log that can be read more than once. A pipe cannot, so its bytes are kept.
    pub(super) fn rereadable(&self) -> Result<Self> {
        let fail = |error| Error::io("read", &self.path, &error);
        if self.bytes.is_some() || fs::metadata(&self.path).map_err(fail)?.is_file() {
            return Ok(self.clone());
        }
        let mut bytes = Vec::new();
        self.open()?.take(limits::PIPED_BYTES as u64 + 1).read_to_end(&mut bytes).map_err(fail)?;
        if bytes.len() > limits::PIPED_BYTES {
            let most = limits::PIPED_BYTES >> 20;
            let cause = format!("it is over {most} MiB, the limit for a pipe; save it as a file first");
            return Err(Error::new(ErrorKind::Limit, cause).in_file(&self.path));
        }
        Ok(Self::memory(&self.path, bytes))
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

/// What [`find`] found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Found {
    /// The recordings.
    pub logs: Vec<Log>,
    /// Files in the folders that are not recordings, such as licences.
    pub left_out: Vec<PathBuf>,
}

/// The recordings at `paths`, in the order given. A folder stands for those in it and below it, by name.
pub fn find(paths: &[impl AsRef<Path>]) -> Result<Found> {
    let mut found = Found::default();
    for path in paths.iter().map(AsRef::as_ref) {
        if !path.is_dir() {
            found.logs.push(Log::file(path).rereadable()?);
            continue;
        }
        let (logs, left_out) = (found.logs.len(), found.left_out.len());
        found.search(path, &mut Vec::new())?;
        if found.logs.len() == logs {
            let others = found.left_out[left_out..].iter().map(|other| Log::file(other).name());
            let others = Some(words::quoted_list(others)).filter(|list| !list.is_empty());
            let others = others.map(|list| format!(", only {list}")).unwrap_or_default();
            let cause = format!("the folder holds no recordings (CSV or JSON files, plain or gzip){others}");
            return Err(Error::new(ErrorKind::Argument, cause).in_file(path));
        }
    }
    Ok(found)
}

impl Found {
    /// `above` holds the folders being searched, so that a link back to one of them is not followed.
    fn search(&mut self, folder: &Path, above: &mut Vec<PathBuf>) -> Result<()> {
        let fail = |error| Error::io("read", folder, &error);
        let real = fs::canonicalize(folder).map_err(fail)?;
        if above.contains(&real) {
            return Ok(());
        }
        above.push(real);
        let entries = fs::read_dir(folder).map_err(fail)?.map(|entry| Ok(entry?.path()));
        let mut paths = entries.collect::<std::io::Result<Vec<_>>>().map_err(fail)?;
        paths.sort();
        for path in paths {
            let log = Log { from_folder: true, ..Log::file(&path) };
            let name = log.name();
            // Hidden files, and what editors and archivers leave behind.
            if name.starts_with('.') || name.starts_with("~$") || name == "__MACOSX" {
                continue;
            } else if path.is_dir() {
                self.search(&path, above)?;
            } else if path.is_file() && looks_like_a_recording(&log) {
                self.logs.push(log);
            } else {
                self.left_out.push(path);
            }
        }
        above.pop();
        Ok(())
    }
}

fn looks_like_a_recording(log: &Log) -> bool {
    let name = log.name().to_lowercase();
    let name = name.strip_suffix(".gz").unwrap_or(&name);
    match name.rsplit_once('.').map(|(_, extension)| extension) {
        Some("csv" | "tsv" | "tab" | "jsonl" | "ndjson") => true,
        // These also hold prose and settings. A file that begins as a table is kept, even if it goes wrong later.
        Some("json") => Reader::open(log, &Form::default()).map_or(true, |reader| has_rows(reader, 2)),
        Some("txt" | "log" | "dat") | None => {
            let is_table = |reader: Reader| reader.columns().len() > 1 && has_rows(reader, 5);
            Reader::open(log, &Form::default()).is_ok_and(is_table)
        }
        Some(_) => false,
    }
}

fn has_rows(mut reader: Reader, rows: usize) -> bool {
    (0..rows).all(|_| matches!(reader.next_row(), Ok(Some(_))))
}
