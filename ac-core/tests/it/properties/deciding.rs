use std::collections::BTreeMap;

use ac_core::{
    Agent, Answer, Columns, Difficulty, Edit, Fate, Index, Learner, Live, LiveSettings, Mode, Profile,
    Recorder, Replay, Row, Script, ScriptBuilder, Snapshot, Verdict,
};

use proptest::{bool::weighted, collection::vec, option, prelude::any, sample, strategy::Strategy};

use super::{
    check,
    model::{self, Model, odds},
    random::{ACTIONS, Case, Effect, Game, Level, STEERING, Selecting, action, case, joined, play},
};

fn script(game: &Game, rows: &[Row]) -> Script {
    let mut builder = ScriptBuilder::new(&game.profile, &game.columns).unwrap();
    rows.iter().for_each(|row| builder.push(row).unwrap());
    builder.finish()
}

#[test]
fn following_a_recording_agrees_with_the_model_at_every_level() {
    let (mut answered, mut deep, mut removed, mut authored, mut adapted) = (0, 0, 0, 0, 0);
    check(
        120,
        (
            case(&[""]).prop_map(Case::sometimes_adapting),
            0..4_usize,
            option::weighted(0.67, vec(play(true), 80)),
        ),
        |(case, edits, unseen)| {
            let (game, (knowledge, edits)) = (&case.game, case.edited_in_regions(edits));
            let mut rows = unseen.map_or_else(|| case.recording(2), |play| game.rows(&play));
            // A learned recording would be followed with another network, so this makes it a new one.
            rows.drain(..usize::from(knowledge.network.is_some()));
            let script = script(game, &rows);
            let replay = Replay::new(&Index::new(&knowledge), &script, false);
            let mut model = Model::new(game, &knowledge);
            model.edits = edits;
            model.left_out = knowledge.steps().filter(|step| step.origin.hash == script.hash).collect();
            assert_eq!(replay.left_out_self(), !model.left_out.is_empty());
            for (number, (moment, decision)) in
                script.moments.iter().zip(&replay.decisions).enumerate().take(70)
            {
                if number > 0 && script.moments[number - 1].take != moment.take {
                    model.start_take();
                }
                let (now, trace) =
                    (script.situation(number).values().collect::<Vec<_>>(), replay.trace(number));
                for (level, traced) in game.levels.iter().zip(&trace.levels) {
                    let (matched, kept) = model.search(level, &now);
                    let votes: BTreeMap<_, _> = kept.iter().map(|(step, votes)| (step.id, *votes)).collect();
                    let expected =
                        matched.iter().map(|(step, cost)| (step.id, *cost, votes.get(&step.id).copied()));
                    let found = traced.candidates.iter().map(|candidate| {
                        (
                            candidate.step,
                            candidate.cost,
                            (candidate.fate == Fate::Kept).then_some(candidate.vote),
                        )
                    });
                    let is_deep = knowledge.len() > 2500 && matches!(level, Level::Nearest(_));
                    deep += usize::from(is_deep && !kept.is_empty());
                    if matches!(level, Level::Nearest(_)) {
                        let is_removal = |by: usize| trace.filters[by].name.starts_with("remove: ");
                        let is_removed = |fate| matches!(fate, Fate::Rejected(by) if is_removal(by));
                        removed += usize::from(traced.candidates.iter().any(|it| is_removed(it.fate)));
                        authored += usize::from(kept.iter().any(|(step, _)| step.origin.authored));
                    }
                    assert_eq!(traced.found(), traced.candidates.len());
                    assert_eq!(found.collect::<Vec<_>>(), expected.collect::<Vec<_>>(), "moment {number}");
                    assert_eq!(traced.odds, odds(&kept), "moment {number}");
                }
                let answer = model.descend(&now, false);
                assert_eq!(
                    decision.level.map(|level| level.index()),
                    answer.as_ref().map(|(place, _)| *place)
                );
                assert_eq!(trace.winner, decision.level);
                adapted += usize::from(trace.tipped.is_some());
                let kept = answer.unwrap_or_default().1;
                assert_eq!((&decision.odds, decision.candidates), (&odds(&kept), kept.len()));
                answered += usize::from(!kept.is_empty());
                let used = model.follow(&now, moment.action.as_deref().unwrap());
                assert_eq!(decision.used, used.map(|step| step.id), "moment {number}");
            }
        },
    );
    assert!(answered > 4000, "only {answered} moments had an answer to compare");
    assert!(
        removed > 100 && authored > 100,
        "only {removed} searches met a removal, {authored} an authored step"
    );
    assert!(adapted > 200, "only {adapted} answers were adapted");
    assert!(deep > 200, "only {deep} searches of a deep tree were compared");
}

