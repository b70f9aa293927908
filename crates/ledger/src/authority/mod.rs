//! Keys, permits and seals: the only things that allow an effect.
//!
//! Whom to trust and what to guard is the user's [`Config`], outside the ledger and the workspace.
//! [`Ledger::prepare`](crate::Ledger::prepare) gives a statement to sign, and
//! [`Ledger::redeem`](crate::Ledger::redeem) spends the signed permit. Nothing here can sign.

mod command;
mod config;
mod error;
mod guards;
mod kept;
mod preconditions;
mod prepare;
mod redeem;
mod scripts;
mod seal;

pub use config::Config;
pub use error::AuthorityError;
pub use guards::{Guard, Guards};
pub use holo_permits::{Action, Authorization, Permit, Refusal, Statement, TrustedKeys};
pub use prepare::Terms;
pub use redeem::Redeemed;
pub(crate) use redeem::was_permitted;
pub use seal::Sealed;
