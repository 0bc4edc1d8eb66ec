//! The window's state, and the commands that change it.

use std::{ffi::OsString, path::PathBuf, time::Instant};

use ac_core::{Knowledge, Result};
use ac_samples::boxing::{
    self, Adaptation, Boxer, Fight,
    game::{Action, Bout, FRAME_RATE, Side},
};
use ac_samples::common::Contestant;
use ac_ui::{
    kit::{self, FileDialog, Notices},
    theme,
};
use egui::{Context, Theme, Ui};

use crate::{
    effects::Effects,
    gym::{FIRST_TRAINER, Gym},
    keyboard::Keyboard,
    ringside::Ringside,
    screen,
    takeover::{Coaching, Past, Takeover},
    trainer::{Question, Training},
};

mod input;

const COUNTDOWN_FRAMES: u32 = 75;
/// After a hitch the game drops what it owes beyond this, rather than race to catch up.
const MOST_FRAMES_AT_ONCE: f32 = 8.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Phase {
    Ready,
    /// Frames until the bell.
    Countdown(u32),
    Fighting,
    Paused,
    Over,
}

#[derive(Clone, Debug)]
pub(crate) enum Opponent {
    Fixed(Boxer),
    /// Learns from the person while they fight.
    Mimic,
    /// The agent learned from the person.
    Yours,
}

/// How the mimic learns.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mimicry {
    pub(crate) window_minutes: Option<f64>,
    pub(crate) frozen: bool,
    pub(crate) rewarded: bool,
}

/// What there is to see of an agent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Sight {
    LastDecision,
    DecisionsLive,
    Graph,
}

/// Starts one of the suite's programs with these arguments.
type Launcher = Box<dyn FnMut(&str, Vec<OsString>) -> Result<()>>;

/// What the panels and the keys ask for.
#[derive(Clone, Debug)]
pub(crate) enum Command {
    /// Begins a bout, or resumes the one that is paused.
    Fight,
    Pause,
    Choose(Opponent),
    WatchYourAgent,
    Train(Training),
    Coach(Coaching),
    AskForFile,
    Open(PathBuf),
    SetMimicry(Mimicry),
    /// Opens another window on the agent in a corner.
    Show(Side, Sight),
}

/// The boxing window.
pub struct Game {
    pub(crate) fight: Fight,
    pub(crate) phase: Phase,
    pub(crate) opponent: Opponent,
    /// The person's agent is in the blue corner.
    pub(crate) watching: bool,
    pub(crate) mimicry: Mimicry,
    pub(crate) gym: Gym,
    pub(crate) effects: Effects,
    /// For each corner that holds an agent.
    pub(crate) ringsides: [Option<Ringside>; 2],
    /// Whether the person's boxing is recorded.
    pub(crate) is_recording: bool,
    pub(crate) past: Past,
    pub(crate) takeover: Option<Takeover>,
    pub(crate) question: Option<Question>,
    pub(crate) launcher: Launcher,
    pub(crate) notices: Notices,
    keyboard: Keyboard,
    dialog: Option<FileDialog>,
    seed: u64,
    /// Frames that the clock has earned and the game has not played.
    owed: f32,
    styled: bool,
    /// When the window, shown or not, last had a turn.
    last_turn: Instant,
}

impl Game {
    /// A game against `opponent`, which keeps the person's bouts and knowledge in `folder`.
    pub fn new(folder: PathBuf, opponent: Boxer, seed: u64) -> Result<Self> {
        let mut game = Self {
            fight: Fight::new(&Boxer::Repeating(Action::Idle), &opponent, seed)?,
            phase: Phase::Ready,
            opponent: Opponent::Fixed(opponent),
            watching: false,
            mimicry: Mimicry { window_minutes: Some(2.0), frozen: false, rewarded: false },
            gym: Gym::open(folder, FIRST_TRAINER)?,
            is_recording: true,
            past: Past::default(),
            takeover: None,
            question: None,
            effects: Effects::default(),
            ringsides: [None, None],
            launcher: Box::new(kit::launch),
            keyboard: Keyboard::default(),
            notices: Notices::default(),
            dialog: None,
            seed,
            owed: 0.0,
            styled: false,
            last_turn: Instant::now(),
        };
        game.take_seats();
        Ok(game)
    }

    /// Has `launcher` start the viewers.
    #[must_use]
    pub fn launching_with(
        mut self,
        launcher: impl FnMut(&str, Vec<OsString>) -> Result<()> + 'static,
    ) -> Self {
        self.launcher = Box::new(launcher);
        self
    }

    /// Has the person's boxing train the agent of this name.
    pub fn switch_trainer(&mut self, name: &str) -> Result<()> {
        self.train(Training::Switch(name.to_owned()))
    }

    /// The fight on the screen.
    pub fn fight(&self) -> &Fight {
        &self.fight
    }

    pub(crate) fn bout(&self) -> &Bout {
        &self.fight.bout
    }

