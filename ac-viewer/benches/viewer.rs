//! Times the real window code, without a display, on the boxing game's knowledge.
//!
//! `cargo bench -p ac-viewer`. A frame is all that the CPU does for it: input, layout, painting and tessellation.

use std::{
    path::Path,
    time::{Duration, Instant},
};

use ac_core::{Knowledge, Result};
use ac_samples::boxing::{self, Boxer, Pairing};
use ac_ui::kit::Store;
use ac_viewer::Viewer;
use cpu_time::{ProcessTime, ThreadTime};
use egui::{Context, Event, Key, Modifiers, PointerButton, RawInput, Rect, accesskit, pos2, vec2};
use rayon::prelude::*;

struct Window {
    ctx: Context,
    viewer: Viewer,
    clock: f64,
    /// As they were when last listed.
    widgets: Vec<accesskit::Node>,
}

impl Window {
    /// Returns the frame's CPU time.
    fn frame(&mut self, events: Vec<Event>) -> Duration {
        self.clock += 1.0 / 60.0;
        let screen_rect = Some(Rect::from_min_size(pos2(0.0, 0.0), vec2(1280.0, 720.0)));
        let input = RawInput { screen_rect, events, time: Some(self.clock), ..RawInput::default() };
        let start = ThreadTime::now();
        let mut output = self.ctx.run_ui(input, |ui| self.viewer.show(ui));
        output.textures_delta.clear();
        if let Some(listed) = output.platform_output.accesskit_update {
            self.widgets = listed.nodes.into_iter().map(|(_, node)| node).collect();
        }
        std::hint::black_box(self.ctx.tessellate(output.shapes, output.pixels_per_point));
        start.elapsed()
    }

    /// Sends `events`, and draws until their result is on the screen.
    fn act(&mut self, events: Vec<Event>) {
        self.frame(events);
        while self.viewer.is_busy() {
            std::thread::sleep(Duration::from_millis(4));
            self.frame(Vec::new());
        }
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        let event = |pressed| Event::Key { key, physical_key: None, pressed, repeat: false, modifiers };
        self.act(vec![event(true), event(false)]);
    }

    /// Clicks the topmost widget that is `wanted`.
    fn click(&mut self, wanted: impl Fn(&accesskit::Node) -> bool) {
        (0..3).for_each(|_| self.act(Vec::new()));
        self.ctx.enable_accesskit();
        self.act(Vec::new());
        self.ctx.disable_accesskit();
        let boxes = self.widgets.iter().filter(|node| wanted(node)).filter_map(accesskit::Node::bounds);
        let pos = boxes
            .map(|bounds| pos2(bounds.x0 as f32 + 8.0, bounds.y0 as f32 + 8.0))
            .min_by(|a, b| a.y.total_cmp(&b.y));
        let pos = pos.expect("the widget is in the window");
        let button = |pressed| Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        };
        for event in [Event::PointerMoved(pos), button(true), button(false), Event::PointerGone] {
            self.act(vec![event]);
        }
    }

    fn show_level_0(&mut self) {
        self.click(|node| node.label() == Some("Level"));
        self.click(|node| node.label() == Some("0: all attributes"));
    }

    fn show_situations(&mut self, situations: usize) {
        self.click(|node| node.role() == accesskit::Role::SpinButton);
        self.act(vec![Event::Text(situations.to_string())]);
        self.press(Modifiers::NONE, Key::Enter);
    }

    fn search(&mut self, selector: &str) {
        self.press(Modifiers::COMMAND, Key::F);
        (0..2).for_each(|_| self.act(Vec::new()));
        self.act(vec![Event::Text(selector.into())]);
        self.press(Modifiers::NONE, Key::Enter);
        assert!(!self.viewer.selected().is_empty());
    }

    fn steps(&self) -> usize {
        self.viewer.knowledge().map_or(0, Knowledge::len)
    }

    /// Reports the CPU time of a frame while the whole picture is in view and dragged about.
    fn pan(&mut self, what: &str) {
        let start = pos2(560.0, 360.0);
        let button = |pressed| Event::PointerButton {
            pos: start,
            button: PointerButton::Middle,
            pressed,
            modifiers: Modifiers::NONE,
        };
        self.act(vec![Event::PointerMoved(start), button(true)]);
        let before = self.viewer.canvas().screen_rect(0);
        let circle =
            |frame: usize| vec![Event::PointerMoved(start + egui::Vec2::angled(frame as f32 / 5.0) * 10.0)];
        let mut times: Vec<Duration> = (0..200).map(|frame| self.frame(circle(frame))).collect();
        assert_ne!(self.viewer.canvas().screen_rect(0), before);
        self.act(vec![button(false), Event::PointerGone]);
        times.sort();
        let nodes = self.viewer.canvas().scene().looks.len();
        println!(
            "panning {what} ({nodes} nodes): median {:.2?} of CPU a frame, 99th percentile {:.2?}",
            times[100], times[197]
        );
    }

    /// Reports how many frames the window asks for when it is left alone.
    fn rest(&mut self) {
        (0..600).for_each(|_| _ = self.frame(Vec::new()));
        let asked = (0..600).filter(|_| {
            self.frame(Vec::new());
            self.ctx.has_requested_repaint()
        });
        println!("at rest: {} of 600 frames asked for another", asked.count());
    }
}

