//! Signed build provenance: an in-toto Statement with a SLSA predicate, in a DSSE envelope.

use std::io::{self, Read};

use holo_codes::{ErrorClass, ErrorCode};
use holo_gates::receipt::{Receipt, ReceiptError, provenance};
use holo_identity::{Digest, JsonError, to_canonical};
use holo_permits::{Envelope, PublicKey, Refusal, TrustedKeys, dsse};
use holo_receipts::receipt::intoto::Statement;
use holo_receipts::receipt::{Artifact, Build, Checkout, Provenance};
use sha2::{Digest as _, Sha256};

/// The payload type of an attestation's envelope.
pub const PAYLOAD_TYPE: &str = "application/vnd.in-toto+json";

/// Provenance that a trusted key signed for the artifact at hand. It permits nothing.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Attested {
    /// The Statement, derived again from the run that it embeds.
    pub provenance: Receipt<Provenance>,
    /// Who signed it.
    pub signer: PublicKey,
}

/// What a build must have been. Whatever is `None` may be anything.
#[derive(Debug, Clone, Default)]
pub struct Requirements {
    /// The URI of the repository.
    pub source: Option<String>,
    /// The URI of what ran the build.
    pub builder: Option<String>,
    /// The full id of the commit, which must have been built with no uncommitted change.
    pub commit: Option<String>,
}

