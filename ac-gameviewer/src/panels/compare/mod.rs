//! The Compare page: the knowledge beside a baseline on a set of held-out recordings, and the expectations.

mod report;

use std::path::PathBuf;

use ac_core::{
    Knowledge, Progress, RecordingHash, Result, Selector,
    check::{Expectations, Finding},
    files,
    import::{self, Log},
    scorecard::Scorecard,
};
use ac_ui::{
    document::Document,
    kit::{self, Cached, FileDialog, RECORDING_EXTENSIONS},
    widgets::{self, SelectorBox},
};
use egui::{ScrollArea, Ui};

use crate::{command::Command, session::Session};

/// What the figures are worked out from.
#[derive(Clone, PartialEq)]
struct Inputs {
    version: u64,
    has_changes: bool,
    /// Files and folders. With none, it is the open recording.
    held_out: Vec<PathBuf>,
    open: Option<RecordingHash>,
    /// With none, it is the knowledge as last saved.
    baseline: Option<PathBuf>,
    /// Empty unless it is valid.
    selector: String,
}

struct Compared {
    before: Option<Scorecard>,
    after: Scorecard,
}

#[derive(Default)]
pub(crate) struct ComparePage {
    held_out: Vec<PathBuf>,
    baseline: Option<PathBuf>,
    selector: String,
    selector_box: SelectorBox,
    compared: Cached<Inputs, Compared>,
    expectations: Option<PathBuf>,
    /// How often the user has asked for them, since the file may have changed in between.
    requests: u32,
    findings: Cached<(Inputs, PathBuf, u32), Vec<Finding>>,
    asking_for_held_out: Option<FileDialog>,
    asking_for_baseline: Option<FileDialog>,
    asking_for_expectations: Option<FileDialog>,
}

impl ComparePage {
    pub(super) fn is_busy(&self) -> bool {
        self.compared.is_busy() || self.findings.is_busy()
    }

    pub(super) fn show(
        &mut self,
        ui: &mut Ui,
        document: &Document,
        session: &Session,
        commands: &mut Vec<Command>,
    ) {
        ScrollArea::vertical().id_salt("compare").auto_shrink(false).show(ui, |ui| {
            self.choices(ui, document);
            self.figures(ui, document, session, commands);
            self.expectations(ui, document, session);
        });
        let answer = |dialog| FileDialog::take(dialog, ui.ctx()).pop();
        self.held_out
            .extend(answer(&mut self.asking_for_held_out).filter(|path| !self.held_out.contains(path)));
        self.baseline = answer(&mut self.asking_for_baseline).or(self.baseline.take());
        self.expectations = answer(&mut self.asking_for_expectations).or(self.expectations.take());
    }

    fn choices(&mut self, ui: &mut Ui, document: &Document) {
        ui.horizontal_wrapped(|ui| {
            ui.label(if self.held_out.is_empty() {
                "On the open recording."
            } else {
                "On held-out recordings."
            });
            if ui.button("Add a recording…").clicked() {
                self.asking_for_held_out =
                    Some(FileDialog::open("Add a held-out recording", RECORDING_EXTENSIONS, document.path()));
            }
            if ui.button("Add a folder…").clicked() {
                self.asking_for_held_out =
                    Some(FileDialog::folder("Add a folder of held-out recordings", document.path()));
            }
            if !self.held_out.is_empty() && ui.button("Clear").clicked() {
                self.held_out.clear();
            }
        });
        ui.horizontal_wrapped(|ui| {
            ui.label(match (&self.baseline, document.before_changes()) {
                (Some(path), _) => format!("Against {}.", kit::file_name(path)),
                (None, Some(_)) => "Against the knowledge as last saved.".to_owned(),
                (None, None) => "There are no unsaved changes.".to_owned(),
            });
            if ui.button("Choose a baseline…").clicked() {
                self.asking_for_baseline =
                    Some(FileDialog::open("Compare with other knowledge", &["ac"], document.path()));
            }
            if self.baseline.is_some() && ui.button("Use the last save").clicked() {
                self.baseline = None;
            }
        });
    }

