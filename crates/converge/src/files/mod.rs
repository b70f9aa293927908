//! See the modules.

pub(crate) mod apply;
pub(crate) mod backup;
pub(crate) mod changes;
pub(crate) mod copy;
pub(crate) mod run_dir;
pub(crate) mod stage;
