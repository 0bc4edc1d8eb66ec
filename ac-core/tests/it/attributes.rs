//! Changing the attributes of learned knowledge.

use ac_core::{
    Edit, Index, Knowledge, Profile, Progress, Relearned, Replay,
    agent::Marks,
    attributes::{AttributeChange, Bins, Definition, Input, Spread, complete_formula},
    import::{Log, Table},
};

const PROFILE: &str = r#"
[recording]
action = "move"
rows = "decisions"
take = ["round"]

# How far away the opponent is.
[[attribute]]
name = "distance"
cuts = [20, 60]  # in centimetres
labels = ["close", "medium", "far"]
near = { close = ["medium"] }

[[attribute]]
name = "height"
cuts = [5]

[[attribute]]
name = "last_distance"
previous = "distance"

[tags]
punch = ["jab"]

[[abstraction]]
name = "spacing"
attributes = ["distance"]

[[confidence]]
abstraction = "spacing"

[[filter]]
name = "no wild punches"
verdict = "weak"
when = "tag = punch and now.distance > close and outcome.last_distance = medium"
"#;

/// A player who jabs at under 30, and otherwise walks. Each distance from 0 to 99 comes up four times.
fn recording(rounds: usize) -> Table {
    let mut text = "round,distance,height,pose,move\n".to_owned();
    for row in 0..400 {
        let distance = row * 37 % 100;
        let action = if distance < 30 { "jab" } else { "walk" };
        text +=
            &format!("{},{distance},{},{},{action}\n", row * rounds / 400, row % 10, ["up", "down"][row % 2]);
    }
    Table::read(&Log::memory("duel.csv", text.into_bytes()), &Default::default()).unwrap()
}

fn edited() -> Knowledge {
    let mut knowledge = recording(4).learn(&Profile::parse(PROFILE).unwrap(), Some("ann")).unwrap().knowledge;
    let reweight = Edit::Reweight { selector: "distance = far".into(), by: 3.0 };
    let ban = Edit::Ban("action = jab and now.distance = medium and height >= 5".into());
    for edit in [Edit::Remove("row < 10".into()), reweight, ban] {
        knowledge = knowledge.apply(&edit).unwrap().knowledge;
    }
    knowledge
}

/// Makes the change, and checks that it keeps every step and weight, and survives saving.
fn changed(change: AttributeChange) -> Relearned {
    let before = edited();
    let needs_recordings =
        matches!(change, AttributeChange::Add(..) | AttributeChange::Input(..) | AttributeChange::Bins(..));
    let tables = if needs_recordings { vec![recording(4)] } else { Vec::new() };
    let changed = change.apply(&before, &tables, &Progress::default()).unwrap();
    let steps = |knowledge: &Knowledge| -> Vec<_> {
        knowledge.steps().map(|step| (step.origin.trainer.clone(), step.row, step.weight)).collect()
    };
    if changed.warnings.iter().any(|warning| warning.contains("`reweight distance = far by 3` now means")) {
        // It is then about the steps that are far now.
        let far = ac_core::Selector::parse("distance = far", changed.knowledge.profile()).unwrap();
        assert!(changed.knowledge.steps().all(|step| far.selects(step) == (step.weight == 3.0)));
        assert_eq!(changed.knowledge.len(), before.len());
    } else {
        assert_eq!(steps(&changed.knowledge), steps(&before));
    }
    assert_eq!(Knowledge::from_bytes(&changed.knowledge.to_bytes()).unwrap(), changed.knowledge);
    changed
}

fn refused(change: AttributeChange) -> String {
    change.apply(&edited(), &[recording(4)], &Progress::default()).unwrap_err().to_string()
}

#[track_caller]
fn says(knowledge: &Knowledge, parts: &[&str]) {
    let text = format!("{}\n{}", knowledge.profile().text, knowledge.bans()[0]);
    for part in parts {
        assert!(text.contains(part), "{part} is not in {text}");
    }
}

#[test]
fn a_new_name_is_followed_everywhere_without_the_recordings() {
    let knowledge = changed(AttributeChange::Rename("distance".into(), "the gap".into())).knowledge;
    says(&knowledge, &["# How far away", "from = \"distance\"", "previous = \"the gap\"", "[\"the gap\"]"]);
    says(&knowledge, &["now.\"the gap\" > close", "now.\"the gap\" = medium"]);
    assert!(refused(AttributeChange::Rename("distance".into(), "height".into())).contains("two attributes"));
}

#[test]
fn labels_are_followed_by_steps_histories_neighbours_filters_and_bans() {
    let labels = ["near", "middling", "away"].map(String::from).to_vec();
    let knowledge = changed(AttributeChange::Labels("distance".into(), labels)).knowledge;
    says(
        &knowledge,
        &[
            "near = [\"middling\"]",
            "now.distance > near",
            "last_distance = middling",
            "now.distance = middling",
        ],
    );
    let step = knowledge.steps().next().unwrap();
    assert_eq!(step.situation().values().collect::<Vec<_>>(), ["away", "<5", "middling"]);
}