#[test]
fn an_agent_draws_the_step_that_the_model_draws() {
    let (mut drawn, mut nearest) = (0, 0);
    // For each row: the actions that are not legal, and one that is done in place of the answer.
    let illegal = option::weighted(0.3, sample::subsequence(&ACTIONS[..], 1..=ACTIONS.len()));
    let game_rules = vec((illegal, option::weighted(0.2, action())), 100);
    let inputs = (
        case(&["rows = 'decisions'"]).prop_map(Case::sometimes_adapting),
        0..4_usize,
        vec(play(true), 100),
        game_rules,
        weighted(0.25),
    );
    check(120, inputs, |(case, edits, play, game_rules, has_code)| {
        let (game, (mut knowledge, mut edits), seed) = (&case.game, case.edited_in_regions(edits), case.seed);
        if seed.is_multiple_of(3) {
            edits.push(Selecting { terms: case.ban.clone(), effect: Effect::Ban, spared: Vec::new() });
            knowledge = knowledge.apply(&Edit::Ban(joined(&case.ban))).unwrap().knowledge;
        }
        let (index, rows) = (Index::new(&knowledge), game.rows(&play));
        let (mut agent, script) = (Agent::new(&index, &game.columns, seed).unwrap(), script(game, &rows));
        let (mut model, mut waited) = (Model::new(game, &knowledge), false);
        model.edits = edits;
        model.has_code = has_code;
        if has_code {
            agent.add_filter("weak", Verdict::Weak, |_, step| model::weak_in_code(step)).unwrap();
            agent.add_filter("reject", Verdict::Reject, |_, step| model::rejected_in_code(step)).unwrap();
        }
        for (number, mut row) in rows.into_iter().enumerate() {
            if number > 0 && script.moments[number - 1].take != script.moments[number].take {
                model.start_take();
                waited = false;
            }
            let (illegal, instead) = game_rules[number].clone();
            model.illegal = illegal.unwrap_or_default();
            let legal =
                ACTIONS.into_iter().chain(["brand new"]).filter(|action| !model.illegal.contains(action));
            if model.illegal.is_empty() {
                agent.allow_all();
            } else {
                agent.set_legal(legal);
            }
            let now: Vec<&str> = script.situation(number).values().collect();
            let (trace, random) = (agent.trace(&index, &row).unwrap(), model::random(seed, number));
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
                    assert_eq!((action, duration, level.index()), (step.action(), step.duration, place));
                    assert_eq!(trace.drawn, Some(step.id), "row {number}");
                    let done = instead.unwrap_or(action);
                    if done == action {
                        model.count_as_used(Some(step));
                    } else {
                        model.follow(&now, done);
                    }
                    row.set_text(0, done);
                    drawn += 1;
                    nearest += usize::from(matches!(game.levels[place], Level::Nearest(_)));
                }
                (answer, expected) => panic!("row {number}: {answer:?}, not {expected:?}"),
            }
            waited = matches!(answer, Answer::Wait { .. });
            agent.report(&index, &row).unwrap();
        }
    });
    assert!(drawn > 5000 && nearest > 2000, "only {drawn} draws were compared, {nearest} at nearest levels");
}

