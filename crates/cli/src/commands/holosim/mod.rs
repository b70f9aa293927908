//! Commands that holo takes over from holosim.

mod chain;
mod fixed_point;
mod head;
mod idx;
mod lucidity;
mod self_test;
mod spine;
mod summary;

pub(crate) use chain::{ChainCli, ChainCommand, SHARED};
pub(crate) use fixed_point::FixedPoint;
pub(crate) use head::Head;
pub(crate) use idx::{Idx, IdxCheck};
pub(crate) use lucidity::Lucidity;
pub(crate) use self_test::Test;
pub(crate) use spine::{CheckSpines, Spine};
pub(crate) use summary::{OperatorSummary, ServiceStatus};
