//! `waxmark_signature`.

use crate::slice::{Header, Slice};

/// The headers that authenticate one delivery.
pub struct Signature {
    headers: Vec<Header>,
    /// What `headers` points into. Moving a string does not move its bytes.
    _text: Vec<(String, String)>,
}

impl From<Vec<(String, String)>> for Signature {
    fn from(text: Vec<(String, String)>) -> Self {
        let lend = |(name, value): &(String, String)| Header {
            name: Slice::lend(Some(name)),
            value: Slice::lend(Some(value)),
        };
        Self { headers: text.iter().map(lend).collect(), _text: text }
    }
}

/// The headers to send, as an array.
#[unsafe(no_mangle)]
pub extern "C" fn waxmark_signature_headers(signature: Option<&Signature>) -> *const Header {
    signature.map_or(std::ptr::null(), |signature| signature.headers.as_ptr())
}

/// How many headers there are.
#[unsafe(no_mangle)]
pub extern "C" fn waxmark_signature_count(signature: Option<&Signature>) -> usize {
    signature.map_or(0, |signature| signature.headers.len())
}

/// Frees the signature.
#[unsafe(no_mangle)]
pub extern "C" fn waxmark_signature_free(signature: Option<Box<Signature>>) {
    drop(signature);
}
