//! Nearest levels, worked out by hand.

use ac_core::{Agent, Edit, Fate, Index, Knowledge, LevelStatus, LevelTrace, Profile, Replay, ScriptBuilder};

use super::{learn, rows};

const LOG: &str = "x,pose,a
    5,stand,jab
    6,stand,hook
    4,stand,hook
    5,lean,back
    9,stand,block
    ,stand,taunt";

fn profile(level: &str) -> String {
    format!(
        "recording = {{ action = 'a', rows = 'decisions' }}
        attribute = [{{ name = 'x', bins = 10, range = [0, 10] }}, {{ name = 'pose' }}]
        [[confidence]]
        costs = {{ x = 10, pose = 25 }}
        {level}"
    )
}

fn search(knowledge: &Knowledge, cells: &str) -> LevelTrace {
    let (index, row) = (Index::new(knowledge), rows(&format!("x,pose,a\n{cells}")).remove(0));
    Agent::new(&index, row.columns(), 1).unwrap().trace(&index, &row).unwrap().levels.remove(0)
}

/// Each candidate's action and cost, in brackets unless it was kept.
fn priced(knowledge: &Knowledge, cells: &str) -> String {
    let mut told = Vec::new();
    for candidate in search(knowledge, cells).candidates {
        let text = format!("{} {}", knowledge.step(candidate.step).unwrap().action(), candidate.cost);
        told.push(if candidate.fate == Fate::Kept { text } else { format!("({text})") });
    }
    told.join(", ")
}

#[test]
fn the_cheapest_steps_count_and_so_do_those_that_tie_with_the_last() {
    for (level, cells, expected) in [
        ("nearest = 1", "5,stand", "jab 0"),
        ("nearest = 2", "5,stand", "jab 0, hook 10, hook 10"),
        ("nearest = 9", "5,stand", "jab 0, hook 10, hook 10, back 25, block 40, taunt 100"),
        ("nearest = 9\nwithin = 25", "5,stand", "jab 0, hook 10, hook 10, back 25"),
        ("nearest = 1", "5,never seen", "jab 25, back 25"),
        ("nearest = 2", ",lean", "back 100, taunt 25"),
        ("nearest = 4\nwithin = 9\nmin_count = 2", "5,stand", "(jab 0)"),
    ] {
        assert_eq!(priced(&learn(&profile(level), LOG), cells), expected, "{level}, for {cells}");
    }
    let far = search(&learn(&profile("nearest = 1\nwithin = 30"), LOG), "0,stand");
    assert_eq!(far.status, LevelStatus::NoMatch);
}

#[test]
fn a_ban_never_empties_the_level() {
    let ban = Edit::Ban("action = jab,hook".to_owned());
    let knowledge = learn(&profile("nearest = 1"), LOG).apply(&ban).unwrap().knowledge;
    assert_eq!(priced(&knowledge, "5,stand"), "(jab 0), (hook 10), (hook 10), back 25");
}

#[test]
fn votes_halve_with_each_halving_above_the_cheapest() {
    let odds = search(&learn(&profile("nearest = 4"), LOG), "5,stand").odds;
    // Costs of 0, 10, 10 and 25 give 1, 1/2, 1/2 and 3/16: in sixteenths, 16 + 8 + 8 + 3.
    let expected = [("back", 3.0 / 35.0), ("hook", 16.0 / 35.0), ("jab", 16.0 / 35.0)];
    assert_eq!(odds, expected.map(|(action, odds)| (action.to_owned(), odds)));
}

#[test]
fn a_replay_tells_when_a_nearest_level_goes_on_with_a_chain() {
    let text = profile("nearest = 1\nchain = true\n[[confidence]]\nnearest = 1\ncosts.x = 1");
    let (knowledge, rows) = (learn(&text, LOG), rows("x,pose,a\n6,stand,hook\n0,lean,jab\n9,stand,block"));
    let mut script = ScriptBuilder::new(knowledge.profile(), rows[0].columns()).unwrap();
    for row in &rows {
        script.push(row).unwrap();
    }
    let replay = Replay::new(&Index::new(&knowledge), &script.finish(), false);
    let answers: Vec<_> = replay.decisions.iter().map(|made| (made.likeliest(), made.by_chain)).collect();
    assert_eq!(answers, [(Some("hook"), false), (Some("hook"), true), (Some("block"), false)]);
}

#[test]
fn generalizing_takes_an_attribute_out_of_the_costs() {
    let edit = Edit::Generalize { drop: vec!["x".to_owned()] };
    let knowledge = learn(&profile("nearest = 1"), LOG).apply(&edit).unwrap().knowledge;
    assert_eq!(priced(&knowledge, "0,lean"), "back 0");
}

#[test]
fn faulty_levels_are_named() {
    for (level, expected) in [
        ("", "line 3: `nearest` is missing"),
        ("nearest = 0", "line 5: `nearest` must be"),
        ("nearest = 2\nmin_count = 3", "line 6: `min_count` cannot be more than `nearest`"),
        ("nearest = 2\nwithin = 50001", "line 6: `within` must be"),
        ("nearest = 2\nhalving = 0", "line 6: `halving` must be"),
        ("nearest = 2\nabstraction = 0", "line 6: `abstraction` cannot be given at a nearest level"),
        ("nearest = 2\nwait = 1", "line 5: a level that waits has no `nearest`"),
    ] {
        let error = Profile::parse(&profile(level)).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
    for (cost, expected) in [
        ("poes = 25", "line 4: there is no attribute `poes`; did you mean `pose`?"),
        ("pose = 2.5", "line 4: `pose` must be"),
        ("pose = -1", "line 4: `pose` must be"),
        ("pose = 10001", "line 4: `pose` must be"),
    ] {
        let error =
            Profile::parse(&profile("nearest = 1").replace("pose = 25", cost)).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}
