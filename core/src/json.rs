//! Reads JSON a level at a time, leaving values as their text.
//!
//! A tree of `serde_json::Value` would round large integers, hide repeated members, take memory in
//! proportion to the body and not fit the WASM module.

use std::fmt;

use serde_core::de::{DeserializeSeed, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::{de::Read, value::RawValue};

use crate::Body;

pub(crate) fn string(json: &str) -> Option<String> {
    serde_json::from_str(json).ok()
}

pub(crate) fn is_valid(json: &str) -> bool {
    serde_json::from_str::<&RawValue>(json).is_ok()
}

pub(crate) fn items(json: &str) -> Option<Vec<&str>> {
    let items: Vec<&RawValue> = serde_json::from_str(json).ok()?;
    Some(items.into_iter().map(RawValue::get).collect())
}

pub(crate) fn members(json: &str) -> Option<Vec<(String, &str)>> {
    let mut parser = serde_json::Deserializer::from_str(json);
    let members = parser.deserialize_map(Members).ok()?;
    parser.end().ok().map(|()| members)
}

/// The value at `path`, if the whole body is JSON and no member on the way is repeated.
pub(crate) fn find(body: Body<'_>, path: &[String]) -> Option<Box<str>> {
    match body {
        Body::Whole(bytes) => find_in(serde_json::Deserializer::from_str(str::from_utf8(bytes).ok()?), path),
        Body::Paged { .. } if body.is_utf8() => {
            find_in(serde_json::Deserializer::from_reader(body.reader()), path)
        }
        Body::Paged { .. } => None,
    }
}

fn find_in<'de>(mut parser: serde_json::Deserializer<impl Read<'de>>, path: &[String]) -> Option<Box<str>> {
    let value = Path(path).deserialize(&mut parser).ok()??;
    parser.end().ok().map(|()| value.into())
}

struct Members;

impl<'de> Visitor<'de> for Members {
    type Value = Vec<(String, &'de str)>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let mut members = Vec::new();
        while let Some((name, value)) = map.next_entry::<&RawValue, &RawValue>()? {
            members.push((string(name.get()).unwrap_or_default(), value.get()));
        }
        Ok(members)
    }
}

struct Path<'p>(&'p [String]);

impl<'de> DeserializeSeed<'de> for Path<'_> {
    type Value = Option<Box<RawValue>>;

    fn deserialize<D: Deserializer<'de>>(self, parser: D) -> Result<Self::Value, D::Error> {
        if self.0.is_empty() {
            serde_core::Deserialize::deserialize(parser).map(Some)
        } else {
            parser.deserialize_map(self)
        }
    }
}

impl<'de> Visitor<'de> for Path<'_> {
    type Value = Option<Box<RawValue>>;

    fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        let Some((wanted, rest)) = self.0.split_first() else { return Ok(None) };
        let (mut found, mut seen) = (None, false);
        while let Some(name) = map.next_key::<Box<RawValue>>()? {
            if string(name.get()).as_ref() == Some(wanted) {
                // Parsers disagree on which of two repeats counts, so neither does.
                found = map.next_value_seed(Path(rest))?.filter(|_| !seen);
                seen = true;
            } else {
                map.next_value::<IgnoredAny>()?;
            }
        }
        Ok(found)
    }
}
