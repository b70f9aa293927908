//! Benchmarks, experiments and checks that measure a memory system. Their results grant nothing.
//!
//! ```
//! use holo_lab::reach::{Graph, Reach};
//!
//! let states = [("draft".into(), vec!["review".into()]), ("review".into(), vec!["merged".into()])];
//! let graph = Graph { start: "draft".into(), goal: "merged".into(), states: states.into() };
//!
//! assert!(matches!(graph.search(2), Reach::Reachable { .. }));
//! // A search that runs out of budget proves nothing either way.
//! assert!(matches!(graph.search(1), Reach::Unknown { .. }));
//! ```

pub mod continuity;
pub mod experiment;
pub mod handoff;
mod random;
pub mod reach;
pub mod scenario;
pub mod soak;