/// Why an attestation does not vouch for an artifact.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each variant and field is")]
pub enum AttestationError {
    #[error(transparent)]
    Signature(#[from] Refusal),
    #[error(transparent)]
    Json(#[from] JsonError),
    #[error(transparent)]
    Receipt(#[from] ReceiptError),
    #[error("the statement does not follow from the run that it embeds")]
    Statement,
    #[error("the attestation is for the artifact {attested:.12}, and this is {found:.12}")]
    OtherArtifact { attested: Digest, found: Digest },
    #[error("the attested source is {0:?}")]
    OtherSource(String),
    #[error("the attested builder is {0:?}")]
    OtherBuilder(String),
    #[error("the attested commit is {0:?}")]
    OtherCommit(String),
    #[error("the attested commit is none: there were uncommitted changes")]
    Uncommitted,
}

impl Attested {
    /// The files that the build started from.
    pub fn checkout(&self) -> &Checkout {
        let definition = &self.provenance.statement.predicate.build_definition;
        &definition.internal_parameters.receipt.body.before
    }

    /// The commit that was built. `None` if there were uncommitted changes.
    pub fn commit(&self) -> Option<&str> {
        self.checkout().commit.as_deref().filter(|_| self.checkout().is_clean())
    }

    /// Checks that this is the build that was asked for.
    pub fn require(&self, required: &Requirements) -> Result<(), AttestationError> {
        let Build { builder, source, .. } = &self.provenance.build;
        if required.source.as_ref().is_some_and(|wanted| wanted != source) {
            return Err(AttestationError::OtherSource(source.clone()));
        }
        if required.builder.as_ref().is_some_and(|wanted| wanted != builder) {
            return Err(AttestationError::OtherBuilder(builder.clone()));
        }
        match (&required.commit, self.commit()) {
            (Some(wanted), Some(found)) if wanted != found => {
                Err(AttestationError::OtherCommit(found.into()))
            }
            (Some(_), None) => Err(AttestationError::Uncommitted),
            _ => Ok(()),
        }
    }
}

impl AttestationError {
    /// A stable name for the cause, and who or what it is down to.
    pub fn classify(&self) -> (ErrorCode, ErrorClass) {
        use ErrorClass::{BadInput, Refused};
        match self {
            Self::Signature(refusal) => (refusal.code(), Refused),
            Self::Json(error) => (error.code(), BadInput),
            Self::Receipt(error) if error.is_malformed() => (error.code(), BadInput),
            Self::Receipt(error) => (error.code(), Refused),
            Self::Statement => (ErrorCode::Inconsistent, Refused),
            Self::OtherArtifact { .. } => (ErrorCode::OtherArtifact, Refused),
            Self::OtherSource(_) => (ErrorCode::OtherSource, Refused),
            Self::OtherBuilder(_) => (ErrorCode::OtherBuilder, Refused),
            Self::OtherCommit(_) | Self::Uncommitted => (ErrorCode::OtherCommit, Refused),
        }
    }
}

/// The bytes to sign: the Statement in RFC 8785 form.
pub fn payload(provenance: &Receipt<Provenance>) -> Result<Vec<u8>, AttestationError> {
    Ok(to_canonical(&provenance.statement)?)
}

/// Checks the signature, every derived field of the Statement, and that its subject is `artifact`.
pub fn verify(
    envelope: &Envelope,
    trusted: &TrustedKeys,
    artifact: Digest,
) -> Result<Attested, AttestationError> {
    let opened = dsse::open(envelope, PAYLOAD_TYPE, trusted)?;
    let statement: Statement =
        holo_identity::parse(&opened.payload).map_err(|error| match error {
            JsonError::Shape(why) => {
                JsonError::Shape(format!("it is not provenance that holo made: {why}"))
            }
            other => other,
        })?;
    let run = Receipt::check(&statement.predicate.build_definition.internal_parameters.receipt)?;
    let provenance = provenance(build_in(&statement).ok_or(AttestationError::Statement)?, &run)?;
    if payload(&provenance)? != opened.payload {
        return Err(AttestationError::Statement);
    }
    let attested = provenance.build.artifact.digest;
    if attested != artifact {
        return Err(AttestationError::OtherArtifact { attested, found: artifact });
    }
    Ok(Attested { provenance, signer: opened.signer })
}

/// The SHA-256 of an artifact of any size.
pub fn digest(mut artifact: impl Read) -> io::Result<Digest> {
    let (mut hasher, mut buffer) = (Sha256::new(), vec![0; 1 << 16]);
    loop {
        match artifact.read(&mut buffer) {
            Ok(0) => return Ok(Digest::from_bytes(hasher.finalize().into())),
            Ok(read) => hasher.update(&buffer[..read]),
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => return Err(error),
        }
    }
}

/// The URI of a git remote, without the user and password that it may hold. A path has none.
pub fn source_uri(remote: &str) -> Option<String> {
    let (scheme, authority, path) = if let Some((scheme, rest)) = remote.split_once("://") {
        let (authority, path) = rest.split_once('/')?;
        (scheme.trim_start_matches("git+"), authority, path)
    } else {
        let (authority, path) = remote.split_once(':')?;
        ("ssh", authority, path.trim_start_matches('/'))
    };
    // One letter before a colon is a drive.
    let host = authority.rsplit('@').next().filter(|host| host.len() > 1 && !host.contains('/'))?;
    Some(format!("git+{scheme}://{host}/{path}"))
}

/// What a Statement takes on its signer's word.
fn build_in(statement: &Statement) -> Option<Build> {
    let subject = statement.subject.first()?;
    let digest = subject.digest.get("sha256")?.parse().ok()?;
    Some(Build {
        artifact: Artifact { digest, name: subject.name.clone()? },
        builder: statement.predicate.run_details.builder.id.clone(),
        source: statement.predicate.build_definition.external_parameters.source.clone(),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_remote_loses_its_credentials() {
        let cases = [
            ("https://ci:hunter2@example.com/a/b.git", Some("git+https://example.com/a/b.git")),
            ("git@example.com:a/b.git", Some("git+ssh://example.com/a/b.git")),
            ("ssh://git@example.com:2222/b", Some("git+ssh://example.com:2222/b")),
            ("../b.git", None),
            ("file:///srv/b.git", None),
            (r"C:\b.git", None),
        ];
        for (remote, uri) in cases {
            assert_eq!(source_uri(remote).as_deref(), uri);
        }
    }

    #[test]
    fn an_artifact_is_hashed_to_its_end() {
        let bytes = vec![7; (1 << 16) + 1];
        assert_eq!(digest(&bytes[..]).unwrap(), Digest::of(&bytes));
    }
}
