//! Reading hand-written TOML so that every complaint has a line, and every typo a suggestion.

use toml_edit::{ArrayOfTables, Document, Item, Table, TableLike, Value};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::{symbol, words};

/// A parsed TOML text.
pub(crate) struct Toml<'a> {
    document: Document<&'a str>,
    kind: ErrorKind,
}

/// Where something stands in a text.
#[derive(Clone, Copy)]
struct Place<'a> {
    text: &'a str,
    offset: Option<usize>,
    kind: ErrorKind,
}

impl Place<'_> {
    fn moved(self, span: Option<std::ops::Range<usize>>) -> Self {
        Self { offset: span.map(|span| span.start).or(self.offset), ..self }
    }

    fn locate(self, error: Error) -> Error {
        let Some(offset) = self.offset else { return error };
        let breaks = self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
        error.at(format_args!("line {}", breaks + 1))
    }

    fn error(self, cause: impl Into<String>) -> Error {
        self.locate(Error::new(self.kind, cause))
    }
}

impl<'a> Toml<'a> {
    /// Errors in and about the text will be of this `kind`.
    pub(crate) fn parse(text: &'a str, kind: ErrorKind) -> Result<Self> {
        if text.as_bytes().starts_with(crate::base::codec::KNOWLEDGE_MAGIC) {
            return Err(Error::new(kind, "it is a knowledge file, not a TOML text such as a profile"));
        }
        match Document::parse(text) {
            Ok(document) => Ok(Self { document, kind }),
            Err(error) => {
                let place = Place { text, offset: None, kind }.moved(error.span());
                if let Some(cause) = unseen_letter(text, &error) {
                    return Err(place.error(cause));
                }
                let curly = place.offset.and_then(|offset| text.get(offset..)?.lines().next());
                let advice = match curly.is_some_and(|line| line.contains(['“', '”', '‘', '’'])) {
                    true => "; write straight quotes, not curly ones",
                    false => "",
                };
                Err(place.error(format!("this is not valid TOML: {}{advice}", error.message().trim())))
            }
        }
    }

    pub(crate) fn root(&self) -> Section<'_> {
        let place = Place { text: self.document.raw(), offset: None, kind: self.kind };
        Section { table: self.document.as_table(), place }
    }
}

/// Names the invisible character that is to blame for `error`, if one is. Text from web pages has them.
fn unseen_letter(text: &str, error: &toml_edit::TomlError) -> Option<String> {
    let is_unseen = |letter: char| {
        (letter.is_whitespace() && !letter.is_ascii())
            || matches!(letter, '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}')
    };
    let line_start = text.get(..error.span()?.start)?.rfind('\n').map_or(0, |end| end + 1);
    let letter = text[line_start..].lines().next()?.chars().find(|&letter| is_unseen(letter))?;
    let plain = text.replace(letter, &" ".repeat(letter.len_utf8()));
    let is_to_blame = Document::parse(plain).err().is_none_or(|other| other.span() != error.span());
    let name = if letter == '\u{a0}' { "a no-break space" } else { "an invisible character" };
    is_to_blame
        .then(|| format!("this line holds {name} (U+{:04X}); type a plain space instead", u32::from(letter)))
}

/// A table, written in either of TOML's ways.
#[derive(Clone, Copy)]
pub(crate) struct Section<'a> {
    table: &'a dyn TableLike,
    place: Place<'a>,
}

impl<'a> Section<'a> {
    /// Refuses any key but these. Call it first, so that a typo is not reported as a missing key.
    pub(crate) fn only(self, keys: &[&str]) -> Result<Self> {
        match self.entries().find(|entry| !keys.contains(&entry.key)) {
            Some(entry) => {
                let hint = words::hint(entry.key, keys.iter().copied());
                Err(entry.error(format!("unknown key `{}`{hint}", words::excerpt(entry.key))))
            }
            None => Ok(self),
        }
    }

