//! The bytes that a scheme signs.

use crate::{Body, Context, request::Fields, scheme::Part};

#[derive(Clone, Copy)]
pub(crate) struct Message<'a> {
    pub(crate) parts: &'a [Part],
    pub(crate) body: Body<'a>,
    /// As it was sent.
    pub(crate) timestamp: &'a [u8],
    pub(crate) fields: &'a Fields<'a>,
    pub(crate) context: Context<'a>,
}

impl Message<'_> {
    /// Passes the parts to `sink` one by one, so that they are never joined in memory.
    pub(crate) fn feed(&self, sink: &mut dyn FnMut(&[u8])) {
        for part in self.parts {
            match part {
                Part::Literal(text) => sink(text.as_bytes()),
                Part::Body => self.body.feed(sink),
                Part::Timestamp => sink(self.timestamp),
                Part::Field(field) => sink(self.fields.get(*field).unwrap_or_default()),
                Part::Method => {
                    self.context.method.bytes().for_each(|byte| sink(&[byte.to_ascii_uppercase()]))
                }
                Part::Url => sink(self.context.url.as_bytes()),
            }
        }
    }
}
