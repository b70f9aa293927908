//! Commands that create, check and repair the store.

mod doctor;
mod index;
mod upkeep;

pub(crate) use doctor::Doctor;
pub(crate) use index::Index;
pub(crate) use upkeep::{Health, Init, Repair, Verify};
