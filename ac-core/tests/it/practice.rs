//! Practice, in a small game of ours: at each of many gates one of three levers is right, and pays a gate later.

use std::{
    fs::File,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
};

use ac_core::{
    Agent, Answer, Columns, Edit, Error, ErrorKind, Index, Knowledge, Learner, Profile, Progress, Recorder,
    Result, Reward, Row,
    practice::{self, Excess, PRACTICE, Practised, Settings},
    trial::{self, Entrant, Game, Order, Player, Recording},
};

use super::dice::Dice;

const GATES: usize = 40;
const LEVERS: [&str; 3] = ["left", "middle", "right"];
const EXACT: &str = "[[confidence]]\nabstraction = 0";
const ADAPTING: &str = "[[confidence]]\nnearest = 16\nadapt = 1\ncosts = { sign = 10 }";

#[derive(Clone, Copy, PartialEq)]
enum Pays {
    TheRightLever,
    /// The lever that is always `left`, which no trainer favours.
    Left,
    /// A stick, the nearer it is to the right lever.
    Stick,
    Luck,
}

struct Gates {
    pays: Pays,
    /// Their rows are interleaved, and each has a name of its own.
    players: usize,
    /// It crashes once it has played this many runs.
    runs_left: AtomicU64,
}

impl Gates {
    fn new(pays: Pays) -> Self {
        Self { pays, players: 1, runs_left: u64::MAX.into() }
    }

    fn profile(&self, levels: &str) -> Profile {
        let control = match self.pays {
            Pays::Stick => "axis = [{ name = 'stick', cuts = [0.5, 1.5] }]\n[recording]",
            _ => "[recording]\naction = 'lever'",
        };
        let player = if self.players > 1 { "player = 'who'" } else { "" };
        let attributes = "[[attribute]]\nname = 'sign'\n[[attribute]]\nname = 'is_open'";
        Profile::parse(&format!(
            "{control}\nrows = 'decisions'\ntake = ['run']\n{player}\n{attributes}\n{levels}"
        ))
        .unwrap()
    }

    /// `choose` gives a player's lever, from 0 to 2, and `done` sees their row.
    fn play(
        &self,
        seed: u64,
        mut choose: impl FnMut(usize, &Row) -> f64,
        mut done: impl FnMut(usize, &Row),
    ) -> f64 {
        let (mut dice, mut row) = (Dice::new(seed), Row::new(&columns()));
        let (mut scores, mut owed) = (vec![0.0; self.players], vec![0.0; self.players]);
        for who in (0..self.players).cycle().take(GATES * self.players) {
            let sign = dice.roll(3) as f64;
            for (column, value) in
                [seed as f64, who as f64, sign, f64::from(owed[who] > 0.5)].into_iter().enumerate()
            {
                row.set_number(column, value);
            }
            let lever = choose(who, &row);
            scores[who] += owed[who];
            owed[who] = match self.pays {
                Pays::TheRightLever => f64::from(lever == sign),
                Pays::Left => f64::from(lever == 0.0),
                Pays::Stick => 1.0 - (lever - sign).abs().min(1.0),
                // It depends on what was done, so that two agents are not equally lucky on one seed.
                Pays::Luck => Dice::new(dice.roll(1 << 40) as u64 * 3 + lever as u64).roll(2) as f64,
            };
            row.set_text(4, LEVERS[lever.round() as usize]);
            row.set_number(5, lever);
            row.set_number(6, scores[who]);
            done(who, &row);
        }
        scores.iter().sum::<f64>() / self.players as f64
    }

    /// Knowledge of a scripted trainer, who is given the right lever and the dice.
    fn learned(&self, levels: &str, trainer: &str, choose: fn(f64, &mut Dice) -> f64) -> Knowledge {
        let mut learner = Learner::new(&self.profile(levels), &columns(), trainer, Some(trainer)).unwrap();
        let mut dice = Dice::new(7);
        for seed in 9000..9040 {
            self.play(
                seed,
                |_, row| choose(row.number(2).unwrap(), &mut dice),
                |_, row| learner.push(row).unwrap(),
            );
        }
        learner.finish().unwrap().knowledge.fitted(&Progress::default()).unwrap()
    }

    fn run(&self, index: &Index, seed: u64, mut done: impl FnMut(&Row)) -> f64 {
        let agent = |who| Agent::new(index, &columns(), 2 * seed + who as u64).unwrap();
        let agents = std::cell::RefCell::new(Vec::from_iter((0..self.players).map(agent)));
        let choose = |who: usize, row: &Row| {
            let agent = &mut agents.borrow_mut()[who];
            let Answer::Act { action, .. } = agent.decide(index, row).unwrap() else { return 1.0 };
            let lever = LEVERS.iter().position(|lever| *lever == action);
            lever.map(|place| place as f64).or(agent.parameter("stick")).unwrap()
        };
        self.play(seed, choose, |who, row| {
            agents.borrow_mut()[who].report(index, row).unwrap();
            done(row);
        })
    }

