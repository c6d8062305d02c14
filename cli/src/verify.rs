//! `waxmark verify`.

use std::{io::Write, path::PathBuf};

use anyhow::Result;
use serde_json::{Value, json};
use waxmark::{
    DEFAULT_MAX_BODY_SIZE, DEFAULT_TOLERANCE, Error, Finding, VerificationError, Verified, Verifier,
};

use crate::{
    capture::{Capture, MAX_HEAD_SIZE},
    input::{self, Call, Signing},
};

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// A captured HTTP request or, with -H, the body alone
    #[arg(default_value = "-")]
    file: PathBuf,
    #[command(flatten)]
    signing: Signing,
    #[command(flatten)]
    call: Call,
    /// The window around the time
    #[arg(long, value_name = "SECONDS", default_value_t = DEFAULT_TOLERANCE)]
    tolerance: u64,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(arguments: &Arguments, output: &mut dyn Write) -> Result<bool> {
    let Arguments { signing, call, .. } = arguments;
    let verifier =
        Verifier::builder(signing.scheme()?, signing.secrets()?).tolerance(arguments.tolerance).build()?;
    let file = input::read(&arguments.file, DEFAULT_MAX_BODY_SIZE + 2 * MAX_HEAD_SIZE)?;
    let mut capture = match signing.headers.as_slice() {
        [] => Capture::read(&file)?,
        _ => Capture::from_parts(signing.headers()?, file),
    };
    let guessed_url = capture.url().filter(|_| call.url.is_none() && verifier.scheme().signs_url());
    if guessed_url.is_some() {
        capture.notes.push("the URL was taken from the request; --url sets the one that was signed".into());
    }
    let method = call.method.as_deref().or(capture.method.as_deref());
    let context = call.context().url(guessed_url.as_deref()).method(method);

    let (mut report, mut lines) = match verifier.verify(&capture.body, &capture.headers, context) {
        Ok(verified) => accepted(&verified),
        Err(Error::Rejected(error)) => {
            rejected(&error, &verifier.diagnose(&capture.body, &capture.headers, context)?)
        }
        Err(Error::Config(error)) => return Err(error.into()),
    };
    let is_accepted = report["accepted"] == true;
    // Once the signature matches, nothing was changed that matters.
    let notes = if is_accepted { &[] } else { &capture.notes[..] };
    report["notes"] = json!(notes);
    lines.extend(notes.iter().map(|note| format!("  note: {note}")));
    writeln!(output, "{}", if arguments.json { report.to_string() } else { lines.join("\n") })?;
    Ok(is_accepted)
}

fn accepted(verified: &Verified<'_>) -> (Value, Vec<String>) {
    let mut lines = vec![format!("accepted, on secret {}", verified.secret_id())];
    // Debug form, so that an id cannot send control codes to the terminal.
    lines.extend(verified.event_id().map(|id| format!("  event id: {id:?}")));
    lines.push(format!("  event key: {}", verified.event_key()));
    lines.extend(verified.timestamp().map(|time| format!("  timestamp: {time}")));
    if !verified.timestamp_signed() {
        lines.push("  no timestamp is signed, so only de-duplication stops a replay".into());
    }
    let report = json!({
        "accepted": true,
        "secret_id": verified.secret_id(),
        "timestamp": verified.timestamp(),
        "timestamp_signed": verified.timestamp_signed(),
        "event_id": verified.event_id(),
        "event_key": verified.event_key(),
    });
    (report, lines)
}

fn rejected(error: &VerificationError, findings: &[Finding]) -> (Value, Vec<String>) {
    let mut lines = vec![format!("rejected, {}: {error}", error.code())];
    lines.extend(findings.iter().map(|found| {
        format!(
            "  {} ({}): {}",
            found.code,
            if found.proven { "proven" } else { "not proven" },
            found.message
        )
    }));
    let describe =
        |found: &Finding| json!({"code": found.code, "message": found.message, "proven": found.proven});
    let report = json!({
        "accepted": false,
        "code": error.code().as_str(),
        "message": error.to_string(),
        "skew": error.skew(),
        "findings": Vec::from_iter(findings.iter().map(describe)),
    });
    (report, lines)
}
