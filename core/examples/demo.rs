//! Accepts two deliveries and refuses two.

use std::time::{Duration, SystemTime};

use waxmark::{Error, Secret, Signer, Verifier, generate_secret};

fn main() -> Result<(), Error> {
    let (new, old, now) = (generate_secret()?, generate_secret()?, SystemTime::now());
    let verifier =
        Verifier::new("timestamped", [Secret::from(&new).id("new"), Secret::from(&old).id("old")])?;
    let body = br#"{"event_id": "evt_1"}"#;

    println!("Rust");
    for (name, secret, sent) in [
        ("genuine", &new, now),
        ("rotating", &old, now),
        ("forged", &generate_secret()?, now),
        ("stale", &new, now - Duration::from_secs(3600)),
    ] {
        let headers = Signer::new("timestamped", [secret])?.sign(body, sent)?;
        match verifier.verify(body, &headers, now) {
            Ok(verified) => println!("  {name}: accepted on the {} secret", verified.secret_id()),
            Err(Error::Rejected(error)) => println!("  {name}: refused, {}: {error}", error.code()),
            Err(mistake) => return Err(mistake),
        }
    }
    Ok(())
}
