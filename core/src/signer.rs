//! The sender's side.

use std::fmt;

use crate::{
    Body, ConfigError, Context, IntoScheme, Scheme, Secret,
    encoding::Encoding,
    keyring::{self, Key, Keyring},
    message::Message,
    request::Request,
    scheme::{EventId, Role},
    secret,
};

/// Makes the headers that authenticate a delivery.
pub struct Signer {
    scheme: Scheme,
    keyring: Keyring,
}

/// What some schemes sign besides the body and the [`Context`].
#[derive(Clone, Copy, Default)]
pub struct SignOptions<'a> {
    id: Option<&'a str>,
    headers: &'a [(&'a [u8], &'a [u8])],
}

impl<'a> SignOptions<'a> {
    /// Sets the value of the scheme's id header, if it has one. Keep it the same on every retry.
    /// Where that header is signed, the default is a random id.
    #[must_use]
    pub fn id(self, id: impl Into<Option<&'a str>>) -> Self {
        Self { id: id.into(), ..self }
    }

    /// Gives the values of a custom scheme's other signed headers. The caller sends those itself.
    #[must_use]
    pub fn headers(self, headers: &'a [(&'a [u8], &'a [u8])]) -> Self {
        Self { headers, ..self }
    }
}

impl Signer {
    /// List the secrets newest first. [`Scheme::with_header`] renames the signature header.
    ///
    /// # Errors
    /// If the scheme or a secret is wrong.
    pub fn new(
        scheme: impl IntoScheme,
        secrets: impl IntoIterator<Item: Into<Secret>>,
    ) -> Result<Self, ConfigError> {
        let scheme = scheme.into_scheme()?;
        let keyring = Keyring::new(keyring::collect(secrets), &scheme.rules, false)?;
        Ok(Self { scheme, keyring })
    }

    /// Replaces every secret at once, while other threads sign.
    ///
    /// # Errors
    /// If a secret is wrong. The old ones then stay in use.
    pub fn replace_secrets(&self, secrets: impl IntoIterator<Item: Into<Secret>>) -> Result<(), ConfigError> {
        self.keyring.replace(keyring::collect(secrets), &self.scheme.rules)
    }

    /// The scheme.
    pub fn scheme(&self) -> &Scheme {
        &self.scheme
    }

    /// The names and values of the headers to send with `body`. `context` is the time, or a [`Context`].
    ///
    /// # Errors
    /// If every secret has expired, or the context is wrong.
    pub fn sign<'a>(
        &self,
        body: impl Into<Body<'a>>,
        context: impl Into<Context<'a>>,
    ) -> Result<Vec<(String, String)>, ConfigError> {
        self.sign_with(body.into(), context.into(), SignOptions::default())
    }

    /// [`sign`](Self::sign), with an id or other signed headers.
    ///
    /// # Errors
    /// Those of `sign`, and if the id cannot be a header's value or a signed header is not given.
    pub fn sign_with<'a>(
        &self,
        body: impl Into<Body<'a>>,
        context: impl Into<Context<'a>>,
        options: SignOptions<'_>,
    ) -> Result<Vec<(String, String)>, ConfigError> {
        let (rules, context) = (&*self.scheme.rules, context.into());
        let now = context.checked_now(&self.scheme)?;
        let timestamp = rules.timestamp_unit.map(|unit| unit.of_seconds(now).to_string()).unwrap_or_default();
        let id_header = self.id_header(options)?;

        // The values are read as a verifier will read them, so that the two cannot disagree.
        let mut request = Request::new(rules);
        request.read(&id_header);
        request.read(options.headers.iter().copied().filter(|(name, _)| self.is_callers_header(name)));
        if let Err(error) = request.check_sizes().and_then(|()| request.check_signed_headers()) {
            return Err(ConfigError::new(format!(
                "cannot sign: {error}; pass a value that fits, in id or headers"
            )));
        }
        let message = Message {
            parts: &rules.signed,
            body: body.into(),
            timestamp: timestamp.as_bytes(),
            fields: &request.fields,
            context,
        };
        let signature = self.signature(&message, &timestamp, now)?;

        let named = |role, value| Some((rules.headers.preferred(role)?.to_string(), value));
        let headers =
            [named(Role::Signature, signature), named(Role::Timestamp, timestamp), id_header.clone()];
        Ok(headers.into_iter().flatten().collect())
    }

    fn is_callers_header(&self, name: &[u8]) -> bool {
        let rules = &self.scheme.rules;
        matches!(rules.headers.find(name), Some((_, Role::Field(field))) if Some(field) != rules.id_field)
    }

    fn id_header(&self, options: SignOptions<'_>) -> Result<Option<(String, String)>, ConfigError> {
        let rules = &self.scheme.rules;
        let Some(name) = rules.id_field.and_then(|field| rules.headers.preferred(Role::Field(field))) else {
            return Ok(None);
        };
        let id = match options.id.map(str::trim_ascii) {
            Some(id) if id.is_empty() || id.bytes().any(|byte| byte.is_ascii_control()) => {
                return Err(ConfigError::new(
                    "id must not be empty or hold a control character: it is sent as a header",
                ));
            }
            Some(id) => id.into(),
            None if matches!(rules.event_id, EventId::Field(_)) => {
                ["msg_", &Encoding::Hex.encode(&*secret::random::<16>()?)].concat()
            }
            None => return Ok(None),
        };
        Ok(Some((name.to_string(), id)))
    }

    fn signature(&self, message: &Message<'_>, timestamp: &str, now: i64) -> Result<String, ConfigError> {
        let (rules, keys) = (&*self.scheme.rules, self.keyring.current());
        let format = &rules.signature;
        let live: Vec<&Key> = keys.iter().filter(|key| key.is_live(now)).collect();
        let signing = match live.as_slice() {
            [] => return Err(ConfigError::new("cannot sign: every secret has expired")),
            every if format.multiple => every,
            // The merchant has until the oldest expires to add the new one.
            [.., oldest] => std::slice::from_ref(oldest),
        };

        let mut value = String::new();
        let mut add = |prefix: &str, text: &str| {
            let separator = if value.is_empty() { "" } else { &format.separator };
            value.extend([separator, prefix, text]);
        };
        if let Some(prefix) = &format.timestamp_prefix {
            add(prefix, timestamp);
        }
        for key in signing {
            let prefix = format.prefixes.first().map_or("", String::as_str);
            add(prefix, &format.encoding.encode(key.mac.tag(message).as_bytes()));
        }
        if let Some(prefix) = &format.hint_prefix {
            for key in signing {
                add(prefix, &Encoding::Hex.encode(&key.fingerprint(rules)));
            }
        }
        Ok(value)
    }
}

impl fmt::Debug for Signer {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.debug_struct("Signer").field("scheme", &self.scheme).finish_non_exhaustive()
    }
}
