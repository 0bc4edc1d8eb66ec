//! Agents are judged by their play: two small games go from a scripted trainer's recording, through `init` and `tune`,
//! to an agent that plays episodes which it never saw.

use std::collections::VecDeque;

use ac_core::{
    Agent, Answer, Columns, Index, Profile, Progress, Recorder, Row, Rows, draft,
    import::{self, Log},
    tune,
};

use crate::tests::dice::Dice;

const FRAMES: usize = 400;

/// How the thrust is worked: with two keys, or with a stick.
#[derive(Clone, Copy, PartialEq)]
enum Controls {
    Keys,
    Stick,
}

/// A sled on ice must stay on a flag that is moved now and then. The log shows places, and no speeds.
struct Sled {
    dice: Dice,
    x: f64,
    speed: f64,
    flag: f64,
}

impl Sled {
    fn new(seed: u64) -> Self {
        let mut dice = Dice::new(seed.wrapping_mul(0x9e37_79b9_7f4a_7c15));
        Self { x: 50.0 * dice.signed(), speed: 0.0, flag: 50.0 * dice.signed(), dice }
    }

    /// Returns whether the sled is on the flag.
    fn step(&mut self, frame: usize, thrust: f64) -> bool {
        self.speed = 0.99 * self.speed + 0.1 * thrust + 0.03 * self.dice.signed();
        self.x = (self.x + self.speed).clamp(-100.0, 100.0);
        if frame % 100 == 99 {
            self.flag = 50.0 * self.dice.signed();
        }
        (self.flag - self.x).abs() < 5.0
    }
}

enum Player<'a> {
    /// It sees the sled three frames late, and holds a key for a while.
    Trainer,
    Random,
    Agent(&'a Index),
}

/// The share of frames on the flag, and the frames that it takes for the thrust to change by 1.
struct Play {
    score: f64,
    hold: f64,
}

fn columns(controls: Controls) -> Columns {
    Columns::new([
        "episode",
        "frame",
        "self_x",
        "flag_x",
        if controls == Controls::Keys { "action" } else { "thrust" },
    ])
}

fn play(
    controls: Controls,
    player: &Player,
    seeds: std::ops::Range<u64>,
    mut record: impl FnMut(&Row),
) -> Play {
    let mut row = Row::new(&columns(controls));
    let (mut hits, mut moved, mut frames) = (0, 0.0, 0);
    for seed in seeds {
        let (mut sled, mut dice, mut seen) = (Sled::new(seed), Dice::new(seed), VecDeque::new());
        let mut agent = match player {
            Player::Agent(index) => Some((Agent::new(index, row.columns(), seed).unwrap(), *index)),
            _ => None,
        };
        let (mut thrust, mut left) = (0.0, 0_u32);
        for frame in 0..FRAMES {
            for (column, value) in [seed as f64, frame as f64, sled.x, sled.flag].into_iter().enumerate() {
                row.set_number(column, (value * 100.0).round() / 100.0);
            }
            seen.push_back((sled.flag - sled.x) / 12.0 - 1.6 * sled.speed);
            let wish = if seen.len() > 3 { seen.pop_front().unwrap() } else { 0.0 };
            let before = thrust;
            if left == 0 {
                (thrust, left) = match (&mut agent, player) {
                    (Some((agent, index)), _) => answer(agent, index, &row),
                    (None, Player::Random) => (worked(controls, 1.5 * dice.signed()), 5),
                    (None, _) => {
                        // An axis is a mean of votes, so it follows where the hand goes and not how it shakes.
                        let shake = if controls == Controls::Keys { 0.1 } else { 0.02 };
                        let wanted = worked(controls, wish + shake * dice.signed());
                        let holds = controls == Controls::Keys && wanted != thrust;
                        (wanted, if holds { (5.0 + 2.0 * dice.signed()) as u32 } else { 1 })
                    }
                };
            }
            left -= 1;
            match controls {
                Controls::Keys => row.set_text(4, ["left", "coast", "right"][(thrust + 1.0) as usize]),
                Controls::Stick => row.set_number(4, thrust),
            }
            if let Some((agent, index)) = &mut agent {
                agent.report(index, &row).unwrap();
            }
            record(&row);
            hits += usize::from(sled.step(frame, thrust));
            moved += (thrust - before).abs();
            frames += 1;
        }
    }
    Play { score: hits as f64 / f64::from(frames), hold: f64::from(frames) / moved }
}

