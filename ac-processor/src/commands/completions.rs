use anyhow::Result;
use clap::CommandFactory;
use clap_complete::Shell;

use crate::{Cli, console::Console};

#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(ac-processor completions bash)")]
pub(crate) struct Args {
    /// The shell to complete in
    shell: Shell,
}

#[derive(serde::Serialize)]
struct Report {
    shell: String,
    script: String,
}

impl std::fmt::Display for Report {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(&self.script)
    }
}

pub(crate) fn run(args: Args, console: &Console) -> Result<()> {
    // The generator panics if it cannot write, so it is not given standard output.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), env!("CARGO_BIN_NAME"), &mut script);
    match console.is_json() {
        true => console.report(&Report { shell: args.shell.to_string(), script: String::from_utf8(script)? }),
        false => console.pass_on(|out| out.write_all(&script)),
    }
}
