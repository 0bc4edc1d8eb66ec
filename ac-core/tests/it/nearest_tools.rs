//! Nearest levels and held controls in explanations, the diagnosis, comparisons and changes to a profile.

use ac_core::{
    Agent, Answer, Columns, Cost, Edit, Index, Knowledge, LevelNumber, Nearest, Profile, Progress, Recorder,
    Replay, Row, Script, Search,
    change::{self, Change, ListEntry},
    compare::{self, Holds, Style},
    diagnosis::{ComplaintKind, Diagnosis},
    diff::KnowledgeDiff,
    import::{self, Log},
    why::{Explanation, Reason},
};

const PROFILE: &str = r#"
recording = { action = "move", rows = "decisions" }
attribute = [{ name = "x", bins = 10, range = [0, 10] }, { name = "pose" }]

[[confidence]]
nearest = 3
costs = { x = 5, pose = 20 }   # mine
"#;
/// From x = 2.5 and pose = up, these cost 0, 5, 10, 20 and 55.
const LEARNED: &str = "x,pose,move\n2.5,up,jab\n3.5,up,jab\n4.5,up,hook\n2.5,low,duck\n9.5,low,run\n";
const ASKED: &str = "x,pose,move\n2.5,up,hook\n,asleep,sleep\n";

const HELD: &str = r#"
recording = { action = "move", every_frame = true }
attribute = [{ name = "pose" }, { name = "last", previous = "action" }]
confidence = [{ nearest = 4, costs = { pose = 50 } }]
"#;

fn log(rows: &str) -> Log {
    Log::memory("play.csv", rows.as_bytes().to_vec())
}

fn learn(profile: &str, rows: &str) -> Knowledge {
    let profile = Profile::parse(profile).unwrap();
    import::learn(&[log(rows)], &profile, None, &Progress::default()).unwrap().knowledge
}

fn script(profile: &Profile, rows: &str) -> Script {
    crate::tests::script_of(&log(rows), profile).unwrap().0
}

fn follow(knowledge: &Knowledge, rows: &str) -> Replay {
    Replay::new(&Index::new(knowledge), &script(knowledge.profile(), rows), false)
}

fn diagnose(knowledge: &Knowledge, rows: &str) -> Diagnosis {
    Diagnosis::of(knowledge, &[&follow(knowledge, rows)], None)
}

fn changed(knowledge: &Knowledge, changes: &[Change]) -> Knowledge {
    let mut profile = knowledge.profile().clone();
    for change in changes {
        profile = change.apply(&profile).unwrap();
    }
    knowledge.with_profile(profile).unwrap()
}

fn first() -> LevelNumber {
    LevelNumber::from_index(0)
}

/// Left for `left` frames and right for `right`, over and over, with nothing to tell when.
fn swaying(left: usize, right: usize, times: usize) -> String {
    "pose,move\n".to_owned() + &("up,left\n".repeat(left) + &"up,right\n".repeat(right)).repeat(times)
}

#[test]
fn candidates_have_their_votes_as_odds_and_a_table_that_adds_up_to_their_costs() {
    let replay = follow(&learn(PROFILE, LEARNED), ASKED);
    let why = Explanation::of(&replay, 0);
    assert_eq!(why.sentence, "jab (78%) or hook (22%), from level 1 (the nearest 3).");
    let candidates = why.candidates(first());
    let figures: Vec<_> = candidates.iter().map(|it| (it.cost.unwrap(), (it.odds * 9.0).round())).collect();
    assert_eq!(figures, [(0, 4.0), (10, 2.0), (5, 3.0)]);

    // A missing value is as many bins from any other as there are, and an unseen category differs from all.
    let why = Explanation::of(&replay, 1);
    let candidates = why.candidates(first());
    let table = why.cost_table(first(), &Vec::from_iter(candidates.iter().map(|it| it.step)));
    assert_eq!((table[0].attribute.as_str(), table[0].now.as_str(), table[0].rate), ("x", "missing", 5));
    assert_eq!((&table[0].costs[..], &table[1].costs[..]), (&[50; 5][..], &[20; 5][..]));
    assert!(candidates.iter().all(|candidate| candidate.cost == Some(70)));
}

