//! Secrets as the user gives them.

use std::fmt;

use zeroize::Zeroizing;

use crate::{
    ConfigError, UnixTime,
    encoding::{self, Encoding},
};

/// The most secrets that a verifier or signer holds. It bounds the work that one request can cause.
pub const MAX_SECRETS: usize = 16;

/// A secret as the provider shows it, with an optional id and expiry. It is wiped on drop.
#[derive(Clone)]
pub struct Secret {
    value: Zeroizing<Vec<u8>>,
    pub(crate) id: Option<String>,
    pub(crate) expires_at: Option<UnixTime>,
}

impl Secret {
    /// Takes text or UTF-8 bytes. It is checked when a verifier or signer is given it.
    pub fn new(value: impl Into<Vec<u8>>) -> Self {
        Self { value: Zeroizing::new(value.into()), id: None, expires_at: None }
    }

    /// Names the secret in results and metrics. The default is its position in the list.
    #[must_use]
    pub fn id(self, id: impl Into<String>) -> Self {
        Self { id: Some(id.into()), ..self }
    }

    /// Sets the time from which the secret has expired.
    #[must_use]
    pub fn expires_at(self, time: impl Into<UnixTime>) -> Self {
        Self { expires_at: Some(time.into()), ..self }
    }

    /// The value without what files and shells put around it.
    pub(crate) fn text(&self) -> &[u8] {
        const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();
        let mut text = encoding::trim(&self.value);
        while let Some(rest) = text.strip_prefix(BYTE_ORDER_MARK).or(text.strip_suffix(BYTE_ORDER_MARK)) {
            text = encoding::trim(rest);
        }
        text
    }
}

impl<T: AsRef<[u8]> + ?Sized> From<&T> for Secret {
    fn from(value: &T) -> Self {
        Self::new(value.as_ref())
    }
}

impl From<String> for Secret {
    fn from(value: String) -> Self {
        Self::new(value)
    }
}

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("Secret")
            .field("id", &self.id)
            .field("expires_at", &self.expires_at)
            .finish_non_exhaustive()
    }
}

/// Makes a new secret: `whsec_` and 32 random bytes in base64.
///
/// # Errors
/// If the system has no source of randomness.
pub fn generate_secret() -> Result<String, ConfigError> {
    let digits = Zeroizing::new(Encoding::Base64.encode(&*random::<32>()?));
    Ok(["whsec_", &digits].concat())
}

pub(crate) fn random<const N: usize>() -> Result<Zeroizing<[u8; N]>, ConfigError> {
    let mut bytes = Zeroizing::new([0; N]);
    getrandom::fill(&mut *bytes).map_err(|_| ConfigError::new("the system gave no random bytes"))?;
    Ok(bytes)
}