fn new_agent(index: &Index, game: &Game, seed: u64, has_code: bool) -> Agent {
    let mut agent = Agent::new(index, &game.columns, seed).unwrap();
    if has_code {
        agent.add_filter("odd: rows|", Verdict::Weak, |_, step| step.row % 2 == 1).unwrap();
        agent
            .add_filter("rounds", Verdict::Reject, |row, step| row.cell(1).number() == Some(step.take.into()))
            .unwrap();
    }
    agent
}

#[test]
fn an_agents_recording_replays_exactly() {
    let mut compared = 0;
    let history = "[[attribute]]\nname = 'last'\nprevious = 'action'\n[[attribute]]\nname = 'held'\nprevious = 'duration'";
    let options = [
        "",
        "delay = 2",
        "skip = 'a0 = missing'\nlongest = 2",
        "state_after_action = true",
        "[play]\npatience = 2",
        "every_frame = true\ncommitted = ['Hook', 'jab']",
        "every_frame = true\ndelay = 1\nskip = 'a0 = missing'\n[play]\nsteadiness = 6\nfading = 0.3\nreaction = 4\nmistakes = 0.2",
        &format!("every_frame = true\n{STEERING}"),
    ];
    let options = options.map(|options| [options.to_owned(), format!("{options}\n{history}")]);
    let options: Vec<&str> = options.iter().flatten().map(String::as_str).collect();
    let calls = vec((0..40, 0..6_usize, weighted(0.67), weighted(0.83), 0..12), 200);
    check(
        80,
        (case(&options).prop_map(Case::sometimes_adapting), vec(play(true), 200), calls, weighted(0.25)),
        |(case, play, calls, has_code)| {
            let (game, index) = (&case.game, Index::new(&case.sometimes_blended()));
            let mut agent = new_agent(&index, game, case.seed, has_code);
            let mut recorder = Recorder::new(Vec::new(), &game.columns).unwrap();
            let mut answers = Vec::new();
            for (mut row, (before, choice, asks, obeys, after)) in game.rows(&play).into_iter().zip(calls) {
                match before {
                    0 => agent.reset(),
                    1 => agent.interrupt(),
                    2 => agent.set_legal(&ACTIONS[choice..]),
                    3 | 4 => agent.allow_all(),
                    5 => agent.set_mode([Mode::Draw, Mode::Heaviest][choice % 2]),
                    7 | 8 => {
                        agent.set_difficulty(Difficulty::new(choice as u32, f64::from(after) / 11.0).ok())
                    }
                    9 => agent.set_difficulty(None),
                    6 => {
                        let (bytes, steer) = (agent.snapshot().to_bytes(), agent.parameter("steer"));
                        agent = new_agent(&index, game, 0, has_code);
                        agent.restore(&Snapshot::from_bytes(&bytes).unwrap()).unwrap();
                        assert_eq!(agent.parameter("steer"), steer);
                    }
                    _ => {}
                }
                if asks {
                    answers.push(match agent.decide(&index, &row).unwrap() {
                        Answer::Act { action, level, .. } => (Some(action.to_owned()), Some(level)),
                        Answer::Wait { level, .. } => (None, Some(level)),
                        Answer::NoAnswer => (None, None),
                    });
                    if obeys && let Some((Some(action), _)) = answers.last() {
                        game.perform(action, agent.parameter("steer"), &mut row);
                    }
                }
                match after {
                    0 => agent.allow_all(),
                    1 => agent.set_mode(Mode::Draw),
                    2 if choice == 0 => agent.set_difficulty(Difficulty::new(2, 0.5).ok()),
                    _ => {}
                }
                agent.report(&index, &row).unwrap();
                recorder.write_marked(&row, &agent).unwrap();
            }
            let log = ac_core::import::Log::memory("match.csv", recorder.finish().unwrap());
            let replay = Replay::new(&index, &crate::tests::script_of(&log, &game.profile).unwrap().0, false);
            let moments = replay.script.moments.iter().zip(&replay.decisions);
            let (recorded, replayed): (Vec<_>, Vec<_>) = moments
                .filter_map(|(moment, now)| {
                    moment
                        .request
                        .clone()
                        .map(|then| ((then.choice, then.level), (now.drawn.clone(), now.level)))
                })
                .unzip();
            assert_eq!(recorded, answers);
            assert_eq!(replayed, answers);
            compared += answers.iter().filter(|(action, _)| action.is_some()).count();
        },
    );
    assert!(compared > 3000, "only {compared} choices were compared");
}

