//! Explains a rejection. Nothing here can accept a request, and `verify` runs none of it.

mod bodies;
mod finding;
mod layouts;
mod mismatch;
mod schemes;
mod secrets;
mod trial;
mod urls;

pub use self::finding::Finding;
use self::{schemes::OtherSchemes, trial::Budget};
use crate::{
    Body, Code, ConfigError, Context, Header, VerificationError, Verifier, keyring::Key, request::Request,
    scheme::Unit, verdict,
};

/// A timestamp in the other unit is believed if it then falls within a year of now.
const PLAUSIBLE_SKEW: u64 = 366 * 86_400;

type Headers<'a> = [(&'a [u8], &'a [u8])];

/// A rejected request, and what is at hand to explain it.
struct Case<'a> {
    body: Body<'a>,
    headers: &'a Headers<'a>,
    context: Context<'a>,
    keys: &'a [Key],
    budget: Budget,
}

impl Verifier {
    /// Explains why [`verify`](Self::verify) rejects a request. A valid delivery has no findings.
    /// Pass every header, since another scheme's may be the explanation.
    ///
    /// # Errors
    /// If the context is wrong.
    pub fn diagnose<'a>(
        &self,
        body: impl Into<Body<'a>>,
        headers: impl IntoIterator<Item: Header<'a>>,
        context: impl Into<Context<'a>>,
    ) -> Result<Vec<Finding>, ConfigError> {
        let given: Vec<_> = headers.into_iter().collect();
        let headers: Vec<_> = given.iter().map(|header| (header.name(), header.value())).collect();
        let (body, context, keys) = (body.into(), context.into(), self.keyring.current());
        self.explain(&Case { body, headers: &headers, context, keys: &keys, budget: Budget::new() })
    }

    fn explain(&self, case: &Case<'_>) -> Result<Vec<Finding>, ConfigError> {
        let now = case.context.checked_now(&self.scheme)?;
        let mut request = Request::new(&self.scheme.rules);
        request.read(case.headers.iter().copied());
        let Err(error) = verdict::decide(case.body, &request, case.context, now, case.keys, self.limits)
        else {
            return Ok(Vec::new());
        };
        let timestamp = request.check().ok().flatten();
        let finding = match error.code() {
            Code::SignatureMismatch => {
                return Ok(mismatch::explain(
                    case,
                    &request,
                    request.message(case.body, timestamp, case.context),
                ));
            }
            Code::SecretExpired => Finding::proven(
                "secret_expired",
                &[&error.to_string(), ". Finish the rotation at the sender, or move the secret's expiry"],
            ),
            Code::TimestampTooOld | Code::TimestampInFuture => {
                self.explain_window(&error, timestamp.map_or(0, |timestamp| timestamp.seconds), now)
            }
            Code::BodyTooLarge => Finding::suspected(
                "unexplained",
                &[&error.to_string(), ": raise max_body_size if it is genuine"],
            ),
            _ => explain_headers(&error, case),
        };
        Ok(vec![finding])
    }

    fn explain_window(&self, error: &VerificationError, seconds: i64, now: i64) -> Finding {
        let (meant, sent) = match self.scheme.rules.timestamp_unit {
            Some(Unit::Milliseconds) => {
                (seconds.saturating_mul(1000), "seconds, where the scheme has milliseconds")
            }
            _ => (seconds / 1000, "milliseconds, where the scheme has seconds"),
        };
        let proven = self.scheme.signs_timestamp();
        if meant.abs_diff(now) < PLAUSIBLE_SKEW.min(seconds.abs_diff(now)) {
            let fix = ": correct the sender, or set timestamp.unit in a custom scheme";
            return Finding::new("timestamp_unit", proven, &["the timestamp is in ", sent, fix]);
        }
        let fix = ". The signature is right: check both clocks. For a queued or saved request, pass the time \
                   of its arrival as now. Otherwise it may be a replay";
        Finding::new("clock_skew", proven, &[&error.to_string(), fix])
    }
}

fn explain_headers(error: &VerificationError, case: &Case<'_>) -> Finding {
    let others = OtherSchemes::of(case);
    let lacks_signature = matches!(error.code(), Code::MissingSignature | Code::MalformedSignature);
    others.proof().or_else(|| others.suspicion().filter(|_| lacks_signature)).unwrap_or_else(|| {
        let fix =
            ": check that the sender signs its requests, and that no proxy drops or rewrites the header";
        Finding::suspected("unexplained", &[&error.to_string(), fix])
    })
}
