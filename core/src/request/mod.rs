//! Reads the headers that a scheme names, in one pass.

mod entries;
mod fields;
mod timestamp;

use arrayvec::ArrayVec;

pub(crate) use self::{
    entries::{Entries, Entry},
    fields::Fields,
    timestamp::{SentTimestamp, Timestamp},
};
use crate::{
    Body, Code, Context, VerificationError,
    encoding::trim,
    mac::Tag,
    message::Message,
    scheme::{MAX_HEADER_NAMES, Role, Rules},
};

/// The longest value of a header that a scheme reads, with its repeats joined.
pub const MAX_HEADER_SIZE: usize = 8 * 1024;
/// The most signatures in one request.
pub const MAX_SIGNATURES: usize = 32;

/// What servers put between the repeats of a header.
const JOINER: &[u8] = b", ";

/// A header's name and value. Iterating over a borrowed map, `http::HeaderMap` or list of pairs gives these.
pub trait Header<'a> {
    /// The name, in any case or in CGI form.
    fn name(&self) -> &[u8];
    /// The value.
    fn value(&self) -> &'a [u8];
}

impl<'a, N: AsRef<[u8]>, V: AsRef<[u8]> + ?Sized> Header<'a> for (N, &'a V) {
    fn name(&self) -> &[u8] {
        self.0.as_ref()
    }

    fn value(&self) -> &'a [u8] {
        self.1.as_ref()
    }
}

impl<'a, N: AsRef<[u8]>, V: AsRef<[u8]>> Header<'a> for &'a (N, V) {
    fn name(&self) -> &[u8] {
        self.0.as_ref()
    }

    fn value(&self) -> &'a [u8] {
        self.1.as_ref()
    }
}

/// What the headers say, not yet judged.
pub(crate) struct Request<'a> {
    pub(crate) rules: &'a Rules,
    pub(crate) signatures: ArrayVec<Tag, MAX_SIGNATURES>,
    pub(crate) timestamp: SentTimestamp<'a>,
    pub(crate) fields: Fields<'a>,
    signature_source: Source,
    timestamp_source: Source,
    too_many_signatures: bool,
    /// For each of the scheme's names, the size of its values so far, with a joiner after each.
    sizes: [usize; MAX_HEADER_NAMES],
    oversized: Option<usize>,
}

impl<'a> Request<'a> {
    /// Made empty and then filled in place, because it is too large to move for free.
    #[inline]
    pub(crate) fn new(rules: &'a Rules) -> Self {
        Self {
            rules,
            signatures: ArrayVec::new(),
            timestamp: SentTimestamp::Absent,
            fields: Fields::default(),
            signature_source: Source::default(),
            timestamp_source: Source::default(),
            too_many_signatures: false,
            sizes: [0; MAX_HEADER_NAMES],
            oversized: None,
        }
    }

    #[inline]
    pub(crate) fn read(&mut self, headers: impl IntoIterator<Item: Header<'a>>) {
        for header in headers {
            if let Some((index, role)) = self.rules.headers.find(header.name()) {
                self.add(index, role, header.value());
            }
        }
    }

    fn add(&mut self, index: usize, role: Role, value: &'a [u8]) {
        let Some(size) = self.sizes.get_mut(index) else { return };
        *size = size.saturating_add(value.len() + JOINER.len());
        if *size > MAX_HEADER_SIZE + JOINER.len() {
            self.oversized = Some(index);
            return;
        }
        let value = trim(value);
        if value.is_empty() {
            return;
        }
        match role {
            Role::Signature => self.add_entries(index, value),
            Role::Timestamp => self.add_timestamps(index, value),
            Role::Field(field) => self.fields.add(field, index, value),
        }
    }

