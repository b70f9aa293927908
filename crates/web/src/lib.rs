//! A local page for looking at a ledger, and the drafts that it hands out.
//!
//! The [`Server`] never writes to it. A change proposed on the page leaves as a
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
mod guard;
mod holosim;
mod paging;
mod server;
mod subject;

pub use holosim::ChainServer;
pub use server::Server;
