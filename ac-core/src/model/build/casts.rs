//! Taking characters along into another profile, when knowledge is merged or learned again.

use crate::base::error::Result;
use crate::base::words;
use crate::model::edit::Edit;
use crate::model::profile::{Character, Profile};
use crate::model::selector::Selector;

impl Profile {
    /// The profile with `other`'s characters too. One whose name is taken by a different character gets a number.
    pub(crate) fn with_cast_of(&self, other: &Self, warnings: &mut Vec<String>) -> Result<Self> {
        let mut cast = self.characters.clone();
        for theirs in &other.characters {
            let carried = self.carry_character(theirs, other, warnings);
            for copy in 1.. {
                let name = if copy == 1 { theirs.name.clone() } else { format!("{} {copy}", theirs.name) };
                let named = Character { name, ..carried.clone() };
                match cast.iter().find(|ours| ours.name == named.name) {
                    Some(ours) if *ours == named => break,
                    Some(_) => continue,
                    None if copy > 1 && other.find_character(&named.name).is_some() => continue,
                    None => {}
                }
                warnings.extend((copy > 1).then(|| {
                    format!(
                        "two different characters are called `{}`, so one is now `{}`",
                        theirs.name, named.name
                    )
                }));
                cast.push(named);
                break;
            }
        }
        self.with_cast(&cast)
    }

    /// The profile that takes the place of an `old` one. Unless it gives a cast of its own, it takes the old cast.
    #[cfg(feature = "tools")]
    pub fn succeeding(&self, old: &Self, warnings: &mut Vec<String>) -> Result<Self> {
        if old.characters.is_empty() {
            return Ok(self.clone());
        }
        if !self.gives_cast() {
            let default = old.default_character.map(|place| old.characters[place].name.as_str());
            return self.with_cast_of(old, warnings)?.with_default_character(default);
        }
        let names = old.characters.iter().map(|character| &character.name);
        let gone: Vec<_> = names.filter(|name| self.find_character(name).is_none()).collect();
        warnings.extend((!gone.is_empty()).then(|| {
            format!("the profile has a cast of its own, which does not have {}", words::quoted_list(gone))
        }));
        Ok(self.clone())
    }

    /// A character of `old` in this profile's terms, without the phases and leanings that cannot be put in them.
    fn carry_character(&self, character: &Character, old: &Self, warnings: &mut Vec<String>) -> Character {
        let (mut carried, name) = (character.clone(), words::excerpt(&character.name));
        carried.retain_selectors(|text| {
            // As with a ban, a condition that is a little too wide does its job better than none.
            let (edit, doubts) = Edit::Ban(text.clone()).carried(old, self);
            let Some(Ok(selector)) = edit.selectors().next().map(|new| Selector::parse_filter(new, self)) else {
                let cause = edit.misfit(self).unwrap_or_default();
                warnings.push(format!("the character `{name}` does without `{text}`: {cause}"));
                return false;
            };
            warnings.extend((!doubts.is_empty()).then(|| {
                format!("in the character `{name}`, `{text}` now means something else, as the profile defines it otherwise")
            }));
            *text = selector.to_string();
            true
        });
        carried
    }
}
