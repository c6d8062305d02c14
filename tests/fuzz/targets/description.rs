//! A description is refused in printable text, or verifies what it signs and refuses another body.
#![no_main]

use waxmark::{Context, Scheme, Signer, Verifier};

libfuzzer_sys::fuzz_target!(|description: &str| {
    let scheme = match Scheme::new(description) {
        Ok(scheme) => scheme,
        Err(error) => return assert!(!error.message().contains(char::is_control)),
    };
    let context = Context::at(1_700_000_000).url("https://shop.example/");
    let Ok(headers) = Signer::new(&scheme, ["cafe"]).and_then(|signer| signer.sign(b"{}", context)) else {
        return;
    };
    let verifier = Verifier::new(scheme, ["cafe"]).unwrap();
    verifier.verify(b"{}", &headers, context).unwrap().event_key();
    verifier.verify(b"[]", &headers, context).unwrap_err();
});
