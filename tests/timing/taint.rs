//! Verifies under Valgrind with each key, and so its key state, and each computed MAC marked secret.
//!
//! Two controls must be caught. `leaky` compares each MAC in a loop that stops early. `unreleased` leaves
//! the verdict secret, which shows that the marks do reach the core's own comparison.

use std::{env, error::Error, hint::black_box, slice};

use waxmark::{
    Context, Scheme, Secret, Signer, Verifier,
    taint::{HOOKS, Hooks},
};

const NOW: i64 = 1_700_000_000;
/// The second is longer than a block, so the HMAC hashes it first.
const SECRETS: [&str; 2] = [
    "c2hvcnQ=",
    "bG9uZ2VyIHRoYW4gb25lIGJsb2NrIG9mIFNIQS0yNTYsIHdoZXRoZXIgYXMgdGV4dCBvciBkZWNvZGVkIGZyb20gYmFzZTY0",
];

// SAFETY: these are in marks.c, and touch only Valgrind's record of the memory.
unsafe extern "C" {
    safe fn mark_secret(bytes: *mut u8, size: usize);
    safe fn mark_public(bytes: *mut u8, size: usize);
}

fn mark_then_leak(bytes: *mut u8, size: usize) {
    mark_secret(bytes, size);
    // SAFETY: the core passes the address and length of a live slice.
    let bytes = unsafe { slice::from_raw_parts(bytes, size) };
    let is_mac = size == 32;
    black_box(is_mac && bytes.iter().all(|byte| black_box(*byte) == 0));
}

fn main() -> Result<(), Box<dyn Error>> {
    let context = Context::at(NOW).url("https://shop.example/webhooks");
    // Signing publishes a MAC on purpose, so it is done before anything is marked.
    let mut deliveries = Vec::new();
    for scheme in Scheme::builtin() {
        for (size, secret) in [(0, SECRETS[0]), (55, SECRETS[1]), (1024, SECRETS[0]), (1024, "Zm9yZ2Vy")] {
            let body = vec![b'x'; size];
            let headers = Signer::new(scheme, [secret])?.sign(&body, context)?;
            deliveries.push((scheme, body, headers, secret == SECRETS[0]));
        }
    }

    let hooks = Hooks { secret: |at, size| mark_secret(at, size), public: |at, size| mark_public(at, size) };
    HOOKS.get_or_init(|| match env::args().nth(1).as_deref() {
        Some("leaky") => Hooks { secret: mark_then_leak, ..hooks },
        Some("unreleased") => Hooks { public: |_, _| (), ..hooks },
        _ => hooks,
    });
    for (scheme, body, headers, authentic) in deliveries {
        let verifier = Verifier::new(scheme, [Secret::new(SECRETS[1]).expires_at(NOW), SECRETS[0].into()])?;
        assert_eq!(verifier.verify(&body, &headers, context).is_ok(), authentic);
    }
    Ok(())
}
