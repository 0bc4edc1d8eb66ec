//! What must not take longer with more steps: a decision among tied ones, and observing a trainer's first step.
//! Also what many edits cost at a nearest level.

use ac_core::{
    Agent, Columns, Edit, Index, Knowledge, Learner, Live, LiveSettings, Mode, Profile, Replay, Row,
    ScriptBuilder,
};
use anyhow::Result;

use crate::common::{Pass, race, timed};

const TIED: [usize; 2] = [1_000, 100_000];
const STORED: [usize; 2] = [5_400, 540_000];
const EDITS: usize = 300;
const CALLS: usize = 1_000;
/// How many trainers are stored, and how many new ones then come.
const TRAINERS: usize = 20;

const EXACT: &str = "confidence = [{ abstraction = 1 }]";
const NEAREST: &str = "confidence = [{ nearest = 32, costs = { x = 10 } }]";
const BOTH: &str = "confidence = [{ abstraction = 1 }, { nearest = 32, costs = { x = 10, y = 1 } }]";
const AXIS: &str = "axis = [{ name = 'steer', cuts = [0] }]";
const REPEATS: &str = "filter = [{ verdict = 'weak', repeats = 4 }]";

/// What is timed.
#[derive(Clone, Copy)]
enum Call {
    Decide(Mode),
    /// Of a row on which the agent was not asked, so that it must find the step itself.
    Report,
    Replay,
}

/// Idle frames, which agree in `x`. Their `steer` values differ within one bin.
#[derive(Clone, Copy)]
enum Frames {
    Identical,
    /// The later half is heavier.
    Uneven,
    /// They differ in `y`, which the level does not look at, and the later half is heavier.
    Varied,
}

fn profile(settings: &str) -> Result<Profile> {
    Ok(Profile::parse(&format!(
        "recording = {{ action = 'move', trainer = 'who', every_frame = true }}
        attribute = [{{ name = 'x', bins = 100, range = [0, 100] }}, {{ name = 'y', bins = 1000, range = [0, 1000] }}]
        abstraction = [{{ attributes = ['x'] }}]
        {settings}"
    ))?)
}

fn row(columns: &Columns, trainer: &str, frame: usize, [x, y]: [usize; 2]) -> Row {
    let mut row = Row::new(columns);
    row.set_text(0, trainer);
    row.set_text(1, "idle");
    row.set_number(2, x as f64);
    row.set_number(3, y as f64);
    row.set_number(4, (frame % 97) as f64 / 100.0);
    row
}

fn columns() -> Columns {
    Columns::new(["who", "move", "x", "y", "steer"])
}

fn learn(profile: &Profile, columns: &Columns, rows: impl Iterator<Item = Row>) -> Result<Knowledge> {
    let mut learner = Learner::new(profile, columns, "stored", None)?;
    for row in rows {
        learner.push(&row)?;
    }
    Ok(learner.finish()?.knowledge)
}

/// A pass of [`CALLS`] calls, or of one replay of as many moments.
fn among_tied(settings: &str, frames: Frames, call: Call, steps: usize) -> Result<Pass<'static>> {
    let (profile, columns) = (profile(settings)?, columns());
    let y = |frame: usize| if let Frames::Varied = frames { frame * 1000 / steps } else { 0 };
    let rows = (0..steps).map(|frame| row(&columns, "ann", frame, [0, y(frame)]));
    let mut knowledge = learn(&profile, &columns, rows)?;
    if !matches!(frames, Frames::Identical) {
        let heavier = Edit::Reweight { selector: format!("row >= {}", steps / 2), by: 2.0 };
        knowledge = knowledge.apply(&heavier)?.knowledge;
    }
    let (index, row) = (Index::new(&knowledge), row(&columns, "bob", 0, [0, 0]));
    let mut script = ScriptBuilder::new(&profile, &columns)?;
    (0..CALLS).try_for_each(|_| script.push(&row))?;
    let script = script.finish();
    Ok(Box::new(move |times| {
        let mut agent = Agent::new(&index, &columns, 1)?;
        match call {
            Call::Decide(mode) => {
                agent.set_mode(mode);
                for _ in 0..CALLS {
                    timed(times, || agent.decide(&index, &row))?;
                }
            }
            Call::Report => (0..CALLS).try_for_each(|_| timed(times, || agent.report(&index, &row)))?,
            Call::Replay => {
                timed(times, || Replay::new(&index, &script, false));
                times[0] /= CALLS as u32;
            }
        }
        Ok(())
    }))
}

/// A pass over trainers with these names, each observed for two rows. The second ends their first step, and is timed.
fn first_steps(knowledge: &Knowledge, names: Vec<String>) -> Pass<'_> {
    Box::new(move |times| {
        let columns = columns();
        let mut live = Live::new(knowledge, &columns, LiveSettings::default())?;
        for (number, name) in names.iter().enumerate() {
            live.observe(&row(&columns, name, 0, [0, number]))?;
            let second = row(&columns, name, 1, [1, number]);
            timed(times, || live.observe(&second))?;
            live.end_take();
        }
        Ok(())
    })
}

