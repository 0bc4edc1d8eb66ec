//! What ten soccer agents take of a 60 Hz frame, beside what the game itself takes.
//!
//! The agents are given the rows that their own team met in real matches, and do all that a game has them do: be
//! told what is legal, decide, give their parameters, and hear what was done.

use std::{hint::black_box, time::Duration};

use ac_core::{Agent, Index, Result, Row};
use ac_samples::common::Contestant;
use ac_samples::soccer::{
    self, Fixture, Pairing, Team,
    game::{Action, FRAME_RATE, MATCH_TICKS, Position, Side, TICK_FRAMES},
};
use cpu_time::ThreadTime;

const AGENTS: usize = 10;
const TRAINING_MINUTES: f64 = 30.0;

/// One player's row at one tick, and what they were allowed to do.
type Request = (Row, Vec<&'static str>);

fn main() -> Result<()> {
    // `cargo test --all-targets` runs this too, and only needs to see that it works.
    let minutes = if std::env::args().any(|argument| argument == "--bench") { TRAINING_MINUTES } else { 0.5 };
    let frame = 1e6 / f64::from(FRAME_RATE);
    let game = micros(time_of_the_game()?) / f64::from(MATCH_TICKS);
    println!("A frame is {frame:.0} µs. Players decide once in {TICK_FRAMES} frames, which is a tick.");
    println!("The game with two scripted teams takes {game:.1} µs a tick.\n");
    println!(
        "{AGENTS} agents     steps  µs a decision  µs a tick: mean  99.9%  times the game  share of a frame"
    );
    for trainer in Team::TRAINERS {
        let knowledge = Pairing::new(trainer.clone(), 1).learn(minutes, &soccer::profile())?;
        let mut ticks = time_of_each_tick(&Index::new(&knowledge), &requests(&Team::agents(&knowledge))?)?;
        ticks.sort_by(f64::total_cmp);
        let mean = ticks.iter().sum::<f64>() / ticks.len() as f64;
        println!(
            "{:10}{:9}{:15.1}{mean:17.0}{:7.0}{:16.1}{:17.2}%",
            trainer.name(),
            knowledge.len(),
            mean / AGENTS as f64,
            ticks[ticks.len() * 999 / 1000],
            mean / game,
            100.0 * mean / f64::from(TICK_FRAMES) / frame,
        );
    }
    Ok(())
}

fn micros(time: Duration) -> f64 {
    time.as_secs_f64() * 1e6
}

fn time_of_the_game() -> Result<Duration> {
    let mut fixture = Fixture::new(&Team::Builtin, &Team::Builtin, 1, 1)?;
    let start = ThreadTime::now();
    while !fixture.game.is_over() {
        fixture.advance()?;
    }
    Ok(start.elapsed())
}

/// A whole match's requests for each of the agents. A team has four, so they come from several matches.
fn requests(team: &Team) -> Result<Vec<Vec<Request>>> {
    let mut players: Vec<Vec<Request>> = Vec::new();
    while players.len() < AGENTS {
        let mut fixture = Fixture::new(team, &Team::Builtin, players.len() as u64, 1)?;
        let mut four: [Vec<Request>; 4] = Default::default();
        while !fixture.game.is_over() {
            let before = fixture.game.pitch;
            fixture.advance()?;
            for (place, position) in Position::OUTFIELD.into_iter().enumerate() {
                let legal = Action::all().filter(|&action| before.is_legal((Side::Blue, position), action));
                four[place].push((fixture.rows()[place].clone(), legal.map(Action::name).collect()));
            }
        }
        players.extend(four);
    }
    players.truncate(AGENTS);
    Ok(players)
}

/// In microseconds of this thread's own time.
fn time_of_each_tick(index: &Index, players: &[Vec<Request>]) -> Result<Vec<f64>> {
    let mut agents: Vec<Agent> =
        (0..AGENTS as u64).map(|seed| Agent::new(index, &soccer::columns(), seed)).collect::<Result<_>>()?;
    let mut times = Vec::new();
    for tick in 0..MATCH_TICKS as usize {
        let start = ThreadTime::now();
        for (agent, requests) in agents.iter_mut().zip(players) {
            let (row, legal) = &requests[tick];
            if tick == 0 || requests[tick - 1].1 != *legal {
                agent.set_legal(legal);
            }
            black_box((agent.decide(index, row)?, agent.parameter("aim_x"), agent.parameter("aim_y")));
            agent.report(index, row)?;
        }
        times.push(micros(start.elapsed()));
    }
    Ok(times)
}