/// The thrust that the controls can give for a wish.
fn worked(controls: Controls, wish: f64) -> f64 {
    match controls {
        Controls::Keys => wish.clamp(-1.0, 1.0).round(),
        Controls::Stick => (wish.clamp(-1.0, 1.0) * 1000.0).round() / 1000.0,
    }
}

fn answer(agent: &mut Agent, index: &Index, row: &Row) -> (f64, u32) {
    let Answer::Act { action, duration, .. } = agent.decide(index, row).unwrap() else { return (0.0, 1) };
    let keys = f64::from(action == "right") - f64::from(action == "left");
    (agent.parameter("thrust").unwrap_or(keys), duration)
}

fn recording(controls: Controls) -> [Log; 1] {
    let mut recorder = Recorder::new(Vec::new(), &columns(controls)).unwrap();
    play(controls, &Player::Trainer, 0..24, |row| recorder.write(row).unwrap());
    [Log::memory("sled.csv", recorder.finish().unwrap())]
}

/// The share of the way from a random player's score to the trainer's, and the agent's hold over the trainer's.
fn skill(controls: Controls, logs: &[Log], profile: &Profile) -> (f64, f64) {
    let index = Index::new(&import::learn(logs, profile, None, &Progress::default()).unwrap().knowledge);
    let [agent, trainer, random] = [Player::Agent(&index), Player::Trainer, Player::Random]
        .map(|player| play(controls, &player, 1000..1020, |_| {}));
    assert!(trainer.score > random.score + 0.3, "the game does not tell good play from bad");
    ((agent.score - random.score) / (trainer.score - random.score), agent.hold / trainer.hold)
}

fn plays_like_its_trainer(controls: Controls, settings: &draft::Settings) {
    let (logs, progress) = (recording(controls), Progress::default());
    let drafted = crate::tests::drafted(&logs, settings, &progress).unwrap().profile;
    let brief = tune::Settings { effort: 0.5, ..tune::Settings::default() };
    let tuned = tune::tune(&logs, &drafted, &brief, &progress).unwrap().profile;
    for (name, profile) in [("drafted", drafted), ("tuned", tuned)] {
        let (skill, hold) = skill(controls, &logs, &profile);
        assert!(
            skill >= 0.85 && (0.6..=1.5).contains(&hold),
            "{name}: skill {skill:.2}, hold ratio {hold:.2}"
        );
        assert!(profile.confidence.len() <= 8);
    }
}

#[test]
fn an_agent_with_held_keys_plays_like_its_trainer() {
    plays_like_its_trainer(Controls::Keys, &draft::Settings::default());
}

#[test]
fn an_agent_with_a_stick_plays_like_its_trainer() {
    let settings = draft::Settings { axes: vec!["thrust".to_owned()], ..draft::Settings::default() };
    plays_like_its_trainer(Controls::Stick, &settings);
}

/// The mark above is not one that any agent reaches.
#[test]
fn an_agent_that_cannot_see_movement_plays_badly() {
    let (logs, progress) = (recording(Controls::Keys), Progress::default());
    let drafted = crate::tests::drafted(&logs, &draft::Settings::default(), &progress).unwrap().profile;
    assert!(drafted.recording.every_frame && drafted.recording.rows == Rows::Frames);
    let mut blind = tune::Settings { effort: 0.2, ..tune::Settings::default() };
    let rates = drafted.attributes.iter().filter(|attribute| attribute.change.is_some());
    blind.forbidden = rates.map(|attribute| attribute.name.clone()).collect();
    let (skill, _) =
        skill(Controls::Keys, &logs, &tune::tune(&logs, &drafted, &blind, &progress).unwrap().profile);
    assert!(skill < 0.6, "{skill:.2}");
}
