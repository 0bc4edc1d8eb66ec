//! Prints one seeded sequence of 10,000 decisions: `sequence KNOWLEDGE plain|trace|snapshot`.
//!
//! `tests/sequence` holds the same program in C and C#. The second half swaps in live knowledge, which
//! observes, forgets, is rewarded and is edited. With `snapshot`, a fresh agent takes over now and then.

use ac_core::{
    Agent, Answer, Columns, Difficulty, Edit, Index, Knowledge, Live, LiveSettings, Mode, Result, Row,
    Snapshot,
};

const COLUMNS: [&str; 6] = ["round", "self_x", "opp_x", "opp_pose", "on_ropes", "move"];
const POSES: [&str; 4] = ["stand", "lean", "punch", "crouch"];
const MOVES: [&str; 4] = ["jab", "back", "block", "kick"];

fn main() -> Result<()> {
    let [path, variant] = [1, 2].map(|place| std::env::args().nth(place).unwrap_or_default());
    let knowledge = Knowledge::load(path)?;
    let (fixed, mut row) = (Index::new(&knowledge), Row::new(&Columns::new(COLUMNS)));
    let mut settings = LiveSettings::default();
    settings.window = Some(200.0);
    let mut live = Live::new(&knowledge, row.columns(), settings)?;
    let mut agent = Agent::new(&fixed, row.columns(), 7)?;
    let mut dice = 1_u32;
    let mut roll = |sides: usize| {
        dice = dice.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (dice >> 16) as usize % sides
    };
    for turn in 0..10_000 {
        let index = if turn < 5000 { &fixed } else { live.index() };
        row.set_number(0, f64::from(turn / 500));
        row.set_number(1, roll(40) as f64);
        row.set_number(2, roll(120) as f64 + 0.5);
        row.set_text(3, POSES[roll(4)]);
        row.set_bool(4, roll(8) == 0);
        match roll(40) {
            0 => agent.set_legal(MOVES),
            1 => agent.set_mode(Mode::Heaviest),
            2 => agent.reset(),
            3..=9 => agent.allow_all(),
            10..=19 => agent.set_mode(Mode::Draw),
            20 => agent.set_difficulty(Some(Difficulty::new(3, 0.25)?)),
            21..=23 => agent.set_difficulty(None),
            _ => {}
        }
        if variant == "trace" {
            agent.trace(index, &row)?;
        } else if variant == "snapshot" && turn % 7 == 0 {
            let bytes = agent.snapshot().to_bytes();
            agent = Agent::new(index, row.columns(), 99)?;
            agent.decide(index, &row)?;
            agent.restore(&Snapshot::from_bytes(&bytes)?)?;
        }
        let (kind, action, duration, level) = match agent.decide(index, &row)? {
            Answer::Act { action, duration, level } => (1, action, duration, level.get()),
            Answer::Wait { frames, level } => (2, "", frames, level.get()),
            Answer::NoAnswer => (0, "", 0, 0),
        };
        // All its bits, since languages print fractions differently.
        let stick = agent.parameter("self_x");
        println!("{kind},{action},{duration},{level},{:x}", stick.map_or(0, f64::to_bits));
        if let Some(stick) = stick {
            row.set_number(1, stick);
        }
        row.set_text(5, if kind == 1 { action.split('+').next().unwrap_or(action) } else { "idle" });
        agent.report(index, &row)?;
        agent.interrupt();
        if turn >= 5000 {
            live.reward(&agent, roll(3) as f64 - 1.0);
            row.set_text(5, MOVES[roll(4)]);
            live.observe(&row)?;
        }
        if turn == 7500 {
            live.edit(&Edit::Ban("action = hook".to_owned()))?;
        }
    }
    Ok(())
}
