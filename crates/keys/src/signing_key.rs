//! An unlocked private key, which signs permits, seals and other payloads.

use ed25519_dalek::Signer;
use holo_identity::to_canonical;
use holo_permits::{Envelope, Permit, PublicKey, Seal, Statement, dsse};
use ssh_key::private::Ed25519Keypair;
use ssh_key::{LineEnding, PrivateKey};
use zeroize::Zeroizing;

use crate::KeyError;

/// A key that can sign. Its secret is wiped when it is dropped.
#[derive(Debug)]
pub struct SigningKey {
    pub(crate) secret: ed25519_dalek::SigningKey,
    pub(crate) public: PublicKey,
}

impl SigningKey {
    /// A new key, from the operating system's randomness.
    pub fn generate(comment: &str) -> Result<Self, KeyError> {
        let mut seed = Zeroizing::new([0; 32]);
        getrandom::fill(seed.as_mut()).map_err(|error| KeyError::Random(error.to_string()))?;
        Self::from_seed(&seed, comment)
    }

    /// The key that `seed` determines. Outside tests the seed must be secret and random.
    pub fn from_seed(seed: &[u8; 32], comment: &str) -> Result<Self, KeyError> {
        let secret = ed25519_dalek::SigningKey::from_bytes(seed);
        let public = PublicKey::new(secret.verifying_key().to_bytes(), comment);
        Ok(Self { secret, public: public.map_err(KeyError::malformed)? })
    }

    /// The public key.
    pub fn public(&self) -> &PublicKey {
        &self.public
    }

    /// The text of its key file, encrypted if a passphrase is given.
    pub fn to_openssh(&self, passphrase: Option<&str>) -> Result<Zeroizing<String>, KeyError> {
        let encode = || {
            let pair = Ed25519Keypair::from(&self.secret);
            let mut key = PrivateKey::new(pair.into(), self.public.comment())?;
            if let Some(passphrase) = passphrase {
                key = key.encrypt(&mut getrandom::SysRng, passphrase)?;
            }
            key.to_openssh(LineEnding::LF)
        };
        encode().map_err(KeyError::malformed)
    }

    /// Signs any payload.
    pub fn sign(&self, payload_type: &str, payload: &[u8]) -> Envelope {
        let signature = self.secret.sign(&dsse::pre_authentication(payload_type, payload));
        dsse::wrap(payload_type, payload, &self.public, &signature.to_bytes())
    }

    /// Signs a permit.
    pub fn issue(&self, statement: &Statement) -> Result<Permit, KeyError> {
        let payload = to_canonical(statement).map_err(KeyError::unsignable)?;
        self.sign(Statement::TYPE, &payload).try_into().map_err(KeyError::unsignable)
    }

    /// Signs a seal.
    pub fn seal(&self, seal: &Seal) -> Result<Envelope, KeyError> {
        Ok(self.sign(Seal::TYPE, &to_canonical(seal).map_err(KeyError::unsignable)?))
    }
}
