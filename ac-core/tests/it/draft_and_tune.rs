//! From recordings alone to a drafted profile, and on to a tuned one.

use std::fmt::Write;

use ac_core::{
    ErrorKind, Profile, Progress, Rows, Search,
    draft::{self, Draft},
    import::{self, Log},
    tune::{self, Tuned},
};

use crate::tests::dice::Dice;

/// A scripted fighter: it blocks animation 310, strikes when the rival is close in front, and otherwise walks or waits.
fn fight(seed: u64, steps: usize) -> Log {
    let mut text =
        "frame,round,arena,self_x,self_y,opp_x,opp_y,facing,opp_doing,self_health,opp_health,echo,move\n"
            .to_owned();
    let (mut dice, mut frame, mut last) = (Dice::new(seed), 0, "");
    for step in 0..steps {
        let (x, offset, facing) = (dice.roll(400) - 200, dice.roll(200) - 100, dice.roll(2) * 2 - 1);
        let doing = [3, 3, 3, 3, 14, 20, 20, 20, 20, 20, 44, 310, 310, 310, 310, 311, 360, 360, 360, 400]
            [dice.roll(20) as usize];
        let action = match () {
            () if doing == 310 => "block",
            () if (0..40).contains(&(offset * facing)) => "jab",
            () => "walk",
        };
        let action = if action == last || dice.roll(10) == 0 {
            if last == "wait" { "duck" } else { "wait" }
        } else {
            action
        };
        let (round, health, y) = (step / 50, 100 - step % 50, dice.roll(30));
        for _ in 0..3 + dice.roll(4) {
            let (theirs, echo) = (100 - step % 50 * 3 / 2, action.to_uppercase());
            writeln!(
                text,
                "{frame},{round},pit,{x}.5,{y},{}.5,{},{facing},{doing},{health},{theirs},{echo},{action}",
                x + offset,
                y / 2
            )
            .unwrap();
            frame += 1;
        }
        last = action;
    }
    Log::memory(format!("fight{seed}.csv"), text.into_bytes())
}

fn fights() -> Vec<Log> {
    (1..=4).map(|seed| fight(seed, 250)).collect()
}

fn draft_of(logs: &[Log]) -> Draft {
    let draft = crate::tests::drafted(logs, &draft::Settings::default(), &Progress::default()).unwrap();
    assert!(!import::learn(logs, &draft.profile, None, &Progress::default()).unwrap().knowledge.is_empty());
    draft
}

fn log(text: impl Into<String>) -> [Log; 1] {
    [Log::memory("log.csv", text.into().into_bytes())]
}

fn reason<'a>(draft: &'a Draft, column: &str) -> &'a str {
    &draft.left_out.iter().find(|left| left.column == column).unwrap().reason
}

#[test]
fn a_draft_finds_what_the_columns_are() {
    let settings = draft::Settings { rows: Some(Rows::Frames), ..draft::Settings::default() };
    let draft = crate::tests::drafted(&fights(), &settings, &Progress::default()).unwrap();
    let (profile, recording) = (&draft.profile, &draft.profile.recording);
    assert_eq!(
        (recording.action.as_deref(), recording.rows, recording.time.as_deref()),
        (Some("move"), Rows::Frames, Some("frame"))
    );
    assert_eq!(recording.take, ["round"]);
    let attribute = |name| &profile.attributes[profile.attribute(name).unwrap()];
    assert!(
        !attribute("opp_doing").is_binned()
            && !attribute("facing").is_binned()
            && attribute("self_health").is_binned()
    );
    assert_eq!(attribute("offset_x").from(), Some("opp_x - self_x"));
    assert_eq!(attribute("health_gap").from(), Some("opp_health - self_health"));
    assert_eq!(attribute("last_action").previous(), Some(("action", 1)));
    assert!(
        reason(&draft, "arena").contains("constant")
            && reason(&draft, "echo").contains("gives the action away")
    );
    assert!(
        profile.text.contains("#   arena: it is constant")
            && profile.text.contains("[[stage.figure]]\nname = \"self\"")
    );
    assert_eq!(attribute("offset_x_ahead").from(), Some("(opp_x - self_x) * facing"));
    let first_level = &profile.abstractions[1].attributes;
    assert!(
        ["opp_doing", "last_action", "offset_x_ahead"]
            .iter()
            .all(|name| first_level.contains(&profile.attribute(name).unwrap()))
    );
}

