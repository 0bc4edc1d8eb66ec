use std::{ffi::CString, sync::LazyLock};

use ac_core::{
    Agent, Answer, Columns, Difficulty, Index, Knowledge, Live, LiveSettings, Mode, Profile, Row, Verdict,
};
use ac_ffi::*;
use ac_samples::boxing::{self, Boxer, Fight, Pairing};

use crate::{counting::counts, support::*};

/// A buffer grows to the longest text or list that it has held, which the first frames settle.
const WARM_FRAMES: usize = 2000;

static BOXING: LazyLock<Knowledge> =
    LazyLock::new(|| Pairing::new(Boxer::TRAINERS[0].clone(), 1).learn(5.0, &boxing::profile()).unwrap());

/// Held controls with an axis and a change, a chained nearest level above one that adapts, a ban and a `repeats` filter.
static NEAREST: LazyLock<Knowledge> = LazyLock::new(|| {
    let profile =
        "recording = { action = 'action', every_frame = true, take = 'bout', parameters = 'self_x' }
        axis = [{ name = 'pace', from = 'self_speed_forward', cuts = [-20, 20] }]
        attribute = [
            { name = 'distance', bins = 128, range = [40, 400] },
            { name = 'closing', from = 'distance', change = 4, bins = 32, range = [-32, 32] },
            { name = 'opp_animation' },
        ]
        play = { patience = 8 }
        confidence = [
            { nearest = 4, chain = true, within = 5, costs = { distance = 2 } },
            { nearest = 32, adapt = 1, costs = { distance = 2, closing = 3, opp_animation = 30 } },
        ]
        filter = [
            { verdict = 'reject', when = 'opp_animation = walk and now.opp_animation = stand' },
            { verdict = 'weak', repeats = 4 },
        ]
        [[character]]
        name = 'boss'
        blend.weak = 1
        lean = [{ to = 'action = idle and now.closing < 0 or duration > 1', by = 0.5 }]
        phase = [{ when = 'opp_animation = walk', reaction = 20 }]";
    let learned = Pairing::new(Boxer::TRAINERS[0].clone(), 1).learn(5.0, &Profile::parse(profile).unwrap());
    learned.unwrap().fitted(&ac_core::Progress::default()).unwrap()
});

/// Rows of a fight that was not learned.
fn unseen_rows() -> Vec<Row> {
    let mut fight = Fight::new(&Boxer::TRAINERS[1], &Boxer::TRAINERS[2], 2).unwrap();
    let frame = |_| {
        fight.advance().unwrap();
        fight.row().clone()
    };
    (0..WARM_FRAMES + 10_000).map(frame).collect()
}

fn allocations_in(work: impl FnOnce()) -> u64 {
    let before = counts().allocations;
    work();
    counts().allocations - before
}

#[test]
fn the_allocator_counts() {
    assert_eq!(allocations_in(|| drop(std::hint::black_box(Box::new(1)))), 1);
}

#[test]
fn a_float_is_set_as_it_prints_with_no_allocation() {
    let mut row = Row::new(&Columns::new(["x"]));
    // A prime stride meets every exponent, with both signs.
    for number in (0..=u32::MAX).step_by(65_521).map(f32::from_bits).filter(|number| number.is_finite()) {
        assert_eq!(allocations_in(|| row.set_f32(0, number)), 0);
        assert_eq!(row.number(0), number.to_string().parse().ok());
    }
    for (number, name) in [(0.7, "0.7"), (f32::NAN, "missing"), (f32::NEG_INFINITY, "-inf")] {
        row.set_f32(0, number);
        assert_eq!(row.name(0), name);
    }
}

#[test]
fn deciding_allocates_nothing_from_the_first_call() {
    let (indexes, rows) = ([&BOXING, &NEAREST].map(|knowledge| Index::new(knowledge)), unseen_rows());
    for (index, mode) in indexes.iter().flat_map(|index| [(index, Mode::Draw), (index, Mode::Heaviest)]) {
        let (mut agent, mut acts) = (Agent::new(index, &boxing::columns(), 1).unwrap(), 0);
        agent.set_mode(mode);
        agent.set_difficulty((mode == Mode::Draw).then(|| Difficulty::new(9, 0.3).unwrap()));
        let allocations = allocations_in(|| {
            for row in &rows {
                acts += usize::from(matches!(agent.decide(index, row).unwrap(), Answer::Act { .. }));
                std::hint::black_box(agent.parameter("Pace"));
                agent.report(index, row).unwrap();
            }
        });
        assert_eq!(allocations, 0, "{mode:?} with {index:?}");
        assert!(acts > rows.len() / 4);
    }
}

