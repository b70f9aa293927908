//! A frozen IDX names texts by their hashes, and admits only a packet of exactly those texts.
//!
//! ```
//! use holo_holosim::documents::idx::{self, Idx, Status};
//! use serde_json::json;
//!
//! let frozen = Idx::freeze(1.try_into()?, Some("v1"), [("RULES", "Be brief")])?.to_string();
//! let packet = |payload| {
//!     json!({"version": 1, "active_hash": "v1", "slots": [{"name": "RULES", "payload": payload}]})
//! };
//! assert_eq!(idx::check(&frozen, &packet("Be brief")).status(), Status::Pass);
//! assert_eq!(idx::check(&frozen, &packet("Be long")).status(), Status::Abort);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod frozen;
mod packet;
mod receipt;

pub use frozen::{Idx, IdxError};
pub use packet::{Packet, Slot};
pub use receipt::{Receipt, Status};

/// Checks a packet against the text of an IDX. Bad input of either kind is a receipt too.
pub fn check(frozen_idx: &str, packet: &impl serde::Serialize) -> Receipt {
    match (frozen_idx.parse::<Idx>(), Packet::read(packet)) {
        (Ok(idx), Ok(packet)) => idx.check(&packet),
        (Err(error), _) => Receipt::error(&error),
        (_, Err(error)) => Receipt::error(&format!("the packet: {error}")),
    }
}
