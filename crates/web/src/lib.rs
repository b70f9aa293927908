//! Serves a local web page for reading a ledger and asking a model about it.
//!
//! The [`Server`] never writes to the ledger. A change proposed on the page leaves as a
//! [`Draft`](holo_agent::chat::Draft) file, and reaches the ledger when someone applies that. A
//! [`ChainServer`] shows a holosim chain instead.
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
mod failure;
mod guard;
mod holosim;
mod listener;
mod paging;
mod server;
mod subject;

pub use holosim::ChainServer;
pub use server::Server;
