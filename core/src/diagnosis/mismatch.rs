//! Explains a signature that no secret gives.

use std::ops::ControlFlow;

use super::{
    Case, Finding,
    bodies::{self, MAX_REPAIRED_SIZE},
    schemes::OtherSchemes,
    secrets::{self, Reading},
    urls,
};
use crate::{
    Body,
    encoding::{Encoding, trim},
    mac,
    message::Message,
    request::{Entries, Entry, Request},
    scheme::Role,
};

pub(super) fn explain(case: &Case<'_>, request: &Request<'_>, message: Message<'_>) -> Vec<Finding> {
    let keys = case.keys.iter().enumerate();
    let unquoted =
        keys.filter_map(|(position, key)| secrets::unquoted(position, key, request.rules)).collect();
    let search = Search { case, request, message, unquoted };
    search
        .attempt_unquoted(&message)
        .or_else(|| OtherSchemes::of(case).proof().or_else(|| search.other_encoding()))
        .map(|finding| vec![finding])
        .or_else(|| search.other_url())
        .or_else(|| search.other_body())
        .unwrap_or_else(|| search.suspicions())
}

struct Search<'a> {
    case: &'a Case<'a>,
    request: &'a Request<'a>,
    message: Message<'a>,
    unquoted: Vec<Reading>,
}

impl Search<'_> {
    fn signs(&self, key: &mac::Keyed, message: &Message<'_>) -> bool {
        self.case.budget.reproduces(key, message, &self.request.signatures)
    }

    fn attempt_unquoted(&self, message: &Message<'_>) -> Option<Finding> {
        Some(self.unquoted.iter().find(|reading| self.signs(&reading.mac, message))?.finding.clone())
    }

    /// Tries a repaired message, with quoted secrets mended too: a first set-up often has both faults.
    fn attempt(&self, message: &Message<'_>, finding: Finding) -> Option<Vec<Finding>> {
        if self.case.keys.iter().any(|key| self.signs(&key.mac, message)) {
            return Some(vec![finding]);
        }
        Some(vec![finding, self.attempt_unquoted(message)?])
    }

    fn other_encoding(&self) -> Option<Finding> {
        let keys = self.case.keys.iter().enumerate();
        let mut readings = keys.flat_map(|(at, key)| secrets::other_encodings(at, key, self.request.rules));
        Some(readings.find(|reading| self.signs(&reading.mac, &self.message))?.finding)
    }

    fn other_url(&self) -> Option<Vec<Finding>> {
        let context = Some(self.case.context).filter(|_| self.request.rules.signs_url)?;
        urls::repairs(context.url, self.case.headers).into_iter().find_map(|(url, finding)| {
            self.attempt(&Message { context: context.url(&*url), ..self.message }, finding)
        })
    }

    fn other_body(&self) -> Option<Vec<Finding>> {
        let size = Some(self.case.body.size()).filter(|size| *size <= MAX_REPAIRED_SIZE)?;
        let (mut buffer, mut found) = (vec![0; size], None);
        let _ = bodies::each_repair(self.case.body.read_at(0, &mut buffer), &mut |body, finding| {
            found = self.attempt(&Message { body: Body::Whole(body), ..self.message }, finding);
            if found.is_some() || self.case.budget.is_spent() {
                return ControlFlow::Break(());
            }
            ControlFlow::Continue(())
        });
        found
    }

    fn suspicions(&self) -> Vec<Finding> {
        let untried = match self.case.budget.is_spent() || self.case.body.size() > MAX_REPAIRED_SIZE {
            true => ". The body is too large to try every repair on",
            false => "",
        };
        let mut findings = Vec::new();
        if self.case.body.size() == 0 {
            let message = "the body is empty, so something has probably read it already: verify before any \
                           middleware reads the request";
            findings.push(Finding::suspected("body_empty", &[message]));
        }
        let (code, message) = match self.hint_names_a_secret() {
            Some(false) => (
                "wrong_secret",
                "the sender's hint names none of your secrets: copy this endpoint's secret again, and check \
                 that it is not another endpoint's, or the test one",
            ),
            _ if !findings.is_empty() => return findings,
            Some(true) => (
                "body_changed",
                "the sender's hint names one of your secrets, so the body changed on the way or the request \
                 is forged: verify the raw bytes as they arrived",
            ),
            None => (
                "unexplained",
                "no repair gives the signature, so the secret is wrong, the body lost something or the \
                 request is forged: copy this endpoint's secret again, and verify the raw bytes",
            ),
        };
        findings.push(Finding::suspected(code, &[message, untried]));
        findings
    }

    /// `None` if the sender gave no hint.
    fn hint_names_a_secret(&self) -> Option<bool> {
        let rules = self.request.rules;
        let ours: Vec<_> = self.case.keys.iter().map(|key| key.fingerprint(rules)).collect();
        let is_signature = |name| matches!(rules.headers.find(name), Some((_, Role::Signature)));
        let values = self.case.headers.iter().filter(|(name, _)| is_signature(name));
        let hints =
            values.flat_map(|(_, value)| Entries::new(&rules.signature, trim(value))).filter_map(|entry| {
                let (Entry::Hint(text), mut hint) = (entry, [0; 4]) else { return None };
                Encoding::Hex.decode_exactly(text, &mut hint).then_some(hint)
            });
        hints.map(|hint| ours.contains(&hint)).max()
    }
}
