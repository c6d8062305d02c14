//! The `waxmark` command.

mod capture;
mod check;
mod input;
mod probes;
mod schemes;
mod sign;
mod verify;

use std::{
    io::{self, Write},
    process::ExitCode,
};

use clap::Parser;

/// Verify, sign and diagnose webhook deliveries.
///
/// Secrets come from WAXMARK_SECRET or --secret-file, never from an argument.
/// Exits 0 for success, 1 for a rejection or a failed check, and 2 for wrong use.
#[derive(Parser)]
#[command(name = "waxmark", version)]
enum Command {
    /// Verify a captured request, or a body and its headers, and explain a rejection
    Verify(verify::Arguments),
    /// Print the headers that sign a body, for `curl -H @FILE`
    Sign(sign::Arguments),
    /// Make a new secret
    Secret,
    /// List the schemes, or print one's description
    Schemes(schemes::Arguments),
    /// Send test deliveries to your own endpoint, and report what it accepts
    Check(check::Arguments),
}

/// Whether the command's answer is yes.
fn run(command: Command, output: &mut dyn Write) -> anyhow::Result<bool> {
    match command {
        Command::Verify(arguments) => return verify::run(&arguments, output),
        Command::Check(arguments) => return check::run(&arguments, output),
        Command::Sign(arguments) => sign::run(&arguments, output)?,
        Command::Secret => writeln!(output, "{}", waxmark::generate_secret()?)?,
        Command::Schemes(arguments) => schemes::run(&arguments, output)?,
    }
    Ok(true)
}

fn main() -> ExitCode {
    match run(Command::parse(), &mut io::stdout()) {
        Ok(yes) => ExitCode::from(u8::from(!yes)),
        Err(error) => {
            if error.downcast_ref::<io::Error>().is_none_or(|error| error.kind() != io::ErrorKind::BrokenPipe)
            {
                eprintln!("error: {error:#}");
            }
            ExitCode::from(2)
        }
    }
}
