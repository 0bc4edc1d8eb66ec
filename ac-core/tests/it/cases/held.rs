//! Held controls: every frame a step, and steady choice.

use ac_core::{Agent, Answer, Edit, Index, Knowledge, Profile, Row};

use super::{act, learn, rows, story};

fn profile(steadiness: f64) -> String {
    format!(
        "recording = {{ action = 'a', every_frame = true, committed = ['punch'] }}
        play.steadiness = {steadiness}
        attribute = [{{ name = 'x' }}]
        confidence = [{{ nearest = 1, costs.x = 1 }}]"
    )
}

/// Where `x` is 0 the odds are 60% left, 30% right and 10% up. Where it is 1 there is only down.
fn knowledge(steadiness: f64) -> Knowledge {
    let log = ["x,a", &"\n0,left".repeat(6), &"\n0,right".repeat(3), "\n0,up\n1,down"].concat();
    learn(&profile(steadiness), &log)
}

fn row(x: u32) -> Row {
    rows(&format!("x,a\n{x},")).remove(0)
}

/// The game's documented loop.
fn play(agent: &mut Agent, index: &Index, x: u32, frames: usize) -> Vec<String> {
    let (mut row, mut done) = (row(x), Vec::new());
    for _ in 0..frames {
        let action = act(agent, index, &row);
        row.set_text(1, &action);
        agent.report(index, &row).unwrap();
        done.push(action);
    }
    done
}

fn start(steadiness: f64) -> (Agent, Index) {
    let index = Index::new(&knowledge(steadiness));
    (Agent::new(&index, row(0).columns(), 5).unwrap(), index)
}

#[test]
fn every_frame_is_a_step_but_a_committed_move_keeps_its_duration() {
    let knowledge = learn(&profile(2.0), "x,a\n1,left\n2,left\n3,punch\n4,punch\n5,punch\n6,left");
    assert_eq!(story(&knowledge), "1:left×1 2:left×1 3:punch×3 6:left×1");
    let index = Index::new(&knowledge);
    let answer = Agent::new(&index, row(3).columns(), 1).unwrap().decide(&index, &row(3)).unwrap();
    assert!(matches!(answer, Answer::Act { action: "punch", duration: 3, .. }));
}

#[test]
fn steady_choice_follows_the_odds_over_time() {
    for steadiness in [0.05, 2.0, 10.0] {
        let (mut agent, index) = start(steadiness);
        let done = play(&mut agent, &index, 0, 10_000);
        for (action, due) in [("left", 6000), ("right", 3000), ("up", 1000)] {
            let frames = done.iter().filter(|done| *done == action).count();
            assert!(frames.abs_diff(due) < 100, "{action} for {frames} frames at {steadiness}");
        }
    }
}

#[test]
fn more_steadiness_holds_an_action_longer() {
    let holds = [0.05, 2.0, 10.0].map(|steadiness| {
        let (mut agent, index) = start(steadiness);
        10_000.0 / play(&mut agent, &index, 0, 10_000).chunk_by(|a, b| a == b).count() as f64
    });
    assert!(holds[1] > 2.0 * holds[0] && holds[2] > 2.0 * holds[1], "{holds:?}");
}

#[test]
fn fading_takes_from_the_actions_that_are_barely_possible() {
    let rare_frames = [0.0, 0.3, 1.0].map(|fading| {
        let text = format!("play.fading = {fading}\n{}", profile(2.0));
        let index = Index::new(&knowledge(2.0).with_profile(Profile::parse(&text).unwrap()).unwrap());
        let done = play(&mut Agent::new(&index, row(0).columns(), 5).unwrap(), &index, 0, 10_000);
        assert!(done.iter().any(|action| action == "right"));
        done.iter().filter(|action| *action == "up").count()
    });
    assert!(rare_frames[0] > rare_frames[1] + 100 && rare_frames[1] >= rare_frames[2], "{rare_frames:?}");
}

