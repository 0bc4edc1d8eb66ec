//! Writing characters into a profile's text, and leaving the rest as the designer wrote it.

use toml_edit::{Array, ArrayOfTables, DocumentMut, InlineTable, Item, Table, TableLike, Value};

use super::{Character, Lean, Phase, Profile, Style};
use crate::base::error::Result;
use crate::base::toml_list::{self, number, set_or_remove};

const KEY: &str = "character";

impl Profile {
    /// The profile with this cast in place of its own. If it is shorter, the names say who has left. Otherwise each
    /// character takes the place of the one at its position, so that a default which is renamed stays the default.
    pub fn with_cast(&self, cast: &[Character]) -> Result<Self> {
        if cast == self.characters {
            return Ok(self.clone());
        }
        self.edited(|document| {
            self.write_cast(document, cast);
            Ok(())
        })
    }

    /// The profile in which an agent plays this character unless it is given another. `None` is no character.
    pub fn with_default_character(&self, name: Option<&str>) -> Result<Self> {
        if name.map(|name| self.character(name)).transpose()? == self.default_character {
            return Ok(self.clone());
        }
        self.edited(|document| {
            write_default(document, name);
            Ok(())
        })
    }

    /// `wanted`, with a number after it if a character has that name already.
    pub fn unused_character_name(&self, wanted: &str) -> String {
        let mut names =
            (1..).map(|copy| if copy == 1 { wanted.to_owned() } else { format!("{wanted} {copy}") });
        names.find(|name| self.find_character(name).is_none()).unwrap_or_default()
    }

    /// Whether its text says who the cast is, if only by `character = []`.
    #[cfg(feature = "tools")]
    pub(crate) fn gives_cast(&self) -> bool {
        toml_list::parse(&self.text).is_ok_and(|document| document.contains_key(KEY))
    }

    /// As [`with_cast`](Self::with_cast), in a `document` that has this profile's characters.
    pub(crate) fn write_cast(&self, document: &mut DocumentMut, cast: &[Character]) {
        let stays = |old: &&Character| {
            cast.len() >= self.characters.len() || cast.iter().any(|it| it.name == old.name)
        };
        let mut all = self.characters.iter();
        toml_list::retain(document, KEY, |_| all.next().is_some_and(|old| stays(&old)));
        let staying: Vec<&Character> = self.characters.iter().filter(stays).collect();
        for ((table, old), new) in toml_list::entries(document, KEY).into_iter().zip(&staying).zip(cast) {
            write_character(table, old, new);
        }
        for new in cast.iter().skip(staying.len()) {
            let mut table = Table::new();
            table.decor_mut().set_prefix("\n");
            write_character(&mut table, &Character::default(), new);
            toml_list::push(document, KEY, table);
        }
        if let Some(default) = self.default_character.map(|place| &self.characters[place].name) {
            let namesake = cast.iter().find(|new| new.name == *default);
            let heir = namesake.or_else(|| cast.get(staying.iter().position(|old| old.name == *default)?));
            write_default(document, heir.map(|heir| heir.name.trim()));
        }
    }

    /// Writes each of the cast's selectors in its standard spelling, which has values and no display names.
    pub(super) fn respell_cast(&self, document: &mut DocumentMut) {
        for (table, character) in toml_list::entries(document, KEY).into_iter().zip(&self.characters) {
            let mut unknown = character.clone();
            unknown.retain_selectors(|_| false);
            write_character(table, &unknown, character);
        }
    }
}

/// Takes the cast out of a document.
#[cfg(feature = "tools")]
pub(crate) fn remove_cast(document: &mut DocumentMut) {
    document.remove(KEY);
    write_default(document, None);
}

fn write_default(document: &mut DocumentMut, name: Option<&str>) {
    if name.is_some() {
        toml_list::make_table(document, "play");
    }
    if let Some(play) = document.get_mut("play").and_then(Item::as_table_like_mut) {
        set_or_remove(play, KEY, name);
    }
}

fn write_character(table: &mut dyn TableLike, old: &Character, new: &Character) {
    if old.name != new.name || table.is_empty() {
        toml_list::set(table, "name", new.name.trim());
    }
    write_style(table, &old.style, &new.style);
    if old.phases == new.phases {
        return;
    }
    if let Some(tables) = table.get_mut("phase").and_then(Item::as_array_of_tables_mut)
        && tables.len() == new.phases.len()
    {
        let unknown = Phase::default();
        for (place, (table, new)) in tables.iter_mut().zip(&new.phases).enumerate() {
            write_phase(table, old.phases.get(place).unwrap_or(&unknown), new);
        }
        return;
    }
    let written = new.phases.iter().map(|phase| {
        let mut table = Table::new();
        write_phase(&mut table, &Phase::default(), phase);
        table
    });
    let tables = ArrayOfTables::from_iter(written);
    table.remove("phase");
    if !tables.is_empty() {
        table.insert("phase", Item::ArrayOfTables(tables));
    }
}

fn write_phase(table: &mut dyn TableLike, old: &Phase, new: &Phase) {
    if old.name != new.name {
        set_or_remove(table, "name", Some(new.name.trim()).filter(|name| !name.is_empty()));
    }
    toml_list::set(table, "when", &new.when);
    write_style(table, &old.style, &new.style);
}

fn write_style(table: &mut dyn TableLike, old: &Style, new: &Style) {
    if old.blend != new.blend {
        let shares = InlineTable::from_iter(new.blend.iter().map(|(name, &share)| (name, number(share))));
        set_or_remove(table, "blend", Some(shares).filter(|shares| !shares.is_empty()));
    }
    if old.reaction != new.reaction {
        set_or_remove(table, "reaction", new.reaction.map(i64::from));
    }
    if old.mistakes != new.mistakes {
        set_or_remove(table, "mistakes", new.mistakes.map(number));
    }
    if old.lean != new.lean {
        let written =
            |Lean { to, by }: &Lean| InlineTable::from_iter([("to", Value::from(to)), ("by", number(*by))]);
        set_or_remove(table, "lean", new.lean.as_ref().map(|all| Array::from_iter(all.iter().map(written))));
    }
}
