//! What the Rust API promises beyond the verdict.

use std::{
    collections::HashMap,
    sync::{
        Arc, Mutex,
        atomic::{AtomicUsize, Ordering},
    },
    thread,
};

use waxmark::{Body, Code, Error, Secret, Signer, Verifier, generate_secret};

const NOW: i64 = 1_700_000_000;

fn signed(scheme: &str, secret: &str, body: &[u8]) -> Vec<(String, String)> {
    Signer::new(scheme, [secret]).unwrap().sign(body, NOW).unwrap()
}

#[test]
fn generated_secrets_are_fresh_and_suit_both_kinds_of_key() {
    let secret = generate_secret().unwrap();
    assert!(secret.starts_with("whsec_") && secret.len() == 50);
    assert_ne!(secret, generate_secret().unwrap());
    for scheme in ["timestamped", "svix"] {
        let headers: HashMap<_, _> = signed(scheme, &secret, b"[1]").into_iter().collect();
        let verifier = Verifier::new(scheme, [&secret]).unwrap();
        assert_eq!(verifier.verify(b"[1]", &headers, NOW).unwrap().json::<Vec<u8>>().unwrap(), [1]);
    }
}

#[test]
fn secrets_are_replaced_while_other_threads_verify() {
    let verifier = Verifier::new("stripe", ["kept"]).unwrap();
    let headers = signed("stripe", "kept", b"{}");
    thread::scope(|scope| {
        for _ in 0..3 {
            scope.spawn(|| (0..5000).for_each(|_| drop(verifier.verify(b"{}", &headers, NOW).unwrap())));
        }
        (0..2000).for_each(|round| verifier.replace_secrets([&round.to_string(), "kept"]).unwrap());
    });
    verifier.replace_secrets([""]).unwrap_err();
    assert_eq!(verifier.verify(b"{}", &headers, NOW).unwrap().secret_id(), "1");
    verifier.replace_secrets(["another"]).unwrap();
    verifier.verify(b"{}", &headers, NOW).unwrap_err();
}

#[test]
fn an_observer_gets_each_result_and_its_panic_changes_none() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&seen);
    let builder = Verifier::builder("stripe", [Secret::new("secret").id("june")]).observer(move |result| {
        log.lock().unwrap().push((result.code, result.secret_id == Some("june"), result.skew));
        panic!("a broken observer");
    });
    let (verifier, headers) = (builder.build().unwrap(), signed("stripe", "secret", b"{}"));
    verifier.verify(b"{}", &headers, NOW + 2).unwrap();
    verifier.verify(b"[]", &headers, NOW).unwrap_err();
    verifier.verify(b"{}", &headers, NOW + 400).unwrap_err();
    let (forged, stale) = (Some(Code::SignatureMismatch), Some(Code::TimestampTooOld));
    assert_eq!(
        *seen.lock().unwrap(),
        [(None, true, Some(2)), (forged, false, None), (stale, true, Some(400))]
    );
    assert!(Verifier::builder("stripe", ["a", "b"]).observer(|_| ()).build().is_err());
}

#[test]
fn the_default_limit_is_32_mib() {
    let verifier = Verifier::new("github", ["secret"]).unwrap();
    let mut body = vec![0; 32 << 20];
    let headers = signed("github", "secret", &body);
    verifier.verify(&body, &headers, NOW).unwrap();
    body.push(0);
    let verdict = verifier.verify(&body, &headers, NOW);
    assert!(matches!(verdict, Err(Error::Rejected(error)) if error.code() == Code::BodyTooLarge));
}

#[test]
fn a_forgery_costs_one_pass_over_the_body_for_each_secret() {
    let verifier = Verifier::new("stripe", ["a", "b", "c"]).unwrap();
    for count in [1, 32] {
        let passes = AtomicUsize::new(0);
        let read = |_: usize, _: &mut [u8]| _ = passes.fetch_add(1, Ordering::Relaxed);
        let header = format!("t={NOW}{}", format!(",v1={:064}", 0).repeat(count));
        let body = Body::Paged { size: 100, read: &read };
        assert!(verifier.verify_parts(body, [("Stripe-Signature", &header)], NOW.into()).is_err());
        assert_eq!(passes.into_inner(), 3);
    }
}

#[test]
fn a_diagnosis_stops_at_its_budget_and_says_so() {
    let verifier = Verifier::new("stripe", ["a", "b"]).unwrap();
    let (size, hashed) = (20 << 20, AtomicUsize::new(0));
    let read = |_: usize, page: &mut [u8]| _ = hashed.fetch_add(page.len(), Ordering::Relaxed);
    let headers = signed("stripe", "c", b"");
    let findings = verifier.diagnose(Body::Paged { size, read: &read }, &headers, NOW).unwrap();
    assert!(findings[0].message.contains("too large to try every repair") && !findings[0].proven);
    assert!(hashed.into_inner() <= 2 * size + (64 << 20));

    let nested = ["[".repeat(100_000), "]".repeat(100_000)].concat();
    assert_eq!(verifier.diagnose(&nested, &headers, NOW).unwrap()[0].code, "unexplained");
}

#[test]
fn no_dump_or_error_shows_a_secret_or_the_request() {
    let (verifier, signer) =
        (Verifier::new("svix", ["hush"]).unwrap(), Signer::new("svix", ["hush"]).unwrap());
    let headers = signer.sign(b"hush", NOW).unwrap();
    let errors = [
        verifier.verify(b"", [("svix-signature", "hush")], NOW).unwrap_err(),
        Verifier::new("hush", ["stripe"]).unwrap_err().into(),
        Verifier::new("stripe", ["sk_hush"]).unwrap_err().into(),
    ];
    let verified = verifier.verify(b"hush", &headers, NOW).unwrap();
    let dump = format!("{verifier:?} {signer:?} {:?} {verified:?} {errors:?}", Secret::new("hush"));
    for text in errors.iter().map(Error::to_string).chain([dump]) {
        assert!(!text.contains("hush") && !text.contains("104, 117"), "{text}");
    }
}
