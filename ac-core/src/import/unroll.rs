//! Objects that each hold a whole take in lists, such as `{"observations": […], "actions": […]}`.

use std::collections::{BTreeMap, btree_map};

use super::fields::{Objects, Take};
use super::input::Input;
use super::remarks::Remarks;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::row::fold;
use crate::base::words;

/// The column that counts the objects.
pub(super) const TAKE_COLUMN: &str = "take_number";
/// Values beside the lists are repeated on every row, up to this many.
const MOST_SHARED: usize = 256;
/// A shorter list is more likely a position or a colour than a take.
const SHORTEST: usize = 5;

/// Objects are looked through for the fullest until there have been this many values.
const SAMPLED_VALUES: usize = 20_000;

type Values = Vec<(String, Option<String>)>;

/// A row for each place in the lists.
pub(super) struct Unrolled {
    objects: Box<dyn Objects>,
    lists: Vec<String>,
    takes: usize,
    shared: Values,
    rows: btree_map::IntoValues<u64, Values>,
}

impl Unrolled {
    pub(super) fn new(objects: Box<dyn Objects>, lists: &[String]) -> Self {
        let lists = lists.iter().map(|list| fold(list)).collect();
        Self { objects, lists, takes: 0, shared: Vec::new(), rows: BTreeMap::new().into_values() }
    }

    fn read_object(&mut self, remarks: &mut Remarks) -> Result<bool> {
        let mut rows = BTreeMap::<u64, Values>::new();
        self.takes += 1;
        self.shared = vec![(TAKE_COLUMN.to_owned(), Some(self.takes.to_string()))];
        let found = self.objects.next(remarks, &mut |name, value| {
            let value = value.map(str::to_owned);
            match element(name) {
                Some((list, place, rest)) if self.lists.contains(&fold(list)) => {
                    let is_key = rest.starts_with(|first: char| !first.is_ascii_digit());
                    let column = match rest {
                        "" => list.to_owned(),
                        _ if is_key && self.lists.len() == 1 => rest.to_owned(),
                        _ => format!("{list}.{rest}"),
                    };
                    rows.entry(place).or_default().push((column, value));
                }
                None if self.shared.len() < MOST_SHARED => self.shared.push((name.to_owned(), value)),
                _ => {}
            }
            Ok(())
        })?;
        if found
            && rows.is_empty()
            && self.takes == 1
            && !self.shared.iter().any(|(_, value)| value.is_none())
        {
            let cause = format!("there is no list called {} to unroll", words::quoted_list(&self.lists));
            return Err(Error::new(ErrorKind::Recording, cause).settled_by("unroll"));
        }
        self.rows = rows.into_values();
        Ok(found)
    }
}

impl Objects for Unrolled {
    fn next(&mut self, remarks: &mut Remarks, take: &mut Take) -> Result<bool> {
        loop {
            if let Some(row) = self.rows.next() {
                for (name, value) in self.shared.iter().chain(&row) {
                    take(name, value.as_deref())?;
                }
                return Ok(true);
            } else if !self.read_object(remarks)? {
                return Ok(false);
            }
        }
    }

    fn input(&self) -> Option<&Input> {
        self.objects.input()
    }
}

/// `steps.3.pos.0` is in the list `steps`, at place 3, and there it is called `pos.0`.
fn element(name: &str) -> Option<(&str, u64, &str)> {
    name.match_indices('.').find_map(|(dot, _)| {
        let (place, rest) = name[dot + 1..].split_once('.').unwrap_or((&name[dot + 1..], ""));
        Some((&name[..dot], place.parse().ok()?, rest))
    })
}

/// What the fullest of a file's first objects holds. The very first may be a take that ended at once.
#[derive(Default)]
pub(super) struct Shape {
    lists: Vec<List>,
    /// The names of the values outside lists.
    singles: Vec<String>,
    /// No other object follows.
    pub(super) is_alone: bool,
}

struct List {
    name: String,
    len: usize,
    last_place: u64,
    /// Its elements are lists or objects.
    is_nested: bool,
    /// Its elements are objects with an action.
    has_actions: bool,
}

pub(super) fn names_action(name: &str) -> bool {
    let last = fold(name.rsplit('.').next().unwrap_or(name));
    ["action", "act", "move", "command", "input", "key", "button"].contains(&last.trim_end_matches('s'))
}

impl Shape {
    /// A file that cannot be read has no lists: reading its rows will say what is wrong.
    pub(super) fn of(mut objects: Box<dyn Objects>) -> Self {
        let (mut fullest, mut most, mut remarks) = (Self::default(), 0, Remarks::default());
        let (mut read, mut values) = (0, 0);
        while read < 2 || values < SAMPLED_VALUES {
            let (mut shape, before) = (Self::default(), values);
            let found = objects.next(&mut remarks, &mut |name, _| {
                shape.note(name);
                values += 1;
                Ok(())
            });
            if !matches!(found, Ok(true)) {
                fullest.is_alone = read == 1 && found.is_ok();
                break;
            } else if values - before > most {
                (fullest, most) = (shape, values - before);
            }
            (read, values) = (read + 1, values + 1);
        }
        fullest
    }

    fn note(&mut self, name: &str) {
        let Some((list, place, rest)) = element(name) else {
            self.singles.extend((self.singles.len() < MOST_SHARED).then(|| fold(name)));
            return;
        };
        if self.lists.last().is_none_or(|last| last.name != list) {
            let name = list.to_owned();
            self.lists.push(List {
                name,
                len: 1,
                last_place: place,
                is_nested: !rest.is_empty(),
                has_actions: false,
            });
        }
        if let Some(list) = self.lists.last_mut() {
            list.len += usize::from(list.last_place != place);
            list.last_place = place;
            list.has_actions |= rest.split('.').any(names_action);
        }
    }

    /// Whether it has its action beside the lists, so that it is a row as it stands.
    pub(super) fn is_row(&self, acting: &[String]) -> bool {
        self.singles
            .iter()
            .any(|name| names_action(name) || acting.iter().any(|column| fold(column) == *name))
    }

    /// The lists that are as long as a list of actions, or else as the longest list of a lone object.
    pub(super) fn parallel_lists(&self, needs_actions: bool) -> Vec<String> {
        let actions = self.lists.iter().find(|list| names_action(&list.name) && list.len >= SHORTEST);
        let longest =
            self.lists.iter().map(|list| list.len).max().filter(|_| self.is_alone && !needs_actions);
        let Some(len) = actions.map(|list| list.len).or(longest).filter(|&len| len >= SHORTEST) else {
            return Vec::new();
        };
        // There is often one more observation than there are actions.
        let lists: Vec<&List> = self.lists.iter().filter(|list| list.len.abs_diff(len) <= 1).collect();
        // A row may have five sensors and five buttons.
        let is_take = self.is_alone || len > 32 || lists.iter().any(|list| list.is_nested);
        if lists.len() > 1 && is_take {
            lists.iter().map(|list| list.name.clone()).collect()
        } else {
            Vec::new()
        }
    }

    /// The one list of objects that have actions.
    pub(super) fn list_of_steps(&self) -> Vec<String> {
        let steps = self.lists.iter().filter(|list| list.has_actions && list.len >= SHORTEST);
        steps.max_by_key(|list| list.len).map(|list| list.name.clone()).into_iter().collect()
    }
}
