use std::{ffi::CStr, mem::MaybeUninit, ptr, slice, thread};

use ac_ffi::*;

use crate::support::*;

const MOVE: usize = 5;

#[track_caller]
fn fails(status: AcStatus, expected: AcStatus, words: &str) {
    let message = read(ac_last_error());
    assert!(status == expected && message.contains(words), "{status:?}: {message}");
}

fn taken(mut buffer: AcBuffer) -> Vec<u8> {
    // SAFETY: the library filled the buffer, and freeing empties it.
    unsafe {
        let bytes = slice::from_raw_parts(buffer.data, buffer.length).to_vec();
        ac_buffer_free(Some(&mut buffer));
        ac_buffer_free(Some(&mut buffer));
        bytes
    }
}

fn steps(knowledge: &AcKnowledge) -> usize {
    value(|out| ac_knowledge_steps(Some(knowledge), out))
}

/// Live knowledge that has seen a jab of two frames and a step back, and an agent for it.
fn duel() -> (Box<AcKnowledge>, Box<AcRow>, Box<AcAgent>) {
    let (empty, mut row) = (made(|out| ac_knowledge_empty(c(DUEL).as_c_str().into(), out)), new_row(COLUMNS));
    let live =
        made(|out| ac_live_new(Some(&empty), Some(&row), Some(&value(|out| ac_live_defaults(out))), out));
    for action in [c"jab", c"jab", c"back"] {
        ok(ac_row_set_text(Some(&mut row), MOVE, action.into()));
        ok(ac_live_observe(Some(&live), Some(&row)));
    }
    ok(ac_live_end_take(Some(&live)));
    let agent = made(|out| ac_agent_new(Some(&live), Some(&row), 1, out));
    (live, row, agent)
}

#[test]
fn null_pointers_are_errors() {
    let (live, mut row, mut agent) = duel();
    let (null, text) = (AcText::default(), c"x".into());
    macro_rules! refused {
        ($($name:literal: $call:expr;)*) => { $(fails($call, AcStatus::Argument, concat!("`", $name, "` is null"));)* };
    }
    macro_rules! out {
        () => {
            Some(&mut MaybeUninit::uninit())
        };
    }
    // SAFETY: a null pointer is never read.
    unsafe {
        refused! {
            "names": ac_row_new(ptr::null(), 1, out!());
            "names": ac_row_new(&null, 1, out!());
            "values": ac_row_set_numbers(Some(&mut row), 0, ptr::null(), 1);
            "bytes": ac_knowledge_from_bytes(ptr::null(), 1, out!());
            "bytes": ac_agent_restore(Some(&mut agent), ptr::null(), 1);
            "actions": ac_agent_set_legal(Some(&mut agent), ptr::null(), 1);
        }
        ac_buffer_free(None);
    }
    refused! {
        "row": ac_row_column(None, text, out!());
        "row": ac_row_set_number(None, 0, 1.0);
        "row": ac_row_set_bool(None, 0, true);
        "value": ac_row_set_text(Some(&mut row), 0, null);
        "path": ac_knowledge_load(null, out!());
        "profile": ac_knowledge_empty(null, out!());
        "path": ac_knowledge_save(Some(&live), null);
        "knowledge": ac_knowledge_to_bytes(None, out!());
        "out": ac_knowledge_steps(Some(&live), None);
        "second": ac_knowledge_merge(Some(&live), None, out!());
        "edits": ac_knowledge_edit(Some(&live), null, out!());
        "knowledge": ac_agent_new(None, Some(&row), 1, out!());
        "out": ac_agent_decide(Some(&mut agent), Some(&live), Some(&row), None);
        "agent": ac_agent_parameter(None, text, out!());
        "column": ac_agent_parameter(Some(&agent), null, out!());
        "value": ac_agent_parameter(Some(&agent), text, None);
        "row": ac_agent_report(Some(&mut agent), Some(&live), None);
        "agent": ac_agent_trace(None, Some(&live), Some(&row), out!());
        "agent": ac_agent_interrupt(None);
        "agent": ac_agent_interrupt_after(None, 1);
        "agent": ac_agent_reset(None);
        "agent": ac_agent_allow_all(None);
        "agent": ac_agent_set_mode(None, AC_MODE_DRAW);
        "agent": ac_agent_set_difficulty(None, 0, 0.0);
        "agent": ac_agent_clear_difficulty(None);
        "agent": ac_agent_set_character(None, text);
        "row": ac_knowledge_watch(text, None, out!());
        "knowledge": ac_knowledge_poll(None, out!());
        "agent": ac_agent_snapshot(None, out!());
        "recording": ac_learner_new(Some(&live), Some(&row), null, null, out!());
        "learner": ac_learner_push(None, Some(&row));
        "learner": ac_learner_end_take(None);
        "learner": ac_learner_finish(None, out!());
        "row": ac_recorder_new(text, None, out!());
        "recorder": ac_recorder_write(None, Some(&row));
        "recorder": ac_recorder_write_marked(None, Some(&row), Some(&agent));
        "recorder": ac_recorder_flush(None);
        "out": ac_live_defaults(None);
        "settings": ac_live_new(Some(&live), Some(&row), None, out!());
        "row": ac_live_observe(Some(&live), None);
        "live": ac_live_end_take(None);
        "live": ac_live_set_window(None, 1.0);
        "live": ac_live_freeze(None, true);
        "live": ac_live_reset(None);
        "agent": ac_live_reward(Some(&live), None, 1.0, out!());
        "edits": ac_live_edit(Some(&live), null);
        "knowledge": ac_live_reload(Some(&live), None);
    }
}

