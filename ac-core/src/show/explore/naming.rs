//! Giving display names to a category's values: which are common, where to watch one, and lists of names.

use std::{cmp::Reverse, collections::BTreeMap};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::symbol::{self, MISSING};
use crate::base::{files, words};
use crate::model::knowledge::{Knowledge, Origin, Step};

/// The names of one category's values, while they are being written.
#[derive(Clone, Debug)]
pub struct Naming {
    knowledge: Knowledge,
    attribute: usize,
    /// The values that steps have, and how many have each, commonest first.
    pub values: Vec<(String, usize)>,
    /// The names so far, by value. An empty one takes the old name away.
    pub names: BTreeMap<String, String>,
}

impl Naming {
    /// Starts from the names that the attribute at this place has. `None` if it is no category.
    pub fn new(knowledge: &Knowledge, attribute: usize) -> Option<Self> {
        if !knowledge.profile().can_name(attribute) {
            return None;
        }
        let vocabulary = &knowledge.vocabulary.attributes[attribute];
        let mut counts = vec![0; vocabulary.len()];
        for step in knowledge.steps() {
            counts[usize::from(step.situation().codes[attribute])] += 1;
        }
        let mut values = Vec::new();
        for code in vocabulary.sorted(|code| counts[usize::from(code)] > 0) {
            values.push((vocabulary.name(code).to_owned(), counts[usize::from(code)]));
        }
        values.sort_by_key(|&(_, steps)| Reverse(steps));
        let names = knowledge.profile().attributes[attribute].names.clone();
        Some(Self { knowledge: knowledge.clone(), attribute, values, names })
    }

    /// Takes names from lines of a value and its name, with a tab, comma, semicolon or `=` between them.
    /// Returns how many it took. On an error it takes none.
    pub fn read_list(&mut self, text: &str) -> Result<usize> {
        let mut pairs = Vec::new();
        for (number, line) in (1..).zip(files::plain_text(text).lines()) {
            if line.trim_matches([' ', '\t', ',', ';']).is_empty() || line.starts_with("# ") {
                continue;
            }
            match two_cells(line) {
                Some(pair) => pairs.push((number, pair)),
                None => return Err(list_error(number, line, "is not two columns, a value and its name")),
            }
        }
        let known = |column: usize| pairs.iter().filter(|(_, pair)| self.has_value(&pair[column])).count();
        let (values, names) = if known(1) > known(0) { (1, 0) } else { (0, 1) };
        if known(values) == 0 {
            let attribute = &self.knowledge.profile().attributes[self.attribute].name;
            let cause = format!("no line begins with a value of `{}`", words::excerpt(attribute));
            return Err(Error::new(ErrorKind::Argument, cause));
        }
        // That leaves out headings. A number that no step has may still come up in later recordings.
        pairs.retain(|(_, pair)| {
            self.has_value(&pair[values]) || pair[values].parse::<f64>().is_ok_and(f64::is_finite)
        });
        let mut taken = BTreeMap::new();
        for (number, pair) in &pairs {
            let earlier = taken.insert(symbol::canonical(&pair[values]), pair[names].clone());
            if earlier.is_some_and(|earlier| earlier != pair[names]) {
                return Err(list_error(*number, &pair[values], "already has another name in this list"));
            }
        }
        let count = taken.len();
        self.names.extend(taken);
        Ok(count)
    }

    fn has_value(&self, text: &str) -> bool {
        let value = symbol::canonical(text);
        value != MISSING && self.values.iter().any(|(own, _)| *own == value)
    }

    /// The recording in which a value comes up most often, and the rows of up to `most` moments when it does.
    pub fn moments(&self, value: &str, most: usize) -> Option<(Origin, Vec<usize>)> {
        moments_where(&self.knowledge, |step| step.situation().value(self.attribute) == value, most)
    }

    /// The knowledge with these names.
    pub fn finish(&self) -> Result<Knowledge> {
        for (value, name) in &self.names {
            if self.has_value(name) && symbol::canonical(name) != *value {
                let cause = format!("`{}` cannot be a name: it is one of the values", words::excerpt(name));
                return Err(Error::new(ErrorKind::Argument, cause));
            }
        }
        self.knowledge.with_profile(self.knowledge.profile().with_names(self.attribute, &self.names)?)
    }
}

/// The recording in which most runs of such steps begin, and the rows at which up to `most` of them do.
pub(super) fn moments_where(
    knowledge: &Knowledge,
    has_it: impl Fn(Step) -> bool,
    most: usize,
) -> Option<(Origin, Vec<usize>)> {
    let mut best: Option<(&Origin, Vec<usize>)> = None;
    for (number, track) in knowledge.tracks.iter().enumerate() {
        let (mut rows, mut had_it) = (Vec::new(), false);
        for step in knowledge.steps_of(number) {
            if has_it(step) && !(had_it && step.follows) {
                rows.push(step.row as usize);
            }
            had_it = has_it(step);
        }
        // A mirrored or swapped reading has values that the recording's own rows do not show.
        let merit = |origin: &Origin, rows: &[usize]| (origin.view.is_empty(), rows.len());
        let is_better = best.as_ref().is_none_or(|old| merit(&track.origin, &rows) > merit(old.0, &old.1));
        if is_better && !rows.is_empty() && !track.origin.authored {
            best = Some((&track.origin, rows));
        }
    }
    let (origin, rows) = best?;
    let spread = rows.iter().step_by(rows.len().div_ceil(most.max(1))).copied();
    Some((origin.clone(), spread.collect()))
}

/// A line's cells, if the first separator that it has makes two of them.
fn two_cells(line: &str) -> Option<[String; 2]> {
    let separator = line.bytes().find(|byte| b"\t,;=".contains(byte))?;
    let mut reader = csv::ReaderBuilder::new();
    let mut reader = reader.has_headers(false).delimiter(separator).from_reader(line.trim().as_bytes());
    let record = reader.records().next()?.ok()?;
    let mut cells: Vec<&str> = record.iter().map(unquoted).collect();
    while cells.len() > 2 && cells.last() == Some(&"") {
        cells.pop();
    }
    match cells[..] {
        [value, name] => Some([value.to_owned(), name.to_owned()]),
        [value] => Some([value.to_owned(), String::new()]),
        _ => None,
    }
}

/// In `253 = "on the ledge"`, the space keeps the CSV reader from seeing the quotes.
fn unquoted(cell: &str) -> &str {
    let cell = cell.trim();
    cell.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(cell)
}

fn list_error(line: usize, text: &str, fault: &str) -> Error {
    Error::new(ErrorKind::Argument, format!("`{}` {fault}", words::excerpt(text)))
        .at(format_args!("line {line}"))
}