    /// Blue's name, then red's.
    pub(crate) fn names(&self) -> [&str; 2] {
        let red = match &self.opponent {
            Opponent::Fixed(boxer) => boxer.name(),
            Opponent::Mimic => "mimic",
            Opponent::Yours if self.watching => "Its twin",
            Opponent::Yours => "Your agent",
        };
        [if self.watching && self.takeover.is_none() { "Your agent" } else { "You" }, red]
    }

    fn run(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Fight if matches!(self.phase, Phase::Fighting | Phase::Countdown(_)) => {}
            Command::Fight => {
                if self.phase == Phase::Over {
                    self.wind_up()?;
                    self.fight.next_bout();
                    (self.effects, self.past) = Default::default();
                }
                self.count_down();
            }
            Command::Pause => self.pause()?,
            Command::Choose(Opponent::Yours) => {
                self.arrange(Opponent::Yours, false)?;
                self.run(Command::Fight)?;
            }
            Command::Choose(opponent) => self.arrange(opponent, false)?,
            Command::WatchYourAgent => {
                self.arrange(self.opponent.clone(), true)?;
                self.run(Command::Fight)?;
            }
            Command::Train(training) => self.train(training)?,
            Command::Coach(coaching) => self.coach(coaching)?,
            Command::AskForFile => {
                self.dialog = Some(FileDialog::open(
                    "Fight a knowledge file",
                    &["ac"],
                    Some(&self.gym.knowledge_path()),
                ));
                self.run(Command::Pause)?;
            }
            Command::Open(path) => self.arrange(Opponent::Fixed(Boxer::open(path)?), false)?,
            Command::SetMimicry(mimicry) => {
                self.mimicry = mimicry;
                self.adjust_mimic()?;
            }
            Command::Show(side, sight) => self.show(side, sight)?,
        }
        Ok(())
    }

    /// Goes on from the moment that the ring shows, after a countdown.
    pub(crate) fn count_down(&mut self) {
        // A recording cannot go back.
        if self.past.go_on_from(&self.fight) {
            self.take_seats();
        }
        (self.phase, self.keyboard) = (Phase::Countdown(COUNTDOWN_FRAMES), Keyboard::default());
    }

    pub(crate) fn pause(&mut self) -> Result<()> {
        if matches!(self.phase, Phase::Fighting | Phase::Countdown(_)) {
            self.phase = Phase::Paused;
        }
        self.gym.review_bout()
    }

    /// Keeps what the person has boxed or shown, and has not discarded.
    pub(crate) fn wind_up(&mut self) -> Result<()> {
        self.coach(Coaching::HandBack)?;
        self.gym.keep_bout().into_iter().for_each(|remark| self.notices.info(remark));
        Ok(())
    }

    /// Ends the bout, keeping what it taught, and puts other boxers in the ring.
    pub(crate) fn arrange(&mut self, opponent: Opponent, watching: bool) -> Result<()> {
        self.wind_up()?;
        let nothing = Knowledge::empty(&boxing::nearest_profile());
        let yours = || Boxer::agent(self.gym.knowledge().unwrap_or(&nothing));
        let red = match &opponent {
            Opponent::Fixed(boxer) => boxer.clone(),
            Opponent::Mimic => Boxer::adaptive(&nothing, Adaptation::mimic(self.mimicry.window_minutes)),
            Opponent::Yours => yours(),
        };
        let blue = if watching { yours() } else { Boxer::Repeating(Action::Idle) };
        self.seed = self.seed.wrapping_add(1);
        self.fight = Fight::new(&blue, &red, self.seed)?;
        (self.opponent, self.watching) = (opponent, watching);
        (self.phase, self.effects, self.past) = (Phase::Ready, Effects::default(), Past::default());
        self.take_seats();
        self.adjust_mimic()
    }

    pub(crate) fn take_seats(&mut self) {
        let yours = self.gym.knowledge_path();
        let red = match &self.opponent {
            Opponent::Fixed(Boxer::Agent { path, .. }) => Some(Ringside::new("agent", path.clone())),
            Opponent::Fixed(_) => None,
            Opponent::Mimic => Some(Ringside::new("mimic", None)),
            Opponent::Yours => Some(Ringside::new("clone", Some(yours.clone()))),
        };
        self.ringsides = [self.watching.then(|| Ringside::new("clone", Some(yours))), red];
    }

    fn show(&mut self, side: Side, sight: Sight) -> Result<()> {
        let (Some(ringside), Some(driver)) = (&self.ringsides[side as usize], self.fight.driver(side)) else {
            return Ok(());
        };
        let mut arguments = vec![ringside.knowledge_file(driver, &self.gym)?.into_os_string()];
        if sight == Sight::Graph {
            return (self.launcher)("ac-viewer", arguments);
        }
        let Some((recording, last_row)) = ringside.recorded() else { return Ok(()) };
        arguments.push(recording.into());
        if sight == Sight::LastDecision {
            arguments.extend([
                "--row".into(),
                last_row.saturating_sub(self.past.back() as usize).to_string().into(),
            ]);
        }
        (self.launcher)("ac-gameviewer", arguments)
    }

    /// Lets each agent take up its knowledge file if that has been saved.
    fn take_up_saved_knowledge(&mut self) {
        for side in Side::BOTH {
            let (Some(ringside), Some(driver)) =
                (&mut self.ringsides[side as usize], self.fight.driver_mut(side))
            else {
                continue;
            };
            match ringside.reload(driver) {
                Ok(true) => {
                    self.notices.info(format!("{} now plays as saved.", self.names()[side as usize]));
                    self.gym.catch_up();
                }
                Ok(false) => {}
                Err(error) => self.notices.error(format!("The agent keeps what it knew. {error}")),
            }
        }
    }

    fn record_agents(&mut self) {
        for side in Side::BOTH {
            let Some(ringside) = &mut self.ringsides[side as usize] else { continue };
            if let Err(error) = ringside.record(&self.fight, side, &self.gym) {
                self.notices.error(error);
            }
        }
    }

    fn adjust_mimic(&mut self) -> Result<()> {
        if let (Opponent::Mimic, Some(mimic)) = (&self.opponent, self.fight.driver_mut(Side::Red)) {
            mimic.freeze(self.mimicry.frozen);
            mimic.set_rewarded(self.mimicry.rewarded);
            mimic.set_window(self.mimicry.window_minutes)?;
        }
        Ok(())
    }

    fn play_frame(&mut self) -> Result<()> {
        match self.phase {
            Phase::Countdown(0) => (self.phase, self.keyboard) = (Phase::Fighting, Keyboard::default()),
            Phase::Countdown(left) => self.phase = Phase::Countdown(left - 1),
            Phase::Fighting => {
                self.advance()?;
                self.effects.follow(&self.fight.bout);
                if self.bout().result().is_some() {
                    (self.phase, self.effects) = (Phase::Over, Effects::settled(&self.fight.bout));
                    self.gym.review_bout()?;
                }
            }
            Phase::Ready | Phase::Paused | Phase::Over => {}
        }
        Ok(())
    }

    /// Plays one frame of the bout, and gives its rows to whatever records them.
    fn advance(&mut self) -> Result<()> {
        let (wish, blue) = (self.keyboard.wish(&self.fight.bout), self.bout().fighter(Side::Blue));
        let was_free = blue.can_act() && blue.busy_for() == 0;
        if self.watching {
            self.past.remember(&self.fight);
        }
        if !self.watching || self.takeover.is_some() {
            self.fight.steer(wish);
        }
        self.fight.advance()?;
        self.record_agents();
        if self.watching {
            self.past.note(self.fight.row());
            self.takeover.iter_mut().for_each(|takeover| takeover.note(&self.fight, wish, was_free));
        } else if self.is_recording {
            self.gym.record(self.fight.row())?;
        }
        Ok(())
    }

    /// Plays the frames that are due, at the game's own rate whatever the display's.
    fn keep_time(&mut self, ctx: &Context, seconds: f32) {
        if !matches!(self.phase, Phase::Fighting | Phase::Countdown(_)) {
            return;
        }
        self.take_up_saved_knowledge();
        // Space and the arrows belong to the boxer now, not to a button.
        ctx.memory_mut(egui::Memory::stop_text_input);
        ctx.input(|input| self.keyboard.read(input));
        self.owed = (self.owed + seconds * FRAME_RATE as f32).min(MOST_FRAMES_AT_ONCE);
        // Rounding keeps a display of nearly 60 Hz from playing no frame, and then two.
        while self.owed >= 0.5 {
            self.owed -= 1.0;
            if let Err(error) = self.play_frame() {
                self.notices.error(error);
                (self.phase, self.owed) = (Phase::Paused, 0.0);
            }
        }
        ctx.request_repaint();
    }
}