#[test]
fn an_index_rebuilt_from_another_decides_as_a_new_one() {
    use ac_core::change::{Change, List};
    let changes = vec((weighted(0.33), 0..4, any::<sample::Index>()), 4);
    check(120, (case(&[""]), vec(play(true), 60), changes), |(case, play, changes)| {
        let (mut knowledge, script) = (case.knowledge(), script(&case.game, &case.game.rows(&play)));
        let mut index = Index::new(&knowledge);
        for ((of_filters, way, at), edit) in changes.into_iter().zip(&case.edits) {
            let (list, entries) = match of_filters {
                true => (List::Filter, knowledge.profile().filters.len()),
                false => (List::Confidence, knowledge.profile().confidence.len()),
            };
            knowledge = match way {
                way if way == 0 || entries < 2 => knowledge.apply(edit).unwrap().knowledge,
                way => {
                    let at = at.index(entries);
                    let change = if way == 1 { Change::Remove(list, at) } else { Change::Move(list, at, 0) };
                    knowledge.with_profile(change.apply(knowledge.profile()).unwrap()).unwrap()
                }
            };
            index = index.rebuilt(&knowledge);
            let [ours, fresh] =
                [&index, &Index::new(&knowledge)].map(|index| Replay::new(index, &script, true));
            assert_eq!(ours.decisions, fresh.decisions);
        }
    });
}

#[test]
fn a_trainers_turn_in_a_blend_is_a_search_of_their_steps_alone() {
    let mut compared = 0;
    check(40, (case(&["rows = 'decisions'"]), vec(play(true), 60)), |(case, play)| {
        let (game, knowledge) = (&case.game, case.knowledge());
        let blend = Edit::Blend(BTreeMap::from([("a".to_owned(), 1.0)]));
        let (index, rows) = (Index::new(&knowledge.apply(&blend).unwrap().knowledge), game.rows(&play));
        let (agent, script) = (Agent::new(&index, &game.columns, case.seed).unwrap(), script(game, &rows));
        let [everyone, mut alone] = [(); 2].map(|()| Model::new(game, &knowledge));
        alone.left_out = knowledge.steps().filter(|step| step.origin.trainer != "a").collect();
        for (number, row) in rows.iter().enumerate() {
            let (now, trace) =
                (Vec::from_iter(script.situation(number).values()), agent.trace(&index, row).unwrap());
            let own = alone.descend(&now, true);
            assert_eq!(trace.trainer.is_some(), own.is_some());
            let expected =
                own.or_else(|| everyone.descend(&now, true)).map(|(place, kept)| (place, odds(&kept)));
            assert_eq!(trace.winning().map(|level| (level.level.index(), level.odds.clone())), expected);
            compared += usize::from(trace.drawn.is_some());
        }
    });
    assert!(compared > 1000, "only {compared} answers were compared");
}

