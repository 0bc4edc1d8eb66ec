//! Edits and authored steps at a nearest level, worked out by hand.

use ac_core::{
    Agent, Edit, Index, Knowledge, Live, LiveSettings, Replay, Row, ScriptBuilder,
    why::{Explanation, Reason},
};

use super::{learn, rows};

const NEAREST: &str = "{ nearest = 2, halving = 10, costs = { x = 10, y = 10 } }";
const LOG: &str = "x,y,pose,a
    7,0,stand,left
    7,0,stand,right
    2,0,stand,idle";

fn profile(levels: &str) -> String {
    format!(
        "recording = {{ action = 'a', rows = 'decisions' }}
        attribute = [
            {{ name = 'x', bins = 400, range = [0, 400] }},
            {{ name = 'y', bins = 10, range = [0, 10] }},
            {{ name = 'pose' }},
        ]
        abstraction = [{{ attributes = ['pose'] }}]
        confidence = [{levels}]"
    )
}

fn edited(levels: &str, log: &str, edits: &str) -> Knowledge {
    let edits = Edit::parse_all(&format!("edit = [{edits}]")).unwrap();
    learn(&profile(levels), log).apply_all(&edits).unwrap().pop().unwrap().knowledge
}

fn row(cells: &str) -> Row {
    rows(&format!("x,y,pose,a\n{cells},idle")).remove(0)
}

fn odds(index: &Index, cells: &str) -> String {
    let row = row(cells);
    let trace = Agent::new(index, row.columns(), 1).unwrap().trace(index, &row).unwrap();
    let odds = trace.winning().unwrap().odds.iter().map(|(action, odds)| format!("{action} {odds:.2}"));
    odds.collect::<Vec<_>>().join(", ")
}

fn replay(index: &Index, cells: &str) -> Replay {
    let mut script = ScriptBuilder::new(index.knowledge().profile(), row(cells).columns()).unwrap();
    script.push(&row(cells)).unwrap();
    Replay::new(index, &script.finish(), false)
}

#[test]
fn a_ban_or_a_removal_rejects_a_borrowed_step_and_is_named_for_it() {
    for (edit, name) in [
        ("{ ban = 'x >= 8 and action = left' }", "ban: x >= 8 and action = left"),
        ("{ remove = 'x >= 8 and action = left' }", "remove: x >= 8 and action = left"),
        ("{ prune = { where = 'x >= 8 and action = left' } }", "prune: x >= 8 and action = left"),
    ] {
        let index = Index::new(&edited(NEAREST, LOG, edit));
        assert_eq!(odds(&index, "7,0,stand"), "left 0.50, right 0.50");
        // The far `idle` takes the rejected step's place among the two nearest.
        assert_eq!(odds(&index, "8,0,stand"), "idle 0.03, right 0.97");
        let row = row("8,0,stand");
        let text = Agent::new(&index, row.columns(), 1).unwrap().explain(&index, &row).unwrap();
        assert!(text.contains(&format!("1 step rejected by `{name}`")), "{text}");
        let replay = replay(&index, "8,0,stand");
        let why = Explanation::of(&replay, 0);
        assert!(why.sentence.contains(&format!("'{name}' rejected 1 step")), "{}", why.sentence);
        assert_eq!(
            why.why_not(&replay, "left").text,
            format!("Level 1 found left, but '{name}' rejected it.")
        );
    }
}

#[test]
fn why_not_names_a_removal_even_where_the_steps_are_too_far_to_be_found() {
    for (levels, start) in [
        (NEAREST.to_owned(), "No level can give idle here: 'remove: "),
        (format!("{NEAREST}, {{ abstraction = 1 }}"), "At level 1, 'remove: "),
    ] {
        let index = Index::new(&edited(&levels, LOG, "{ remove = 'x >= 8 and action = idle' }"));
        let replay = replay(&index, "8,0,stand");
        let why_not = Explanation::of(&replay, 0).why_not(&replay, "idle");
        assert!(why_not.reason == Reason::Filter && why_not.text.starts_with(start), "{why_not:?}");
    }
}