#[test]
fn wrong_lengths_and_columns_are_errors() {
    let (live, mut row, mut agent) = duel();
    let bytes = taken(value(|out| ac_knowledge_to_bytes(Some(&live), out)));
    let snapshot = taken(value(|out| ac_agent_snapshot(Some(&agent), out)));
    let mut out = MaybeUninit::new(Some(from_bytes(&bytes)));
    // SAFETY: each length is within its list, or is refused before anything is read.
    unsafe {
        let _kept = out.assume_init_read();
        let mut load = |length| ac_knowledge_from_bytes(bytes.as_ptr(), length, Some(&mut out));
        fails(load(bytes.len() - 1), AcStatus::Knowledge, "truncated");
        fails(load(usize::MAX), AcStatus::Argument, "length");
        assert!(out.assume_init().is_none());
        fails(ac_agent_restore(Some(&mut agent), snapshot.as_ptr(), 30), AcStatus::Knowledge, "truncated");
        fails(ac_row_new(ptr::null(), 0, Some(&mut MaybeUninit::uninit())), AcStatus::Argument, "not 0");
        for first in [5, usize::MAX] {
            fails(
                ac_row_set_numbers(Some(&mut row), first, [0.0; 2].as_ptr(), 2),
                AcStatus::Argument,
                "no column",
            );
        }
    }
    fails(
        ac_row_set_number(Some(&mut row), 6, 0.0),
        AcStatus::Argument,
        "no column 6: the row has 6 columns",
    );
    fails(ac_row_set_text(Some(&mut row), 0, c"\xff".into()), AcStatus::Argument, "not UTF-8");
    fails(ac_agent_set_mode(Some(&mut agent), 2), AcStatus::Argument, "no mode 2");
    fails(ac_agent_set_difficulty(Some(&mut agent), 601, 0.0), AcStatus::Argument, "from 0 to 600");
    fails(ac_agent_set_difficulty(Some(&mut agent), 0, f64::NAN), AcStatus::Argument, "from 0 to 1");
    fails(
        ac_knowledge_poll(Some(&live), Some(&mut MaybeUninit::uninit())),
        AcStatus::Argument,
        "not watched",
    );
    fails(ac_live_set_window(Some(&live), f64::NAN), AcStatus::Argument, "window");
    fails(ac_live_reset(Some(&from_bytes(&bytes))), AcStatus::Argument, "not live");

    let short = new_row(["move"]);
    let mut learner =
        made(|out| ac_learner_new(Some(&live), Some(&row), c"r".into(), AcText::default(), out));
    for status in [
        ac_agent_decide(Some(&mut agent), Some(&live), Some(&short), Some(&mut MaybeUninit::uninit())),
        ac_agent_trace(Some(&agent), Some(&live), Some(&short), Some(&mut MaybeUninit::uninit())),
        ac_agent_report(Some(&mut agent), Some(&live), Some(&short)),
        ac_live_observe(Some(&live), Some(&short)),
        ac_learner_push(Some(&mut learner), Some(&short)),
    ] {
        assert_eq!(status, AcStatus::Argument);
    }
    made(|out| ac_learner_finish(Some(&mut learner), out));
    fails(ac_learner_push(Some(&mut learner), Some(&row)), AcStatus::Argument, "has finished");
}

#[test]
fn an_answer_outlives_its_knowledge() {
    let (live, row, mut agent) = duel();
    let answer = value(|out| ac_agent_decide(Some(&mut agent), Some(&live), Some(&row), out));
    ac_knowledge_free(Some(live));
    assert_eq!((answer.kind, answer.duration, answer.level), (AcAnswerKind::Act, 2, 2));
    assert_eq!(read(answer.action), "jab");
}

#[test]
fn a_trace_names_the_answer_and_the_filters() {
    let (live, row, agent) = duel();
    let text = taken(value(|out| ac_agent_trace(Some(&agent), Some(&live), Some(&row), out)));
    let start = "jab for 2 frames, from level 2\nlevel 1: no chain\nlevel 2: answers\n  \
        1 step dropped by `defer non-punches`\n  1 step kept\n  100.0% jab\nlevel 3: would answer\n";
    assert_eq!(str::from_utf8(&text[..start.len()]).unwrap(), start);
}

