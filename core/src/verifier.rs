//! The verifier.

use std::{
    fmt,
    panic::{self, AssertUnwindSafe},
};

use crate::{
    Body, ConfigError, Context, Error, Event, Header, IntoScheme, Match, Observation, Scheme, Secret,
    VerificationError, Verified, VerifierBuilder, certificate,
    crypto::{
        keyring::{self, Keyring},
        tag::Tag,
    },
    event::Target,
    expected::Expected,
    request::{Lookup, Request},
    verdict::{self, Call, Limits},
};

pub(crate) type Observer = Box<dyn Fn(Observation<'_>) + Send + Sync>;

/// Checks deliveries under one scheme. Build it once and share it between threads.
pub struct Verifier {
    pub(crate) scheme: Scheme,
    pub(crate) keyring: Keyring,
    pub(crate) expected: Expected,
    /// Whether each call is given the sender's key.
    pub(crate) fetches: bool,
    pub(crate) limits: Limits,
    /// Its hash, so that comparing with it shows nothing of its length.
    pub(crate) verify_token: Option<Tag>,
    pub(crate) observer: Option<Observer>,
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
        VerifierBuilder::new(scheme.into_scheme(), keyring::collect(secrets))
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
    #[inline(always)]
    #[doc(hidden)]
    pub fn verify_parts<'a>(
        &'a self,
        body: Body<'_>,
        headers: impl IntoIterator<Item: Header<'a>>,
        context: Context<'_>,
    ) -> Result<(Match, Event<'a>), Error> {
        let call = self.call(body, context)?;
        let mut request = Request::new(&self.scheme.rules);
        request.read(headers);
        let verdict =
            self.keyring.with_keys(body, |keys| verdict::decide(&call, &request, keys, self.limits));
        self.observe(verdict.as_ref());
        Ok((verdict?, Event::new(&self.scheme, Target::of(&self.scheme, &context), request.fields)))
    }

    #[inline]
    pub(crate) fn call<'a>(&'a self, body: Body<'a>, context: Context<'a>) -> Result<Call<'a>, ConfigError> {
        let rules = &*self.scheme.rules;
        let now = rules.checked_now(&context)?;
        let fetched = self.fetches.then(|| certificate::read(rules, context.certificate)).transpose()?;
        Ok(Call { body, context, now, fetched, expected: &self.expected })
    }

    /// Refuses a request by its headers and the size that it declares, so that a server need not read its
    /// body. Pass 0 for an unknown size. A request that passes is still to be verified. A refusal is observed.
    ///
    /// # Errors
    /// `body_too_large`, or what [`verify`](Self::verify) gives a request with no signature header.
    pub fn precheck<'a>(
        &'a self,
        headers: impl IntoIterator<Item: Header<'a>>,
        body_size: usize,
    ) -> Result<(), VerificationError> {
        self.limits.check_body_size(body_size).inspect_err(|error| self.observe(Err(error)))?;
        if self.scheme.signature_in_body() {
            return Ok(());
        }
        let mut request = Request::new(&self.scheme.rules);
        request.read(headers);
        if request.has_signature_header() || self.may_be_unsigned_handshake(&request, body_size) {
            return Ok(());
        }
        request.check().map(drop).inspect_err(|error| self.observe(Err(error)))
    }

    /// The URL of the certificate to pass to [`verify`](Self::verify), for a scheme that needs one.
    /// It is HTTPS, on one of the sender's own hosts. A refusal is observed.
    ///
    /// # Errors
    /// `untrusted_certificate_url` if the request names any other, and [`Error::Config`] for other schemes.
    pub fn certificate_url<'a>(
        &'a self,
        headers: impl IntoIterator<Item: Header<'a>>,
    ) -> Result<String, Error> {
        self.certificate_url_from(b"".into(), headers)
    }

    /// [`certificate_url`](Self::certificate_url), for any scheme: some name their key in the body.
    ///
    /// # Errors
    /// Those of `certificate_url`, and of a request that is not well formed, which is not worth a fetch.
    pub fn certificate_url_from<'a>(
        &'a self,
        body: Body<'_>,
        headers: impl IntoIterator<Item: Header<'a>>,
    ) -> Result<String, Error> {
        let rules = &*self.scheme.rules;
        if !rules.key_source.is_fetched() {
            return Err(rules.mistake("uses no certificate").into());
        }
        let mut request = Request::new(rules);
        request.read(headers);
        Ok(self.url_named_by(&request, body).inspect_err(|error| self.observe(Err(error)))?)
    }

    /// Only a request that is well formed, and claims to be for this endpoint, is worth a fetch.
    pub(crate) fn url_named_by(
        &self,
        request: &Request<'_>,
        body: Body<'_>,
    ) -> Result<String, VerificationError> {
        let rules = request.rules;
        self.limits.check_body_size(body.size())?;
        let content = request.read_content(body, &Context::at(0))?;
        let lookup = Lookup::new(body, &request.fields, "")
            .with_token(content.as_ref().and_then(|content| content.token.as_ref()));
        self.expected.check(rules, &lookup.all(&rules.recipients.places))?;
        let url = certificate::trusted_url(rules, &lookup)?;
        request.check().map(|_| url)
    }

    /// Whether each call must be given the text at [`certificate_url_from`](Self::certificate_url_from).
    pub fn needs_certificate(&self) -> bool {
        self.fetches
    }

    /// Replaces every secret at once, while other threads verify.
    ///
    /// # Errors
    /// If a secret is wrong. The old ones then stay in use.
    pub fn replace_secrets(&self, secrets: impl IntoIterator<Item: Into<Secret>>) -> Result<(), ConfigError> {
        let secrets = keyring::collect(secrets);
        if self.scheme.needs_certificate()
            && !self.scheme.needs_secret()
            && secrets.is_empty() != self.fetches
        {
            return Err(ConfigError::new(
                "a verifier either fetches the sender's keys or is given them: build another",
            ));
        }
        self.keyring.replace(secrets, &self.scheme.rules)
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
    pub(crate) fn observe(&self, verdict: Result<&Match, &VerificationError>) {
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
