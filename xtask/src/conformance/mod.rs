//! Runs the cases under `fixtures/`: JSON in, JSON out, so that any language can take the same test.

mod budget;
mod chain;
mod claims;
mod correction;
#[cfg(test)]
mod documented;
mod episodes;
#[cfg(test)]
mod frozen;
mod grade;
mod handoff;
mod holosim;
mod identity;
mod ledger;
mod manifest;
mod peer;
mod permits;
mod protocol;
mod receipt_kinds;
mod receipts;
mod seals;
mod status;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use self::grade::grade;
use self::manifest::{Case, Manifest};
use self::peer::Peer;

#[derive(clap::Args, Default)]
pub(crate) struct Options {
    /// Run this boundary only
    boundary: Option<Name>,
    /// Also run the outside vectors under DIR (in DIR/jcs, DIR/budget and DIR/holosim)
    #[arg(long, value_name = "DIR")]
    vectors: Option<PathBuf>,
    /// Grade this program instead of holo; docs/reference/conformance.md has the protocol. No shell reads it
    #[arg(long, value_name = "COMMAND")]
    against: Option<String>,
    /// How long that program may take over each reply
    #[arg(long, value_name = "SECONDS", default_value_t = 10, requires = "against")]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=3600))]
    timeout: u64,
    /// Give holo's answers over that protocol, on standard input and output
    #[arg(long, exclusive = true)]
    serve: bool,
}

/// Each has a manifest in `fixtures/<name>/`.
#[derive(Clone, Copy, PartialEq, Eq, Hash, ValueEnum, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
enum Name {
    Identity,
    Chain,
    Receipts,
    Claims,
    Status,
    Handoff,
    Permits,
    Seals,
    Correction,
    Episodes,
    ReceiptKinds,
    Budget,
    Holosim,
}

/// Our implementation of one boundary.
trait Boundary {
    /// Answers one case. A refusal is an answer; an error means that the case could not run.
    fn answer(&self, input: &Value) -> Result<Value>;

    /// Whether the published schemas accept `input`, for the cases that ask.
    fn schema_accepts(&self, _input: &Value) -> Result<Option<bool>> {
        Ok(None)
    }

    /// What the code can do that no case of `manifest` shows.
    fn gaps(&self, _manifest: &Manifest) -> Vec<String> {
        Vec::new()
    }

    /// Cases made from other people's test data under `directory`.
    fn vectors(&self, _directory: &Path) -> Result<Vec<Case>> {
        Ok(Vec::new())
    }
}

/// Most boundaries only answer, and are plain functions.
impl<F: Fn(&Value) -> Result<Value>> Boundary for F {
    fn answer(&self, input: &Value) -> Result<Value> {
        self(input)
    }
}

pub(crate) fn run(root: &Path, options: &Options) -> Result<()> {
    if options.serve {
        return protocol::serve(root, std::io::stdin().lock(), std::io::stdout().lock());
    }
    let start = |command| Peer::start(command, Duration::from_secs(options.timeout));
    let mut peer = options.against.as_deref().map(start).transpose()?;
    let chosen = |name: &&Name| options.boundary.is_none_or(|only| only == **name);
    let names: Vec<_> = Name::value_variants().iter().filter(chosen).copied().collect();
    ensure!(
        peer.as_ref().is_none_or(|peer| names.iter().any(|&name| peer.covers(name))),
        "nothing to grade: the implementation covers none of {}",
        names.iter().map(Name::to_string).collect::<Vec<_>>().join(", ")
    );

    let (fixtures, mut failures) = (root.join("fixtures"), Vec::new());
    println!("boundary        rules   hold   bite  outside  failed");
    for name in names {
        if peer.as_ref().is_some_and(|peer| !peer.covers(name)) {
            println!("{name:<14}  not covered");
            continue;
        }
        let (boundary, manifest) = (name.ours(root)?, Manifest::read(&fixtures, name)?);
        let outside = options.vectors.as_deref().map(|dir| boundary.vectors(dir)).transpose()?;
        let outside = outside.unwrap_or_default();
        let ask = |input: &Value| match &mut peer {
            Some(peer) => peer.ask(name, input),
            None => Ok(boundary.answer(input)),
        };
        match grade(&*boundary, &fixtures, &manifest, &outside, ask) {
            Ok(wrong) => {
                let hold = manifest.cases().filter(|case| case.holds()).count();
                let bite = manifest.cases().count() - hold;
                let (rules, outside, failed) = (manifest.rules.len(), outside.len(), wrong.len());
                println!("{name:<14} {rules:>6} {hold:>6} {bite:>6} {outside:>8} {failed:>7}");
                failures.extend(wrong.iter().map(|failure| format!("{name}: {failure}")));
            }
            Err(error) => {
                println!("{name:<14}  stopped");
                failures.push(format!("{name}: {error:#}"));
                break;
            }
        }
    }
    crate::refuse(&failures)
}

impl Name {
    fn ours(self, root: &Path) -> Result<Box<dyn Boundary>> {
        Ok(match self {
            Self::Identity => Box::new(identity::Identity),
            Self::Chain => Box::new(chain::answer),
            Self::Receipts => Box::new(
                receipts::Receipts::new(&root.join("schemas"))
                    .context("cannot load the schemas")?,
            ),
            Self::Claims => Box::new(claims::answer),
            Self::Status => Box::new(status::Statuses),
            Self::Handoff => Box::new(handoff::answer),
            Self::Permits => Box::new(permits::answer),
            Self::Seals => Box::new(seals::answer),
            Self::Correction => Box::new(correction::answer),
            Self::Episodes => Box::new(episodes::answer),
            Self::ReceiptKinds => Box::new(receipt_kinds::ReceiptKinds),
            Self::Budget => Box::new(budget::Budget),
            Self::Holosim => Box::new(holosim::Holosim::new(root)?),
        })
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}

/// The answer of a boundary that refuses its input.
fn refused(code: &str) -> Value {
    json!({"ok": false, "code": code})
}
