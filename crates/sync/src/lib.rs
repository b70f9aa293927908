//! Exchanges a store's entries with other copies, through a git remote or directly with a store.
//!
//! Entries travel in a parcel that is packed at one end before it is unpacked at the other. So no
//! store is locked while another is, nor while git waits on the network. Whether an erasure that
//! arrives may destroy text is for the store's [`Owner`] to say, as `holo-ledger` does.
//!
//! ```
//! use holo_store::Store;
//! use holo_sync::Replica;
//!
//! let dir = tempfile::tempdir()?;
//! let store = Store::create(dir.path())?;
//! let replica = Replica { store: &store, git: None };
//! assert_eq!(replica.unsent()?, None, "there is nothing to sync with");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod delivery;
mod donors;
mod erased;
mod error;
mod git;
mod memo;
mod parcel;
mod peer;
mod refs;
mod remote;
mod replica;
mod report;
mod run;
mod session;
mod status;
mod unsent;

pub use donors::Donors;
pub use error::SyncError;
pub use remote::Remote;
pub use replica::{Owner, Replica};
pub use report::{Options, Publication, Synced};
pub use status::{OpenErasures, Remnant};
pub use unsent::Unsent;
