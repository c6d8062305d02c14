//! The core in numbers, bytes and strings, for both JavaScript engines.
//! `ts/engine/contract.ts` describes each call and the layout of its arguments.

#![forbid(unsafe_code)]
#![expect(missing_docs, reason = "contract.ts documents the calls")]

mod frames;
mod handles;

use std::cell::Cell;

use frames::Frames;
pub use handles::{free, new_signer, new_verifier, replace_secrets, signer, verifier};
use waxmark::{Body, ConfigError, Error, MAX_SECRETS, Scheme, SignOptions, VerificationError};

const REFUSED: i32 = i32::MIN;
const INDEX_BITS: u32 = 8;
const _: () = assert!(MAX_SECRETS <= 1 << INDEX_BITS);

pub struct Verifier {
    core: waxmark::Verifier,
    refusal: Cell<Option<VerificationError>>,
}

impl Verifier {
    fn new(settings: &[u8]) -> Result<Self, ConfigError> {
        let mut frames = Frames(settings);
        let scheme = read_scheme(&mut frames)?;
        let tolerance = frames.count().map_or(waxmark::DEFAULT_TOLERANCE, |seconds| seconds as u64);
        let max_body_size = frames.count().unwrap_or(waxmark::DEFAULT_MAX_BODY_SIZE);
        let require_ids = frames.count().is_some();
        let builder = waxmark::Verifier::builder(scheme, frames.secrets());
        let core =
            builder.tolerance(tolerance).max_body_size(max_body_size).require_ids(require_ids).build()?;
        Ok(Self { core, refusal: Cell::new(None) })
    }

    /// Gives one number, since an object costs more to return than 1 KiB costs to hash.
    #[inline]
    #[expect(clippy::cast_possible_truncation, reason = "an accepted skew is within a day")]
    pub fn verify(&self, body: Body<'_>, request: &[u8], now: f64) -> Result<i32, ConfigError> {
        let mut frames = Frames(request);
        let context = frames.context(now);
        match self.core.verify_parts(body, frames.headers(), context) {
            Ok((found, _)) => Ok((found.skew.unwrap_or(0) as i32) << INDEX_BITS | found.secret_index as i32),
            Err(Error::Rejected(error)) => Ok(self.refuse(error)),
            Err(Error::Config(error)) => Err(error),
        }
    }

    #[expect(clippy::cast_possible_truncation, reason = "it saturates")]
    pub fn check_body_size(&self, size: f64) -> i32 {
        self.core.check_body_size(size as usize).map_or_else(|error| self.refuse(error), |()| 0)
    }

    fn refuse(&self, error: VerificationError) -> i32 {
        self.refusal.set(Some(error));
        REFUSED
    }

    pub fn take_refusal(&self) -> String {
        let Some(error) = self.refusal.take() else { return String::new() };
        let skew = error.skew().map(|skew| skew.to_string()).unwrap_or_default();
        let index = error.secret_index().map(|index| index.to_string()).unwrap_or_default();
        [error.code().as_str(), &skew, &index, &error.to_string()].join("\n")
    }

    pub fn diagnose(&self, body: Body<'_>, request: &[u8], now: f64) -> Result<Vec<String>, ConfigError> {
        let mut frames = Frames(request);
        let context = frames.context(now);
        let mut list = Vec::new();
        for finding in self.core.diagnose(body, frames.headers(), context)? {
            list.extend([finding.code.into(), finding.message, flag(finding.proven)]);
        }
        Ok(list)
    }

    pub fn event_id(&self, body: Body<'_>, headers: &[u8]) -> Option<String> {
        self.core.scheme().event_of(Frames(headers).headers()).id(body)
    }

    pub fn event_key(&self, body: Body<'_>, headers: &[u8]) -> String {
        self.core.scheme().event_of(Frames(headers).headers()).key(body)
    }

    pub fn limits(&self) -> Vec<String> {
        vec![self.core.tolerance().to_string(), self.core.max_body_size().to_string()]
    }

    pub fn describe(&self) -> Vec<String> {
        let scheme = self.core.scheme();
        let mut list = vec![scheme.name().into()];
        list.extend([scheme.has_timestamp(), scheme.signs_timestamp(), scheme.signs_url()].map(flag));
        list.extend(scheme.header_names().map(String::from));
        list
    }
}

pub struct Signer(waxmark::Signer);

impl Signer {
    fn new(settings: &[u8]) -> Result<Self, ConfigError> {
        let mut frames = Frames(settings);
        waxmark::Signer::new(read_scheme(&mut frames)?, frames.secrets()).map(Self)
    }

    pub fn sign(&self, body: Body<'_>, request: &[u8], now: f64) -> Result<Vec<String>, ConfigError> {
        let mut frames = Frames(request);
        let (context, id) = (frames.context(now), frames.text());
        let headers: Vec<_> = frames.headers().collect();
        let mut list = Vec::new();
        for (name, value) in
            self.0.sign_with(body, context, SignOptions::default().id(id).headers(&headers))?
        {
            list.extend([name, value]);
        }
        Ok(list)
    }
}

/// The release's version, then the name of every built-in scheme.
pub fn about() -> Vec<String> {
    [waxmark::VERSION].into_iter().chain(Scheme::names()).map(String::from).collect()
}

fn read_scheme(frames: &mut Frames<'_>) -> Result<Scheme, ConfigError> {
    let scheme = Scheme::new(frames.text().unwrap_or_default())?;
    match frames.text() {
        Some(header) => scheme.with_header(header),
        None => Ok(scheme),
    }
}

fn flag(set: bool) -> String {
    if set { "1" } else { "" }.into()
}
