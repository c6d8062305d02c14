//! Verifying for Go and Java, where each pointer that crosses is costly, and so is memory that the collector frees.

use std::{ffi::c_char, iter, mem::MaybeUninit, ptr};

use waxmark::{
    Match, Received,
    receiver::{self, Input, Subject},
};

use crate::{
    boundary::{call, call_into, write_handle},
    context::Context,
    failure::required,
    fields::Fields,
    reply::Reply,
    result::{CallResult, Outcome},
    slice::{Slice, array},
    status::{Status, WAXMARK_INVALID_ARGUMENT},
    verifier::Verifier,
};

/// A verifier's scheme. It holds no key, so it may outlive the verifier.
pub struct Scheme(waxmark::Scheme);

/// What waxmark_packed_verify found. The secret's id belongs to the result, and the reply to the caller.
#[repr(C)]
pub struct Verdict {
    status: Status,
    has_timestamp: bool,
    timestamp_signed: bool,
    timestamp: i64,
    skew: i64,
    secret_id: Slice,
    reply: *mut Reply,
}

impl Verdict {
    fn new(status: Status, matched: Option<&Match>, reply: *mut Reply) -> Self {
        let timestamp = matched.and_then(|matched| matched.timestamp);
        Self {
            status,
            has_timestamp: timestamp.is_some(),
            timestamp_signed: matched.is_some_and(|matched| matched.timestamp_signed),
            timestamp: timestamp.unwrap_or(0),
            skew: matched.and_then(|matched| matched.skew).unwrap_or(0),
            secret_id: Slice::of(matched.map(|matched| &*matched.secret_id)),
            reply,
        }
    }
}

fn unpack(mut packed: &[u8]) -> impl Iterator<Item = (&[u8], &[u8])> {
    let mut text = move || {
        let (size, rest) = packed.split_first_chunk()?;
        let (text, rest) = rest.split_at_checked(usize::try_from(u64::from_le_bytes(*size)).ok()?)?;
        packed = rest;
        Some(text)
    };
    iter::from_fn(move || Some((text()?, text()?)))
}

/// Verifies a delivery, or answers a handshake if `may_be_handshake`. `headers` holds names and values in turn,
/// each after its size in eight bytes, the lowest first. It needs a result, which keeps nothing of the event, and it
/// calls no observer. The packed functions are for Waxmark's own bindings, and may change between releases.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn waxmark_packed_verify(
    verifier: Option<&Verifier>,
    body: *const c_char,
    body_size: usize,
    headers: *const c_char,
    headers_size: usize,
    context: Option<&Context>,
    may_be_handshake: bool,
    result: Option<&mut CallResult>,
) -> Verdict {
    let mut reply = ptr::null_mut();
    let Some(result) = result else { return Verdict::new(WAXMARK_INVALID_ARGUMENT, None, reply) };
    call_into(result, |outcome| {
        let core = &required(verifier, "verifier")?.core;
        // SAFETY: the contract.
        let (body, headers) = unsafe {
            (array(body.cast(), body_size, "body")?, array(headers.cast(), headers_size, "headers")?)
        };
        Context::with_core(context, |context| {
            if !may_be_handshake {
                *outcome = Outcome::Matched(core.verify_parts(body.into(), unpack(headers), context)?.0);
                return Ok(());
            }
            *outcome = match core.receive_parts(body.into(), unpack(headers), context)? {
                Received::Delivery(matched, _) => Outcome::Matched(matched),
                Received::Handshake(answer) => {
                    reply = Box::into_raw(Box::new(answer.into()));
                    Outcome::Handshake(None)
                }
            };
            Ok(())
        })
    });
    Verdict::new(result.status(), result.matched(), reply)
}

/// Runs the receivers' `events` operation on a request that waxmark_packed_verify accepted. It verifies nothing.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn waxmark_packed_events(
    scheme: Option<&Scheme>,
    body: Slice,
    headers: Slice,
    context: Option<&Context>,
    split: bool,
    out: Option<&mut MaybeUninit<*mut Fields>>,
    result: Option<&mut CallResult>,
) -> Status {
    let list = || {
        let Scheme(scheme) = required(scheme, "scheme")?;
        // SAFETY: the contract.
        let (body, headers) = unsafe { (body.bytes("body")?, unpack(headers.bytes("headers")?)) };
        Context::with_core(context, |context| {
            let event = scheme.event_of(headers).at(context);
            let values: [(&[u8], &[u8]); 1] = [(b"split", if split { b"1" } else { b"0" })];
            let input = Input(&values);
            Ok(receiver::call("events", Subject::Delivery(&event, body.into()), input)?.0.into())
        })
    };
    call(result, || write_handle(out, list))
}

/// Copies a verifier's scheme, for waxmark_packed_events.
#[must_use]
#[unsafe(no_mangle)]
pub extern "C" fn waxmark_packed_scheme_new(verifier: Option<&Verifier>) -> Option<Box<Scheme>> {
    Some(Box::new(Scheme(verifier?.core.scheme().clone())))
}

/// Frees the scheme.
#[unsafe(no_mangle)]
pub extern "C" fn waxmark_packed_scheme_free(scheme: Option<Box<Scheme>>) {
    drop(scheme);
}
