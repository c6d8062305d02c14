//! `waxmark_result`.

use std::{
    ffi::{CString, c_char},
    mem::MaybeUninit,
    sync::OnceLock,
};

use waxmark::{Event, Match, VerificationError};

use crate::{
    failure::{Failure, guard},
    fields::Fields,
    slice::Slice,
    status::{Status, WAXMARK_HANDSHAKE, WAXMARK_INVALID_ARGUMENT, WAXMARK_NO_VERDICT, WAXMARK_OK},
    text::c_string,
};

/// The details of the last call that was given it. Reuse one, and verifying allocates nothing.
#[derive(Default)]
pub struct CallResult {
    outcome: Outcome,
    message: OnceLock<CString>,
    /// Boxed, so that a verification that reads none of it has one field to clear.
    pub(crate) answers: OnceLock<Box<Answers>>,
}

#[derive(Default)]
#[expect(clippy::large_enum_variant, reason = "a box would allocate on every verification")]
pub enum Outcome {
    #[default]
    NoVerdict,
    /// A verifier or a signer was made, or a signer signed.
    SetUp,
    Accepted(Delivery),
    /// A delivery whose event is not kept, or a signed handshake while the observer looks at its verification.
    Matched(Match),
    Handshake(Option<Match>),
    CertificateUrl(String),
    Failed(Failure),
}

pub struct Delivery {
    pub matched: Match,
    /// Its borrows are not really static. The exports that follow them are `unsafe`.
    pub event: Event<'static>,
    /// Where the body was, unless the result may keep no pointer to it.
    pub body: Option<Slice>,
    pub body_size: usize,
}

/// What has been read from the body. Each is computed once.
#[derive(Default)]
pub struct Answers {
    pub id: OnceLock<Option<String>>,
    pub event_type: OnceLock<Option<String>>,
    pub key: OnceLock<CString>,
    pub signed_fields: OnceLock<Fields>,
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
        self.answers.take();
        self.outcome = Outcome::NoVerdict;
        &mut self.outcome
    }

    pub fn status(&self) -> Status {
        match &self.outcome {
            Outcome::Failed(failure) => failure.status(),
            Outcome::NoVerdict | Outcome::CertificateUrl(_) => WAXMARK_NO_VERDICT,
            Outcome::Handshake(_) => WAXMARK_HANDSHAKE,
            Outcome::SetUp | Outcome::Accepted(_) | Outcome::Matched(_) => WAXMARK_OK,
        }
    }

    /// Ends the observer's view of a signed handshake, so that no caller takes it for a delivery.
    pub fn settle_handshake(&mut self) {
        if let Outcome::Matched(matched) = &self.outcome {
            self.outcome = Outcome::Handshake(Some(matched.clone()));
        }
    }

    pub fn certificate_url(&self) -> Option<&str> {
        let Outcome::CertificateUrl(url) = &self.outcome else { return None };
        Some(url)
    }

    pub fn is_set_up(&self) -> bool {
        matches!(self.outcome, Outcome::SetUp)
    }

    pub fn delivery(&self) -> Option<&Delivery> {
        let Outcome::Accepted(delivery) = &self.outcome else { return None };
        Some(delivery)
    }

    pub fn matched(&self) -> Option<&Match> {
        match &self.outcome {
            Outcome::Accepted(Delivery { matched, .. }) | Outcome::Matched(matched) => Some(matched),
            Outcome::Handshake(matched) => matched.as_ref(),
            _ => None,
        }
    }

    fn rejection(&self) -> Option<&VerificationError> {
        let Outcome::Failed(Failure::Rejected(error)) = &self.outcome else { return None };
        Some(error)
    }
}

fn write_number(value: Option<i64>, out: Option<&mut MaybeUninit<i64>>) -> bool {
    if let (Some(value), Some(out)) = (value, out) {
        out.write(value);
    }
    value.is_some()
}

/// Makes a result that describes no call yet. Its status is WAXMARK_NO_VERDICT.
#[must_use]
#[unsafe(no_mangle)]
pub extern "C" fn waxmark_result_new() -> Box<CallResult> {
    Box::default()
}

/// Whether the last call that was given the result accepted a delivery.
#[must_use]
#[unsafe(no_mangle)]
pub extern "C" fn waxmark_result_verified(result: Option<&CallResult>) -> bool {
    result.and_then(CallResult::delivery).is_some()
}

/// The last call's verdict or failure. A call that gives no verdict never turns it into WAXMARK_OK, but
/// leaves WAXMARK_NO_VERDICT. The exceptions are making a verifier or a signer, and signing.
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
    Slice::of(result.and_then(|result| match result.matched() {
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
    write_number(result.and_then(|result| result.matched()?.timestamp), out)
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
    write_number(skew, out)
}

/// Frees the result.
#[unsafe(no_mangle)]
pub extern "C" fn waxmark_result_free(result: Option<Box<CallResult>>) {
    drop(result);
}
