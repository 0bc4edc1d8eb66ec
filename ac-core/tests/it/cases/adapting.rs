//! Adaptation, axes that are relative to a column, angles, and leaving loops.

use ac_core::import::{self, Log};
use ac_core::{
    Agent, Answer, Columns, Edit, Index, Knowledge, Live, LiveSettings, Profile, Progress, Recorder, Replay,
    Row, Snapshot, Undo, diagnosis, retrain,
};

use super::{act, learn, rows};
use crate::tests::dice::Dice;

/// The level prices `x` alone, so only the network can tell that the trainer goes by `wind` too.
const SAILING: &str = "
    recording = { action = 'move', rows = 'decisions', parameters = ['power', 'target'] }
    attribute = [{ name = 'x', bins = 40, range = [-1, 1] }, { name = 'wind', bins = 40, range = [-1, 1] }]
    confidence = [{ nearest = 32, halving = 20, adapt = 1, costs = { x = 10 } }]";

fn sailing(name: &str, seed: u64) -> Log {
    let (mut dice, mut text) = (Dice::new(seed), "x,wind,move,power,target\n".to_owned());
    for _ in 0..1200 {
        let (x, wind) = (dice.signed(), dice.signed());
        let side = if wind + 0.3 * dice.signed() > 0.0 { "port" } else { "starboard" };
        text += &format!("{x:.3},{wind:.3},{side},{:.3},{}\n", 5.0 * wind + x, (3.0 * wind).round());
    }
    Log::memory(name, text.into_bytes())
}

fn learned(profile: &str, logs: &[Log]) -> Knowledge {
    import::learn(logs, &Profile::parse(profile).unwrap(), None, &Progress::default()).unwrap().knowledge
}

fn at(x: f64, wind: f64) -> Row {
    rows(&format!("x,wind,move,power,target\n{x},{wind},,,")).remove(0)
}

fn odds(index: &Index, row: &Row, action: &str) -> f64 {
    let trace = Agent::new(index, row.columns(), 1).unwrap().trace(index, row).unwrap();
    trace.winning().unwrap().odds.iter().find(|(name, _)| name == action).map_or(0.0, |(_, odds)| *odds)
}

fn edited(knowledge: &Knowledge, edits: &str) -> Index {
    Index::new(&knowledge.apply_all(&Edit::parse_all(edits).unwrap()).unwrap().pop().unwrap().knowledge)
}

#[test]
fn odds_and_parameters_follow_what_the_level_does_not_price() {
    let (logs, row) = ([sailing("a.csv", 1)], at(0.2, 0.8));
    let plain = Index::new(&learned(&SAILING.replace("adapt = 1,", ""), &logs));
    assert!((0.25..0.75).contains(&odds(&plain, &row, "port")));
    let index = Index::new(&learned(SAILING, &logs));
    assert!(odds(&index, &row, "port") > 0.97);

    let mut agent = Agent::new(&index, row.columns(), 1).unwrap();
    let text = agent.explain(&index, &row).unwrap();
    assert!(
        text.contains("Adapting raised port from") && text.contains("because wind is 0.8..0.85"),
        "{text}"
    );
    for _ in 0..20 {
        agent.decide(&index, &row).unwrap();
        assert!((agent.parameter("power").unwrap() - 4.2).abs() < 0.5);
        // Whole numbers may be names, so they stay as they were recorded.
        assert_eq!(agent.parameter("target").unwrap().fract(), 0.0);
    }
}

#[test]
fn an_attribute_with_a_cost_of_0_is_kept_from_the_network() {
    let knowledge = learned(SAILING, &[sailing("a.csv", 1)]);
    let blind =
        knowledge.with_profile(Profile::parse(&SAILING.replace("x = 10", "x = 10, wind = 0")).unwrap());
    let index = Index::new(&blind.unwrap());
    assert_eq!(odds(&index, &at(0.2, 0.8), "port"), odds(&index, &at(0.2, -0.8), "port"));
}

#[test]
fn edits_act_at_once_and_leave_the_network_alone() {
    let (knowledge, row) = (learned(SAILING, &[sailing("a.csv", 1)]), at(0.2, 0.02));
    let before = odds(&Index::new(&knowledge), &row, "port");
    assert!((0.3..0.8).contains(&before), "{before}");
    for edit in ["ban = 'action = port'", "remove = 'action = port and x >= 0'"] {
        assert_eq!(odds(&edited(&knowledge, &format!("[[edit]]\n{edit}")), &at(0.2, 0.9), "port"), 0.0);
    }
    let lighter = edited(&knowledge, "[[edit]]\nreweight = 'action = port'\nby = 0.1");
    assert!(odds(&lighter, &row, "port") < 0.6 * before, "{}", odds(&lighter, &row, "port"));
    assert_eq!(lighter.knowledge().network, knowledge.network);
    assert_eq!(Undo::between(&knowledge, lighter.knowledge()).revert(lighter.knowledge()), knowledge);

    let authored = "[[edit]]\nadd = [{ action = 'starboard', duration = 1, situation = { x = 0.2 } }]";
    assert!(odds(&edited(&knowledge, authored), &at(0.2, 0.9), "starboard") >= 0.5);
    let general = edited(&knowledge, "[[edit]]\ngeneralize = { drop = ['wind'] }");
    assert_eq!(odds(&general, &at(0.2, 0.9), "port"), odds(&general, &at(0.2, -0.9), "port"));
}

