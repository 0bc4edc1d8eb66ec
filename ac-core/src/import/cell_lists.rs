//! Values that are packed into one piece of text, as Python writes an observation: `[0.5, -1.2]`, `[0.5 -1.2]` or
//! `{"me": [0.5, -1.2]}`.

use std::borrow::Cow;

use serde_json::Value;

use super::fields::{Objects, Take};
use super::input::Input;
use super::remarks::Remarks;
use crate::base::error::Result;
use crate::base::limits;
use crate::base::row::{Columns, Row, fold};
use crate::model::profile::Form;

/// A row that has, after the file's own columns, one for each value that is packed in them: `state.0`, `state.1`.
pub(super) struct CellLists {
    pub(super) row: Row,
    /// Each packed column, and the names of the values in it.
    lists: Vec<(usize, Vec<String>)>,
}

impl CellLists {
    /// For what is packed in an example of each column's `cells`, if a draft or the profile has a use for it.
    pub(super) fn find(columns: &Columns, cells: &[String], form: &Form) -> Option<Self> {
        let mut names: Vec<String> = columns.names().map(str::to_owned).collect();
        let mut lists = Vec::new();
        for (column, (name, cell)) in columns.names().zip(cells).enumerate() {
            let keys = Vec::from_iter(unpacked(cell).into_iter().map(|(key, _)| key));
            let is_new = keys.first().is_some_and(|first| columns.find(&format!("{name}.{first}")).is_none());
            if is_new && is_wanted(name, form) && names.len() + keys.len() <= limits::COLUMNS {
                names.extend(keys.iter().map(|key| format!("{name}.{key}")));
                lists.push((column, keys));
            }
        }
        (!lists.is_empty()).then(|| Self { row: Row::new(&Columns::new(names)), lists })
    }

    /// Copies a row of the file. Returns false if it has a value that the first row had not.
    pub(super) fn fill(&mut self, source: &Row) -> bool {
        for (column, cell) in source.cells().iter().enumerate() {
            self.row.set_cell(column, cell);
        }
        let (mut next, mut fits) = (source.cells().len(), true);
        for (column, keys) in &self.lists {
            let (text, places) = (source.cell(*column).text().unwrap_or_default(), next..next + keys.len());
            if text.starts_with('{') {
                let values = unpacked(text);
                for (place, key) in places.zip(keys) {
                    self.row.set_text(place, values.iter().find(|it| it.0 == *key).map_or("", |it| &it.1));
                }
                fits &= values.iter().all(|(key, _)| keys.contains(key));
            } else {
                let mut values = elements(text);
                places.for_each(|place| self.row.set_text(place, values.next().unwrap_or_default()));
                fits &= values.next().is_none();
            }
            next += keys.len();
        }
        fits
    }
}

/// Objects that give what is packed in their texts too.
pub(super) struct Unpacking {
    objects: Box<dyn Objects>,
    form: Form,
}

impl Unpacking {
    pub(super) fn new(objects: Box<dyn Objects>, form: &Form) -> Self {
        Self { objects, form: form.clone() }
    }
}

impl Objects for Unpacking {
    fn next(&mut self, remarks: &mut Remarks, take: &mut Take) -> Result<bool> {
        self.objects.next(remarks, &mut |name, value| {
            take(name, value)?;
            let packed = value.filter(|text| text.ends_with([']', ')', '}']) && is_wanted(name, &self.form));
            let values = packed.map_or(Vec::new(), unpacked);
            values.iter().try_for_each(|(key, value)| take(&format!("{name}.{key}"), Some(value)))
        })
    }

    fn input(&self) -> Option<&Input> {
        self.objects.input()
    }
}

fn is_wanted(name: &str, form: &Form) -> bool {
    let start = fold(name) + ".";
    form.drafting || form.expected.columns.iter().any(|name| fold(name).starts_with(&start))
}

/// The values in a text, each with its name there. None, unless it is an object or a list of numbers.
pub(super) fn unpacked(text: &str) -> Vec<(String, Cow<'_, str>)> {
    if text.starts_with('{') {
        // Python writes a dictionary in its own spelling.
        let python =
            [("'", "\""), ("True", "true"), ("False", "false"), ("None", "null"), ("(", "["), (")", "]")];
        let respelt = || python.iter().fold(text.to_owned(), |text, (old, new)| text.replace(old, new));
        let mut values = Vec::new();
        if let Ok(object) = serde_json::from_str(text).or_else(|_| serde_json::from_str(&respelt())) {
            flatten(String::new(), object, &mut values);
        }
        return values;
    }
    // `(2.5)` is how accounts write a negative number.
    let is_one_number = text.starts_with('(') && !text.ends_with(",)") && elements(text).count() == 1;
    let is_list = !is_one_number && elements(text).all(is_value);
    elements(text)
        .enumerate()
        .filter(|_| is_list)
        .map(|(place, value)| (place.to_string(), value.into()))
        .collect()
}

fn flatten(name: String, value: Value, values: &mut Vec<(String, Cow<str>)>) {
    let inner = |key: &str| if name.is_empty() { key.to_owned() } else { format!("{name}.{key}") };
    match value {
        Value::Object(members) => members.into_iter().for_each(|(key, it)| flatten(inner(&key), it, values)),
        Value::Array(list) => {
            list.into_iter().zip(0..).for_each(|(it, at)| flatten(inner(&at.to_string()), it, values))
        }
        Value::Null => values.push((name, "".into())),
        Value::String(text) => values.push((name, text.into())),
        other => values.push((name, other.to_string().into())),
    }
}

/// What lies between the outermost brackets, with those of inner lists taken away. Nothing, if it is no list.
fn elements(cell: &str) -> impl Iterator<Item = &str> {
    let cell = cell.strip_prefix("array(").or(cell.strip_prefix("tensor(")).unwrap_or(cell);
    let end = cell.rfind(']').or(cell.rfind(')')).filter(|_| cell.starts_with(['[', '(']));
    let list = &cell[..end.unwrap_or(0)];
    list.split(|letter: char| letter.is_whitespace() || ",;[]()".contains(letter))
        .filter(|part| !part.is_empty())
}

fn is_value(text: &str) -> bool {
    text.parse::<f64>().is_ok() || text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false")
}
