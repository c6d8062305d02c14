//! The N-API engine. It borrows every array for the length of a call, and copies no body.

#![expect(missing_docs, reason = "ts/engine/contract.ts documents the calls")]

use napi::{Env, Error, Result, Status};
use napi_derive::napi;
use waxmark::ConfigError;
use waxmark_js_bridge as bridge;

/// Throws the message as a bare string, which the TypeScript turns into its `ConfigError`.
fn or_throw<T>(env: Env, result: std::result::Result<T, ConfigError>) -> Result<T> {
    result.or_else(|error| {
        env.throw(error.message())?;
        Err(Error::from_status(Status::PendingException))
    })
}

#[napi]
pub struct Verifier(bridge::Verifier);

#[napi]
impl Verifier {
    #[napi(constructor, catch_unwind)]
    pub fn new(env: Env, settings: &[u8]) -> Result<Self> {
        or_throw(env, bridge::Verifier::new(settings)).map(Self)
    }

    #[napi(catch_unwind)]
    pub fn verify(&self, env: Env, body: &[u8], request: &[u8], now: f64) -> Result<i32> {
        or_throw(env, self.0.verify(body.into(), request, now))
    }

    #[napi(catch_unwind)]
    pub fn check_body_size(&self, size: f64) -> i32 {
        self.0.check_body_size(size)
    }

    #[napi(catch_unwind)]
    pub fn take_refusal(&self) -> String {
        self.0.take_refusal()
    }

    #[napi(catch_unwind)]
    pub fn diagnose(&self, env: Env, body: &[u8], request: &[u8], now: f64) -> Result<Vec<String>> {
        or_throw(env, self.0.diagnose(body.into(), request, now))
    }

    #[napi(catch_unwind)]
    pub fn event_id(&self, body: &[u8], headers: &[u8]) -> Option<String> {
        self.0.event_id(body.into(), headers)
    }

    #[napi(catch_unwind)]
    pub fn event_key(&self, body: &[u8], headers: &[u8]) -> String {
        self.0.event_key(body.into(), headers)
    }

    #[napi(catch_unwind)]
    pub fn replace_secrets(&self, env: Env, secrets: &[u8]) -> Result<()> {
        or_throw(env, self.0.replace_secrets(secrets))
    }

    #[napi(catch_unwind)]
    pub fn limits(&self) -> Vec<String> {
        self.0.limits()
    }

    #[napi(catch_unwind)]
    pub fn describe(&self) -> Vec<String> {
        self.0.describe()
    }
}

#[napi]
pub struct Signer(bridge::Signer);

#[napi]
impl Signer {
    #[napi(constructor, catch_unwind)]
    pub fn new(env: Env, settings: &[u8]) -> Result<Self> {
        or_throw(env, bridge::Signer::new(settings)).map(Self)
    }

    #[napi(catch_unwind)]
    pub fn sign(&self, env: Env, body: &[u8], request: &[u8], now: f64) -> Result<Vec<String>> {
        or_throw(env, self.0.sign(body.into(), request, now))
    }

    #[napi(catch_unwind)]
    pub fn replace_secrets(&self, env: Env, secrets: &[u8]) -> Result<()> {
        or_throw(env, self.0.replace_secrets(secrets))
    }
}

#[napi(catch_unwind)]
pub fn about() -> Vec<String> {
    bridge::about()
}

#[napi(catch_unwind)]
pub fn event_key(id: String) -> String {
    waxmark::event_key(&id)
}

#[napi(catch_unwind)]
pub fn generate_secret(env: Env) -> Result<String> {
    or_throw(env, waxmark::generate_secret())
}
