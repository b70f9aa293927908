//! TLS, with the meanings that libpq gives to `sslmode` and `sslrootcert`.

use std::error::Error;
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::sync::Arc;

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{self, WebPkiSupportedAlgorithms};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, OtherError, RootCertStore,
    SignatureScheme,
};
use tokio_postgres::config::SslMode;
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::error::InvalidUrl;

/// How much is demanded of the server, from least to most.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Mode {
    Disable,
    Prefer,
    Require,
    VerifyCa,
    VerifyFull,
}

pub(crate) struct Tls {
    mode: Mode,
    /// The system's, if absent.
    roots: Option<PathBuf>,
    /// Our own certificate and key, for a server that asks.
    identity: Option<(PathBuf, PathBuf)>,
}

#[derive(Debug)]
struct Verifier {
    mode: Mode,
    roots: RootCertStore,
    /// The roots that `sslrootcert` names. A server may present one of them as its own.
    named: Vec<CertificateDer<'static>>,
    algorithms: WebPkiSupportedAlgorithms,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "the server's certificate is of X.509 version 1, which holo cannot check; \
     issue it again with a subjectAltName"
)]
struct VersionOne;

impl Tls {
    pub(crate) fn new(
        mode: Option<Mode>,
        roots: Option<PathBuf>,
        certificate: Option<PathBuf>,
        key: Option<PathBuf>,
    ) -> Result<Self, InvalidUrl> {
        if certificate.is_some() != key.is_some() {
            return Err(InvalidUrl("sslcert and sslkey go together".into()));
        }
        let is_system = |roots: &PathBuf| roots == Path::new("system");
        // Whoever names the roots wants them used. Anyone can get a certificate from the system's.
        let floor = match &roots {
            Some(roots) if is_system(roots) => Mode::VerifyFull,
            Some(_) => Mode::VerifyCa,
            None if mode == Some(Mode::VerifyCa) => Mode::VerifyFull,
            None => Mode::Prefer,
        };
        let mode = mode.filter(|&mode| mode == Mode::Disable || mode > floor).unwrap_or(floor);
        Ok(Self {
            mode,
            roots: roots.filter(|roots| !is_system(roots)),
            identity: certificate.zip(key),
        })
    }

    pub(crate) fn negotiation(&self) -> SslMode {
        match self.mode {
            Mode::Disable => SslMode::Disable,
            Mode::Prefer => SslMode::Prefer,
            Mode::Require | Mode::VerifyCa | Mode::VerifyFull => SslMode::Require,
        }
    }

    pub(crate) fn connector(&self) -> Result<MakeRustlsConnect, Box<dyn Error>> {
        let (mut roots, mut named) = (RootCertStore::empty(), None);
        if self.mode >= Mode::VerifyCa {
            named = self.roots.as_deref().map(certificates).transpose()?;
            let system = || rustls_native_certs::load_native_certs().certs;
            roots.add_parsable_certificates(named.clone().unwrap_or_else(system));
        }
        #[expect(deprecated, reason = "it lacks post-quantum key exchange, but builds in seconds")]
        let provider = crypto::ring::default_provider();
        let algorithms = provider.signature_verification_algorithms;
        let config = ClientConfig::builder_with_provider(Arc::new(provider))
            .with_safe_default_protocol_versions()?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(Verifier {
                mode: self.mode,
                roots,
                named: named.unwrap_or_default(),
                algorithms,
            }));
        Ok(MakeRustlsConnect::new(match &self.identity {
            None => config.with_no_client_auth(),
            Some((certificate, key)) => {
                let key =
                    PrivateKeyDer::from_pem_file(key).map_err(|error| unreadable(key, &error))?;
                config.with_client_auth_cert(certificates(certificate)?, key)?
            }
        }))
    }
}

fn certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>, String> {
    match CertificateDer::pem_file_iter(path).and_then(Iterator::collect::<Result<Vec<_>, _>>) {
        Ok(found) if found.is_empty() => Err(format!("{} holds no certificate", path.display())),
        found => found.map_err(|error| unreadable(path, &error)),
    }
}

fn unreadable(path: &Path, error: &dyn Error) -> String {
    format!("cannot read {}: {error}", path.display())
}

/// A fault in a certificate that rustls has no name for.
fn cause(error: &rustls::Error) -> Option<&webpki::Error> {
    match error {
        rustls::Error::InvalidCertificate(CertificateError::Other(other)) => other.0.downcast_ref(),
        _ => None,
    }
}

fn explained(error: rustls::Error) -> rustls::Error {
    match cause(&error) {
        Some(webpki::Error::UnsupportedCertVersion) => OtherError(Arc::new(VersionOne)).into(),
        _ => error,
    }
}

impl FromStr for Mode {
    type Err = InvalidUrl;

    fn from_str(name: &str) -> Result<Self, InvalidUrl> {
        Ok(match name {
            "disable" => Self::Disable,
            "allow" | "prefer" => Self::Prefer,
            "require" => Self::Require,
            "verify-ca" => Self::VerifyCa,
            "verify-full" => Self::VerifyFull,
            _ => {
                let known = "sslmode is disable, prefer, require, verify-ca or verify-full";
                return Err(InvalidUrl(known.into()));
            }
        })
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        chain: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if self.mode >= Mode::VerifyCa {
            let parsed = ParsedCertificate::try_from(certificate).map_err(explained)?;
            let (roots, algorithms) = (&self.roots, self.algorithms.all);
            match verify_server_cert_signed_by_trust_anchor(&parsed, roots, chain, now, algorithms)
            {
                // `openssl req -x509` marks what it signs as an authority. Dates are checked first.
                Err(error)
                    if cause(&error) == Some(&webpki::Error::CaUsedAsEndEntity)
                        && self.named.contains(certificate) => {}
                verified => verified?,
            }
            if self.mode == Mode::VerifyFull {
                verify_server_name(&parsed, name)?;
            }
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
            .map_err(explained)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        // Only the key is needed here, and this reads it from a version 1 certificate too.
        let holder = webpki::anchor_from_trusted_cert(certificate);
        let key = webpki::spki_for_anchor(&holder.map_err(|_| CertificateError::BadEncoding)?);
        crypto::verify_tls13_signature_with_raw_key(message, &key, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
