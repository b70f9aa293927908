//! `holo idx`.

use clap::Args;

use crate::context::{Context, Outcome};
use crate::failure::Failure;

/// Not built yet
#[derive(Args)]
pub(crate) struct IdxCheck;

impl IdxCheck {
    #[expect(clippy::unused_self, reason = "it is not built yet")]
    pub(super) fn run(self, _: &Context) -> Outcome {
        Err(Failure::bad_input("usage", "this command is not built yet"))
    }
}

/// Not built yet
#[derive(Args)]
pub(crate) struct Idx;

impl Idx {
    #[expect(clippy::unused_self, reason = "it is not built yet")]
    pub(super) fn run(self, _: &Context) -> Outcome {
        Err(Failure::bad_input("usage", "this command is not built yet"))
    }
}
