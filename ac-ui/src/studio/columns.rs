//! The page that previews the recordings' table, and gives each column its role.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use ac_core::{
    Result, Rows,
    draft::{ColumnRole, ColumnSpread, Role, Roles, Settings, Study},
    import::Log,
    words,
};
use egui::{Button, CentralPanel, Context, Panel, RichText, TextEdit, Ui};

use super::{
    choices::Choices,
    parts, preview,
    roles::{self, colour, role_box},
};
use crate::{
    kit::Job,
    theme::Palette,
    widgets::{self, fields},
};

/// The recordings, read, with what each column holds.
struct Read {
    study: Arc<Study>,
    spreads: BTreeMap<String, ColumnSpread>,
}

#[derive(Default)]
pub(super) struct ColumnsPage {
    logs: Vec<Log>,
    reading: Option<Job<Read>>,
    read: Option<Result<Read>>,
    /// What the user has settled. The rest is guessed.
    choices: Choices,
    guessing: Option<Job<Roles>>,
    /// The last guess that succeeded.
    roles: Option<Roles>,
    /// Why the last guess failed.
    problem: Option<String>,
    ticked: BTreeSet<String>,
    filter: String,
}

impl ColumnsPage {
    pub(super) fn is_busy(&self) -> bool {
        self.reading.is_some() || self.guessing.is_some()
    }

    /// Whether a profile can be drafted.
    pub(super) fn is_ready(&self) -> bool {
        !self.is_busy()
            && self.problem.is_none()
            && self.roles.as_ref().is_some_and(|roles| roles.doubt.is_none())
    }

    pub(super) fn result(&self) -> Option<(Arc<Study>, Settings)> {
        let read = self.read.as_ref()?.as_ref().ok()?;
        Some((Arc::clone(&read.study), self.choices.settings()))
    }

    /// Reads the recordings, unless they are the ones that it has.
    pub(super) fn read(&mut self, ctx: &Context, logs: Vec<Log>) {
        if !matches!(self.read, Some(Ok(_)))
            || !self.logs.iter().map(Log::path).eq(logs.iter().map(Log::path))
        {
            self.logs = logs;
            self.read_again(ctx);
        }
    }

    fn read_again(&mut self, ctx: &Context) {
        let (logs, settings) = (self.logs.clone(), self.choices.settings());
        (self.read, self.roles, self.guessing, self.problem) = (None, None, None, None);
        self.reading = Some(Job::spawn(ctx, move |progress| {
            let study = Study::read(&logs, &settings, progress)?;
            let names = study.tables[0].columns.names();
            let spreads = names.filter_map(|name| Some((name.to_owned(), study.spread(name)?))).collect();
            Ok(Read { spreads, study: Arc::new(study) })
        }));
    }

    fn guess(&mut self, ctx: &Context) {
        if let Some((study, settings)) = self.result() {
            self.guessing = Some(Job::spawn(ctx, move |_| study.roles(&settings)));
        }
    }

    fn collect(&mut self, ctx: &Context) {
        if let Some(read) = Job::take(&mut self.reading) {
            if let Ok(read) = &read {
                self.choices.keep_columns_of(&read.study);
            }
            self.read = Some(read);
            self.guess(ctx);
        }
        if let Some(guessed) = Job::take(&mut self.guessing) {
            self.problem = guessed.as_ref().err().map(ToString::to_string);
            self.roles = guessed.ok().or(self.roles.take());
            // The buttons were drawn before this result came, so they need another frame.
            ctx.request_repaint();
        }
    }

