//! Corrections: where they hold, what they outlast, and how they are made and taken back.

use ac_core::import::{self, Log, Table};
use ac_core::{
    Agent, Columns, Edit, Index, Knowledge, Learner, Live, LiveSettings, Profile, Progress, Recorder, Replay,
    Row, idle, retrain,
};

use super::{act, learn, rows};

const WALK: &str = "recording = { action = 'move', rows = 'decisions' }
    attribute = [{ name = 'x', cuts = [1, 2, 3, 4, 5, 6, 7, 8, 9] }, { name = 'wind', cuts = [1, 2] }]
    abstraction = [{ name = 'place', attributes = ['x'] }, { name = 'any', attributes = [] }]\n";
const LADDERS: [&str; 3] = [
    "confidence = [{ nearest = 40, adapt = 1, costs = { x = 10, wind = 1 } }]",
    "confidence = [{ abstraction = 0, chain = true }, { abstraction = 0 }, { abstraction = 'place' }]",
    "confidence = [{ wait = 1 }, { abstraction = 'place', min_count = 999 }, { abstraction = 0, min_count = 999 },
        { abstraction = 'any' }]",
];

fn log(name: &str, text: &str) -> Log {
    Log::memory(name, text.as_bytes().to_vec())
}

/// It mostly goes right, and sometimes jumps.
fn walking() -> String {
    let line =
        |n: usize| format!("{},{},{}\n", n % 10, n % 3, if n.is_multiple_of(7) { "jump" } else { "right" });
    "x,wind,move\n".to_owned() + &(0..210).map(line).collect::<String>()
}

fn walker(ladder: &str) -> Knowledge {
    let profile = Profile::parse(&format!("{WALK}{ladder}")).unwrap();
    import::learn(&[log("walk.csv", &walking())], &profile, Some("ann"), &Progress::default())
        .unwrap()
        .knowledge
}

fn shown(old: &Knowledge, name: &str, lines: &str) -> Knowledge {
    let logs = [log(name, &format!("x,wind,move\n{lines}"))];
    retrain::correct(old, &logs, None, &Progress::default()).unwrap().knowledge
}

/// The odds at each `x`, past any wait.
fn odds(index: &Index, wind: usize) -> Vec<Vec<(String, f64)>> {
    let at = |x: usize| {
        let row = &rows(&format!("x,wind,move\n{x},{wind},"))[0];
        let trace = Agent::new(index, row.columns(), 1).unwrap().trace(index, row).unwrap();
        trace.levels.into_iter().find(|level| !level.odds.is_empty()).unwrap().odds
    };
    (0..10).map(at).collect()
}

/// The places at which it is sure to go left.
fn lefts(knowledge: &Knowledge) -> Vec<usize> {
    let odds = odds(&Index::new(knowledge), 0);
    (0..10).filter(|&x| odds[x] == [("left".to_owned(), 1.0)]).collect()
}

#[test]
fn a_correction_decides_like_situations_and_leaves_all_others_exactly_as_they_were() {
    for ladder in LADDERS {
        let old = walker(ladder);
        let new = shown(&old, "shown.csv", "7,0,left");
        assert_eq!(new.network, old.network);
        for wind in 0..2 {
            let mut expected = odds(&Index::new(&old), wind);
            expected[7] = vec![("left".to_owned(), 1.0)];
            assert_eq!(odds(&Index::new(&new), wind), expected, "{ladder}");
        }
    }
}

#[test]
fn the_profile_can_widen_the_reach_and_the_nearest_correction_wins() {
    let old = walker(&format!("play.correction_reach = 0.25\n{}", LADDERS[0]));
    let new = shown(&old, "a.csv", "7,0,left");
    assert_eq!(lefts(&new), [5, 6, 7, 8, 9]);
    assert_eq!(lefts(&shown(&new, "b.csv", "4,0,duck")), [6, 7, 8, 9]);
    let error = Profile::parse(&format!("{WALK}play.correction_reach = 2")).unwrap_err();
    assert!(error.to_string().contains("from 0 to 1"), "{error}");
}

#[test]
fn bans_and_the_games_rules_outrank_a_correction() {
    let new = shown(&walker(LADDERS[0]), "shown.csv", "7,0,left");
    assert_eq!(lefts(&new.apply(&Edit::Ban("action = left".into())).unwrap().knowledge), [0; 0]);
    let (index, row) = (Index::new(&new), &rows("x,wind,move\n7,0,")[0]);
    let mut agent = Agent::new(&index, row.columns(), 1).unwrap();
    assert!(agent.explain(&index, row).unwrap().contains("a correction answers"));
    agent.set_legal(["right"]);
    assert_eq!(act(&mut agent, &index, row), "right");
}