/// Hundreds of steps tie, so a decision reads summaries, while its trace lists each step.
#[test]
fn among_many_tied_steps_the_heaviest_and_the_mean_are_those_of_the_listed_candidates() {
    let levels =
        sample::select(&["{ abstraction = 1 }", "{ nearest = 300, halving = 2, costs = { x = 1 } }"][..]);
    let filter =
        option::weighted(0.7, (sample::select(&["weak", "reject"][..]), sample::select(&[1, 4, 40][..])));
    let play = vec((0..2_u8, 0..60_u8, weighted(0.8), 0..1000_u16, -3..4_i8), 2400);
    let mut compared = 0;
    check(16, (levels, filter, play), |(level, filter, play)| {
        let filter = filter.map(|(verdict, last)| format!("{{ verdict = '{verdict}', repeats = {last} }}"));
        let profile = Profile::parse(&format!(
            "recording = {{ action = 'move', rows = 'decisions' }}
            attribute = [{{ name = 'x', cuts = [1] }}, {{ name = 'y' }}]
            axis = [{{ name = 'steer', cuts = [0], labels = ['left', 'right'] }}]
            abstraction = [{{ attributes = ['x'] }}]
            confidence = [{level}]
            filter = [{}]",
            filter.unwrap_or_default()
        ))
        .unwrap();
        let columns = Columns::new(["x", "y", "move", "steer"]);
        let rows = Vec::from_iter(play.iter().map(|&(x, y, idles, steer, _)| {
            let mut row = Row::new(&columns);
            row.set_number(0, x.into());
            row.set_number(1, if y < 20 { y % 2 } else { y }.into());
            row.set_text(2, if idles { "idle" } else { "jump" });
            row.set_number(3, f64::from(steer) / 999.0);
            row
        }));
        let mut learner = Learner::new(&profile, &columns, "stored", None).unwrap();
        rows[..1200].iter().for_each(|row| learner.push(row).unwrap());
        let heavier = Edit::Reweight { selector: "y = 1".to_owned(), by: 1000.0 };
        let stored = learner.finish().unwrap().knowledge.apply(&heavier).unwrap().knowledge;
        let settings = LiveSettings { window: Some(600.0), ..Default::default() };
        let mut live = Live::new(&stored, &columns, settings).unwrap();
        let mut agent = Agent::new(live.index(), &columns, 1).unwrap();
        agent.set_mode(Mode::Heaviest);
        for (number, (row, &(.., reward))) in rows.iter().zip(&play).enumerate().skip(1200) {
            live.observe(row).unwrap();
            let trace = (number % 10 == 0).then(|| agent.trace(live.index(), row).unwrap());
            let acts = matches!(agent.decide(live.index(), row).unwrap(), Answer::Act { .. });
            if let Some(trace) = trace.filter(|_| acts) {
                let knowledge = live.knowledge();
                let step = |id| knowledge.step(id).unwrap();
                let steer = |id| step(id).parameters().next().unwrap().1;
                let (drawn, mut alike) = (trace.drawn.unwrap(), trace.levels[0].candidates.clone());
                alike.retain(|it| it.fate == Fate::Kept && step(it.step).action() == step(drawn).action());
                assert_eq!(drawn, alike.iter().rev().max_by_key(|it| it.vote).unwrap().step);
                let votes: f64 = alike.iter().map(|it| it.vote as f64).sum();
                let mean = alike.iter().map(|it| it.vote as f64 * steer(it.step)).sum::<f64>() / votes;
                let expected = if level.contains("nearest") { mean } else { steer(drawn) };
                assert!((agent.parameter("steer").unwrap() - expected).abs() < 1e-8, "row {number}");
                compared += usize::from(alike.len() > 100);
            }
            agent.report(live.index(), row).unwrap();
            live.reward(&agent, f64::from(reward) / 10.0);
        }
    });
    assert!(compared > 1000, "only {compared} answers had many steps");
}

#[test]
fn a_live_trainer_is_in_a_blend_just_while_they_have_steps() {
    check(10, (case(&["rows = 'decisions'"]), vec(play(true), 40)), |(case, play)| {
        let (game, shares) = (&case.game, [("a".to_owned(), 1.0), ("z".to_owned(), 1.0)]);
        let edits = [Edit::Blend(shares.into()), Edit::DropTrainer("a".to_owned())];
        let stored = case.knowledge().apply_all(&edits).unwrap().pop().unwrap().knowledge;
        let settings = LiveSettings { trainer: Some("a".to_owned()), ..Default::default() };
        let mut live = Live::new(&stored, &game.columns, settings).unwrap();
        for (number, row) in game.rows(&play).iter().enumerate() {
            live.set_window((number % 10 > 6).then_some(0.0)).unwrap();
            live.observe(row).unwrap();
            let agent = Agent::new(live.index(), &game.columns, number as u64).unwrap();
            assert_eq!(agent.trace(live.index(), row), agent.trace(&Index::new(&live.knowledge()), row));
        }
    });
}
