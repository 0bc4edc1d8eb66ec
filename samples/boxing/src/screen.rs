//! The window's layout, and the cards shown over the ring between bouts.

use ac_samples::boxing::game::{BoutResult, FRAME_RATE, Side, Totals, Verdict};
use ac_ui::widgets;
use egui::{
    Align, Align2, Button, CentralPanel, Color32, FontId, Frame, Layout, Panel, Rect, RichText, ScrollArea,
    Slider, Ui, UiBuilder, vec2,
};

use crate::{
    arena::{self, Camera},
    colours::{CHALK, GOLD, HALL},
    corner,
    game::{Command, Game, Opponent, Phase, Sight},
    keys, scoreboard,
    takeover::Coaching,
    trainer,
};

/// Returns where the panel on the right is.
pub(crate) fn show(ui: &mut Ui, game: &Game, commands: &mut Vec<Command>) -> Rect {
    Panel::left("keys").exact_size(216.0).resizable(false).show(ui, |ui| {
        ScrollArea::vertical().show(ui, keys::show);
    });
    let corner = Panel::right("corner").exact_size(264.0).resizable(false).show(ui, |ui| {
        ScrollArea::vertical().show(ui, |ui| corner::show(ui, game, commands));
    });
    CentralPanel::default().frame(Frame::new().fill(HALL)).show(ui, |ui| {
        let whole = ui.max_rect();
        let (board, floor) = whole.split_top_bottom_at_y(whole.top() + scoreboard::HEIGHT);
        let painter = ui.painter_at(whole);
        let camera = Camera::new(&painter, floor.translate(game.effects.shake()));
        arena::draw(&camera, game.bout(), game.effects.shock);
        game.effects.draw(&camera);
        scoreboard::draw(&painter, board, game.bout(), game.names(), &game.effects);
        if matches!(game.phase, Phase::Fighting | Phase::Countdown(_)) {
            caption(&painter, floor, game);
        }
        match game.phase {
            Phase::Fighting => {}
            Phase::Countdown(left) => {
                let (word, colour) = if left > 25 { ("READY", CHALK) } else { ("BOX!", GOLD) };
                let place = floor.center() - vec2(0.0, floor.height() * 0.3);
                painter.text(place, Align2::CENTER_CENTER, word, FontId::proportional(56.0), colour);
            }
            Phase::Ready | Phase::Paused | Phase::Over => card(ui, floor, game, commands),
        }
    });
    corner.response.rect
}

/// Under the ring: who boxes, and whether that is learned.
fn caption(painter: &egui::Painter, floor: Rect, game: &Game) {
    let (text, colour) = match &game.takeover {
        Some(_) => ("Show it what to do.   H: hand back   B: discard and go back".to_owned(), GOLD),
        None if game.watching => ("Your agent boxes.   B: go back 2 s   H: take over".to_owned(), CHALK),
        None if game.is_recording => (format!("⏺ Recording for {}", game.gym.trainer()), CHALK),
        None => ("Not recording".to_owned(), CHALK),
    };
    let text = painter.layout_no_wrap(text, FontId::proportional(15.0), colour);
    let place = Align2::CENTER_BOTTOM.anchor_size(floor.center_bottom() - vec2(0.0, 8.0), text.size());
    painter.rect_filled(place.expand2(vec2(10.0, 4.0)), 6.0, HALL);
    painter.galley(place.min, text, colour);
}

/// The card keeps to the half of the ring in which the boxers are not.
fn card(ui: &mut Ui, floor: Rect, game: &Game, commands: &mut Vec<Command>) {
    let boxers_below = Side::BOTH.map(|side| game.bout().fighter(side).place.y).iter().sum::<i32>() >= 0;
    let height = match game.phase {
        Phase::Over => 265.0,
        Phase::Paused => 150.0 + 60.0 * game.ringsides.iter().flatten().count() as f32,
        _ => 190.0,
    };
    let height = match game.phase {
        Phase::Ready => height,
        _ if game.watching => height + 64.0,
        _ if game.gym.idle_seconds() > 0.0 => height + 90.0,
        _ if game.gym.frames() > 0 => height + 64.0,
        _ => height,
    };
    let align = if boxers_below { Align2::CENTER_TOP } else { Align2::CENTER_BOTTOM };
    let area = align.align_size_within_rect(vec2(400.0, height), floor.shrink(8.0));
    let frame = Frame::new().fill(HALL.gamma_multiply(0.97)).stroke((1.0, Color32::from_gray(70)));
    ui.scope_builder(UiBuilder::new().max_rect(area).layout(Layout::top_down(Align::Center)), |ui| {
        frame.corner_radius(10).inner_margin(14).show(ui, |ui| {
            let button = match game.bout().result() {
                Some(result) => verdict(ui, game, result),
                None if game.takeover.is_some() => {
                    ui.label(RichText::new("You have taken over").size(30.0));
                    "Hand back"
                }
                None if game.phase == Phase::Paused => {
                    ui.label(RichText::new("Paused").size(30.0));
                    questions(ui, game, commands);
                    "Resume"
                }
                None => welcome(ui, game),
            };
            coaching(ui, game, commands);
            trainer::keep_or_discard(ui, game, commands);
            ui.add_space(8.0);
            ui.spacing_mut().button_padding = vec2(22.0, 7.0);
            if widgets::primary(ui, button).clicked() {
                let hands_back = game.takeover.is_some() && game.phase == Phase::Paused;
                commands.push(if hands_back { Command::Coach(Coaching::HandBack) } else { Command::Fight });
            }
            widgets::note(ui, "or press Enter");
        });
    });
}

