//! JSON read as a stream of named values, in bounded memory.
//!
//! `serde_json` reads only the escapes in text. It would refuse the `NaN` and `Infinity` that Python writes, comments
//! and trailing commas, and cannot hand over one row at a time from a list inside a document.

use std::fmt::Write;

use super::fields::Take;
use super::input::{BYTE_ORDER_MARK, Input};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::{limits, words};

/// Why reading stopped.
pub(super) enum Stop {
    /// The text ended in the middle of something.
    End,
    Fault(Error),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Fault(error)
    }
}

pub(super) type Parse<T> = Result<T, Stop>;

pub(super) struct Json {
    pub(super) input: Input,
    /// Counted from 1.
    pub(super) line: u64,
    /// The name of the value being read: its keys and places in lists, joined by dots.
    pub(super) path: String,

    /// The latest key or value.
    text: String,
    /// Bytes of names and values that the current row may still take.
    budget: usize,
}

impl Json {
    pub(super) fn new(input: Input) -> Self {
        Self { input, line: 1, path: String::new(), text: String::new(), budget: 0 }
    }

    /// The next byte that is neither white space nor in a comment.
    pub(super) fn peek(&mut self) -> Parse<u8> {
        loop {
            let window = self.input.window();
            match *window {
                [] | [b'\r' | b'/'] | [0xef] | [0xef, _] if !self.input.is_finished() => {
                    self.input.read_more()?
                }
                [] => return Err(Stop::End),
                [b'\r', b'\n', ..] | [b' ' | b'\t' | 0x1e, ..] => self.input.consume(1),
                [b'\n' | b'\r', ..] => {
                    self.line += 1;
                    self.input.consume(1);
                }
                [b'/', b'*', ..] => match memchr::memmem::find(&window[2..], b"*/") {
                    Some(len) => {
                        self.line += memchr::memchr_iter(b'\n', &window[..len + 2]).count() as u64;
                        self.input.consume(len + 4);
                    }
                    None if !self.input.is_finished() => self.input.read_more()?,
                    None => {
                        return Err(Error::new(
                            ErrorKind::Recording,
                            "a comment opens with `/*` and is never closed",
                        )
                        .into());
                    }
                },
                // Not JSON, but exporters put a note above the rows, and chat programs a fence round them.
                [b'/' | b'#' | b'`', ..] => match memchr::memchr2(b'\n', b'\r', window) {
                    None if !self.input.is_finished() => self.input.read_more()?,
                    end => self.input.consume(end.unwrap_or(window.len())),
                },
                [0xef, ..] if window.starts_with(BYTE_ORDER_MARK) => {
                    self.input.consume(BYTE_ORDER_MARK.len())
                }
                [byte, ..] => return Ok(byte),
            }
        }
    }

    /// Whether a list of objects is next.
    pub(super) fn is_at_objects(&mut self) -> Parse<bool> {
        let is_list = self.peek()? == b'[';
        if is_list && self.input.window().trim_ascii().len() < 2 && !self.input.is_finished() {
            self.input.read_more()?;
        }
        Ok(is_list && self.input.window()[1..].trim_ascii_start().starts_with(b"{"))
    }

    /// Reads the lists in the list that is next as if they were an object's, with the names that `name` gives their places.
    pub(super) fn tuple(
        &mut self,
        budget: usize,
        name: impl Fn(usize) -> String,
        take: &mut Take,
    ) -> Parse<()> {
        let mut places = 0..;
        self.path.clear();
        self.budget = budget;
        self.members(0, |json| {
            if json.peek()? != b'[' {
                let cause = "a row must be an object in `{` and `}`, so that its values have names; or save it as CSV";
                return Err(Error::new(ErrorKind::Recording, cause).into());
            }
            json.path = name(places.next().unwrap_or(0));
            json.value(1, take)
        })
    }

    /// Passes `mark` if it is next.
    pub(super) fn eat(&mut self, mark: u8) -> Parse<bool> {
        let found = self.peek()? == mark;
        self.input.consume(usize::from(found));
        Ok(found)
    }

    pub(super) fn expected(&self, what: &str) -> Stop {
        let window = self.input.window();
        let found = String::from_utf8_lossy(&window[..window.len().min(20)]);
        let found = words::excerpt(found.lines().next().unwrap_or_default());
        Error::new(ErrorKind::Recording, format!("this is not valid JSON: expected {what}, found `{found}`"))
            .into()
    }

