//! Where recordings are: files, folders of them, and bytes in memory.

use std::{
    fmt, fs,
    io::{Cursor, Read},
    path::{Path, PathBuf},
    sync::Arc,
};

use super::stray;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::{limits, words};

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
    /// One for each of those.
    reasons: Vec<&'static str>,
}

/// The recordings at `paths`, in the order given. A folder stands for those in it and below it, by name.
pub fn find(paths: &[impl AsRef<Path>]) -> Result<Found> {
    let mut found = Found::default();
    for path in paths.iter().map(AsRef::as_ref) {
        if path == Path::new("-") && !path.exists() {
            let cause = "`-` does not stand for standard input; name a file, or a pipe such as /dev/stdin";
            return Err(Error::new(ErrorKind::Argument, cause));
        }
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
    /// Names the files that were left out, in one warning for each reason.
    pub fn warnings(&self) -> Vec<String> {
        let mut by_reason = std::collections::BTreeMap::<&str, Vec<String>>::new();
        for (path, reason) in self.left_out.iter().zip(&self.reasons) {
            by_reason.entry(reason).or_default().push(path.display().to_string());
        }
        by_reason
            .into_iter()
            .map(|(reason, paths)| format!("left out, as {reason}: {}", words::list(paths)))
            .collect()
    }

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
            } else if let Some(reason) = stray::in_folder(&log) {
                self.left_out.push(path);
                self.reasons.push(reason);
            } else {
                self.logs.push(log);
            }
        }
        above.pop();
        Ok(())
    }
}
