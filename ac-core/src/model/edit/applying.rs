//! Making an edit: checking it, doing it, and putting it on the list.

use std::collections::BTreeMap;

use super::{Change, Edit, Entry, refusal};
use crate::base::error::Result;
use crate::base::words;
use crate::model::knowledge::Knowledge;
use crate::model::practice::PRACTICE;
use crate::model::selector::{self, Scope, Selector};

/// The result of an edit.
#[derive(Clone, Debug)]
pub struct Applied {
    /// The edited knowledge.
    pub knowledge: Knowledge,
    /// How many steps the edit selected or added.
    pub selected: usize,
    /// What the designer should know, such as that it selected nothing.
    pub warnings: Vec<String>,
}

fn positive(number: f64, what: &str) -> Result<f64> {
    match number > 0.0 && number.is_finite() {
        true => Ok(number),
        false => Err(refusal(format!(
            "{what} must be above 0, not {number}; to be rid of steps, remove or ban them"
        ))),
    }
}

impl Knowledge {
    /// Applies a file of edits: what each gives, when applied to the result of the one before it.
    ///
    /// An edit that the knowledge has had already is passed over, with a warning, unless it is [`Edit::Again`].
    /// An error names the edit by its number.
    pub fn apply_all(&self, edits: &[Edit]) -> Result<Vec<Applied>> {
        let (mut all, mut given) = (Vec::<Applied>::new(), Vec::<Edit>::new());
        for (number, edit) in (1..).zip(edits) {
            let applied = all.last().map_or(self, |last| &last.knowledge).apply_if_new(edit, &mut given);
            all.push(applied.map_err(|error| error.at(format_args!("edit {number}")))?);
        }
        Ok(all)
    }

    /// `given` holds the edits that stand before it in its file. One that stands there twice counts twice.
    fn apply_if_new(&self, written: &Edit, given: &mut Vec<Edit>) -> Result<Applied> {
        let (edit, scope) = written.pinned(&self.profile).unwrapped();
        let renamed = self.with_new_names(&edit);
        let is_same = |entry: &Entry| {
            let is_edit = match (&entry.change, &edit, &renamed) {
                (Change::Blend { shares, .. }, Edit::Blend(given), Some(Edit::Blend(new))) => {
                    shares == given || shares == new
                }
                _ => entry.edit().is_some_and(|own| *own == edit || Some(own) == renamed.as_ref()),
            };
            let pins = &entry.scope.contents;
            // A name that no recording had then may have found one.
            let has_found = |name: &String| self.recordings().any(|origin| origin.recording == *name);
            is_edit
                && (scope.contents.is_empty() || scope.contents == *pins)
                && (scope.trainers.is_none() || scope.trainers == entry.scope.trainers)
                && !pins.iter().any(|(name, extents)| extents.is_empty() && has_found(name))
        };
        let written = &written.pinned(&self.profile);
        let earlier = given.iter().filter(|other| *other == written).count();
        given.push(written.clone());
        let mut same: Vec<usize> =
            (0..self.edit_list.len()).filter(|&place| is_same(&self.edit_list[place])).collect();
        same.sort_by_key(|&place| !self.edit_list[place].scope.covers_all());
        let listed = same.get(earlier).copied();
        match listed.filter(|_| !matches!(written, Edit::Again(_))) {
            None => self.apply(written),
            Some(place) if scope.covers_all() && !self.edit_list[place].scope.covers_all() => {
                self.widened(place)
            }
            Some(_) => {
                let warning = format!("`{edit}` was applied before, and is not applied again");
                Ok(Applied { knowledge: self.clone(), selected: 0, warnings: vec![warning] })
            }
        }
    }

