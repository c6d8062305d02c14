//! Checked secrets, each with its HMAC already keyed.

use std::sync::{Arc, PoisonError, RwLock};

use zeroize::Zeroizing;

use crate::{
    Body, ConfigError, MAX_SECRETS, Secret,
    mac::{self, Keyed},
    scheme::{KeyRule, Rules},
};

/// A replacement waits while a body of up to this size is hashed: a few microseconds.
const MAX_LOCKED_SIZE: usize = 4096;

pub(crate) struct Key {
    pub(crate) id: Arc<str>,
    pub(crate) mac: Keyed,
    /// Kept for the hint, and so that a diagnosis can try other readings of it.
    pub(crate) secret: Secret,
    expires_at: Option<i64>,
}

impl Key {
    fn new(position: usize, secret: Secret, rules: &Rules) -> Result<Self, ConfigError> {
        // Errors give the position, never the id: a user may have swapped the id and the value.
        let refuse = |problem: &str| ConfigError::new(format!("the secret at position {position} {problem}"));
        let key = key_bytes(secret.text(), &rules.key).map_err(|problem| refuse(&problem))?;
        let id = secret.id.clone().unwrap_or_else(|| position.to_string());
        if id.is_empty() {
            return Err(refuse("has an empty id"));
        }
        Ok(Self {
            id: id.into(),
            mac: Keyed::new(rules.hash, key).ok_or_else(|| refuse("cannot key an HMAC"))?,
            expires_at: secret.expires_at.map(|time| time.seconds("a secret's expiry")).transpose()?,
            secret,
        })
    }

    pub(crate) fn is_live(&self, now: i64) -> bool {
        self.expires_at.is_none_or(|expiry| now < expiry)
    }

    pub(crate) fn fingerprint(&self, rules: &Rules) -> [u8; 4] {
        mac::fingerprint(&key_bytes(self.secret.text(), &rules.key).unwrap_or_default())
    }
}

/// Turns a secret's text into the HMAC key, or says what is wrong with it.
pub(crate) fn key_bytes(text: &[u8], rule: &KeyRule) -> Result<Zeroizing<Vec<u8>>, String> {
    if text.is_empty() {
        return Err("is unset or empty: check the variable or file that holds it".into());
    }
    if str::from_utf8(text).is_err() {
        return Err("is not UTF-8: pass the text that the provider shows".into());
    }
    if let Some((prefix, kind)) = rule.refuse.iter().find(|(prefix, _)| text.starts_with(prefix.as_bytes())) {
        return Err(format!("starts with {prefix}, so it is {kind}: pass the endpoint's signing secret"));
    }
    let text = text.strip_prefix(rule.prefix.as_bytes()).unwrap_or(text);
    let key = match rule.encoding {
        None => Zeroizing::new(text.to_vec()),
        Some(encoding) => encoding.decode_key(text).ok_or_else(|| {
            let advice = match text {
                [b'"' | b'\'', ..] => "remove the quotes around it",
                _ => "pass it exactly as the provider shows it",
            };
            format!("is not the {} that this scheme expects: {advice}", encoding.name())
        })?,
    };
    if key.is_empty() {
        return Err("holds a prefix and no key, so it is empty: check that it was copied whole".into());
    }
    Ok(key)
}

/// The keys in use. Replacing them is atomic: a call sees the old list or the new, whole.
pub(crate) struct Keyring {
    keys: RwLock<Arc<Vec<Key>>>,
    require_ids: bool,
}

impl Keyring {
    pub(crate) fn new(secrets: Vec<Secret>, rules: &Rules, require_ids: bool) -> Result<Self, ConfigError> {
        Ok(Self { keys: RwLock::new(prepare(secrets, rules, require_ids)?), require_ids })
    }

    /// Lends the keys for hashing `body`. For a small one, holding the lock is cheaper than taking a copy.
    #[inline]
    pub(crate) fn lend<T>(&self, body: Body<'_>, work: impl FnOnce(&[Key]) -> T) -> T {
        let (guard, copy);
        let keys: &[Key] = if matches!(body, Body::Whole(bytes) if bytes.len() <= MAX_LOCKED_SIZE) {
            guard = self.keys.read().unwrap_or_else(PoisonError::into_inner);
            &guard
        } else {
            copy = self.current();
            &copy
        };
        work(keys)
    }

    /// The lock is held for the length of a pointer copy.
    pub(crate) fn current(&self) -> Arc<Vec<Key>> {
        Arc::clone(&self.keys.read().unwrap_or_else(PoisonError::into_inner))
    }

    pub(crate) fn replace(&self, secrets: Vec<Secret>, rules: &Rules) -> Result<(), ConfigError> {
        let keys = prepare(secrets, rules, self.require_ids)?;
        *self.keys.write().unwrap_or_else(PoisonError::into_inner) = keys;
        Ok(())
    }
}

/// Takes one secret past the limit, which is enough to refuse an endless list.
pub(crate) fn collect(secrets: impl IntoIterator<Item: Into<Secret>>) -> Vec<Secret> {
    secrets.into_iter().take(MAX_SECRETS + 1).map(Into::into).collect()
}

fn prepare(secrets: Vec<Secret>, rules: &Rules, require_ids: bool) -> Result<Arc<Vec<Key>>, ConfigError> {
    if secrets.is_empty() {
        return Err(ConfigError::new("no secret was given: pass at least one"));
    }
    if secrets.len() > MAX_SECRETS {
        return Err(ConfigError::new(format!("too many secrets: the limit is {MAX_SECRETS}")));
    }
    if require_ids && secrets.len() > 1 && secrets.iter().any(|secret| secret.id.is_none()) {
        return Err(ConfigError::new(
            "with an observer and several secrets, give each an id: positions shift in a rotation",
        ));
    }
    let mut keys: Vec<Key> = Vec::with_capacity(secrets.len());
    for (position, secret) in secrets.into_iter().enumerate() {
        let key = Key::new(position, secret, rules)?;
        if let Some(twin) = keys.iter().position(|other| other.id == key.id) {
            return Err(ConfigError::new(format!(
                "the secrets at positions {twin} and {position} have the same id: ids must not be repeated"
            )));
        }
        keys.push(key);
    }
    Ok(Arc::new(keys))
}
