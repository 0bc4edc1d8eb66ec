//! Editing a list of tables in hand-written TOML, so that comments and order survive.
//!
//! A list may be spelled as `[[name]]` tables, as an inline array, or, if it has one entry, as a single table.

use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::error::{Error, ErrorKind, Result};

/// A text to edit. It has been read and checked before, so an error needs no line.
pub(crate) fn parse(text: &str) -> Result<DocumentMut> {
    text.parse().map_err(|error: toml_edit::TomlError| Error::new(ErrorKind::Profile, error.message()))
}

/// The entries under `key`.
pub(crate) fn entries<'a>(document: &'a mut DocumentMut, key: &str) -> Vec<&'a mut dyn TableLike> {
    match document.get_mut(key) {
        Some(Item::ArrayOfTables(tables)) => tables.iter_mut().map(|table| table as _).collect(),
        Some(Item::Value(Value::Array(array))) => {
            array.iter_mut().filter_map(Value::as_inline_table_mut).map(|table| table as _).collect()
        }
        single => single.and_then(Item::as_table_like_mut).into_iter().collect(),
    }
}

/// An entry's `name`, which is empty if it has none.
pub(crate) fn name_of(entry: &dyn TableLike) -> &str {
    entry.get("name").and_then(Item::as_str).unwrap_or_default().trim()
}

/// The last entry under `key` with this name. While a new entry's name is taken, it is the new one.
pub(crate) fn named<'a>(
    document: &'a mut DocumentMut,
    key: &str,
    name: &str,
) -> Option<&'a mut dyn TableLike> {
    entries(document, key).into_iter().rfind(|entry| name_of(*entry) == name.trim())
}

/// Respells a single table as a list of one, so that entries can come and go.
fn make_list(document: &mut DocumentMut, key: &str) {
    let Some(item) = document.get_mut(key) else { return };
    *item = match std::mem::take(item) {
        Item::Table(mut table) => {
            table.set_dotted(false);
            table.set_implicit(false);
            Item::ArrayOfTables(ArrayOfTables::from_iter([table]))
        }
        Item::Value(Value::InlineTable(mut table)) => {
            let decor = std::mem::take(table.decor_mut());
            let mut array = Array::from_iter([table]);
            *array.decor_mut() = decor;
            array.into()
        }
        list => list,
    };
}

/// Visits the entries in order, and removes those that `keep` refuses.
pub(crate) fn retain(document: &mut DocumentMut, key: &str, keep: impl FnMut(&mut dyn TableLike) -> bool) {
    let kept: Vec<bool> = entries(document, key).into_iter().map(keep).collect();
    if kept.contains(&false) {
        make_list(document, key);
    }
    let mut kept = kept.into_iter();
    match document.get_mut(key) {
        Some(Item::ArrayOfTables(tables)) => tables.retain(|_| kept.next() != Some(false)),
        Some(Item::Value(Value::Array(array))) => array.retain(|_| kept.next() != Some(false)),
        _ => {}
    }
}

/// Adds an entry after the last one, in the list's own spelling. The comment above `table` goes with it.
pub(crate) fn push(document: &mut DocumentMut, key: &str, mut table: Table) {
    make_list(document, key);
    let end = last_position(document);
    match document.entry(key).or_insert(Item::ArrayOfTables(ArrayOfTables::new())) {
        Item::ArrayOfTables(tables) => {
            table.set_position(tables.iter().filter_map(last_position).max().or(end));
            tables.push(table);
        }
        Item::Value(Value::Array(array)) => {
            let above = text_above(&table).trim();
            let comment = if above.is_empty() { String::new() } else { format!("\n    {above}") };
            // What stands before the closing bracket is about the entry that was last until now.
            let beside_last = array.trailing().as_str().unwrap_or_default().trim_end();
            let prefix = format!("{beside_last}{comment}\n    ");
            array.push_formatted(Value::from(table.into_inline_table()).decorated(prefix, ""));
            array.set_trailing_comma(true);
            array.set_trailing("\n");
        }
        _ => {}
    }
}

fn text_above(table: &Table) -> &str {
    table.decor().prefix().and_then(|raw| raw.as_str()).unwrap_or_default()
}

/// Sets `key`, keeping the comment beside its old value.
pub(crate) fn set(entry: &mut dyn TableLike, key: &str, value: impl Into<Value>) {
    let mut value = value.into();
    match entry.get_mut(key) {
        Some(Item::Value(old)) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        _ => {
            // The space before an inline table's closing brace belongs to its last value.
            for old in entry.iter_mut().filter_map(|(_, item)| item.as_value_mut()) {
                if old.decor().suffix().and_then(|raw| raw.as_str()) == Some(" ") {
                    old.decor_mut().set_suffix("");
                }
            }
            entry.insert(key, Item::Value(value));
        }
    }
}

pub(crate) fn set_or_remove(table: &mut dyn TableLike, key: &str, value: Option<impl Into<Value>>) {
    match value {
        Some(value) => set(table, key, value),
        None => drop(table.remove(key)),
    }
}

