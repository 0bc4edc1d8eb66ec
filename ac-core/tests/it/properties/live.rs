use ac_core::{Agent, Answer, Edit, Index, Knowledge, Live, LiveSettings, Prune};

use proptest::{array::uniform2, bool::weighted, collection::vec};

use proptest::strategy::Strategy;

use super::random::Case;
use super::{
    check,
    random::{Game, STEERING, case, crowded_case, merged, play},
};

const OPTIONS: [&str; 6] = [
    "",
    "mirror.values = [['jab', 'back'], ['v0', 'v1']]",
    "trainer = 'round'",
    "delay = 1\nlongest = 2",
    "every_frame = true\ncommitted = 'jab'\nparameters = 'steer'\nmirror.negate = 'steer'",
    STEERING,
];

fn live(game: &Game, knowledge: &Knowledge, window: Option<f64>) -> Live {
    let mut settings = LiveSettings::default();
    (settings.trainer, settings.window) = (Some("guest".to_owned()), window);
    Live::new(knowledge, &game.columns, settings).unwrap()
}

/// A prune that counts reaches observed steps only in a save, which then differs from the index: see `routes`.
fn step_by_step(edit: &Edit) -> Edit {
    match edit {
        Edit::Prune(prune) => {
            Edit::Prune(Prune { selector: prune.selector.clone(), rare: None, doomed: None })
        }
        other => other.clone(),
    }
}

#[test]
fn observing_gives_the_knowledge_of_learning_afterwards_and_forgetting_that_of_removing() {
    check(40, (case(&OPTIONS), vec(play(true), 300)), |(case, play)| {
        let (game, seed) = (&case.game, case.seed);
        let (stored, rows) = (case.knowledge(), game.rows(&play));
        let learned = merged(&[stored.clone(), game.learn(&rows, "live", "guest")]);
        let recent =
            learned.apply(&Edit::Remove("recording = live and time < 199".to_owned())).unwrap().knowledge;
        for (window, expected) in [(None, learned.clone()), (Some(100.0), recent)] {
            let mut live = live(game, &stored, window);
            rows.iter().for_each(|row| live.observe(row).unwrap());
            live.end_take();
            assert!(
                crate::tests::facts(&live.knowledge()) == crate::tests::facts(&expected),
                "window {window:?}"
            );
            assert!(window.is_some() || live.knowledge().to_bytes() == learned.to_bytes());
            let mut agent = Agent::new(live.index(), &game.columns, seed).unwrap();
            rows.iter().for_each(|row| agent.report(live.index(), row).unwrap());
            live.reward(&agent, 3.0);
            live.reset();
            assert!(live.knowledge().to_bytes() == stored.to_bytes(), "reset");
        }
    });
}

#[test]
fn any_mix_of_observing_forgetting_rewards_edits_and_reloads_decides_as_a_fresh_index_does() {
    let (mut acted, mut rewarded) = (0, 0);
    let calls = vec((0..60, 0..100_usize), 240);
    let inputs = (
        case(&OPTIONS).prop_map(Case::sometimes_adapting),
        weighted(0.33),
        20..100,
        uniform2(vec(play(true), 240)),
        calls,
    );
    check(48, inputs, |(case, starts_empty, window, [observed, played], calls)| {
        let (game, seed) = (&case.game, case.seed);
        let stored = if starts_empty { Knowledge::empty(&game.profile) } else { case.knowledge() };
        let mut live = live(game, &stored, Some(f64::from(window)));
        let [mut agent, mut twin] = [(); 2].map(|()| Agent::new(live.index(), &game.columns, seed).unwrap());
        let (rows, parts) = (game.rows(&observed).into_iter().zip(game.rows(&played)), case.parts());
        for ((seen, mut row), (call, number)) in rows.zip(calls) {
            live.observe(&seen).unwrap();
            match call {
                0 => drop(live.edit(&step_by_step(&case.edits[number % 5])).unwrap()),
                1 => drop(live.edit(&Edit::Ban(case.selectors[number % 2].clone())).unwrap()),
                2 => live
                    .reload(&Knowledge::from_bytes(&merged(&parts[number % 4..]).to_bytes()).unwrap())
                    .unwrap(),
                3 => live.freeze(number < 20),
                4 => live.set_window(Some(number as f64)).unwrap(),
                5..20 => rewarded += live.reward(&agent, (number % 7) as f64 - 3.0),
                20..40 => {
                    let fresh = Index::new(&Knowledge::from_bytes(&live.knowledge().to_bytes()).unwrap());
                    assert_eq!(agent.trace(live.index(), &row), twin.trace(&fresh, &row));
                    let answer = twin.decide(&fresh, &row).unwrap();
                    assert_eq!(agent.decide(live.index(), &row).unwrap(), answer);
                    assert_eq!(agent.parameter("steer"), twin.parameter("steer"));
                    if let Answer::Act { action, .. } = answer {
                        game.perform(action, agent.parameter("steer"), &mut row);
                        acted += 1;
                    }
                    agent.report(live.index(), &row).unwrap();
                    twin.report(&fresh, &row).unwrap();
                }
                _ => {}
            }
        }
    });
    assert!(acted > 1500 && rewarded > 1500, "only {acted} answers and {rewarded} rewards were compared");
}

#[test]
fn reloading_a_save_counts_no_step_twice() {
    check(10, (case(&[""]), vec(play(false), 200)), |(case, play)| {
        let game = &case.game;
        let [mut saving, mut plain] = [(); 2].map(|()| live(game, &Knowledge::empty(&game.profile), None));
        for (number, row) in game.rows(&play).iter().enumerate() {
            saving.observe(row).unwrap();
            plain.observe(row).unwrap();
            if number % 70 == 69 {
                saving.reload(&Knowledge::from_bytes(&saving.knowledge().to_bytes()).unwrap()).unwrap();
            }
        }
        let rows = |live: &Live| {
            live.knowledge().steps().map(|step| step.row).collect::<std::collections::BTreeSet<_>>()
        };
        assert_eq!((saving.knowledge().len(), rows(&saving)), (plain.knowledge().len(), rows(&plain)));
    });
}

/// Thousands of situations come and go, so a nearest level's tree splits and empties at every depth.
#[test]
fn a_tree_that_grows_and_forgets_finds_what_a_fresh_one_finds() {
    let mut compared = 0;
    check(4, (crowded_case(), vec(play(true), 6000)), |(case, play)| {
        let game = &case.game;
        let mut live = live(game, &Knowledge::empty(&game.profile), None);
        let agent = Agent::new(live.index(), &game.columns, case.seed).unwrap();
        let rows = game.rows(&play);
        for (number, rows) in rows.chunks(500).enumerate() {
            match number {
                7 => live.set_window(Some(1500.0)).unwrap(),
                9 => live.set_window(Some(3.0)).unwrap(),
                10 => live.set_window(None).unwrap(),
                _ => {}
            }
            let fresh = Index::new(&live.knowledge());
            for row in &rows[..20] {
                let trace = agent.trace(live.index(), row).unwrap();
                assert_eq!(trace, agent.trace(&fresh, row).unwrap());
                compared +=
                    trace.levels.iter().filter(|level| level.candidates.iter().any(|c| c.cost > 0)).count();
            }
            for row in rows {
                live.observe(row).unwrap();
            }
        }
    });
    assert!(compared > 300, "only {compared} nearest searches were compared");
}
