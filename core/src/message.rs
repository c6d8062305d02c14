//! The bytes that a scheme signs.

use crc::{CRC_32_ISO_HDLC, Crc};

use crate::{
    Body, Context,
    crypto::{
        mac::{self, Sink},
        public_key::Style,
        tag::Hash,
    },
    request::{Content, Fields, Request, Signatures, Timestamp, Token, Value},
    scheme::{Part, Rules},
    verdict::Call,
};

static CRC_32: Crc<u32> = Crc::<u32>::new(&CRC_32_ISO_HDLC);

#[derive(Clone, Copy)]
pub(crate) struct Message<'a> {
    pub(crate) rules: &'a Rules,
    pub(crate) body: Body<'a>,
    /// As it was sent.
    pub(crate) timestamp: &'a [u8],
    pub(crate) fields: &'a Fields<'a>,
    pub(crate) method: &'a str,
    pub(crate) url: &'a str,
    pub(crate) form: &'a [(String, String)],
    pub(crate) values: &'a [Value],
    pub(crate) recipient: &'a str,
    pub(crate) token: Option<&'a Token>,
    pub(crate) hash: Hash,
    /// What follows the parts.
    pub(crate) ending: &'a [u8],
}

impl<'a> Message<'a> {
    /// The message with the first form of the URL, and without the values of any item.
    #[inline]
    pub(crate) fn new(
        rules: &'a Rules,
        body: Body<'a>,
        fields: &'a Fields<'a>,
        content: Option<&'a Content<'a>>,
        context: &Context<'a>,
    ) -> Self {
        Self {
            rules,
            body,
            timestamp: b"",
            fields,
            method: context.method_or_post(),
            url: content.map_or(context.url, |content| &content.urls.first),
            form: content.map_or(&[], |content| &content.form),
            values: &[],
            recipient: "",
            token: content.and_then(|content| content.token.as_ref()),
            hash: content.and_then(|content| content.hash).unwrap_or(rules.hash),
            ending: b"",
        }
    }

    pub(crate) fn style(&self) -> Style {
        Style { is_sha1: self.hash == Hash::Sha1, is_jws: self.token.is_some() }
    }

    /// Passes the parts to `sink` one by one, so that they are never joined in memory.
    #[inline]
    pub(crate) fn feed(&self, secret: &[u8], sink: Sink<'_>) {
        let parts = &self.rules.signed.parts;
        if self.rules.signed.prehash {
            sink(mac::sha256(&|sink| self.feed_parts(parts, secret, sink)).as_bytes());
        } else {
            self.feed_parts(parts, secret, sink);
        }
        if !self.ending.is_empty() {
            sink(self.ending);
        }
    }

    fn feed_parts(&self, parts: &[Part], secret: &[u8], sink: Sink<'_>) {
        for part in parts {
            match part {
                Part::Literal(text) => sink(text.as_bytes()),
                Part::Body => self.body.feed(sink),
                Part::Timestamp => sink(self.timestamp),
                Part::Field(field) => sink(self.field(*field)),
                Part::Method => self.method.bytes().for_each(|byte| sink(&[byte.to_ascii_uppercase()])),
                Part::Url => sink(self.url.as_bytes()),
                Part::Value(position) => sink(self.value(*position).as_bytes()),
                Part::Form => self.feed_form(sink),
                Part::Crc32 => sink(crc32(self.body).to_string().as_bytes()),
                Part::Secret => sink(secret),
                Part::Recipient => sink(self.recipient.as_bytes()),
                Part::Token => sink(self.token.map_or(&[], |token| &token.signed)),
                Part::Optional(group) if self.has_all(group) => self.feed_parts(group, secret, sink),
                Part::Optional(_) => {}
            }
        }
    }

    fn feed_form(&self, sink: Sink<'_>) {
        let Some(rule) = &self.rules.signed.form else { return };
        for (position, (name, value)) in self.form.iter().enumerate() {
            let separator = if position == 0 { "" } else { &rule.separator };
            [separator, name, &rule.pair, value].iter().for_each(|text| sink(text.as_bytes()));
        }
    }

