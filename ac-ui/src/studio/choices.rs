//! What a designer has settled about the recordings' columns.

use ac_core::{
    Rows,
    draft::{Candidate, Role, Roles, Settings, Study},
};

/// The designer's corrections to a draft's guesses.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Choices {
    /// What a row is, and whether every frame is a step.
    pub(super) pace: Option<(Rows, bool)>,
    /// Other keys of `[recording]`, as `KEY=VALUE` with spaces between them.
    pub(super) keys: String,
    roles: Vec<(String, Role)>,
}

impl Choices {
    /// Gives `columns` a role. What `shown` says of how rows become steps stays, so that one more button does not
    /// undo the others. The attributes that the designer has not settled are judged afresh.
    pub(super) fn give(&mut self, columns: &[String], role: Role, shown: &Roles) {
        for column in &shown.columns {
            let is_settled = self.roles.iter().any(|(name, _)| *name == column.column);
            if !is_settled && !matches!(column.role, Role::Category | Role::Quantity | Role::LeftOut) {
                self.roles.push((column.column.clone(), column.role));
            }
        }
        self.roles.retain(|(name, old)| !columns.contains(name) && !displaces(role, *old));
        self.roles.extend(columns.iter().map(|column| (column.clone(), role)));
        // The order of buttons is that of the words in an action's name.
        self.roles.sort_by_key(|(name, _)| shown.columns.iter().position(|column| column.column == *name));
    }

    /// Takes a candidate for what the player did.
    pub(super) fn accept(&mut self, candidate: &Candidate) {
        self.roles.retain(|(name, _)| candidate.columns.iter().all(|(column, _)| column != name));
        self.roles.extend(candidate.columns.iter().cloned());
    }

    /// Forgets the roles of columns that these recordings lack.
    pub(super) fn keep_columns_of(&mut self, study: &Study) {
        self.roles.retain(|(name, _)| study.tables.iter().all(|table| table.columns.find(name).is_some()));
    }

    /// The settings to draft with.
    pub(super) fn settings(&self) -> Settings {
        Settings {
            roles: self.roles.clone(),
            rows: self.pace.map(|(rows, _)| rows),
            every_frame: self.pace.is_some_and(|(_, every_frame)| every_frame),
            keys: keys(&self.keys),
            ..Settings::default()
        }
    }
}

/// Whether giving some columns the `new` role takes the `old` one from all others.
fn displaces(new: Role, old: Role) -> bool {
    match new {
        Role::Action => matches!(old, Role::Action | Role::Button),
        Role::Button => old == Role::Action,
        Role::Time | Role::Duration | Role::Trainer | Role::Player | Role::Session => old == new,
        _ => false,
    }
}

/// Each word before a `=` is a key, and its value runs up to the next key.
fn keys(text: &str) -> Vec<(String, String)> {
    let (mut keys, mut key, mut start) = (Vec::new(), None, 0);
    let mut quote = None;
    for (at, letter) in text.char_indices() {
        match letter {
            '"' | '\'' if quote.is_none() => quote = Some(letter),
            _ if quote == Some(letter) => quote = None,
            '=' if quote.is_none() => {
                let before = text[start..at].trim();
                let (value, next) = before.rsplit_once(' ').unwrap_or(("", before));
                keys.extend(key.replace(next).map(|key| (key.to_owned(), value.trim().to_owned())));
                start = at + 1;
            }
            _ => {}
        }
    }
    // Text without a `=` goes through as a key, so that drafting says what is wrong with it.
    let rest = text[start..].trim();
    match key {
        Some(key) => keys.push((key.to_owned(), rest.to_owned())),
        None if !rest.is_empty() => keys.push((rest.to_owned(), String::new())),
        None => {}
    }
    keys
}

#[cfg(test)]
mod tests {
    #[test]
    fn keys_may_have_spaces_and_quoted_values() {
        let keys = super::keys(r#"delay=2 skip = "menu = true"  decimal=,"#);
        let keys: Vec<_> = keys.iter().map(|(key, value)| (key.as_str(), value.as_str())).collect();
        assert_eq!(keys, [("delay", "2"), ("skip", "\"menu = true\""), ("decimal", ",")]);
    }
}