    fn inputs(&self, document: &Document, session: &Session) -> Inputs {
        let is_valid = Selector::parse_filter(&self.selector, document.knowledge().profile()).is_ok();
        Inputs {
            version: document.version(),
            has_changes: document.before_changes().is_some(),
            held_out: self.held_out.clone(),
            open: self.held_out.is_empty().then(|| session.game.replay.script.hash),
            baseline: self.baseline.clone(),
            selector: if is_valid { self.selector.trim().to_owned() } else { String::new() },
        }
    }

    fn figures(&mut self, ui: &mut Ui, document: &Document, session: &Session, commands: &mut Vec<Command>) {
        let (now, saved) = (document.knowledge().clone(), document.before_changes().cloned());
        let (inputs, open) = (self.inputs(document, session), session.game.table.log.clone());
        self.compared
            .get(ui.ctx(), 0, inputs, move |inputs, progress| compare(&now, saved, open, &inputs, progress));
        let is_busy = self.compared.is_busy();
        widgets::heading(ui, "How often would the agent do this?");
        let hint = "A selector, such as action = jab and distance = close";
        self.selector_box.show(ui, hint, &mut self.selector, document.knowledge(), true);
        super::selector_remarks(ui, &self.selector, document.knowledge(), Selector::parse_filter);
        // The last figures stay in view, dimmed, until the new ones are ready.
        ui.add_enabled_ui(!is_busy, |ui| match self.compared.latest() {
            None => drop(widgets::note(ui, "Following the recordings…")),
            Some(Err(error)) => widgets::fault(ui, error),
            Some(Ok(Compared { before, after })) => {
                report::frequency(ui, before.as_ref(), after);
                widgets::heading(ui, "Likeness");
                report::scores(ui, before.as_ref(), after, commands);
            }
        });
    }

    fn expectations(&mut self, ui: &mut Ui, document: &Document, session: &Session) {
        widgets::heading(ui, "Expectations");
        ui.horizontal_wrapped(|ui| {
            if ui.button("Run expectations…").clicked() {
                self.asking_for_expectations =
                    Some(FileDialog::open("Run a file of expectations", &["toml"], document.path()));
            }
            if let Some(path) = &self.expectations {
                self.requests += u32::from(ui.button("Read it again").clicked());
                widgets::note(ui, kit::file_name(path));
            }
        });
        let Some(path) = self.expectations.clone() else { return };
        let inputs = Inputs { baseline: None, selector: String::new(), ..self.inputs(document, session) };
        let (knowledge, open) = (
            document.knowledge().clone(),
            crate::recordings::file_of(&session.game.table.log).map(PathBuf::from),
        );
        let work = move |(inputs, path, _): (Inputs, PathBuf, u32), progress: &_| {
            let recordings = if inputs.held_out.is_empty() { Vec::from_iter(open) } else { inputs.held_out };
            let (mut expectations, _) = files::load(&path, |text| Expectations::parse(text, &path))?;
            if expectations.recordings.is_empty() {
                expectations.recordings = recordings;
            }
            expectations.run(&knowledge, None, progress)
        };
        match self.findings.get(ui.ctx(), document.version(), (inputs, path, self.requests), work) {
            None => drop(widgets::note(ui, "Checking…")),
            Some(Err(error)) => widgets::fault(ui, error),
            Some(Ok(findings)) => report::findings(ui, findings),
        }
    }
}

fn compare(
    now: &Knowledge,
    saved: Option<Knowledge>,
    open: Log,
    inputs: &Inputs,
    progress: &Progress,
) -> Result<Compared> {
    let logs = if inputs.held_out.is_empty() { vec![open] } else { import::find(&inputs.held_out)?.logs };
    let before = match &inputs.baseline {
        Some(path) => Some(Knowledge::load(path)?),
        None => saved,
    };
    Ok(Compared {
        before: before.map(|before| score(&before, &logs, &inputs.selector, progress)).transpose()?,
        after: score(now, &logs, &inputs.selector, progress)?,
    })
}

/// A baseline may lack an attribute that the selector names. It then has its other figures all the same.
fn score(knowledge: &Knowledge, logs: &[Log], selector: &str, progress: &Progress) -> Result<Scorecard> {
    let selector =
        Selector::parse_filter(selector, knowledge.profile()).ok().filter(|_| !selector.is_empty());
    Scorecard::of(knowledge, logs, selector.as_ref(), progress)
}
