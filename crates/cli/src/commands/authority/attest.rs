//! `holo attest`: sign how an artifact was built, and check what was signed.

use std::io;
use std::path::{Path, PathBuf};

use clap::{Args, Subcommand};
use holo_codes::ErrorCode;
use holo_evidence::command_line;
use holo_gates::receipt::{Currency, Receipt, provenance};
use holo_identity::Digest;
use holo_ledger::receipt::Recorder;
use holo_permits::{InvalidKey, PublicKey, TrustedKeys, dsse};
use holo_receipts::Observational;
use holo_receipts::receipt::intoto::Statement;
use holo_receipts::receipt::{Artifact, Build, Provenance, Transition};
use holo_text::credential;
use holo_text::plain::line;
use holo_verify::attestation::{self, AttestationError, Attested, PAYLOAD_TYPE, Requirements};
use serde::Serialize;

use crate::config::config;
use crate::context::{Context, Outcome};
use crate::failure::Failure;
use crate::input::{self, read_receipt, secret};
use crate::out_file::{check_writable, refuse_to_overwrite, write_signed};
use crate::render::{GREEN, YELLOW, field};
use crate::signing::Signer;

const LOCAL_BUILDER: &str = "urn:holo:local";

/// Sign SLSA provenance for an artifact, or verify it
///
/// Runs the build, hashes the artifact, and signs an in-toto Statement in a DSSE envelope. The
/// build must exit 0 and change no file that git does not ignore.
#[derive(Args)]
// Not `args_conflicts_with_subcommands`, which takes a global option for one of `Sign`'s.
#[command(subcommand_negates_reqs = true)]
#[command(override_usage = "holo attest [OPTIONS] <ARTIFACT> [-- <COMMAND>...]
       holo attest verify [OPTIONS] <ARTIFACT> [ATTESTATION]")]
pub(crate) struct Attest {
    #[command(subcommand)]
    step: Option<Step>,
    #[command(flatten)]
    sign: Sign,
}

#[derive(Subcommand)]
enum Step {
    Verify(Verify),
}

#[derive(Args, Default, PartialEq)]
struct Sign {
    /// The file that the build makes
    #[arg(required = true)]
    artifact: Option<PathBuf>,
    /// Write the attestation here [default: ARTIFACT.intoto.jsonl]
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Take the build from `holo receipt record` on these very files, instead of running it
    #[arg(long, value_name = "FILE", conflicts_with = "command")]
    receipt: Option<PathBuf>,
    /// The repository [default: the remote `origin`]
    #[arg(long, value_name = "URI", value_parser = uri)]
    source: Option<String>,
    /// What ran the build [default: urn:holo:local]
    #[arg(long, value_name = "URI", value_parser = uri)]
    builder: Option<String>,
    #[command(flatten)]
    signer: Signer,
    /// The build command; no shell reads it
    #[arg(last = true, required_unless_present = "receipt")]
    command: Vec<String>,
}

/// Check that a trusted key attested exactly this file; exit 1 if not
#[derive(Args)]
struct Verify {
    /// The file that was built
    artifact: PathBuf,
    /// Its attestation [default: ARTIFACT.intoto.jsonl]
    attestation: Option<PathBuf>,
    /// Trust only the public keys in this file [default: those of `holo trust list`]
    #[arg(long, value_name = "FILE")]
    trust: Option<PathBuf>,
    /// Require this repository
    #[arg(long, value_name = "URI")]
    source: Option<String>,
    /// Require this builder
    #[arg(long, value_name = "URI")]
    builder: Option<String>,
    /// Require exactly the files of this commit, given by its full id
    #[arg(long, value_name = "ID")]
    commit: Option<String>,
}

#[derive(Serialize)]
struct SignedAttestation<'a> {
    id: Digest,
    out: &'a str,
    signer: &'a PublicKey,
    statement: &'a Statement,
}

