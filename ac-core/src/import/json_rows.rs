//! The rows of a JSON file: one object after another, a list of objects, or such a list inside a document.

use super::fields::{FieldRows, Objects, Take};
use super::input::Input;
use super::json::{Json, Parse, Stop};
use super::log::Log;
use super::remarks::{Remarks, Settled};
use super::unroll::TAKE_COLUMN;
use super::unroll::{Shape, Unrolled};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::row::fold;
use crate::base::warning::WarningKind;
use crate::base::{limits, words};
use crate::model::profile::Form;

/// What the first lists of a take are called, where it gives them no names.
const TUPLE: [&str; 2] = ["observation", "action"];

/// Whether the text begins as JSON does, and not as a header such as `[time],[x]`.
pub(super) fn is_json(text: &[u8]) -> bool {
    let after_comment =
        |rest: &'_ [u8]| memchr::memmem::find(rest, b"*/").map(|end| text.len() - rest.len() + end + 2);
    let start = text.trim_ascii_start().strip_prefix(b"/*").and_then(after_comment);
    let lines = text[start.unwrap_or(0)..]
        .split(|&byte| byte == b'\n')
        .filter(|line| ![&b"//"[..], b"#", b"```"].iter().any(|mark| line.starts_with(mark)));
    let mut marks = lines.flatten().filter(|byte| !byte.is_ascii_whitespace() && **byte != 0x1e);
    matches!(
        (marks.next(), marks.next()),
        (Some(b'{'), Some(b'"' | b'}' | b'\'')) | (Some(b'['), Some(b'{' | b']' | b'['))
    )
}

pub(super) fn open(log: &Log, form: &Form, remarks: &mut Remarks) -> Result<FieldRows> {
    let Settled { records, unroll } = find_rows(log, form, remarks)?;
    let start = || -> Result<Box<dyn Objects>> {
        if unroll.is_empty() {
            return JsonObjects::open(log, form, records.as_deref(), limits::ROW_BYTES);
        }
        let takes = JsonObjects::open(log, form, records.as_deref(), limits::UNROLLED_BYTES)?;
        Ok(Box::new(Unrolled::new(takes, &unroll)))
    };
    FieldRows::open(start, form, remarks)
}

/// The list that holds the objects, if one does, and the lists inside each object that hold rows, if any do.
fn find_rows(log: &Log, form: &Form, remarks: &mut Remarks) -> Result<Settled> {
    if !form.unroll.is_empty() {
        return Ok(Settled { records: form.records.clone(), unroll: form.unroll.clone() });
    }
    let lists = lists_in_document(log, form)?;
    let mut found = Settled::default();
    // An object is read as one row unless it is all that the file holds, or a draft is free to choose.
    if form.records.is_none() && (form.drafting || lists.as_ref().is_some_and(Vec::is_empty)) {
        let shape = Shape::of(JsonObjects::open(log, form, None, limits::UNROLLED_BYTES)?);
        if !shape.is_row(&form.expected.acting) {
            found.unroll = shape.parallel_lists(lists.as_ref().is_some_and(|lists| !lists.is_empty()));
        }
    }
    if let Some(lists) = &lists
        && found.unroll.is_empty()
    {
        found.records =
            if form.records.is_some() { form.records.clone() } else { longest_list(lists, remarks)? };
    }
    if form.drafting && found.unroll.is_empty() {
        let shape =
            Shape::of(JsonObjects::open(log, form, found.records.as_deref(), limits::UNROLLED_BYTES)?);
        if !shape.is_row(&form.expected.acting) {
            found.unroll = shape.parallel_lists(true);
            if found.unroll.is_empty() {
                found.unroll = shape.list_of_steps();
            }
        }
    }
    if !found.unroll.is_empty() || lists.is_some_and(|lists| lists.len() > 1) {
        remarks.settled = found.clone();
    }
    Ok(found)
}

fn longest_list(lists: &[(String, usize)], remarks: &mut Remarks) -> Result<Option<String>> {
    let Some(most) = lists.iter().map(|&(_, rows)| rows).max() else { return Ok(None) };
    let (longest, others): (Vec<_>, Vec<_>) = lists.iter().partition(|&&(_, rows)| rows == most);
    let name = words::excerpt(&longest[0].0);
    if longest.len() > 1 {
        let tied = words::quoted_list(longest.iter().map(|(name, _)| name));
        let cause =
            format!("the rows could be in {tied}; say which under [recording], as in records = \"{name}\"");
        return Err(Error::new(ErrorKind::Recording, cause).settled_by("records"));
    }
    if !others.is_empty() {
        let (rows, others) =
            (words::count(most, "row"), words::quoted_list(others.iter().map(|(name, _)| name)));
        let cause = format!(
            "the rows are taken from the longest list, `{name}` ({rows}), and not from {others}; for another, set \
             `records` under [recording]"
        );
        remarks.warn_of_file(WarningKind::Guess, &cause);
    }
    Ok(Some(longest[0].0.clone()))
}

/// Walks from one row's object to the next.
struct JsonObjects {
    json: Json,
    /// The most bytes in one object.
    budget: usize,
    in_list: bool,
    /// How many lists of rows within the list have begun, each a take, and whether the last is still open.
    takes: usize,
    in_take: bool,
    /// The rows end with their list, and the rest of the document is not looked at.
    in_document: bool,
    ended: bool,
}

