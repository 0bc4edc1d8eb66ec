//! Worked cases of an agent in a game: forgetting, rewards and recording.

use ac_core::{
    Agent, Answer, Columns, Edit, Index, Knowledge, Live, LiveSettings, Profile, Recorder, Replay, Row,
    Verdict, import::Log,
};

use super::learn;

const PROFILE: &str = "recording = { action = 'move', rows = 'decisions' }
    attribute = [{ name = 'x' }]
    confidence = [{ abstraction = 0 }]";

fn row(x: u32, action: &str) -> Row {
    let mut row = Row::new(&Columns::new(["x", "move"]));
    row.set_number(0, x.into());
    row.set_text(1, action);
    row
}

fn live(knowledge: &Knowledge, change: impl FnOnce(&mut LiveSettings)) -> Live {
    let mut settings = LiveSettings::default();
    change(&mut settings);
    Live::new(knowledge, row(0, "").columns(), settings).unwrap()
}

fn observe(live: &mut Live, steps: &[(u32, &str)]) {
    steps.iter().for_each(|&(x, action)| live.observe(&row(x, action)).unwrap());
    live.end_take();
}

/// An agent that has just done these.
fn after(live: &Live, steps: &[(u32, &str)]) -> Agent {
    let mut agent = Agent::new(live.index(), row(0, "").columns(), 1).unwrap();
    steps.iter().for_each(|&(x, action)| agent.report(live.index(), &row(x, action)).unwrap());
    agent
}

fn weights(live: &Live) -> Vec<f64> {
    live.knowledge().steps().map(|step| step.weight).collect()
}

#[test]
fn a_reward_reaches_back_and_fades() {
    let mut live = live(&learn(PROFILE, "x,move\n1,a\n2,b\n3,c\n4,d"), |settings| {
        (settings.rewarding.reach, settings.rewarding.rate) = (3, 1.0);
    });
    assert_eq!(live.reward(&after(&live, &[(1, "a"), (2, "b"), (3, "c"), (4, "d")]), 1.0), 3);
    assert_eq!(weights(&live), [1.0, 1.25, 1.5, 2.0]);
}

#[test]
fn resetting_undoes_a_reward_from_before_an_edit() {
    let mut live = live(&learn(PROFILE, "x,move\n1,a"), |_| {});
    live.reward(&after(&live, &[(1, "a")]), 1.0);
    live.edit(&Edit::Reweight { selector: "action = a".into(), by: 2.0 }).unwrap();
    assert_eq!(weights(&live), [2.5]);
    live.reset();
    assert_eq!(weights(&live), [2.0]);
}

#[test]
fn forgetting_a_step_leaves_the_rewards_of_an_earlier_game_alone() {
    let mut yesterday = live(&Knowledge::empty(&Profile::parse(PROFILE).unwrap()), |_| {});
    observe(&mut yesterday, &[(1, "a")]);
    let mut today = live(&yesterday.knowledge(), |settings| settings.window = Some(0.0));
    today.reward(&after(&today, &[(1, "a")]), 1.0);
    observe(&mut today, &[(2, "b"), (3, "c")]);
    today.reset();
    assert_eq!(weights(&today), [1.0]);
}

#[test]
fn a_reward_misses_steps_that_only_stand_where_the_used_ones_stood() {
    let [mut one, mut other] =
        [(); 2].map(|()| live(&Knowledge::empty(&Profile::parse(PROFILE).unwrap()), |_| {}));
    observe(&mut one, &[(1, "a")]);
    observe(&mut other, &[(2, "b")]);
    let agent = after(&one, &[(1, "a")]);
    assert_eq!((other.reward(&agent, 1.0), one.reward(&agent, 1.0)), (0, 1));
}

#[test]
fn nothing_is_forgotten_while_frozen() {
    let mut live = live(&Knowledge::empty(&Profile::parse(PROFILE).unwrap()), |_| {});
    observe(&mut live, &[(1, "a"), (2, "b"), (3, "c")]);
    live.freeze(true);
    live.set_window(Some(0.0)).unwrap();
    assert_eq!(live.live_steps(), 3);
    live.freeze(false);
    assert_eq!(live.live_steps(), 1);
}

