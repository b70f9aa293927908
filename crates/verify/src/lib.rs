//! The embeddable verifier: checks ledgers, seals, receipts, attestations and permits, from bytes.
//!
//! It opens no file, reads no clock and cannot sign. `examples/check.rs` is a whole program.
//!
//! | To learn whether | Call |
//! |---|---|
//! | every byte and link of a log is sound | [`ledger`] |
//! | a log is sound, and holds all that a trusted key sealed | [`sealed`] |
//! | a receipt follows from its own inputs | [`receipt`] |
//! | a trusted key signed how an artifact was built | [`attestation::verify`] |
//! | a trusted key signed a permit, and it covers an [`Attempt`] | [`permit`], then [`Genuine::authorize`] |
//!
//! Only the last gives an [`Authorization`], so a function that takes one can be reached no other way:
//!
//! ```
//! use holo_verify::{Attempt, Authorization, Refusal, TrustedKeys, permit};
//!
//! fn deploy(_: Authorization) {}
//!
//! fn on_request(bytes: &[u8], trusted: &TrustedKeys, attempt: &Attempt) -> Result<(), Refusal> {
//!     deploy(permit(bytes, trusted)?.authorize(attempt)?);
//!     Ok(())
//! }
//!
//! assert!(permit(br#"{"approved": true}"#, &TrustedKeys::default()).is_err());
//! ```
//!
//! A receipt will not do, however well it verifies:
//!
//! ```compile_fail,E0277
//! # use holo_verify::*;
//! # fn deploy(_: Authorization) {}
//! fn on_request(bytes: &[u8]) {
//!     deploy(receipt(bytes).unwrap().into());
//! }
//! ```
//!
//! Nor will a permit that nobody has checked:
//!
//! ```compile_fail,E0277
//! # use holo_verify::*;
//! # fn deploy(_: Authorization) {}
//! fn on_request(bytes: &[u8]) {
//!     deploy(Permit::parse(bytes).unwrap().into());
//! }
//! ```
//!
//! Nor one that is genuine, and may be for anything:
//!
//! ```compile_fail,E0277
//! # use holo_verify::*;
//! # fn deploy(_: Authorization) {}
//! fn on_request(bytes: &[u8], trusted: &TrustedKeys) {
//!     deploy(permit(bytes, trusted).unwrap().into());
//! }
//! ```
//!
//! An authorization cannot be built, read from JSON, or copied:
//!
//! ```compile_fail,E0423
//! fn forge(genuine: holo_verify::Genuine) -> holo_verify::Authorization {
//!     holo_verify::Authorization(genuine)
//! }
//! ```
//! ```compile_fail,E0277
//! fn forge(json: &str) -> holo_verify::Authorization {
//!     serde_json::from_str(json).unwrap()
//! }
//! ```
//! ```compile_fail,E0599
//! fn twice(once: holo_verify::Authorization) -> [holo_verify::Authorization; 2] {
//!     [once.clone(), once]
//! }
//! ```
#![forbid(clippy::disallowed_methods, clippy::disallowed_types)]

pub mod attestation;
mod sealed;

pub use holo_chain::{EntryId, Problem, Report, Strand};
pub use holo_gates::receipt::{ReceiptError, Verified as VerifiedReceipt, verify as receipt};
pub use holo_identity::Digest;
pub use holo_permits::{
    Action, Attempt, Authorization, Envelope, Genuine, Given, InvalidKey, Permit, PublicKey,
    Refusal, Seal, Statement, TrustedKeys, command_target, dsse, scripted_target,
};
pub use jiff::Timestamp;
pub use sealed::{SealError, Sealed, sealed};

/// Checks every byte and link of a log, given as the name and content of each file under `log/`.
///
/// A log that was cut short or rewritten whole is still sound; [`sealed`] exposes those.
pub fn ledger<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Report {
    holo_chain::verify(files, &[])
}

/// Checks that a trusted key signed the permit file `bytes`.
pub fn permit(bytes: &[u8], trusted: &TrustedKeys) -> Result<Genuine, Refusal> {
    Permit::parse(bytes)?.verify(trusted)
}