    /// Makes an entry hold for everyone.
    fn widened(&self, place: usize) -> Result<Applied> {
        let mut list = self.edit_list.to_vec();
        let old = list[place].scope.clone();
        list[place].scope = Scope { contents: old.contents.clone(), ..Scope::default() };
        let is_new: Vec<bool> = self.steps().map(|step| !old.covers(step.origin)).collect();
        let mut factors = self.factors(&list[place])?;
        factors.iter_mut().zip(is_new).filter(|(_, is_new)| !is_new).for_each(|(factor, _)| *factor = 1.0);
        let selector = list[place].selector(&self.profile);
        let selected = match selector {
            Some(selector) => {
                self.steps().filter(|&it| selector.selects(it) && !old.covers(it.origin)).count()
            }
            None => factors.iter().filter(|factor| **factor != 1.0).count(),
        };
        let warning = format!("`{}` now holds for everyone", self.edit_list[place]);
        let knowledge = self.weighed(&factors)?.0.with_edit_list(list).rebuilt()?;
        Ok(Applied { knowledge, selected, warnings: vec![warning] })
    }

    /// The knowledge after an edit, which it [remembers](Self::edits).
    pub fn apply(&self, edit: &Edit) -> Result<Applied> {
        let applied = self.make(edit)?;
        let mut knowledge = applied.knowledge.read_like(self);
        if matches!(edit.clone().unwrapped().0, Edit::DropTrainer(name) if name == PRACTICE) {
            knowledge = knowledge.with_unpractised_network();
        }
        Ok(Applied { knowledge, ..applied })
    }

    fn make(&self, edit: &Edit) -> Result<Applied> {
        let (edit, scope) = edit.pinned(&self.profile).unwrapped();
        let scope = self.pinning(&edit, scope);
        match &edit {
            Edit::Ban(text) => self.with_ban(text, scope),
            Edit::Unban(text) => self.without_ban(text),
            Edit::Blend(shares) => self.blended(shares),
            Edit::Generalize { drop } => self.generalized(drop),
            Edit::DropTrainer(name) => self.without_trainer(name),
            Edit::RenameTrainer { from, to } => self.with_trainer_renamed(from, to),
            _ => {
                let entry = Entry::new(Change::Edit(edit.clone()), scope);
                let mut applied = self.changed_by(&edit, &entry)?;
                // Once is enough for an edit that has nothing left to do. A reweighting always does more.
                let is_idle = self.edit_list.contains(&entry) && applied.knowledge == *self;
                if !is_idle || matches!(edit, Edit::Reweight { .. }) {
                    applied.knowledge = applied.knowledge.with_current_list(self.edit_list_with(entry));
                }
                Ok(applied)
            }
        }
    }

    /// `scope`, with the contents of each recording that the edit names.
    pub(crate) fn pinning(&self, edit: &Edit, mut scope: Scope) -> Scope {
        for name in edit.selectors().flat_map(|text| selector::values_of(text, "recording")) {
            let named = self.recordings().filter(|origin| origin.recording == name);
            let contents = named.map(|origin| (origin.rows, origin.hash)).collect();
            scope.contents.entry(name).or_insert(contents);
        }
        scope
    }

    fn changed_by(&self, edit: &Edit, entry: &Entry) -> Result<Applied> {
        if let Edit::Add(sequence) = edit {
            return self.with_sequence(sequence);
        }
        let (selected, mut warnings) = match edit {
            Edit::Prune(prune) => {
                let removal = self.plan_prune_in(prune, &entry.scope)?;
                (removal.steps.len(), removal.warnings)
            }
            Edit::Share(shares) => self.check_shares(shares)?,
            Edit::Reweight { selector, by } => {
                positive(*by, "`by`")?;
                self.check_selector(Selector::parse(selector, &self.profile)?, &entry.scope)
            }
            Edit::Remove(selector) => {
                self.check_selector(Selector::parse(selector, &self.profile)?, &entry.scope)
            }
            _ => (0, Vec::new()),
        };
        let (knowledge, bounded) = self.weighed(&self.factors(entry)?)?;
        warnings.extend(bounded);
        Ok(Applied { knowledge, selected, warnings })
    }

