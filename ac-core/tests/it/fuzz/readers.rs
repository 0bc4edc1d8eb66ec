//! Each reader's seeds, and the use that is made of what it accepts.

use std::{io::Write, sync::LazyLock};

use ac_core::{
    Agent, Columns, Edit, Form, Graph, Index, Knowledge, Learner, Live, LiveSettings, Mode, Profile,
    Progress, Recorder, Replay, Result, Row, ScriptBuilder, Selector, Snapshot, Verdict, draft,
    import::{self, Log, Table},
};
use proptest::prelude::*;

use super::{fuzz, mutate};

const PROFILE: &str = include_str!("../../formats/1/profile.toml");
const EDITS: &str = include_str!("../../formats/1/edits.toml");
const LOG: &str = include_str!("../../formats/1/log.csv");
const EDITED: &[u8] = include_bytes!("../../formats/1/knowledge.ac");

/// Lines that the seed profile lacks.
const MORE_KEYS: &str = r#"buttons = ["menu", "self_x"]
duration = "clock"
state_after_action = true
delay = 2
player = "trainer"
players = ["red"]
swap = [["self_*", "opp_*"]]
delimiter = ";"
header = 2
missing = ["0"]
short_rows = "fill"
from = "atan2(opp_x, {self_x}) ^ -2 % max(clock, 1) / (round > 1)"
previous = "side"
back = 3
near = "observed"
near = 2
cuts = [0, 1]
chain = true
dynamic = true
min_count = 3"#;
const SELECTORS: [&str; 3] = [
    "action = jab,hook and side <= close and outcome.pose = stand and trainer != \"red 2\"",
    "tag != punch and now.side > left and last_duration = missing",
    "row >= 3 and time < 3.5 and duration != 1,2 and recording = log.csv",
];
const JSON_ROW: &str = r#"{"round": 1, "trainer": "red", "clock": 2.5e0, "menu": false, "self_x": 3, "opp_x": null,
 "pose": "l\u00e9an", "move": "jab", "more": {"list": [1, {"x": 2}]}}"#;

static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| rows_of(LOG.as_bytes(), &Form::default()).unwrap());
static KNOWLEDGE: LazyLock<Knowledge> =
    LazyLock::new(|| learn(LOG.as_bytes(), &Profile::parse(PROFILE).unwrap()).unwrap());

fn rows_of(bytes: &[u8], form: &Form) -> Result<Vec<Row>> {
    let table = Table::read(&Log::memory("log.csv", bytes), form)?;
    let mut row = Row::new(&table.columns);
    let next = |number| {
        table.fill(number, &mut row);
        row.clone()
    };
    Ok((0..table.rows).map(next).collect())
}

fn learn(bytes: &[u8], profile: &Profile) -> Result<Knowledge> {
    Ok(import::learn(&[Log::memory("log.csv", bytes)], profile, None, &Progress::default())?.knowledge)
}

/// Plays the rows, and returns the agent's recording.
fn play(agent: &mut Agent, index: &Index, rows: &[Row]) -> Result<Vec<u8>> {
    let mut recorder = Recorder::new(Vec::new(), ROWS[0].columns())?;
    for (number, row) in rows.iter().enumerate() {
        if number % 3 > 0 {
            agent.trace(index, row)?;
            agent.decide(index, row)?;
        }
        agent.report(index, row)?;
        recorder.write_marked(row, agent)?;
    }
    recorder.finish()
}

fn follow(index: &Index, rows: &[Row]) -> Result<()> {
    let Some(first) = rows.first() else { return Ok(()) };
    let mut script = ScriptBuilder::new(index.knowledge().profile(), first.columns())?;
    rows.iter().try_for_each(|row| script.push(row))?;
    let replay = Replay::new(index, &script.finish(), rows.len().is_multiple_of(2));
    (0..replay.decisions.len()).for_each(|moment| drop(replay.trace(moment)));
    Ok(())
}

fn learn_live(knowledge: &Knowledge) -> Result<()> {
    let settings = LiveSettings { window: Some(4.0), ..Default::default() };
    let mut live = Live::new(knowledge, ROWS[0].columns(), settings)?;
    let mut agent = Agent::new(live.index(), ROWS[0].columns(), 1)?;
    for row in &*ROWS {
        live.observe(row)?;
        agent.decide(live.index(), row)?;
        agent.report(live.index(), row)?;
        live.reward(&agent, 1.0);
    }
    assert_saves(&live.knowledge());
    Ok(())
}