#[test]
fn why_not_prices_the_nearest_step_with_the_action() {
    let replay = follow(&learn(PROFILE, LEARNED), ASKED);
    let answer = Explanation::of(&replay, 0).why_not(&replay, "run");
    assert_eq!(answer.reason, Reason::Differs);
    assert_eq!(
        answer.text,
        "At level 1, no run is among the 3 nearest steps, at a cost of up to 10. \
         The nearest run costs 55: x was >=9, not 2..3 (+35); pose was low, not up (+20)."
    );

    let replay = follow(&learn(&format!("{PROFILE}within = 7"), LEARNED), ASKED);
    let text = Explanation::of(&replay, 0).why_not(&replay, "hook").text;
    assert!(
        text.starts_with("At level 1, no hook is within a cost of 7. The nearest hook costs 10"),
        "{text}"
    );
    let unanswered = Explanation::of(&replay, 1);
    assert_eq!(unanswered.rungs[0].summary, "no step near enough");
    assert_eq!(unanswered.nearest(&replay, first(), 1)[0].cost, Some(70));
}

#[test]
fn why_not_blames_the_ban_and_not_an_attribute() {
    let exact = PROFILE.replace("nearest = 3\ncosts = { x = 5, pose = 20 }", "abstraction = 0");
    for profile in [PROFILE, &exact] {
        let why_not_run = |ban: &str| {
            let banned = learn(profile, LEARNED).apply(&Edit::Ban(ban.into())).unwrap().knowledge;
            let replay = follow(&banned, ASKED);
            Explanation::of(&replay, 0).why_not(&replay, "run")
        };
        for ban in ["action = run", "action = run and now.pose = up", "pose = low"] {
            let answer = why_not_run(ban);
            assert!(answer.reason == Reason::Filter && answer.text.contains(ban), "{answer:?}");
        }
        assert_eq!(why_not_run("action = run and now.pose = low").reason, Reason::Differs);
    }
}

#[test]
fn a_ban_from_a_nearest_level_holds_around_the_situation_and_not_far_from_it() {
    let knowledge = learn(PROFILE, LEARNED);
    let why = Explanation::of(&follow(&knowledge, ASKED), 0);
    let selectors = why.selectors(first(), knowledge.steps().next().unwrap());
    assert_eq!(selectors.action_now, "action = jab and now.x >= 2..3 and now.x <= 4..5 and now.pose = up");
    assert_eq!(knowledge.apply(&Edit::Remove(selectors.node)).unwrap().selected, 2);
    let banned = knowledge.apply(&Edit::Ban(selectors.action_now)).unwrap().knowledge;
    let replay = follow(&banned, "x,pose,move\n2.5,up,jab\n4.5,up,jab\n6.5,up,jab\n");
    let has_jab: Vec<bool> = replay.decisions.iter().map(|it| it.odds_of("jab") > 0.0).collect();
    assert_eq!(has_jab, [false, false, true]);
}

#[test]
fn an_answer_gives_its_axis_as_the_mean_of_the_likeliest_action() {
    let profile = "recording.rows = 'decisions'\naxis = [{ name = 'steer', cuts = [0], labels = ['left', 'right'] }]\n\
                   attribute = [{ name = 'pose' }]\nconfidence = [{ nearest = 3, costs = { pose = 10 } }]";
    let knowledge = learn(profile, "pose,steer\nup,0.25\nlow,1\nup,-1\n");
    let parameters = Explanation::of(&follow(&knowledge, "pose,steer\nup,0\n"), 0).parameters().unwrap();
    assert_eq!(parameters.to_string(), "steer_right comes with steer = 0.5.");
    assert_eq!(Explanation::of(&follow(&learn(PROFILE, LEARNED), ASKED), 0).parameters(), None);
}