/// While an agent boxes: going back and taking over, or what is to become of a takeover.
fn coaching(ui: &mut Ui, game: &Game, commands: &mut Vec<Command>) {
    let seconds = |frames: u32| frames as f32 / FRAME_RATE as f32;
    if !game.watching || game.phase == Phase::Ready {
        return;
    }
    ui.separator();
    if let Some(takeover) = &game.takeover {
        ui.weak(format!(
            "You have shown {:.1} s. It is learned unless you discard it.",
            seconds(takeover.frames())
        ));
        let first = match game.phase {
            Phase::Over => ("Keep it", Command::Coach(Coaching::HandBack)),
            _ => ("Box on", Command::Fight),
        };
        let choices = [first, ("Discard and go back", Command::Coach(Coaching::TakeItBack))];
        return ui.columns(2, |columns| {
            for (ui, (name, command)) in columns.iter_mut().zip(choices) {
                commands.extend(
                    ui.vertical_centered_justified(|ui| ui.button(name)).inner.clicked().then_some(command),
                );
            }
        });
    }
    ui.weak("To correct it, go back to before its mistake and take over.");
    ui.horizontal(|ui| {
        let label = ui.label("Go back");
        let (mut back, reach) = (-seconds(game.past.back()), seconds(game.past.reach(&game.fight)));
        ui.spacing_mut().slider_width = 150.0;
        let slider = Slider::new(&mut back, -reach..=0.0).show_value(false);
        if ui.add(slider).labelled_by(label.id).changed() {
            commands.push(Command::Coach(Coaching::GoBack((-back * FRAME_RATE as f32).round() as u32)));
        }
        ui.label(format!("{:.1} s", seconds(game.past.back())));
        widgets::at_right(ui, |ui| {
            if ui.add_enabled(game.phase == Phase::Paused, Button::new("Take over")).clicked() {
                commands.push(Command::Coach(Coaching::TakeOver));
            }
        });
    });
}

/// For each agent in the ring, the ways to look into it.
fn questions(ui: &mut Ui, game: &Game, commands: &mut Vec<Command>) {
    for (side, name) in Side::BOTH.into_iter().zip(game.names()) {
        let Some(ringside) = &game.ringsides[side as usize] else { continue };
        let last = game.fight.driver(side).and_then(|driver| driver.recent().next_back()?.action);
        ui.weak(last.map_or(name.to_owned(), |action| format!("{name} last chose {}", action.name())));
        ui.columns(2, |columns| {
            let why = Button::new("Why did it do that?");
            if columns[0].add_enabled(ringside.recorded().is_some(), why).clicked() {
                commands.push(Command::Show(side, Sight::LastDecision));
            }
            if columns[1].button("Open its graph").clicked() {
                commands.push(Command::Show(side, Sight::Graph));
            }
        });
    }
}

fn welcome(ui: &mut Ui, game: &Game) -> &'static str {
    let [blue, red] = game.names();
    ui.add(egui::Label::new(RichText::new(format!("{blue}  v  {red}")).size(30.0)).truncate());
    ui.label(match game.opponent {
        Opponent::Mimic => "The mimic knows nothing yet. It picks up whatever you do, and does it back to you.",
        _ if !game.is_recording => "You are blue. Recording is off, so this bout teaches nothing.",
        _ => "You are blue. Box for a minute or two, then click \u{201c}Fight my agent\u{201d} to meet what was learned from you.",
    });
    "Fight"
}

fn verdict(ui: &mut Ui, game: &Game, result: BoutResult) -> &'static str {
    let [blue, red] = game.names();
    let headline = match result.verdict {
        Verdict::Win if game.watching => format!("{blue} wins by knockout"),
        Verdict::Win => "You win by knockout".to_owned(),
        Verdict::Loss => format!("{red} wins by knockout"),
        Verdict::Draw => "A draw".to_owned(),
    };
    let colour = if result.verdict == Verdict::Win { GOLD } else { CHALK };
    ui.add(egui::Label::new(RichText::new(headline).size(26.0).color(colour)).truncate());
    ui.add_space(4.0);
    let figures = |totals: Totals| {
        let stopped = totals.blocked + totals.dodged;
        [
            format!("{} of {}", totals.landed, totals.thrown),
            totals.counters.to_string(),
            totals.haymakers.to_string(),
            stopped.to_string(),
        ]
    };
    let names = ["landed", "counters", "haymakers", "blocked or dodged"].map(String::from);
    let [left, right] = result.totals.map(figures);
    ui.columns(3, |columns| {
        for (column, (head, cells)) in columns.iter_mut().zip([(blue, left), ("", names), (red, right)]) {
            column.vertical_centered(|ui| {
                ui.add(egui::Label::new(RichText::new(head).weak()).truncate());
                cells.into_iter().for_each(|cell| drop(ui.label(cell)));
            });
        }
    });
    "Rematch"
}
