//! The `[[character]]` tables: who plays, how well and with what leanings, and the phases that override that.

use std::collections::BTreeMap;

use super::section::{Entry, Section};
use super::{Difficulty, Profile};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::{limits, words};
use crate::model::selector::Selector;

const STYLE_KEYS: [&str; 4] = ["blend", "reaction", "mistakes", "lean"];

/// One member of the cast that a knowledge file holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Character {
    /// What a game asks for.
    pub name: String,
    /// How it plays while no phase holds.
    pub style: Style,
    /// The first that holds counts.
    pub phases: Vec<Phase>,
}

/// A way of playing that takes over while a condition holds.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Phase {
    /// What explanations call it. If it is empty, they give the condition.
    pub name: String,
    /// A selector of the current situation.
    pub when: String,
    /// What it overrides.
    pub style: Style,
}

/// A way of playing. What a phase does not give is its character's, and what that does not give is the file's.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Style {
    /// Each trainer's share of the play. Empty if it is not given.
    pub blend: BTreeMap<String, f64>,
    /// See [`Difficulty::reaction`].
    pub reaction: Option<u32>,
    /// See [`Difficulty::mistakes`].
    pub mistakes: Option<f64>,
    /// What it does more, or less, than its trainers.
    pub lean: Option<Vec<Lean>>,
}

/// A leaning: the votes of some steps are multiplied.
#[derive(Clone, Debug, PartialEq)]
pub struct Lean {
    /// A selector of the steps, which may have terms on `now.`.
    pub to: String,
    /// The factor, from 0 to [`Lean::MOST`].
    pub by: f64,
}

impl Lean {
    /// The highest factor.
    pub const MOST: f64 = 1000.0;
}

/// A character in one of its phases, or in none. Both go by their places in the profile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Role {
    /// Its place in [`characters`](crate::ProfileParts::characters).
    pub character: usize,
    /// The place among its phases of the one that holds.
    pub phase: Option<usize>,
}

impl Character {
    /// One line that gives all its settings.
    pub fn summary(&self) -> String {
        let phases =
            self.phases.iter().map(|phase| format!("; while `{}`: {}", phase.when, phase.style.summary()));
        self.style.summary() + &phases.collect::<String>()
    }

    /// Its own style, then each phase's.
    pub(crate) fn styles(&self) -> impl Iterator<Item = &Style> {
        [&self.style].into_iter().chain(self.phases.iter().map(|phase| &phase.style))
    }

    pub(crate) fn styles_mut(&mut self) -> impl Iterator<Item = &mut Style> {
        [&mut self.style].into_iter().chain(self.phases.iter_mut().map(|phase| &mut phase.style))
    }

    /// The texts of all its selectors.
    pub(crate) fn selectors(&self) -> impl Iterator<Item = &String> {
        let leanings = self.styles().flat_map(|style| style.lean.iter().flatten()).map(|lean| &lean.to);
        self.phases.iter().map(|phase| &phase.when).chain(leanings)
    }

    /// Has `keep` change each selector. A phase or a leaning whose selector it refuses is taken out.
    pub(crate) fn retain_selectors(&mut self, mut keep: impl FnMut(&mut String) -> bool) {
        self.phases.retain_mut(|phase| keep(&mut phase.when));
        for leanings in self.styles_mut().filter_map(|style| style.lean.as_mut()) {
            leanings.retain_mut(|lean| keep(&mut lean.to));
        }
    }
}

impl Style {
    fn summary(&self) -> String {
        let shares = self.blend.iter().map(|(name, share)| format!("{name} {share}"));
        let mut parts =
            Vec::from_iter((!self.blend.is_empty()).then(|| format!("blend of {}", words::list(shares))));
        parts.extend(self.reaction.map(|rows| format!("reaction {rows}")));
        parts.extend(self.mistakes.map(|share| format!("mistakes {share}")));
        parts.extend(self.lean.iter().flatten().map(|Lean { to, by }| format!("{by} × `{to}`")));
        parts.extend(self.lean.as_ref().is_some_and(Vec::is_empty).then(|| "no leaning".to_owned()));
        if parts.is_empty() { "as learned".to_owned() } else { parts.join(", ") }
    }
}

impl Phase {
    /// Its name, or else its condition.
    pub fn label(&self) -> &str {
        if self.name.is_empty() { &self.when } else { &self.name }
    }
}

impl Profile {
    /// The place of the named character in [`characters`](crate::ProfileParts::characters).
    pub fn character(&self, name: &str) -> Result<usize> {
        self.find_character(name).ok_or_else(|| {
            let hint = match self.characters.is_empty() {
                true => "; the profile has no [[character]]".to_owned(),
                false => words::hint(name, self.characters.iter().map(|character| character.name.as_str())),
            };
            Error::new(ErrorKind::Argument, format!("there is no character `{}`{hint}", words::excerpt(name)))
        })
    }

    /// The characters in a list with commas between them. A name may itself hold commas: the longest that fits counts.
    pub fn characters_in(&self, list: &str) -> Result<Vec<&Character>> {
        let (mut pieces, mut found) = (&Vec::from_iter(list.split(','))[..], Vec::new());
        while let Some(first) = pieces.first() {
            let named = |count| Some((count, self.find_character(pieces[..count].join(",").trim())?));
            let (count, place) = match (1..=pieces.len()).rev().find_map(named) {
                Some(longest) => longest,
                None => (1, self.character(first.trim())?),
            };
            found.push(&self.characters[place]);
            pieces = &pieces[count..];
        }
        Ok(found)
    }

