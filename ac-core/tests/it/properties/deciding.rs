use ac_core::{
    Agent, Answer, Fate, Index, Knowledge, Mode, Recorder, Replay, Row, Script, ScriptBuilder, Snapshot,
    Verdict,
};

use super::{
    model::{Model, odds},
    random::{ACTIONS, Dice, Game, Level, merged},
};

fn script(game: &Game, rows: &[Row]) -> Script {
    let mut builder = ScriptBuilder::new(&game.profile, &game.columns).unwrap();
    rows.iter().for_each(|row| builder.push(row).unwrap());
    builder.finish()
}

fn edited(game: &Game, dice: &mut Dice, knowledge: Knowledge) -> Knowledge {
    (0..dice.below(4)).fold(knowledge, |knowledge, _| knowledge.apply(&game.edit(dice)).unwrap().knowledge)
}

#[test]
fn following_a_recording_agrees_with_the_model_at_every_level() {
    let mut answered = 0;
    for seed in 0..120 {
        let dice = &mut Dice(seed);
        let game = Game::random(dice, "");
        let (parts, mut recordings): (Vec<_>, Vec<_>) = game.recordings(dice).into_iter().unzip();
        let knowledge = edited(&game, dice, merged(&parts));
        let rows = if seed % 3 == 0 { recordings.remove(2) } else { game.rows(dice, 80, true) };
        let script = script(&game, &rows);
        let replay = Replay::new(&Index::new(&knowledge), &script, false);
        let mut model = Model::new(&game, &knowledge);
        model.left_out = knowledge.steps().filter(|step| step.origin().hash == script.hash()).collect();
        assert_eq!(replay.left_out_self(), !model.left_out.is_empty());
        for (number, (moment, decision)) in
            script.moments().iter().zip(replay.decisions()).enumerate().take(70)
        {
            if number > 0 && script.moments()[number - 1].take != moment.take {
                model.start_take();
            }
            let (now, trace) = (script.situation(number).values().collect::<Vec<_>>(), replay.trace(number));
            for (level, traced) in game.levels.iter().zip(&trace.levels) {
                let (matched, kept) = model.search(level, &now);
                let expected =
                    matched.iter().map(|step| (step.id(), kept.iter().any(|kept| kept.id() == step.id())));
                let found =
                    traced.candidates.iter().map(|candidate| (candidate.step, candidate.fate == Fate::Kept));
                assert_eq!(traced.found(), traced.candidates.len(), "seed {seed}");
                assert_eq!(
                    found.collect::<Vec<_>>(),
                    expected.collect::<Vec<_>>(),
                    "seed {seed}, moment {number}"
                );
                assert_eq!(traced.odds, odds(&kept), "seed {seed}, moment {number}");
            }
            let answer = model.descend(&now, false);
            assert_eq!(decision.level.map(|level| level.index()), answer.as_ref().map(|(place, _)| *place));
            assert_eq!(trace.winner, decision.level);
            let kept = answer.unwrap_or_default().1;
            assert_eq!((&decision.odds, decision.candidates), (&odds(&kept), kept.len()));
            answered += usize::from(!kept.is_empty());
            model.follow(&now, moment.action.as_deref().unwrap());
        }
    }
    assert!(answered > 4000, "only {answered} moments had an answer to compare");
}

#[test]
fn an_agent_draws_the_step_that_the_model_draws() {
    let mut drawn = 0;
    for seed in 0..120 {
        let dice = &mut Dice(seed);
        let game = Game::random(dice, "rows = 'decisions'");
        let knowledge = game.knowledge(dice);
        let knowledge = edited(&game, dice, knowledge);
        let (index, rows) = (Index::new(&knowledge), game.rows(dice, 100, true));
        let (mut agent, script) = (Agent::new(&index, &game.columns, seed).unwrap(), script(&game, &rows));
        let (mut model, mut generator, mut waited) = (Model::new(&game, &knowledge), Dice(seed), false);
        if seed % 4 == 0 {
            // It selects nothing, but has the search take every step by itself.
            agent.add_filter("never", Verdict::Weak, |_, _| false).unwrap();
        }
        for (number, mut row) in rows.into_iter().enumerate() {
            if number > 0 && script.moments()[number - 1].take != script.moments()[number].take {
                model.start_take();
                waited = false;
            }
            model.illegal = dice.one_in(4).then(|| dice.action());
            agent.set_legal(
                ACTIONS.into_iter().chain(["brand new"]).filter(|action| Some(*action) != model.illegal),
            );
            let now: Vec<&str> = script.situation(number).values().collect();
            let (trace, random) = (agent.trace(&index, &row).unwrap(), generator.next());
            let answer = agent.decide(&index, &row).unwrap();
            match (answer, model.descend(&now, !waited)) {
                (Answer::NoAnswer, None) => model.chain = None,
                (Answer::Wait { frames, level }, Some((place, _))) => {
                    assert!(
                        level.index() == place
                            && matches!(game.levels[place], Level::Wait(wait) if wait == frames)
                    );
                }
                (Answer::Act { action, duration, level }, Some((place, kept))) => {
                    let step = Model::draw(kept, random);
                    assert_eq!(
                        (action, duration, level.index()),
                        (step.action(), step.duration(), place),
                        "seed {seed}"
                    );
                    assert_eq!(trace.drawn, Some(step.id()), "seed {seed}, row {number}");
                    let done = if dice.one_in(5) { dice.action() } else { action };
                    if done == action {
                        model.count_as_used(Some(step))
                    } else {
                        model.follow(&now, done)
                    }
                    row.set_text(0, done);
                    drawn += 1;
                }
                (answer, expected) => panic!("seed {seed}, row {number}: {answer:?}, not {expected:?}"),
            }
            waited = matches!(answer, Answer::Wait { .. });
            agent.report(&index, &row).unwrap();
        }
    }
    assert!(drawn > 5000, "only {drawn} draws were compared");
}

