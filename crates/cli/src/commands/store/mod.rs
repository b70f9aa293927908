//! Commands that create, check and repair the store.

mod doctor;
mod upkeep;

pub(crate) use doctor::Doctor;
pub(crate) use upkeep::{Health, Index, Init, Repair, Verify};
