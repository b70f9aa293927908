//! The errors of generating, reading and using a key.

use holo_codes::ErrorCode;

/// A key that cannot be made, read or used.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
#[expect(missing_docs, reason = "the messages say what each variant is")]
pub enum KeyError {
    #[error("it is the public half of a key")]
    Public,
    #[error("it is not an Ed25519 private key in OpenSSH's format: {0}")]
    Malformed(String),
    #[error("it is a key of type {0}, and only ssh-ed25519 is supported")]
    Algorithm(String),
    #[error("that is not the key's passphrase")]
    WrongPassphrase,
    #[error("the operating system gave no random bytes: {0}")]
    Random(String),
    #[error("that cannot be signed: {0}")]
    Unsignable(String),
}

impl KeyError {
    /// A stable name for the cause.
    pub fn code(&self) -> ErrorCode {
        match self {
            Self::Public | Self::Malformed(_) | Self::Algorithm(_) => ErrorCode::InvalidKey,
            Self::WrongPassphrase => ErrorCode::WrongPassphrase,
            Self::Random(_) => ErrorCode::NoRandomness,
            Self::Unsignable(_) => ErrorCode::Unsignable,
        }
    }

    pub(crate) fn malformed(cause: impl std::fmt::Display) -> Self {
        Self::Malformed(cause.to_string())
    }

    pub(crate) fn unsignable(cause: impl std::fmt::Display) -> Self {
        Self::Unsignable(cause.to_string())
    }
}
