//! `holo apply`.

use clap::Args;

use crate::context::{Context, Outcome};
use crate::failure::Failure;

/// Not built yet
#[derive(Args)]
pub(crate) struct Apply;

impl Apply {
    pub(super) fn run(self, _: &Context) -> Outcome {
        Err(Failure::bad_input("usage", "this command is not built yet"))
    }
}