#[test]
fn a_draft_finds_buttons_counters_and_missing_words() {
    let mut dice = Dice::new(1);
    let mut row = |n: usize| {
        let (up, fire, wind) = (
            dice.roll(2),
            dice.roll(2),
            if n.is_multiple_of(9) { "NA".into() } else { dice.roll(90).to_string() },
        );
        format!("{n};{wind};{up};{fire};{up};{}\n", dice.roll(2))
    };
    let rows: String = (0..200).map(&mut row).collect();
    let draft = draft_of(&log(format!(
        ";Wind (m/s);p1_button_up;p1_button_fire;p2_button_up;p2_button_fire\n{rows}"
    )));
    assert_eq!(draft.profile.recording.buttons, ["p1_button_up", "p1_button_fire"]);
    assert_eq!(draft.profile.recording.rows, Rows::Decisions);
    assert!(
        reason(&draft, "column_1").contains("counter")
            && reason(&draft, "p2_button_up").contains("`p1_button_up`")
    );
    assert!(draft.profile.attributes[0].is_binned() && draft.profile.attributes[0].name == "wind_m_s");
    assert!(draft.profile.text.contains("missing = [\"NA\"]"));
}

#[test]
fn a_draft_survives_odd_names_and_tiny_logs() {
    draft_of(&log("move\njab\n"));
    draft_of(&log(
        "action,time,row,a}x,b-x,\"new\nline\",名前,x,X,last_action,(\n1,5,2,3,4,1,猫,1,2,a,1\n2,3,1,2.5,1,2,犬,3,4,b,2\n",
    ));
    draft_of(&log("move,self.x,opp.x,big\njab,1e300,-1e300,inf\nhook,1e-300,2,1\njab,3.5,0,2.5\n"));
    let unclear =
        crate::tests::drafted(&log("a,b\n1,2\n3,4\n"), &draft::Settings::default(), &Progress::default());
    assert!(unclear.unwrap_err().to_string().contains("--action"));
}

#[test]
fn a_draft_finds_interleaved_players() {
    let rows: String = (0..80)
        .map(|n| format!("{},{},{}\n", 1 + n % 2, n * 7 % 13, ["a", "b", "c"][(n / 20 + n % 2) % 3]))
        .collect();
    let draft = draft_of(&log(format!("player,x,action\n{rows}")));
    assert_eq!(
        (draft.profile.recording.player.as_deref(), draft.profile.recording.rows),
        (Some("player"), Rows::Frames)
    );
}

const BY_HAND: &str = r#"# My fighter.
name = "fight"

[recording]
action = "move"  # the stick
take = ["round"]

[[attribute]]
name = "dx"
from = "opp_x - self_x"
cuts = [0]  # a guess

[[attribute]]
name = "facing"

[[attribute]]
name = "opp_doing"
[attribute.near]
310 = [311]

# Spacing matters most.
[[abstraction]]
name = "spacing #1"
attributes = [
    "dx",  # only this
]

[[confidence]]
abstraction = 1

[[confidence]]
name = "breathe"
wait = 4

# Nobody ducks a block.
[[filter]]
verdict = "reject"
when = "action = duck and now.opp_doing = 310"

# The end.
"#;

fn tuned(logs: &[Log], text: &str, change: impl Fn(&mut tune::Settings)) -> Tuned {
    let mut settings = tune::Settings { effort: 0.02, ladder: true, ..tune::Settings::default() };
    change(&mut settings);
    tune::tune(logs, &Profile::parse(text).unwrap(), &settings, &Progress::default()).unwrap()
}

#[test]
fn tuning_finds_the_rule_and_keeps_what_the_designer_wrote() {
    let tuned = tuned(&fights(), BY_HAND, |_| {});
    let (text, rehearsal) = (tuned.profile.text.as_str(), tuned.rehearsal.as_ref().unwrap());
    assert!(
        text.contains("from = \"(opp_x - self_x) * facing\"") && text.contains("previous = \"action\""),
        "{text}"
    );
    assert!(
        tuned.after.agreed > 750 && tuned.before.agreed < 450 && tuned.baseline.agreed < 450,
        "{tuned:?}"
    );
    assert!(rehearsal.after.agreed > rehearsal.before.agreed + 50);
    assert_eq!((tuned.after.decisions, tuned.held_out, tuned.parts), (1000, "recordings", 4));
    let (top, bottom) =
        (BY_HAND.split_once("# Spacing").unwrap().0, BY_HAND.split_once("wait = 4\n").unwrap().1);
    assert!(text.starts_with(top) && text.ends_with(bottom), "{text}");
    assert!(
        text.contains("# Spacing matters most.\n# only this\n")
            && text.contains("name = \"breathe\"\nwait = 4"),
        "{text}"
    );
}

#[test]
fn the_chain_levels_that_tuning_keeps_keep_their_names() {
    // It never finds enough steps to answer, so it costs no agreement.
    let chain =
        "[[confidence]]\nname = 'combos'\nabstraction = 1\nchain = true\nmin_count = 5000\n\n[[confidence]]";
    for ladder in [false, true] {
        let text = BY_HAND.replacen("[[confidence]]", chain, 1);
        let profile = tuned(&fights(), &text, |settings| settings.ladder = ladder).profile;
        assert_ne!(profile.text, text);
        let kept = "name = \"combos\"\nabstraction = \"spacing #1\"\nchain = true\nmin_count = 5000";
        assert!(profile.text.contains(kept), "{}", profile.text);
    }
}

