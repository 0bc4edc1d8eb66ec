use ac_core::{Agent, Answer, Edit, Index, Knowledge, Live, LiveSettings};

use super::random::{Dice, Game, merged};

const OPTIONS: [&str; 4] =
    ["", "mirror.values = [['jab', 'back'], ['v0', 'v1']]", "trainer = 'round'", "delay = 1\nlongest = 2"];

fn live(game: &Game, knowledge: &Knowledge, window: Option<f64>) -> Live {
    let mut settings = LiveSettings::default();
    (settings.trainer, settings.window) = (Some("guest".to_owned()), window);
    Live::new(knowledge, &game.columns, settings).unwrap()
}

#[test]
fn observing_gives_the_knowledge_of_learning_afterwards_and_forgetting_that_of_removing() {
    for seed in 0..40 {
        let dice = &mut Dice(seed);
        let game = Game::random(dice, OPTIONS[seed as usize % 4]);
        let (stored, rows) = (game.knowledge(dice), game.rows(dice, 300, true));
        let learned = merged(&[stored.clone(), game.learn(&rows, "live", "guest")]);
        let recent =
            learned.apply(&Edit::Remove("recording = live and time < 199".to_owned())).unwrap().knowledge;
        for (window, expected) in [(None, learned), (Some(100.0), recent)] {
            let mut live = live(&game, &stored, window);
            rows.iter().for_each(|row| live.observe(row).unwrap());
            live.end_take();
            assert!(live.knowledge().to_bytes() == expected.to_bytes(), "seed {seed}, window {window:?}");
            let mut agent = Agent::new(live.index(), &game.columns, seed).unwrap();
            rows.iter().for_each(|row| agent.report(live.index(), row).unwrap());
            live.reward(&agent, 3.0);
            live.reset();
            assert!(live.knowledge().to_bytes() == stored.to_bytes(), "seed {seed}: reset");
        }
    }
}

#[test]
fn any_mix_of_observing_forgetting_rewards_edits_and_reloads_decides_as_a_fresh_index_does() {
    let (mut acted, mut rewarded) = (0, 0);
    for seed in 0..48 {
        let dice = &mut Dice(seed);
        let game = Game::random(dice, OPTIONS[seed as usize % 4]);
        let stored = if seed % 3 == 0 { Knowledge::empty(&game.profile) } else { game.knowledge(dice) };
        let mut live = live(&game, &stored, Some(20.0 + dice.below(80) as f64));
        let [mut agent, mut twin] = [(); 2].map(|()| Agent::new(live.index(), &game.columns, seed).unwrap());
        for (seen, mut row) in game.rows(dice, 240, true).into_iter().zip(game.rows(dice, 240, true)) {
            live.observe(&seen).unwrap();
            match dice.below(60) {
                0 => drop(live.edit(&game.edit(dice)).unwrap()),
                1 => drop(live.edit(&Edit::Ban(game.selector(dice))).unwrap()),
                2 => live.reload(&Knowledge::from_bytes(&game.knowledge(dice).to_bytes()).unwrap()).unwrap(),
                3 => live.freeze(dice.one_in(5)),
                4 => live.set_window(Some(dice.below(100) as f64)).unwrap(),
                5..20 => rewarded += live.reward(&agent, dice.below(7) as f64 - 3.0),
                20..40 => {
                    let fresh = Index::new(&Knowledge::from_bytes(&live.knowledge().to_bytes()).unwrap());
                    assert_eq!(agent.trace(live.index(), &row), twin.trace(&fresh, &row), "seed {seed}");
                    let answer = twin.decide(&fresh, &row).unwrap();
                    assert_eq!(agent.decide(live.index(), &row).unwrap(), answer, "seed {seed}");
                    if let Answer::Act { action, .. } = answer {
                        row.set_text(0, action);
                        acted += 1;
                    }
                    agent.report(live.index(), &row).unwrap();
                    twin.report(&fresh, &row).unwrap();
                }
                _ => {}
            }
        }
    }
    assert!(acted > 1500 && rewarded > 1500, "only {acted} answers and {rewarded} rewards were compared");
}

#[test]
fn reloading_a_save_counts_no_step_twice() {
    let dice = &mut Dice(1);
    let game = Game::random(dice, "");
    let [mut saving, mut plain] = [(); 2].map(|()| live(&game, &Knowledge::empty(&game.profile), None));
    for (number, row) in game.rows(dice, 200, false).iter().enumerate() {
        saving.observe(row).unwrap();
        plain.observe(row).unwrap();
        if number % 70 == 69 {
            saving.reload(&Knowledge::from_bytes(&saving.knowledge().to_bytes()).unwrap()).unwrap();
        }
    }
    let rows = |live: &Live| {
        live.knowledge().steps().map(|step| step.row()).collect::<std::collections::BTreeSet<_>>()
    };
    assert_eq!((saving.knowledge().len(), rows(&saving)), (plain.knowledge().len(), rows(&plain)));
}
