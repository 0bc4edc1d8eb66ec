//! Differences between profiles, found by describing each setting in words and comparing the descriptions.

use crate::base::words;
use crate::model::knowledge::Knowledge;
use crate::model::profile::{
    Attribute, Confidence, Filter, Near, Nearest, Profile, Rule, Search, Verdict, default_labels,
};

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
        profile.attributes.iter().map(setting).collect::<Vec<_>>()
    };
    compare(&settings(old), &settings(new))
}

pub(super) fn recording(old: &Profile, new: &Profile) -> Vec<String> {
    let mut sentences = Vec::new();
    let mut keys = old.differing_recording_keys(new);
    if old.recording.parameters != new.recording.parameters {
        keys.push("parameters");
    }
    for key in keys {
        sentences.push(format!(
            "`{key}` was {}, and is now {}",
            old.recording_value(key),
            new.recording_value(key)
        ));
    }
    sentences.extend(compare(&axes(old), &axes(new)));
    sentences
}

fn axes(profile: &Profile) -> Vec<Setting> {
    let mut settings = Vec::new();
    for axis in &profile.recording.axes {
        let text = format!("`{}` cut at {} into {}", axis.column, in_full(&axis.cuts), in_full(&axis.parts));
        settings.push((format!("axis `{}`", axis.name), text));
    }
    settings
}

/// Many evenly spaced bins that go by their numbers are told by their ends, since a list of them could not be read.
fn describe_bins(Attribute { cuts, labels, .. }: &Attribute) -> String {
    const LONGEST_LIST: usize = 12;
    let (first, last) = (cuts[0], cuts[cuts.len() - 1]);
    let width = (last - first) / (cuts.len() - 1) as f64;
    let is_even = cuts.windows(2).all(|pair| (pair[1] - pair[0] - width).abs() <= width * 1e-6);
    if cuts.len() > LONGEST_LIST && is_even && *labels == default_labels(cuts) {
        format!("in {} even bins, cut from {first} to {last}", labels.len())
    } else {
        format!("cut at {} into {}", in_full(cuts), in_full(labels))
    }
}

fn describe_attribute(attribute: &Attribute) -> String {
    let from = attribute.from().unwrap_or_default();
    let mut text = match (attribute.previous(), attribute.change) {
        (Some((of, back)), _) => format!("`{of}` {} back", words::count(back, "step")),
        (None, Some(rows)) => format!("the change in `{from}` over {}", words::count(rows, "row")),
        (None, None) => format!("`{from}`"),
    };
    if attribute.is_binned() {
        text += &format!(" {}", describe_bins(attribute));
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
        let abstractions = profile.abstractions.iter().enumerate().skip(1).map(|(number, level)| {
            let mut names: Vec<_> = level.attributes.iter().map(|&at| &profile.attributes[at].name).collect();
            names.sort();
            (format!("abstraction level {number}"), format!("`{}` {}", level.name, in_full(names)))
        });
        let ladder = profile.confidence.iter().zip(1..);
        let ladder =
            ladder.map(|(level, number)| (format!("confidence level {number}"), describe_level(level)));
        abstractions.chain(ladder).chain(costs(profile)).collect::<Vec<_>>()
    };
    let mut sentences = compare(&settings(old), &settings(new));
    sentences.extend(compare(&play(old), &play(new)));
    sentences.extend(compare(&cast(old), &cast(new)));
    sentences
}

fn play(profile: &Profile) -> [Setting; 5] {
    let play = &profile.play;
    [
        ("the steadiness".to_owned(), play.steadiness.to_string()),
        ("the fading".to_owned(), play.fading.to_string()),
        ("the patience".to_owned(), play.patience.map_or("endless".to_owned(), |it| it.to_string())),
        ("the reaction time".to_owned(), play.difficulty.reaction().to_string()),
        ("the rate of mistakes".to_owned(), play.difficulty.mistakes().to_string()),
    ]
}

fn cast(profile: &Profile) -> Vec<Setting> {
    let default = profile.default_character.map(|place| profile.characters[place].name.clone());
    let characters = profile.characters.iter().map(|it| (format!("character `{}`", it.name), it.summary()));
    characters.chain(default.map(|name| ("the default character".to_owned(), name))).collect()
}

/// Each cost is a setting of its own, so that a change to one of them is told alone.
fn costs(profile: &Profile) -> Vec<Setting> {
    let mut settings = Vec::new();
    for (level, number) in profile.confidence.iter().zip(1..) {
        for (name, cost) in profile.costs_by_name(level) {
            settings.push((format!("the cost of `{name}` at confidence level {number}"), cost.to_string()));
        }
    }
    settings
}

fn describe_level(level: &Confidence) -> String {
    let name = level.name.as_ref().map(|name| format!("`{name}`, ")).unwrap_or_default();
    match level.search {
        Search::Wait { frames } => format!("{name}a wait of {}", words::count(frames as usize, "frame")),
        Search::Nearest(Nearest { steps, within, halving, adapt, chain, min_count, .. }) => {
            let mut parts = vec![format!("{name}the nearest {steps}")];
            parts.extend(within.map(|within| format!("within {within}")));
            parts.extend((halving != Nearest::DEFAULT_HALVING).then(|| format!("halving {halving}")));
            parts.extend((adapt > 0.0).then(|| format!("adapt {adapt}")));
            parts.extend(chain.then(|| "chain".to_owned()));
            parts.extend((min_count > 1).then(|| format!("min_count {min_count}")));
            parts.join(" + ")
        }
        Search::Match { abstraction, chain, dynamic, min_count } => {
            let mut parts = vec![format!("{name}abstraction {abstraction}")];
            parts.extend(chain.then(|| "chain".to_owned()));
            parts.extend(dynamic.then(|| "dynamic".to_owned()));
            parts.extend((min_count > 1).then(|| format!("min_count {min_count}")));
            parts.join(" + ")
        }
    }
}

pub(super) fn filters(old: &Knowledge, new: &Knowledge) -> Vec<String> {
    let settings = |knowledge: &Knowledge| {
        let profile = knowledge.profile();
        let filters = profile
            .filters
            .iter()
            .map(|filter| (format!("filter `{}`", filter.name), describe_filter(filter)));
        let tags = profile.tags.iter().map(|(tag, actions)| (format!("tag `{tag}`"), in_full(actions)));
        let bans =
            knowledge.bans().iter().map(|ban| (format!("ban `{ban}`"), "rejects at every level".into()));
        filters.chain(tags).chain(bans).collect::<Vec<_>>()
    };
    let mut sentences = compare(&settings(old), &settings(new));
    // Weak filters act one after another.
    let order = |ours: &Knowledge, theirs: &Knowledge| {
        let names = ours.profile().filters.iter().map(|filter| &filter.name);
        in_full(names.filter(|&name| theirs.profile().filters.iter().any(|other| other.name == *name)))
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
