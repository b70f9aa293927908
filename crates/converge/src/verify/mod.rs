//! See the modules.

pub(crate) mod confinement;
pub(crate) mod failure;
pub(crate) mod verifier;
