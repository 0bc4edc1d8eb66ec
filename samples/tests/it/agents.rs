use ac_core::{
    Edit, ErrorKind, Index, Knowledge, Profile, Progress, Replay,
    import::{self, Log},
};
use ac_samples::boxing::{
    self, Adaptation, Boxer, Fight, Pairing,
    game::{Action, Side, Verdict},
};
use ac_samples::common::Contestant;

fn learned(trainer: Boxer, minutes: f64) -> Knowledge {
    Pairing::new(trainer, 1).learn(minutes, &boxing::profile()).unwrap()
}

fn recording(pairing: &Pairing) -> String {
    let mut bytes = Vec::new();
    pairing.record(0.5, &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn play(fight: &mut Fight, frames: u32) {
    (0..frames).for_each(|_| fight.advance().unwrap());
}

#[test]
fn agents_rank_as_their_trainers_do_and_the_best_beats_builtin() {
    let agents = Boxer::TRAINERS.map(|trainer| Boxer::agent(&learned(trainer, 15.0)));
    let skill = |boxer| {
        let tally = Pairing::new(boxer, 2).matches(20).unwrap();
        (tally.wins, tally.times(Verdict::Loss).map(|times| times.median))
    };
    let skills: Vec<_> = [Boxer::Null].into_iter().chain(agents).map(skill).collect();
    assert!(skills.is_sorted_by(|lesser, better| lesser < better) && skills[3].0 >= 14, "{skills:?}");
}

#[test]
fn a_seed_gives_one_recording_and_another_seed_another() {
    for boxer in [Boxer::Average, Boxer::agent(&learned(Boxer::Best, 2.0))] {
        let [first, again, other] = [1, 1, 2].map(|seed| recording(&Pairing::new(boxer.clone(), seed)));
        assert!(first == again && first != other);
        assert_eq!(first.lines().count(), 1 + 1800);
    }
}

#[test]
fn an_agent_with_no_knowledge_gets_no_help() {
    let [agent, null] = [Boxer::agent(&Knowledge::empty(&boxing::profile())), Boxer::Null];
    let bouts = |boxer| Pairing::new(boxer, 1).matches(2).unwrap().bouts;
    assert_eq!(bouts(agent), bouts(null));
}

#[test]
fn a_ban_holds_in_the_ring() {
    let knowledge = learned(Boxer::Best, 5.0);
    let banned = knowledge.apply(&Edit::Ban("tag = haymaker".into())).unwrap().knowledge;
    let haymakers = |knowledge| {
        let tally = Pairing::new(Boxer::agent(knowledge), 2).matches(3).unwrap();
        tally.bouts.iter().map(|bout| bout.totals[0].haymakers).sum::<i32>()
    };
    assert!(haymakers(&knowledge) > 0);
    assert_eq!(haymakers(&banned), 0);
}

#[test]
fn a_mimic_throws_what_its_opponent_throws_and_forgets_it_again() {
    let mimic = Boxer::adaptive(&Knowledge::empty(&boxing::profile()), Adaptation::mimic(Some(0.25)));
    let mut fight = Fight::new(&Boxer::Repeating(Action::LeftJabBody), &mimic, 1).unwrap();
    play(&mut fight, 600);
    let (punch, other) = (Action::LeftJabBody, Action::Rest);
    assert_eq!(fight.bout.fighter(Side::Red).action, punch);
    fight.steer(other);
    play(&mut fight, 1200);
    assert_eq!(fight.bout.fighter(Side::Red).action, other);
    assert_eq!(fight.driver(Side::Red).unwrap().knowledge().actions(), [other.name()]);
}

#[test]
fn reward_changes_weights_and_no_steps() {
    let knowledge = learned(Boxer::Average, 2.0);
    let mut fight =
        Fight::new(&Boxer::adaptive(&knowledge, Adaptation::rewarded()), &Boxer::Builtin, 2).unwrap();
    play(&mut fight, 3600);
    let rewarded = fight.driver(Side::Blue).unwrap().knowledge();
    assert_eq!(rewarded.len(), knowledge.len());
    assert!(rewarded.steps().any(|step| step.weight > 1.0) && rewarded.steps().any(|step| step.weight < 1.0));
}

#[test]
fn another_games_knowledge_is_refused_by_name() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("duel.ac");
    let profile = "name = 'duel'\n[recording]\naction = 'move'\n[[attribute]]\nname = 'pose'\n[[confidence]]\nabstraction = 0";
    Knowledge::empty(&Profile::parse(profile).unwrap()).save(&path).unwrap();
    let error = Boxer::open(&path).unwrap_err();
    assert_eq!(error.kind, ErrorKind::Mismatch);
    assert!(error.to_string().contains("duel.ac: its profile reads the column `move`"), "{error}");
}

#[test]
fn learning_a_recording_gives_the_same_bytes_as_learning_in_memory() {
    let (pairing, profile) = (Pairing::new(Boxer::Average, 1), boxing::profile());
    let log = Log::memory(pairing.recording_name(), recording(&pairing).into_bytes());
    let read = import::learn(&[log], &profile, Some(pairing.own.name()), &Progress::default()).unwrap();
    assert_eq!(read.knowledge.to_bytes(), pairing.learn(0.5, &profile).unwrap().to_bytes());
}

#[test]
fn an_agents_recording_replays_exactly() {
    // So little training leaves waits and unanswered requests to replay too.
    let (knowledge, mut bytes) = (learned(Boxer::Average, 1.0), Vec::new());
    Pairing::new(Boxer::agent(&knowledge), 2).record(3.0, &mut bytes).unwrap();
    let script =
        ac_core::import::Table::read(&Log::memory("agent.csv", bytes), &knowledge.profile().recording.form)
            .unwrap()
            .script(knowledge.profile())
            .unwrap();
    let replay = Replay::new(&Index::new(&knowledge), &script, false);
    let mut kinds = std::collections::BTreeSet::new();
    for (moment, decision) in script.moments.iter().zip(&replay.decisions) {
        if let Some(request) = &moment.request {
            assert_eq!(
                (&request.choice, request.level),
                (&decision.drawn, decision.level),
                "row {}",
                moment.row
            );
            kinds.insert((request.choice.is_some(), request.level.is_some()));
        }
    }
    assert!(kinds.len() == 3 && script.moments.last().unwrap().take > 0);
}