#[test]
fn tuning_depends_on_neither_order_nor_threads_nor_copies() {
    let on = |threads, logs: Vec<Log>, ladder| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| tuned(&logs, BY_HAND, |settings| settings.ladder = ladder)).profile.text.clone()
    };
    for ladder in [false, true] {
        let shuffled = fights().into_iter().rev().chain([fight(2, 250)]).collect();
        assert_eq!(on(1, fights(), ladder), on(3, shuffled, ladder));
    }
}

#[test]
fn tuning_can_keep_the_attributes_and_a_short_ladder() {
    let tuned =
        tuned(&fights(), BY_HAND, |settings| (settings.keep_attributes, settings.most_levels) = (true, 3));
    let old =
        import::learn(&fights(), &Profile::parse(BY_HAND).unwrap(), None, &Progress::default()).unwrap();
    assert!(tuned.profile.confidence.len() <= 3 && tuned.after.agreed > tuned.before.agreed);
    old.knowledge.with_profile(tuned.profile).unwrap();
}

#[test]
fn one_recording_is_held_out_by_takes_or_stretches() {
    let inline = "# Short.\nrecording = { action = 'move', take = 'round' }\n# Mine.\nattribute = [{ name = 'opp_doing' }]";
    let by_takes = tuned(&[fight(1, 400)], inline, |_| {});
    assert_eq!((by_takes.held_out, by_takes.after.decisions), ("takes", 400));
    assert!(by_takes.profile.text.contains("# Short.") && by_takes.profile.text.contains("# Mine."));
    let short = tuned(&[fight(1, 40)], inline, |_| {});
    assert!(
        short.held_out == "stretches"
            && short.warnings.iter().any(|warning| warning.text.contains("only 40 decisions"))
    );
}

#[test]
fn tuning_stops_when_cancelled_and_refuses_a_single_step() {
    let attempt = |logs: &[Log], progress: &Progress| {
        tune::tune(logs, &Profile::parse(BY_HAND).unwrap(), &tune::Settings::default(), progress)
            .unwrap_err()
            .kind
    };
    let cancelled = Progress::default();
    cancelled.cancel();
    assert_eq!(attempt(&fights(), &cancelled), ErrorKind::Cancelled);
    assert_eq!(attempt(&[fight(1, 1)], &Progress::default()), ErrorKind::Recording);
}

#[test]
fn chain_levels_stay_unless_they_cost_much() {
    let chained = |min_count: u32| {
        let level = format!(
            "[[confidence]]\nname = 'go on'\nabstraction = 1\nchain = true\nmin_count = {min_count}\n"
        );
        let text = BY_HAND.replacen("[[confidence]]", &format!("{level}\n[[confidence]]"), 1);
        let tuned = tuned(&fights(), &text, |_| {});
        assert!(tuned.after.agreed > 750, "{tuned:?}");
        tuned.profile.confidence[0].search.clone()
    };
    let is_given =
        |search, count| matches!(search, Search::Match { chain: true, min_count, .. } if min_count == count);
    assert!(is_given(chained(500), 500));
    assert!(!is_given(chained(2), 2));
}

/// Costs are learned with the default method.
fn with_costs(logs: &[Log], text: &str, change: impl Fn(&mut tune::Settings)) -> ac_core::Result<Tuned> {
    let mut settings = tune::Settings { effort: 0.3, ..tune::Settings::default() };
    change(&mut settings);
    tune::tune(logs, &Profile::parse(text).unwrap(), &settings, &Progress::default())
}

fn attended(tuned: &Tuned) -> Vec<&str> {
    tuned.attention.iter().map(|attention| attention.attribute.as_str()).collect()
}

#[test]
fn tuning_learns_costs_in_the_designers_names_and_keeps_the_rest() {
    let tuned = with_costs(&fights(), BY_HAND, |_| {}).unwrap();
    let (profile, text) = (&tuned.profile, tuned.profile.text.as_str());
    assert_eq!(attended(&tuned)[0], "opp_doing");
    assert!(
        tuned.after.log_loss() < tuned.before.log_loss() - 0.1
            && tuned.after.agreed > tuned.before.agreed + 100
    );
    assert_eq!(profile.attributes, Profile::parse(BY_HAND).unwrap().attributes);
    let names: Vec<_> = profile.confidence.iter().map(|level| level.name.as_deref().unwrap()).collect();
    assert_eq!(names, ["familiar moments", "breathe", "most alike"]);
    assert!(matches!(&profile.confidence[0].search, Search::Nearest(level) if level.within.is_some()));
    let (top, bottom) =
        (BY_HAND.split_once("\n[[confidence]]").unwrap().0, BY_HAND.split_once("wait = 4\n").unwrap().1);
    assert!(text.starts_with(top) && text.ends_with(bottom), "{text}");
    // Tuning again neither piles up comments nor loses the wait.
    let again = with_costs(&fights(), text, |settings| settings.required = vec!["opp_doing".into()]).unwrap();
    assert_eq!(again.profile.text.matches('#').count(), text.matches('#').count());
    assert_eq!(again.profile.confidence.len(), 3);
}

