//! Rates of change and evenly spaced bins.

use ac_core::{Agent, Answer, Index, Profile, Snapshot};

use super::{learn, rows, story};

/// Every row has an action of its own, so an exact level's answer tells which situation the agent saw.
const FALL: &str = "round,y,a
    1,0,a
    1,1,b
    1,4,c
    1,9,d
    1,,e
    1,25,f
    1,36,g
    2,100,h
    2,90,i
    2,70,j";

fn profile(recording: &str) -> String {
    format!(
        "recording = {{ action = 'a', take = 'round' {recording} }}
        attribute = [{{ name = 'speed', from = 'y', change = 2 }}]
        confidence = [{{ abstraction = 0 }}]"
    )
}

fn speeds(recording: &str) -> String {
    let knowledge = learn(&profile(recording), FALL);
    let speeds: Vec<&str> = knowledge.steps().map(|step| step.situation().value(0)).collect();
    speeds.join(" ").replace("missing", "?")
}

#[test]
fn a_change_is_missing_until_its_take_has_enough_rows() {
    assert_eq!(speeds(""), "? ? 4 8 ? 16 ? ? ? -30");
    assert_eq!(speeds(", delay = 1"), "? ? ? 4 8 ? 16 ? ? ?");
    assert_eq!(speeds(", state_after_action = true"), "? ? 4 8 ? 16 ? ?");
}

#[test]
fn a_change_counts_rows_whether_or_not_they_begin_a_step() {
    assert_eq!(speeds(", skip = 'a = b,c'"), "? 8 ? 16 ? ? ? -30");
    let knowledge = learn(&profile(""), "round,y,a\n1,0,go\n1,1,go\n1,4,go\n1,9,stop");
    assert_eq!(story(&knowledge), "missing:go×3 8:stop×1");
}

#[test]
fn a_mirror_turns_a_change() {
    assert_eq!(speeds(", mirror.negate = 'y'"), "? ? 4 8 ? 16 ? ? ? -30 ? ? -4 -8 ? -16 ? ? ? 30");
}

#[test]
fn a_running_game_sees_the_changes_that_its_recording_has() {
    for recording in ["", ", delay = 1", ", delay = 3", ", every_frame = true"] {
        let (knowledge, rows) = (learn(&profile(recording), FALL), rows(FALL));
        let index = Index::new(&knowledge);
        let mut agent = Agent::new(&index, rows[0].columns(), 1).unwrap();
        for (row, step) in rows.iter().zip(knowledge.steps()) {
            // Neither asking twice nor a saved game may disturb the rows that a change looks back on.
            assert!(matches!(agent.decide(&index, row).unwrap(), Answer::Act { .. }));
            let saved = Snapshot::from_bytes(&agent.snapshot().to_bytes()).unwrap();
            agent = Agent::new(&index, row.columns(), 2).unwrap();
            agent.restore(&saved).unwrap();
            let trace = agent.trace(&index, row).unwrap();
            let seen = knowledge.step(trace.drawn.unwrap()).unwrap().situation().value(0);
            assert_eq!(seen, step.situation().value(0), "row {}{recording}", step.row);
            agent.report(&index, row).unwrap();
        }
    }
}

#[test]
fn a_snapshot_does_not_fit_a_change_over_other_rows() {
    let agent = |profile: &str| Agent::new(&Index::new(&learn(profile, FALL)), rows(FALL)[0].columns(), 1);
    let saved = agent(&profile("")).unwrap().snapshot();
    assert!(agent(&profile("").replace("change = 2", "change = 3")).unwrap().restore(&saved).is_err());
}

#[test]
fn even_bins_have_the_cuts_that_a_person_would_write() {
    let profile = |bins: &str| format!("recording.action = 'a'\n[[attribute]]\nname = 'x'\n{bins}");
    let cuts = |bins: &str| Profile::parse(&profile(bins)).unwrap().attributes[0].cuts.clone();
    assert_eq!(cuts("bins = 5\nrange = [0.1, 0.6]"), [0.2, 0.3, 0.4, 0.5]);
    assert_eq!(cuts("bins = 4\nrange = [-1e-12, 1e-12]"), [-5e-13, 0.0, 5e-13]);
    assert_eq!(cuts("bins = 2\nrange = [0, 3e15]"), [1.5e15]);
    let knowledge =
        learn(&profile("bins = 3\nrange = [0, 0.9]"), "x,a\n-7,a\n0.3,b\n0.59,c\n0.6,d\n99,e\n,f");
    assert_eq!(story(&knowledge), "<0.3:a×1 0.3..0.6:b×1 0.3..0.6:c×1 >=0.6:d×1 >=0.6:e×1 missing:f×1");
}

#[test]
fn faulty_bins_and_changes_are_named() {
    for (keys, expected) in [
        ("bins = 4", "line 4: `bins` needs a `range`"),
        ("range = [0, 1]", "line 4: `range` needs `bins`"),
        ("bins = 4\nrange = [1, 0]", "line 5: `range` must hold two numbers, the lower first"),
        ("bins = 4\nrange = [0, 1]\ncuts = [1]", "line 6: `cuts` and `bins` cannot both be given"),
        ("bins = 1\nrange = [0, 1]", "line 4: `bins` must be"),
        ("bins = 4\nrange = [-1e308, 1e308]", "line 5: `range` cannot be divided into 4 bins"),
        ("bins = 900\nrange = [1e16, 1.0000000000000002e16]", "line 5: `range` cannot be divided"),
        ("change = 0", "line 4: `change` must be"),
        ("change = 1\nprevious = 'action'", "line 4: `change` and `previous` cannot both be given"),
    ] {
        let profile = format!("recording.action = 'a'\n[[attribute]]\nname = 'x'\n{keys}");
        let error = Profile::parse(&profile).unwrap_err().to_string();
        assert!(error.starts_with(expected), "{error}");
    }
}