#[test]
fn a_nearest_level_gives_its_axis_and_its_costs() {
    let profile = c(include_str!("../sequence/held.toml"));
    let (empty, mut row) = (made(|out| ac_knowledge_empty(profile.as_c_str().into(), out)), new_row(COLUMNS));
    let live = made(|out| ac_live_new(Some(&empty), Some(&row), Some(&AcLiveSettings::default()), out));
    ok(ac_row_set_text(Some(&mut row), MOVE, c"jab".into()));
    for (stick, opp_x) in [(30.0, 50.0), (38.0, 75.0)] {
        ok(ac_row_set_number(Some(&mut row), 1, stick));
        ok(ac_row_set_number(Some(&mut row), 2, opp_x));
        ok(ac_live_observe(Some(&live), Some(&row)));
    }
    ok(ac_live_end_take(Some(&live)));
    let mut agent = made(|out| ac_agent_new(Some(&live), Some(&row), 1, out));
    let parameter =
        |agent: &AcAgent, name: &CStr| value(|out| ac_agent_parameter(Some(agent), name.into(), out));
    assert!(parameter(&agent, c"self_x").is_nan());

    let text = taken(value(|out| ac_agent_trace(Some(&agent), Some(&live), Some(&row), out)));
    assert!(str::from_utf8(&text).unwrap().contains("\n  2 steps kept, costing 0 to 20\n"));
    value(|out| ac_agent_decide(Some(&mut agent), Some(&live), Some(&row), out));
    // The step that costs 20 has a quarter of the other's votes.
    assert!((parameter(&agent, c"self_x") - 36.4).abs() < 1e-6);
    assert!(parameter(&agent, c"no such column").is_nan());
}

#[test]
fn live_edits_are_all_or_nothing() {
    let (live, ..) = duel();
    let failing = c"edit = [{ remove = 'action = jab' }, { remove = 'distanse = far' }]";
    fails(ac_live_edit(Some(&live), failing.into()), AcStatus::Selector, "edit 2");
    assert_eq!(steps(&live), 2);
    ok(ac_live_edit(Some(&live), c"edit = [{ remove = 'action = jab' }, { remove = 'row = 9' }]".into()));
    assert_eq!((steps(&live), read(ac_last_warnings()).as_str()), (1, "edit 2: `row = 9` selects nothing"));
    ok(ac_live_reload(Some(&live), Some(&live)));
    assert_eq!(steps(&live), 1);
}

#[test]
fn threads_decide_while_another_observes() {
    let (live, mut row, _) = duel();
    ok(ac_live_set_window(Some(&live), 50.0));
    thread::scope(|scope| {
        for seed in 0..3 {
            let (live, row) = (&*live, new_row(COLUMNS));
            scope.spawn(move || {
                let mut agent = made(|out| ac_agent_new(Some(live), Some(&row), seed, out));
                for _ in 0..2000 {
                    ok(ac_agent_reset(Some(&mut agent)));
                    let answer = value(|out| ac_agent_decide(Some(&mut agent), Some(live), Some(&row), out));
                    assert_eq!(read(answer.action), "jab");
                }
            });
        }
        for action in [c"jab", c"back"].into_iter().cycle().take(2000) {
            ok(ac_row_set_text(Some(&mut row), MOVE, action.into()));
            ok(ac_live_observe(Some(&live), Some(&row)));
        }
    });
    assert_eq!(steps(&live), 50);
}

#[test]
fn a_character_is_chosen_in_play_and_kept_in_snapshots() {
    let (live, row, mut agent) = duel();
    let phase_as = |agent: &mut AcAgent| {
        value(|out| ac_agent_decide(Some(agent), Some(&live), Some(&row), out));
        taken(value(|out| ac_agent_phase(Some(agent), out)))
    };
    fails(ac_agent_set_character(Some(&mut agent), c"bos".into()), AcStatus::Argument, "did you mean `boss`");
    ok(ac_agent_set_character(Some(&mut agent), c"boss".into()));
    let saved = taken(value(|out| ac_agent_snapshot(Some(&agent), out)));
    ok(ac_agent_set_character(Some(&mut agent), AcText::default()));
    assert_eq!(phase_as(&mut agent), b"");
    // SAFETY: the pointer and the length are one vector's.
    ok(unsafe { ac_agent_restore(Some(&mut agent), saved.as_ptr(), saved.len()) });
    assert_eq!(phase_as(&mut agent), b"in the open");
}

#[test]
fn a_correction_is_listed_and_taken_back() {
    let (live, mut row, _) = duel();
    let listed =
        || String::from_utf8(taken(value(|out| ac_knowledge_corrections(Some(&live), out)))).unwrap();
    ok(ac_row_set_text(Some(&mut row), MOVE, c"block".into()));
    ok(ac_live_correct(Some(&live), Some(&row)));
    ok(ac_live_end_take(Some(&live)));
    assert_eq!(listed(), "block: 1 step from row 3 of live\n");
    let agent = made(|out| ac_agent_new(Some(&live), Some(&row), 1, out));
    let trace = || taken(value(|out| ac_agent_trace(Some(&agent), Some(&live), Some(&row), out)));
    assert!(trace().starts_with(b"block"));
    fails(ac_live_take_back(Some(&live), 1), AcStatus::Argument, "no correction 1");
    ok(ac_live_take_back(Some(&live), 0));
    assert!(listed().is_empty() && !trace().starts_with(b"block"));
}
