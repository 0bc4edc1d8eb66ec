//! What the commands that follow recordings measure, and that their short cuts change no result.

use ac_core::{
    Index, Knowledge, Replay, Selector,
    import::{Log, Table},
};
use serde_json::{Value, json};

use crate::support::{Folder, assert_holds, json_lines};

fn weak_play(folder: &Folder, knowledge: &str, bad: &str) -> Value {
    let report = folder.json(&format!("evaluate {knowledge} probe.csv --no-curve --bad '{bad}'"));
    report["complaints"].as_array().unwrap().iter().find(|one| one["kind"] == "weak_play").unwrap()["share"]
        .clone()
}

#[test]
fn weak_play_measures_the_agent() {
    let folder = Folder::two_trainers();
    folder.write("probe.csv", "round,self_x,opp_x,opp_pose,on_ropes,move\n1,0,40,stand,false,block\n");
    folder.write("ban.toml", "edit = [{ ban = 'action = jab' }]");
    folder.ok("apply alice.ac ban.toml -o banned.ac");
    // One hook stands against two jabs, one of which leads into a punch, as the hook does not.
    for (knowledge, bad, share) in [
        ("alice.ac", "action = jab", 2.0 / 3.0),
        ("alice.ac", "action = jab and outcome.opp_pose = punch", 1.0 / 3.0),
        ("alice.ac", "trainer = bob", 0.0),
        ("both.ac", "trainer = bob", 0.4),
        ("banned.ac", "action = jab", 0.0),
        ("banned.ac", "outcome.opp_pose = punch", 0.0),
    ] {
        assert_holds(&weak_play(&folder, knowledge, bad), &json!(share));
    }
}

#[test]
fn a_replay_knows_its_trainer_and_its_recording() {
    let folder = Folder::two_trainers();
    folder.write("pair.csv", "who,move\nann,jab\nann,hook\nbea,jab\n");
    folder.write("pair.toml", "recording = { action = 'move', trainer = 'who' }");
    folder.ok("learn pair.csv --profile pair.toml -o pair.ac");
    for (knowledge, log, text, expected) in [
        ("both.ac", "alice.csv", "trainer = alice", 9),
        ("both.ac", "alice.csv", "trainer != alice", 0),
        ("both.ac", "alice.csv", "recording = alice.csv", 9),
        ("both.ac", "alice.csv", "recording = nosuch.csv", 0),
        ("alice.ac", "unseen.csv", "trainer = alice", 0),
        ("pair.ac", "pair.csv", "trainer = ann", 2),
        ("pair.ac", "pair.csv", "trainer != ann", 1),
    ] {
        let knowledge = Knowledge::load(folder.path(knowledge)).unwrap();
        let script = Table::read(&Log::file(folder.path(log)), &knowledge.profile().recording.form)
            .unwrap()
            .script(knowledge.profile())
            .unwrap();
        let replay = Replay::new(&Index::new(&knowledge), &script, false);
        let selector = Selector::parse(text, knowledge.profile()).unwrap();
        let selected = (0..script.moments.len()).filter(|&moment| replay.selects(moment, &selector));
        assert_eq!(selected.count(), expected, "{log}: {text}");
    }
}

/// Two logs of 300 actions, each played by ten trainers in turn.
fn crowd(levels: &str) -> Folder {
    let folder = Folder::empty();
    for log in 1..=2 {
        let rows = (0..600).map(|row| {
            format!("t{},{},m{}\n", row / 20 % 10, row * log % 3, row * row / log % 300 + row % 7)
        });
        folder.write(&format!("{log}.csv"), "who,x,move\n".to_owned() + &rows.collect::<String>());
    }
    let recording = "recording = { action = 'move', rows = 'decisions', trainer = 'who' }";
    folder.write("p.toml", format!("{recording}\nattribute = [{{ name = 'x' }}]\nconfidence = [{levels}]"));
    folder.write("edits.toml", "edit = [{ reweight = 'trainer = t3', by = 3 }]");
    folder.ok("learn 1.csv 2.csv --profile p.toml --edits edits.toml -o both.ac");
    folder.ok("learn 2.csv --profile p.toml --edits edits.toml -o other.ac");
    folder
}

