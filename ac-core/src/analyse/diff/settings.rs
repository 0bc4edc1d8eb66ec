//! Differences between profiles, found by describing each setting in words and comparing the descriptions.

use crate::base::words;
use crate::model::knowledge::Knowledge;
use crate::model::profile::{Attribute, Confidence, Filter, Near, Profile, Rule, Search, Verdict};

/// What a setting is called, and what it is set to.
type Setting = (String, String);

fn compare(old: &[Setting], new: &[Setting]) -> Vec<String> {
    let mut unmatched: Vec<&Setting> = old.iter().collect();
    let mut sentences = Vec::new();
    for (name, now) in new {
        match unmatched.iter().position(|(known, _)| known == name).map(|place| unmatched.remove(place)) {
            Some((_, was)) if was == now => {}
            Some((_, was)) => sentences.push(format!("{name} was {was}, and is now {now}")),
            None => sentences.push(format!("added {name}: {now}")),
        }
    }
    sentences.extend(unmatched.into_iter().map(|(name, was)| format!("removed {name}: {was}")));
    sentences
}

/// Unlike a list in a message it is never cut short, since the difference may be at the end.
fn in_full(names: impl IntoIterator<Item = impl ToString>) -> String {
    format!("[{}]", names.into_iter().map(|name| name.to_string()).collect::<Vec<_>>().join(", "))
}

pub(super) fn attributes(old: &Profile, new: &Profile) -> Vec<String> {
    let settings = |profile: &Profile| {
        let setting = |attribute: &Attribute| {
            (format!("attribute `{}`", attribute.name), describe_attribute(attribute))
        };
        profile.attributes().iter().map(setting).collect::<Vec<_>>()
    };
    compare(&settings(old), &settings(new))
}

pub(super) fn recording(old: &Profile, new: &Profile) -> Vec<String> {
    let sentence =
        |key| format!("`{key}` was {}, and is now {}", old.recording_value(key), new.recording_value(key));
    old.differing_recording_keys(new).into_iter().map(sentence).collect()
}

fn describe_attribute(attribute: &Attribute) -> String {
    let mut text = match attribute.previous() {
        Some((of, back)) => format!("`{of}` {} back", words::count(back, "step")),
        None => format!("`{}`", attribute.from().unwrap_or_default()),
    };
    if attribute.is_binned() {
        text += &format!(" cut at {} into {}", in_full(&attribute.cuts), in_full(&attribute.labels));
    }
    let near = match &attribute.near {
        Near::None => return text,
        Near::Bins(bins) => bins.to_string(),
        Near::Table(table) => {
            in_full(table.iter().map(|(value, others)| format!("{value}: {}", in_full(others))))
        }
        Near::Observed => "observed".into(),
    };
    format!("{text} with near = {near}")
}

pub(super) fn levels(old: &Profile, new: &Profile) -> Vec<String> {
    let settings = |profile: &Profile| {
        let abstractions = profile.abstractions().iter().enumerate().skip(1).map(|(number, level)| {
            let mut names: Vec<_> =
                level.attributes.iter().map(|&at| &profile.attributes()[at].name).collect();
            names.sort();
            (format!("abstraction level {number}"), format!("`{}` {}", level.name, in_full(names)))
        });
        let ladder = profile.confidence().iter().zip(1..);
        let ladder =
            ladder.map(|(level, number)| (format!("confidence level {number}"), describe_level(level)));
        abstractions.chain(ladder).collect::<Vec<_>>()
    };
    compare(&settings(old), &settings(new))
}

fn describe_level(level: &Confidence) -> String {
    let name = level.name.as_ref().map(|name| format!("`{name}`, ")).unwrap_or_default();
    match level.search {
        Search::Wait { frames } => format!("{name}a wait of {}", words::count(frames as usize, "frame")),
        Search::Nearest(nearest) => format!("{name}the nearest {}", nearest.steps),
        Search::Match { abstraction, chain, dynamic, min_count } => {
            let options = [
                (chain, "chain".into()),
                (dynamic, "dynamic".into()),
                (min_count > 1, format!("min_count {min_count}")),
            ];
            let options: String =
                options.iter().filter(|(on, _)| *on).map(|(_, word)| format!(" + {word}")).collect();
            format!("{name}abstraction {abstraction}{options}")
        }
    }
}

pub(super) fn filters(old: &Knowledge, new: &Knowledge) -> Vec<String> {
    let settings = |knowledge: &Knowledge| {
        let profile = knowledge.profile();
        let filters = profile
            .filters()
            .iter()
            .map(|filter| (format!("filter `{}`", filter.name), describe_filter(filter)));
        let tags = profile.tags().iter().map(|(tag, actions)| (format!("tag `{tag}`"), in_full(actions)));
        let bans =
            knowledge.bans().iter().map(|ban| (format!("ban `{ban}`"), "rejects at every level".into()));
        filters.chain(tags).chain(bans).collect::<Vec<_>>()
    };
    let mut sentences = compare(&settings(old), &settings(new));
    // Weak filters act one after another.
    let order = |ours: &Knowledge, theirs: &Knowledge| {
        let names = ours.profile().filters().iter().map(|filter| &filter.name);
        in_full(names.filter(|&name| theirs.profile().filters().iter().any(|other| other.name == *name)))
    };
    let setting = |order| [("the filters' order".to_owned(), order)];
    sentences.extend(compare(&setting(order(old, new)), &setting(order(new, old))));
    sentences
}

fn describe_filter(filter: &Filter) -> String {
    let verdict = if filter.verdict == Verdict::Reject { "reject" } else { "weak" };
    match &filter.rule {
        Rule::When(selector) => format!("{verdict} when `{selector}`"),
        Rule::Repeats(last) => format!("{verdict} with repeats = {last}"),
        Rule::Code => format!("{verdict} by the game's code"),
    }
}