fn assert_saves(knowledge: &Knowledge) {
    let bytes = knowledge.to_bytes();
    assert!(Knowledge::from_bytes(&bytes).unwrap().to_bytes() == bytes, "saving again gives other bytes");
}

/// Does what the tools and a game do with knowledge. They may refuse, since the rows may no longer fit.
fn exercise(knowledge: &Knowledge) {
    assert_saves(knowledge);
    let _ =
        (knowledge.trainers(), knowledge.edits(), knowledge.takes(), Graph::at_level(knowledge, 0).unwrap());
    let index = Index::new(knowledge);
    let _ = Agent::new(&index, ROWS[0].columns(), 1).and_then(|mut agent| play(&mut agent, &index, &ROWS));
    let _ = (follow(&index, &ROWS), learn_live(knowledge));
    if let Ok(merged) = Knowledge::merge(&[knowledge.clone(), KNOWLEDGE.clone()], Some(0)) {
        assert_saves(&merged.knowledge);
    }
}

fn read_knowledge(bytes: &[u8]) -> bool {
    let Ok(knowledge) = Knowledge::from_bytes(bytes) else { return false };
    exercise(&knowledge);
    for edit in Edit::parse_all(EDITS).unwrap() {
        let _ = knowledge.apply(&edit);
    }
    true
}

fn read_snapshot(bytes: &[u8]) -> bool {
    let Ok(snapshot) = Snapshot::from_bytes(bytes) else { return false };
    let mut live = Live::new(&KNOWLEDGE, ROWS[0].columns(), LiveSettings::default()).unwrap();
    let mut agent = Agent::new(live.index(), ROWS[0].columns(), 1).unwrap();
    [2, 3, 9].into_iter().all(|next| {
        let restored = agent.restore(&snapshot).is_ok();
        live.reward(&agent, 1.0);
        restored && play(&mut agent, live.index(), &ROWS[next..]).is_ok()
    })
}

fn read_recording(bytes: &[u8]) -> bool {
    let logs = [Log::memory("log.csv", bytes)];
    if let Ok(draft) = crate::tests::drafted(&logs, &draft::Settings::default(), &Progress::default()) {
        assert_saves(&learn(bytes, &draft.profile).expect("a draft learns its recording"));
    }
    let _ = rows_of(bytes, &Form::default()).and_then(|rows| follow(&Index::new(&KNOWLEDGE), &rows));
    learn(bytes, KNOWLEDGE.profile()).inspect(assert_saves).is_ok()
}

fn read_profile(bytes: &[u8]) -> bool {
    let Ok(profile) = Profile::parse(&String::from_utf8_lossy(bytes)) else { return false };
    exercise(&learn(LOG.as_bytes(), &profile).unwrap_or_else(|_| Knowledge::empty(&profile)));
    let _ = KNOWLEDGE.with_profile(profile).inspect(assert_saves);
    true
}

fn read_selector(bytes: &[u8]) -> bool {
    let (text, profile) = (String::from_utf8_lossy(bytes), KNOWLEDGE.profile());
    let Ok(selector) = Selector::parse_filter(&text, profile) else { return false };
    let again = Selector::parse_filter(&selector.to_string(), profile).unwrap();
    assert_eq!(
        (again.to_string(), KNOWLEDGE.select(&again)),
        (selector.to_string(), KNOWLEDGE.select(&selector))
    );
    exercise(&KNOWLEDGE.apply(&Edit::Ban(text.into_owned())).unwrap().knowledge);
    true
}

fn read_edits(bytes: &[u8]) -> bool {
    let Ok(edits) = Edit::parse_all(&String::from_utf8_lossy(bytes)) else { return false };
    let text = Edit::to_toml(&edits);
    assert_eq!(Edit::to_toml(&Edit::parse_all(&text).unwrap()), text);
    let apply = |knowledge: Knowledge, edit| knowledge.apply(edit).map_or(knowledge, |done| done.knowledge);
    exercise(&edits.iter().fold(KNOWLEDGE.clone(), apply));
    true
}

#[test]
fn knowledge_files() {
    let listed = KNOWLEDGE.apply_all(&Edit::parse_all(EDITS).unwrap()[..2]).unwrap().remove(1).knowledge;
    let seeds = [EDITED.to_vec(), KNOWLEDGE.to_bytes(), listed.to_bytes()];
    // The profile's text comes first, and has a test of its own.
    fuzz(mutate::binary(&seeds, PROFILE.len() - 100), read_knowledge);
}

