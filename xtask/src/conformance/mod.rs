//! Runs the cases under `fixtures/`: JSON in, JSON out, so that any language can take the same test.

mod budget;
mod chain;
mod identity;
mod ledger;
mod manifest;
mod receipts;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;
use serde::Serialize;
use serde_json::Value;

use self::manifest::{Case, Manifest, Rule};

#[derive(clap::Args)]
pub(crate) struct Options {
    /// Run this boundary only
    boundary: Option<Name>,
    /// Also run the outside vectors under DIR (RFC 8785's test data in DIR/jcs, traces in DIR/budget)
    #[arg(long, value_name = "DIR")]
    vectors: Option<PathBuf>,
}

/// Each has a manifest in `fixtures/<name>/`.
#[derive(Clone, Copy, PartialEq, ValueEnum, Serialize)]
#[serde(rename_all = "kebab-case")]
enum Name {
    Identity,
    Chain,
    Receipts,
    Budget,
}

/// Our implementation of one boundary.
trait Boundary {
    /// Answers one case. A refusal is an answer; an error means that the case could not run.
    fn answer(&self, input: &Value) -> Result<Value>;

    /// What the code can do that no case of `manifest` shows.
    fn gaps(&self, _manifest: &Manifest) -> Vec<String> {
        Vec::new()
    }

    /// Cases made from other people's test data under `directory`.
    fn vectors(&self, _directory: &Path) -> Result<Vec<Case>> {
        Ok(Vec::new())
    }
}

struct Tally {
    rules: usize,
    hold: usize,
    bite: usize,
    outside: usize,
    failures: Vec<String>,
}

pub(crate) fn run(root: &Path, options: &Options) -> Result<()> {
    let chosen = |name: &&Name| options.boundary.is_none_or(|only| only == **name);
    let (mut table, mut failures) = (Vec::new(), Vec::new());
    for &name in Name::value_variants().iter().filter(chosen) {
        let fixtures = root.join("fixtures");
        let manifest = Manifest::read(&fixtures.join(name.to_string()))?;
        let boundary: Box<dyn Boundary> = match name {
            Name::Identity => Box::new(identity::Identity),
            Name::Budget => Box::new(budget::Budget),
            Name::Chain => Box::new(chain::Chain { fixtures }),
            Name::Receipts => Box::new(receipts::Receipts::new(fixtures, &root.join("schemas"))?),
        };
        let outside = options.vectors.as_deref().map(|it| boundary.vectors(it)).transpose()?;
        let tally = grade(&*boundary, &manifest, &outside.unwrap_or_default());
        failures.extend(tally.failures.iter().map(|failure| format!("{name}: {failure}")));
        table.push((name, tally));
    }
    println!("boundary    rules   hold   bite  outside  failed");
    for (name, Tally { rules, hold, bite, outside, failures }) in table {
        println!("{name:<10} {rules:>6} {hold:>6} {bite:>6} {outside:>8} {:>7}", failures.len());
    }
    crate::refuse(&failures)
}

fn grade(boundary: &dyn Boundary, manifest: &Manifest, outside: &[Case]) -> Tally {
    let mut failures = boundary.gaps(manifest);
    if manifest.cases().next().is_none() {
        failures.push("its manifest has no case".into());
    }
    failures.extend(manifest.rules.iter().filter_map(Rule::gap));
    for Case { name, input, expect } in manifest.cases().chain(outside) {
        match boundary.answer(input) {
            Ok(answer) if answer == *expect => {}
            Ok(answer) => {
                failures.push(format!("{name}\n  expected {expect}\n  answered {answer}"));
            }
            Err(error) => failures.push(format!("{name} could not run: {error:#}")),
        }
    }
    Tally {
        rules: manifest.rules.len(),
        hold: manifest.cases().filter(|case| case.holds()).count(),
        bite: manifest.cases().filter(|case| !case.holds()).count(),
        outside: outside.len(),
        failures,
    }
}

impl std::fmt::Display for Name {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.serialize(f)
    }
}
