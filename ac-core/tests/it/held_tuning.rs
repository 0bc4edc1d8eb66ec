//! What `init` and `tune` look at when the controls are held, where the best prediction is not the best play.

use std::fmt::Write;

use ac_core::{Profile, Progress, draft, import::Log, tune};

use crate::tests::dice::Dice;

const RUNNER: &str = "recording = { action = 'move', take = 'round', every_frame = true }
    attribute = [
        { name = 'threat', bins = 50, range = [-1, 1] },
        { name = 'legs' },
        { name = 'energy', bins = 50, range = [0, 100] },
        { name = 'weather', bins = 50, range = [0, 100] },
        { name = 'miles', bins = 50, range = [0, 300] },
    ]
    abstraction = [{ attributes = ['threat'] }]
    confidence = [{ abstraction = 1 }]";

/// A scripted runner looks up now and then, and runs if there is a threat. Nothing else sways it.
///
/// `legs` shows what it did on the frame before. Running spends `energy` and adds to `miles`, while `weather` drifts.
fn runner() -> [Log; 1] {
    let (mut dice, mut text) = (Dice::new(7), "round,threat,legs,energy,weather,miles,move\n".to_owned());
    for round in 0..16 {
        let (mut energy, mut weather) = (20.0 + 60.0 * dice.share(), 20.0 + 60.0 * dice.share());
        let (mut phase, mut miles, mut runs) = (6.0 * dice.share(), 0, false);
        for _ in 0..500 {
            phase += 0.2 * dice.share();
            let (threat, legs) = (libm::sin(phase), if runs { "striding" } else { "still" });
            if dice.share() < 0.15 {
                runs = threat > 0.0;
            }
            let action = if runs { "run" } else { "rest" };
            writeln!(text, "{round},{threat:.3},{legs},{energy:.1},{weather:.1},{miles},{action}").unwrap();
            energy = (energy + if runs { -0.3 } else { 0.3 }).clamp(0.0, 100.0);
            weather += dice.share() - 0.5;
            miles += u32::from(runs);
        }
    }
    [Log::memory("runner.csv", text.into_bytes())]
}

#[test]
fn tuning_watches_what_the_player_steers_and_not_what_gives_the_held_action_away() {
    let settings = tune::Settings { effort: 0.5, ..tune::Settings::default() };
    let profile = Profile::parse(RUNNER).unwrap();
    let attention = tune::tune(&runner(), &profile, &settings, &Progress::default()).unwrap().attention;
    let share = |name: &str| attention.iter().find(|one| one.attribute == name).map_or(0.0, |one| one.share);
    assert!(share("threat") > 2.0 * share("legs"), "{attention:?}");
    assert!(share("energy") > 2.0 * share("weather").max(share("miles")), "{attention:?}");
}

/// The ends of the bins that `init` gives to a quantity that is near 0 on nine frames in ten.
fn drafted_range(far_value: fn(usize) -> f64) -> [f64; 2] {
    let (mut dice, mut text) = (Dice::new(5), "frame,tilt,move\n".to_owned());
    let mut action = "left";
    for frame in 0..4000 {
        let tilt = if frame % 500 < 40 { far_value(frame % 500) } else { 0.0 } + 0.1 * dice.share();
        if dice.share() < 0.1 {
            action = if action == "left" { "right" } else { "left" };
        }
        writeln!(text, "{frame},{tilt:.3},{action}").unwrap();
    }
    let logs = [Log::memory("balance.csv", text.into_bytes())];
    let profile =
        crate::tests::drafted(&logs, &draft::Settings::default(), &Progress::default()).unwrap().profile;
    let cuts = &profile.attributes[profile.attribute("tilt").unwrap()].cuts;
    [cuts[0], cuts[cuts.len() - 1]]
}

#[test]
fn drafted_bins_cover_the_way_back_to_a_balance_but_not_a_leap() {
    let [low, high] = drafted_range(|frame| (40 - frame) as f64 / 10.0);
    assert!(low < 0.1 && high > 3.5, "{low} to {high}");
    let [low, high] = drafted_range(|_| 4.0);
    assert!(low < 0.01 && (0.09..0.2).contains(&high), "{low} to {high}");
}

#[test]
fn a_speed_that_only_echoes_the_held_key_gets_no_cost() {
    let (mut dice, mut text) = (Dice::new(3), "threat,speed,move\n".to_owned());
    let (mut phase, mut runs) = (0.0, false);
    for _ in 0..4000 {
        phase += 0.2 * dice.share();
        let (threat, speed) = (libm::sin(phase), f64::from(runs) + 0.2 * dice.share());
        runs = if dice.share() < 0.3 { threat > 0.0 } else { runs };
        writeln!(text, "{threat:.3},{speed:.3},{}", if runs { "run" } else { "rest" }).unwrap();
    }
    let profile = "recording = { action = 'move', every_frame = true }
        attribute = [{ name = 'threat', bins = 50, range = [-1, 1] }, { name = 'speed', bins = 50, range = [0, 1.2] }]
        confidence = [{ nearest = 8, costs.speed = 1 }]";
    let (logs, settings) = (
        [Log::memory("runner.csv", text.into_bytes())],
        tune::Settings { effort: 0.3, ..Default::default() },
    );
    let tuned =
        tune::tune(&logs, &Profile::parse(profile).unwrap(), &settings, &Progress::default()).unwrap();
    assert_eq!(Vec::from_iter(tuned.attention.iter().map(|it| it.attribute.as_str())), ["threat"]);
}

#[test]
fn a_column_that_is_seldom_filled_is_kept_if_that_is_often_enough() {
    let has_height = |frames: usize| {
        let (mut dice, mut text) = (Dice::new(5), "x,height,move\n".to_owned());
        for frame in 0..frames {
            let height = if frame % 250 < 10 { format!("{:.2}", dice.share()) } else { String::new() };
            let action = if frame / 7 % 2 == 0 { "left" } else { "right" };
            writeln!(text, "{:.2},{height},{action}", dice.share()).unwrap();
        }
        let logs = [Log::memory("ball.csv", text.into_bytes())];
        let drafted =
            crate::tests::drafted(&logs, &draft::Settings::default(), &Progress::default()).unwrap();
        drafted.profile.attribute("height").is_ok()
    };
    assert_eq!([2000, 13_000].map(has_height), [false, true]);
}
