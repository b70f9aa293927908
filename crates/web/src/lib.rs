//! A local page for looking at a ledger, and the drafts that it hands out.
//!
//! The [`Server`] only reads. A change proposed on the page leaves it as a [`Draft`] file, and
//! reaches the ledger when someone applies that.

mod api;
mod assets;
mod draft;
mod guard;
mod paging;
mod server;
mod subject;

pub use draft::{Applied, Draft, DraftError};
pub use server::Server;
