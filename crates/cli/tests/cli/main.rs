//! The real `holo`, run as people and scripts run it, against real git repositories.

mod agents;
mod bad_input;
mod branches;
mod budget;
mod citations;
mod claims;
mod commands;
mod conflicts;
mod demo;
mod durability;
mod episodes;
mod erasure;
mod guards;
mod handoff;
mod import;
mod packet;
mod permits;
mod places;
mod private;
mod proposals;
mod receipts;
mod search;
mod support;
mod sync;
mod tamper;
mod upkeep;
