//! Running the game's program once, so that neither it nor anything that it starts outlives the run.

use std::{
    ffi::{OsStr, OsString},
    fs::File,
    io::{self, Read, Seek},
    process::{Child, Command, ExitStatus, Stdio},
    thread,
    time::{Duration, Instant},
};

use super::Order;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::words;

/// A program that prints more than this is stopped, before it fills the disk.
const MOST_OUTPUT: u64 = 256 << 20;
/// The longest pause between two looks at the program.
const PAUSE: Duration = Duration::from_millis(20);
/// How many of its last lines of standard error a failure quotes.
const QUOTED_LINES: usize = 3;

/// Runs a program with its arguments, and gives the last line that it printed.
pub(super) fn run(command: &[OsString], order: &Order) -> Result<String> {
    let program = words::excerpt(&command[0].to_string_lossy());
    let mut running = Program::start(command)
        .map_err(|error| Error::new(ErrorKind::Trial, format!("cannot start `{program}`: {error}")))?;
    let (began, timeout) = (Instant::now(), order.timeout);
    let fault = loop {
        order.go_on()?;
        match running.child.try_wait() {
            Ok(Some(status)) if status.success() => return Ok(last_lines(&running.output, 1).concat()),
            Ok(Some(status)) => break failure(status),
            Err(error) => break format!("could not be watched: {error}"),
            Ok(None) if began.elapsed() > timeout => {
                break format!("was stopped, as it had not ended after {} seconds", timeout.as_secs_f64());
            }
            Ok(None) if running.printed() > MOST_OUTPUT => {
                break format!("was stopped, as it printed over {} MiB", MOST_OUTPUT >> 20);
            }
            Ok(None) => thread::sleep(PAUSE.min(began.elapsed() / 4)),
        }
    };
    let said: Vec<String> =
        last_lines(&running.errors, QUOTED_LINES).iter().map(|line| quoted(line)).collect();
    let said = if said.is_empty() { String::new() } else { format!(". It said: {}", said.join(" / ")) };
    Err(Error::new(ErrorKind::Trial, format!("`{program}` {fault}{said}")))
}

fn failure(status: ExitStatus) -> String {
    match status.code() {
        Some(code) => format!("failed with status {code}"),
        None => format!("crashed ({status})"),
    }
}

fn quoted(line: &str) -> String {
    words::in_full(&line.chars().take(300).collect::<String>())
}

/// The last few lines of a file that are not blank.
fn last_lines(mut file: &File, most: usize) -> Vec<String> {
    let mut bytes = Vec::new();
    // Output that cannot be read is reported as none.
    let _ = file.rewind().and_then(|()| file.take(2 * MOST_OUTPUT).read_to_end(&mut bytes));
    let text = String::from_utf8_lossy(&bytes);
    let lines = text.trim_start_matches('\u{feff}').rsplit(['\n', '\r']).map(str::trim);
    let mut last: Vec<String> = lines.filter(|line| !line.is_empty()).take(most).map(str::to_owned).collect();
    last.reverse();
    last
}

/// A running program. Dropping this stops it. Its output goes to files, which unlike pipes never make it wait.
struct Program {
    child: Child,
    output: File,
    errors: File,
    #[cfg(unix)]
    _group: Group,
}

impl Program {
    fn start(words: &[OsString]) -> io::Result<Self> {
        let (output, errors) = (tempfile::tempfile()?, tempfile::tempfile()?);
        let mut command = without_console(&words[0]);
        command
            .args(&words[1..])
            .stdin(Stdio::null())
            .stdout(output.try_clone()?)
            .stderr(errors.try_clone()?);
        Ok(Self {
            #[cfg(unix)]
            _group: Group::around(&mut command)?,
            child: command.spawn()?,
            output,
            errors,
        })
    }

    fn printed(&self) -> u64 {
        [&self.output, &self.errors]
            .iter()
            .filter_map(|file| file.metadata().ok())
            .map(|file| file.len())
            .sum()
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        #[cfg(windows)]
        if let Ok(None) = self.child.try_wait() {
            let id = self.child.id().to_string();
            let _ = without_console("taskkill".as_ref()).args(["/T", "/F", "/PID", &id]).output();
        }
        // These fail only if it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Windows opens a console for each command-line program that a window starts, unless it is told not to.
#[cfg(windows)]
fn without_console(program: &OsStr) -> Command {
    use std::{io::IsTerminal, os::windows::process::CommandExt};
    const CREATE_NO_WINDOW: u32 = 0x0800_0000;
    let mut command = Command::new(program);
    // In a terminal the game shares ours, so that Ctrl+C stops it too.
    if !(io::stdin().is_terminal() || io::stderr().is_terminal()) {
        command.creation_flags(CREATE_NO_WINDOW);
    }
    command
}

#[cfg(not(windows))]
fn without_console(program: &OsStr) -> Command {
    Command::new(program)
}

/// A new process group for the game, led by a watchdog that kills the group when its input closes.
///
/// That happens when this is dropped, and also when this program is interrupted or crashes.
#[cfg(unix)]
struct Group(Child);

#[cfg(unix)]
impl Group {
    fn around(game: &mut Command) -> io::Result<Self> {
        use std::os::unix::process::CommandExt;
        let mut watchdog = Command::new("/bin/sh");
        watchdog.args(["-c", "read line; kill -s KILL 0"]).process_group(0);
        let watchdog = watchdog.stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null()).spawn()?;
        game.process_group(watchdog.id() as i32);
        Ok(Self(watchdog))
    }
}

#[cfg(unix)]
impl Drop for Group {
    fn drop(&mut self) {
        // Waiting closes its input first.
        let _ = self.0.wait();
    }
}
