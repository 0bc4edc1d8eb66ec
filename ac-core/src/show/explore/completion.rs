//! Suggesting how a half-typed selector could go on.

use std::ops::Range;

use crate::model::knowledge::Knowledge;
use crate::model::profile::Profile;
use crate::model::selector::Selector;

const OPERATOR_MARKS: [char; 4] = ['=', '!', '<', '>'];

/// A field, operator or value that is offered, and the whole selector with it in place.
type Completion = (String, String);

/// The words that could come at the end of `text`, best first, each with the whole selector that it gives. In a
/// `filter`, `now.` fields are offered too.
pub fn complete_selector(text: &str, knowledge: &Knowledge, filter: bool) -> Vec<Completion> {
    let term = terms(text).pop().map_or("", |term| &text[term]);
    let marks = || unquoted(term).filter(|(_, letter)| OPERATOR_MARKS.contains(letter));
    let Some((operator, _)) = marks().next() else {
        return fields(text, term.trim_start(), knowledge, filter);
    };
    let breaks = unquoted(term).filter(|&(_, letter)| letter == ',').chain(marks());
    let typed = term[breaks.map(|(at, _)| at + 1).max().unwrap_or(0)..].trim_start();
    let values = values(term[..operator].trim(), knowledge);
    let reads = |text| Selector::parse_filter(text, knowledge.profile()).is_ok();
    let done = typed.ends_with(' ') && (reads(text) || reads(term));
    let mut found = offer(text, typed, values, "");
    if done && found.is_empty() {
        found.extend(["and", "or"].map(|joint| (joint.into(), format!("{text}{joint} "))));
    }
    found
}

fn fields(text: &str, typed: &str, knowledge: &Knowledge, filter: bool) -> Vec<Completion> {
    let profile = knowledge.profile();
    let mut fields = Selector::fields(profile);
    if filter {
        let names = profile.attributes.iter().map(|attribute| Selector::quote_attribute(&attribute.name));
        fields.extend(names.map(|name| format!("now.{name}")));
    }
    if typed.ends_with(' ') && fields.iter().any(|field| field == typed.trim_end()) {
        let field = typed.trim_end();
        let ordered = ["row", "time", "duration"].contains(&field)
            || attribute(field, knowledge).is_some_and(|number| profile.attributes[number].is_binned());
        let operators = ["=", "!=", "<", "<=", ">", ">="].map(String::from);
        return offer(text, "", operators[..if ordered { 6 } else { 2 }].to_vec(), " ");
    }
    let mut found = offer(text, typed, fields, " = ");
    // Someone who types "ledge" need not know which attribute has that name.
    if typed.chars().count() > 1 {
        found.extend(offer(text, typed, named_terms(profile), ""));
    }
    found
}

/// `attribute = name` for every display name.
fn named_terms(profile: &Profile) -> Vec<String> {
    let mut terms = Vec::new();
    for attribute in &profile.attributes {
        for name in attribute.names.values() {
            terms.push(format!("{} = {}", Selector::quote_attribute(&attribute.name), Selector::quote(name)));
        }
    }
    terms
}

fn attribute(field: &str, knowledge: &Knowledge) -> Option<usize> {
    let name = field.strip_prefix("outcome.").or(field.strip_prefix("now.")).unwrap_or(field);
    let attributes = &knowledge.profile().attributes;
    attributes.iter().position(|attribute| Selector::quote_attribute(&attribute.name) == name)
}

fn values(field: &str, knowledge: &Knowledge) -> Vec<String> {
    let mut names: Vec<&str> = match field {
        "action" => knowledge.actions(),
        "tag" => knowledge.profile().tags.keys().map(String::as_str).collect(),
        "trainer" => knowledge.trainers().into_keys().collect(),
        "recording" => knowledge.recordings().map(|origin| origin.recording.as_str()).collect(),
        _ => attribute(field, knowledge).map(|number| named_values(number, knowledge)).unwrap_or_default(),
    };
    names.dedup();
    names.into_iter().map(|name| Selector::quote(name).into_owned()).collect()
}

/// The display names of an attribute's values, and then the values.
fn named_values(attribute: usize, knowledge: &Knowledge) -> Vec<&str> {
    let (values, names) = (knowledge.values(attribute), &knowledge.profile().attributes[attribute].names);
    let mut words: Vec<&str> =
        values.iter().filter_map(|&value| names.get(value)).map(String::as_str).collect();
    words.sort_unstable();
    words.extend(values);
    words
}

/// The `words` that hold `typed`, which ends `text`. Those that begin with it come first.
fn offer(text: &str, typed: &str, words: Vec<String>, then: &str) -> Vec<Completion> {
    let before = &text[..text.len() - typed.len()];
    let gap = if before.ends_with(OPERATOR_MARKS) { " " } else { "" };
    let bare = |word: &str| word.trim_start_matches(['"', '\'']).to_lowercase();
    let wanted = bare(typed);
    let mut found: Vec<_> =
        words.into_iter().filter_map(|word| Some((bare(&word).find(&wanted)? > 0, word))).collect();
    found.sort_by_key(|(in_the_middle, _)| *in_the_middle);
    let complete = |(_, word): (_, String)| (word.clone(), format!("{before}{gap}{word}{then}"));
    found.into_iter().map(complete).filter(|(_, whole)| whole != text).collect()
}

/// The letters of `text` that are outside double quotes, with their places.
fn unquoted(text: &str) -> impl Iterator<Item = (usize, char)> {
    let (mut quoted, mut escaped) = (false, false);
    text.char_indices().filter(move |&(_, letter)| {
        quoted ^= letter == '"' && !escaped;
        escaped = quoted && letter == '\\' && !escaped;
        !quoted && letter != '"'
    })
}

/// Where each term of `text` is, without the brackets that it opens. Unlike the parser, this takes unfinished text.
fn terms(text: &str) -> Vec<Range<usize>> {
    let (mut terms, mut start) = (Vec::new(), 0);
    for (at, _) in unquoted(text) {
        let is_here =
            |joint: &&str| text.get(at..at + joint.len()).is_some_and(|it| it.eq_ignore_ascii_case(joint));
        if let Some(joint) = [" and ", " or "].into_iter().find(is_here).filter(|_| at >= start) {
            terms.push(start..at);
            start = at + joint.len();
        }
    }
    terms.push(start..text.len());
    let bare =
        |term: Range<usize>| term.end - text[term.clone()].trim_start_matches(['(', ' ']).len()..term.end;
    terms.into_iter().map(bare).collect()
}

/// `text` with each term as `new` gives it.
pub(super) fn with_terms(text: &str, new: impl Fn(&str) -> String) -> String {
    let mut changed = text.to_owned();
    for term in terms(text).into_iter().rev() {
        let whole = &text[term.clone()];
        let closing = whole.matches(')').count().saturating_sub(whole.matches('(').count());
        let end = term.end - closing.min(whole.len() - whole.trim_end_matches(')').len());
        changed.replace_range(term.start..end, &new(&text[term.start..end]));
    }
    changed
}
