//! Each way of answering, as a pass over a case's games that times every decision.

use std::{
    collections::{BTreeMap, HashMap},
    hash::BuildHasher,
    hint::black_box,
};

use ac_core::{Agent, Decision, Index, Replay, Row, Search};
use anyhow::{Result, ensure};
use rstar::{AABB, RTree, primitives::GeomWithData};

use crate::{
    cases::{Case, reprofiled},
    common::{Pass, timed},
    papers::{Chains, Papers, Query, Translator, codes},
};

/// Both games' coarsest level has this many attributes.
const DIMENSIONS: usize = 9;

/// A moment, with what following it should give.
pub(crate) struct Asked {
    query: Query,
    starts_take: bool,
    action: String,
    expected: Decision,
}

pub(crate) fn asked(case: &Case, index: &Index) -> Vec<Asked> {
    let (translator, mut all) = (Translator::new(index), Vec::new());
    for script in case.games.iter().map(|game| &game.script) {
        let (replay, moments) = (Replay::new(index, script, true), &script.moments);
        all.extend(moments.iter().zip(&replay.decisions).enumerate().map(|(number, (moment, decision))| {
            Asked {
                query: translator.query(script, number),
                starts_take: number == 0 || moments[number - 1].take != moment.take,
                action: moment.action.clone().unwrap_or_default(),
                expected: decision.clone(),
            }
        }));
    }
    all
}

/// The knowledge with no filters, and with only these confidence levels.
pub(crate) fn with_ladder(case: &Case, ladder: &str) -> Result<Index> {
    let ladder = ladder.parse::<toml_edit::Value>()?;
    let knowledge = reprofiled(&case.knowledge, |profile| {
        profile.remove("filter");
        profile.remove("confidence");
        profile["confidence"] = ladder.into();
    })?;
    Ok(Index::new(&knowledge))
}

/// From raw values to the answer.
pub(crate) fn agent<'a>(case: &'a Case, index: &'a Index) -> Pass<'a> {
    Box::new(move |times| {
        for game in case.games.iter() {
            let mut row = Row::new(game.rows[0].columns());
            let mut agent = Agent::new(index, row.columns(), 1)?;
            for source in &game.rows {
                (0..source.columns().len()).for_each(|at| crate::common::copy(&mut row, at, source, at));
                timed(times, || agent.decide(index, &row))?;
                agent.report(index, &row)?;
            }
        }
        Ok(())
    })
}

pub(crate) fn papers<'a>(index: &Index, asked: &'a [Asked], chains: Chains) -> Result<Pass<'a>> {
    let mut papers = Papers::new(index, chains)?;
    Ok(Box::new(move |times| {
        for (number, Asked { query, starts_take, action, expected }) in asked.iter().enumerate() {
            if *starts_take {
                papers.start_take();
            }
            // A game's values are in the cache when it asks.
            black_box(query.near.iter().flatten().chain(&query.codes).max());
            let answer = timed(times, || papers.decide(query, number));
            let found = (answer.map(|(level, _)| level), papers.found.iter().map(|group| group.count).sum());
            ensure!(
                found == (expected.level.map(|level| level.index()), expected.candidates),
                "the trees find other candidates"
            );
            papers.follow(action);
        }
        Ok(())
    }))
}

/// A box query around the neighbours, at the coarsest level, which lists the actions found and counts their steps.
pub(crate) fn r_tree<'a>(index: &'a Index, asked: &'a [Asked]) -> Result<Pass<'a>> {
    let attributes = &index.knowledge().profile().abstractions[5].attributes;
    ensure!(attributes.len() == DIMENSIONS, "the coarsest level no longer has {DIMENSIONS} attributes");
    let mut points = BTreeMap::<Vec<u32>, BTreeMap<u16, usize>>::new();
    for step in index.knowledge().steps() {
        *points.entry(codes(step, attributes).collect()).or_default().entry(step.action_code).or_default() +=
            1;
    }
    let point = |(codes, actions): (Vec<u32>, BTreeMap<u16, usize>)| {
        GeomWithData::new(
            std::array::from_fn::<_, DIMENSIONS, _>(|axis| codes[axis] as f32),
            Vec::from_iter(actions),
        )
    };
    let tree = RTree::bulk_load(points.into_iter().map(point).collect());
    let mut actions = Vec::<(u16, usize)>::new();
    Ok(Box::new(move |times| {
        for Asked { query, expected, .. } in asked {
            let near: [&Vec<u32>; DIMENSIONS] = std::array::from_fn(|axis| &query.near[attributes[axis]]);
            let low = near.map(|codes| codes.iter().min().map_or(-1.0, |&code| code as f32));
            let high = near.map(|codes| codes.iter().max().map_or(-1.0, |&code| code as f32));
            let found: usize = timed(times, || {
                let inside = tree.locate_in_envelope(AABB::from_corners(low, high));
                let matching = inside.filter(|point| {
                    point.geom().iter().zip(near).all(|(&code, near)| near.contains(&(code as u32)))
                });
                actions.clear();
                matching.for_each(|point| actions.extend(&point.data));
                black_box(&actions).iter().map(|(_, count)| count).sum()
            });
            ensure!(found == expected.candidates, "the R-tree finds other candidates");
        }
        Ok(())
    }))
}

/// One probe of a table of that level's size for each level visited, with the keys made beforehand.
pub(crate) fn floor<'a>(index: &'a Index, asked: &'a [Asked]) -> Pass<'a> {
    let (profile, hasher) = (index.knowledge().profile(), foldhash::fast::RandomState::default());
    let table = |level: &ac_core::Abstraction| {
        let keys = index
            .knowledge()
            .steps()
            .map(|step| hasher.hash_one(codes(step, &level.attributes).collect::<Vec<_>>()));
        keys.zip(0..).collect::<HashMap<u64, u64, foldhash::fast::RandomState>>()
    };
    let tables: Vec<_> = profile.abstractions.iter().map(table).collect();
    Box::new(move |times| {
        for Asked { query, expected, .. } in asked {
            let visited =
                &profile.confidence[..expected.level.map_or(profile.confidence.len(), |level| level.get())];
            let probe = |level: &ac_core::Confidence| {
                let Search::Match { abstraction, .. } = level.search else { return None };
                let codes = profile.abstractions[abstraction]
                    .attributes
                    .iter()
                    .map(|&attribute| query.codes[attribute]);
                Some((&tables[abstraction], hasher.hash_one(codes.collect::<Vec<_>>())))
            };
            let probes: Vec<_> = visited.iter().filter_map(probe).collect();
            timed(times, || probes.iter().filter_map(|(table, key)| table.get(key)).sum::<u64>());
        }
        Ok(())
    })
}
