//! The edits file: a TOML list of `[[edit]]` tables.

use std::collections::BTreeSet;

use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Table, Value, value};

use super::parameters::Numbers;
use super::{AuthoredStep, Edit, LookAhead, NodesBy, Prune, Rare, Sequence};
use crate::base::error::{ErrorKind, Result};
use crate::base::{files, limits, words};
use crate::model::knowledge::{Extent, RecordingHash};
use crate::model::profile::section::{Entry, Section, Toml};
use crate::model::selector::{self, Scope};

/// Each kind of edit, with the keys that may stand beside it.
const KINDS: [(&str, &[&str]); 11] = [
    ("remove", &["trainers", "contents", "spares"]),
    ("reweight", &["by", "trainers", "contents", "spares"]),
    ("ban", &["trainers", "contents", "spares"]),
    ("unban", &[]),
    ("add", &["name", "trainer"]),
    ("prune", &["trainers", "contents", "spares"]),
    ("share", &[]),
    ("blend", &[]),
    ("generalize", &[]),
    ("drop_trainer", &[]),
    ("rename_trainer", &["to"]),
];
/// Any edit may have this key.
const AGAIN: &str = "again";

impl Edit {
    /// Reads the text of an edits file. The names in its selectors are checked when an edit is applied.
    pub fn parse_all(text: &str) -> Result<Vec<Self>> {
        let text = files::plain_text(text);
        Toml::parse(&text, ErrorKind::Edit)?
            .root()
            .only(&["edit"])?
            .each("edit", |entry| read(entry.section()?))
    }

    /// The text of an edits file that holds these edits.
    pub fn to_toml(edits: &[Self]) -> String {
        let mut document = DocumentMut::new();
        document["edit"] = edits.iter().map(write).collect::<ArrayOfTables>().into();
        document.to_string()
    }
}

fn selector_text(entry: Entry) -> Result<String> {
    selector::check_syntax(entry.text()?).map_err(|error| entry.locate(error))?;
    entry.string()
}

fn read(section: Section) -> Result<Edit> {
    let (mut edit, scope) = (read_unwrapped(section)?, read_scope(section)?);
    if scope != Scope::default() {
        edit = Edit::Scoped(Box::new(edit), scope);
    }
    Ok(if section.flag(AGAIN)? { Edit::Again(Box::new(edit)) } else { edit })
}

fn read_scope(section: Section) -> Result<Scope> {
    let mut scope = Scope::default();
    if let Some(entry) = section.get("trainers") {
        let trainers = BTreeSet::from_iter(section.each("trainers", Entry::scalar)?);
        if trainers.is_empty() {
            return Err(entry.error("`trainers` names nobody; leave it out to mean everyone"));
        }
        scope.trainers = Some(trainers);
    }
    if let Some(contents) = section.optional("contents", Entry::section)? {
        for name in contents.entries().map(|entry| entry.key) {
            scope.contents.insert(name.to_owned(), contents.each(name, read_extent)?.into_iter().collect());
        }
    }
    scope.spared = section.each("spares", read_hash)?.into_iter().collect();
    Ok(scope)
}

fn read_extent(entry: Entry) -> Result<Extent> {
    let section = entry.section()?.only(&["hash", "rows"])?;
    Ok((section.require("rows")?.whole(0, u32::MAX as usize)? as u32, read_hash(section.require("hash")?)?))
}

fn read_hash(entry: Entry) -> Result<RecordingHash> {
    let wrong = |_| entry.error(format!("`{}` must be as `info --print-edits` writes it", entry.key));
    u64::from_str_radix(entry.text()?, 16).map(RecordingHash).map_err(wrong)
}