#[test]
fn corrections_outlast_everything_and_are_taken_back_singly() {
    let progress = Progress::default();
    let old = walker(LADDERS[1]);
    let marked = log("marked.csv", "x,wind,move,ac_taught\n2,0,left,1\n3,0,right,0\n7,0,left,1\n8,0,left,1");
    let new = retrain::add(&old, &[marked], Some("ann"), &progress).unwrap().knowledge;
    let listed = new.corrections();
    assert_eq!(listed[1].to_string(), "left: 2 steps from row 2 of marked.csv");
    let fewer = new.apply(&listed[0].take_back).unwrap().knowledge;
    assert_eq!(fewer.len(), old.len() + 3);

    let other = learn(&old.profile().text, "x,wind,move\n7,0,jump\n2,0,jump");
    let nearest = Profile::parse(&format!("{}{}", WALK.replace("[1, 2]", "[1]"), LADDERS[0])).unwrap();
    let rare = Edit::parse_all("[[edit]]\nprune = { rare = { min_count = 2, level = 0 } }").unwrap();
    for (knowledge, expected) in [(&new, &[2, 7, 8][..]), (&fewer, &[7, 8])] {
        let shipped = Knowledge::from_bytes(&knowledge.shipped().unwrap().to_bytes()).unwrap();
        let saved = Knowledge::from_bytes(&knowledge.to_bytes()).unwrap();
        assert_eq!(saved, *knowledge);
        let routes = [
            shipped,
            retrain::relearn(&saved, &[], &nearest, &progress).unwrap().knowledge,
            Knowledge::merge(&[other.clone(), saved.clone(), old.clone()], None).unwrap().knowledge,
            saved.apply(&rare[0]).unwrap().knowledge,
        ];
        for after in routes {
            assert_eq!(lefts(&after), expected);
            assert_eq!(after.corrections().len(), expected.len() - 1);
        }
    }
}

#[test]
fn in_a_blend_a_correction_is_its_trainers_unless_they_have_no_other_play() {
    let ann = walker(LADDERS[1]);
    let bob = super::try_learn(&ann.profile().text, "x,wind,move\n7,0,jump", Some("bob")).unwrap().knowledge;
    let blend = Edit::Blend([("ann".to_owned(), 0.0), ("bob".to_owned(), 1.0)].into());
    let both = Knowledge::merge(&[ann, bob], None).unwrap().knowledge.apply(&blend).unwrap().knowledge;
    for (trainer, expected) in [(None, &[7][..]), (Some("bob"), &[7]), (Some("ann"), &[])] {
        let logs = [log("shown.csv", "x,wind,move\n7,0,left")];
        let new = retrain::correct(&both, &logs, trainer, &Progress::default()).unwrap().knowledge;
        assert_eq!(lefts(&new), expected);
        assert_eq!(new.blend(), both.blend());
    }
}

#[test]
fn a_live_correction_works_at_once_and_no_window_forgets_it() {
    for ladder in LADDERS {
        let (old, shown) = (walker(ladder), rows("x,wind,move\n7,0,left\n8,0,left"));
        let settings = LiveSettings { window: Some(20.0), ..LiveSettings::default() };
        let mut live = Live::new(&old, shown[0].columns(), settings).unwrap();
        shown.iter().for_each(|row| live.correct(row).unwrap());
        assert_eq!(odds(live.index(), 0)[7], [("left".to_owned(), 1.0)]);
        for row in rows(&walking()) {
            live.observe(&row).unwrap();
        }
        assert!(live.live_steps() <= 21);
        let saved = Knowledge::from_bytes(&live.knowledge().to_bytes()).unwrap();
        assert_eq!(odds(live.index(), 0), odds(&Index::new(&saved), 0));
        assert_eq!(lefts(&saved.formed_again().unwrap()), [7, 8]);
        live.take_back(0).unwrap();
        assert_eq!(lefts(&live.knowledge()), [0; 0]);
    }
}

#[test]
fn of_an_agents_recording_only_the_takeover_is_learned() {
    let old = walker(LADDERS[1]);
    let (index, mut played) = (Index::new(&old), rows("x,wind,move\n5,0,\n6,0,\n7,0,left\n8,0,"));
    let mut agent = Agent::new(&index, played[0].columns(), 1).unwrap();
    let mut recorder = Recorder::new(Vec::new(), played[0].columns()).unwrap();
    for row in &mut played {
        let is_taken_over = row.text(2).is_some();
        if !is_taken_over {
            let action = act(&mut agent, &index, row);
            row.set_text(2, &action);
        }
        agent.report(&index, row).unwrap();
        if is_taken_over { recorder.write_correction(row) } else { recorder.write_marked(row, &agent) }
            .unwrap();
    }
    let logs = [Log::memory("match.csv", recorder.finish().unwrap())];
    for add in [retrain::add, retrain::correct] {
        let added = add(&old, &logs, None, &Progress::default()).unwrap();
        assert_eq!((added.knowledge.len(), lefts(&added.knowledge)), (old.len() + 1, vec![7]));
        assert_eq!(added.learning.total.skipped["nobody had taken over"], 3);
    }
}

