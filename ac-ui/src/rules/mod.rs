//! The builder of selectors: lists and text that stay in step, and the decisions that they are about.

mod lists;

use ac_core::{
    Knowledge, Logic, Result, Rule,
    explore::{Clause, Purpose, Reach},
    words,
};
use egui::{Align, Context, Id, Layout, ScrollArea, Ui, vec2};
use lists::Lists;

use crate::{
    kit::{self, Cached, FileDialog, Reply},
    stage::clips::{Clips, MOST_MOMENTS},
    studio::Library,
    widgets::{self, SelectorBox, fields},
};

const HEIGHT: f32 = 380.0;
const LISTS_WIDTH: f32 = 640.0;

/// Has every builder in this window look for recordings in `library`.
pub(crate) fn install(ctx: &Context, library: &Library) {
    ctx.data_mut(|data| data.insert_temp(Id::NULL, library.clone()));
}

/// A dialog whose answer is a selector's text.
pub(crate) struct Builder {
    title: String,
    knowledge: Knowledge,
    purpose: Purpose,
    text: String,
    field: SelectorBox,
    /// Those of the last text that could be read, with any that are unfinished.
    clauses: Logic<Clause>,
    lists: Lists,
    /// With the text that it is of.
    reach: Cached<String, (String, Reach)>,
    clips: Option<Clips>,
    folder_dialog: Option<FileDialog>,
}

impl Builder {
    pub(crate) fn new(
        ctx: &Context,
        title: &str,
        text: &str,
        knowledge: &Knowledge,
        purpose: Purpose,
    ) -> Self {
        let profile = knowledge.profile();
        let library = ctx.data(|data| data.get_temp::<Library>(Id::NULL));
        let lists = Lists::new(knowledge, purpose);
        let clauses = Clause::read(text, profile).ok().filter(|_| !text.trim().is_empty());
        Self {
            title: title.to_owned(),
            knowledge: knowledge.clone(),
            purpose,
            text: text.to_owned(),
            field: SelectorBox::default(),
            clauses: clauses.unwrap_or_else(|| Logic::All(Vec::from_iter(lists.new_clause(0)))),
            lists,
            reach: Cached::default(),
            clips: library.map(|library| Clips::new(knowledge, library.whereabouts(Some(knowledge), []))),
            folder_dialog: None,
        }
    }

    pub(crate) fn is_busy(&self) -> bool {
        self.reach.is_busy()
    }

    /// Call it in every frame until it is answered.
    pub(crate) fn show(&mut self, ctx: &Context) -> Reply<String> {
        if self.folder_dialog.is_some() {
            if let Some((folder, clips)) =
                FileDialog::take(&mut self.folder_dialog, ctx).pop().zip(self.clips.as_mut())
            {
                clips.look_in(folder);
            }
            return Reply::Pending;
        }
        let width = (ctx.content_rect().width() - 80.0).clamp(LISTS_WIDTH + 200.0, 1080.0);
        kit::modal(ctx, &self.title.clone(), width, |ui| {
            self.offer_known_rules(ui);
            ui.horizontal_top(|ui| {
                let top_down = Layout::top_down(Align::Min);
                ui.allocate_ui_with_layout(vec2(LISTS_WIDTH, HEIGHT), top_down, |ui| self.show_lists(ui));
                ui.allocate_ui_with_layout(vec2(ui.available_width(), HEIGHT), top_down, |ui| {
                    self.show_reach(ui)
                });
            });
            self.show_text(ui);
            let read = self.read();
            // In a scope of its own, so that the buttons stay the same as it comes and goes.
            ui.scope(|ui| match &read {
                Err(error) if !self.text.trim().is_empty() => widgets::fault(ui, &error.cause),
                _ if lists::has_unfinished(&self.clauses) => {
                    drop(widgets::note(ui, "A line with nothing chosen does not count."))
                }
                _ => drop(widgets::note(ui, " ")),
            });
            kit::buttons(ui, &[("Use this rule", ())], "Cancel").and_then(|()| read.ok())
        })
    }

    fn read(&self) -> Result<String> {
        self.purpose.parse(&self.text, self.knowledge.profile()).map(|_| self.text.trim().to_owned())
    }

    /// A ban or a filter can be the start of another, or be asked about under Compare.
    fn offer_known_rules(&mut self, ui: &mut Ui) {
        let profile = self.knowledge.profile();
        let filters = profile.filters.iter().filter_map(|filter| match &filter.rule {
            Rule::When(selector) => {
                Some((selector, format!("The filter “{}”", words::excerpt(&filter.name))))
            }
            _ => None,
        });
        let bans = self
            .knowledge
            .bans()
            .iter()
            .map(|ban| (ban, format!("The ban “{}”", words::excerpt(&ban.with_names(profile)))));
        let mut known = bans.chain(filters).map(|(selector, label)| (selector.to_string(), label)).peekable();
        if self.purpose == Purpose::Rule
            && known.peek().is_some()
            && let Some(text) =
                fields::choice(ui, "Start from", 260.0, &self.text, "Start from a ban or a filter…", known)
                    .inner
            && let Ok(clauses) = Clause::read(&text, profile)
        {
            (self.text, self.clauses) = (text, clauses);
        }
    }

    fn show_lists(&mut self, ui: &mut Ui) {
        let before = self.clauses.clone();
        let area = ScrollArea::both().max_height(HEIGHT).min_scrolled_height(HEIGHT).max_width(LISTS_WIDTH);
        area.auto_shrink(false).show(ui, |ui| self.lists.show(ui, &mut self.clauses));
        if self.clauses != before {
            self.text = Clause::write(&self.clauses, self.knowledge.profile());
            ui.ctx().request_repaint();
        }
    }

    fn show_text(&mut self, ui: &mut Ui) {
        let (knowledge, takes_now) = (&self.knowledge, self.purpose != Purpose::Steps);
        self.field.check(&self.text, knowledge, self.purpose);
        let suggest = |text: &str| ac_core::explore::complete_selector(text, knowledge, takes_now);
        if self.field.show_with(ui, "The same as text", &mut self.text, suggest).changed()
            && let Ok(clauses) = Clause::read(&self.text, knowledge.profile())
        {
            self.clauses = clauses;
        }
    }

    fn show_reach(&mut self, ui: &mut Ui) {
        ui.set_height(HEIGHT);
        let Ok(selector) = self.purpose.parse(&self.text, self.knowledge.profile()) else {
            // No count is on its way, so none may keep the window waiting.
            self.reach = Cached::default();
            widgets::note(
                ui,
                "Choose from the lists, and the decisions that this is about are counted and played here.",
            );
            return;
        };
        let knowledge = self.knowledge.clone();
        let count = move |text, _: &_| Ok((text, Reach::of(&knowledge, &selector, MOST_MOMENTS)));
        let Some(Ok((text, reach))) = self.reach.get(ui.ctx(), 0, self.text.clone(), count) else { return };
        let all = self.knowledge.len();
        let share = widgets::percent(reach.decisions as f64 / all.max(1) as f64);
        let (some, all) = (words::thousands(reach.decisions), words::count(all, "recorded decision"));
        ui.add_enabled_ui(*text == self.text, |ui| {
            widgets::heading(ui, format!("It affects {some} of {all} ({share})"))
        });
        widgets::warnings(ui, &reach.doubts);
        if let Some(clips) = self.clips.as_mut().filter(|_| reach.decisions > 0)
            && clips.show(ui, text, None, || reach.moments.clone())
        {
            self.folder_dialog = Some(FileDialog::folder("Which folder holds the recordings?", None));
        }
    }
}
