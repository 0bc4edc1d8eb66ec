//! What is on the canvas and what is selected, kept in step with the knowledge and the settings.

mod memory;
mod narrowing;

use std::{path::Path, sync::Arc};

use ac_core::{
    Grouping, Knowledge, Profile, Result, SituationId, StepId,
    explore::{Selection, Summary},
    picture::{Focus, Item},
    words,
};
use ac_ui::{
    canvas::{Canvas, Event, Mark, Scene, Target, mark_steps},
    kit::{Job, Store},
};
use egui::Context;
use memory::Memory;
use narrowing::Wide;

use crate::{
    command::ViewCommand,
    view::{Continuity, GroupBy, Request, Settings, View, pick, refocused},
};

#[derive(Default)]
pub(crate) struct Viewing {
    ctx: Context,
    pub(crate) memory: Memory,
    /// The knowledge and settings that the next view is to show.
    wanted: Option<(Knowledge, Settings)>,
    view: Option<View>,
    /// Whether `view` shows older knowledge than is wanted.
    outdated: bool,
    job: Option<Job<(View, Scene)>>,
    /// Counts the graphs shown. The ids of steps and nodes hold only within one epoch.
    pub(crate) epoch: u64,
    /// The epoch in which the knowledge on show was first shown.
    pub(crate) edition: u64,
    pub(crate) canvas: Canvas,
    /// Its steps are those of the view's knowledge.
    pub(crate) selection: Selection,
    pub(crate) summary: Summary,
    /// A selection to take up with the next view.
    incoming: Option<Selection>,
    /// The steps that a prune would remove.
    doomed: Option<Arc<[StepId]>>,
    earlier: Vec<(GroupBy, Focus)>,
    wide: Option<Wide>,
    /// The situation whose menu was last asked for.
    pub(crate) pointed: Option<SituationId>,
}

impl Viewing {
    pub(crate) fn view(&self) -> Option<&View> {
        self.view.as_ref()
    }

    /// The settings last asked for, which the view may not show yet.
    pub(crate) fn settings(&self) -> Option<&Settings> {
        self.wanted.as_ref().map(|(_, settings)| settings)
    }

    pub(crate) fn can_go_back(&self) -> bool {
        !self.earlier.is_empty()
    }

    pub(crate) fn progress(&self) -> Option<f32> {
        self.job.as_ref().map(Job::fraction)
    }

    /// Starts on another file, as it was last seen.
    pub(crate) fn open(&mut self, ctx: &Context, store: &Store, knowledge: &Knowledge, path: Option<&Path>) {
        let memory = Memory::load(store, path);
        let wanted =
            Some((knowledge.clone(), memory.settings.clone().unwrap_or_else(|| Settings::new(knowledge))));
        *self = Self { ctx: ctx.clone(), memory, wanted, epoch: self.epoch + 1, ..Self::default() };
        self.request(Continuity::Afresh);
    }

    /// Shows the knowledge as it is after a change, with the nodes where they were.
    pub(crate) fn follow(&mut self, changed: &Knowledge) {
        let Some((knowledge, settings)) = &mut self.wanted else { return };
        (*knowledge, self.outdated) = (changed.clone(), true);
        settings.focus = refocused(&settings.focus, changed);
        self.incoming = self.incoming.take().map(|selection| selection.found_in(changed));
        let search = settings.selector(changed.profile());
        let finds_any = search.is_some_and(|search| changed.steps().any(|step| search.selects(step)));
        if settings.search.is_some() && !finds_any {
            return self.widen();
        }
        let same = self.view.as_ref().filter(|view| view.settings.groups_like(settings));
        self.request(same.map_or(Continuity::Afresh, |view| Continuity::Steady(Arc::clone(&view.plan))));
    }

    fn request(&mut self, continuity: Continuity) {
        let Some((knowledge, settings)) = &self.wanted else { return };
        let same = self.view.as_ref().filter(|view| {
            view.settings.groups_like(settings)
                && cut_alike(view.graph().knowledge.profile(), knowledge.profile())
        });
        self.request_grouped(continuity, same.map(|view| view.graph().grouping.clone()));
    }