    /// How many steps a selector picks, and what to say about it.
    fn check_selector(&self, selector: Selector, scope: &Scope) -> (usize, Vec<String>) {
        let scoped = selector.clone().within(scope);
        let selected = self.steps().filter(|&step| scoped.selects(step)).count();
        let nothing = (selected == 0).then(|| format!("`{scoped}` selects nothing"));
        let strangers =
            scope.trainers.iter().flatten().filter(|name| self.recordings().all(|it| it.trainer != **name));
        let strangers = strangers.map(|name| self.no_trainer(name));
        (selected, nothing.into_iter().chain(self.doubts(&selector)).chain(strangers).collect())
    }

    fn check_shares(&self, shares: &BTreeMap<String, f64>) -> Result<(usize, Vec<String>)> {
        let (trainers, mut selected) = (self.trainers(), 0);
        for (name, &share) in shares {
            selected += trainers.get(name.as_str()).ok_or_else(|| refusal(self.no_trainer(name)))?.steps;
            positive(share, &format!("the share of `{name}`"))?;
        }
        let lone = "shares divide the named trainers' weight, so naming only one changes nothing";
        Ok((selected, Vec::from_iter((shares.len() < 2).then(|| lone.to_owned()))))
    }

    pub(crate) fn no_trainer(&self, name: &str) -> String {
        format!("there is no trainer `{name}`{}", words::hint(name, self.trainers().into_keys()))
    }

    fn with_ban(&self, text: &str, scope: Scope) -> Result<Applied> {
        let selector = Selector::parse_filter(text, &self.profile)?;
        let ban = Entry::new(Change::Edit(Edit::Ban(selector.to_string())), scope);
        let (selected, warnings) = self.check_selector(selector, &ban.scope);
        let mut list = self.edit_list.to_vec();
        let is_wider =
            |old: &Scope| *old == ban.scope || ban.scope.covers_all() && old.contents == ban.scope.contents;
        list.retain(|old| !(old.change == ban.change && is_wider(&old.scope)));
        list.push(ban);
        Ok(Applied { knowledge: self.clone().with_edit_list(list), selected, warnings })
    }

    /// A ban can be named as it was written or as [`bans`](Self::bans) shows it, and also if it has lapsed.
    fn without_ban(&self, text: &str) -> Result<Applied> {
        let selector = Selector::parse_filter(text, &self.profile);
        let named = Edit::Ban(selector.as_ref().map_or(text.trim().to_owned(), Selector::to_string));
        let is_named = |entry: &Entry| {
            let shown = || entry.selector(&self.profile).map(|selector| Edit::Ban(selector.to_string()));
            entry.is_ban() && (entry.edit() == Some(&named) || shown().as_ref() == Some(&named))
        };
        let (lifted, list): (Vec<Entry>, Vec<Entry>) = self.edit_list.iter().cloned().partition(is_named);
        let warnings =
            if lifted.is_empty() { vec![format!("there is no ban `{}`", selector?)] } else { Vec::new() };
        let lifted: Vec<Selector> = lifted.iter().filter_map(|entry| entry.selector(&self.profile)).collect();
        let selected = self.steps().filter(|&step| lifted.iter().any(|ban| ban.selects(step))).count();
        Ok(Applied { knowledge: self.clone().with_edit_list(list), selected, warnings })
    }

    fn generalized(&self, names: &[String]) -> Result<Applied> {
        let dropped = names.iter().map(|name| self.profile.attribute(name)).collect::<Result<Vec<_>>>()?;
        let (profile, mut warnings) = self.profile.without(&dropped)?;
        // No step is to change, so a prune that counted by every attribute must not count again by fewer.
        let mut list = self.edit_list.to_vec();
        for entry in list.iter_mut().filter(|_| !dropped.is_empty()) {
            if let Change::Edit(Edit::Prune(prune)) = &mut entry.change {
                *prune = prune.spelled_out(&self.profile, 0);
            }
        }
        let relearned = self.clone().with_edit_list(list).converted(|steps| steps.narrowed_to(&profile))?;
        warnings.extend(relearned.warnings);
        let entry = Entry::new(Change::Edit(Edit::Generalize { drop: names.to_vec() }), Scope::default());
        let list = relearned.knowledge.edit_list_with(entry);
        Ok(Applied { knowledge: relearned.knowledge.with_edit_list(list), selected: self.len(), warnings })
    }
}
