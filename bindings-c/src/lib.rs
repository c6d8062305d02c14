//! The C ABI. Its contract is in `cbindgen.toml`, which puts it at the top of `include/waxmark.h`.
//!
//! A nullable pointer is an `Option` of a reference or a box, so that only arrays need `unsafe`.

mod boundary;
mod builder;
mod certificate;
mod context;
mod event;
mod failure;
mod fields;
mod findings;
mod handshake;
mod library;
mod options;
mod packed;
mod receiver;
mod reply;
mod result;
mod scheme;
mod secrets;
mod settings;
mod signature;
mod signer;
mod slice;
mod status;
mod text;
mod verifier;
