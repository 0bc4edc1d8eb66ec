//! The window's state, and the commands that change it.

use std::path::PathBuf;

use ac_core::{Knowledge, Result};
use ac_samples::boxing::{
    self, Adaptation, Boxer, Fight,
    game::{Action, Bout, FRAME_RATE, Side},
};
use ac_ui::{
    kit::{self, FileDialog, Notices, Reply},
    theme,
};
use egui::{Context, Key, Modifiers, Theme, Ui, ViewportCommand};

use crate::{effects::Effects, gym::Gym, keyboard::Keyboard, screen};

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

/// What the panels and the keys ask for.
#[derive(Clone, Debug)]
pub(crate) enum Command {
    /// Begins a bout, or resumes the one that is paused.
    Fight,
    Pause,
    Choose(Opponent),
    WatchYourAgent,
    StartAfresh,
    AskForFile,
    Open(PathBuf),
    SetMimicry(Mimicry),
}

/// The boxing window.
pub struct Game {
    pub(crate) fight: Fight,
    pub(crate) phase: Phase,
    pub(crate) opponent: Opponent,
    /// The person's agent is in the blue corner, and nothing is recorded.
    pub(crate) watching: bool,
    pub(crate) mimicry: Mimicry,
    pub(crate) gym: Gym,
    pub(crate) effects: Effects,
    keyboard: Keyboard,
    notices: Notices,
    dialog: Option<FileDialog>,
    seed: u64,
    /// Frames that the clock has earned and the game has not played.
    owed: f32,
    styled: bool,
}

impl Game {
    /// A game against `opponent`, which keeps the person's bouts and knowledge in `folder`.
    pub fn new(folder: PathBuf, opponent: Boxer, seed: u64) -> Result<Self> {
        Ok(Self {
            fight: Fight::new(&Boxer::Repeating(Action::Idle), &opponent, seed)?,
            phase: Phase::Ready,
            opponent: Opponent::Fixed(opponent),
            watching: false,
            mimicry: Mimicry { window_minutes: Some(2.0), frozen: false, rewarded: false },
            gym: Gym::open(folder),
            effects: Effects::default(),
            keyboard: Keyboard::default(),
            notices: Notices::default(),
            dialog: None,
            seed,
            owed: 0.0,
            styled: false,
        })
    }

    /// The fight on the screen.
    pub fn fight(&self) -> &Fight {
        &self.fight
    }

    pub(crate) fn bout(&self) -> &Bout {
        self.fight.bout()
    }

    /// Blue's name, then red's.
    pub(crate) fn names(&self) -> [&str; 2] {
        let red = match &self.opponent {
            Opponent::Fixed(boxer) => boxer.name(),
            Opponent::Mimic => "mimic",
            Opponent::Yours => "Your agent",
        };
        [if self.watching { "Your agent" } else { "You" }, red]
    }

    fn run(&mut self, command: Command) -> Result<()> {
        match command {
            Command::Fight if matches!(self.phase, Phase::Fighting | Phase::Countdown(_)) => {}
            Command::Fight => {
                if self.phase == Phase::Over {
                    self.fight.next_bout();
                    self.effects = Effects::default();
                }
                self.keyboard = Keyboard::default();
                self.phase = Phase::Countdown(COUNTDOWN_FRAMES);
            }
            Command::Pause if matches!(self.phase, Phase::Fighting | Phase::Countdown(_)) => {
                self.phase = Phase::Paused
            }
            Command::Pause => {}
            Command::Choose(Opponent::Yours) => {
                self.arrange(Opponent::Yours, false)?;
                self.run(Command::Fight)?;
            }
            Command::Choose(opponent) => self.arrange(opponent, false)?,
            Command::WatchYourAgent => {
                self.arrange(self.opponent.clone(), true)?;
                self.run(Command::Fight)?;
            }
            Command::StartAfresh => {
                let aside = self.gym.start_afresh()?;
                self.notices.info(format!("Your old agent is kept as {}", aside.display()));
                self.arrange(Opponent::Fixed(Boxer::Weak), false)?;
            }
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
        }
        Ok(())
    }

    /// Ends the bout, keeping what it taught, and puts other boxers in the ring.
    fn arrange(&mut self, opponent: Opponent, watching: bool) -> Result<()> {
        self.gym.end_bout();
        let nothing = Knowledge::empty(&boxing::profile());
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
        (self.phase, self.effects) = (Phase::Ready, Effects::default());
        self.adjust_mimic()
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
                self.fight.steer(self.keyboard.wish(self.fight.bout()));
                self.fight.advance()?;
                if !self.watching {
                    self.gym.record(self.fight.row())?;
                }
                self.effects.follow(self.fight.bout());
                if self.bout().result().is_some() {
                    (self.phase, self.effects) = (Phase::Over, Effects::settled(self.fight.bout()));
                    self.gym.end_bout();
                }
            }
            Phase::Ready | Phase::Paused | Phase::Over => {}
        }
        Ok(())
    }

    /// Plays the frames that are due, at the game's own rate whatever the display's.
    fn keep_time(&mut self, ctx: &Context) {
        if !matches!(self.phase, Phase::Fighting | Phase::Countdown(_)) {
            return;
        }
        // Space and the arrows belong to the boxer now, not to a button.
        ctx.memory_mut(egui::Memory::stop_text_input);
        ctx.input(|input| self.keyboard.read(input));
        self.owed =
            (self.owed + ctx.input(|input| input.stable_dt) * FRAME_RATE as f32).min(MOST_FRAMES_AT_ONCE);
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

    fn read_commands(&mut self, ctx: &Context) -> Vec<Command> {
        let mut commands: Vec<_> = kit::dropped(ctx).into_iter().take(1).map(Command::Open).collect();
        if ctx.input_mut(|input| input.consume_key(Modifiers::COMMAND, Key::Q)) {
            ctx.send_viewport_cmd(ViewportCommand::Close);
        }
        if let Some(reply) = self.dialog.as_mut().map(|dialog| dialog.show(ctx)) {
            self.dialog.take_if(|_| !matches!(reply, Reply::Pending));
            if let Reply::Given(path) = reply {
                commands.push(Command::Open(path));
            }
            return commands;
        }
        let pressed = |key| ctx.input(|input| input.key_pressed(key));
        let left_window = ctx.input(|input| input.events.contains(&egui::Event::WindowFocused(false)));
        if pressed(Key::Enter) && ctx.memory(|memory| memory.focused().is_none()) {
            commands.push(Command::Fight);
        } else if pressed(Key::Escape) || (left_window && !self.watching) {
            commands.push(Command::Pause);
        }
        commands
    }
}

impl eframe::App for Game {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        let ctx = ui.ctx().clone();
        if !std::mem::replace(&mut self.styled, true) {
            theme::install(&ctx);
            ctx.set_theme(Theme::Dark);
            ctx.request_discard("the theme changed");
        }
        let mut commands = self.read_commands(&ctx);
        self.keep_time(&ctx);
        let corner = screen::show(ui, self, &mut commands);
        for command in commands {
            if let Err(error) = self.run(command) {
                self.notices.error(error);
            }
            theme::cover(&ctx, self.names());
            ctx.request_repaint();
        }
        self.gym.troubles().into_iter().for_each(|trouble| self.notices.error(trouble));
        // Over the ring, a message would hide the boxers or the button that starts the bout.
        self.notices.show(&ctx, corner);
    }
}