#[test]
fn steady_choice_is_named_where_it_overrules_the_likeliest_action() {
    let knowledge = learn(HELD, &swaying(6, 4, 3));
    let index = Index::new(&knowledge);
    let mut row = Row::new(&Columns::new(["pose", "move"]));
    let mut agent = Agent::new(&index, row.columns(), 1).unwrap();
    let mut recorder = Recorder::new(Vec::new(), row.columns()).unwrap();
    let mut played = Vec::new();
    row.set_text(0, "up");
    for _ in 0..40 {
        let Answer::Act { action, .. } = agent.decide(&index, &row).unwrap() else { panic!("no answer") };
        row.set_text(1, action);
        played.push(action.to_owned());
        agent.report(&index, &row).unwrap();
        recorder.write_marked(&row, &agent).unwrap();
    }
    let replay = follow(&knowledge, &String::from_utf8(recorder.finish().unwrap()).unwrap());
    let mut kept = 0;
    for moment in 1..played.len() {
        let sentence = Explanation::sentence_at(&replay, moment);
        assert_eq!(sentence.contains("Steady choice"), played[moment] == "right", "{sentence}");
        if played[moment - 1..=moment] == ["right", "right"] {
            assert!(sentence.ends_with("keeps holding right: left (60%) is not yet due."), "{sentence}");
            kept += 1;
        }
    }
    assert!(kept > 0);
}

#[test]
fn log_loss_and_the_baselines_are_as_worked_out_by_hand() {
    let knowledge = learn(&format!("{PROFILE}within = 60"), LEARNED);
    let prediction = diagnose(&knowledge, "x,pose,move\n2.5,up,jab\n2.5,up,jab\n,asleep,sleep\n");
    // Five steps, and one more for each of four actions and for any other: jab has 3 in 10, and sleep 1.
    let answered = -(0.98 * 7.0 / 9.0 + 0.02 * 0.3_f64).ln();
    assert!(
        (prediction.score.log_loss() - (2.0 * answered - (0.02 * 0.1_f64).ln()) / 3.0).abs() < 1e-6,
        "{prediction:?}"
    );
    let baselines = prediction.baselines;
    assert_eq!((baselines.repeat_last_action, baselines.commonest_action), (1.0 / 3.0, 2.0 / 3.0));
    assert!((baselines.shares_log_loss - (-0.1_f64.ln() - 2.0 * 0.3_f64.ln()) / 3.0).abs() < 1e-9);
    assert!(prediction.agreement_caveat.unwrap().contains("the commonest action scores 66.7%"));

    let repeating = diagnose(&knowledge, "x,pose,move\n2.5,up,hook\n2.5,up,hook\n");
    assert!(repeating.agreement_caveat.unwrap().contains("repeating the last action scores 50.0%"));
    assert_eq!(diagnose(&knowledge, "x,pose,move\n2.5,up,jab\n9.5,low,run\n").agreement_caveat, None);
}

#[test]
fn unanswered_decisions_are_offered_a_nearest_level() {
    let exact = PROFILE.replace("nearest = 3\ncosts = { x = 5, pose = 20 }", "abstraction = 0");
    for profile in [exact, format!("{PROFILE}within = 60")] {
        let knowledge = learn(&profile, LEARNED);
        let complaint = diagnose(&knowledge, ASKED).complaints.remove(0);
        let cured = changed(&knowledge, &complaint.remedies[0].changes);
        assert_eq!((complaint.share, diagnose(&cured, ASKED).score.no_answer), (0.5, 0));
        assert_eq!(cured.profile().confidence[1].search.costs().len(), 2);
        assert_eq!(diagnose(&cured, ASKED).complaints[0].remedies, []);
    }
}

