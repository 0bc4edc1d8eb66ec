//! The types that a program may build or match in full, which therefore can gain no field or variant.

use std::collections::BTreeMap;

use ac_core::{
    Agent, Answer, AuthoredStep, Edit, Index, Knowledge, LevelNumber, Live, LookAhead, Near, Profile, Prune,
    Rare, Reward, Rows, Rule, Script, Search, Sequence, Snapshot, Verdict,
    blind::Player,
    picture::{Item, Point},
    stage::Side,
    tuning::{Change, Entry, List},
};

fn is_copied_and_compared<T: Copy + Eq + std::fmt::Debug>(_: T) {}

fn is_shared<T: Clone + Send + Sync + std::fmt::Debug>() {}

#[test]
fn closed_enums_have_the_same_variants() {
    let level = LevelNumber::from_index(0);
    for answer in [Answer::Act { action: "jab", duration: 3, level }, Answer::Wait { frames: 3, level }] {
        is_copied_and_compared(answer);
        let frames: u32 = match answer {
            Answer::Act { action: _, duration, level: _ } => duration,
            Answer::Wait { frames, level: _ } => frames,
            Answer::NoAnswer => 0,
        };
        assert_eq!(frames, 3);
    }
    let (Verdict::Reject | Verdict::Weak) = Verdict::Weak;
    let (Rows::Frames | Rows::Decisions) = Rows::Frames;
    let (Player::Human | Player::Computer) = Player::Human;
    let (Item::Situation(_) | Item::Action(_) | Item::End) = Item::End;
    let (Side::Left | Side::Centre | Side::Right) = Side::Left;
    is_copied_and_compared((Verdict::Weak, Rows::Frames, Search::Wait { frames: 1 }));
    is_shared::<(Agent, Edit, Index, Knowledge, Live, Profile, Script, Snapshot)>();
}

#[test]
fn edits_are_built_field_by_field() {
    let situation = BTreeMap::from([("pose".to_owned(), "stand".to_owned())]);
    let steps = vec![AuthoredStep { action: "jab".to_owned(), duration: 2_u32, situation }];
    let rare = Rare { min_count: 2_usize, level: 0_usize };
    let doomed =
        LookAhead { reaches: "pose = down".to_owned(), within: 1_usize, share: 0.5_f64, level: 0_usize };
    let edits = [
        Edit::Add(Sequence { name: "one".to_owned(), trainer: Sequence::DEFAULT_TRAINER.to_owned(), steps }),
        Edit::Prune(Prune::new(None, Some(rare), Some(doomed))),
        Edit::Remove("action = jab".to_owned()),
        Edit::Reweight { selector: "action = jab".to_owned(), by: 2.0 },
        Edit::Ban("action = jab".to_owned()),
        Edit::Unban("action = jab".to_owned()),
        Edit::Share(BTreeMap::from([("red".to_owned(), 1.0)])),
        Edit::Generalize { drop: vec!["pose".to_owned()] },
        Edit::DropTrainer("red".to_owned()),
    ];
    assert_eq!(Edit::parse_all(&Edit::to_toml(&edits)).unwrap(), edits);
    assert_ne!(Reward::Column("score".into()), Reward::When { condition: "hit = true".into(), amount: 1.0 });
    assert_eq!(Point { x: 1.0, y: 2.0 }, Point::new(1.0, 2.0));
}

#[test]
fn changes_to_a_profile_are_built_field_by_field() {
    let mut profile = Profile::parse("recording.action = 'move'\nattribute = [{ name = 'pose' }]").unwrap();
    let search = Search::Match { abstraction: 1_usize, chain: false, dynamic: true, min_count: 2_u32 };
    for change in [
        Change::Insert(0, Entry::Abstraction { name: "posed".to_owned(), attributes: vec![0] }),
        Change::Insert(0, Entry::Confidence { name: None, search: Search::Wait { frames: 1 } }),
        Change::Replace(0, Entry::Confidence { name: Some("first".to_owned()), search }),
        Change::Insert(
            0,
            Entry::Filter { name: "f".to_owned(), verdict: Verdict::Weak, rule: Rule::Repeats(2) },
        ),
        Change::Move(List::Confidence, 0, 0),
        Change::Remove(List::Filter, 0),
        Change::Near(0, Near::Observed),
    ] {
        profile = change.apply(&profile).unwrap();
    }
    assert_eq!(profile.confidence()[0].search, search);
}