#[test]
fn a_moved_cut_keeps_its_bins_and_their_rules() {
    let knowledge = changed(AttributeChange::Bins("distance".into(), Bins::Cuts(vec![30.0, 60.0]))).knowledge;
    says(&knowledge, &["cuts = [30, 60]  # in centimetres", "now.distance = medium"]);
    assert!(knowledge.steps().all(|step| (step.action() == "jab") == (step.situation().value(0) == "close")));
    says(
        &changed(AttributeChange::Bins("height".into(), Bins::Cuts(vec![7.0]))).knowledge,
        &["height >= \">=7\""],
    );
}

#[test]
fn both_halves_of_a_split_bin_stay_banned_and_a_joined_one_is_reported() {
    let split = changed(AttributeChange::Bins("distance".into(), Bins::Cuts(vec![20.0, 40.0, 60.0])));
    says(
        &split.knowledge,
        &["\"close\", \"medium\", \"medium 2\", \"far\"", "now.distance = medium,\"medium 2\""],
    );
    assert!(split.warnings.is_empty());
    let joined = changed(AttributeChange::Bins("distance".into(), Bins::Cuts(vec![20.0])));
    says(&joined.knowledge, &["labels = [\"close\", \"medium\"]"]);
    assert!(joined.warnings.iter().any(|warning| warning.contains("the ban")));
}

#[test]
fn a_new_attribute_gets_cuts_only_if_it_is_a_quantity() {
    let added = |formula: &str| {
        let knowledge = changed(AttributeChange::Add("new".into(), Input::Formula(formula.into()))).knowledge;
        Definition::all(knowledge.profile()).pop().unwrap().bins
    };
    assert_eq!(added("distance * 2"), Bins::Cuts(vec![40.0, 80.0, 120.0, 160.0]));
    assert_eq!((added("pose"), added("distance > 50")), (Bins::None, Bins::None));
    assert!(
        refused(AttributeChange::Add("new".into(), Input::Formula("hieght + 1".into()))).contains("`height`")
    );
}

#[test]
fn a_new_formula_keeps_cuts_that_still_suit_it() {
    let cuts = |formula: &str| {
        let knowledge =
            changed(AttributeChange::Input("distance".into(), Input::Formula(formula.into()))).knowledge;
        knowledge.profile().attributes[0].cuts.clone()
    };
    assert_eq!(cuts("distance + 1"), [20.0, 60.0]);
    assert!(cuts("distance + 1000").iter().all(|&cut| cut > 1000.0));
}

#[test]
fn tags_change_but_one_in_use_is_not_removed() {
    says(
        &changed(AttributeChange::RenameTag("punch".into(), "hit".into())).knowledge,
        &["hit = [\"jab\"]", "tag = hit"],
    );
    says(
        &changed(AttributeChange::Tag("moving".into(), vec!["walk".into()])).knowledge,
        &["moving = [\"walk\"]"],
    );
    assert!(refused(AttributeChange::RemoveTag("punch".into())).contains("no wild punches"));
}

#[test]
fn a_histogram_tells_the_actions_apart() {
    let spread = Spread::of_numbers(&edited(), 0, &[recording(4)]).unwrap().unwrap();
    assert_eq!(
        (&spread.actions[..], spread.range),
        (&["walk", "jab"].map(String::from)[..], Some([0.0, 100.0]))
    );
    assert_eq!((&spread.bars[14].counts[..], &spread.bars[15].counts[..]), (&[0, 8, 0][..], &[8, 0, 0][..]));
}

#[test]
fn formulas_are_completed_from_columns_and_functions() {
    let columns = ac_core::Columns::new(["self_x", "Pos X (m)"]);
    let texts =
        |text: &str| complete_formula(text, &columns).into_iter().map(|found| found.1).collect::<Vec<_>>();
    assert_eq!(texts("abs(se"), ["abs(self_x"]);
    assert_eq!(texts("1 + {pos x"), ["1 + {Pos X (m)}"]);
    assert_eq!(texts("hy"), ["hypot("]);
    assert!(texts("self_x ").is_empty());
}

#[test]
fn the_only_recording_is_followed_with_just_the_part_in_hand_left_out() {
    for (rounds, part, rows) in [(4, "take", 100), (1, "stretch", 50)] {
        let (table, profile) = (recording(rounds), Profile::parse(PROFILE).unwrap());
        let knowledge = table.learn(&profile, None).unwrap().knowledge;
        let script = table.script(&profile).unwrap();
        let replay = Replay::new(&Index::new(&knowledge), &script, false);
        assert_eq!((replay.held_out_part, replay.score().no_answer), (Some(part), 0));
        for start in (0..400).step_by(rows) {
            let rest = knowledge.keep(|step| !(start..start + rows).contains(&(step.row as usize)));
            let expected = Replay::new(&Index::new(&rest), &script, true);
            for moment in start..start + rows {
                assert_eq!(replay.decisions[moment].odds, expected.decisions[moment].odds);
            }
        }
        let marks = Marks::of(&knowledge, &[table], &[], &Progress::default()).unwrap();
        assert_eq!((marks.score, marks.baseline.agreement()), (replay.score(), 0.7));
    }
}
