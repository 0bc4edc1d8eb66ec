//! What a game and a tool do with the library, through the release's paths and signatures.

use std::path::Path;

use ac_core::{
    Agent, Answer, Columns, Edit, ErrorKind, Fate, Form, Graph, Index, Knowledge, Learner, Live,
    LiveSettings, Mode, Profile, Progress, Recorder, Replay, Result, Reward, Rewarding, Row, ScriptBuilder,
    Selector, Snapshot, Undo, Verdict, blind, check, compare, diagnosis, diff, draft, explore, export, files,
    import::{self, Log, Reader, Table},
    limits, picture, stage, tune, tuning, why,
};

const PROFILE: &str = "recording = { action = 'move', rows = 'decisions' }
    attribute = [{ name = 'distance', cuts = [20, 60], labels = ['close', 'medium', 'far'], near = 1 }]
    confidence = [{ abstraction = 0 }, { abstraction = 0, dynamic = true }]";
const PLAY: [(f64, &str); 3] = [(90.0, "forward"), (40.0, "jab"), (10.0, "taunt")];

#[test]
fn a_game_learns_decides_records_and_saves() -> Result<()> {
    let profile = Profile::parse(PROFILE)?;
    let mut row = Row::new(&Columns::new(["distance", "move"]));
    let mut learner = Learner::new(&profile, row.columns(), "sparring", Some("script"))?;
    let mut live = Live::new(&Knowledge::empty(&profile), row.columns(), LiveSettings::default())?;
    let mut script = ScriptBuilder::new(&profile, row.columns())?;
    script.reward(&[Reward::Column("distance".into())])?;
    for (distance, action) in PLAY {
        row.set_number(0, distance);
        row.set_text(1, action);
        learner.push(&row)?;
        live.observe(&row)?;
        script.push(&row)?;
    }
    live.end_take();
    let learned = learner.finish()?.knowledge;
    let step = learned.steps().next().unwrap();
    assert_eq!(
        (step.action(), step.situation().value(0), step.duration(), step.weight()),
        ("forward", "far", 1, 1.0)
    );
    assert_eq!(
        (step.trainer(), step.recording(), step.row(), step.origin().rows),
        ("script", "sparring", 0, 3)
    );
    assert_eq!(ac_core::reinforce(&learned, &[script.finish()], &Rewarding::default())?.changed, 3);
    assert_eq!(live.edit(&Edit::Ban("action = jab".into()))?.selected, 1);

    let applied = learned.apply(&Edit::Remove("action = taunt".into()))?;
    let warnings: Vec<String> = applied.warnings;
    assert!(warnings.is_empty());
    assert_eq!(Undo::between(&learned, &applied.knowledge).revert(&applied.knowledge), learned);
    let merged = Knowledge::merge(&[learned, applied.knowledge], None)?;
    let _: Vec<String> = merged.warnings;
    let index = Index::new(&Knowledge::from_bytes(&merged.knowledge.to_bytes())?);

    let mut agent = Agent::new(&index, row.columns(), 7)?;
    agent.set_mode(Mode::Draw);
    agent.set_legal(["jab", "forward"]);
    agent.add_filter("long", Verdict::Weak, |_, step| step.duration() > 9)?;
    agent.restore(&Snapshot::from_bytes(&agent.snapshot().to_bytes())?)?;
    assert_eq!(agent.trace(&index, &row)?.winning().unwrap().candidates[0].fate, Fate::Kept);
    let Answer::Act { action, level, .. } = agent.decide(&index, &row)? else { panic!("no answer") };
    assert_eq!((action, level.get()), ("jab", 2));
    row.set_text(1, action);
    agent.report(&index, &row)?;
    let mut recorder = Recorder::new(Vec::new(), row.columns())?;
    recorder.write_marked(&row, &agent)?;
    assert!(recorder.finish()?.starts_with(b"distance,move,ac_choice,ac_level,ac_seed"));
    assert_eq!(Selector::parse("distnace = far", &profile).unwrap_err().kind(), ErrorKind::Selector);
    Ok(())
}

#[test]
fn a_tool_reads_follows_explains_and_draws() -> Result<()> {
    let (profile, progress) = (Profile::parse(PROFILE)?, Progress::default());
    let logs = [Log::memory("monday.csv", *b"distance,move\n90,forward\n40,jab\n10,taunt\n")];
    assert_eq!(Table::read(&logs[0], &Form::default())?.number(1, 0), Some(40.0));
    let mut reader = Reader::open(&logs[0], &profile.recording().form)?;
    assert_eq!(reader.next_row()?.unwrap().cell(1).text(), Some("forward"));
    let learning = import::learn(&logs, &profile, Some("script"), &progress)?;
    assert_eq!((learning.total().used, learning.files[0].steps), (3, 3));
    let (script, warnings): (_, Vec<String>) = import::script(&logs[0], &profile)?;
    let others: [&[String]; 3] = [reader.warnings(), &learning.warnings, &warnings];
    assert!(others.concat().is_empty());
    let knowledge = tuning::relearn(&learning.knowledge, &logs, &profile, &progress)?;

    let replay = Replay::new(&Index::new(&knowledge), &script, true);
    let odds: &Vec<(String, f64)> = &replay.decisions()[1].odds;
    assert_eq!((why::odds_text(odds), replay.score().agreement()), ("jab".to_owned(), 1.0));
    assert_eq!(why::Explanation::of(&replay, 1).why_not(&replay, "jab").reason, why::Reason::Chosen);
    let diagnosis = diagnosis::Diagnosis::of(&knowledge, &[&replay], &diagnosis::Options::default());
    assert!(diagnosis.to_string().starts_with(&diagnosis.summary()));
    let curve = diagnosis::learning_curve(&knowledge, &[&script], true, &progress)?;
    assert!(curve.to_string().contains(&curve.advice));
    assert!(diff::Difference::between(&knowledge, &learning.knowledge).is_empty());
    assert_eq!(diff::changed_decisions(&replay, &replay), Some(Vec::new()));
    let styles = vec![("monday".to_owned(), compare::Style::of(&script))];
    compare::Comparison::new(styles).write_map(&mut Vec::new()).unwrap();

    let graph = Graph::at_level(&knowledge, 0)?;
    let mut dot = Vec::new();
    export::Format::of_path("graph.dot")?.write(&graph, &picture::Part::whole(&graph), &mut dot).unwrap();
    assert!(String::from_utf8_lossy(&dot).contains("digraph"));
    let edits = explore::Selection::of([explore::Pick::search(&knowledge, "action = jab")?]).remove();
    let mut history = explore::History::new(knowledge.clone());
    assert!(history.push(explore::Change::of_edits(&knowledge, "remove", edits, &progress)?));
    assert_eq!(history.knowledge().len(), 2);
    assert!(stage::Stage::of(&profile).is_ok());

    let _: fn(&[Log], &draft::Settings, &Progress) -> Result<draft::Draft> = draft::draft;
    let _: fn(&[Log], &Profile, &tune::Settings, &Progress) -> Result<tune::Tuned> = tune::tune;
    let _: fn(&check::Expectations, &Knowledge, &Progress) -> Result<Vec<check::Finding>> =
        check::Expectations::run;
    let _: fn(&Path, &check::Bookmark) -> Result<()> = check::append_bookmark;
    let _: fn(usize) -> Vec<blind::Clip> = |rows| blind::draw_clips(&[rows], 10, 1, 7);
    let _: (usize, u32) = (limits::STEPS, ac_core::FORMAT_VERSION);
    assert_eq!(files::read_text("no such file").unwrap_err().kind(), ErrorKind::Io);
    Ok(())
}
