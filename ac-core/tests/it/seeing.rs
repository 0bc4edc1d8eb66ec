//! Seeing any game: drafted and drawn stages, pictures, analog play, and the sentences on why.

use std::fmt::Write;

use ac_core::{
    Index, Knowledge, Profile, Progress, Replay,
    analog::Analog,
    diagnosis::Diagnosis,
    draft::{Role, Settings, Study},
    import::{self, Log, Table},
    stage::{Outline, ShapeKind, Sketch, Sprite, Stage, StageChange, StageList, StageSettings},
    why::Explanation,
};

use crate::tests::{dice::Dice, drafted};

fn log(text: &str) -> Log {
    Log::memory("log.csv", text.as_bytes().to_vec())
}

fn draft(text: &str) -> Profile {
    drafted(&[log(text)], &Settings::default(), &Progress::default()).unwrap().profile
}

fn staged(profile: &Profile, text: &str) -> (Stage, Table) {
    let table = Table::read(&log(text), &profile.recording.form).unwrap();
    (Stage::new(profile, &table).unwrap().unwrap(), table)
}

fn learn(profile: &Profile, text: &str) -> Knowledge {
    import::learn(&[log(text)], profile, None, &Progress::default()).unwrap().knowledge
}

fn follow(knowledge: &Knowledge, text: &str) -> (Replay, Table) {
    let table = Table::read(&log(text), &knowledge.profile().recording.form).unwrap();
    (Replay::new(&Index::new(knowledge), &table.script(knowledge.profile()).unwrap(), false), table)
}

const CRATE: &str = "recording = { action = 'move' }
attribute = [{ name = 'x' }]
confidence = [{ abstraction = 0 }]
[stage]
x = [-10, 10]
y = [-10, 10]
[[stage.figure]]
x = 'x'
angle = 'turn'
";
const TURNING: &str = "x,turn,move\n0,0,push\n5,90,push\n";

#[test]
fn a_kitchen_is_drafted_with_its_grid_its_counters_and_what_the_cook_carries() {
    let (mut dice, mut text) =
        (Dice::new(1), "time_ms,self_x,self_y,self_facing,self_holding,counter_3_0,action\n".to_owned());
    let (mut x, mut y, mut facing) = (1, 1, "up");
    for row in 0..300 {
        let (action, right, down) =
            [("up", 0, -1), ("down", 0, 1), ("left", -1, 0), ("right", 1, 0)][dice.roll(4) as usize];
        let (held, lying) = (["onion", "nothing"][row / 7 % 2], ["dish", "nothing"][row / 11 % 2]);
        writeln!(text, "{},{x},{y},{facing},{held},{lying},{action}", 125 * row).unwrap();
        (x, y, facing) = ((x + right).clamp(1, 3), (y + down).clamp(1, 2), action);
    }
    let profile = draft(&text);
    let settings = StageSettings::of(&profile);
    assert_eq!(
        (settings.rate, settings.is_rate_assumed, settings.grid, settings.flip_y),
        (8.0, false, true, true)
    );
    let (stage, table) = staged(&profile, &text);
    let first = stage.scene(&table, 0, false);
    let cook = &first.figures[0];
    assert_eq!((cook.at, cook.facing, cook.holds.as_str()), ([1.0, 1.0], Some([0.0, -1.0]), "onion"));
    assert_eq!(
        (&first.shapes[1].outline, first.shapes[1].holds.as_str()),
        (&Outline::Tiles(vec![[3.0, 0.0]]), "dish")
    );
    assert_eq!(stage.scene(&table, 11, false).shapes[1].holds, "");
    assert!(StageSettings::of(&draft(&text.replace("time_ms", "frame"))).rate != 8.0);
}

#[test]
fn what_is_drawn_on_a_figure_turns_with_it_and_can_be_left_as_a_goal() {
    let profile = Profile::parse(CRATE).unwrap();
    let (stage, table) = staged(&profile, TURNING);
    let turned = &stage.scene(&table, 1, false).figures[0];
    let sketch = Sketch::dragged(ShapeKind::Line, turned.to_own([5.0, 0.0]), turned.to_own([5.0, 3.0]));
    let profile = StageChange::Add(StageList::Outline(0), stage.fields_of(&sketch)).apply(&profile).unwrap();
    let (stage, _) = staged(&profile, TURNING);
    let line = Outline::Line(vec![[0.0, 0.0], [3.0, 0.0]]);
    let unturned = &stage.scene(&table, 0, false).figures[0];
    assert_eq!(unturned.outline[0].outline, line);
    let with_goal = stage.leaving_a_copy(unturned).apply(&profile).unwrap();
    assert_eq!(staged(&with_goal, TURNING).0.scene(&table, 1, false).shapes[0].outline, line);
    let bare = StageChange::Remove(StageList::Outline(0), 0).apply(&profile).unwrap();
    assert!(!bare.text.contains("outline"), "{}", bare.text);
}

