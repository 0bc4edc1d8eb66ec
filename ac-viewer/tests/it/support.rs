//! A small game's knowledge, and a window to click in.

use std::{
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use ac_core::{Columns, Knowledge, Learner, Profile, Row, Selector};
use ac_ui::canvas::Mark;
use ac_ui::kit::Store;
use ac_viewer::Viewer;
use egui::{Event, Key, Modifiers, PointerButton, Pos2, accesskit::Role};
use egui_kittest::{Harness, kittest::Queryable};
use tempfile::TempDir;

pub(crate) const PROFILE: &str = r#"
name = "duel"
[recording]
action = "move"
rows = "decisions"
[[attribute]]
name = "distance"
[[attribute]]
name = "pose"
[tags]
punch = ["jab", "hook"]
[[abstraction]]
name = "spacing"
attributes = ["distance"]
[[confidence]]
abstraction = 0
"#;

/// Each is a distance, a pose and an action.
const ALICE: &str = "far stand walk, close stand jab, close lean hook, far stand walk, close stand jab, \
    close lean hook, far stand idle, far stand walk, close stand jab, close stand taunt";
const BOB: &str = "far stand walk, close stand jab, close stand block, close lean block";

pub(crate) fn learn(profile: &str, trainer: &str, steps: &str) -> Knowledge {
    let (profile, columns) = (Profile::parse(profile).unwrap(), Columns::new(["distance", "pose", "move"]));
    let mut learner = Learner::new(&profile, &columns, &format!("{trainer}.csv"), Some(trainer)).unwrap();
    for step in steps.split(',') {
        let mut row = Row::new(&columns);
        step.split_whitespace().enumerate().for_each(|(column, text)| row.set_text(column, text));
        learner.push(&row).unwrap();
    }
    learner.finish().unwrap().knowledge
}

pub(crate) fn alice() -> Knowledge {
    learn(PROFILE, "alice", ALICE)
}

pub(crate) fn bob() -> Knowledge {
    learn(PROFILE, "bob", BOB)
}

pub(crate) fn count(knowledge: &Knowledge, selector: &str) -> usize {
    knowledge.select(&Selector::parse(selector, knowledge.profile()).unwrap()).len()
}

/// A folder with `alice.ac` and `bob.ac`.
pub(crate) struct Folder(TempDir);

impl Folder {
    pub(crate) fn new() -> Self {
        let folder = Self(TempDir::new().unwrap());
        alice().save(folder.path("alice.ac")).unwrap();
        bob().save(folder.path("bob.ac")).unwrap();
        folder
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn load(&self, name: &str) -> Knowledge {
        Knowledge::load(self.path(name)).unwrap()
    }

    pub(crate) fn open(&self, name: &str) -> Window {
        self.start(Some(self.path(name)))
    }

    pub(crate) fn start(&self, file: Option<PathBuf>) -> Window {
        let store = Store::at(self.path("state/ac-viewer"));
        let builder = Harness::builder().with_size([1280.0, 720.0]).with_step_dt(0.05);
        let mut window =
            Window(builder.build_eframe(|creation| Viewer::new(&creation.egui_ctx, store, file)));
        window.settle();
        window
    }
}

#[derive(Debug)]
struct Dropped(PathBuf);

impl egui::DroppedFile for Dropped {
    fn path(&self) -> &Path {
        &self.0
    }
    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

pub(crate) struct Window(pub(crate) Harness<'static, Viewer>);

impl Window {
    /// Runs frames until nothing is being worked on.
    pub(crate) fn settle(&mut self) {
        let mut calm = 0;
        self.until(|window| {
            calm = if window.viewer().is_busy() { 0 } else { calm + 1 };
            calm > 3
        });
    }

    pub(crate) fn until(&mut self, mut done: impl FnMut(&Self) -> bool) {
        let start = Instant::now();
        loop {
            self.0.step();
            if done(self) {
                return;
            }
            assert!(start.elapsed() < Duration::from_secs(120), "the window never got there: {:#?}", self.0);
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    pub(crate) fn viewer(&self) -> &Viewer {
        self.0.state()
    }

    pub(crate) fn knowledge(&self) -> &Knowledge {
        self.viewer().knowledge().unwrap()
    }

    pub(crate) fn says(&self, text: &str) -> bool {
        self.0.query_all_by_label_contains(text).next().is_some()
    }

    /// Clicks the topmost widget called `label`.
    pub(crate) fn click(&mut self, label: &str) {
        self.0.get_all_by_label(label).last().unwrap().click();
        self.settle();
    }

    pub(crate) fn click_containing(&mut self, text: &str) {
        self.0.get_all_by_label_contains(text).next().unwrap().click();
        self.settle();
    }

    pub(crate) fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.settle();
    }

    pub(crate) fn ctrl(&mut self, key: Key) {
        self.press(Modifiers::COMMAND, key);
    }

    /// Types over what the focused field holds.
    pub(crate) fn write(&mut self, text: &str) {
        self.ctrl(Key::A);
        self.0.event(Event::Text(text.to_owned()));
        self.settle();
    }

    pub(crate) fn enter(&mut self, text: &str) {
        self.write(text);
        self.press(Modifiers::NONE, Key::Enter);
    }

    pub(crate) fn fill(&mut self, field: &str, text: &str) {
        self.0.get_by_role_and_label(Role::TextInput, field).focus();
        self.settle();
        self.enter(text);
    }

    pub(crate) fn search(&mut self, selector: &str) {
        self.ctrl(Key::F);
        self.enter(selector);
    }

    pub(crate) fn give_path(&mut self, path: &Path) {
        self.enter(path.to_str().unwrap());
    }

    pub(crate) fn drop_file(&mut self, path: &Path) {
        self.0.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(path.to_owned())));
        self.settle();
    }

    pub(crate) fn remove(&mut self, selector: &str) {
        self.search(selector);
        self.click("Remove");
    }

    /// The first line of each node's label, and its centre in the scene.
    pub(crate) fn nodes(&self) -> Vec<(String, Pos2)> {
        let scene = self.viewer().canvas().scene();
        scene
            .picture
            .nodes
            .iter()
            .enumerate()
            .map(|(at, node)| (node.label[0].clone(), scene.rect(at).center()))
            .collect()
    }

    /// The action nodes' names, sorted.
    pub(crate) fn actions(&self) -> Vec<String> {
        let nodes = self.viewer().canvas().scene().picture.nodes.iter();
        let actions = nodes.filter(|node| matches!(node.item, ac_core::picture::Item::Action(_)));
        let mut names: Vec<String> = actions.map(|node| node.label[0].clone()).collect();
        names.sort();
        names
    }

    pub(crate) fn marked(&self, mark: Mark) -> Vec<String> {
        let looks = &self.viewer().canvas().scene().looks;
        let mut names: Vec<_> = self
            .nodes()
            .into_iter()
            .zip(looks)
            .filter(|(_, look)| look.mark == mark)
            .map(|(node, _)| node.0)
            .collect();
        names.sort();
        names
    }

    pub(crate) fn on_screen(&self, label: &str) -> Pos2 {
        let node = self.nodes().iter().position(|(name, _)| name == label).unwrap();
        self.viewer().canvas().screen_rect(node).unwrap().center()
    }

    /// Presses at the first point, moves through the others and lets go.
    pub(crate) fn drag(&mut self, modifiers: Modifiers, points: &[Pos2]) {
        let button =
            |pos, pressed| Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers };
        let moves = points.iter().map(|&point| Event::PointerMoved(point));
        let events = moves.clone().take(1).chain([button(points[0], true)]).chain(moves.skip(1));
        for event in events.chain([button(points[points.len() - 1], false)]) {
            self.0.event_modifiers(event, modifiers);
        }
        self.settle();
        // So that the next click is not a double one.
        self.0.run_steps(14);
    }

    pub(crate) fn click_node(&mut self, label: &str) {
        self.drag(Modifiers::NONE, &[self.on_screen(label)]);
    }
}
