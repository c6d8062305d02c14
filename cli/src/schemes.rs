//! `waxmark schemes`.

use std::io::Write;

use anyhow::Result;
use serde_json::{Value, json};
use waxmark::Scheme;

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Print this scheme's description, which is a start for a custom one
    name: Option<String>,
    /// Print the list as JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(arguments: &Arguments, output: &mut dyn Write) -> Result<()> {
    if let Some(name) = &arguments.name {
        writeln!(output, "{}", Scheme::new(name)?.description().replace("\n  ", "\n"))?;
    } else if arguments.json {
        writeln!(output, "{}", Scheme::builtin().iter().map(facts).collect::<Result<Value>>()?)?;
    } else {
        writeln!(
            output,
            "{:<19}{:<31}{:<11}{:<10}also called",
            "scheme", "signature header", "timestamp", "event id"
        )?;
        Scheme::builtin().iter().try_for_each(|scheme| writeln!(output, "{}", row(scheme).trim_end()))?;
    }
    Ok(())
}

fn row(scheme: &Scheme) -> String {
    let timestamp = match (scheme.signs_timestamp(), scheme.has_timestamp()) {
        (true, _) => "signed",
        (false, true) => "unsigned",
        (false, false) => "none",
    };
    let id = if scheme.signs_event_id() { "signed" } else { "none" };
    let header = scheme.header_names().next().unwrap_or_default();
    let aliases = Vec::from_iter(scheme.aliases()).join(", ");
    format!("{:<19}{header:<31}{timestamp:<11}{id:<10}{aliases}", scheme.name())
}

fn facts(scheme: &Scheme) -> Result<Value> {
    Ok(json!({
        "name": scheme.name(),
        "aliases": Vec::from_iter(scheme.aliases()),
        "has_timestamp": scheme.has_timestamp(),
        "signs_timestamp": scheme.signs_timestamp(),
        "signs_event_id": scheme.signs_event_id(),
        "signs_url": scheme.signs_url(),
        "description": serde_json::from_str::<Value>(scheme.description())?,
    }))
}
