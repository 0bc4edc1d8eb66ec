//! Display names for a category's values.

use std::collections::BTreeMap;

use ac_core::{
    Edit, Graph, Knowledge, Profile, Selector,
    explore::{Naming, Selection, complete_selector},
    export::Format,
};

use crate::tests::graphs::learn;

fn profile(names: &str) -> String {
    format!(
        "[recording]\naction = 'act'\nrows = 'decisions'\n\n# What the fighter is doing.\n[[attribute]]\n\
         name = 'state'\n{names}\n[[attribute]]\nname = 'before'\nprevious = 'state'\n"
    )
}

fn knowledge(names: &str) -> Knowledge {
    learn(&profile(names), "state act", ["253 climb", "14 walk", "253.0 drop", "29 idle", "253 climb"])
}

const LEDGE: &str = "names = { 253 = 'on the ledge' }";

fn names(pairs: &[(&str, &str)]) -> BTreeMap<String, String> {
    pairs.iter().map(|&(value, name)| (value.to_owned(), name.to_owned())).collect()
}

#[test]
fn a_selector_takes_the_name_or_the_value() {
    let knowledge = knowledge(LEDGE);
    for (text, steps) in [
        ("state = 253", 3),
        ("state = on the ledge", 3),
        ("On the ledge", 3),
        ("before != 'on the ledge', 14", 2),
    ] {
        assert_eq!(Selection::search(&knowledge, text).unwrap().steps.len(), steps, "{text}");
    }
    let read = |text| Selector::parse(text, knowledge.profile()).unwrap();
    assert_eq!(
        read("outcome.state = 253").with_names(knowledge.profile()),
        "outcome.state = \"on the ledge\""
    );
    assert!(knowledge.doubts(&read("state = on the legde"))[0].ends_with("did you mean `on the ledge`?"));
    assert_eq!(complete_selector("ledg", &knowledge, false)[0].1, "state = \"on the ledge\"");
}

#[test]
fn every_export_has_the_names() {
    let graph = Graph::at_level(&knowledge(LEDGE), 0).unwrap();
    for format in [Format::Dot, Format::Svg, Format::GraphMl, Format::Csv, Format::Json] {
        let mut bytes = Vec::new();
        format.write(&graph, &crate::tests::graphs::whole(&graph), &mut bytes).unwrap();
        assert!(String::from_utf8(bytes).unwrap().contains("on the ledge"), "{format:?}");
    }
}

#[test]
fn renaming_changes_no_ban_filter_or_edit() {
    let filter = "[[filter]]\nname = 'f'\nverdict = 'weak'\nwhen = 'state = on the ledge'\n";
    let knowledge = learn(&(profile(LEDGE) + filter), "state act", ["253 climb", "14 walk"]);
    let banned = knowledge.apply(&Edit::Ban("now.state = on the ledge".into())).unwrap().knowledge;
    let renamed =
        banned.profile().with_names(1, &names(&[("253", "hanging"), ("14", "on the ledge")])).unwrap();
    let renamed = Knowledge::from_bytes(&banned.with_profile(renamed).unwrap().to_bytes()).unwrap();
    assert_eq!(renamed.filters(), banned.filters());
    let removed = knowledge.apply(&Edit::Remove("state = on the ledge".into())).unwrap().knowledge;
    assert_eq!(removed.edits()[0].edit, Some(Edit::Remove("state = 253".into())));
    assert_eq!(renamed.profile().shown_value(0, "253"), "hanging");
    assert!(renamed.profile().text.contains("# What the fighter is doing."));
}

#[test]
fn many_names_are_written_one_a_line_into_the_right_attribute() {
    let many = names(&[("1", "a"), ("2", "b"), ("10", "c \"d\""), ("1.5", "e"), ("x y", "f")]);
    let inline = "recording.action = 'act'\nattribute = [{ name = 'state' }, { name = 'other' }]";
    for text in [&profile(""), &profile(LEDGE), inline] {
        let named = Profile::parse(text).unwrap().with_names(0, &many).unwrap();
        assert_eq!(named.attributes[0].names, many);
        assert_eq!(named.text.contains("[attribute.names]\n1 = \"a\"\n"), text != inline, "{}", named.text);
        assert!(named.with_names(0, &BTreeMap::new()).unwrap().attributes[0].names.is_empty());
    }
}

#[test]
fn a_merge_keeps_the_names_of_both_in_any_order() {
    let mut parts = [knowledge(LEDGE), knowledge("names = { 14 = 'standing' }"), knowledge("")];
    let merged = Knowledge::merge(&parts, None).unwrap().knowledge;
    assert_eq!(merged.profile().attributes[0].names, names(&[("14", "standing"), ("253", "on the ledge")]));
    parts.reverse();
    assert_eq!(Knowledge::merge(&parts, None).unwrap().knowledge.to_bytes(), merged.to_bytes());
}

#[test]
fn a_name_that_would_leave_a_selector_in_doubt_is_refused() {
    for (names, cause) in [
        ("names = { 1 = 'a', 2 = 'a' }", "`1` and `2` are both called `a`"),
        ("names = { 1 = '2' }", "would take it for a value"),
        ("names = { a = 'b', b = 'c' }", "it is one of the values"),
        ("names = { 1 = 'a', '1.0' = 'b' }", "named twice"),
        ("names = { 1.5 = 'a' }", "needs quotes"),
        ("names = { 1 = 'a' }\ncuts = [1]", "bins take `labels`"),
    ] {
        let error = Profile::parse(&profile(names)).unwrap_err().to_string();
        assert!(error.contains("line 8") && error.contains(cause), "{error}");
    }
    let hiding = learn(&profile("names = { a = 'b' }"), "state act", ["a jab", "b jab"]);
    assert!(hiding.misspellings()[0].contains("`b` is a value too"));
}

#[test]
fn a_list_of_names_is_read_as_people_save_it() {
    let read = |text: &str| {
        let mut naming = Naming::new(&knowledge(""), 0).unwrap();
        naming.read_list(text)?;
        naming.finish().map(|named| named.profile().attributes[0].names.clone())
    };
    for text in [
        "253\tledge, hanging\n14\tstanding\n",
        "\u{feff}id,name\r\n253.0,\"ledge, hanging\"\r\n\r\n14,standing,\r\n,\r\n",
        "sep=;\nState;Name\n253;ledge, hanging\n14;standing",
        "253 = \"ledge, hanging\"\n14 = standing",
        "\"ledge, hanging\",253\nstanding,14",
    ] {
        assert_eq!(read(text).unwrap(), names(&[("14", "standing"), ("253", "ledge, hanging")]), "{text}");
    }
    for (text, cause) in [
        ("253,ledge\n14,a,b", "line 2: `14,a,b` is not two columns"),
        ("253,ledge\n253,edge", "line 2: `253` already has another name"),
        ("7,ledge", "no line begins with a value of `state`"),
    ] {
        let error = read(text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn a_values_moments_are_where_it_comes_up() {
    let naming = Naming::new(&knowledge(""), 0).unwrap();
    assert_eq!(naming.values[0], ("253".to_owned(), 3));
    assert_eq!(naming.moments("253", 5).unwrap().1, [0, 2, 4]);
}