    /// Reads one object of at most `budget` bytes, and hands each name and value in it to `take`.
    pub(super) fn row(&mut self, budget: usize, take: &mut Take) -> Parse<()> {
        self.path.clear();
        self.budget = budget;
        self.value(0, take)
    }

    fn value(&mut self, depth: usize, take: &mut Take) -> Parse<()> {
        if let opening @ (b'{' | b'[') = self.peek()? {
            self.spend(1)?;
            let mut is_empty_list = opening == b'[';
            self.members(depth, |json| {
                is_empty_list = false;
                json.value(depth + 1, take)
            })?;
            if is_empty_list {
                take(&self.path, None)?;
            }
            return Ok(());
        }
        self.scalar()?;
        self.spend(1 + self.path.len() + self.text.len())?;
        Ok(take(&self.path, Some(&self.text))?)
    }

    fn spend(&mut self, bytes: usize) -> Result<()> {
        self.budget = self.budget.checked_sub(bytes).ok_or_else(limits::row_too_long)?;
        Ok(())
    }

    /// Passes a value of any length.
    pub(super) fn skip(&mut self, depth: usize) -> Parse<()> {
        match self.peek()? {
            b'{' | b'[' => self.members(depth, |json| json.skip(depth + 1)),
            _ => self.scalar(),
        }
    }

    /// Calls `read` at each value in the object or list that is next, with `path` naming it.
    pub(super) fn members(
        &mut self,
        depth: usize,
        mut read: impl FnMut(&mut Self) -> Parse<()>,
    ) -> Parse<()> {
        if depth >= limits::NESTING {
            let cause = format!("values are nested over {} deep, which is the limit", limits::NESTING);
            return Err(Error::new(ErrorKind::Limit, cause).into());
        }
        let close = if self.peek()? == b'{' { b'}' } else { b']' };
        self.input.consume(1);
        let parent = self.path.len();
        for place in 0_u64.. {
            if self.eat(close)? {
                break;
            }
            self.path.push_str(if depth == 0 { "" } else { "." });
            if close == b'}' {
                self.key()?;
            } else {
                let _ = write!(self.path, "{place}");
            }
            read(self)?;
            self.path.truncate(parent);
            if !self.eat(b',')? && self.peek()? != close {
                return Err(self.expected(&format!("`,` or `{}`", close as char)));
            }
        }
        Ok(())
    }

    fn key(&mut self) -> Parse<()> {
        if self.peek()? != b'"' {
            return Err(self.expected("a name in double quotes"));
        }
        self.string()?;
        self.path.push_str(self.text.trim());
        if self.path.len() > limits::ROW_BYTES {
            return Err(limits::row_too_long().into());
        }
        if self.eat(b':')? { Ok(()) } else { Err(self.expected("`:`")) }
    }

    /// The length of the token that is next, given a way to find its end in the window.
    fn token(&mut self, end: impl Fn(&[u8]) -> Option<usize>) -> Parse<usize> {
        loop {
            match end(self.input.window()) {
                Some(len) => return Ok(len),
                None if self.input.is_finished() => return Err(Stop::End),
                None => self.input.read_more()?,
            }
        }
    }

    fn scalar(&mut self) -> Parse<()> {
        if self.peek()? == b'"' {
            return self.string();
        }
        let len = self.token(|text| {
            text.iter().position(|byte| !byte.is_ascii_alphanumeric() && !b"+-.".contains(byte))
        })?;
        let word = String::from_utf8_lossy(&self.input.window()[..len]);
        self.text.clear();
        match &*word {
            "null" | "None" => {}
            "true" | "false" | "True" | "False" => self.text.push_str(&word),
            _ if fast_float2::parse::<f64, _>(&*word).is_ok() => self.text.push_str(&word),
            _ => return Err(self.expected("a value")),
        }
        self.input.consume(len);
        Ok(())
    }

    fn string(&mut self) -> Parse<()> {
        let len = self.token(|window| {
            let mut at = 1;
            loop {
                at += window.get(at..)?.iter().position(|byte| matches!(byte, b'"' | b'\\' | b'\n'))?;
                if window[at] != b'\\' {
                    return Some(at + 1);
                }
                at += 2;
            }
        })?;
        let quoted = super::input::text(&self.input.window()[..len])?;
        match quoted[1..].strip_suffix('"').filter(|inner| !inner.contains('\\')) {
            Some(inner) => inner.clone_into(&mut self.text),
            None => {
                self.text =
                    serde_json::from_str(quoted).map_err(|_| self.expected("text in double quotes"))?
            }
        }
        self.input.consume(len);
        Ok(())
    }
}