#[test]
fn authored_steps_and_bans_outlive_the_window() {
    let mut live =
        live(&Knowledge::empty(&Profile::parse(PROFILE).unwrap()), |settings| settings.window = Some(1.0));
    let edits = "[[edit]]\nban = 'action = b'\n[[edit]]\nname = 'opening'\ntrainer = 'designer'\nadd = [{ situation = { x = 9 }, action = 'z' }]";
    live.edit_all(&Edit::parse_all(edits).unwrap()).unwrap();
    observe(&mut live, &[(1, "a"), (1, "a"), (1, "a"), (2, "b"), (3, "c")]);
    assert_eq!((live.knowledge().actions(), live.knowledge().bans().len()), (vec!["b", "c", "z"], 1));
}

#[test]
fn edits_that_fail_leave_the_take_running() {
    let mut live = live(&Knowledge::empty(&Profile::parse(PROFILE).unwrap()), |_| {});
    live.observe(&row(1, "a")).unwrap();
    let edits = [Edit::Generalize { drop: vec!["x".into()] }, Edit::Remove("y = 1".into())];
    assert_eq!(live.edit_all(&edits).unwrap_err().place.as_deref().map(|place| &place[..6]), Some("edit 2"));
    assert_eq!(live.live_steps(), 0);
}

fn replayed(index: &Index, recorder: Recorder<Vec<u8>>) -> Vec<Option<String>> {
    let log = Log::memory("match.csv", recorder.finish().unwrap());
    let script = crate::tests::script_of(&log, index.knowledge().profile()).unwrap().0;
    Replay::new(index, &script, true).decisions.iter().map(|decision| decision.drawn.clone()).collect()
}

#[test]
fn verdicts_tell_recordings_of_one_name_apart() {
    let parts = ["x,move\n1,a", "x,move\n1,b"].map(|table| learn(PROFILE, table));
    let (index, row) = (Index::new(&Knowledge::merge(&parts, None).unwrap().knowledge), row(1, "b"));
    let mut agent = Agent::new(&index, row.columns(), 1).unwrap();
    agent.add_filter("no a", Verdict::Reject, |_, step| step.action() == "a").unwrap();
    let mut recorder = Recorder::new(Vec::new(), row.columns()).unwrap();
    agent.decide(&index, &row).unwrap();
    agent.report(&index, &row).unwrap();
    recorder.write_marked(&row, &agent).unwrap();
    assert_eq!(replayed(&index, recorder), [Some("b".to_owned())]);
}

#[test]
fn an_interrupted_step_counts_with_its_real_duration_in_play_and_in_replay() {
    let profile = "recording = { action = 'move', rows = 'decisions', duration = 'held' }
        attribute = [{ name = 'last', previous = 'duration', cuts = [5] }]
        confidence = [{ abstraction = 0 }]";
    let index = Index::new(&learn(profile, "held,move\n9,start\n2,after_long\n1,after_short"));
    let mut row = Row::new(&Columns::new(["held", "move"]));
    let mut agent = Agent::new(&index, row.columns(), 1).unwrap();
    let mut recorder = Recorder::new(Vec::new(), row.columns()).unwrap();
    for expected in ["start", "after_short"] {
        let Answer::Act { action, duration, .. } = agent.decide(&index, &row).unwrap() else {
            panic!("no answer")
        };
        assert_eq!(action, expected);
        row.set_text(1, action);
        row.set_number(0, duration.into());
        agent.report(&index, &row).unwrap();
        agent.interrupt_after(1);
        row.set_number(0, 1.0);
        recorder.write_marked(&row, &agent).unwrap();
    }
    assert_eq!(replayed(&index, recorder), ["start", "after_short"].map(|action| Some(action.to_owned())));
}

#[test]
fn a_recording_that_is_never_finished_lacks_under_sixty_rows() {
    let (folder, row) = (tempfile::tempdir().unwrap(), row(1, "a"));
    let path = folder.path().join("crash.csv");
    assert!(Recorder::create(&path, &Columns::new(["ac_level"])).is_err() && !path.exists());
    let mut recorder = Recorder::create(&path, row.columns()).unwrap();
    for written in 1..=130 {
        recorder.write(&row).unwrap();
        let (script, warnings) =
            crate::tests::script_of(&Log::file(&path), &Profile::parse(PROFILE).unwrap()).unwrap();
        assert!(script.rows > 0 && written - script.rows < 60 && warnings.is_empty(), "after {written} rows");
    }
}
