//! A cast in one file: blends, leanings, difficulty and phases.

use ac_core::{
    Agent, Character, Difficulty, Edit, Index, Knowledge, Lean, Phase, Profile, Progress, Recorder, Replay,
    Snapshot, Style,
    import::{Log, Table},
    retrain,
};

use super::{act, rows, try_learn};

const GAME: &str = "recording = { action = 'a', rows = 'decisions', trainer = 'who' }
    attribute = [{ name = 'x' }, { name = 'health', cuts = [50], labels = ['low', 'high'] }]
    tags.punch = ['jab', 'hook']
    abstraction = [{ attributes = ['x'] }]\n";
const EXACT: &str = "confidence = [{ abstraction = 1 }]\n";
const NEAREST: &str = "confidence = [{ nearest = 1, costs.x = 1 }]\n";
const CAST: &str = "
# The last opponent.
[[character]]
name = 'boss, hard'
blend = { cautious = 1 }  # at first
[[character.phase]]
name = 'hurt'
when = 'now.health = low'
blend = { brawler = 1 }
reaction = 1
[[character.phase]]
when = 'health = low or x = 2'
lean = [{ to = 'action = back', by = 0 }]

[[character]]
name = 'puncher'
lean = [{ to = 'tag = punch', by = 3 }, { to = 'action = jab and now.health = low', by = 2 }]
";
const LOG: &str = "who,x,health,a
    cautious,1,90,block\ncautious,2,90,back\ncautious,2,90,block\nbrawler,1,90,jab\nbrawler,2,90,hook";

fn cast(level: &str, cast: &str) -> Knowledge {
    try_learn(&format!("{GAME}{level}{cast}"), LOG, None).unwrap().knowledge
}

fn playing(index: &Index, name: &str) -> Agent {
    let mut agent = Agent::new(index, rows(LOG)[0].columns(), 5).unwrap();
    agent.set_character(Some(name)).unwrap();
    agent
}

fn at(x: u32, health: u32) -> ac_core::Row {
    rows(&format!("who,x,health,a\n,{x},{health},jab")).remove(0)
}

fn names(knowledge: &Knowledge) -> Vec<&str> {
    knowledge.profile().characters.iter().map(|character| character.name.as_str()).collect()
}

#[test]
fn the_first_phase_that_holds_overrides_its_character() {
    for level in [EXACT, NEAREST] {
        let index = Index::new(&cast(level, CAST));
        let mut boss = playing(&index, "boss, hard");
        for (row, action, phase) in [
            (at(1, 90), "block", None),
            (at(1, 10), "jab", Some("hurt")),
            (at(2, 10), "hook", Some("hurt")),
            (at(2, 90), "block", Some("health = low or x = 2")),
        ] {
            assert!((0..40).all(|_| act(&mut boss, &index, &row) == action), "{level}");
            assert_eq!(boss.phase().map(Phase::label), phase);
        }
        assert!(boss.explain(&index, &at(1, 10)).unwrap().contains("“boss, hard”, in the phase “hurt”"));
    }
}

#[test]
fn leanings_multiply_votes() {
    for level in [EXACT, NEAREST] {
        let index = Index::new(&cast(level, CAST));
        let jab = |row| playing(&index, "puncher").trace(&index, &row).unwrap().levels[0].odds[1].1;
        assert!((jab(at(1, 90)) - 3.0 / 4.0).abs() < 1e-5 && (jab(at(1, 10)) - 6.0 / 7.0).abs() < 1e-5);
        let mut agent = playing(&index, "puncher");
        let jabs = (0..2000).filter(|_| act(&mut agent, &index, &at(1, 90)) == "jab").count();
        assert!(jabs.abs_diff(1500) < 80, "{jabs}");
    }
}

#[test]
fn an_agent_with_no_character_draws_as_if_there_were_no_cast() {
    let answers = |knowledge: Knowledge| {
        let index = Index::new(&knowledge);
        let mut agent = Agent::new(&index, rows(LOG)[0].columns(), 5).unwrap();
        Vec::from_iter((0..200).map(|turn| act(&mut agent, &index, &at(1 + turn % 2, 10))))
    };
    for level in [EXACT, NEAREST] {
        assert_eq!(answers(cast(level, CAST)), answers(cast(level, "")));
    }
}

