//! `holo serve`.

use clap::Args;

use crate::context::{Context, Outcome};
use crate::failure::Failure;

/// Not built yet
#[derive(Args)]
pub(crate) struct Serve;

impl Serve {
    pub(super) fn run(self, _: &Context) -> Outcome {
        Err(Failure::bad_input("usage", "this command is not built yet"))
    }
}
