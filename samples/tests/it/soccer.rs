//! Soccer's rules, its scripted teams, and the teams that learn from them.

use std::sync::LazyLock;

use ac_core::{
    Edit, Index, Knowledge, Progress, Replay,
    import::{self, Log},
};
use ac_samples::soccer::{
    self, Fixture, Pairing, Tally, Team,
    game::{Action, Event, Game, Heading, MATCH_TICKS, Mate, Order, Position, Restart, Side},
};

const MINUTES: f64 = 9.0;

static LEARNED: LazyLock<[Knowledge; 3]> = LazyLock::new(|| {
    Team::TRAINERS.map(|team| Pairing::new(team, 1).learn(MINUTES, &soccer::profile()).unwrap())
});

fn tally(team: Team, matches: u32) -> Tally {
    Pairing::new(team, 1).matches(matches).unwrap()
}

fn recording(team: Team, seed: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    Pairing::new(team, seed).record(0.5, &mut bytes).unwrap();
    bytes
}

/// Gives every player of the side in possession this order, and has the others stand.
fn order(game: &mut Game, action: Action) {
    let mut orders = [[Order::from(Action::Stand); 4]; 2];
    orders[game.pitch.possession as usize] = [action.into(); 4];
    game.advance(orders);
}

#[test]
fn a_seed_decides_the_match() {
    assert_eq!(recording(Team::Wings, 3), recording(Team::Wings, 3));
    assert_ne!(recording(Team::Wings, 3), recording(Team::Wings, 4));
}

#[test]
fn a_kick_off_must_be_passed_and_the_pass_arrives() {
    let mut game = Game::new(1);
    let (side, taker) = game.pitch.holder.unwrap();
    assert_eq!(game.pitch.restart, Some(Restart::KickOff));
    assert!(!game.pitch.is_legal((side, taker), Action::Shoot));
    assert!(!game.pitch.is_legal((side, taker), Action::Run(Heading::Up)));
    order(&mut game, Action::Pass(Mate::Partner));
    assert_eq!((game.pitch.holder, game.pitch.restart), (None, None));
    for _ in 0..10 {
        order(&mut game, Action::Stand);
    }
    let (receiving, receiver) = game.pitch.holder.unwrap();
    assert!(receiving == side && receiver.is_forward() && receiver != taker);
}

#[test]
fn a_lob_goes_over_heads() {
    let mut game = Game::new(1);
    order(&mut game, Action::Lob(Mate::Flank));
    for _ in 0..6 {
        order(&mut game, Action::Stand);
    }
    assert!(game.pitch.ball.height > 2.0);
}

#[test]
fn players_take_time_to_speed_up_and_to_turn_back() {
    let mut game = Game::new(1);
    let side = game.pitch.possession;
    let speed =
        |game: &Game| game.pitch.seen_by(side).player((Side::Blue, Position::LeftDefender)).velocity.x;
    order(&mut game, Action::Run(Heading::Up));
    assert!(speed(&game) > 1.0 && speed(&game) < 2.0);
    for _ in 0..5 {
        order(&mut game, Action::Run(Heading::Up));
    }
    assert!(speed(&game) > 6.0);
    order(&mut game, Action::Run(Heading::Back));
    assert!(speed(&game) > 4.0);
}

#[test]
fn matches_have_every_kind_of_event() {
    let mut seen = std::collections::BTreeSet::new();
    for seed in 0..3 {
        let mut fixture = Fixture::new(&Team::Random, &Team::Builtin, seed, 1).unwrap();
        for _ in 0..MATCH_TICKS {
            fixture.advance().unwrap();
            for event in &fixture.game.events {
                seen.insert(match event {
                    Event::Pass { lofted, .. } => format!("pass {lofted}"),
                    Event::Tackle { won, .. } => format!("tackle {won}"),
                    Event::Restart { kind, .. } => format!("{kind:?}"),
                    other => format!("{other:?}")[..4].to_owned(),
                });
            }
        }
        assert!(fixture.game.is_over());
    }
    assert_eq!(seen.len(), 11, "{seen:?}");
}

#[test]
fn neither_end_has_the_advantage_and_chasing_the_ball_loses() {
    let even = tally(Team::Builtin, 20);
    assert!(even.score.abs() < 3.0 * even.error.unwrap(), "{}", even.score);
    assert!(tally(Team::Chasing, 6).score < -5.0);
}

