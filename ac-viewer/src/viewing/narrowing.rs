//! Narrowing the view to a search, and coming back from it.

use std::sync::Arc;

use ac_core::{Grouping, Profile, explore::Selection, picture::Focus};

use super::{Viewing, cut_alike};
use crate::view::{Continuity, Plan, Settings, refocused};

/// The picture from before a search, which comes back when the search ends.
pub(super) struct Wide {
    settings: Settings,
    plan: Arc<Plan>,
    grouping: Grouping,
    profile: Profile,
}

impl Viewing {
    /// Shows only what a selector finds in the wanted knowledge, and selects it.
    pub(super) fn narrow(&mut self, search: String) {
        let Some((knowledge, settings)) = &mut self.wanted else { return };
        let Ok(found) = Selection::search(knowledge, &search) else { return };
        if let Some(view) = self.view.as_ref().filter(|view| view.settings.search.is_none()) {
            self.wide = Some(Wide {
                settings: view.settings.clone(),
                plan: Arc::clone(&view.plan),
                grouping: view.graph().grouping.clone(),
                profile: view.graph().knowledge.profile().clone(),
            });
        }
        settings.search = Some(search);
        settings.focus = Focus::Frequent;
        self.earlier.clear();
        self.incoming = Some(found);
        self.request(Continuity::Afresh);
    }

    pub(super) fn widen(&mut self) {
        let Some((knowledge, settings)) = &mut self.wanted else { return };
        settings.search = None;
        settings.focus = Focus::Frequent;
        self.earlier.clear();
        let still_fits = |wide: &Wide| {
            wide.settings.groups_like(settings)
                && wide.settings.hidden() == settings.hidden()
                && cut_alike(&wide.profile, knowledge.profile())
        };
        let Some(wide) = self.wide.take().filter(still_fits) else { return self.request(Continuity::Afresh) };
        settings.focus = refocused(&wide.settings.focus, knowledge);
        (settings.situations, settings.actions) = (wide.settings.situations, wide.settings.actions);
        self.request_grouped(Continuity::Steady(wide.plan), Some(wide.grouping));
    }

    /// Ends the search if it would hide some of these steps of the wanted knowledge.
    pub(super) fn make_room_for(&mut self, selection: &Selection) {
        let Some((knowledge, settings)) = &mut self.wanted else { return };
        let Some(search) = settings.selector(knowledge.profile()) else { return };
        if selection.steps.iter().filter_map(|&step| knowledge.step(step)).any(|step| !search.selects(step)) {
            (settings.search, self.wide) = (None, None);
        }
    }

    /// Whether the selection is just what the search found.
    pub(crate) fn is_search_selected(&self) -> bool {
        let search = self.settings().and_then(|settings| settings.search.as_deref());
        search.is_some() && self.selection.text.as_deref() == search
    }
}
