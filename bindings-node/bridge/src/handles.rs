//! Verifiers and signers, known to JavaScript by number. Calling a method of a wrapped N-API object would
//! add 0.25 µs to each verification. A JavaScript object never leaves its thread, so nor does this table.

use std::{cell::RefCell, rc::Rc};

use waxmark::ConfigError;

use crate::{Signer, Verifier, frames::Frames};

#[derive(Clone)]
enum Entry {
    Verifier(Rc<Verifier>),
    Signer(Rc<Signer>),
    Vacant,
}

struct Table {
    entries: Vec<Entry>,
    vacant: Vec<u32>,
}

thread_local! {
    static TABLE: RefCell<Table> = const { RefCell::new(Table { entries: Vec::new(), vacant: Vec::new() }) };
}

pub fn new_verifier(settings: &[u8]) -> Result<u32, ConfigError> {
    Ok(insert(Entry::Verifier(Verifier::new(settings)?.into())))
}

pub fn new_signer(settings: &[u8]) -> Result<u32, ConfigError> {
    Ok(insert(Entry::Signer(Signer::new(settings)?.into())))
}

#[inline]
pub fn verifier(handle: u32) -> Rc<Verifier> {
    let Entry::Verifier(verifier) = get(handle) else { panic!("not a verifier's handle") };
    verifier
}

pub fn signer(handle: u32) -> Rc<Signer> {
    let Entry::Signer(signer) = get(handle) else { panic!("not a signer's handle") };
    signer
}

pub fn replace_secrets(handle: u32, secrets: &[u8]) -> Result<(), ConfigError> {
    let secrets = Frames(secrets).secrets();
    match get(handle) {
        Entry::Verifier(verifier) => verifier.core.replace_secrets(secrets),
        _ => signer(handle).0.replace_secrets(secrets),
    }
}

/// Wipes the keys. The handle may then be given out again.
pub fn free(handle: u32) {
    TABLE.with_borrow_mut(|table| {
        table.entries[handle as usize] = Entry::Vacant;
        table.vacant.push(handle);
    });
}

#[inline]
fn get(handle: u32) -> Entry {
    TABLE.with_borrow(|table| table.entries[handle as usize].clone())
}

#[expect(clippy::cast_possible_truncation, reason = "memory runs out long before the numbers do")]
fn insert(entry: Entry) -> u32 {
    TABLE.with_borrow_mut(|table| {
        let handle = table.vacant.pop().unwrap_or_else(|| {
            table.entries.push(Entry::Vacant);
            (table.entries.len() - 1) as u32
        });
        table.entries[handle as usize] = entry;
        handle
    })
}