#[derive(Serialize)]
#[serde(tag = "status", rename = "ok")]
struct VerifiedBuild<'a> {
    artifact: &'a Artifact,
    builder: &'a str,
    commit: Option<&'a str>,
    id: Digest,
    signer: &'a PublicKey,
    source: &'a str,
    tree: &'a str,
    #[serde(flatten)]
    marks: Observational,
}

impl Attest {
    pub(crate) fn run(self, context: &Context) -> Outcome {
        match self.step {
            Some(_) if self.sign != Sign::default() => {
                Err(Failure::usage("the arguments of `verify` go after it"))
            }
            Some(Step::Verify(verify)) => verify.run(context),
            None => self.sign.run(context),
        }
    }
}

impl Sign {
    fn run(self, context: &Context) -> Outcome {
        let path = self.artifact.clone().unwrap_or_default();
        let out = self.out.clone().unwrap_or_else(|| attestation_of(&path));
        let source = self.source.clone().map_or_else(origin, Ok)?;
        // The default lies beside the artifact, in a directory that the build may have yet to make.
        self.out.as_deref().map(check_writable).transpose()?;

        let run = self.build(&out)?;
        let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        let artifact = Artifact { digest: digest(&path)?, name };
        refuse_to_overwrite(&out, &path, "the artifact")?;
        let builder = self.builder.unwrap_or_else(|| LOCAL_BUILDER.into());
        let provenance = provenance(Build { artifact, builder, source }, &run);
        let provenance = provenance.map_err(AttestationError::from)?;
        let key = self.signer.unlock(context, &describe(&provenance))?;
        write_signed(&out, &key.sign(PAYLOAD_TYPE, &attestation::payload(&provenance)?))?;

        let (id, out) = (provenance.id(), out.display().to_string());
        let reply = SignedAttestation {
            id,
            out: &out,
            signer: key.public(),
            statement: &provenance.statement,
        };
        context.reply(&reply, |_| {
            format!("attestation {YELLOW}{id:.8}{YELLOW:#} is in {}\n", line(&out))
        })
    }

    /// A run that passed on the files that are here. An earlier attestation in `out` is not one.
    fn build(&self, out: &Path) -> Result<Receipt<Transition>, Failure> {
        let recorder = Recorder::new(Path::new("."))?.setting_aside(out);
        if let Some(kind) = credential::find(&self.command.join(" ")) {
            let message = format!("the command looks to hold {kind}");
            return Err(Failure::refused(ErrorCode::Credential, message)
                .with_hint("an attestation is published; pass secrets in the environment"));
        }
        let run = match &self.receipt {
            Some(path) => read_receipt::<Transition>(path)?,
            None => recorder.record(&self.command, None, &mut io::stderr())?,
        };
        if !run.passed {
            let faults: Vec<_> = run.faults.iter().map(ToString::to_string).collect();
            let message = format!("the build did not pass: {}", faults.join("; "));
            return Err(Failure::refused(ErrorCode::NotPassed, message).with_hint(
                "nothing was signed; it must exit 0, and git must ignore what it makes",
            ));
        }
        if self.receipt.is_some() && run.currency(&recorder.checkout()?) != Currency::Current {
            let message = "the build ran on other files than these";
            return Err(Failure::refused(ErrorCode::Stale, message)
                .with_hint("build again, giving the command after `--`"));
        }
        Ok(run)
    }
}

