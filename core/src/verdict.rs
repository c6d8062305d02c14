//! The verdict: every check, in order.

use crate::{Body, Code, Context, Match, VerificationError, compare, keyring::Key, request::Request};

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub(crate) tolerance: u64,
    pub(crate) max_body_size: usize,
}

impl Limits {
    pub(crate) fn check_body_size(self, size: usize) -> Result<(), VerificationError> {
        if size > self.max_body_size {
            return Err(VerificationError::new(Code::BodyTooLarge).over(self.max_body_size as u64));
        }
        Ok(())
    }
}

pub(crate) fn decide(
    body: Body<'_>,
    request: &Request<'_>,
    context: Context<'_>,
    now: i64,
    keys: &[Key],
    limits: Limits,
) -> Result<Match, VerificationError> {
    limits.check_body_size(body.size())?;
    let timestamp = request.check()?;

    // The MAC comes before the window, so that a forgery cannot raise a clock alarm.
    let message = request.message(body, timestamp, context);
    let signed_by = |key: &Key| compare::any_equal(&key.mac.tag(&message), &request.signatures);
    let first_match =
        |live| keys.iter().enumerate().find(|(_, key)| key.is_live(now) == live && signed_by(key));
    let Some((secret_index, key)) = first_match(true).or_else(|| first_match(false)) else {
        return Err(VerificationError::new(Code::SignatureMismatch));
    };

    let matched = Match {
        secret_id: key.id.clone(),
        secret_index,
        timestamp: timestamp.map(|timestamp| timestamp.seconds),
        timestamp_signed: request.rules.signs_timestamp,
        skew: timestamp.map(|timestamp| now - timestamp.seconds),
    };
    let code = match matched.skew {
        _ if !key.is_live(now) => Code::SecretExpired,
        Some(skew @ 1..) if skew.unsigned_abs() > limits.tolerance => Code::TimestampTooOld,
        Some(skew @ ..=0) if skew.unsigned_abs() > limits.tolerance => Code::TimestampInFuture,
        _ => return Ok(matched),
    };
    Err(VerificationError::new(code).over(limits.tolerance).despite(matched))
}