    pub(crate) fn find_character(&self, name: &str) -> Option<usize> {
        self.characters.iter().position(|character| character.name == name)
    }

    /// The reaction time and the mistakes of a role, or with `None` those under `[play]`.
    #[inline]
    pub fn difficulty_of(&self, role: Option<Role>) -> Difficulty {
        let Some(Role { character, phase }) = role else { return self.play.difficulty };
        let character = &self.characters[character];
        let own = self.play.difficulty.overridden_by(&character.style);
        phase.map_or(own, |phase| own.overridden_by(&character.phases[phase].style))
    }

    /// A sentence that says which character and phase a role is.
    pub fn describe_role(&self, Role { character, phase }: Role) -> String {
        let Character { name, phases, .. } = &self.characters[character];
        match phase {
            Some(phase) => format!("It plays “{name}”, in the phase “{}”.", phases[phase].label()),
            None if phases.is_empty() => format!("It plays “{name}”."),
            None => format!("It plays “{name}”, and no phase holds."),
        }
    }
}

pub(super) fn read_all(root: Section, profile: &Profile) -> Result<Vec<Character>> {
    let mut cast: Vec<Character> = Vec::new();
    let keys = [&["name", "phase"][..], &STYLE_KEYS].concat();
    for section in limited(root, "character", limits::CHARACTERS, &keys)? {
        let entry = section.require("name")?;
        let name = entry.text()?.trim().to_owned();
        if name.is_empty() || name.contains(char::is_control) {
            return Err(entry.error("a character needs a name, on one line"));
        } else if cast.iter().any(|other| other.name == name) {
            return Err(entry.error(format!("two characters are called `{}`", words::excerpt(&name))));
        }
        let keys = [&["name", "when"][..], &STYLE_KEYS].concat();
        let phases = limited(section, "phase", limits::CHARACTER_PARTS, &keys)?;
        let phases = phases.into_iter().map(|phase| read_phase(phase, profile)).collect::<Result<_>>()?;
        cast.push(Character { name, style: read_style(section, profile)?, phases });
    }
    Ok(cast)
}

/// The `character` under `[play]`.
pub(super) fn read_default(root: Section, profile: &Profile) -> Result<Option<usize>> {
    let Some(play) = root.optional("play", Entry::section)? else { return Ok(None) };
    play.optional("character", |entry| {
        profile.character(entry.text()?.trim()).map_err(|e| entry.error(&e.cause))
    })
}

fn limited<'a>(within: Section<'a>, key: &str, most: usize, keys: &[&str]) -> Result<Vec<Section<'a>>> {
    let sections = within.each(key, |entry| entry.section()?.only(keys))?;
    match sections.get(most) {
        Some(section) => Err(section.error(format!("`{key}` can have at most {most} entries"))),
        None => Ok(sections),
    }
}

fn read_phase(section: Section, profile: &Profile) -> Result<Phase> {
    let when = section.require("when")?;
    Ok(Phase {
        name: section.optional("name", Entry::text)?.unwrap_or_default().trim().to_owned(),
        when: Selector::parse_condition(when.text()?, profile).map_err(|e| when.locate(e))?.to_string(),
        style: read_style(section, profile)?,
    })
}

fn read_style(section: Section, profile: &Profile) -> Result<Style> {
    let difficulty = Difficulty::read(section)?;
    let leanings = limited(section, "lean", limits::CHARACTER_PARTS, &["to", "by"])?;
    let leanings = leanings.into_iter().map(|lean| read_lean(lean, profile)).collect::<Result<_>>()?;
    Ok(Style {
        blend: section.optional("blend", read_blend)?.unwrap_or_default(),
        reaction: section.get("reaction").map(|_| difficulty.reaction()),
        mistakes: section.get("mistakes").map(|_| difficulty.mistakes()),
        lean: section.get("lean").map(|_| leanings),
    })
}

fn read_blend(entry: Entry) -> Result<BTreeMap<String, f64>> {
    let mut blend = BTreeMap::new();
    for trainer in entry.section()?.entries() {
        let share = trainer.number()?;
        if !(0.0..=f64::from(u32::MAX)).contains(&share) {
            let name = words::excerpt(trainer.key);
            return Err(trainer.error(format!("the share of `{name}` in a blend cannot be {share}")));
        }
        blend.insert(trainer.key.to_owned(), share);
    }
    match !blend.is_empty() && blend.values().all(|share| *share == 0.0) {
        true => Err(entry.error("a blend needs a share above 0")),
        false => Ok(blend),
    }
}

fn read_lean(section: Section, profile: &Profile) -> Result<Lean> {
    let (to, by) = (section.require("to")?, section.require("by")?);
    if !(0.0..=Lean::MOST).contains(&by.number()?) {
        return Err(by.error(format!("`by` must be from 0 to {}", Lean::MOST)));
    }
    let selector = Selector::parse_filter(to.text()?, profile).map_err(|e| to.locate(e))?;
    Ok(Lean { to: selector.to_string(), by: by.number()? })
}
