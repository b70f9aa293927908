//! `holo test`: checks this build's main guarantees in a temporary folder.

use std::error::Error;
use std::fs;
use std::path::Path;

use clap::Args;
use holo_codes::ErrorCode;
use holo_holosim::chain::{self, Append, Chain};
use holo_ledger::{Correct, Import, Ledger, Remember, Request, Status, Workspace};
use holo_text::plain::line;
use jiff::Timestamp;
use serde::Serialize;

use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::holosim::examine_chain;
use crate::replies::CheckStatus;

const CLAIM: &str = "The API listens on port 8080";
const TRIALS: [(&str, Trial); 6] = [
    ("a claim goes stale when its evidence changes", goes_stale),
    ("a corrected claim cannot be learned again", stays_corrected),
    ("an erased text is gone from the log", is_erased),
    ("an export restores the same head", is_restored),
    ("a changed byte of the log is found", finds_forgery),
    ("a changed byte of a holosim chain is found", finds_forged_chain),
];

/// Given an empty folder, it says whether its promise held there.
type Trial = fn(&Path) -> Passed;

type Passed = Result<bool, Box<dyn Error>>;

/// Test this build in a temporary folder
///
/// Your store is not touched. After --file, that chain is verified too.
#[derive(Args)]
pub(crate) struct Test;

#[derive(Serialize)]
struct TrialResult {
    name: &'static str,
    passed: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

#[derive(Serialize)]
struct TrialResults<'a> {
    checks: &'a [TrialResult],
    status: CheckStatus,
}

impl Test {
    #[expect(clippy::unused_self, reason = "a command without arguments runs like any other")]
    pub(crate) fn run(self, context: &Context) -> Outcome {
        let examined = context.chain.as_deref().map(examine_chain).transpose()?;
        let mut checks = Vec::new();
        for (name, trial) in TRIALS {
            let folder = tempfile::Builder::new().prefix("holo-test-").tempdir();
            let folder =
                folder.map_err(|error| Failure::unwritable(&std::env::temp_dir(), &error))?;
            checks.push(TrialResult::new(name, trial(folder.path())));
        }
        checks.extend(examined.map(|chain| {
            TrialResult::new("the chain verifies", chain.map(|_| true).map_err(Into::into))
        }));
        let passed = checks.iter().all(|check| check.passed);
        let reply = TrialResults { checks: &checks, status: CheckStatus::of(passed) };
        context.verdict(passed, &reply, |_| checks.iter().map(TrialResult::text).collect())
    }
}

impl TrialResult {
    fn new(name: &'static str, held: Passed) -> Self {
        Self {
            name,
            passed: matches!(held, Ok(true)),
            error: held.err().map(|error| error.to_string()),
        }
    }

    fn text(&self) -> String {
        let error = self.error.as_ref().map(|error| format!(": {}", line(error)));
        format!("{:7}{}{}\n", CheckStatus::of(self.passed), self.name, error.unwrap_or_default())
    }
}

fn goes_stale(dir: &Path) -> Passed {
    let (ledger, id) = store_with_a_claim(dir)?;
    let before = ledger.claim(&id)?.status;
    fs::write(dir.join("app.toml"), "port = 9090")?;
    Ok((before, ledger.claim(&id)?.status) == (Status::Holds, Status::Stale))
}

fn stays_corrected(dir: &Path) -> Passed {
    let (ledger, id) = store_with_a_claim(dir)?;
    ledger.correct(&id, &Correct::new("The proxy listens on port 8080", "it was the proxy"))?;
    let again = ledger.remember(&Remember::new(CLAIM));
    Ok(again.is_err_and(|error| error.code() == ErrorCode::CorrectedBefore))
}

fn is_erased(dir: &Path) -> Passed {
    let (ledger, id) = store_with_a_claim(dir)?;
    let is_logged = || -> Passed {
        let segments = holo_disk::list(&ledger.dir().join("log"))?;
        let texts = segments.iter().map(|segment| fs::read_to_string(segment.path()));
        Ok(texts.collect::<Result<String, _>>()?.contains(CLAIM))
    };
    let was_logged = is_logged()?;
    ledger.erase(&id, "a test")?;
    Ok(was_logged && !is_logged()? && ledger.verify()?.is_ok())
}

fn is_restored(dir: &Path) -> Passed {
    let (ledger, _) = store_with_a_claim(dir)?;
    let mut export = Vec::new();
    ledger.upkeep().export(&mut export)?;
    let copy = Ledger::create(Workspace::at(dir)?, Some(&dir.join("copy")))?;
    copy.upkeep().restore(&export[..], &Import::default())?;
    Ok(copy.verify()?.head == ledger.verify()?.head)
}

fn finds_forgery(dir: &Path) -> Passed {
    let (ledger, _) = store_with_a_claim(dir)?;
    let was_whole = ledger.verify()?.is_ok();
    for segment in holo_disk::list(&ledger.dir().join("log"))? {
        forge(&segment.path())?;
    }
    Ok(was_whole && !ledger.verify()?.is_ok())
}

fn finds_forged_chain(dir: &Path) -> Passed {
    let path = dir.join("chain.jsonl");
    Append::new(CLAIM, "holo", "self-test").compressing(false).to(&path, Timestamp::now())?;
    let was_whole = Chain::open(&path)?.entries().len() == 1;
    forge(&path)?;
    Ok(was_whole && matches!(Chain::open(&path), Err(chain::Error::Broken { .. })))
}

/// A new store, and the id of its one claim.
fn store_with_a_claim(dir: &Path) -> Result<(Ledger, String), Box<dyn Error>> {
    fs::write(dir.join("app.toml"), "port = 8080")?;
    let ledger = Ledger::create(Workspace::at(dir)?, Some(&dir.join("store")))?;
    let mut note = Remember::new(CLAIM);
    note.grounds.cite.push(Request::Cite("app.toml#port".into()));
    let id = ledger.remember(&note)?.claim.id.to_string();
    Ok((ledger, id))
}

fn forge(file: &Path) -> std::io::Result<()> {
    fs::write(file, fs::read_to_string(file)?.replace("port 8080", "port 8081"))
}
