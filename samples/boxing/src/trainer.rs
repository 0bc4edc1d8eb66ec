//! The card on the trainer and their agent: who trains, the recording, corrections, and the dialogs behind those.

use std::{path::PathBuf, time::SystemTime};

use ac_core::{Correction, Result, words};
use ac_samples::boxing::Boxer;
use ac_ui::{
    kit::{self, Reply},
    theme::Palette,
    widgets::{self, fields},
};
use egui::{Button, Context, Key, Label, RichText, ScrollArea, TextEdit, Ui, vec2};

use crate::{
    game::{Command, Game, Opponent},
    gym::Older,
    scoreboard::minutes_and_seconds,
};

/// What the person can ask about their agent.
#[derive(Clone, Debug)]
pub(crate) enum Training {
    AskForName,
    Switch(String),
    Record(bool),
    LeaveOutIdle(bool),
    Keep,
    Discard,
    AskForOlder,
    GoBackTo(PathBuf),
    StartAfresh,
    Open(Box<Correction>),
    TakeBack(Box<Correction>),
}

/// A dialog that is open.
pub(crate) enum Question {
    Name(String),
    Older(Vec<Older>),
}

impl Game {
    pub(crate) fn train(&mut self, training: Training) -> Result<()> {
        match training {
            Training::AskForName => self.ask(Question::Name(String::new()))?,
            Training::AskForOlder => self.ask(Question::Older(self.gym.older()))?,
            Training::Switch(name) => {
                self.wind_up()?;
                self.gym.switch_to(&name)?;
                self.arrange_anew()?;
            }
            Training::Record(is_on) => {
                self.is_recording = is_on;
                self.gym.skip_frames();
            }
            Training::LeaveOutIdle(is_on) => self.gym.leaves_out_idle = is_on,
            Training::Keep => {
                self.wind_up()?;
                self.take_up_lessons()?;
            }
            Training::Discard => {
                self.gym.discard_bout()?;
                self.notices.info("Discarded the bout.");
            }
            Training::GoBackTo(older) => {
                self.wind_up()?;
                self.gym.go_back_to(&older)?;
                self.notices
                    .info("Your agent is as it was then. The one that it replaces is among the older ones.");
                self.arrange_anew()?;
            }
            Training::StartAfresh => {
                self.wind_up()?;
                let aside = self.gym.start_afresh()?;
                self.notices.info(format!("Your old agent is kept as {}", aside.display()));
                self.arrange(Opponent::Fixed(Boxer::Weak), false)?;
            }
            Training::Open(correction) => {
                self.pause()?;
                let (hash, row) = (correction.origin.hash.to_string(), correction.first_row.to_string());
                let rest = ["--learned".to_owned(), hash, "--row".to_owned(), row].map(Into::into);
                let arguments = [self.gym.knowledge_path().into_os_string()].into_iter().chain(rest);
                (self.launcher)("ac-gameviewer", arguments.collect())?;
            }
            Training::TakeBack(correction) => {
                self.gym.take_back(&correction);
                self.take_up_lessons()?;
            }
        }
        Ok(())
    }

    fn ask(&mut self, question: Question) -> Result<()> {
        self.question = Some(question);
        self.pause()
    }

    /// A new bout against the same opponent, unless that is an agent which is not there.
    fn arrange_anew(&mut self) -> Result<()> {
        let is_gone = matches!(self.opponent, Opponent::Yours) && self.gym.knowledge().is_none();
        self.arrange(if is_gone { Opponent::Fixed(Boxer::Weak) } else { self.opponent.clone() }, false)
    }
}

impl Question {
    pub(crate) fn show(&mut self, ctx: &Context) -> Reply<Training> {
        match self {
            Self::Name(name) => kit::modal(ctx, "New trainer", 340.0, |ui| {
                widgets::note(ui, "Each trainer has an agent of their own. Name the style, such as brawler.");
                let label = ui.label("Name");
                ui.add(TextEdit::singleline(name)).labelled_by(label.id).request_focus();
                let reply = kit::buttons(ui, &[("Add trainer", ())], "Cancel");
                let reply =
                    if ui.input(|input| input.key_pressed(Key::Enter)) { Reply::Given(()) } else { reply };
                reply.map(|()| Training::Switch(name.clone()))
            }),
            Self::Older(older) => kit::modal(ctx, "Older agents", 460.0, |ui| {
                let remark = if older.is_empty() { "There is none yet." } else { "The newest comes first." };
                widgets::note(
                    ui,
                    format!("A copy is kept before each bout or correction is added. {remark}"),
                );
                let mut chosen = None;
                ScrollArea::vertical().max_height(380.0).show(ui, |ui| {
                    for older in older.iter() {
                        ui.horizontal(|ui| {
                            widgets::cell(ui, 80.0, RichText::new(age(older.until)).weak());
                            widgets::cell(ui, 270.0, &older.contents);
                            if ui.button("Go back to it").clicked() {
                                chosen = Some(Training::GoBackTo(older.path.clone()));
                            }
                        });
                    }
                });
                let reply = kit::buttons(ui, &[], "Close");
                chosen.map_or(reply, Reply::Given)
            }),
        }
    }
}

