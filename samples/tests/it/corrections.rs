//! Five seconds of correction, measured on bouts that the corrector never saw.

use ac_core::{Index, Knowledge, Learner, Profile, Progress, Replay, Script, ScriptBuilder};
use ac_samples::boxing::{
    self, Boxer, Fight, Pairing,
    game::{Action, FRAME_RATE, Side},
};

/// The brawler never does this.
const SHOWN: Action = Action::Duck;

/// A scripted corrector takes over whenever the opponent winds up a punch to the head, until that makes five seconds.
fn corrected(old: &Knowledge, seed: u64) -> Knowledge {
    let mut fight = Fight::new(&Boxer::agent(old), &Boxer::Average, seed).unwrap();
    let mut learner =
        Learner::new(old.profile(), &boxing::columns(), "shown", None).unwrap().only_corrections();
    let (aim, mut frames) = (boxing::columns().require("opp_aim").unwrap(), 0);
    while frames < 5 * FRAME_RATE {
        let (mut ahead, blue) = (fight.clone(), fight.bout.fighter(Side::Blue));
        ahead.advance().unwrap();
        if blue.can_act() && blue.busy_for() == 0 && ahead.row().text(aim) == Some("head") {
            fight.steer(SHOWN);
            fight.advance().unwrap();
            fight.hand_back();
            learner.correct(fight.row()).unwrap();
            frames += 1;
        } else {
            fight = ahead;
            learner.push(fight.row()).unwrap();
        }
    }
    old.corrected(&learner.finish().unwrap().knowledge).unwrap()
}

/// Two minutes of an agent's boxing.
fn bouts(knowledge: &Knowledge, seed: u64) -> Script {
    let mut fight = Fight::new(&Boxer::agent(knowledge), &Boxer::Average, seed).unwrap();
    let mut script = ScriptBuilder::new(knowledge.profile(), &boxing::columns()).unwrap();
    for _ in 0..120 * FRAME_RATE {
        fight.advance().unwrap();
        script.push(fight.row()).unwrap();
    }
    script.finish()
}

/// The mean odds of the shown action while a punch to the head is coming, and by how much odds move at other times.
fn measured(profile: &Profile, seed: u64) -> (f64, f64) {
    let old =
        Pairing::new(Boxer::Weak, seed).learn(3.0, profile).unwrap().fitted(&Progress::default()).unwrap();
    let (new, script) = (corrected(&old, seed + 1), bouts(&old, seed + 2));
    let [before, after] = [&old, &new].map(|knowledge| Replay::new(&Index::new(knowledge), &script, false));
    let (aim, mut like, mut elsewhere) = (profile.attribute("opp_aim").unwrap(), Vec::new(), Vec::new());
    for (moment, (was, is)) in before.decisions.iter().zip(&after.decisions).enumerate() {
        if script.situation(moment).value(aim) == "head" {
            like.push(is.odds_of(SHOWN.name()));
        } else {
            let moved =
                was.odds.iter().chain(&is.odds).map(|(it, _)| (is.odds_of(it) - was.odds_of(it)).abs());
            elsewhere.push(moved.fold(0.0, f64::max));
        }
    }
    assert!(like.len() > 20 && elsewhere.len() > 200);
    let mean = |all: &[f64]| all.iter().sum::<f64>() / all.len() as f64;
    (mean(&like), mean(&elsewhere))
}

#[test]
fn five_seconds_of_correction_hold_in_like_situations_and_nowhere_else() {
    let adapting = boxing::PROFILE_NEAREST.replace("halving = 4", "halving = 4\nadapt = 1");
    for (name, text) in
        [("nearest", boxing::PROFILE_NEAREST), ("adapting", &adapting), ("ladder", boxing::PROFILE)]
    {
        let (like, elsewhere) = measured(&Profile::parse(text).unwrap(), 4100);
        println!("{name}: {like:.3} in like situations, and elsewhere odds move by {elsewhere:.4}");
        assert!(like >= 0.8 && elsewhere < 0.02, "{name}: {like} and {elsewhere}");
    }
}
