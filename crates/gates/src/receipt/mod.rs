//! Issues receipts, and verifies one by issuing it again from its own inputs.
//!
//! A [`Receipt`] is only known to be consistent: it is not signed, and permits nothing.
//! [`Verified::unverified`] lists what has to be taken on trust from its writer.
//!
//! ```
//! use holo_gates::receipt::{transform, verify};
//!
//! let receipt = transform("port = 8080\n", "8080", "9090", None)?;
//! assert_eq!(receipt.result, "port = 9090\n");
//! assert_eq!(verify(receipt.bytes())?.id(), receipt.id());
//! # Ok::<(), holo_gates::receipt::ReceiptError>(())
//! ```

mod document;
mod edit;
mod error;
mod observer;
mod provenance;
#[cfg(test)]
pub(crate) mod tests;
mod transition;
mod verification;

pub use document::{MAX_RECEIPT_BYTES, Receipt, Recompute};
pub use edit::{propose, transform, validate};
pub use error::ReceiptError;
pub use observer::observe;
pub use provenance::provenance;
pub use transition::{Currency, transition};
pub use verification::{Verified, verify};
