//! The verifier and its options.

use std::{
    borrow::Cow,
    fmt,
    panic::{self, AssertUnwindSafe},
};

use crate::{
    Body, ConfigError, Context, Error, Event, Header, IntoScheme, Match, Observation, Scheme, Secret,
    VerificationError, Verified,
    keyring::{self, Keyring},
    request::Request,
    verdict::{self, Limits},
};

/// The seconds that a timestamp may be from now, in either direction.
pub const DEFAULT_TOLERANCE: u64 = 300;
/// GitHub, whose deliveries are the largest, sends up to 25 MB.
pub const DEFAULT_MAX_BODY_SIZE: usize = 32 * 1024 * 1024;
const MAX_TOLERANCE: u64 = 86_400;

type Observer = Box<dyn Fn(Observation<'_>) + Send + Sync>;

/// Checks deliveries under one scheme. Build it once and share it between threads.
pub struct Verifier {
    pub(crate) scheme: Scheme,
    pub(crate) keyring: Keyring,
    pub(crate) limits: Limits,
    observer: Option<Observer>,
}

/// A verifier's options. Mistakes in them are reported by [`build`](Self::build).
#[must_use]
pub struct VerifierBuilder {
    scheme: Result<Scheme, ConfigError>,
    secrets: Vec<Secret>,
    limits: Limits,
    require_ids: bool,
    observer: Option<Observer>,
}

impl VerifierBuilder {
    /// Sets the window, from 1 to 86,400 seconds.
    pub fn tolerance(mut self, seconds: u64) -> Self {
        self.limits.tolerance = seconds;
        self
    }

    /// Sets the size of the largest body that is verified.
    pub fn max_body_size(mut self, bytes: usize) -> Self {
        self.limits.max_body_size = bytes;
        self
    }

    /// Replaces the name of the signature header.
    pub fn header(mut self, name: &str) -> Self {
        self.scheme = self.scheme.and_then(|scheme| scheme.with_header(name));
        self
    }

    /// Calls `observer` with each verification's result. A panic in it never changes a verdict.
    pub fn observer(mut self, observer: impl Fn(Observation<'_>) + Send + Sync + 'static) -> Self {
        self.observer = Some(Box::new(observer));
        self
    }

    /// Requires ids where there are several secrets, as an observer does. It is for bindings, which call
    /// their observers themselves.
    pub fn require_ids(mut self, required: bool) -> Self {
        self.require_ids = required;
        self
    }

    /// Checks the options and keys each secret's HMAC.
    ///
    /// # Errors
    /// If the scheme, a secret or an option is wrong.
    pub fn build(self) -> Result<Verifier, ConfigError> {
        let scheme = self.scheme?;
        if !(1..=MAX_TOLERANCE).contains(&self.limits.tolerance) {
            return Err(ConfigError::new(
                "tolerance must be from 1 to 86400 seconds; it cannot be switched off",
            ));
        }
        if self.limits.max_body_size == 0 {
            return Err(ConfigError::new("max_body_size must be at least 1 byte"));
        }
        let keyring = Keyring::new(self.secrets, &scheme.rules, self.require_ids || self.observer.is_some())?;
        Ok(Verifier { scheme, keyring, limits: self.limits, observer: self.observer })
    }
}

impl Verifier {
    /// A verifier with the default options. List the secrets newest first.
    ///
    /// # Errors
    /// If the scheme or a secret is wrong.
    pub fn new(
        scheme: impl IntoScheme,
        secrets: impl IntoIterator<Item: Into<Secret>>,
    ) -> Result<Self, ConfigError> {
        Self::builder(scheme, secrets).build()
    }

    /// Starts a verifier with other options.
    pub fn builder(
        scheme: impl IntoScheme,
        secrets: impl IntoIterator<Item: Into<Secret>>,
    ) -> VerifierBuilder {
        VerifierBuilder {
            scheme: scheme.into_scheme(),
            secrets: keyring::collect(secrets),
            limits: Limits { tolerance: DEFAULT_TOLERANCE, max_body_size: DEFAULT_MAX_BODY_SIZE },
            require_ids: false,
            observer: None,
        }
    }

    /// Decides whether a delivery is authentic and fresh. `context` is the time, or a [`Context`].
    ///
    /// # Errors
    /// [`Error::Rejected`] if it is not, and [`Error::Config`] if the context is wrong.
    #[inline]
    pub fn verify<'a, 'c>(
        &'a self,
        body: &'a (impl AsRef<[u8]> + ?Sized),
        headers: impl IntoIterator<Item: Header<'a>>,
        context: impl Into<Context<'c>>,
    ) -> Result<Verified<'a>, Error> {
        let body = body.as_ref();
        let (matched, event) = self.verify_parts(body.into(), headers, context.into())?;
        Ok(Verified { body, matched, event })
    }

    /// [`verify`](Self::verify) for bindings: it takes a paged body, and its result does not borrow one.
    ///
    /// # Errors
    /// Those of `verify`.
    #[inline]
    pub fn verify_parts<'a>(
        &'a self,
        body: Body<'_>,
        headers: impl IntoIterator<Item: Header<'a>>,
        context: Context<'_>,
    ) -> Result<(Match, Event<'a>), Error> {
        let now = context.checked_now(&self.scheme)?;
        let mut request = Request::new(&self.scheme.rules);
        request.read(headers);
        let verdict =
            self.keyring.lend(body, |keys| verdict::decide(body, &request, context, now, keys, self.limits));
        self.observe(verdict.as_ref());
        Ok((verdict?, Event { scheme: Cow::Borrowed(&self.scheme), fields: request.fields }))
    }

    /// Refuses a body by its size alone, so that a server need not read it. A refusal is observed.
    ///
    /// # Errors
    /// `body_too_large`.
    pub fn check_body_size(&self, size: usize) -> Result<(), VerificationError> {
        self.limits.check_body_size(size).inspect_err(|error| self.observe(Err(error)))
    }

    /// Replaces every secret at once, while other threads verify.
    ///
    /// # Errors
    /// If a secret is wrong. The old ones then stay in use.
    pub fn replace_secrets(&self, secrets: impl IntoIterator<Item: Into<Secret>>) -> Result<(), ConfigError> {
        self.keyring.replace(keyring::collect(secrets), &self.scheme.rules)
    }

    /// The scheme, with the signature header in use.
    pub fn scheme(&self) -> &Scheme {
        &self.scheme
    }

    /// The window in seconds.
    pub fn tolerance(&self) -> u64 {
        self.limits.tolerance
    }

    /// The size of the largest body that is verified.
    pub fn max_body_size(&self) -> usize {
        self.limits.max_body_size
    }

    #[inline]
    fn observe(&self, verdict: Result<&Match, &VerificationError>) {
        let Some(observer) = &self.observer else { return };
        let (code, secret_id, skew) = match verdict {
            Ok(matched) => (None, Some(&*matched.secret_id), matched.skew),
            Err(error) => (Some(error.code()), error.secret_id(), error.skew()),
        };
        let observation = Observation { scheme: self.scheme.name(), code, secret_id, skew };
        let _ = panic::catch_unwind(AssertUnwindSafe(|| observer(observation)));
    }
}

impl fmt::Debug for Verifier {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Verifier").field("scheme", &self.scheme).finish_non_exhaustive()
    }
}
