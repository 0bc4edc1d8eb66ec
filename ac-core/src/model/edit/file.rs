//! The edits file: a TOML list of `[[edit]]` tables.

use std::path::Path;

use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Table, Value, value};

use super::parameters::Numbers;
use super::{AuthoredStep, Edit, LookAhead, Prune, Rare, Sequence};
use crate::base::error::{ErrorKind, Result};
use crate::base::{files, limits, words};
use crate::model::profile::section::{Entry, Section, Toml};
use crate::model::selector;

/// Each kind of edit, with the keys that may stand beside it.
const KINDS: [(&str, &[&str]); 10] = [
    ("remove", &[]),
    ("reweight", &["by"]),
    ("ban", &[]),
    ("unban", &[]),
    ("add", &["name", "trainer"]),
    ("prune", &[]),
    ("share", &[]),
    ("blend", &[]),
    ("generalize", &[]),
    ("drop_trainer", &[]),
];

impl Edit {
    /// Reads an edits file.
    pub fn load_all(path: impl AsRef<Path>) -> Result<Vec<Self>> {
        Self::parse_all(&files::read_text(&path)?).map_err(|error| error.in_file(path))
    }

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
    let keys: Vec<&str> =
        KINDS.iter().flat_map(|(kind, others)| [kind].into_iter().chain(*others)).copied().collect();
    section.only(&keys)?;
    let mut given = KINDS.iter().filter_map(|(kind, others)| Some((section.get(kind)?, *others)));
    let (Some((entry, others)), None) = (given.next(), given.next()) else {
        let kinds = words::quoted_list(KINDS.map(|(kind, _)| kind));
        return Err(section.error(format!("an edit needs exactly one of {kinds}")));
    };
    if let Some(stray) =
        section.entries().find(|other| other.key != entry.key && !others.contains(&other.key))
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
        "add" => {
            let sequence = Sequence {
                name: section.optional("name", Entry::string)?.unwrap_or_else(|| "sequence".to_owned()),
                trainer: section
                    .optional("trainer", Entry::string)?
                    .unwrap_or_else(|| Sequence::DEFAULT_TRAINER.to_owned()),
                steps: section.each("add", read_step)?,
            };
            Edit::adding(sequence, section.each("add", read_numbers)?)
        }
        "prune" => Edit::Prune(read_prune(entry)?),
        "share" => Edit::Share(read_named_numbers(entry)?),
        "blend" => Edit::Blend(read_named_numbers(entry)?),
        "generalize" => {
            Edit::Generalize { drop: entry.section()?.only(&["drop"])?.each("drop", Entry::string)? }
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
    })
}

fn read_numbers(step: Entry) -> Result<Numbers> {
    Ok(step.section()?.optional("parameters", read_named_numbers)?.unwrap_or_default())
}

fn read_named_numbers(entry: Entry) -> Result<Numbers> {
    entry.section()?.entries().map(|number| Ok((number.key.to_owned(), number.number()?))).collect()
}

fn read_prune(entry: Entry) -> Result<Prune> {
    let section = entry.section()?.only(&["where", "rare", "look_ahead"])?;
    let mut prune = Prune::new(section.optional("where", selector_text)?, None, None);
    if let Some(rare) = section.optional("rare", Entry::section)? {
        let (level, by) = read_grouping(rare.only(&["min_count", "level", "by"])?)?;
        prune.rare = Some(Rare { min_count: rare.require("min_count")?.whole(0, limits::STEPS)?, level });
        prune.rare_by = by;
    }
    if let Some(look) = section.optional("look_ahead", Entry::section)? {
        let (level, by) = read_grouping(look.only(&["reaches", "within", "share", "level", "by"])?)?;
        prune.doomed = Some(LookAhead {
            reaches: selector_text(look.require("reaches")?)?,
            within: look.require("within")?.whole(1, limits::HISTORY)?,
            share: look.require("share")?.number()?,
            level,
        });
        prune.doomed_by = by;
    }
    Ok(prune)
}

