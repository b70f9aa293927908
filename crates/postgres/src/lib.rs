//! Keeps the ledger in PostgreSQL, for many agents on many hosts.
//!
//! One table holds the log's lines exactly as files would. Each host mirrors it in a
//! directory, and reads and searches there. A write locks the log, catches up, checks its
//! preconditions and appends, all in one transaction.
//!
//! ```no_run
//! use holo_postgres::Database;
//!
//! let database: Database = "postgres://agent@db.example/memory?sslmode=verify-full".parse()?;
//! let store = database.create("/var/cache/holo".as_ref())?;
//! println!("{} entries in {}", store.read()?.entries(), store.location());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

mod address;
mod connection;
mod database;
mod error;
mod hosts;
mod log_connection;
mod password;
mod pool;
#[cfg(feature = "throwaway")]
pub mod throwaway;
mod tls;
mod transaction;

pub use database::Database;
pub use error::InvalidUrl;