    fn add_entries(&mut self, index: usize, value: &'a [u8]) {
        let format = &self.rules.signature;
        match self.signature_source.offer(index) {
            Offer::Ignore => return,
            Offer::Append => {}
            Offer::Replace => {
                self.signatures.clear();
                self.too_many_signatures = false;
                if format.timestamp_prefix.is_some() {
                    self.timestamp = SentTimestamp::Absent;
                }
            }
        }
        for entry in Entries::new(format, value) {
            match entry {
                Entry::Signature(text) => {
                    if let Some(tag) = Tag::decode(text, format.encoding, self.rules.hash) {
                        self.too_many_signatures |= self.signatures.try_push(tag).is_err();
                    }
                }
                Entry::Timestamp(text) => self.timestamp.add(text),
                Entry::Hint(_) => {}
            }
        }
    }

    fn add_timestamps(&mut self, index: usize, value: &'a [u8]) {
        match self.timestamp_source.offer(index) {
            Offer::Ignore => return,
            Offer::Append => {}
            Offer::Replace => self.timestamp = SentTimestamp::Absent,
        }
        for text in value.split(|byte| *byte == b',').map(trim).filter(|text| !text.is_empty()) {
            self.timestamp.add(text);
        }
    }

    /// The checks that need no secret, in order. Gives the timestamp, if the scheme has one.
    #[inline]
    pub(crate) fn check(&self) -> Result<Option<Timestamp<'a>>, VerificationError> {
        self.check_sizes()?;
        self.check_signatures()?;
        let timestamp = self.check_timestamp()?;
        self.check_signed_headers()?;
        Ok(timestamp)
    }

    /// The bytes that the sender must have signed.
    #[inline]
    pub(crate) fn message<'m>(
        &'m self,
        body: Body<'m>,
        timestamp: Option<Timestamp<'m>>,
        context: Context<'m>,
    ) -> Message<'m> {
        let timestamp = timestamp.map_or(&[][..], |timestamp| timestamp.text);
        Message { parts: &self.rules.signed, body, timestamp, fields: &self.fields, context }
    }

    pub(crate) fn check_sizes(&self) -> Result<(), VerificationError> {
        match self.oversized {
            Some(index) => {
                Err(VerificationError::new(Code::HeaderTooLarge).in_header(self.rules.headers.name(index)))
            }
            None if self.too_many_signatures => Err(self.fault(Code::HeaderTooLarge, Role::Signature)),
            None => Ok(()),
        }
    }

    fn check_signatures(&self) -> Result<(), VerificationError> {
        match self.signature_source {
            Source(None) => Err(self.fault(Code::MissingSignature, Role::Signature)),
            _ if self.signatures.is_empty() => Err(self.fault(Code::MalformedSignature, Role::Signature)),
            _ => Ok(()),
        }
    }

    fn check_timestamp(&self) -> Result<Option<Timestamp<'a>>, VerificationError> {
        let Some(unit) = self.rules.timestamp_unit else { return Ok(None) };
        let role =
            if self.rules.signature.timestamp_prefix.is_some() { Role::Signature } else { Role::Timestamp };
        self.timestamp.parse(unit).map(Some).map_err(|code| self.fault(code, role))
    }

    pub(crate) fn check_signed_headers(&self) -> Result<(), VerificationError> {
        match self.rules.signed_fields().find(|field| self.fields.get(*field).is_none()) {
            Some(field) => Err(self.fault(Code::MissingHeader, Role::Field(field))),
            None => Ok(()),
        }
    }

    fn fault(&self, code: Code, role: Role) -> VerificationError {
        VerificationError::new(code).in_header(self.rules.headers.preferred(role))
    }
}

/// Which of a header's alternative names supplied its value. The one that the scheme lists first wins.
#[derive(Clone, Copy, Default)]
struct Source(Option<usize>);

enum Offer {
    Ignore,
    Append,
    Replace,
}

impl Source {
    fn offer(&mut self, index: usize) -> Offer {
        match self.0 {
            Some(current) if current < index => Offer::Ignore,
            Some(current) if current == index => Offer::Append,
            _ => {
                self.0 = Some(index);
                Offer::Replace
            }
        }
    }
}
