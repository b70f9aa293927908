//! Turns the receipt of a run that passed into SLSA provenance for the artifact it built.

use std::collections::BTreeMap;

use holo_identity::Digest;
use holo_receipts::receipt::intoto::{
    BUILD_TYPE, BuildDefinition, Builder, ExternalParameters, InternalParameters, Metadata,
    PREDICATE_TYPE, Predicate, Resource, RunDetails, STATEMENT_TYPE, Statement,
};
use holo_receipts::receipt::{Build, Checkout, Provenance, Transition};

use super::{Receipt, ReceiptError, Recompute};

/// Makes an in-toto Statement whose source digests, command and times all come from `receipt`.
pub fn provenance(
    build: Build,
    receipt: &Receipt<Transition>,
) -> Result<Receipt<Provenance>, ReceiptError> {
    ReceiptError::require_text("artifact's name", &build.artifact.name)?;
    check_uri("builder", &build.builder)?;
    check_uri("source", &build.source)?;
    if !receipt.passed {
        return Err(ReceiptError::NotPassed);
    }
    let run = &receipt.run;
    let build_definition = BuildDefinition {
        build_type: BUILD_TYPE.to_owned(),
        external_parameters: ExternalParameters {
            argv: run.argv.clone(),
            directory: run.directory.clone(),
            source: build.source.clone(),
        },
        internal_parameters: InternalParameters { receipt: receipt.to_unchecked() },
        resolved_dependencies: vec![
            source(&build.source, &receipt.before),
            file("transition-receipt", Digest::of(receipt.bytes())),
        ],
    };
    let run_details = RunDetails {
        builder: Builder { id: build.builder.clone() },
        metadata: Metadata {
            finished_on: run.finished,
            invocation_id: receipt.id().to_string(),
            started_on: run.started,
        },
    };
    let statement = Statement {
        kind: STATEMENT_TYPE.to_owned(),
        predicate: Predicate { build_definition, run_details },
        predicate_type: PREDICATE_TYPE.to_owned(),
        subject: vec![file(&build.artifact.name, build.artifact.digest)],
    };
    Receipt::issue(Provenance { build, statement })
}

impl Receipt<Provenance> {
    /// The receipt of the run that it was made from.
    pub fn transition(&self) -> Result<Receipt<Transition>, ReceiptError> {
        embedded(self)
    }
}

impl Recompute for Provenance {
    fn recompute(&self) -> Result<Receipt<Self>, ReceiptError> {
        provenance(self.build.clone(), &embedded(self)?)
    }
}

fn embedded(provenance: &Provenance) -> Result<Receipt<Transition>, ReceiptError> {
    Receipt::check(&provenance.statement.predicate.build_definition.internal_parameters.receipt)
}

/// Names the commit only if the files were exactly that commit's.
fn source(uri: &str, checkout: &Checkout) -> Resource {
    let mut digest = BTreeMap::from([("gitTree".to_owned(), checkout.tree.clone())]);
    let commit = checkout.commit.clone().filter(|_| checkout.is_clean());
    digest.extend(commit.map(|commit| ("gitCommit".to_owned(), commit)));
    Resource { digest, name: None, uri: Some(uri.to_owned()) }
}

fn file(name: &str, digest: Digest) -> Resource {
    let digest = BTreeMap::from([("sha256".to_owned(), digest.to_string())]);
    Resource { digest, name: Some(name.to_owned()), uri: None }
}

fn check_uri(what: &'static str, uri: &str) -> Result<(), ReceiptError> {
    let (scheme, rest) = uri.split_once(':').unwrap_or_default();
    let is_uri = scheme.starts_with(|c: char| c.is_ascii_alphabetic())
        && scheme.chars().all(|c| c.is_ascii_alphanumeric() || "+-.".contains(c))
        && !rest.is_empty()
        && !rest.contains(|c: char| c.is_whitespace() || c.is_control());
    if is_uri { Ok(()) } else { Err(ReceiptError::NotAUri(what)) }
}
