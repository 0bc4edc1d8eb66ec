//! Everything that reaches the terminal: results on standard output, the rest on standard error.

use std::{
    cell::RefCell,
    collections::HashSet,
    fmt::{Display, Write as _},
    io::{self, BufWriter, IsTerminal, Write},
    sync::mpsc::{self, RecvTimeoutError},
    thread,
    time::Duration,
};

use ac_core::Progress;
use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressStyle};
use serde::Serialize;
use serde_json::Value;

/// Work that ends sooner than this shows no progress bar, which would only flicker.
const PATIENCE: Duration = Duration::from_millis(250);
const BAR_STEPS: u64 = 1000;

/// Where a command sends its results and warnings.
pub(crate) struct Console {
    json: bool,
    warnings: RefCell<Vec<String>>,
    /// The same, for telling quickly whether one is new.
    warned: RefCell<HashSet<String>>,
    /// Results that are held back instead of printed.
    kept: Option<RefCell<Vec<Value>>>,
}

impl Console {
    pub(crate) fn new(json: bool) -> Self {
        Self { json, warnings: RefCell::default(), warned: RefCell::default(), kept: None }
    }

    /// Runs `work` with a console that prints no results, and returns them as JSON.
    pub(crate) fn capture(work: impl FnOnce(&Self) -> Result<()>) -> Result<Vec<Value>> {
        let console = Self { kept: Some(RefCell::default()), ..Self::new(true) };
        work(&console)?;
        Ok(console.kept.unwrap_or_default().into_inner())
    }

    pub(crate) fn is_json(&self) -> bool {
        self.json
    }

    /// Prints a command's result. As JSON, it also holds the warnings so far.
    pub(crate) fn report(&self, report: &(impl Serialize + Display)) -> Result<()> {
        if !self.json {
            return self.say(report);
        }
        let mut document = serde_json::to_value(report)?;
        if let Value::Object(fields) = &mut document {
            fields.insert("warnings".into(), self.warnings.take().into());
            self.warned.take();
        }
        if let Some(kept) = &self.kept {
            kept.borrow_mut().push(document);
            return Ok(());
        }
        self.stream(|out| writeln!(out, "{}", safe_json(&serde_json::to_string_pretty(&document)?)))
    }

    /// Prints results as they come, each as one line of JSON. It stops asking for them once nobody is reading.
    pub(crate) fn report_each(
        &self,
        mut reports: impl Iterator<Item = impl Serialize + Display>,
    ) -> Result<()> {
        if let Some(kept) = &self.kept {
            for report in reports {
                kept.borrow_mut().push(serde_json::to_value(report)?);
            }
            return Ok(());
        }
        self.stream(|out| {
            reports.try_for_each(|report| match self.json {
                true => writeln!(out, "{}", safe_json(&serde_json::to_string(&report)?)),
                false => writeln!(out, "{}", safe_text(report.to_string().trim_end())),
            })
        })
    }

    /// Prints text that has no place in JSON.
    pub(crate) fn say(&self, text: impl Display) -> Result<()> {
        match self.json {
            true => Ok(()),
            false => self.stream(|out| writeln!(out, "{}", safe_text(text.to_string().trim_end()))),
        }
    }

    /// Prints the contents of a file: exactly, unless a terminal would act on them.
    pub(crate) fn pass_on(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        if !io::stdout().is_terminal() {
            return self.stream(write);
        }
        let mut contents = Vec::new();
        write(&mut contents)?;
        let text = safe_text(&String::from_utf8_lossy(&contents).replace('\t', "    "));
        self.stream(|out| out.write_all(text.as_bytes()))
    }

    /// Lets `write` use standard output, and takes a closed pipe as the end of it.
    fn stream(&self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
        let mut out = BufWriter::new(io::stdout().lock());
        unless_pipe_closed(write(&mut out).and_then(|()| out.flush()))
    }

    pub(crate) fn warn(&self, warning: impl Display) {
        let warning = warning.to_string();
        if self.warned.borrow_mut().insert(warning.clone()) {
            complain(&format!("warning: {warning}"));
            self.warnings.borrow_mut().push(warning);
        }
    }

    pub(crate) fn warn_all(&self, warnings: impl IntoIterator<Item = impl Display>) {
        warnings.into_iter().for_each(|warning| self.warn(warning));
    }

    /// Runs `work`, and shows how it is going if it is long and standard error is a terminal.
    pub(crate) fn progress<T>(&self, doing: &str, work: impl FnOnce(&Progress) -> T) -> T {
        let progress = &Progress::default();
        if !io::stderr().is_terminal() {
            return work(progress);
        }
        thread::scope(|scope| {
            let (_working, ended) = mpsc::channel::<()>();
            scope.spawn(move || {
                let (bar, mut wait) = (ProgressBar::new(BAR_STEPS).with_message(doing.to_owned()), PATIENCE);
                while ended.recv_timeout(wait) == Err(RecvTimeoutError::Timeout) {
                    draw(&bar, progress.fraction());
                    wait = PATIENCE / 3;
                }
                bar.finish_and_clear();
            });
            work(progress)
        })
    }
}

/// Work that reports no progress gets a spinner alone.
fn draw(bar: &ProgressBar, fraction: f32) {
    let measure = if fraction > 0.0 { "{bar:30} {percent}% " } else { "" };
    if let Ok(style) = ProgressStyle::with_template(&format!("{{spinner}} {{msg}} {measure}{{elapsed}}")) {
        bar.set_style(style);
    }
    bar.update(|state| state.set_pos((fraction * BAR_STEPS as f32) as u64));
}

/// A reader that has seen enough, such as `head`, is no failure.
pub(crate) fn unless_pipe_closed(written: io::Result<()>) -> Result<()> {
    match written {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("standard output: cannot write it"),
    }
}

/// Prints to standard error. If that fails, there is nowhere left to say so.
pub(crate) fn complain(text: &str) {
    let _ = writeln!(io::stderr(), "{}", safe_text(text));
}

/// Escapes what a terminal would act on, which can only have come from a user's file or argument.
fn safe_text(text: &str) -> String {
    escape_controls(text, |letter| letter.escape_default())
}

/// JSON escapes only the controls below the space by itself.
fn safe_json(json: &str) -> String {
    escape_controls(json, |letter| format!("\\u{:04x}", u32::from(letter)))
}

fn escape_controls<E: Display>(text: &str, escape: impl Fn(char) -> E) -> String {
    let mut safe = String::with_capacity(text.len());
    for letter in text.chars() {
        match letter.is_control() && letter != '\n' {
            true => _ = write!(safe, "{}", escape(letter)),
            false => safe.push(letter),
        }
    }
    safe
}
