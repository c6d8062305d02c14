//! The verifier's calls that answer a sender's registration.

use std::{mem::MaybeUninit, ptr};

use waxmark::Received;

use crate::{
    boundary::{call_into, call_leaving},
    context::Context,
    failure::required,
    reply::Reply,
    result::{CallResult, Delivery, Outcome},
    slice::{Header, Slice, pairs},
    status::Status,
    verifier::Verifier,
};

/// Verifies a delivery as waxmark_verifier_verify_detached does, or answers a handshake. For a handshake it
/// returns WAXMARK_HANDSHAKE, and `reply` gets what to send. Otherwise `reply` gets null. The observer sees
/// a signed handshake as WAXMARK_OK, and does not see an unsigned one.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn waxmark_verifier_receive(
    verifier: Option<&Verifier>,
    body: Slice,
    headers: *const Header,
    header_count: usize,
    context: Option<&Context>,
    reply: Option<&mut MaybeUninit<*mut Reply>>,
    result: Option<&mut CallResult>,
) -> Status {
    CallResult::or_spare(result, |result| {
        call_into(result, |outcome| {
            let out = required(reply, "reply")?.write(ptr::null_mut());
            let core = &required(verifier, "verifier")?.core;
            // SAFETY: the contract.
            let (body, headers) = unsafe { (body.bytes("body")?, pairs(headers, header_count)?) };
            Context::with_core(context, |context| {
                *outcome = match core.receive_parts(body.into(), headers, context)? {
                    Received::Delivery(matched, event) => {
                        let event = event.into_owned();
                        Outcome::Accepted(Delivery { matched, event, body: None, body_size: body.len() })
                    }
                    Received::Handshake(mut reply) => {
                        let matched = reply.matched.take();
                        *out = Box::into_raw(Box::new(reply.into()));
                        matched.map_or(Outcome::Handshake(None), Outcome::Matched)
                    }
                };
                Ok(())
            })
        });
        Verifier::report(verifier, result);
        result.settle_handshake();
        result.status()
    })
}

/// Puts the reply to a handshake in `out`, or null for any other request, which is then to be verified.
/// WAXMARK_OK says only that the call ran. The observer is not called.
#[must_use]
#[unsafe(no_mangle)]
pub unsafe extern "C" fn waxmark_verifier_handshake(
    verifier: Option<&Verifier>,
    body: Slice,
    headers: *const Header,
    header_count: usize,
    context: Option<&Context>,
    out: Option<&mut MaybeUninit<*mut Reply>>,
    result: Option<&mut CallResult>,
) -> Status {
    call_leaving(Outcome::NoVerdict, result, || {
        let out = required(out, "out")?.write(ptr::null_mut());
        let core = &required(verifier, "verifier")?.core;
        let reply = Context::with_core(context, |context| {
            // SAFETY: the contract.
            let (body, headers) = unsafe { (body.bytes("body")?, pairs(headers, header_count)?) };
            Ok(core.handshake(body, headers, context)?)
        })?;
        if let Some(reply) = reply {
            *out = Box::into_raw(Box::new(reply.into()));
        }
        Ok(())
    })
}