#[test]
fn an_agents_recording_replays_exactly() {
    let mut compared = 0;
    for seed in 0..60 {
        let dice = &mut Dice(seed);
        let options =
            ["", "delay = 2", "skip = 'a0 = missing'\nlongest = 2", "state_after_action = true", ""];
        let options = options[seed as usize % options.len()];
        let history = "[[attribute]]\nname = 'last'\nprevious = 'action'\n[[attribute]]\nname = 'held'\nprevious = 'duration'";
        let game = Game::random(dice, &format!("{options}\n{}", if seed % 2 == 0 { history } else { "" }));
        let index = Index::new(&game.knowledge(dice));
        let mut agent = Agent::new(&index, &game.columns, u64::MAX - seed).unwrap();
        if seed % 4 == 1 {
            agent.add_filter("odd: rows|", Verdict::Weak, |_, step| step.row() % 2 == 1).unwrap();
            agent
                .add_filter("rounds", Verdict::Reject, |row, step| {
                    row.cell(1).number() == Some(step.take().into())
                })
                .unwrap();
        }
        let mut recorder = Recorder::new(Vec::new(), &game.columns).unwrap();
        let mut answers = Vec::new();
        for mut row in game.rows(dice, 200, true) {
            match dice.below(40) {
                0 => agent.reset(),
                1 => agent.interrupt(),
                2 => agent.set_legal(&ACTIONS[dice.below(6)..]),
                3 | 4 => agent.allow_all(),
                5 => agent.set_mode([Mode::Draw, Mode::Heaviest][dice.below(2)]),
                6 => agent.restore(&Snapshot::from_bytes(&agent.snapshot().to_bytes()).unwrap()).unwrap(),
                _ => {}
            }
            if !dice.one_in(3) {
                answers.push(match agent.decide(&index, &row).unwrap() {
                    Answer::Act { action, level, .. } => (Some(action.to_owned()), Some(level)),
                    Answer::Wait { level, .. } => (None, Some(level)),
                    Answer::NoAnswer => (None, None),
                });
                answers
                    .last()
                    .and_then(|(action, _)| action.as_ref())
                    .filter(|_| !dice.one_in(6))
                    .inspect(|action| row.set_text(0, action));
            }
            match dice.below(12) {
                0 => agent.allow_all(),
                1 => agent.set_mode(Mode::Draw),
                _ => {}
            }
            agent.report(&index, &row).unwrap();
            recorder.write_marked(&row, &agent).unwrap();
        }
        let log = ac_core::import::Log::memory("match.csv", recorder.finish().unwrap());
        let replay = Replay::new(&index, &ac_core::import::script(&log, &game.profile).unwrap().0, false);
        let moments = replay.script().moments().iter().zip(replay.decisions());
        let (recorded, replayed): (Vec<_>, Vec<_>) = moments
            .filter_map(|(moment, now)| {
                moment.request.clone().map(|then| ((then.choice, then.level), (now.drawn.clone(), now.level)))
            })
            .unzip();
        assert_eq!(recorded, answers, "seed {seed}");
        assert_eq!(replayed, answers, "seed {seed}");
        compared += answers.iter().filter(|(action, _)| action.is_some()).count();
    }
    assert!(compared > 3000, "only {compared} choices were compared");
}

#[test]
fn an_index_rebuilt_from_another_decides_as_a_new_one() {
    use ac_core::tuning::{Change, List};
    for seed in 0..120 {
        let dice = &mut Dice(seed);
        let game = Game::random(dice, "");
        let (mut knowledge, script) = (game.knowledge(dice), script(&game, &game.rows(dice, 60, true)));
        let mut index = Index::new(&knowledge);
        for _ in 0..4 {
            let (list, entries) = match dice.one_in(3) {
                true => (List::Filter, knowledge.profile().filters().len()),
                false => (List::Confidence, knowledge.profile().confidence().len()),
            };
            knowledge = match dice.below(4) {
                way if way == 0 || entries < 2 => knowledge.apply(&game.edit(dice)).unwrap().knowledge,
                way => {
                    let at = dice.below(entries);
                    let change = if way == 1 { Change::Remove(list, at) } else { Change::Move(list, at, 0) };
                    knowledge.with_profile(change.apply(knowledge.profile()).unwrap()).unwrap()
                }
            };
            index = index.rebuilt(&knowledge);
            let [ours, fresh] =
                [&index, &Index::new(&knowledge)].map(|index| Replay::new(index, &script, true));
            assert_eq!(ours.decisions(), fresh.decisions(), "seed {seed}");
        }
    }
}
