//! Explains a rejection. Nothing here can accept a request.

use crate::{Body, Code, ConfigError, Context, Header, Verifier, request::Request, verdict};

/// One likely cause of a rejection. It is for logs and the terminal, never for the HTTP reply.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Finding {
    /// The cause, such as `body_reserialized`.
    pub code: &'static str,
    /// What happened, and the fix.
    pub message: String,
    /// Whether a signature backs the finding.
    pub proven: bool,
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
        let context = context.into();
        let now = context.checked_now(&self.scheme)?;
        let headers: Vec<_> = headers.into_iter().collect();
        let mut request = Request::new(&self.scheme.rules);
        request.read(headers.iter().map(|header| (header.name(), header.value())));
        let Err(error) =
            verdict::decide(body.into(), &request, context, now, &self.keyring.current(), self.limits)
        else {
            return Ok(Vec::new());
        };
        let (code, proven) = match error.code() {
            Code::SecretExpired => ("secret_expired", true),
            Code::TimestampTooOld | Code::TimestampInFuture => ("clock_skew", self.scheme.signs_timestamp()),
            _ => ("unexplained", false),
        };
        Ok(vec![Finding { code, message: error.to_string(), proven }])
    }
}
