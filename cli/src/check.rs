//! `waxmark check`.

use std::{io::Write, time::Duration};

use anyhow::{Context, Result};
use ureq::{
    Agent,
    http::{Request, Uri},
    tls::{RootCerts, TlsConfig},
};
use waxmark::Signer;

use crate::{
    input::{self, Signing},
    probes,
};

const TIMEOUT: Duration = Duration::from_secs(15);

#[derive(clap::Args)]
pub(crate) struct Arguments {
    /// Your own endpoint. Nothing is sent anywhere else
    endpoint: String,
    #[command(flatten)]
    signing: Signing,
    /// The public URL, for schemes that sign it [default: the endpoint]
    #[arg(long)]
    url: Option<String>,
}

pub(crate) fn run(arguments: &Arguments, output: &mut dyn Write) -> Result<bool> {
    let endpoint = arguments.endpoint.trim_ascii();
    let uri = endpoint.parse::<Uri>().ok().filter(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
    let uri = uri.context("the endpoint must be a URL that starts with http:// or https://")?;
    let signer = Signer::new(arguments.signing.scheme()?, arguments.signing.secrets()?)?;
    let given = arguments.signing.headers()?;
    let given = input::borrowed(&given);

    let agent = agent();
    let mut failures = 0;
    for probe in probes::all(&signer, arguments.url.as_deref().unwrap_or(endpoint), &given)? {
        let signed = probe.headers.iter().map(|(name, value)| (name.as_bytes(), value.as_bytes()));
        let request = Request::post(&uri).header("Content-Type", "application/json");
        let request = signed
            .chain(given.iter().copied())
            .fold(request, |request, (name, value)| request.header(name, value));
        let status = match agent.run(request.body(&probe.body)?) {
            Ok(response) => response.status().as_u16(),
            Err(error) => {
                writeln!(output, "FAIL  {:<10} no answer: {}", probe.name, error.to_string().escape_debug())?;
                return Ok(false);
            }
        };
        match probe.judge(status) {
            None => writeln!(output, "pass  {:<10} {status}", probe.name)?,
            Some(fault) => {
                failures += 1;
                writeln!(output, "FAIL  {:<10} {status}  {fault}", probe.name)?;
            }
        }
    }
    if !signer.scheme().has_timestamp() {
        writeln!(output, "This scheme has no timestamp, so no stale or future delivery was sent.")?;
    }
    Ok(failures == 0)
}

fn agent() -> Agent {
    Agent::config_builder()
        .max_redirects(0)
        .proxy(None)
        .http_status_as_error(false)
        .max_idle_connections(0)
        .timeout_global(Some(TIMEOUT))
        .user_agent(concat!("waxmark-check/", env!("CARGO_PKG_VERSION")))
        .tls_config(TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build())
        .build()
        .into()
}
