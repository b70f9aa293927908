//! `holo fixed-point`: holosim's evaluator, on a store or a chain.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{Args, Subcommand};
use holo_codes::{ErrorClass, ErrorCode};
use holo_holosim::chain::fixed_point::{self, Change};
use holo_holosim::chain::{self, Warning};
use holo_holosim::json::{self, Escape, Value};
use holo_ledger::{Import, Ledger, Verified, bulk_notes};
use jiff::Timestamp;

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::holosim::{examine_chain, print_document, warn};
use crate::input::not_a_flag;

/// Try a change against the store or a chain, without writing
///
/// The replies are holosim's. Their formula, (C + I + E)^2, is a mnemonic: nothing computes it, and
/// it proves nothing.
#[derive(Args)]
pub(crate) struct FixedPoint {
    /// Use this holosim chain, and not the store
    #[arg(short, long, value_name = "CHAIN")]
    file: Option<PathBuf>,
    /// A label for the change
    #[arg(long, value_name = "ID", global = true)]
    thread_id: Option<String>,
    #[command(subcommand)]
    step: Step,
}

#[derive(Subcommand)]
enum Step {
    /// Show the evaluator's constants
    Identity,
    /// Check the constants, and the store or chain
    Verify,
    /// Show what recording TEXT would change; exits 0 even if it is flagged
    Evaluate {
        #[arg(allow_hyphen_values = true, value_parser = not_a_flag)]
        text: String,
    },
}

impl FixedPoint {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let reply = match self.file.as_ref().or(context.chain.as_ref()) {
            Some(path) => self.on_chain(path)?,
            None => self.on_ledger(&context.ledger()?)?,
        };
        print_document(&reply, Escape::Raw)?;
        let failed = reply["status"].as_str() == Some("FAIL");
        Ok(if failed { ExitCode::FAILURE } else { ExitCode::SUCCESS })
    }

    fn on_chain(&self, path: &Path) -> Result<Value, Failure> {
        let thread_id = self.thread_id.as_deref();
        let examined = examine_chain(path)?;
        if let Ok(chain) = &examined {
            warn(&Warning::summary(chain.warnings()));
        }
        let reply = match &self.step {
            Step::Identity => Ok(fixed_point::identity(&path.display().to_string(), thread_id)),
            Step::Verify => match examined {
                Ok(chain) => fixed_point::verification(chain.entries().len() as u64, None),
                Err(damage) => fixed_point::verification(0, Some(&damage.to_string())),
            },
            Step::Evaluate { text } => {
                let chain = examined?;
                let current = chain.head().and_then(|head| head.stored.as_object().cloned());
                let checks = vec![("chain_integrity", None)];
                Change { text, thread_id, current, checks }.evaluate(Timestamp::now())
            }
        };
        Ok(reply.map_err(chain::Error::from)?)
    }

    fn on_ledger(&self, ledger: &Ledger) -> Result<Value, Failure> {
        let thread_id = self.thread_id.as_deref();
        let reply = match &self.step {
            Step::Identity => Ok(fixed_point::identity(&ledger.store().location(), thread_id)),
            Step::Verify => {
                let verified = ledger.verify()?;
                fixed_point::verification(verified.entries, damage(&verified).as_deref())
            }
            Step::Evaluate { text } => {
                if let Some(damage) = damage(&ledger.verify()?) {
                    return Err(Failure::refused(ErrorCode::Damaged, damage));
                }
                let checks =
                    vec![("chain_integrity", None), ("admissible", objection(ledger, text)?)];
                json::to_value(&ledger.replay(Some(1), None)?.pop()).and_then(|latest| {
                    let current = latest.as_object().cloned();
                    Change { text, thread_id, current, checks }.evaluate(Timestamp::now())
                })
            }
        };
        Ok(reply.map_err(chain::Error::from)?)
    }
}

fn damage(verified: &Verified) -> Option<String> {
    verified
        .problems
        .first()
        .map(|problem| format!("{}:{}: {}", problem.file, problem.line, problem.message))
}

/// Why the ledger would not take `text` as a new claim, found by a dry run.
fn objection(ledger: &Ledger, text: &str) -> Result<Option<String>, Failure> {
    let mut how = Import::default();
    how.dry_run = true;
    let note = serde_json::json!({"text": text}).to_string();
    match ledger.import(bulk_notes(note.as_bytes()), &how) {
        Ok(tally) if tally.proposed > 0 => Ok(Some("a guard requires a permit".to_owned())),
        Ok(tally) => Ok(tally.skipped_by.into_keys().next().map(str::to_owned)),
        Err(error) if matches!(error.class(), ErrorClass::Environment) => Err(error.into()),
        Err(error) => Ok(Some(error.cause().to_string())),
    }
}
