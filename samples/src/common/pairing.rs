//! Who plays, and against whom.

use std::path::Path;

use ac_core::{Error, ErrorKind, Index, Knowledge, Result, words};

use super::Sport;

/// Who can play a sample game. The default is the game's own.
pub trait Contestant: Clone + Default + Send + Sync + 'static {
    /// The game.
    const SPORT: Sport;
    /// Those that a user can ask for by name.
    const NAMED: &[Self];

    /// Its name.
    fn name(&self) -> &str;

    /// The agent, or the team of them, that plays from a knowledge file of this name.
    fn of_file(name: String, path: &Path, index: Index) -> Self;

    /// The one of this name, or else the agent in this knowledge file.
    fn open(name_or_path: impl AsRef<Path>) -> Result<Self> {
        let path = name_or_path.as_ref();
        if let Some(named) =
            Self::NAMED.iter().find(|named| path.as_os_str().eq_ignore_ascii_case(named.name()))
        {
            return Ok(named.clone());
        }
        if path.extension().is_none() && !path.exists() {
            let (text, noun) = (path.to_string_lossy(), Self::SPORT.contestant[0]);
            let (given, hint) =
                (words::excerpt(&text), words::hint(&text, Self::NAMED.iter().map(Self::name)));
            let cause = format!("`{given}` is neither a {noun} nor a knowledge file{hint}");
            return Err(Error::new(ErrorKind::Argument, cause));
        }
        let knowledge = Knowledge::load(path)?;
        Self::SPORT.check(&knowledge).map_err(|error| error.in_file(path))?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self::of_file(name, path, Index::new(&knowledge)))
    }
}

/// Who plays whom. The same pairing always gives the same play.
#[derive(Clone, Debug)]
pub struct Pairing<C> {
    /// Who is recorded or measured.
    pub own: C,
    pub(crate) opponent: C,
    pub(crate) seed: u64,
}

impl<C: Contestant> Pairing<C> {
    /// `own` against the game's own.
    pub fn new(own: C, seed: u64) -> Self {
        Self { own, opponent: C::default(), seed }
    }

    /// The same against another opponent.
    #[must_use]
    pub fn against(self, opponent: C) -> Self {
        Self { opponent, ..self }
    }

    /// The recording's name in what is learned from it.
    pub fn recording_name(&self) -> String {
        format!("{}-{}.csv", self.own.name(), self.seed)
    }
}
