//! The one file that touches the MAC.

use hmac::{Hmac, KeyInit, Mac};
use sha2::{Digest, Sha256, Sha512};
use zeroize::Zeroizing;

use crate::{encoding::Encoding, message::Message};

/// The size of SHA-512's output, the longest in use.
const MAX_TAG_SIZE: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Hash {
    Sha256,
    Sha512,
}

impl Hash {
    fn tag_size(self) -> usize {
        match self {
            Self::Sha256 => 32,
            Self::Sha512 => 64,
        }
    }
}

/// A MAC of the full length. It has no `==` and no `Debug`, on purpose.
pub(crate) struct Tag {
    bytes: [u8; MAX_TAG_SIZE],
    hash: Hash,
}

impl Tag {
    fn empty(hash: Hash) -> Self {
        Self { bytes: [0; MAX_TAG_SIZE], hash }
    }

    pub(crate) fn decode(text: &[u8], encoding: Encoding, hash: Hash) -> Option<Self> {
        let mut tag = Self::empty(hash);
        let (bytes, _) = tag.bytes.split_at_mut(hash.tag_size());
        encoding.decode_exactly(text, bytes).then_some(tag)
    }

    pub(crate) fn as_bytes(&self) -> &[u8] {
        self.bytes.split_at(self.hash.tag_size()).0
    }
}

/// An HMAC that has absorbed its key. It is wiped on drop, and boxed so that no move leaves a copy.
pub(crate) enum Keyed {
    Sha256(Box<Hmac<Sha256>>),
    Sha512(Box<Hmac<Sha512>>),
}

impl Keyed {
    /// HMAC takes a key of any length, so this is never `None`.
    pub(crate) fn new(hash: Hash, key: Zeroizing<Vec<u8>>) -> Option<Self> {
        // The key state inherits the mark, while the hash's counters stay public.
        #[cfg(feature = "taint")]
        let key = {
            let mut key = key;
            crate::taint::mark_secret(&mut key);
            key
        };
        Some(match hash {
            Hash::Sha256 => Self::Sha256(Box::new(Hmac::new_from_slice(&key).ok()?)),
            Hash::Sha512 => Self::Sha512(Box::new(Hmac::new_from_slice(&key).ok()?)),
        })
    }

    pub(crate) fn tag(&self, message: &Message<'_>) -> Tag {
        match self {
            Self::Sha256(keyed) => compute(Hmac::clone(keyed), Hash::Sha256, message),
            Self::Sha512(keyed) => compute(Hmac::clone(keyed), Hash::Sha512, message),
        }
    }
}

fn compute(mut mac: impl Mac, hash: Hash, message: &Message<'_>) -> Tag {
    message.feed(&mut |bytes| mac.update(bytes));
    let mut tag = Tag::empty(hash);
    let (bytes, _) = tag.bytes.split_at_mut(hash.tag_size());
    bytes.copy_from_slice(mac.finalize().as_bytes());
    #[cfg(feature = "taint")]
    crate::taint::mark_secret(bytes);
    tag
}

/// The `k` hint: it names a key without helping to find it.
pub(crate) fn fingerprint(key: &[u8]) -> [u8; 4] {
    let digest = Sha256::new_with_prefix("waxmark fingerprint").chain_update(key).finalize();
    let [a, b, c, d, ..] = digest.0;
    [a, b, c, d]
}
