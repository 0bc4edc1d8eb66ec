//! Names that are probably misspelt. A profile may rightly name what nobody did, so only near misses count.
//! `committed` is the exception: a move that it fails to name is silently learned as a held control.

use std::collections::BTreeSet;

use super::{Knowledge, Names};
use crate::base::row::fold;
use crate::base::symbol::{self, Symbol};
use crate::base::words;
use crate::model::edit::parameters::without_axes;
use crate::model::profile::{Near, Rule};
use crate::model::selector::Selector;

impl Knowledge {
    /// A warning for each name in the profile that no step has, and that is a near miss of one that steps have.
    /// A name in `committed` gets one whenever it misses, near or not.
    pub fn misspellings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        let mut report = |place: String, doubts: Vec<String>| {
            warnings.extend(doubts.iter().map(|doubt| format!("the profile's {place}: {doubt}")));
        };
        report("`committed`".into(), self.doubtful_committed());
        for skip in &self.profile.recording.skip {
            let doubts = skip.named().flat_map(|(column, values)| self.misspelt_in_column(column, values));
            report("`skip`".into(), doubts.collect());
        }
        for (place, attribute) in self.profile.attributes.iter().enumerate() {
            if let Near::Table(table) = &attribute.near {
                let values = table.keys().chain(table.values().flatten());
                report(format!("`near` of `{}`", attribute.name), self.misspelt_values(place, values));
            }
            if attribute.previous().is_none() && !attribute.names.is_empty() {
                report(format!("`names` of `{}`", attribute.name), self.doubtful_names(place));
            }
        }
        for (tag, actions) in &self.profile.tags {
            report(format!("tag `{tag}`"), self.misspelt_actions(actions));
        }
        for filter in &self.profile.filters {
            if let Rule::When(selector) = &filter.rule {
                report(format!("filter `{}`", filter.name), selector.misspellings(self));
            }
        }
        warnings.extend(self.doubts_about_cast());
        warnings
    }

    /// Those of the [misspellings](Self::misspellings) that are in its characters, and each trainer there who has no steps.
    pub fn doubts_about_cast(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        for character in &self.profile.characters {
            let selectors =
                character.selectors().filter_map(|text| Selector::parse_filter(text, &self.profile).ok());
            let mut doubts: Vec<String> =
                selectors.flat_map(|selector| selector.misspellings(self)).collect();
            let blended: BTreeSet<_> = character.styles().flat_map(|style| style.blend.keys()).collect();
            let absent =
                blended.into_iter().filter(|name| self.recordings().all(|origin| origin.trainer != **name));
            doubts.extend(absent.map(|name| self.no_trainer(name)));
            let name = &character.name;
            warnings.extend(doubts.iter().map(|doubt| format!("the profile's character `{name}`: {doubt}")));
        }
        warnings
    }

    /// The names in `committed` that no action has, and those that lack the axes which their actions' names end in.
    fn doubtful_committed(&self) -> Vec<String> {
        let (settings, actions) = (&self.profile.recording, all(&self.vocabulary.actions));
        let moves: Vec<String> = actions.iter().map(|action| without_axes(action, &settings.axes)).collect();
        let known: Vec<&str> = moves.iter().map(String::as_str).chain(actions.iter().copied()).collect();
        let (mut doubts, mut unknown) = (Vec::new(), Vec::new());
        for name in BTreeSet::from_iter(&settings.committed) {
            let is_named = |other: &str| Symbol::of_label(other) == Symbol::of_label(name);
            let mut still_held = Vec::new();
            for (action, _) in actions.iter().zip(&moves).filter(|(_, plain)| is_named(plain)) {
                still_held.extend(settings.is_held(Symbol::of_label(action)).then(|| format!("{action:?}")));
            }
            if !still_held.is_empty() {
                doubts.push(format!(
                    "`{}` has no effect where an axis is part of the action's name; write {}",
                    words::excerpt(name),
                    still_held.join(", ")
                ));
            } else if !known.iter().any(|other| is_named(other)) {
                let slips = misspelt("action", [name], &known);
                unknown.extend(slips.is_empty().then_some(name));
                doubts.extend(slips);
            }
        }
        if !unknown.is_empty() {
            doubts.push(format!("no step's action matches {}", words::quoted_list(unknown)));
        }
        doubts
    }

    /// Display names for misspelt values, and those that hide another value from selectors.
    fn doubtful_names(&self, attribute: usize) -> Vec<String> {
        let names = &self.profile.attributes[attribute].names;
        let mut doubts = self.misspelt_values(attribute, names.keys());
        for value in all(&self.vocabulary.attributes[attribute]) {
            if names.iter().any(|(named, name)| name == value && named != value) {
                doubts.push(format!(
                    "`{}` is a value too, which no selector can now pick",
                    words::excerpt(value)
                ));
            }
        }
        doubts
    }

    pub(crate) fn misspelt_actions<'a>(&self, given: impl IntoIterator<Item = &'a String>) -> Vec<String> {
        misspelt("action", given, &all(&self.vocabulary.actions))
    }

    pub(crate) fn misspelt_values<'a>(
        &self,
        attribute: usize,
        given: impl IntoIterator<Item = &'a String>,
    ) -> Vec<String> {
        let names = &self.vocabulary.attributes[attribute];
        // A wrong label of a bin is an error where it is read.
        let known = if names.is_binned() { Vec::new() } else { all(names) };
        misspelt(&self.profile.attributes[attribute].name, given, &known)
    }

    pub(crate) fn misspelt_trainers<'a>(&self, given: impl IntoIterator<Item = &'a String>) -> Vec<String> {
        misspelt("trainer", given, &Vec::from_iter(self.recordings().map(|origin| origin.trainer.as_str())))
    }

    /// Steps keep a column's values only if it is the action or a category.
    fn misspelt_in_column(&self, column: &str, given: &[String]) -> Vec<String> {
        let is_column = |name: Option<&str>| name.is_some_and(|name| fold(name) == fold(column));
        match self.profile.attributes.iter().position(|attribute| is_column(attribute.from())) {
            _ if is_column(self.profile.recording.action.as_deref()) => self.misspelt_actions(given),
            Some(attribute) => self.misspelt_values(attribute, given),
            None => misspelt(column, given, &["true", "false"]),
        }
    }
}

fn all(names: &Names) -> Vec<&str> {
    names.sorted(|_| true).into_iter().map(|code| names.name(code)).collect()
}

fn misspelt<'a>(field: &str, given: impl IntoIterator<Item = &'a String>, known: &[&str]) -> Vec<String> {
    let given: BTreeSet<&String> = given.into_iter().collect();
    let doubt = |name: &String| {
        let meant = words::near_miss(name, known).filter(|_| !known.contains(&&*symbol::canonical(name)))?;
        let (name, meant) = (words::excerpt(name), words::excerpt(meant));
        Some(format!("no step has `{name}` as its {field}; did you mean `{meant}`?"))
    };
    given.into_iter().filter_map(doubt).collect()
}
