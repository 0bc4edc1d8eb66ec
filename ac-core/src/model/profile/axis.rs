//! The `[[axis]]` tables: analog controls.

use super::bins;
use super::section::{Entry, Section};
use crate::base::error::Result;

/// An analog control. Its value is a parameter of every step, and its bin is a part of the action's name.
#[derive(Clone, Debug, PartialEq)]
pub struct Axis {
    /// What actions call it.
    pub name: String,
    /// The column that holds it.
    pub column: String,
    /// A column that is taken from its value, such as the position that an aim leads. An answer has it added again.
    pub relative_to: Option<String>,
    /// The rising borders between bins. A value equal to a cut belongs to the bin above it.
    pub cuts: Vec<f64>,
    /// Each bin's part in an action's name, such as `steer_left`.
    pub parts: Vec<String>,
}

impl Axis {
    /// The part of an action's name that a value gives.
    #[inline]
    pub(crate) fn part(&self, value: f64) -> &str {
        &self.parts[self.cuts.partition_point(|&cut| cut <= value)]
    }

    pub(super) fn read(entry: Entry) -> Result<Self> {
        let section: Section =
            entry.section()?.only(&[&["name", "from", "relative_to"][..], &bins::KEYS].concat())?;
        let name = section.require("name")?.text()?.trim().to_owned();
        let (cuts, labels) = bins::read(section)?;
        if cuts.is_empty() {
            return Err(section.error(format!("the axis `{name}` needs `cuts`, whose bins name its actions")));
        }
        let parts: Vec<String> = labels.iter().map(|label| format!("{name}_{label}")).collect();
        if name.is_empty() || parts.iter().any(|part| part.contains('+')) {
            return Err(section.error("an axis needs a name, and neither that nor its labels can hold a `+`"));
        }
        let column = section.optional("from", Entry::string)?.unwrap_or_else(|| name.clone());
        let relative_to = section.optional("relative_to", Entry::string)?;
        Ok(Self { name, column, relative_to, cuts, parts })
    }
}
