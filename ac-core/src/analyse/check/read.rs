//! Reading the expectations file.

use std::path::{Path, PathBuf};

use super::{Claim, Expectation, Expectations, Written, folder_of};
use crate::analyse::trial::Settings;
use crate::base::error::{ErrorKind, Result};
use crate::model::profile::section::{Entry, Section, Toml};

const CLAIMS: [&str; 4] = ["choose", "never", "agreement", "answered"];
const BOUNDS: [&str; 3] = ["at_least", "at_most", "on_average"];
const SCOPE: [&str; 5] = ["name", "recordings", "include_self", "when", "row"];

impl Expectations {
    /// Reads the text of the expectations in `file`. The recordings that it names are found from its folder.
    pub fn parse(text: &str, file: &Path) -> Result<Self> {
        let read = || {
            let toml = Toml::parse(text, ErrorKind::Argument)?;
            let root = toml.root().only(&["recordings", "include_self", "expect"])?;
            let keys = [&CLAIMS[..], &BOUNDS, &SCOPE, &["score", "runs"]].concat();
            let sections = root.each("expect", |entry| entry.section()?.only(&keys))?;
            let include_self = root.flag("include_self")?;
            let read = |(section, number)| expectation(section, number, include_self, file);
            let list = sections.into_iter().zip(1..).map(read).collect::<Result<_>>()?;
            Ok(Self { file: file.into(), recordings: recordings(root, file)?, list })
        };
        read().map_err(|error: crate::base::error::Error| error.in_file(file))
    }
}

fn expectation(section: Section, number: usize, include_self: bool, file: &Path) -> Result<Expectation> {
    Ok(Expectation {
        name: section.optional("name", Entry::string)?.unwrap_or_else(|| format!("expectation {number}")),
        place: section.error("").place.as_deref().unwrap_or_default().into(),
        recordings: recordings(section, file)?,
        include_self: section.optional("include_self", Entry::boolean)?.unwrap_or(include_self),
        when: section.optional("when", written)?,
        row: section.optional("row", |row| row.whole(0, u32::MAX as usize))?,
        claim: claim(section)?,
    })
}

fn claim(section: Section) -> Result<Claim> {
    if let Some(score) = section.get("score") {
        let others = [&CLAIMS[..], &BOUNDS, &SCOPE[1..]].concat();
        section.refuse(&others, "cannot be given with `score`, which is judged by play")?;
        let runs = section.optional("runs", |runs| runs.whole(1, Settings::MOST_RUNS as usize))?;
        return Ok(Claim::Score(score.number()?, runs.map(|runs| runs as u32)));
    }
    section.refuse(&["runs"], "needs `score`")?;
    let claims: Vec<Entry> = CLAIMS.iter().filter_map(|key| section.get(key)).collect();
    let [entry] = claims[..] else {
        return Err(section.error(
            "an expectation has exactly one of `choose`, `never`, `agreement`, `answered` and `score`",
        ));
    };
    if let Some(bound) = BOUNDS.iter().find_map(|key| section.get(key)).filter(|_| entry.key != "choose") {
        return Err(bound.error(format!("`{}` goes with `choose`, not with `{}`", bound.key, entry.key)));
    }
    Ok(match entry.key {
        "agreement" => Claim::Agreement(share(entry)?),
        "answered" => Claim::Answered(share(entry)?),
        "never" => Claim::Odds { actions: written(entry)?, bounds: 0.0..=0.0, on_average: false },
        _ => {
            let (least, most) = (section.optional("at_least", share)?, section.optional("at_most", share)?);
            let bounds = least.unwrap_or(if most.is_some() { 0.0 } else { 1.0 })..=most.unwrap_or(1.0);
            if bounds.is_empty() {
                return Err(section.error("`at_least` is more than `at_most`"));
            }
            Claim::Odds { actions: written(entry)?, bounds, on_average: section.flag("on_average")? }
        }
    })
}

fn recordings(section: Section, file: &Path) -> Result<Vec<PathBuf>> {
    section.each("recordings", |entry| Ok(folder_of(file).join(entry.text()?)))
}

fn written(entry: Entry) -> Result<Written> {
    Ok(Written { text: entry.string()?, place: entry.error("").place.as_deref().unwrap_or_default().into() })
}

fn share(entry: Entry) -> Result<f64> {
    let share = entry.scalar().ok().and_then(|text| super::parse_share(&text));
    share.ok_or_else(|| {
        entry.error(format!("`{}` must be a share from 0 to 1, such as 0.8 or \"80%\"", entry.key))
    })
}