#[test]
fn changing_character_and_phase_allocates_nothing() {
    let (index, rows) = (Index::new(&NEAREST), unseen_rows());
    let (mut agent, mut in_phase) = (Agent::new(&index, &boxing::columns(), 1).unwrap(), 0);
    let allocations = allocations_in(|| {
        for (frame, row) in rows[..3000].iter().enumerate() {
            agent.set_character((frame % 500 > 100).then_some("boss")).unwrap();
            agent.decide(&index, row).unwrap();
            agent.report(&index, row).unwrap();
            in_phase += usize::from(agent.phase().is_some());
        }
    });
    assert!(allocations == 0 && in_phase > 0, "{allocations} allocations, {in_phase} in the phase");
}

#[test]
fn legal_actions_and_filters_in_code_allocate_nothing() {
    for knowledge in [&BOXING, &NEAREST] {
        play_with_rules(knowledge);
    }
}

fn play_with_rules(knowledge: &Knowledge) {
    let (index, rows, legal) = (Index::new(knowledge), unseen_rows(), knowledge.actions());
    let mut agent = Agent::new(&index, &boxing::columns(), 1).unwrap();
    agent.add_filter("long", Verdict::Weak, |_, step| step.duration > 10).unwrap();
    let mut play = |rows: &[Row]| {
        for (frame, row) in rows.iter().enumerate() {
            agent.set_legal(&legal[frame % legal.len()..]);
            agent.decide(&index, row).unwrap();
            agent.report(&index, row).unwrap();
        }
    };
    play(&rows[..WARM_FRAMES]);
    assert_eq!(allocations_in(|| play(&rows[WARM_FRAMES..])), 0);
}

#[test]
fn deciding_through_the_c_interface_allocates_nothing() {
    let cells =
        |row: &Row| (0..row.columns().len()).map(|at| row.text(at).map(c).ok_or(row.number(at))).collect();
    let rows: Vec<Vec<Result<CString, Option<f64>>>> = unseen_rows().iter().map(cells).collect();
    let (fixed, mut row) = (from_bytes(&BOXING.to_bytes()), new_row(boxing::columns().names()));
    let live = made(|out| ac_live_new(Some(&fixed), Some(&row), Some(&AcLiveSettings::default()), out));
    let names: Vec<CString> = BOXING.actions().into_iter().map(c).collect();
    let legal: Vec<AcText> = names.iter().map(|name| name.as_c_str().into()).collect();
    for knowledge in [&*fixed, &*live] {
        let mut agent = made(|out| ac_agent_new(Some(knowledge), Some(&row), 1, out));
        let mut play = |rows: &[Vec<Result<CString, Option<f64>>>]| {
            for cells in rows {
                for (column, cell) in cells.iter().enumerate() {
                    ok(match cell {
                        Ok(text) => ac_row_set_text(Some(&mut row), column, text.as_c_str().into()),
                        Err(number) => ac_row_set_number(Some(&mut row), column, number.unwrap_or(f64::NAN)),
                    });
                }
                ok(set_legal(&mut agent, &legal[1..]));
                value(|out| ac_agent_decide(Some(&mut agent), Some(knowledge), Some(&row), out));
                ok(ac_agent_report(Some(&mut agent), Some(knowledge), Some(&row)));
            }
        };
        play(&rows);
        assert_eq!(allocations_in(|| play(&rows)), 0);
    }
}

/// Situations keep changing, so that memory stays flat only if forgotten nodes are given up too.
#[test]
fn a_million_observed_steps_with_forgetting_leave_memory_flat() {
    let cuts: Vec<u32> = (1..1000).collect();
    let fine = |name: &str| format!("[[attribute]]\nname = '{name}'\ncuts = {cuts:?}\n");
    let profile = Profile::parse(&[DUEL, &fine("self_x"), &fine("opp_x")].concat()).unwrap();
    let (mut row, mut settings) = (Row::new(&Columns::new(COLUMNS)), LiveSettings::default());
    settings.window = Some(2000.0);
    let start = counts().bytes_held;
    let mut live = Live::new(&Knowledge::empty(&profile), row.columns(), settings).unwrap();
    let mut agent = Agent::new(live.index(), row.columns(), 1).unwrap();
    let (mut dice, mut peaks) = (1_u32, [0; 10]);
    for step in 0..1_000_000 {
        dice = dice.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        row.set_number(0, (step / 300) as f64);
        row.set_number(1, (step / 1000) as f64);
        row.set_number(2, f64::from(dice >> 22));
        row.set_text(3, ["stand", "lean", "punch"][(dice >> 8) as usize % 3]);
        row.set_text(5, ["jab", "back", "hook"][step % 3]);
        live.observe(&row).unwrap();
        if step % 16 == 0 {
            agent.decide(live.index(), &row).unwrap();
            agent.report(live.index(), &row).unwrap();
            live.reward(&agent, 1.0);
        }
        peaks[step / 100_000] = peaks[step / 100_000].max(counts().bytes_held - start);
    }
    assert_eq!(live.live_steps(), 2000);
    assert!(peaks[9] <= peaks[1] + peaks[1] / 10, "the most bytes held in each tenth: {peaks:?}");
}