impl JsonObjects {
    fn open(log: &Log, form: &Form, list: Option<&str>, budget: usize) -> Result<Box<dyn Objects>> {
        let mut json = Json::new(Input::open(log, form)?);
        if let Some(list) = list {
            let mut arrived = false;
            // Leaving by an error keeps the place in the text.
            let outcome = each_list(&mut json, 0, &mut |json, _| {
                arrived = fold(&json.path) == fold(list);
                if arrived { Err(Stop::End) } else { Ok(()) }
            });
            match outcome {
                Err(Stop::Fault(error)) => return Err(error.at(format_args!("line {}", json.line))),
                _ if arrived => {}
                _ => {
                    let cause = format!("there is no list of rows called `{}`", words::excerpt(list));
                    return Err(Error::new(ErrorKind::Recording, cause));
                }
            }
        }
        Ok(Box::new(Self {
            json,
            budget,
            in_list: list.is_some(),
            takes: 0,
            in_take: false,
            in_document: list.is_some(),
            ended: false,
        }))
    }

    fn reach_object(&mut self) -> Parse<bool> {
        loop {
            match self.json.peek()? {
                b'{' => return Ok(true),
                b']' if self.in_take => self.in_take = false,
                b']' if self.in_document => return Ok(false),
                b']' if self.in_list => self.in_list = false,
                b'[' if !self.in_list => self.in_list = true,
                b'[' if !self.in_take && self.json.is_at_objects()? => {
                    (self.takes, self.in_take) = (self.takes + 1, true)
                }
                b'[' if !self.in_take => return Ok(true),
                b',' => {}
                _ => return Err(self.json.expected("a row, which is an object in `{` and `}`")),
            }
            self.json.input.consume(1);
        }
    }

    fn read_row(&mut self, remarks: &mut Remarks, take: &mut Take) -> Parse<()> {
        if self.json.peek()? == b'[' {
            let name = |place: usize| {
                TUPLE.get(place).map_or_else(|| format!("part_{}", place + 1), |&it| it.to_owned())
            };
            self.json.tuple(self.budget, name, take)?;
            let cause = "each take is a list of lists with no names, so the first is taken for the observations and the second for the actions";
            remarks.warn(WarningKind::Guess, 1, cause);
            return Ok(());
        }
        if self.in_take {
            take(TAKE_COLUMN, Some(&self.takes.to_string()))?;
        }
        self.json.row(self.budget, take)
    }
}

impl Objects for JsonObjects {
    fn next(&mut self, remarks: &mut Remarks, take: &mut Take) -> Result<bool> {
        if self.ended {
            return Ok(false);
        }
        let found = self.reach_object();
        remarks.line = self.json.line;
        let within_row = matches!(found, Ok(true));
        let found = if within_row { self.read_row(remarks, take).map(|()| true) } else { found };
        match found {
            Ok(true) => return Ok(true),
            Ok(false) => {}
            Err(Stop::End) if within_row => remarks.cut_off(),
            Err(Stop::End) if self.in_list => remarks.warn(
                WarningKind::CutOff,
                1,
                "the list of rows is never closed, so the file may be cut off",
            ),
            Err(Stop::End) => {}
            Err(Stop::Fault(error)) => {
                remarks.line = self.json.line;
                return Err(error);
            }
        }
        self.ended = true;
        Ok(false)
    }

    fn input(&self) -> Option<&Input> {
        Some(&self.json.input)
    }
}

/// Calls `visit` before each object in each list of objects that the object ahead holds, at any depth. It is told
/// whether the object is its list's first, and `path` names the list.
fn each_list(
    json: &mut Json,
    depth: usize,
    visit: &mut impl FnMut(&mut Json, bool) -> Parse<()>,
) -> Parse<()> {
    match json.peek()? {
        b'{' => json.members(depth, |json| each_list(json, depth + 1, visit)),
        b'[' => {
            let (name, mut is_first, mut has_objects) = (json.path.len(), true, true);
            json.members(depth, |json| {
                has_objects &= !is_first || json.peek()? == b'{' || json.is_at_objects()?;
                if has_objects {
                    json.path.truncate(name);
                    visit(json, is_first)?;
                }
                is_first = false;
                json.skip(depth + 1)
            })
        }
        _ => json.skip(depth),
    }
}

/// If the file is one document, the name and the length of each list of objects in it.
fn lists_in_document(log: &Log, form: &Form) -> Result<Option<Vec<(String, usize)>>> {
    let mut json = Json::new(Input::open(log, form)?);
    if !matches!(json.peek(), Ok(b'{')) {
        return Ok(None);
    }
    let mut lists: Vec<(String, usize)> = Vec::new();
    let outcome = each_list(&mut json, 0, &mut |json, is_first| {
        if is_first && lists.len() < 100 {
            lists.push((json.path.clone(), 0));
        }
        if let Some((_, rows)) = lists.last_mut().filter(|(name, _)| *name == json.path) {
            *rows += 1;
        }
        Ok(())
    });
    match outcome.and_then(|()| json.peek()) {
        Err(Stop::Fault(error)) => Err(error.at(format_args!("line {}", json.line))),
        Err(Stop::End) => Ok(Some(lists)),
        // More follows, so the object was a row.
        Ok(_) => Ok(None),
    }
}
