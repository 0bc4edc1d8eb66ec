//! A reaction time, and mistakes.

use ac_core::{Agent, Difficulty, Fate, Index, Profile};

use super::{act, learn, rows};

/// Each `x` has an action of its own, so an answer tells which row the agent saw.
const COUNT: &str = "round,x,a\n1,1,a\n1,2,b\n1,3,c\n1,4,d\n1,5,e\n2,6,f\n2,7,g\n2,8,h";

fn start(recording: &str, rest: &str, log: &str) -> (Agent, Index) {
    let profile = format!("recording = {{ action = 'a', take = 'round', {recording} }}\n{rest}");
    let index = Index::new(&learn(&profile, log));
    (Agent::new(&index, rows(log)[0].columns(), 3).unwrap(), index)
}

/// Its answer on each row, after which it is told that it did as the log says.
fn answers(agent: &mut Agent, index: &Index, log: &str) -> String {
    let mut answers = String::new();
    for row in rows(log) {
        answers += &act(agent, index, &row);
        agent.report(index, &row).unwrap();
    }
    answers
}

#[test]
fn an_agent_sees_the_game_as_it_was_but_never_before_its_take() {
    let rest = "attribute = [{ name = 'x' }]\nconfidence = [{ abstraction = 0 }]\nplay.reaction = 2";
    let (mut agent, index) = start("rows = 'frames'", rest, COUNT);
    assert_eq!(answers(&mut agent, &index, COUNT), "aaabcfff");
    agent.set_difficulty(Some(Difficulty::new(1, 0.0).unwrap()));
    assert_eq!(answers(&mut agent, &index, COUNT), "aabcdffg");
    agent.set_difficulty(Some(Difficulty::default()));
    assert_eq!(answers(&mut agent, &index, COUNT), "abcdefgh");
    agent.set_difficulty(None);
    assert_eq!(agent.difficulty().reaction(), 2);
}

#[test]
fn it_knows_at_once_what_it_has_done_itself() {
    let rest = "attribute = [{ name = 'last', previous = 'action' }]
        confidence = [{ abstraction = 0 }]
        play.reaction = 2";
    let log = "round,a\n1,a\n1,b\n1,c\n1,d";
    let (mut agent, index) = start("rows = 'frames'", rest, log);
    assert_eq!(answers(&mut agent, &index, log), "abcd");
}

/// At 1 the trainer mostly did `a`, at 2 only `a`, and `z` only far from both.
const HABIT: &str = "round,x,a\n1,1,a\n1,1,a\n1,1,a\n1,1,b\n1,2,a\n1,9,z";

fn erring(recording: &str, level: &str, mistakes: f64) -> (Agent, Index) {
    let rest = format!(
        "attribute = [{{ name = 'x', bins = 10, range = [0, 10], near = 1 }}]
        confidence = [{level}]
        play.mistakes = {mistakes}"
    );
    start(recording, &rest, HABIT)
}

fn at(x: u32, frames: usize) -> String {
    format!("round,x,a{}", format!("\n1,{x},a").repeat(frames))
}

#[test]
fn a_mistake_is_the_trainers_next_best_choice_and_comes_at_its_rate() {
    for level in ["{ abstraction = 0 }, { abstraction = 0, dynamic = true }", "{ nearest = 1, costs.x = 1 }"]
    {
        let (mut agent, index) = erring("rows = 'decisions'", level, 0.25);
        let answers = answers(&mut agent, &index, &at(2, 4000));
        assert!(answers.matches('b').count().abs_diff(1000) < 100 && !answers.contains('z'), "{level}");
    }
}

#[test]
fn with_nothing_else_to_do_it_makes_no_mistake() {
    let (mut agent, index) = erring("rows = 'decisions'", "{ abstraction = 0 }", 1.0);
    assert_eq!(answers(&mut agent, &index, &at(2, 3)), "aaa");
    assert_eq!(answers(&mut agent, &index, &at(1, 3)), "bbb");
    agent.set_legal(["a", "z"]);
    assert_eq!(answers(&mut agent, &index, &at(1, 3)), "aaa");
}

#[test]
fn a_trace_says_what_a_mistake_passed_over() {
    let (agent, index) = erring("rows = 'decisions'", "{ abstraction = 0 }", 1.0);
    let trace = agent.trace(&index, &rows(&at(1, 1))[0]).unwrap();
    let fates: Vec<Fate> = trace.levels[0].candidates.iter().map(|candidate| candidate.fate).collect();
    assert_eq!(fates, [Fate::Avoided, Fate::Avoided, Fate::Avoided, Fate::Kept]);
    assert_eq!(trace.avoided.as_deref(), Some("a"));
    assert_eq!(agent.trace(&index, &rows(&at(2, 1))[0]).unwrap().avoided, None);
}

#[test]
fn with_held_controls_a_mistake_is_a_lapse_and_no_twitch() {
    let (mut agent, index) = erring("every_frame = true", "{ nearest = 1, costs.x = 1 }", 0.25);
    let answers = answers(&mut agent, &index, &at(2, 24_000));
    assert!(answers.matches('b').count().abs_diff(6000) < 700);
    assert!(answers.split('a').all(|lapse| lapse.len().is_multiple_of(12)));
}

#[test]
fn faulty_settings_are_named() {
    for (setting, expected) in [
        ("mistakes = 25", "line 3: `mistakes` must be from 0 to 1"),
        ("reaction = 0.2", "line 3: `reaction` must be"),
        ("reaction = 601", "line 3: `reaction` must be"),
    ] {
        let error = Profile::parse(&format!("recording.action = 'a'\n[play]\n{setting}")).unwrap_err();
        assert!(error.to_string().starts_with(expected), "{error}");
    }
}