#[test]
fn learned_teams_play_about_as_well_as_their_trainers_and_in_their_manner() {
    let trainers = Team::TRAINERS.map(|team| tally(team, 8));
    let random = tally(Team::Random, 8).score;
    let (mut gained, mut possible) = (0.0, 0.0);
    for (own, knowledge) in LEARNED.iter().enumerate() {
        let agents = tally(Team::agents(knowledge), 2);
        assert_eq!(agents.decisions.as_ref().unwrap().no_answer, 0);
        gained += agents.score - random;
        possible += trainers[own].score - random;
        let likeness = trainers.each_ref().map(|trainer| agents.manner.likeness(&trainer.manner));
        for other in (0..3).filter(|&other| other != own) {
            assert!(likeness[own].places > likeness[other].places, "{likeness:?}");
        }
    }
    // So few matches and minutes only show that it plays: docs/figures.md has the full figures.
    assert!(gained / possible > 0.5, "{gained} of {possible}");
}

#[test]
fn a_row_without_an_action_forms_no_step_in_the_mirror_either() {
    let knowledge = &LEARNED[0];
    let mirrored = knowledge.steps().filter(|step| step.origin.view.ends_with("mirrored")).count();
    assert!(mirrored < 4 * soccer::ticks_in(MINUTES).unwrap() as usize, "nobody was ever off balance");
    assert_eq!(2 * mirrored, knowledge.len());
}

#[test]
fn a_file_teaches_what_the_rows_do_and_agents_replay_exactly() {
    let (profile, progress) = (soccer::profile(), Progress::default());
    let log = Log::memory("direct-5.csv", recording(Team::Direct, 5));
    let from_file = import::learn(&[log], &profile, Some("direct"), &progress).unwrap().knowledge;
    assert_eq!(from_file.to_bytes(), Pairing::new(Team::Direct, 5).learn(0.5, &profile).unwrap().to_bytes());

    let log = Log::memory("agents.csv", recording(Team::agents(&from_file), 6));
    let script =
        ac_core::import::Table::read(&log, &profile.recording.form).unwrap().script(&profile).unwrap();
    let replay = Replay::new(&Index::new(&from_file), &script, false);
    assert!(script.moments.len() > 1000);
    for (moment, decision) in script.moments.iter().zip(&replay.decisions) {
        assert_eq!(moment.request.as_ref().unwrap().choice, decision.drawn, "row {}", moment.row);
    }
}

/// The mean distance of the blue defenders from the middle of the pitch's width, and that of the forwards.
/// Only play on their side's ball counts: at other times a defender stands wherever the opposite forward does.
fn widths(knowledge: &Knowledge) -> [f64; 2] {
    let mut fixture = Fixture::new(&Team::agents(knowledge), &Team::Builtin, 2, 1).unwrap();
    let (mut sums, mut ticks) = ([0.0; 2], 0);
    for _ in 0..MATCH_TICKS {
        fixture.advance().unwrap();
        if fixture.game.pitch.possession != Side::Blue {
            continue;
        }
        ticks += 1;
        for position in Position::OUTFIELD {
            sums[usize::from(position.is_forward())] +=
                fixture.game.pitch.player((Side::Blue, position)).at.y.abs();
        }
    }
    sums.map(|sum| sum / f64::from(2 * ticks))
}

#[test]
fn a_team_is_put_together_by_role() {
    let [_, direct, wings] = &*LEARNED;
    let without = |knowledge: &Knowledge, role: &str| {
        knowledge.apply(&Edit::Remove(format!("role = {role}"))).unwrap().knowledge
    };
    let mixed = Knowledge::merge(&[without(direct, "forward"), without(wings, "defender")], None).unwrap();
    let other = Knowledge::merge(&[without(wings, "forward"), without(direct, "defender")], None).unwrap();
    let ([narrow_defenders, wide_forwards], [wide_defenders, narrow_forwards]) =
        (widths(&mixed.knowledge), widths(&other.knowledge));
    assert!(wide_defenders > narrow_defenders + 1.0, "{wide_defenders} {narrow_defenders}");
    assert!(wide_forwards > narrow_forwards + 1.0, "{wide_forwards} {narrow_forwards}");
}
