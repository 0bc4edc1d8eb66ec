//! Which of a log's columns knowledge keeps: those that its profile reads, and no others. Names here are in lower case.

use std::collections::BTreeSet;

use toml_edit::{Item, Value};

use super::formula::Formula;
use super::{Attribute, Past, Profile, Source};
use crate::base::marks::{RESET_COLUMN, WAIT_COLUMN};
use crate::base::row::{Columns, fold};
use crate::base::toml_list;
use crate::model::selector::Condition;

/// What the `*` of `pattern` stands for in `name`; empty if there is none and they are equal.
pub(crate) fn star<'a>(pattern: &str, name: &'a str) -> Option<&'a str> {
    match pattern.split_once('*') {
        Some((start, end)) => name.strip_prefix(start)?.strip_suffix(end),
        None => (pattern == name).then_some(""),
    }
}

/// The name that changes places with `name`.
pub(crate) fn partner([one, other]: &[String; 2], name: &str) -> Option<String> {
    let across = |from: &str, to: &str| star(from, name).map(|middle| to.replacen('*', middle, 1));
    across(one, other).or_else(|| across(other, one))
}

impl Profile {
    /// The marks in an agent's recording that change which steps it has.
    pub(crate) const MARKS: [&str; 2] = [RESET_COLUMN, WAIT_COLUMN];

    /// The columns that knowledge keeps of a log that has the `given` ones.
    pub(crate) fn kept_columns(&self, given: &Columns) -> BTreeSet<String> {
        let mut columns = self.step_columns(given);
        columns
            .extend(self.stage_inputs().iter().flat_map(|input| input.columns_among(given)).map(|n| fold(n)));
        columns.extend(Self::MARKS.map(str::to_owned));
        columns
    }

    /// Those that its steps are formed from. `given` only settles whether `a-b` is one column or two.
    pub(crate) fn step_columns(&self, given: &Columns) -> BTreeSet<String> {
        let named = self.recording.columns().map(fold);
        let read = self.inputs().flat_map(|attribute| self.columns_behind(attribute, given));
        self.with_partners(named.chain(read).collect())
    }

    /// The columns that one attribute comes from.
    pub(crate) fn columns_behind(&self, attribute: &Attribute, given: &Columns) -> BTreeSet<String> {
        match &attribute.source {
            Source::Row(formula) => formula.columns_among(given).iter().map(|name| fold(name)).collect(),
            Source::History { of: Past::Attribute(name), .. } => {
                let input = self.inputs().find(|input| input.name == *name);
                input.map(|input| self.columns_behind(input, given)).unwrap_or_default()
            }
            Source::History { .. } => BTreeSet::new(),
        }
    }

    /// These columns, and those that a mirror or a swap of sides puts in their places.
    pub(crate) fn with_partners(&self, mut columns: BTreeSet<String>) -> BTreeSet<String> {
        for pair in self.column_pairs() {
            let partners: Vec<String> = columns.iter().filter_map(|name| partner(&pair, name)).collect();
            columns.extend(partners);
        }
        columns
    }

    fn column_pairs(&self) -> impl Iterator<Item = [String; 2]> {
        let mirrored = self.recording.mirror.iter().flat_map(|mirror| &mirror.swap);
        mirrored.chain(&self.recording.swap).map(|pair| pair.each_ref().map(|name| fold(name)))
    }

    /// The `kept` columns, and empty ones for what `swap` and `mirror` name and nothing reads. They refuse a log
    /// that has none of those.
    pub(crate) fn columns_to_read(&self, kept: &Columns) -> Columns {
        let mut names: BTreeSet<String> = kept.names().map(fold).collect();
        for pair in self.column_pairs() {
            if !names.iter().any(|name| partner(&pair, name).is_some_and(|other| names.contains(&other))) {
                names.extend(pair);
            }
        }
        for (pattern, _) in self.recording.mirror.iter().flat_map(|mirror| &mirror.about) {
            if !names.iter().any(|name| star(&fold(pattern), name).is_some()) {
                names.insert(fold(pattern));
            }
        }
        Columns::new(names)
    }

    fn stage_inputs(&self) -> &[Formula] {
        self.0.stage_inputs.get_or_init(|| {
            let mut inputs = Vec::new();
            let stage = toml_list::parse(&self.text).ok().and_then(|mut document| document.remove("stage"));
            if let Some(Ok(stage)) = stage.map(Item::into_value) {
                find_inputs("stage", &stage, &mut inputs);
            }
            inputs
        })
    }
}

/// Collects what the texts of a `[stage]` table read. A game has no code that checks a stage, and must keep the same
/// columns as the tools, so this goes by the keys alone and passes over what is wrong.
fn find_inputs(key: &str, value: &Value, inputs: &mut Vec<Formula>) {
    match (value, key) {
        (_, "pictures") => {}
        (Value::InlineTable(table), _) => {
            for (inner, value) in table {
                find_inputs(if key == "poses" { "when" } else { inner }, value, inputs);
            }
        }
        (Value::Array(values), _) => values.iter().for_each(|value| find_inputs(key, value, inputs)),
        (_, "colour" | "background" | "look" | "side" | "picture") => {}
        (Value::String(text), "name" | "label" | "text" | "holds" | "heading") => {
            let filled_in = text.value().split('{').skip(1).filter_map(|rest| rest.split_once('}'));
            inputs.extend(filled_in.map(|(column, _)| Formula::column(column)));
        }
        (Value::String(text), "when") => {
            let condition = Condition::parse(text.value()).ok();
            inputs.extend(condition.iter().flat_map(Condition::columns).map(Formula::column));
        }
        (Value::String(text), _) => inputs.extend(Formula::parse(text.value())),
        _ => {}
    }
}
