//! Whether the request was signed under another scheme.

use super::{Case, Finding};
use crate::{Scheme, keyring::key_bytes, mac::Keyed, request::Request};

/// The built-in schemes whose headers the request has, and those of them under which a secret signs it.
pub(super) struct OtherSchemes {
    present: Vec<&'static str>,
    matching: Vec<&'static str>,
}

impl OtherSchemes {
    pub(super) fn of(case: &Case<'_>) -> Self {
        let mut found = Self { present: Vec::new(), matching: Vec::new() };
        for scheme in Scheme::builtin() {
            let rules = &*scheme.rules;
            let mut request = Request::new(rules);
            request.read(case.headers.iter().copied());
            let Ok(timestamp) = request.check() else { continue };
            found.present.push(scheme.name());

            let message = request.message(case.body, timestamp, case.context);
            let mut keys = case
                .keys
                .iter()
                .filter_map(|key| Keyed::new(rules.hash, key_bytes(key.secret.text(), &rules.key).ok()?));
            if keys.any(|key| case.budget.reproduces(&key, &message, &request.signatures)) {
                found.matching.push(scheme.name());
            }
        }
        found
    }

    pub(super) fn proof(&self) -> Option<Finding> {
        let names = self.matching.join(" or ");
        let message =
            ["your secret signs this request under the ", &names, " scheme: build the verifier for that"];
        (!names.is_empty()).then(|| Finding::proven("wrong_scheme", &message))
    }

    pub(super) fn suspicion(&self) -> Option<Finding> {
        let names = self.present.join(" or ");
        let message = [
            "the request has the headers of the ",
            &names,
            " scheme, though no secret signs it under that: check both the scheme and the secret",
        ];
        (!names.is_empty()).then(|| Finding::suspected("wrong_scheme", &message))
    }
}