    /// Fills what is left of `ui`.
    pub(super) fn show(&mut self, ui: &mut Ui) {
        let ctx = ui.ctx().clone();
        self.collect(&ctx);
        let (before, margins) = (self.choices.clone(), parts::margins(ui));
        // Taken out, so that the parts of the page can read them while they change the choices.
        let (read, roles) = (self.read.take(), self.roles.take());
        if let (Some(Ok(read)), Some(roles)) = (&read, &roles) {
            Panel::top("columns choices").frame(margins).show(ui, |ui| self.heading(ui, roles));
            let rows = Panel::bottom("columns rows")
                .frame(margins)
                .resizable(true)
                .default_size(140.0)
                .size_range(60.0..=420.0);
            rows.show(ui, |ui| preview::rows(ui, &read.study.tables[0], roles));
            CentralPanel::default().frame(margins).show(ui, |ui| self.list(ui, read, roles));
        } else {
            let error = read.as_ref().and_then(|read| read.as_ref().err()).map(ToString::to_string);
            CentralPanel::default().frame(margins).show(ui, |ui| self.waiting(ui, error));
        }
        (self.read, self.roles) = (read, roles);
        if self.choices.keys != before.keys {
            self.read_again(&ctx);
        } else if self.choices != before {
            self.guess(&ctx);
        }
    }

    fn waiting(&mut self, ui: &mut Ui, error: Option<String>) {
        if let Some(error) = error.or(self.problem.clone()) {
            parts::problem(ui, error);
            widgets::note(
                ui,
                "Go back to leave that file out. If the message names a setting, you can give it here.",
            );
            ui.horizontal(|ui| self.keys(ui));
        } else if let Some(job) = &self.reading {
            ui.horizontal(|ui| widgets::progress(ui, "Reading the recordings", job.fraction()));
        } else {
            ui.weak("Looking at the columns…");
        }
    }

    fn keys(&mut self, ui: &mut Ui) {
        ui.weak("Other settings")
            .on_hover_text("Keys of the profile's [recording] table, with a space between one and the next");
        if let Some(typed) = fields::text(ui, "Other settings", &self.choices.keys, "such as delay=2", 190.0)
        {
            self.choices.keys = typed;
        }
    }

    fn heading(&mut self, ui: &mut Ui, roles: &Roles) {
        if let Some(problem) = &self.problem {
            parts::problem(ui, problem);
        } else if roles.doubt.is_some() {
            self.ask_for_action(ui, roles);
        }
        ui.push_id("pace", |ui| ui.horizontal(|ui| self.pace(ui, roles)));
    }

    fn ask_for_action(&mut self, ui: &mut Ui, roles: &Roles) {
        widgets::banner(ui, Palette::of(ui).warning, |ui| {
            ui.label("Which column holds what the player did? Give it the role “action” below, or give several the role “button”.");
            if let Some(doubt) = &roles.doubt {
                widgets::note(ui, format!("It cannot be guessed: {}.", doubt.replace('`', "")));
            }
            for candidate in roles.candidates.iter().take(4) {
                ui.horizontal(|ui| {
                    let names = words::list(candidate.columns.iter().map(|(name, _)| name));
                    let role = match &candidate.columns[..] {
                        [(_, Role::Axis)] => " as an axis",
                        all if all.iter().all(|(_, role)| *role == Role::Axis) => " as axes",
                        _ => "",
                    };
                    if ui.button(format!("Use {}{role}", words::excerpt(&names))).clicked() {
                        self.choices.accept(candidate);
                    }
                    ui.add(egui::Label::new(RichText::new(candidate.samples.join(", ")).weak()).truncate());
                });
            }
        });
    }

    fn pace(&mut self, ui: &mut Ui, roles: &Roles) {
        ui.label("Each row is");
        // Whether controls are held is only found out by drafting.
        let now = self.choices.pace.or((roles.rows == Rows::Decisions).then_some((Rows::Decisions, false)));
        if roles.rows == Rows::Frames
            && ui.radio(now.is_none(), "a frame").on_hover_text("Its kind is guessed").clicked()
        {
            self.choices.pace = None;
        }
        for (pace, label, help) in [
            (
                (Rows::Frames, true),
                "a frame of held controls",
                "Steering, thrust, a paddle: the agent decides again on every frame",
            ),
            (
                (Rows::Frames, false),
                "a frame of moves that last",
                "Punches, jumps: the agent picks a move and how long it lasts",
            ),
            ((Rows::Decisions, false), "one decision", "A stroke, a card, a turn"),
        ] {
            if ui.radio(now == Some(pace), label).on_hover_text(help).clicked() {
                self.choices.pace = Some(pace);
            }
        }
        ui.add_space(16.0);
        self.keys(ui);
    }