#[test]
fn the_choice_is_checked_and_outlasts_snapshots_reloads_and_shipping() {
    let knowledge = cast(EXACT, CAST);
    let index = Index::new(&knowledge);
    let mut boss = playing(&index, "boss, hard");
    let error = boss.set_character(Some("punchr")).unwrap_err().to_string();
    assert!(error.contains("did you mean `puncher`"), "{error}");
    act(&mut boss, &index, &at(1, 10));
    let mut other = playing(&index, "puncher");
    other.restore(&Snapshot::from_bytes(&boss.snapshot().to_bytes()).unwrap()).unwrap();
    assert_eq!(
        (other.character(), other.phase(), other.difficulty().reaction()),
        (boss.character(), boss.phase(), 1)
    );
    other.set_difficulty(Some(Difficulty::default()));
    assert_eq!(other.difficulty().reaction(), 0);

    let mut reversed = knowledge.profile().characters.clone();
    reversed.reverse();
    let reloaded =
        Index::new(&knowledge.with_profile(knowledge.profile().with_cast(&reversed).unwrap()).unwrap());
    assert!((0..20).all(|_| act(&mut boss, &reloaded, &at(1, 90)) == "block"));

    let shipped = knowledge.with_default_character("boss, hard").unwrap().shipped().unwrap();
    let shipped = Index::new(&Knowledge::from_bytes(&shipped.to_bytes()).unwrap());
    let mut agent = playing(&shipped, "puncher");
    agent.set_character(None).unwrap();
    assert!((0..20).all(|_| act(&mut agent, &shipped, &at(1, 90)) == "block"));
}

#[test]
fn a_recording_replays_as_the_characters_and_phases_that_played_it() {
    let knowledge = cast(NEAREST, CAST);
    let index = Index::new(&knowledge);
    let (mut agent, mut phases) = (playing(&index, "boss, hard"), Vec::new());
    let mut recorder = Recorder::new(Vec::new(), rows(LOG)[0].columns()).unwrap();
    for turn in 0..120 {
        let mut row = at(1 + turn % 2, if turn % 10 < 5 { 90 } else { 10 });
        let action = act(&mut agent, &index, &row);
        row.set_text(3, &action);
        phases.push(agent.phase().map(|phase| phase.label().to_owned()));
        agent.set_character(Some(if turn < 60 { "boss, hard" } else { "puncher" })).unwrap();
        agent.report(&index, &row).unwrap();
        recorder.write_marked(&row, &agent).unwrap();
    }
    let log = Log::memory("bout.csv", recorder.finish().unwrap());
    let script =
        Table::read(&log, &knowledge.profile().recording.form).unwrap().script(knowledge.profile()).unwrap();
    let replay = Replay::new(&index, &script, false);
    for ((decision, moment), phase) in replay.decisions.iter().zip(&*script.moments).zip(phases) {
        let role = decision.role.unwrap();
        let replayed = role.phase.map(|at| knowledge.profile().characters[role.character].phases[at].label());
        assert_eq!((&decision.drawn, replayed), (&moment.action, phase.as_deref()), "row {}", moment.row);
    }
    let only = Replay::new(&Index::new(&knowledge.as_character("puncher").unwrap()), &script, false);
    assert!(only.decisions.iter().all(|decision| decision.role.is_some_and(|role| role.phase.is_none())));
}

