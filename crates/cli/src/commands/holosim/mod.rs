//! Commands that holo takes over from holosim.

mod chain;
mod fixed_point;
mod head;
mod idx;
mod lucidity;
mod self_test;
mod spine;
mod summary;

pub(crate) use chain::{ChainCli, ChainCommand, SHARED, print_document};
pub(crate) use fixed_point::FixedPoint;
pub(crate) use head::{Head, holosim_handoff, resume};
pub(crate) use idx::{Idx, IdxCheck};
pub(crate) use lucidity::Lucidity;
pub(crate) use self_test::Test;
pub(crate) use spine::{CheckSpines, Spine, write_master_index};
pub(crate) use summary::{OperatorSummary, ServiceStatus};
