//! The verdict: every check, in order.

use std::sync::Arc;

use crate::{
    Body, Code, Context, Match, VerificationError, claims,
    crypto::{
        key::Key,
        public_key::{Certificate, KeySet},
    },
    expected::Expected,
    message::Messages,
    request::{Lookup, Request, Token},
    scheme::{KeySource, Rules},
};

pub(crate) fn decide(
    call: &Call<'_>,
    request: &Request<'_>,
    keys: &[Key],
    limits: Limits,
) -> Result<Match, VerificationError> {
    let rules = request.rules;
    limits.check_body_size(call.body.size())?;
    let timestamp = request.check()?;
    let content = request.read_content(call.body, &call.context)?;
    let token = content.as_ref().and_then(|content| content.token.as_ref());
    let certificate = call.senders_key(rules, keys, token)?;

    // The signature comes before the rest, so that a forgery cannot raise an alarm about a clock or a recipient.
    let messages = Messages::new(request, call, call.body, timestamp, content.as_deref(), &call.context);
    let Some((secret_index, key)) = find_signing_key(keys, &messages, certificate.as_deref(), call.now)
    else {
        return Err(VerificationError::new(Code::SignatureMismatch));
    };
    let signed = Lookup::new(call.body, &request.fields, "").with_token(token);
    let seconds = match timestamp {
        Some(timestamp) => Some(timestamp.seconds),
        None => request.time_in_field(&signed)?,
    };
    let matched = Match {
        secret_id: key.id.clone(),
        secret_index,
        timestamp: seconds,
        timestamp_signed: rules.timestamp.as_ref().is_some_and(|rule| rule.is_signed),
        skew: seconds.map(|seconds| call.now - seconds),
    };
    if !key.is_live(call.now) {
        return Err(VerificationError::new(Code::SecretExpired).with_match(matched));
    }
    call.check_recipient(rules, &signed)?;
    if let (Some(rule), Some(token)) = (&rules.signed.token, token) {
        claims::check(rule, token, call, &matched)?;
    }
    limits.check_window(matched)
}

/// The first live key that signed, or else the first expired one, so that the error can name it.
#[inline]
fn find_signing_key<'k>(
    keys: &'k [Key],
    messages: &Messages<'_>,
    certificate: Option<&Certificate>,
    now: i64,
) -> Option<(usize, &'k Key)> {
    let live = keys.iter().enumerate().filter(|(_, key)| key.is_live(now));
    let expired = keys.iter().enumerate().filter(|(_, key)| !key.is_live(now));
    live.chain(expired).find(|(_, key)| {
        messages.are_all_signed(|message, signatures| key.signed(message, signatures, certificate))
    })
}

/// The caller's arguments, checked.
pub(crate) struct Call<'a> {
    pub(crate) body: Body<'a>,
    pub(crate) context: Context<'a>,
    pub(crate) now: i64,
    pub(crate) fetched: Option<Arc<KeySet>>,
    pub(crate) expected: &'a Expected,
}

impl Call<'_> {
    /// The key that the request names, where that is fetched or is the leaf of a chain.
    #[inline(always)]
    pub(crate) fn senders_key(
        &self,
        rules: &Rules,
        keys: &[Key],
        token: Option<&Token>,
    ) -> Result<Option<Arc<Certificate>>, VerificationError> {
        let (found, time) = match (&rules.key_source, &self.fetched, token) {
            (KeySource::Chain(rule), _, Some(token)) => (
                Certificate::leaf_of(&token.chain, rule, keys.iter().filter_map(Key::root)),
                claims::chain_time(rule, token),
            ),
            (_, Some(set), _) => {
                let key = set.find(token.and_then(|token| token.key_id.as_deref()));
                (key.cloned().ok_or("the sender's keys have none with the token's kid"), None)
            }
            _ => return Ok(None),
        };
        let certificate =
            found.map_err(|problem| VerificationError::new(Code::SignatureMismatch).because(problem))?;
        if !certificate.is_valid_at(time.unwrap_or(self.now)) {
            return Err(VerificationError::new(Code::CertificateExpired));
        }
        Ok(Some(certificate))
    }

    #[inline(always)]
    fn check_recipient(&self, rules: &Rules, signed: &Lookup<'_>) -> Result<(), VerificationError> {
        if rules.recipients.places.is_empty() {
            return Ok(());
        }
        self.expected.check(rules, &signed.all(&rules.recipients.places))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Limits {
    pub(crate) tolerance: u64,
    pub(crate) max_body_size: usize,
}

impl Limits {
    pub(crate) fn check_body_size(self, size: usize) -> Result<(), VerificationError> {
        if size > self.max_body_size {
            return Err(VerificationError::new(Code::BodyTooLarge).with_limit(self.max_body_size as u64));
        }
        Ok(())
    }

    #[inline]
    fn check_window(self, matched: Match) -> Result<Match, VerificationError> {
        let skew = matched.skew.unwrap_or(0);
        if skew.unsigned_abs() <= self.tolerance {
            return Ok(matched);
        }
        let code = if skew > 0 { Code::TimestampTooOld } else { Code::TimestampInFuture };
        Err(VerificationError::new(code).with_limit(self.tolerance).with_match(matched))
    }
}
