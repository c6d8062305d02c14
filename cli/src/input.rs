//! The arguments that several commands share, and the files that they name.

use std::{
    env,
    fs::File,
    io::{self, IsTerminal, Read},
    path::{Path, PathBuf},
    time::SystemTime,
};

use anyhow::{Context, Result, bail, ensure};
use waxmark::{Scheme, Secret, UnixTime};
use zeroize::Zeroizing;

const MAX_SETTINGS_SIZE: usize = 64 * 1024;

pub(crate) type Header = (Vec<u8>, Vec<u8>);

#[derive(clap::Args)]
pub(crate) struct Signing {
    /// A name from `waxmark schemes`, or a .json file that describes a custom scheme
    #[arg(long)]
    scheme: String,
    /// A file with one secret on each line, newest first. It replaces WAXMARK_SECRET
    #[arg(long, value_name = "FILE")]
    secret_file: Option<PathBuf>,
    /// Another name for the scheme's signature header
    #[arg(long, value_name = "NAME")]
    signature_header: Option<String>,
    /// A header, as "Name: value", or @FILE with one on each line
    #[arg(short = 'H', long = "header", value_name = "HEADER")]
    pub(crate) headers: Vec<String>,
}

impl Signing {
    pub(crate) fn scheme(&self) -> Result<Scheme> {
        let scheme = if self.scheme.to_ascii_lowercase().ends_with(".json") {
            let text = read_settings(Path::new(&self.scheme)).context("cannot read --scheme")?;
            let json = text.trim_start_matches('\u{feff}');
            serde_json::from_str::<serde_json::Value>(json).context("the --scheme file is not JSON")?;
            Scheme::new(json)?
        } else {
            Scheme::new(&self.scheme)?
        };
        Ok(self.signature_header.as_ref().map_or(Ok(scheme.clone()), |name| scheme.with_header(name))?)
    }

    pub(crate) fn secrets(&self) -> Result<Vec<Secret>> {
        let text = match &self.secret_file {
            // The path is not repeated back: it may be the secret itself.
            Some(path) => read_settings(path).context("cannot read --secret-file")?,
            None => {
                env::var("WAXMARK_SECRET").ok().context("set WAXMARK_SECRET, or pass --secret-file")?.into()
            }
        };
        let is_assignment = |line: &str| line.trim_start_matches("export ").starts_with("WAXMARK_SECRET=");
        ensure!(
            !lines(&text).any(is_assignment),
            "that is an env file: give the secret alone, without NAME="
        );
        Ok(lines(&text).map(Secret::from).collect())
    }

    pub(crate) fn headers(&self) -> Result<Vec<Header>> {
        let mut headers = Vec::new();
        for argument in &self.headers {
            let file = argument.strip_prefix('@').map(|path| read_settings(Path::new(path)));
            let file = file.transpose().context("cannot read the file after -H @")?;
            for line in lines(file.as_deref().unwrap_or(argument)) {
                let (name, value) = line.split_once(':').context("give each header as \"Name: value\"")?;
                headers.push((name.trim_ascii().into(), value.trim_ascii().into()));
            }
        }
        Ok(headers)
    }
}

#[derive(clap::Args)]
pub(crate) struct Call {
    /// The time in Unix seconds, in place of the clock's
    #[arg(long, value_name = "SECONDS")]
    now: Option<f64>,
    /// The public URL, for schemes that sign it
    #[arg(long)]
    pub(crate) url: Option<String>,
    /// The method, for schemes that sign it [default: POST]
    #[arg(long)]
    pub(crate) method: Option<String>,
}

impl Call {
    pub(crate) fn context(&self) -> waxmark::Context<'_> {
        let now: UnixTime = self.now.map_or(SystemTime::now().into(), UnixTime::from);
        waxmark::Context::at(now).url(self.url.as_deref()).method(self.method.as_deref())
    }
}

pub(crate) fn borrowed(headers: &[Header]) -> Vec<(&[u8], &[u8])> {
    headers.iter().map(|(name, value)| (&name[..], &value[..])).collect()
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.trim_start_matches('\u{feff}').split(['\r', '\n']);
    lines.map(|line| line.trim_matches([' ', '\t'])).filter(|line| !line.is_empty())
}

fn read_settings(path: &Path) -> Result<Zeroizing<String>> {
    let mut text = Zeroizing::new(String::with_capacity(MAX_SETTINGS_SIZE + 1));
    File::open(path)?.take(MAX_SETTINGS_SIZE as u64 + 1).read_to_string(&mut text)?;
    ensure!(text.len() <= MAX_SETTINGS_SIZE, "it is over 64 KiB");
    Ok(text)
}

/// A file, or standard input for `-`. It stops one byte past `limit`.
pub(crate) fn read(path: &Path, limit: usize) -> Result<Vec<u8>> {
    let source: Box<dyn Read> = match path.to_str() {
        Some("-") if io::stdin().is_terminal() => bail!("name a file, or pipe one in"),
        Some("-") => Box::new(io::stdin()),
        _ => Box::new(File::open(path).with_context(|| format!("cannot open {path:?}"))?),
    };
    let mut bytes = Vec::new();
    source.take(limit as u64 + 1).read_to_end(&mut bytes).with_context(|| format!("cannot read {path:?}"))?;
    Ok(bytes)
}
