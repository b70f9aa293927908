//! Serves a local web page for reading a ledger, settling its claims and asking a model about it.
//!
//! A change made on the page is a [`Draft`](holo_agent::chat::Draft). It leaves as a file for
//! someone to apply, and the [`Server`] writes nothing, unless [`Server::editing`] lets it apply
//! drafts itself. A [`ChainServer`] shows a holosim chain instead.
//!
//! ```no_run
//! use holo_ledger::{Ledger, Workspace};
//!
//! let ledger = Ledger::open(Workspace::discover(".".as_ref())?, None)?;
//! let server = holo_web::Server::bind(ledger, 0)?;
//! println!("{}", server.url());
//! server.run()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod api;
mod assets;
mod chat;
mod drafts;
mod failure;
mod findings;
mod guard;
mod holosim;
mod listener;
mod paging;
mod review;
mod search;
mod server;
mod subject;

pub use holosim::ChainServer;
pub use server::Server;