#[test]
fn a_picture_travels_with_the_knowledge_but_is_not_shipped_and_a_bad_one_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("floor.png");
    image::GrayImage::new(2048, 8).save(&path).unwrap();
    let (profile, sprite) = (Profile::parse(CRATE).unwrap(), Sprite::load(&path).unwrap());
    assert_eq!(sprite.size, [1024, 4]);
    let pictured = staged(&profile, TURNING).0.adding_picture(sprite, "floor", None).apply(&profile).unwrap();
    let saved = Knowledge::from_bytes(&learn(&pictured, TURNING).to_bytes()).unwrap();
    let (stage, table) = staged(saved.profile(), TURNING);
    assert_eq!(
        stage.scene(&table, 0, false).shapes[0].picture.as_ref().unwrap().pixels().unwrap().len(),
        1024 * 16
    );
    assert!(staged(saved.shipped().unwrap().profile(), TURNING).0.scene(&table, 0, false).shapes.is_empty());
    assert!(!StageChange::Remove(StageList::Shape, 0).apply(&pictured).unwrap().text.contains("pictures"));

    let whole = std::fs::read(&path).unwrap();
    image::GrayImage::new(9000, 1).save(&path).unwrap();
    let wide = std::fs::read(&path).unwrap();
    for (bytes, cause) in
        [(&whole[..whole.len() / 2], "damaged"), (&wide, "too large"), (b"GIF89a", "not a PNG")]
    {
        std::fs::write(&path, bytes).unwrap();
        let error = Sprite::load(&path).unwrap_err().to_string();
        assert!(error.contains("floor.png") && error.contains(cause), "{error}");
    }
}

const POINTER: &str = "axis = [
    { name = 'aim_x', relative_to = 'x', cuts = [-9, -2, 2, 9], labels = ['a', 'b', 'c', 'd', 'e'] },
    { name = 'aim_y', relative_to = 'y', cuts = [-9, -2, 2, 9], labels = ['a', 'b', 'c', 'd', 'e'] },
]
recording = { rows = 'decisions' }
attribute = [{ name = 'side' }]
confidence = [{ nearest = 4, costs.side = 100 }]
";

#[test]
fn a_pair_of_axes_is_named_by_direction_and_size_and_no_two_names_are_alike() {
    let profile = Profile::parse(POINTER).unwrap();
    assert_eq!(profile.action_label("aim_x_b+aim_y_d"), "up-left, a little");
    assert_eq!(profile.action_label("aim_x_e+aim_y_b"), "down a little, right a lot");
    let flipped = Profile::parse(&format!("{POINTER}stage.flip_y = true")).unwrap();
    assert_eq!(flipped.action_label("aim_x_c+aim_y_e"), "down, a lot");
    let all = "abcde".chars().flat_map(|x| "abcde".chars().map(move |y| format!("aim_x_{x}+aim_y_{y}")));
    assert_eq!(
        std::collections::BTreeSet::from_iter(all.map(|it| profile.action_label(&it).into_owned())).len(),
        25
    );
}

#[test]
fn the_largest_error_of_an_aim_is_found_and_given_in_the_games_units() {
    let header = "x,y,side,aim_x,aim_y\n";
    let knowledge =
        learn(&Profile::parse(POINTER).unwrap(), &(header.to_owned() + &"10,10,a,20,10\n".repeat(9)));
    let usual = "50,50,a,60,50\n".repeat(20);
    let (replay, table) =
        follow(&knowledge, &format!("{header}{usual}50,50,a,60,53\n{usual}50,50,a,50,50\n"));
    let analog = Analog::of(&replay);
    assert_eq!(analog.largest_errors(&replay, &Vec::from_iter(0..42)), [41, 20]);
    let aim = &analog.aims(&replay, &table, 41)[0];
    assert_eq!((aim.from, aim.error()), (Some([50.0, 50.0]), Some(10.0)));
    assert_eq!(
        aim.to_string(),
        "aim: played centred; the agent's draw is right, a lot. They are 10.0 apart."
    );
}

