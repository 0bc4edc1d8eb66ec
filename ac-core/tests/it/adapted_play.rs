//! A game that copying alone cannot play, and what drafts see in the shape of play.

use std::f64::consts::TAU;

use ac_core::import::{self, Log};
use ac_core::{
    Agent, Columns, Confidence, Index, Knowledge, Nearest, Profile, Progress, Recorder, Row, Search, agent,
    change::Change, draft,
};

use crate::tests::dice::Dice;

/// A ball falls through the wind for this many frames, and a basket that follows the mouse must be under it.
const FALL: usize = 20;

fn columns() -> Columns {
    Columns::new(["episode", "frame", "self_x", "ball_x", "ball_height", "drift", "wind", "mouse"])
}

/// The share of balls that are caught, by an agent or else by a scripted trainer who never errs.
fn catch(index: Option<&Index>, throws: std::ops::Range<u64>, mut record: impl FnMut(&Row)) -> f64 {
    let (mut row, mut caught) = (Row::new(&columns()), 0);
    for throw in throws.clone() {
        let mut dice = Dice::new(throw.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        let [mut basket, mut ball, mut drift, wind] =
            [100.0, 100.0, 3.0, 0.3].map(|most| most * dice.signed());
        let mut agent = index.map(|index| (Agent::new(index, row.columns(), throw).unwrap(), index));
        for frame in 0..FALL {
            let left = (FALL - frame) as f64;
            let state = [throw as f64, frame as f64, basket, ball, left, drift, wind];
            state.into_iter().enumerate().for_each(|(column, value)| row.set_number(column, value));
            let landing = ball + left * drift + wind * left * (left + 1.0) / 2.0;
            let mouse = match &mut agent {
                Some((agent, index)) => {
                    agent.decide(index, &row).map(|_| agent.parameter("mouse")).unwrap().unwrap()
                }
                None => basket + (landing - basket).clamp(-40.0, 40.0),
            };
            row.set_number(7, mouse);
            agent.iter_mut().for_each(|(agent, index)| agent.report(index, &row).unwrap());
            record(&row);
            drift += wind;
            (ball, basket) = (ball + drift, basket + 0.5 * (mouse - basket));
        }
        caught += usize::from((ball - basket).abs() < 3.0);
    }
    caught as f64 / throws.count() as f64
}

fn without_adapting(knowledge: &Knowledge, steps: u32) -> Knowledge {
    let Search::Nearest(level) = &knowledge.profile().confidence[0].search else { panic!("not nearest") };
    let plain = Confidence::from(Search::Nearest(Nearest { adapt: 0.0, steps, ..level.clone() }));
    knowledge.with_profile(Change::Ladder(vec![plain], None).apply(knowledge.profile()).unwrap()).unwrap()
}

#[test]
fn an_agent_catches_what_no_recorded_throw_was_like_only_by_adapting() {
    let mut recorder = Recorder::new(Vec::new(), &columns()).unwrap();
    assert!(catch(None, 0..200, |row| recorder.write(row).unwrap()) > 0.99);
    let (logs, progress) = ([Log::memory("catch.csv", recorder.finish().unwrap())], Progress::default());
    let settings = draft::Settings { axes: vec!["mouse".to_owned()], ..draft::Settings::default() };
    let drafted = crate::tests::drafted(&logs, &settings, &progress).unwrap().profile;
    assert_eq!(drafted.recording.axes[0].relative_to.as_deref(), Some("self_x"));
    assert!(drafted.play.patience.is_some());
    let knowledge = agent::learn_draft(&logs, &drafted, None, &progress).unwrap().knowledge;
    let score = |knowledge: &Knowledge| catch(Some(&Index::new(knowledge)), 1000..1200, |_| {});
    let copied = [1, 8, 64].map(|steps| score(&without_adapting(&knowledge, steps)));
    let adapted = score(&knowledge);
    assert!(
        adapted >= 0.85 && copied.iter().all(|&score| score < 0.7),
        "{adapted}, and {copied:?} unadapted"
    );
}

/// A ship that turns towards a rock. Its angle wraps round.
fn ship(full_turn: f64) -> Profile {
    let (mut dice, mut text) =
        (Dice::new(5), "episode,frame,self_x,self_y,self_angle,rock_x,rock_y,action\n".to_owned());
    for episode in 0..30 {
        let ([mut x, mut y, rock_x, rock_y], mut angle) =
            ([(); 4].map(|()| 100.0 * dice.signed()), 3.0 * dice.signed());
        for frame in 0..60 {
            let beside = ((rock_y - y).atan2(rock_x - x) - angle).sin();
            let (action, turn) = if beside > 0.2 {
                ("left", 0.1)
            } else if beside < -0.2 {
                ("right", -0.1)
            } else {
                ("on", 0.0)
            };
            let logged = angle.rem_euclid(TAU) / TAU * full_turn;
            text +=
                &format!("{episode},{frame},{x:.2},{y:.2},{logged:.3},{rock_x:.2},{rock_y:.2},{action}\n");
            angle += turn;
            (x, y) = (x + 2.0 * angle.cos(), y + 2.0 * angle.sin());
        }
    }
    drafted(text)
}

fn drafted(text: String) -> Profile {
    let log = Log::memory("play.csv", text.into_bytes());
    let profile =
        crate::tests::drafted(std::slice::from_ref(&log), &draft::Settings::default(), &Progress::default());
    let profile = profile.unwrap().profile;
    assert!(!import::learn(&[log], &profile, None, &Progress::default()).unwrap().knowledge.is_empty());
    profile
}

#[test]
fn a_draft_takes_an_angle_as_a_direction_and_turns_offsets_by_it() {
    for full_turn in [TAU, 360.0] {
        let profile = ship(full_turn);
        let attribute = |name| &profile.attributes[profile.attribute(name).unwrap()];
        assert!(profile.attribute("self_angle").is_err());
        assert!(attribute("self_angle_sin").is_binned());
        assert_eq!(attribute("self_angle_change").turn, Some(full_turn));
        assert!(attribute("self_angle_change").cuts.iter().all(|cut| cut.abs() < full_turn / 8.0));
        let dearest = profile.confidence[0].search.costs()[0].attribute;
        assert_eq!(profile.attributes[dearest].name, "rock_beside_self");
    }
}

/// A paddle that follows a ball, with a habit of standing `beside` it.
fn paddle(beside: f64) -> Profile {
    let (mut dice, mut text) = (Dice::new(9), "episode,frame,self_x,ball_x,ball_y,action\n".to_owned());
    for episode in 0..16 {
        let [mut x, mut ball, speed] = [100.0, 100.0, 2.0].map(|most| most * dice.signed());
        for frame in 0..50 {
            let gap = ball + speed * f64::from(50 - frame) + beside - x;
            let (action, by) = if gap > 6.0 {
                ("right", 4.0)
            } else if gap < -6.0 {
                ("left", -4.0)
            } else {
                ("stay", 0.0)
            };
            text += &format!("{episode},{frame},{x:.2},{ball:.2},{},{action}\n", 2 * (50 - frame));
            (x, ball) = (x + by, ball + speed);
        }
    }
    drafted(text)
}

#[test]
fn a_draft_has_a_mirror_only_where_the_play_shows_one() {
    let text = paddle(0.0).text.clone();
    assert!(text.contains(r#"negate = ["self_x", "ball_x"]"#), "{text}");
    assert!(text.contains(r#"values = [["left", "right"]]"#), "{text}");
    assert!(!paddle(60.0).text.contains("mirror"));
}
