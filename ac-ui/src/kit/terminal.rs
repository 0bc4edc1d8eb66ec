//! A window's command line. On Windows such a program has no console, and borrows that of the terminal that started it.

use std::io::{self, StdoutLock};

/// Parses the command line, with patterns such as `logs\*.csv` expanded. Prints help or a mistake, and exits.
pub fn arguments<A: clap::Parser>() -> A {
    A::try_parse_from(wild::args_os()).unwrap_or_else(|error| exit_with(&error))
}

/// Prints help or a mistake on the command line, and exits.
pub fn exit_with(error: &clap::Error) -> ! {
    if error.use_stderr() {
        complain(error.to_string().trim_end());
        std::process::exit(error.exit_code());
    }
    system::connect(io::stdout());
    error.exit()
}

/// Standard output, for a command that prints.
pub fn output() -> StdoutLock<'static> {
    system::connect(io::stdout());
    io::stdout().lock()
}

/// Says why the program cannot go on: on standard error, or in a message box if that leads nowhere.
pub fn complain(text: &str) {
    system::complain(text);
}

#[cfg(windows)]
mod system {
    use std::{
        io,
        os::windows::io::{AsHandle, AsRawHandle},
    };

    use winsafe::{AttachConsole, HWND, PidParent, co::MB, prelude::Handle};

    /// Returns whether the stream now leads somewhere. One that leads to a file or a pipe is left alone.
    pub(super) fn connect(stream: impl AsHandle) -> bool {
        let handle = stream.as_handle();
        let is_open = !handle.as_raw_handle().is_null() && handle.try_clone_to_owned().is_ok();
        is_open || AttachConsole(PidParent::Parent).is_ok()
    }

    pub(super) fn complain(text: &str) {
        if connect(io::stderr()) {
            eprintln!("{text}");
        } else {
            let _ = HWND::NULL.MessageBox(text, "Cannot start", MB::ICONERROR);
        }
    }
}

#[cfg(not(windows))]
mod system {
    pub(super) fn connect(_: std::io::Stdout) {}

    pub(super) fn complain(text: &str) {
        eprintln!("{text}");
    }
}