    /// The mean score, and the sign and the lever at each gate, on seeds that practice never plays.
    fn test(&self, knowledge: &Knowledge) -> (f64, Vec<[usize; 2]>) {
        let (index, mut gates) = (Index::new(knowledge), Vec::new());
        let mut note =
            |row: &Row| gates.push([2, 5].map(|column| row.number(column).unwrap().round() as usize));
        ((5000..5100).map(|seed| self.run(&index, seed, &mut note)).sum::<f64>() / 100.0, gates)
    }

    fn practise(&self, knowledge: &Knowledge, settings: &Settings) -> Practised {
        practice::practise(self, knowledge, settings, &Progress::default(), |_| Ok(())).unwrap()
    }
}

fn columns() -> Columns {
    Columns::new(["run", "who", "sign", "is_open", "lever", "stick", "score"])
}

/// Right half of the time.
fn careless(right: f64, dice: &mut Dice) -> f64 {
    if dice.roll(4) == 0 { right } else { dice.roll(3) as f64 }
}

fn by_column(rounds: u32) -> Settings {
    Settings { rounds, rewards: vec![Reward::Score("score".into())], ..Settings::default() }
}

impl Game for Gates {
    fn enter<'a>(&'a self, entrant: &Entrant) -> Result<Box<dyn Player + 'a>> {
        Ok(Box::new(Entered(self, Index::new(&entrant.knowledge))))
    }

    fn recording(&self) -> Recording {
        Recording::OnRequest
    }
}

struct Entered<'a>(&'a Gates, Index);

impl Player for Entered<'_> {
    fn play(&self, order: &Order) -> Result<f64> {
        let Self(gates, index) = self;
        let crash = |_| Error::new(ErrorKind::Trial, "it crashed");
        gates.runs_left.fetch_update(Relaxed, Relaxed, |left| left.checked_sub(1)).map_err(crash)?;
        let recorder =
            order.recording.as_ref().map(|path| Recorder::new(File::create(path).unwrap(), &columns()));
        let mut recorder = recorder.transpose()?;
        Ok(gates.run(index, order.seed, |row| recorder.iter_mut().for_each(|it| it.write(row).unwrap())))
    }
}

#[test]
fn practice_gains_within_its_bounds_and_dropping_it_gives_the_old_agent_back() {
    let gates = Gates::new(Pays::TheRightLever);
    for levels in [EXACT, ADAPTING] {
        let old = gates.learned(levels, "scripted", careless);
        let once = gates.practise(&old, &by_column(2));
        let twice = gates.practise(&once.knowledge, &by_column(2)).knowledge;
        let (before, after) = (gates.test(&old), gates.test(&once.knowledge));
        assert!(before.0 < 21.0 && after.0 > 26.0, "{} and {}", before.0, after.0);
        assert!(once.after.mean > once.before.mean && once.style.after >= once.style.least);

        for new in [once.knowledge, twice] {
            let new = Knowledge::from_bytes(&new.to_bytes()).unwrap();
            assert!(new.to_bytes().len() <= 4 * old.to_bytes().len());
            let trainers = new.trainers();
            assert_eq!(trainers["scripted"], old.trainers()["scripted"]);
            assert!(trainers[PRACTICE].weight <= 2.0 * trainers["scripted"].weight);
            // It is a build product, like any other knowledge.
            let merged = Knowledge::merge(&[new.clone(), old.clone()], None).unwrap().knowledge;
            assert!(merged.fitted(&Progress::default()).unwrap() == new);
            assert_eq!(gates.test(&new.shipped().unwrap()), gates.test(&new));
            let dropped = new.apply(&Edit::DropTrainer(PRACTICE.into())).unwrap().knowledge;
            assert_eq!(gates.test(&dropped), before);
        }
    }
}

#[test]
fn it_gains_from_the_runs_scores_alone_with_an_axis_and_as_a_team() {
    let team = Gates { players: 2, ..Gates::new(Pays::TheRightLever) };
    for (gates, settings, gain) in [
        (Gates::new(Pays::TheRightLever), Settings::default(), 2.0),
        (Gates::new(Pays::Stick), by_column(2), 5.0),
        (team, by_column(2), 5.0),
    ] {
        let old = gates.learned(ADAPTING, "scripted", careless);
        let new = gates.practise(&old, &settings).knowledge;
        let (before, after) = (gates.test(&old).0, gates.test(&new).0);
        assert!(after > before + gain, "{before} and {after}");
        assert_eq!(Vec::from_iter(new.trainers().into_keys()), [PRACTICE, "scripted"]);
    }
}

#[test]
fn a_score_of_pure_noise_changes_nothing() {
    let gates = Gates::new(Pays::Luck);
    let old = gates.learned(EXACT, "scripted", careless);
    for (first_seed, settings) in [(1, by_column(3)), (300, by_column(3)), (600, Settings::default())] {
        let trial = trial::Settings { first_seed, ..trial::Settings::default() };
        let practised = gates.practise(&old, &Settings { trial, ..settings });
        assert_eq!((practised.kept_round, &practised.after), (None, &practised.before));
        assert_eq!(practised.knowledge.to_bytes(), old.to_bytes());
    }
}

