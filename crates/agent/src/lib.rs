//! holo's own agent. It keeps the memory current ([`wake`]), answers questions about it ([`chat`])
//! and asks several models at once ([`panel`]). The [`host`] keeps its state on disk.
//!
//! ```
//! use holo_agent::host::Home;
//! use holo_cycle::Root;
//!
//! let store = tempfile::tempdir()?;
//! let home = Home::new(store.path(), "wake")?;
//! let mut engine = home.open()?;
//! engine.run(&mut Root::new())?;
//!
//! // Anyone may look while it runs, but nobody else may write.
//! let seen = home.read()?.expect("it has booted");
//! assert_eq!(seen.cycles(10)?[0].receipt.kind, "root");
//! assert!(home.open().is_err());
//! engine.stop()?;
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

pub mod chat;
pub mod host;
pub mod panel;
mod privacy;
pub mod wake;
