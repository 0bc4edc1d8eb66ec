//! A window on the worked example, in a folder of its own.

use std::{
    fs,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use ac_core::{
    Knowledge, Profile, Progress,
    import::{self, Log},
};
use ac_gameviewer::{Command, GameViewer, Start};
use ac_ui::kit::Store;
use egui::{Key, Modifiers};
use egui_kittest::{Harness, kittest::Queryable};
use tempfile::TempDir;

pub(crate) struct Folder(TempDir);

impl Folder {
    /// Holds `profile.toml`, `alice.csv`, `unseen.csv`, and `alice.ac` learned from them.
    pub(crate) fn example() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("../ac-processor/tests/example");
        fs::create_dir(folder.path("")).unwrap();
        for name in ["profile.toml", "alice.csv", "unseen.csv"] {
            fs::copy(source.join(name), folder.path(name)).unwrap();
        }
        folder.learn();
        folder
    }

    /// Adds to the profile, and learns again.
    pub(crate) fn with(self, more: &str) -> Self {
        fs::write(self.path("profile.toml"), self.read("profile.toml") + more).unwrap();
        self.learn();
        self
    }

    pub(crate) fn learn(&self) {
        let (profile, logs) =
            (Profile::load(self.path("profile.toml")).unwrap(), [Log::file(self.path("alice.csv"))]);
        let learning = import::learn(&logs, &profile, Some("alice"), &Progress::default()).unwrap();
        learning.knowledge.save(self.path("alice.ac")).unwrap();
    }

    /// One folder down, so that a search of the folder above sees no other test's files.
    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("game").join(name)
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn knowledge(&self) -> Knowledge {
        Knowledge::load(self.path("alice.ac")).unwrap()
    }

    pub(crate) fn window(&self, start: Start) -> Window {
        Window::new(Store::at(self.0.path().join(".state")), start)
    }

    pub(crate) fn open(&self, recording: &str) -> Window {
        let mut start = Start::default();
        (start.knowledge, start.recording) = (Some(self.path("alice.ac")), Some(self.path(recording)));
        self.window(start)
    }
}

pub(crate) struct Window(pub(crate) Harness<'static, GameViewer>);

impl Window {
    fn new(store: Store, start: Start) -> Self {
        let harness = Harness::builder().with_size([1280.0, 1100.0]);
        let mut window =
            Self(harness.build_eframe(|creation| GameViewer::new(&creation.egui_ctx, store, start)));
        window.settle();
        window
    }

    pub(crate) fn app(&self) -> &GameViewer {
        self.0.state()
    }

    pub(crate) fn row(&self) -> usize {
        self.app().row().unwrap()
    }

    /// Draws frames until `done`.
    pub(crate) fn until(&mut self, done: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        while !done(self) {
            assert!(began.elapsed() < Duration::from_secs(120), "still waiting");
            thread::sleep(Duration::from_millis(2));
            self.0.step();
        }
    }

    pub(crate) fn settle(&mut self) {
        self.0.run_steps(2);
        self.until(|window| !window.app().is_busy());
        self.0.run_steps(3);
    }

    pub(crate) fn run(&mut self, command: impl Into<Command>) {
        self.0.state_mut().run(command);
        self.settle();
    }

    pub(crate) fn press(&mut self, key: Key) {
        self.chord(Modifiers::NONE, key);
    }

    pub(crate) fn chord(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.settle();
    }

    pub(crate) fn click(&mut self, label: &str) {
        self.0.get_by_label(label).click();
        self.settle();
    }

    pub(crate) fn click_containing(&mut self, part: &str) {
        self.0.get_all_by_label_contains(part).next().unwrap().click();
        self.settle();
    }

    /// Replaces what a field holds.
    pub(crate) fn fill(&mut self, label: &str, text: &str) {
        self.0.get_all_by_label(label).last().unwrap().focus();
        self.settle();
        self.chord(Modifiers::COMMAND, Key::A);
        self.0.event(egui::Event::Text(text.to_owned()));
        self.settle();
    }

    pub(crate) fn has(&self, part: &str) -> bool {
        self.0.query_all_by_label_contains(part).next().is_some()
    }

    #[track_caller]
    pub(crate) fn shows(&self, part: &str) {
        use egui_kittest::kittest::NodeT;
        let texts = || -> Vec<String> {
            let nodes = self.0.query_all_by_label_contains("");
            nodes.filter_map(|node| node.accesskit_node().label().or(node.value())).collect()
        };
        assert!(self.has(part), "{part:?} is not among {:#?}", texts());
    }
}
