//! The diagnosis, on the worked example.

use ac_core::{
    Edit, Knowledge, Progress, Selector,
    change::{Change, List},
    diagnosis::{self, Diagnosis},
};

use crate::tests::why::{alice, follow};

fn answers(replay: &ac_core::Replay) -> Vec<usize> {
    Diagnosis::of(replay.index.knowledge(), &[replay], None)
        .levels
        .iter()
        .map(|level| level.answers)
        .collect()
}

fn diagnose(knowledge: &Knowledge, bad_outcome: Option<&Selector>) -> Diagnosis {
    Diagnosis::of(knowledge, &[&follow(knowledge, "unseen.csv")], bad_outcome)
}

fn changed(knowledge: &Knowledge, changes: &[Change]) -> Knowledge {
    let profile =
        changes.iter().try_fold(knowledge.profile().clone(), |profile, change| change.apply(&profile));
    knowledge.with_profile(profile.unwrap()).unwrap()
}

#[test]
fn the_figures_are_the_examples() {
    let knowledge = alice(|text| text);
    let bad = Selector::parse("action = jab", knowledge.profile()).unwrap();
    let diagnosis = diagnose(&knowledge, Some(&bad));
    assert_eq!(
        diagnosis.to_string().lines().next().unwrap(),
        "9 decisions: 55.6% agree with the recording, and 1 has no answer."
    );
    let levels: Vec<_> = diagnosis.levels.iter().map(|level| (level.answers, level.never_answers)).collect();
    assert_eq!(levels, [(2, false), (4, false), (1, false), (0, false), (1, false)]);
    assert_eq!(diagnosis.filters[0].decisions, 1);
    let shares: Vec<_> = diagnosis.complaints.iter().map(|complaint| complaint.share).collect();
    // The agent would jab for certain at one decision, and with odds of two in three at another.
    assert_eq!(shares[..3], [1.0 / 9.0, 0.0, (1.0 + 2.0 / 3.0) / 9.0]);
    let gap = &diagnosis.record_next[0];
    assert_eq!((gap.selector.as_str(), gap.decisions, gap.of, gap.row), ("opp_pose = down", 1, 1, 6));
    let first = &diagnosis.complaints[0];
    assert!(first.kind.to_string() == "No or low-confidence answers" && first.judged && first.troubling);
}

#[test]
fn the_remedy_for_no_answer_answers_and_changes_nothing_else() {
    let knowledge = alice(|text| text);
    let remedy = diagnose(&knowledge, None).complaints.remove(0).remedies.remove(0);
    assert_eq!(remedy.label, "Add a last level without opp_pose");
    let after = follow(&changed(&knowledge, &remedy.changes), "unseen.csv");
    let before = follow(&knowledge, "unseen.csv");
    let changes = diagnosis::changes(&before, &after);
    assert_eq!((changes.moments, before.score().no_answer, after.score().no_answer), (vec![6], 1, 0));
    assert_eq!((changes.answers_before[5], answers(&after)[5]), (0, 1));
}

#[test]
fn the_same_odds_from_another_level_or_other_weights_are_no_change() {
    let knowledge = alice(|text| text);
    let before = follow(&knowledge, "unseen.csv");
    let after = follow(&changed(&knowledge, &[Change::Move(List::Confidence, 2, 1)]), "unseen.csv");
    let moved = diagnosis::changes(&before, &after);
    assert_eq!(moved.moments, [0; 0]);
    assert_eq!((moved.answers_before, answers(&after)), (vec![2, 1, 4, 0, 1], vec![2, 5, 0, 0, 1]));
    let reweighted = |selector: &str| {
        let knowledge =
            knowledge.apply(&Edit::Reweight { selector: selector.into(), by: 3.0 }).unwrap().knowledge;
        diagnosis::changes(&before, &follow(&knowledge, "unseen.csv")).moments
    };
    assert_eq!((reweighted("trainer = alice"), reweighted("action = block")), (vec![], vec![8]));
}

#[test]
fn the_learning_curve_ends_at_the_whole_knowledge() {
    let knowledge = alice(|text| text);
    let replay = follow(&knowledge, "unseen.csv");
    let curve =
        diagnosis::learning_curve(&knowledge, &[&replay.script], false, &Progress::default()).unwrap();
    assert_eq!(curve.points.iter().map(|point| point.steps).collect::<Vec<_>>(), [2, 3, 5, 9]);
    assert_eq!((curve.points[3].score.agreement(), curve.points[3].score.no_answer), (5.0 / 9.0, 1));
    assert!(curve.points[0].score.no_answer > 1);
}

#[test]
fn nothing_to_diagnose_is_no_error() {
    let knowledge = Knowledge::empty(alice(|text| text).profile());
    assert_eq!(Diagnosis::of(&knowledge, &[], None).score.agreement(), 0.0);
    assert_eq!(diagnose(&knowledge, None).score.no_answer, 9);
}
