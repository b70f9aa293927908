//! Checks a signed permit against an exact action; it cannot sign.
//!
//! A [`Permit`] is bytes that anyone can make. [`Permit::verify`] shows that a trusted key signed
//! them, and [`Genuine::authorize`] that they cover one [`Attempt`]. Nothing else makes an
//! [`Authorization`]. The caller has to record each use, as `holo-ledger` does.
//!
//! ```
//! use holo_permits::{Permit, Refusal, TrustedKeys};
//!
//! let forged = br#"{"payload": "e30=", "payloadType": "application/vnd.holo.permit.v1+json",
//!                   "signatures": [{"keyid": "the boss", "sig": ""}]}"#;
//! let refusal = Permit::parse(forged)?.verify(&TrustedKeys::default()).unwrap_err();
//! assert_eq!(refusal.code(), "unknown_key");
//! # Ok::<(), Refusal>(())
//! ```
#![forbid(clippy::disallowed_methods, clippy::disallowed_types)]

mod action;
mod authorization;
pub mod dsse;
mod key;
mod pattern;
mod permit;
mod refusal;
mod seal;
pub mod shell;
mod statement;

pub use action::{Action, UnknownAction};
pub use authorization::{Attempt, Authorization, Genuine};
pub use holo_receipts::authority::Envelope;
pub use key::{InvalidKey, PublicKey, TrustedKeys};
pub use pattern::{InvalidPattern, Pattern};
pub use permit::Permit;
pub use refusal::Refusal;
pub use seal::Seal;
pub use statement::{Given, Statement, command_target, scripted_target};

/// The JSON Schemas of what is signed, by name.
#[cfg(feature = "schema")]
pub fn schemas() -> [(&'static str, schemars::Schema); 3] {
    use schemars::schema_for;
    [
        ("envelope", schema_for!(Envelope)),
        ("permit", schema_for!(Statement)),
        ("seal", schema_for!(Seal)),
    ]
}
