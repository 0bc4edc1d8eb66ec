//! Changing a profile's text.

use ac_core::{
    Edit, Knowledge, Near, Profile, Progress, Rule, Search, Selector, Verdict,
    change::{Change, List, ListEntry},
    import::{self, Log},
    retrain::relearn,
};

const TEXT: &str = r#"# My game
[recording]
action = "move"

[[attribute]]
name = "distance"
cuts = [20, 60]
near = 1   # wide enough

[[attribute]]
name = "pose"

[[abstraction]]
name = "spacing"
attributes = ["distance"]

[[abstraction]]
name = "posture"
attributes = ["pose"]

# The ladder

# exact first
[[confidence]]
abstraction = 1   # by number

# then by pose
[[confidence]]
abstraction = "posture"
chain = true

# Drawing
[stage]
rate = 30
"#;

fn changed(text: &str, change: Change) -> Profile {
    change.apply(&Profile::parse(text).unwrap()).unwrap()
}

fn search(abstraction: usize, dynamic: bool) -> Search {
    Search::Match { abstraction, chain: false, dynamic, min_count: 1 }
}

fn level(search: Search) -> ListEntry {
    ListEntry::Confidence(search.into())
}

#[test]
fn a_change_touches_only_its_own_lines() {
    let profile = changed(TEXT, Change::Replace(0, level(search(2, true))));
    assert_eq!(profile.text, TEXT.replace("= 1   # by number", "= 2   # by number\ndynamic = true"));
    let profile = changed(TEXT, Change::Near(0, Near::Bins(2)));
    assert_eq!(profile.text, TEXT.replace("near = 1 ", "near = 2 "));
}

#[test]
fn neighbours_go_to_the_right_attribute_when_another_is_hidden() {
    let text = r#"
        recording.action = "move"
        attribute = [{ name = "x", cuts = [1, 2], hidden = true }, { name = "y", cuts = [1, 2] }]
    "#;
    assert_eq!(changed(text, Change::Near(0, Near::Bins(2))).attributes[0].near, Near::Bins(2));
}

#[test]
fn a_level_takes_its_comment_along_and_leaves_the_heading() {
    let moved = changed(TEXT, Change::Move(List::Confidence, 0, 1));
    let expected = "# The ladder\n\n# then by pose\n[[confidence]]\nabstraction = \"posture\"\nchain = true\n\n# exact first\n";
    assert!(moved.text.contains(expected), "{}", moved.text);
    assert_eq!(changed(&moved.text, Change::Move(List::Confidence, 1, 0)).text, TEXT);
}

#[test]
fn a_new_level_stands_with_the_others_and_removing_it_restores_the_text() {
    for at in 0..=2 {
        let added = changed(TEXT, Change::Insert(at, level(Search::Wait { frames: 5 })));
        assert_eq!(added.confidence[at].search, Search::Wait { frames: 5 });
        assert!(added.text.ends_with("\n\n# Drawing\n[stage]\nrate = 30\n"));
        assert_eq!(changed(&added.text, Change::Remove(List::Confidence, at)).text, TEXT);
    }
}

#[test]
fn confidence_levels_keep_their_abstraction_levels() {
    let attributes = |profile: &Profile| -> Vec<Vec<usize>> {
        let of = |search| match search {
            Search::Match { abstraction, .. } => profile.abstractions[abstraction].attributes.clone(),
            _ => Vec::new(),
        };
        profile.confidence.iter().map(|level| of(level.search.clone())).collect()
    };
    let renamed =
        |name: &str| Change::Replace(1, ListEntry::Abstraction { name: name.into(), attributes: vec![1] });
    let inserted = Change::Insert(0, ListEntry::Abstraction { name: "both".into(), attributes: vec![0, 1] });
    for change in [Change::Move(List::Abstraction, 0, 1), renamed("it's \"new\""), renamed("1"), inserted] {
        assert_eq!(attributes(&changed(TEXT, change)), [[0], [1]]);
    }
}

#[test]
fn an_abstraction_level_in_use_stays() {
    let error = Change::Remove(List::Abstraction, 1).apply(&Profile::parse(TEXT).unwrap()).unwrap_err();
    assert_eq!(error.to_string(), "confidence level 2 uses this abstraction level; change that first");
}