#[test]
fn a_pointer_that_a_position_follows_is_offered_as_axes() {
    let (mut text, mut at) = ("agent_x,agent_y,target_x,target_y\n".to_owned(), [0.0; 2]);
    for frame in 0..400 {
        let target = [0.05, 0.08].map(|pace| 200.0 * libm::sin(pace * f64::from(frame)));
        writeln!(text, "{:.1},{:.1},{:.1},{:.1}", at[0], at[1], target[0], target[1]).unwrap();
        at = [0, 1].map(|axis| at[axis] + 0.5 * (target[axis] - at[axis]));
    }
    let study = Study::read(&[log(&text)], &Settings::default(), &Progress::default()).unwrap();
    let offered = study.roles(&Settings::default()).unwrap().candidates.remove(0).columns;
    assert_eq!(offered, [("target_x".to_owned(), Role::Axis), ("target_y".to_owned(), Role::Axis)]);
}

/// A scripted cook waits just when the pot is full and its hands are empty, or else at `random`.
fn cooking(seed: u64, random: bool) -> String {
    let (mut dice, mut text) =
        (Dice::new(seed), "pot,holding,weather,move\nfull,nothing,sun,wait\n".to_owned());
    for _ in 0..600 {
        let [pot, holding, weather, whim] = [0; 4].map(|_| dice.roll(2) as usize);
        let action = if random && whim == 0 || !random && pot + holding == 0 { "wait" } else { "walk" };
        let values =
            [["full", "empty"][pot], ["nothing", "onion"][holding], ["sun", "rain"][weather], action];
        writeln!(text, "{}", values.join(",")).unwrap();
    }
    text
}

const COOK: &str = "recording = { action = 'move', rows = 'decisions' }
attribute = [{ name = 'pot' }, { name = 'holding' }, { name = 'weather' }]
confidence = [{ nearest = 8, costs = { pot = 9, holding = 9, weather = 9 } }]
";

#[test]
fn the_reason_names_what_sets_the_borrowed_moments_apart_and_nothing_else() {
    let (replay, _) = follow(&learn(&Profile::parse(COOK).unwrap(), &cooking(1, false)), &cooking(2, false));
    let explanation = Explanation::of(&replay, 0);
    let reason = explanation.reason().unwrap();
    assert!(reason.contains("pot is full") && reason.contains("holding is nothing"), "{reason}");
    assert!(reason.contains("wait was played 100%") && !reason.contains("weather"), "{reason}");
    assert_eq!(explanation.nearest_moments(4).len(), 4);
}

#[test]
fn an_agent_is_called_fit_to_ship_only_if_it_has_learned_something() {
    let readiness = |random| {
        let knowledge = learn(&Profile::parse(COOK).unwrap(), &cooking(1, random));
        Diagnosis::of(&knowledge, &[&follow(&knowledge, &cooking(2, random)).0], None).readiness()
    };
    assert!(readiness(false).is_fit && readiness(false).advice.contains("Play it"));
    assert!(!readiness(true).is_fit && readiness(true).advice.contains("ignores the game"));
}

#[test]
fn one_row_is_decided_as_in_the_whole_replay_and_a_new_stage_changes_no_decision() {
    for more in ["", "filter = [{ name = 'again', repeats = 2, verdict = 'weak' }]"] {
        let profile = Profile::parse(&format!("{COOK}{more}")).unwrap();
        let (knowledge, other) = (learn(&profile, &cooking(1, true)), cooking(2, true));
        let (whole, _) = follow(&knowledge, &other);
        let one = ac_core::follow_to_row(&whole.index, &[log(&other)], 77, false, "", &Progress::default());
        let decisions = &one.unwrap().0[0].1.decisions;
        assert_eq!(
            (decisions.len(), decisions.last()),
            (if more.is_empty() { 1 } else { 78 }, whole.decisions.get(77))
        );
    }
    let knowledge = learn(&Profile::parse(CRATE).unwrap(), TURNING);
    let (replay, _) = follow(&knowledge, TURNING);
    let restaged =
        knowledge.with_profile(StageChange::Rate(5.0).apply(knowledge.profile()).unwrap()).unwrap();
    assert!(replay.restaged(&restaged).is_some());
    assert!(
        replay
            .restaged(&restaged.apply(&ac_core::Edit::Ban("action = push".into())).unwrap().knowledge)
            .is_none()
    );
}