impl Verify {
    fn run(self, context: &Context) -> Outcome {
        let path = self.attestation.clone().unwrap_or_else(|| attestation_of(&self.artifact));
        let envelope =
            dsse::parse(&holo_text::as_utf8(input::document(&path)?)).map_err(|refusal| {
                Failure::from(refusal).with_hint("use the file exactly as `holo attest` wrote it")
            })?;
        let attested = attestation::verify(&envelope, &self.trusted()?, digest(&self.artifact)?)?;
        attested.require(&Requirements {
            source: self.source,
            builder: self.builder,
            commit: self.commit,
        })?;

        let Attested { provenance, signer, .. } = &attested;
        let Build { artifact, builder, source } = &provenance.build;
        let (checkout, commit) = (attested.checkout(), attested.commit());
        let reply = VerifiedBuild {
            artifact,
            builder,
            commit,
            id: provenance.id(),
            signer,
            source,
            tree: &checkout.tree,
            marks: Observational::default(),
        };
        context.reply(&reply, |_| {
            let key = field("key", &format!("{} {}", signer.id(), signer.comment()));
            let (id, terms) = (provenance.id(), describe(provenance));
            format!("{YELLOW}{id:.8}{YELLOW:#} {GREEN}ok{GREEN:#} attestation\n{terms}{key}")
        })
    }

    fn trusted(&self) -> Result<TrustedKeys, Failure> {
        let Some(path) = &self.trust else {
            return config()?.trusted_keys().map_err(Failure::from);
        };
        secret(path)?.parse().map_err(|error: InvalidKey| {
            let message = format!("cannot trust {}: {error}", path.display());
            Failure::bad_input(ErrorCode::InvalidKey, message)
                .with_hint("name a file of OpenSSH public keys, such as key.pub")
        })
    }
}

impl From<AttestationError> for Failure {
    fn from(error: AttestationError) -> Self {
        if let AttestationError::Signature(refusal) = error {
            return Failure::from(refusal);
        }
        let failure = Self::classified(error.classify(), error.to_string());
        let hint = match failure.code {
            ErrorCode::OtherSource | ErrorCode::OtherBuilder | ErrorCode::OtherCommit => {
                "the signature is valid, but it is not the build you asked for"
            }
            ErrorCode::OtherArtifact
            | ErrorCode::Inconsistent
            | ErrorCode::Altered
            | ErrorCode::NotPassed => "do not rely on it",
            ErrorCode::NotAUri => "give one such as https://ci.example.com/builder",
            _ => return failure,
        };
        failure.with_hint(hint)
    }
}

fn describe(provenance: &Provenance) -> String {
    let Build { artifact, builder, source } = &provenance.build;
    let Transition { before, run, .. } =
        &provenance.statement.predicate.build_definition.internal_parameters.receipt.body;
    let files = match &before.commit {
        Some(commit) if before.is_clean() => format!("commit {commit}"),
        _ => format!("tree {}, which is not committed", before.tree),
    };
    [
        field("artifact", &artifact.name),
        field("sha256", &artifact.digest.to_string()),
        field("source", source),
        field("files", &files),
        field("command", &command_line(&run.argv)),
        field("ran", &format!("{:.0} to {:.0}", run.started, run.finished)),
        field("builder", builder),
    ]
    .concat()
}

fn digest(artifact: &Path) -> Result<Digest, Failure> {
    attestation::digest(input::open(artifact)?)
        .map_err(|error| Failure::unreadable(artifact, &error))
}

fn attestation_of(artifact: &Path) -> PathBuf {
    artifact.with_added_extension("intoto.jsonl")
}

fn origin() -> Result<String, Failure> {
    let remote = holo_git::Runner::new(".").setting("remote.origin.url");
    remote.and_then(|remote| attestation::source_uri(remote.trim())).ok_or_else(|| {
        let message = "there is no remote `origin` with a URL to name the source";
        Failure::bad_input(ErrorCode::NoSource, message)
            .with_hint("name the repository with --source URI")
    })
}

/// Catches the usual slips now, rather than after a long build.
fn uri(text: &str) -> Result<String, &'static str> {
    if !text.contains(':') || text.contains(char::is_whitespace) {
        return Err("expected a URI, such as https://example.com/app");
    }
    match credential::find(text) {
        Some(_) => Err("it looks like a credential, and an attestation is published"),
        None => Ok(text.to_owned()),
    }
}
