//! `waxmark_result`.

use std::{
    ffi::{CString, c_char},
    mem::{self, MaybeUninit},
    sync::OnceLock,
};

use waxmark::{Event, Match, VerificationError};

use crate::{
    boundary::{Failure, guard},
    slice::{Slice, c_string},
    status::{Status, WAXMARK_INVALID_ARGUMENT, WAXMARK_OK},
};

/// The details of the last call that was given it. Reuse one, and verifying allocates nothing.
#[derive(Default)]
pub struct CallResult {
    outcome: Outcome,
    message: OnceLock<CString>,
    event_id: OnceLock<Option<String>>,
    event_key: OnceLock<CString>,
}

#[derive(Default)]
#[expect(clippy::large_enum_variant, reason = "a box would allocate on every verification")]
pub enum Outcome {
    #[default]
    Done,
    /// The borrows are not really static. The exports that follow them are `unsafe`.
    Accepted {
        matched: Match,
        event: Event<'static>,
        body: &'static [u8],
    },
    Failed(Failure),
}

impl CallResult {
    /// Lends the caller's result, or one on the stack if the caller wants no details.
    #[inline]
    pub fn or_spare<T>(result: Option<&mut Self>, work: impl FnOnce(&mut Self) -> T) -> T {
        let mut spare;
        work(match result {
            Some(result) => result,
            None => {
                spare = Self::default();
                &mut spare
            }
        })
    }

    /// Forgets the last call, and gives the place for the next one's outcome.
    #[inline]
    pub fn reset(&mut self) -> &mut Outcome {
        self.message.take();
        self.event_id.take();
        self.event_key.take();
        self.outcome = Outcome::Done;
        &mut self.outcome
    }

    pub fn status(&self) -> Status {
        match &self.outcome {
            Outcome::Failed(failure) => failure.status(),
            _ => WAXMARK_OK,
        }
    }

    fn matched(&self) -> Option<&Match> {
        let Outcome::Accepted { matched, .. } = &self.outcome else { return None };
        Some(matched)
    }

    fn rejection(&self) -> Option<&VerificationError> {
        let Outcome::Failed(Failure::Rejected(error)) = &self.outcome else { return None };
        Some(error)
    }

    fn read_event<'a, T>(&'a self, read: impl FnOnce(&Event<'_>, &[u8]) -> &'a T) -> Option<&'a T> {
        let Outcome::Accepted { event, body, .. } = &self.outcome else { return None };
        guard(|| Ok(read(event, body))).ok()
    }
}

fn give(value: Option<i64>, out: Option<&mut MaybeUninit<i64>>) -> bool {
    if let (Some(value), Some(out)) = (value, out) {
        out.write(value);
    }
    value.is_some()
}

/// Makes a result that describes no call yet.
#[must_use]
#[unsafe(no_mangle)]
pub extern "C" fn waxmark_result_new() -> Box<CallResult> {
    Box::default()
}

/// The status that the call returned.
#[must_use]
#[unsafe(no_mangle)]
pub extern "C" fn waxmark_result_status(result: Option<&CallResult>) -> Status {
    result.map_or(WAXMARK_INVALID_ARGUMENT, CallResult::status)
}

/// What went wrong, or "" after a success. It holds no secret and no text from the request.
#[unsafe(no_mangle)]
pub extern "C" fn waxmark_result_message(result: Option<&CallResult>) -> *const c_char {
    let Some(CallResult { outcome: Outcome::Failed(failure), message, .. }) = result else {
        return c"".as_ptr();
    };
    guard(|| Ok(message.get_or_init(|| c_string(&failure.to_string())).as_ptr())).unwrap_or(c"".as_ptr())
}

/// The id of the secret that matched, even if it had expired or the window was missed. Else absent.
#[unsafe(no_mangle)]
pub extern "C" fn waxmark_result_secret_id(result: Option<&CallResult>) -> Slice {
    Slice::lend(result.and_then(|result| match result.matched() {
        Some(matched) => Some(&*matched.secret_id),
        None => result.rejection()?.secret_id(),
    }))
}

/// Writes an accepted delivery's Unix time to `out`. Returns false if there is none.
#[unsafe(no_mangle)]
pub extern "C" fn waxmark_result_timestamp(
    result: Option<&CallResult>,
    out: Option<&mut MaybeUninit<i64>>,
) -> bool {
    give(result.and_then(|result| result.matched()?.timestamp), out)
}

/// Whether an accepted delivery's signature covers its time. If not, only de-duplication stops a replay.
#[unsafe(no_mangle)]
pub extern "C" fn waxmark_result_timestamp_signed(result: Option<&CallResult>) -> bool {
    result.and_then(CallResult::matched).is_some_and(|matched| matched.timestamp_signed)
}

/// Writes the seconds from the timestamp to now, for an accepted delivery or a window error: positive
/// when it is old. Returns false if there are none.
#[unsafe(no_mangle)]
pub extern "C" fn waxmark_result_skew(
    result: Option<&CallResult>,
    out: Option<&mut MaybeUninit<i64>>,
) -> bool {
    let skew = result.and_then(|result| match result.matched() {
        Some(matched) => matched.skew,
        None => result.rejection()?.skew(),
    });
    give(skew, out)
}

/// Finds an accepted delivery's signed event id, or is absent. The verifier, the body and the headers'
/// values must be as they were when it was verified.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn waxmark_result_event_id(result: Option<&CallResult>) -> Slice {
    Slice::lend(result.and_then(|result| {
        result.read_event(|event, body| result.event_id.get_or_init(|| event.id(body)))?.as_deref()
    }))
}

/// Computes the 64 hex digits to de-duplicate an accepted delivery by, or is null. It borrows what
/// waxmark_result_event_id does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn waxmark_result_event_key(result: Option<&CallResult>) -> *const c_char {
    let key = result.and_then(|result| {
        result.read_event(|event, body| result.event_key.get_or_init(|| c_string(&event.key(body))))
    });
    key.map_or(std::ptr::null(), |key| key.as_ptr())
}

/// Copies what the result needs of the verifier and the headers, so that it borrows only the body.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn waxmark_result_detach(result: Option<&mut CallResult>) {
    let Some(CallResult { outcome: outcome @ Outcome::Accepted { .. }, .. }) = result else { return };
    if let Outcome::Accepted { matched, event, body } = mem::take(outcome) {
        *outcome = Outcome::Accepted { matched, event: event.into_owned(), body };
    }
}

/// Frees the result.
#[unsafe(no_mangle)]
pub extern "C" fn waxmark_result_free(result: Option<Box<CallResult>>) {
    drop(result);
}
