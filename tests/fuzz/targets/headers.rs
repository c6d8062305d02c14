//! No header panics or verifies without the key, and joining repeats with ", " changes no verdict.
#![no_main]

use waxmark::{Context, Error, Scheme, Verifier};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let Some((choice, data)) = data.split_first() else { return };
    let scheme = &Scheme::builtin()[usize::from(*choice) % Scheme::builtin().len()];
    let verifier = Verifier::new(scheme, ["c2VjcmV0"]).unwrap();
    let code =
        |headers: &[(&str, &[u8])]| match verifier.verify(b"{}", headers, Context::at(0).url("https://a/")) {
            Err(Error::Rejected(error)) => error.code(),
            other => panic!("{other:?}"),
        };

    let values: Vec<Vec<&[u8]>> =
        data.split(|byte| *byte == 1).map(|repeats| repeats.split(|byte| *byte == 2).collect()).collect();
    let named = || scheme.header_names().step_by(2).zip(&values);
    let repeated: Vec<_> =
        named().flat_map(|(name, all)| all.iter().map(move |value| (name, *value))).collect();
    let verdict = code(&repeated);

    // Servers trim each value, and drop blank ones, before they join them.
    if repeated.iter().all(|(_, value)| !value.is_empty() && value.trim_ascii() == *value) {
        let joined: Vec<_> = named().map(|(name, all)| (name, all.join(&b", "[..]))).collect();
        assert_eq!(code(&Vec::from_iter(joined.iter().map(|(name, value)| (*name, &value[..])))), verdict);
    }
});