fn print_row(name: &str, passes: [Pass; 2]) -> Result<()> {
    let [small, large] = race(passes)?.map(|timing| timing.mean);
    println!("| {name} | {small:.0} | {large:.0} | {:.1} |", large / small);
    Ok(())
}

pub(crate) fn run() -> Result<()> {
    print_ties()?;
    print_first_steps()?;
    print_edits()
}

fn print_ties() -> Result<()> {
    let (draw, heaviest) = (Call::Decide(Mode::Draw), Call::Decide(Mode::Heaviest));
    println!("| Call, ns | {} tied steps | {} | Ratio |\n|---|--:|--:|--:|", TIED[0], TIED[1]);
    for (name, settings, frames, call) in [
        ("nearest level", [NEAREST, "", ""], Frames::Identical, draw),
        ("nearest level, an axis", [NEAREST, AXIS, ""], Frames::Identical, draw),
        ("nearest level, an axis, `repeats`, varied", [NEAREST, AXIS, REPEATS], Frames::Varied, draw),
        ("nearest level, heaviest mode, uneven", [NEAREST, "", ""], Frames::Uneven, heaviest),
        ("exact level, `repeats`", [EXACT, REPEATS, ""], Frames::Identical, draw),
        ("exact level, `repeats`, heaviest mode, varied", [EXACT, REPEATS, ""], Frames::Varied, heaviest),
        ("exact level, `repeats`, `report`", [EXACT, REPEATS, ""], Frames::Identical, Call::Report),
        ("nearest level, `repeats`, `report`, varied", [NEAREST, REPEATS, ""], Frames::Varied, Call::Report),
        (
            "exact level, `repeats`, a replay's moment, uneven",
            [EXACT, REPEATS, ""],
            Frames::Uneven,
            Call::Replay,
        ),
    ] {
        let [small, large] = TIED.map(|steps| among_tied(&settings.join("\n"), frames, call, steps));
        print_row(name, [small?, large?])?;
    }
    Ok(())
}

fn print_first_steps() -> Result<()> {
    let (profile, columns) = (profile(BOTH)?, columns());
    let [small, large] = STORED.map(|steps| {
        // Half of the frames are idle at the place where the observed steps begin.
        let place = |frame: usize| [frame % 2 * (frame / 2 % 100), frame / 200 % 1000];
        let trainer = |frame| format!("player {:02}", frame * TRAINERS / steps);
        learn(&profile, &columns, (0..steps).map(|frame| row(&columns, &trainer(frame), frame, place(frame))))
    });
    let stored = [small?, large?];
    println!("\n| First step, ns | {} stored steps | {} | Ratio |\n|---|--:|--:|--:|", STORED[0], STORED[1]);
    let players =
        |numbers: std::ops::Range<usize>| Vec::from_iter(numbers.map(|it| format!("player {it:02}")));
    for (name, names) in [
        ("the very first", players(0..1)),
        ("of each known trainer", players(0..TRAINERS)),
        ("of each new trainer", players(TRAINERS..2 * TRAINERS)),
    ] {
        print_row(name, stored.each_ref().map(|knowledge| first_steps(knowledge, names.clone())))?;
    }
    Ok(())
}

/// Each edit bans, removes or reweights one of five actions in a box. Together the boxes cover most situations.
fn print_edits() -> Result<()> {
    let (profile, columns) =
        (profile("confidence = [{ nearest = 32, costs = { x = 10, y = 1 } }]")?, columns());
    let frame = |frame: usize| {
        let mut row = row(&columns, "ann", frame, [frame * 37 % 100, frame * 101 % 997]);
        row.set_text(1, &format!("move{}", frame / 7 % 5));
        row
    };
    let plain = learn(&profile, &columns, (0..50_000).map(frame))?;
    let edits = Vec::from_iter((0..EDITS).map(|number| {
        let (x, y, action) = (number % 10 * 9 + 1, number / 10 * 33 + 1, number % 7 % 5);
        let selector =
            format!("x >= {x} and x < {} and y >= {y} and y < {} and action = move{action}", x + 9, y + 33);
        match number % 3 {
            0 => Edit::Ban(selector),
            1 => Edit::Remove(selector),
            _ => Edit::Reweight { selector, by: 0.5 },
        }
    }));
    let edited = edits
        .iter()
        .try_fold(plain.clone(), |knowledge, edit| knowledge.apply(edit).map(|it| it.knowledge))?;
    let (both, rows) = ([plain, edited], Vec::from_iter((50_000..50_000 + CALLS).map(frame)));
    println!("\n| 50,000 steps, ns | No edits | {EDITS} | Ratio |\n|---|--:|--:|--:|");
    let decide = |knowledge| -> Pass {
        let (index, rows, columns) = (Index::new(knowledge), &rows, &columns);
        Box::new(move |times| {
            let mut agent = Agent::new(&index, columns, 1)?;
            Ok(rows.iter().try_for_each(|row| timed(times, || agent.decide(&index, row)).map(drop))?)
        })
    };
    print_row("a decision", both.each_ref().map(decide))?;
    let index = |knowledge| -> Pass {
        Box::new(move |times| {
            timed(times, || Index::new(knowledge));
            Ok(())
        })
    };
    print_row("indexing", both.each_ref().map(index))
}