#[test]
fn a_blend_and_live_learning_act_at_once() {
    let contrary = Log::memory(
        "b.csv",
        format!("x,wind,move,power,target\n{}", "0.2,0.9,anchor,0,0\n".repeat(40)).into_bytes(),
    );
    let sailor = learned(SAILING, &[sailing("a.csv", 1)]);
    let both = retrain::add(&sailor, &[contrary], Some("anchorite"), &Progress::default()).unwrap().knowledge;
    assert_eq!(odds(&edited(&both, "[[edit]]\nblend = { anchorite = 1 }"), &at(-0.5, -0.5), "anchor"), 1.0);

    let mut row = at(0.2, 0.9);
    for action in ["starboard", "anchor"] {
        let mut live = Live::new(&sailor, row.columns(), LiveSettings::default()).unwrap();
        assert!(odds(live.index(), &row, action) < 0.03);
        row.set_text(2, action);
        (0..200).for_each(|_| live.observe(&row).unwrap());
        assert!(odds(live.index(), &row, action) > 0.2, "{action}: {}", odds(live.index(), &row, action));
        live.reward(&Agent::new(live.index(), row.columns(), 1).unwrap(), 1.0);
        live.edit(&Edit::Ban("x < -0.9".to_owned())).unwrap();
        assert_eq!(live.knowledge().network, sailor.network);
    }
}

#[test]
fn every_route_fits_the_same_network_and_every_file_keeps_it() {
    let (logs, progress) = ([sailing("a.csv", 1), sailing("b.csv", 2)], Progress::default());
    let removal = Edit::Remove("x >= 0.5".to_owned());
    let whole = learned(SAILING, &logs).apply(&removal).unwrap().knowledge;
    let [first, second] =
        [0, 1].map(|log| learned(SAILING, &logs[log..=log]).apply(&removal).unwrap().knowledge);
    let added = retrain::add(&second, &logs[..1], None, &progress).unwrap().knowledge;
    let names = ["a".to_owned(), "b".to_owned()];
    let merged = retrain::merge(&[first, second], &names, None, |_, _| Ok(Vec::new()), &progress).unwrap();
    let plain = learned(&SAILING.replace("adapt = 1,", ""), &logs).apply(&removal).unwrap().knowledge;
    let relearned = retrain::relearn(&plain, &[], whole.profile(), &progress).unwrap().knowledge;
    assert!(whole.network.is_some() && plain.network.is_none());
    for other in [added, merged.knowledge, relearned, plain.with_profile(whole.profile().clone()).unwrap()] {
        assert_eq!(other.network, whole.network);
    }
    for saved in [whole.clone(), whole.shipped().unwrap()] {
        let loaded = Index::new(&Knowledge::from_bytes(&saved.to_bytes()).unwrap());
        assert_eq!(odds(&loaded, &at(0.3, 0.1), "port"), odds(&Index::new(&whole), &at(0.3, 0.1), "port"));
    }
}

#[test]
fn learned_play_is_judged_by_networks_that_have_not_seen_it() {
    let names = Vec::from_iter((0..30).map(|number| format!("a{number}")));
    let attributes = names.iter().map(|name| format!("{{ name = '{name}', bins = 20, range = [-1, 1] }}"));
    let profile = format!(
        "recording = {{ action = 'move', rows = 'decisions' }}\nattribute = [{}]
         confidence = [{{ nearest = 64, adapt = 1, costs = {{ a0 = 1 }} }}]",
        Vec::from_iter(attributes).join(", ")
    );
    let noise = |seed: u64| {
        let (mut dice, mut text) = (Dice::new(seed), format!("{},move\n", names.join(",")));
        for _ in 0..400 {
            names.iter().for_each(|_| text += &format!("{:.2},", dice.signed()));
            text += if dice.signed() > 0.0 { "heads\n" } else { "tails\n" };
        }
        Log::memory(format!("{seed}.csv"), text.into_bytes())
    };
    for logs in [vec![noise(1)], vec![noise(1), noise(2)]] {
        let index = Index::new(&learned(&profile, &logs));
        let script = crate::tests::script_of(&logs[0], index.knowledge().profile()).unwrap().0;
        let [fair, flattered] =
            [false, true].map(|own| Replay::new(&index, &script, own).score().agreement());
        assert!(fair < 0.58 && flattered > 0.8, "{fair} and {flattered}");
    }
}

