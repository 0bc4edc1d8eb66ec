//! The keys that profiles had in version 1 of the knowledge file.
//!
//! Knowledge whose profile has any other is written as version 2. An older program then asks to be updated, where it
//! would have complained of a misspelt key.

use super::section::Section;

const KEYS: [(&str, &str); 3] = [
    (
        "recording",
        "action buttons rows take duration trainer time player players state_after_action delay gap longest skip \
         swap mirror delimiter decimal encoding header columns missing short_rows records",
    ),
    ("attribute", "name from cuts labels near previous back hidden"),
    ("confidence", "name abstraction chain dynamic min_count wait"),
];
const TABLES: &str = "name recording attribute tags abstraction confidence filter stage";

fn has_only(section: Section, keys: &str) -> bool {
    section.entries().all(|entry| keys.split(' ').any(|key| key == entry.key))
}

pub(super) fn has_only_its_keys(root: Section) -> bool {
    let fits = |(table, keys)| {
        let sections = root.each(table, |entry| entry.section()).unwrap_or_default();
        sections.into_iter().all(|section| has_only(section, keys))
    };
    // Two of those keys take values that they did not: a list of parts as the action, and no header.
    let recording = root.get("recording").and_then(|entry| entry.section().ok());
    let has_parts =
        recording.and_then(|table| table.get("action")).is_some_and(|action| action.text().is_err());
    let has_no_header =
        recording.and_then(|table| table.get("header")).is_some_and(|line| line.number() == Ok(0.0));
    !has_parts && !has_no_header && has_only(root, TABLES) && KEYS.into_iter().all(fits)
}