fn age(time: SystemTime) -> String {
    match time.elapsed().map_or(0, |age| age.as_secs() as usize / 60) {
        0 => "just now".to_owned(),
        minutes @ ..60 => format!("{minutes} min ago"),
        minutes @ ..1440 => format!("{} ago", words::count(minutes / 60, "hour")),
        minutes => format!("{} ago", words::count(minutes / 1440, "day")),
    }
}

pub(crate) fn card(ui: &mut Ui, game: &Game, commands: &mut Vec<Command>) {
    let (gym, palette) = (&game.gym, Palette::of(ui));
    let mut asked = Vec::new();
    widgets::heading(ui, "Your agent");
    widgets::card(ui, |ui| {
        ui.horizontal(|ui| {
            ui.label("Trainer");
            let all = gym.trainers().iter().map(|name| (name.as_str(), name));
            let chosen = fields::choice(ui, "Which trainer", 104.0, &gym.trainer(), gym.trainer(), all).inner;
            asked.extend(
                chosen.filter(|name| *name != gym.trainer()).map(|name| Training::Switch(name.to_owned())),
            );
            asked.extend(
                widgets::button(ui, "New…", "Another trainer, with an agent of their own")
                    .then_some(Training::AskForName),
            );
        });
        ui.horizontal(|ui| {
            let mut is_on = game.is_recording;
            let switch = ui.checkbox(&mut is_on, "Record my boxing");
            asked.extend(switch.changed().then_some(Training::Record(is_on)));
            match gym.frames() {
                0 => {}
                frames if game.is_recording => {
                    _ = ui.colored_label(palette.danger, format!("⏺ {}", minutes_and_seconds(frames)))
                }
                frames => _ = ui.weak(minutes_and_seconds(frames)),
            }
        });
        ui.add_enabled_ui(gym.knowledge().is_some() || gym.frames() > 0, |ui| {
            let text = RichText::new("Fight my agent").size(16.0).color(palette.canvas);
            if ui
                .add_sized(vec2(ui.available_width(), 34.0), Button::new(text).fill(palette.accent))
                .clicked()
            {
                commands.push(Command::Choose(Opponent::Yours));
            }
            ui.horizontal(|ui| {
                if widgets::button(
                    ui,
                    "Watch it box",
                    "It takes your place, and you can take over to correct it",
                ) {
                    commands.push(Command::WatchYourAgent);
                }
                let afresh = widgets::button(ui, "Start afresh", "The old agent is kept under another name");
                asked.extend(afresh.then_some(Training::StartAfresh));
            });
        });
        widgets::note(
            ui,
            match gym.knowledge() {
                Some(_) => format!("Knows {}", gym.contents()),
                None => "Learns from the bouts that you keep".to_owned(),
            },
        );
        ui.horizontal(|ui| {
            asked.extend(ui.link("Older agents…").clicked().then_some(Training::AskForOlder));
            let hint =
                format!("Open it in ac-viewer. Your bouts are beside it, in {}", gym.folder().display());
            if gym.knowledge().is_some() && ui.link("Copy its file's path").on_hover_text(hint).clicked() {
                ui.ctx().copy_text(gym.knowledge_path().display().to_string());
            }
        });
    });
    corrections(ui, gym.corrections(), &mut asked);
    commands.extend(asked.into_iter().map(Command::Train));
}

fn corrections(ui: &mut Ui, corrections: &[Correction], asked: &mut Vec<Training>) {
    if corrections.is_empty() {
        return;
    }
    widgets::heading(ui, "Corrections");
    ScrollArea::vertical().id_salt("corrections").max_height(92.0).show(ui, |ui| {
        for (number, correction) in (1..).zip(corrections) {
            ui.horizontal(|ui| {
                widgets::at_right(ui, |ui| {
                    let boxed = || Box::new(correction.clone());
                    asked.extend(ui.small_button("Take back").clicked().then(|| Training::TakeBack(boxed())));
                    asked.extend(ui.small_button("Open").clicked().then(|| Training::Open(boxed())));
                    widgets::at_left(ui, |ui| {
                        ui.add(Label::new(format!("{number}. {}", correction.shown())).truncate())
                    });
                });
            });
        }
    });
}

/// In a break: what is to become of the bout, if some of it has been recorded.
pub(crate) fn keep_or_discard(ui: &mut Ui, game: &Game, commands: &mut Vec<Command>) {
    let gym = &game.gym;
    if gym.frames() == 0 {
        return;
    }
    ui.separator();
    ui.weak(format!(
        "Recorded {} for {}. It is kept unless you discard it.",
        minutes_and_seconds(gym.frames()),
        gym.trainer()
    ));
    if gym.idle_seconds() > 0.0 {
        let (mut is_on, text) = (
            gym.leaves_out_idle,
            format!("Leave out the {:.0} s in which you did nothing", gym.idle_seconds()),
        );
        commands.extend(
            ui.checkbox(&mut is_on, text).changed().then_some(Command::Train(Training::LeaveOutIdle(is_on))),
        );
    }
    ui.columns(2, |columns| {
        for (ui, (name, choice)) in
            columns.iter_mut().zip([("Keep", Training::Keep), ("Discard", Training::Discard)])
        {
            commands.extend(
                ui.vertical_centered_justified(|ui| ui.button(name))
                    .inner
                    .clicked()
                    .then_some(Command::Train(choice)),
            );
        }
    });
}
