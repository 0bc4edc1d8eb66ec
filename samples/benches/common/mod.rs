//! Timing contenders side by side: they take turns pass by pass, and each decision counts with its best time, which
//! leaves out interruptions.

use std::{hint::black_box, time::Instant};

use anyhow::Result;

pub(crate) const PASSES: usize = 5;

/// Gives the nanoseconds of each decision, the clock's own cost included.
pub(crate) type Pass<'a> = Box<dyn FnMut(&mut Vec<u32>) -> Result<()> + 'a>;

/// Nanoseconds.
#[derive(Clone, Copy)]
pub(crate) struct Timing {
    pub(crate) mean: f64,
    /// The 99.9th percentile.
    pub(crate) rare: f64,
}

pub(crate) fn timed<T>(times: &mut Vec<u32>, work: impl FnOnce() -> T) -> T {
    let start = Instant::now();
    let result = black_box(work());
    times.push(start.elapsed().as_nanos() as u32);
    result
}

pub(crate) fn clock<'a>(decisions: usize) -> Pass<'a> {
    Box::new(move |times| {
        (0..decisions).for_each(|_| timed(times, || ()));
        Ok(())
    })
}

pub(crate) fn race<const N: usize>(mut passes: [Pass; N]) -> Result<[Timing; N]> {
    let mut best: [Vec<u32>; N] = std::array::from_fn(|_| Vec::new());
    for _ in 0..PASSES {
        for (pass, best) in passes.iter_mut().zip(&mut best) {
            let mut times = Vec::with_capacity(1 << 16);
            pass(&mut times)?;
            best.resize(times.len(), u32::MAX);
            best.iter_mut().zip(times).for_each(|(best, time)| *best = time.min(*best));
        }
    }
    Ok(best.map(|mut times| {
        times.sort_unstable();
        let mean = times.iter().map(|&time| f64::from(time)).sum::<f64>() / times.len() as f64;
        Timing { mean, rare: times[times.len() * 999 / 1000].into() }
    }))
}

/// Every row of a recording.
pub(crate) fn rows_of(
    log: &ac_core::import::Log,
    profile: &ac_core::Profile,
) -> ac_core::Result<Vec<ac_core::Row>> {
    let table = ac_core::import::Table::read(log, &profile.recording.form)?;
    Ok((0..table.rows).map(|row| table.row(row)).collect())
}

/// Sets one value of `row` as a game would, to one of `source`.
pub(crate) fn copy(row: &mut ac_core::Row, column: usize, source: &ac_core::Row, from: usize) {
    match source.text(from) {
        Some(text) => row.set_text(column, text),
        None => row.set_number(column, source.number(from).unwrap_or(f64::NAN)),
    }
}
