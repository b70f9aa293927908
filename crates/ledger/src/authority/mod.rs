//! Keys, permits and seals: the only things that allow an effect.
//!
//! Whom to trust and what to guard is the user's [`Config`], outside the ledger and the workspace.
//! [`Permits::prepare`] gives a statement to sign, and
//! [`Ledger::redeem`](crate::Ledger::redeem) spends the signed permit. Nothing here can sign.

mod command;
mod handle;
mod kept_permits;
mod prepare;
mod redeem;
mod scripts;
mod seal;
mod terms;

pub use handle::Permits;
pub use holo_permits::{Action, Authorization, Permit, Refusal, Statement, TrustedKeys};
pub use seal::Sealed;
pub use terms::Terms;

pub use crate::error::AuthorityError;
pub use crate::trust::{Config, Guard, Guards};
pub use crate::write::Redeemed;
