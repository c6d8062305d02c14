//! Other keys that a configured secret may stand for.

use zeroize::Zeroizing;

use super::Finding;
use crate::{
    encoding::{Encoding, trim},
    keyring::{Key, key_bytes},
    mac::Keyed,
    scheme::Rules,
};

const USUAL_PREFIX: &[u8] = b"whsec_";

pub(super) struct Reading {
    pub(super) mac: Keyed,
    /// What a match with it proves.
    pub(super) finding: Finding,
}

fn reading(key: Zeroizing<Vec<u8>>, rules: &Rules, finding: Finding) -> Option<Reading> {
    // Anyone can sign with the empty key, so a match with it would prove nothing.
    let key = Some(key).filter(|key| !key.is_empty())?;
    Some(Reading { mac: Keyed::new(rules.hash, key)?, finding })
}

fn finding(code: &'static str, position: usize, problem: &[&str]) -> Finding {
    Finding::proven(code, &["the secret at position ", &position.to_string(), &problem.concat()])
}

pub(super) fn unquoted(position: usize, key: &Key, rules: &Rules) -> Option<Reading> {
    let ([b'"', inside @ .., b'"'] | [b'\'', inside @ .., b'\'']) = key.secret.text() else { return None };
    let problem = " has quotes around it: remove them from the variable or file that holds it";
    reading(key_bytes(trim(inside), &rules.key).ok()?, rules, finding("secret_quoted", position, &[problem]))
}

pub(super) fn other_encodings(position: usize, key: &Key, rules: &Rules) -> impl Iterator<Item = Reading> {
    let text = key.secret.text();
    let bare = text.strip_prefix(rules.key.prefix.as_bytes()).unwrap_or(text);
    let bare = bare.strip_prefix(USUAL_PREFIX).unwrap_or(bare);
    let readings = [
        (Some(Zeroizing::new(text.to_vec())), "all of it as text"),
        (Some(Zeroizing::new(bare.to_vec())), "it as text, without its prefix"),
        (Some(Zeroizing::new([USUAL_PREFIX, bare].concat())), "it as text, with a prefix that yours lacks"),
        (Encoding::Base64.decode_key(bare), "it decoded from base64"),
        (Encoding::Hex.decode_key(bare), "it decoded from hex"),
    ];
    let fix = ". Copy the whole secret again; if it is the same, correct the sender or describe its key in a \
               custom scheme";
    readings.into_iter().filter_map(move |(key, how)| {
        let problem = [" is read differently by the sender, which uses ", how, fix];
        reading(key?, rules, finding("secret_encoding", position, &problem))
    })
}
