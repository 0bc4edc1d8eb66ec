//! Which keys of two profiles' `[recording]` tables differ.

use std::collections::BTreeSet;

use super::{Form, Profile};
use crate::base::row::fold;
use crate::base::toml_list;

/// These choose whose play is read, and from what kind of file. The steps mean the same.
const HARMLESS: [&str; 3] = ["players", "swap", "mirror"];

impl Profile {
    /// A sentence for each `[recording]` key by which the two cut play into steps differently.
    /// `names` say whose each profile is.
    pub fn recording_conflicts(&self, other: &Self, names: [&str; 2]) -> Vec<String> {
        let keys = self.differing_recording_keys(other);
        let sentence = |key: &str| {
            let (ours, theirs) = (self.recording_value(key), other.recording_value(key));
            format!("`{key}` under [recording] is {ours} in {} and {theirs} in {}", names[0], names[1])
        };
        keys.into_iter()
            .filter(|key| !HARMLESS.contains(key) && !Form::KEYS.contains(key))
            .map(sentence)
            .collect()
    }

    pub(crate) fn differing_recording_keys(&self, other: &Self) -> Vec<&'static str> {
        let (a, b) = (&self.recording, &other.recording);
        let column =
            |a: &Option<String>, b: &Option<String>| a.as_deref().map(fold) == b.as_deref().map(fold);
        let set = |names: &[String]| names.iter().map(|name| fold(name)).collect::<BTreeSet<_>>();
        let keys = [
            ("action", column(&a.action, &b.action) && a.action_parts == b.action_parts),
            ("idle_when_empty", a.idle_when_empty == b.idle_when_empty),
            ("take_start", set(&a.take_start) == set(&b.take_start)),
            ("take_end", set(&a.take_end) == set(&b.take_end)),
            ("session", column(&a.session, &b.session)),
            ("buttons", a.buttons == b.buttons),
            ("rows", a.rows == b.rows),
            ("every_frame", a.every_frame == b.every_frame),
            ("committed", a.committed == b.committed),
            ("take", set(&a.take) == set(&b.take)),
            ("duration", column(&a.duration, &b.duration)),
            ("trainer", column(&a.trainer, &b.trainer)),
            ("time", column(&a.time, &b.time)),
            ("player", column(&a.player, &b.player)),
            ("players", a.players == b.players),
            ("state_after_action", a.state_after_action == b.state_after_action),
            ("delay", a.delay == b.delay),
            ("gap", a.gap == b.gap),
            ("longest", a.longest == b.longest),
            ("skip", a.skip == b.skip),
            ("swap", a.swap == b.swap),
            ("mirror", a.mirror == b.mirror),
        ];
        let form = Form::KEYS
            .iter()
            .map(|&key| (key, a.form == b.form || self.recording_value(key) == other.recording_value(key)));
        keys.into_iter().chain(form).filter(|(_, is_same)| !is_same).map(|(key, _)| key).collect()
    }

    /// The key's value as it is written, on one line.
    pub(crate) fn recording_value(&self, key: &str) -> String {
        let text = self.recording_text(key).unwrap_or_else(|| "not set".to_owned());
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    /// The key's value as TOML, if it is set.
    pub(super) fn recording_text(&self, key: &str) -> Option<String> {
        let item = toml_list::parse(&self.text).ok()?.get("recording")?.get(key)?.clone();
        Some(item.into_value().ok()?.decorated("", "").to_string())
    }
}
