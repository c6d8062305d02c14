//! Reads JSON a level at a time, leaving values as their text.
//!
//! A tree of values would round large integers, hide repeated members and take memory in proportion to the
//! body. The lexer is hifijson's, since serde_json's would take a fifth of the WASM module's budget.

use std::ops::Range;

use hifijson::{
    Read, SliceLexer,
    num::Lex as _,
    str::{Lex as _, LexAlloc as _},
    token::Lex as _,
};

use crate::{Body, body::Cursor};

/// Where a value is in the text.
type Span = Range<usize>;

pub(crate) fn string(json: &str) -> Option<String> {
    let mut lexer = SliceLexer::new(json.as_bytes());
    lexer.expect(SliceLexer::ws_peek, b'"')?;
    let text = lexer.str_string().ok()?;
    lexer.ws_peek().is_none().then(|| text.into_owned())
}

pub(crate) fn is_valid(json: &str) -> bool {
    let mut cursor = Cursor::new(json.into(), 0..json.len());
    cursor.value().is_some() && cursor.ws_peek().is_none()
}

pub(crate) fn items(json: &str) -> Option<Vec<&str>> {
    let mut items = Vec::new();
    Cursor::new(json.into(), 0..json.len()).children(b'[', &mut |_, value| items.extend(json.get(value)))?;
    Some(items)
}

pub(crate) fn members(json: &str) -> Option<Vec<(String, &str)>> {
    let mut members = Vec::new();
    Cursor::new(json.into(), 0..json.len()).children(b'{', &mut |name, value| {
        members
            .push((json.get(name).and_then(string).unwrap_or_default(), json.get(value).unwrap_or_default()));
    })?;
    Some(members)
}

/// The value at `path`, if the whole body is JSON and no member on the way is repeated.
pub(crate) fn find(body: Body<'_>, path: &[String]) -> Option<String> {
    let text = |span: Span| {
        let mut bytes = vec![0; span.len()];
        body.read_at(span.start, &mut bytes);
        String::from_utf8(bytes).ok()
    };
    let mut span = body.is_utf8().then_some(0..body.size())?;
    for wanted in path {
        // With its quotes, a name takes from one to six bytes for each of its own.
        let sizes = wanted.len() + 2..=6 * wanted.len() + 2;
        let (mut found, mut seen) = (None, false);
        Cursor::new(body, span).children(b'{', &mut |name, value| {
            if sizes.contains(&name.len())
                && text(name).and_then(|name| string(&name)).as_ref() == Some(wanted)
            {
                // Parsers disagree on which of two repeats counts, so neither does.
                found = (!seen).then_some(value);
                seen = true;
            }
        })?;
        span = found?;
    }
    text(span)
}

impl Read for Cursor<'_> {
    fn peek_next(&mut self) -> Option<u8> {
        self.peek()
    }

    fn take_next(&mut self) -> Option<u8> {
        self.peek().inspect(|_| self.offset += 1)
    }
}

/// In ASCII, `]` and `}` are each two after their opening bracket.
fn closing(opening: u8) -> u8 {
    opening + 2
}

impl Cursor<'_> {
    /// Reads a text that is one array or object. An item's name is empty.
    fn children(&mut self, opening: u8, visit: &mut dyn FnMut(Span, Span)) -> Option<()> {
        self.eat(opening).then_some(())?;
        let mut first = true;
        while !self.eat(closing(opening)) {
            visit(self.lead_in(opening, first)?, self.value()?);
            first = false;
        }
        self.ws_peek().is_none().then_some(())
    }

    /// Passes over one value. It is a loop, so that no depth of nesting can overflow the stack.
    fn value(&mut self) -> Option<Span> {
        self.eat_whitespace();
        let (start, mut open) = (self.offset, Vec::new());
        loop {
            let next = self.ws_peek()?;
            let mut first = matches!(next, b'[' | b'{');
            match next {
                b'[' | b'{' => open.extend(self.take_next()),
                b'"' => self.discarded().str_ignore().ok()?,
                b'-' | b'0'..=b'9' => self.num_ignore().validate().map(drop).ok()?,
                _ => self.null_or_bool().map(drop)?,
            }
            while open.pop_if(|opening| self.eat(closing(*opening))).is_some() {
                first = false;
            }
            let Some(opening) = open.last() else { return Some(start..self.offset) };
            self.lead_in(*opening, first)?;
        }
    }

    /// Passes over what comes before a child: a comma unless it is the first, then an object's name and colon.
    fn lead_in(&mut self, opening: u8, first: bool) -> Option<Span> {
        (first || self.eat(b',')).then_some(())?;
        if opening == b'[' {
            return Some(0..0);
        }
        self.eat(b'"').then_some(())?;
        let start = self.offset - 1;
        self.str_ignore().ok()?;
        let name = start..self.offset;
        self.eat(b':').then_some(name)
    }

    fn eat(&mut self, mark: u8) -> bool {
        self.expect(Self::ws_peek, mark).is_some()
    }
}

#[cfg(test)]
mod tests {
    use serde_json::Value;

    #[test]
    fn every_short_text_is_read_as_serde_json_reads_it() {
        const TOKENS: [&str; 9] = ["[", "]", "{", "}", ",", r#""a":"#, r#""\n""#, "0", " "];
        for length in 0..=6 {
            for number in 0..TOKENS.len().pow(length) {
                let token = |place| TOKENS[number / TOKENS.len().pow(place) % TOKENS.len()];
                let text: String = (0..length).map(token).collect();
                let expected = serde_json::from_str::<Value>(&text).ok();
                assert_eq!(super::is_valid(&text), expected.is_some(), "{text}");
                let expected = expected.unwrap_or_default();
                assert_eq!(super::items(&text).map(|items| items.len()), expected.as_array().map(Vec::len));
                assert_eq!(super::members(&text).is_some(), expected.is_object(), "{text}");
                assert_eq!(super::string(&text).as_deref(), expected.as_str(), "{text}");
            }
        }
    }
}