#[test]
fn characters_survive_relearning_merging_and_renaming() {
    let knowledge = cast(EXACT, CAST);
    let relearn = |text: String| {
        retrain::relearn(&knowledge, &[], &Profile::parse(&text).unwrap(), &Progress::default()).unwrap()
    };
    let finer = relearn(GAME.replace("[50], labels = ['low', 'high']", "[25, 50]") + NEAREST);
    assert_eq!(finer.knowledge.profile().characters[0].phases[0].when, r#"now.health = "<25",25..50"#);
    let blind =
        relearn(GAME.replace(", { name = 'health', cuts = [50], labels = ['low', 'high'] }", "") + EXACT);
    assert!(blind.knowledge.profile().characters[0].phases.is_empty());
    assert!(
        blind.warnings[0].contains("`boss, hard` does without `now.health = low`"),
        "{:?}",
        blind.warnings
    );
    let own = relearn(format!("{GAME}{EXACT}character = []"));
    assert!(names(&own.knowledge).is_empty() && own.warnings[0].contains("`puncher`"));

    let other = cast(NEAREST, "character = [{ name = 'puncher', mistakes = 0.5 }, { name = 'dummy' }]");
    let merged = Knowledge::merge(&[knowledge.clone(), other.clone()], Some(0)).unwrap().knowledge;
    assert_eq!(names(&merged), ["boss, hard", "puncher", "puncher 2", "dummy"]);
    assert_eq!(
        names(&Knowledge::merge(&[merged.clone(), other], Some(0)).unwrap().knowledge),
        names(&merged)
    );

    let renamed =
        knowledge.apply(&Edit::RenameTrainer { from: "brawler".into(), to: "bo".into() }).unwrap().knowledge;
    assert!(renamed.profile().characters[0].phases[0].style.blend.contains_key("bo"));
    let dropped = knowledge.apply(&Edit::DropTrainer("brawler".into())).unwrap().knowledge;
    assert!(dropped.misspellings().iter().any(|warning| warning.contains("there is no trainer `brawler`")));
}

#[test]
fn a_save_that_would_lose_characters_keeps_a_copy() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("cast.ac");
    cast(EXACT, CAST).save(&path).unwrap();
    assert!(cast(EXACT, "").save(&path).unwrap().unwrap().to_string().contains("characters"));
}

#[test]
fn a_cast_is_written_into_either_spelling_and_comments_stay() {
    let phase = Phase {
        when: "x = 1".into(),
        style: Style { reaction: Some(3), ..Style::default() },
        ..Phase::default()
    };
    let style = Style { lean: Some(vec![Lean { to: "tag = punch".into(), by: 1.5 }]), ..Style::default() };
    let added = Character { name: "new \"one\"".into(), style, phases: vec![phase.clone()] };
    for text in [CAST, "character = [{ name = 'a' }, { name = 'b' }]"] {
        let profile = Profile::parse(&format!("{GAME}{text}\n[stage]\nrate = 2")).unwrap();
        let profile = profile.with_default_character(Some(&profile.characters[0].name)).unwrap();
        let mut cast = profile.characters.clone();
        cast[0].name = "chief".into();
        cast[0].phases.push(phase.clone());
        cast.push(added.clone());
        let changed = profile.with_cast(&cast).unwrap();
        assert_eq!((&changed.characters, changed.default_character), (&cast, Some(0)), "{}", changed.text);
        assert_eq!(changed.text.matches('#').count(), text.matches('#').count());
        let fewer = changed.with_cast(&cast[1..]).unwrap();
        assert_eq!((&fewer.characters[..], fewer.default_character), (&cast[1..], None));
    }
}

#[test]
fn faults_in_a_cast_are_named_with_their_lines() {
    for (text, expected) in [
        ("character = [{ name = 'a' }, { name = 'a' }]", "two characters are called `a`"),
        ("character = [{ name = ' ' }]", "needs a name"),
        ("character = [{ name = 'a', blend = { x = 0 } }]", "a share above 0"),
        ("character = [{ name = 'a', mistakes = 2 }]", "from 0 to 1"),
        ("character = [{ name = 'a', lean = [{ to = 'tag = kick', by = 2 }] }]", "no tag `kick`"),
        ("character = [{ name = 'a', lean = [{ to = 'x = 1', by = -1 }] }]", "`by` must be from 0 to 1000"),
        ("character = [{ name = 'a', phase = [{ when = 'action = jab' }] }]", "only attributes"),
        ("play.character = 'a'", "there is no character `a`"),
    ] {
        let error = Profile::parse(&format!("{GAME}{text}")).unwrap_err().to_string();
        assert!(error.starts_with("line 5") && error.contains(expected), "{error}");
    }
}