#[test]
fn held_controls_are_judged_by_their_holds_and_not_by_chains() {
    let knowledge = changed(&learn(HELD, &swaying(8, 8, 5)), &[Change::Steadiness(0.0)]);
    let other = swaying(8, 8, 40);
    let diagnosis = diagnose(&knowledge, &other);
    assert!(diagnosis.complaints.iter().all(|complaint| complaint.kind != ComplaintKind::BrokenChains));
    assert!(diagnosis.agreement_caveat.unwrap().contains("the controls are held"));
    let (holding, complaint) = (diagnosis.holding.unwrap(), diagnosis.complaints.last().unwrap());
    assert!(holding.recorded == 8.0 && holding.agent < 2.5 && complaint.troubling, "{holding:?}");
    let steadier = diagnose(&changed(&knowledge, &complaint.remedies[0].changes), &other);
    assert!((6.0..10.0).contains(&steadier.holding.unwrap().agent), "{:?}", steadier.holding);
    assert!(!steadier.complaints.last().unwrap().troubling);

    let ListEntry::Confidence(level) = change::nearest_level(&knowledge) else { panic!("another kind") };
    let Search::Nearest(Nearest { costs, .. }) = level.search else { panic!("another kind") };
    assert_eq!(costs, [], "one attribute never varies, and the other is history");
}

#[test]
fn frames_of_one_held_action_are_compared_and_explained_as_one() {
    let knowledge = learn(HELD, &swaying(6, 4, 3));
    let (slow, quick) =
        (script(knowledge.profile(), &swaying(9, 3, 2)), script(knowledge.profile(), &swaying(1, 2, 2)));
    assert_eq!(Style::of(&slow), Style::of(&quick));
    assert_eq!(Style::of(&slow).pairs(), 3);
    let holds = Holds::of(&slow);
    assert_eq!((holds.mean, holds.by_action["left"], holds.by_action["right"]), (6.0, 9.0, 3.0));
    let by_changes = Profile::parse(&HELD.replace(", every_frame = true", "")).unwrap();
    assert_eq!(Holds::of(&script(&by_changes, &swaying(9, 3, 2))), holds);

    assert_eq!(compare::held_actions(&slow), [0..9, 9..12, 12..21, 21..24]);
    assert_eq!(
        Explanation::sentence_over(&follow(&knowledge, &swaying(9, 3, 2)), 9..12),
        "left (60%) or right (40%) on average, from level 1; it agrees in 0 of 3 frames."
    );
}

#[test]
fn a_cost_is_set_removed_and_added_however_the_costs_are_spelled() {
    let cost = |attribute, cost| Change::Cost { level: 0, attribute, cost };
    let profile = Profile::parse(PROFILE).unwrap();
    assert_eq!(cost(0, Some(7)).apply(&profile).unwrap().text, PROFILE.replace("x = 5", "x = 7"));
    let without = cost(1, None).apply(&profile).unwrap();
    assert_eq!(without.text, PROFILE.replace(", pose = 20", ""));
    assert_eq!(cost(1, Some(20)).apply(&without).unwrap().text, PROFILE);
    assert!(cost(0, Some(10_001)).apply(&profile).unwrap_err().to_string().contains("10"));
    assert_eq!(cost(2, None).apply(&profile).unwrap_err().to_string(), "the profile has no such attribute");

    for spelling in ["costs.x = 5\ncosts.pose = 20", "[confidence.costs]\nx = 5\npose = 20"] {
        let mut profile = Profile::parse(&PROFILE.replace("costs = { x = 5, pose = 20 }", spelling)).unwrap();
        for (change, costs) in [
            (cost(0, Some(1)), vec![Cost { attribute: 0, cost: 1 }, Cost { attribute: 1, cost: 20 }]),
            (cost(0, None), vec![Cost { attribute: 1, cost: 20 }]),
            (cost(1, None), vec![]),
            (cost(0, Some(3)), vec![Cost { attribute: 0, cost: 3 }]),
        ] {
            profile = change.apply(&profile).unwrap();
            assert_eq!(profile.confidence[0].search.costs(), costs, "{}", profile.text);
        }
    }
}