/// A number without a needless `.0`.
pub(crate) fn number(number: f64) -> Value {
    match number.fract() == 0.0 && number.abs() < 1e15 {
        true => (number as i64).into(),
        false => format!("{number:?}").parse().unwrap_or(number.into()),
    }
}

/// Adds an empty table after all the others, unless there is one under `key`.
pub(crate) fn make_table(document: &mut DocumentMut, key: &str) {
    if !document.contains_key(key) {
        let mut table = Table::new();
        table.decor_mut().set_prefix("\n");
        table.set_position(last_position(document));
        document[key] = Item::Table(table);
    }
}

/// Puts the entries in a new order. Each item of `order` is an old position, or `None` for a new, empty entry.
pub(crate) fn rearrange(document: &mut DocumentMut, key: &str, order: &[Option<usize>]) {
    make_list(document, key);
    if let Some(array) = document.get_mut(key).and_then(Item::as_array_mut) {
        let old: Vec<Value> = array.iter().cloned().collect();
        array.clear();
        for (place, from) in order.iter().enumerate() {
            let mut entry = from.map_or_else(|| InlineTable::new().into(), |from| old[from].clone());
            // Between the items of an array, a comment may describe the one before it or the one after.
            match (old.get(place), old.last()) {
                (Some(model), _) => *entry.decor_mut() = model.decor().clone(),
                (None, Some(last)) => {
                    let prefix = last.decor().prefix().and_then(|raw| raw.as_str()).unwrap_or(" ");
                    entry.decor_mut().set_prefix(&prefix[prefix.rfind('\n').unwrap_or(0)..]);
                }
                (None, None) => {}
            }
            array.push_formatted(entry);
        }
        return;
    }
    let old: Vec<Table> =
        document.get(key).and_then(Item::as_array_of_tables).into_iter().flatten().cloned().collect();
    let comments = split_comments(&old);
    let mut tables = ArrayOfTables::new();
    for (place, from) in order.iter().enumerate() {
        let mut table = from.map_or_else(Table::new, |from| old[from].clone());
        let heading = comments.get(place).map_or("\n", |comment| &comment.heading);
        let own = from.map_or("", |from| &comments[from].own);
        table.decor_mut().set_prefix(format!("{heading}{own}"));
        table.set_position(old.get(place).or(old.last()).and_then(Table::position));
        tables.push(table);
    }
    document[key] = Item::ArrayOfTables(tables);
    // The list got shorter: headings past its new end must still be somewhere.
    for left in comments.iter().skip(order.len()).filter(|comment| comment.heading.contains('#')) {
        let trailing = document.trailing().as_str().unwrap_or_default();
        document.set_trailing(format!("{trailing}{}", left.heading));
    }
}

/// What stands above a table: a heading that stays where it is, and a comment that goes with the table.
struct Comment {
    heading: String,
    own: String,
}

fn split_comments(tables: &[Table]) -> Vec<Comment> {
    let split = |table: &Table| {
        let lines: Vec<&str> = text_above(table).split_inclusive('\n').collect();
        let blank = lines.iter().rposition(|line| line.ends_with('\n') && line.trim().is_empty());
        let (heading, own) = lines.split_at(blank.map_or(0, |blank| blank + 1));
        Comment { heading: heading.concat(), own: own.concat() }
    };
    let mut comments: Vec<Comment> = tables.iter().map(split).collect();
    // A comment above the first of several entries, and above no other, is about them all.
    if let [first, rest @ ..] = &mut comments[..]
        && !rest.is_empty()
        && rest.iter().all(|comment| !comment.own.contains('#'))
    {
        first.heading += &std::mem::take(&mut first.own);
    }
    comments
}

/// The place in the text of the last table in or below `table`.
pub(crate) fn last_position(table: &Table) -> Option<isize> {
    let below = table.iter().flat_map(|(_, item)| {
        item.as_table().into_iter().chain(item.as_array_of_tables().into_iter().flatten())
    });
    below.filter_map(last_position).chain(table.position()).max()
}

/// Takes a whole list out. Returns the comments that stood above, beside and inside it.
pub(crate) fn remove(document: &mut DocumentMut, key: &str) -> Vec<String> {
    let Some((key, item)) = document.remove_entry(key) else { return Vec::new() };
    let mut alone = DocumentMut::new();
    alone.insert_formatted(&key, item);
    let comment = |line: &str| {
        let (mut quote, mut escaped) = (None, false);
        let start = line.bytes().position(|byte| {
            match (quote, byte) {
                _ if std::mem::take(&mut escaped) => {}
                (None, b'"' | b'\'') => quote = Some(byte),
                (Some(b'"'), b'\\') => escaped = true,
                (Some(open), _) if open == byte => quote = None,
                _ => {}
            }
            quote.is_none() && byte == b'#'
        });
        Some(line[start?..].to_owned())
    };
    alone.to_string().lines().filter_map(comment).collect()
}