fn read_unwrapped(section: Section) -> Result<Edit> {
    let mut keys: Vec<&str> =
        KINDS.iter().flat_map(|(kind, others)| [kind].into_iter().chain(*others)).copied().collect();
    keys.push(AGAIN);
    keys.sort_unstable();
    keys.dedup();
    section.only(&keys)?;
    let mut given = KINDS.iter().filter_map(|(kind, others)| Some((section.get(kind)?, *others)));
    let (Some((entry, others)), None) = (given.next(), given.next()) else {
        let kinds = words::quoted_list(KINDS.map(|(kind, _)| kind));
        return Err(section.error(format!("an edit needs exactly one of {kinds}")));
    };
    if let Some(stray) = section
        .entries()
        .find(|other| ![entry.key, AGAIN].contains(&other.key) && !others.contains(&other.key))
    {
        return Err(stray.error(format!("`{}` does not go with `{}`", stray.key, entry.key)));
    }
    Ok(match entry.key {
        "remove" => Edit::Remove(selector_text(entry)?),
        "reweight" => {
            Edit::Reweight { selector: selector_text(entry)?, by: section.require("by")?.number()? }
        }
        "ban" => Edit::Ban(selector_text(entry)?),
        "unban" => Edit::Unban(selector_text(entry)?),
        "add" => Edit::Add(Sequence {
            name: section.optional("name", Entry::string)?.unwrap_or_else(|| "sequence".to_owned()),
            trainer: section
                .optional("trainer", Entry::string)?
                .unwrap_or_else(|| Sequence::default().trainer),
            steps: section.each("add", read_step)?,
        }),
        "prune" => Edit::Prune(read_prune(entry)?),
        "share" => Edit::Share(read_named_numbers(entry)?),
        "blend" => Edit::Blend(read_named_numbers(entry)?),
        "generalize" => {
            Edit::Generalize { drop: entry.section()?.only(&["drop"])?.each("drop", Entry::string)? }
        }
        "rename_trainer" => {
            Edit::RenameTrainer { from: entry.scalar()?, to: section.require("to")?.scalar()? }
        }
        _ => Edit::DropTrainer(entry.string()?),
    })
}

fn read_step(entry: Entry) -> Result<AuthoredStep> {
    let section = entry.section()?.only(&["action", "duration", "situation", "parameters"])?;
    let values = section.optional("situation", Entry::section)?.into_iter().flat_map(Section::entries);
    Ok(AuthoredStep {
        // Axes alone can name the action.
        action: match section.get("parameters") {
            Some(_) => section.optional("action", Entry::scalar)?.unwrap_or_default(),
            None => section.require("action")?.scalar()?,
        },
        duration: section.optional("duration", |frames| frames.whole(0, u32::MAX as usize))?.unwrap_or(1)
            as u32,
        situation: values.map(|value| Ok((value.key.to_owned(), value.scalar()?))).collect::<Result<_>>()?,
        parameters: section.optional("parameters", read_named_numbers)?.unwrap_or_default(),
    })
}

fn read_named_numbers(entry: Entry) -> Result<Numbers> {
    entry.section()?.entries().map(|number| Ok((number.key.to_owned(), number.number()?))).collect()
}

fn read_prune(entry: Entry) -> Result<Prune> {
    let section = entry.section()?.only(&["where", "rare", "look_ahead"])?;
    let mut prune = Prune { selector: section.optional("where", selector_text)?, ..Prune::default() };
    if let Some(rare) = section.optional("rare", Entry::section)? {
        let grouping = read_grouping(rare.only(&["min_count", "level", "by"])?)?;
        prune.rare = Some(Rare { min_count: rare.require("min_count")?.whole(0, limits::STEPS)?, grouping });
    }
    if let Some(look) = section.optional("look_ahead", Entry::section)? {
        prune.doomed = Some(LookAhead {
            grouping: read_grouping(look.only(&["reaches", "within", "share", "level", "by"])?)?,
            reaches: selector_text(look.require("reaches")?)?,
            within: look.require("within")?.whole(1, limits::HISTORY)?,
            share: look.require("share")?.number()?,
        });
    }
    Ok(prune)
}

fn read_grouping(section: Section) -> Result<NodesBy> {
    if section.get("by").is_none() {
        return Ok(NodesBy::Level(section.require("level")?.whole(0, limits::LEVELS)?));
    }
    section.refuse(&["level"], "and `by` cannot both be given")?;
    Ok(NodesBy::Attributes(section.each("by", Entry::string)?))
}