#[test]
fn the_steadiness_is_written_once_and_a_difference_names_each_setting() {
    let old = learn(PROFILE, LEARNED);
    let mut nearest = Nearest::new(3, vec![Cost { attribute: 0, cost: 6 }]);
    nearest.halving = 4;
    let level = ListEntry::Confidence(Search::Nearest(nearest).into());
    let new = changed(&old, &[Change::Replace(0, level), Change::Steadiness(5.0), Change::Steadiness(0.5)]);
    assert!(
        new.profile().text.ends_with("# mine\nhalving = 4\n\n[play]\nsteadiness = 0.5\n"),
        "{}",
        new.profile().text
    );
    assert_eq!(
        KnowledgeDiff::between(&old, &new).levels,
        [
            "confidence level 1 was the nearest 3, and is now the nearest 3 + halving 4",
            "the cost of `x` at confidence level 1 was 5, and is now 6",
            "removed the cost of `pose` at confidence level 1: 20",
            "the steadiness was 2, and is now 0.5",
        ]
    );

    let moving =
        PROFILE.replace("bins = 10", "change = 2, bins = 100") + "[[axis]]\nname = 'x'\ncuts = [5]\n";
    let difference = KnowledgeDiff::between(&old, &learn(&moving, LEARNED));
    assert!(
        difference.attributes[0]
            .ends_with("the change in `x` over 2 rows in 100 even bins, cut from 0.1 to 9.9")
    );
    assert_eq!(difference.recording, ["added axis `x`: `x` cut at [5] into [x_<5, x_>=5]"]);
}

#[test]
fn an_authored_step_that_lacks_a_costed_attribute_needs_no_warning() {
    let edits = Edit::parse_all("[[edit]]\nadd = [{ action = 'bow', situation = { pose = 'up' } }]").unwrap();
    let warnings = learn(PROFILE, LEARNED).apply(&edits[0]).unwrap().warnings;
    assert_eq!(warnings, [""; 0]);
}

#[test]
fn having_no_answer_never_improves_the_log_loss() {
    let asked = "x,pose,move\n,asleep,sleep\n,asleep,hook\n";
    let [answered, unanswered] = [PROFILE.to_owned(), format!("{PROFILE}within = 0")]
        .map(|profile| follow(&learn(&profile, LEARNED), asked).score());
    assert_eq!((answered.no_answer, unanswered.no_answer), (0, 2));
    assert!(unanswered.log_loss() >= answered.log_loss());
}

#[test]
fn an_axis_is_scored_by_its_error_in_its_own_units() {
    let profile = "recording.rows = 'decisions'\naxis = [{ name = 'steer', cuts = [0] }]
        attribute = [{ name = 'pose' }]\nconfidence = [{ abstraction = 0 }]";
    let knowledge = learn(profile, "pose,steer\nup,0.25\nlow,-8\n");
    let diagnosis = diagnose(&knowledge, "pose,steer\nup,0.75\nlow,-2\n");
    assert_eq!(diagnosis.score.agreement(), 1.0);
    assert_eq!(Vec::from_iter(diagnosis.score.axis_errors()), [("steer", 3.25)]);
    assert!(diagnosis.to_string().contains("steer 3.250") && diagnosis.agreement_caveat.is_some());
}

#[test]
fn no_steadiness_is_advised_where_the_situation_shows_what_is_held() {
    // The pose gives the last frame's action away, but for noise, so `tune` chooses no steadiness.
    let swaying = |seed| {
        let mut dice = crate::tests::dice::Dice::new(seed);
        let action = |frame: usize| ["left", "right"][frame / 20 % 2];
        let mut row = |frame| {
            format!("{},{}\n", action(frame - 1 + 20 * usize::from(dice.roll(12) == 0)), action(frame))
        };
        "pose,move\n".to_owned() + &(1..2000).map(&mut row).collect::<String>()
    };
    let knowledge = changed(&learn(HELD, &swaying(1)), &[Change::Steadiness(0.0)]);
    let diagnosis = diagnose(&knowledge, &swaying(2));
    let (holding, complaint) = (diagnosis.holding.unwrap(), diagnosis.complaints.last().unwrap());
    assert!(holding.agent < 0.6 * holding.recorded, "{holding:?}");
    assert!(!complaint.troubling && complaint.remedies.is_empty(), "{complaint:?}");
}
