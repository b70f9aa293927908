//! The real `holo`, run as people and scripts run it, against real git repositories.

mod agents;
mod bad_input;
mod branches;
mod citations;
mod claims;
mod commands;
mod conflicts;
mod demo;
mod durability;
mod erasure;
mod handoff;
mod import;
mod packet;
mod places;
mod search;
mod support;
mod tamper;
mod upkeep;
