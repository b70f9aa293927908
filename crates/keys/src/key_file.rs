//! Reads an OpenSSH private key file, which may be encrypted with a passphrase.

use holo_permits::PublicKey;
use ssh_key::PrivateKey;
use zeroize::Zeroizing;

use crate::{KeyError, SigningKey};

/// An OpenSSH private key that has been read, and not yet unlocked.
#[derive(Debug)]
pub struct KeyFile {
    key: PrivateKey,
    public: PublicKey,
}

impl KeyFile {
    /// Reads the text of a key file. Indentation and blank lines do not matter.
    pub fn parse(text: &str) -> Result<Self, KeyError> {
        if text.parse::<PublicKey>().is_ok() {
            return Err(KeyError::Public);
        }
        let lines: Vec<_> = text.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let tidy = Zeroizing::new(lines.join("\n"));
        let key = PrivateKey::from_openssh(tidy.as_bytes()).map_err(KeyError::malformed)?;
        Ok(Self { public: public(&key)?, key })
    }

    /// The public key. Its comment is not available while the file is locked.
    pub fn public(&self) -> &PublicKey {
        &self.public
    }

    /// Whether it needs a passphrase.
    pub fn is_locked(&self) -> bool {
        self.key.is_encrypted()
    }

    /// Decrypts the key for signing. The passphrase is ignored unless the file is locked.
    pub fn unlock(&self, passphrase: &str) -> Result<SigningKey, KeyError> {
        let key = if self.is_locked() {
            self.key.decrypt(passphrase).map_err(|_| KeyError::WrongPassphrase)?
        } else {
            self.key.clone()
        };
        let pair = key.key_data().ed25519().ok_or_else(|| unsupported(&key))?;
        let secret = pair.try_into().map_err(KeyError::malformed)?;
        Ok(SigningKey { secret, public: public(&key)? })
    }
}

fn public(key: &PrivateKey) -> Result<PublicKey, KeyError> {
    let point = key.public_key().key_data().ed25519().ok_or_else(|| unsupported(key))?;
    PublicKey::new(point.0, key.comment().as_str_lossy()).map_err(KeyError::malformed)
}

fn unsupported(key: &PrivateKey) -> KeyError {
    KeyError::Algorithm(key.algorithm().to_string())
}
