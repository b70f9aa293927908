//! The flags of a correction, which `holo correct` and `holo proposal new` share.

use clap::Args;
use holo_ledger::{Ledger, Scope};

use super::evidence::{CredentialArgs, EvidenceArgs};
use crate::context::Context;
use crate::failure::Failure;
use crate::input::{self, not_a_flag};

#[derive(Args)]
pub(crate) struct CorrectionArgs {
    /// The id of the claim's current version
    id: String,
    /// The corrected claim; `-` reads standard input
    #[arg(allow_hyphen_values = true, value_parser = not_a_flag)]
    text: String,
    /// Why it needs correcting
    #[arg(long, allow_hyphen_values = true)]
    reason: String,
    /// The old version was mistaken, not outdated: never offer it on any branch
    ///
    /// This is assumed unless the old version is stale.
    #[arg(long)]
    wrong: bool,
    /// Another side of the conflict that this settles; a contradicting claim is retracted
    #[arg(long, value_name = "ID")]
    also: Vec<String>,
    /// File it under these labels from now on
    #[arg(long)]
    scope: Option<Scope>,
    #[command(flatten)]
    credential: CredentialArgs,
    #[command(flatten)]
    grounds: EvidenceArgs,
}

impl CorrectionArgs {
    /// The ledger, the version to replace, and the request.
    pub(crate) fn prepare(
        self,
        context: &Context,
    ) -> Result<(Ledger, String, holo_ledger::Correct), Failure> {
        let ledger = self.credential.ledger(context)?;
        let mut request = holo_ledger::Correct::new(input::text(self.text)?, self.reason);
        (request.scope, request.also, request.wrong) = (self.scope, self.also, self.wrong);
        request.grounds = self.grounds.into_grounds()?;
        Ok((ledger, self.id, request))
    }
}