#[test]
fn snapshots() {
    let index = Index::new(&KNOWLEDGE);
    let seeds = [0, 3, 6, ROWS.len()].map(|rows| {
        let mut agent = Agent::new(&index, ROWS[0].columns(), 1).unwrap();
        agent.set_mode(if rows == 3 { Mode::Heaviest } else { Mode::Draw });
        agent.set_legal(["jab", "right"]);
        play(&mut agent, &index, &ROWS[..rows]).unwrap();
        agent.decide(&index, &ROWS[rows % ROWS.len()]).unwrap();
        agent.snapshot().to_bytes()
    });
    fuzz(mutate::binary(&seeds, 0), read_snapshot);
}

#[test]
fn recordings() {
    let index = Index::new(&KNOWLEDGE);
    let mut agent = Agent::new(&index, ROWS[0].columns(), 1).unwrap();
    agent.set_legal(["jab", "right"]);
    agent.add_filter("long", Verdict::Weak, |_, step| step.duration > 1).unwrap();
    let line = JSON_ROW.replace('\n', "");
    let seeds = [
        LOG.to_owned(),
        format!("Duel\r\n{}", LOG.replace(',', ";").replace('.', ",").replace("jab", "\"j\n\"\"ab\"")),
        String::from_utf8(play(&mut agent, &index, &ROWS).unwrap()).unwrap(),
        format!("{line}\n{}\n{line}\n", line.replace("jab", "hook")),
        format!("{{\"rows\": [\n{JSON_ROW},\n{}\n]}}", JSON_ROW.replace("jab", "hook")),
    ];
    let text = mutate::text(&seeds, LOG.as_bytes());
    let packed = prop_oneof![text.clone().prop_map(|text| gzipped(&text)), text.clone().prop_map(utf16)];
    fuzz(prop_oneof![4 => text, 1 => mutate::damaged(packed.boxed())], read_recording);
}

fn utf16(text: Vec<u8>) -> Vec<u8> {
    [255, 254].into_iter().chain(text.into_iter().flat_map(|byte| [byte, 0])).collect()
}

fn gzipped(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn profiles() {
    let seeds = [PROFILE.to_owned(), PROFILE.replace("frames", "decisions").replace("longest = 20\n", "")];
    fuzz(mutate::text(&seeds, MORE_KEYS.as_bytes()), read_profile);
}

#[test]
fn selectors() {
    fuzz(mutate::text(&SELECTORS, b"and pose = \"a\\\"b\""), read_selector);
}

#[test]
fn text_that_looks_like_a_number_survives_recording() {
    let profile = Profile::parse("recording.action = 'move'").unwrap();
    for text in ["1,2", "1,234", "1 234", "1.234.567", "1'000", "'1,2", "−3", "1,5e3", "'90s", "1-2", "1.5"]
    {
        let mut row = Row::new(&Columns::new(["move"]));
        let mut recorder = Recorder::new(Vec::new(), row.columns()).unwrap();
        row.set_text(0, text);
        recorder.write(&row).unwrap();
        assert_eq!(learn(&recorder.finish().unwrap(), &profile).unwrap().actions(), [text]);
    }
}

#[test]
fn edits() {
    fuzz(mutate::text(&[EDITS], EDITS.as_bytes()), read_edits);
}

/// A large number must not be named by its digits, which would read back as an id.
#[test]
fn large_numbers_survive_saving_and_recording() {
    let profile = Profile::parse("recording.action = 'move'\nattribute = [{ name = 'move' }]").unwrap();
    let mut row = Row::new(&Columns::new(["move"]));
    let mut learner = Learner::new(&profile, row.columns(), "log.csv", None).unwrap();
    let mut recorder = Recorder::new(Vec::new(), row.columns()).unwrap();
    for text in ["999999999999999", "1e15", "1000000000000000", "1.234567890123457e18", "1e308", "-1e18"] {
        row.set_text(0, text);
        learner.push(&row).unwrap();
        recorder.write(&row).unwrap();
    }
    let knowledge = learner.finish().unwrap().knowledge;
    assert_saves(&knowledge);
    assert_eq!(knowledge.actions().len(), 6);
    assert_eq!(learn(&recorder.finish().unwrap(), &profile).unwrap(), knowledge);
}
