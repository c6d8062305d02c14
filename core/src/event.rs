//! Which event a delivery carries.

use std::borrow::Cow;

use sha2::{Digest, Sha256};

use crate::{
    Body, Header, Scheme,
    encoding::Encoding,
    json,
    request::{Fields, Request},
    scheme::EventId,
};

/// Stores hold keys made with this. Changing it, or how the parts are hashed, would run events again.
const KEY_VERSION: &str = "waxmark event key v1";

/// The headers that identify a delivery's event, for bindings, which keep the body themselves.
#[derive(Clone)]
pub struct Event<'a> {
    pub(crate) scheme: Cow<'a, Scheme>,
    pub(crate) fields: Fields<'a>,
}

impl Scheme {
    /// The [`Event`] of a delivery that was verified earlier, for a binding that kept only its headers.
    /// This verifies nothing.
    pub fn event_of<'a>(&'a self, headers: impl IntoIterator<Item: Header<'a>>) -> Event<'a> {
        let mut request = Request::new(&self.rules);
        request.read(headers);
        Event { scheme: Cow::Borrowed(self), fields: request.fields }
    }
}

impl Event<'_> {
    /// Ends the borrow. It allocates only for a scheme that has an id, signed or delivery header.
    pub fn into_owned(self) -> Event<'static> {
        Event { scheme: Cow::Owned(self.scheme.into_owned()), fields: self.fields.into_owned() }
    }

    /// The signed event id, given the body that was verified.
    pub fn id<'b>(&self, body: impl Into<Body<'b>>) -> Option<String> {
        match &self.scheme.rules.event_id {
            EventId::None => None,
            EventId::Field(field) => str::from_utf8(self.fields.get(*field)?).ok().map(String::from),
            EventId::Json(path) => id_from_json(&json::find(body.into(), path)?),
        }
    }

    /// The event key, given the body that was verified.
    pub fn key<'b>(&self, body: impl Into<Body<'b>>) -> String {
        let body = body.into();
        if let Some(id) = self.id(body) {
            return event_key(&id);
        }
        let delivery = self.scheme.rules.delivery.iter();
        let headers = delivery.map(|field| self.fields.get(*field).unwrap_or_default().into());
        digest("body", &mut [body].into_iter().chain(headers))
    }
}

/// The key of the event with this id, as [`Verified::event_key`](crate::Verified::event_key) gives it.
pub fn event_key(id: &str) -> String {
    digest("id", &mut [id.into()].into_iter())
}

fn id_from_json(value: &str) -> Option<String> {
    let is_integer = value.bytes().all(|byte| byte.is_ascii_digit() || byte == b'-');
    let id = if is_integer { value.into() } else { json::string(value)? };
    (!id.is_empty()).then_some(id)
}

fn digest(kind: &str, parts: &mut dyn Iterator<Item = Body<'_>>) -> String {
    let mut hash = Sha256::new();
    let mut add = |part: Body<'_>| {
        hash.update((part.size() as u64).to_be_bytes());
        part.feed(&mut |bytes| hash.update(bytes));
    };
    add(KEY_VERSION.into());
    add(kind.into());
    parts.for_each(add);
    Encoding::Hex.encode(&hash.finalize())
}