    pub(crate) fn get(self, key: &str) -> Option<Entry<'a>> {
        let (key, item) = self.table.get_key_value(key)?;
        let node = match item {
            Item::None => return None,
            Item::Value(value) => Node::Value(value),
            Item::Table(table) => Node::Table(table),
            Item::ArrayOfTables(tables) => Node::Tables(tables),
        };
        Some(Entry { key: key.get(), node, place: self.place.moved(key.span()) })
    }

    /// Fails if one of the `keys` is given. `why` follows the key's name in the message.
    pub(crate) fn refuse(self, keys: &[&str], why: &str) -> Result<()> {
        match keys.iter().find_map(|key| self.get(key)) {
            Some(entry) => Err(entry.error(format!("`{}` {why}", entry.key))),
            None => Ok(()),
        }
    }

    pub(crate) fn require(self, key: &str) -> Result<Entry<'a>> {
        self.get(key).ok_or_else(|| self.error(format!("`{key}` is missing")))
    }

    /// The key's value as `read` gives it, if the key is there.
    pub(crate) fn optional<T>(
        self,
        key: &str,
        read: impl FnOnce(Entry<'a>) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// The key's elements as `read` gives them; none if the key is absent.
    pub(crate) fn each<T>(self, key: &str, read: impl FnMut(Entry<'a>) -> Result<T>) -> Result<Vec<T>> {
        self.get(key).map_or(Vec::new(), Entry::elements).into_iter().map(read).collect()
    }

    /// `false` if the key is absent.
    pub(crate) fn flag(self, key: &str) -> Result<bool> {
        Ok(self.optional(key, Entry::boolean)?.unwrap_or(false))
    }

    pub(crate) fn entries(self) -> impl Iterator<Item = Entry<'a>> {
        self.table.iter().filter_map(move |(key, _)| self.get(key))
    }

    /// An error on the table's first line.
    pub(crate) fn error(self, cause: impl Into<String>) -> Error {
        self.place.error(cause)
    }
}

#[derive(Clone, Copy)]
enum Node<'a> {
    Value(&'a Value),
    Table(&'a Table),
    Tables(&'a ArrayOfTables),
}

/// A key's value, or one element of it.
#[derive(Clone, Copy)]
pub(crate) struct Entry<'a> {
    pub(crate) key: &'a str,
    node: Node<'a>,
    place: Place<'a>,
}

impl<'a> Entry<'a> {
    pub(crate) fn error(self, cause: impl Into<String>) -> Error {
        self.place.error(cause)
    }

    /// Puts this entry's line on an error that arose from its value.
    pub(crate) fn locate(self, error: Error) -> Error {
        self.place.locate(error)
    }

    fn expect<T>(self, what: &str, read: impl FnOnce(&'a Value) -> Option<T>) -> Result<T> {
        let read = match self.node {
            Node::Value(value) => read(value),
            _ => None,
        };
        read.ok_or_else(|| self.error(format!("`{}` must be {what}", self.key)))
    }

    pub(crate) fn text(self) -> Result<&'a str> {
        self.expect("text in quotes", Value::as_str)
    }

    pub(crate) fn string(self) -> Result<String> {
        self.text().map(str::to_owned)
    }

    pub(crate) fn boolean(self) -> Result<bool> {
        self.expect("true or false", Value::as_bool)
    }

    pub(crate) fn number(self) -> Result<f64> {
        self.expect("a number", |value| {
            value.as_float().or(value.as_integer().map(|whole| whole as f64)).filter(|n| n.is_finite())
        })
    }

    pub(crate) fn whole(self, least: usize, most: usize) -> Result<usize> {
        let what = format!("a whole number from {least} to {}", words::thousands(most));
        self.expect(&what, |value| {
            usize::try_from(value.as_integer()?).ok().filter(|whole| (least..=most).contains(whole))
        })
    }

    /// A number of frames or steps, from 1.
    pub(crate) fn positive(self) -> Result<u32> {
        Ok(self.whole(1, u32::MAX as usize)? as u32)
    }

    /// Text, a number or a boolean, as it is written.
    pub(crate) fn scalar(self) -> Result<String> {
        self.expect("text, a number, true or false", |value| match value {
            Value::String(text) => Some(text.value().clone()),
            Value::Integer(whole) => Some(whole.value().to_string()),
            Value::Float(number) => Some(number.value().to_string()),
            Value::Boolean(truth) => Some(truth.value().to_string()),
            _ => None,
        })
    }

    /// The name of an action or of a category's value, spelled as a cell's would be.
    pub(crate) fn value_name(self) -> Result<String> {
        Ok(symbol::canonical(&self.scalar()?))
    }

    /// One of the named choices.
    pub(crate) fn choice<T: Copy>(self, choices: &[(&str, T)]) -> Result<T> {
        let text = self.text()?;
        choices.iter().find(|(name, _)| *name == text).map(|&(_, choice)| choice).ok_or_else(|| {
            let hint = words::hint(text, choices.iter().map(|(name, _)| *name));
            let hint = if text.trim().parse::<f64>().is_ok() {
                " in quotes; for the number, drop the quotes".to_owned()
            } else {
                hint
            };
            self.error(format!("`{}` cannot be `{}`{hint}", self.key, words::excerpt(text)))
        })
    }

    /// The elements of a list. Anything else is a list of one.
    pub(crate) fn elements(self) -> Vec<Self> {
        let element = |node, span| Self { key: self.key, node, place: self.place.moved(span) };
        match self.node {
            Node::Value(Value::Array(list)) => {
                list.iter().map(|v| element(Node::Value(v), v.span())).collect()
            }
            Node::Tables(tables) => tables.iter().map(|t| element(Node::Table(t), t.span())).collect(),
            _ => vec![self],
        }
    }

    pub(crate) fn section(self) -> Result<Section<'a>> {
        let table: &dyn TableLike = match self.node {
            Node::Table(table) => table,
            Node::Value(Value::InlineTable(table)) => table,
            _ => return Err(self.error(format!("`{}` must be a table", self.key))),
        };
        Ok(Section { table, place: self.place })
    }
}