#[test]
fn a_relative_axis_is_stored_as_the_difference_and_answered_as_the_place() {
    let profile = "recording = { rows = 'decisions' }
        axis = [{ name = 'aim', relative_to = 'x', cuts = [0], labels = ['back', 'on'] }]
        attribute = [{ name = 'goal' }]
        confidence = [{ abstraction = 0 }]";
    let knowledge = learn(profile, "x,goal,aim\n100,west,90\n200,east,207");
    let steps =
        Vec::from_iter(knowledge.steps().map(|step| (step.action(), step.parameters().next().unwrap().1)));
    assert_eq!(steps, [("aim_back", -10.0), ("aim_on", 7.0)]);
    let (index, asked) = (Index::new(&knowledge), rows("x,goal,aim\n500,west,\n,west,"));
    let mut agent = Agent::new(&index, asked[0].columns(), 1).unwrap();
    for (row, aim) in asked.iter().zip([Some(490.0), None]) {
        assert_eq!((act(&mut agent, &index, row).as_str(), agent.parameter("aim")), ("aim_back", aim));
    }
}

#[test]
fn an_angles_change_goes_the_shorter_way_round() {
    let profile = "recording = { action = 'move', rows = 'decisions' }
        attribute = [{ name = 'spin', from = 'angle', change = 1, turn = 360 }]";
    let knowledge = learn(profile, "angle,move\n350,a\n5,a\n355,a\n340,a");
    let spins = Vec::from_iter(knowledge.steps().map(|step| step.situation().value(0)));
    assert_eq!(spins, ["missing", "15", "-10", "-15"]);
}

#[test]
fn the_new_keys_are_checked() {
    let level = "recording.action = 'move'\nconfidence = [{ nearest = 1, costs = {}, ";
    for (text, cause) in [
        (format!("{level}adapt = 1.5 }}]"), "from 0 to 1"),
        (format!("{level}adapt = nan }}]"), "`adapt`"),
        ("recording.action = 'move'\nplay.patience = 0".to_owned(), "`patience`"),
        ("recording.action = 'move'\nattribute = [{ name = 'a', turn = 360 }]".to_owned(), "needs `change`"),
        (
            "recording = {}\naxis = [{ name = 'a', cuts = [0], relative_to = 'A' }]".to_owned(),
            "the game's state",
        ),
    ] {
        let error = Profile::parse(&text).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

/// The one nearest step pushes at the door, which gets nowhere. One bin away, the trainer went round.
const DOOR: &str = "recording = { action = 'move', rows = 'decisions' }
    attribute = [{ name = 'x', bins = 1000, range = [0, 1000] }]
    confidence = [{ nearest = 1, costs = { x = 1 } }]";

/// An agent's answers at a door that stays shut, and its recording. A new agent takes over halfway.
fn at_the_door(index: &Index) -> (Vec<String>, Log) {
    let mut row = Row::new(&Columns::new(["x", "move"]));
    let mut agent = Agent::new(index, row.columns(), 3).unwrap();
    let (mut recorder, mut answers) = (Recorder::new(Vec::new(), row.columns()).unwrap(), Vec::new());
    row.set_number(0, 5.0);
    for request in 0..60 {
        if request == 15 {
            let bytes = agent.snapshot().to_bytes();
            agent = Agent::new(index, row.columns(), 0).unwrap();
            agent.restore(&Snapshot::from_bytes(&bytes).unwrap()).unwrap();
        }
        let Answer::Act { action, .. } = agent.decide(index, &row).unwrap() else { panic!("no answer") };
        row.set_text(1, action);
        agent.report(index, &row).unwrap();
        recorder.write_marked(&row, &agent).unwrap();
        answers.push(action.to_owned());
    }
    (answers, Log::memory("door.csv", recorder.finish().unwrap()))
}

#[test]
fn an_agent_that_has_run_out_of_patience_tries_what_else_was_done_there() {
    let (table, impatient) = ("x,move\n5,push\n6,go round", format!("{DOOR}\nplay.patience = 20"));
    let index = Index::new(&learn(DOOR, table));
    let (answers, log) = at_the_door(&index);
    assert!(answers.iter().all(|answer| answer == "push"));
    let replay =
        Replay::new(&index, &crate::tests::script_of(&log, index.knowledge().profile()).unwrap().0, false);
    let complaints = diagnosis::Diagnosis::of(index.knowledge(), &[&replay], None).complaints;
    let loops = complaints.iter().find(|it| it.kind == diagnosis::ComplaintKind::Loops).unwrap();
    assert!(loops.troubling && loops.figure.contains("59 decisions, up to row 59"), "{}", loops.figure);
    assert_eq!(loops.remedies[0].label, "Set the patience to 16");

    let index = Index::new(&learn(&impatient, table));
    let (answers, log) = at_the_door(&index);
    let first = answers.iter().position(|answer| answer == "go round").unwrap();
    assert!((21..30).contains(&first), "{first}");
    let replay =
        Replay::new(&index, &crate::tests::script_of(&log, index.knowledge().profile()).unwrap().0, false);
    assert!(replay.decisions.iter().map(|it| it.drawn.as_ref().unwrap()).eq(&answers));
    let sentence = ac_core::why::Explanation::sentence_at(&replay, first);
    assert!(sentence.contains("An attempt to leave a loop passed over 1 step"), "{sentence}");

    // A guard who only ever stood here goes on standing.
    let standing = format!("x,move\n{}900,shoot", "5,push\n".repeat(400));
    assert!(at_the_door(&Index::new(&learn(&impatient, &standing))).0.iter().all(|answer| answer == "push"));
}
