//! Finding a difficulty, in a game whose true odds are known.

use ac_core::{
    Knowledge, Profile, Progress, Result, Role,
    trial::{Entrant, Game, Goal, Order, Player, Recording, Settings, find_difficulties},
};

use super::dice::Dice;

/// Lateness and mistakes both cost, and the odds fall off a cliff as a boxer's do.
fn odds_of_winning(reaction: u32, mistakes: f64) -> f64 {
    0.95 / (1.0 + ((f64::from(reaction) + 20.0 * mistakes - 9.0) / 2.0).exp())
}

/// One frame of lateness costs most of the wins, as it does a brawler.
fn odds_of_a_brawler(reaction: u32, mistakes: f64) -> f64 {
    let at_best = if reaction == 0 { 0.95 } else { 0.3 };
    at_best * (1.0 - mistakes).powi(3)
}

/// A game that is won by the odds for a reaction and mistakes.
#[derive(Clone, Copy)]
struct Coin(fn(u32, f64) -> f64);

struct Toss(f64);

impl Game for Coin {
    fn enter<'a>(&'a self, entrant: &Entrant) -> Result<Box<dyn Player + 'a>> {
        let profile = entrant.knowledge.profile();
        let difficulty =
            profile.difficulty_of(profile.default_character.map(|character| Role { character, phase: None }));
        Ok(Box::new(Toss(self.0(difficulty.reaction(), difficulty.mistakes()))))
    }

    fn recording(&self) -> Recording {
        Recording::Never
    }
}

impl Player for Toss {
    fn play(&self, order: &Order) -> Result<f64> {
        let won = Dice::new(order.seed).share() < self.0;
        order.report("win_rate", won.into());
        order.report("loss_rate", (!won).into());
        Ok(if won { 10.0 } else { -10.0 })
    }
}

fn find(figure: &str, goals: &[Goal], first_seed: u64) -> Result<Vec<(f64, bool)>> {
    find_in(Coin(odds_of_winning), figure, goals, first_seed)
}

fn find_in(game: Coin, figure: &str, goals: &[Goal], first_seed: u64) -> Result<Vec<(f64, bool)>> {
    let knowledge = Knowledge::empty(&Profile::parse("recording.action = 'a'\ncharacter.name = 'boss'")?);
    let settings = Settings { runs: 100, first_seed, ..Settings::default() };
    let found =
        find_difficulties(&game, &knowledge, Some("boss"), (figure, goals), &settings, &Progress::default())?;
    Ok(found.iter().map(|it| (game.0(it.reaction, it.mistakes), it.is_in_reach)).collect())
}

#[test]
fn easy_normal_and_hard_are_found_through_the_noise() {
    for first_seed in [1, 10_000, 20_000, 30_000] {
        let found = find("win_rate", &[0.2, 0.5, 0.8].map(Goal::Value), first_seed).unwrap();
        for ((odds, is_in_reach), wanted) in found.into_iter().zip([0.2, 0.5, 0.8]) {
            assert!(is_in_reach && (odds - wanted).abs() < 0.1, "{odds} for {wanted}");
        }
    }
}

#[test]
fn a_goal_between_two_reactions_is_reached_by_mistakes() {
    for first_seed in [1, 10_000, 20_000, 30_000] {
        let found = find_in(Coin(odds_of_a_brawler), "win_rate", &[Goal::Value(0.6)], first_seed).unwrap();
        assert!((found[0].0 - 0.6).abs() < 0.1, "{found:?}");
    }
}

#[test]
fn any_figure_can_be_aimed_for_and_a_goal_out_of_reach_is_said_to_be() {
    assert!((find("loss_rate", &[Goal::Value(0.7)], 1).unwrap()[0].0 - 0.3).abs() < 0.1);
    assert!((find("score", &[Goal::Between(0.5)], 1).unwrap()[0].0 - 0.47).abs() < 0.1);
    assert_eq!(find("score", &[Goal::Value(11.0)], 1).unwrap(), [(odds_of_winning(0, 0.0), false)]);
    assert!(find("wins", &[Goal::Value(1.0)], 1).unwrap_err().to_string().contains("`win_rate`"));
}
