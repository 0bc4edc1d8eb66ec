//! The window itself: opening it, starting another, and dropping files on it.

use std::{
    env,
    ffi::OsStr,
    path::PathBuf,
    process::{self, ExitCode},
};

use ac_core::{Error, ErrorKind, Result};
use eframe::{EventLoopBuilder, UserEvent};
use egui::{Align2, Context, FontId, Id, LayerId, Order, ViewportBuilder};

use super::terminal;
use crate::theme;

/// Opens a window and runs the app in it. Where none can be opened, says why, and then `without_display`.
pub fn run<A: eframe::App + 'static>(
    program: &str,
    without_display: &str,
    start: impl FnOnce(&Context) -> A,
) -> ExitCode {
    let viewport = ViewportBuilder::default()
        .with_title(program)
        .with_app_id(program)
        .with_inner_size([1280.0, 720.0])
        .with_min_inner_size([900.0, 540.0])
        .with_drag_and_drop(true);
    let options = eframe::NativeOptions {
        viewport,
        event_loop_builder: Some(Box::new(suit_system)),
        ..Default::default()
    };
    let create: eframe::AppCreator<'_> = Box::new(|creation| {
        theme::install(&creation.egui_ctx);
        Ok(Box::new(start(&creation.egui_ctx)))
    });
    let cause = match eframe::run_native(program, options, create) {
        Ok(()) => return ExitCode::SUCCESS,
        // winit's own message is a path into its source code, which tells the user nothing.
        Err(eframe::Error::WinitEventLoop(_)) => "there is no display to open a window on".to_owned(),
        Err(error) => format!("cannot open a window on this display: {error}"),
    };
    terminal::complain(&format!("{program}: {cause}.\n{without_display}"));
    ExitCode::FAILURE
}

/// winit's own menu would take Cmd+Q and end the program at once. Without it, the keys reach the window, which asks
/// about unsaved work.
#[cfg(target_os = "macos")]
fn suit_system(builder: &mut EventLoopBuilder<UserEvent>) {
    use winit::platform::macos::EventLoopBuilderExtMacOS;
    builder.with_default_menu(false);
}

/// winit is not told of dropped files under Wayland, so X11 comes first. Nearly every Wayland desktop offers both.
#[cfg(all(unix, not(target_os = "macos")))]
fn suit_system(builder: &mut EventLoopBuilder<UserEvent>) {
    use winit::platform::x11::EventLoopBuilderExtX11;
    if env::var_os("DISPLAY").is_some_and(|display| !display.is_empty()) {
        builder.with_x11();
    }
}

#[cfg(not(unix))]
fn suit_system(_: &mut EventLoopBuilder<UserEvent>) {}

/// Starts another of the suite's programs: the one beside this one, or else the one on the PATH.
pub fn launch(program: &str, arguments: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Result<()> {
    let name = format!("{program}{}", env::consts::EXE_SUFFIX);
    let beside = env::current_exe().ok().map(|own| own.with_file_name(&name)).filter(|path| path.is_file());
    let mut child =
        process::Command::new(beside.unwrap_or(name.into())).args(arguments).spawn().map_err(|error| {
            let cause =
                format!("cannot start {program} ({error}); install it beside this program or on the PATH");
            Error::new(ErrorKind::Io, cause)
        })?;
    std::thread::spawn(move || child.wait());
    Ok(())
}

/// The files dropped on the window in this frame. While some hover over it, says that they can be dropped.
pub fn dropped(ctx: &Context) -> Vec<PathBuf> {
    if ctx.input(|input| !input.raw.hovered_files.is_empty()) {
        let painter = ctx.layer_painter(LayerId::new(Order::Tooltip, Id::new("drop")));
        let (rect, style) = (ctx.content_rect(), ctx.global_style());
        painter.rect_filled(rect, 0.0, style.visuals.panel_fill.gamma_multiply(0.85));
        let font = FontId::proportional(24.0);
        painter.text(rect.center(), Align2::CENTER_CENTER, "Drop to open", font, style.visuals.text_color());
    }
    ctx.input(|input| input.raw.dropped_files.iter().map(|file| file.path().to_owned()).collect())
}