fn write_grouping(grouping: &NodesBy) -> (&'static str, Value) {
    match grouping {
        NodesBy::Level(level) => ("level", (*level as i64).into()),
        NodesBy::Attributes(names) => ("by", names.iter().collect()),
    }
}

fn inline<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    entries.into_iter().collect::<InlineTable>().into()
}

fn write(edit: &Edit) -> Table {
    entries(edit).into_iter().map(|(key, entry)| (key, value(entry))).collect()
}

fn entries(edit: &Edit) -> Vec<(&'static str, Value)> {
    match edit {
        Edit::Remove(selector) => vec![("remove", selector.into())],
        Edit::Reweight { selector, by } => vec![("reweight", selector.into()), ("by", (*by).into())],
        Edit::Ban(selector) => vec![("ban", selector.into())],
        Edit::Unban(selector) => vec![("unban", selector.into())],
        Edit::Add(sequence) => write_sequence(sequence),
        Edit::Prune(prune) => vec![("prune", write_prune(prune))],
        Edit::Blend(shares) => vec![("blend", write_numbers(shares))],
        Edit::Share(shares) => vec![("share", write_numbers(shares))],
        Edit::Generalize { drop } => vec![("generalize", inline([("drop", drop.iter().collect())]))],
        Edit::DropTrainer(name) => vec![("drop_trainer", name.into())],
        Edit::RenameTrainer { from, to } => vec![("rename_trainer", from.into()), ("to", to.into())],
        Edit::Scoped(edit, scope) => entries(edit).into_iter().chain(write_scope(scope)).collect(),
        Edit::Again(edit) => entries(edit).into_iter().chain([(AGAIN, true.into())]).collect(),
    }
}

fn write_scope(Scope { trainers, contents, spared }: &Scope) -> Vec<(&'static str, Value)> {
    let extent = |&(rows, hash): &Extent| {
        inline([("hash", hash.to_string().into()), ("rows", i64::from(rows).into())])
    };
    let named = contents.iter().map(|(name, all)| (name.as_str(), all.iter().map(extent).collect()));
    let entries = [
        trainers.as_ref().map(|trainers| ("trainers", trainers.iter().collect())),
        (!contents.is_empty()).then(|| ("contents", inline(named))),
        (!spared.is_empty()).then(|| ("spares", spared.iter().map(RecordingHash::to_string).collect())),
    ];
    entries.into_iter().flatten().collect()
}

/// One step a line.
fn write_sequence(Sequence { name, trainer, steps }: &Sequence) -> Vec<(&'static str, Value)> {
    let mut list = Array::new();
    for AuthoredStep { action, duration, situation, parameters } in steps {
        let situation = inline(situation.iter().map(|(name, value)| (name.as_str(), value.into())));
        let mut step = vec![
            ("action", action.into()),
            ("duration", i64::from(*duration).into()),
            ("situation", situation),
        ];
        step.extend((!parameters.is_empty()).then(|| ("parameters", write_numbers(parameters))));
        list.push_formatted(inline(step).decorated("\n    ", ""));
    }
    list.set_trailing_comma(true);
    list.set_trailing("\n");
    vec![("name", name.into()), ("trainer", trainer.into()), ("add", list.into())]
}

fn write_numbers(numbers: &Numbers) -> Value {
    inline(numbers.iter().map(|(name, &number)| (name.as_str(), number.into())))
}

fn write_prune(Prune { selector, rare, doomed }: &Prune) -> Value {
    let whole = |number: usize| Value::from(number as i64);
    let selector = selector.as_ref().map(|selector| ("where", selector.into()));
    let rare = rare
        .as_ref()
        .map(|rare| ("rare", inline([("min_count", whole(rare.min_count)), write_grouping(&rare.grouping)])));
    let doomed = doomed.as_ref().map(|LookAhead { reaches, within, share, grouping }| {
        let entries = [
            ("reaches", reaches.into()),
            ("within", whole(*within)),
            ("share", (*share).into()),
            write_grouping(grouping),
        ];
        ("look_ahead", inline(entries))
    });
    inline([selector, rare, doomed].into_iter().flatten())
}
