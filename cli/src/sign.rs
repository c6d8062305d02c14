//! `waxmark sign`.

use std::{io::Write, path::PathBuf};

use anyhow::{Result, ensure};
use waxmark::{DEFAULT_MAX_BODY_SIZE, SignOptions, Signer};

use crate::input::{self, Call, Signing};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// The body. Send it with `curl --data-binary`, since `--data` drops newlines
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    signing: Signing,
    #[command(flatten)]
    call: Call,
    /// The value of the scheme's id header, if it has one
    #[arg(long)]
    id: Option<String>,
}

pub(crate) fn run(arguments: &Arguments, output: &mut dyn Write) -> Result<()> {
    let signer = Signer::new(arguments.signing.scheme()?, arguments.signing.secrets()?)?;
    let body = input::read(&arguments.file, DEFAULT_MAX_BODY_SIZE)?;
    ensure!(body.len() <= DEFAULT_MAX_BODY_SIZE, "the body is over 32 MiB");
    let given = arguments.signing.headers()?;
    let given = input::borrowed(&given);
    let options = SignOptions::default().id(arguments.id.as_deref()).headers(&given);
    for (name, value) in signer.sign_with(&body, arguments.call.context(), options)? {
        writeln!(output, "{name}: {value}")?;
    }
    for (name, value) in given {
        output.write_all(&[name, b": ", value, b"\n"].concat())?;
    }
    Ok(())
}