    fn has_all(&self, group: &[Part]) -> bool {
        group.iter().all(|part| match part {
            Part::Field(field) => !self.field(*field).is_empty(),
            Part::Value(position) => !self.value(*position).is_empty(),
            _ => true,
        })
    }

    fn field(&self, field: usize) -> &[u8] {
        self.fields.get(field).unwrap_or_default()
    }

    fn value(&self, position: usize) -> &str {
        self.values.get(position).and_then(Value::text).unwrap_or_default()
    }
}

fn crc32(body: Body<'_>) -> u32 {
    let mut digest = CRC_32.digest();
    body.feed(&mut |bytes| digest.update(bytes));
    digest.finalize()
}

/// Every message that a request must have signed: one, or one for each item of a batch.
pub(crate) struct Messages<'a> {
    request: &'a Request<'a>,
    first: Message<'a>,
    content: Option<&'a Content<'a>>,
    /// Whether the body is not the one that the messages stand for, so that no signature counts.
    is_altered: bool,
}

impl<'a> Messages<'a> {
    #[inline(always)]
    pub(crate) fn new(
        request: &'a Request<'a>,
        call: &Call<'a>,
        body: Body<'a>,
        timestamp: Option<Timestamp<'a>>,
        content: Option<&'a Content<'a>>,
        context: &Context<'a>,
    ) -> Self {
        let mut first = Message::new(request.rules, body, &request.fields, content, context);
        first.recipient = call.expected.signed_value(request.rules);
        let mut is_altered = content.is_some_and(|content| content.is_altered);
        if let Some(timestamp) = timestamp {
            first.timestamp = timestamp.text;
            is_altered |= may_end_in_body(timestamp, request.rules, body);
        }
        Self { request, first, content, is_altered }
    }

    /// `check` says whether one key made any of the signatures over a message.
    #[inline]
    pub(crate) fn are_all_signed(&self, check: impl Fn(&Message<'_>, &Signatures) -> bool) -> bool {
        if self.is_altered {
            return false;
        }
        match self.content {
            None => check(&self.first, &self.request.signatures),
            Some(content) => self.are_all_items_signed(content, &check),
        }
    }

    fn are_all_items_signed(
        &self,
        content: &Content<'_>,
        check: &dyn Fn(&Message<'_>, &Signatures) -> bool,
    ) -> bool {
        let is_signed_in_any_form = |message: Message<'_>, signatures: &Signatures| {
            if check(&message, signatures) {
                return true;
            }
            if content.urls.others.iter().any(|url| check(&Message { url, ..message }, signatures)) {
                return true;
            }
            if content
                .longer_form
                .as_ref()
                .is_some_and(|form| check(&Message { form, ..message }, signatures))
            {
                return true;
            }
            self.request.rules.signed.optional_newline
                && check(&Message { ending: b"\n", ..message }, signatures)
        };
        if content.items.is_empty() {
            return is_signed_in_any_form(self.first, &self.request.signatures);
        }
        content.items.iter().all(|item| {
            let signatures = item.signatures.as_deref().unwrap_or(&self.request.signatures);
            is_signed_in_any_form(Message { values: &item.values, ..self.first }, signatures)
        })
    }
}

/// Whether a time in milliseconds may have become one in seconds, by giving its last digits to the body.
#[inline]
fn may_end_in_body(timestamp: Timestamp<'_>, rules: &Rules, body: Body<'_>) -> bool {
    const DIGITS_OF_MILLISECONDS: usize = 13;
    rules.timestamp.as_ref().is_some_and(|rule| rule.format.takes_either())
        && timestamp.text.len() < DIGITS_OF_MILLISECONDS
        && rules.signed.is_just_before_body(&Part::Timestamp)
        && body.byte_at(0).is_some_and(|byte| byte.is_ascii_digit())
}
