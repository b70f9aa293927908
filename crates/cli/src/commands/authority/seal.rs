//! `holo seal`: signs the ledger's latest entries.

use std::path::PathBuf;

use clap::Args;
use holo_text::plain::line;

use crate::context::{Context, Outcome};
use crate::out_file::{check_out, write_signed};
use crate::render::{field, hint, ids, notes};
use crate::signing::{Signer, untrusted};

/// Sign the ledger as it is now, so that a later rewrite can be detected
///
/// Keep the file away from the store; `holo verify --seal FILE` checks it. Later entries and
/// erasures do not break a seal.
#[derive(Args)]
pub(crate) struct Seal {
    #[command(flatten)]
    signer: Signer,
    /// Write the seal to this file
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
}

impl Seal {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        check_out(&self.out)?;
        let ledger = context.ledger()?;
        let seal = ledger.permits().prepare_seal()?;
        let mut shown = field("seal of", &ledger.store().location());
        shown.extend(seal.head.iter().map(|id| field("head", &id.to_string())));
        shown += &field("time", &format!("{:.0}", seal.time));
        let key = self.signer.unlock(context, &shown)?;
        let envelope = key.seal(&seal)?;
        let warnings = untrusted(&ledger, &envelope)?;
        write_signed(&self.out, &envelope)?;
        context.reply(&seal, |seal| {
            let out = line(&self.out.display().to_string());
            format!("sealed up to {} in {out}\n{}", ids(&seal.head), notes(&warnings))
                + &hint("keep it away from the store; `holo verify --seal` checks it")
        })
    }
}