#[test]
fn an_exact_level_borrows_nothing() {
    let edits = "{ ban = 'x >= 8 and action = left' }, { reweight = 'x >= 8 and action = idle', by = 9 }";
    let index = Index::new(&edited(&format!("{{ abstraction = 1 }}, {NEAREST}"), LOG, edits));
    assert_eq!(odds(&index, "8,0,stand"), "idle 0.33, left 0.33, right 0.33");
}

#[test]
fn a_reweighting_counts_once() {
    let log = "x,y,pose,a\n7,0,stand,left\n9,0,stand,left\n9,0,stand,right";
    let index = Index::new(&edited(NEAREST, log, "{ reweight = 'x >= 8 and action = left', by = 2 }"));
    assert_eq!(odds(&index, "8,0,stand"), "left 0.80, right 0.20");
}

#[test]
fn each_of_hundreds_of_edits_holds_in_its_own_region() {
    let edits = (10..400).step_by(2).map(|x| {
        let (verb, action) = (["ban", "remove"][x / 2 % 2], ["left", "right", "left"][x % 3]);
        format!("{{ {verb} = 'x >= {x} and x < {} and action = {action}' }},", x + 1)
    });
    let knowledge = edited(NEAREST, LOG, &edits.collect::<String>());
    let unedited = Index::new(&learn(&profile(NEAREST), LOG));
    let live = Live::new(&knowledge, row("0,0,stand").columns(), LiveSettings::default()).unwrap();
    for index in [&unedited.rebuilt(&knowledge), live.index()] {
        for x in 10..400 {
            let expected = match (x % 2, x % 3) {
                (1, _) => "left 0.50, right 0.50",
                (_, 1) => "idle 0.03, left 0.97",
                _ => "idle 0.03, right 0.97",
            };
            assert_eq!(odds(index, &format!("{x},0,stand")), expected, "at {x}");
        }
    }
}

#[test]
fn a_step_written_in_place_of_removed_ones_is_played() {
    let edits = "{ remove = 'x >= 8 and action = left' },
        { name = 'n', add = [{ action = 'left', situation = { x = 9.5 } }] }";
    assert_eq!(
        odds(&Index::new(&edited(NEAREST, LOG, edits)), "9,0,stand"),
        "idle 0.01, left 0.80, right 0.20"
    );
}

#[test]
fn an_authored_step_that_matches_has_half_of_the_vote_whatever_the_others_weigh() {
    let log = format!("x,y,pose,a{}", "\n7,3,stand,idle".repeat(5000));
    let edits = "{ name = 'n', add = [{ action = 'brake', situation = { x = 7.5, pose = 'stand' } }] },
        { reweight = 'action = idle', by = 1e6 }, { reweight = 'action = brake', by = 1e-6 }";
    let index = Index::new(&edited(NEAREST, &log, edits));
    assert_eq!(odds(&index, "7,3,stand"), "brake 0.50, idle 0.50");
    // The pose has no cost, so another pose is no near miss.
    assert_eq!(odds(&index, "7,3,crouch"), "idle 1.00");
    let replay = replay(&index, "7,3,crouch");
    assert_eq!(
        Explanation::of(&replay, 0).why_not(&replay, "brake").text,
        "Level 1 passes over the authored brake: pose was stand, not crouch."
    );
}

#[test]
fn an_authored_step_that_does_not_match_counts_as_one_near_step_at_most() {
    let index = Index::new(&edited(
        NEAREST,
        LOG,
        "{ name = 'n', add = [{ action = 'brake', situation = { x = 8.5 } }] }",
    ));
    // It costs 10, and the two recorded steps 90.
    assert_eq!(odds(&index, "7,9,stand"), "brake 0.33, left 0.33, right 0.33");
    assert_eq!(odds(&index, "7,0,stand"), "left 0.50, right 0.50");
}