    fn request_grouped(&mut self, continuity: Continuity, grouping: Option<Grouping>) {
        let Some((knowledge, settings)) = self.wanted.clone() else { return };
        let level = self.view.as_ref().filter(|_| !self.outdated).map(|view| Arc::clone(&view.level));
        let request =
            Request { knowledge, settings, pins: self.memory.pins.clone(), continuity, grouping, level };
        self.job = Some(Job::spawn(&self.ctx, |progress| request.build(progress)));
    }

    /// Stops laying out, and goes back to the settings of what is on show.
    pub(crate) fn cancel(&mut self) {
        self.job = None;
        let Some((knowledge, settings)) = &mut self.wanted else { return };
        match &self.view {
            Some(view) if !self.outdated => *settings = view.settings.clone(),
            // What is on show is of older knowledge, so it cannot stay. The default settings lay out quickly.
            _ => {
                *settings = Settings::new(knowledge);
                self.request(Continuity::Afresh);
            }
        }
    }

    /// Takes up the new view, if it is ready.
    pub(crate) fn collect(&mut self) -> Result<()> {
        // Saving waits for the end of a drag, which changes the settings in every frame.
        if !self.ctx.input(|input| input.pointer.any_down()) {
            self.memory.save();
        }
        let Some((view, scene)) = Job::take(&mut self.job).transpose()? else { return Ok(()) };
        self.canvas.set_scene(scene);
        let earlier = self.view.take();
        match &earlier {
            Some(earlier) if !view.fresh && earlier.settings.search == view.settings.search => {
                let known: std::collections::HashSet<_> = earlier.keys.iter().collect();
                self.canvas.include((0..view.keys.len()).filter(|&node| !known.contains(&view.keys[node])));
            }
            _ => self.canvas.fit(),
        }
        if earlier.is_none_or(|earlier| !Arc::ptr_eq(&earlier.level, &view.level)) {
            (self.epoch, self.doomed, self.pointed) = (self.epoch + 1, None, None);
        }
        if self.outdated {
            self.edition = self.epoch;
        }
        if let Some((_, wanted)) = &mut self.wanted {
            (wanted.situations, wanted.actions) = (view.settings.situations, view.settings.actions);
        }
        let selection = match self.incoming.take() {
            Some(selection) => selection,
            None if self.outdated => self.selection.found_in(&view.graph().knowledge),
            None => self.selection.clone(),
        };
        (self.view, self.outdated) = (Some(view), false);
        self.select(selection);
        Ok(())
    }

    fn select(&mut self, selection: Selection) {
        self.summary =
            self.view.as_ref().map(|view| Summary::of(view.graph(), &selection.steps)).unwrap_or_default();
        self.selection = selection;
        self.mark();
    }

    /// Shows which steps a prune would remove, or stops showing it.
    pub(crate) fn preview(&mut self, doomed: Option<&Arc<[StepId]>>) {
        if self.doomed.as_ref().map(Arc::as_ptr) != doomed.map(Arc::as_ptr) {
            self.doomed = doomed.cloned();
            self.mark();
        }
    }

    fn mark(&mut self) {
        // A search selects everything on show, and marking all of it would tell the user nothing.
        let selected = if self.is_search_selected() { &[] } else { &self.selection.steps[..] };
        let Some(view) = &self.view else { return };
        let (scene, graph) = (self.canvas.scene_mut(), view.graph());
        let rest = if view.part.path.is_empty() { Mark::Plain } else { Mark::Faded };
        scene.looks.iter_mut().for_each(|look| look.mark = Mark::Plain);
        scene.edge_marks.fill(rest);
        mark_steps(scene, graph, &view.part.path, Mark::Lit);
        match &self.doomed {
            Some(doomed) => mark_steps(scene, graph, doomed, Mark::Doomed),
            None => mark_steps(scene, graph, selected, Mark::Selected),
        }
    }

    /// A short name for the selection, for the history.
    pub(crate) fn describe_selection(&self) -> String {
        let steps = words::count(self.selection.steps.len(), "step");
        let Some(view) = &self.view else { return steps };
        match (self.selection.description(view.graph().knowledge.profile()), &self.summary.actions[..]) {
            (Some(text), _) if text.len() <= 50 => format!("{text} ({steps})"),
            (_, [only]) => format!("{} ({steps})", view.level.labels.get(&only.value)),
            _ => steps,
        }
    }

