//! The one comparison of a computed MAC with the signatures of a request.

use subtle::{Choice, ConstantTimeEq};

use crate::mac::Tag;

/// Whether any of `signatures` is `mac`. Its time depends on their number alone.
pub(crate) fn any_equal(mac: &Tag, signatures: &[Tag]) -> bool {
    let mut found = Choice::from(0);
    for signature in signatures {
        found |= equal(mac.as_bytes(), signature.as_bytes());
    }
    #[cfg(feature = "taint")]
    let found = crate::taint::make_public(found);
    found.into()
}

fn equal(mac: &[u8], signature: &[u8]) -> Choice {
    // subtle puts a barrier after each comparison, so words cost a sixteenth of what bytes would.
    // Every tag is a whole number of words.
    let (ours, _) = mac.as_chunks();
    let (theirs, _) = signature.as_chunks();
    let mut same = mac.len().ct_eq(&signature.len());
    for (ours, theirs) in ours.iter().zip(theirs) {
        same &= u128::from_ne_bytes(*ours).ct_eq(&u128::from_ne_bytes(*theirs));
    }
    same
}