#[test]
fn an_attribute_can_be_required_or_forbidden() {
    let text = BY_HAND.replace("name = \"facing\"", "name = \"self_y\"\ncuts = [10, 20]");
    let named = |required: &[&str], forbidden: &[&str]| {
        with_costs(&fights(), &text, |settings| {
            settings.required = required.iter().map(|&name| name.to_owned()).collect();
            settings.forbidden = forbidden.iter().map(|&name| name.to_owned()).collect();
        })
    };
    let tuned = named(&["self_y"], &["opp_doing"]).unwrap();
    assert!(attended(&tuned).contains(&"self_y") && !attended(&tuned).contains(&"opp_doing"));
    assert!(named(&["self_yy"], &[]).unwrap_err().to_string().contains("did you mean `self_y`"));
    assert!(named(&["dx"], &["dx"]).unwrap_err().to_string().contains("both required and forbidden"));
}

#[test]
fn held_controls_never_get_levels_that_see_only_their_own_past() {
    let text = "recording = { action = 'move', take = 'round', every_frame = true }
        attribute = [{ name = 'opp_doing' }, { name = 'last', previous = 'action' }, { name = 'older', previous = 'last' }]
        abstraction = [{ attributes = ['last'] }]
        confidence = [{ abstraction = 1, chain = true }, { abstraction = 1 }]";
    for ladder in [false, true] {
        let profile =
            with_costs(&fights(), text, |settings| (settings.ladder, settings.effort) = (ladder, 0.02))
                .unwrap()
                .profile;
        let seen: Vec<usize> =
            profile.confidence.iter().flat_map(|level| profile.attributes_of(level)).collect();
        assert!(seen.contains(&0) && !seen.contains(&1) && !seen.contains(&2), "{}", profile.text);
        assert!(!profile.confidence.iter().any(|level| level.search.follows_chain()));
    }
    let blind = with_costs(&fights(), text, |settings| {
        settings.required = vec!["last".into()];
        settings.forbidden = vec!["opp_doing".into()];
    });
    assert!(blind.unwrap_err().to_string().contains("must see something of the game"));
}

#[test]
fn a_draft_tells_held_controls_from_committed_moves_and_decisions() {
    // Each action lasts for the least of its frames, and up to so many more.
    let drafted = |actions: &[(&str, i64, u64)], change: fn(&mut draft::Settings)| {
        let (mut dice, mut text) = (Dice::new(3), "x,move\n".to_owned());
        let mut place = 0;
        for _ in 0..200 {
            place = (place + 1 + dice.roll(actions.len() as u64 - 1) as usize) % actions.len();
            let (action, least, more) = actions[place];
            for _ in 0..least + dice.roll(more + 1) {
                writeln!(text, "{},{action}", dice.roll(100)).unwrap();
            }
        }
        let mut settings = draft::Settings::default();
        change(&mut settings);
        let profile = crate::tests::drafted(&log(text), &settings, &Progress::default()).unwrap().profile;
        let has_history = profile.attributes.iter().any(|attribute| attribute.previous().is_some());
        assert_ne!(has_history, profile.recording.every_frame);
        (profile.recording.rows, profile.recording.every_frame, profile.recording.committed.join(","))
    };
    let held = [("left", 3, 20), ("right", 3, 20), ("tap", 3, 3)];
    let mixed = [("left", 3, 20), ("right", 3, 20), ("punch", 14, 0)];
    let moves = [("jab", 8, 0), ("kick", 20, 0), ("punch", 14, 0)];
    assert_eq!(drafted(&held, |_| {}), (Rows::Frames, true, String::new()));
    assert_eq!(drafted(&mixed, |_| {}), (Rows::Frames, true, "punch".to_owned()));
    assert_eq!(drafted(&moves, |_| {}), (Rows::Frames, false, String::new()));
    assert_eq!(
        drafted(&[("a", 1, 0), ("b", 1, 0), ("c", 1, 0)], |_| {}),
        (Rows::Decisions, false, String::new())
    );
    assert_eq!(
        drafted(&held, |settings| settings.rows = Some(Rows::Frames)),
        (Rows::Frames, false, String::new())
    );
    assert_eq!(drafted(&moves, |settings| settings.every_frame = true), (Rows::Frames, true, String::new()));
}
