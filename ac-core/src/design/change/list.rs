//! One list of a profile's text, written as `[[name]]` tables or as an inline array.

use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, Value};

/// The entries under `key`, in either spelling.
pub(super) fn entries<'a>(document: &'a mut DocumentMut, key: &str) -> Vec<&'a mut dyn TableLike> {
    match document.get_mut(key) {
        Some(Item::ArrayOfTables(tables)) => tables.iter_mut().map(|table| table as _).collect(),
        Some(Item::Value(Value::Array(array))) => {
            array.iter_mut().filter_map(Value::as_inline_table_mut).map(|table| table as _).collect()
        }
        _ => Vec::new(),
    }
}

/// Sets `key`, keeping the comment beside its old value.
pub(super) fn set(entry: &mut dyn TableLike, key: &str, value: impl Into<Value>) {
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

/// Puts the entries in a new order. Each item of `order` is an old position, or `None` for a new, empty entry.
pub(super) fn rearrange(document: &mut DocumentMut, key: &str, order: &[Option<usize>]) {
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
        let text = table.decor().prefix().and_then(|raw| raw.as_str()).unwrap_or_default();
        let lines: Vec<&str> = text.split_inclusive('\n').collect();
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
