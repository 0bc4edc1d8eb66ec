//! Blends: trainers take turns at playing.

use std::collections::BTreeMap;

use ac_core::{
    Agent, Edit, Index, Knowledge, Replay, ScriptBuilder, Undo,
    why::{Explanation, Reason},
};

use super::{act, rows, try_learn};

const PROFILE: &str = "recording = { action = 'a', rows = 'decisions', trainer = 'who' }
    attribute = [{ name = 'x', bins = 10, range = [0, 10], near = 1 }]
    confidence = [{ abstraction = 0 }, { abstraction = 0, dynamic = true }]";

/// At 1 only red matches exactly, so by shares red would always answer. Only green has been near 8.
const LOG: &str = "who,x,a\nred,1,jab\nred,1,jab\nblue,2,hook\ngreen,0,block\ngreen,0,duck\ngreen,8,taunt";

fn blended(profile: &str, shares: &str) -> ac_core::Result<Knowledge> {
    let edit = Edit::parse_all(&format!("[[edit]]\nblend = {{ {shares} }}"))?.remove(0);
    Ok(try_learn(profile, LOG, None)?.knowledge.apply(&edit)?.knowledge)
}

fn play(knowledge: &Knowledge, x: u32, decisions: usize) -> Vec<String> {
    let (index, row) = (Index::new(knowledge), rows(&format!("who,x,a\n,{x},")).remove(0));
    let mut agent = Agent::new(&index, row.columns(), 9).unwrap();
    (0..decisions).map(|_| act(&mut agent, &index, &row)).collect()
}

#[test]
fn trainers_play_in_spells_by_their_shares_whoever_matches_best() {
    let nearest = PROFILE.replace("{ abstraction = 0 },", "{ nearest = 1, costs.x = 1, within = 1 },");
    for profile in [PROFILE, &nearest] {
        let saved = blended(profile, "red = 50, blue = 30, green = 20").unwrap().to_bytes();
        let done = play(&Knowledge::from_bytes(&saved).unwrap(), 1, 1600);
        for (action, due) in [("jab", 800), ("hook", 480)] {
            assert!(done.iter().filter(|done| *done == action).count().abs_diff(due) <= 32, "{action}");
        }
        assert!(done.chunks(16).all(|spell| spell.iter().all(|done| (done == "jab") == (spell[0] == "jab"))));
    }
}

#[test]
fn a_trainer_with_no_answer_falls_back_on_everyone() {
    let knowledge = blended(PROFILE, "blue = 1").unwrap();
    assert_eq!([1, 8].map(|x| play(&knowledge, x, 1).remove(0)), ["hook", "taunt"]);
    let (index, rows) = (Index::new(&knowledge), rows("who,x,a\n,1,\n,8,"));
    let agent = Agent::new(&index, rows[0].columns(), 1).unwrap();
    let turns = [&rows[0], &rows[1]].map(|row| agent.trace(&index, row).unwrap().trainer);
    assert_eq!(turns, [Some("blue".to_owned()), None]);
}

#[test]
fn authored_steps_count_in_every_turn() {
    let add =
        Edit::parse_all("[[edit]]\nadd = [{ action = 'bow', situation = { x = 1 } }]").unwrap().remove(0);
    let knowledge = blended(PROFILE, "blue = 1, green = 1").unwrap().apply(&add).unwrap().knowledge;
    assert!(play(&knowledge, 1, 100).iter().all(|done| done == "bow"));
}

#[test]
fn a_replay_gives_the_odds_of_the_mixture_and_counts_who_answered() {
    let knowledge = blended(PROFILE, "red = 2, blue = 1, green = 1").unwrap();
    let rows = rows(&format!("who,x,a{}", "\nguest,1,hook".repeat(3200)));
    let mut script = ScriptBuilder::new(knowledge.profile(), rows[0].columns()).unwrap();
    for row in &rows {
        script.push(row).unwrap();
    }
    let replay = Replay::new(&Index::new(&knowledge), &script.finish(), false);
    let expected = [("block", 0.125), ("duck", 0.125), ("hook", 0.25), ("jab", 0.5)];
    let expected = expected.map(|(action, odds)| (action.to_owned(), odds));
    assert!(replay.decisions.iter().all(|decision| decision.odds == expected));
    let explanation = Explanation::of(&replay, 0);
    let reasons = ["jab", "hook", "taunt"].map(|action| explanation.why_not(&replay, action).reason);
    assert_eq!(reasons, [Reason::Blend, Reason::Chosen, Reason::Differs]);
    assert!(explanation.sentence.contains("the turn of blue"), "{}", explanation.sentence);
    let answers = replay.answers_by_trainer();
    assert!(answers["red"].abs_diff(1600) <= 32 && answers["green"].abs_diff(800) <= 32, "{answers:?}");
}

#[test]
fn the_real_shares_are_estimated_from_the_knowledge_alone() {
    // Red has four times blue's steps, in the same situation.
    let log = ["who,x,a", &"\nred,1,jab".repeat(8000), &"\nblue,1,hook".repeat(2000)].concat();
    let knowledge = try_learn(PROFILE, &log, None).unwrap().knowledge;
    let blend = Edit::Blend(BTreeMap::from([("red".to_owned(), 3.0), ("blue".to_owned(), 7.0)]));
    for (knowledge, red) in [(knowledge.apply(&blend).unwrap().knowledge, 0.3), (knowledge, 0.8)] {
        let shares = Index::new(&knowledge).answer_shares();
        assert!(
            (shares["red"] - red).abs() < 0.02 && (shares["blue"] + red - 1.0).abs() < 0.02,
            "{shares:?}"
        );
    }
}

#[test]
fn a_blend_replaces_the_last_and_outlasts_other_changes() {
    let shares = |knowledge: &Knowledge| format!("{:?}", knowledge.blend());
    let first = blended(PROFILE, "red = 1, blue = 1, green = 2").unwrap();
    let retuned = first.with_profile(first.profile().clone()).unwrap();
    let without_green = retuned.apply(&Edit::DropTrainer("green".to_owned())).unwrap().knowledge;
    assert_eq!(shares(&without_green), r#"{"blue": 0.5, "red": 0.5}"#);

    let second = first.apply(&Edit::Blend(BTreeMap::from([("red".to_owned(), 9.0)]))).unwrap().knowledge;
    assert_eq!((shares(&second).as_str(), second.edits().len()), (r#"{"red": 1.0}"#, 1));
    assert_eq!(shares(&Undo::between(&first, &second).revert(&second)), shares(&first));
    let plain = second.apply(&Edit::Blend(BTreeMap::new())).unwrap().knowledge;
    assert_eq!(plain.to_bytes(), try_learn(PROFILE, LOG, None).unwrap().knowledge.to_bytes());
}

#[test]
fn faulty_blends_are_named() {
    for (shares, expected) in [
        ("gren = 1", "there is no trainer `gren`; did you mean `green`?"),
        ("red = -1", "the share of `red` in a blend cannot be -1"),
        ("red = 0", "a blend needs a share above 0"),
    ] {
        let error = blended(PROFILE, shares).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}