impl Drop for Game {
    /// The gym keeps a bout by itself.
    fn drop(&mut self) {
        let kept = self.coach(Coaching::HandBack);
        self.gym.troubles.extend(kept.err());
    }
}

impl eframe::App for Game {
    /// A hidden window gets no `ui` and no time from egui, but a bout that is watched from the game viewer must go on.
    fn logic(&mut self, ctx: &Context, _: &mut eframe::Frame) {
        let seconds = std::mem::replace(&mut self.last_turn, Instant::now()).elapsed().as_secs_f32();
        if self.watching
            && self.takeover.is_none()
            && ctx.input(|input| input.viewport().visible()) == Some(false)
        {
            self.keep_time(ctx, seconds);
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let ctx = ui.ctx().clone();
        if !std::mem::replace(&mut self.styled, true) {
            theme::install(&ctx);
            ctx.set_theme(Theme::Dark);
            ctx.request_discard("the theme changed");
        }
        let mut commands = self.read_commands(&ctx);
        self.keep_time(&ctx, ctx.input(|input| input.stable_dt));
        let corner = screen::show(ui, self, &mut commands);
        for command in commands {
            if let Err(error) = self.run(command) {
                self.notices.error(error);
            }
            theme::cover(&ctx, self.names());
            ctx.request_repaint();
        }
        self.gym.troubles.drain(..).for_each(|trouble| self.notices.error(trouble));
        self.notices.warn_all(self.gym.warnings.drain(..));
        // Over the ring, a message would hide the boxers or the button that starts the bout.
        self.notices.show(&ctx, corner);
    }
}
