//! The file for a game: what deciding needs, and no more.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::base::error::Result;
use crate::model::edit::{Change, Edit, Entry};
use crate::model::knowledge::{Knowledge, Source, Track};
use crate::model::network::Network;
use crate::model::{practice, selector};

/// The name of the steps that a game learns live, unless it gives another.
const LIVE: &str = "live";

impl Knowledge {
    /// Knowledge that decides exactly as this does, without the rows, the history of edits, the recordings' names or
    /// the profile's comments. It keeps the rules that edits have left in force, since those act in play.
    pub fn shipped(&self) -> Result<Self> {
        let names = self.numbered_names();
        let rewrite = |text: &str| {
            selector::with_values(text, "recording", |name| Some(vec![names.get(name)?.clone()]))
        };
        let profile = self.profile.with_selectors_rewritten(rewrite)?.without_remarks_on(names.keys())?;
        let profile = profile.without_pictures()?;
        let ship = |track: &Track| Track {
            source: Source::Shipped,
            ..track.with_origin(|origin| origin.recording.clone_from(&names[&origin.recording]))
        };
        let tracks = self.tracks.iter().filter(|track| !track.records.is_empty()).map(ship).collect();
        let mut list = Vec::new();
        for (place, entry) in self.edit_list.iter().enumerate() {
            let is_standing =
                matches!(entry.change, Change::Blend { .. } | Change::Edit(Edit::RenameTrainer { .. }));
            if !is_standing && entry.selector(&self.profile).is_none() {
                continue;
            }
            let mut rule =
                Entry { is_shipped: true, ..Entry::new(entry.change.clone(), self.scope_in_play(place)) };
            if let Change::Edit(edit) = &mut rule.change {
                edit.selectors_mut().for_each(|text| *text = rewrite(text));
            }
            let contents = std::mem::take(&mut rule.scope.contents).into_iter();
            rule.scope.contents = contents.map(|(name, extents)| (names[&name].clone(), extents)).collect();
            list.push(rule);
        }
        let network = self.network.as_deref().map(|it| Arc::new(Network { unpractised: None, ..it.clone() }));
        Ok(Self::arranged(profile, self.vocabulary.clone(), tracks)
            .with_edit_list(list)
            .with_network(network))
    }

    /// A number in place of each recording's name. A draw goes by the order of the names, so they keep it, also
    /// beside the steps that a game goes on to learn.
    fn numbered_names(&self) -> BTreeMap<String, String> {
        let mut names: BTreeSet<String> = self.recordings().map(|origin| origin.recording.clone()).collect();
        names.extend(self.edit_list.iter().flat_map(|entry| entry.scope.contents.keys().cloned()));
        let digits = names.len().to_string().len();
        let numbered = |(name, number): (String, usize)| {
            let new = match name.as_str().cmp(LIVE) {
                // It was never a file's, and it says in whose turns the steps count.
                _ if practice::is_run_name(&name) => name.clone(),
                std::cmp::Ordering::Less => format!("#{number:0digits$}"),
                std::cmp::Ordering::Equal => name.clone(),
                std::cmp::Ordering::Greater => format!("no.{number:0digits$}"),
            };
            (name, new)
        };
        names.into_iter().zip(1..).map(numbered).collect()
    }
}
