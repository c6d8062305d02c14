//! A request's timestamp.

use crate::{Code, scheme::Unit};

#[derive(Clone, Copy)]
pub(crate) enum SentTimestamp<'a> {
    Absent,
    One(&'a [u8]),
    Conflicting,
}

#[derive(Clone, Copy)]
pub(crate) struct Timestamp<'a> {
    pub(crate) text: &'a [u8],
    pub(crate) seconds: i64,
}

impl<'a> SentTimestamp<'a> {
    pub(crate) fn add(&mut self, text: &'a [u8]) {
        *self = match *self {
            Self::Absent => Self::One(text),
            Self::One(first) if first == text => Self::One(first),
            _ => Self::Conflicting,
        };
    }

    pub(crate) fn parse(self, unit: Unit) -> Result<Timestamp<'a>, Code> {
        let text = match self {
            Self::Absent => return Err(Code::MissingTimestamp),
            // Where the timestamp follows the body, a leading zero could be the body's last byte.
            Self::Conflicting | Self::One([] | [b'0', _, ..]) => return Err(Code::MalformedTimestamp),
            Self::One(text) => text,
        };
        let number = text.iter().try_fold(0_i64, |number, byte| {
            number.checked_mul(10)?.checked_add(char::from(*byte).to_digit(10)?.into())
        });
        let seconds = unit.to_seconds(number.ok_or(Code::MalformedTimestamp)?);
        Ok(Timestamp { text, seconds })
    }
}
