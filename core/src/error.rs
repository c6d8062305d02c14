//! Why a call failed. No error holds a secret, a MAC or text from a request.

use std::{fmt, sync::Arc};

use crate::{MAX_HEADER_SIZE, MAX_SIGNATURES, Match};

/// A failed verification: the request's fault, or the caller's.
#[derive(Clone, Debug, thiserror::Error)]
pub enum Error {
    /// The request is not an authentic, fresh delivery.
    #[error(transparent)]
    Rejected(#[from] VerificationError),
    /// The call itself is wrong.
    #[error(transparent)]
    Config(#[from] ConfigError),
}

/// The user's mistake, never the request's.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct ConfigError(String);

impl ConfigError {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self(message.into())
    }

    /// What is wrong, and how to fix it.
    pub fn message(&self) -> &str {
        &self.0
    }
}

/// The first check that a request failed. The numbers are the C ABI's statuses, and never change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Code {
    /// The body is over `max_body_size`.
    BodyTooLarge = 1,
    /// A header that the scheme reads is too long, or holds too many signatures.
    HeaderTooLarge = 2,
    /// The signature header is absent or blank.
    MissingSignature = 3,
    /// It holds no well-formed signature of the full length.
    MalformedSignature = 4,
    /// The scheme has a timestamp and the request has none.
    MissingTimestamp = 5,
    /// The timestamp is not one plain number.
    MalformedTimestamp = 6,
    /// Another signed header is absent.
    MissingHeader = 7,
    /// No configured secret gives any of the signatures.
    SignatureMismatch = 8,
    /// Only an expired secret does.
    SecretExpired = 9,
    /// The delivery is authentic, but older than the window allows.
    TimestampTooOld = 10,
    /// The delivery is authentic, but dated further ahead than the window allows.
    TimestampInFuture = 11,
}

impl Code {
    /// Every code, in the order of the checks.
    pub const ALL: &[Self] = &[
        Self::BodyTooLarge,
        Self::HeaderTooLarge,
        Self::MissingSignature,
        Self::MalformedSignature,
        Self::MissingTimestamp,
        Self::MalformedTimestamp,
        Self::MissingHeader,
        Self::SignatureMismatch,
        Self::SecretExpired,
        Self::TimestampTooOld,
        Self::TimestampInFuture,
    ];

    /// The code as every language spells it, such as `signature_mismatch`.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::BodyTooLarge => "body_too_large",
            Self::HeaderTooLarge => "header_too_large",
            Self::MissingSignature => "missing_signature",
            Self::MalformedSignature => "malformed_signature",
            Self::MissingTimestamp => "missing_timestamp",
            Self::MalformedTimestamp => "malformed_timestamp",
            Self::MissingHeader => "missing_header",
            Self::SignatureMismatch => "signature_mismatch",
            Self::SecretExpired => "secret_expired",
            Self::TimestampTooOld => "timestamp_too_old",
            Self::TimestampInFuture => "timestamp_in_future",
        }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.as_str())
    }
}

/// A rejected request. Making one allocates nothing: its message is written only when it is displayed.
#[derive(Clone, Debug)]
pub struct VerificationError {
    code: Code,
    /// The header at fault, as the scheme spells it.
    header: Option<Arc<str>>,
    /// The body size or the tolerance that was passed.
    limit: u64,
    matched: Option<Match>,
}

impl VerificationError {
    pub(crate) fn new(code: Code) -> Self {
        Self { code, header: None, limit: 0, matched: None }
    }

    pub(crate) fn in_header(self, header: Option<&Arc<str>>) -> Self {
        Self { header: header.cloned(), ..self }
    }

    pub(crate) fn over(self, limit: u64) -> Self {
        Self { limit, ..self }
    }

    pub(crate) fn despite(self, matched: Match) -> Self {
        Self { matched: Some(matched), ..self }
    }

    /// The check that failed.
    pub fn code(&self) -> Code {
        self.code
    }

    /// For a window error, the seconds from the timestamp to now: positive when the delivery is old.
    pub fn skew(&self) -> Option<i64> {
        self.matched.as_ref().filter(|_| self.code != Code::SecretExpired)?.skew
    }

    /// For `secret_expired` and window errors, the secret that signed the delivery.
    pub fn secret_id(&self) -> Option<&str> {
        Some(&self.matched.as_ref()?.secret_id)
    }

    /// That secret's position in the list.
    pub fn secret_index(&self) -> Option<usize> {
        Some(self.matched.as_ref()?.secret_index)
    }
}

impl fmt::Display for VerificationError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let header = self.header.as_deref().unwrap_or_default();
        let seconds = self.skew().unwrap_or_default().unsigned_abs();
        let limit = self.limit;
        match self.code {
            Code::BodyTooLarge => write!(f, "the body is over the limit of {limit} bytes"),
            Code::HeaderTooLarge => write!(
                f,
                "the {header} header is over {MAX_HEADER_SIZE} bytes, or holds over {MAX_SIGNATURES} signatures"
            ),
            Code::MissingSignature | Code::MissingHeader => {
                write!(f, "the {header} header is absent or blank")
            }
            Code::MalformedSignature => {
                write!(f, "the {header} header holds no well-formed signature of the full length")
            }
            Code::MissingTimestamp => write!(f, "the request has no timestamp in the {header} header"),
            Code::MalformedTimestamp => {
                write!(f, "the timestamp in the {header} header is not one plain Unix time")
            }
            Code::SignatureMismatch => f.write_str(
                "no configured secret gives this signature: check the secret, and that the body is \
                 the raw bytes as received; diagnose can often tell which",
            ),
            Code::SecretExpired => f.write_str(
                "only an expired secret gives this signature: the sender has not moved to the new one",
            ),
            Code::TimestampTooOld => {
                write!(f, "the timestamp is {seconds} seconds old, and the window is {limit} seconds")
            }
            Code::TimestampInFuture => {
                write!(f, "the timestamp is {seconds} seconds ahead, and the window is {limit} seconds")
            }
        }
    }
}

impl std::error::Error for VerificationError {}