/// What tells action nodes apart: an abstraction `level`, or the attributes in `by`.
fn read_grouping(section: Section) -> Result<(usize, Option<Vec<String>>)> {
    if section.get("by").is_none() {
        return Ok((section.require("level")?.whole(0, limits::LEVELS)?, None));
    }
    section.refuse(&["level"], "and `by` cannot both be given")?;
    Ok((0, Some(section.each("by", Entry::string)?)))
}

fn write_grouping(level: usize, by: &Option<Vec<String>>) -> (&'static str, Value) {
    by.as_ref().map_or(("level", (level as i64).into()), |names| ("by", names.iter().collect()))
}

fn inline<'a>(entries: impl IntoIterator<Item = (&'a str, Value)>) -> Value {
    entries.into_iter().collect::<InlineTable>().into()
}

fn write(edit: &Edit) -> Table {
    let entries: Vec<(&str, Value)> = match edit {
        Edit::Remove(selector) => vec![("remove", selector.into())],
        Edit::Reweight { selector, by } => vec![("reweight", selector.into()), ("by", (*by).into())],
        Edit::Ban(selector) => vec![("ban", selector.into())],
        Edit::Unban(selector) => vec![("unban", selector.into())],
        Edit::Add(sequence) => write_sequence(sequence, &[]),
        Edit::AddWithParameters { sequence, parameters } => write_sequence(sequence, parameters),
        Edit::Prune(prune) => vec![("prune", write_prune(prune))],
        Edit::Blend(shares) => vec![("blend", write_numbers(shares))],
        Edit::Share(shares) => vec![("share", write_numbers(shares))],
        Edit::Generalize { drop } => vec![("generalize", inline([("drop", drop.iter().collect())]))],
        Edit::DropTrainer(name) => vec![("drop_trainer", name.into())],
    };
    entries.into_iter().map(|(key, entry)| (key, value(entry))).collect()
}

/// One step a line.
fn write_sequence(
    Sequence { name, trainer, steps }: &Sequence,
    parameters: &[Numbers],
) -> Vec<(&'static str, Value)> {
    let mut list = Array::new();
    for (place, AuthoredStep { action, duration, situation }) in steps.iter().enumerate() {
        let situation = inline(situation.iter().map(|(name, value)| (name.as_str(), value.into())));
        let mut step = vec![
            ("action", action.into()),
            ("duration", i64::from(*duration).into()),
            ("situation", situation),
        ];
        let numbers = parameters.get(place).filter(|numbers| !numbers.is_empty());
        step.extend(numbers.map(|numbers| ("parameters", write_numbers(numbers))));
        list.push_formatted(inline(step).decorated("\n    ", ""));
    }
    list.set_trailing_comma(true);
    list.set_trailing("\n");
    vec![("name", name.into()), ("trainer", trainer.into()), ("add", list.into())]
}

fn write_numbers(numbers: &Numbers) -> Value {
    inline(numbers.iter().map(|(name, &number)| (name.as_str(), number.into())))
}

fn write_prune(Prune { selector, rare, doomed, rare_by, doomed_by }: &Prune) -> Value {
    let whole = |number: usize| Value::from(number as i64);
    let selector = selector.as_ref().map(|selector| ("where", selector.into()));
    let rare = rare.map(|rare| {
        ("rare", inline([("min_count", whole(rare.min_count)), write_grouping(rare.level, rare_by)]))
    });
    let doomed = doomed.as_ref().map(|LookAhead { reaches, within, share, level }| {
        let entries = [
            ("reaches", reaches.into()),
            ("within", whole(*within)),
            ("share", (*share).into()),
            write_grouping(*level, doomed_by),
        ];
        ("look_ahead", inline(entries))
    });
    inline([selector, rare, doomed].into_iter().flatten())
}