#[test]
fn a_takeover_in_the_middle_of_an_action_begins_a_step() {
    let profile = "recording.action = 'move'\nconfidence = [{ abstraction = 0 }]";
    let knowledge = learn(profile, "move,ac_taught\nblock,\nblock,1\nblock,1\nblock,0");
    let steps = Vec::from_iter(knowledge.steps().map(|step| (step.duration, step.is_correction())));
    assert_eq!(steps, [(1, false), (2, true), (1, false)]);
}

#[test]
fn doing_this_instead_corrects_one_moment_and_the_last_word_counts() {
    let old = shown(&walker(LADDERS[0]), "shown.csv", "0,2,left");
    let table = Table::read(&log("walk.csv", &walking()), &old.profile().recording.form).unwrap();
    let likeliest = |knowledge: &Knowledge| {
        let replay = Replay::new(&Index::new(knowledge), &table.script(knowledge.profile()).unwrap(), false);
        assert!(replay.decisions.iter().all(|decision| decision.level.is_some()));
        replay.decisions[15].odds.clone()
    };
    let mut new = old.clone();
    for action in ["left", "jump", "left"] {
        new = retrain::instead(&new, &table, 15, action).unwrap();
        assert_eq!((likeliest(&new), new.len()), (vec![(action.to_owned(), 1.0)], old.len() + 1));
    }
    assert!(retrain::instead(&new, &table, 15, "lefd").unwrap_err().to_string().contains("`left`"));
    for (edit, obstacle) in [
        (Edit::Ban("action = jump and now.x = 5".into()), "rejects it"),
        (Edit::Remove("action = jump and x = 5".into()), "removes"),
    ] {
        let error = retrain::instead(&old.apply(&edit).unwrap().knowledge, &table, 15, "jump").unwrap_err();
        assert!(error.to_string().contains(obstacle), "{error}");
    }
}

#[test]
fn an_action_of_buttons_and_axes_is_written_back_into_its_columns() {
    let profile = "recording = { buttons = ['fire', 'jump'] }
        attribute = [{ name = 'x' }]
        axis = [{ name = 'aim', relative_to = 'x', cuts = [0], labels = ['back', 'ahead'] }]
        confidence = [{ abstraction = 0 }]";
    let text = "x,fire,jump,aim\n1,1,0,4\n1,1,0,4\n5,0,1,2\n9,0,0,8";
    let (old, table) = (learn(profile, text), Table::read(&log("a.csv", text), &Default::default()).unwrap());
    let new = retrain::instead(&old, &table, 2, "fire+aim_ahead").unwrap();
    let step = new.step(new.corrections()[0].first_step).unwrap();
    assert_eq!((step.action(), step.duration, step.situation().value(0)), ("fire+aim_ahead", 2, "5"));
    assert_eq!(Vec::from_iter(step.parameters()), [("aim", 3.0)]);
}

#[test]
fn a_correction_with_no_log_holds_whatever_a_new_attribute_is() {
    let narrow = "recording = { action = 'move', rows = 'decisions' }\nattribute = [{ name = 'x' }]\n";
    let old = learn(&format!("{narrow}confidence = [{{ abstraction = 0 }}]"), &walking());
    let mut row = Row::new(&Columns::new(["x", "move"]));
    let mut learner = Learner::new(old.profile(), row.columns(), "shown", None).unwrap().only_corrections();
    row.set_number(0, 7.0);
    row.set_text(1, "left");
    learner.correct(&row).unwrap();
    let new = old.corrected(&learner.finish().unwrap().knowledge).unwrap();
    let wider = Profile::parse(&format!("{WALK}confidence = [{{ abstraction = 0 }}]")).unwrap();
    let relearned =
        retrain::relearn(&new, &[log("log.csv", &walking())], &wider, &Progress::default()).unwrap();
    assert!(
        relearned.warnings.iter().any(|it| it.contains("have not kept `wind`")),
        "{:?}",
        relearned.warnings
    );
    assert_eq!(
        lefts(&Knowledge::from_bytes(&relearned.knowledge.shipped().unwrap().to_bytes()).unwrap()),
        [7]
    );
}

#[test]
fn only_long_stretches_of_nothing_are_pointed_out_and_left_out() {
    let profile =
        "recording = { buttons = ['fire'], longest = 60 }\naxis = [{ name = 'steer', cuts = [-0.5, 0.5] }]";
    let parts = [("0,0\n", 299), ("1,0\n", 400), ("0,0\n", 660), ("0,0.2\n", 400)];
    let knowledge =
        learn(profile, &("fire,steer\n".to_owned() + &parts.map(|(row, n)| row.repeat(n)).concat()));
    let found = idle::stretches(&knowledge, None);
    assert_eq!(
        Vec::from_iter(found.iter().map(ToString::to_string)),
        ["rows 699 to 1,358 of log.csv (11 s)"]
    );
    let rest = idle::left_out(&knowledge, &found).unwrap();
    assert_eq!((rest.len(), idle::stretches(&rest, None)), (knowledge.len() - 11, Vec::new()));
}
