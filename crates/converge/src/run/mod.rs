//! See the modules.

pub(crate) mod budget;
pub(crate) mod round;
pub(crate) mod steps;