#[test]
fn leaving_out_many_trainers_steps_is_as_if_they_had_never_been_learned() {
    for levels in
        ["{ abstraction = 0, chain = true }, { abstraction = 0 }", "{ nearest = 250, costs = { x = 5 } }"]
    {
        let folder = crowd(levels);
        let [both, other] = ["both.ac", "other.ac"]
            .map(|file| json_lines(&folder.ok(&format!("explain {file} 1.csv --json"))));
        assert!(both == other && both.len() == 600, "{levels}");
    }
}

#[test]
fn a_recording_that_is_most_of_the_knowledge_is_followed_by_the_nearest_of_the_rest() {
    let folder = Folder::empty();
    for (name, rows, stride) in [("long.csv", 400, 1), ("short.csv", 40, 7)] {
        let rows = (0..rows).map(|row| format!("{},{},m{}\n", row * stride % 20, row / 20, row % 3));
        folder.write(name, "x,y,move\n".to_owned() + &rows.collect::<String>());
    }
    let cuts = format!("cuts = {:?}", Vec::from_iter(1..20));
    folder.write(
        "p.toml",
        format!(
            "recording = {{ action = 'move', rows = 'decisions' }}
            attribute = [{{ name = 'x', {cuts} }}, {{ name = 'y', {cuts} }}]
            confidence = [{{ nearest = 5, costs = {{ x = 2, y = 3 }} }}]"
        ),
    );
    let [both, rest] = ["long.csv short.csv", "short.csv"].map(|logs| {
        folder.ok(&format!("learn {logs} --profile p.toml -o k.ac"));
        let knowledge = Knowledge::load(folder.path("k.ac")).unwrap();
        let script = Table::read(&Log::file(folder.path("long.csv")), &knowledge.profile().recording.form)
            .unwrap()
            .script(knowledge.profile())
            .unwrap();
        let replay = Replay::new(&Index::new(&knowledge), &script, false);
        Vec::from_iter(replay.decisions.iter().map(|it| (it.odds.clone(), it.candidates)))
    });
    assert!(both == rest && both.iter().all(|(_, candidates)| *candidates >= 5));
}

#[test]
fn a_brief_replay_gives_the_same_results_in_less_memory() {
    let folder = crowd("{ abstraction = 0 }");
    let knowledge = Knowledge::load(folder.path("other.ac")).unwrap();
    let script = Table::read(&Log::file(folder.path("1.csv")), &knowledge.profile().recording.form)
        .unwrap()
        .script(knowledge.profile())
        .unwrap();
    let index = Index::new(&knowledge);
    let full = Replay::new(&index, &script, false);
    let logs = [Log::file(folder.path("1.csv"))];
    let (_, brief) = ac_core::follow(&index, &logs, false, "", &Default::default()).unwrap().0.remove(0);
    assert_eq!(full.score(), brief.score());
    for (moment, (full, short)) in full.decisions.iter().zip(&brief.decisions).enumerate() {
        let action = script.moments[moment].action.as_deref().unwrap();
        assert_eq!((full.odds_of(action), full.odds.len()), (short.odds_of(action), short.actions));
        assert!(short.odds.len() < 30 && full.odds.len() > 64 && *brief.odds_at(moment) == full.odds);
    }
}

#[test]
fn a_map_of_too_many_recordings_is_refused_before_they_are_read() {
    let folder = Folder::example();
    for log in 0..=1000 {
        folder.write(&format!("logs/{log}.csv"), folder.bytes("unseen.csv"));
    }
    folder.fails("compare logs --profile profile.toml -o map.svg", &["logs", "1,001", "at most 1,000"]);
}
