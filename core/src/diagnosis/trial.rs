//! Tries a repair against a request's signatures, within a budget.

use std::cell::Cell;

use crate::{compare, mac::Keyed, mac::Tag, message::Message};

/// The most bytes that all the repairs of one diagnosis may hash.
const MAX_HASHED: usize = 64 * 1024 * 1024;

pub(super) struct Budget(Cell<Option<usize>>);

impl Budget {
    pub(super) fn new() -> Self {
        Self(Cell::new(Some(MAX_HASHED)))
    }

    /// Whether a repair has gone untried.
    pub(super) fn is_spent(&self) -> bool {
        self.0.get().is_none()
    }

    /// Whether `key` gives one of `signatures` for `message`. Once the budget is spent, none does.
    pub(super) fn reproduces(&self, key: &Keyed, message: &Message<'_>, signatures: &[Tag]) -> bool {
        let cost = message.body.size().saturating_add(message.context.url.len());
        self.0.set(self.0.get().and_then(|left| left.checked_sub(cost)));
        !self.is_spent() && compare::any_equal(&key.tag(message), signatures)
    }
}
