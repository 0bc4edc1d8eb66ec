//! What the stage knows of teams: interleaved players, arrows, and maps.

use super::{Density, Lineup, Stage, StageTable, StepPlaces};
use crate::import::{Log, Table};
use crate::model::profile::Profile;

const PROFILE: &str = r#"
attribute = [{ name = "x", cuts = [5] }]
[recording]
action = "move"
rows = "decisions"
player = "who"
time = "t"
parameters = ["aim"]
mirror = { negate = ["x"] }
[stage]
figure = [{ x = "x", y = "y" }]
arrow = [{ when = "move = kick", from = ["x", "y"], to = ["x + aim", "y"] }]
"#;
/// Bob has no row at time 1, and comes first at time 2.
const LOG: &str = "t,who,x,y,move,aim\n0,ann,1,1,run,\n0,bob,9,2,kick,3\n1,ann,2,1,run,\n\
                   2,bob,8,2,kick,-4\n2,ann,3,1,kick,3\n";

fn read(profile: &str) -> (Profile, Table, Stage) {
    let profile = Profile::parse(profile).unwrap();
    let table =
        Table::read(&Log::memory("game.csv", LOG.as_bytes().to_vec()), &profile.recording.form).unwrap();
    let stage = Stage::new(&profile, &table).unwrap().unwrap();
    (profile, table, stage)
}

#[test]
fn rows_of_one_time_are_one_frame() {
    let (profile, table, _) = read(PROFILE);
    let lineup = Lineup::of(&profile, &table).unwrap();
    assert_eq!(lineup.names, ["ann", "bob"]);
    assert_eq!([0, 1, 2, 3, 4].map(|row| lineup.frame(row)), [0..2, 0..2, 2..3, 3..5, 3..5]);
    assert!(lineup.is_simultaneous);
    assert_eq!(lineup.past(4).collect::<Vec<_>>(), [4, 2, 0]);
    assert_eq!([0, 2, 3].map(|row| lineup.step(1, row, 0)), [1, 1, 3]);
    assert_eq!([-9, -1, 0, 9].map(|steps| lineup.step(0, 3, steps)), [0, 2, 4, 4]);
}

#[test]
fn players_may_take_turns_be_left_out_or_not_be_told_apart() {
    let (profile, table, _) = read(&PROFILE.replace("time = \"t\"", "players = [\"bob\"]"));
    let lineup = Lineup::of(&profile, &table).unwrap();
    assert_eq!((lineup.names.len(), lineup.player_of(0), lineup.player_of(1)), (1, None, Some(0)));
    assert!(!lineup.is_simultaneous);
    let (profile, table, _) = read(&PROFILE.replace("player = \"who\"", ""));
    assert!(Lineup::of(&profile, &table).is_none());
}

#[test]
fn a_candidate_is_drawn_from_here_with_its_own_parameters() {
    let (profile, table, stage) = read(PROFILE);
    let knowledge = table.learn(&profile, None).unwrap().knowledge;
    let aimed =
        |row| Vec::from_iter(stage.scene(&table, row, false).arrows.iter().map(|arrow| arrow.ends[1]));
    assert_eq!(aimed(1), [[12.0, 2.0]]);
    assert!(aimed(2).is_empty());
    let considered = stage.considered(&table, 0, knowledge.steps(), &profile);
    let ends: Vec<_> = considered.iter().map(|arrow| (arrow.ends[0], arrow.ends[1])).collect();
    assert_eq!(ends, [([1.0, 1.0], [4.0, 1.0]), ([1.0, 1.0], [-3.0, 1.0])]);
}

#[test]
fn steps_are_placed_by_their_recordings_and_not_by_their_mirror_images() {
    let (profile, table, _) = read(PROFILE);
    let knowledge = table.learn(&profile, None).unwrap().knowledge;
    let places = StepPlaces::read(&knowledge, |_| Some(table.log.clone())).unwrap();
    let kicks = knowledge.steps().filter(|step| step.action() == "kick").filter_map(|step| places.of(step));
    assert_eq!(kicks.collect::<Vec<_>>(), [[3.0, 1.0], [9.0, 2.0], [8.0, 2.0]]);
    let lost = StepPlaces::read(&knowledge, |_| None).unwrap();
    assert_eq!(lost.missing, ["game.csv"]);
    assert!(knowledge.steps().all(|step| lost.of(step).is_none()));
}

#[test]
fn densities_share_what_their_places_do() {
    let edges = [[0.0, 10.0], [10.0, 0.0]];
    let both = Density::new(edges, [[2.0, 2.0], [8.0, 8.0]]);
    assert!((both.overlap(&Density::new(edges, [[2.0, 2.0]])) - 0.5).abs() < 1e-5);
    let outside = Density::new(edges, [[99.0, -99.0]]);
    assert_eq!((outside.count, both.overlap(&outside)), (1, 0.0));
    assert!((outside.shares.iter().sum::<f32>() - 1.0).abs() < 1e-5);
    assert_eq!(Density::new(edges, []).overlap(&both), 0.0);
}

#[test]
fn every_sample_profile_has_a_stage() {
    for name in ["boxing", "melee", "badminton"] {
        let path = format!("{}/../samples/profiles/{name}.toml", env!("CARGO_MANIFEST_DIR"));
        assert!(!StageTable::of(&Profile::load(path).unwrap()).unwrap().unwrap().is_empty());
    }
}
