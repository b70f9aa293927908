//! `holo --file CHAIN doctor`.

use std::path::Path;

use holo_holosim::chain::{VERSION, Warning};
use holo_text::plain::line;
use serde::Serialize;

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::holosim::examine_chain;
use crate::render::{GREEN, counted, notes};
use crate::replies::CheckStatus;

#[derive(Serialize)]
struct ReadableChain<'a> {
    entries: usize,
    status: CheckStatus,
    warnings: &'a [String],
}

#[derive(Serialize)]
#[serde(tag = "status", rename = "broken")]
struct BrokenChain<'a> {
    error: &'a Failure,
}

pub(crate) fn run(context: &Context, path: &Path) -> Outcome {
    let examined = examine_chain(path)?.and_then(|chain| chain.lineage().map(drop).map(|()| chain));
    let (version, file) = (env!("CARGO_PKG_VERSION"), path.display().to_string());
    let heading = format!("holo {version}, reading {} as holosim {VERSION}\n", line(&file));
    match examined {
        Ok(chain) => {
            let warnings: Vec<_> = chain.warnings().iter().map(Warning::to_string).collect();
            let status = if warnings.is_empty() { CheckStatus::Ok } else { CheckStatus::Warning };
            let entries = chain.entries().len();
            let reply = ReadableChain { entries, status, warnings: &warnings };
            context.reply(&reply, |_| {
                let entries = counted(entries, "entry verifies", "entries verify");
                format!("{heading}{GREEN}ok{GREEN:#}: {entries}\n{}", notes(&warnings))
            })
        }
        Err(error) => {
            let failure = Failure::from(error);
            let reply = BrokenChain { error: &failure };
            context.verdict(false, &reply, |_| heading + &failure.text())
        }
    }
}
