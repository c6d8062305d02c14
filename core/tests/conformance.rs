//! Runs the conformance vectors.

use std::{env, fs, path::PathBuf};

use base64ct::{Base64, Encoding};
use serde_json::{Map, Value, json};
use waxmark::{Code, ConfigError, Context, Error, Secret, SignOptions, Signer, Verifier};

fn read(path: PathBuf) -> Vec<Value> {
    serde_json::from_slice(&fs::read(path).unwrap()).unwrap()
}

fn cases(prefix: &str) -> Vec<Value> {
    let default = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/vectors");
    let files = fs::read_dir(env::var_os("WAXMARK_VECTORS").unwrap_or(default.into())).unwrap().flatten();
    let named = files.filter(|file| file.file_name().to_string_lossy().starts_with(prefix));
    let cases: Vec<Value> = named.flat_map(|file| read(file.path())).collect();
    assert!(!cases.is_empty(), "no {prefix} cases");
    cases
}

fn scheme(case: &Value) -> String {
    case["scheme"].as_str().map_or(case["scheme"].to_string(), String::from)
}

fn secrets(case: &Value) -> impl Iterator<Item = Secret> {
    case["secrets"].as_array().unwrap().iter().map(|given| {
        let mut secret = Secret::from(given["value"].as_str().unwrap());
        if let Some(id) = given["id"].as_str() {
            secret = secret.id(id);
        }
        if let Some(time) = given["expires_at"].as_i64() {
            secret = secret.expires_at(time);
        }
        secret
    })
}

fn verifier(case: &Value) -> Result<Verifier, ConfigError> {
    let (mut builder, options) = (Verifier::builder(&scheme(case), secrets(case)), &case["options"]);
    if let Some(seconds) = options["tolerance"].as_i64() {
        builder = builder.tolerance(seconds.try_into().unwrap_or(0));
    }
    if let Some(size) = options["max_body_size"].as_u64() {
        builder = builder.max_body_size(size.try_into().unwrap());
    }
    if let Some(name) = options["header"].as_str() {
        builder = builder.header(name);
    }
    builder.build()
}

fn body(case: &Value) -> Vec<u8> {
    Base64::decode_vec(case["body_b64"].as_str().unwrap()).unwrap()
}

fn headers(case: &Value) -> Vec<(&[u8], &[u8])> {
    let pairs = case["headers"].as_array().unwrap().iter();
    pairs.map(|pair| (pair[0].as_str().unwrap().as_bytes(), pair[1].as_str().unwrap().as_bytes())).collect()
}

fn context(case: &Value) -> Context<'_> {
    Context::at(case["now"].as_i64().unwrap_or(0)).url(case["url"].as_str()).method(case["method"].as_str())
}

fn check(case: &Value, outcome: Result<Value, Error>) {
    let (name, expect) = (&case["name"], &case["expect"]);
    match outcome {
        Ok(got) => assert_eq!(&got, expect, "{name}"),
        Err(Error::Rejected(error)) => {
            assert_eq!(&json!({"result": error.code().as_str(), "skew": error.skew()}), expect, "{name}");
        }
        Err(Error::Config(error)) => {
            let wanted = expect["message"].as_str().unwrap_or_else(|| panic!("{name}: {error}"));
            assert!(error.message().contains(wanted), "{name}: {error}");
        }
    }
}

fn verify(case: &Value) -> Result<Value, Error> {
    let (verifier, body) = (verifier(case)?, body(case));
    let verified = verifier.verify(&body, headers(case), context(case))?;
    Ok(json!({
        "result": "ok",
        "secret_id": verified.secret_id(),
        "timestamp": verified.timestamp(),
        "timestamp_signed": verified.timestamp_signed(),
        "event_id": verified.event_id(),
        "event_key": verified.event_key(),
    }))
}

fn sign(case: &Value) -> Result<Value, Error> {
    let given = headers(case);
    let options = SignOptions::default().id(case["id"].as_str()).headers(&given);
    let made = Signer::new(&scheme(case), secrets(case))?.sign_with(&body(case), context(case), options)?;
    let made: Map<_, _> = made.into_iter().map(|(name, value)| (name, value.into())).collect();
    Ok(json!({"result": "ok", "headers": made}))
}

#[test]
fn verify_vectors() {
    cases("verify-").iter().for_each(|case| check(case, verify(case)));
}

#[test]
fn sign_vectors() {
    cases("sign-").iter().for_each(|case| check(case, sign(case)));
}

#[test]
fn diagnosis_vectors() {
    for case in cases("diagnosis") {
        let body = body(&case);
        let findings = verifier(&case).unwrap().diagnose(&body, headers(&case), context(&case)).unwrap();
        let secret = case["secrets"][0]["value"].as_str().unwrap().as_bytes();
        for finding in &findings {
            let shows = |part: &[u8]| finding.message.as_bytes().windows(5).any(|shown| shown == part);
            assert!(!secret.windows(5).any(shows), "{}", finding.message);
        }
        let found: Vec<_> = findings.iter().map(|f| json!({"code": f.code, "proven": f.proven})).collect();
        check(&case, Ok(json!({"findings": found})));
    }
}

#[test]
fn the_vectors_cover_every_code_and_scheme() {
    let (verified, signed) = (cases("verify-"), cases("sign-"));
    for code in Code::ALL {
        assert!(verified.iter().any(|case| case["expect"]["result"] == code.as_str()), "{code}");
    }
    let diagnosed = cases("diagnosis");
    for code in waxmark::Finding::CODES {
        assert!(diagnosed.iter().any(|case| case["expect"]["findings"][0]["code"] == *code), "{code}");
    }
    for name in waxmark::Scheme::names() {
        for cases in [&verified, &signed] {
            assert!(cases.iter().any(|case| case["scheme"] == name), "{name}");
        }
    }
}

#[test]
fn published_deliveries() {
    let Some(path) = env::var_os("WAXMARK_EXTRA_VECTORS") else { return };
    let cases = read(path.into());
    assert!(!cases.is_empty());
    for case in cases {
        let verifier = Verifier::new(&scheme(&case), [case["secret"].as_str().unwrap()]).unwrap();
        let verdict = |body: &[u8]| {
            let headers = case["headers"].as_object().unwrap().iter();
            let headers = headers.map(|(name, value)| (name, value.as_str().unwrap()));
            verifier.verify(body, headers, context(&case)).map(drop)
        };
        let mut body = body(&case);
        verdict(&body).unwrap();
        body[0] ^= 1;
        assert!(
            matches!(verdict(&body), Err(Error::Rejected(error)) if error.code() == Code::SignatureMismatch)
        );
    }
}