    /// Carries out a command given in `epoch` or later. Returns something to tell the user, if it could not be.
    pub(crate) fn run(&mut self, command: ViewCommand, epoch: u64) -> Option<&'static str> {
        let (knowledge, settings) = self.wanted.clone()?;
        // After an edit, the steps that a command names must be found again.
        let stale = self.outdated || epoch != self.epoch;
        let current = |selection: Selection| if stale { selection.found_in(&knowledge) } else { selection };
        match command {
            ViewCommand::Set(new) => {
                self.set(Settings { focus: settings.focus, search: settings.search, ..*new })
            }
            ViewCommand::Focus(focus) => {
                let focus = if stale { refocused(&focus, &knowledge) } else { focus };
                if let Focus::Around(selection) = &focus {
                    self.make_room_for(selection);
                }
                self.go(settings.grouping, focus);
            }
            ViewCommand::Narrow(search) => self.narrow(search),
            ViewCommand::Widen if settings.search.is_none() => {}
            ViewCommand::Widen => {
                self.incoming = Some(Selection::default());
                self.widen();
            }
            ViewCommand::Deselect if self.is_search_selected() || self.selection == Selection::default() => {
                return self.run(ViewCommand::Widen, epoch);
            }
            ViewCommand::Deselect => self.select(Selection::default()),
            ViewCommand::SelectAll => self.select_nodes(0..self.canvas.scene().looks.len(), true),
            ViewCommand::Reveal(selection) => self.reveal(current(selection), settings),
            ViewCommand::Expand | ViewCommand::OpenFiner if self.selection.steps.is_empty() => {
                return Some("Select a node first.");
            }
            ViewCommand::Expand => self.expand(&self.selected_nodes()),
            ViewCommand::OpenFiner => {
                match GroupBy::finer(&self.view.as_ref()?.graph().grouping.attributes, knowledge.profile()) {
                    Some(finer) => self.go(finer, Focus::Inside(current(self.selection.clone()))),
                    None => return Some("These nodes are as fine as they get."),
                }
            }
            ViewCommand::Back => {
                let (grouping, focus) = self.earlier.pop()?;
                self.wanted = Some((
                    knowledge.clone(),
                    Settings { grouping, focus: refocused(&focus, &knowledge), ..settings },
                ));
                self.request(Continuity::Afresh);
            }
            ViewCommand::Unpin => {
                self.memory.pins.clear();
                self.memory.changed = true;
                self.request(Continuity::Afresh);
            }
            ViewCommand::Arrange => self.request(Continuity::Afresh),
            ViewCommand::Fit => self.canvas.fit(),
            ViewCommand::ZoomIn => self.canvas.zoom(1.25),
            ViewCommand::ZoomOut => self.canvas.zoom(0.8),
        }
        None
    }

    fn set(&mut self, mut new: Settings) {
        let has_selection = !self.selection.steps.is_empty() && !self.is_search_selected();
        let Some((knowledge, settings)) = &mut self.wanted else { return };
        let only_colours = Settings { colouring: new.colouring, ..settings.clone() } == new;
        if new.grouping != settings.grouping && new.focus != Focus::Whole && has_selection {
            let selection =
                if self.outdated { self.selection.found_in(knowledge) } else { self.selection.clone() };
            new.focus = Focus::Around(selection);
        }
        *settings = new.clone();
        (self.memory.settings, self.memory.changed) = (Some(new.clone()), true);
        match &mut self.view {
            Some(view) if only_colours && self.job.is_none() => {
                view.settings = new;
                view.colour(self.canvas.scene_mut());
            }
            _ => self.request(Continuity::Afresh),
        }
    }

    fn go(&mut self, grouping: GroupBy, focus: Focus) {
        let Some((_, settings)) = &mut self.wanted else { return };
        let left = (
            std::mem::replace(&mut settings.grouping, grouping),
            std::mem::replace(&mut settings.focus, focus),
        );
        // A path is lit by marks of its own.
        if matches!(settings.focus, Focus::Sequence(..)) {
            self.incoming = Some(Selection::default());
        }
        let browsing = matches!((&left.1, &settings.focus), (Focus::Sequence(..), Focus::Sequence(..)));
        if !browsing && (&left.0, &left.1) != (&settings.grouping, &settings.focus) {
            self.earlier.push(left);
        }
        self.request(Continuity::Afresh);
    }

    /// Selects steps of the wanted knowledge. The picture changes only if it lacks most of them.
    fn reveal(&mut self, selection: Selection, settings: Settings) {
        if let Some(view) = self.view.as_ref().filter(|_| self.job.is_none() && !self.outdated) {
            let shown: std::collections::HashSet<_> = view.part.action_nodes.iter().copied().collect();
            let hits = selection.steps.iter().filter(|&&step| shown.contains(&view.graph().node_of(step)));
            if hits.count() * 2 >= selection.steps.len() {
                self.select(selection);
                return self.canvas.reveal(self.selected_nodes());
            }
        }
        self.make_room_for(&selection);
        self.incoming = Some(selection.clone());
        self.go(settings.grouping, Focus::Around(selection));
    }

    fn selected_nodes(&self) -> Vec<usize> {
        let looks = &self.canvas.scene().looks;
        (0..looks.len()).filter(|&node| looks[node].mark == Mark::Selected).collect()
    }

    fn expand(&mut self, nodes: &[usize]) {
        let Some(view) = self.view.as_ref().filter(|_| self.job.is_none() && !self.outdated) else { return };
        let items: Vec<Item> =
            nodes.iter().map(|&node| self.canvas.scene().picture.nodes[node].item).collect();
        self.request(Continuity::Expanded(Arc::clone(&view.plan), view.part.clone(), items));
    }

    /// With `actions_only`, a situation is not taken whole, since it may have actions that are not on show.
    fn select_nodes(&mut self, nodes: impl IntoIterator<Item = usize>, actions_only: bool) {
        let (Some(view), scene) = (&self.view, self.canvas.scene()) else { return };
        let wanted =
            |&node: &usize| !actions_only || matches!(scene.picture.nodes[node].item, Item::Action(_));
        let picks = nodes.into_iter().filter(wanted).filter_map(|node| pick(scene, Target::Node(node)));
        self.select(Selection::of(view.graph(), picks));
    }

    /// Acts on what the user did on the canvas. With `adding`, a click adds to the selection.
    pub(crate) fn handle(&mut self, event: Event, adding: bool) {
        let (Some(view), scene) = (&self.view, self.canvas.scene()) else { return };
        self.pointed = None;
        if let Event::RightClicked(Target::Node(node)) = event
            && let Item::Situation(id) = scene.picture.nodes[node].item
        {
            self.pointed = Some(id);
        }
        match event {
            Event::RightClicked(Target::Node(node)) if scene.looks[node].mark == Mark::Selected => {}
            Event::Clicked(Some(target)) | Event::RightClicked(target) => match pick(scene, target) {
                Some(pick) if adding => self.select(self.selection.toggled(view.graph(), pick)),
                pick => self.select(Selection::of(view.graph(), pick)),
            },
            Event::Clicked(None) if adding => {}
            Event::Clicked(None) => self.select(Selection::default()),
            Event::DoubleClicked(node) => self.expand(&[node]),
            Event::Boxed(nodes) => {
                let has_action =
                    nodes.iter().any(|&node| matches!(scene.picture.nodes[node].item, Item::Action(_)));
                self.select_nodes(nodes, has_action);
            }
            Event::Moved(nodes) => {
                let scene = self.canvas.scene_mut();
                self.memory.changed = true;
                for node in nodes {
                    self.memory.pins.insert(view.keys[node], scene.rect(node).center().into());
                    scene.looks[node].pinned = true;
                }
            }
        }
    }
}

/// Whether a grouping means the same under both profiles.
fn cut_alike(one: &Profile, other: &Profile) -> bool {
    let (ours, theirs) = (&one.attributes, &other.attributes);
    let levels = |profile: &Profile| -> Vec<Vec<usize>> {
        profile.abstractions.iter().map(|level| level.attributes.clone()).collect()
    };
    ours.iter().map(|it| (&it.name, &it.cuts)).eq(theirs.iter().map(|it| (&it.name, &it.cuts)))
        && levels(one) == levels(other)
}