fn timed<T>(what: &str, work: impl FnOnce() -> T) -> T {
    let (start, cpu) = (Instant::now(), ProcessTime::now());
    let result = work();
    println!("{what}: {:.0?} ({:.0?} of CPU)", start.elapsed(), cpu.elapsed());
    result
}

fn open(file: &Path, state: &Path) -> Window {
    let ctx = Context::default();
    let viewer = Viewer::new(&ctx, Store::at(state), Some(file.to_owned()));
    let mut window = Window { ctx, viewer, clock: 0.0, widgets: Vec::new() };
    window.act(Vec::new());
    assert!(!window.viewer.canvas().scene().looks.is_empty());
    window
}

/// At least `steps` steps of the scripted trainers.
fn train(steps: usize) -> Result<Knowledge> {
    let (profile, mut parts) = (boxing::profile(), Vec::<Knowledge>::new());
    while parts.iter().map(Knowledge::len).sum::<usize>() < steps {
        let learn =
            |seed: usize| Pairing::new(Boxer::TRAINERS[seed % 3].clone(), seed as u64).learn(15.0, &profile);
        parts.extend((parts.len()..parts.len() + 2).into_par_iter().map(learn).collect::<Result<Vec<_>>>()?);
    }
    Ok(Knowledge::merge(&parts, None)?.knowledge)
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let (small, large) = (folder.path().join("small.ac"), folder.path().join("large.ac"));
    for (file, steps) in [(&small, 100_000), (&large, 1_000_000)] {
        let knowledge = train(steps)?;
        knowledge.save(file)?;
        let what = format!("first picture of {} steps", knowledge.len());
        drop(knowledge);
        timed(&what, || open(file, &folder.path().join("first")));
    }

    let mut window = open(&small, &folder.path().join("edits"));
    let steps = window.steps();
    window.search("tag = jab");
    timed(&format!("removing {} of {steps} steps", window.viewer.selected().len()), || {
        window.press(Modifiers::NONE, Key::Delete)
    });
    assert!(window.steps() < steps);
    timed("undoing that", || window.press(Modifiers::COMMAND, Key::Z));
    assert_eq!(window.steps(), steps);
    window.rest();

    let mut window = open(&small, &folder.path().join("panning"));
    window.pan("the first picture");
    window.show_level_0();
    for situations in [120, 2000] {
        timed(&format!("laying out {situations} situations"), || window.show_situations(situations));
        assert!(window.viewer.canvas().scene().looks.len() > situations);
        window.pan(&format!("{situations} situations"));
    }
    timed("laying out the whole level", || window.press(Modifiers::NONE, Key::O));
    window.pan("the overview");
    Ok(())
}
