//! How long the window takes to open a recording, to follow a change of levels, and to draw a frame.
//!
//! It runs the real program without a display, up to the triangles that a graphics card would be given.

use std::{
    fs::File,
    io::BufWriter,
    thread,
    time::{Duration, Instant},
};

use ac_core::{
    Knowledge, Profile, Progress, Search,
    change::{Change, List, ListEntry},
};
use ac_gameviewer::{Command, GameViewer, Start};
use ac_samples::boxing::{self, Boxer, Pairing};
use ac_ui::kit::Store;
use anyhow::{Context as _, Result};
use egui::{Context, RawInput, Rect, ViewportId};

const STEPS: usize = 100_000;
const MINUTES: f64 = 15.0;
const RUNS: usize = 9;
const FRAMES: usize = 1800;

struct Window {
    ctx: Context,
    viewer: GameViewer,
    frames: u32,
}

impl Window {
    fn open((store, start): (Store, Start)) -> Self {
        let ctx = Context::default();
        let mut window = Self { viewer: GameViewer::new(&ctx, store, start), ctx, frames: 0 };
        window.settle();
        window
    }

    /// Returns whether the window wants another frame.
    fn frame(&mut self) -> bool {
        self.frames += 1;
        let screen = Rect::from_min_size([0.0, 0.0].into(), [1280.0, 720.0].into());
        let input = RawInput {
            screen_rect: Some(screen),
            time: Some(f64::from(self.frames) / 60.0),
            ..RawInput::default()
        };
        let mut output = self.ctx.run_ui(input, |ui| self.viewer.show(ui));
        output.textures_delta.clear();
        std::hint::black_box(self.ctx.tessellate(output.shapes, output.pixels_per_point));
        output.viewport_output[&ViewportId::ROOT].repaint_delay < Duration::MAX
    }

    /// Like a real window, it sleeps until something asks for a frame.
    fn settle(&mut self) {
        self.frame();
        while self.viewer.is_busy() {
            thread::sleep(Duration::from_micros(200));
            if self.ctx.has_requested_repaint() {
                self.frame();
            }
        }
    }
}

/// The median and the 99th percentile of `runs` timings.
fn report(name: &str, target_ms: u32, runs: usize, mut work: impl FnMut(usize)) {
    let time = |run| {
        // As between a person's changes, the graph of the last one is built before the next.
        if runs == RUNS {
            thread::sleep(Duration::from_millis(250));
        }
        let began = Instant::now();
        work(run);
        began.elapsed().as_secs_f64() * 1000.0
    };
    let mut times: Vec<f64> = (0..runs).map(time).collect();
    times.sort_by(f64::total_cmp);
    let (median, slow) = (times[runs / 2], times[runs * 99 / 100]);
    println!("{name:<40} median {median:7.2} ms   99th percentile {slow:7.2} ms   target {target_ms} ms");
}

fn knowledge() -> Result<Knowledge> {
    let (profile, mut parts) = (boxing::profile(), Vec::new());
    for (seed, trainer) in (1..).zip(Boxer::TRAINERS.into_iter().cycle()) {
        parts.push(Pairing::new(trainer, seed).learn(MINUTES, &profile)?);
        if parts.iter().map(Knowledge::len).sum::<usize>() >= STEPS {
            break;
        }
    }
    Ok(Knowledge::merge(&parts, None)?.knowledge)
}

fn main() -> Result<()> {
    time(&knowledge()?, |window| {
        report("move a level, to the new figures", 100, RUNS, |run| {
            window.viewer.run(Command::Change(vec![Change::Move(List::Confidence, run, run + 6)]));
            window.settle();
        });
        report("change a level's search, likewise", 100, RUNS, |run| {
            let search = Search::Match { abstraction: 0, chain: false, dynamic: run % 2 == 0, min_count: 1 };
            window
                .viewer
                .run(Command::Change(vec![Change::Replace(0, ListEntry::Confidence(search.into()))]));
            window.settle();
        });
        report("move a filter, likewise", 100, RUNS, |_| {
            window.viewer.run(Command::Change(vec![Change::Move(List::Filter, 0, 2)]));
            window.settle();
        });
    })?;
    let adapting = Profile::parse(&boxing::PROFILE_NEAREST.replace("\nhalving", "\nadapt = 1\nhalving"))?;
    let frames = Pairing::new(Boxer::Average, 1).learn(MINUTES, &adapting)?.fitted(&Progress::default())?;
    time(&frames, |window| {
        report("change the halving, to the new figures", 100, RUNS, |run| {
            let mut level = adapting.confidence[0].clone();
            if let Search::Nearest(nearest) = &mut level.search {
                nearest.halving += 1 + run as u32;
            }
            window.viewer.run(Command::Change(vec![Change::Replace(0, ListEntry::Confidence(level))]));
            window.settle();
        });
    })
}

/// Times opening, the `changes` that suit this knowledge, and playback.
fn time(knowledge: &Knowledge, changes: impl FnOnce(&mut Window)) -> Result<()> {
    let folder = tempfile::tempdir()?;
    let (kb, log) = (folder.path().join("boxing.ac"), folder.path().join("match.csv"));
    knowledge.save(&kb)?;
    Pairing::new(Boxer::Best, 1000).record(MINUTES, BufWriter::new(File::create(&log)?))?;
    let start = || {
        let start = Start { knowledge: Some(kb.clone()), recording: Some(log.clone()), ..Start::default() };
        (Store::at(folder.path().join("state")), start)
    };
    let mut window = Window::open(start());
    let decisions = window.viewer.diagnosis().context("the recording did not open")?.score.decisions;
    println!("{} steps; a {MINUTES}-minute recording of {decisions} decisions", knowledge.len());

    report("open, to the first full frame", 1000, RUNS, |_| drop(Window::open(start())));
    changes(&mut window);
    window.viewer.run(Command::Play);
    report("a frame of playback", 8, FRAMES, |_| _ = window.frame());
    window.viewer.run(Command::Play);
    thread::sleep(Duration::from_secs(1));
    let wanted: Vec<bool> = (0..2 * FRAMES).map(|_| window.frame()).collect();
    println!(
        "frames asked for in {FRAMES} at rest: {}",
        wanted[FRAMES..].iter().filter(|&&wanted| wanted).count()
    );
    Ok(())
}
