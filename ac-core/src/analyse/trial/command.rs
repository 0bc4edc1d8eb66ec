//! A game that is another program: it is started for each run, and prints the score.

use std::{
    ffi::OsString,
    path::{self, PathBuf},
};

use tempfile::TempDir;

use super::{Entrant, Game, Opponents, Order, Player, Recording, process, running};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::warning::{Warning, WarningKind};
use crate::base::{files, words};

const KNOWLEDGE: &str = "{knowledge}";
const SEED: &str = "{seed}";
const RECORDING: &str = "{recording}";
const OPPONENT: &str = "{opponent}";

/// The command that plays one run. Its last line of output is a JSON object with a `score`.
///
/// It must come from the user, and never from a file that may be somebody else's.
#[derive(Clone, Debug)]
pub struct GameCommand {
    /// The program, then its arguments.
    words: Vec<String>,
    /// What is probably a mistake in it.
    pub warnings: Vec<Warning>,
}

impl GameCommand {
    /// Splits a line into words by a POSIX shell's rules for quotes. No shell runs it, so nothing else is special but
    /// `{knowledge}`, `{seed}`, `{recording}` and `{opponent}`, which are filled in within the words. On Windows a backslash is not
    /// special either, since paths are written with it.
    pub fn parse(line: &str) -> Result<Self> {
        let cause = match split(line, cfg!(windows)) {
            Some(words) if !words.is_empty() => return Ok(Self { warnings: warnings(&words), words }),
            Some(_) => "the command is empty",
            None => "the command has a quote that is not closed, or ends in a backslash",
        };
        Err(Error::new(ErrorKind::Argument, cause))
    }
}

impl Game for GameCommand {
    fn enter<'a>(&'a self, entrant: &Entrant) -> Result<Box<dyn Player + 'a>> {
        if let Some(file) = &entrant.file {
            return Ok(Box::new(Entered { command: self, knowledge: absolute(file), _copy: None }));
        }
        let folder = running::scratch_folder()?;
        let knowledge = folder.path().join("agent.ac");
        files::write_atomically(&knowledge, entrant.knowledge.to_bytes())?;
        Ok(Box::new(Entered { command: self, knowledge, _copy: Some(folder) }))
    }

    fn recording(&self) -> Recording {
        if mentions(&self.words, RECORDING) { Recording::Always } else { Recording::Never }
    }

    fn opponents(&self) -> Opponents {
        if mentions(&self.words, OPPONENT) { Opponents::Named } else { Opponents::Fixed }
    }
}

fn mentions(words: &[String], blank: &str) -> bool {
    words.iter().any(|word| word.contains(blank))
}

fn warnings(words: &[String]) -> Vec<Warning> {
    let mut warnings = Vec::new();
    for (blank, harm) in [
        (KNOWLEDGE, "the game is not told what to play"),
        (SEED, "its runs are all alike, or not on the same seeds"),
    ] {
        warnings.extend((!mentions(words, blank)).then(|| format!("the command has no {blank}, so {harm}")));
    }
    if let Some(word) = words.iter().find(|word| ["|", "&&", ";", ">", "<"].contains(&word.as_str())) {
        warnings
            .push(format!("no shell runs the command, so `{word}` is only an argument; put it in a script"));
    }
    warnings.into_iter().map(|text| Warning::new(WarningKind::Command, text)).collect()
}

fn split(line: &str, keeps_backslashes: bool) -> Option<Vec<String>> {
    if !keeps_backslashes {
        return shlex::split(line);
    }
    // No argument can hold a NUL, so it can stand in for the backslash.
    let words = shlex::split(&line.replace('\\', "\0"))?;
    Some(words.iter().map(|word| word.replace('\0', "\\")).collect())
}

/// Games often change their working folder.
fn absolute(path: &path::Path) -> PathBuf {
    path::absolute(path).unwrap_or_else(|_| path.to_owned())
}

struct Entered<'a> {
    command: &'a GameCommand,
    knowledge: PathBuf,
    /// Holds that file, if the entrant had none.
    _copy: Option<TempDir>,
}

impl Player for Entered<'_> {
    fn play(&self, order: &Order) -> Result<f64> {
        let blanks: [(&str, OsString); 4] = [
            (OPPONENT, order.opponent.unwrap_or_default().into()),
            (KNOWLEDGE, self.knowledge.clone().into()),
            (SEED, order.seed.to_string().into()),
            (RECORDING, order.recording.as_deref().map(absolute).unwrap_or_default().into()),
        ];
        let words: Vec<OsString> = self.command.words.iter().map(|word| fill_in(word, &blanks)).collect();
        let last_line = process::run(&words, order)?;
        read_score(&last_line, order).map_err(|fault| {
            let program = words::excerpt(&self.command.words[0]);
            let wanted = r#"its last line of output must be a JSON object such as {"score": 12.5}"#;
            Error::new(ErrorKind::Trial, format!("`{program}` {fault}; {wanted}"))
        })
    }
}

/// It reads the word once, so a path that holds a blank's name stays as it is.
fn fill_in(mut word: &str, blanks: &[(&str, OsString)]) -> OsString {
    let mut filled = OsString::new();
    while let Some(letter) = word.chars().next() {
        if let Some((blank, value)) = blanks.iter().find(|(blank, _)| word.starts_with(blank)) {
            filled.push(value);
            word = &word[blank.len()..];
        } else {
            filled.push(&word[..letter.len_utf8()]);
            word = &word[letter.len_utf8()..];
        }
    }
    filled
}

/// Any other number in the object is a figure, and so is `true` or `false`.
fn read_score(line: &str, order: &Order) -> Result<f64, String> {
    if line.is_empty() {
        return Err("printed nothing".to_owned());
    }
    let report: serde_json::Value = serde_json::from_str(line).unwrap_or_default();
    for (name, value) in report.as_object().into_iter().flatten().filter(|(name, _)| *name != "score") {
        value
            .as_f64()
            .or(value.as_bool().map(f64::from))
            .into_iter()
            .for_each(|value| order.report(name, value));
    }
    match report.get("score") {
        Some(score) => score.as_f64().ok_or_else(|| {
            format!("gave the score {}, which is no number", words::excerpt(&score.to_string()))
        }),
        None => Err(format!("printed no score, but `{}`", words::excerpt(line))),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_windows_path_keeps_its_backslashes() {
        let words = super::split(r#"C:\games\new.exe "\\host\my logs\" 'a\b'"#, true);
        assert_eq!(words.unwrap(), [r"C:\games\new.exe", r"\\host\my logs\", r"a\b"]);
    }
}
