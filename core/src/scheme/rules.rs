//! A description, checked and ready for the engine.

use super::headers::HeaderTable;
use crate::{encoding::Encoding, mac::Hash};

#[derive(Clone)]
pub(crate) struct Rules {
    pub(crate) name: String,
    pub(crate) description: String,
    pub(crate) hash: Hash,
    pub(crate) key: KeyRule,
    pub(crate) headers: HeaderTable,
    pub(crate) signature: SignatureFormat,
    pub(crate) signed: Vec<Part>,
    /// `None` if the scheme has no timestamp.
    pub(crate) timestamp_unit: Option<Unit>,
    pub(crate) signs_timestamp: bool,
    pub(crate) signs_url: bool,
    pub(crate) event_id: EventId,
    /// The field that a signer puts its `id` in, signed or not.
    pub(crate) id_field: Option<usize>,
    /// The fields that join the event key where there is no event id.
    pub(crate) delivery: Vec<usize>,
}

impl Rules {
    pub(crate) fn signed_fields(&self) -> impl Iterator<Item = usize> {
        self.signed.iter().filter_map(|part| match part {
            Part::Field(field) => Some(*field),
            _ => None,
        })
    }
}

/// How a secret becomes a key.
#[derive(Clone, Default)]
pub(crate) struct KeyRule {
    pub(crate) prefix: String,
    /// `None` if the text is the key.
    pub(crate) encoding: Option<Encoding>,
    /// Prefixes of values that are mistaken for the secret, each with what such a value is.
    pub(crate) refuse: Vec<(String, String)>,
}

/// The entries of the signature header.
#[derive(Clone)]
pub(crate) struct SignatureFormat {
    /// A signer writes the first.
    pub(crate) prefixes: Vec<String>,
    /// Whether a signature may come with no prefix.
    pub(crate) takes_bare: bool,
    pub(crate) timestamp_prefix: Option<String>,
    pub(crate) hint_prefix: Option<String>,
    /// What a signer puts between entries: the delimiter, and perhaps a space.
    pub(crate) separator: String,
    pub(crate) delimiter: u8,
    pub(crate) encoding: Encoding,
    /// Whether the sender gives a signature for each secret.
    pub(crate) multiple: bool,
}

#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Part {
    Literal(String),
    Body,
    Timestamp,
    /// A header other than the signature's and the timestamp's, by its number.
    Field(usize),
    Method,
    Url,
}

#[derive(Clone)]
pub(crate) enum EventId {
    None,
    Field(usize),
    Json(Vec<String>),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Unit {
    Seconds,
    Milliseconds,
}

impl Unit {
    pub(crate) fn to_seconds(self, time: i64) -> i64 {
        match self {
            Self::Seconds => time,
            Self::Milliseconds => time / 1000,
        }
    }

    pub(crate) fn of_seconds(self, seconds: i64) -> i64 {
        match self {
            Self::Seconds => seconds,
            Self::Milliseconds => seconds.saturating_mul(1000),
        }
    }
}