#[test]
fn it_stops_at_the_limit_on_style_and_at_the_score_asked_for() {
    let gates = Gates::new(Pays::Left);
    let old = gates.learned(EXACT, "scripted", careless);
    let (limited, free) = (by_column(6), Settings { drift: 1.0, ..by_column(3) });
    let [limited, free] = [limited, free].map(|settings| gates.practise(&old, &settings));
    assert_eq!(limited.rounds[0].taken_back, Some(Excess::Style));
    assert!(limited.style.after >= limited.style.before - 0.08 && free.style.after < 0.7);
    assert!(gates.test(&limited.knowledge).0 < 18.0 && gates.test(&free.knowledge).0 > 24.0);

    let gates = Gates::new(Pays::TheRightLever);
    let old = gates.learned(EXACT, "scripted", careless);
    let modest = gates.practise(&old, &Settings { until: Some(23.0), ..by_column(6) });
    let score = gates.test(&modest.knowledge).0;
    assert!((22.0..25.0).contains(&score), "{score}");
    assert!(gates.practise(&old, &Settings { until: Some(10.0), ..by_column(6) }).rounds.is_empty());
}

#[test]
fn a_ban_for_one_trainer_and_a_blend_hold() {
    let gates = Gates::new(Pays::TheRightLever);
    let ban = Edit::Ban("action = right and sign = 2".into());
    let able = gates.learned(ADAPTING, "able", careless).apply(&ban).unwrap().knowledge;
    let idle = gates.learned(ADAPTING, "idle", |_, _| 1.0);
    let both = Knowledge::merge(&[able, idle], None).unwrap().knowledge.fitted(&Progress::default()).unwrap();
    let blend =
        |shares: [(&str, f64); 2]| Edit::Blend(shares.map(|(name, share)| (name.into(), share)).into());
    let old = both.apply(&blend([("able", 1.0), ("idle", 1.0)])).unwrap().knowledge;

    let new = gates.practise(&old, &Settings { drift: 1.0, ..by_column(2) }).knowledge;
    assert!(new.has_practice());
    assert_eq!(new.blend(), old.blend());
    assert!(!gates.test(&new).1.contains(&[2, 2]));
    // Each trainer's turns have only the practice that was played in them, under a new name too.
    let renamed =
        new.apply(&Edit::RenameTrainer { from: "able".into(), to: "apt".into() }).unwrap().knowledge;
    let alone = |shares| gates.test(&renamed.apply(&blend(shares)).unwrap().knowledge.shipped().unwrap());
    assert!(alone([("apt", 0.0), ("idle", 1.0)]).1.iter().all(|&[_, lever]| lever == 1));
    let unpractised = gates.test(&old.apply(&blend([("able", 1.0), ("idle", 0.0)])).unwrap().knowledge);
    assert!(alone([("apt", 1.0), ("idle", 0.0)]).0 > unpractised.0 + 3.0);
}

#[test]
fn a_crash_leaves_the_best_round_that_has_proved_itself() {
    let gates = Gates { runs_left: 70.into(), ..Gates::new(Pays::TheRightLever) };
    let (old, mut standing) = (gates.learned(EXACT, "scripted", careless), Vec::new());
    let ended = practice::practise(&gates, &old, &by_column(6), &Progress::default(), |practice| {
        standing.push(practice.standing().clone());
        Ok(())
    });
    assert_eq!(ended.unwrap_err().cause, "it crashed");
    assert_eq!(Vec::from_iter(standing.iter().map(|it| it.kept_round)), [None, Some(1)]);
    assert!(gates.test(&standing[1].knowledge).0 > gates.test(&old).0 + 3.0);
}

#[test]
fn a_person_called_practice_loses_nothing() {
    let gates = Gates::new(Pays::TheRightLever);
    let old = gates.learned(EXACT, PRACTICE, careless);
    let refusal =
        practice::practise(&gates, &old, &by_column(1), &Progress::default(), |_| Ok(())).unwrap_err();
    assert!(refusal.cause.contains("rename that trainer"), "{refusal}");
}

#[test]
fn a_correction_outlasts_practice_that_speaks_against_it() {
    let gates = Gates::new(Pays::TheRightLever);
    let old = gates.learned(EXACT, "scripted", careless);
    let mut learner = Learner::new(old.profile(), &columns(), "shown", None).unwrap();
    let show = |_, row: &Row| {
        if row.number(2) == Some(0.0) {
            learner.correct(row).unwrap();
        }
    };
    gates.play(1, |_, _| 2.0, show);
    let corrected = old.corrected(&learner.finish().unwrap().knowledge).unwrap();
    // The limit on style is tested apart from this.
    let practised = gates.practise(&corrected, &Settings { drift: 1.0, ..by_column(2) });
    let new = practised.knowledge;
    assert!(new.has_practice(), "{:?}", practised.rounds);
    assert_eq!(new.corrections().len(), 1);
    assert!(gates.test(&new).1.iter().all(|&[sign, lever]| sign != 0 || lever == 2));
}
