//! What a signature covers, where that is less than the body.

use super::Event;
use crate::{
    Body, json, parse_form,
    request::Value,
    scheme::{Part, Role},
};

impl Event<'_> {
    /// Whether the signature covers every byte of the body, directly or through a hash.
    pub fn body_signed(&self) -> bool {
        let signed = &self.rules().signed;
        let body_hash = signed.url.as_ref().and_then(|rule| rule.body_hash.as_ref());
        signed.covers_body()
            || body_hash.is_some_and(|place| self.lookup(b"".into()).one(place).text().is_some())
    }

    /// The name and value of each field that the signature covers, where it does not cover the body.
    /// In a batch of several items, each name starts with its item's position and a dot.
    pub fn signed_fields<'b>(&self, body: impl Into<Body<'b>>) -> Vec<(String, String)> {
        self.read_signed_fields(body.into())
    }

    fn read_signed_fields(&self, body: Body<'_>) -> Vec<(String, String)> {
        if self.body_signed() {
            return Vec::new();
        }
        let Some(content) = self.content(body) else { return Vec::new() };
        let rules = self.rules();
        let mut fields = content.form;
        // In a GET, the form is the query.
        if body.size() == 0 && rules.signed.url.as_ref().is_some_and(|rule| rule.takes_query) {
            fields = parse_form(self.context().query_string().as_bytes());
            fields.sort_unstable();
        }
        let claims =
            content.token.as_ref().and_then(|token| json::members(&token.claims)).unwrap_or_default();
        fields.extend(
            claims.into_iter().map(|(name, value)| (name, json::string(value).unwrap_or(value.into()))),
        );
        for (number, item) in content.items.iter().enumerate() {
            let prefix = if content.items.len() > 1 { format!("{number}.") } else { String::new() };
            for (position, (place, value)) in rules.signed.places.iter().zip(&item.values).enumerate() {
                let text = Value::text(value).unwrap_or_default();
                // An optional field that is absent is not signed at all, but any other is signed as empty.
                let part = Part::Value(position);
                if rules.signed.parts.contains(&part) || (rules.signed.covers(&part) && !text.is_empty()) {
                    fields.push(([&prefix, &*place.name].concat(), text.into()));
                }
            }
        }
        for part in rules.signed.all_parts() {
            if let Part::Field(field) = *part
                && let Some(name) = rules.headers.preferred(Role::Field(field))
                && let Some(value) = self.fields.get(field)
            {
                fields.push((name.to_string(), String::from_utf8_lossy(value).into()));
            }
        }
        fields
    }
}
