//! Reads a request: the headers that its scheme names, in one pass, and any fields that it signs.

mod content;
mod entries;
mod fields;
mod header;
mod signatures;
mod source;
mod timestamp;
mod token;
mod url;
mod values;
mod xml;

pub use self::header::Header;
pub(crate) use self::{
    content::{Content, item_spans},
    entries::{Entries, Entry},
    fields::Fields,
    signatures::Signatures,
    timestamp::Timestamp,
    token::Token,
    url::without_default_port,
    values::{Lookup, Value, fill},
};
use self::{
    source::{Action, JOINER, Source},
    timestamp::SentTimestamp,
};
use crate::{
    Body, Code, Context, VerificationError,
    encoding::trim,
    limits::MAX_HEADER_SIZE,
    scheme::{
        Condition, Location, MAX_HEADER_NAMES, Part, Pattern, Role, Rules, TimestampRule, TimestampSource,
    },
};

/// What the headers say, not yet judged.
pub(crate) struct Request<'a> {
    pub(crate) rules: &'a Rules,
    pub(crate) signatures: Signatures,
    pub(crate) fields: Fields<'a>,
    timestamp: SentTimestamp<'a>,
    signature_source: Source,
    timestamp_source: Source,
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
            signatures: Signatures::new(),
            fields: Fields::default(),
            timestamp: SentTimestamp::Absent,
            signature_source: Source::default(),
            timestamp_source: Source::default(),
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
        let rules = self.rules;
        let mut entries = Entries::new(&rules.signature, value);
        // Where every name counts, they are all repeats of one header.
        let index = if rules.signature.any_header { 0 } else { index };
        match self.signature_source.action_for(index) {
            Action::Ignore => return,
            Action::Append => {}
            Action::Replace => {
                self.signatures.clear();
                match rules.timestamp.as_ref().map(|rule| &rule.source) {
                    Some(TimestampSource::PrefixedEntry) => self.timestamp = SentTimestamp::Absent,
                    Some(TimestampSource::FirstEntry) => {
                        self.timestamp = SentTimestamp::One(entries.take_value())
                    }
                    _ => {}
                }
            }
        }
        for entry in entries {
            match entry {
                Entry::Signature(text) => self.signatures.add(text, rules),
                Entry::Timestamp(text) => self.timestamp.add(text),
                Entry::Hint(_) => {}
            }
        }
    }

    fn add_timestamps(&mut self, index: usize, value: &'a [u8]) {
        match self.timestamp_source.action_for(index) {
            Action::Ignore => return,
            Action::Append => {}
            Action::Replace => self.timestamp = SentTimestamp::Absent,
        }
        for text in value.split(|byte| *byte == b',').map(trim).filter(|text| !text.is_empty()) {
            self.timestamp.add(text);
        }
    }

    pub(crate) fn has_signature_header(&self) -> bool {
        !self.signature_source.is_absent()
            || self.token_field().is_some_and(|field| self.fields.get(field).is_some())
    }

    /// False if it lacks a header that the pattern needs. This spares most deliveries a closer look.
    pub(crate) fn may_fit(&self, pattern: &Pattern) -> bool {
        pattern.conditions.iter().all(|(place, condition)| {
            match pattern.places.get(*place).map(|place| &place.location) {
                Some(Location::Header(field)) if matches!(condition, Condition::Present) => {
                    self.fields.get(*field).is_some()
                }
                _ => true,
            }
        })
    }

    fn token_field(&self) -> Option<usize> {
        self.rules.signed.token.as_ref()?.field()
    }

    /// The checks that need only the headers, in order. Gives the timestamp, if it is in one.
    #[inline(always)]
    pub(crate) fn check(&self) -> Result<Option<Timestamp<'a>>, VerificationError> {
        self.check_sizes()?;
        self.check_signatures()?;
        let timestamp = self.check_timestamp()?;
        self.check_signed_headers()?;
        Ok(timestamp)
    }

    pub(crate) fn check_sizes(&self) -> Result<(), VerificationError> {
        let header = match self.oversized {
            Some(index) => self.rules.headers.name(index),
            None if self.signatures.too_many => self.rules.headers.preferred(Role::Signature),
            None => return Ok(()),
        };
        Err(VerificationError::new(Code::HeaderTooLarge)
            .in_header(header)
            .with_limit(Signatures::limit(self.rules)))
    }

    fn check_signatures(&self) -> Result<(), VerificationError> {
        if !self.signatures.is_empty()
            || self.rules.signature.place.is_some()
            || self.rules.signed.token_carries_event()
        {
            return Ok(());
        }
        match (self.token_field(), self.has_signature_header()) {
            (Some(_), true) => Ok(()),
            (None, true) => Err(self.fault(Code::MalformedSignature, Role::Signature)),
            (field, false) => {
                Err(self.fault(Code::MissingSignature, field.map_or(Role::Signature, Role::Field)))
            }
        }
    }

    #[inline(always)]
    fn check_timestamp(&self) -> Result<Option<Timestamp<'a>>, VerificationError> {
        let Some(rule) = &self.rules.timestamp else { return Ok(None) };
        let role = match rule.source {
            TimestampSource::Header => Role::Timestamp,
            TimestampSource::PrefixedEntry | TimestampSource::FirstEntry => Role::Signature,
            TimestampSource::Field(_) => return Ok(None),
        };
        self.timestamp.parse(rule.format).map(Some).map_err(|code| self.fault(code, role))
    }

    pub(crate) fn check_signed_headers(&self) -> Result<(), VerificationError> {
        for part in &self.rules.signed.parts {
            if let Part::Field(field) = *part
                && self.fields.get(field).is_none()
            {
                return Err(self.fault(Code::MissingHeader, Role::Field(field)));
            }
        }
        Ok(())
    }

    /// What else the scheme signs, if anything, with any signatures that are in the body.
    #[inline(always)]
    pub(crate) fn read_content<'c>(
        &self,
        body: Body<'_>,
        context: &Context<'c>,
    ) -> Result<Option<Box<Content<'c>>>, VerificationError> {
        if !Content::is_needed(&self.rules.signed, context) {
            return Ok(None);
        }
        self.read_needed_content(body, context).map(Some)
    }

    fn read_needed_content<'c>(
        &self,
        body: Body<'_>,
        context: &Context<'c>,
    ) -> Result<Box<Content<'c>>, VerificationError> {
        let mut content = Content::read(&self.rules.signed, body, &self.fields, context)?;
        content.read_signatures(self.rules)?;
        Ok(Box::new(content))
    }

    /// The time in seconds, for a scheme that has it in the body or a claim. Call this once that is verified.
    #[inline]
    pub(crate) fn time_in_field(&self, signed: &Lookup<'_>) -> Result<Option<i64>, VerificationError> {
        let Some(TimestampRule { source: TimestampSource::Field(place), format, .. }) = &self.rules.timestamp
        else {
            return Ok(None);
        };
        let seconds = match signed.one(place) {
            Value::Absent => Err(Code::MissingTimestamp),
            value => {
                value.text().and_then(|text| format.read(text.as_bytes())).ok_or(Code::MalformedTimestamp)
            }
        };
        seconds.map(Some).map_err(VerificationError::new)
    }

    #[cold]
    pub(crate) fn fault(&self, code: Code, role: Role) -> VerificationError {
        VerificationError::new(code).in_header(self.rules.headers.preferred(role))
    }
}
