//! How fast a nearest level decides, beside a vectorised scan and the `kiddo` k-d tree.
//!
//! `cargo bench -p ac-samples --bench nearest`. With `AC_REAL_PLAY` set, it includes the Melee games.
//! Ours is a whole decision, from raw values to the answer. The rivals are handed situations and only find the steps.

mod cases;
#[path = "../common/mod.rs"]
mod common;
mod scan;

use std::{collections::BTreeMap, env, num::NonZero, path::Path, time::Instant};

use ac_core::{Agent, Index, Replay, Row, words};
use anyhow::{Context, Result, ensure};
use cases::Case;
use common::{Pass, race, timed};
use kiddo::{ImmutableKdTree, Manhattan};
use scan::Scan;

/// Both profiles' `nearest`, and how many of their attributes are quantities.
const WANTED: usize = 32;
const QUANTITIES: usize = 8;

/// One moment, with the cost of the last step that the index finds for it, and how many it finds.
struct Asked {
    codes: Vec<u16>,
    expected: (u32, usize),
}

fn asked(case: &Case, index: &Index) -> Vec<Asked> {
    let mut expected = Vec::new();
    for game in &case.games {
        let replay = Replay::new(index, &game.script, true);
        for moment in 0..game.script.moments.len() {
            let found = replay.trace(moment).levels.remove(0).candidates;
            expected.push((found.iter().map(|step| step.cost).max().unwrap_or(0), found.len()));
        }
    }
    case.queries().into_iter().zip(expected).map(|(codes, expected)| Asked { codes, expected }).collect()
}

/// Decides wherever the recording has a step, and reports every row.
fn agent<'a>(case: &'a Case, index: &'a Index, only_legal: Option<&'a str>) -> Pass<'a> {
    Box::new(move |times| {
        for game in &case.games {
            let mut row = Row::new(game.rows[0].columns());
            let mut agent = Agent::new(index, row.columns(), 1)?;
            if let Some(action) = only_legal {
                agent.set_legal([action]);
            }
            let mut moments = game.script.moments.iter().peekable();
            for (number, source) in game.rows.iter().enumerate() {
                (0..source.columns().len()).for_each(|at| common::copy(&mut row, at, source, at));
                if moments.next_if(|moment| moment.row as usize == number).is_some() {
                    timed(times, || agent.decide(index, &row))?;
                }
                agent.report(index, &row)?;
            }
        }
        Ok(())
    })
}

fn scan<'a>(case: &Case, asked: &'a [Asked]) -> Pass<'a> {
    // A scan takes much the same time for every moment, so a long one is not given them all.
    let (mut scan, stride) = (Scan::new(&case.knowledge), case.knowledge.len().div_ceil(10_000));
    Box::new(move |times| {
        for Asked { codes, expected } in asked.iter().step_by(stride) {
            ensure!(timed(times, || scan.search(codes, WANTED)) == *expected, "the scan finds other steps");
        }
        Ok(())
    })
}

/// With `distinct`, steps at one point are stored once. It then needs fewer points, but finds more than are wanted.
fn kd_tree<'a>(case: &Case, asked: &'a [Asked], distinct: bool) -> Result<Pass<'a>> {
    let ac_core::Search::Nearest(nearest) = &case.knowledge.profile().confidence[0].search else {
        panic!("the first level is a nearest one")
    };
    let mut costs = nearest.costs.clone();
    costs.retain(|cost| cost.cost > 0);
    ensure!(costs.len() == QUANTITIES, "the profile no longer has {QUANTITIES} quantities");
    let point = move |codes: &[u16]| -> [u32; QUANTITIES] {
        std::array::from_fn(|axis| u32::from(codes[costs[axis].attribute]) * costs[axis].cost)
    };
    let mut counts = BTreeMap::<_, usize>::new();
    for step in case.knowledge.steps() {
        let twin = if distinct { 0 } else { step.id.index() };
        *counts.entry((point(step.situation().codes), twin)).or_default() += 1;
    }
    let points: Vec<_> = counts.keys().map(|(point, _)| point.map(|axis| axis as f32)).collect();
    let counts: Vec<usize> = counts.into_values().collect();
    let tree = ImmutableKdTree::<f32, QUANTITIES>::new_from_slice(&points)?;
    let (wanted, mut scratch) = (NonZero::try_from(WANTED)?, tree.create_scratch::<Manhattan<f32>>());
    Ok(Box::new(move |times| {
        for Asked { codes, expected } in asked {
            let query = point(codes).map(|axis| axis as f32);
            let mut found = timed(times, || {
                tree.query(&query).nearest_n::<Manhattan<f32>>(wanted).with_scratch(&mut scratch).execute()
            });
            let mut steps = 0;
            found.retain(|found| {
                steps += counts[found.item as usize];
                steps >= WANTED
            });
            // A k-d tree has no place for a missing value.
            ensure!(
                query.contains(&0.0) || found[0].distance == expected.0 as f32,
                "the k-d tree finds other steps"
            );
        }
        Ok(())
    }))
}

fn rarest_action(case: &Case) -> Result<&str> {
    let mut counts = BTreeMap::<&str, usize>::new();
    for step in case.knowledge.steps() {
        *counts.entry(step.action()).or_default() += 1;
    }
    Ok(counts.into_iter().min_by_key(|(_, steps)| *steps).context("there are no steps")?.0)
}

/// One row of the table.
fn measure(case: &Case) -> Result<String> {
    let start = Instant::now();
    let index = Index::new(&case.knowledge);
    let indexing = start.elapsed().as_secs_f64();
    let quantities = case.quantities_only()?;
    let plain = Index::new(&quantities.knowledge);
    let (asked, asked_plain) = (asked(case, &index), asked(&quantities, &plain));
    let timings = race([
        common::clock(asked.len()),
        agent(case, &index, None),
        agent(case, &index, Some(rarest_action(case)?)),
        scan(case, &asked),
        agent(&quantities, &plain, None),
        kd_tree(&quantities, &asked_plain, false)?,
        kd_tree(&quantities, &asked_plain, true)?,
    ])?;
    let [_, ours, one_legal, scan, ours_plain, all_steps, distinct] =
        timings.map(|timing| timing.mean - timings[0].mean);
    let kiddo = all_steps.min(distinct);
    Ok(format!(
        "| {}, {} | {ours:.0} | {:.0} | {:.0} | {one_legal:.0} | {scan:.0} ({:.1}×) | {ours_plain:.0} | {kiddo:.0} ({:.1}×) \
         | {indexing:.2} s |",
        case.name,
        words::thousands(case.knowledge.len()),
        timings[1].rare,
        1e9 / ours / 60.0,
        scan / ours,
        kiddo / ours_plain,
    ))
}

fn main() -> Result<()> {
    println!(
        "| Steps | Decision, ns | 99.9% | Agents a core | One rare action legal | Scan | Quantities only | `kiddo` \
         | Indexing |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|"
    );
    let real_play = env::var_os("AC_REAL_PLAY");
    if let Some(folder) = &real_play {
        let folder = Path::new(folder).join("melee");
        println!("{}", measure(&cases::melee("Melee `p01`", &folder, "p01_")?)?);
        println!("{}", measure(&cases::melee("Melee", &folder, "")?)?);
    }
    for steps in [43_200, 1_000_000] {
        println!("{}", measure(&cases::boxing("boxing", steps)?)?);
    }
    if real_play.is_none() {
        println!("Melee was left out: AC_REAL_PLAY is not set.");
    }
    Ok(())
}