#[test]
fn positions_out_of_range_are_errors() {
    let profile = Profile::parse(TEXT).unwrap();
    let wait = || level(Search::Wait { frames: 1 });
    let changes =
        [Change::Insert(3, wait()), Change::Replace(2, wait()), Change::Move(List::Confidence, 0, 2)];
    for change in changes {
        assert_eq!(
            change.apply(&profile).unwrap_err().to_string(),
            "the profile has no such confidence level"
        );
    }
}

#[test]
fn the_first_filter_and_a_table_of_neighbours_read_back() {
    let rule = Rule::When(
        Selector::parse_filter("now.pose = \"on guard\"", &Profile::parse(TEXT).unwrap()).unwrap(),
    );
    let entry = ListEntry::Filter { name: "wary".into(), verdict: Verdict::Reject, rule: rule.clone() };
    assert_eq!(changed(TEXT, Change::Insert(0, entry)).filters[0].rule, rule);
    let near = Near::Table([("on guard".to_owned(), ["stand".to_owned()].into())].into());
    assert_eq!(changed(TEXT, Change::Near(1, near.clone())).attributes[1].near, near);
}

#[test]
fn inline_lists_stay_inline() {
    let text = "recording.action = \"move\"\nattribute = [{ name = \"pose\" }]\n\
                confidence = [\n  # first\n  { abstraction = 0 },\n  { wait = 3 },\n]\n";
    let profile = changed(text, Change::Insert(2, level(search(0, true))));
    assert_eq!(profile.text, text.replace("3 },\n", "3 },\n  { abstraction = 0, dynamic = true },\n"));
}

#[test]
fn relearning_with_a_new_attribute_keeps_every_edit_and_trainer() {
    let rows = "move,distance,pose,wind\njab,5,up,calm\nduck,30,low,gale\nhook,70,up,calm\njab,9,up,gale\n";
    let logs = [Log::memory("log.csv", rows.as_bytes().to_vec())];
    let edits = Edit::parse_all(
        r#"edit = [
            { remove = "action = duck and trainer = one" },
            { reweight = "action = hook", by = 3 },
            { ban = "action = jab and now.pose = low" },
            { add = [{ action = "bow", situation = { pose = "proud", distance = 70 } }, { action = "jab" }] },
        ]"#,
    );
    let (edits, progress) = (edits.unwrap(), Progress::default());
    let built = |profile: &Profile| {
        let learn = |trainer| import::learn(&logs, profile, Some(trainer), &progress).unwrap().knowledge;
        let both = Knowledge::merge(&["one", "two"].map(learn), None).unwrap().knowledge;
        edits.iter().fold(both, |knowledge, edit| knowledge.apply(edit).unwrap().knowledge)
    };
    let old = built(&Profile::parse(TEXT).unwrap());
    let wider = Profile::parse(&format!("[[attribute]]\nname = 'wind'\n{TEXT}")).unwrap();
    assert_eq!(
        relearn(&old, &logs, &wider, &progress).unwrap().knowledge.to_bytes(),
        built(&wider).to_bytes()
    );

    let others = [Log::memory("other.csv", rows.replace("70", "71").into_bytes())];
    let error = relearn(&old, &others, &wider, &progress).unwrap_err();
    assert!(error.cause.contains("has not kept `wind`") && error.cause.contains("`log.csv`"), "{error}");
}

#[test]
fn a_list_of_one_can_be_changed_however_it_is_spelled() {
    use ac_core::{Profile, Search};
    for single in [
        "# mine\n[confidence]\nabstraction = 0",
        "confidence = { abstraction = 0 } # mine",
        "# mine\nconfidence.abstraction = 0",
        "confidence = [{ abstraction = 0 }] # mine",
        "# mine\n[[confidence]]\nabstraction = 0",
    ] {
        let profile = Profile::parse(&format!("recording.action = 'move'\n{single}\n")).unwrap();
        let (old, wait) = (profile.confidence[0].search.clone(), Search::Wait { frames: 3 });
        let entry = level(wait.clone());
        for (change, expected) in [
            (Change::Insert(0, entry.clone()), vec![&wait, &old]),
            (Change::Insert(1, entry.clone()), vec![&old, &wait]),
            (Change::Replace(0, entry), vec![&wait]),
            (Change::Remove(List::Confidence, 0), vec![]),
        ] {
            let changed = change.apply(&profile).unwrap();
            let searches: Vec<&Search> = changed.confidence.iter().map(|level| &level.search).collect();
            assert_eq!(searches, expected, "{single}: {change}");
            assert!(!expected.contains(&&old) || changed.text.contains("# mine"), "{}", changed.text);
        }
    }
}