    fn list(&mut self, ui: &mut Ui, read: &Read, roles: &Roles) {
        let wanted = self.filter.trim().to_lowercase();
        let shown: Vec<&ColumnRole> =
            roles.columns.iter().filter(|column| column.column.to_lowercase().contains(&wanted)).collect();
        ui.horizontal(|ui| self.tools(ui, &shown, roles));
        ui.spacing_mut().item_spacing.y = 2.0;
        ui.spacing_mut().scroll = egui::style::ScrollStyle::solid();
        widgets::long_list(ui, "columns", shown.len(), |ui, place| {
            self.column(ui, shown[place], read.spreads.get(&shown[place].column), roles);
        });
    }

    /// Ticking many columns, and giving them one role.
    fn tools(&mut self, ui: &mut Ui, shown: &[&ColumnRole], roles: &Roles) {
        let all = !shown.is_empty() && shown.iter().all(|column| self.ticked.contains(&column.column));
        if let Some(all) = fields::tick(ui, "Tick all", all) {
            self.ticked = shown.iter().filter(|_| all).map(|column| column.column.clone()).collect();
        }
        let find =
            ui.add(TextEdit::singleline(&mut self.filter).hint_text("Find columns").desired_width(222.0));
        ui.ctx().accesskit_node_builder(find.id, |node| node.set_label("Find columns"));
        ui.add_enabled_ui(!self.ticked.is_empty(), |ui| {
            let text = match self.ticked.len() {
                0 => "Tick several".to_owned(),
                ticked => format!("Role of the {ticked} ticked"),
            };
            if let Some(role) = role_box(ui, "Role of the ticked columns", text.into(), None) {
                let ticked: Vec<String> = std::mem::take(&mut self.ticked).into_iter().collect();
                self.choices.give(&ticked, role, roles);
            }
        });
        widgets::note(ui, summary(roles));
        if widgets::at_right(ui, |ui| {
            ui.add_enabled(self.choices != Choices::default(), Button::new("Guess again"))
        })
        .clicked()
        {
            self.choices = Choices::default();
        }
    }

    fn column(&mut self, ui: &mut Ui, column: &ColumnRole, spread: Option<&ColumnSpread>, roles: &Roles) {
        let name = &column.column;
        if fields::tick(ui, &format!("Tick {name}"), self.ticked.contains(name)).is_some()
            && !self.ticked.remove(name)
        {
            self.ticked.insert(name.clone());
        }
        let colour = colour(column.role, &Palette::of(ui));
        widgets::cell(ui, 230.0, RichText::new(words::excerpt(name)).color(colour));
        let text = RichText::new(roles::label(column.role)).color(colour);
        if let Some(role) = role_box(ui, &format!("Role of {name}"), text, Some(column.role)) {
            self.choices.give(std::slice::from_ref(name), role, roles);
        }
        widgets::column(ui, (ui.available_width() * 0.48).min(380.0), |ui| {
            if let Some(spread) = spread {
                preview::sketch(
                    ui,
                    spread,
                    !matches!(column.role, Role::Quantity | Role::Axis | Role::Time | Role::LeftOut),
                );
            }
        });
        ui.add(egui::Label::new(RichText::new(column.reason.replace('`', "")).size(12.5).weak()).truncate());
    }
}

fn summary(roles: &Roles) -> String {
    let count = |wanted: &[Role]| roles.columns.iter().filter(|column| wanted.contains(&column.role)).count();
    format!(
        "{} for what the player did, {} for what they saw, {} left out.",
        words::count(count(&[Role::Action, Role::Button, Role::Axis]), "column"),
        count(&[Role::Category, Role::Quantity]),
        count(&[Role::LeftOut])
    )
}
