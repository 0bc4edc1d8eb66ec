//! An action that is named without some of its axes stands for all its forms: `left` for `left+steer_low` too.

use crate::base::symbol::canonical;
use crate::model::forming::IDLE;
use crate::model::profile::RecordingSettings;

/// Some actions, in a profile that has axes.
#[derive(Clone, Debug)]
pub(crate) struct Forms {
    /// The name of every bin of every axis.
    bins: Vec<String>,
    /// Each action without its axes, and the bins that were named with it.
    named: Vec<(String, Vec<String>)>,
}

impl Forms {
    /// `None` if the profile has no axis, and so each action has one form.
    pub(crate) fn of<'a>(
        actions: impl IntoIterator<Item = &'a String>,
        settings: &RecordingSettings,
    ) -> Option<Self> {
        if settings.axes.is_empty() {
            return None;
        }
        let bins = settings.axes.iter().flat_map(|axis| axis.parts.clone()).collect();
        let mut forms = Self { bins, named: Vec::new() };
        for action in actions {
            let (plain, bins) = forms.split(action.trim());
            let bins: Vec<String> =
                bins.split('+').filter(|bin| !bin.is_empty()).map(str::to_owned).collect();
            // Holding no button is `idle` only where no axis gives the action a name.
            if plain == IDLE && (settings.idle_when_empty || !settings.buttons.is_empty()) {
                forms.named.push((String::new(), bins.clone()));
            }
            forms.named.push((if plain.is_empty() { String::new() } else { canonical(plain) }, bins));
        }
        Some(forms)
    }

    /// An action's name up to its axes, which come last, and the rest.
    fn split<'a>(&self, action: &'a str) -> (&'a str, &'a str) {
        let mut plain = action;
        while let (rest, last) = plain.rsplit_once('+').unwrap_or(("", plain))
            && self.bins.iter().any(|bin| bin == last)
        {
            plain = rest;
        }
        action.split_at(plain.len())
    }

    #[inline]
    pub(crate) fn include(&self, action: &str) -> bool {
        self.named.iter().filter(|(plain, _)| action.starts_with(plain)).any(|(plain, bins)| {
            let (own, own_bins) = self.split(action);
            own == plain && bins.iter().all(|bin| own_bins.split('+').any(|own| own == bin))
        })
    }

    /// Every form by name, for values that are known only by their symbol. `None` if there are too many.
    pub(crate) fn spelled_out(&self, settings: &RecordingSettings) -> Option<Vec<String>> {
        const MOST: usize = 4096;
        let mut all: Vec<String> = self.named.iter().map(|(plain, _)| plain.clone()).collect();
        for axis in &settings.axes {
            let joined = |start: &String, bin: &String| match start.is_empty() {
                true => bin.clone(),
                false => format!("{start}+{bin}"),
            };
            let longer: Vec<String> =
                all.iter().flat_map(|start| axis.parts.iter().map(move |bin| joined(start, bin))).collect();
            all.extend(longer);
            if all.len() > MOST {
                return None;
            }
        }
        all.retain(|action| !action.is_empty() && self.include(action));
        Some(all)
    }
}