#[test]
fn with_no_steadiness_every_frame_is_a_plain_draw() {
    let (mut agent, index) = start(0.0);
    let hold = 10_000.0 / play(&mut agent, &index, 0, 10_000).chunk_by(|a, b| a == b).count() as f64;
    assert!((hold - 1.0 / (1.0 - 0.36 - 0.09 - 0.01)).abs() < 0.1, "{hold}");
}

#[test]
fn an_action_that_has_no_odds_is_let_go_at_once() {
    let (mut agent, index) = start(1000.0);
    let held = play(&mut agent, &index, 0, 5).remove(4);
    assert_eq!(play(&mut agent.clone(), &index, 0, 1), [held.as_str()]);
    assert_eq!(play(&mut agent.clone(), &index, 1, 1), ["down"]);

    let banned = index.knowledge().apply(&Edit::Ban(format!("action = {held}"))).unwrap().knowledge;
    assert!(!play(&mut agent.clone(), &Index::new(&banned), 0, 3000).contains(&held));
    agent.set_legal(["left", "right", "up"].into_iter().filter(|action| *action != held));
    assert!(!play(&mut agent, &index, 0, 3000).contains(&held));
}

#[test]
fn committed_moves_are_drawn_by_their_odds_however_steady_the_agent_is() {
    let index = Index::new(&learn(&profile(1000.0), "x,a\n0,left\n0,left\n0,left\n0,punch"));
    let done = play(&mut Agent::new(&index, row(0).columns(), 5).unwrap(), &index, 0, 4000);
    assert!(done.iter().filter(|done| *done == "punch").count().abs_diff(1000) < 100);
}

#[test]
fn faulty_settings_are_named() {
    for (right, wrong, expected) in [
        ("every_frame = true", "every_frame = false", "line 1: `committed` needs every_frame = true"),
        ("action = 'a'", "action = 'a', rows = 'decisions'", "line 1: `every_frame` needs rows = \"frames\""),
        ("steadiness = 2", "steadiness = -1", "line 2: `steadiness` must be from 0 to 1000"),
        ("steadiness = 2", "fading = 2", "line 2: `fading` must be from 0 to 1"),
        ("steadiness", "steadyness", "line 2: unknown key `steadyness`; did you mean `steadiness`?"),
    ] {
        assert_eq!(Profile::parse(&profile(2.0).replace(right, wrong)).unwrap_err().to_string(), expected);
    }
}

#[test]
fn a_committed_name_that_has_no_effect_is_warned_of() {
    let warnings = |committed: &str, axis: &str| {
        let profile = format!(
            "recording = {{ action = 'a', every_frame = true, committed = [{committed}] }}
            attribute = [{{ name = 'x' }}]\n{axis}"
        );
        let warnings = learn(&profile, "x,a,steer\n1,walk,0\n2,punch,-1\n3,punch,1").misspellings();
        warnings.join("\n").replace("the profile's `committed`: ", "")
    };
    assert_eq!(warnings("'punch'", ""), "");
    assert_eq!(warnings("'pnuch'", ""), "no step has `pnuch` as its action; did you mean `punch`?");
    assert_eq!(warnings("'punch', 'kick', 'throw'", ""), "no step's action matches `kick` and `throw`");

    let axis = "axis = [{ name = 'steer', cuts = [0], labels = ['low', 'high'] }]";
    let bare = "`punch` has no effect where an axis is part of the action's name; write";
    assert_eq!(warnings("'punch'", axis), format!(r#"{bare} "punch+steer_high", "punch+steer_low""#));
    assert_eq!(warnings("'punch', 'punch+steer_low'", axis), format!(r#"{bare} "punch+steer_high""#));
    assert_eq!(warnings("'punch', 'punch+steer_low', 'punch+steer_high'", axis), "");
    assert_eq!(warnings("'pnuch'", axis), "no step has `pnuch` as its action; did you mean `punch`?");
}
