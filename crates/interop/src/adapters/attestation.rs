//! Signed build provenance: an in-toto Statement with a SLSA predicate, in a DSSE envelope.

use std::io::{self, Read};

use holo_gates::receipt::{Receipt, provenance};
use holo_identity::{Digest, to_canonical};
use holo_permits::{Envelope, PublicKey, TrustedKeys, dsse};
use holo_receipts::receipt::intoto::Statement;
use holo_receipts::receipt::{Artifact, Build, Provenance};
use sha2::{Digest as _, Sha256};

use super::{AdapterError, Result, parse};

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

/// The bytes to sign: the Statement in RFC 8785 form.
pub fn payload(provenance: &Receipt<Provenance>) -> Result<Vec<u8>> {
    Ok(to_canonical(&provenance.statement)?)
}

/// Checks the signature, every derived field of the Statement, and that its subject is `artifact`.
pub fn verify(envelope: &Envelope, trusted: &TrustedKeys, artifact: Digest) -> Result<Attested> {
    let opened = dsse::open(envelope, PAYLOAD_TYPE, trusted)?;
    let statement: Statement = parse("provenance that holo made", &opened.payload)?;
    let run = Receipt::check(&statement.predicate.build_definition.internal_parameters.receipt)?;
    let provenance = provenance(build_in(&statement).ok_or(AdapterError::Statement)?, &run)?;
    if payload(&provenance)? != opened.payload {
        return Err(AdapterError::Statement);
    }
    let attested = provenance.build.artifact.digest;
    if attested != artifact {
        return Err(AdapterError::OtherArtifact { attested, found: artifact });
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
    let host = authority.rsplit('@').next().filter(|it| it.len() > 1 && !it.contains('/'))?;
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
