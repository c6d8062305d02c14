//! The deliveries that `waxmark check` sends, and what each must be answered with.

use std::time::{Duration, SystemTime};

use anyhow::Result;
use waxmark::{Context, SignOptions, Signer};

const HOUR: Duration = Duration::from_secs(3600);
/// Its spacing, escapes and number each change in some serialiser.
const FRAGILE: &str = ",\n   \"note\" :\t\"caf\\u00E9 é \\/ /\" ,\"amount\":1.10 ";

#[derive(Clone, Copy)]
pub(crate) enum Expect {
    Accepted,
    AcceptedOrBusy,
    Refused,
}

#[derive(Clone)]
pub(crate) struct Probe {
    pub(crate) name: &'static str,
    pub(crate) body: String,
    pub(crate) headers: Vec<(String, String)>,
    pub(crate) expect: Expect,
    /// What the opposite answer shows.
    pub(crate) fault: &'static str,
}

impl Probe {
    /// What is wrong with this status, if anything.
    pub(crate) fn judge(&self, status: u16) -> Option<&'static str> {
        match (self.expect, status) {
            (_, 300..400) => Some("senders do not follow redirects: give the final URL"),
            (_, 404 | 405) => Some("nothing takes a POST at this URL"),
            (Expect::Accepted | Expect::AcceptedOrBusy, 200..300) => None,
            (Expect::AcceptedOrBusy, 409) | (Expect::Refused, 400..500) => None,
            (Expect::Refused, 500..) => Some("refuse this with 401, not with a server error"),
            (_, 500..) => {
                Some("the endpoint failed: see its log, and let it ignore events of type waxmark.test")
            }
            _ => Some(self.fault),
        }
    }
}

pub(crate) fn all(signer: &Signer, url: &str, given: &[(&[u8], &[u8])]) -> Result<Vec<Probe>> {
    let now = SystemTime::now();
    // Each has an id of its own, or de-duplication could hide a missing check.
    let signed = |name, time, extra: &str, expect, fault| -> Result<Probe> {
        let id = format!("waxmark_test_{:.16}", waxmark::event_key(&waxmark::generate_secret()?));
        let ids = format!(r#""event_id":"{id}","id":"{id}","event":{{"id":"{id}"}}"#);
        let body = format!(r#"{{{ids},"type":"waxmark.test","test":true,"livemode":false{extra}}}"#);
        let options = SignOptions::default().id(&*id).headers(given);
        let headers = signer.sign_with(&body, Context::at(time).url(url), options)?;
        Ok(Probe { name, body, headers, expect, fault })
    };
    let (unverified, no_window) = ("the signature is not checked", "the timestamp is not held to a window");

    let valid =
        signed("valid", now, "", Expect::Accepted, "check the endpoint's scheme, secret and raw body")?;
    let fault = "answer a repeat with 2xx, or the sender will go on retrying";
    let duplicate = Probe { name: "duplicate", expect: Expect::AcceptedOrBusy, fault, ..valid.clone() };
    let unsigned = Probe { headers: Vec::new(), ..signed("unsigned", now, "", Expect::Refused, unverified)? };
    let mut tampered = signed("tampered", now, r#","amount":1"#, Expect::Refused, unverified)?;
    tampered.body = tampered.body.replace(r#""amount":1"#, r#""amount":9"#);

    let mut probes = vec![valid, duplicate, unsigned, tampered];
    if signer.scheme().has_timestamp() {
        probes.push(signed("stale", now - HOUR, "", Expect::Refused, no_window)?);
        probes.push(signed("future", now + HOUR, "", Expect::Refused, no_window)?);
    }
    let fault = "if the valid one passed, the body is parsed and re-serialised before it is verified";
    probes.push(signed("raw body", now, FRAGILE, Expect::Accepted, fault)?);
    Ok(probes)
}
