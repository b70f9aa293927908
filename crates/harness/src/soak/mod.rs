//! The soak: runs real wakes through reboots and kills, and records every turn.
//!
//! A *leg* is one run of the agent in a directory of its own. `holo-lab` compares the legs.

mod inputs;
mod kill;
mod leg;
mod recorder;
mod run;

pub use kill::await_kill;
pub use leg::Signer;
pub use run::Soak;
