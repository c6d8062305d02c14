//! The built-in schemes. A new provider is a row in `builtin.json`, and its vectors.

use std::sync::{Arc, LazyLock};

use super::{Scheme, description};
use crate::json;

pub(super) const ALIASES: [(&str, &str); 3] =
    [("clerk", "svix"), ("resend", "svix"), ("openai", "standard-webhooks")];

/// A row with a mistake would be left out, and its vectors would fail.
pub(super) static SCHEMES: LazyLock<Vec<Scheme>> = LazyLock::new(|| {
    let rows = json::items(include_str!("builtin.json")).unwrap_or_default();
    rows.into_iter().flat_map(description::read).map(|rules| Scheme { rules: Arc::new(rules) }).collect()
});

/// Takes any case, and `_` for `-`, as symbols and variable names have it.
pub(super) fn find(name: &str) -> Option<&'static Scheme> {
    let fold = |byte: u8| if byte == b'_' { b'-' } else { byte.to_ascii_lowercase() };
    let is_named = |known: &str| name.bytes().map(fold).eq(known.bytes());
    match ALIASES.iter().find(|(alias, _)| is_named(alias)) {
        Some((_, name)) => find(name),
        None => SCHEMES.iter().find(|scheme| is_named(scheme.name())),
    }
}
